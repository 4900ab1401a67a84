"""The translation of a step is trusted, so it is held against sympy's evaluator at exact points."""

import random
from collections import Counter
from fractions import Fraction

import pytest
import sympy as sp
from flint import arb

from rankproof.theory import (
    Derivation,
    Diag,
    GaussianMask,
    Inner,
    Mask,
    SquaredNorm,
    Symmetric,
    entry,
    evaluate,
    expectation,
    matrix_of,
)
from rankproof.theory import operators as op
from rankproof.theory.exact import enclosures
from rankproof.theory.exact.evaluation import Exact
from rankproof.theory.symbolic.obligations import cases
from rankproof.theory.symbolic.reading import exact
from rankproof.theory.symbolic.step_terms import FALSE
from rankproof.theory.terms import Unreadable, number, rewritten

x, y, result = sp.symbols("x y result", real=True)
theta = sp.Symbol("theta", positive=True)
n = sp.Symbol("n", integer=True, positive=True)
i, j, k = sp.symbols("i j k", integer=True)
A, v, S = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("v", n, 1), Symmetric("S", n)
F = sp.MatrixSymbol("F", 2, 2)
u, b, g = sp.IndexedBase("u", real=True), Mask("b", n, theta), GaussianMask("g", n, theta)


class Grammar:
    """Indices and variables are drawn from few names, so that binders shadow each other."""

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def index(self):
        return self.rng.choice([i, i, j, j, k, i + 1, n - 1, n - 1 - j, sp.S.Zero, sp.S.One])

    def leaf(self):
        place, fixed = self.index, self.rng.choice([(0, 1), (1, 0), (1, 1)])
        entries = [u[place()], entry(v, place()), entry(A, place(), place()), entry(F, *fixed)]
        deltas = [sp.KroneckerDelta(place(), place()), sp.Identity(n)[i, j]]
        return self.rng.choice([x, x, y, i, k, n, sp.S(-2), sp.Rational(1, 3), *entries, *deltas])

    def limits(self):
        ends = [(0, n - 1), (0, n - 1), (1, n), (0, 1), (j, n - 1), (0, i), (2, n - 1)]
        return self.rng.choice([i, j]), *self.rng.choice(ends)

    def scalar(self, depth):
        if depth <= 0:
            return self.leaf()

        def a():
            return self.scalar(depth - self.rng.choice([1, 1, 2]))

        def m():
            return self.matrix(depth - 1)

        forms = [
            lambda: a() + a(),
            lambda: a() - a() * a(),
            lambda: a() / a() + (-1) ** (self.rng.choice([2, 3]) * self.index() + k + 1),
            lambda: a() ** self.rng.choice([2, -2, 17, -19, k, x, sp.S.Half, -sp.S.Half, sp.Rational(2, 3)]),
            lambda: self.rng.choice([sp.Abs, sp.sign, sp.log, sp.cosh, sp.tan])(a()),
            lambda: self.rng.choice([sp.Max, sp.Min])(a(), a()),
            lambda: sp.factorial(self.index()) * sp.binomial(n, self.index()),
            lambda: sp.Piecewise((a(), self.formula(depth - 1)), (a(), True)),
            lambda: sp.Piecewise((a(), self.formula(0)), (a(), self.formula(0))),
            lambda: sp.Sum(a(), self.limits()),
            lambda: sp.Sum(a(), self.limits(), self.limits()),
            lambda: sp.Product(a(), self.limits()),
            lambda: sp.Derivative(a() * x, x),
            lambda: sp.Integral((x + self.leaf()) * y, (y, self.leaf(), self.leaf())),
            lambda: self.rng.choice([sp.Trace, SquaredNorm])(m()),
            lambda: entry(m(), self.index(), self.index()),
            lambda: expectation(Inner(b, m() * g) * b[0] * a(), *self.rng.choice([(), (b, g)])),
        ]
        return self.rng.choice(forms)()

    def matrix(self, depth):
        if depth <= 0:
            return self.rng.choice([A, A.T, S, Diag(v), sp.OneMatrix(n, n), sp.Identity(n)])

        def m():
            return self.matrix(depth - 1)

        forms = [
            lambda: m() * m() - self.leaf() * m(),
            lambda: sp.HadamardProduct(m(), m()),
            lambda: Diag(m()) * A**-1,
            lambda: matrix_of(n, n, lambda r, c: self.scalar(depth - 1).subs({i: r, j: c}) + 2 * r - c),
            lambda: Diag(matrix_of(n, 1, lambda r, c: u[r + c])),
            lambda: expectation(Diag(b) * m() * Diag(b)),
        ]
        return self.rng.choice(forms)()

    def formula(self, depth):
        if depth <= 0 or self.rng.random() < 0.4:
            kind = self.rng.choice([sp.Lt, sp.Le, sp.Gt, sp.Ge, sp.Eq, sp.Ne])
            return kind(self.scalar(depth), self.leaf(), evaluate=False)
        kind = self.rng.choice([sp.And, sp.Or, sp.Implies, sp.Equivalent, sp.Xor, sp.Nand])
        return kind(self.formula(depth - 1), self.formula(depth - 1))

    def point(self):
        rng, size = self.rng, self.rng.choice([1, 2, 2, 3])

        def drawn(rows, columns):
            return sp.ImmutableMatrix(rows, columns, lambda *_: rng.choice([-2, -1, 0, 1, 3, 4]))

        square = drawn(size, size)
        return {
            **{s: sp.S(rng.choice([-3, -1, 0, 1, 4, sp.Rational(1, 4)])) for s in (x, y, result)},
            **{s: sp.S(rng.choice([0, 0, 1, 1, 2, -1])) for s in (i, j, k)},
            **{n: sp.S(size), theta: sp.Rational(1, 3), u: {(t,): sp.S(t * t - 2 * t) for t in range(-9, 9)}},
            **{A: drawn(size, size), v: drawn(size, 1), S: square + square.T, F: drawn(2, 2)},
        }


