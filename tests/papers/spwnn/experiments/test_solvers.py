import csv

import pytest

from rankproof.experiments.scheduling import execute
from rankproof.experiments.store import published
from rankproof.papers.spwnn.experiments.published import RANKS


def test_one_cell_runs_from_the_command_line(cli, tmp_path):
    options = "--method", "irls", "--rank", 20, "--seed", 7, "--jobs", 1, "--out", tmp_path
    assert cli("reproduce", "solvers", *options)[0] == 0
    (row,) = csv.DictReader((tmp_path / "solvers.csv").read_text().splitlines())
    assert (row["rank_found"], row["status"]) == ("20", "converged")
    assert float(row["measured"]) < 1e-10


def test_the_record_is_whole_and_today_s_solver_repeats_it():
    runs = published("solvers")
    assert len(runs) == 2 * len(RANKS) * 3
    stored = next(run for run in runs if (run["method"], run["rank"]) == ("proximal", 10))
    assert execute(stored.cell())["rmse"] == pytest.approx(stored["rmse"], rel=1e-2)
