"""Read sets of indices and what is made with them, indicators, and values by cases."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import reduce
from typing import TYPE_CHECKING

from ..operators import (
    Among,
    And,
    Belongs,
    Cases,
    Complement,
    Difference,
    Fold,
    Indicator,
    Intersection,
    Mul,
    OverSubsets,
    Projection,
    Restricted,
    Slice,
    Support,
    Union,
    ones,
)
from ..operators.quantifiers import bound
from ..terms import ONE, Lambda, Operator, Region, ShapeError, Subset, Symbol, Term, Unreadable, integer
from .ellipses import RANGE
from .inference import Extent
from .syntax import (
    SET_SIGNS,
    Node,
    atom_ahead,
    lone_letter,
    only_factor,
    scripts_of,
    spelled,
    subscript_of,
    without_subscript,
)
from .tokens import letter_of
from .typed import two_readings
from .usage import full_name

if TYPE_CHECKING:
    from .reader import Reader

_OF_TWO: dict[str, type[Operator]] = dict(zip(SET_SIGNS, (Union, Intersection, Difference), strict=True))
_PROJECTIONS = (r"\Pi", "P", r"\mathcal{P}", r"\operatorname{proj}", r"\operatorname{Proj}")


def _named(reader: "Reader", name: str, sort: type) -> Symbol | None:
    symbol = reader.scope.get(name) or reader.names.symbols.get(name)
    return symbol if symbol and isinstance(symbol.sort, sort) else None


def read_set(reader: "Reader", node: Node) -> Term | None:
    """None if it is no set of indices."""
    while node.kind in ("list", "sum") and len(node.parts) == 1:
        node = node.parts[0]
    if node.kind != "product":
        return None
    signs = [part.text for part in node.parts if part.text in SET_SIGNS]
    operands: list[list[Node]] = [[]]
    for part in node.parts:
        if part.text in SET_SIGNS:
            operands.append([])
        else:
            operands[-1].append(part)
    if not signs:
        return _single(reader, operands[0])
    if len(set(signs)) > 1 or signs[1:] == [r"\setminus"]:
        raise two_readings("either operation on sets may come first. Use brackets")
    first, *others = (_single(reader, each) for each in operands)
    if signs == [r"\setminus"] and others[0] and not first and _is_everything(reader, operands[0], others[0]):
        return reader.make(Complement, others[0])
    if not (first and all(others)):
        raise Unreadable(rf"{signs[0]} joins sets of indices, each declared as in S \subseteq [n]")
    return reduce(lambda a, b: reader.make(_OF_TWO[signs[0]], a, b), others, first)  # type: ignore[arg-type]


def _is_everything(reader: "Reader", parts: list[Node], like: Term) -> bool:
    atom = atom_ahead(parts)
    is_range = atom.text == "[" or (atom.text == RANGE and spelled(atom.parts[0]) == "1")
    is_alone = len(parts) == len(parts[0].parts) == 1 and like.shape[1] == ONE
    return is_range and is_alone and reader.names.unknowns.same(reader.size(atom.parts[-1]), like.shape[0])


def _single(reader: "Reader", parts: list[Node]) -> Term | None:
    atom = atom_ahead(parts)
    if atom.text == r"\operatorname{supp}" and len(parts) == 2 and atom_ahead(parts[1:]).text == "(":
        members: Term | None = reader.make(Support, reader.term(atom_ahead(parts[1:]).parts[0]))
        scripts = scripts_of(parts[0]) + scripts_of(parts[1])
    elif len(parts) != 1:
        return None
    elif atom.text == "(":
        members, scripts = read_set(reader, atom.parts[0]), scripts_of(parts[0])
    else:
        name, scripts = full_name(parts[0])
        members = _named(reader, name, Subset)
        if not members and name.startswith(r"\bar{") and (plain := _named(reader, name[5:-1], Subset)):
            members = reader.make(Complement, plain)
    if not members or not scripts:
        return members
    if [(mark, inside and spelled(inside)) for mark, inside in scripts] not in ([("^", "c")], [("^", "C")]):
        raise Unreadable("the only script that a set takes is the c of its complement")
    return reader.make(Complement, members)


def part_of(reader: "Reader", term: Term, below: Node) -> Term | None:
    """x_S, or x_{1:k}. None if the subscript is of another kind."""
    if members := read_set(reader, below):
        if term.shape[1] != ONE == members.shape[1]:
            raise two_readings("a matrix with a set below it is some of its rows, or of its columns")
        return reader.make(Restricted, term, members)
    if not _has_slice(below):
        return None
    if term.scalar or len(below.parts) != (1 if term.shape[1] == ONE else 2):
        raise ShapeError("a vector takes one slice, and a matrix two, as in A_{1:k,:}", [term])
    for axis, item in enumerate(below.parts):
        if atom_ahead(list(item.parts)).text == RANGE:
            ends = map(reader.size, item.parts[0].parts[0].parts)
            term = reader.make(Slice, term, *map(Extent, ends), parameter=bool(axis) or None)
        elif spelled(item) != ":":
            raise Unreadable("beside a slice stands another, or a colon")
    return term


def _has_slice(below: Node) -> bool:
    return any((factor := only_factor(item)) and factor.parts[0].text == RANGE for item in below.parts)


def read_subscripted(reader: "Reader", factor: Node, parts: list[Node]) -> Term | None:
    """A letter with a set or a slice below it: a projection, the set's indicator, or a part of a vector."""
    base, below = factor.parts[0].text, subscript_of(factor)
    ground = below and (_named(reader, spelled(below), Region) or read_set(reader, below))
    if below is None or not (ground or _has_slice(below)) or full_name(factor)[0] in reader.names.declared:
        return None
    others = without_subscript(scripts_of(factor))
    if ground and base in _PROJECTIONS and base not in reader.names.declared:
        if others or atom_ahead(parts).text not in ("(", "["):
            raise Unreadable(r"a projection takes its argument in brackets, as in \Pi_C(x)")
        bracket = parts.pop(0)
        x = reader.term(bracket.parts[0].parts[0])
        value = reader.make(Restricted, x, ground) if ground.numeric else reader.make(Projection, ground, x)
        return reader.scripted(value, scripts_of(bracket))
    if ground and not ground.numeric:
        raise Unreadable(rf"{ground} is a set, which stands below \Pi or after \in")
    if ground and base in (r"\mathbf{1}", r"\mathbb{1}", "1") and ground.shape[1] == ONE:
        return reader.scripted(reader.make(Restricted, ones(ground.shape[0]), ground), others)
    at = next(k for k, part in enumerate(factor.parts) if part.text == "_")
    owner, rest = full_name(Node("factor", "", factor.parts[:at] + factor.parts[at + 2 :]))
    if factor.parts[0].kind != "name" or base in reader.definitions or owner in reader.names.families:
        raise Unreadable(f"{base} takes no set below it. Put what is restricted in brackets")
    return reader.scripted(reader.scope.get(owner) or reader.names.get(owner, base), [("_", below), *rest])


