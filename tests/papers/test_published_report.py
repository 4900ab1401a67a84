"""The committed report is current, stands up to recheck, and meets the bar for our own claims."""

from dataclasses import replace
from pathlib import Path

import pytest

from rankproof.engine.catalogue import build_catalogue
from rankproof.engine.loading import load
from rankproof.engine.recheck import recomputed
from rankproof.model.claims import HOLDING
from rankproof.results import read_results

PATH = Path(__file__).parents[2] / "reports" / "results.json"


@pytest.fixture(scope="module")
def claims():
    return {claim.id: claim for claim in read_results(PATH).claims}


def test_it_lists_the_claims_as_they_are_declared(claims):
    def placeless(about):
        return replace(about, file="", line=0)

    assert [placeless(c.about) for c in claims.values()] == [placeless(c.about) for c in load(None)]
    assert all(claim.as_expected for claim in claims.values())


def test_it_reads_back_whole():
    assert read_results(PATH).to_json() == PATH.read_text(encoding="utf-8")


def test_its_counterexamples_recompute_and_its_proofs_replay(claims):
    """Each claim's own test repeats its searches."""
    results = read_results(PATH)
    reports = recomputed(results, results.claims, claims, build_catalogue([]), current=True, jobs=1)
    assert results.digest == results.fresh_digest()
    assert [problem for report in reports.values() for problem in report.problems] == []
    assert all(
        reports[id].confirmed for id, claim in claims.items() if claim.verdict in ("proved", "refuted")
    )


def test_what_holds_has_two_methods_and_a_mutant_for_every_check(claims):
    for claim in claims.values():
        if claim.verdict in HOLDING:
            assert claim.about.expected == claim.verdict, claim.id
            methods = {evidence.method for evidence in claim.evidence}
            is_admitted = claim.verdict == "supported" and "is all the evidence" in claim.about.explanation
            assert len(methods) >= 2 or is_admitted, claim.id
            assert all(evidence.rejects or evidence.method == "coq" for evidence in claim.evidence), claim.id


def test_every_derivation_is_held_against_the_numerical_code(claims):
    for claim in claims.values():
        if claim.verdict == "derived":
            assert any("matches the numerical code" in evidence.detail for evidence in claim.evidence), (
                claim.id
            )


def test_what_fails_has_a_kind_a_counterexample_and_a_repair_that_holds(claims):
    for claim in claims.values():
        if claim.verdict == "refuted":
            assert claim.about.kind, claim.id
            assert any(e.outcome == "violated" and e.witnesses for e in claim.evidence), claim.id
            assert claims[claim.about.repair].verdict in HOLDING, claim.id


@pytest.mark.parametrize(
    "id", ["dropout.lemma-a1", "dropout.recursion", "dropout.prop-2.1", "dropout.lemma-a3", "spwnn.thm-2"]
)
def test_the_foundations_hold_at_all_sizes(claims, id):
    assert claims[id].verdict in ("proved", "derived")
