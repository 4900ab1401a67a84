"""A probability gives way to a statement about the outcomes in its event."""

from collections.abc import Iterator
from dataclasses import replace

from . import trees
from .events import as_union, event_of, opposite
from .goals import Goal, Reduction
from .linearity import IsRandom, summands
from .operators import raw
from .spelling import tokens
from .termwise import outermost_means, terms_of
from .trees import NOTHING, UNIT, ZERO, Node, relation

MAX_EVENTS = 3  # whose probabilities are added


def by_events(goal: Goal, is_random: IsRandom) -> Iterator[Reduction]:
    sign, (chance, bound) = goal.formula.text, goal.formula.parts
    if sign == r"\le" and (union := as_union(chance)):
        yield Reduction("By the union bound", [goal.about(union, sign, bound)])
    if not (event := event_of(chance)):
        return
    others = [event_of(each) if each.parts[:1] == chance.parts[:1] else None for each in summands(bound)]
    if 0 < len(others) <= MAX_EVENTS and all(others):
        yield from _by_cover(goal, event, list(filter(None, others)))
    elif sign == r"\le":
        yield from _by_markov(goal, event, is_random)


def _on(goal: Goal, events: list[Node], formula: Node) -> Goal:
    """What holds on an event does not hold under a mean, so the means become symbols."""
    means = {x: raw(tokens(trees.latex(x))) for each in (formula, *events) for x in outermost_means(each)}
    given = (trees.replaced(each, means) for each in events)
    return replace(goal, formula=trees.replaced(formula, means), given=(*goal.given, *given))


def _by_cover(goal: Goal, event: Node, others: list[Node]) -> Iterator[Reduction]:
    """The event lies in the union of the others. For an equation, they are its disjoint parts."""
    outside = list(filter(None, map(opposite, others[:-1])))
    if len(outside) < len(others) - 1:
        return
    goals = [_on(goal, [event, *outside], others[-1])]
    if goal.formula.text == "=":
        goals += [_on(goal, [each], event) for each in others]
        goals += [_on(goal, [b], a) for at, a in enumerate(outside) for b in others[at + 1 :]]
    yield Reduction("The events are compared outcome by outcome", goals)


def _by_markov(goal: Goal, event: Node, is_random: IsRandom) -> Iterator[Reduction]:
    bound = goal.formula.parts[1]
    mean = next((each for each in outermost_means(bound) if each.parts[:2] == (NOTHING, NOTHING)), None)
    sides = terms_of(relation(UNIT, r"\le", bound), mean, is_random) if mean else None
    if sides and set(outermost_means(sides[2])) <= set(outermost_means(event)):
        goals = [_on(goal, [event], relation(*sides)), _on(goal, [], relation(ZERO, *sides[1:]))]
        yield Reduction("By Markov's inequality", goals)
