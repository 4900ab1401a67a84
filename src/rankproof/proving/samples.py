"""A few cases in floating point, to tell which formulas are worth trying to prove."""

import contextlib
from collections.abc import Iterable, Sequence

import numpy as np

from ..refuting.draws import draw
from ..refuting.floats import Floats, TooLarge
from ..refuting.margins import is_strict, violation
from ..refuting.space import Space, met
from ..theory.operators import Chosen, Derivative, Exists, Fold, Law, Optimum
from ..theory.terms import Proposition, Symbol, Term, walk

CASES = 24  # at each choice of sizes


class Samples:
    def __init__(self, groups: list[Floats]) -> None:
        self._groups = groups
        self._answers: dict[Term, bool] = {}

    def __bool__(self) -> bool:
        return bool(self._groups)

    @staticmethod
    @np.errstate(all="ignore")
    def of(space: Space) -> "Samples":
        """The same at every seed, so that whether a proof is found does not depend on one."""
        rng, groups = np.random.default_rng(0), []
        choices = [sizes for sizes in space.sizes(rng, 4) if max(sizes.values(), default=0) <= 4]
        choices.sort(key=lambda sizes: -len({value for value in sizes.values() if value > 1}))
        for sizes in choices[:3] + choices[len(choices) // 2 :][:1]:
            free = draw(space.plan.free, sizes, 8 * CASES, rng, small=True)
            for term, value in free.items():
                if space.plan.free[term] == "real":
                    value[::2] = rng.normal(size=value[::2].shape) * rng.choice([0.2, 1], (4 * CASES, 1, 1))
            try:
                at = space.at(sizes, free)
                is_dear = not space.statement.conclusions or any(
                    term.binds and not isinstance(term, Fold | Derivative)
                    for term in walk(*space.statement.conclusions)
                )
                kept = np.flatnonzero(
                    space.admitted(at)
                    & (met(at, space.statement.domain) if is_dear else np.isfinite(space.worst(at)))
                )
            except TooLarge:
                continue
            if len(kept):
                groups.append(space.at(sizes, {term: value[kept[:CASES]] for term, value in free.items()}))
        return Samples(groups)

    @staticmethod
    def meeting(facts: Sequence[Term], symbols: Iterable[Symbol]) -> "Samples":
        """Of the facts that a case can be tested on."""
        tested = (
            each
            for each in facts
            if not any(isinstance(part, Chosen | Optimum | Exists | Law) for part in walk(each))
        )
        ordered = sorted(symbols, key=lambda symbol: (not symbol.whole, symbol.name))
        return Samples.of(Space(Proposition((), tuple(dict.fromkeys(tested)), tuple(ordered))))

    def within(self, index: Term, first: Term, last: Term) -> "Samples":
        """With a value for a new index, at the cases whose range is not empty."""
        groups = []
        for at in self._groups:
            low, high = at.full(at(first)), at.full(at(last))
            if (kept := (low <= high)[:, 0, 0]).any():
                values: dict[Term, np.ndarray] = {
                    term: at.full(value)[kept]
                    for term, value in at.values.items()
                    if isinstance(term, Symbol)
                }
                values[index] = (low + np.arange(at.count)[:, None, None] % np.maximum(high - low + 1, 1))[
                    kept
                ]
                groups.append(Floats(np, values, at.sizes, int(kept.sum())))
        return Samples(groups)

    def drawn(self, variable: Term, law: Law) -> "Samples":
        """With an outcome of a law for a new symbol."""
        groups = []
        for at in self._groups:
            with contextlib.suppress(TooLarge):
                outcomes, weights = map(at.full, law.quadrature(at, at.shape(variable), 2))
                chances = np.nan_to_num(weights[:, :, 0, 0]) * np.random.default_rng(0).random(
                    weights.shape[:2]
                )
                values = {term: value for term, value in at.values.items() if isinstance(term, Symbol)}
                drawn = outcomes[np.arange(at.count), chances.argmax(1)]
                groups.append(Floats(np, values | {variable: drawn}, at.sizes, at.count))
        return Samples(groups)

    def values(self, scalars: list[Symbol]) -> list[list[float]]:
        """Of some symbols at each case, the moderate and irregular ones first."""
        rows = {
            tuple(float(at.full(at(each))[k, 0, 0]) for each in scalars)
            for at in self._groups
            for k in range(at.count)
        }

        def oddness(row: tuple[float, ...]) -> tuple[int, int, tuple[float, ...]]:
            wild = sum(not 0.05 < abs(x) < 20 for x in row)
            return wild, sum(x == round(x, 4) for x in row), tuple(x * 997 % 1 for x in row)

        return [[*row, 1.0] for row in sorted(rows, key=oddness)]

    def believe(self, formula: Term) -> None:
        """For a formula that holds with the goal, but which rounding may break."""
        self._answers[formula] = True

    @np.errstate(all="ignore")
    def allow(self, formula: Term) -> bool:
        """A few failures are put down to rounding. Cases that lack one of its symbols say nothing."""
        if formula not in self._answers:
            limit = -1e-13 if is_strict(formula) else 1e-6
            try:
                groups = (at for at in self._groups if all(s.whole or s in at.values for s in formula.free))
                failures = (np.mean(~(violation(at, formula) <= limit)) for at in groups)
                self._answers[formula] = all(share < 0.1 for share in failures)
            except TooLarge:
                self._answers[formula] = True
        return self._answers[formula]
