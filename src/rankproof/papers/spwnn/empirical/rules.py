"""The decision rules for the paper's empirical statements, fixed before the runs that they judge.

Each gives True if the runs show the statement, False if they show otherwise, and None if they cannot tell.
A run that was cut short or diverged is left out of comparisons. In Table 2, a fast run counts against the
paper only at a depth where stored runs show that protocol to agree with the inferred one.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats

from rankproof.experiments.model import Run
from rankproof.numerics.spwnn.synthetic import BAND
from rankproof.papers.spwnn.experiments.published import DEPTHS, RANKS
from rankproof.papers.spwnn.experiments.simulated import MU

PENALTIES = ("schatten", "ratio", "weighted", "nuclear", "spwnn")
LEVEL = 0.05  # of each test
GAIN = 0.99  # a ratio of errors must be below this to be a gain
AGREEMENT = 1.1  # two protocols agree if their errors are within this factor
HIGH_RANKS = (50, 60)
PRECISE = 0.01  # the relative error of a singular value that a plot would not show

Row = tuple[str | float | None, ...]


@dataclass(frozen=True)
class Decision:
    """A rule's outcome, with one row for each of its parts. A row ends in that part's outcome."""

    holds: bool | None
    header: tuple[str, ...]
    rows: list[Row]


WORDS = {True: "shown", False: "contradicted", None: "unclear"}


def best_at_every_depth(runs: Sequence[Run], champion: str = "spwnn") -> Decision:
    """At each depth and against each other penalty, a sign test over ranks and seeds. Ties are not wins."""
    parts = {}
    for depth in DEPTHS:
        for rival in _others(champion):
            ratios = paired(table_runs(runs, depth, champion), table_runs(runs, depth, rival))
            wins, losses = sum(r < GAIN for r in ratios), sum(r > 1 / GAIN for r in ratios)
            against = _most(losses, len(ratios)) and fast_is_faithful(runs, depth)
            parts[depth, rival, len(ratios), wins, losses] = _outcome(_most(wins, len(ratios)), against)
    return _all_of(("depth", "rival", "pairs", "wins", "losses"), parts)


def depth_needs_a_penalty(runs: Sequence[Run], depth: int = 1) -> Decision:
    """At every rank, the error without a penalty is over 90% of that of guessing 0, and SPWNN's under 1%."""
    parts = {}
    for rank in RANKS:
        plain, penalized = (
            [run["rmse"] / run["rmse_of_zero"] for run in select(table_runs(runs, depth, method), rank=rank)]
            for method in ("lnn", "spwnn")
        )
        # An error that small is reached, whether or not the run went on to settle.
        reached = [
            run["rmse"] / run["rmse_of_zero"]
            for run in runs
            if run.ok and (run["depth"], run["method"], run["rank"]) == (depth, "spwnn", rank)
        ]
        fails, helps = min(plain, default=0) > 0.9, max(reached, default=1) < 0.01
        against = (bool(plain) and not fails) or (
            max(penalized, default=0) >= 0.01 and fast_is_faithful(runs, depth)
        )
        parts[rank, min(plain, default=None), max(reached, default=None)] = _outcome(fails and helps, against)
    return _all_of(("rank", "no penalty / guessing 0", "SPWNN / guessing 0"), parts)


def no_gain_from_a_penalty(runs: Sequence[Run], depth: int = 5) -> Decision:
    """At ranks 50 and 60, the interval of each penalty's error over the plain network's excludes a gain."""
    plain = [run for run in table_runs(runs, depth, "lnn") if run["rank"] in HIGH_RANKS]
    parts = {}
    for method in PENALTIES:
        ratios = paired(table_runs(runs, depth, method), plain)
        low, high = interval(ratios)
        against = high < GAIN and fast_is_faithful(runs, depth)
        parts[method, len(ratios), *_finite(low, high)] = _outcome(low > GAIN, against)
    return _all_of(("penalty", "pairs", "error ratio from", "to"), parts)


def restores_singular_values(runs: Sequence[Run], champion: str = "spwnn") -> Decision:
    """On Figure 2's matrices, no singular value is off by 1%, and each other penalty is further off."""
    parts: dict[Row, bool | None] = {}
    for size in sorted({run["size"] for run in runs}):
        worst = {
            method: [spectrum_error(run) for run in select(runs, size=size, method=method)]
            for method in PENALTIES
        }
        if not (ours := worst[champion]):
            continue  # cut short
        parts[size, champion, max(ours)] = max(ours) < PRECISE
        for rival in _others(champion):
            if theirs := worst[rival]:
                parts[size, rival, max(theirs)] = _outcome(min(theirs) > max(ours), max(theirs) < min(ours))
    return _all_of(("size", "penalty", "largest relative error"), parts)


