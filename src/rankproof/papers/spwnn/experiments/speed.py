"""Does SPWNN speed training up? The test error step by step, at the paper's rate, with and without it."""

from collections.abc import Iterator, Sequence
from itertools import product

from rankproof.experiments.model import Cell, Experiment, Run, Setting
from rankproof.figures import Figure, Plot, Series, Table

from .length import step_seconds
from .simulated import ERROR_EVERY, train_cell

DEPTH = 2
SEEDS = range(4, 13)
PROBLEMS = ((30, 0.7), (10, 0.9))  # the rank and the share seen: Figure 4's, and one of Table 2
ARRIVED = 1.05  # a run has arrived once its test error is within this factor of the plain network's last
PENALIZED_STEPS = 50_000  # the plain network, which runs until it settles, has arrived by then


def _grid(_protocol: str) -> Iterator[Cell]:
    for seed, (rank, observed), method in product(SEEDS, PROBLEMS, ("lnn", "spwnn")):
        settings: dict[str, Setting] = {"depth": DEPTH, "method": method, "rank": rank, "observed": observed}
        settings |= {"protocol": "inferred", "record": "errors"}
        if method != "lnn":
            settings["steps"] = PENALIZED_STEPS
        quick = (seed, rank) == (SEEDS[0], PROBLEMS[0][0])
        yield Cell(train_cell, settings, seed, PENALIZED_STEPS * step_seconds(settings), quick=quick)


def arrival(run: Run, plain: Run) -> int | None:
    """The first recorded step at which the run has arrived where the plain one ends, if there is one."""
    target = ARRIVED * plain["rmse"]
    return next(
        (step for step, error in zip(_steps(run), run["errors"], strict=True) if error <= target), None
    )


def _steps(run: Run) -> range:
    return range(ERROR_EVERY, ERROR_EVERY * len(run["errors"]) + 1, ERROR_EVERY)


def _views(runs: Sequence[Run]) -> dict[str, Figure]:
    plain = {(run["rank"], run.seed): run for run in runs if run.ok and run["method"] == "lnn"}
    rows = []
    for run in runs:
        reference = plain.get((run["rank"], run.seed))
        arrived = arrival(run, reference) if reference and run.ok else None
        place = run["rank"], run["observed"], run.seed, run["method"]
        rows.append((*place, arrived, run.result.get("steps"), run.get("rmse"), run.status, run.commit))
    header = ("rank", "observed", "seed", "method", "arrived_at", "steps", "rmse", "status", "commit")
    title = "The step at which the test error is within 5% of the plain network's last"
    return {"speed": Table(title, header, rows), **curves(runs)}


def curves(runs: Sequence[Run]) -> dict[str, Plot]:
    """For each problem, the test errors on its first seed."""
    plots = {}
    for rank, observed in PROBLEMS:
        if own := [run for run in runs if run.ok and run["rank"] == rank]:
            seed = min(run.seed for run in own)
            series = [
                Series(run["method"], list(_steps(run)), run["errors"]) for run in own if run.seed == seed
            ]
            title = f"At the paper's rate (depth {DEPTH}, rank {rank}, {observed:.0%} seen, seed {seed})"
            plots[f"speed-rank-{rank}"] = Plot(title, "step", "test RMSE", series, log_y=True)
    return plots


EXPERIMENT = Experiment(
    name="speed",
    title="SPWNN, the speed of convergence",
    summary="At depth 2 and the paper's rate, the steps that SPWNN and the plain network take to the test "
    "error at which the plain network ends, on nine seeds.",
    grid=_grid,
    views=_views,
)
