"""Terms as rows of plain data: a class's name, a parameter, and the positions of earlier rows."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from ..operators import Call, Function, eye, ones, zero
from ..terms import (
    INTEGER,
    ONE,
    SCALAR,
    Distribution,
    Family,
    Lambda,
    Map,
    Number,
    Outcomes,
    Proposition,
    Real,
    Region,
    Shape,
    Size,
    Sort,
    Subset,
    Symbol,
    Term,
    size_term,
    sizes_of,
    walk,
)
from ..terms.terms import OPERATORS
from .polynomials import Refused


class TermTable:
    def __init__(self) -> None:
        self.rows: list[list[Any]] = []
        self._positions: dict[Term, int] = {}

    def position(self, term: Term) -> int:
        if term not in self._positions:
            parts = term.args or map(size_term, _sizes(term.sort))
            row = [term.op.__name__, _parameter(term), *map(self.position, parts)]
            self._positions[term] = len(self.rows)
            self.rows.append(row)
        return self._positions[term]


def _sizes(sort: Sort) -> tuple[Size, ...]:
    if isinstance(sort, Family) and sort.last:
        return *sort.shape, sort.last
    return sizes_of(sort) if set(sizes_of(sort)) != {ONE} else ()


def _parameter(term: Term) -> Any:
    if isinstance(term, Symbol):
        numbered = [term.sort.first] if isinstance(term.sort, Family) else []
        return [term.name, type(term.sort).__name__, *numbered]
    if isinstance(term, Number):
        return str(term.constant())
    if isinstance(term, Call):
        return term.function.name
    return term.parameter if term.args else None


def functions_of(statement: Proposition) -> dict[str, Function]:
    """The Python functions that rows may name."""
    parts = walk(*statement.hypotheses, *statement.conclusions)
    return {part.function.name: part.function for part in parts if isinstance(part, Call)}


def read_terms(rows: Sequence[Any], statement: Proposition) -> list[Term]:
    functions = functions_of(statement)
    terms: list[Term] = []
    for name, parameter, *positions in rows:
        args = [terms[position] for position in positions]
        terms.append(read_term(name, functions[parameter] if name == "Call" else parameter, args))
    return terms


def read_term(name: str, parameter: Any, args: list[Term]) -> Term:
    if name == "Number" and str(parameter).replace("/", "", 1).isdigit():
        return Number(Fraction(parameter))
    if name == "Lambda":
        return Lambda(*args)
    if name not in ("Symbol", "Eye", "Ones", "Zero"):
        return OPERATORS[name](*args, parameter=parameter)
    sizes = list(map(size_of, args)) or [ONE, ONE]
    rows, shape = sizes[0], (sizes[0], sizes[1])
    if name != "Symbol":
        return {"Eye": eye(rows), "Ones": ones(rows), "Zero": zero(shape)}[name]
    return Symbol(symbol_name(parameter[0]), _sort(parameter[1], shape, sizes[2:], parameter[2:]))


def _sort(kind: str, shape: Shape, more: list[Size], numbers: list[int]) -> Sort:
    if kind == "Map":
        return Map(Real(shape), Real((more[0], more[1]) if more else SCALAR))
    if kind == "Family":
        return Family(numbers[0], more[0] if more else None, shape)
    if kind == "Integer":
        return INTEGER
    sorts: dict[str, Sort] = {
        each.__name__: each(shape) for each in (Real, Subset, Distribution, Outcomes, Region)
    }
    return sorts[kind]


def symbol_name(name: object) -> str:
    if "#" in str(name):
        raise Refused("a name with # is the kernel's own")
    return str(name)


def size_of(term: Term) -> Size:
    if (size := term.as_size()) is None:
        raise Refused(f"{term} is not a size")
    return size
