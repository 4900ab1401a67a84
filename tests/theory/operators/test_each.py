"""What every operator must do. A new class is found here by itself, on whatever arguments it takes."""

import contextlib
import itertools
import random
from functools import cache

import numpy as np
import pytest
from flint import ctx

from rankproof.refuting.floats import Floats
from rankproof.refuting.margins import violation
from rankproof.refuting.witnesses import floats
from rankproof.theory import operators as op
from rankproof.theory.exact import enclosures
from rankproof.theory.exact.enclosures import Unclear, Undefined
from rankproof.theory.exact.evaluation import Exact
from rankproof.theory.notation import Statement
from rankproof.theory.notation.typeset import Typesetter
from rankproof.theory.operators.calculus import differential
from rankproof.theory.operators.functions import OF_REALS
from rankproof.theory.terms import (
    FORMULA,
    ONE,
    SCALAR,
    Distribution,
    Family,
    Lambda,
    Map,
    Operator,
    Size,
    Symbol,
    Unreadable,
    conditions,
    integer,
    number,
    symbol,
)
from rankproof.theory.terms.contexts import NoDerivative
from rankproof.theory.terms.terms import OPERATORS

N = Size.of("n")
a, b, t, z = map(symbol, "abtz")
x, y, A, B = symbol("x", (N, ONE)), symbol("y", (N, ONE)), symbol("A", (N, N)), symbol("B", (N, N))
i, k, l, n = map(integer, "ikln")  # noqa: E741
c, standard = Symbol("c", OF_REALS), Symbol(r"\mathcal{D}_{z}", Distribution(SCALAR))
LAWS = {z: [op.Bernoulli(a), op.Normal(a, b), op.AnyLaw(a, b, standard)]}
ENTRY = op.Entry(x, i, number(1))
g, w, v = (
    Symbol("g", Map(x.sort, a.sort)),
    Symbol("w", Map(a.sort, x.sort)),
    Symbol("v", Family(0, None, x.shape)),
)
PLAIN = [a, b, x, y, A, B, k, l, c, g, w, v, op.AtMost(a, b), op.Below(k, l)]
LAMBDAS = [
    Lambda(i, a * ENTRY**2),
    Lambda(i, i * a * A + B),
    Lambda(i, op.AtMost(ENTRY, a)),
    Lambda(t, a * t**3 - b * t),
    Lambda(x, (x.T * A * x) ** 2 * a),
    Lambda(z, z**4 * b + z),
]
CHOSEN = {  # those that take a parameter, or stand only inside another
    op.Zero: [op.zero((N, N)) + A],
    op.Rate: [op.Rate(b, Lambda(t, t**3 * a * A))],
    op.Onward: [op.Onward.over(i, number(0), op.AtMost(x.T * op.Member(v, i), a))],
    op.Every: [op.Every(Lambda(t, op.AtMost(a * t, b)))],
    op.Slope: [op.Slope(g, x), op.Slope(w, a)],
    op.Curvature: [op.Curvature(g, x), op.Curvature(w, a)],
    op.Eye: [op.eye(N)],
    op.Ones: [op.ones(N)],
    op.Block: [op.Block.of([[A, x], [y.T, a]]), op.Block.of([[a], [b]])],
    op.Named: [op.Named(a**2 * A, a, parameter="f")],
    op.Call: [op.Call(x, parameter=op.Function("total", np.sum))],
    **{type(law): [op.Mean.over(z, law, z**power * b + z) for power in (2, 4)] for law in LAWS[z]},
}
NOT_WRITTEN = {op.And, op.Or, op.RealSpectrum, op.HasMean}  # only domains have them
HYPOTHESES = (op.All, op.Onward, op.Every, op.FunctionClass, op.Minimizes)
WITHOUT_DERIVATIVE = {op.Rank, op.Eigenvalue, op.PseudoInverse, op.InfinityNorm}
WITHOUT_DERIVATIVE |= {op.Largest, op.Least, op.Supremum, op.Infimum, op.Curvature, op.Integral, op.Call}
WITHOUT_DERIVATIVE |= {op.Gamma}
IN_STEPS = "any_laws", "indicators", "integrals", "named_laws", "notions", "optima", "quantifiers", "regions"
OF_WIDTHS = op.WidthAt, op.Swapped  # no case has these: an instance at a depth takes them out
ALONE = {  # the others need a set, a table or a binder around them, and test_in_steps.py has those
    name: each
    for name, each in OPERATORS.items()
    if each in CHOSEN or not (each.__module__.endswith(IN_STEPS) or each in (op.Subgradient, *OF_WIDTHS))
}
EACH = pytest.mark.parametrize("operator", ALONE.values(), ids=ALONE)


