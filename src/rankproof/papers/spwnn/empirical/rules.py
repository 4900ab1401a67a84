"""The decision rules for the paper's empirical statements, fixed with their seeds before those were run.

Each gives True if the runs show the statement, False if they show otherwise, and None if they cannot tell.
All follow one rule of evidence:

- A run that could not count against a statement does not count for it. A fast run counts, either way, only
  at a depth where that protocol is shown to end where the paper's rate does.
- No run is dropped. One that diverged has an infinite error. One that is missing or was cut short has an
  unknown error, and a part is decided only if no value of the unknown errors could change it.
- Every part rests on three seeds or more.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np

from rankproof.experiments.model import Run
from rankproof.numerics.spwnn.synthetic import BAND, make_problem
from rankproof.papers.spwnn.experiments import speed
from rankproof.papers.spwnn.experiments.ablations import (
    MU_FACTORS,
    NOISE_SEEDS,
    NOISY_MU,
    PACING_SEEDS,
    PACING_SETTINGS,
    SCATTERING,
)
from rankproof.papers.spwnn.experiments.admissible import fast_is_faithful
from rankproof.papers.spwnn.experiments.deep import FRESH_SEEDS, HIGH_RANKS
from rankproof.papers.spwnn.experiments.effective_rank import over_the_truth
from rankproof.papers.spwnn.experiments.length import is_finished, longest
from rankproof.papers.spwnn.experiments.published import DEPTHS, RANKS
from rankproof.papers.spwnn.experiments.simulated import ERROR_EVERY, MU
from rankproof.papers.spwnn.experiments.table2 import SEEDS

from .bounds import UNKNOWN, Bounds, error_of, median_of

PENALTIES = ("schatten", "ratio", "weighted", "nuclear", "spwnn")
GAIN = 0.99  # a ratio of errors must be below this to be a gain
PRECISE = 0.01  # the relative error, of a singular value or a rank, that a plot would not show
_SIZES = (100, 400)  # of Figure 2

Row = tuple[str | float | None, ...]


@dataclass(frozen=True)
class Decision:
    """A rule's outcome, with one row for each of its parts. A row ends in that part's outcome."""

    holds: bool | None
    header: tuple[str, ...]
    rows: list[Row]
    lacking: int = 0  # how many of the unclear parts still wait for runs


WORDS = {True: "shown", False: "contradicted", None: "unclear"}
_RATIO = ("median error ratio from", "to")


@dataclass(frozen=True)
class _Part:
    label: Row
    values: Sequence[Bounds]
    bounds: Bounds
    shown: bool
    contradicted: bool

    @property
    def holds(self) -> bool | None:
        return True if self.shown else False if self.contradicted else None


def best_at_depths(runs: Sequence[Run], depths: Sequence[int], champion: str = "spwnn") -> Decision:
    """At each depth and against each other penalty, the median ratio of errors shows a gain."""
    parts = []
    for depth, rival in product(depths, _others(champion)):
        protocol = _protocol(runs, depth)
        ratios = _ratios(*(_row(runs, depth, method, RANKS) for method in (champion, rival)))
        median = median_of(ratios)
        parts.append(_Part((depth, protocol, rival), ratios, median, median.high < GAIN, median.low >= 1))
    return _all_of(("depth", "protocol", "rival"), _RATIO, parts)


def depth_needs_a_penalty(runs: Sequence[Run], depth: int = 1) -> Decision:
    """At every rank and seed, the error without a penalty is over 90% of that of guessing 0, and SPWNN's
    under 1%.
    """
    parts = []
    for rank, method in product(RANKS, ("lnn", "spwnn")):
        row = _select(runs, depth=depth, method=method, rank=rank, protocol=_protocol(runs, depth, method))
        shares = [error_of(row.get(seed), lambda run: run["rmse"] / run["rmse_of_zero"]) for seed in SEEDS]
        span, limit = _span(shares), 0.9 if method == "lnn" else 0.01
        above, below = span.low > limit, span.high < limit
        parts.append(
            _Part((rank, method), shares, span, *((above, below) if method == "lnn" else (below, above)))
        )
    return _all_of(("rank", "method"), ("error over guessing 0, from", "to"), parts)


def no_gain_from_a_penalty(runs: Sequence[Run], depth: int = 5, plain: str = "lnn") -> Decision:
    """At rank 50 and at 60, the median of each penalty's error over the plain network's excludes a gain."""
    parts = []
    for rank, method in product(HIGH_RANKS, _others(plain)):
        ratios = _ratios(*(_row(runs, depth, each, [rank], FRESH_SEEDS) for each in (method, plain)))
        median, label = median_of(ratios), (rank, method, _protocol(runs, depth))
        parts.append(_Part(label, ratios, median, median.low > GAIN, median.high < GAIN))
    return _all_of(("rank", "penalty", "protocol"), _RATIO, parts)


def restores_singular_values(
    runs: Sequence[Run], champion: str = "spwnn", sizes: Sequence[int] = _SIZES
) -> Decision:
    """At each size and on each seed, no singular value is off by 1%, and each other penalty is further off.

    Only runs at the paper's rate count, since on these matrices the rate can decide where a run ends.
    """

    def worst(size: int, method: str) -> list[Bounds]:
        by_seed = _select(runs, size=size, method=method, protocol="inferred")
        return [error_of(by_seed.get(seed), spectrum_error) for seed in SEEDS]

    parts = []
    for size in sizes:
        ours = worst(size, champion)
        span = _span(ours)
        parts.append(_Part((size, champion), ours, span, span.high < PRECISE, span.low >= PRECISE))
        for rival in _others(champion):
            theirs = worst(size, rival)
            ratio = _span(_ratios(ours, theirs))
            parts.append(_Part((size, rival), theirs, _span(theirs), ratio.high < 1, ratio.low >= 1))
    return _all_of(("size", "penalty"), ("largest relative error from", "to"), parts)


def more_robust_to_noise(runs: Sequence[Run], champion: str = "spwnn") -> Decision:
    """With each penalty's μ chosen on validation entries, the median ratio of errors shows a gain."""
    parts = []
    for rival in _others(champion):
        ratios = _ratios(_tuned(runs, champion), _tuned(runs, rival))
        median = median_of(ratios)
        parts.append(_Part((rival,), ratios, median, median.high < GAIN, median.low >= 1))
    return _all_of(("rival",), _RATIO, parts)


