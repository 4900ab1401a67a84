"""The search for a counterexample: small cases, then wide ones, then ascent."""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from ..theory.language import Statement
from ..theory.language.enclosures import Matrix, Unclear, Undefined
from ..theory.language.terms import Term
from .draws import Values, draw
from .floats import TooLarge
from .shrinking import shrunk
from .space import MAX_SIZE, MAX_TERMS, NOISE, Counterexample, Point, Sizes, Space, picked

BATCH = 96
STARTS = 48
DOUBT = 1e-3  # a violation this large, at moderate values, is no rounding


@dataclass
class Tally:
    """What a search has covered, counting only the cases that met the hypotheses."""

    cases: int = 0
    exact: int = 0  # of them, those that were computed in rationals or intervals
    reach: dict[str, int] = field(default_factory=dict)  # the largest value of each whole number
    scaled: bool = False
    climbs: int = 0
    tightest: Point | None = None
    doubt: str = ""  # why a violation in floating point could be neither confirmed nor dismissed
    timed_out: bool = False


class Hunt:
    """Each stage stops at the first counterexample, which is then in `found`, or at the deadline."""

    def __init__(
        self, statement: Statement, seed: int, seconds: float = math.inf, *, shrink: bool = True
    ) -> None:
        self.space, self.rng, self.shrink = Space(statement), np.random.default_rng(seed), shrink
        self.deadline = time.monotonic() + seconds
        self.tally = Tally()
        self.found: Counterexample | None = None

    @property
    def over(self) -> bool:
        self.tally.timed_out |= self.found is None and time.monotonic() > self.deadline
        return self.found is not None or self.tally.timed_out

    def try_case(self, case: Mapping[Term, Matrix]) -> None:
        try:
            self.found = self.found or self.space.confirm(case)
        except (Undefined, Unclear) as error:
            raise ValueError(f"a given case cannot be used: {error}") from None
        self.tally.cases += 1

    @np.errstate(all="ignore")
    def small(self) -> None:
        every = self.space.sizes(self.rng, 3)
        spread = every[:6] + every[6:][:: -max(1, len(every) // 8)][::-1]
        for sizes in spread:
            self._batch(sizes, small=True)
        for sizes in spread[-3:]:
            self._batch(sizes, small=False)

    @np.errstate(all="ignore")
    def wide(self, effort: float = 1.0) -> None:
        for largest, count in ((3, 20), (5, 30), (8, 24), (MAX_SIZE, 16), (MAX_TERMS, 16)):
            choices = self.space.sizes(self.rng, largest)
            rounds = math.ceil(count * effort) if self.space.plan.free else min(len(choices), 200)
            order = self.rng.permutation(len(choices)) if largest == 3 else np.arange(len(choices))
            for k in range(rounds * bool(choices)):
                self._batch(choices[order[k % len(choices)]], small=k % 4 == 3)
            self.tally.scaled |= not self.over

    @np.errstate(all="ignore")
    def ascend(self, effort: float = 1.0) -> None:
        space = self.space
        if (
            self.over
            or "real" not in space.plan.free.values()
            or all(link.op == "=" for link in space.statement.conclusions)
        ):
            return
        from .ascent import climb

        for largest, steps in [
            (2, 200),
            (3, 300),
            (4, 200),
            (3, 300),
            (5, 150),
            (6, 150),
            (8, 150),
            (MAX_SIZE, 100),
        ] * math.ceil(effort):
            choices = [
                sizes
                for sizes in space.sizes(self.rng, max(largest, 4))
                if max(sizes.values(), default=0) <= largest
            ]
            choices = sorted(choices, key=lambda sizes: -sum(sizes[name] for name in space.dimensions))[
                : 1 + len(choices) // 3
            ]
            if self.over or not choices:
                continue
            sizes = choices[0 if self.rng.random() < 0.7 else self.rng.integers(len(choices))]
            try:
                starts = self._starts(sizes)
                for free in climb(space, sizes, starts, steps, self.rng):
                    self._examine(sizes, free, counted=False)
                    if self.over:
                        break
            except TooLarge:
                continue
            self.tally.climbs += STARTS

    def _starts(self, sizes: Sizes) -> Values:
        """A third are the best of many random cases, nudged off their ties; the others are Gaussian."""
        free = draw(self.space.plan.free, sizes, 4 * STARTS, self.rng, small=False)
        best = np.argsort(-np.nan_to_num(self.space.scores(sizes, free), nan=-2))[:STARTS]
        keep = (np.arange(STARTS) % 3 == 0)[:, None, None]
        for term, value in free.items():
            noise = self.rng.normal(size=value[best].shape)
            nudged = value[best] + 0.05 * noise * (abs(value[best]).max((1, 2), keepdims=True) + 1e-6)
            is_real = self.space.plan.free[term] == "real"
            free[term] = (
                np.where(keep, nudged, noise) if is_real else np.where(keep, value[best], value[:STARTS])
            )
        return free

    def _batch(self, sizes: Sizes, *, small: bool) -> None:
        entries = sum(
            term.shape[0].value(sizes) * term.shape[1].value(sizes) for term in self.space.plan.free
        )
        for count in (max(2, min(BATCH, 20_000 // max(entries, 1))), 8, 1):
            try:
                if not self.over and entries < 20_000:
                    self._examine(
                        sizes, draw(self.space.plan.free, sizes, count, self.rng, small=small), exactly=small
                    )
                return
            except TooLarge:
                continue

    def _examine(self, sizes: Sizes, free: Values, *, exactly: bool = False, counted: bool = True) -> None:
        """Floats only nominate. The worst cases of a batch, and one small one, are computed exactly."""
        tally, scores = self.tally, self.space.scores(sizes, free)
        valid = np.flatnonzero(np.isfinite(scores))
        if not len(valid):
            return
        tally.cases += len(valid) * counted
        tally.reach = {name: max(value, tally.reach.get(name, value)) for name, value in sizes.items()}
        ranked = valid[np.argsort(-scores[valid], kind="stable")]
        suspects = ranked[scores[ranked] > NOISE]
        cheap = max((sizes[name] for name in self.space.dimensions), default=0) <= 3
        chosen = [*suspects[:1], *self.rng.permutation(suspects[1:])[: 3 if cheap else 1]]
        for row in chosen + [self.rng.choice(valid)] * (cheap and (exactly or not tally.exact)):
            if not self.over:
                self._confirm(picked(sizes, free, scores, row))
        # A case with a zero symbol is mostly a trivial tie. Of other ties, the first is kept.
        filled = [value.any((1, 2)) for term, value in free.items() if self.space.plan.free[term] == "real"]
        for row in ranked[np.all([scores <= NOISE, *filled], axis=0)[ranked]][:1]:
            if tally.tightest is None or tally.tightest.violation < min(scores[row], -NOISE):
                tally.tightest = picked(sizes, free, scores, row)

    def _confirm(self, point: Point) -> None:
        try:
            self.found = self.space.confirm(self.space.case(point))
            self.tally.exact += 1
        except (Undefined, Unclear) as error:
            moderate = all(
                abs(value).min() > 0.05 and abs(value).max() < 5
                for term, value in point.free.items()
                if self.space.plan.free[term] == "real"
            )
            rounded = "hypothesis" in str(error) and " = " in str(error)
            if point.violation > DOUBT and moderate and (rounded or isinstance(error, Unclear)):
                self.tally.doubt = "no rational case near it meets the hypotheses" if rounded else str(error)
        if self.found and self.shrink:
            _, self.found = shrunk(self.space, point, self.found, self.rng)