def concrete(term):
    """With u as `Grammar.point` has it. Its argument counts from 1."""
    if term.op is op.Applied:
        return (term.args[1] - 1) * (term.args[1] - 3)
    return op.Equal(number(0), number(0)) if isinstance(term, op.FunctionClass) else term


def reached(case, point):
    """The last proposition's conclusions and their evaluator, "owed" if an earlier one fails, or None."""
    values = {}
    for symbol, original in case.originals.items():
        if isinstance(original, type):
            raise enclosures.Unclear("a function of which nothing is known has no value")
        if original != u:
            value = evaluate(original, point)
            rows = value.tolist() if value.is_Matrix else [[value]]
            values[symbol] = enclosures.matrix([[Fraction(e.p, e.q) for e in row] for row in rows])
    at = Exact(values)

    def hold(formulas):
        for formula in formulas:
            if (truth := at.truth(rewritten(formula, concrete))) is None:
                raise enclosures.Unclear("intervals cannot tell")
            if not truth:
                return False
        return True

    for proposition in case.propositions:
        if not hold(proposition.hypotheses):
            return None
        if proposition.conclusions == (FALSE,):
            return "owed"
        if proposition is case.propositions[-1]:
            return [rewritten(each, concrete) for each in proposition.conclusions], at, hold
        if not hold(proposition.conclusions):
            return "owed"


def sympys_value(expression, point):
    """None where a part that counts has no value. A derivative has none at a kink."""
    try:
        value = evaluate(expression, point)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None
    if value in (sp.true, sp.false):
        return value
    return value if isinstance(value, sp.Expr) and value.is_number and value.is_finite else None


def is_defined(expression, point):
    """sympy also computes with infinity, as in 1/(1 + 1/0) = 0, and a step says nothing there."""
    if isinstance(expression, sp.Piecewise | sp.logic.boolalg.BooleanFunction):
        return True
    if isinstance(expression, sp.Sum | sp.Product):
        index, *ends = expression.limits[-1]
        inner = expression.limits[:-1]
        body = expression.func(expression.function, *inner) if inner else expression.function
        first, last = (evaluate(end, point) for end in ends)
        return all(is_defined(body, point | {index: sp.S(t)}) for t in range(first, last + 1))
    if isinstance(expression, sp.FunctionMatrix):
        return not evaluate(expression, point).has(sp.nan, sp.zoo)
    is_scalar = isinstance(expression, sp.Expr) and not expression.is_Matrix and expression.args
    if is_scalar and not expression.has(b, g, u) and sympys_value(expression, point) is None:
        return False
    return all(is_defined(part, point) for part in expression.args)


def outcome(seed, make):
    """How the translation fared at one random expression and point. A disagreement fails."""
    grammar, proof = Grammar(seed), Derivation()
    try:
        expression = make(grammar)
        is_formula = not isinstance(expression, sp.Expr)
        proof.holds(expression) if is_formula else proof.equal(expression, result)
    except (TypeError, ValueError, NotImplementedError, IndexError):  # sympy refuses to build it
        return "unbuilt"
    (step,), point = proof.steps, grammar.point()
    expression = step.claimed if is_formula else step.sides[0]
    starts = dict.fromkeys(step.numbers.sizes, 0) | step.numbers.continued
    if any(point[symbol] <= start for symbol, start in starts.items()):
        return "outside"
    if (value := sympys_value(expression, point)) is None:
        return "undefined"
    try:
        found = [each for case in cases(step) if (each := reached(case, point))]
        if not found:
            assert not is_defined(expression, point), f"nothing is asked of {expression} at {point}"
            return "undefined"
        if "owed" in found:
            return "owed"
        ((conclusions, at, hold),) = found
        if is_formula:
            assert hold(conclusions) == bool(value), (expression, point)
        else:
            ours = float(arb(at.number(conclusions[0].args[0])).mid())
            assert complex(value) == pytest.approx(ours, rel=1e-9, abs=1e-9), (expression, point)
    except (Unreadable, enclosures.Unclear):
        return "beyond"
    return "agreed"


def test_a_term_has_sympys_value_wherever_sympy_has_one_and_nothing_is_owed():
    outcomes = Counter(outcome(seed, lambda grammar: grammar.scalar(2)) for seed in range(200))
    assert outcomes["agreed"] > 80
    assert outcomes["owed"] > 0


def test_a_formula_has_sympys_truth_value():
    assert Counter(outcome(seed, lambda grammar: grammar.formula(2)) for seed in range(80))["agreed"] > 20


@pytest.mark.parametrize(
    "gradient",
    [
        sp.Derivative(sp.Trace(A * A * S), A),
        sp.Derivative(Inner(A, S * S), S),
        sp.Derivative(x**2 * A + sp.exp(y) * S, x, 2),
        sp.Derivative(expectation(SquaredNorm(A * Diag(b) * g)), theta) * A,
        sp.Derivative(SquaredNorm(A * v), A[0, n - 1]) * A,
    ],
    ids=str,
)
def test_a_derivative_of_or_by_a_matrix_has_sympys_value(gradient):
    outcomes = {outcome(seed, lambda _: Inner(A.T, exact(gradient))) for seed in range(3)}
    assert outcomes == {"agreed"}
