import numpy as np
import pytest
import sympy as sp

from rankproof import checks
from rankproof.theory.notation import Statement
from rankproof.theory.terms import Unreadable

a, b = sp.symbols("a b", real=True)
n = sp.Symbol("n", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
A, B, x = sp.MatrixSymbol("A", 2, 2), sp.MatrixSymbol("B", 2, 2), sp.MatrixSymbol("x", 2, 1)
CASE = {a: 3, b: -2, A: sp.Matrix([[1, 2], [3, 5]]), B: sp.Matrix([[0, -1], [4, 2]]), x: sp.Matrix([2, -7])}


@pytest.mark.parametrize(
    "term",
    [
        a - (b - 1) * a / (b - a) ** 2,
        -(a**b) - sp.Rational(2, 3) * b + 0.1,
        sp.sqrt(a) * sp.exp(b) + sp.log(a) * sp.pi - sp.E,
        sp.Max(a, b) - sp.Min(a, b) * abs(b) + sp.sign(b) * sp.tanh(a) + sp.sin(a) * sp.cos(b),
        A * B.T - b * A**2 + A.inv() + sp.Identity(2),
        sp.Trace(A * B) * sp.Determinant(A),
        sp.HadamardProduct(A, B) * A,
        sp.KroneckerProduct(A, B),
        sp.BlockMatrix([[A, B], [B.T, A]]),
        A[0, 1] - x[1, 0],
        sp.Sum(A[i, 0] * x[i, 0] * (i + 2), (i, 0, 1)),
        sp.Sum(A[i, j] * (j + 1), (j, 0, 1), (i, 0, 1)),
        sp.Product(a + i, (i, 0, 3)),
    ],
    ids=str,
)
def test_a_term_has_the_value_that_sympy_gives_it(term):
    statement = Statement(sp.Eq(term, 2 * term, evaluate=False))
    names = {symbol.name for symbol in statement.symbols}
    case = {s.name: np.array(value, dtype=float) for s, value in CASE.items() if s.name in names}
    expected = term.doit().subs(CASE).doit()
    expected = expected.as_explicit() if isinstance(expected, sp.MatrixExpr) else expected
    np.testing.assert_allclose(checks.sides_of(statement, case)[0], np.array(expected, dtype=float))


@pytest.mark.parametrize(
    ("assumptions", "given"),
    [
        ({}, r"t \in \mathbb{R}"),
        ({"positive": True}, "t > 0"),
        ({"nonpositive": True}, r"t \le 0"),
        ({"nonzero": True}, r"t \ne 0"),
        ({"integer": True}, r"t \in \mathbb{Z}"),
        ({"integer": True, "positive": True}, r"t \in \mathbb{N}"),
        ({"integer": True, "nonnegative": True}, r"t \in \mathbb{N}_0"),
    ],
)
def test_assumptions_become_hypotheses(assumptions, given):
    assert Statement(sp.Lt(sp.Symbol("t", **assumptions), 5, evaluate=False)) == Statement("t < 5", given)


def test_shapes_come_from_the_symbols_and_a_hypothesis_may_be_in_either_form():
    M = sp.MatrixSymbol("M", n, 3)
    statement = Statement(sp.Trace(M * M.T) >= a, [a < 0, "a > -1"])
    given = [r"M \in \mathbb{R}^{n \times 3}", "a < 0", "a > -1"]
    assert statement == Statement(r"\operatorname{tr}(M M^\top) \ge a", given)


@pytest.mark.parametrize(
    ("relation", "cause"),
    [
        (sp.Eq(a, a), "already True.*evaluate=False"),
        (a + b, "LaTeX or a sympy relation"),
        (sp.gamma(a) > 0, "gamma is not in the language"),
        (sp.Eq(sp.Symbol("z", complex=True), 0), "z is complex"),
        (sp.Eq(sp.Symbol("k", even=True), 0), "assumed to be even"),
        (sp.Symbol("rate") > 0, "not one letter"),
        (sp.Symbol("a", positive=True) > a, "two different things are called a"),
    ],
)
def test_what_the_language_cannot_say_is_refused(relation, cause):
    with pytest.raises(Unreadable, match=cause):
        Statement(relation)
