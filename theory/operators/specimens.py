"""The concrete functions that stand for an abstract one at a case. Each is a table of numbers.

A staircase has two columns. Its first row has its value on the far left, and each other a place and a drop.

A curve is a polynomial. Each row has the coefficients of one entry, and the entries go column by column.

Any other function of d entries is ½ xᵀQx + bᵀx + c + Σ w h(aᵀx − s). Its table has d rows [Q b 0 0 0], a row
[0 c 0 0 0], and a row [aᵀ s w δ ε] for each ridge. The even function h is 0 at 0, and its second
derivative is 1 up to δ and falls evenly to 0 at δ + ε. So it is Huber's function with rounded joints.

`derivative` gives a value as a column, or a Hessian. Its order −1 is a primitive.
"""

import math
from typing import Any

from flint import fmpq, fmpq_mat

from ..exact import enclosures as en
from ..exact.enclosures import Scalar, Unclear, Undefined, Value
from ..terms import Term
from ..terms.contexts import Array, FloatCases

RIDGE_COLUMNS = 4  # beyond those of Q


def exact(function: Term, table: Value) -> Any:
    if not function.scalar:
        return Curve(table)
    return Staircase(table) if table.ncols() == 2 else Ridges(table)


def in_floats(function: Term, at: FloatCases) -> Any:
    table = at(function)
    if not function.scalar:
        return FloatCurve(table)
    return FloatStaircase(table) if table.shape[2] == 2 else FloatRidges(table, at)


class Staircase:
    def __init__(self, table: Value) -> None:
        (self.start, _), *self.steps = table.tolist()

    def derivative(self, order: int, point: Value) -> Value:
        x = point[0, 0]
        if order > 0:
            raise Undefined("a staircase is not differentiable")
        if order == 0:
            return en.matrix(
                [[self.start - sum(drop for place, drop in self.steps if en.sign(x - place) >= 0)]]
            )
        return en.matrix(
            [[self.start * x - sum(drop * en.larger(x - place, 0) for place, drop in self.steps)]]
        )


class FloatStaircase:
    def __init__(self, table: Array) -> None:
        self.start, self.places, self.drops = table[:, :1, :1], table[:, 1:, :1], table[:, 1:, 1:]

    def derivative(self, order: int, x: Array) -> Array:
        if order == -1:
            return self.start * x - (self.drops * (x - self.places).clip(min=0)).sum(1)[:, None]
        value = self.start - (self.drops * (x >= self.places)).sum(1)[:, None] + 0 * x
        return value * math.nan if order else value


class Curve:
    def __init__(self, table: Value) -> None:
        self.table = table

    def derivative(self, order: int, point: Value) -> Value:
        powers = [
            math.prod([point[0, 0]] * (k - order)) * math.perm(k, order) for k in range(self.table.ncols())
        ]
        return en.times(self.table, en.matrix([[power] for power in powers]))


class FloatCurve:
    def __init__(self, table: Array) -> None:
        self.table = table

    def derivative(self, order: int, t: Array) -> Array:
        degrees = range(order, self.table.shape[2])
        terms = (self.table[:, :, k : k + 1] * math.perm(k, order) * t ** (k - order) for k in degrees)
        return sum(terms, 0 * self.table[:, :, :1] * t)


