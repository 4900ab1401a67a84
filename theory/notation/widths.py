"""Sizes that vary with an index, as in W_j ∈ ℝ^{d_j × d_{j−1}}, read as one size d where that is the same.

It is the same where padding every matrix with zeros, up to the largest width, changes no value. The claim for
equal widths then holds just if that for all widths does, and the kernel can prove it.
"""

from collections.abc import Sequence

from ..operators import (
    Add,
    Div,
    Equal,
    Fold,
    FrobeniusNorm,
    Gradient,
    Hadamard,
    InMember,
    InnerProduct,
    Layers,
    Member,
    Mul,
    Named,
    Neg,
    Norm,
    Onward,
    Pow,
    Preceq,
    Prod,
    PseudoInverse,
    Rank,
    SpectralNorm,
    Sum,
    Trace,
    Transpose,
    Unequal,
    Zero,
)
from ..terms import ONE, WIDTHS, Lambda, Map, Size, Symbol, Term, Width, walk, widths_of


class _Changes(Exception):
    """Padding may change a value."""


def can_be_padded(formulas: Sequence[Term], natural: set[str]) -> bool:
    """`natural` has the whole numbers that are at least 1."""
    parts = list(walk(*formulas))
    if len({width.letter for part in parts for width in widths_of(part.sort)}) != 1:
        return False
    if any(part.sort == WIDTHS or not _is_plain(part) for part in parts):
        return False
    if any(isinstance(part, Onward) and any(map(_is_padded, walk(part))) for part in parts):
        return False  # widths without end may have no largest
    try:
        for formula in formulas:
            _may_be_unit(formula, natural)
    except _Changes:
        return False
    return True


def lost_by_padding(formulas: Sequence[Term]) -> list[Term]:
    """That a product of layers does not end before it starts, which one of square matrices may."""
    products = (part for part in walk(*formulas) if isinstance(part, Layers | Prod) and part.is_ragged)
    bound = {part.variable for part in walk(*formulas) if isinstance(part, Lambda)}
    free = (
        each for each in products if each.first.free and bound.isdisjoint(each.first.free | each.last.free)
    )
    return list(dict.fromkeys(need for each in free for need in each.domain()))


def _is_padded(term: Term) -> bool:
    return bool(widths_of(term.sort))


def _is_plain(term: Term) -> bool:
    """Whether each size that has a width is that width, and no function takes what is padded."""
    if isinstance(term, Symbol) and isinstance(term.sort, Map):
        return not _is_padded(term)
    return all(size == Size.of(width) for size in term.shape for width in size.widths)


def _binds_padding(term: Term) -> bool:
    """A mean or an optimum would also run over the entries that pad its variable."""
    bound = (part.variable for part in walk(term) if isinstance(part, Lambda))
    return term.binds and not isinstance(term, Gradient) and any(map(_is_padded, bound))


def _may_be_unit(term: Term, natural: set[str]) -> bool:
    """Whether it may be an empty product, whose padding would not be zero. Raises `_Changes`."""
    if isinstance(term, Named):
        return _may_be_unit(term.args[0], natural)
    if isinstance(term, Symbol | Zero):
        return False
    if isinstance(term, Member):
        return _may_be_unit(term.args[1], natural)
    if isinstance(term, Fold | Onward):
        for limit in term.args[:-1]:
            _may_be_unit(limit, natural)
        return _of_fold(term, _may_be_unit(term.body, natural - {term.variable.name}), natural)
    if isinstance(term, Lambda):
        if _may_be_unit(term.body, natural - {term.variable.name}):
            raise _Changes
        return False
    if _binds_padding(term) or (not term.args and _is_padded(term)):
        raise _Changes
    units = [_may_be_unit(arg, natural) for arg in term.args]
    if not any(map(_is_padded, (term, *term.args))) or isinstance(term, SpectralNorm):
        return False
    if isinstance(term, Mul | Div | Neg | Transpose):  # an identity that is too large does no harm here
        return all(unit for unit, arg in zip(units, term.args, strict=True) if not arg.scalar)
    if any(units) or not _keeps_zeros(term):
        raise _Changes
    return False


def _of_fold(fold: Fold | Onward, has_unit: bool, natural: set[str]) -> bool:
    if not _is_padded(fold):
        return False
    if isinstance(fold, Sum) and not has_unit:
        return False
    first, last = (end.as_size() for end in fold.args[:2])
    if not isinstance(fold, Layers | Prod) or has_unit or not (first and last):
        raise _Changes
    room = last - first + ONE
    return not (room.parts and all(c > 0 for _, c in room.parts) and room.names <= natural)


def _keeps_zeros(term: Term) -> bool:
    if isinstance(term, Pow):
        return (term.args[1].constant() or 0) > 0
    if isinstance(term, InMember | Gradient):
        return _are_apart(*term.shape) and all(map(_is_smooth_at_zeros, walk(term)))
    kinds = Add | Hadamard | InnerProduct | Equal | Unequal | Preceq | Trace | Norm | Rank | PseudoInverse
    return isinstance(term, kinds)


def _is_smooth_at_zeros(term: Term) -> bool:
    """Whether padding leaves it a gradient wherever it had one."""
    if not term.args or not _is_padded(term.args[0]):
        return True
    if isinstance(term, Norm):
        return isinstance(term, FrobeniusNorm | SpectralNorm)
    return not isinstance(term, PseudoInverse | Rank) and (not isinstance(term, Pow) or term.args[1].whole)


def _are_apart(rows: Size, columns: Size) -> bool:
    """Whether they are never of one layer. A gradient's padding need not be zero otherwise."""
    widths: list[Width] = [*rows.widths, *columns.widths]
    if len(widths) < 2:
        return True
    gap = widths[0].place - widths[1].place
    return bool(gap.parts) and not gap.names
