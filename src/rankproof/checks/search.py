"""Try a claim on listed cases, or on cases that Hypothesis draws, aims at the tightest one and shrinks."""

import contextlib
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any
from unittest import mock

import hypothesis
import numpy as np
from hypothesis import HealthCheck, Phase, Verbosity
from hypothesis.errors import Flaky, Unsatisfiable, UnsatisfiedAssumption

from .base import CheckError, Context
from .sides import Gap
from .storage import show

SHRINK_TRIALS = 300


@dataclass(frozen=True)
class CaseTrial:
    """A claim at one case. `violated` is None where the arithmetic is too coarse to tell."""

    case: Any
    left: Any
    right: Any
    gap: Gap
    violated: bool | None
    tolerance: float = 0.0


Attempt = Callable[[Any], CaseTrial | None]  # None: the case is outside the hypotheses


class Unjudged(Exception):
    """The arithmetic failed at a case, for the cause given. The check can then no longer pass."""


@dataclass
class TrialTally:
    passed: list[CaseTrial] = field(default_factory=list)
    unclear: int = 0
    outside: int = 0
    largest: float = 0.0  # magnitude of a side
    violation: CaseTrial | None = None
    complete: bool = False  # every case there is was tried
    cause: str = ""  # why a case could not be judged
    doubted: Any = None  # that case, or the one that fails
    drawn: int = 0  # how many of those that passed were small random cases, if others followed
    reach: list[str] = field(default_factory=list)  # what was searched beside small random cases

    def record(self, attempt: Attempt, case: Any) -> CaseTrial | None:
        try:
            with np.errstate(all="ignore"):  # an overflow is reported once, with its case
                trial = attempt(case)
        except UnsatisfiedAssumption:
            trial = None
        except Unjudged as unclear:
            if not self.cause:
                self.cause, self.doubted = str(unclear), case
            self.unclear += 1
            return None
        except Exception as error:
            error.add_note(f"at the case {show(case)}")
            raise
        self.largest = max(self.largest, trial.gap.scale if trial else 0.0)
        if trial is not None and trial.violated:
            self.violation, self.doubted = trial, case
        elif self.violation is not None:
            pass  # shrinking
        elif trial is None:
            self.outside += 1
        elif trial.violated is None:
            self.unclear += 1
        else:
            self.passed.append(trial)
        return trial


def try_each(cases: Iterable[Any], attempt: Attempt) -> TrialTally:
    tally = TrialTally(complete=True)
    for case in cases:
        tally.record(attempt, case)
        if tally.violation:
            break
    return tally


class _Stop(BaseException):
    """Leaves Hypothesis, which catches only `Exception`."""


class _Violated(Exception):
    pass


def search(
    strategy: hypothesis.strategies.SearchStrategy[Any], attempt: Attempt, examples: int, context: Context
) -> TrialTally:
    tally = TrialTally()
    crashes: list[Exception] = []
    shrinks_left = 0 if context.mutant else SHRINK_TRIALS

    @hypothesis.seed(context.seed)
    @hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[Phase.generate, Phase.target, Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @hypothesis.given(strategy)
    def probe(case: Any) -> None:
        nonlocal shrinks_left
        try:
            trial = tally.record(attempt, case)
        except Exception as error:
            if tally.violation is None:
                crashes.append(error)
                raise _Stop from None
            trial = None  # a crash met while shrinking does not undo the counterexample
        if tally.violation is not None and (shrinks_left := shrinks_left - 1) < 0:
            raise _Stop
        hypothesis.assume(trial is not None and trial.violated is not None)
        assert trial is not None
        if trial.violated:
            raise _Violated  # Hypothesis only tries smaller cases from here on, so the last one is the best
        if math.isfinite(trial.gap.relative) and trial.gap.scale:
            hypothesis.target(trial.gap.relative, label="relative")
            hypothesis.target(trial.gap.excess, label="absolute")  # the relative gap to zero is flat

    with _replayable(tally, examples), contextlib.suppress(_Stop, _Violated, Unsatisfiable):
        try:
            probe()
        except Flaky as error:
            raise CheckError(
                "the check gave two results for one case: draw all randomness in the strategy"
            ) from error
    if crashes:
        raise crashes[0]
    return tally


@contextlib.contextmanager
def _replayable(tally: TrialTally, examples: int) -> Iterator[None]:
    """Hypothesis mixes in constants from whichever source files are loaded, and a seed must replay anywhere.

    The names that turn this off, and that say why a search ended, are its own affair. A release without them
    costs the exact replay, and nothing else.
    """
    providers: Any = sys.modules.get("hypothesis.internal.conjecture.providers")
    collector = getattr(sys.modules.get("hypothesis.statistics"), "collector", None)
    statistics: dict[str, Any] = {}
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(AttributeError):
            stack.enter_context(mock.patch.object(providers, "_get_local_constants", providers.Constants))
        with contextlib.suppress(AttributeError):
            stack.enter_context(collector.with_value(statistics.update))  # type: ignore[union-attr]
        yield
    reason = statistics.get("stopped-because")
    stopped_early = len(tally.passed) + tally.outside + tally.unclear < examples
    tally.complete = reason == "nothing left to do" if reason else stopped_early