@cache
def samples(operator):
    if operator in CHOSEN:
        return CHOSEN[operator]
    found = {}
    for args in itertools.product(
        [*PLAIN, *LAMBDAS, *LAWS[z]], repeat=2 if operator.arity is None else operator.arity
    ):
        with contextlib.suppress(Unreadable):
            if len(set(args)) == len(args):
                term = operator(*args)
                conditions(term)
                found.setdefault(
                    tuple(arg if isinstance(arg, Lambda) else (arg.op, arg.sort) for arg in args), term
                )
    terms = [
        term
        for term in found.values()
        if not (isinstance(term, op.Mean | op.HasMean) and term.variable is not z)
    ]
    return random.Random(0).sample(terms, min(len(terms), 12))


def cases(count):
    """Small rationals, half of them with symmetric matrices. Many lie outside a domain."""
    rng = np.random.default_rng(0)
    for turn in range(count):
        whole = {
            s: rng.integers(-4, 7, (3 if s.shape[0] == N else 1, 3 if s.shape[1] == N else 1))
            for s in (a, b, x, y, A, B)
        }
        whole |= {s: whole[s] @ whole[s].T for s in (A, B) if turn % 2}
        if turn % 8 == 7:
            whole[A][0] = whole[A][:, 0] = 0
        case = {s: enclosures.matrix(value.tolist()) / 4 for s, value in whole.items()}
        case |= {s: enclosures.matrix([[int(rng.choice([-1, 1, 1, 2, 2, 3, 3, 4]))]]) for s in (k, l)}
        case[c] = enclosures.matrix([[2, 0], [-1, 3], [3, 5]]) / 7
        case[w], case[v] = (
            enclosures.matrix(rng.integers(-4, 5, shape).tolist()) / 4 for shape in ((3, 4), (18, 1))
        )
        case[g] = enclosures.matrix(ridges(rng, turn)) / 4
        case[standard] = enclosures.matrix([[1, 10], [4, -2]]) / 5
        case[standard][1, 1] = enclosures.fmpq(-1, 2)
        yield case | {n: enclosures.matrix([[3]])}


def ridges(rng, turn):
    """The table of a function that is in turn convex, of bounded slope, or neither. Some are least at 0."""
    factor = rng.integers(-1, 2, (3, 3))
    table = np.zeros((6, 7), dtype=int)
    table[:3, :3] = [factor @ factor.T + np.eye(3), 0 * factor, factor + factor.T][turn % 3]
    table[:4, 3] = rng.integers(-1, 2, 4)
    table[4:] = np.column_stack([rng.integers(-1, 2, (2, 4)), rng.integers(1, 4, (2, 3))])
    table[5, 4] *= -1 if turn % 3 == 2 else 1
    return table.tolist()


def in_floats(case, changes=()):
    return Floats(np, {s: floats(value)[None] for s, value in case.items()} | dict(changes), {"n": 3}, 1)


def exactly(case, term):
    """The value, None outside the domain, or `Unclear`."""
    with ctx.workprec(enclosures.PRECISION):
        try:
            return Exact(case).truth(term) if term.sort == FORMULA else floats(Exact(case)(term))
        except Undefined:
            return None
        except Unclear:
            return Unclear


@EACH
def test_it_has_samples(operator):
    assert samples(operator)


def test_an_operator_must_say_where_it_is_defined():
    with pytest.raises(TypeError, match="where it is defined"):
        type("Cot", (Operator,), {})
    assert "Cot" not in OPERATORS


