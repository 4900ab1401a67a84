"""Table 3 of the SPWNN paper: test RMSE on three rating sets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import numpy as np

from rankproof.experiments.model import Cell, Experiment, Run
from rankproof.figures import Figure, Heatmap, Table
from rankproof.io.datasets import DATASETS, MissingDataset, digest, locate
from rankproof.papers.spwnn.experiments.published import DEPTHS, METHODS
from rankproof.papers.spwnn.experiments.ratings.training import table3_cell

OBSERVED = (0.9, 0.7)
# As printed: ML100K, ML1M and FilmTrust at depth 1, then at depth 2, then at depth 5.
_ROWS = {
    (0.7, "lnn"): (3.695, 3.748, 3.149, 0.933, 0.923, 1.022, 0.943, 0.885, 1.026),
    (0.7, "schatten"): (0.986, 0.921, 1.052, 0.926, 0.915, 1.033, 0.959, 0.915, 1.029),
    (0.7, "ratio"): (0.940, 0.868, 1.018, 0.922, 0.850, 1.021, 0.945, 0.886, 1.057),
    (0.7, "weighted"): (0.947, 0.890, 1.087, 0.924, 0.858, 1.043, 0.946, 0.913, 1.033),
    (0.7, "nuclear"): (0.992, 0.903, 1.124, 0.925, 0.851, 1.053, 0.944, 0.920, 1.036),
    (0.7, "spwnn"): (0.937, 0.862, 1.011, 0.911, 0.845, 1.022, 0.944, 0.885, 1.029),
    (0.9, "lnn"): (3.720, 3.740, 3.120, 0.916, 0.842, 0.990, 0.925, 0.874, 0.963),
    (0.9, "schatten"): (0.972, 0.910, 1.036, 0.917, 0.843, 0.975, 0.947, 0.911, 0.973),
    (0.9, "ratio"): (0.915, 0.857, 0.942, 0.906, 0.837, 0.958, 0.926, 0.883, 0.967),
    (0.9, "weighted"): (0.932, 0.869, 1.031, 0.910, 0.846, 0.970, 0.926, 0.882, 0.970),
    (0.9, "nuclear"): (0.963, 0.884, 1.097, 0.909, 0.849, 0.991, 0.928, 0.911, 0.974),
    (0.9, "spwnn"): (0.910, 0.852, 0.935, 0.895, 0.831, 0.951, 0.925, 0.877, 0.964),
}
TABLE3 = {
    (dataset, observed, depth, method): rmse
    for (observed, method), row in _ROWS.items()
    for (depth, dataset), rmse in zip(product(DEPTHS, ("ml-100k", "ml-1m", "filmtrust")), row, strict=True)
}
_SECONDS = {"ml-100k": 28.0, "filmtrust": 20.0, "ml-1m": 200.0}  # roughly, of a thin penalized cell
_QUICK = ((2, "lnn"), (2, "spwnn"))  # beside depth 1
_DENSE_SLOWDOWN = 1000


def grid(protocol: str) -> Iterator[Cell]:
    """MovieLens 1M is there at depth 2 only, unless the protocol is the paper's own."""
    dense = protocol == "dense"
    for dataset, observed, depth, method in product(_SECONDS, OBSERVED, DEPTHS, METHODS):
        if dataset == "ml-1m" and depth != 2 and not dense:
            continue
        yield Cell(
            table3_cell,
            {
                "dataset": dataset,
                "observed": observed,
                "depth": depth,
                "method": method,
                "protocol": protocol,
            },
            seconds=_SECONDS[dataset]
            * (0.45 if method == "lnn" or depth == 1 else 1)
            * (_DENSE_SLOWDOWN if dense else 1),
            quick=(dataset, observed) == ("ml-100k", 0.9) and (depth == 1 or (depth, method) in _QUICK),
            optional=dense or dataset == "ml-1m",
        )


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
    rivals: int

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

    @property
    def capped(self) -> bool:
        return any(run["solver"] != "dense" for run in (self.spwnn, self.rival))


def contests(runs: Sequence[Run]) -> list[Contest]:
    """One for each rating set, share, depth, protocol and seed at which SPWNN and a rival finished."""

    def place(run: Run) -> tuple[object, ...]:
        return run["dataset"], run["observed"], run["depth"], run["protocol"], run.seed, run.inputs

    finished = [run for run in runs if run.ok and run["method"] != "lnn"]
    found = []
    for spwnn in (run for run in finished if run["method"] == "spwnn"):
        if rivals := [run for run in finished if run is not spwnn and place(run) == place(spwnn)]:
            found.append(Contest(spwnn, min(rivals, key=lambda run: run["rmse"]), len(rivals)))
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
            *map(run.get, details),
            run.seed,
            run.status,
            run.commit,
        ]
        for run in runs
    ]
    header = [*place, "paper", "measured", "protocol", *details, "seed", "status", "commit"]
    return Table(
        "Test RMSE of each cell, beside the paper's, the training mean's and a bias model's", header, rows
    )


def lead_table(runs: Sequence[Run]) -> Table:
    header = ["dataset", "observed", "depth", "protocol", "rival", "lead", "standard_error", "spwnn_is"]
    rows = [
        [
            *map(contest.spwnn.get, ("dataset", "observed", "depth", "solver")),
            contest.rival["method"],
            round(contest.lead, 4),
            round(contest.error, 4),
            contest.outcome,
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
        "ratings. A cell whose protocol is `thin` or `proximal` is capped in rank, so it cannot count "
        "against the paper. Data: Harper and Konstan (2016); Guo, Zhang and Yorke-Smith (2013)."
    ),
    grid=grid,
    views=views,
    protocols=("thin", "dense"),
    prepare=prepare,
)
