"""Laws of which nothing is assumed, and the law of independent columns.

Symbols that depend on each other form a chain, in which each has its law given those before it.
"""

import itertools
import math
from collections.abc import Iterator

from ..exact import enclosures as en
from ..terms import (
    ONE,
    SCALAR,
    Distribution,
    Lambda,
    Outcomes,
    Shape,
    Sort,
    Symbol,
    Term,
    number,
    size_term,
    substitute,
)
from ..terms.contexts import Array, ExactCase, FloatCases, Page
from ..terms.terms import Fit, everywhere
from . import entries, folds
from .laws import MAX_OUTCOMES, Law, Weighted

_MAX_FLOAT_OUTCOMES = 5000


class Abstract(Law, abstract=True):
    """Its first argument is its table. By Richter's theorem a finite law has the same means."""

    moments, finite, is_abstract = 0, True, True

    def serves(self, shape: Shape, fit: Fit) -> bool:
        return all(map(fit.same, self.shape, shape))

    def need_tables(self, fit: Fit, *tables: Term) -> None:
        fit.need(
            all(isinstance(t, Symbol) and isinstance(t.sort, Outcomes) for t in tables), "it lacks its table"
        )

    def latex(self, page: Page) -> str:
        return page(self.args[0])

    def stated(self, page: Page, x: Term) -> str:
        return rf"{page(x)} \text{{ random}}"


def _normalized(rows: list[tuple[en.Value, en.Scalar]]) -> Weighted:
    if not (whole := sum(weight for _, weight in rows)):
        raise en.Undefined("it conditions on what never happens")
    return ((value, weight / whole) for value, weight in rows if weight)


class Arbitrary(Abstract):
    """After its table come the table and the value of each given symbol. Like rows go together."""

    arity, domain = None, everywhere

    @property
    def given(self) -> list[tuple[Term, Term]]:
        return list(zip(self.args[1::2], self.args[2::2], strict=True))

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(len(self.args) % 2, "a value lacks its table")
        self.need_tables(fit, self.args[0], *self.args[1::2])
        for table, value in self.given:
            fit.need(value.numeric and all(map(fit.same, table.shape, value.shape)), "a value does not fit")
        return Distribution(self.args[0].shape)

    def outcomes(self, at: ExactCase, shape: tuple[int, int], degree: float) -> Weighted:
        rows = dict(enumerate(at(self.args[0]).tolist()))
        for table, value in self.given:
            others = at(table).tolist()
            rows = {
                k: row for k, row in rows.items() if k < len(others) and others[k][1:] == at(value).entries()
            }
        return _normalized([(en.reshaped(row[1:], shape), row[0]) for row in rows.values()])

    def quadrature(self, at: FloatCases, shape: tuple[int, int], degree: float) -> tuple[Array, Array]:
        own = at(self.args[0])
        weights = own[:, :, :1]
        for table, value in self.given:
            flat = at(value).reshape(len(at(value)), 1, -1)
            weights = weights * (at(table)[:, :, 1:] == flat).all(2)[:, :, None]
        return own[:, :, 1:].reshape(len(own), -1, *shape), (weights / weights.sum(1)[:, None])[..., None]


class Marginal(Abstract):
    """The law of one column of its table's values, or of one entry if they are vectors."""

    arity = 2

    @property
    def _is_of_entries(self) -> bool:
        return self.args[0].shape[1] == ONE

    def sort_of(self, fit: Fit) -> Sort:
        self.need_tables(fit, self.args[0])
        fit.wholes(self.args[1])
        return Distribution(SCALAR if self._is_of_entries else (self.args[0].shape[0], ONE))

    def domain(self) -> Iterator[Term]:
        return entries.in_range(self.args[1], size_term(self.args[0].shape[not self._is_of_entries]))

    def outcomes(self, at: ExactCase, shape: tuple[int, int], degree: float) -> Weighted:
        count = math.prod(at.shape(self.args[0])) // shape[0]
        place = en.item(list(range(count)), at.whole(self.args[1]))
        return _normalized(
            [(en.reshaped(row[1 + place :: count], shape), row[0]) for row in at(self.args[0]).tolist()]
        )

    def quadrature(self, at: FloatCases, shape: tuple[int, int], degree: float) -> tuple[Array, Array]:
        table = at(self.args[0])
        by_column = table[:, :, 1:].reshape(len(table), table.shape[1] * shape[0], -1).mT
        values = at.row(by_column, at(self.args[1])).reshape(-1, table.shape[1], *shape)
        return values, (table[:, :, :1] / table[:, :, :1].sum(1)[:, None])[..., None]


