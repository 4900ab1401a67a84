"""Recipes for a concrete function of the classes that the hypotheses name, as a table of free symbols."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..theory.operators import (
    Applied,
    Block,
    Convex,
    DiagonalMatrix,
    Equal,
    FunctionClass,
    Hadamard,
    InfinityNorm,
    Lipschitz,
    Max,
    Min,
    Minimizes,
    NonIncreasing,
    OneNorm,
    Slope,
    Smooth,
    StronglyConvex,
    Vec,
    eye,
    zero,
)
from ..theory.terms import ONE, SCALAR, Map, Size, Symbol, Term, number

if TYPE_CHECKING:
    from .recipes import Plan

STAIRS = Size.of(5)
COEFFICIENTS = Size.of(4)  # of a curve
_SHARPEST = number(1) / 100  # the least width of a ridge's joint
_TINY = number(1) / 10**9


@dataclass(frozen=True)
class _Ridge:
    direction: Term
    shift: Term
    weight: Term  # not negative
    flat: Term
    ramp: Term
    sign: int


@dataclass(frozen=True)
class _Function:
    quadratic: Term
    linear: Term
    constant: Term
    ridges: tuple[_Ridge, ...]

    @property
    def table(self) -> Term:
        size, nothing = self.linear.shape[0], number(0)
        rows = [
            [self.quadratic, self.linear, *[zero((size, ONE))] * 3],
            [zero((ONE, size)), self.constant, *[nothing] * 3],
            *([r.direction.T, r.shift, r.weight * r.sign, r.flat, r.ramp] for r in self.ridges),
        ]
        return Block.of(rows)

    def bend(self, sign: int) -> Term:
        """A rational bound on the Hessian's norm, where all ridges of one sign are at their steepest."""
        parts = (r.weight * sign * (r.direction * r.direction.T) for r in self.ridges if r.sign == sign)
        return InfinityNorm(sum(parts, self.quadratic))

    @property
    def steepness(self) -> Term:
        parts = (r.weight * (r.flat + r.ramp / 2) * OneNorm(r.direction) for r in self.ridges)
        return sum(parts, OneNorm(self.linear))

    def times(self, factor: Term) -> "_Function":
        ridges = tuple(replace(each, weight=factor * each.weight) for each in self.ridges)
        return _Function(factor * self.quadratic, factor * self.linear, self.constant, ridges)


def is_met(function: Term, fact: Term) -> bool:
    """Whether the recipe sees to a hypothesis."""
    if isinstance(fact, FunctionClass | Minimizes):
        return function not in {symbol for arg in fact.args[1:] for symbol in arg.free}
    if not isinstance(fact, Equal) or not isinstance(side := fact.args[0], Applied | Slope):
        return False
    return (
        function.scalar and side.args[0] is function and function not in side.args[1].free | fact.args[1].free
    )


def recipe(function: Symbol, facts: Sequence[Term], plan: "Plan", helpers: list[tuple[Term, Term]]) -> Term:
    """`helpers` takes the steps that must come before it."""
    assert isinstance(function.sort, Map)
    if not function.scalar:
        return plan.new((function.shape[0] * function.shape[1], COEFFICIENTS))
    classes = {fact.op: fact.args[-1] for fact in facts if isinstance(fact, FunctionClass)}
    if NonIncreasing in classes:
        start, places, drops = plan.new(SCALAR), plan.new((STAIRS, ONE)), plan.new((STAIRS, ONE))
        return Block.of([[start, number(0)], [places, Hadamard(drops, drops)]])

    def named(draft: _Function) -> Symbol:
        helpers.append((Symbol(f"{function.name}@{len(helpers)}", function.sort), draft.table))
        return helpers[-1][0]  # type: ignore[return-value]

    slopes = [(fact.args[1], zero(fact.args[1].shape)) for fact in facts if isinstance(fact, Minimizes)]
    is_convex = bool(slopes or classes.keys() & {Convex, StronglyConvex})
    slopes += _given(Slope, facts)
    rows, columns = function.sort.argument.shape
    draft = _drawn(rows * columns, plan, is_convex=is_convex, is_bounded=Lipschitz in classes)
    for point, _ in slopes[:1]:
        draft = replace(draft, linear=draft.linear - Vec(Slope(named(draft), point)))
    least = classes.get(StronglyConvex, number(0))
    draft = _fitted(draft, classes[Smooth] - least if Smooth in classes else None, classes.get(Lipschitz))
    draft = replace(draft, quadratic=draft.quadratic + least * eye(rows * columns))
    for point, value in slopes[:1]:
        draft = replace(draft, linear=draft.linear + Vec(value - least * point))
    for point, value in _given(Applied, facts)[:1]:
        draft = replace(draft, constant=draft.constant + value - Applied(named(draft), point))
    return draft.table


def _given(op: type[Term], facts: Sequence[Term]) -> list[tuple[Term, Term]]:
    """Points, each with the value or the gradient there."""
    return [
        (fact.args[0].args[1], fact.args[1]) for fact in facts if fact.op is Equal and fact.args[0].op is op
    ]


def _drawn(size: Size, plan: "Plan", *, is_convex: bool, is_bounded: bool) -> _Function:
    def ridge(sign: int) -> _Ridge:
        weight, flat = plan.new(SCALAR, "mask") * plan.new(SCALAR) ** 2, plan.new(SCALAR) ** 2
        ramp = Max(plan.new(SCALAR) ** 2 * plan.new(SCALAR, "mask"), _SHARPEST)
        return _Ridge(plan.new((size, ONE)), plan.new(SCALAR), weight, flat, ramp, sign)

    quadratic = zero((size, size))
    if not is_bounded:
        factor = plan.new((size, size))
        mask = DiagonalMatrix(plan.new((size, ONE), "mask"))
        quadratic = factor * mask * factor.T if is_convex else mask * (factor + factor.T) * mask
    ridges = tuple(map(ridge, (1, 1) if is_convex else (1, -1, 1)))
    return _Function(quadratic, plan.new((size, ONE)), plan.new(SCALAR), ridges)


def _fitted(draft: _Function, bend: Term | None, steepness: Term | None) -> _Function:
    """Scaled until it just meets its bounds."""
    factors = [bend / Max(draft.bend(1), draft.bend(-1), _TINY)] if bend else []
    factors += [steepness / Max(draft.steepness, _TINY)] if steepness else []
    if not factors:
        return draft
    return draft.times(Min(*factors) if factors[1:] else factors[0])
