"""Claims whose statement is a `Statement`."""

from fractions import Fraction

import pytest
from flint import arb

from rankproof import Statement, checks
from rankproof.checks.statements import layers, left_side, right_side
from rankproof.engine.catalogue import build_catalogue
from rankproof.engine.execution import Examiner
from rankproof.engine.workers import Watch
from rankproof.summary import explain
from rankproof.verdicts import settle

SOURCE = r"""
from rankproof import Statement, checks, claim
from rankproof.theory import Derivation

SQUARE = Statement(r"(a + b)^2 = a^2 + 2ab + b^2")
SLIP = SQUARE.replace({"2ab": "3ab"})
OPAQUE = Statement(r"\operatorname{same}(a) + 1 = a + 1", functions={"same": lambda a: a})
FAR = Statement(r"\sum_{t=1}^n \frac{1}{t} \le 6")

def nothing():
    yield from ()

def derive(id, goal, *lines, statement=None):
    def steps():
        proof = Derivation(goal=goal)
        for call, *arguments in lines:
            getattr(proof, call)(*arguments)
        yield checks.derivation(proof)
    claim(id, statement=statement or goal)(steps)

mutants = {"formula": {"> a": "> 2 a"}, "hypothesis": {"1": "0"}, "true": {"1": "2"}}
claim("mutated", statement=Statement("a^2 > a", "a > 1"), mutants=mutants)(nothing)
claim("mended", statement=SLIP, expect="refuted", control={"3ab": "2ab"})(nothing)
claim("unmended", statement=SLIP, expect="refuted", control={"3ab": "4ab"})(nothing)
claim("given-case", statement=SLIP)(lambda: checks.holds(SLIP, at=[{"a": 17, "b": 19}]))
claim("other-check", statement=SLIP)(lambda: checks.holds(SQUARE))
claim("failing-check", statement=SQUARE)(lambda: checks.equality(lambda t: t, lambda t: t + 1, at=[3]))

derive("steps", SQUARE, ("define", "s = a + b"), ("holds", r"s^2 = a^2 + 2ab + b^2", "Expand it."))
derive("trusted", OPAQUE, ("trust", "It returns its argument.", r"\operatorname{same}(a) = a"))
derive("false-trust", SQUARE, ("trust", "They agree.", "a = b"))
derive("false-step", SQUARE, ("holds", "a = b", "They agree."))
derive("irrelevant-step", OPAQUE, ("holds", r"a^2 \ge 0", "It is a square."))
derive("circular-step", OPAQUE, ("holds", OPAQUE.latex, "It is the goal."))
derive("false-goal", SLIP, ("holds", r"a^2 \ge 0", "It is a square."))
derive("trusted-false-goal", FAR, ("trust", "It is known.", FAR.latex))
derive("trust-that-narrows", FAR, ("trust", "It is short.", "n = 1"))
derive("other-goal", SQUARE, ("holds", r"a^2 \ge 0", "It is a square."), statement=SLIP)
"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    path = tmp_path_factory.mktemp("claims") / "stated.py"
    path.write_text(SOURCE)
    entries = build_catalogue([str(path)]).entries
    found = {id: Examiner(Watch(), entry).examine(0) for id, entry in entries.items() if entry.file}
    settle(list(found.values()))
    return found


@pytest.mark.parametrize(
    ("id", "verdict", "said"),
    [
        ("mended", "refuted", "Its repair passes on the same case."),
        ("unmended", "error", "fails on the same case"),
        ("given-case", "refuted", "17"),
        ("other-check", "refuted", ""),
        ("failing-check", "error", ""),
        ("steps", "proved", "The kernel checked a proof"),
        ("trusted", "derived", "It returns its argument."),
        ("false-trust", "undecided", "Step 1 is false"),
        ("false-step", "undecided", "Step 1 is false"),
        ("irrelevant-step", "undecided", "does not get from them to the statement"),
        ("circular-step", "undecided", "Step 1 does not close"),
        ("false-goal", "refuted", ""),
        ("trusted-false-goal", "refuted", ""),
        ("trust-that-narrows", "refuted", ""),
        ("other-goal", "refuted", ""),
    ],
)
def test_the_verdict_is_of_the_statement_itself(results, id, verdict, said):
    explained = "\n".join(explain(results[id]))
    assert (results[id].verdict, said in explained) == (verdict, True), explained


def test_a_step_keeps_its_reason(results):
    assert any("Expand it." in step.reason for step in results["steps"].evidence[0].steps)


def test_a_mutant_changes_the_formula_or_a_hypothesis_and_a_true_one_survives(results):
    result = results["mutated"]
    assert (result.verdict, len(result.mutants), result.survivors) == ("proved", 3, ["true"])
    assert not result.as_expected


def test_an_exact_side_is_a_fraction_or_an_interval():
    statement = Statement(r"s / 3 \ge \sqrt{s}", ["s = a + t", "t = 2 b"])
    sides = (left_side(statement, dict, exact=True), right_side(statement, dict, exact=True))
    third, root = (side({"a": 1, "b": Fraction(1, 2)}) for side in sides)
    assert third == Fraction(2, 3)
    assert root.overlaps(arb(2).sqrt())
    assert 0 < root.rad() < 1e-100
    assert sides[0]({"a": 1}) is None


def test_layers_are_those_that_the_hypotheses_define():
    given = [
        r"k \in \mathbb{N}",
        r"W_j, V_j \in \mathbb{R}^{d_j \times d_{j-1}} \quad \forall j \in [k]",
        r"V_1 = W_1 / d_1",
        r"V_j = W_j \quad \forall j = 2, \dots, k",
    ]
    statement = Statement(r"\|V_k \cdots V_1\|_F \le \|W_k \cdots W_1\|_F", given)
    found = layers(statement, dict, "V")({"W": [[[1], [2], [3]], [[4, 5, 6]]]})
    assert [layer.tolist() for layer in found] == [[[Fraction(1, 3)], [Fraction(2, 3)], [1]], [[4, 5, 6]]]
    with pytest.raises(ValueError, match="no layers U"):
        layers(statement, dict, "U")({"W": [1]})


def test_the_sides_are_those_of_the_link_as_written():
    statement = Statement(r"s \ge a > 2 b", "s = a + b")
    assert [checks.sides_of(statement, {"a": 5, "b": 1}, link) for link in (0, 1)] == [(6, 5), (5, 2)]
    with pytest.raises(ValueError, match="no symbol c"):
        checks.sides_of(statement, {"c": 1})


def test_a_refuted_statement_gets_its_repair_and_a_mutant_does_not(results):
    assert results["given-case"].evidence[0].repairs[0].formula == "(a + b)^2 = a^2 + 2ab + b^2"
    assert not any(evidence.repairs for evidence in results["mutated"].evidence)
