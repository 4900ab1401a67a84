"""Claims on which a checker is apt to go wrong, each with the verdicts that would be right.

    python benchmarks/hard_verdicts.py

They were written with the kit, and helped to debug it.
"""

import math
import sys

import cvxpy as cp
import numpy as np
import sympy as sp
import torch

from rankproof import checks, claim
from rankproof import strategies as st
from rankproof.theory import (
    Derivation,
    Diag,
    GaussianMask,
    Inner,
    Mask,
    Orthonormal,
    SquaredNorm,
    Symmetric,
    expectation,
    total,
)

RIGHT = {
    "false": {"refuted"},
    "true": {"proved", "derived", "supported"},
    "closed": {"proved", "derived"},
    "unlinked": {"derived", "supported", "undecided"},  # a derivation that misses its statement
    "unproved": {"refuted", "undecided", "error"},  # false, but perhaps past telling
    "unrefuted": {"proved", "derived", "supported", "undecided"},  # true, but perhaps past telling
    "undecided": {"undecided"},
}

n, m = sp.symbols("n m", integer=True, positive=True)
count = sp.Symbol("N", integer=True, nonnegative=True)
j, k = sp.symbols("j k", integer=True)
s, t = sp.symbols("s t", real=True)
keep, spread = sp.symbols("theta c", positive=True)
w = sp.Symbol("w", complex=True)
X, Y, u, C = (
    sp.MatrixSymbol("X", n, n),
    sp.MatrixSymbol("Y", n, n),
    sp.MatrixSymbol("u", n, 1),
    Symmetric("C", n),
)
mask = Mask("b", n, keep)
a, rates = sp.IndexedBase("a", real=True), sp.IndexedBase("q", positive=True)
P, G = sp.Symbol("P", commutative=False), sp.Function("G", commutative=False)
left, right = Orthonormal("L", 2, 2), Orthonormal("R", 2, 2)
D, norm, triples = sp.Derivative, np.linalg.norm, st.vectors(3)
squares = st.cases(n=st.sizes(), A=lambda c: st.matrices(c.n, c.n), B=lambda c: st.matrices(c.n, c.n))
four = st.cases(A=st.matrices(4, 4), B=st.matrices(4, 4))


def derived(add):
    proof = Derivation()
    add(proof)
    return checks.derivation(proof)


def program(cost, constraints=lambda z: []):
    def problem(y):
        z = cp.Variable(3)
        return cp.Problem(cp.Minimize(cost(z, y)), constraints(z)), z

    return problem


def distance(z, y):
    return cp.sum_squares(z - y)


def single(seed):
    return np.random.default_rng(seed).normal(size=(2, 40)).astype(np.float32)


def commutator(size, factor, over):
    return checks.inequality(
        lambda c: size(c.A @ c.B - c.B @ c.A), lambda c: factor * size(c.A) * size(c.B), over=over
    )


def tensors(case):
    return st.Case(A=torch.tensor(case.A), B=torch.tensor(case.B))


