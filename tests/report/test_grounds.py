import pytest

from rankproof.model.evidence import Evidence, Method, Outcome, ProofStep, Witness
from rankproof.report import grounds, sentences
from rankproof.report.vocabulary import statement_heading


def evidence(method=Method.SYMBOLIC, outcome=Outcome.PASSED, **fields):
    return Evidence(method, outcome, "all sizes", **fields)


def broken(arithmetic, **fields):
    witness = Witness(None, None, None, "=", {}, "1", "2", arithmetic)
    return evidence(outcome=Outcome.VIOLATED, witnesses=[witness], **fields)


def box(claim):
    return [(part.heading, part.formula) for part in grounds.statement_box(claim)]


KERNEL = evidence(Method.KERNEL, theorem=True, decided="x = x", classical=["Jensen"])
COQ = evidence(Method.COQ, theorem=True, listing="Theorem t : True.")
DERIVATION = evidence(proof=True, closed="y = y", trusted=["Induction."])


@pytest.mark.parametrize(
    ("verdict", "checks", "basis"),
    [
        ("proved", [DERIVATION, COQ], "by Coq"),
        ("proved", [KERNEL, COQ], "by Coq and the kernel"),
        (
            "derived",
            [DERIVATION, evidence(Method.COQ, Outcome.UNDECIDED)],
            "in steps that prose links",
        ),
        ("supported", [evidence(Method.EXACT), evidence(Method.FUZZ)], "by a search for counterexamples"),
        ("supported", [evidence(Method.EXACT)], "by checks of stated cases"),
        ("supported", [evidence(Method.TRAINING, random=True)], "by experiments"),
        ("refuted", [broken("floating-point")], "by a counterexample in floating point"),
        ("refuted", [broken("floating-point"), broken("exact")], "by an exact counterexample"),
        ("error", [KERNEL, broken("exact")], ""),
    ],
)
def test_the_basis_is_read_from_the_evidence(claim_result, verdict, checks, basis):
    assert grounds.basis(claim_result("a", verdict, evidence=checks)) == basis


def test_only_a_formal_statement_stands_as_what_the_kernel_proved(claim_result):
    assert box(claim_result("a", formal=True, evidence=[KERNEL])) == [("Statement", "a = b")]
    assert box(claim_result("a", evidence=[KERNEL])) == [
        ("What was proved", "x = x"),
        ("Statement (no machine checked this wording)", "a = b"),
    ]


@pytest.mark.parametrize("formal", [False, True])
def test_coq_proves_its_own_text_and_not_the_typeset_statement(claim_result, formal):
    claim = claim_result("a", formal=formal, evidence=[DERIVATION, COQ])
    assert box(claim) == [("Statement", "a = b")]
    assert grounds.listings(claim) == [("Theorem t : True.", "")]
    assert "only compared, by reading" in grounds.assurance(claim)


def test_a_generated_goal_needed_no_reading(claim_result):
    generated = evidence(Method.COQ, theorem=True, listing="Goal True.", decided="a = b")
    claim = claim_result("a", formal=True, evidence=[generated])
    assert grounds.assurance(claim) == "Coq proved a goal that was generated from the statement above."
    assert "reading" not in sentences.holding([claim], of_papers=False)
    assert "reading" in sentences.holding([claim_result("a", evidence=[COQ])], of_papers=False)


def test_a_derivation_beside_a_proof_is_not_counted_as_trust(claim_result):
    beside = evidence(steps=[ProofStep("Induction.", "", "trusted", False)])
    assert "trust" not in grounds.fold(claim_result("a", evidence=[beside, COQ]), beside)[1]
    assert "1 rule on trust" in grounds.fold(claim_result("a", "derived", evidence=[beside]), beside)[1]


def test_a_theorem_that_a_counterexample_contradicts_is_not_shown_as_proved(claim_result):
    claim = claim_result("a", "error", evidence=[KERNEL, broken("exact")])
    assert not any("proved" in heading for heading, _ in box(claim))


def test_a_text_statement_shows_the_formula_that_was_decided(claim_result):
    derived = evidence(proof=True, closed="y = y", decided=r"y = y, \quad y > 0")
    assert box(claim_result("a", "derived", evidence=[derived]))[1][1] == derived.decided
    refuted = claim_result("a", "refuted", evidence=[derived, broken("exact", decided="0 = 1")])
    assert box(refuted)[1:] == [("What the counterexample breaks", "0 = 1")]
    assert [grounds.formulas_of(refuted, item) for item in refuted.evidence] == [[derived.decided], []]


def test_a_false_step_stands_by_its_counterexample(claim_result):
    steps = [ProofStep("", "1 = 1", "algebra", True), ProofStep("", "x = 2x", "no rule", False)]
    claim = claim_result("a", "refuted", evidence=[broken("exact", steps=steps)])
    assert grounds.formulas_of(claim, claim.evidence[0]) == ["x = 2x"]


def test_every_premise_of_a_derivation_is_listed_and_none_is_charged_to_a_proof(claim_result):
    part = evidence(trusted=["Compactness."])
    assert grounds.premises(claim_result("a", "derived", evidence=[DERIVATION, part])) == [
        ("On trust", ["Induction.", "Compactness."])
    ]
    proved = claim_result("a", evidence=[DERIVATION, KERNEL])
    assert grounds.premises(proved) == [("Classical theorems, on trust", ["Jensen"])]


def test_classical_theorems_that_coq_has_proved_stand_apart_from_those_on_trust(claim_result):
    proof = evidence(Method.KERNEL, theorem=True, classical=["Jensen", "The Cauchy–Schwarz inequality"])
    assert grounds.premises(claim_result("a", evidence=[proof])) == [
        ("Classical theorems, proved in Coq", ["The Cauchy–Schwarz inequality"]),
        ("Classical theorems, on trust", ["Jensen"]),
    ]


@pytest.mark.parametrize(
    ("about", "heading"),
    [
        ({}, "The paper’s statement, in our notation"),
        ({"origin": "rebuilt"}, "Our reading of the paper"),
        ({"empirical": True}, "Our reading of the paper"),
        ({"origin": "extension"}, "Our statement"),
        ({"paper": None}, "Statement"),
    ],
)
def test_a_heading_says_whose_formula_it_is(claim_result, about, heading):
    assert statement_heading(claim_result("spwnn.a", "refuted", kind="false", **about)) == heading
