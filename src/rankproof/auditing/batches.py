"""A few cases in floating point that meet a claim's hypotheses. They are the same in every run."""

from dataclasses import dataclass

import numpy as np

from ..refuting import newton
from ..refuting.draws import Values, generic
from ..refuting.floats import Floats
from ..refuting.margins import is_strict, violation
from ..refuting.space import NOISE, Sizes, Space
from ..theory.operators import Relation
from ..theory.terms import Symbol, Term

CASES = 192
CLEAR = 1e-6  # a relative violation that is no rounding
TIGHT = 2e-4  # a relative margin within which an inequality counts as an equation
_VANISHING = 12  # among so many of the first cases, each symbol is 0 once
_HALVINGS = 15  # of the way from a case to the edge of the hypotheses
_SIZES = ((3, 2), (3, 3), (2, 3), (1, 3), (3, 1), (4, 2))  # for the whole numbers, in turns


@dataclass(frozen=True)
class Batch:
    sizes: Sizes
    free: Values
    at: Floats
    outside: Values  # other cases, which do not meet the hypotheses

    def value(self, term: Term) -> np.ndarray:
        return self.at.full(self.at(term))

    @np.errstate(all="ignore")
    def margins(self, formula: Term) -> np.ndarray:
        """By how much it fails at each case. Where both sides are all but zero, they count as equal."""
        margin = self.at.full(violation(self.at, formula))[:, 0, 0]
        if not isinstance(formula, Relation) or formula.strict:
            return margin
        return np.where(self.bulk(formula) < CLEAR / 10, 0.0, margin)

    def bulk(self, relation: Term) -> np.ndarray:
        return sum(abs(self.value(side)).sum((1, 2)) for side in relation.args)  # type: ignore[return-value]

    def fails(self, formula: Term) -> np.ndarray:
        return self.margins(formula) > (-NOISE if is_strict(formula) else CLEAR)


def sizes_to_try(space: Space) -> list[Sizes]:
    choices = [{name: pair[k % 2] for k, name in enumerate(space.integers)} for pair in _SIZES]
    distinct = list({tuple(each.values()): each for each in choices}.values())
    return (space.allowed(distinct) or space.sizes(np.random.default_rng(0), 12))[:2]


@np.errstate(all="ignore")
def drawn(space: Space, sizes: Sizes) -> Batch | None:
    """Half of the cases are generic. The others are small whole numbers, at which sides often tie."""
    plan = space.plan
    count = CASES * (6 if len(plan.tested) > 1 and not plan.equations else 1)  # many are then rejected
    free = generic(plan.free, sizes, count, np.random.default_rng(0))
    for position, (term, value) in enumerate(free.items()):
        if plan.free[term] == "real":  # a bound that drops a term is attained where that vanishes
            value[position % _VANISHING : count // 4 : _VANISHING] = 0
        if term.scalar:  # parameters are mostly meant to be positive
            value[::2] = abs(value[::2])
        value[count // 2 :] = np.clip(np.round(1.3 * value[count // 2 :]), -2, 3)
    if plan.equations and free:
        free = newton.settled(space, sizes, free, plan.equations)
    return _admitted(space, sizes, free)


@np.errstate(all="ignore")
def at_edge(space: Space, batch: Batch) -> Batch | None:
    """Cases at which an inequality among the hypotheses is all but an equation."""
    count = min(batch.at.count, *map(len, batch.outside.values()), CASES // 3)
    if not count or not batch.free or not space.plan.tested or space.plan.equations:
        return None
    inside = {term: value[:count] for term, value in batch.free.items()}
    outside = inside | {
        t: value[:count] for t, value in batch.outside.items() if space.plan.free[t] == "real"
    }
    for _ in range(_HALVINGS):
        middle = {term: (inside[term] + outside[term]) / 2 for term in inside}
        is_inside = space.admitted(space.at(batch.sizes, middle))[:, None, None]
        inside = {term: np.where(is_inside, middle[term], inside[term]) for term in middle}
        outside = {term: np.where(is_inside, outside[term], middle[term]) for term in middle}
    return _admitted(space, batch.sizes, inside)


def _admitted(space: Space, sizes: Sizes, free: Values) -> Batch | None:
    """The first and the last of those at which all is defined, and some at which the claim fails."""
    at = space.at(sizes, free)
    margin = at.full(violation(at, space.statement.conclusions[0]))[:, 0, 0]
    is_met = space.admitted(at)
    valid = np.flatnonzero(is_met & np.isfinite(margin))
    if not len(valid):
        return None
    rows = np.unique([*valid[: CASES // 2], *valid[-CASES // 2 :], *valid[margin[valid] > CLEAR][:16]])
    values = {s: at.full(value)[rows] for s, value in at.values.items() if isinstance(s, Symbol)}
    kept, outside = ({term: value[which] for term, value in free.items()} for which in (rows, ~is_met))
    return Batch(sizes, kept, Floats(np, values, sizes, len(rows)), outside)
