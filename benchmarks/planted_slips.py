"""Claims with one planted slip each. The defaults are true; the mutant "slip" plants the fault.

Run by ``benchmarks/slips.py``, with the kit's default settings throughout.
"""

import cvxpy as cp
import numpy as np
import sympy as sp
import torch

from rankproof import checks, claim
from rankproof import strategies as st
from rankproof.theory import Diag, GaussianMask, Inner, Mask, Orthonormal, SquaredNorm, expectation, total

a, b, x = sp.symbols("a b x", real=True)
p, theta = sp.symbols("p theta", positive=True)
n, m = sp.symbols("n m", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
A, B, C = (sp.MatrixSymbol(name, n, n) for name in "ABC")
v, u = sp.MatrixSymbol("v", n, 1), sp.IndexedBase("u", real=True)
mask = Mask("b", n, theta)
norm = np.linalg.norm

PAIRS = st.cases(a=st.reals(), b=st.reals())
VECTORS = st.cases(x=st.vectors(), y=lambda c: st.vectors(len(c.x)))
SQUARES = st.cases(n=st.sizes(1, 4), A=lambda c: st.matrices(c.n, c.n), B=lambda c: st.matrices(c.n, c.n))
LEAST_SQUARES = st.cases(
    A=st.matrices(), x=lambda c: st.vectors(c.A.shape[1]), y=lambda c: st.vectors(len(c.A))
)


def plant(kind, true, slip, check):
    """Declare ``check(true)`` as a claim, with ``check(slip)`` as its mutant."""

    @claim(f"slip.{kind}", statement=rf"\text{{{kind}}}", mutants={"slip": {"value": slip}})
    def planted(value=true):
        yield check(value)


# Symbolic identities and bounds.
plant("sign", -1, 1, lambda s: checks.identity((a - b) ** 2, a**2 + 2 * s * a * b + b**2))
plant(
    "dropped-term", 3 * a * b**2, 0, lambda t: checks.identity((a + b) ** 3, a**3 + 3 * a**2 * b + t + b**3)
)
plant("lost-modulus", abs(x), x, lambda root: checks.identity(sp.sqrt(x**2), root))
plant("tiny-constant", 0, sp.Rational(1, 10**20), lambda e: checks.identity((a + 1) * (a - 1), a**2 - 1 + e))
plant("trig-sign", -1, 1, lambda s: checks.identity(sp.cos(2 * x), sp.cos(x) ** 2 + s * sp.sin(x) ** 2))
plant("chain-rule", 2 * x, 1, lambda f: checks.identity(sp.Derivative(sp.exp(x**2), x), f * sp.exp(x**2)))
plant("exponent-rule", a * b, a + b, lambda e: checks.identity((p**a) ** b, p**e))
plant("log-of-sum", p * theta, p + theta, lambda t: checks.identity(sp.log(t), sp.log(p) + sp.log(theta)))
plant("off-by-one", n + 1, n - 1, lambda k: checks.identity(sp.Sum(i, (i, 1, n)), n * k / 2))
plant(
    "small-sizes-only",
    0,
    (n - 1) * (n - 2),
    lambda e: checks.identity(sp.Sum(2 * i - 1, (i, 1, n)), n**2 + e),
)
plant("far-branch", sp.Min(x, 10**7), x, lambda t: checks.identity(x - sp.Max(x - 10**7, 0), t))
plant("strictness", False, True, lambda strict: checks.bound(2 * a * b, a**2 + b**2, strict=strict))
plant("lost-hypothesis", [p <= 1], [], lambda given: checks.bound(p**2, p, given=given))
plant("narrow-dip", 0, sp.Rational(1, 10**9), lambda e: checks.bound(e, (7 * x - 22) ** 2))

# Symbolic sizes, and expectations over masks.
plant("transpose-order", B.T * A.T, A.T * B.T, lambda t: checks.identity(sp.Transpose(A * B), t))
plant("commuting", A * B + B * A, 2 * A * B, lambda t: checks.identity((A + B) ** 2, A**2 + t + B**2))
plant("trace-order", C * A * B, B * A * C, lambda t: checks.identity(sp.Trace(A * B * C), sp.Trace(t)))
plant("lost-transpose", A.T, A, lambda t: checks.identity(SquaredNorm(A), sp.Trace(t * A)))
plant("lost-dimension", n, 1, lambda k: checks.identity(total(u[i] + a, (i, n)), total(u[j], (j, n)) + k * a))
plant(
    "index-clash",
    j,
    i,
    lambda k: checks.identity(total(u[i], (i, n)) ** 2, total(u[i] * u[k], (i, n), (j, n))),
)
plant(
    "thin-orthogonal",
    n,
    m,
    lambda k: checks.identity(SquaredNorm(Orthonormal("Q", n, k).T * v), SquaredNorm(v)),
)
plant(
    "mask-power",
    1,
    2,
    lambda k: checks.identity(expectation(SquaredNorm(Diag(mask) * v)), theta**k * SquaredNorm(v)),
)
plant(
    "mask-independence",
    theta - theta**2,
    0,
    lambda t: checks.identity(
        expectation(Inner(mask, v) ** 2), theta**2 * total(v[i, 0], (i, n)) ** 2 + t * SquaredNorm(v)
    ),
)
plant(
    "deviation-for-variance",
    p,
    sp.sqrt(p),
    lambda t: checks.identity(expectation(SquaredNorm(GaussianMask("g", n, p))), n * (1 + t)),
)

# Equalities and inequalities on drawn cases.
plant(
    "reversed",
    1,
    -1,
    lambda s: checks.inequality(lambda M: s * norm(M), lambda M: s * norm(M, "nuc"), over=st.matrices()),
)
plant(
    "wrong-norm",
    "nuc",
    "fro",
    lambda k: checks.inequality(
        lambda c: (c.A * c.B).sum(), lambda c: norm(c.A, 2) * norm(c.B, k), over=SQUARES
    ),
)
plant(
    "one-percent",
    1,
    0.99,
    lambda k: checks.inequality(lambda c: c.x @ c.y, lambda c: k * norm(c.x) * norm(c.y), over=VECTORS),
)
plant(
    "one-in-a-billion",
    0,
    1e-9,
    lambda e: checks.equality(
        lambda M: norm(np.linalg.svdvals(M)), lambda M: (1 + e) * norm(M), over=st.matrices()
    ),
)
plant(
    "tiny-values",
    2,
    2.1,
    lambda k: checks.inequality(
        lambda c: 1e-30 * k * c.a * c.b, lambda c: 1e-30 * (c.a**2 + c.b**2), over=PAIRS
    ),
)
plant(
    "huge-values",
    1,
    1.001,
    lambda k: checks.equality(
        lambda c: (1e40 * c.a + 1e40 * c.b) ** 2, lambda c: k * 1e80 * (c.a + c.b) ** 2, over=PAIRS
    ),
)
plant(
    "under-cancellation",
    2,
    2.001,
    lambda k: checks.equality(lambda c: (1e3 + c.a) ** 2 - 1e6 - c.a**2, lambda c: k * 1e3 * c.a, over=PAIRS),
)
plant(
    "dimension-factor",
    0.5,
    0.25,
    lambda k: checks.inequality(lambda z: norm(z, 1), lambda z: len(z) ** k * norm(z), over=st.vectors()),
)
plant(
    "lost-symmetry",
    lambda M: M + M.T,
    lambda M: M,
    lambda f: checks.equality(
        lambda c: abs(np.linalg.eigvals(f(c.A))).max(), lambda c: norm(f(c.A), 2), over=SQUARES
    ),
)
plant(
    "domain", 0, -0.5, lambda low: checks.inequality(lambda t: t - t**2 / 2, np.log1p, over=st.reals(low, 5))
)
plant(
    "small-region", 0, 1e-3, lambda e: checks.inequality(lambda c: e, lambda c: (c.a - 3.14) ** 2, over=PAIRS)
)
plant(
    "vec-order",
    "F",
    "C",
    lambda o: checks.equality(
        lambda c: (c.A @ c.B).ravel(o), lambda c: np.kron(np.eye(c.n), c.A) @ c.B.ravel(o), over=SQUARES
    ),
)
plant(
    "rank-of-product",
    min,
    max,
    lambda f: checks.inequality(
        lambda c: f(map(np.linalg.matrix_rank, (c.A @ c.B, c.B))),
        lambda c: np.linalg.matrix_rank(c.A),
        over=SQUARES,
    ),
)
plant(
    "single-precision",
    1,
    1.01,
    lambda k: checks.equality(
        lambda z: torch.tensor(z).float().softmax(0).sum(), lambda z: k, over=st.vectors()
    ),
)
plant(
    "biased-variance",
    0,
    1,
    lambda k: checks.equality(
        lambda z: z.var(ddof=k), lambda z: (z**2).mean() - z.mean() ** 2, over=st.vectors((2, 6), exact=True)
    ),
)

# Sample means.
plant(
    "keep-for-drop",
    0.8,
    0.2,
    lambda k: checks.sample_mean(lambda rng, count: rng.random(count) < 0.8, k, bounds=(0, 1)),
)
plant(
    "square-of-mean",
    1 / 3,
    1 / 4,
    lambda k: checks.sample_mean(lambda rng, count: rng.random(count) ** 2, k, bounds=(0, 1)),
)
plant(
    "skewed-mean",
    1,
    0.8,
    lambda k: checks.sample_mean(
        lambda rng, count: (rng.random((count, 3)) < 0.25).all(1) * 64, k, bounds=(0, 64), samples=10**6
    ),
)
plant(
    "unbounded-moment",
    3,
    2,
    lambda k: checks.sample_mean(
        lambda rng, count: rng.normal(size=count) ** 4, k, variance=96, samples=3 * 10**6
    ),
)


# Optima.
def nearest(penalty, constraints=lambda z: []):
    def problem(y):
        z = cp.Variable(y.shape)
        return cp.Problem(cp.Minimize(cp.sum_squares(z - y) + penalty(z)), constraints(z)), z

    return problem


def soft(y, level):
    return np.sign(y) * np.maximum(abs(y) - level, 0)


plant(
    "factor-two", 0.5, 1, lambda k: checks.optimum(nearest(cp.norm1), lambda y: soft(y, k), over=st.vectors())
)
plant(
    "hard-for-soft",
    soft,
    lambda y, t: y * (abs(y) > t),
    lambda f: checks.optimum(nearest(cp.norm1), lambda y: f(y, 0.5), over=st.vectors()),
)
plant(
    "infeasible",
    0,
    -np.inf,
    lambda low: checks.optimum(
        nearest(lambda z: 0, lambda z: [z >= 0]), lambda y: np.maximum(y, low), over=st.vectors()
    ),
)


# Gradients, descent and flows.
def residual(c):
    return c.A @ c.x - c.y


def squared_error(c):
    return (residual(c) ** 2).sum()


def gradient_step(c, length):
    return c.replace(x=c.x - length * c.A.T @ residual(c) / (1e-9 + norm(c.A, 2) ** 2))


def product_after_step(c, rate):
    factors = torch.tensor([c.a, c.b], dtype=torch.float64, requires_grad=True)
    optimizer = torch.optim.SGD([factors], lr=rate)
    (factors.prod() ** 2 / 2).backward()
    optimizer.step()
    return factors.prod()


plant(
    "gradient-factor",
    2,
    1,
    lambda k: checks.gradient(squared_error, lambda c: k * c.A.T @ residual(c), wrt="x", over=LEAST_SQUARES),
)
plant(
    "gradient-transpose",
    np.transpose,
    np.array,
    lambda f: checks.gradient(lambda c: (c.A @ c.B).trace(), lambda c: f(c.B), wrt="A", over=SQUARES),
)
plant(
    "frozen-denominator",
    1,
    0,
    lambda k: checks.gradient(
        lambda z: z.sum() / z.norm(),
        lambda z: 1 / norm(z) - k * z.sum() * z / norm(z) ** 3,
        over=st.vectors(),
        given=np.any,
    ),
)
plant(
    "step-too-long",
    1.9,
    2.1,
    lambda h: checks.descent(squared_error, lambda c: gradient_step(c, h), over=LEAST_SQUARES),
)
plant(
    "momentum",
    0,
    0.9,
    lambda k: checks.descent(
        lambda c: c.a**2,
        lambda c: c.replace(a=0.9 * c.a + k * c.b, b=k * c.b - 0.1 * c.a),
        over=st.cases(a=st.reals(), b=0.0),
    ),
)
SMALL_PAIRS = st.cases(a=st.reals(-2, 2), b=st.reals(-2, 2))
plant(
    "assumed-balance",
    lambda c: c.a**2 + c.b**2,
    lambda c: 2 * abs(c.a * c.b),
    lambda gain: checks.flow(lambda c: -gain(c) * c.a * c.b, product_after_step, over=SMALL_PAIRS),
)
plant(
    "flow-constant",
    1,
    1.02,
    lambda k: checks.flow(
        lambda z: -k * z**3, lambda z, rate: z - rate * (z - rate * z**3) ** 3, over=st.vectors()
    ),
)
