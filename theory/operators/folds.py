"""Sums, products, extremes and “for all” over the whole numbers from a first to a last."""

import math
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Self

from flint import fmpq_mat

from ..exact import enclosures as en
from ..terms import (
    FORMULA,
    ONE,
    REAL,
    Lambda,
    Operator,
    Real,
    Shape,
    Size,
    Sort,
    Symbol,
    Term,
    fresh,
    indices_of,
    number,
    substitute,
    walk,
)
from ..terms.contexts import Array, Change, ExactCase, FloatCases, NoDerivative, Page, Tightness
from ..terms.terms import OPERATORS, Fit, everywhere
from . import relations


class Binder(Operator, abstract=True):
    """An operator whose last argument is a lambda."""

    @property
    def function(self) -> Lambda:
        return self.args[-1]  # type: ignore[return-value]

    @property
    def variable(self) -> Symbol:
        return self.function.variable

    @property
    def body(self) -> Term:
        return self.function.body

    def body_at(self, value: Term) -> Term:
        return substitute(self.body, {self.variable: value})

    def need_lambda(self, fit: Fit) -> None:
        fit.need(isinstance(self.args[-1], Lambda), "it binds no symbol")


class Fold(Binder, abstract=True):
    arity = 3

    @classmethod
    def over(cls, variable: Term, first: Term, last: Term, body: Term) -> Self:
        return cls(first, last, Lambda(variable, body))

    @property
    def first(self) -> Term:
        return self.args[0]

    @property
    def last(self) -> Term:
        return self.args[1]

    @property
    def tightness(self) -> Tightness:
        return Tightness.OPEN

    def sort_of(self, fit: Fit) -> Sort:
        self.need_lambda(fit)
        fit.wholes(self.first, self.last, self.variable)
        return self.sort_of_body(fit)

    def sort_of_body(self, fit: Fit) -> Sort:
        raise NotImplementedError

    @property
    def is_ragged(self) -> bool:
        """Whether the shape of its body varies with the index."""
        return self.variable.name in indices_of(self.body.sort)

    def within(self, conditions: list[Term]) -> Iterator[Term]:
        index = self.variable
        sizes = {size for part in walk(self.body) for size in part.shape} if conditions else set()
        is_filled = self.first is number(1) and self.last.as_size() in sizes  # a size is at least 1
        if index in self.first.free | self.last.free:  # a limit then speaks of another index of that name
            index = fresh(index, self.first, self.last, *conditions)
            conditions = [substitute(each, {self.variable: index}) for each in conditions]
        known = relations.AtMost(self.first, index), relations.AtMost(index, self.last)
        for condition in conditions:
            if is_filled and index not in condition.free:
                yield condition
            elif condition not in known:
                yield All.over(index, self.first, self.last, condition)

    def between(self, page: Page) -> str:
        return rf"{page(self.first)} \le {page(self.variable)} \le {page(self.last)}"

    def limits(self, page: Page) -> str:
        return f"_{{{page(self.variable)}={page(self.first)}}}^{{{page(self.last)}}}"

    def exact_terms(self, at: ExactCase) -> list[en.Value]:
        return [inner(self.body) for inner in at.over(self.variable, self.first, self.last)]

    def float_terms(self, at: FloatCases, empty: Array) -> Array:
        return at.over(self.variable, self.first, self.last, lambda inner: inner(self.body), empty)

    def body_differential(self, d: Change) -> tuple[Symbol, Term, Term]:
        """The index, the body and its differential."""
        if d.varies(self.first, self.last):
            raise NoDerivative("a limit varies")
        index, body = d.clear_of(self.function)
        with d.apart() as needs:
            change = d(body)
        d.need(*(All.over(index, self.first, self.last, need) for need in needs))
        return index, body, change


class Sum(Fold):
    domain = everywhere

    def sort_of_body(self, fit: Fit) -> Sort:
        fit.need(not self.is_ragged, "the terms of a sum must have one shape")
        return Real(fit.alike(self.body))

    def latex(self, page: Page) -> str:
        return rf"\sum{self.limits(page)} {page.held(self.body, Tightness.OPEN)}"

    def exact(self, at: ExactCase) -> en.Value:
        return en.plus(fmpq_mat(*at.shape(self)), *self.exact_terms(at))

    def floats(self, at: FloatCases) -> Array:
        value = at.xp.sum(self.float_terms(at, at.array(0.0)), 1)
        return at.unless(at.xp.isinf(value), value)

    def differential(self, d: Change) -> Term:
        index, _, change = self.body_differential(d)
        return Sum.over(index, self.first, self.last, change)

    def degree(self, of: Callable[[Term], float]) -> float:
        return math.inf if of(self.first) or of(self.last) else of(self.body)


class Product(Fold, abstract=True):
    """Its factors are square, or their widths fit from each index to the next."""

    def ends(self, fit: Fit, shape: Shape) -> Shape:
        """The outer sizes of the first factor and of the last, where `shape` has those of each factor."""
        if not self.is_ragged:
            return fit.square(self.body)
        fit.numeric(self.body)
        name, (before, after) = self.variable.name, shape
        first, last = self.first.as_size(), self.last.as_size()
        fit.need(first and last, "the index of a width is a sum of whole numbers")
        assert first is not None
        assert last is not None
        fit.conform(
            after, before.replace({name: Size.of(name) + ONE}), "the widths of its factors do not fit"
        )
        return before.replace({name: first}), after.replace({name: last})

    def _fitting(self) -> Iterator[Term]:
        """With no factors it is the identity, if its ends are one layer."""
        if self.is_ragged:
            yield relations.AtMost(self.first, self.last + 1)


