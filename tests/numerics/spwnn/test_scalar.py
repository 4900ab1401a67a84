from fractions import Fraction

import numpy as np
import pytest
from flint import arb
from scipy.optimize import minimize_scalar

from rankproof.numerics.spwnn.literal import literal_loss, literal_penalty
from rankproof.numerics.spwnn.majorization import objective
from rankproof.numerics.spwnn.scalar import ScalarProblem
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.trajectories import run_optimizer


@pytest.mark.parametrize("threshold", [Fraction(1, 2), Fraction(2)])
def test_objective_is_the_matrix_objective(threshold):
    ball = ScalarProblem(Fraction(1), Fraction(3)).objective(Fraction(5, 4), threshold)
    assert float(ball) == pytest.approx(objective([[1.25]], [[1.0]], Spwnn(0.5, float(threshold)), mu=3))


@pytest.mark.parametrize(("target", "mu"), [(1, 1), (Fraction(1, 100), 5), (Fraction(3, 4), 1)])
def test_minimizer_agrees_with_scipy(target, mu):
    ball = ScalarProblem(Fraction(target), Fraction(mu)).surrogate_minimizer(1, 2)
    found = minimize_scalar(lambda x: (x - float(target)) ** 2 + mu * x**-0.5, bounds=(1e-3, 10))
    assert float(ball) == pytest.approx(found.x, abs=1e-4)
    assert float(ball.rad()) < 1e-9


def test_objective_is_finite_on_a_ball_around_the_target():
    assert ScalarProblem(Fraction(1), Fraction(3)).objective(arb(1, 1e-9), 2).contains(3)


def test_frozen_or_unselected_steps_go_to_the_target():
    assert ScalarProblem(Fraction(1), Fraction(1), frozen=True).surrogate_minimizer(2, 2).contains(1)
    assert ScalarProblem(Fraction(1), Fraction(1)).surrogate_minimizer(2, Fraction(1, 2)).contains(1)


@pytest.mark.parametrize("frozen", [False, True])
def test_interval_adam_follows_torchs(frozen):
    thresholds = [Fraction(27, 25) ** step for step in range(80)]
    problem = ScalarProblem(Fraction(1, 20), Fraction(1, 1000), frozen=frozen)
    balls = problem.adam(Fraction(1, 1000), Fraction(1, 1000), thresholds)

    def eq_2(matrix, step):
        penalty = literal_penalty(matrix, p=0.5, threshold=float(thresholds[step]), frozen=frozen)
        return literal_loss(matrix, [[0.05]]) + 1e-3 * penalty

    run = run_optimizer([np.array([[1e-3]])], eq_2, optimizer="adam", rate=1e-3, steps=80, momentum=0.9)
    np.testing.assert_allclose([float(ball) for ball in balls], run.matrices.ravel(), rtol=1e-9)
    assert float(balls[-1].rad()) < 1e-30


def test_what_intervals_cannot_decide_is_refused():
    problem = ScalarProblem(Fraction(1), Fraction(1))
    with pytest.raises(ValueError, match="must be positive"):
        problem.objective(0, 1)
    with pytest.raises(ValueError, match="too close"):
        problem.surrogate_minimizer(Fraction(1, 9), 3)
