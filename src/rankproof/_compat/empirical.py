"""Helpers of the released rules for empirical statements. They leave out the runs that did not settle."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from rankproof.experiments.model import Run
from rankproof.numerics import _rmse
from rankproof.papers.spwnn.empirical._bounds import LEVEL
from rankproof.papers.spwnn.empirical.rules import select
from rankproof.papers.spwnn.experiments.ratings.splits import Part
from rankproof.papers.spwnn.experiments.simulated import MU


def rmse(predictions: NDArray[np.floating] | float, part: Part) -> float:
    return _rmse.rmse(predictions, part.values)


def table_runs(runs: Sequence[Run], depth: int, method: str) -> list[Run]:
    """A row of Table 2. Networks without a penalty are trained at the paper's rates."""
    return select(runs, depth=depth, method=method, protocol="inferred" if method == "lnn" else "fast")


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
