"""Guess the primitive of an integrand. The kernel checks each guess by its derivative."""

import contextlib
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from ..theory.kernel import Refused
from ..theory.kernel.formulas import by_primitive
from ..theory.operators import (
    Applied,
    Area,
    AtPoint,
    Cos,
    Curvature,
    Div,
    Equal,
    Exp,
    Log,
    Pow,
    Sin,
    Slope,
    degree,
    total,
)
from ..theory.operators.calculus import differential
from ..theory.terms import Symbol, Term, number, substitute, walk
from ..theory.terms.contexts import NoDerivative
from .forms import closed_parts, product
from .words import Monomial, Poly, added

if TYPE_CHECKING:
    from .prover import Prover

MAX_ROUNDS = 12  # of integration by parts


def by_primitives(prover: "Prover", goal: Term, depth: int) -> bool:
    equations = []
    for area in (
        part for part in closed_parts(goal) if isinstance(part, Area) and prover.is_new(("primitive", part))
    ):
        for guess in _guesses(prover, area):
            with contextlib.suppress(Refused, NoDerivative):
                needs, equation = by_primitive(area, guess)
                if all(prover.establish(each, depth) for each in needs) and prover.defined(equation, depth):
                    equations.append(prover.proof.integrate(area, guess).formula)
                    break
    return bool(equations) and prover.by_substitution(goal, equations, depth)


def _slope(term: Term, t: Term) -> Term:
    direction, change, _ = differential(term, cast(Symbol, t))
    return substitute(change, {direction: number(1)})


def _guesses(prover: "Prover", area: Area) -> Iterator[Term]:
    t = area.variable
    with contextlib.suppress(NoDerivative):
        if (primitive := _by_parts(prover, area.body, t)) is not None:
            yield primitive
        for slope in (
            each for each in walk(area.body) if isinstance(each, Slope | Curvature)
        ):  # along a path
            if (value := (Applied if slope.op is Slope else Slope)(*slope.args)).shape == area.shape:
                yield value
        for part in (
            each for each in closed_parts(area.body) if t in each.free and each.scalar and each.numeric
        ):
            inner = part.args[1] if isinstance(part, Div) else part
            yield from (
                _scaled(prover, each, area)
                for each in (Log(inner), inner**2, inner**-1, inner)
                if inner.args and area.scalar
            )


def _scaled(prover: "Prover", guess: Term, area: Area) -> Term:
    """By the number that makes its derivative the integrand, as far as the samples can tell."""
    factors = (number(Fraction(each)) for each in (1, -1, "1/2", "-1/2", 2, -2))
    slope = _slope(guess, area.variable)
    fitting = (c for c in factors if prover.samples.allow(area.throughout(Equal(c * slope, area.body))))
    return product([next(fitting, number(0)), guess])


def _by_parts(prover: "Prover", body: Term, t: Symbol) -> Term | None:
    """Take one monomial's primitive at a time, until nothing is left of the integrand."""
    words, found = prover.words, list[Term]()
    left = words.poly(body)
    for _ in range(MAX_ROUNDS + len(left)):
        if not left:
            return total(found, body.shape)
        monomial = max(left, key=lambda m: sum(t in words.terms[each].free for each in m[0] + m[1]))
        if (guess := _of_monomial(prover, {monomial: left[monomial]}, t, body)) is None:
            return None
        piece, is_exact = guess
        found.append(piece)
        change = {monomial: left[monomial]} if is_exact else words.poly(_slope(piece, t))
        left = _cancelled(prover, added([(1, left), (-1, change)]), body)
    return None


def _cancelled(prover: "Prover", poly: Poly, like: Term) -> Poly:
    """Without the monomials that cancel once a·(1/a) is 1."""
    normal, words = prover.proof.normal, prover.words
    kept: dict[int, Monomial] = {}
    result: Poly = {}
    for monomial, c in poly.items():
        same = kept.setdefault(normal.key(words.term({monomial: Fraction(1)}, like.shape)), monomial)
        result[same] = result.get(same, Fraction(0)) + c
    return {monomial: c for monomial, c in result.items() if c}


def _of_monomial(prover: "Prover", poly: Poly, t: Term, like: Term) -> tuple[Term, bool] | None:
    """A term whose derivative has the monomial, and whether that is all of the derivative."""
    words = prover.words
    (((word, scalars), c),) = poly.items()
    parts = [words.terms[each] for each in (*scalars, *word)]
    power = sum(part is t for part in parts)
    others = [part for part in parts if t in part.free and part is not t]
    fixed = [number(c), *(part for part in parts if t not in part.free)]
    if not others:
        return product([number(c / (power + 1)), t ** (power + 1), *fixed[1:]]), True
    if len(others) == 2 and not power and (own := _of_waves(others[0], others[1], t)):
        return product([*fixed, own]), True
    if len(others) > 1:
        return None
    (part,) = others
    if not part.scalar and any(not each.scalar for each in fixed) and not isinstance(part, AtPoint):
        return None
    if isinstance(part, Log) and part.args[0] is t:
        return product([*fixed, t ** (power + 1), part]) / (power + 1), False
    if (own := _of_function(part, t)) is None:
        return None
    return product([*(own if each is part else each for each in (number(c), *parts))]), not power


def _of_waves(first: Term, second: Term, t: Term) -> Term | None:
    """Of a product of two sines or cosines of one at + b."""
    if not {first.op, second.op} <= {Sin, Cos} or first.args != second.args or degree(first.args[0], t) != 1:
        return None
    (x,) = first.args
    rate = substitute(x, {t: number(1)}) - substitute(x, {t: number(0)})
    if first.op is not second.op:
        return Sin(x) ** 2 / (rate * 2)
    swing = Sin(x) * Cos(x) / (rate * 2)
    return t / 2 + (swing if first.op is Cos else -swing)


def _of_function(term: Term, t: Term) -> Term | None:
    """Of a function of at + b."""
    inside = term.args[1] if isinstance(term, AtPoint | Div) else term.args[0]
    if not inside.scalar or degree(inside, t) != 1:
        return None
    rate = substitute(inside, {t: number(1)}) - substitute(inside, {t: number(0)})
    match term:
        case Exp():
            value: Term = term
        case Sin() | Cos():
            value = -Cos(inside) if isinstance(term, Sin) else Sin(inside)
        case Slope() | Curvature():
            value = (Applied if isinstance(term, Slope) else Slope)(*term.args)
        case Div():
            value = Log(inside)
        case Pow(args=(_, exponent)) if t not in exponent.free:
            value = inside * term / (exponent + 1)
        case _:
            return None
    return value if inside is t else value / rate
