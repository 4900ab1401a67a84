"""Table 3 on made-up ratings: splits, equal effort, blindness to the test part, and the decision rules."""

import csv
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from rankproof.experiments import scheduling
from rankproof.experiments.model import Run
from rankproof.experiments.store import published
from rankproof.io.ratings.files import read_ratings
from rankproof.papers.spwnn.empirical import ratings as empirical_ratings
from rankproof.papers.spwnn.experiments import table3
from rankproof.papers.spwnn.experiments.published import METHODS, TABLE3
from rankproof.papers.spwnn.experiments.ratings import splits as rating_splits
from rankproof.papers.spwnn.experiments.ratings import training as rating_training


def made_up_rows():
    rng = np.random.default_rng(0)
    truth = (
        3 + rng.standard_normal((40, 2)) @ rng.standard_normal((2, 50)) + 0.1 * rng.standard_normal((40, 50))
    )
    return [
        [user, item, round(truth[user, item], 2)] for user, item in np.argwhere(rng.random((40, 50)) < 0.6)
    ]


def save(folder, rows, name="ml-100k/u.data", separator="\t"):
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text("".join(separator.join(map(str, row)) + "\n" for row in rows))
    return folder / name


@pytest.fixture
def short(monkeypatch):
    for name, value in {"THIN_STEPS": 10, "PROXIMAL_STEPS": 50, "PAPER_STEPS": 10, "WIDTH": 4}.items():
        monkeypatch.setattr(rating_training, name, value)


@pytest.fixture
def command(cli, tmp_path):
    def run(*arguments):
        folders = ["--data-dir", tmp_path, "--out", tmp_path / "out", "--jobs", 1]
        code, printed = cli("reproduce", "table3", "--observed", 0.9, *folders, *arguments)
        table = tmp_path / "out" / "table3.csv"
        return code, printed, list(csv.DictReader(table.read_text().splitlines())) if code == 0 else []

    return run


def test_a_split_holds_each_pair_once(tmp_path):
    rows = made_up_rows()
    repeats = [[user, item, 9.0] for user, item, _ in rows[:100]]
    data = rating_splits.split(read_ratings(save(tmp_path, rows + repeats)), 0.7, seed=0)
    parts = data.training, data.validation, data.test
    pairs = [pair for part in parts for pair in zip(part.users, part.items, strict=True)]
    assert len(pairs) == len(set(pairs)) == len(rows)
    assert sum(np.sum(part.values == 9) for part in parts) == 100
    assert len(data.test.values) / len(rows) == pytest.approx(0.3, abs=0.02)


@pytest.mark.parametrize(("depth", "protocol", "trials"), [(1, "thin", 7), (5, "thin", 9), (2, "dense", 8)])
def test_all_penalties_get_equally_many_trials(tmp_path, short, depth, protocol, trials):
    data = rating_splits.split(read_ratings(save(tmp_path, made_up_rows())), 0.9, seed=0)
    for method in METHODS[1:]:
        search = rating_training.Search(data, depth, method, protocol, 0, "cpu")
        search.run()
        assert len(search.fits) == trials


def test_test_ratings_steer_nothing(tmp_path, short):
    rows = made_up_rows()
    save(tmp_path / "a", rows)
    for index in np.random.default_rng(0).permutation(len(rows))[int(0.9 * len(rows)) :]:
        rows[index][2] += 5
    save(tmp_path / "b", rows)
    settings = {"dataset": "ml-100k", "observed": 0.9, "depth": 1, "method": "spwnn", "protocol": "thin"}
    first, second = (
        rating_training.table3_cell(**settings, seed=0, device="cpu", data_dir=tmp_path / name, inputs="")
        for name in "ab"
    )
    assert second["rmse"] > first["rmse"] + 3
    for choice in ("mu", "shape", "step", "validation", "effective_rank"):
        assert first[choice] == second[choice]


def test_the_command_labels_its_cells_and_a_penalty_finds_the_low_rank(tmp_path, short, command):
    save(tmp_path, made_up_rows())
    code, _, (plain, spwnn) = command(
        "--dataset", "ml-100k", "--depth", 1, "--method", "lnn,spwnn", "--seed", 0
    )
    assert code == 0
    assert (plain["protocol"], plain["width"], plain["paper"]) == ("dense", "", "3.72")
    assert (spwnn["protocol"], spwnn["width"], spwnn["copy"]) == ("proximal", "4", "partial copy")
    assert (plain["twice_as_wide"], bool(spwnn["twice_as_wide"])) == ("", True)
    assert plain["training_mean"] == spwnn["training_mean"]
    assert float(plain["measured"]) > 3
    assert float(spwnn["measured"]) < float(spwnn["bias_model"]) / 3


