"""The search for a counterexample: small cases, wide ones, rays, ties and ascent."""

import contextlib
import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ..theory.exact.cases import Unmet
from ..theory.exact.enclosures import Unclear, Undefined
from ..theory.operators import Call, Equal
from ..theory.terms import Proposition
from . import newton, rays
from .draws import Values, draw, generic, with_constants
from .floats import TooLarge
from .margins import is_strict
from .shrinking import shrunk
from .space import MAX_SIZE, MAX_TERMS, NOISE, Counterexample, Point, Sizes, Space, met, picked

BATCH = 96
STARTS = 48
MAX_ENTRIES = 20_000  # of the free symbols, over a batch
DOUBT = 1e-3  # a violation this large, at moderate values, is no rounding
_FEW_SIZES = 6
_ASCENTS = [
    (2, 200),
    (3, 300),
    (4, 200),
    (3, 300),
    (5, 150),
    (6, 150),
    (8, 150),
    (MAX_SIZE, 100),
]  # size, steps


@dataclass(frozen=True)
class Deadline:
    """By default it counts the processor's time, so that the load on the machine changes no verdict."""

    end: float = math.inf
    clock: Callable[[], float] = time.thread_time

    @staticmethod
    def after(seconds: float, clock: Callable[[], float] = time.thread_time) -> "Deadline":
        return Deadline(clock() + seconds, clock)

    @property
    def left(self) -> float:
        return self.end - self.clock()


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
    generic: int = 0  # the cases without a round number or a size of 1
    trend: str = ""  # along what a margin is about to cross zero


