import pytest
import sympy as sp

from rankproof import checks
from rankproof.checks import symbolic
from rankproof.checks.base import CheckError, Context
from rankproof.checks.closing import Closed
from rankproof.checks.storage import decode
from rankproof.theory import Mask, Sample, SquaredNorm, Symmetric, expectation

z = sp.Symbol("z")
x, y = sp.symbols("x y", real=True)
p, theta = sp.symbols("p theta", positive=True)
k = sp.Symbol("k", integer=True)
n = sp.Symbol("n", integer=True, positive=True)
A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
f = sp.Function("f")


def state(check):
    evidence = check.run(Context())
    return "proved" if evidence.proof else str(evidence.outcome)


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (sp.sqrt(p**2), p, "proved"),
        (sp.sqrt(x**2), x, "violated"),
        (sp.sin(sp.pi * k), 0, "proved"),
        (sp.sin(sp.pi * x), 0, "violated"),
        (sp.log(x * y), sp.log(x) + sp.log(y), "violated"),
        (abs(z) ** 2, z**2, "passed"),  # true of reals, and nothing says that z is one
        (abs(sp.Symbol("w", complex=True)) ** 2, sp.Symbol("w", complex=True) ** 2, "violated"),
        (0.1 * x + 0.2 * x, 3 * x / 10, "proved"),
        (x + sp.Rational(1, 10**40), x, "violated"),
        (sp.exp(x) + sp.Rational(1, 10**30), sp.exp(x), "violated"),
        (sp.Max(x, 10**9), 10**9, "violated"),
        (sp.Piecewise((1, sp.Eq(7 * x, 22)), (0, True)), 0, "violated"),
        (sp.Sum(k**2, (k, 1, n)), n * (n + 1) * (2 * n + 1) / 6, "proved"),
        (sp.Sum(k**2, (k, 1, 4)), 30, "passed"),
        (sp.Sum(1 / k**2, (k, 1, sp.oo)), sp.pi**2 / 6, "passed"),
        (sp.Determinant(A + B), sp.Determinant(A) + sp.Determinant(B), "violated"),
        ((A + B).I, A.I + B.I, "violated"),
        (sp.Matrix([[x, 1], [0, x]]) ** 2, sp.Matrix([[x**2, 2 * x], [0, x**2]]), "passed"),
        (sp.Matrix([[x, 1], [0, x]]) ** 2, sp.Matrix([[x**2, x], [0, x**2]]), "violated"),
        (expectation(1 / (1 + Mask("b", n, theta)[0])), 1 - theta / 2, "passed"),
        (expectation(SquaredNorm(Sample("v", n, Symmetric("C", n)))), n, "violated"),
        (f(x + y), f(x) + f(y), "undecided"),
        (x / 3, (1 / 3) * x, "proved"),
        ((A + B).T - A.T - B.T, 0, "proved"),
        (sp.Float("1.00000000000000000001", 30) * x, x, "violated"),
        (3, 4, "violated"),
        (sp.atan(x) + sp.atan(1 / x), sp.pi / 2, "violated"),
    ],
    ids=str,
)
def test_an_identity_gets_what_it_deserves(left, right, expected):
    assert state(checks.identity(left, right)) == expected


def test_a_counterexample_meets_the_assumptions_and_the_hypotheses():
    check = checks.identity(p * k, p + k, given=[p > 3, k < 0])
    (witness,) = check.run(Context()).witnesses
    values = decode(witness.case)
    assert values["p"] > 3
    assert values["k"].is_negative
    assert values["k"].is_integer
    check.recompute(witness, violated=True)


def test_hypotheses_count_toward_a_proof():
    assert state(checks.identity(abs(x - 1), 1 - x, given=[x < 1])) == "proved"
    assert state(checks.identity(x, x + 1, given=[x < 1, x > 2])) == "undecided"


def test_an_inequality_of_expressions_is_proved_or_refuted():
    assert state(checks.inequality(2 * x * y, x**2 + y**2)) == "proved"
    assert state(checks.inequality(1 + x + x**2 / 2, sp.exp(x))) == "violated"


def test_a_prover_that_says_yes_to_everything_is_found_out(monkeypatch):
    monkeypatch.setattr(symbolic, "close", lambda _: Closed([], []))
    with pytest.raises(CheckError, match="prover accepted"):
        checks.identity((x + y) ** 2, x**2 + y**2).run(Context())


@pytest.mark.parametrize("side", [sp.nan, float("nan"), x / 0, 2**0.5, "x + 1", None, True])
def test_what_is_no_expression_is_refused(side):
    with pytest.raises((CheckError, TypeError, sp.SympifyError)):
        checks.identity(side, side)


@pytest.mark.parametrize(
    "check",
    [
        checks.bound(x, y, given=[x <= y]),
        checks.bound(x, y, given=[p > 1, 2 * y - 2 * x > 0]),
        checks.identity(x**2, y, given=[sp.Eq(y, x**2)]),
        checks.identity(A * B, B * A, given=[sp.Eq(A * B, B * A)]),
    ],
)
def test_a_statement_that_its_hypothesis_restates_does_not_hold(check):
    evidence = check.run(Context())
    assert (str(evidence.outcome), evidence.proof) == ("undecided", False)
    assert "restates the conclusion" in evidence.detail


def test_a_hypothesis_on_every_index_reaches_the_entries_that_it_shifts_or_skips_to():
    u = sp.IndexedBase("u")
    i, j = sp.Symbol("i", integer=True), sp.Symbol("j", integer=True, nonnegative=True)

    def outcome(upper, *given):
        return checks.bound(0, upper, given=given).run(Context()).outcome

    assert outcome(u[n + 1], u[i + 1] > 0) == "passed"
    assert outcome(u[n] + u[n + 1], u[2 * i] > 0, u[2 * i + 1] > 0) == "passed"
    assert outcome(u[n + 1], u[i + n] > 0) == "passed"
    assert outcome(u[(n % 7) ** 2], u[i**2] > 0) == "undecided"
    assert outcome(u[n], u[2 * i] > 0) == "violated"
    assert outcome(u[0], u[j + 1] > 0) == "violated"


def test_the_norm_of_a_complex_multiple_is_not_refuted():
    c, v = sp.Symbol("c", complex=True), sp.MatrixSymbol("v", n, 1)
    check = checks.identity(SquaredNorm(c * v), abs(c) ** 2 * SquaredNorm(v))
    assert check.run(Context()).outcome == "passed"
