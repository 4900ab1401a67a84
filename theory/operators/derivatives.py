"""Derivatives at a point. The entries of the variable vary independently."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from ..exact import enclosures as en
from ..terms import (
    ONE,
    Lambda,
    Real,
    Shape,
    Sort,
    Symbol,
    Term,
    fresh,
    integer,
    number,
    size_term,
    substitute,
)
from ..terms.contexts import Array, Change, ExactCase, FloatCases, NoDerivative, Page, Tightness
from ..terms.terms import Fit, everywhere
from . import calculus, entries, matrices
from .folds import Binder, Sum


@dataclass(frozen=True)
class Along:
    """A derivative as a scalar that is linear in each of some new symbols, where its `needs` hold."""

    directions: tuple[Symbol, ...]
    change: Term
    needs: tuple[Term, ...]


def over_entries(shape: Shape, body: Callable[[Term, Term], Term], *others: Term) -> Term:
    """The sum of a term over all rows and columns, whose indices have no name that the others have."""
    i = fresh(integer("i"), *others)
    j = fresh(integer("j"), i, *others)
    term = body(number(1) if shape[0] == ONE else i, number(1) if shape[1] == ONE else j)
    for index, size in ((j, shape[1]), (i, shape[0])):
        if size != ONE:
            term = Sum.over(index, number(1), size_term(size), term)
    return term


def float_slopes(
    at: FloatCases, variable: Term, point: Array, body: Callable[[FloatCases], Array], step: float
) -> Array:
    """Central differences of the fourth order, for each entry of the variable along a second axis."""
    rows, columns = at.shape(variable)
    at.afford(4 * (rows * columns) ** 2)
    point, length = at.full(point), at.full(at.length(point))
    steps = (step * at.xp.where(length < 1e-100, 1.0, length))[:, None]
    units = at.eye(rows * columns).reshape(1, -1, 1, rows, columns)
    moves = (units * at.array([1, -1, 2, -2]).reshape(1, 1, 4, 1, 1)).reshape(1, -1, rows, columns)
    values = at.varied(variable, point[:, None] + steps * moves, body)
    values = values.reshape(at.count, rows * columns, 4, *values.shape[2:])
    return (values * at.array([8, -8, -1, 1]).reshape(1, 1, 4, 1, 1)).sum(2) / (12 * steps)


class Derivative(Binder, abstract=True):
    arity = 2
    order: int

    @classmethod
    def of(cls, variable: Term, body: Term, point: Term | None = None) -> Self:
        return cls(point or variable, Lambda(variable, body))

    @property
    def point(self) -> Term:
        return self.args[0]

    def shape_of_variable(self, fit: Fit) -> Shape:
        self.need_lambda(fit)
        fit.need(self.body.numeric and self.body.scalar, "only a scalar has a gradient")
        fit.need(not self.variable.whole, "a gradient is taken in a real variable")
        return fit.alike(self.variable, self.point)

    def within(self, conditions: list[Term]) -> list[Term]:
        return [substitute(condition, {self.variable: self.point}) for condition in conditions]

    def along(self, *others: Term) -> Along:
        """The directions have no name that this term or the others have."""
        directions: list[Symbol] = []
        change, needs = self.body, []
        for _ in range(self.order):
            direction, change, more = calculus.differential(change, self.variable, self, *directions, *others)
            directions.append(direction)
            needs += more
        at_point = {self.variable: self.point}
        return Along(
            tuple(directions),
            substitute(change, at_point),
            tuple(dict.fromkeys(substitute(need, at_point) for need in needs)),
        )

    def paired(self, value: Term, directions: tuple[Symbol, ...]) -> Term:
        """What the change along the directions is, if the derivative is `value`."""
        raise NotImplementedError

    def placed(self, i: Term, j: Term) -> tuple[Term, ...]:
        """The directions along which the change is the entry in row i and column j."""
        raise NotImplementedError

    def _entry(self, along: Along, i: Term, j: Term) -> Term:
        return substitute(along.change, dict(zip(along.directions, self.placed(i, j), strict=True)))

    @property
    def tightness(self) -> Tightness:
        return Tightness.OPEN if self.point is self.variable else Tightness.ATOM

    def latex(self, page: Page) -> str:
        power = f"^{self.order}" if self.order > 1 else ""
        text = rf"\nabla{power}_{{{self.variable.name}}} {page.fenced(page(self.body))}"
        if self.point is self.variable:
            return text
        return rf"\left(\left. {text} \right|_{{{self.variable.name} = {page(self.point)}}}\right)"

    def exact(self, at: ExactCase) -> en.Value:
        at.where({self.variable: at(self.point)})(self.body)
        try:
            along = self.along()
        except NoDerivative as error:
            raise en.Unclear(str(error)) from None
        if not all(map(at.truth, along.needs)):
            raise en.Unclear("the chain rule does not apply here")
        return self.exact_along(at, along)

    def exact_along(self, at: ExactCase, along: Along) -> en.Value:
        def entry(i: int, j: int) -> en.Scalar:
            units = map(at, self.placed(number(i + 1), number(j + 1)))
            return at.where(dict(zip(along.directions, units, strict=True))).number(along.change)

        rows, columns = at.shape(self)
        return en.matrix([[entry(i, j) for j in range(columns)] for i in range(rows)])

    def differential(self, d: Change) -> Term:
        along = self.along()
        d.need(*along.needs)
        return d(self.written_out(along))

    def written_out(self, along: Along) -> Term:
        """The derivative without the operator, where the needs hold."""

        def placed(i: Term, j: Term) -> Term:
            return self._entry(along, i, j) * entries.unit(self.shape, i, j)

        return over_entries(self.shape, placed, along.change)

    def degree(self, of: Callable[[Term], float]) -> float:
        return math.inf if self.point is not self.variable and of(self.point) else of(self.body)


class Gradient(Derivative):
    """In the shape of its variable."""

    order, domain = 1, everywhere

    def sort_of(self, fit: Fit) -> Sort:
        return Real(self.shape_of_variable(fit))

    def paired(self, value: Term, directions: tuple[Symbol, ...]) -> Term:
        return matrices.InnerProduct(value, *directions)

    def placed(self, i: Term, j: Term) -> tuple[Term, ...]:
        return (entries.unit(self.shape, i, j),)

    def floats(self, at: FloatCases) -> Array:
        slopes = float_slopes(at, self.variable, at(self.point), lambda inner: inner(self.body), 1e-4)
        return slopes.reshape(-1, *at.shape(self))


class Hessian(Derivative):
    """In a scalar or a vector."""

    order, domain = 2, everywhere

    def sort_of(self, fit: Fit) -> Sort:
        rows, columns = self.shape_of_variable(fit)
        fit.need(columns == ONE, "a Hessian is taken in a scalar or a vector")
        return Real((rows, rows))

    def paired(self, value: Term, directions: tuple[Symbol, ...]) -> Term:
        return matrices.InnerProduct(directions[0], value * directions[1])

    def placed(self, i: Term, j: Term) -> tuple[Term, ...]:
        return tuple(entries.unit(self.variable.shape, index, number(1)) for index in (i, j))

    def floats(self, at: FloatCases) -> Array:
        def gradient(inner: FloatCases) -> Array:
            return float_slopes(inner, self.variable, inner(self.variable), lambda a: a(self.body), 1e-3)[
                ..., 0
            ]

        return float_slopes(at, self.variable, at(self.point), gradient, 1e-3)[..., 0]


class Rate(Derivative):
    """Of a vector or a matrix, in a scalar."""

    order, domain = 1, everywhere

    def sort_of(self, fit: Fit) -> Sort:
        self.need_lambda(fit)
        fit.scalars(self.variable, self.point, problem="only a scalar has a gradient")
        fit.need(
            not self.variable.whole and not self.body.scalar, "a rate is of a matrix, in a real variable"
        )
        return Real(fit.alike(self.body))

    def paired(self, value: Term, directions: tuple[Symbol, ...]) -> Term:
        return directions[0] * value

    def latex(self, page: Page) -> str:
        return (
            super()
            .latex(page)
            .replace(
                rf"\nabla_{{{self.variable.name}}}", rf"\frac{{\partial}}{{\partial {self.variable.name}}}", 1
            )
        )

    def exact_along(self, at: ExactCase, along: Along) -> en.Value:
        return at.where({along.directions[0]: en.identity(1)})(along.change)

    def written_out(self, along: Along) -> Term:
        return substitute(along.change, {along.directions[0]: number(1)})

    def floats(self, at: FloatCases) -> Array:
        return float_slopes(at, self.variable, at(self.point), lambda inner: inner(self.body), 1e-4)[:, 0]
