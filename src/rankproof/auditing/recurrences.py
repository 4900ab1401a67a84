"""A bound from one iterate to the next, applied again and again down to the first."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from . import ranges, trees
from .instances import INDICES
from .linearity import factors, summands
from .randomness import PARAMETERS
from .scopes import Known
from .trees import NOTHING, TWO, UNIT, ZERO, Node, letters, negated, product, relation, total


class _Contraction(NamedTuple):
    """a_{t+1} ≤ c a_t + d, perhaps with a mean over the last step on its left."""

    member: Node  # a_t
    time: Node
    rate: Node
    noise: list[Node]
    is_averaged: bool
    lag: int  # 1 if it is written as a_t ≤ c a_{t−1}

    def at(self, place: Node) -> Node:
        return trees.replaced(self.member, {self.time: place})

    def mean_at(self, place: Node) -> Node:
        return Node("mean", "", (NOTHING, NOTHING, self.at(place))) if self.is_averaged else self.at(place)

    @property
    def needs(self) -> tuple[Node, ...]:
        """A length that is at most a negative multiple of the one before is 0 throughout."""
        size = self.member.parts[-1] if self.member.kind == "mean" else self.member
        is_length = size.kind in ("norm", "abs") or (size.kind == "power" and size.parts[1] == TWO)
        return () if is_length and not self.noise else (relation(ZERO, r"\le", self.rate),)


def unrolled(goal: Node, known: Iterable[Known]) -> Iterator[Known]:
    """a_n ≤ cⁿ a_0 + d (1 − cⁿ)/(1 − c), if the step has a_n, a_0 and a power."""
    if goal.text != r"\le" or not any(x.kind == "power" and letters(x.parts[1]) for x in trees.walk(goal)):
        return
    for each in (each for each in known if each.formula[:2] == ("relation", r"\le")):
        found = _contraction(*each.formula.parts)
        least = ranges.least_index(each.ranges, found.time.text) if found else None
        if found and least is not None and (bound := _bound(goal, found, least - found.lag)):
            yield replace(each, formula=bound, is_computed=True, needs=each.needs + found.needs)


def _indices(node: Node) -> list[Node]:
    labels = (x.parts[1] for x in trees.walk(node) if x.kind in ("below", "above"))
    return list(dict.fromkeys(x for x in labels if trees.linear(x) and letters(x)))


def _contraction(left: Node, right: Node) -> _Contraction | None:
    is_averaged = left.kind == "mean" and not any(x.kind == "mean" for x in trees.walk(right))
    later = left.parts[-1] if is_averaged else left
    if len(places := _indices(later)) != 1 or len(own := letters(places[0])) != 1 or not own <= INDICES:
        return None
    index = trees.name(min(own))
    if places[0] not in (index, total([index, UNIT])):
        return None
    earlier = trees.replaced(later, {index: total([index, negated(UNIT)])})
    carried = [factors(x) for x in summands(right) if own & letters(x)]
    noise = [x for x in summands(right) if not own & letters(x)]
    if len(carried) != 1 or carried[0][-1] != earlier or not (scales := carried[0][:-1]):
        return None
    constants = {trees.stem(x).text for part in (*scales, *noise) for x in trees.atoms(part)}
    if own & letters(product(scales)) or (is_averaged and not constants <= PARAMETERS):
        return None
    lag = int(places[0] == index)
    return _Contraction(later if lag else earlier, index, product(scales), noise, is_averaged, lag)


def _bound(goal: Node, step: _Contraction, least: int) -> Node | None:
    left, right = map(trees.walk, goal.parts)
    last = next((x for x in _indices(goal.parts[0]) if step.mean_at(x) in left), None)
    first = next((x for x in (ZERO, UNIT) if int(x.text) >= least and step.at(x) in right), None)
    if not last or not first:
        return None
    start = step.mean_at(first) if step.mean_at(first) in right else step.at(first)
    power = Node("power", "", (step.rate, trees.as_index(total([last, negated(first)]))))
    series = Node("frac", "", (total([UNIT, negated(power)]), total([UNIT, negated(step.rate)])))
    noise = [product([total(step.noise), series])] if step.noise else []
    return relation(step.mean_at(last), r"\le", total([product([power, start]), *noise]))
