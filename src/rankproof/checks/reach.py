"""The search beyond small random cases: large and structured ones, far scales, and climbs.

A case from here counts only if it passes or clearly fails. One that crashes or overflows is dropped, since it
lies outside what the check's author asked for.
"""

import contextlib
import time
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from ..plurals import counted
from ..strategies.structures import STRUCTURES
from ..strategies.tape import LARGEST, LONGEST, Tape, player
from .base import Context
from .climbing import climb
from .search import SHRINK_TRIALS, CaseTrial, TrialTally

if TYPE_CHECKING:
    from .casewise import CasewiseCheck

CHEAP = 200  # a check that may draw so many cases can afford long climbs as well
_SLOW = 0.5  # seconds of CPU time for one case, past which sizes stop growing
_HALF_DECADES = 12  # of scale, each way
_MATERIAL = 1e-3  # the least relative violation that counts at a far scale
_DIGITS = 6  # that a climb's find may need. One that needs more is taken for rounding error.
_CLIMB_SHARES = (2 / 12, 3 / 12, 4 / 12, 2 / 12, 6 / 12, 3 / 12, 1.0, 1 / 12)


class FarSearch:
    def __init__(self, check: "CasewiseCheck", tally: TrialTally, context: Context, *, beyond: bool) -> None:
        """Without `beyond`, sizes and entries keep to the strategies' default limits."""
        self.check, self.tally, self.context = check, tally, context
        self.play, self.rng = player(check.options["over"]), context.rng()
        self.largest = LARGEST if beyond else None
        self.passed: list[tuple[Tape, CaseTrial]] = []
        self.notes: list[str] = []

    def grow(self, count: int) -> None:
        """Cases of each structure in turn, at growing sizes."""
        probes = [self._tape(0.3) for _ in range(2)]
        for tape in probes:
            self.play(tape)
        slots = [slot for tape in probes for slot in tape.slots]
        if count < CHEAP // 3 and all(slot.direction for slot in slots):
            return None  # the random cases had rotations and reflections enough
        alone = all(slot.is_size or not slot.value.shape for slot in slots)
        self.largest = LONGEST if alone and self.largest else self.largest
        for round_ in range(count if slots else 0):
            structure = "identity" if round_ % 9 == 8 else STRUCTURES[round_ % len(STRUCTURES)]
            tape, start = self._tape((round_ + 1) / count, structure), time.process_time()
            trial = self._try(tape)
            if trial and trial.violated:
                return self._found(tape, trial)
            if time.process_time() - start > _SLOW or (alone and trial and trial.violated is None):
                break  # rounding error grows with the size, and will soon pass for a violation
        reached = [slot for tape, _ in self.passed for slot in tape.slots]
        sizes = [slot.value for slot in reached if slot.is_size]
        sizes += [side for slot in reached for side in np.shape(slot.value)]
        if sizes:
            what = "sizes" if alone else "structured arrays and sizes"
            self.notes.append(f"{what} up to {max(sizes)}")
        return None

    def rescale(self, count: int) -> None:
        """Scale one array or all of them by half a decade at a time, up and down, while the claim passes."""
        bases = [tape for tape, trial in self.passed if trial.gap.scale and _scalable(tape)]
        reached = [1.0]
        for ray in range(count // _HALF_DECADES if bases else 0):
            base = bases[int(self.rng.random() ** 2 * len(bases))]
            arrays = _scalable(base)
            chosen = arrays if ray % 4 < 2 else [int(self.rng.choice(arrays))]
            step = 10 ** (0.5 if ray % 2 else -0.5)
            for factor in step ** np.arange(1, _HALF_DECADES + 1):
                trial = self._try(tape := _scaled(base, chosen, factor), keep=False)
                if not trial or trial.violated is None or not _is_scaled(tape, base, chosen, factor):
                    break
                if trial.violated and trial.gap.relative > _MATERIAL:
                    if self._arises_smoothly(base, chosen, factor, step, trial):
                        return self._found(tape, trial)
                    break
                reached += [] if trial.violated else [factor]
        if len(reached) > 1:
            self.notes.append(f"scales from {min(reached):.0e} to {max(reached):.0e}")
        return None

    def ascend(self, evaluations: int, sides: Any) -> None:
        """Climb on the violation from generic cases of several sizes."""
        climbs, by_gradient = 0, False
        for share in _CLIMB_SHARES * 4 if self.passed else ():
            start = self._tape(share, largest=self.largest and LARGEST)
            summit = climb(self.play, start, self.check.admits, sides, evaluations)
            evaluations -= summit.evaluations
            if summit.tape is None:
                continue
            climbs, by_gradient = climbs + 1, by_gradient or summit.by_gradient
            for digits in range(_DIGITS + 1) if summit.height > 0 else [_DIGITS]:
                trial = self._try(tape := _rounded(summit.tape, digits))
                if trial and trial.violated:
                    return self._found(tape, trial)
        if climbs:
            self.notes.append(counted(climbs, "climb") + (" by gradients" if by_gradient else ""))
        return None

    def _tape(self, share: float, structure: str = "generic", *, largest: int | None = None) -> Tape:
        return Tape(int(self.rng.integers(2**32)), share, structure, largest=largest or self.largest)

    def _try(self, tape: Tape, *, keep: bool = True) -> CaseTrial | None:
        trial = None
        with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
            for case in self.play(tape):
                trial = self.check.attempt(case)
        if keep and trial and trial.violated is False:
            self.passed.append((tape, trial))
            self.tally.passed.append(trial)
        return trial

    def _arises_smoothly(
        self, base: Tape, chosen: list[int], factor: float, step: float, trial: CaseTrial
    ) -> bool:
        """Digits that are lost, as in 1 − cos x, go in jumps. A real violation grows steadily."""
        factors = np.linspace(factor / step, factor, 13)
        path = [self._try(_scaled(base, chosen, between), keep=False) for between in factors]
        if not all(path):
            return False
        excesses = [point.gap.excess for point in path if point]
        return bool(np.abs(np.diff(excesses, 4)).max() < trial.gap.excess / 4)

    def _found(self, tape: Tape, trial: CaseTrial) -> None:
        """Shrink the case: smaller sizes, fewer digits, more zeros."""
        budget = iter(range(0 if self.context.mutant else SHRINK_TRIALS))
        margin, improved = min(trial.gap.relative, _MATERIAL) / 2, True
        while improved:
            improved = False
            for simpler, _ in zip(_simpler(tape), budget, strict=False):
                other = self._try(simpler, keep=False)
                if other and other.violated and other.gap.relative >= margin and _bulk(simpler) < _bulk(tape):
                    tape, trial, improved = simpler, other, True
                    break
        self.tally.violation = trial


def _scalable(tape: Tape) -> list[int]:
    return [k for k, slot in enumerate(tape.slots) if not (slot.is_size or slot.direction)]


def _scaled(tape: Tape, chosen: list[int], factor: float) -> Tape:
    return tape.again([np.asarray(v * factor) if k in chosen else v for k, v in enumerate(tape.values)])


def _is_scaled(tape: Tape, base: Tape, chosen: list[int], factor: float) -> bool:
    """False once a limit of the strategy holds the entries back."""
    pairs = [
        (a, b * factor) for k, (a, b) in enumerate(zip(tape.values, base.values, strict=False)) if k in chosen
    ]
    return all(np.array_equal(a, b) for a, b in pairs)


def _round(array: np.ndarray, digits: int) -> np.ndarray:
    top = np.abs(array).max(initial=0)
    decimals = digits - (int(np.floor(np.log10(top))) if top and not 0.1 <= top < 10 else 0)
    return np.asarray(array.round(decimals))


def _rounded(tape: Tape, digits: int) -> Tape:
    return tape.again(
        [
            slot.value if slot.is_size else np.asarray(slot.value.round(digits - _unit(slot)))
            for slot in tape.slots
        ]
    )


def _unit(slot: Any) -> int:
    """The decimal place of the leading digit of the slot's range."""
    return int(np.floor(np.log10((slot.high - slot.low) / 4 or 1)))


def _simpler(tape: Tape) -> Iterator[Tape]:
    values = tape.values
    sizes = [k for k, slot in enumerate(tape.slots) if slot.is_size]
    for group in ([sizes] if len(sizes) > 1 else []) + [[k] for k in sizes]:
        for smaller in (lambda n: n // 2, lambda n: n * 7 // 8, lambda n: n - 1):
            yield tape.again([smaller(v) if k in group else v for k, v in enumerate(values)])
    for k in (k for k in range(len(values)) if k not in sizes):
        array = values[k]
        entries = (
            np.where(np.arange(array.size).reshape(array.shape) == j, 0.0, array)
            for j in np.flatnonzero(array)
        )
        for other in (np.asarray(np.sign(array)), *(_round(array, digits) for digits in range(4)), *entries):
            if not np.array_equal(other, array):
                yield tape.again([*values[:k], other, *values[k + 1 :]])


def _bulk(tape: Tape) -> tuple[int, int]:
    sizes = sum(slot.value for slot in tape.slots if slot.is_size)
    entries = (entry for slot in tape.slots if not slot.is_size for entry in slot.value.ravel().tolist())
    return sizes, sum(len(f"{entry:.12g}") + (entry != 0) for entry in entries)