class Hunt:
    """Each stage stops at the first counterexample, which is then in `found`, or at the deadline."""

    def __init__(
        self, statement: Proposition, seed: int, deadline: Deadline | None = None, *, shrink: bool = True
    ) -> None:
        self.space, self.rng, self.shrink = Space(statement), np.random.default_rng(seed), shrink
        self._spaces = [self.space, Space(statement, loose=True)] if self.space.plan.divides else [self.space]
        self.deadline = deadline or Deadline()
        self.tally = Tally()
        self.found: Counterexample | None = None

    @property
    def over(self) -> bool:
        self.tally.timed_out |= self.found is None and self.deadline.left < 0
        return self.found is not None or self.tally.timed_out

    @np.errstate(all="ignore")
    def small(self) -> None:
        for space in self._spaces:
            every = space.sizes(self.rng, 3)
            spread = every[:6] + every[6:][:: -max(1, len(every) // 8)][::-1]
            for sizes in spread:
                self._batch(space, sizes, small=True)
            for sizes in spread[-3:]:
                self._batch(space, sizes, small=False)

    @np.errstate(all="ignore")
    def glance(self, rounds: int) -> None:
        """The smallest sizes, and then a few up to 3."""
        if choices := self.space.sizes(self.rng, 3):
            choices.sort(key=lambda sizes: sum(sizes.values()))
            for turn in range(rounds):
                sizes = roomy(self.space, choices, turn - 1) if turn % 3 else choices[turn % len(choices)]
                self._batch(self.space, sizes, small=turn % 3 < 2)

    @np.errstate(all="ignore")
    def bottlenecks(self) -> None:
        """Each way to give a few sizes the values 1 and 2."""
        space = self.space
        names = [name for name in space.integers if name not in space.pinned]
        if len(names) > _FEW_SIZES or not (choices := space.sizes(self.rng, 3)):
            return
        rows = itertools.product((1, 2), repeat=len(names))
        for sizes in space.allowed([choices[0] | dict(zip(names, row, strict=True)) for row in rows]):
            with contextlib.suppress(TooLarge):
                if not self.over:
                    self._examine(space, sizes, generic(space.plan.free, sizes, 4, self.rng), tightens=False)

    @np.errstate(all="ignore")
    def wide(self, effort: float = 1.0) -> None:
        for space in self._spaces:
            self._own_values(space, math.ceil(8 * effort))
        for largest, count in ((3, 20), (5, 30), (8, 24), (MAX_SIZE, 16), (MAX_TERMS, 16)):
            choices = self.space.sizes(self.rng, largest)
            rounds = math.ceil(count * effort) if self.space.plan.free else min(len(choices), 200)
            order = self.rng.permutation(len(choices)) if largest == 3 else np.arange(len(choices))
            for k in range(rounds if choices else 0):
                self._batch(self.space, choices[order[k % len(choices)]], small=k % 4 == 3)
            self.tally.scaled |= not self.over

    def _own_values(self, space: Space, rounds: int) -> None:
        """The formula's own numbers, and generic cases, which are moved onto the equations that are left."""
        choices = space.sizes(self.rng, 3)
        for k in range(rounds if choices and space.plan.free else 0):
            with contextlib.suppress(TooLarge):
                sizes = choices[k % len(choices)]
                if space.constants and not self.over:
                    values = draw(space.plan.free, sizes, 2 * BATCH, self.rng, small=True)
                    self._examine(
                        space, sizes, with_constants(space.plan.free, values, space.constants, self.rng)
                    )
                sizes = choices[k // 2 % len(choices)] if k % 2 else roomy(space, choices, k // 2)
                if not self.over:
                    self._examine(space, sizes, generic_cases(space, sizes, self.rng))

    @np.errstate(all="ignore")
    def follow(self) -> None:
        """Sizes and scales far beyond the others, on a few plain cases."""
        if not (choices := self.space.sizes(self.rng, 3) or self.space.sizes(self.rng, MAX_SIZE)):
            return
        start = roomy(self.space, choices)
        is_scalar = all(term.scalar and not term.binds and term.op is not Call for term in self.space.terms)
        for ray in (*rays.at_own_sizes(self.space, start), *rays.rays(self.space, start)):
            trend = rays.Trend(self.space)
            with contextlib.suppress(TooLarge):
                for sizes, free in ray.cases(self.space):
                    if self.over:
                        return
                    scores = self._examine(self.space, sizes, free, counted=False, tightens=False)
                    if is_scalar and not self.over:  # floats may have overflowed, or rounded a side to zero
                        self._confirm(self.space, picked(sizes, free, np.zeros(1), 0))
                    trend.add(self.space.at(sizes, free), np.isfinite(scores))
            if ray.words and trend.crosses:
                self.tally.trend = self.tally.trend or ray.words

    @np.errstate(all="ignore")
    def tie(self) -> None:
        """A strict relation fails where its sides are equal, which no random case shows."""
        space, choices = self.space, self.space.sizes(self.rng, 3)
        strict = [link for link in space.statement.conclusions if is_strict(link) and link.args[0].scalar]
        for link, sizes in itertools.product(strict, choices[:1] + choices[-2:] if space.plan.free else []):
            with contextlib.suppress(TooLarge):
                start = generic(space.plan.free, sizes, newton.ROWS, self.rng)
                free = newton.settled(space, sizes, start, [*space.plan.equations, Equal(*link.args)])
                at = space.at(sizes, free)
                gap = abs(at.full(at(link.args[0]) - at(link.args[1])))[:, 0, 0]
                for row in np.flatnonzero((gap < 1e-11) & met(at, space.statement.hypotheses, DOUBT))[:4]:
                    point = picked(sizes, free, gap, row)
                    if not self.over and _is_moderate(space, point):
                        self._confirm(
                            space, Point(sizes, {t: value.round(5) for t, value in point.free.items()})
                        )
                        self.tally.doubt = "its sides agree to eleven digits at a case that is not rational"

    @np.errstate(all="ignore")
    def ascend(self, effort: float = 1.0) -> None:
        has_inequality = not all(isinstance(link, Equal) for link in self.space.statement.conclusions)
        if self.over or not has_inequality or "real" not in self.space.plan.free.values():
            return
        from .ascent import climb, one_thread  # torch is slow to load

        for largest, steps in _ASCENTS * math.ceil(effort):
            if self.over or (sizes := self._sizes_to_climb(largest)) is None:
                continue
            with contextlib.suppress(TooLarge), one_thread():
                for free in climb(self.space, sizes, self._starts(sizes), steps, self.rng):
                    self._examine(self.space, sizes, free, counted=False)
                    if self.over:
                        break
                self.tally.climbs += STARTS

    def _sizes_to_climb(self, largest: int) -> Sizes | None:
        """Mostly the largest, and else any of the larger third."""
        choices = self.space.sizes(self.rng, max(largest, 4))
        choices = [sizes for sizes in choices if max(sizes.values(), default=0) <= largest]
        choices.sort(key=lambda sizes: -sum(sizes[name] for name in self.space.dimensions))
        if not choices:
            return None
        return choices[0 if self.rng.random() < 0.7 else self.rng.integers(1 + len(choices) // 3)]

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

    def _batch(self, space: Space, sizes: Sizes, *, small: bool) -> None:
        entries = sum(term.shape[0].value(sizes) * term.shape[1].value(sizes) for term in space.plan.free)
        if self.over or entries >= MAX_ENTRIES:
            return
        for count in (max(2, min(BATCH, MAX_ENTRIES // max(entries, 1))), 8, 1):
            with contextlib.suppress(TooLarge):
                self._examine(
                    space, sizes, draw(space.plan.free, sizes, count, self.rng, small=small), exactly=small
                )
                return

    def _examine(
        self,
        space: Space,
        sizes: Sizes,
        free: Values,
        *,
        exactly: bool = False,
        counted: bool = True,
        tightens: bool = True,
    ) -> np.ndarray:
        """Floats only nominate. The worst cases of a batch, and one small one, are computed exactly."""
        tally, scores = self.tally, space.scores(sizes, free)
        valid = np.flatnonzero(np.isfinite(scores))
        if not len(valid):
            return scores
        if counted:
            tally.cases += len(valid)
            tally.generic += int(_are_generic(space, sizes, free, len(scores))[valid].sum())
            tally.reach = {name: max(value, tally.reach.get(name, value)) for name, value in sizes.items()}
        ranked = valid[np.argsort(-scores[valid], kind="stable")]
        suspects = ranked[scores[ranked] > NOISE]
        cheap = tightens and max((sizes[name] for name in space.dimensions), default=0) <= 3
        chosen = [*suspects[:1], *self.rng.permutation(suspects[1:])[: 3 if cheap else 1]]
        if cheap and (exactly or not tally.exact):
            chosen.append(self.rng.choice(valid))
        for row in chosen:
            if not self.over:
                self._confirm(space, picked(sizes, free, scores, row))
        # A case with a zero symbol is mostly a trivial tie. Of other ties, the first is kept.
        filled = [value.any((1, 2)) for term, value in free.items() if space.plan.free[term] == "real"]
        for row in (
            ranked[np.all([scores <= NOISE, *filled], axis=0)[ranked]][:1]
            if tightens and space is self.space
            else ()
        ):
            if tally.tightest is None or tally.tightest.violation < min(scores[row], -NOISE):
                tally.tightest = picked(sizes, free, scores, row)
        return scores

    def _confirm(self, space: Space, point: Point) -> None:
        try:
            self.found = space.confirm(space.case(point))
            self.tally.exact += 1
        except (Undefined, Unclear) as error:
            is_rounded = isinstance(error, Unmet) and isinstance(error.args[1], Equal)
            if (
                point.violation > DOUBT
                and _is_moderate(space, point)
                and (is_rounded or isinstance(error, Unclear))
            ):
                self.tally.doubt = (
                    "no case near it is shown to meet the hypotheses" if is_rounded else str(error)
                )
        if self.found and self.shrink:
            _, self.found = shrunk(space, point, self.found, self.rng)


def roomy(space: Space, choices: list[Sizes], turn: int = 0) -> Sizes:
    """Of the smallest sizes that have the fewest 1s, the one whose turn it is."""
    ones = [sum(sizes[name] < 2 for name in space.integers) for sizes in choices]
    best = [sizes for sizes, count in zip(choices, ones, strict=True) if count == min(ones)]
    return best[turn % len(best)]


def generic_cases(space: Space, sizes: Sizes, rng: np.random.Generator) -> Values:
    values = generic(space.plan.free, sizes, BATCH, rng)
    return newton.settled(space, sizes, values, space.plan.equations) if space.plan.equations else values


def _are_generic(space: Space, sizes: Sizes, free: Values, count: int) -> np.ndarray:
    result = np.full(count, all(sizes[name] > 1 for name in space.dimensions - space.fixed))
    for value in (value for term, value in free.items() if space.plan.free[term] == "real"):
        digits = value / 10.0 ** np.floor(np.log10(abs(value).max((1, 2), keepdims=True) + 1e-300))
        result &= (abs(digits - digits.round(5)) > 1e-9).any((1, 2))
    return result


def _is_moderate(space: Space, point: Point) -> bool:
    real = (value for term, value in point.free.items() if space.plan.free[term] == "real")
    return all(abs(value).min() > 0.05 and abs(value).max() < 5 for value in real)
