"""A proposition whose widths vary, at a fixed depth. Its members and widths are then plain symbols."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, reduce

from ..operators import (
    All,
    And,
    AtMost,
    Fold,
    Largest,
    Layers,
    Max,
    Mean,
    Member,
    Min,
    Onward,
    OverReals,
    Prod,
    Sum,
    Swapped,
    WidthAt,
    eye,
    total,
    zero,
)
from ..terms import (
    WIDTHS,
    Family,
    Lambda,
    Proposition,
    Real,
    Size,
    Sort,
    Symbol,
    Term,
    Unreadable,
    Width,
    indices_of,
    integer,
    is_ragged,
    number,
    walk,
    widths_of,
)
from ..terms.binding import size_names
from ..terms.sizes import INDEX
from . import enclosures as en
from .evaluation import Exact

SHALLOW = 3  # the largest count of the instances that get a whole search
_DEEP = (4, 6, 10, 16)
_MAX_SMALL = 6
_MAX_LEFT = 24  # of the other shallow ones, which get a glance
_ALL_INDICES = 5  # the depth up to which a lone index takes each of its values
_MAX_COUNTS = 4
Counts = Mapping[str, int]  # the values of some whole numbers, by name


class NoInstance(ValueError):
    """An index is out of range, or a range has no fixed end."""


def member_name(family: str, index: int) -> str:
    return f"{family}_{{{index}}}"


def counted(proposition: Proposition) -> list[Symbol]:
    """The whole numbers that an instance fixes: depths, and the indices of members and widths."""
    return _counted((*proposition.hypotheses, *proposition.claims), proposition.symbols)


@lru_cache(maxsize=64)
def _counted(formulas: tuple[Term, ...], symbols: tuple[Symbol, ...]) -> list[Symbol]:
    parts = list(walk(*formulas, *symbols))
    names = {name for part in parts for name in _places(part)}
    for fold in (part for part in parts if isinstance(part, Fold) and _is_unrolled(part)):
        names |= {each.name for each in fold.first.free | fold.last.free}
    return [each for each in symbols if each.whole and each.name in names]


def instances(proposition: Proposition) -> list[Proposition]:
    """Some at small counts. Deeper ones stand in where few of those fit."""
    found = _shallow(proposition)
    deeper = _at_depths(proposition, range(SHALLOW + 1, _DEEP[-1] + 1))
    found += itertools.islice(deeper, 0 if found else 2)
    step = -(-len(found) // _MAX_SMALL) or 1
    return found[:1] + found[:0:-step][::-1]


def deep_instances(proposition: Proposition) -> list[Proposition]:
    """The shallow ones that get no whole search, and some deep ones."""
    names, searched = _names(proposition), instances(proposition)
    left = [each for each in _shallow(proposition) if each not in searched]
    rows = (
        row for row in itertools.product(range(1, _ALL_INDICES + 1), repeat=len(names)) if max(row) > SHALLOW
    )
    middle = list(_fitting(proposition, names, rows)) if len(names) == 2 else []
    return [*left[-_MAX_LEFT:], *middle, *_at_depths(proposition, _DEEP)]


def _shallow(proposition: Proposition) -> list[Proposition]:
    names = _names(proposition)
    return list(_fitting(proposition, names, itertools.product(range(SHALLOW + 1), repeat=len(names))))


def _names(proposition: Proposition) -> list[str]:
    return [each.name for each in counted(proposition)][:_MAX_COUNTS]


def _at_depths(proposition: Proposition, depths: Iterable[int]) -> Iterator[Proposition]:
    """For each depth, the first in which that is the largest count."""
    names = _names(proposition)
    for depth in depths:
        rows = itertools.product((1, 2, depth - 1, depth), repeat=len(names))
        yield from itertools.islice(_fitting(proposition, names, (row for row in rows if depth in row)), 1)


def _fitting(
    proposition: Proposition, names: list[str], rows: Iterable[tuple[int, ...]]
) -> Iterator[Proposition]:
    for row in sorted(rows, key=lambda row: (sum(row), row)):
        with contextlib.suppress(NoInstance, Unreadable):  # it may be nested too deeply
            yield instance(proposition, dict(zip(names, row, strict=True)))


def instance(proposition: Proposition, counts: Counts) -> Proposition:
    """It follows from the proposition. Raises `NoInstance`, also if the counts go against a hypothesis."""
    return _instance(
        proposition.conclusions, proposition.hypotheses, proposition.symbols, tuple(counts.items())
    )


@lru_cache(maxsize=64)
def _instance(
    conclusions: tuple[Term, ...],
    stated: tuple[Term, ...],
    declared: tuple[Symbol, ...],
    values: tuple[tuple[str, int], ...],
) -> Proposition:
    proposition, counts = Proposition(conclusions, stated, declared), dict(values)
    at = Exact({integer(name): en.matrix([[value]]) for name, value in counts.items()})
    on_counts = [each for each in proposition.hypotheses if each.free <= set(at.values) and not each.binds]
    if not all(at.truth(each) for each in on_counts if not any(widths_of(p.sort) for p in walk(each))):
        raise NoInstance("the counts do not meet the hypotheses")
    fixed = _Fixed(counts, {})
    hypotheses = [part for each in proposition.hypotheses for part in _conjuncts(fixed(each))]
    claims = [part for each in proposition.conclusions for part in _conjuncts(fixed(each))]
    own = [part for each in proposition.symbols if each.sort != WIDTHS for part in fixed.symbols(each)]
    written = {each for formula in (*hypotheses, *claims) for each in formula.free}
    symbols = [each for each in own if each in written or each in proposition.symbols or each.whole]
    sizes = sorted(size_names(*hypotheses, *claims, *symbols) | {each.name for each in written - set(own)})
    widths = [each for each in map(integer, sizes) if each not in symbols]
    ranges = [AtMost(number(1), each) for each in widths]
    for name, value in counts.items():
        ranges += [AtMost(number(value), integer(name)), AtMost(integer(name), number(value))]
    wholes = [each for each in symbols if each.whole]
    others = [each for each in symbols if not each.whole]
    return Proposition(
        tuple(claims), tuple(dict.fromkeys([*ranges, *hypotheses])), (*wholes, *widths, *others)
    )


def _places(term: Term) -> set[str]:
    """The whole numbers that say which member or which width a term is, or how many members it has."""
    names = indices_of(term.sort)
    if isinstance(term, WidthAt | Swapped) or (isinstance(term, Member) and is_ragged(term.family)):
        names |= {each.name for each in term.args[1].free}
    if isinstance(term.sort, Family) and is_ragged(term.sort) and term.sort.last:
        names |= term.sort.last.names
    return names


def _is_unrolled(fold: Fold) -> bool:
    return _is_placed(fold.variable, fold.body)


def _is_placed(index: Symbol, term: Term) -> bool:
    """Whether an index must be a number for the term to have an instance."""
    if index not in term.free:
        return False
    is_limit = isinstance(term, Fold) and index in term.first.free | term.last.free and _is_unrolled(term)
    return is_limit or index.name in _places(term) or any(_is_placed(index, arg) for arg in term.args)


_TRUE = AtMost(number(0), number(0))


def _conjuncts(formula: Term) -> Iterator[Term]:
    if isinstance(formula, And):
        for arg in formula.args:
            yield from _conjuncts(arg)
    elif formula is not _TRUE:
        yield formula


class _Fixed:
    """Rewrites terms at the `counts`. The `indices` of the folds that are written out become numbers."""

    def __init__(self, counts: Counts, indices: Counts) -> None:
        self.counts, self.indices = {**counts, **indices}, indices
        self._done: dict[Term, Term] = {}

    def __call__(self, term: Term) -> Term:
        if term not in self._done:
            self._done[term] = self._rewritten(term)
        return self._done[term]

    def symbols(self, symbol: Symbol) -> list[Symbol]:
        """Those that stand for it."""
        if not isinstance(family := symbol.sort, Family) or not is_ragged(family):
            return [Symbol(symbol.name, self._sort(symbol.sort))]
        if family.last is None:
            raise NoInstance("a family has no last member")
        return [self._member(symbol, index) for index in range(family.first, self._value(family.last) + 1)]

    def _rewritten(self, term: Term) -> Term:
        if isinstance(term, Symbol) and term.whole and term.name in self.indices:
            return number(self.indices[term.name])
        if not term.args:
            return term.resized(self._widths(term.sort))
        if isinstance(term, WidthAt):
            return integer(self._width(Width(repr(term.args[0]), Size.of(self._index(term.args[1])))))
        if isinstance(term, Member) and is_ragged(term.family):
            return self._of_family(term)
        if isinstance(term, Swapped):
            member, index, value = term.args
            return self(value if self._index(member.args[1]) == self._index(index) else member)
        if isinstance(term, Fold) and _is_unrolled(term):
            return self._unrolled(term)
        if isinstance(term, Mean):
            law, body = self(term.law), self._inside(term.variable)(term.body)
            for variable in reversed(self.symbols(term.variable)):
                body = Mean.over(variable, law, body)
            return body
        if isinstance(term, Lambda):
            return self._lambda(term)
        if isinstance(term, Onward) and _is_placed(term.variable, term.body):
            raise NoInstance("a hypothesis is on widths without end")
        if term.binds and not term.args[-1].args[0].numeric and not isinstance(term, OverReals):
            raise NoInstance("no rule writes out what binds this family")
        return term.rebuilt(*map(self, term.args))

    def _of_family(self, member: Member) -> Symbol:
        family, index = member.family, self._index(member.args[1])
        if family.last is None or not family.first <= index <= self._value(family.last):
            raise NoInstance("an index is out of range")
        return self._member(member.args[0], index)

    def _inside(self, variable: Symbol) -> "_Fixed":
        if variable.name not in self.counts:
            return self
        counts, indices = (
            {name: value for name, value in each.items() if name != variable.name}
            for each in (self.counts, self.indices)
        )
        return _Fixed(counts, indices)

    def _lambda(self, function: Lambda) -> Term:
        body = self._inside(function.variable)(function.body)
        if not (variables := self.symbols(function.variable)):
            raise NoInstance("a family has no members")
        for variable in reversed(variables):
            body = Lambda(variable, body)
        return body

    def _unrolled(self, fold: Fold) -> Term:
        first, last = self._index(fold.first), self._index(fold.last)
        parts = [
            _Fixed(self.counts, {**self.indices, fold.variable.name: index})(fold.body)
            for index in range(first, last + 1)
        ]
        if isinstance(fold, All):
            return And(*parts) if parts[1:] else parts[0] if parts else _TRUE
        if fold.is_ragged and first > last + 1:
            raise NoInstance("the ends of a product are out of order")
        shape = self._sort(fold.sort).shape
        if isinstance(fold, Sum):
            return total(parts) if parts else zero(shape)
        if isinstance(fold, Prod | Layers):
            return (
                reduce(Term.__mul__, parts[::-1] if isinstance(fold, Layers) else parts)
                if parts
                else eye(shape[0])
            )
        if not parts:
            raise NoInstance("an extreme is over no index")
        return (Max if isinstance(fold, Largest) else Min)(*parts) if parts[1:] else parts[0]

    def _member(self, family: Term, index: int) -> Symbol:
        sort = Real(family.shape).resized({INDEX: Size.of(index)})
        return Symbol(member_name(repr(family), index), self._sort(sort))

    def _sort(self, sort: Sort) -> Sort:
        return sort.resized(self._widths(sort))

    def _widths(self, sort: Sort) -> dict[str, Size]:
        return {width: Size.of(self._width(width)) for width in widths_of(sort)}

    def _width(self, width: Width) -> str:
        if (index := self._value(width.place)) < 0:
            raise NoInstance("an index is out of range")
        return member_name(width.letter, index)

    def _index(self, term: Term) -> int:
        if (size := term.as_size()) is None:
            raise NoInstance("a limit is not fixed")
        return self._value(size)

    def _value(self, size: Size) -> int:
        if not size.names <= self.counts.keys():
            raise NoInstance(f"{min(size.names - self.counts.keys())} has no value")
        return size.value(self.counts)