def test_other_data_are_not_served_from_the_store(tmp_path, short, command):
    arguments = "--dataset", "ml-1m", "--method", "lnn", "--reuse-older"
    save(tmp_path, made_up_rows(), "ml-1m/ratings.dat", "::")
    assert "1 to run" in command(*arguments)[1]
    assert "0 to run" in command(*arguments)[1]
    save(tmp_path, made_up_rows()[5:], "ml-1m/ratings.dat", "::")
    assert "1 to run" in command(*arguments)[1]


def test_only_movielens_1m_may_be_missing(tmp_path, short, command):
    save(tmp_path, made_up_rows())
    code, printed, _ = command("--dataset", "ml-100k,filmtrust")
    assert (code, "holds no copy of FilmTrust" in printed) == (2, True)
    code, printed, rows = command("--dataset", "ml-100k,ml-1m", "--depth", 2, "--method", "lnn")
    assert (code, len(rows), "1 cells have no run" in printed) == (0, 1, True)


def runs_with(lead, *, protocol="thin", noise=0.001):
    """The cells of the two smaller sets on every seed, with SPWNN ahead of the rest by `lead`."""
    rng = np.random.default_rng(0)

    def scores(lead):
        return {"rmse": 1 - lead, "blocks": ((1 - lead) ** 2 + noise * rng.standard_normal(20)).tolist()}

    runs = []
    for cell in table3.grid(protocol):
        ours = cell.settings["method"] == "spwnn"
        runs.append(Run("", cell.settings, cell.seed, scores(lead * ours) | {"solver": protocol}))
    return [run for run in runs if run["dataset"] != "ml-1m"]


def diverging(runs):
    return [replace(run, status="diverged", result={}) if run["method"] == "spwnn" else run for run in runs]


RULE_CASES = {
    "ahead": (lambda: runs_with(0.02, protocol="dense"), True),
    "ahead, but thin": (lambda: runs_with(0.02), None),
    "ahead on two seeds": (lambda: [r for r in runs_with(0.02, protocol="dense") if r.seed < 3], None),
    "noisy": (lambda: runs_with(0.02, protocol="dense", noise=1), None),
    "behind": (lambda: runs_with(-0.02, protocol="dense"), False),
    "behind, but thin": (lambda: runs_with(-0.02), None),
    "behind on two seeds": (lambda: [r for r in runs_with(-0.02, protocol="dense") if r.seed < 3], None),
    "diverged, but thin": (lambda: diverging(runs_with(0.02)), None),
    "dense runs overrule thin ones": (lambda: runs_with(-0.02) + runs_with(0.02, protocol="dense"), True),
    "diverged": (lambda: diverging(runs_with(0.02, protocol="dense")), False),
    "no runs": (list, None),
}


@pytest.mark.parametrize("case", RULE_CASES)
def test_the_rule_for_the_best_penalty(case):
    runs, holds = RULE_CASES[case]
    assert empirical_ratings.spwnn_leads(runs()).holds is holds


def test_the_papers_own_table_has_one_cell_against_spwnn():
    penalized = {cell: rmse for cell, rmse in TABLE3.items() if cell[-1] != "lnn"}
    lower = [cell for cell, rmse in penalized.items() if rmse < TABLE3[*cell[:3], "spwnn"]]
    assert lower == [("filmtrust", 0.7, 2, "ratio")]


def test_a_fit_that_blew_up_is_not_chosen(tmp_path, short, monkeypatch):
    data = rating_splits.split(read_ratings(save(tmp_path, made_up_rows())), 0.9, seed=0)
    monkeypatch.setattr(rating_training, "_size", lambda _: 1e6)
    assert rating_training.Search(data, 2, "lnn", "thin", 0, "cpu").run()[1].test_predictions is None


def test_a_diverged_cell_leaves_a_gap():
    runs = runs_with(0.02)[:6]
    runs[5] = replace(runs[5], status="diverged", result={})
    figures = table3.views(runs)
    assert figures["table3-heatmap"].ratios[5] == [None]
    assert figures["table3-leads"].rows == []


@pytest.mark.skipif("RANKPROOF_DATA" not in os.environ, reason="needs the rating sets")
def test_a_shipped_cell_repeats_on_the_real_data():
    cell = {"dataset": "filmtrust", "observed": 0.7, "depth": 1, "method": "nuclear", "protocol": "thin"}
    (record,) = [run for run in published("table3") if (run.settings, run.seed) == (cell, 0)]
    again = scheduling.execute(record.cell(), data_dir=Path(os.environ["RANKPROOF_DATA"]))
    assert again["training_mean"] == pytest.approx(record["training_mean"])
    assert again["rmse"] == pytest.approx(record["rmse"], abs=0.005)
