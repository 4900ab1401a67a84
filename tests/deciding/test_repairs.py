import pickle

import pytest

import rankproof
from rankproof.deciding.chains import Chain
from rankproof.deciding.failures import failing_link
from rankproof.deciding.repairs import of_refuted, repairs

TALL = [r"X \in \mathbb{R}^{n \times d}", r"X^T (y - X w) = 0"]


def formulas(*arguments, **options):
    return [repair.formula for repair in repairs(*arguments, **options)]


@pytest.mark.parametrize(
    ("wrong", "given", "right"),
    [
        (r"\sum_{i=1}^n i = \frac{n(n-1)}{2}", [], r"\sum_{i=1}^n i = \frac{n(n+1)}{2}"),
        (r"\det(cA) = c \det(A)", [r"A \in \mathbb{R}^{n \times n}"], r"\det(cA) = c^n \det(A)"),
        (r"ab \le \frac{a^2+b^2}{4}", [], r"ab \le \frac{a^2+b^2}{2}"),
        (r"a > 0 \implies \sqrt{a^2} = -a", [], r"a > 0 \implies \sqrt{a^2} = a"),
        ("‖x + y‖² = ‖x‖² − 2 xᵀy + ‖y‖²", [], "‖x + y‖² = ‖x‖² + 2 xᵀy + ‖y‖²"),
        ("(a-b)^2 = a^2 + 2ab + b^2 = b^2 + 2ab + a^2", [], "(a-b)^2 = a^2 - 2ab + b^2 = b^2 - 2ab + a^2"),
    ],
)
def test_the_first_repair_is_what_was_meant(wrong, given, right):
    (repair,) = repairs(wrong, given, most=1)
    assert (repair.formula, repair.proved) == (right, True)
    assert repair.edit.applied(wrong) == right


@pytest.mark.parametrize("formula", ["AB = BA", "1 = 2", "a = b", "x^2 > 0", "a^2 > a"])
def test_a_trivial_or_weaker_formula_is_no_repair(formula):
    assert formulas(formula) == []


def test_at_most_three_are_given_and_each_holds():
    found = formulas(r"(a+b)^2 \le a^2 + b^2")
    assert found[0] == r"(a+b)^2 \le 2 (a^2 + b^2)"
    assert len(found) == 3
    assert all(rankproof.check(formula) for formula in found)


def test_of_a_chain_that_fails_again_the_link_is_mended():
    assert formulas("a + a = 3 a = b", most=1) == ["a + a = 2 a"]


def test_the_caller_restricts_the_edits():
    formula = "(AB)^T = A^T B^T"
    assert formulas(formula, sides=[0]) == ["(BA)^T = A^T B^T"]
    assert formulas(formula, kinds=["sign", "power"]) == []
    assert formulas(formula, accept=lambda edit: edit.kind != "order" and len(edit.changes) == 1) == []


def test_a_repair_that_is_only_supported_is_told_apart():
    formula, functions = r"\operatorname{twice}(a) = 3 a", {"twice": lambda a: 2 * a}
    (repair,) = repairs(formula, functions=functions, most=1)
    assert (repair.formula, repair.proved) == (r"\operatorname{twice}(a) = 2 a", False)
    assert formulas(formula, functions=functions, proved=True) == []


def test_a_result_finds_its_repairs_on_first_use_and_shows_them():
    result = rankproof.check("(AB)^T = A^T B^T")
    assert "mended" not in vars(result)
    assert result.repairs == ["(AB)^T = B^T A^T", "(BA)^T = A^T B^T"]
    assert "repair (proved): Write `B^T A^T` for `A^T B^T`." in repr(result)
    assert "$$(AB)^T = B^T A^T$$" in result._repr_markdown_()
    assert rankproof.check("a = a + 0").repairs == []


def test_an_ill_shaped_formula_has_repairs_and_an_ambiguous_one_has_none():
    with pytest.raises(rankproof.Unreadable, match="do not conform") as error:
        rankproof.check("w = (X^T X)^{-1} X y", TALL)
    assert pickle.loads(pickle.dumps(error.value)).repairs[0] == "w = (X^T X)^{-1} X^T y"
    with pytest.raises(rankproof.Unreadable, match="two readings") as error:
        rankproof.check("a/bc = a/b")
    assert error.value.repairs == []


def test_a_formula_that_is_defined_nowhere_is_told_from_hypotheses_that_contradict():
    with pytest.raises(rankproof.Unreadable, match="defined nowhere: it needs a > 0") as error:
        rankproof.check(r"\log(a) = \log(-a) + 0", ["a < 0"])
    with pytest.raises(rankproof.Unreadable, match="defined nowhere") as error:
        rankproof.check(r"e^{\log(a)} = -a", ["a < 0"])
    assert error.value.repairs[0] == r"e^{\log(-a)} = -a"
    with pytest.raises(rankproof.Unreadable, match="contradict") as error:
        rankproof.check("a + a = 3 a", ["a < 0", "a > 1"])
    assert error.value.repairs == []


def test_a_chain_with_an_optimum_has_its_failing_link_and_its_repair():
    statement = rankproof.Statement(r"0 \le \min_{t \in \mathbb{R}} (t^2 - 2 a t + 2 a^2) = 2 a^2")
    evidence = Chain(statement).decide()
    assert failing_link(statement, evidence).number == 2
    assert any(repair.formula.endswith("2 a^2) = a^2") for repair in of_refuted(statement, evidence))
