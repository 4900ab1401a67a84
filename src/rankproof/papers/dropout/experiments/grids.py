"""The four experiments of Mianjy and Arora's dropout paper, at the sizes in its authors' notebook."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from rankproof.experiments.model import Cell, Experiment, Run
from rankproof.figures import Figure, Plot, Series, Table
from rankproof.papers.dropout.experiments.cells import (
    equalization_cell,
    sampling_cell,
    spectrum_cell,
    width_cell,
)

METHODS = {"sgd": "SGD with dropout", "exact": "descent on the exact objective"}
AGAINST_ENVELOPE = ("nu", "risk", "envelope_risk", "objective", "envelope_objective", "map_error", "gap")
DRAWN_KEEPS = (0.1, 0.3, 0.5, 0.7, 0.9, 1.0)
RANK_LEVEL = 0.01  # singular values count toward the rank above this share of the largest


def sampling_grid(_: str) -> Iterator[Cell]:
    return (Cell(sampling_cell, {"keep": 0.5}, seed, seconds=0.6) for seed in range(5))


def sampling_views(runs: Sequence[Run]) -> dict[str, Figure]:
    done = [run for run in runs if run.ok]
    series = [Series(f"network {run.seed}", run["draws"], run["running"]) for run in done]
    series += [Series("closed form", run["draws"], [1.0] * len(run["draws"]), "dashed") for run in done[:1]]
    title = "The mean over dropout masks, against the closed form of R"
    return {
        "dropout-sampling": _table(title, runs, ("exact", "sampled", "standard_error")),
        "dropout-sampling-means": Plot(title, "draws", "sampled R over exact R", series, log_x=True),
    }


def spectrum_grid(_: str) -> Iterator[Cell]:
    for method, tenths in product(METHODS, range(1, 11)):
        yield Cell(spectrum_cell, {"keep": tenths / 10, "method": method}, seconds=2.5)


def spectrum_views(runs: Sequence[Run]) -> dict[str, Figure]:
    figures: dict[str, Figure] = {
        "dropout-spectrum": _table("The trained map against the envelope's optimum", runs, AGAINST_ENVELOPE)
    }
    ranks = []
    by_method = _by_method(runs)
    for method, group in by_method.items():
        drawn = [run for run in group if run["keep"] in DRAWN_KEEPS] or group
        series = [Series(f"θ = {run['keep']:g}", range(1, 21), run["learned"]) for run in drawn]
        title = f"Singular values of the trained map, by keep rate: {METHODS[method]}"
        figures[f"dropout-spectrum-{method}"] = Plot(title, "index", "singular value", series)
        ranks.append(
            Series(METHODS[method], _column(group, "keep"), [_rank(run["learned"]) for run in group])
        )
    for group in list(by_method.values())[:1]:
        predicted = [_rank(run["envelope"]) for run in group]
        ranks.append(Series("the envelope's optimum", _column(group, "keep"), predicted, "dashed"))
    y_label = f"number of σᵢ above {RANK_LEVEL:g} σ₁"
    figures["dropout-spectrum-rank"] = Plot("Rank of the trained map", "keep rate θ", y_label, ranks)
    return figures


def equalization_grid(_: str) -> Iterator[Cell]:
    for method, seed in product(METHODS, range(5)):
        yield Cell(equalization_cell, {"keep": 0.7, "method": method}, seed, seconds=2.5)


def equalization_views(runs: Sequence[Run]) -> dict[str, Figure]:
    title = "The trained network against the equalized optimum"
    figures: dict[str, Figure] = {"dropout-equalization": _table(title, runs, AGAINST_ENVELOPE)}
    for method, group in _by_method(runs).items():
        by_order = np.array(_column(group, "gaps"), dtype=float).swapaxes(0, 1)
        series = []
        for order, gaps in enumerate(by_order, start=1):
            low, middle, high = np.quantile(gaps, [0, 0.5, 1], axis=0).tolist()
            series.append(Series(f"l = {order}", group[0]["steps"], middle, low=low, high=high))
        title = f"Equalization gaps, median and range over seeds: {METHODS[method]}"
        y_label = "Rₗ over its lower bound, less 1"
        figures[f"dropout-equalization-{method}"] = Plot(title, "step", y_label, series, log_y=True)
    return figures


def width_grid(_: str) -> Iterator[Cell]:
    for keep, width in product((0.3, 0.5, 0.7, 0.9), (10, 20, 40, 70, 100)):
        yield Cell(width_cell, {"width": width, "keep": keep, "method": "sgd"}, seconds=1.8 + width / 25)


def width_views(runs: Sequence[Run]) -> dict[str, Figure]:
    done = [run for run in runs if run.ok]
    by_keep = {keep: [run for run in done if run["keep"] == keep] for keep in _column(done, "keep")}
    by_nu = sorted(done, key=lambda run: run["nu"])
    envelope = Series(
        "the envelope's optimum", _column(by_nu, "nu"), _column(by_nu, "envelope_risk"), "dashed"
    )
    widths, nus = [], []
    for keep, group in by_keep.items():
        widths.append(Series(f"θ = {keep:g}", _column(group, "width"), _column(group, "risk")))
        nus.append(Series(f"θ = {keep:g}", _column(group, "nu"), _column(group, "risk"), "points"))
    y_label = "risk above least squares"
    return {
        "dropout-width": _table("The trained map against the envelope's optimum", runs, AGAINST_ENVELOPE),
        "dropout-width-risk": Plot("Risk against the hidden width", "width", y_label, widths, log_y=True),
        "dropout-width-nu": Plot(
            "Risk against ν, at all widths", "ν", y_label, [*nus, envelope], log_x=True, log_y=True
        ),
    }


def _table(title: str, runs: Sequence[Run], results: Sequence[str]) -> Table:
    names = [*runs[0].settings, *results]
    rows = [[*map(run.get, names), run.seed, run.status, run.commit] for run in runs]
    return Table(title, [*names, "seed", "status", "commit"], rows)


def _by_method(runs: Sequence[Run]) -> dict[str, list[Run]]:
    groups = {method: [run for run in runs if run.ok and run["method"] == method] for method in METHODS}
    return {method: group for method, group in groups.items() if group}


def _column(runs: Sequence[Run], name: str) -> list[float]:
    return [run[name] for run in runs]


def _rank(spectrum: Sequence[float]) -> int:
    return sum(value > RANK_LEVEL * spectrum[0] for value in spectrum)


EXPERIMENTS = [
    Experiment(
        "dropout-sampling",
        "Dropout: the sampled regularizer",
        "Random networks of widths (5, 5, 5, 5, 5, 5) at θ = 0.5, sampled through `torch.nn.Dropout`.",
        sampling_grid,
        sampling_views,
    ),
    Experiment(
        "dropout-spectrum",
        "Dropout: the learned spectrum",
        "Widths (20, 20, 20, 20) trained on a rank-15 target with noise 0.1, at keep rates from 0.1 to 1.",
        spectrum_grid,
        spectrum_views,
    ),
    Experiment(
        "dropout-equalization",
        "Dropout: equalization in training",
        "Widths (5, 5, 5, 5, 5, 5, 1) at θ = 0.7. A gap of 0 means that a sub-regularizer meets its bound.",
        equalization_grid,
        equalization_views,
    ),
    Experiment(
        "dropout-width",
        "Dropout: risk against width",
        "Widths (10, w, w, 1) for w from 10 to 100. The theory says that w and θ act only through ν.",
        width_grid,
        width_views,
    ),
]
