"""A mean or a sum of entries, read back from its normal form as traces and inner products."""

from collections import Counter

from ..theory.kernel.networks import Factor
from ..theory.kernel.normal import Normalizer
from ..theory.operators import Mean, Sum, ones, total
from ..theory.terms import ONE, Term, number
from .forms import product, trace, transposed


def in_traces(normal: Normalizer, whole: Term) -> Term | None:
    """None if some part of it is not a product of matrices."""
    terms = []
    for monomial, coefficient in normal.poly(whole).items():
        parts = [number(coefficient)]
        for position, exponent in monomial:
            atom = normal.atoms[position]
            part = _chain(normal, list(atom.key[0])) if atom.kind == "network" else atom.term  # type: ignore[index]
            if part is None or part.op in (Mean, Sum):
                return None
            parts.append(part if exponent == 1 else part**exponent)
        terms.append(product(parts))
    return total(terms)


def _chain(normal: Normalizer, factors: list[Factor]) -> Term | None:
    """Follow the summed places from one vector to another, or around a cycle."""
    factors.sort(key=lambda factor: len(factor[1]))
    counts = set(Counter(place for _, places in factors for place in places).values())
    if not counts <= ({1, 2} if len(factors[0][1]) == 1 else {2}):
        return None
    place, parts = factors[0][1][0] if len(factors[0][1]) == 2 else None, []
    while factors:
        found = next((each for each in factors if place is None or place in each[1]), None)
        if found is None:
            return None
        factors.remove(found)
        term, places = normal.heads[found[0]].term, found[1]
        if len(places) != sum(size != ONE for size in term.shape) or min(places, default=0) <= 0:
            return None
        ends = (*[None] * (term.shape[0] == ONE), *places, *[None] * (term.shape[1] == ONE))
        parts.append(term if ends[0] == place else transposed(term))
        place = ends[1] if ends[0] == place else ends[0]
    if place is not None and parts[0].shape[0] == ONE:  # a place that one factor alone sums over
        parts.append(ones(parts[-1].shape[1]))
    return trace(product(parts))
