"""Rewrite random scalars by laws that hold only sometimes, and hold each proof against floats."""

import cmath
import random

import sympy as sp

from rankproof.theory.symbolic.prover import prove_equal

p, x, z = sp.Symbol("p", positive=True), sp.Symbol("x", real=True), sp.Symbol("z", complex=True)
POINTS = [{p: 0.7, x: -4.3, z: -1.2 + 3.9j}, {p: 2.3, x: 0.4, z: -0.3 - 1.1j}, {p: 1.4, x: -0.6, z: -2.2}]
UNARY = [sp.exp, sp.log, sp.sqrt, sp.cbrt, sp.sin, lambda a: a**2, lambda a: 1 / a, lambda a: a**x]
BINARY = [sp.Add, sp.Mul, sp.Mul, lambda a, b: p**a * b]
CARELESS = [
    lambda e: sp.expand(e, force=True),
    lambda e: sp.powdenest(e, force=True),
    lambda e: sp.powsimp(e, force=True),
    lambda e: sp.logcombine(e, force=True),
]


def scalar(rng, depth):
    if depth == 0:
        return rng.choice([p, x, x, z, z, sp.S(2), sp.S(-1)])
    if rng.random() < 0.55:
        return rng.choice(UNARY)(scalar(rng, depth - 1))
    return rng.choice(BINARY)(scalar(rng, depth - 1), scalar(rng, rng.randrange(depth)))


def differ(left, right):
    pairs = (
        [complex(side.xreplace(sp.sympify(point)).evalf()) for side in (left, right)] for point in POINTS
    )
    return any(1e-6 * (1 + abs(a)) < abs(a - b) and cmath.isfinite(a - b) for a, b in pairs)


def test_no_careless_law_is_proved():
    rng, proved, false = random.Random(0), 0, 0
    for _ in range(250):
        left = scalar(rng, 3)
        for right in {law(left) for law in CARELESS} - {left}:
            closed, wrong = prove_equal(left, right), differ(left, right)
            assert not (closed and wrong), (left, right, closed)
            proved, false = proved + bool(closed), false + wrong
    assert min(proved, false) > 10
