"""What the kernel closes of sympy's steps, and what it must leave open."""

import cmath
import copy
import random

import pytest
import sympy as sp

from rankproof import checks
from rankproof.checks.base import Context, Mismatch
from rankproof.checks.closing import close
from rankproof.theory import (
    Derivation,
    Diag,
    GaussianMask,
    Inner,
    Mask,
    Orthonormal,
    Sample,
    SquaredNorm,
    Symmetric,
    Unsupported,
    entry,
    expectation,
    matrix_of,
    total,
)

z, w = sp.symbols("z w")
c = sp.Symbol("c", complex=True)
P, R = sp.symbols("P R", commutative=False)
x, y = sp.symbols("x y", real=True)
p, theta = sp.symbols("p theta", positive=True)
n, m = sp.symbols("n m", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
A, B, S = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), Symmetric("S", n)
Q, U, F = Orthonormal("Q", n, n), Orthonormal("U", n, m), sp.MatrixSymbol("F", 2, 2)
v, b = sp.MatrixSymbol("v", n, 1), Mask("b", n, theta)
u, a, f = sp.IndexedBase("u"), sp.IndexedBase("a", positive=True), sp.Function("f")
D, delta = sp.Derivative, sp.KroneckerDelta


def closes(*sides, given=()):
    proof = Derivation()
    (proof.equal if sides[1:] else proof.holds)(*sides, given=given)
    try:
        return close(proof.steps[0]) is not None
    except Unsupported:
        return False