def read_belongs(reader: "Reader", chain: Node) -> Term | None:
    """i ∈ S, or (i, j) ∉ Ω."""
    if len(chain.parts) != 3 or chain.parts[1].text not in (r"\in", r"\notin"):
        return None
    if not (members := read_set(reader, chain.parts[2])):
        return None
    members = members if chain.parts[1].text == r"\in" else reader.make(Complement, members)
    places = _places(chain.parts[0])
    indices = [reader.placed(place, Extent(size)) for place, size in zip(places, members.shape, strict=False)]
    if len(places) > 2:
        raise Unreadable("a set holds indices, or pairs of them")
    return reader.make(Belongs, members, *indices)


def _places(node: Node) -> Sequence[Node]:
    factor = only_factor(node)
    is_pair = factor and len(factor.parts) == 1 and factor.parts[0].text == "("
    return factor.parts[0].parts[0].parts if factor and is_pair else [node]


def is_over_set(reader: "Reader", below: Node) -> bool:
    chain = below.parts[-1]
    is_member = chain.kind == "chain" and len(chain.parts) == 3 and chain.parts[1].text in (r"\in", r"\notin")
    return is_member and read_set(reader, chain.parts[2]) is not None


def over_set(
    reader: "Reader", op: type[Fold], below: Node, read: Callable[[set[str]], list[Term]]
) -> list[Term]:
    """`read` gives the bodies, for the letters that are bound."""
    chain, earlier = below.parts[-1], below.parts[:-1]
    letters = [lone_letter(place) or "" for place in _places(chain.parts[0])]
    if not all(letters) or len(set(letters)) < len(letters) or earlier:
        raise Unreadable(f"“{spelled(below)}” is not one index, or one pair of them, in a set")
    indices = list(map(integer, letters))
    with ExitStack() as stack:
        for index in indices:
            stack.enter_context(reader.binding(index))
        condition, bodies = read_belongs(reader, chain), read(set(letters))
        for index in indices:  # what it indexes is as large as the set's range, unless that is declared
            sizes = [each.parameter for each in reader.ranges.get(index, []) if isinstance(each, Extent)]
            for size in (size for size in sizes[1:] if reader.names.unknowns.open_in(size)):
                reader.names.unknowns.same(size, sizes[0])
    assert condition is not None
    return [reader.make(Among, bound(indices, [condition], body), parameter=op.__name__) for body in bodies]


