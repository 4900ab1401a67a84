"""Table 3 of the SPWNN paper: test RMSE on three rating sets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from rankproof.experiments.model import Cell, Experiment, Run, Setting
from rankproof.experiments.store import published
from rankproof.figures import Figure, Heatmap, Table
from rankproof.io.datasets import DATASETS, MissingDataset, digest, locate
from rankproof.papers.spwnn.experiments.comparison import table3_beside_the_paper
from rankproof.papers.spwnn.experiments.published import DEPTHS, METHODS, OBSERVED, TABLE3
from rankproof.papers.spwnn.experiments.ratings.training import table3_cell

SEEDS = (1, 2, 3)
PLACES = list(product(("ml-100k", "filmtrust"), OBSERVED, DEPTHS))
_RIVALS = METHODS[1:-1]
_SECONDS = {"ml-100k": 35.0, "filmtrust": 25.0, "ml-1m": 250.0}  # roughly, of a thin penalized cell
_QUICK = ((2, "lnn"), (2, "spwnn"))  # beside depth 1
_DENSE_SLOWDOWN = 1000


def grid(protocol: str) -> Iterator[Cell]:
    """Seed 0, on which the method was worked out, and then three fresh seeds, the most telling cells first.

    MovieLens 1M has one seed, and only depth 2 unless the protocol is the paper's own.
    """
    dense = protocol == "dense"

    def cell(dataset: str, observed: float, depth: int, method: str, seed: int) -> Cell:
        place: dict[str, Setting] = {"dataset": dataset, "observed": observed, "depth": depth}
        cost = _SECONDS[dataset] * (0.45 if method == "lnn" or depth == 1 else 1)
        quick = (dataset, observed, seed) == ("ml-100k", 0.9, 0) and (depth == 1 or (depth, method) in _QUICK)
        return Cell(
            table3_cell,
            {**place, "method": method, "protocol": protocol},
            seed,
            seconds=cost * (_DENSE_SLOWDOWN if dense else 1),
            quick=quick,
            optional=dense or dataset == "ml-1m" or seed != 0,
        )

    yield from (cell(*place, method, 0) for place, method in product(PLACES, METHODS))
    first = [run for run in published("table3") if run.ok and run.seed == 0 and run["method"] in _RIVALS]
    best_rival = {place_of(run): run["method"] for run in sorted(first, key=lambda run: -run["validation"])}
    later = [
        (*place, method, SEEDS[0]) for place, method in product(PLACES, METHODS) if place[2] == DEPTHS[-1]
    ]
    for place, seed in product(sorted(PLACES, key=lambda place: place[2]), SEEDS):
        later += [(*place, method, seed) for method in ("spwnn", best_rival.get(place, _RIVALS[0]))]
    later += product(["ml-1m"], OBSERVED, DEPTHS if dense else [2], METHODS, [0])
    later += [(*place, method, seed) for seed, place, method in product(SEEDS, PLACES, _RIVALS)]
    yield from (cell(*each) for each in dict.fromkeys(later))


def place_of(run: Run) -> tuple[str, float, int]:
    return run["dataset"], run["observed"], run["depth"]


def prepare(cells: Sequence[Cell], data_dir: Path | None) -> list[Cell]:
    """Key each cell to its data. MovieLens 1M stays unrun if it is missing and is not all that was asked."""
    names = list(dict.fromkeys(str(cell.settings["dataset"]) for cell in cells))
    digests = {}
    for name in names:
        try:
            digests[name] = digest(locate(name, data_dir))[:16]
        except MissingDataset:
            if name != "ml-1m" or len(names) == 1:
                raise
    return [
        replace(cell, inputs=digests[name])
        for cell in cells
        if (name := str(cell.settings["dataset"])) in digests
    ]


@dataclass(frozen=True)
class Contest:
    """SPWNN against the best other penalty, on the same split. A positive `lead` favours SPWNN."""

    spwnn: Run
    rival: Run

    @property
    def lead(self) -> float:
        return self.rival["rmse"] - self.spwnn["rmse"]

    @property
    def error(self) -> float:
        """The lead's standard error over the test ratings: it leaves out the spread between trainings."""
        differences = np.subtract(self.rival["blocks"], self.spwnn["blocks"])
        of_squares = float(differences.std(ddof=1) / np.sqrt(len(differences)))
        return of_squares / (self.rival["rmse"] + self.spwnn["rmse"])

    @property
    def outcome(self) -> str:
        if abs(self.lead) <= 2 * self.error:
            return "within noise"
        return "ahead" if self.lead > 0 else "behind"


