"""Read the formulas that are no chain of relations between terms, such as x ∈ C and w ∈ argmin g."""

from typing import TYPE_CHECKING

from ..operators import Count, Equal, HasValue, In, Subgradient, Within
from ..terms import Region, Term, Unreadable, number
from . import functions, index_sets, optima
from .phrases import EXISTS
from .syntax import Node, atom_ahead, spelled

if TYPE_CHECKING:
    from .reader import Reader


def read_formula(reader: "Reader", chain: Node, *, claimed: bool) -> list[Term] | None:
    """None for a chain of relations between terms."""
    if len(chain.parts) == 1:
        (side,) = chain.parts
        if side.kind == "product" and atom_ahead(list(side.parts)).text == EXISTS:
            return [optima.read_existence(reader, side.parts[0])]
        return [reader.make(HasValue, reader.term(side))]
    if len(chain.parts) != 3:
        return None
    left, sign, right = chain.parts[0], chain.parts[1].text, chain.parts[2]
    if sign in ("=", ":=", r"\in") and optima.is_argument(right):
        return [optima.read_argument(reader, left, right, is_unique=claimed and sign != r"\in")]
    if sign == "=" and optima.is_argument(left):
        return [optima.read_argument(reader, right, left, is_unique=claimed)]
    if belongs := index_sets.read_belongs(reader, chain):
        return [belongs]
    if sign == r"\in":
        return [_member(reader, reader.term(left), right)]
    return _of_sets(reader, left, sign, right) if sign in ("=", ":=", r"\subseteq") else None


def _member(reader: "Reader", point: Term, ground: Node) -> Term:
    region = reader.names.symbols.get(spelled(ground))
    if region and isinstance(region.sort, Region):
        return reader.make(In, point, region)
    atoms = [atom_ahead([part]) for part in ground.parts] if ground.kind == "product" else []
    if len(atoms) == 3 and spelled(ground.parts[0]) == r"\partial" and atoms[2].text == "(":
        function = functions.abstract_function(reader, spelled(ground.parts[1]))
        if function and len(ground.parts[2].parts) == 1:
            return reader.make(Subgradient, function, reader.term(atoms[2].parts[0]), point)
    raise Unreadable(rf"{spelled(ground)[:40]} is no set that is declared, as in C \subseteq \mathbb{{R}}^n")


def _of_sets(reader: "Reader", left: Node, sign: str, right: Node) -> list[Term] | None:
    ours = index_sets.read_set(reader, left)
    if ours and spelled(right) == r"\emptyset" and sign != r"\subseteq":
        return [reader.make(Equal, reader.make(Count, ours), number(0))]
    if ours and (theirs := index_sets.read_set(reader, right)):
        return [reader.make(Within if sign == r"\subseteq" else Equal, ours, theirs)]
    if ours or sign == r"\subseteq":
        raise Unreadable(rf"{sign} joins two sets of indices, each declared as in S \subseteq [n]")
    return None