def over_subsets(reader: "Reader", below: Node, parts: list[Node]) -> Term:
    """The sum over S ⊆ [n], perhaps with conditions such as |S| = k."""
    declared, *conditions = below.parts
    span = only_factor(declared.parts[-1])
    letter = lone_letter(declared.parts[0])
    if not (letter and span and span.parts[0].text == RANGE and spelled(span.parts[0].parts[0]) == "1"):
        raise Unreadable(r"a sum over sets is written \sum_{S \subseteq [n]}")
    members = Symbol(letter, Subset((reader.size(span.parts[0].parts[1]), ONE)))
    with reader.binding(members):
        body = reader.product(parts)
        if conditions:
            body = reader.make(Mul, reader.make(Indicator, condition(reader, conditions)), body)
    return reader.make(OverSubsets, Lambda(members, body))


def condition(reader: "Reader", chains: Sequence[Node]) -> Term:
    if not all(each.kind == "chain" for each in chains):
        raise Unreadable("a condition is a relation")
    free = reader.free
    links = [link for each in chains for link in reader.chain(each)]
    reader.free = free
    return reader.make(And, *links) if links[1:] else links[0]


def read_indicator(reader: "Reader", factor: Node, parts: list[Node]) -> Term | None:
    """1{…} or 1_{…}, with a relation inside."""
    base, below = factor.parts[0].text, subscript_of(factor)
    if letter_of(base) not in ("1", "I") or base in reader.names.declared:
        return None
    holder = only_factor(below) if below else parts[0] if parts and len(factor.parts) == 1 else None
    fence = atom_ahead([holder]) if holder else Node("")
    inside = fence.parts[0] if fence.kind in ("fence", "braces") else below
    if not inside or inside.parts[0].kind != "chain":
        return None
    scripts = without_subscript(scripts_of(factor)) if below else scripts_of(parts.pop(0))
    return reader.scripted(reader.make(Indicator, condition(reader, inside.parts)), scripts)


def read_cases(reader: "Reader", parts: list[Node]) -> Term:
    items = parts.pop(0).parts[0].parts[0].parts
    values = reader.shaped([reader.term(item) for item in items[::2]])
    conditions = [condition(reader, item.parts[0].parts[0].parts[0].parts) for item in items[1::2]]
    rows = [part for row in zip(values, conditions, strict=False) for part in row]
    return reader.make(Cases, *rows, *values[len(conditions) :])
