"""Table 2's problems, completed by the proximal and IRLS solvers in place of a trained network."""

from collections.abc import Iterator, Sequence
from statistics import geometric_mean, median
from typing import Any

from rankproof.experiments.model import Cell, Experiment, Run
from rankproof.figures import Figure, Plot, Series, Table
from rankproof.numerics.spwnn.irls import solve_irls
from rankproof.numerics.spwnn.proximal import solve_proximal
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.papers.spwnn.experiments.published import RANKS, TABLE2

METHODS = ("proximal", "irls")
SEEDS = (1, 2, 3)
HEADER = (
    *("method", "rank", "paper_spwnn", "paper_best", "measured", "lowest", "highest"),
    *("seeds", "rank_found", "status", "steps", "cpu_seconds", "commit"),
)


def solve_cell(*, method: str, rank: int, seed: int) -> dict[str, Any]:
    """Run a solver at its defaults. It gets the seen entries, and neither the rank nor a test entry."""
    problem = make_problem(rank, seed=seed)
    solution = (solve_irls if method == "irls" else solve_proximal)(problem.observed)
    return {
        "rmse": problem.test_rmse(solution.matrix),
        "rank_found": solution.rank,
        "outcome": solution.status,
        "steps": solution.steps,
        "rejected": solution.rejected,
    }


def grid(protocol: str) -> Iterator[Cell]:
    for seed in SEEDS:
        for method in METHODS:
            for rank in RANKS:
                seconds = 4.0 if (method, rank) == ("proximal", RANKS[-1]) else 0.2
                yield Cell(solve_cell, {"method": method, "rank": rank}, seed, seconds, quick=True)


def views(runs: Sequence[Run]) -> dict[str, Figure]:
    groups = {
        (method, rank): group
        for method in METHODS
        for rank in RANKS
        if (group := [run for run in runs if run.ok and (run["method"], run["rank"]) == (method, rank)])
    }
    series = [
        Series("paper, SPWNN at depth 2", RANKS, [TABLE2[2, "spwnn", rank] for rank in RANKS], "points")
    ]
    for method in METHODS:
        errors = {
            rank: [run["rmse"] for run in group] for (name, rank), group in groups.items() if name == method
        }
        if errors:
            low, high = [min(each) for each in errors.values()], [max(each) for each in errors.values()]
            series.append(
                Series(method, list(errors), list(map(geometric_mean, errors.values())), low=low, high=high)
            )
    return {
        "solvers": Table(
            "Our solvers on Table 2's problems", HEADER, [_row(group) for group in groups.values()]
        ),
        "solvers-rmse": Plot("Solvers that are not told the rank", "rank", "test RMSE", series, log_y=True),
    }


def _row(runs: Sequence[Run]) -> list[str | float]:
    def distinct(values: Iterator[Any]) -> str:
        return " ".join(sorted(set(map(str, values))))

    rank, errors = runs[0]["rank"], [run["rmse"] for run in runs]
    return [
        runs[0]["method"],
        rank,
        TABLE2[2, "spwnn", rank],
        min(rmse for (_, _, its_rank), rmse in TABLE2.items() if its_rank == rank),
        *(geometric_mean(errors), min(errors), max(errors), len(runs)),
        distinct(run["rank_found"] for run in runs),
        distinct(run["outcome"] for run in runs),
        median(run["steps"] for run in runs),
        median(run.seconds for run in runs),
        distinct(run.commit for run in runs),
    ]


EXPERIMENT = Experiment(
    name="solvers",
    title="Our solvers on the problems of SPWNN's Table 2",
    summary="The proximal solver minimizes the paper's objective at p = 0.1 and μ = 1e-5, and IRLS its limit "
    "μ → 0 at p = 0.9. Neither trains a network, so these rows do not count for or against the paper.",
    grid=grid,
    views=views,
)