def contests(runs: Sequence[Run]) -> list[Contest]:
    """One for each rating set, share, depth, protocol and seed at which SPWNN and a rival finished."""

    def place(run: Run) -> tuple[object, ...]:
        return run["dataset"], run["observed"], run["depth"], run["protocol"], run.seed, run.inputs

    finished = [run for run in runs if run.ok and run["method"] != "lnn"]
    found = []
    for spwnn in (run for run in finished if run["method"] == "spwnn"):
        if rivals := [run for run in finished if run is not spwnn and place(run) == place(spwnn)]:
            found.append(Contest(spwnn, min(rivals, key=lambda run: run["rmse"])))
    return found


def paper(run: Run) -> float:
    return TABLE3[run["dataset"], run["observed"], run["depth"], run["method"]]


def views(runs: Sequence[Run]) -> dict[str, Figure]:
    figures: dict[str, Figure] = {"table3": cell_table(runs), "table3-leads": lead_table(runs)}
    for protocol in dict.fromkeys(run["protocol"] for run in runs):
        suffix = "-dense" if protocol == "dense" else ""
        figures[f"table3-heatmap{suffix}"] = heatmap([run for run in runs if run["protocol"] == protocol])
    return figures


def cell_table(runs: Sequence[Run]) -> Table:
    place = ["dataset", "observed", "depth", "method"]
    details = ["width", "copy", "training_mean", "bias_model", "with_fallback", "unseen_share", "validation"]
    details += ["mu", "shape", "rate", "init", "step", "trials", "effective_rank"]
    rows = [
        [
            *map(run.get, place),
            paper(run),
            run.get("rmse"),
            run.get("solver", run["protocol"]),
            (run.get("wider") or {}).get("rmse"),
            *map(run.get, details),
            run.seed,
            run.status,
            run.commit,
        ]
        for run in runs
    ]
    header = [*place, "paper", "measured", "protocol", "twice_as_wide", *details, "seed", "status", "commit"]
    return Table(
        "Test RMSE of each cell, beside the paper's, the training mean's and a bias model's", header, rows
    )


def lead_table(runs: Sequence[Run]) -> Table:
    header = [
        "dataset",
        "observed",
        "depth",
        "protocol",
        "rival",
        "lead",
        "standard_error",
        "spwnn_is",
        "seed",
    ]
    rows = [
        [
            *map(contest.spwnn.get, ("dataset", "observed", "depth", "solver")),
            contest.rival["method"],
            round(contest.lead, 4),
            round(contest.error, 4),
            contest.outcome,
            contest.spwnn.seed,
        ]
        for contest in contests(runs)
    ]
    return Table("SPWNN's lead in test RMSE over the best other penalty, on the same split", header, rows)


def heatmap(runs: Sequence[Run]) -> Heatmap:
    """Measured over published, averaged over seeds."""
    rows = list(product(sorted({run["depth"] for run in runs}), dict.fromkeys(run["method"] for run in runs)))
    columns = list(dict.fromkeys((run["dataset"], run["observed"]) for run in runs))
    partial = {run["dataset"] for run in runs if run.get("copy") == "partial copy"}

    def ratio(*place: object) -> float | None:
        here = [
            run for run in runs if (run["depth"], run["method"], run["dataset"], run["observed"]) == place
        ]
        ratios = [run["rmse"] / paper(run) for run in here if run.ok]
        return float(np.mean(ratios)) if ratios else None

    def heading(dataset: str, observed: float) -> str:
        name = DATASETS[dataset].title.replace("MovieLens ", "ML")
        return f"{name} {observed:.0%}{' partial copy' if dataset in partial else ''}"

    how = (
        "dense training"
        if runs[0]["protocol"] == "dense"
        else "thin factors, or the proximal solver at depth 1"
    )
    return Heatmap(
        f"Table 3, measured over published RMSE ({how})",
        [f"depth {depth}, {method}" for depth, method in rows],
        [heading(*column) for column in columns],
        [[ratio(*row, *column) for column in columns] for row in rows],
        span=1.25,
    )


EXPERIMENT = Experiment(
    name="table3",
    title="SPWNN, Table 3: real ratings",
    summary=(
        "Six methods at three depths on MovieLens and FilmTrust, uncentred, with μ chosen on validation "
        "ratings. A cell whose protocol is `thin` or `proximal` is capped in rank, and is fitted again "
        "at twice the width. Data: Harper and Konstan (2016); Guo, Zhang and Yorke-Smith (2013)."
    ),
    grid=grid,
    views=views,
    protocols=("thin", "dense"),
    prepare=prepare,
    compare=table3_beside_the_paper,
)
