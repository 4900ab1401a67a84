"""Smaller goals from which a step follows: its parts that differ, or the terms of its sums and means.

Each rule is one that a reader takes without comment. All that is left after them goes to the kernel.
"""

from collections.abc import Iterator
from dataclasses import replace

from . import trees
from .bounds import by_bounds, by_extremes, by_triangle
from .chances import by_events
from .congruence import by_parts
from .goals import Goal, Reduction
from .linearity import IsRandom, factors, summands
from .notions import by_notions
from .termwise import by_ranges, by_terms, without_towers
from .trees import Node, product, total

_TURNED = {r"\ge": r"\le", r"\succeq": r"\preceq"}


def reductions(goal: Goal, is_random: IsRandom) -> Iterator[Reduction]:
    """Those that look into a part which the kernel sees as a whole, or sees with effort."""
    if not (plain := _turned(goal)):
        return
    yield from by_notions(plain)
    if plain.formula.text == "=":
        yield from by_ranges(plain)
    bare, signs = _without_common(plain)
    if (formula := without_towers(bare.formula)) != bare.formula:
        yield Reduction("By the tower property", [replace(bare, formula=formula), *signs])
    for rules in (
        by_terms(bare, is_random),
        by_parts(bare),
        by_extremes(bare),
        by_events(bare, is_random),
        by_bounds(bare),
    ):
        yield from (replace(each, goals=each.goals + signs) for each in rules)
    if plain.formula.text != "=":
        yield from by_ranges(plain)


def simplifications(goal: Goal) -> Iterator[Reduction]:
    """Those that only spare the prover work."""
    if not (plain := _turned(goal)):
        return
    bare, signs = _without_common(plain)
    yield from (replace(each, goals=each.goals + signs) for each in by_triangle(bare))
    if bare != plain:
        yield Reduction("What both sides share is put back", [bare, *signs])


def _turned(goal: Goal) -> Goal | None:
    """With the lesser side on the left. None if the relation is strict, as no rule keeps that."""
    sign, (left, right) = goal.formula.text, goal.formula.parts
    if sign in _TURNED:
        return goal.about(right, _TURNED[sign], left)
    return goal if sign in ("=", *_TURNED.values()) else None


def _apart(ours: list[Node], theirs: list[Node]) -> tuple[list[Node], list[Node], list[Node]]:
    """What only we have, what only they have, and what both have."""
    ours, theirs, shared = list(ours), list(theirs), []
    for part in list(ours):
        if part in theirs:
            ours.remove(part)
            theirs.remove(part)
            shared.append(part)
    return ours, theirs, shared


def _without_common(goal: Goal) -> tuple[Goal, list[Goal]]:
    """Without the summands and the factors of both sides, and with what these factors must meet."""
    sign, (left, right) = goal.formula.text, goal.formula.parts
    if left == right:
        return goal, []
    ours, theirs, shared = _apart(summands(left), summands(right))
    if shared:
        return _without_common(goal.about(total(ours), sign, total(theirs)))
    if left.kind == right.kind == "neg":
        return _without_common(goal.about(right.parts[0], sign, left.parts[0]))
    ours, theirs, shared = _apart(factors(left), factors(right))
    if sign == "=":  # matrices do not commute
        ours, theirs = _without_ends(factors(left), factors(right))
    if len(ours) == len(factors(left)) or (trees.DOT in (left.text, right.text) and len(ours + theirs) > 2):
        return goal, []
    bare, signs = _without_common(goal.about(product(ours), sign, product(theirs)))
    return bare, signs if sign == "=" else [*signs, *goal.signs(shared)]


def _without_ends(ours: list[Node], theirs: list[Node]) -> tuple[list[Node], list[Node]]:
    while ours and theirs and ours[0] == theirs[0]:
        ours, theirs = ours[1:], theirs[1:]
    while ours and theirs and ours[-1] == theirs[-1]:
        ours, theirs = ours[:-1], theirs[:-1]
    return ours, theirs