TRUE = {
    "plain symbols": (1 / z + 1 / w, (z + w) / (z * w)),
    "exponentials": (sp.exp(2 * z + w), sp.exp(w) * (sp.exp(z) + 1) * (sp.exp(z) - 1) + sp.exp(w)),
    "angles": (sp.sin(z - 2 * w), sp.sin(z) * sp.cos(2 * w) - 2 * sp.cos(z) * sp.sin(w) * sp.cos(w)),
    "powers": ((p**x) ** y * sp.sqrt(p * theta + p**2), p ** (x * y + sp.S.Half) * sp.sqrt(p + theta)),
    "logarithms": (sp.log(6 * p**2 / theta), sp.log(2) + sp.log(3) + 2 * sp.log(p) - sp.log(theta)),
    "a complex logarithm": (D(z * sp.log(z), z), sp.log(z) + 1),
    "an undefined function": (D(f(z) ** 2, z, 2), 2 * D(f(z), z) ** 2 + 2 * f(z) * D(f(z), z, 2)),
    "another function": ((sp.erf(x) + 1) ** 2, sp.erf(x) ** 2 + 2 * sp.erf(x) + 1),
    "a high power": ((x + 1) ** 20, sp.expand((x + 1) ** 20)),
    "a polynomial's sum": (sp.Sum(i**3, (i, 1, n)), sp.Sum(i, (i, 1, n)) ** 2),
    "a factorial": (sp.Sum(i * sp.factorial(i), (i, 1, n)), sp.factorial(n + 1) - 1),
    "a last term": (sp.Sum(u[i], (i, 0, n)), total(u[j], (j, n)) + u[n]),
    "a shadowed index": (total(u[i] * total(u[i], (i, n)), (i, n)), total(u[j], (j, n)) ** 2),
    "an index of the class Idx": (
        sp.Sum(u[sp.Idx("k")] + 1, (sp.Idx("k"), 1, n)),
        sp.Sum(u[i], (i, 1, n)) + n,
    ),
    "a half wave": (sp.Integral(sp.sin(x), (x, 0, sp.pi)), 2),
    "the error function": (D(sp.erf(x), x), 2 * sp.exp(-(x**2)) / sp.sqrt(sp.pi)),
    "a squared wave": (sp.Integral(sp.sin(x) ** 2, (x, 0, sp.pi)), sp.pi / 2),
    "complex roots": (1 / (sp.sqrt(z + 1) + sp.sqrt(z)), sp.sqrt(z + 1) - sp.sqrt(z)),
    "conjugates": ((z + sp.I * w) * (z - sp.I * w), z**2 + w**2),
    "Euler's formula": (sp.exp(x + sp.I * z), sp.exp(x) * (sp.cos(z) + sp.I * sp.sin(z))),
    "a complex quotient": (abs(x + sp.I) ** 2 / (x + sp.I), sp.conjugate(x + sp.I)),
    "noncommutative symbols": ((P + x) * (P + R), P**2 + P * R + x * (P + R)),
    "a noncommutative inverse": ((P * R) ** -1 * P, R**-1),
    "parity": ((-1) ** n * (-1) ** (n + 1), -1),
    "tangents": (sp.tan(z + w), (sp.tan(z) + sp.tan(w)) / (1 - sp.tan(z) * sp.tan(w))),
    "a secant": (sp.sec(x) ** 2, 1 + sp.tan(x) ** 2),
    "softplus": (D(sp.log(1 + sp.exp(z)), z), 1 / (1 + sp.exp(-z))),
    "the slope of a root": (D(sp.sqrt(1 + z**2), z), z / sp.sqrt(1 + z**2)),
    "a second derivative": (D(sp.atan(x**2), x, 2), (2 - 6 * x**4) / (1 + x**4) ** 2),
    "an integral": (sp.Integral(z**2, (z, 0, w)), w**3 / 3),
    "a guarded branch": (sp.Piecewise((x * (1 / x + 1), sp.Ne(x, 0)), (1, True)), x + 1),
    "branches in a sum": (
        total(sp.Piecewise((v[i, 0], v[i, 0] > 0), (0, True)), (i, n)),
        total(sp.Max(v[i, 0], 0), (i, n)),
    ),
    "orthonormal in a mean": (expectation(SquaredNorm(Q * Diag(b) * v)), theta * SquaredNorm(v)),
    "orthonormal in a root": (sp.sqrt(SquaredNorm(Q * A)), sp.sqrt(sp.Trace(A.T * A))),
    "inverse entries": (Diag(matrix_of(n, 1, lambda r, _: 1 / v[r, 0])) * Diag(v) * A, A),
    "entries by numbers": (sp.Trace(F), F[0, 0] + F[1, 1]),
    "two entries of a mask": (expectation(b[i] * b[j]), theta**2 + (theta - theta**2) * delta(i, j)),
    "a normal mask": (expectation(GaussianMask("g", n, theta)[0] ** 4), 1 + 6 * theta + 3 * theta**2),
    "a second moment": (expectation(SquaredNorm(A * Sample("x", n, S))), sp.Trace(A * S * A.T)),
    "entrywise": (matrix_of(n, n, lambda r, c: entry(A, r, c) ** 2), sp.HadamardProduct(A, A)),
    "a classical theorem": (sp.det(A * B), sp.det(A) * sp.det(B)),
    "plain symbols in a relation": (2 * z * w <= z**2 + w**2,),
    "a root": (sp.sqrt(p) <= (1 + p) / 2,),
    "signed entries": (sp.Ge(total(a[i], (i, n)), -(x**2), evaluate=False),),
    "connectives": (sp.Equivalent(x * p > 0, sp.Not(x <= 0)),),
}
OPEN = {
    "commuting": (A * B, B * A),
    "commuting symbols": (P * R, R * P),
    "an imaginary part": ((x + sp.I) ** 2, x**2 - 1),
    "the modulus of complex parts": (abs(z + sp.I) ** 2, z**2 + 1),
    "a root with the imaginary unit": (sp.sqrt((x + sp.I) ** 2), x + sp.I),
    "the norm of a complex multiple": (SquaredNorm(c * v), c**2 * SquaredNorm(v)),
    "the norm of a root's multiple": (SquaredNorm(sp.sqrt(x) * v), x * SquaredNorm(v)),
    "thin rows": (sp.MatMul(U, U.T), sp.Identity(n)),
    "a delta across sizes": (total(delta(i, j), (i, n), (j, m)), n),
    "a delta at a free index": (total(delta(i, j) * u[i], (i, n)), u[j]),
    "a shifted range": (sp.Sum(u[i], (i, 1, n)), total(u[i], (i, n))),
    "a triangle": (sp.Sum(u[i, j], (j, 0, i), (i, 0, n)), sp.Sum(u[j, i], (j, 0, i), (i, 0, n))),
    "nested sums": (sp.sqrt(n), total(sp.Rational(1, 3), (i, n), (j, n))),
    "a backward sum": (sp.Sum(i, (i, n + 3, n)), 0),
    "a backward sum as divisor": (1 / sp.Sum(i, (i, n + 3, n)), 7),
    "the mean of a square": (expectation(SquaredNorm(b)), SquaredNorm(expectation(b))),
    "one mask of two": (expectation(Inner(b, Mask("c", n, theta)), b), n * theta**2),
    "a first moment": (expectation(Sample("x", n, S)[0]), 0),
    "a fourth moment": (expectation(Sample("x", n, S)[0] ** 4), 3 * S[0, 0] ** 2),
    "no probability": (expectation(Mask("c", n, 2)[0]), 5),
    "a modulus": (abs(z) ** 2, z**2),
    "a complex array": (abs(u[0]) ** 2, u[0] ** 2),
    "a complex function": (abs(f(x)) ** 2, f(x) ** 2),
    "an adjoint": (sp.Adjoint(z * A), z * A.T),
    "a branch of the logarithm": (sp.log(sp.exp(z)), z),
    "a root of a negative number": (abs(sp.sqrt(x)), sp.sqrt(x)),
    "a cube root": (sp.cbrt(x**3), x),
    "a product of roots": (sp.sqrt(x * y), sp.sqrt(x) * sp.sqrt(y)),
    "zero to the zero": (sp.Pow(0, x**2), 0),
    "a branch that is not taken": (sp.Piecewise((x / abs(x), x > 0), (0, True)), (1 + sp.sign(x)) / 2),
    "a tie": (x * y < (x**2 + y**2) / 2,),
    "a root that is not real": (sp.Ge(sp.sqrt(x), 0, evaluate=False),),
    "no branch": (sp.Eq(sp.Piecewise((1, x > 0)), 1, evaluate=False),),
    "a tangent is not the function": (D(sp.atan(x), x, 2), 0),
    "an index outside its assumptions": (sp.Lt(0, total(sp.atan(m), (m, n)), evaluate=False),),
    "a sign that sympy has wrong": (sp.Lt(0, sp.atan(i) ** 2, evaluate=False),),
    "a bound symbol's namesake": (sp.Le(x, x**2 + sp.Sum(A[x, x] ** 2, (x, 0, n - 1)), evaluate=False),),
    "a complex namesake": (abs(z) ** 2 + sp.Sum(a[z], (z, 0, n)), z**2 + sp.Sum(a[i], (i, 0, n))),
    "a size in an empty sum": (
        sp.Le(2, n + sp.Sum(sp.Trace(sp.Identity(n - 1)), (i, 2, n)), evaluate=False),
    ),
    "defined nowhere": (1 / (sp.sin(x) ** 2 + sp.cos(x) ** 2 - 1), 5),
    "one entry of a symmetric matrix": (D(SquaredNorm(S), S[i, j]), 2 * S[i, j]),
    "a high power": ((x + 1) ** -70, (x + 1) ** -71),
    "roots across their cuts": (sp.sqrt(x - 1) * sp.sqrt(x + 1), sp.sqrt(x**2 - 1)),
    "a root's modulus": (abs(sp.sqrt(x - 1)) ** 2, x - 1),
    "a falling radicand": (sp.sqrt(1 - x) * sp.sqrt(x - 2), sp.sqrt(x - 1) * sp.sqrt(2 - x)),
    "an odd power": ((-1) ** (3 * n + 2 * m), 1),
    "one part of two": (sp.Ne(x, 0) & (x * (1 / x + 1) <= x + 1),),
    "a size that is summed over": (sp.Sum(sp.Trace(A) ** 2, (n, 1, 1)), SquaredNorm(A)),
    "a declared complex square": (sp.Ne(c**2, -1),),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_true_step_closes(name):
    assert closes(*TRUE[name])


@pytest.mark.parametrize("name", OPEN)
def test_a_false_step_stays_open(name):
    assert not closes(*OPEN[name])


@pytest.mark.parametrize(
    ("sides", "given", "expected"),
    [
        ((x**2 <= x,), [x >= 0, x <= 1], True),
        ((x**2 <= x,), [x >= 0], False),
        ((abs(z - 1), 1 - z), [2 * z < 1], True),
        ((abs(z) ** 2, z**2), [abs(z) < 1], False),
        ((total(abs(u[i]) ** 2, (i, n)), total(u[i] ** 2, (i, n))), [u[i] > 0, i < 2], False),
        ((sp.Le(sp.Sum(1, (i, j, n)), n, evaluate=False),), [j >= 0, j <= n], False),
        ((sp.Le(sp.Sum(1, (i, j, n)), n + 1, evaluate=False),), [j >= 0, j <= n], True),
        ((p <= p**2,), [sp.Ge(sp.Sum(i, (i, 1, sp.floor(p))), 0, evaluate=False)], False),
        ((x, x + 1), [sp.exp(x) < x], False),
        ((z <= 4,), [sp.sqrt(z) <= 2], True),
        ((sp.LaplaceTransform(x, x, p), sp.LaplaceTransform(x**2, x, p)), [sp.Eq(x, 1)], False),
        ((sp.tan(x), 5), [sp.Eq(x, sp.pi / 2)], False),
        ((R * P, 1), [sp.Eq(P * R, 1)], False),
        ((z, 1), [sp.Eq(z**3, 1)], False),
        ((x >= 0,), [abs(sp.sqrt(x)) > 1], False),
        ((x > 0,), [sp.Eq(x, 0) | (1 / x > 0)], False),
        ((sp.Ge(sp.sqrt(x), 1, evaluate=False),), [x > 1], True),
        ((p**x <= p**y,), [x <= y], False),
        ((n >= 2,), [A[j, j] > 0, j >= 1], False),
    ],
    ids=str,
)
def test_a_hypothesis_gives_what_it_says_and_no_more(sides, given, expected):
    assert closes(*sides, given=given) is expected


@pytest.mark.parametrize("function", [sp.log, sp.cbrt, sp.atan, sp.asinh, sp.erf])
def test_the_chain_rule_holds_through_a_function_that_the_language_lacks(function):
    product = z * function(z**2 + w)
    assert closes(D(product, z), product.diff(z))
    assert not closes(D(product, z), product.diff(z) + D(product, w))


def test_nothing_follows_from_contradictory_hypotheses():
    proof = Derivation()
    proof.holds(x > 1, given=[y > 1, y < 0])
    with pytest.raises(Unsupported, match="contradict"):
        close(proof.steps[0])


def test_a_stored_proof_is_replayed_and_a_foreign_one_refused():
    def check(power):
        proof = Derivation()
        proof.equal(sp.log(p**power * theta), power * sp.log(p) + sp.log(theta))
        return checks.derivation(proof)

    stored = check(2).run(Context())
    assert "The logarithm of a product" in stored.classical
    check(2).reprove(stored)
    for certificate in (check(3).run(Context()).certificate, [[]], [[{}]], [7], None):
        edited = copy.copy(stored)
        edited.certificate = certificate
        with pytest.raises(Mismatch):
            check(2).reprove(edited)


# Random scalars, rewritten by laws that hold only sometimes.

POINTS = [{p: 0.7, x: -4.3, z: -1.2 + 3.9j}, {p: 2.3, x: 0.4, z: -0.3 - 1.1j}, {p: 1.4, x: -0.6, z: -2.2}]
UNARY = [sp.exp, sp.log, sp.sqrt, sp.cbrt, sp.sin, abs, lambda e: e**2, lambda e: 1 / e, lambda e: e**x]
BINARY = [sp.Add, sp.Mul, sp.Mul, lambda e, other: p**e * other]
CARELESS = [
    lambda e: sp.expand(e, force=True),
    lambda e: sp.powdenest(e, force=True),
    lambda e: sp.powsimp(e, force=True),
    lambda e: sp.logcombine(e, force=True),
    lambda e: e.replace(sp.Abs, lambda inside: inside),
]


def scalar(rng, depth):
    if depth == 0:
        return rng.choice([p, x, x, z, z, sp.S(2), sp.S(-1)])
    if rng.random() < 0.55:
        return rng.choice(UNARY)(scalar(rng, depth - 1))
    return rng.choice(BINARY)(scalar(rng, depth - 1), scalar(rng, rng.randrange(depth)))


def differ(left, right):
    pairs = ([complex(side.xreplace(sp.sympify(at)).evalf()) for side in (left, right)] for at in POINTS)
    return any(
        1e-6 * (1 + abs(one)) < abs(one - other) and cmath.isfinite(one - other) for one, other in pairs
    )


def careless_pairs(seeds):
    for seed in seeds:
        left = scalar(random.Random(seed), 3)
        for right in dict.fromkeys(law(left) for law in CARELESS):
            if right != left and not sp.Tuple(left, right).has(sp.zoo, sp.nan):
                yield left, right


def test_no_careless_law_is_proved():
    false = [pair for pair in careless_pairs(range(100)) if differ(*pair)]
    assert len(false) > 20
    assert [pair for pair in false if closes(*pair)] == []
