"""The pacing schemes of the derivations, against the numerical code."""

import pytest

from rankproof.numerics.spwnn.pacing import Hard, Linear, Mixture
from rankproof.theory import evaluate
from rankproof.theory.spwnn import definition_1 as pacing

NUMERICAL = {"Hard": Hard(), "Linear": Linear(), "Mixture": Mixture(0.75)}


@pytest.mark.parametrize("scheme", pacing.schemes(), ids=lambda scheme: scheme.name)
@pytest.mark.parametrize("r", [0, 0.125, 0.25, 1, 1.5, 2, 2.25, 4])
def test_each_scheme_is_the_one_that_is_run(scheme, r):
    values = {pacing.r: r, pacing.lam: 1.5, pacing.gamma: 0.75, pacing.c: 0.25}
    proved = [float(evaluate(form, values)) for form in (scheme.weight, scheme.latent, scheme.regularizer)]
    run = NUMERICAL[scheme.name]
    assert proved == pytest.approx([run.weight(r, 1.5), run.latent(r, 1.5), run.regularizer(0.25, 1.5)])
