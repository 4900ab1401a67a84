import pytest
import sympy as sp

from rankproof import checks
from rankproof.checks.base import CheckError, Context
from rankproof.theory import Derivation

x, y = sp.symbols("x y", real=True)


def doubled(**hypotheses):
    proof = Derivation()
    proof.holds(x + x <= x + y + 1, **hypotheses)
    return proof


def test_a_premise_is_listed_unless_a_step_shows_it():
    proof = Derivation()
    proof.holds(2 * x <= x**2 + 1)
    proof.holds(2 * x <= y + 1, given=[x**2 + 1 - 2 * x >= 0, x**2 <= y])
    assert checks.derivation(proof).run(Context()).trusted == [r"A premise of step 2: $x^{2} \leq y$."]


def test_the_condition_of_a_case_is_no_premise():
    assert checks.derivation(doubled(when=[x <= y])).run(Context()).trusted == []


@pytest.mark.parametrize("given", [[sp.Eq(x, y)], [sp.Eq(2 * y - 2 * x, 0)]], ids=str)
def test_a_step_may_not_assume_its_conclusion(given):
    proof = Derivation()
    proof.equal(x, y, given=given)
    evidence = checks.derivation(proof).run(Context())
    assert evidence.outcome == "unclosed"
    assert "assumes its own conclusion" in evidence.detail


def test_a_premise_is_held_against_what_its_symbols_mean():
    def run(means):
        return checks.derivation(doubled(given=[x <= y]), means=means, at=[1, 2]).run(Context())

    assert "premises hold at 2 cases" in run(lambda c: {x: c, y: c * c}).detail
    assert run(lambda c: {x: c}).outcome == "undecided"
    with pytest.raises(CheckError, match="premise x <= y is false at 2"):
        run(lambda c: {x: c * c, y: c})


def test_two_bounds_may_close_an_equation_and_both_are_listed():
    proof = Derivation()
    proof.equal(x, y, given=[x <= y, x >= y])
    assert len(checks.derivation(proof).run(Context()).trusted) == 2
