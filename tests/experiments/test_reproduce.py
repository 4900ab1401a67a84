"""``rankproof reproduce`` on a toy experiment: selection, resuming, failures, publishing and clusters."""

import csv
import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
import time
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest
from rich.console import Console

from rankproof.experiments import outputs, provenance, registry, scheduling, store
from rankproof.experiments.model import SameStart

HERE = Path(__file__).parent


class Toy:
    def __init__(self, cli, folder):
        self.cli, self.out, self.marks = cli, folder / "out", folder / "marks"
        self.marks.mkdir()
        self.arguments = ["reproduce", "toy", "--out", self.out, "--data-dir", self.marks, "--jobs", 1]

    def __call__(self, *arguments):
        return self.cli(*self.arguments, *arguments)

    def rows(self, folder=None):
        with open((folder or self.out) / "toy.csv", encoding="utf-8") as file:
            return list(csv.DictReader(file))

    def starts(self, cell=""):
        """The process of each start of a cell."""
        return [int(path.name.split("-")[-2]) for path in self.marks.glob(f"start-{cell}*")]

    def stored(self):
        return sorted((self.out / "runs").glob("[!.]*.json"))

    def edit_stored(self, **fields):
        for path in self.stored():
            content = json.loads(path.read_text())
            content["runs"][0].update(fields)
            path.unlink()
            path.with_stem(f"{path.stem}0").write_text(json.dumps(content))


@pytest.fixture
def toy(cli, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(HERE)
    monkeypatch.setenv("PYTHONPATH", str(HERE))
    known = {"toy": import_module("toy_experiment").EXPERIMENT}
    monkeypatch.setattr(registry, "experiments", lambda: known)
    monkeypatch.setattr(outputs, "experiments", lambda: known)
    monkeypatch.setattr(store, "RECORDS", tmp_path / "records")
    return Toy(cli, tmp_path)


@pytest.fixture
def reports(tmp_path, monkeypatch):
    monkeypatch.setattr(outputs, "checkout", lambda: tmp_path)
    return tmp_path / "reports" / "experiments"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_the_default_is_the_quick_slice(toy):
    code, printed = toy()
    assert code == 0
    assert [row["depth"] for row in toy.rows()] == ["1", "1"]
    assert "--all" in printed
    assert (toy.out / "toy-error.svg").read_text().startswith("<svg")


def test_filters_seed_and_protocol_choose_the_cells(toy):
    assert toy("--depth", "2,3", "--where", "method=TAME", "--seed", 7, "--protocol", "slow")[0] == 0
    chosen = [(row["depth"], row["method"], row["seed"], row["protocol"]) for row in toy.rows()]
    assert chosen == [("2", "tame", "7", "slow"), ("3", "tame", "7", "slow")]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--depth", 4], "no depth '4'; choose from 1, 2, 3"),
        (["--rank", 5], "no setting 'rank'"),
        (["--depth", 2, "--method", "=wild"], "depth 2 and method =wild together"),
        (["--protocol", "printed"], "choose from fast, slow"),
        (["--where", "depth"], "KEY=VALUE"),
        (["--publish", "--depth", 1], "only a whole grid"),
        (["--no-run"], "holds no run"),
        (["--published"], "no runs of toy ship"),
        (["--device", "abacus"], "'abacus' is not available"),
        (["--device", "cuda:99"], "'cuda:99' is not available"),
    ],
)
def test_bad_usage_is_named_before_anything_runs(toy, arguments, message):
    code, printed = toy(*arguments)
    assert (code, toy.starts()) == (2, [])
    assert message in printed


def test_an_unknown_experiment_lists_the_known(toy, cli):
    code, printed = cli("reproduce", "table9")
    assert code == 2
    assert "choose from toy" in printed
    assert "A toy" in cli("reproduce")[1]


def test_a_terminal_gets_a_bar_and_a_log_gets_lines_with_the_time_left(toy, monkeypatch):
    assert re.search(r"\[1/2\] depth=1 method=tame .* error 0\.\d+ in .* \(about \d+ s left\)", toy()[1])
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr("rankproof.cli.reproduce.stdout", Console(force_terminal=True, markup=False))
    assert re.search(r"━.* 0/3 cells about \d+ s left", toy("--all")[1])


def test_a_second_command_runs_only_what_is_missing(toy):
    toy()
    first = toy.rows()
    assert "2 stored, 3 to run" in toy("--all")[1]
    assert len(toy.starts()) == 5
    assert toy.rows()[:2] == first


def test_a_diverged_cell_is_a_result_and_text_stays_text(toy):
    code, printed = toy("--all")
    assert code == 0
    assert "diverged: the loss overflowed at step 12" in printed
    assert [row["status"] for row in toy.rows()] == ["ok"] * 4 + ["diverged"]
    assert toy.rows()[-1]["method"] == "'=wild"
    assert "0 to run" in toy("--all")[1]


