"""What the kernel cannot see of the papers' derivations: an empty step, or a lemma that is ignored."""

import pytest
import sympy as sp

from rankproof.checks import closing
from rankproof.checks.base import Context
from rankproof.checks.premises import free_premises
from rankproof.checks.proofs import Derived
from rankproof.engine.loading import load
from rankproof.model.evidence import Method, Outcome
from rankproof.results import read_results

CLAIMS = [claim for claim in load(None) if ".empirical." not in claim.about.id]


def checks_of(claim):
    return list(claim.function(**claim.changed({})[1]) or ())


def test_no_step_compares_a_formula_with_itself():
    """sympy simplifies as it builds, and can leave the prover nothing to do."""
    proofs = [(claim, check) for claim in CLAIMS for check in checks_of(claim) if isinstance(check, Derived)]
    empty = [
        (claim.about.id, step.latex)
        for claim, proof in proofs
        for step in proof.derivation.steps
        if (step.sides[0] == step.sides[1] if step.relation is None else step.relation.is_Atom)
    ]
    assert proofs
    assert not empty


@pytest.mark.parametrize("name", ["eq-15.printed", "lemma-a2.singular", "thm-2.7.step.printed"])
def test_a_counterexample_falls_with_the_lemma_that_it_needs(name, monkeypatch):
    (claim,) = (claim for claim in CLAIMS if claim.about.id == f"dropout.{name}")
    _, counterexample = checks_of(claim)
    assert counterexample.run(Context()).outcome is Outcome.VIOLATED
    monkeypatch.setattr(closing, "close", lambda step: None)
    assert counterexample.run(Context()).outcome is Outcome.UNDECIDED


def test_sympy_derives_lemma_a1_the_recursion_and_woodburys_identity_beside_their_proofs(cli, tmp_path):
    ids = ["dropout.lemma-a1", "dropout.recursion", "dropout.lemma-a3"]
    code, printed = cli("verify", *ids, "--jobs", 1, "--out", tmp_path)
    assert code == 0, printed
    claims = {claim.id: claim for claim in read_results(tmp_path / "results.json").claims}
    page = (tmp_path / "index.html").read_text(encoding="utf-8")
    for id in ids:
        (derived,) = (item for item in claims[id].evidence if item.method is Method.SYMBOLIC)
        assert claims[id].verdict == "proved"
        assert derived.proof
        assert derived.rejects
        assert "matches the numerical code" in derived.detail
        card = page.partition(f'<article id="claim-{id}"')[2].partition("</article>")[0]
        listed = card.partition("<summary><strong>Derivation</strong>")[2].partition("</details>")[0]
        assert listed.count("<li") >= len(derived.steps) > 0


def test_every_premise_is_tested_and_a_false_one_would_show():
    tested = 0
    for proof in (check for claim in CLAIMS for check in checks_of(claim) if isinstance(check, Derived)):
        steps = proof.derivation.steps
        for premise in {p for k, step in enumerate(steps) for p in free_premises(step, steps[:k])}:
            low, high = premise.args if isinstance(premise, sp.Eq) else (premise.lts, premise.gts)
            proof._premises.premises = [sp.Lt(high + sp.Rational(1, 100), low, evaluate=False)]
            assert proof._premises.explore(Context()).violation, premise
            tested += 1
    assert tested


def test_every_refuted_claim_has_a_control():
    refuted = [claim for claim in CLAIMS if claim.about.expected == "refuted"]
    assert refuted
    assert not [claim.about.id for claim in refuted if not claim.control]
