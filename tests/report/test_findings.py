import pytest

from rankproof.report.findings import Findings
from rankproof.report.vocabulary import STANDINGS, standing
from rankproof.results import Results


def test_the_summary_counts_by_kind_and_by_paper(papers):
    assert Findings(papers).summary == [
        "4 claims hold: 2 are proved by machine, 1 is derived in steps that prose links and 1 is supported "
        "by checks. That includes 1 extension of ours. For 1 claim the machine is Coq alone. It checked a "
        "theorem in its own language, which was compared with the formula and the title only by reading.",
        "In the dropout paper, 1 misprint and 1 gap in a proof leave their results standing. "
        "Each has a repair that holds.",
        "In the SPWNN paper, 1 statement is false as printed. It has a repair that holds.",
        "1 boundary case shows that a hypothesis is needed; it is no error. "
        "1 empirical statement was not reproduced.",
    ]


@pytest.mark.parametrize("kind", ["misprint", "loose", "gap", "boundary"])
def test_a_result_that_stands_is_never_shown_as_failed(claim_result, kind):
    claim = claim_result("dropout.a.printed", "refuted", kind=kind, repair="dropout.a")
    shown, failed = standing(claim), STANDINGS["false"]
    assert not {shown.ink, shown.tint, shown.mark, shown.emoji} & {
        failed.ink,
        failed.tint,
        failed.mark,
        failed.emoji,
    }
    summary = " ".join(Findings(Results(0, [claim, claim_result("dropout.a")])).summary)
    assert not any(word in summary for word in ("false", "refuted", "fail", "1 of 2"))


def test_a_result_that_is_not_established_is_said_neither_to_stand_nor_to_be_false(claim_result):
    claim = claim_result("spwnn.a.printed", "refuted", kind="unproven", repair="spwnn.a")
    findings = Findings(Results(0, [claim, claim_result("spwnn.a")]))
    assert findings.summary[-1] == "1 result is not established."
    assert "neither shown nor disproved" in findings.reassurance(claim)
    assert [claims for _, _, kinds in findings.refutations for _, claims in kinds] == [[claim]]


def test_a_repair_that_did_not_hold_takes_the_reassurance_away(claim_result):
    slip = claim_result("dropout.a.printed", "refuted", kind="misprint", repair="dropout.a")
    findings = Findings(Results(0, [slip, claim_result("dropout.a", "error", expected="proved")]))
    assert "There is 1 misprint. In this run, 1 repair did not hold." in findings.summary
    assert findings.reassurance(slip) == ""


def test_a_repair_outside_the_run_is_not_said_to_hold(claim_result):
    slip = claim_result("spwnn.a.printed", "refuted", kind="false", repair="spwnn.a")
    assert Findings(Results(0, [slip])).summary == ["1 statement is false as printed."]


def test_a_declared_kind_counts_only_once_the_claim_is_refuted(claim_result):
    claim = claim_result("spwnn.a.printed", "supported", kind="false", expected="refuted")
    findings = Findings(Results(0, [claim]))
    assert standing(claim).key == "supported"
    assert findings.refutations == []
    assert findings.surprise(claim) == "It was expected to be refuted, and is supported."


def test_a_draft_leads_with_what_went_wrong(draft):
    findings = Findings(draft)
    assert findings.summary[:2] == ["1 claim is refuted by a counterexample.", "1 claim ended in an error."]
    assert findings.assurance.startswith("3 claims did not come out as expected.")
    assert findings.assurance.endswith("caught 0 of 1.")
    assert [claim.id for claim in findings.flagged] == ["mine.on_top"]


def test_a_file_that_borrows_a_papers_prefix_is_still_the_users(claim_result):
    findings = Findings(
        Results(0, [claim_result("dropout.mine", file="mine.py", paper=None)], files=["mine.py"])
    )
    assert (findings.title, findings.caveats) == ("What holds in mine.py", [])


def test_the_supplement_is_mentioned_only_with_the_dropout_paper(claim_result):
    def caveats(id):
        return " ".join(Findings(Results(0, [claim_result(id)])).caveats)

    assert "supplement" in caveats("dropout.a")
    assert "supplement" not in caveats("spwnn.a")
    assert "OCR" in caveats("spwnn.a")


def test_a_papers_claims_follow_what_they_use_and_precede_their_misprints(claim_result):
    claims = [
        claim_result("dropout.a.printed", "refuted", kind="misprint", repair="dropout.a"),
        claim_result("dropout.ours", origin="extension"),
        claim_result("dropout.a", uses=("dropout.b",)),
        claim_result("dropout.b"),
    ]
    order = [claim.id.removeprefix("dropout.") for claim in Findings(Results(0, claims)).claims]
    assert order == ["b", "a", "a.printed", "ours"]