def test_a_crash_stops_no_other_cell_and_is_tried_again(toy):
    (toy.marks / "crash-1-tame").touch()
    code, printed = toy("--all")
    assert (code, len(toy.rows())) == (1, 4)
    assert "failed: KeyError: 'a bug'" in printed
    (toy.marks / "crash-1-tame").unlink()
    assert toy("--all")[0] == 0
    assert len(toy.starts()) == 6


def test_runs_of_older_code_are_rerun_or_reused_with_their_commit(toy):
    toy()
    toy.edit_stored(code="0" * 16, commit="abc1234")
    for option in ("--no-run", "--reuse-older"):
        assert "older code: abc1234" in toy(option)[1]
        assert {row["commit"] for row in toy.rows()} == {"abc1234"}
    assert len(toy.starts()) == 2
    toy()
    assert len(toy.starts()) == len(toy.stored()) == 4
    assert "abc1234" not in {row["commit"] for row in toy.rows()}


def test_a_damaged_run_is_repeated_and_a_newer_format_refused(toy):
    toy()
    toy.stored()[0].write_text('{"format": 1, "runs": [{"fun')
    code, printed = toy()
    assert (code, len(toy.starts())) == (0, 3)
    assert "is damaged" in printed
    toy.stored()[0].write_text('{"format": 99, "cells": []}')
    code, printed = toy()
    assert code == 2
    assert "has format 99" in printed


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"result": None}, "runs.0.result"),
        ({"seed": "x"}, "runs.0.seed"),
        ({"result": {}}, "KeyError: 'error'"),
    ],
)
def test_a_run_with_a_wrong_field_is_named(toy, fields, cause):
    toy()
    toy.edit_stored(**fields)
    code, printed = toy("--no-run")
    assert code == 2
    assert cause in printed


def test_shipped_runs_are_continued_and_not_repeated(toy, reports, tmp_path):
    toy("--depth", "1,2")
    toy("--method", "=wild")
    toy("--publish", "--no-run")
    assert "4 stored, 1 to run" in toy("--publish", "--reuse-shipped", "--out", tmp_path / "later")[1]
    assert len(store.published("toy")) == len(toy.starts()) == 5


def test_only_outdated_runs_are_repeated(toy, reports, tmp_path):
    toy("--depth", "1,2")
    toy("--method", "=wild")
    toy("--publish", "--no-run")
    current, vouched, once_vouched, older = store.published("toy")
    record = [
        current,
        replace(vouched, code="old", same_start=SameStart(current.code, "abc1234", 500)),
        replace(once_vouched, code="old", same_start=SameStart("less old", "abc1234", 500)),
        replace(older, code="old"),
    ]
    store.write(store.RECORDS / "toy.json", record)
    assert re.match(r"3 of the 4 .* For 1 of these, .* 500 steps", provenance.staleness(record))

    code, printed = toy("--repeat-older", "--publish", "--out", tmp_path / "later")
    assert (code, len(toy.starts())) == (0, 4 + 2)
    assert "For all of these" in printed
    assert store.published("toy")[:2] == record[:2]
    assert [run.code for run in store.published("toy")[2:]] == [current.code] * 2


def test_someone_elses_file_is_never_overwritten(toy):
    toy.out.mkdir()
    (toy.out / "toy.csv").write_text("mine")
    assert toy()[0] == 2
    assert ((toy.out / "toy.csv").read_text(), toy.starts()) == ("mine", [])


def test_only_a_whole_grid_reaches_the_reports(toy, reports):
    assert "only whole reproductions" in toy("--out", reports)[1]
    toy()
    code, printed = toy("--publish", "--no-run")
    assert (code, reports.exists(), store.published("toy")) == (2, False, [])
    assert "2 cells have no run" in printed


def test_published_outputs_derive_from_the_record(toy, reports, tmp_path):
    toy("--depth", 1, "--depth", 2)
    toy("--method", "=wild")
    assert toy("--publish", "--no-run")[0] == 0
    assert "4, 1 diverged, 1 cells unrun" in (reports / "README.md").read_text()
    assert "1 cells with `depth=3 method=tame" in (reports / "README.md").read_text()
    assert store.published("toy")[0]["curve"] == [1.0, None]

    assert toy("--publish", "--protocol", "slow")[0] == 0
    assert [row["protocol"] for row in toy.rows(reports)] == ["slow"] * 5 + ["fast"] * 4

    started = len(toy.starts())
    assert toy.cli("reproduce", "all", "--published", "--out", tmp_path / "again")[0] == 0
    assert len(toy.starts()) == started
    for name in ("toy.csv", "toy-error.svg", "README.md"):
        assert (tmp_path / "again" / name).read_bytes() == (reports / name).read_bytes()


