import numpy as np
import pytest

from rankproof import checks
from rankproof.checks.base import CheckError, Context
from rankproof.checks.sampling import bernstein_interval


def uniform(rng, count):
    return rng.random(count)


def test_a_bounded_mean_is_told_from_a_near_miss(tell_apart):
    tell_apart(lambda k: checks.sample_mean(uniform, k / 2, bounds=(0, 1)))


def test_an_unbounded_mean_is_told_from_a_near_miss(tell_apart):
    tell_apart(lambda k: checks.sample_mean(lambda rng, n: rng.exponential(size=n), k, variance=1))


def test_the_false_alarm_rate_holds_where_a_z_test_fails():
    draws = 1000.0 * (np.random.default_rng(0).random((500, 1000)) < 1e-3)
    z_alarms = abs(draws.mean(1) - 1) > 3 * draws.std(1) / np.sqrt(1000)
    alarms = [abs(mean - 1) > width for mean, width in (bernstein_interval(d, 1000, 0.01) for d in draws)]
    assert np.mean(alarms) <= 0.01 < z_alarms.mean()


def test_a_mean_without_power_is_undecided():
    assert checks.sample_mean(uniform, 0.5, bounds=(0, 1), samples=50).run(Context()).outcome == "undecided"


@pytest.mark.parametrize(
    ("check", "message"),
    [
        (checks.sample_mean(uniform, 0.5, bounds=(0, 0.9)), "outside bounds"),
        (checks.sample_mean(uniform, 0.5, variance=1e-4), "far above"),
        (checks.sample_mean(lambda rng, n: rng.random(), 0.5, bounds=(0, 1)), "must return n"),
        (checks.sample_mean(uniform, np.nan, bounds=(0, 1)), "nan"),
    ],
)
def test_misuse_is_named(check, message):
    with pytest.raises(CheckError, match=message):
        check.run(Context())
