"""Derivatives, integrals, limits and series at given values. Numerics find each, and sympy names it.

A closed form of sympy's counts only where a computation that shares none of its rules comes to the same.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from typing import Any

import mpmath
import sympy as sp

from .symbols import Unsupported

_AGREEMENT = 1e-13  # relative
_MAX_PIECES = 200  # of an integral's range
_STEP, _DIGITS = sp.Rational(1, 10**30), 200  # of difference quotients and limits


class Unsettled(Unsupported):
    """The numerics do not converge at these values. They may at others."""


def derivative(along: sp.Expr, t: sp.Dummy) -> sp.Expr:
    """The slope of `along` at t = 0, or NaN where it differs between the two sides."""
    sample = _sampled(along, t)
    behind, here, ahead = (_at(sample, t, k * _STEP) for k in (-1, 0, 1))
    if not all(value.is_finite for value in (behind, here, ahead)):
        return sp.nan
    left, right = (here - behind) / _STEP, (ahead - here) / _STEP
    if not _agree(left, right, floor := _STEP * 10**10 * (1 + abs(here))):
        return sp.nan
    proposal = _lazily(lambda: along.diff(t).subs(t, 0))
    return _named((left + right) / 2, proposal, floor, inner=sample != along)


def limit(along: sp.Expr, t: sp.Dummy, point: sp.Expr, direction: str) -> sp.Expr:
    sample, offsets = _sampled(along, t), (_STEP, _STEP * 7 / 10**10)
    if point.is_infinite:
        places = [sp.sign(point) / offset for offset in offsets]
    else:
        places = [_sampled(point) + int(f"{sign}1") * offset for sign in direction for offset in offsets]
    *others, value = (_at(sample, t, place) for place in places)
    if not all(other.is_finite and value.is_finite and _agree(other, value, 1e-14) for other in others):
        raise Unsettled("the values do not settle toward the limit")
    proposal = _lazily(lambda: sp.limit(along, t, point, direction))
    return _named(value, proposal, 1e-14, inner=sample != along or point.free_symbols)


def integral(
    along: sp.Expr, t: sp.Dummy, first: sp.Expr, last: sp.Expr, guesses: Iterable[sp.Expr]
) -> sp.Expr:
    """Quadrature, which halves the worst piece of the range until the pieces agree with their halves."""

    def piece(a: Any, b: Any) -> tuple[Any, Any, Any, Any, Any]:
        if mpmath.isinf(a) or mpmath.isinf(b):
            near = min(a, b, key=abs)
            cut = mpmath.mpf(0.48) if mpmath.isinf(near) else near + mpmath.sign(a + b) * (1 + abs(near))
        else:
            cut = a + (b - a) * 0.48  # off the middle, so that no two errors or poles cancel by symmetry
        whole, low, high = (mpmath.quad(function, ends, maxdegree=4) for ends in ((a, b), (a, cut), (cut, b)))
        return abs(whole - low - high), low + high, a, cut, b

    proposals = chain(guesses, _lazily(lambda: sp.integrate(along, (t, first, last))))
    inner = sp.Tuple(along, first, last).free_symbols - {t}
    with suppress(ArithmeticError, NameError, TypeError, ValueError), mpmath.workdps(25):
        function = sp.lambdify(t, _sampled(along, t), "mpmath")
        pieces = [piece(*(_as_float(_sampled(end)) for end in (first, last)))]
        while len(pieces) < _MAX_PIECES:
            size = sum(abs(part[1]) for part in pieces)
            if sum(part[0] for part in pieces) <= _AGREEMENT / 100 * size + 1e-22:
                value = sp.sympify(sum(part[1] for part in pieces))
                return _named(value, proposals, _AGREEMENT * size + 1e-20, inner=inner)
            pieces.sort(key=lambda part: part[0])
            *_, a, cut, b = pieces.pop()
            pieces += [piece(a, cut), piece(cut, b)]
    raise Unsettled("the quadrature does not converge")


def series(fold: sp.Sum | sp.Product) -> sp.Expr:
    """An infinite sum or product whose terms die out, by extrapolation from two different starts."""
    ((index, first, last),) = fold.limits
    term, is_sum = _sampled(fold.function, index), isinstance(fold, sp.Sum)
    with suppress(ArithmeticError, NameError, TypeError, ValueError), mpmath.workdps(30):
        function, ends = sp.lambdify(index, term, "mpmath"), [_as_float(first), _as_float(last)]
        if all(
            abs(function(mpmath.sign(end) * 10**12) - (not is_sum)) < 1e-3
            for end in ends
            if mpmath.isinf(end)
        ):
            total = mpmath.nsum if is_sum else mpmath.nprod
            rough, value = (sp.sympify(total(function, ends, steps=[count])) for count in (10, 17))
            if value.is_finite and rough.is_finite and _agree(rough, value, 1e-25):
                return _named(value, _lazily(fold.doit), 1e-25, inner=fold.free_symbols)
    raise Unsettled("the series does not converge fast enough to be summed")


def _named(value: sp.Expr, proposals: Iterable[sp.Expr], floor: Any, *, inner: Any) -> sp.Expr:
    """The first closed form that has this value, or else the value as a float, unless it is a sample's."""
    with suppress(Exception):  # sympy's searches fail in many ways, and nothing rests on them
        for form in proposals:
            if not form.has(sp.Integral, sp.Limit, sp.Derivative, sp.Subs, sp.Sum, sp.Product):
                number = sp.N(_sampled(form), 30)
                if number.is_finite and _agree(number, value, floor):
                    return form
    if inner:
        raise Unsettled("an inner integral, limit or derivative has no closed form that checks")
    return sp.N(value, 20)


def _as_float(end: sp.Expr) -> Any:
    return mpmath.mpf(float(end) if end.is_infinite else sp.N(end, 25))


def _lazily(propose: Callable[[], sp.Expr]) -> Iterable[sp.Expr]:
    yield propose()


def _sampled(expression: sp.Expr, *kept: sp.Symbol) -> sp.Expr:
    """The variables of an enclosing operator are still open. Any ordinary value will do to test a form."""
    others = expression.free_symbols - set(kept)
    return expression.subs(dict.fromkeys(others, sp.Rational(3, 11))) if others else expression


def _at(expression: sp.Expr, t: sp.Dummy, place: sp.Expr) -> sp.Expr:
    return sp.N(expression.xreplace({t: sp.N(place, _DIGITS) if place else place}), _DIGITS)


def _agree(first: sp.Expr, second: sp.Expr, floor: Any) -> bool:
    return bool(abs(first - second) <= _AGREEMENT * abs(second) + floor)
