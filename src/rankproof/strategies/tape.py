"""Lets a search choose the sizes and entries that our strategies draw, wherever in a strategy they stand.

The rest of the strategy runs as usual, so a steered case is one that it could have built: a product GGᵀ stays
semi-definite, and a filter still rejects. Only limits that were left at their defaults are exceeded.
"""

import contextlib
import math
import random
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st

from .structures import structured

LARGEST, LONGEST = 12, 1000  # sizes that a default grows to: beside arrays, and alone


class DefaultSize(int):
    """A limit that the caller did not choose."""


class DefaultEntry(float):
    """Likewise, for the entries."""


@dataclass(frozen=True)
class Slot:
    """One draw: a size, or an array of reals."""

    value: Any
    low: float
    high: float
    direction: bool = False  # its scale has no effect on the case

    @property
    def is_size(self) -> bool:
        return isinstance(self.value, int)


@dataclass
class Tape:
    """Makes the draws of one case and records them. Values in `preset` come first, within their limits."""

    seed: int
    share: float = 0.0  # of the way from the smallest sizes to the largest
    structure: str = "generic"
    preset: Sequence[Any] = ()
    largest: int | None = LARGEST  # None keeps to the default limits
    slots: list[Slot] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._rng = np.random.default_rng(self.seed)

    def again(self, values: Sequence[Any]) -> "Tape":
        return Tape(self.seed, self.share, self.structure, values, self.largest)

    @property
    def values(self) -> list[Any]:
        return [slot.value for slot in self.slots]

    def size(self, low: int, high: int) -> int:
        high = max(high, self.largest) if self.largest and isinstance(high, DefaultSize) else int(high)
        if not isinstance(value := self._next(), int):
            span = high - low + 1
            value = low - 1 + math.ceil(span * self.share if span <= LARGEST else span**self.share)
            if self.structure != "generic" and self.slots and self._rng.random() < 0.25:
                value = int(self._rng.integers(low, max(low, value) + 1))  # thin
        self.slots.append(Slot(int(min(high, max(low, value))), low, high))
        return self.slots[-1].value

    def array(
        self, shape: tuple[int, ...], low: float, high: float, *, direction: bool = False
    ) -> np.ndarray:
        preset = self._next()
        if isinstance(preset, np.ndarray) and preset.ndim == len(shape):
            value, shared = np.zeros(shape), tuple(map(slice, map(min, shape, preset.shape)))
            value[shared] = preset[shared]
        else:
            value = self._fresh(shape, float(low), float(high))
        least = -math.inf if self.largest and isinstance(low, DefaultEntry) else float(low)
        most = math.inf if self.largest and isinstance(high, DefaultEntry) else float(high)
        self.slots.append(Slot(np.asarray(value.clip(least, most) + 0.0), float(low), float(high), direction))
        return self.slots[-1].value.copy()

    def _next(self) -> Any:
        return self.preset[len(self.slots)] if len(self.slots) < len(self.preset) else None

    def _fresh(self, shape: tuple[int, ...], low: float, high: float) -> np.ndarray:
        if self.structure == "generic" or not shape:
            return np.asarray(self._rng.uniform(low, high, shape))
        whole = structured(self._rng, shape, self.structure).astype(float)
        top = max(np.abs(whole).max(initial=0), 1)
        if not low <= 0 <= high or low == high:
            return low + (high - low) * np.abs(whole) / top
        whole = np.abs(whole) if low == 0 else -np.abs(whole) if high == 0 else whole
        room = min(abs(limit) for limit in (low, high) if limit)
        return whole * 2.0 ** min(0, math.floor(math.log2(room / top)))  # halving keeps the structure exact


_PLAYING: ContextVar[Tape | None] = ContextVar("tape", default=None)


@st.composite
def steerable(draw: st.DrawFn, usual: st.SearchStrategy[Any], steered: Callable[[Tape], Any]) -> Any:
    """Draws from `usual`, or by `steered` while a tape plays."""
    return draw(usual) if (tape := _PLAYING.get()) is None else steered(tape)


def player(strategy: st.SearchStrategy[Any]) -> Callable[[Tape], list[Any]]:
    """A function from a tape to its case, in a list that is empty if the strategy rejects it."""
    drawn: list[Any] = []
    noise: dict[int, bytes] = {}  # decides the draws of all other strategies

    @hypothesis.settings(hypothesis.settings.get_profile("default"), database=None, deadline=None)
    @hypothesis.given(strategy)
    def keep(case: Any) -> None:
        drawn.append(case)

    def play(tape: Tape) -> list[Any]:
        drawn.clear()
        if tape.seed not in noise:
            noise[tape.seed] = random.Random(tape.seed).randbytes(4096)
        token = _PLAYING.set(tape)
        with contextlib.suppress(Exception):  # a strategy need not work beyond its defaults
            keep.hypothesis.fuzz_one_input(noise[tape.seed])  # type: ignore[attr-defined]
        _PLAYING.reset(token)
        return drawn[-1:]

    return play
