"""Means and integrals in the normal form. Each is a weighted sum over a place, unless moments give it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, TypeVar

from ..operators import Area, AtMost, Column, Columns, Entry, In, Law, Mean, Provided
from ..terms import ONE, Lambda, Real, Size, Symbol, Term, fresh, rewritten, walk
from .indices import Index
from .networks import Factor, Product, multiplied

if TYPE_CHECKING:
    from .normal import Bound, Normalizer

OUTCOME = Size.of("#")  # in the place of a size, for what a weight is summed over
_MAX_MOMENT = 8
_MAX_COLUMN_FACTORS = 4

Item = TypeVar("Item")
Expansion = Callable[[Term, int], list[Product]]  # of a term in a symbol, which stands at a place


def expanded(
    normal: "Normalizer", term: Mean | Area, row: Index, column: Index, bound: "Bound"
) -> list[Product]:
    if isinstance(term, Mean) and term.closed_form:
        return normal.at(term.closed_form, row, column, bound)
    x, place = fresh(Symbol("#x", term.variable.sort), *term.free, *bound), normal.new_place()
    products = normal.at(term.body_at(x), row, column, {**bound, x: place})
    if isinstance(term, Mean):
        return [each for product in products for each in _mean(normal, product, x, place, term.law, bound)]
    first, last = term.args[:2]
    weight = Provided(
        AtMost(first, x), AtMost(x, last)
    )  # which only names the signed measure between the ends
    found = []
    for product in products:
        if _at(place, product):
            found += _weighted(normal, product, weight, {**bound, x: place}, place)
        else:
            found += multiplied([product], normal.at(last - first, (), (), bound))
    return found


def _at(place: int, product: Product) -> list[Factor]:
    return [factor for factor in product.factors if place in factor[1]]


def _weighted(
    normal: "Normalizer", product: Product, weight: Term, bound: "Bound", place: int
) -> list[Product]:
    return multiplied(
        [replace(product, summed=(*product.summed, (place, OUTCOME)))], normal.at(weight, (), (), bound)
    )


def _mean(
    normal: "Normalizer", product: Product, x: Term, place: int, law: Law, bound: "Bound"
) -> list[Product]:
    if not (random := _at(place, product)):
        return [product]
    method = _of_columns if isinstance(law, Columns) else _of_entries
    if (moment := method(normal, random, place, law, bound)) is None:  # type: ignore[arg-type]
        return _weighted(normal, product, In(x, law), {**bound, x: place}, place)
    return multiplied(
        [replace(product, factors=tuple(f for f in product.factors if f not in random))], moment
    )


def _of_entries(
    normal: "Normalizer", factors: list[Factor], place: int, law: Law, bound: "Bound"
) -> list[Product] | None:
    """A moment is the sum, over the partitions of its factors, of the products of cumulants."""
    opened = [each for each in map(normal.opened, factors) if each and isinstance(each[0], Symbol)]
    if len(opened) < len(factors) or len(factors) > min(law.moments, _MAX_MOMENT):
        return None
    moments: list[Product] = []
    for blocks in _partitions([(row, column) for _, _, row, column in opened]):
        moments += _product(_cumulant(normal, law, block, bound) for block in blocks)
    return moments


def _cumulant(
    normal: "Normalizer", law: Law, entries: list[tuple[Index, Index]], bound: "Bound"
) -> list[Product]:
    if (value := law.cumulant(len(entries))) is None:
        return []
    if not law.scalar:
        return normal.at(value, entries[0][0], entries[1][0] if entries[1:] else (), bound)
    deltas = [normal.delta(entries[0][axis], other[axis]) or [] for other in entries[1:] for axis in (0, 1)]
    return _product([normal.at(value, (), (), bound), *deltas])


def _of_columns(
    normal: "Normalizer", factors: list[Factor], place: int, law: Columns, bound: "Bound"
) -> list[Product] | None:
    """The same where each factor is a function of one column, as cumulants across columns vanish."""
    parts = [each for factor in factors if (each := _of_one_column(normal, factor, place, law))]
    if len(parts) < len(factors) or len(parts) > _MAX_COLUMN_FACTORS:
        return None
    g, i = fresh(Symbol("#g", Real(law.each.shape)), *bound), fresh(Symbol("#i", law.index.sort), *bound)

    def moment(block: Sequence[tuple[Index, Expansion]]) -> list[Product]:
        own, inner = normal.new_place(), {**bound, i: block[0][0][2]}
        products = _product(expansion(g, own) for _, expansion in block)
        return [each for product in products for each in _mean(normal, product, g, own, law.law_at(i), inner)]

    def cumulant(block: list[tuple[Index, Expansion]]) -> list[Product]:
        found: list[Product] = []
        for groups in _partitions(block):
            share = Fraction((-1) ** (len(groups) - 1) * math.factorial(len(groups) - 1))
            found += _product([[Product(share)], *map(moment, groups)])
        return _product([found, *(normal.delta(block[0][0], which) or [] for which, _ in block[1:])])

    return [each for blocks in _partitions(parts) for each in _product(map(cumulant, blocks))]


def _of_one_column(
    normal: "Normalizer", factor: Factor, place: int, law: Columns
) -> tuple[Index, Expansion] | None:
    """The column of which a factor is a function, and that function."""
    if (opened := normal.opened(factor)) is None:
        return None
    term, bound, row, column = opened
    whole = next(symbol for symbol, own in bound.items() if own == place)
    if term is whole:
        among, within = (row, ()) if law.each.scalar else (column, row)
        return (among, lambda g, own: normal.at(g, within, (), {g: own})) if among else None
    uses = [part for part in walk(term) if whole in part.args]
    if len(uses) != 1 or uses[0].op is not (Entry if law.each.scalar else Column):
        return None
    (use,), count = uses, law.shape[0 if law.each.scalar else 1]
    is_captured = any(isinstance(part, Lambda) and part.variable in use.free for part in walk(term))
    if (
        is_captured
        or whole in use.args[1].free
        or count == ONE
        or not (which := normal.index(use.args[1], count, bound))
    ):
        return None

    def expansion(g: Term, own: int) -> list[Product]:
        return normal.at(
            rewritten(term, lambda part: g if part is use else part), row, column, {**bound, g: own}
        )

    return which, expansion


def _product(sums: Iterable[list[Product]]) -> list[Product]:
    return reduce(multiplied, sums, [Product()])


def _partitions(items: list[Item]) -> Iterator[list[list[Item]]]:
    if not items:
        yield []
        return
    for blocks in _partitions(items[1:]):
        yield [items[:1], *blocks]
        yield from ([*blocks[:k], items[:1] + block, *blocks[k + 1 :]] for k, block in enumerate(blocks))
