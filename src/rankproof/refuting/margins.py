"""By how much a formula fails, relative to the sizes of its parts. Above zero, it fails."""

import math
from functools import reduce

from ..theory.operators import (
    Add,
    All,
    And,
    Det,
    Equal,
    InnerProduct,
    Mul,
    Neg,
    Onward,
    Or,
    Relation,
    Trace,
    Unequal,
    unquantified,
)
from ..theory.operators.families import offset
from ..theory.terms import Term, number
from ..theory.terms.contexts import Array, FloatCases


def is_strict(formula: Term) -> bool:
    return isinstance(inner := unquantified(formula), Relation) and inner.strict


def violation(at: FloatCases, formula: Term, *, wide: Array = True) -> Array:
    """One number for each case. Where `wide`, the scale also counts what cancels inside each side."""
    xp, op, args = at.xp, formula.op, formula.args
    if isinstance(formula, All | Onward):
        return xp.amax(_at_each_value(at, formula), 1)
    if op in (And, Or):
        return reduce(xp.maximum if op is And else xp.minimum, (violation(at, part) for part in args))
    if not isinstance(formula, Relation):
        return formula.floats(at)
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


def _at_each_value(at: FloatCases, formula: All | Onward) -> Array:
    """Of infinitely many, only the members that the case has are tried."""
    last = formula.last if isinstance(formula, All) else _last_index(at, formula)
    return at.over(
        formula.variable, formula.first, last, lambda inner: violation(inner, formula.body), at.array(-1.0)
    )


def _last_index(at: FloatCases, formula: Onward) -> Term:
    ends = [
        member.family.first + at(member.args[0]).shape[1] // at.shape(member)[0] - 1 - step
        for member in formula.members
        if (step := offset(member.args[1], formula.variable)) is not None
    ]
    return number(min(ends)) if ends else formula.first + 8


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
