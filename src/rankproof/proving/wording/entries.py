"""A scalar's normal form, read back as sums of products of entries."""

from collections.abc import Mapping, Sequence

from ...theory.kernel.networks import Head
from ...theory.kernel.normal import FIXED, Normalizer
from ...theory.operators import Entry, Sum, total
from ...theory.terms import ONE, Term, integer, number, size_term, substitute
from ..forms import product


def in_entries(normal: Normalizer, term: Term, indices: Sequence[Term] = ()) -> Term | None:
    """None if it has a place that is not summed or one of the `indices`. The caller confirms the result."""
    fixed = {FIXED - normal.key(index): index for index in indices}
    parts = []
    for monomial, coefficient in normal.poly(term).items():
        own = [number(coefficient)]
        for position, exponent in monomial:
            atom = normal.atoms[position]
            factor = _network(normal, atom.key, fixed) if atom.kind == "network" else atom.term
            if factor is None:
                return None
            own.append(factor if exponent == 1 else factor**exponent)
        parts.append(product(own))
    return total(parts)


def _network(normal: Normalizer, key: object, fixed: Mapping[int, Term]) -> Term | None:
    assert isinstance(key, tuple)
    factors, sizes = key
    summed = {place: integer("#" + "'" * (place + 8)) for place in range(1, len(sizes) + 1)}
    indices = {**fixed, **summed}
    counts: dict[Term, int] = {}
    for head, places in factors:
        if not set(places) <= set(indices):
            return None
        if (entry := _entry(normal.heads[head], [indices[place] for place in places])) is None:
            return None
        counts[entry] = counts.get(entry, 0) + 1
    whole = product([entry if count == 1 else entry**count for entry, count in counts.items()])
    for place, index in reversed(summed.items()):
        whole = Sum.over(index, number(1), size_term(sizes[place - 1]), whole)
    return whole


def _entry(head: Head, indices: list[Term]) -> Term | None:
    """Its first places are the indices that the head's term mentions, and the rest its row and column."""
    mentioned = head.key[1] if isinstance(head.key, tuple) and head.kind == "array" else ()
    term, own = substitute(head.term, dict(zip(mentioned, indices, strict=False))), indices[len(mentioned) :]
    if len(own) != sum(size != ONE for size in term.shape):
        return None
    if term.scalar:
        return term
    return Entry(term, *(number(1) if size == ONE else own.pop(0) for size in term.shape))
