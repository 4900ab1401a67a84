import numpy as np
import pytest

from rankproof.numerics.spwnn.bias_law import predicted_error
from rankproof.numerics.spwnn.majorization import minimize
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.uniqueness import uniqueness_margin, uniqueness_matrix

RNG = np.random.default_rng(0)
TARGET = RNG.standard_normal((9, 2)) @ RNG.standard_normal((2, 7))
SEEN = RNG.random(TARGET.shape) < 0.85


def test_k_measures_the_part_of_a_change_that_leaves_the_rank():
    z = np.random.default_rng(1).standard_normal((~SEEN).sum())
    change = np.zeros(TARGET.shape)
    change[~SEEN] = 1e-6 * z
    tail = np.linalg.svdvals(TARGET + change)[2:] / 1e-6
    assert z @ uniqueness_matrix(TARGET, SEEN, 2) @ z == pytest.approx(tail @ tail, rel=1e-4)


def test_margin_is_zero_exactly_when_the_completion_is_loose():
    one_in_a_row = SEEN.copy()
    one_in_a_row[0] = np.arange(7) == 0
    assert 0 < uniqueness_margin(TARGET, SEEN, 2) < 1
    assert uniqueness_margin(TARGET, one_in_a_row, 2) == 0
    assert uniqueness_margin(TARGET, SEEN, 3) == 0
    assert uniqueness_margin(TARGET, SEEN, 7) == 0
    assert uniqueness_margin(TARGET, np.ones_like(SEEN), 2) == 1


def test_law_predicts_a_converged_run_on_a_rectangular_table():
    penalty, mu = Spwnn(0.3), 1e-4
    run = minimize(np.where(SEEN, TARGET, np.nan), penalty, mu=mu * SEEN.sum(), start=TARGET, tolerance=0)
    predicted = predicted_error(TARGET, SEEN, penalty.slopes(np.linalg.svdvals(TARGET)[:2]), mu=mu)
    assert np.linalg.norm((run.matrix - TARGET)[~SEEN] - predicted) < 0.01 * np.linalg.norm(predicted)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: predicted_error(TARGET, SEEN, [1], mu=1), "has rank 2, but there are 1 slopes"),
        (lambda: predicted_error(TARGET, SEEN, [1, np.nan], mu=1), "finite number"),
        (lambda: predicted_error(TARGET, ~SEEN, [1, 1], mu=1), "K is singular"),
        (lambda: uniqueness_margin(TARGET, SEEN.astype(int), 2), "boolean mask"),
        (lambda: uniqueness_margin(np.where(SEEN, TARGET, np.nan), SEEN, 2), "completed matrix"),
        (lambda: uniqueness_margin(TARGET, SEEN, 8), "rank=8"),
        (lambda: uniqueness_matrix(np.ones((80, 80)), np.eye(80, dtype=bool), 1), "limited to 5,000"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