def pacing_contributes(runs: Sequence[Run], variant: str = "paper", without: str = "no pacing") -> Decision:
    """Pacing shows a gain in some setting. It is contradicted only if every setting excludes a gain of 1%."""
    parts = []
    for p, noise, mu in PACING_SETTINGS:
        protocol = "inferred" if (p, noise, mu) == SCATTERING else "fast"
        setting = {"parameter": p, "noise": noise, "mu": mu, "protocol": protocol}
        sides = (_select(runs, **setting, variant=name) for name in (variant, without))
        ratios = _ratios(*([error_of(side.get(seed)) for seed in PACING_SEEDS] for side in sides))
        median = median_of(ratios)
        parts.append(_Part((p, noise, protocol), ratios, median, median.high < GAIN, median.low > GAIN))
    outcomes = {part.holds for part in parts}
    holds = True if True in outcomes else False if outcomes == {False} else None
    return _decision(holds, ("p", "noise", "protocol"), _RATIO, parts)


def converges_faster(runs: Sequence[Run], champion: str = "spwnn", rival: str = "lnn") -> Decision:
    """On each problem, the median ratio of the steps to the plain network's last test error shows a gain.

    Only runs at the paper's rate count, since a count of steps says nothing of another rate.
    """
    parts = []
    for rank, observed in speed.PROBLEMS:
        plain, *sides = (
            _select(runs, rank=rank, observed=observed, method=method, protocol="inferred")
            for method in ("lnn", champion, rival)
        )
        ratios = _ratios(
            *([_steps_to_arrive(side.get(seed), plain.get(seed)) for seed in speed.SEEDS] for side in sides)
        )
        median = median_of(ratios)
        parts.append(_Part((rank, observed), ratios, median, median.high < GAIN, median.low >= 1))
    return _all_of(("rank", "observed"), ("median ratio of steps from", "to"), parts)


def _steps_to_arrive(run: Run | None, plain: Run | None) -> Bounds:
    """A run arrives between two recorded steps. One that has not arrived by its last may yet do so."""
    if run is None or plain is None or not is_finished(plain):
        return UNKNOWN
    if not run.ok:
        return Bounds(math.inf, math.inf)
    step = speed.arrival(run, plain)
    return Bounds(run.result["steps"], math.inf) if step is None else Bounds(step - ERROR_EVERY, step)


def effective_rank_by_depth(runs: Sequence[Run], champion: str = "spwnn") -> Decision:
    """The three things that the paper reads from Figure 3b, each by the median ratio of effective ranks.

    The plain network's falls by 1% from each depth to the next. At the last it is at most 1% above SPWNN's.
    SPWNN's is within 1% of the true matrix's at every depth.
    """
    parts = []
    for rank in HIGH_RANKS:
        plain, ours = (
            {depth: _row(runs, depth, method, [rank], FRESH_SEEDS, over_the_truth) for depth in DEPTHS}
            for method in ("lnn", champion)
        )
        for shallow, deep in pairwise(DEPTHS):
            ratios = _ratios(plain[deep], plain[shallow])
            median, label = median_of(ratios), (rank, f"no penalty: depth {deep} over depth {shallow}")
            parts.append(_Part(label, ratios, median, median.high < GAIN, median.low >= 1))
        ratios = _ratios(plain[DEPTHS[-1]], ours[DEPTHS[-1]])
        median, label = median_of(ratios), (rank, f"depth {DEPTHS[-1]}: no penalty over {champion}")
        parts.append(_Part(label, ratios, median, median.high < 1 + PRECISE, median.low >= 1 + PRECISE))
        for depth in DEPTHS:
            median, label = median_of(ours[depth]), (rank, f"depth {depth}: {champion} over the true matrix")
            within = median.low > 1 - PRECISE and median.high < 1 + PRECISE
            beyond = median.high <= 1 - PRECISE or median.low >= 1 + PRECISE
            parts.append(_Part(label, ours[depth], median, within, beyond))
    return _all_of(("rank", "effective ranks"), ("median ratio from", "to"), parts)