class Ridges:
    def __init__(self, table: Value) -> None:
        rows, d = table.tolist(), table.ncols() - RIDGE_COLUMNS
        if d < 1 or len(rows) <= d or not en.is_exact(table):
            raise Undefined("a table is that of no function")
        self.quadratic, self.linear = (
            en.matrix([row[:d] for row in rows[:d]]),
            en.matrix([[row[d]] for row in rows[:d]]),
        )
        self.constant = rows[d][d]
        self.ridges = [(en.matrix([[a] for a in row[:d]]), *row[d:]) for row in rows[d + 1 :] if row[d + 1]]
        if self.quadratic != self.quadratic.transpose() or any(r[3] < 0 or r[4] <= 0 for r in self.ridges):
            raise Undefined("a table is that of no function")

    def derivative(self, order: int, point: Value) -> Value:
        x = en.matrix([[a] for a in point.transpose().entries()])
        if order < 0:
            raise Unclear("only a staircase has an exact integral")
        if x.nrows() != self.linear.nrows():
            raise Undefined("a function takes an argument of another shape")
        pull = en.times(self.quadratic, x)
        level = en.times(x.transpose(), en.plus(pull / 2, self.linear))[0, 0] + self.constant
        parts = [[en.matrix([[level]]), en.plus(pull, self.linear), self.quadratic][order]]
        for a, s, w, flat, ramp in self.ridges:
            u = en.times(a.transpose(), x)[0, 0] - s
            right, left = (_half_ridge(order, en.larger(side, fmpq()), flat, ramp) for side in (u, -u))
            height = [right + left, right - left, right + left - 1][order]
            parts.append(en.scaled([en.identity(1), a, a * a.transpose()][order], w * height))
        return en.plus(*parts)

    def bend(self, sign: int) -> Value:
        """A bound on the Hessian at all points: from above, or from below if the sign is −1."""
        return sum((a * a.transpose() * w for a, _, w, *_ in self.ridges if w * sign > 0), self.quadratic)

    def steepness(self) -> Scalar | None:
        """A bound on the gradient's length at all points, if it has one."""
        if self.quadratic != fmpq_mat(self.linear.nrows(), self.linear.nrows()):
            return None
        ridges = (
            abs(w) * (flat + ramp / 2) * sum(map(abs, a.entries())) for a, _, w, flat, ramp in self.ridges
        )
        return sum(map(abs, self.linear.entries())) + sum(ridges)


def _half_ridge(order: int, v: Scalar, flat: Scalar, ramp: Scalar) -> Scalar:
    """A derivative of h at a point that is not negative."""
    beyond, tail = en.larger(v - flat, fmpq()), en.larger(v - flat - ramp, fmpq())
    middle, r = v - beyond, beyond - tail
    if order == 0:
        return middle * middle / 2 + flat * r + r * r / 2 - r * r * r / (6 * ramp) + (flat + ramp / 2) * tail
    return middle + r - r * r / (2 * ramp) if order == 1 else 1 - r / ramp


class FloatRidges:
    def __init__(self, table: Array, at: FloatCases) -> None:
        self.xp, d = at.xp, table.shape[2] - RIDGE_COLUMNS
        self.quadratic, self.linear = table[:, :d, :d], table[:, :d, d : d + 1]
        self.constant, self.directions = table[:, d : d + 1, d : d + 1], table[:, d + 1 :, :d]
        self.shifts, self.weights, self.flats, self.ramps = (
            table[:, d + 1 :, k : k + 1] for k in range(d, d + 4)
        )

    def derivative(self, order: int, point: Array) -> Array:
        xp, x = self.xp, point.mT.reshape(len(point), -1, 1)
        u = self.directions @ x - self.shifts
        inner = xp.minimum(abs(u), self.flats)
        r = xp.minimum(abs(u) - inner, self.ramps)
        if order == 2:
            return self.quadratic + self.directions.mT @ (
                self.weights * (1 - r / self.ramps) * self.directions
            )
        slope = inner + r - r**2 / (2 * self.ramps)
        if order == 1:
            return self.quadratic @ x + self.linear + self.directions.mT @ (self.weights * xp.sign(u) * slope)
        height = inner**2 / 2 + inner * r + r**2 / 2 - r**3 / (6 * self.ramps) + slope * (abs(u) - inner - r)
        value = x.mT @ (self.quadratic @ x / 2 + self.linear) + self.constant + self.weights.mT @ height
        return value * math.nan if order else value

    def bend(self, sign: int) -> Array:
        weights = sign * (sign * self.weights).clip(min=0)
        return self.quadratic + self.directions.mT @ (weights * self.directions)

    def steepness(self) -> Array:
        reach = abs(self.weights) * (self.flats + self.ramps / 2) * abs(self.directions)
        bound = abs(self.linear).sum(1)[:, None] + reach.sum(1).sum(1)[:, None, None]
        return self.xp.where(abs(self.quadratic).sum(1).sum(1)[:, None, None] > 0, math.inf, bound)
