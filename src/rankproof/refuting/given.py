"""A case that an author writes: the symbols' values by name, from which the sizes follow."""

from collections.abc import Mapping, Sequence, Sized
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from flint import arb, ctx

from ..theory.exact import enclosures
from ..theory.exact.depths import counted, instance, member_name
from ..theory.exact.enclosures import Scalar, Value
from ..theory.exact.evaluation import Exact
from ..theory.operators import Equal, Relation
from ..theory.terms import ONE, WIDTHS, Distribution, Family, Proposition, Size, Symbol, Term, is_ragged, walk
from .floats import Floats, TooLarge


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
    """With the sizes that its arrays have. A float counts as it is printed, and an interval stays one."""
    return {symbol: _exact(table) for symbol, table in _tables(statement, case).items()}


def _tables(statement: Proposition, case: Mapping[str, Any]) -> dict[Symbol, np.ndarray]:
    """Each value with two axes. The members of a family stand one above the other."""
    symbols = {symbol.name: symbol for symbol in statement.symbols}
    if unknown := sorted(set(case) - set(symbols)):
        raise ValueError(f"the statement has no symbol {unknown[0]}. It has {', '.join(symbols)}")
    tables: dict[Symbol, np.ndarray] = {}
    for name, value in sorted(case.items(), key=lambda item: not symbols[item[0]].whole):
        sort = symbols[name].sort
        members = list(map(_table, value if isinstance(sort, Family) else [value]))
        if len({member.shape for member in members}) != 1:
            raise ValueError(f"the members of {name} have one shape here. Pad them with zeros if widths vary")
        tables[symbols[name]] = np.concatenate(members)
        counts = list(zip(sort.shape, members[0].shape, strict=True))
        if isinstance(sort, Family) and sort.last:
            counts.append((sort.last, sort.first + len(members) - 1))
        for size, count in counts:
            for own in (own for own in size.names if size == Size.of(own)):
                if tables.setdefault(symbols[own], _table(count)).tolist() != [[count]]:
                    raise ValueError(f"{name} makes {own} = {count}, which the rest of the case does not")
    return tables


def _table(value: Any) -> np.ndarray:
    array = np.asarray(value, dtype=object)
    return array.reshape(len(array) if array.ndim else 1, -1)


def _exact(table: np.ndarray) -> Value:
    return enclosures.matrix([[x if isinstance(x, arb) else Fraction(str(x)) for x in row] for row in table])


def side_at(statement: Proposition, case: Mapping[str, Any], link: int, side: int, *, exact: bool) -> Any:
    """The left side of a link as it is written, at 0, or its right side. None if the case does not give it.

    Exact values are fractions, or intervals where they are irrational.
    """
    if link not in range(-len(statement.conclusions), len(statement.conclusions)):
        raise ValueError(f"the statement has no link {link}. They count from 0")
    claim = statement.alone(statement.conclusions[link])
    if statement.has_widths:
        case = flattened(statement, case)
        claim, whole = instance_at(claim, case), instance_at(statement, case)
        case = own_part(claim, [whole], case)
    relation, tables = claim.conclusions[0], _tables(claim, case)
    term = (relation.written if isinstance(relation, Relation) else relation.args)[side]
    return _value(_in_rationals(tables) if exact else _in_floats(tables), term, claim.hypotheses)


def layers_at(statement: Proposition, case: Mapping[str, Any], family: str) -> list[np.ndarray]:
    """The exact members of a family of matrices whose widths vary, which the hypotheses define."""
    whole = instance_at(statement, case)
    at = _in_rationals(_tables(whole, flattened(statement, case)))
    members = [each for each in whole.symbols if each.name.startswith(f"{family}_{{")]
    if not members:
        raise ValueError(f"the statement has no layers {family}")
    return [_value(at, member, whole.hypotheses) for member in members]


@np.errstate(all="ignore")
def _value(at: Exact | Floats, term: Term, hypotheses: Sequence[Term]) -> Any:
    try:
        with ctx.workprec(enclosures.PRECISION):
            if not _complete(at, term, hypotheses):
                return None
            value = np.frompyfunc(_plain, 1, 1)(at(term).tolist()) if isinstance(at, Exact) else at(term)[0]
    except TooLarge:
        return None
    return value.item() if term.scalar else value[:, 0] if term.shape[1] == ONE else value


def _in_rationals(tables: Mapping[Symbol, np.ndarray]) -> Exact:
    return Exact({symbol: _exact(table) for symbol, table in tables.items()})


def _in_floats(tables: Mapping[Symbol, np.ndarray]) -> Floats:
    values = {symbol: table.astype(float)[None] for symbol, table in tables.items()}
    return Floats(np, values, {s.name: int(value.item()) for s, value in values.items() if s.whole}, 1)


def _complete(at: Exact | Floats, term: Term, hypotheses: Sequence[Term]) -> bool:
    """Compute the symbols that the term needs and equations define, and say whether it then has all.

    A law that has only its two moments needs no value.
    """
    for symbol in term.free:
        for equation in (each for each in hypotheses if each.op is Equal and each.args[0] is symbol):
            others = [each for each in hypotheses if each is not equation]
            if symbol not in at.values and _complete(at, equation.args[1], others):
                at.values[symbol] = at(equation.args[1])
    return all(each in at.values or type(each.sort) is Distribution for each in term.free)


def _plain(number: Scalar) -> Fraction | arb:
    return number if isinstance(number, arb) else Fraction(int(number.p), int(number.q))
