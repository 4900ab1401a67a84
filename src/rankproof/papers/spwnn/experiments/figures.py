"""Figures 1 to 5 of the SPWNN paper, rebuilt from their captions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from rankproof.experiments.model import Cell, Experiment, Run
from rankproof.figures import Figure, Plot, Series, Table
from rankproof.numerics.spwnn.penalties import singular_values
from rankproof.numerics.spwnn.spectrum import Nuclear, Penalty, Ratio, Schatten, Spwnn, effective_rank_of
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.papers.spwnn.experiments.ablations import PENALIZED, error_by_mu, mu_sweep, study, varied
from rankproof.papers.spwnn.experiments.length import is_finished
from rankproof.papers.spwnn.experiments.published import DEPTHS, METHODS
from rankproof.papers.spwnn.experiments.table2 import SEEDS, cell

PANELS: dict[str, tuple[str, Penalty]] = {
    "a": ("nuclear norm", Nuclear()),
    "b": ("Schatten norm, p = ½", Schatten(0.5)),
    "c": ("ratio penalty", Ratio()),
    "d": ("SPWNN, p = ½", Spwnn(0.5)),
}
HIGH_RANK = 60


def level_set(*, panel: str, seed: int) -> dict[str, Any]:
    """The matrices diag(a, c), with a, c ≥ 0, at which a penalty has the value that it has at diag(1, ½).

    Rotating [[a, b], [b, c]] keeps its eigenvalues, so the whole surface is this section, mirrored into the
    other quadrants and spun about the line a = c.
    """
    penalty, through = PANELS[panel][1], np.array([1.0, 0.5])
    degree = np.log2(penalty.value(2 * through) / penalty.value(through))  # R(tM) = t^degree R(M)
    if abs(degree) < 1e-9:  # scale is ignored, so the level set is a cone
        points = np.array([through, (0, 0), through[::-1]]) * 1.2
    else:
        angles = np.pi / 4 * (1 - np.cos(np.linspace(0, np.pi, 41)))  # denser near the cusps on the axes
        rays = np.column_stack([np.cos(angles), np.sin(angles)]).round(12)
        points = np.array(
            [ray * (penalty.value(through) / penalty.value(ray)) ** (1 / degree) for ray in rays]
        )
    return {"points": points.round(4).tolist()}


def grid(_protocol: str) -> Iterator[Cell]:
    if _protocol == "large":  # some 45 hours of one core
        yield from _at_the_papers_rate(400)
        return
    for panel in PANELS:
        yield Cell(level_set, {"panel": panel}, seconds=0.1, quick=True)
    # The caption's "singular values from 6 to 10" may be the whole spectrum, or the part of it that is shown.
    for kind, method in product(("band", "uv"), PENALIZED):
        yield varied(method, HIGH_RANK, kind=kind, size=100, record="spectrum", quick=True)
    yield from (replace(one, quick=False) for one in mu_sweep())
    for depth in DEPTHS:
        yield from (
            replace(cell(depth, method, HIGH_RANK, "fast", SEEDS[0]), quick=False) for method in METHODS
        )
    for method in METHODS:
        yield varied(method, 30, observed=0.7, record="curves", quick=True)
    for method in ("lnn", "nuclear", "ratio", "spwnn"):
        yield varied(method, HIGH_RANK, record="embedding")
    for method in PENALIZED:
        large = varied(method, 240, kind="band", size=400, record="spectrum")
        yield replace(large, seconds=150.0, optional=True)
    yield from _at_the_papers_rate(100)
    yield from _at_the_papers_rate(100, "uv")


def _at_the_papers_rate(size: int, kind: str = "band") -> Iterator[Cell]:
    """The runs by which Figure 2 is judged. On its matrices, where a run ends depends on its rate."""
    for method, seed in product(PENALIZED, SEEDS):
        one = varied(
            method, size * 3 // 5, seed, protocol="inferred", kind=kind, size=size, record="spectrum"
        )
        yield replace(one, seconds=450.0 * (size / 100) ** 2.3, optional=True)


def views(runs: Sequence[Run]) -> dict[str, Figure]:
    first_seed = min((run.seed for run in runs if "panel" not in run.settings), default=None)
    trained = [run for run in runs if run.ok and run.seed == first_seed and "panel" not in run.settings]
    figures: dict[str, Figure] = {f"1{run['panel']}": _level_set(run) for run in runs if run.get("points")}
    figures |= restored_spectra(trained)
    if swept := study("mu", trained):
        figures["3a"] = error_by_mu("Figure 3a: test error by μ (depth 2, rank 20)", swept)
    if deep := [run for run in trained if run["rank"] == HIGH_RANK and not run.get("record")]:
        figures["3b"] = _effective_ranks(deep)
    if curves := [run for run in trained if run.get("record") == "curves"]:
        figures["4-error"] = _curves(curves, 1, "test RMSE")
        figures["4-rank"] = _curves(curves, 2, "effective rank")
    figures |= {f"5-{run['method']}": _embedding(run) for run in trained if run.get("record") == "embedding"}
    if diverged := [(run.cell().label, run.note) for run in runs if not run.ok]:
        figures["diverged"] = Table("Runs that diverged, and so are in no figure", ("cell", "why"), diverged)
    return {f"figures-{name}": figure for name, figure in figures.items()}


def restored_spectra(runs: Sequence[Run]) -> dict[str, Plot]:
    """Figure 2 for each kind of matrix, as relative errors: restored values would mostly coincide."""
    plots = {}
    spectra = [run for run in runs if run.ok and run.get("record") == "spectrum"]
    spectra = [run for run in spectra if run.seed == min(each.seed for each in spectra)]
    for kind, size, rank in sorted({(run["kind"], run["size"], run["rank"]) for run in spectra}):
        series = []
        for run in (run for run in spectra if (run["kind"], run["size"]) == (kind, size)):
            true = singular_values(make_problem(rank, size=size, kind=kind, seed=run.seed).truth)[:rank]
            series.append(Series(_label(run), true.tolist(), np.abs(run["spectrum"] / true - 1).tolist()))
        data = "all between 6 and 10" if kind == "band" else "those of Table 2's matrix"
        title = f"Figure 2: restored singular values, {data} (size {size}, rank {rank})"
        plots[f"2-{kind}-{size}"] = Plot(title, "true singular value", "relative error", series, log_y=True)
    return plots


def _level_set(run: Run) -> Plot:
    quadrant = np.array(run["points"])
    turns = [quadrant, quadrant[::-1] * (-1, 1), quadrant * (-1, -1), quadrant[::-1] * (1, -1)]
    a, c = np.vstack([part for turn in turns for part in (turn, [(np.nan, np.nan)])]).T
    title = f"Figure 1{run['panel']}: {PANELS[run['panel']][0]}, a level set at b = 0"
    return Plot(title, "a", "c", [Series("", a.tolist(), c.tolist())])


def _effective_ranks(runs: Sequence[Run]) -> Plot:
    series = [
        Series(method, [run["depth"] for run in own], [run["effective_rank"] for run in own])
        for method in METHODS
        if (own := sorted((run for run in runs if run["method"] == method), key=lambda run: run["depth"]))
    ]
    truth = make_problem(HIGH_RANK, seed=runs[0].seed).truth
    true = effective_rank_of(np.linalg.svd(truth, compute_uv=False))
    series.append(Series("true matrix", [DEPTHS[0], DEPTHS[-1]], [true, true], style="dashed"))
    return Plot(f"Figure 3b: effective rank by depth (rank {HIGH_RANK})", "depth", "effective rank", series)


def _curves(runs: Sequence[Run], column: int, name: str) -> Plot:
    series = [
        Series(_label(run), [point[0] for point in run["curves"]], [point[column] for point in run["curves"]])
        for run in runs
    ]
    title = f"Figure 4: {name} (depth 2, rank 30, 70% seen; lnn at the paper's rate, the rest fast)"
    return Plot(title, "step", name, series, log_x=True, log_y=column == 1)


def _embedding(run: Run) -> Plot:
    true, restored = (np.array(run[f"{name}_rows"]) for name in ("true", "restored"))
    series = [
        Series("true rows", true[:, 0].tolist(), true[:, 1].tolist(), "points"),
        Series(
            "restored rows, moved right by 1",
            (restored[:, 0] + 1).tolist(),
            restored[:, 1].tolist(),
            "points",
        ),
    ]
    title = f"Figure 5: t-SNE of the rows for {_label(run)}, at an RMSE of {run['rmse']:.2g}"
    return Plot(title, "first t-SNE axis", "second t-SNE axis", series)


def _label(run: Run) -> str:
    label = run["method"]
    if run["protocol"] == "inferred" and run["method"] != "lnn":
        label += " at the paper’s rate"
    return label if is_finished(run) else f"{label} (cut short)"


EXPERIMENT = Experiment(
    name="figures",
    title="SPWNN, Figures 1 to 5",
    summary="Level sets of the penalties, restored singular values, μ and effective rank, training curves "
    "and t-SNE maps, rebuilt from the paper's captions.",
    grid=grid,
    views=views,
    protocols=("default", "large"),
)
