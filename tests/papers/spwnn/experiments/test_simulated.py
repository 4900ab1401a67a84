"""Table 2, the ablations and the figures: their grids, their views, and the shipped runs."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from rankproof.experiments.model import Run
from rankproof.experiments.store import published
from rankproof.numerics.spwnn.synthetic import Problem
from rankproof.papers.spwnn.experiments import ablations, protocols, table2, tuning
from rankproof.papers.spwnn.experiments import figures as spwnn_figures
from rankproof.papers.spwnn.experiments.admissible import twin_ratios
from rankproof.papers.spwnn.experiments.published import TABLE2
from rankproof.papers.spwnn.experiments.simulated import VARIANTS, train_cell

EXPERIMENTS = [module.EXPERIMENT for module in (table2, tuning, protocols, ablations, spwnn_figures)]
each_experiment = pytest.mark.parametrize("experiment", EXPERIMENTS, ids=lambda experiment: experiment.name)
SMALL = {"depth": 2, "method": "spwnn", "rank": 2, "protocol": "fast", "seed": 1, "size": 12, "mu": 1e-3}


def test_the_command_trains_one_cell_near_the_published_value(cli, tmp_path):
    filters = ("--depth", 2, "--rank", 20, "--method", "spwnn", "--seed", 7)
    code, _ = cli("reproduce", "table2", *filters, "--jobs", 1, "--out", tmp_path)
    (row,) = csv.DictReader((tmp_path / "table2.csv").read_text(encoding="utf-8").splitlines())
    assert code == 0
    assert (row["depth"], row["method"], row["rank"], row["protocol"]) == ("2", "spwnn", "20", "fast")
    assert float(row["paper"]) == 1.27e-5
    assert 0.5 < float(row["measured"]) / 1.27e-5 < 2


def test_the_values_of_test_entries_do_not_steer_a_run(monkeypatch):
    honest = train_cell(**SMALL, record="curves")
    monkeypatch.setattr(Problem, "test_rmse", lambda self, estimate: 1.0)
    blind = train_cell(**SMALL, record="curves")
    assert honest["rmse"] < 0.01 < blind["rmse"]
    assert (blind["steps"], blind["effective_rank"]) == (honest["steps"], honest["effective_rank"])


def test_the_choice_of_a_parameter_ignores_the_test_error():
    runs = [
        Run(
            "made:up",
            {"depth": 1, "method": "schatten", "parameter": p},
            0,
            {"rmse": 1 - p, "validation_rmse": p},
        )
        for p in (0.7, 0.5, 0.9)
    ]
    assert tuning.choose(runs) == {(1, "schatten"): 0.5}


@each_experiment
def test_the_shipped_runs_are_the_grid(experiment):
    cells = list(experiment.grid(experiment.protocols[0]))
    shipped = {run.identity for run in published(experiment.name)}
    assert len({cell.identity for cell in cells}) == len(cells)
    assert (
        {cell.identity for cell in cells if not cell.optional} <= shipped <= {cell.identity for cell in cells}
    )
    assert 0 < sum(cell.seconds for cell in cells if cell.quick) < 150


@each_experiment
def test_views_take_any_single_run_even_a_diverged_one(experiment):
    for run in published(experiment.name):
        assert experiment.views([run])
        experiment.views([replace(run, status="diverged", result={}, note="step 3")])


def test_table2_has_every_cell_and_three_seeds_for_spwnn_and_ratio():
    table = table2.views(published("table2"))["table2"]
    rows = [dict(zip(table.header, row, strict=True)) for row in table.rows]
    assert sorted((row["depth"], row["method"], row["rank"]) for row in rows) == sorted(TABLE2)
    assert len(rows) == 126
    assert {row["seeds"] for row in rows if row["method"] in ("spwnn", "ratio")} == {3}


def test_a_diverged_cell_is_named_and_has_no_value():
    run = replace(published("table2")[0], status="diverged", result={}, note="step 3")
    table = table2.views([run])["table2"]
    row = dict(zip(table.header, table.rows[0], strict=True))
    assert (row["measured"], row["status"]) == (None, "seed 1 diverged (step 3)")


def test_fast_agrees_with_inferred_on_four_stored_cells():
    ratios = [ratio for depth in (1, 2) for ratio in twin_ratios(published("protocols"), depth)]
    assert sum(abs(ratio - 1) < 0.1 for ratio in ratios) >= 4


def test_table2_uses_the_best_of_the_first_candidates():
    first = [run for run in published("tuning") if run["parameter"] in tuning.CANDIDATES[run["method"]]]
    for (depth, method), parameter in tuning.choose([run for run in first if run.get("validate")]).items():
        assert table2.method_settings(depth, method)["parameter"] == parameter


def test_a_cell_that_was_cut_short_is_repeated_at_full_length():
    short = next(run for run in published("table2") if not run["settled"] and "steps" not in run.settings)
    longer = replace(
        short, settings=short.settings | {"steps": 400_000}, result=short.result | {"settled": True}
    )
    assert longer.identity in {cell.identity for cell in table2.grid("fast")}
    table = table2.views([short, longer])["table2"]
    (row,) = (dict(zip(table.header, row, strict=True)) for row in table.rows)
    assert (row["status"], row["seeds"], row["steps"]) == ("settled", 1, short.result["steps"])


def test_a_step_limit_lets_a_run_at_a_constant_rate_take_every_step(monkeypatch):
    monkeypatch.setattr("rankproof.numerics.spwnn.protocols.PAPER_PATIENCE", 50)
    plain = SMALL | {"method": "lnn", "protocol": "inferred", "rate": 0.05}
    assert train_cell(**plain)["steps"] < train_cell(**plain, steps=2000)["steps"] == 2000


def test_the_ablation_covers_every_variant():
    assert {run.get("variant", "paper") for run in ablations.study("parts", published("ablations"))} == set(
        VARIANTS
    )


@pytest.mark.parametrize("panel", spwnn_figures.PANELS)
def test_figure_1_draws_level_sets(panel):
    penalty = spwnn_figures.PANELS[panel][1]
    points = [
        point for point in np.array(spwnn_figures.level_set(panel=panel, seed=0)["points"]) if point.any()
    ]
    np.testing.assert_allclose(
        [penalty.value(point) for point in points], penalty.value(np.array([1, 0.5])), 5e-3
    )
