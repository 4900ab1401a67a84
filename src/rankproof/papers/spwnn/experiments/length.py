"""How long a run on simulated data went on, and the cells that let it go on as long as the paper's."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from rankproof.experiments.model import Cell, Run
from rankproof.numerics.spwnn.protocols import PAPER_STEPS


def is_finished(run: Run) -> bool:
    """Whether the paper would have reported this error: the run settled, or took the paper's 400,000 steps.

    At the paper's rate a deep network's test error goes on falling after its objective has all but stopped,
    so there only the steps count.
    """
    creeping = run.get("depth", 0) > 2 and run.get("protocol") == "inferred"
    return run.ok and (run.result.get("steps", 0) >= PAPER_STEPS or (run["settled"] and not creeping))


def at_full_length(cell: Cell) -> Cell:
    """The cell with the paper's limit. A fast run that settles sooner is the same run, at the same cost."""
    slow = cell.settings["protocol"] != "fast"
    seconds = PAPER_STEPS * step_seconds(cell.settings) if slow else cell.seconds
    settings = {**cell.settings, "steps": PAPER_STEPS}
    return replace(cell, settings=settings, seconds=seconds, quick=False, optional=True)


def longest(runs: Sequence[Run]) -> list[Run]:
    """The runs, less those that were repeated at full length."""
    known = {run.identity for run in runs}
    return [
        run
        for run in runs
        if "steps" in run.settings
        or replace(run, settings={**run.settings, "steps": PAPER_STEPS}).identity not in known
    ]


def step_seconds(settings: Mapping[str, Any]) -> float:
    """Roughly, at 100 × 100: the products of the layers, and a penalty's SVD."""
    return (0.1 * settings["depth"] + 1.1 * (settings["method"] != "lnn")) / 1000
