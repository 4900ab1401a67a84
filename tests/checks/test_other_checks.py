import cvxpy as cp
import numpy as np
import pytest

from rankproof import checks, strategies
from rankproof.checks.base import CheckError, Context
from rankproof.checks.sampling import bernstein_interval
from rankproof.strategies import Case

vectors = strategies.vectors()


def uniform(rng, count):
    return rng.random(count)


def shrunk(y):
    z = cp.Variable(y.shape, nonneg=True)
    return cp.Problem(cp.Maximize(-cp.sum_squares(z - y) - cp.sum_squares(z))), z


# Each is true at k = 1 and false at k = 1.1.
FAMILIES = {
    "bounded mean": lambda k: checks.sample_mean(uniform, k / 2, bounds=(0, 1)),
    "unbounded mean": lambda k: checks.sample_mean(lambda r, n: r.exponential(size=n), k, variance=1),
    "optimum": lambda k: checks.optimum(shrunk, lambda y: k * np.maximum(y, 0) / 2, over=vectors),
    "gradient": lambda k: checks.gradient(lambda x: x.exp().sum(), lambda x: k * np.exp(x), over=vectors),
    "gradient by position": lambda k: checks.gradient(
        lambda c: c[0] * c[1] ** 2, lambda c: 2 * k * c[0] * c[1], wrt=1, at=[(2.0, 3.0)]
    ),
    "descent": lambda k: checks.descent(
        lambda x: x @ x, lambda x: x - 1.9 * k * x, over=vectors, examples=10
    ),
    "late rise": lambda k: checks.descent(lambda t: (t - 10 / k) ** 2, lambda t: t + 1, at=[0.0], steps=10),
    "flow": lambda k: checks.flow(lambda x: -k * x, lambda x, rate: x / (1 + rate), over=vectors),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_the_true_version_passes(name):
    assert FAMILIES[name](1).run(Context()).outcome == "passed"


@pytest.mark.parametrize("name", FAMILIES)
def test_the_false_version_stores_a_counterexample_that_recomputes(name):
    evidence = FAMILIES[name](1.1).run(Context())
    assert evidence.outcome == "violated"
    FAMILIES[name](1.1).recompute(evidence.witnesses[0], violated=True)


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
        (checks.optimum(shrunk, lambda y: y * np.nan, at=[np.ones(2)]), "NaN"),
        (checks.gradient(lambda x: 1.0, lambda x: x, at=[np.ones(2)]), "torch operations"),
        (checks.empirical(lambda rng: True, scope=""), "Finding"),
    ],
)
def test_misuse_is_named(check, message):
    with pytest.raises(CheckError, match=message):
        check.run(Context())


def test_an_infeasible_point_is_no_optimum():
    assert checks.optimum(shrunk, lambda y: y / 2, at=[-np.ones(2)]).run(Context()).outcome == "violated"


def test_an_infeasible_problem_confirms_nothing():
    def problem(_):
        z = cp.Variable(1)
        return cp.Problem(cp.Minimize(z), [z >= 1, z <= 0]), z

    assert checks.optimum(problem, lambda _: np.ones(1), at=[Case()]).run(Context()).outcome == "undecided"


def test_a_flow_at_rest_confirms_nothing():
    assert checks.flow(lambda x: 0 * x, lambda x, rate: x, over=vectors).run(Context()).outcome == "undecided"
