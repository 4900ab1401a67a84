import numpy as np
import pytest

from rankproof.numerics.spwnn.majorization import loss_gradient, minimize, mm_step, objective, surrogate
from rankproof.numerics.spwnn.penalties import penalty_gradient
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.synthetic import make_problem

PROBLEM = make_problem(2, size=10, observed=0.85, seed=1)
PENALTIES = [Spwnn(0.5, 0.2), Spwnn(0.5, 0.25, "linear"), Spwnn(0.2, 0.7, "mixture")]


@pytest.mark.parametrize("penalty", PENALTIES)
def test_surrogate_bounds_the_objective_and_touches_it(penalty):
    for anchor, matrix in np.random.default_rng(0).standard_normal((30, 2, 10, 10)) ** 5:
        value = objective(matrix, PROBLEM.observed, penalty, mu=3)
        assert surrogate(matrix, PROBLEM.observed, penalty, mu=3, anchor=anchor) >= value * (1 - 1e-14)
        assert surrogate(matrix, PROBLEM.observed, penalty, mu=3, anchor=matrix) == pytest.approx(value)


@pytest.mark.parametrize("penalty", PENALTIES)
def test_loop_descends_to_a_stationary_point_of_the_right_rank(penalty):
    run = minimize(PROBLEM.observed, penalty, mu=3)
    assert run.converged
    assert np.all(np.diff(run.objectives) <= 1e-13)
    assert np.linalg.matrix_rank(run.matrix, tol=1e-10) == 2
    u, _, vt = np.linalg.svd(run.matrix)
    slope = (
        u.T @ (loss_gradient(run.matrix, PROBLEM.observed) + 3 * penalty_gradient(run.matrix, penalty)) @ vt.T
    )
    assert max(np.abs(slope[:2]).max(), np.abs(slope[:, :2]).max()) < 1e-5


def test_step_limit_is_reported_and_the_input_is_left_alone():
    table = PROBLEM.observed.copy()
    run = minimize(table, Spwnn(0.5), mu=1, max_steps=2)
    assert (run.converged, len(run.objectives)) == (False, 3)
    np.testing.assert_array_equal(table, PROBLEM.observed)


@pytest.mark.parametrize(
    "table", [np.zeros((3, 3)), np.eye(3), np.diag([1.0, 0, 0]), np.full((2, 3), np.nan)]
)
def test_degenerate_tables_stay_finite(table):
    assert np.isfinite(minimize(table, Spwnn(0.5, 1), mu=0.1, max_steps=20).matrix).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: mm_step(np.eye(2), np.eye(2), Spwnn(0.5, frozen=True), mu=1), "frozen=False"),
        (lambda: mm_step(np.eye(2), np.eye(2), Spwnn(0.5), mu=-1), "mu=-1"),
        (lambda: minimize([[1, np.inf]], Spwnn(0.5), mu=1), r"table\[0, 1\] is infinite"),
        (lambda: minimize(np.eye(2), Spwnn(0.5), mu=1, start=np.eye(3)), "shape"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
