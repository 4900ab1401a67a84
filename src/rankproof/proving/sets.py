"""State what projections and subgradients give at a goal's points."""

import itertools
from typing import TYPE_CHECKING

from ..theory.classical.sets import PROJECTIONS, SUBGRADIENTS
from ..theory.operators import (
    AtMost,
    ConvexSet,
    FrobeniusNorm,
    In,
    Lipschitz,
    Projection,
    StronglyConvex,
    Subgradient,
    eye,
    is_euclidean,
    positive,
)
from ..theory.terms import ONE, Term, number
from . import functions, quantified
from .forms import closed_parts, opened

if TYPE_CHECKING:
    from .prover import Prover

_LIES_IN, _NEAREST, _OBTUSE = PROJECTIONS
_PLANE, _, _PARABOLA, _BOUNDED, _ = SUBGRADIENTS


def _state(prover: "Prover", name: str, **values: Term) -> None:
    if prover.is_new((name, *values.values())) and (formula := quantified.cited(prover, name, 1, **values)):
        prover.state(formula)


def _members(prover: "Prover", region: Term) -> list[Term]:
    facts = (each for each in prover.known() if isinstance(each, In) and each.args[1] is region)
    return [each.args[0] for each in facts][: quantified.MAX_POINTS]


def of_projections(prover: "Prover", goal: Term) -> None:
    projections = [
        part.args for part in closed_parts(goal) if isinstance(part, Projection) and part.shape[1] == ONE
    ]
    for region, x in projections:
        _state(prover, _LIES_IN, C=region, x=x)
    for region, x in projections:
        name = _OBTUSE if prover.proof.theorem(ConvexSet(region)) else _NEAREST
        for y in _members(prover, region):
            if y is not Projection(region, x):
                _state(prover, name, C=region, x=x, y=y)


def by_nonexpansion(prover: "Prover", goal: Term, depth: int) -> bool:
    """On the lesser side, a distance between projections is at most that between the points themselves."""
    angles = [each for each in prover.known(stated=True) if each.op is AtMost and _projections(each)]
    for length in (part for part in closed_parts(goal.args[0]) if is_euclidean(part) and _projections(part)):
        longer = opened(length, {each: each.args[1] for each in _projections(length)})
        weaker = AtMost(opened(goal.args[0], {length: longer}), goal.args[1])
        if not prover.samples.allow(weaker):
            continue
        moved = longer.args[0] - length.args[0]
        square, shorter = positive(FrobeniusNorm(moved) ** 2), AtMost(length**2, longer**2)
        prover.proof.squares(square, [(number(1), moved, eye(moved.shape[0]))])
        prover.proof.arithmetic(shorter, [square, *angles])
        return prover.establish(weaker, depth) and prover.directly(goal, depth, shorter, weaker)
    return False


def _projections(term: Term) -> list[Term]:
    return [part for part in closed_parts(term) if isinstance(part, Projection)]


def of_subgradients(prover: "Prover", goal: Term) -> None:
    known = prover.known(stated=True)
    for f, x, g in (each.args for each in known if isinstance(each, Subgradient)):
        constants = {
            each.op: each.args[1]
            for each in known
            if each.op in (Lipschitz, StronglyConvex) and each.args[0] is f
        }
        if Lipschitz in constants:
            _state(prover, _BOUNDED, f=f, x=x, g=g, G=constants[Lipschitz])
        others = [each.args[1] for each in known if isinstance(each, Subgradient) and each.args[0] is f]
        for y in dict.fromkeys([*functions.points_of(prover, goal).get(f, []), *others]):
            if y is not x and StronglyConvex in constants:
                _state(prover, _PARABOLA, f=f, x=x, g=g, y=y, mu=constants[StronglyConvex])
            elif y is not x:
                _state(prover, _PLANE, f=f, x=x, g=g, y=y)


def as_member(prover: "Prover", goal: Term, depth: int) -> bool:
    """A projection lies in its set, and so does a point between two members of a convex one."""
    point, region = goal.args
    if isinstance(point, Projection):
        return bool(quantified.cited(prover, _LIES_IN, depth - 1, C=region, x=point.args[1]))
    for x, y in itertools.combinations(_members(prover, region), 2):
        if (shares := functions.shares(prover, [x, y], [point])) and quantified.cited(
            prover,
            "The definition of a convex set",
            depth - 1,
            C=region,
            x=x,
            y=y,
            s=shares[0],
            t=shares[1],
        ):
            return True
    return False
