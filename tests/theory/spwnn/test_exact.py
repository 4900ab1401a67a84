"""The closed forms that the counterexamples use, against the numerical code."""

from fractions import Fraction

import numpy as np
import pytest

from rankproof.numerics.spwnn.penalties import penalty_gradient, spwnn_penalty
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.theory.spwnn import exact


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("threshold", [Fraction(3, 10), 1])
def test_exact_gradient_at_a_diagonal_matrix(frozen, threshold):
    gradient = exact.gradient_at_diagonal([4, 1], Fraction(1, 2), threshold, frozen=frozen)
    expected = penalty_gradient(np.diag([4, 1]), Spwnn(0.5, float(threshold), frozen=frozen))
    np.testing.assert_allclose(np.array(gradient, dtype=float), expected, atol=1e-15)


@pytest.mark.parametrize("rows", [[[1, 1], [1, 1]], [[1, 1], [1, 100]], [[2, -3], [5, -1]], [[0, 2], [3, 1]]])
def test_exact_penalty_of_a_two_by_two_matrix(rows):
    assert float(exact.root_penalty(rows)) == pytest.approx(spwnn_penalty(rows, p=0.5, threshold=np.inf))
