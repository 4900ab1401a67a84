"""Sums of products of entries, such as Σ_k A_ik B_kj, with their summed indices in a canonical order.

A place is a number: above zero it is summed from 1 to a size, and below zero it is fixed.
"""

import itertools
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from ..terms import Size, Term
from .polynomials import MAX_TERMS, Monomial, Refused, merged

Factor = tuple[int, tuple[int, ...]]  # the number of a head, and its places


@dataclass(frozen=True)
class Head:
    """An array of reals. A "delta" is the identity of the size `key`."""

    kind: str
    key: Hashable
    term: Term
    symmetric: bool = False  # in its last two places


@dataclass(frozen=True)
class Product:
    coefficient: Fraction = Fraction(1)
    scalars: Monomial = ()
    factors: tuple[Factor, ...] = ()
    summed: tuple[tuple[int, Size], ...] = ()


def multiplied(left: list[Product], right: list[Product]) -> list[Product]:
    """The two must share no summed place."""
    if len(left) * len(right) > MAX_TERMS:
        raise Refused("its expansion is too long")
    return [
        Product(
            a.coefficient * b.coefficient,
            merged(a.scalars, b.scalars),
            a.factors + b.factors,
            a.summed + b.summed,
        )
        for a, b in itertools.product(left, right)
    ]


def contracted(product: Product, heads: list[Head]) -> tuple[list[Factor], dict[int, Size]]:
    """Use Σ_j δ_ij f(j) = f(i), δ_ii = 1 and δ_ij f(j) = δ_ij f(i)."""
    pending, done, summed = list(product.factors), list[Factor](), dict(product.summed)
    while deltas := [factor for factor in pending if heads[factor[0]].kind == "delta"]:
        size = {factor: heads[factor[0]].key for factor in deltas}
        head, places = delta = max(deltas, key=lambda f: any(summed.get(place) == size[f] for place in f[1]))
        pending.remove(delta)
        kept, gone = sorted(places, key=lambda place: (summed.get(place) == size[delta], place))
        if kept == gone:
            continue
        if summed.get(gone) == size[delta]:
            del summed[gone]
            done = _renamed(done, gone, kept)
        else:
            done.append((head, (kept, gone)))
        pending = _renamed(pending, gone, kept)
    return pending + done, summed


def _renamed(factors: list[Factor], old: int, new: int) -> list[Factor]:
    return [(head, tuple(new if place == old else place for place in places)) for head, places in factors]


def components(factors: list[Factor]) -> Iterator[list[Factor]]:
    """The groups of factors that summed places connect."""
    left = list(factors)
    while left:
        group = [left.pop()]
        for _, places in group:
            linked = [other for other in left if any(place > 0 and place in other[1] for place in places)]
            left = [other for other in left if other not in linked]
            group += linked
        yield group


def canonical(
    group: list[Factor], summed: dict[int, Size], heads: list[Head]
) -> tuple[tuple[Factor, ...], tuple[Size, ...]]:
    """The least way to list the factors and to number their summed places from 1; and those places' sizes."""
    states: list[tuple[tuple[Factor, ...], tuple[int, ...]]] = [(tuple(group), ())]
    listed: list[Factor] = []
    for _ in group:
        options = []
        for rest, order in states:
            for k, (head, places) in enumerate(rest):
                for way in {places, (*places[:-2], *places[:-3:-1])} if heads[head].symmetric else [places]:
                    longer = (
                        *order,
                        *dict.fromkeys(place for place in way if place > 0 and place not in order),
                    )
                    labels = tuple(longer.index(place) + 1 if place > 0 else place for place in way)
                    options.append(
                        ((min(labels, default=0), head, labels), (rest[:k] + rest[k + 1 :], longer))
                    )
        least = min(rank for rank, _ in options)
        states = list(dict.fromkeys(state for rank, state in options if rank == least))[:200]
        listed.append(least[1:])
    return tuple(listed), min(tuple(summed[place] for place in order) for _, order in states)
