"""Table 2 of the SPWNN paper: completing 100 × 100 matrices, by depth, method and rank."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from statistics import fmean

from rankproof.experiments.model import Cell, Experiment, Run, Setting
from rankproof.experiments.store import published
from rankproof.figures import Figure, Heatmap, Table
from rankproof.numerics.spwnn.protocols import PAPER_STEPS
from rankproof.papers.spwnn.experiments.comparison import table2_beside_the_paper
from rankproof.papers.spwnn.experiments.length import at_full_length, is_finished, longest, step_seconds
from rankproof.papers.spwnn.experiments.published import DEPTHS, METHODS, RANKS, TABLE2
from rankproof.papers.spwnn.experiments.simulated import train_cell
from rankproof.papers.spwnn.experiments.tuning import CHOSEN

SEEDS = (1, 2, 3)  # seed 0 served to calibrate the protocols and to choose the unstated settings


def cell(depth: int, method: str, rank: int, protocol: str, seed: int, *, optional: bool = False) -> Cell:
    """One run of the table. Without a penalty the rate decides the result, so there is no fast protocol."""
    quick = seed == SEEDS[0] and protocol == "fast" and _is_quick(depth, method, rank)
    if method == "lnn" and protocol == "fast":
        protocol = "inferred"
    settings = method_settings(depth, method)
    settings |= {"rank": rank, "protocol": protocol}
    steps = {"fast": 2000 + 50 * rank + 3000 * (depth > 2), "inferred": 20_000 + 40_000 * (depth > 1)}
    seconds = steps.get(protocol, PAPER_STEPS) * step_seconds(settings)
    return Cell(train_cell, settings, seed, seconds=seconds, quick=quick, optional=optional)


def method_settings(depth: int, method: str) -> dict[str, Setting]:
    """A method's settings, with the parameter that the `tuning` experiment chose for it, if it has one."""
    settings: dict[str, Setting] = {"depth": depth, "method": method}
    return {**settings, "parameter": CHOSEN[method]} if method in CHOSEN else settings


def grid(protocol: str) -> Iterator[Cell]:
    first, cells = SEEDS[0], []
    for seed, method, depth, rank in product(SEEDS, reversed(METHODS), DEPTHS, RANKS):
        optional = seed != first and method not in ("spwnn", "ratio")
        cells.append(cell(depth, method, rank, protocol, seed, optional=optional))
    yield from cells
    # A shipped run that was stopped early is followed by the same cell with the paper's limit.
    early = {run.identity for run in published("table2") if run.ok and not is_finished(run)}
    yield from (at_full_length(one) for one in sorted(cells, key=_depth) if one.identity in early)


def _depth(one: Cell) -> int:
    return int(one.settings["depth"] or 0)


def _is_quick(depth: int, method: str, rank: int) -> bool:
    return (depth <= 2 and rank in (5, 30)) or (method == "spwnn" and (depth == 2 or rank == 5))


def views(runs: Sequence[Run]) -> dict[str, Figure]:
    header = (
        *("depth", "method", "rank", "paper", "measured", "protocol", "measured_over_paper"),
        *("lowest", "highest", "seeds", "effective_rank", "steps", "parameter", "status", "commit"),
    )
    rows = [_row(group) for group in _by_cell(runs).values()]
    return {"table2": Table("Test RMSE, mean over seeds", header, rows), **heatmaps(runs)}


def heatmaps(runs: Sequence[Run]) -> dict[str, Heatmap]:
    """Measured over published, one map for each depth."""
    ratios = {key[:3]: _over_paper(group) for key, group in _by_cell(runs).items()}
    ranks = sorted({rank for _, _, rank in ratios})
    methods = [method for method in METHODS if any(key[1] == method for key in ratios)]
    return {
        f"table2-depth-{depth}": Heatmap(
            f"Table 2, depth {depth}: measured over published RMSE",
            methods,
            [f"rank {rank}" for rank in ranks],
            [[ratios.get((depth, method, rank)) for rank in ranks] for method in methods],
        )
        for depth in sorted({depth for depth, _, _ in ratios})
    }


def status(runs: Sequence[Run]) -> str:
    """How a cell's runs ended."""
    problems = [
        f"seed {run.seed} " + ("cut short" if run.ok else f"diverged ({run.note})")
        for run in runs
        if not is_finished(run)
    ]
    return "; ".join(problems) or ("settled" if all(run["settled"] for run in runs) else "ran all steps")


def mean(runs: Sequence[Run], name: str) -> float | None:
    """The mean over the runs that did not diverge, to four digits."""
    values = [run.result[name] for run in runs if run.ok]
    return float(f"{fmean(values):.4g}") if values else None


def _by_cell(runs: Sequence[Run]) -> dict[tuple[int, str, int, str], list[Run]]:
    groups = defaultdict(list)
    for run in sorted(
        longest(runs), key=lambda run: (run["depth"], METHODS.index(run["method"]), run["rank"])
    ):
        groups[run["depth"], run["method"], run["rank"], run["protocol"]].append(run)
    return groups


def _over_paper(runs: Sequence[Run]) -> float | None:
    measured, first = mean(runs, "rmse"), runs[0]
    paper = TABLE2[first["depth"], first["method"], first["rank"]]
    return None if measured is None else float(f"{measured / paper:.3g}")


def _row(runs: Sequence[Run]) -> tuple[str | float | None, ...]:
    first, errors = runs[0], [run["rmse"] for run in runs if run.ok]
    key = first["depth"], first["method"], first["rank"]
    return (
        *(*key, TABLE2[key], mean(runs, "rmse"), first["protocol"], _over_paper(runs)),
        *(min(errors, default=None), max(errors, default=None), len(errors)),
        *(mean(runs, "effective_rank"), mean(runs, "steps"), first.get("parameter"), status(runs)),
        " ".join(sorted({run.commit for run in runs})),
    )


EXPERIMENT = Experiment(
    name="table2",
    title="SPWNN, Table 2",
    summary="Test RMSE of six methods at three depths and seven ranks, beside the published values. The "
    "settings that the paper leaves out were inferred from this table, so agreement with it is calibration.",
    grid=grid,
    views=views,
    protocols=("fast", "inferred", "printed"),
    compare=table2_beside_the_paper,
)
