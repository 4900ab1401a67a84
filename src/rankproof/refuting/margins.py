"""By how much a formula fails, relative to the sizes of its parts. Above zero, it fails."""

import math
from functools import reduce

from ..theory.operators import (
    Add,
    All,
    And,
    Det,
    Eigenvalue,
    Equal,
    HasMean,
    InnerProduct,
    Mean,
    Mul,
    Neg,
    Or,
    RealSpectrum,
    Relation,
    Trace,
    Unequal,
)
from ..theory.terms import Term, number
from ..theory.terms.contexts import Array, FloatCases


def is_strict(formula: Term) -> bool:
    return (
        is_strict(formula.body)
        if isinstance(formula, All)
        else isinstance(formula, Relation) and formula.strict
    )


def violation(at: FloatCases, formula: Term, *, wide: Array = True) -> Array:
    """One number for each case. Where `wide`, the scale also counts what cancels inside each side."""
    xp, op, args = at.xp, formula.op, formula.args
    if isinstance(formula, All):
        body = formula.body
        each = at.over(
            formula.variable,
            formula.first,
            formula.last,
            lambda inner: violation(inner, body),
            at.array(-1.0),
        )
        return xp.amax(each, 1)
    if op in (And, Or):
        return reduce(xp.maximum if op is And else xp.minimum, (violation(at, part) for part in args))
    if not isinstance(formula, Relation):  # it holds wherever what it speaks of has a value
        return at.length(at(_subject(formula))) * 0 - 1
    left, right = map(at, args)
    scale = (
        xp.where(xp.asarray(wide), sum(_bulk(at, side) for side in args), at.length(left) + at.length(right))
        + 1e-100
    )
    if op in (Equal, Unequal):
        gap = at.length(left - right)
        return xp.where(gap < 2e-150, 0.0, gap) / scale * (1 if op is Equal else -1)
    if left.shape[1] == 1:
        return (left - right) / scale
    worst = at.guarded(lambda a: xp.linalg.eigvalsh(a + a.mT)[:, -1:, None] / 2, left - right) / scale
    skew = (at.length(left - left.mT) + at.length(right - right.mT)) / scale
    return xp.where(skew > 1e-9, xp.maximum(skew, worst), worst)


def _subject(formula: Term) -> Term:
    if isinstance(formula, RealSpectrum):
        return Eigenvalue(formula.args[0], number(1))
    return Mean(*formula.args) if isinstance(formula, HasMean) else formula.args[0]


def _bulk(at: FloatCases, term: Term) -> Array:
    """The size that a term would have if its outermost sums did not cancel."""
    op, args = term.op, term.args
    if op in (Add, Neg):
        return sum(_bulk(at, arg) for arg in args)
    if op is Trace:
        return at.length(at(args[0]))
    if op is InnerProduct:
        return at.length(at(args[0])) * at.length(at(args[1]))
    if op is Mul:
        is_inner = term.scalar and not args[0].scalar
        parts = [at.length(at(arg)) if is_inner else _bulk(at, arg) for arg in args]
        return parts[0] * parts[1] if is_inner or args[0].scalar or args[1].scalar else at.length(at(term))
    if op is Det:
        return (at.length(at(args[0])) / math.sqrt(size := at.shape(args[0])[0])) ** size * 1e-3 + abs(
            at(term)
        )
    return at.length(at(term))
