"""Which runs of Table 2 may stand for the paper's."""

import math
from collections.abc import Sequence

from rankproof.experiments.model import Run
from rankproof.experiments.store import published

from .length import is_finished, longest

AGREEMENT = 1.1  # two protocols agree if their errors are within this factor
FEWEST_TWINS = 2


def shipped() -> list[Run]:
    """Table 2, with the runs at the paper's rates that vouch for the fast protocol or replace it."""
    runs = {run.identity: run for name in ("protocols", "deep", "table2") for run in published(name)}
    return longest([run for run in runs.values() if run["protocol"] != "printed"])


def twin_ratios(runs: Sequence[Run], depth: int) -> list[float]:
    """The fast error over that at the paper's rate, for each cell of this depth that both saw to its end."""
    errors: dict[str, dict[object, float]] = {"fast": {}, "inferred": {}}
    for run in longest([run for run in runs if run["depth"] == depth]):
        if run["protocol"] in errors and (is_finished(run) or not run.ok):
            errors[run["protocol"]][run["method"], run["rank"], run.seed] = run.get("rmse") or math.inf
    return [
        errors["fast"][cell] / slow for cell, slow in errors["inferred"].items() if cell in errors["fast"]
    ]


def fast_is_faithful(runs: Sequence[Run], depth: int) -> bool:
    """Whether two or more cells of this depth were run by both protocols, and all such cells agree."""
    ratios = twin_ratios(runs, depth)
    return len(ratios) >= FEWEST_TWINS and all(1 / AGREEMENT < ratio < AGREEMENT for ratio in ratios)
