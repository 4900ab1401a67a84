import pytest
import sympy as sp

from rankproof import checks
from rankproof.checks.base import CheckError, Context
from rankproof.strategies import Case
from rankproof.theory import Derivation, Unsupported
from rankproof.theory.symbolic import smt

x, y = sp.symbols("x y", real=True)
p = sp.Symbol("p", positive=True)


@pytest.mark.parametrize(
    ("statement", "given", "valid"),
    [
        (x * y <= (x**2 + y**2) / 2, [], True),
        (x * y < (x**2 + y**2) / 2, [], False),
        (x**2 <= x, [x >= 0, x <= 1], True),
        (x**2 <= x, [x >= 0], False),
        (sp.Min(x, y) <= (x + y) / 2, [], True),
        (sp.sqrt(p) <= (1 + p) / 2, [], True),
        (sp.Ge(sp.sqrt(x), 0, evaluate=False), [], False),  # not real for x < 0
        (sp.Eq(sp.Piecewise((1, x > 0)), 1, evaluate=False), [], False),  # not defined for x ≤ 0
        (p**x <= p**y, [x <= y], False),
    ],
)
def test_z3_proves_only_what_follows(statement, given, valid):
    assert smt.decide(statement, given).valid is valid


def test_nothing_follows_from_contradictory_hypotheses():
    with pytest.raises(Unsupported, match="contradict"):
        smt.decide(x > 1, [y > 1, y < 0])


def test_a_python_bool_is_no_step():
    with pytest.raises(TypeError, match=r"sympy\.Eq"):
        Derivation().holds(x + y == y + x)


def square(factor=2):
    proof = Derivation()
    proof.trust("A named rule.")
    proof.equal((x + y) ** 2, x**2 + factor * x * y + y**2)
    return proof


def test_a_closed_derivation_is_a_proof_and_lists_what_it_trusts():
    evidence = checks.derivation(square()).run(Context())
    assert (evidence.outcome, evidence.proof, evidence.trusted) == ("passed", True, ["A named rule."])


def test_a_false_step_shows_its_counterexample_and_refutes_nothing():
    evidence = checks.derivation(square(3)).run(Context())
    assert (evidence.outcome, evidence.proof, evidence.detail) == ("unclosed", False, "Step 2 is false.")
    checks.derivation(square(3)).recompute(evidence.witnesses[0], violated=True)


def test_trust_alone_proves_nothing():
    proof = Derivation()
    proof.trust("The claim itself.")
    assert checks.derivation(proof).run(Context()).outcome == "undecided"


def test_a_part_or_a_fixed_size_is_no_proof():
    A, B = sp.MatrixSymbol("A", 2, 2), sp.MatrixSymbol("B", 2, 2)
    fixed = Derivation()
    fixed.equal(sp.Trace(A * B), sp.Trace(B * A))
    for check in (checks.derivation(fixed), checks.derivation(square(), partial="one part")):
        evidence = check.run(Context())
        assert (evidence.outcome, evidence.proof) == ("passed", False)


def test_a_conclusion_that_drifts_from_the_code_is_an_error():
    def anchored(matches):
        return checks.derivation(square(), bind=lambda c: {x: c.x, y: 2}, matches=matches, at=[Case(x=1.5)])

    assert anchored(lambda c: (c.x + 2) ** 2).run(Context()).proof
    with pytest.raises(CheckError, match="should match"):
        anchored(lambda c: (c.x - 2) ** 2).run(Context())
