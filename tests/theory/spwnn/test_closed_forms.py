"""The closed forms that the derivations and counterexamples use, against the numerical code."""

from fractions import Fraction

import numpy as np
import pytest

from rankproof.numerics.spwnn.pacing import Hard, Linear, Mixture
from rankproof.numerics.spwnn.penalties import penalty_gradient, spwnn_penalty
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.theory import evaluate
from rankproof.theory.spwnn import definition_1 as pacing
from rankproof.theory.spwnn import exact

NUMERICAL = {"Hard": Hard(), "Linear": Linear(), "Mixture": Mixture(0.75)}


@pytest.mark.parametrize("scheme", pacing.schemes(), ids=lambda scheme: scheme.name)
@pytest.mark.parametrize("r", [0, 0.125, 0.25, 1, 1.5, 2, 2.25, 4])
def test_each_scheme_is_the_one_that_is_run(scheme, r):
    values = {pacing.r: r, pacing.lam: 1.5, pacing.gamma: 0.75, pacing.c: 0.25}
    proved = [float(evaluate(form, values)) for form in (scheme.weight, scheme.latent, scheme.regularizer)]
    run = NUMERICAL[scheme.name]
    assert proved == pytest.approx([run.weight(r, 1.5), run.latent(r, 1.5), run.regularizer(0.25, 1.5)])


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("threshold", [Fraction(3, 10), 1])
def test_exact_gradient_at_a_diagonal_matrix(frozen, threshold):
    gradient = exact.gradient_at_diagonal([4, 1], Fraction(1, 2), threshold, frozen=frozen)
    expected = penalty_gradient(np.diag([4, 1]), Spwnn(0.5, float(threshold), frozen=frozen))
    np.testing.assert_allclose(np.array(gradient, dtype=float), expected, atol=1e-15)


@pytest.mark.parametrize("rows", [[[1, 1], [1, 1]], [[1, 1], [1, 100]], [[2, -3], [5, -1]], [[0, 2], [3, 1]]])
def test_exact_penalty_of_a_two_by_two_matrix(rows):
    assert float(exact.root_penalty(rows)) == pytest.approx(spwnn_penalty(rows, p=0.5, threshold=np.inf))
