"""A scalar as one reduced fraction, in factors."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mpoly_ctx

from ...theory.kernel.normal import Normalizer
from ...theory.operators import Add, Div, Mul, Neg, Pow, total
from ...theory.terms import Term, number
from ..forms import negated, product

MAX_POWER = 8
MAX_NODES = 300


def factored(normal: Normalizer, term: Term) -> Term:
    """It is defined wherever the term is, since it only loses denominators."""
    if (value := term.constant()) is not None:
        return number(value)
    if term.nodes > MAX_NODES:
        return term
    letters: dict[int, Term] = {}
    for leaf in _leaves(term):
        letters.setdefault(normal.key(leaf), leaf)
    ring = fmpq_mpoly_ctx.get(("x", len(letters)))
    variables = dict(zip(letters, ring.gens(), strict=True))

    def quotient(part: Term) -> tuple[Any, Any]:
        if (value := part.constant()) is not None:
            return ring.constant(fmpq(value.numerator, value.denominator)), ring.constant(1)
        if not _is_arithmetic(part):
            return variables[normal.key(part)], ring.constant(1)
        (a, b), *others = map(quotient, part.args)
        if part.op is Neg:
            return -a, b
        if part.op is Pow:
            power = int(part.args[1].constant() or 0)
            return (a**power, b**power) if power > 0 else (b**-power, a**-power)
        for c, d in others:
            a, b = {Add: (a * d + b * c, b * d), Mul: (a * c, b * d), Div: (a * d, b * c)}[part.op]  # type: ignore[index]
            common = a.gcd(b)
            a, b = a / common, b / common
        return a, b

    return _written(*quotient(term), list(letters.values()))


def _is_arithmetic(term: Term) -> bool:
    if term.op is Pow:
        power = term.args[1].constant()
        return power is not None and power.denominator == 1 and abs(power) <= MAX_POWER
    return term.op in (Add, Neg, Mul, Div) and all(arg.scalar for arg in term.args)


def _leaves(term: Term) -> Iterator[Term]:
    if _is_arithmetic(term):
        yield from (leaf for arg in term.args for leaf in _leaves(arg))
    elif term.constant() is None:
        yield term


def _written(numerator: Any, denominator: Any, letters: list[Term]) -> Term:
    if numerator.is_zero():
        return number(0)
    (top, above), (bottom, below) = numerator.factor(), denominator.factor()
    value = _fraction(top / bottom)
    for position, (factor, power) in enumerate(above):
        if value < 0 and power % 2 and min(factor.coeffs()) < 0:  # L − μ rather than −(μ − L)
            above[position], value = (-factor, power), -value
    upper, lower = (
        product(
            [number(abs(size)), *(_power(_polynomial(f, letters), p) for f, p in sorted(own, key=_length))]
        )
        for size, own in ((value.numerator, above), (value.denominator, below))
    )
    whole = upper if lower is number(1) else upper / lower
    return whole if value > 0 else negated(whole)


def _length(factor: tuple[Any, int]) -> int:
    return len(factor[0])


def _polynomial(poly: Any, letters: list[Term]) -> Term:
    parts = []
    for powers, coefficient in sorted(poly.terms(), key=lambda each: each[1] < 0):
        own = [_power(letter, power) for letter, power in zip(letters, powers, strict=True) if power]
        part = product([number(abs(_fraction(coefficient))), *own])
        parts.append(part if coefficient > 0 else -part)
    return total(parts)


def _power(base: Term, exponent: Any) -> Term:
    return base if exponent == 1 else base ** int(exponent)


def _fraction(value: Any) -> Fraction:
    return Fraction(int(value.p), int(value.q))