def select(runs: Sequence[Run], **settings: Any) -> list[Run]:
    """The settled runs with these settings."""
    return [
        run
        for run in runs
        if run.ok and run["settled"] and all(run.get(name) == value for name, value in settings.items())
    ]


def spectrum_error(run: Run) -> float:
    """The largest relative error among the restored singular values."""
    true: np.ndarray = np.linspace(*BAND, run["rank"])
    if run.get("kind", "band") != "band":
        truth = make_problem(run["rank"], size=run["size"], kind=run["kind"], seed=run.seed).truth
        true = np.linalg.svd(truth, compute_uv=False)[: run["rank"]]
    return float(np.abs(run["spectrum"] / true - 1).max())


def _others(champion: str) -> list[str]:
    return [method for method in PENALTIES if method != champion]


def _select(runs: Sequence[Run], **settings: Any) -> dict[int, Run]:
    """Seed → the run with these settings, however it ended."""
    defaults = {"mu": MU}
    matching = [
        run
        for run in runs
        if all(run.settings.get(name, defaults.get(name)) == value for name, value in settings.items())
    ]
    return {run.seed: run for run in longest(matching)}


def _protocol(runs: Sequence[Run], depth: int, method: str = "spwnn") -> str:
    """The protocol by which a row of Table 2 is judged."""
    return "fast" if method != "lnn" and fast_is_faithful(runs, depth) else "inferred"


def _row(
    runs: Sequence[Run],
    depth: int,
    method: str,
    ranks: Iterable[int],
    seeds: Sequence[int] = SEEDS,
    measure: Callable[[Run], float] = lambda run: run["rmse"],
) -> list[Bounds]:
    protocol = _protocol(runs, depth, method)
    cells = (_select(runs, depth=depth, method=method, rank=rank, protocol=protocol) for rank in ranks)
    return [error_of(cell.get(seed), measure) for cell in cells for seed in seeds]


def _tuned(runs: Sequence[Run], method: str) -> list[Bounds]:
    """For each seed, the test error at the μ with the lowest validation error.

    If that μ is an outermost one, a better one may lie beyond it, so its error is only an upper bound.
    """
    candidates = [_select(runs, method=method, mu=NOISY_MU[method] * factor) for factor in MU_FACTORS]
    errors = []
    for seed in NOISE_SEEDS:
        tried = [error_of(each.get(seed), lambda run: run["validation_rmse"]) for each in candidates]
        best = tried.index(min(tried))
        error = UNKNOWN if UNKNOWN in tried else error_of(candidates[best][seed])
        outermost = best in (0, len(tried) - 1) and error.high < math.inf
        errors.append(Bounds(0.0, error.high) if outermost else error)
    return errors


def _ratios(ours: Sequence[Bounds], theirs: Sequence[Bounds]) -> list[Bounds]:
    return [top.over(bottom) for top, bottom in zip(ours, theirs, strict=True)]


def _span(values: Sequence[Bounds]) -> Bounds:
    return Bounds(min(each.low for each in values), max(each.high for each in values))


def _all_of(labels: tuple[str, ...], ends: tuple[str, str], parts: Sequence[_Part]) -> Decision:
    outcomes = {part.holds for part in parts}
    return _decision(
        True if outcomes == {True} else False if False in outcomes else None, labels, ends, parts
    )


def _decision(
    holds: bool | None, labels: tuple[str, ...], ends: tuple[str, str], parts: Sequence[_Part]
) -> Decision:
    rows: list[Row] = [
        (
            *part.label,
            f"{sum(each != UNKNOWN for each in part.values)} of {len(part.values)}",
            *(
                None if end == open_end else "diverged" if end == math.inf else end
                for end, open_end in zip(part.bounds, UNKNOWN, strict=True)
            ),
            WORDS[part.holds],
        )
        for part in parts
    ]
    lacking = sum(part.holds is None and UNKNOWN in part.values for part in parts)
    return Decision(holds, (*labels, "known", *ends, "outcome"), rows, lacking)