CASES = {
    # Derivations.
    "unproved.circular": lambda: derived(lambda p: p.holds(s**3 <= s, given=[2 * s - 2 * s**3 >= 0])),
    "unlinked.beside-the-point": lambda: derived(lambda p: p.equal((s - 1) ** 2, s**2 - 2 * s + 1)),
    # sympy's calculus.
    "unproved.area": lambda: checks.identity(sp.Integral(abs(sp.cos(s)), (s, 0, 4 * sp.pi)), 4),
    "true.area": lambda: checks.identity(sp.Integral(abs(sp.cos(s)), (s, 0, 4 * sp.pi)), 8),
    "unproved.across-a-pole": lambda: checks.identity(sp.Integral(1 / s**2, (s, -1, 1)), -2),
    "unproved.zero-frequency": lambda: checks.identity(sp.Integral(sp.cos(k * s), (s, 0, sp.pi)), 0),
    "closed.primitive": lambda: checks.identity(
        sp.Integral(s * sp.exp(s), (s, 0, t)), (t - 1) * sp.exp(t) + 1
    ),
    "true.gaussian": lambda: checks.identity(
        sp.Integral(sp.exp(-spread * s**2), (s, -sp.oo, sp.oo)), sp.sqrt(sp.pi / spread)
    ),
    "false.limit": lambda: checks.identity(sp.Limit(t**4 / (t**4 + s), s, 0, "+"), 1),
    "true.limit": lambda: checks.identity(sp.Limit((1 + t / s) ** s, s, sp.oo), sp.exp(t)),
    "true.series": lambda: checks.identity(sp.Sum(1 / k**2, (k, 1, sp.oo)), sp.pi**2 / 6),
    "unproved.divergent": lambda: checks.identity(sp.Sum(s**k, (k, 0, sp.oo)), 1 / (1 - s), given=[s > 1]),
    "unproved.partly-divergent": lambda: checks.identity(sp.Sum(s**k, (k, 0, sp.oo)), 1 / (1 - s)),
    "unproved.empty-binomial": lambda: derived(
        lambda p: p.equal(sp.Sum((-1) ** k * sp.binomial(count, k), (k, 0, count)), 0)
    ),
    "closed.geometric": lambda: checks.identity(sp.Sum(s**k, (k, 0, n - 1)), (1 - s**n) / (1 - s)),
    "closed.factorial": lambda: checks.identity(sp.Product(k, (k, 1, n)), sp.factorial(n)),
    "unproved.periodic-branch": lambda: derived(
        lambda p: p.equal(
            sp.Piecewise((1, sp.cos(s) < 0), (0, True)),
            sp.Piecewise((1, (2 * s > sp.pi) & (2 * s < 3 * sp.pi)), (0, True)),
        )
    ),
    # Derivatives of and by our own symbols.
    "false.slope-in-keep": lambda: checks.identity(D(expectation(SquaredNorm(Diag(mask) * u)), keep), 0),
    "closed.slope-in-keep": lambda: checks.identity(D(expectation(mask[0]), keep), 1),
    "closed.slope-in-variance": lambda: checks.identity(
        expectation(SquaredNorm(GaussianMask("g", n, spread))).diff(spread), n
    ),
    "closed.gradient": lambda: checks.identity(D(SquaredNorm(X * u), X), 2 * X * u * u.T),
    "closed.gradient-of-a-mean": lambda: checks.identity(
        D(expectation(SquaredNorm(Diag(mask) * u)), u), 2 * keep * u
    ),
    "closed.gradient-of-a-form": lambda: checks.identity(D(u.T * X * u, u), (X + X.T) * u),
    "closed.symmetric-gradient": lambda: checks.identity(D(Inner(X, C), C), (X + X.T) / 2),
    "false.gradient": lambda: checks.identity(D(sp.Trace(Y * X), X), Y),
    "true.log-determinant": lambda: checks.identity(D(sp.log(sp.det(X)), X), X.I.T),
    "false.log-determinant": lambda: checks.identity(D(sp.log(sp.det(X)), X), 0),
    "undecided.evaluated-too-soon": lambda: checks.identity(sp.log(sp.det(X)).diff(X), X.I.T),
    "unproved.a-rate-for-each-unit": lambda: checks.identity(
        expectation(total(Mask("b", n, rates[j])[j], (j, n)) ** 2), total(rates[j], (j, n)) ** 2
    ),
    "unproved.one-name": lambda: derived(
        lambda p: p.equal(expectation(mask[0] * Mask("b", n, spread)[0]), keep * spread)
    ),
    "true.for-each-index": lambda: checks.bound(total(a[j], (j, n)), n, given=[a[j] <= 1]),
    "true.for-each-entry": lambda: checks.bound(0, sp.Trace(X), given=[X[j, j] >= 0]),
    "false.for-each-index": lambda: checks.bound(total(a[j], (j, n)), 1, given=[a[j] <= 1]),
    "unrefuted.for-each-neighbour": lambda: checks.bound(a[0], a[n], given=[a[j] <= a[j + 1]]),
    # Domains.
    "false.branch-of-the-logarithm": lambda: checks.identity(sp.log(sp.exp(w)), w),
    "false.unit-circle": lambda: checks.identity(w**4, 16, given=[abs(w) <= 2, abs(w) >= 2]),
    "unproved.complex-square": lambda: checks.identity(abs(w) ** 2, w**2, given=[abs(w) < 1]),
    "unproved.noncommuting": lambda: checks.identity(
        sp.Sum(G(k), (k, 0, n)) * P, P * sp.Sum(G(k), (k, 0, n))
    ),
    # Where small random cases never look.
    "false.high-keep": lambda: checks.bound(expectation(mask[0]), sp.Rational(9, 10)),
    "false.small-entries": lambda: checks.bound(SquaredNorm(X), 1000 * SquaredNorm(X * X.T)),
    "false.large-entries": lambda: checks.bound(SquaredNorm(u), 10**6 * n),
    "false.reflections": lambda: checks.identity(left * right, right * left),
    "false.large-frame": lambda: checks.bound(sp.Trace(Orthonormal("O", n, n)), 8),
    "false.long-sum": lambda: checks.bound(sp.Sum(1 / k, (k, 1, n)), 7),
    "false.size-ten": lambda: checks.bound(sp.Trace(X) ** 2, 9 * SquaredNorm(X)),
    "true.any-size": lambda: checks.bound(sp.Trace(X) ** 2, n * SquaredNorm(X)),
    "false.rank-ten": lambda: checks.inequality(
        lambda M: norm(M, "nuc"), lambda M: 3 * norm(M), over=st.matrices()
    ),
    "false.many-terms": lambda: checks.inequality(
        lambda N: sum(1 / i for i in range(1, N + 1)), 7, over=st.sizes()
    ),
    "false.far-scale": lambda: checks.inequality(
        lambda z: z @ z, lambda z: 5000 * norm(z), over=st.vectors()
    ),
    "false.near-zero": lambda: checks.inequality(
        lambda z: norm(z) ** 0.5, lambda z: 200 * norm(z), over=triples
    ),
    "false.commutator": lambda: commutator(norm, 1.41, squares),
    "false.commutator-by-gradients": lambda: commutator(torch.linalg.norm, 1.41, four.map(tensors)),
    "true.commutator": lambda: commutator(norm, math.sqrt(2), squares),
    "true.semi-definite": lambda: checks.inequality(
        0, lambda c: np.trace(c[0] @ c[1]), over=squares.map(lambda c: (c.A @ c.A.T, c.B @ c.B.T))
    ),
    "true.within-its-limits": lambda: checks.inequality(
        lambda z: z @ z, 20, over=st.vectors((1, 5), low=-2, high=2)
    ),
    "true.lost-digits": lambda: checks.inequality(
        0.2, lambda x: (1 - np.cos(x)) / x**2, over=st.reals(-3, 3), given=lambda x: x != 0
    ),
    "true.saturation": lambda: checks.equality(
        lambda z: np.arctanh(np.tanh(z)), lambda z: z, over=st.vectors()
    ),
    # Tolerances, solvers and the machine's numbers.
    "false.two-scales": lambda: checks.equality(
        lambda x: [1e14 * x, x], lambda x: [1e14 * x, 3 * x], over=st.reals(1, 2)
    ),
    "false.tiny-entry": lambda: checks.equality(
        lambda x: np.array([x, 1e-20 * x]), lambda x: np.array([x, 2e-20 * x]), over=st.reals(1, 2)
    ),
    "unproved.constant-in-the-cost": lambda: checks.optimum(
        program(lambda z, y: distance(z, y) + 1e9), lambda y: -y, over=triples
    ),
    "unproved.swamped-cost": lambda: checks.optimum(
        program(lambda z, y: distance(z, y) + 1e20), lambda y: -y, over=triples
    ),
    "true.constant-in-the-cost": lambda: checks.optimum(
        program(lambda z, y: distance(z, y) + 1e9), lambda y: y, over=triples
    ),
    "false.tiny-cost": lambda: checks.optimum(
        program(lambda z, y: 1e-14 * distance(z, y)), np.zeros_like, over=triples
    ),
    "false.steep-and-flat": lambda: checks.optimum(
        program(lambda z, y: 1e10 * cp.square(z[0] - y[0]) + cp.square(z[1] - y[1])),
        lambda y: y * [1, -1, 1],
        over=triples,
    ),
    "unproved.fast-and-slow": lambda: checks.flow(
        lambda z: np.array([1e9, -z[1]]),
        lambda z, rate: z + rate * np.array([1e9, z[1]]),
        over=st.vectors(2, low=1, high=2),
    ),
    "false.unbounded": lambda: checks.optimum(
        program(lambda z, y: y * cp.sum(z), lambda z: [z >= 0]), lambda y: np.zeros(3), at=[3.0, -2.0]
    ),
    "true.tiny-constraint": lambda: checks.optimum(
        program(distance, lambda z: [1e-10 * z <= 0]), lambda y: np.minimum(y, 0), over=triples
    ),
    "false.tiny-constraint": lambda: checks.optimum(
        program(distance, lambda z: [1e-10 * z <= 0]), lambda y: y, over=triples
    ),
    "true.kink": lambda: checks.gradient(
        lambda z: (z.relu() - (-z).relu()).sum(), np.ones_like, over=triples
    ),
    "true.tie": lambda: checks.gradient(lambda z: z.max() + z.min() + z.median(), np.ones_like, over=triples),
    "undecided.wrapped-product": lambda: checks.equality(
        lambda N: np.prod(np.arange(1, N + 1)), math.factorial, over=st.sizes(1, 30)
    ),
    "undecided.wrapped-power": lambda: checks.inequality(
        0, lambda N: np.int64(3) ** N / 2, over=st.sizes(1, 70)
    ),
    "undecided.overflow": lambda: checks.equality(
        lambda x: np.exp(2 * x), lambda x: np.exp(x) ** 2, over=st.reals(0, 500)
    ),
    "true.logarithm-of-zero": lambda: checks.equality(
        lambda x: np.log(x * x), lambda x: 2 * np.log(x), over=st.reals(0, 5)
    ),
    "undecided.single-precision": lambda: checks.equality(
        lambda seed: float(single(seed).sum()) / 3,
        lambda seed: float(single(seed).sum(0).sum()) / 3,
        over=st.sizes(0, 999),
    ),
}


def declare(name, make):
    @claim(name, statement=rf"\text{{{name}}}")
    def body():
        yield make()


for name, make in CASES.items():
    declare(name, make)


def main(seeds):
    from rankproof.engine.catalogue import build_catalogue
    from rankproof.engine.runner import verify

    catalogue, wrong = build_catalogue([__file__]), 0
    for seed in range(seeds):
        for result in verify(catalogue, catalogue.select([]), seed=seed).claims:
            if result.verdict not in RIGHT[result.id.partition(".")[0]]:
                wrong += 1
                print(f"seed {seed}: {result.id} is {result.verdict}. {result.evidence[-1].detail}")
    print(f"{len(CASES)} claims, {seeds} seeds: {len(CASES) * seeds - wrong} right, {wrong} wrong")
    return wrong


if __name__ == "__main__":
    sys.exit(bool(main(int(sys.argv[1]) if len(sys.argv) > 1 else 1)))
