"""Stored runs still open and still belong to their cells. `FILE` has one of each kind of cell."""

import json
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import pytest

from rankproof.experiments import registry, store

FILE = Path(__file__).parents[1] / "stored" / "0.1.0" / "runs-format-1.json"
RELEASED = json.loads(FILE.read_bytes())["runs"]


def test_the_run_of_each_release_keeps_its_values_and_is_found_for_its_cell(release):
    (path,) = (release / "runs").iterdir()
    stored, (run,) = json.loads(path.read_bytes()), store.read(path)
    renamed = {"function": run.function, "code": run.code} if stored["format"] == 1 else {}
    assert asdict(run) == stored["runs"][0] | renamed | {"same_start": None}
    first, *_ = registry.experiments()["table2"].grid("fast")
    cell = replace(first, settings=run.settings, seed=run.seed)
    assert store.Store(release / "runs").find(cell, older=True) == run


@pytest.mark.parametrize("index", range(len(RELEASED)))
def test_a_released_run_opens_whole_and_is_found_for_its_cell(index, tmp_path):
    run, released = store.read(FILE)[index], RELEASED[index]
    assert asdict(run) == released | {"function": run.function, "code": run.code, "same_start": None}
    grids = (each.grid(each.protocols[0]) for each in registry.experiments().values())
    cell = next(cell for grid in grids for cell in grid if cell.identity == run.identity)
    shutil.copy(FILE, tmp_path)
    assert store.Store(tmp_path).find(cell, older=True) == run
    assert run.cell().identity == cell.identity
    assert run.code != released["code"]


def test_the_command_draws_on_released_runs(cli, tmp_path):
    (tmp_path / "runs").mkdir()
    shutil.copy(FILE, tmp_path / "runs")
    assert cli("reproduce", "dropout-sampling", "--no-run", "--out", tmp_path)[0] == 0
    assert len((tmp_path / "dropout-sampling.csv").read_text().splitlines()) == 2
