"""Schatten's p and the weighted norm's w, which the paper does not give, chosen on validation entries."""

from collections.abc import Iterator, Sequence

from rankproof.experiments.model import Cell, Experiment, Run, Setting
from rankproof.figures import Figure, Table
from rankproof.papers.spwnn.experiments.published import DEPTHS
from rankproof.papers.spwnn.experiments.simulated import train_cell

CANDIDATES = {"schatten": (0.5, 0.7, 0.9), "weighted": (0.1, 1.0, 10.0)}
RANK = 40
SEED = 0  # no table uses this seed


def choose(runs: Sequence[Run]) -> dict[tuple[int, str], float]:
    """(depth, method) → the candidate with the lowest validation error."""
    worst_first = sorted((run for run in runs if run.ok), key=lambda run: -run["validation_rmse"])
    return {(run["depth"], run["method"]): run["parameter"] for run in worst_first}


def grid(protocol: str) -> Iterator[Cell]:
    for depth in DEPTHS:
        for method, candidates in CANDIDATES.items():
            for parameter in candidates:
                settings: dict[str, Setting] = {"depth": depth, "method": method, "rank": RANK}
                settings |= {"protocol": protocol, "parameter": parameter, "validate": True}
                yield Cell(train_cell, settings, SEED, seconds=3.0 + depth, quick=True)


def views(runs: Sequence[Run]) -> dict[str, Figure]:
    chosen = choose(runs)
    header = ("depth", "method", "parameter", "validation_rmse", "chosen", "status", "commit")
    rows = [
        (
            run["depth"],
            run["method"],
            run["parameter"],
            run.get("validation_rmse"),
            "yes" if chosen.get((run["depth"], run["method"])) == run["parameter"] else "no",
            "diverged" if not run.ok else "settled" if run["settled"] else "cut short",
            run.commit,
        )
        for run in runs
    ]
    return {"tuning": Table("Schatten's p and the ε of the weights 1/(σ + ε)", header, rows)}


EXPERIMENT = Experiment(
    name="tuning",
    title="SPWNN, settings that Table 2 leaves out",
    summary="Three candidates each for the Schatten and the weighted norm, judged on held-out seen entries.",
    grid=grid,
    views=views,
    protocols=("fast", "inferred"),
)