@pytest.mark.parametrize(("edits", "label"), [({}, "def5678"), ({"code": "other"}, "abc1234+changes")])
def test_publishing_names_the_commit_only_if_it_holds_the_runs_code(toy, reports, monkeypatch, edits, label):
    toy("--all")
    toy.edit_stored(commit="abc1234+changes", **edits)
    monkeypatch.setattr(provenance, "commit", lambda _: "def5678")
    toy("--publish", "--no-run")
    assert {run.commit for run in store.published("toy")} == {label}


def stopped(toy, stop, *arguments):
    """The exit code of a command that gets this signal while a cell is running."""
    (toy.marks / "hold-2-tame").touch()
    program = (
        "import signal, toy_experiment; from rankproof.experiments import registry; "
        "signal.signal(signal.SIGINT, signal.default_int_handler); "
        "registry.experiments = lambda: {'toy': toy_experiment.EXPERIMENT}; "
        "from rankproof.cli import main; main()"
    )
    command = [sys.executable, "-c", program, *map(str, toy.arguments), "--all", *arguments]
    with subprocess.Popen(command) as process:
        try:
            wait_until(lambda: toy.starts("2-tame"))
        finally:
            process.send_signal(stop)
    return process.returncode


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGTERM, 143), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_command_leaves_no_workers(toy, stop, code):
    def alive(pid):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
        return state.strip()[:1] not in ("", "Z")

    try:
        assert stopped(toy, stop, "--jobs", "2") == code
        wait_until(lambda: not any(map(alive, toy.starts())))
    finally:
        (toy.marks / "hold-2-tame").unlink()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_command_loses_no_finished_cell(toy, stop):
    assert stopped(toy, stop) == (130 if stop == signal.SIGINT else -signal.SIGKILL)
    (toy.marks / "hold-2-tame").unlink()
    assert "2 stored, 3 to run" in toy("--all")[1]
    assert len(toy.rows()) == 5


def test_worker_processes_give_the_same_table_and_survive_a_death(toy, tmp_path):
    toy("--all", "--out", tmp_path / "serial")
    (toy.marks / "die-3-tame").touch()
    code, printed = toy("--all", "--jobs", 2)
    assert code == 2
    assert "a worker process was killed" in printed
    (toy.marks / "die-3-tame").unlink()
    assert toy("--all", "--jobs", 2)[0] == 0
    assert toy.rows() == toy.rows(tmp_path / "serial")
    assert set(toy.starts()) > {os.getpid()}


def test_a_worker_with_other_code_is_refused(toy):
    cell = next(registry.named("toy")[0].grid("fast"))
    _, outcome = scheduling._attempt((0, cell, "another digest", scheduling.Resources(data_dir=toy.marks)))
    assert "other code" in outcome.reason
    assert toy.starts() == []


def test_a_cluster_finishes_when_a_worker_is_killed_midway(toy, tmp_path):
    distributed = pytest.importorskip("distributed")
    toy("--all", "--out", tmp_path / "serial")
    for mark in toy.marks.iterdir():
        mark.unlink()
    hold = toy.marks / "hold-2-tame"
    hold.touch()

    def kill_the_worker_that_holds():
        try:
            wait_until(lambda: toy.starts("2-tame") and toy.stored())
            os.kill(toy.starts("2-tame")[0], signal.SIGKILL)
        finally:
            hold.unlink()

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path)}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **local) as cluster:
        killer = threading.Thread(target=kill_the_worker_that_holds)
        killer.start()
        code, _ = toy("--all", "--scheduler", cluster.scheduler_address)
        killer.join()
    assert code == 0
    assert len(set(toy.starts("2-tame"))) == 2
    assert os.getpid() not in toy.starts()
    assert toy.rows() == toy.rows(tmp_path / "serial")


def test_a_cell_that_kills_its_worker_takes_no_other_with_it(toy, tmp_path):
    distributed = pytest.importorskip("distributed")
    import dask

    (toy.marks / "die-2-tame").touch()
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(tmp_path)}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        distributed.LocalCluster(n_workers=1, threads_per_worker=1, processes=True, **local) as cluster,
    ):
        code, printed = toy("--all", "--scheduler", cluster.scheduler_address)
    assert code != 0
    assert printed.count("the cluster gave up on it") == 1
    assert len(toy.stored()) == 4


def test_a_scheduler_that_does_not_answer_is_named(toy, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(scheduling, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        code, printed = toy("--scheduler", address)
    assert code == 2
    assert f"no Dask scheduler answers at '{address}'" in printed
