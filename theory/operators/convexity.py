"""When the form of a scalar shows that it is convex in a symbol, and that of a premise that its set is."""

from collections.abc import Iterable

from ..terms import Term, number
from . import arithmetic, calculus, classes, elementary, folds, functions, norms, regions, relations

Needs = list[Term] | None  # the formulas under which it is convex, or None if its form does not show that


def summands(term: Term) -> list[Term]:
    if isinstance(term, arithmetic.Add):
        return [part for arg in term.args for part in summands(arg)]
    return [term]


def is_affine(term: Term, variable: Term) -> bool:
    return calculus.degree(term, variable) <= 1


def _together(parts: Iterable[Needs]) -> Needs:
    found: list[Term] = []
    for needs in parts:
        if needs is None:
            return None
        found += needs
    return found


def convexity(term: Term, variable: Term) -> Needs:
    if is_affine(term, variable):
        return []
    match term:
        case arithmetic.Add(args=parts) | elementary.Max(args=parts) | elementary.Exp(args=parts):
            return _together(convexity(part, variable) for part in parts)
        case arithmetic.Mul(args=(c, x)) if c.scalar and variable not in c.free:
            return _together([[relations.positive(c)], convexity(x, variable)])
        case arithmetic.Mul(args=(x, c)) | arithmetic.Div(args=(x, c)) if c.scalar and variable not in c.free:
            return _together([[relations.positive(c)], convexity(x, variable)])
        case norms.Norm(args=(x,)) | elementary.Abs(args=(x,)) if is_affine(x, variable):
            return []
        case arithmetic.Pow(args=(x, exponent)) if (power := exponent.constant()) and power >= 1:
            if power % 2 == 0 and is_affine(x, variable):
                return []
            return convexity(x, variable) if isinstance(x, norms.Norm | elementary.Abs) else None
        case functions.Applied(args=(function, x)) if is_affine(x, variable):
            return [classes.Convex(function)]
        case folds.Sum() | folds.Largest() if variable not in term.first.free | term.last.free:
            if (needs := convexity(term.body, variable)) is not None:
                return [folds.All.over(term.variable, term.first, term.last, each) for each in needs]
    return None


def convex_premises(premises: Iterable[Term], variable: Term) -> Needs:
    return _together(_convex_premise(each, variable) for each in premises)


def _convex_premise(premise: Term, variable: Term) -> Needs:
    match premise:
        case regions.In(args=(x, region)) if x is variable and not region.args:
            return [regions.ConvexSet(region)]
        case relations.Equal(args=sides) | relations.Preceq(args=sides):
            return [] if all(is_affine(side, variable) for side in sides) else None
        case relations.Order(args=(low, high)) if is_affine(high, variable):
            return convexity(low, variable)
        case folds.All(first=first, last=last) if first is number(1) and variable not in last.free:
            return [] if _convex_premise(premise.body, variable) == [] else None
    return None
