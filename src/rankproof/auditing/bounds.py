"""A part gives way to a bound on it: an extreme, a norm, or a function of a mean."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product as pairs_of

from . import trees
from .goals import Goal, Reduction, body_like, is_fresh, is_linear
from .linearity import Occurrence, factors, occurrences, summands
from .trees import UNIT, Node, letters, negated, product, total, with_body

MAX_TRIANGLE = 4  # terms
_EXTREMES = (r"\max", r"\min")
_HALF = Node("frac", "", (UNIT, trees.TWO))


def _signed(goal: Goal) -> list[Occurrence]:
    """Those of the lesser side less the greater."""
    left, right = goal.formula.parts
    return list(occurrences(total([left, Node("neg", "", (right,))])))


def _put(goal: Goal, occurrence: Occurrence, value: Node) -> Goal | None:
    """With a value in the place of a part, which must stand there alone."""
    if sum(part == occurrence.node for part in trees.walk(goal.formula)) != 1:
        return None
    return replace(goal, formula=trees.replaced(goal.formula, {occurrence.node: value}))


def by_extremes(goal: Goal) -> Iterator[Reduction]:
    """A largest value is below a bound if each value is, and is above each value."""
    found = [each for each in _signed(goal) if each.node.kind == "binder" and each.node.text in _EXTREMES]
    sign, (left, right) = goal.formula.text, goal.formula.parts
    if sign == "=" and len(found) == 2 and found[0].node.text in _EXTREMES:
        halves = [goal.about(left, r"\le", right), goal.about(right, r"\le", left)]
        yield Reduction("Neither side is above the other", halves)
    if sign != r"\le":
        return
    bounded = [each for each in found if each.is_negated == (each.node.text == r"\min")]
    inner: Goal | None = goal
    if bounded and is_fresh(fold := bounded[0].node, goal):
        inner = _put(goal.inside(fold), bounded[0], fold.parts[-1])
    signs: list[Goal] = []
    for each in (each for each in found if each not in bounded):
        if any(part.text in _EXTREMES for x in each.cofactors for part in trees.walk(x)):
            return
        if inner and (value := _attained(each.node, inner)) and (simpler := _put(inner, each, value)):
            inner, signs = simpler, signs + inner.signs(each.cofactors)
    if inner and inner != goal:
        yield Reduction("An extreme is compared with its values", [inner, *signs])


def _attained(extreme: Node, goal: Goal) -> Node | None:
    """One of its values: at a variable that runs over the same range, or one that the goal has elsewhere."""
    for fold in reversed(goal.entered):
        if fold.text != r"\int" and (body := body_like(extreme, fold)):
            return body
    (variable, *others), body = extreme.parts[0].parts, extreme.parts[-1]
    if others or not trees.has_unstated_range(extreme) or re.fullmatch("[ijk]", variable.text):
        return None
    parts = set(trees.walk(goal.formula))
    if any(x.node == body for x in _signed(goal)):  # its variable stands free there
        return body
    taken = {variable.text, *(x for fold in goal.entered for x in letters(fold.parts[0]))}
    points = (x for x in trees.symbols(goal.formula) if x.kind != "call" and taken.isdisjoint(letters(x)))
    values = (trees.replaced(body, {variable: point}) for point in points)
    return next((x for x in values if x in parts and variable.text not in letters(x) and x != body), None)


def by_bounds(goal: Goal) -> Iterator[Reduction]:
    sign, (left, right) = goal.formula.text, goal.formula.parts
    if sign != r"\le":
        return
    is_root = left.kind == "power" and left.parts[1:] == right.parts[1:] == (_HALF,)
    is_rising = left.kind == "function" and left.text in (r"\log", r"\exp")
    if left[:2] == right[:2] and (is_root or is_rising):
        yield Reduction("The function is increasing", [goal.about(left.parts[0], sign, right.parts[0])])
    for each in _signed(goal):
        yield from _by_jensen(each, goal)
        yield from _by_concavity(each, goal)


def _by_jensen(occurrence: Occurrence, goal: Goal) -> Iterator[Reduction]:
    """A function of a mean, or a norm of a sum, gives way to the mean or the sum of its values."""
    node = occurrence.node
    if node.kind not in ("abs", "norm", "function", "power") or not (parts := factors(node.parts[0])):
        return
    *scales, fold = parts
    is_norm = node.kind == "abs" or (node.kind == "norm" and node.text in ("", "1", "2", "F", r"\infty"))
    is_submultiplicative = fold[:2] == ("binder", r"\prod") and is_norm and node.text in ("", "2", "F")
    if not (is_linear(fold, r"\le") or (is_submultiplicative and not scales)) or (
        bool(scales) if fold.kind == "mean" else not is_norm
    ):
        return
    if any(letters(each) & letters(fold.parts[0]) for each in scales):
        return
    value = node._replace(parts=(product([*scales, fold.parts[-1]]), *node.parts[1:]))
    exponent = node.parts[1] if node.kind == "power" else None
    if occurrence.is_negated:  # the logarithm of each outcome must be known to exist
        is_bound = exponent == _HALF or (node.text == r"\log" and value in trees.walk(goal.formula))
    else:
        is_bound = is_norm or node.text == r"\exp" or exponent == trees.TWO
    if is_bound and (simpler := _put(goal, occurrence, with_body(fold, value))):
        signs = goal.signs([*occurrence.cofactors, *([fold.parts[-1]] if exponent == _HALF else [])])
        yield Reduction(
            "By the triangle inequality" if is_norm else "By Jensen's inequality", [simpler, *signs]
        )


def _by_concavity(occurrence: Occurrence, goal: Goal) -> Iterator[Reduction]:
    """The mean of a root or a logarithm gives way to the root or the logarithm of the mean."""
    mean = occurrence.node
    if mean.kind != "mean" or occurrence.is_negated:
        return
    body = mean.parts[-1]
    if body[:2] == ("function", r"\log") or (body.kind == "power" and body.parts[1] == _HALF):
        value = body._replace(parts=(with_body(mean, body.parts[0]), *body.parts[1:]))
        if simpler := _put(goal, occurrence, value):
            yield Reduction("By Jensen's inequality", [simpler, *goal.signs(occurrence.cofactors)])


def by_triangle(goal: Goal) -> Iterator[Reduction]:
    """c‖x‖ ≤ a‖y‖ + b‖z‖, as cx is ±ay ± bz."""
    sign, (lesser, right) = goal.formula.text, goal.formula.parts
    *scales, left = factors(lesser) or [UNIT]
    terms = [factors(each) for each in summands(right)]
    if sign != r"\le" or left.kind not in ("norm", "abs") or not 1 < len(terms) <= MAX_TRIANGLE:
        return
    if left.text == "0" or not all(each and each[-1][:2] == left[:2] for each in terms):
        return
    vectors = [product([*each[:-1], each[-1].parts[0]]) for each in terms]
    signs = [sign for each in ([*scales, left], *terms) for sign in goal.signs(each[:-1])]
    for flips in pairs_of((False, True), repeat=len(terms)):
        parts = [negated(each) if flip else each for each, flip in zip(vectors, flips, strict=True)]
        whole = product([*scales, left.parts[0]])
        yield Reduction("By the triangle inequality", [goal.about(whole, "=", total(parts)), *signs])
