"""What the provers cannot see of the papers' derivations: an empty step, or a lemma that is ignored."""

import pytest

from rankproof.checks.base import Context
from rankproof.checks.proofs import Proof
from rankproof.engine.loading import load
from rankproof.evidence import Outcome
from rankproof.theory.derivation import Step

CLAIMS = [claim for claim in load(None) if ".empirical." not in claim.about.id]


def test_no_step_compares_a_formula_with_itself():
    """sympy simplifies as it builds, and can leave the prover nothing to do."""
    proofs = [(claim, check) for claim in CLAIMS for check in claim.function() if isinstance(check, Proof)]
    empty = [
        (claim.about.id, step.latex)
        for claim, proof in proofs
        for step in proof.derivation.steps
        if (step.sides[0] == step.sides[1] if step.relation is None else step.relation.is_Atom)
    ]
    assert proofs
    assert not empty


@pytest.mark.parametrize(
    "name", ["eq-15.printed", "lemma-a2.singular", "thm-2.6.printed", "thm-2.7.step.printed"]
)
def test_a_counterexample_falls_with_the_lemma_that_it_needs(name, monkeypatch):
    (claim,) = (claim for claim in CLAIMS if claim.about.id == f"dropout.{name}")
    _, counterexample = claim.function()
    assert counterexample.run(Context()).outcome is Outcome.VIOLATED
    monkeypatch.setattr(Step, "close", lambda step: None)
    assert counterexample.run(Context()).outcome is Outcome.UNDECIDED