def more_robust_to_noise(runs: Sequence[Run], champion: str = "spwnn") -> Decision:
    """With each penalty's μ chosen on validation entries, the interval of the error ratio shows a gain.

    A part is unclear if the loser's μ was at an end of its range, where a better one may lie beyond.
    """
    parts = {}
    for noise in sorted({run["noise"] for run in runs}):
        level = [run for run in runs if run["noise"] == noise]
        ours, our_edge = tuned(level, champion)
        for rival in _others(champion):
            theirs, their_edge = tuned(level, rival)
            low, high = interval(paired(ours, theirs))
            outcome = _outcome(high < GAIN and not their_edge, low > 1 and not our_edge)
            parts[noise, rival, *_finite(low, high)] = outcome
    return _all_of(("noise", "rival", "error ratio from", "to"), parts)


def pacing_contributes(runs: Sequence[Run], variant: str = "paper", without: str = "no pacing") -> Decision:
    """Pacing shows a gain in some setting. It is contradicted only if every setting excludes a gain of 1%."""
    parts = {}
    for p, noise, rank in sorted({(run["parameter"], run["noise"], run["rank"]) for run in runs}):
        paced, unpaced = (
            select(runs, parameter=p, noise=noise, rank=rank, variant=name) for name in (variant, without)
        )
        if paced and unpaced:
            low, high = interval(paired(paced, unpaced))
            parts[p, noise, rank, *_finite(low, high)] = _outcome(high < GAIN, low > GAIN)
    outcomes = set(parts.values())
    holds = _outcome(True in outcomes, outcomes == {False})
    return Decision(holds, ("p", "noise", "rank", "error ratio from", "to", "outcome"), _rows(parts))


def select(runs: Sequence[Run], **settings: Any) -> list[Run]:
    """The settled runs with these settings."""
    return [
        run
        for run in runs
        if run.ok and run["settled"] and all(run.get(name) == value for name, value in settings.items())
    ]


def table_runs(runs: Sequence[Run], depth: int, method: str) -> list[Run]:
    """A row of Table 2. Networks without a penalty are trained at the paper's rates."""
    return select(runs, depth=depth, method=method, protocol="inferred" if method == "lnn" else "fast")


def fast_is_faithful(runs: Sequence[Run], depth: int) -> bool:
    """Whether some cell of this depth was run by both protocols, and all such cells agree."""
    ratios = [
        ratio
        for method in PENALTIES
        for ratio in paired(
            table_runs(runs, depth, method), select(runs, depth=depth, method=method, protocol="inferred")
        )
    ]
    return bool(ratios) and all(1 / AGREEMENT < ratio < AGREEMENT for ratio in ratios)


def paired(ours: Sequence[Run], theirs: Sequence[Run]) -> list[float]:
    """Our error over theirs, on each matrix and mask that both were run on."""
    errors = {(run["rank"], run.seed): run["rmse"] for run in theirs}
    return [run["rmse"] / errors[key] for run in ours if (key := (run["rank"], run.seed)) in errors]


def interval(ratios: Sequence[float]) -> tuple[float, float]:
    """Student's interval for the geometric mean. Fewer than three ratios say nothing."""
    if len(ratios) < 3:
        return 0.0, math.inf
    logs = np.log(ratios)
    reach = stats.t.ppf(1 - LEVEL / 2, len(logs) - 1) * logs.std(ddof=1) / math.sqrt(len(logs))
    return math.exp(logs.mean() - reach), math.exp(logs.mean() + reach)


def tuned(runs: Sequence[Run], method: str) -> tuple[list[Run], bool]:
    """For each seed, the settled run with the lowest validation error; and whether any has an outermost μ."""
    settled = select(runs, method=method)
    chosen = [
        min((run for run in settled if run.seed == seed), key=lambda run: run["validation_rmse"])
        for seed in sorted({run.seed for run in settled})
    ]
    tried = sorted(run.get("mu", MU) for run in runs if run["method"] == method)
    return chosen, any(run.get("mu", MU) in (tried[0], tried[-1]) for run in chosen)


def spectrum_error(run: Run) -> float:
    """The largest relative error among the restored singular values."""
    return float(np.abs(run["spectrum"] / np.linspace(*BAND, run["rank"]) - 1).max())


def _others(champion: str) -> list[str]:
    return [method for method in PENALTIES if method != champion]


def _most(count: int, total: int) -> bool:
    return bool(stats.binom.sf(count - 1, total, 0.5) < LEVEL)


def _outcome(shown: bool, contradicted: bool) -> bool | None:
    return True if shown else False if contradicted else None


def _finite(low: float, high: float) -> tuple[float | None, float | None]:
    return (low, high) if math.isfinite(high) else (None, None)


def _rows(parts: dict[Any, bool | None]) -> list[Row]:
    return [(*row, WORDS[outcome]) for row, outcome in parts.items()]


def _all_of(header: tuple[str, ...], parts: dict[Any, bool | None]) -> Decision:
    outcomes = set(parts.values())
    return Decision(_outcome(outcomes == {True}, False in outcomes), (*header, "outcome"), _rows(parts))
