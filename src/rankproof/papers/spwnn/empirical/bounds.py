"""What a run tells about an error, and what pairs of runs tell about the ratio of two errors."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from scipy import stats

from rankproof.experiments.model import Run
from rankproof.papers.spwnn.experiments.length import is_finished

LEVEL = 0.05  # of each interval


class Bounds(NamedTuple):
    """All that is known of a positive number."""

    low: float = 0.0
    high: float = math.inf

    def over(self, other: "Bounds") -> "Bounds":
        """Bounds on the ratio. Two runs that both diverged are level."""

        def divided(top: float, bottom: float) -> float:
            return 1.0 if top == bottom else top / bottom if bottom else math.inf

        return Bounds(divided(self.low, other.high), divided(self.high, other.low))


UNKNOWN = Bounds()


def error_of(run: Run | None, measure: Callable[[Run], float] = lambda run: run["rmse"]) -> Bounds:
    """A diverged run's error is infinite. One that is missing or was cut short could have ended anywhere."""
    if run is not None and not run.ok:
        return Bounds(math.inf, math.inf)
    return Bounds(measure(run), measure(run)) if run is not None and is_finished(run) else UNKNOWN


def median_of(values: Sequence[Bounds]) -> Bounds:
    """The sign test's interval for the median, whatever each value is within its bounds.

    It assumes no distribution, and needs six values. Of 6 all must lie on one side, of 12 ten, and of 20 or
    21 fifteen or sixteen.
    """
    outside = int(stats.binom.ppf(LEVEL / 2, len(values), 0.5)) - 1  # how many may lie beyond each end
    if outside < 0:
        return UNKNOWN
    return Bounds(
        sorted(each.low for each in values)[outside], sorted(each.high for each in values)[-1 - outside]
    )
