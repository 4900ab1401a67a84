"""A bound from one iterate to the next, applied again and again down to the first."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from . import ranges, trees
from .instances import INDICES
from .linearity import factors, summands
from .scopes import Known
from .trees import UNIT, ZERO, Node, letters, negated, product, relation, total


def unrolled(goal: Node, known: Iterable[Known]) -> Iterator[Known]:
    """a_n ≤ cⁿ a_0 + d (1 − cⁿ)/(1 − c), from a_{t+1} ≤ c a_t + d, if the step has a_n, a_0 and a power."""
    if goal.text != r"\le" or not any(x.kind == "power" and letters(x.parts[1]) for x in trees.walk(goal)):
        return
    for each in (each for each in known if each.formula[:2] == ("relation", r"\le")):
        indices = _indices(each.formula.parts[0])
        if len(own := {x for index in indices for x in letters(index)}) != 1 or not own <= INDICES:
            continue
        if not ranges.confine(each.ranges, own, INDICES) and (found := _bound(goal, each.formula, min(own))):
            bound, rate = found
            yield replace(
                each, formula=bound, is_computed=True, needs=(*each.needs, relation(ZERO, r"\le", rate))
            )


def _indices(node: Node) -> list[Node]:
    labels = (x.parts[1] for x in trees.walk(node) if x.kind in ("below", "above"))
    return list(dict.fromkeys(x for x in labels if trees.linear(x) is not None))


def _bound(goal: Node, fact: Node, letter: str) -> tuple[Node, Node] | None:
    """With its rate c."""
    (later, right), index = fact.parts, trees.name(letter)
    earlier = trees.replaced(later, {index: total([index, negated(UNIT)])})
    carried = [factors(x) for x in summands(right) if letter in letters(x)]
    noise = [x for x in summands(right) if letter not in letters(x)]
    if len(carried) != 1 or carried[0][-1] != earlier or letter in letters(rate := product(carried[0][:-1])):
        return None
    shifts = {(trees.linear(x) or {})[""] for x in _indices(later) if letter in letters(x)}
    if len(shifts) != 1 or rate == UNIT:
        return None

    def member(place: Node) -> Node:
        return trees.replaced(later, {index: total([place, negated(Node("number", str(min(shifts))))])})

    last = next(
        (x for x in _indices(goal.parts[0]) if letters(x) and member(x) in trees.walk(goal.parts[0])), None
    )
    first = next((x for x in (ZERO, UNIT) if member(x) in trees.walk(goal.parts[1])), None)
    if not last or not first or min(shifts) < 0:
        return None
    power = Node("power", "", (rate, trees.as_index(total([last, negated(first)]))))
    series = Node("frac", "", (total([UNIT, negated(power)]), total([UNIT, negated(rate)])))
    value = total([product([power, member(first)]), *([product([total(noise), series])] if noise else [])])
    return relation(member(last), r"\le", value), rate