@pytest.mark.parametrize("operator", [each for each in ALONE.values() if each not in NOT_WRITTEN])
def test_it_reads_back_as_it_is_typeset(operator):
    page = Typesetter()
    given = [r"a, b \in \mathbb{R}", r"x, y \in \mathbb{R}^n", r"A, B \in \mathbb{R}^{n \times n}"]
    given += [r"k, l \in \mathbb{Z}", r"c \text{ non-increasing}", r"z \in \mathbb{R}", "f(t) = t^2 A"]
    given += [
        r"g : \mathbb{R}^n \to \mathbb{R}",
        r"w : \mathbb{R} \to \mathbb{R}^n",
        r"v_i \in \mathbb{R}^n \forall i \ge 0",
    ]
    is_hypothesis = issubclass(operator, HYPOTHESES)
    read = 0
    for term in samples(operator):
        if term.sort == FORMULA:
            text, lines = (page(term), given) if not is_hypothesis else ("a = b", [*given, page(term)])
        else:
            text, lines = f"{page(term)} = 0", given
        try:
            again = Statement(text, lines, functions={"total": np.sum})
        except Unreadable:  # such as the pseudo-inverse of a scalar
            continue
        found = term if is_hypothesis and term in again.hypotheses else again.conclusions[0]
        is_same = (found if term.sort == FORMULA else found.args[0]) is op.written_out(term)
        read += is_same
        assert is_same or term.args[0].scalar or isinstance(term, op.Norm), text
    assert read


@EACH
@np.errstate(all="ignore")
def test_its_exact_value_is_its_value_in_floating_point(operator):
    compared = 0
    for term, case in itertools.product(samples(operator), cases(12)):
        value = exactly(case, term)
        if operator is op.Call:
            assert value is Unclear
            value = floats(case[x]).sum()
        if value is None or value is Unclear:
            continue
        if term.sort == FORMULA:
            margin = violation(in_floats(case), term).item()
            assert abs(margin) < 1e-12 or (margin < 0) == value, term
        else:
            np.testing.assert_allclose(
                in_floats(case)(term)[0], value, rtol=2e-6, atol=2e-6, err_msg=repr(term)
            )
        compared += 1
    assert compared


@EACH
@np.errstate(all="ignore")
def test_it_has_a_value_just_where_its_domain_says(operator):
    for term, case in itertools.product(samples(operator), cases(16)):
        met = next((truth for each in conditions(term) if (truth := exactly(case, each)) is not True), True)
        value = exactly(case, term)
        if met is not Unclear and value is not Unclear and term.numeric:
            assert (value is not None) == bool(met), (term, case)
            assert met or not np.isfinite(in_floats(case)(term)).all(), (term, case)


@pytest.mark.parametrize("operator", [each for each in ALONE.values() if samples(each)[0].numeric])
@np.errstate(all="ignore")
def test_its_derivative_agrees_with_differences(operator):
    compared, varies = 0, False
    for term, variable in itertools.product(samples(operator), (a, b, x, A)):
        if variable not in term.free:
            continue
        varies = True
        try:
            direction, change, needs = differential(term, variable)
        except NoDerivative:
            continue
        for case in cases(8):
            step = {x: case[y], A: case[B]}.get(variable, enclosures.identity(1))
            along = case | {direction: step}
            slope = exactly(along, change)
            is_defined = isinstance(exactly(case, term), np.ndarray) and isinstance(slope, np.ndarray)
            if is_defined and all(exactly(along, need) is True for need in needs):
                h = 1e-3 if isinstance(term, op.Derivative) else 1e-6
                ahead, behind = (
                    in_floats(case, {variable: (floats(case[variable]) + s * floats(step))[None]})(term)[0]
                    for s in (h, -h)
                )
                if np.isfinite(ahead - behind).all():
                    scale = 1 + abs(slope).max()
                    np.testing.assert_allclose(
                        (ahead - behind) / (2 * h), slope, atol=2e-3 * scale, err_msg=repr(term)
                    )
                    compared += 1
    assert bool(compared) == (varies and operator not in WITHOUT_DERIVATIVE)
