"""A case that an author writes: the symbols' values by name, from which the sizes follow."""

from collections.abc import Mapping, Sequence, Sized
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from ..theory.exact import enclosures
from ..theory.exact.depths import counted, instance, member_name
from ..theory.exact.enclosures import Value
from ..theory.operators import Equal, Relation
from ..theory.terms import ONE, WIDTHS, Distribution, Family, Proposition, Size, Symbol, Term, is_ragged, walk
from .floats import Floats, TooLarge
from .witnesses import floats


@lru_cache(maxsize=16)
def _families(formulas: tuple[Term, ...]) -> dict[str, Family]:
    """Those whose members differ in shape, bound ones too."""
    parts = walk(*formulas)
    return {repr(part): part.sort for part in parts if isinstance(part.sort, Family) and is_ragged(part.sort)}


def flattened(statement: Proposition, case: Mapping[str, Any]) -> dict[str, Any]:
    """With a symbol for each width and each member of such a family, and with the count of members."""
    families = _families((*statement.hypotheses, *statement.claims))
    found: dict[str, Any] = {}
    for name, value in case.items():
        is_listed = name in families or Symbol(name, WIDTHS) in statement.symbols
        if is_listed and not (isinstance(value, Sized) and len(value)):
            raise ValueError(f"{name} is given as the list of its members")
        if Symbol(name, WIDTHS) in statement.symbols:
            found |= {member_name(name, index): width for index, width in enumerate(value)}
            continue
        if (family := families.get(name)) is None:
            found[name] = value
            continue
        found |= {member_name(name, index): member for index, member in enumerate(value, family.first)}
        if family.last and len(family.last.names) == 1:
            (count,) = family.last.names
            found[count] = family.first + len(value) - 1 - family.last.value({count: 0})
            if case.get(count, found[count]) != found[count]:
                raise ValueError(
                    f"{name} makes {count} = {found[count]}, which the rest of the case does not"
                )
    return found


def instance_at(statement: Proposition, case: Mapping[str, Any]) -> Proposition:
    values = flattened(statement, case)
    return instance(
        statement, {each.name: values[each.name] for each in counted(statement) if each.name in values}
    )


def own_part(part: Proposition, others: Sequence[Proposition], case: Mapping[str, Any]) -> dict[str, Any]:
    """Without the symbols that only the others have."""
    foreign = {each.name for other in others for each in other.symbols} - {each.name for each in part.symbols}
    return {name: value for name, value in case.items() if name not in foreign}


def values_of(statement: Proposition, case: Mapping[str, Any]) -> dict[Symbol, Value]:
    """With the sizes that its arrays have. A float counts as it is printed."""
    symbols = {symbol.name: symbol for symbol in statement.symbols}
    if unknown := sorted(set(case) - set(symbols)):
        raise ValueError(f"the statement has no symbol {unknown[0]}. It has {', '.join(symbols)}")
    values: dict[Symbol, Value] = {}
    for name, value in sorted(case.items(), key=lambda item: not symbols[item[0]].whole):
        sort = symbols[name].sort
        members = list(map(_rows, value if isinstance(sort, Family) else [value]))
        if len({(len(member), len(member[0])) for member in members}) != 1:
            raise ValueError(f"the members of {name} have one shape here. Pad them with zeros if widths vary")
        values[symbols[name]] = enclosures.matrix([row for member in members for row in member])
        counts = list(zip(sort.shape, (len(members[0]), len(members[0][0])), strict=True))
        if isinstance(sort, Family) and sort.last:
            counts.append((sort.last, sort.first + len(members) - 1))
        for size, count in counts:
            for own in (own for own in size.names if size == Size.of(own)):
                value = enclosures.matrix([[count]])
                if values.setdefault(symbols[own], value) != value:
                    raise ValueError(f"{name} makes {own} = {count}, which the rest of the case does not")
    return values


def _rows(value: Any) -> list[list[Fraction]]:
    array = np.asarray(value, dtype=object)
    return [
        [Fraction(str(x)) for x in row] for row in array.reshape(len(array) if array.ndim else 1, -1).tolist()
    ]


@np.errstate(all="ignore")
def sides_at(statement: Proposition, case: Mapping[str, Any], link: int) -> tuple[Any, Any]:
    if link not in range(-len(statement.conclusions), len(statement.conclusions)):
        raise ValueError(f"the statement has no link {link}. They count from 0")
    claim = statement.alone(statement.conclusions[link])
    if statement.has_widths:
        case = flattened(statement, case)
        claim, whole = instance_at(claim, case), instance_at(statement, case)
        case = own_part(claim, [whole], case)
    values = {symbol: floats(value)[None] for symbol, value in values_of(claim, case).items()}
    sizes = {s.name: int(value.item()) for s, value in values.items() if s.whole}
    at, relation = Floats(np, values, sizes, 1), claim.conclusions[0]
    equations = [
        each.args for each in claim.hypotheses if each.op is Equal and isinstance(each.args[0], Symbol)
    ]
    for _ in equations:
        for symbol, value in equations:
            if symbol not in at.values and _is_given(value, at):
                at.values[symbol] = at(value)
    left, right = (_value(side, at) for side in relation.args)
    return (right, left) if isinstance(relation, Relation) and relation.mirrored else (left, right)


def _is_given(term: Term, at: Floats) -> bool:
    """A law that has only its two moments needs no value."""
    return all(each in at.values or type(each.sort) is Distribution for each in term.free)


def _value(side: Term, at: Floats) -> Any:
    if not _is_given(side, at):
        return None
    try:
        value = at(side)[0]
    except TooLarge:
        return None
    return value.item() if side.scalar else value[:, 0] if side.shape[1] == ONE else value