class Columns(Law):
    """Independent vectors side by side, or scalars one below the other: their count, and the law of each."""

    arity, domain = 2, everywhere

    @property
    def each(self) -> Law:
        return self.args[1].args[1]  # type: ignore[return-value]

    @property
    def index(self) -> Term:
        return self.args[1].args[0]

    def law_at(self, place: Term) -> Law:
        return substitute(self.each, {self.index: place})  # type: ignore[return-value]

    def sort_of(self, fit: Fit) -> Sort:
        count, function = self.args[0].as_size(), self.args[1]
        is_family = isinstance(function, Lambda) and self.index.whole and isinstance(self.each, Law)
        fit.need(count and is_family and self.each.shape[1] == ONE, "it is no family of laws of vectors")
        assert count is not None
        return Distribution((count, ONE) if self.each.scalar else (self.each.shape[0], count))

    @property
    def moments(self) -> float:  # type: ignore[override]
        return self.each.moments

    @property
    def finite(self) -> bool:  # type: ignore[override]
        return self.each.finite

    @property
    def is_abstract(self) -> bool:  # type: ignore[override]
        return self.each.is_abstract

    def within(self, conditions: list[Term]) -> Iterator[Term]:
        known = list(entries.in_range(self.index, self.args[0]))
        for condition in conditions:
            if self.index not in condition.free:
                yield condition
            elif condition not in known:
                yield folds.All.over(self.index, number(1), self.args[0], condition)

    def serves(self, shape: Shape, fit: Fit) -> bool:
        return all(map(fit.same, self.shape, shape))

    def latex(self, page: Page) -> str:
        return page(self.each)

    def stated(self, page: Page, x: Term) -> str:
        member = page(
            entries.Entry(x, self.index, number(1)) if self.each.scalar else entries.Column(x, self.index)
        )
        if not self.is_abstract:
            return rf"{member} \sim {page(self.each)}"
        return member + (r" \text{ independent}" if self.index in self.each.free else r" \text{ i.i.d.}")

    def _laws(self, shape: tuple[int, int]) -> tuple[list[Law], tuple[int, int]]:
        count, own = (shape[0], (1, 1)) if self.each.scalar else (shape[1], (shape[0], 1))
        return [self.law_at(number(k + 1)) for k in range(count)], own

    def outcomes(self, at: ExactCase, shape: tuple[int, int], degree: float) -> Weighted:
        laws, own = self._laws(shape)
        rules = [list(law.checked_outcomes(at, own, degree)) for law in laws]
        if math.prod(map(len, rules)) > MAX_OUTCOMES:
            raise en.Unclear("it has too many outcomes")
        for drawn in itertools.product(*rules):
            rows = en.matrix([value.entries() for value, _ in drawn])
            yield rows if self.each.scalar else rows.transpose(), math.prod(weight for _, weight in drawn)

    def quadrature(self, at: FloatCases, shape: tuple[int, int], degree: float) -> tuple[Array, Array]:
        if max(shape) > math.log2(_MAX_FLOAT_OUTCOMES):
            return at.unknown()
        laws, own = self._laws(shape)
        rules = [law.quadrature(at, own, degree) for law in laws]
        counts = [values.shape[1] for values, _ in rules]
        if math.prod(counts) > _MAX_FLOAT_OUTCOMES:
            return at.unknown()
        at.afford(math.prod(counts) * math.prod(shape))
        picks = list(map(list, zip(*itertools.product(*map(range, counts)), strict=True)))
        columns = [at.full(values)[:, pick] for (values, _), pick in zip(rules, picks, strict=True)]
        weights = math.prod(weights[:, pick] for (_, weights), pick in zip(rules, picks, strict=True))
        return at.xp.concat(columns, axis=2 if self.each.scalar else 3), weights
