import pytest
import sympy as sp

from rankproof import checks
from rankproof.checks.base import CheckError, Context
from rankproof.strategies import Case
from rankproof.theory import Derivation

x, y = sp.symbols("x y", real=True)
p = sp.Symbol("p", positive=True)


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
