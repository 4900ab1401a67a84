"""By how much a formula fails, relative to the sizes of its parts. Above zero, it fails."""

import math
from functools import reduce

from ..theory.language.terms import Term
from .floats import Array, Floats

STRICT = ("<", "prec", "!=")


def violation(at: Floats, formula: Term, *, wide: Array = True) -> Array:
    """One number for each case. Where `wide`, the scale also counts what cancels inside each side."""
    xp, op, args = at.xp, formula.op, formula.args
    if op == "all":
        return xp.amax(at.over(formula, lambda inner: violation(inner, args[3]), at.array(-1.0)), 1)
    if op in ("and", "or"):
        return reduce(xp.maximum if op == "and" else xp.minimum, (violation(at, part) for part in args))
    if op == "real":
        return at.length(at(Term("all eigen", args, None, args[0].shape))) * 0 - 1
    left, right = map(at, args)
    scale = (
        xp.where(xp.asarray(wide), sum(_bulk(at, side) for side in args), at.length(left) + at.length(right))
        + 1e-100
    )
    if op in ("=", "!="):
        gap = at.length(left - right)
        return xp.where(gap < 2e-150, 0.0, gap) / scale * (1 if op == "=" else -1)
    if left.shape[1] == 1:
        return (left - right) / scale
    worst = at.guarded(lambda a: xp.linalg.eigvalsh(a + a.mT)[:, -1:, None] / 2, left - right) / scale
    skew = (at.length(left - left.mT) + at.length(right - right.mT)) / scale
    return xp.where(skew > 1e-9, xp.maximum(skew, worst), worst)


def _bulk(at: Floats, term: Term) -> Array:
    """The size that a term would have if its outermost sums did not cancel."""
    op, args = term.op, term.args
    if op in ("add", "neg"):
        return sum(_bulk(at, arg) for arg in args)
    if op == "trace":
        return at.length(at(args[0]))
    if op == "inner":
        return at.length(at(args[0])) * at.length(at(args[1]))
    if op == "mul":
        is_inner = term.scalar and not args[0].scalar
        parts = [at.length(at(arg)) if is_inner else _bulk(at, arg) for arg in args]
        return parts[0] * parts[1] if is_inner or args[0].scalar or args[1].scalar else at.length(at(term))
    if op == "det":
        return (at.length(at(args[0])) / math.sqrt(size := at.shape(args[0])[0])) ** size * 1e-3 + abs(
            at(term)
        )
    return at.length(at(term))