class Prod(Product):
    """The first factor stands on the left."""

    domain = Product._fitting

    def sort_of_body(self, fit: Fit) -> Sort:
        return Real(self.ends(fit, self.body.shape))

    def latex(self, page: Page) -> str:
        return rf"\prod{self.limits(page)} {page.held(self.body, Tightness.APPLIED)}"

    def exact(self, at: ExactCase) -> en.Value:
        return reduce(en.times, self.exact_terms(at), en.identity(at.shape(self)[0]))

    def floats(self, at: FloatCases) -> Array:
        parts = self.float_terms(at, at.eye(at.shape(self)[0]))
        if self.scalar:
            return parts.prod(1)
        return reduce(at.xp.matmul, (parts[:, k] for k in range(parts.shape[1])))

    def differential(self, d: Change) -> Term:
        index, body, change = self.body_differential(d)
        k = fresh(index, self, change)
        before, after = Prod.over(index, self.first, k - 1, body), Prod.over(index, k + 1, self.last, body)
        return Sum.over(k, self.first, self.last, before * substitute(change, {index: k}) * after)


class Layers(Product):
    """A product whose last factor stands on the left, as the layers of a network do."""

    domain = Product._fitting

    def sort_of_body(self, fit: Fit) -> Sort:
        rows, columns = self.body.shape
        first, last = self.ends(fit, (columns, rows))
        return Real((last, first) if self.is_ragged else (first, last))

    @property
    def _has_dots(self) -> bool:
        """Whether it is the product of a family's members, from some count down to the first."""
        last = self.last.as_size()
        is_counted = (
            self.first is number(1) and last is not None and last.degree == 1 and last.parts[0][1] == 1
        )
        return is_counted and self.body.op is OPERATORS["Member"] and self.body.args[1] is self.variable

    @property
    def tightness(self) -> Tightness:
        return Tightness.TENSOR if self._has_dots else Tightness.OPEN

    def latex(self, page: Page) -> str:
        if self._has_dots:
            return rf"{page(self.body_at(self.last))} \cdots {page(self.body_at(self.first))}"
        limits = rf"_{{{page(self.variable)} = {page(self.last)} \downarrow {page(self.first)}}}"
        return rf"\prod{limits} {page.held(self.body, Tightness.APPLIED)}"

    def exact(self, at: ExactCase) -> en.Value:
        return reduce(en.times, self.exact_terms(at)[::-1], en.identity(at.shape(self)[0]))

    def floats(self, at: FloatCases) -> Array:
        parts = self.float_terms(at, at.eye(at.shape(self)[0]))
        return reduce(lambda below, layer: layer @ below, (parts[:, k] for k in range(parts.shape[1])))

    def differential(self, d: Change) -> Term:
        index, body, change = self.body_differential(d)
        k = fresh(index, self, change)
        above, below = Layers.over(index, k + 1, self.last, body), Layers.over(index, self.first, k - 1, body)
        return Sum.over(k, self.first, self.last, above * substitute(change, {index: k}) * below)


class Extreme(Fold, abstract=True):
    word: str
    direction: int

    def sort_of_body(self, fit: Fit) -> Sort:
        fit.scalars(self.body)
        return REAL

    def latex(self, page: Page) -> str:
        return f"{self.word}_{{{self.between(page)}}} {page.held(self.body, Tightness.APPLIED)}"

    def exact(self, at: ExactCase) -> en.Scalar:
        return en.extreme([part[0, 0] for part in self.exact_terms(at)], self.direction)

    def floats(self, at: FloatCases) -> Array:
        parts = self.float_terms(at, at.array(-self.direction * math.inf))
        value = self.direction * at.xp.amax(self.direction * parts, 1)
        return at.unless(at.xp.isinf(value), value)


class Largest(Extreme):
    word, direction = r"\max", 1

    def domain(self) -> Iterator[Term]:
        yield relations.AtMost(self.first, self.last)


class Least(Extreme):
    word, direction = r"\min", -1

    def domain(self) -> Iterator[Term]:
        yield relations.AtMost(self.first, self.last)


class All(Fold):
    domain = everywhere

    def sort_of_body(self, fit: Fit) -> Sort:
        fit.need(self.body.sort == FORMULA, "only a relation holds for all values")
        return FORMULA

    @property
    def is_owed(self) -> bool:
        return self.body.is_owed

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        """The outer range comes first, as an inner one may depend on it."""
        ranges, body = [self.between(page)], self.body
        while isinstance(body, All):
            ranges.append(body.between(page))
            body = body.body
        return r" \text{ for all } ".join([page(body), *ranges])

    def exact(self, at: ExactCase) -> bool | None:
        truths = [inner.truth(self.body) for inner in at.over(self.variable, self.first, self.last)]
        return relations.joined(truths, decisive=False)
