"""Indices that follow the structure of a Kronecker product or a block matrix.

An index is () for the size 1, ("at", size, place), ("pair", size, indices), where the first index varies
slowest, or ("part", sizes, k, index) for block k.
A layout is None, or "pair" or "part" with sizes and layouts.
"""

import itertools
from collections.abc import Callable, Iterator
from functools import lru_cache
from math import prod
from typing import Any

from ..operators import (
    AtPoint,
    Binder,
    Block,
    Diagonal,
    DiagonalMatrix,
    Kronecker,
    Member,
    PseudoInverse,
    Transpose,
    Vec,
)
from ..terms import ONE, Size, Term
from .polynomials import Refused

MAX_BLOCKS = 256
Index = tuple[Any, ...]
Layout = Any


@lru_cache(maxsize=1 << 12)
def layout(term: Term, axis: int) -> Layout:
    """Any layout of the right size is correct. This one lets the most operations be written out."""
    op, args = term.op, term.args
    if term.shape[axis] == ONE:
        return None
    if op in (Kronecker, Vec):
        sides = [(args[0], axis), (args[1], axis)] if op is Kronecker else [(args[0], 1), (args[0], 0)]
        parts = [(x.shape[side], layout(x, side)) for x, side in sides if x.shape[side] != ONE]
        flat = tuple(
            each for part in parts for each in (part[1][1] if part[1] and part[1][0] == "pair" else [part])
        )
        return ("pair", flat) if len(flat) > 1 else flat[0][1]
    if isinstance(term, Block):
        parts = [(x.shape[axis], layout(x, axis)) for x in term.edge(axis)]
        return ("part", tuple(parts)) if len(parts) > 1 else parts[0][1]
    if op in (Transpose, PseudoInverse, DiagonalMatrix, Diagonal):
        return layout(args[0], 0 if op in (DiagonalMatrix, Diagonal) else 1 - axis)
    if isinstance(term, AtPoint | Member):  # equal points must give one layout
        return None
    if isinstance(term, Binder):
        args = (term.body,)
    same = [arg for arg in args if arg.shape[axis] == term.shape[axis]]
    return next(filter(None, (layout(arg, axis) for arg in (same[::-1] if axis else same))), None)


def indices(size: Size, arranged: Layout, new: Callable[[], int]) -> list[Index]:
    """Indices whose places, each over its size, reach every position exactly once."""
    if arranged is None:
        return [() if size == ONE else ("at", size, new())]
    kind, parts = arranged
    inner = [indices(own, inside, new) for own, inside in parts]
    if kind == "pair":
        if prod(map(len, inner)) > MAX_BLOCKS:
            raise Refused("it has too many blocks")
        return [("pair", size, each) for each in itertools.product(*inner)]
    return [
        ("part", tuple(part[0] for part in parts), k, each) for k, part in enumerate(inner) for each in part
    ]


def places(index: Index) -> Iterator[tuple[int, Size]]:
    if index[:1] == ("at",):
        yield index[2], index[1]
    elif index:
        for inner in index[2] if index[0] == "pair" else index[3:]:
            yield from places(inner)


def skeleton(index: Index) -> Index:
    """An index without its places."""
    if index[:1] == ("pair",):
        return *index[:2], tuple(map(skeleton, index[2]))
    return (*index[:3], skeleton(index[3])) if index[:1] == ("part",) else index[:2]


def _size(index: Index) -> Size:
    return sum(index[1], Size(())) if index[0] == "part" else index[1]


def split(index: Index, slow: Size, fast: Size) -> tuple[Index, Index] | None:
    """An index of the size slow · fast as one of each."""
    if ONE in (slow, fast):
        return ((), index) if slow == ONE else (index, ())
    for cut in range(1, len(index[2])) if index[0] == "pair" else ():
        halves = index[2][:cut], index[2][cut:]
        if [prod(map(_size, half), start=ONE) for half in halves] == [slow, fast]:
            first, second = (
                half[0] if len(half) == 1 else ("pair", size, half)
                for half, size in zip(halves, (slow, fast), strict=True)
            )
            return first, second
    return None


def block_of(index: Index, sizes: tuple[Size, ...]) -> tuple[int, Index] | None:
    if len(sizes) == 1:
        return 0, index
    return (index[2], index[3]) if index[:2] == ("part", sizes) else None
