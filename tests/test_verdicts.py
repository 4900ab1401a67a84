import pytest

from rankproof.model.claims import About
from rankproof.model.evidence import Evidence, Method, Outcome
from rankproof.results import ClaimResult, MutantResult
from rankproof.verdicts import judge, settle


def evidence(word, **more):
    if word == "theorem":
        return Evidence(Method.KERNEL, Outcome.PASSED, "", theorem=True, **more)
    if word == "proof":
        return Evidence(Method.SYMBOLIC, Outcome.PASSED, "", proof=True, **more)
    return Evidence(Method.NUMERIC, Outcome(word), "", **more)


@pytest.mark.parametrize(
    ("outcomes", "verdict"),
    [
        ("", "undecided"),
        ("proof passed", "derived"),
        ("theorem passed", "proved"),
        ("theorem violated", "error"),
        ("passed", "supported"),
        ("passed violated", "refuted"),
        ("undecided violated", "refuted"),
        ("proof violated", "error"),
        ("proof error", "error"),
        ("violated error", "error"),
        ("proof undecided", "undecided"),
        ("passed unclosed", "undecided"),
        ("passed not-shown", "not-reproduced"),
    ],
)
def test_the_verdict_follows_from_the_evidence(outcomes, verdict):
    assert judge([evidence(word) for word in outcomes.split()])[0] == verdict


def test_a_proof_counts_only_if_it_rejects_a_mutant_itself():
    idle, working = evidence("proof"), evidence("passed", rejects=["slip"])
    assert judge([idle, working], has_mutants=True)[0] == "undecided"
    assert judge([evidence("proof", rejects=["slip"]), working], has_mutants=True)[0] == "derived"


def result(id, word, *uses, expected="holds"):
    return ClaimResult(About(id, "x", uses=uses, expected=expected), [evidence(word)])


def test_a_proof_stands_only_on_proofs_and_a_refuted_base_is_flagged():
    claims = [
        result("top", "proof", "middle"),
        result("middle", "proof", "base"),
        result("base", "violated"),
        result("sound", "proof", "root"),
        result("root", "proof"),
    ]
    settle(claims)
    assert [claim.verdict for claim in claims] == ["supported", "supported", "refuted", "derived", "derived"]
    assert [claim.rests_on for claim in claims] == [["base"], ["base"], [], [], []]


@pytest.mark.parametrize(
    ("word", "expected", "met"),
    [
        ("proof", "holds", True),
        ("proof", "supported", True),
        ("passed", "proved", False),
        ("passed", "derived", False),
        ("proof", "proved", True),  # of a statement that is only text
        ("theorem", "derived", True),
        ("passed", "refuted", False),
        ("undecided", "holds", False),
        ("violated", "refuted", True),
    ],
)
def test_an_expectation_is_only_compared(word, expected, met):
    claim = result("a", word, expected=expected)
    settle([claim])
    assert claim.as_expected is met


def test_a_surviving_mutant_is_not_as_expected():
    claim = result("a", "passed")
    claim.evidence[0].rejects = ["near"]
    claim.mutants = [MutantResult("near", "", caught=True), MutantResult("nearer", "")]
    settle([claim])
    assert (claim.verdict, claim.as_expected) == ("supported", False)
