"""Test a closed form against a sample mean, with a false-alarm rate that is a theorem.

A z-test is not used: dropout losses are so skewed that it raises alarms many times too often.
"""

import math
from collections.abc import Callable
from typing import SupportsFloat

import numpy as np

from rankproof.figures import Plot, Series

from ..model.case import Case
from ..model.evidence import Evidence, Method, Outcome, Witness
from .base import Check, CheckError, Context
from .casewise import confirm, stored_case, witness_of
from .rounding import ULPS
from .search import CaseTrial
from .sides import DOUBLE_EPS, FLOATING, Gap, Value, as_floats

Sampler = Callable[[np.random.Generator, int], Value]


def bernstein_interval(draws: np.ndarray, span: float, false_alarm: float) -> tuple[float, float]:
    """Mean and half-width by the empirical Bernstein bound (Maurer and Pontil 2009), on both sides."""
    n, log = len(draws), math.log(4 / false_alarm)
    return float(draws.mean()), math.sqrt(2 * draws.var(ddof=1) * log / n) + 7 * span * log / (3 * (n - 1))


def median_of_means_interval(draws: np.ndarray, variance: float, false_alarm: float) -> tuple[float, float]:
    """Each group's mean is within two deviations with probability ¾; Hoeffding's bound does the rest."""
    groups = math.ceil(8 * math.log(1 / false_alarm))
    size = len(draws) // groups
    if size == 0:
        return float(draws.mean()), math.inf
    means = draws[: groups * size].reshape(groups, size).mean(axis=1)
    return float(np.median(means)), 2 * math.sqrt(variance / size)


class SampleMean(Check):
    method = Method.MONTE_CARLO

    def __init__(
        self,
        sample: Sampler,
        expected: SupportsFloat | Callable[[], SupportsFloat],
        bounds: tuple[float, float] | None,
        variance: float | None,
        samples: int,
        false_alarm: float,
        resolution: float,
        name: str,
        scope: str,
    ) -> None:
        super().__init__(name)
        if (bounds is None) == (variance is None):
            raise TypeError(
                "a sound test needs either bounds=(low, high) on every draw, or variance= above theirs"
            )
        if not 0 < false_alarm < 1 or samples < 2:
            raise ValueError(f"needs 0 < false_alarm < 1 and samples ≥ 2, not {false_alarm} and {samples}")
        self.sample, self.expected, self.bounds, self.variance = sample, expected, bounds, variance
        self.samples, self.false_alarm, self.resolution, self.scope = samples, false_alarm, resolution, scope

    def run(self, context: Context) -> Evidence:
        case = Case(seed=context.seed, samples=self.samples)
        draws = self._draw(case)
        trial = self._trial(case, draws)
        test = "empirical Bernstein bound" if self.bounds else "median of means"
        scope = f"{self.samples:,} draws; {test}, false alarms at most {self.false_alarm:g}"
        evidence = Evidence(
            Method.MONTE_CARLO, Outcome.PASSED, f"{self.scope}; {scope}" if self.scope else scope
        )
        evidence.sides, evidence.random = ("sample mean", "closed form"), True
        evidence.detail = f"Sampled {trial.left:.6g} ± {trial.tolerance:.2g}, against {trial.right:.6g}."
        if trial.violated:
            evidence.outcome, evidence.witnesses = Outcome.VIOLATED, [witness_of(trial, "=")]
        elif trial.tolerance > self.resolution * max(abs(trial.right), float(np.abs(draws).mean())):
            evidence.outcome = Outcome.UNDECIDED
            evidence.detail += (
                f" That is too wide to show an error of {self.resolution:.0%}: draw more samples."
            )
        if not context.mutant:
            evidence.figures = [self._plot(draws, trial.right)]
        return evidence

    def recompute(self, witness: Witness, *, violated: bool) -> None:
        case = Case(seed=stored_case(witness).seed, samples=self.samples)
        confirm(witness, self._trial(case, self._draw(case)), violated=violated)

    def passes_at(self, witness: Witness) -> bool:
        case = Case(seed=stored_case(witness).seed, samples=self.samples)
        return not self._trial(case, self._draw(case)).violated

    def _draw(self, case: Case) -> np.ndarray:
        draws = as_floats(self.sample(np.random.default_rng(case.seed), case.samples))
        if len(draws) != case.samples:
            raise CheckError(f"sample(rng, n) must return n numbers: got {len(draws)} for n = {case.samples}")
        if not np.isfinite(draws).all():
            raise CheckError("a draw is NaN or infinite")
        if self.bounds:
            low, high = map(float, self.bounds)
            room = ULPS * DOUBLE_EPS * max(abs(low), abs(high))
            if not low - room <= draws.min() <= draws.max() <= high + room:
                raise CheckError(
                    f"the draws span {draws.min():g} to {draws.max():g}, outside bounds={self.bounds}"
                )
        elif self.variance is not None and (draws.std() ** 2 > 4 * self.variance):
            raise CheckError(
                f"the draws have the variance {draws.var():g}, far above variance={self.variance}"
            )
        return draws

    def _interval(self, draws: np.ndarray) -> tuple[float, float]:
        if self.bounds:
            return bernstein_interval(draws, float(self.bounds[1] - self.bounds[0]), self.false_alarm)
        return median_of_means_interval(draws, float(self.variance or 0), self.false_alarm)

    def _trial(self, case: Case, draws: np.ndarray) -> CaseTrial:
        expected = float(self.expected() if callable(self.expected) else self.expected)
        if not math.isfinite(expected):
            raise CheckError(f"the closed form is {expected}")
        mean, width = self._interval(draws)
        gap = Gap(abs(mean - expected), max(abs(mean), abs(expected)), FLOATING, None)
        width += ULPS * DOUBLE_EPS * gap.scale
        return CaseTrial(case, mean, expected, gap, gap.excess > width, width)

    def _plot(self, draws: np.ndarray, expected: float) -> Plot:
        counts = np.unique(np.geomspace(max(2, len(draws) // 30), len(draws), 16).round().astype(int))
        means, widths = np.array([self._interval(draws[:count]) for count in counts]).T
        x = counts.tolist()
        band = Series(
            "sample mean", x, means.tolist(), "line", (means - widths).tolist(), (means + widths).tolist()
        )
        closed = Series("closed form", x, [expected] * len(x), "dashed")
        return Plot("The sample mean and its confidence band", "draws", "mean", [band, closed], log_x=True)


def sample_mean(
    sample: Sampler,
    expected: SupportsFloat | Callable[[], SupportsFloat],
    *,
    bounds: tuple[float, float] | None = None,
    variance: float | None = None,
    samples: int = 200_000,
    false_alarm: float = 1e-6,
    resolution: float = 0.05,
    name: str = "Sample mean",
    scope: str = "",
) -> Check:
    """The mean of ``sample(rng, n)``, which returns n independent draws, is `expected`.

    Args:
        bounds: Limits of every possible draw, known beforehand. They give the tighter test.
        variance: For unbounded draws, an upper bound on their variance.
        false_alarm: The probability, at most, of refuting a true claim.
        resolution: The check is undecided if its interval is wider than this share of the draws' size.
    """
    return SampleMean(sample, expected, bounds, variance, samples, false_alarm, resolution, name, scope)
