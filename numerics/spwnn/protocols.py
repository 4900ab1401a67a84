"""Training schedules: the paper's as printed, as we infer it, and a faster way to the same point."""

import math
from dataclasses import dataclass, replace

import numpy as np

from rankproof.numerics.spwnn.pacing import Array

PROTOCOLS = ("fast", "inferred", "printed")
PAPER_STEPS = 400_000
PAPER_PATIENCE = 20_000
RATE_CUT = 0.25
SPENT = 0.02  # a move this small beside the longest at the same rate ends the drift
CREEP = 5e-4  # and so does a move this small beside the error on the seen entries
THRESHOLD_CAP = 1e12  # 1.08 a step would overflow single precision at step 1,153


@dataclass(frozen=True)
class Schedule:
    """The optimizer's settings and the rule that ends a run. None of it looks at test entries.

    Attributes:
        rate: Adam's first learning rate.
        steps: The most steps to take.
        mean_loss: Whether the squared errors are averaged or summed.
        window: Steps between looks at the run.
        final_rate: If given, the rate is quartered whenever the unseen entries of the estimate stop drifting,
            and the run ends once it is below this. Close to the step limit it falls in any case.
        hold: Steps before the rate may first fall.
        patience: If given, the run ends once the training objective has not fallen for this many steps,
            and returns the iterate at which it was lowest.
        push: μ starts high enough to shrink a typical singular value by this share of their root mean
            square, and falls with the rate to the μ that was asked for.
        beta_square: Adam's β₂.
        threshold: The first self-paced threshold λ.
        growth: The factor by which λ grows at each step.
    """

    rate: float
    steps: int = PAPER_STEPS
    mean_loss: bool = True
    window: int = 50
    final_rate: float | None = None
    hold: int = 0
    patience: int | None = None
    push: float = 0.0
    beta_square: float = 0.999
    threshold: float = 1.0
    growth: float = 1.08

    def __post_init__(self) -> None:
        for name in ("rate", "steps", "window", "final_rate", "patience", "threshold"):
            if (value := getattr(self, name)) is not None and not value > 0:
                raise ValueError(f"{name}={value!r} must be positive")
        if not self.growth >= 1:
            raise ValueError(f"growth={self.growth!r} must be 1 or more")
        if not 0 <= self.beta_square < 1:
            raise ValueError(f"beta_square={self.beta_square!r} must lie in [0, 1)")
        if self.push and self.final_rate is None:
            raise ValueError(f"push={self.push!r} needs a final_rate, since μ only falls with the rate")


def schedule_for(protocol: str, depth: int, *, penalized: bool = True) -> Schedule:
    """The schedule of a protocol.

    Where a run without a penalty ends depends on its rate, so for such a run "fast" is "inferred".
    """
    if protocol not in PROTOCOLS:
        raise ValueError(f"protocol={protocol!r} is not one of {', '.join(PROTOCOLS)}")
    paper = Schedule(rate=1e-3 if depth == 1 else 1e-5)
    if protocol == "printed":
        return replace(paper, mean_loss=False)
    if protocol == "fast" and penalized:
        rate = {1: 3e-2, 2: 2e-3}.get(depth, 1e-3)
        # A deep network sheds the remains of its start slowly: 4,000 steps at about 100μ stand in
        # for the paper's 400,000 at μ.
        hold, steps = (1000, 10_000) if depth <= 2 else (4000, 14_000)
        return Schedule(rate, steps, final_rate=2e-7, hold=hold, push=0.005, beta_square=0.99)
    if depth == 1:
        return replace(paper, window=1000, final_rate=2e-7)
    return replace(paper, patience=PAPER_PATIENCE)


def grown(threshold: float, growth: float) -> float:
    """The next step's λ."""
    return max(threshold, min(threshold * growth, THRESHOLD_CAP))


class Annealing:
    """Lowers the rate and μ as a schedule asks, judging by how the estimate moves from window to window.

    While the estimate drifts, successive moves point the same way. Once they turn back or die out,
    what is left is Adam's jitter, and only a lower rate reduces that.
    """

    def __init__(self, schedule: Schedule, mu: float, first_mu: float) -> None:
        self.rate, self.mu = schedule.rate, max(mu, first_mu)
        self.hurried = False  # whether the step limit forced a cut
        self._schedule, self._final_mu = schedule, mu
        # The last stage must run at the μ that was asked for.
        fall = max(self.rate / (schedule.final_rate or self.rate), self.mu / mu / RATE_CUT)
        self._cuts_left = 1 + math.floor(math.log(fall, 1 / RATE_CUT))
        self._position: Array | None = None
        self._moves: list[Array] = []

    def advance(self, step: int, position: Array, training_rmse: float) -> bool:
        """Take note of the estimate, averaged over a window that ends at `step`. Returns whether to stop."""
        schedule = self._schedule
        if schedule.final_rate is None:
            return False
        if self._position is not None and step >= schedule.hold - schedule.window:
            self._moves.append(position - self._position)
        self._position = position
        if self._drifting(training_rmse):
            if schedule.steps - step > 2 * schedule.window * (self._cuts_left - 1):
                return False
            self.hurried = True
        self._moves, self._cuts_left = [], self._cuts_left - 1
        self.rate, self.mu = self.rate * RATE_CUT, max(self._final_mu, self.mu * RATE_CUT)
        return self._cuts_left == 0

    def _drifting(self, training_rmse: float) -> bool:
        if len(self._moves) < 2:
            return True
        lengths = np.sqrt(np.mean(np.square(self._moves), axis=1))
        negligible = max(SPENT * lengths.max(), CREEP * training_rmse)
        return bool(self._moves[-1] @ self._moves[-2] > 0 and lengths[-1] > negligible)
