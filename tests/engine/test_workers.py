"""A run goes on through trouble in its workers, and leaves none behind."""

import importlib
import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import pytest

from rankproof.engine import workers
from rankproof.engine.runner import MANY_DISPLAYS
from rankproof.results import read_results

VERIFY = [sys.executable, "-m", "rankproof", "verify", "mine.py", "--jobs", "1"]


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*body, timeout=60):
    Path("mine.py").write_text(
        "import json, os, pathlib, subprocess, sys, time\nfrom rankproof import checks, claim\n"
        f"def side(_):\n    {'; '.join(body)}\n"
        f"@claim('mine', statement='x', timeout={timeout})\n"
        "def mine(): yield checks.equality(side, 1, at=[1])\n"
    )


def eventually(condition, seconds=120):
    end = time.monotonic() + seconds
    while not condition() and time.monotonic() < end:
        time.sleep(0.1)
    return condition()


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_stopped_run_takes_a_busy_worker_and_its_children_with_it(name):
    write(
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(300)'])",
        "pathlib.Path('ids').write_text(json.dumps([os.getpid(), os.getppid(), child.pid]))",
        "os.rename('ids', 'pids')",
        "return sum(range(10**12))",  # one call into C, during which no other thread runs
    )
    with subprocess.Popen(VERIFY) as run:
        started = eventually(Path("pids").exists)
        run.send_signal(getattr(signal, name))
    assert started
    pids = json.loads(Path("pids").read_text())
    gone = eventually(lambda: not any(map(running, pids)), 30)
    for pid in filter(running, pids):
        os.kill(pid, signal.SIGKILL)
    assert gone


def test_a_long_temporary_folder_does_not_stop_a_run(tmp_path):
    write("return 1")
    (folder := tmp_path / ("long" * 30)).mkdir()
    assert subprocess.run(VERIFY, env=os.environ | {"TMPDIR": str(folder)}).returncode == 0


def test_an_undecodable_name_in_an_error_keeps_the_report(cli):
    write(r"raise ValueError('caf\udce9.csv')")
    assert cli("verify", "mine.py")[0] == 1
    (claim,) = read_results(Path("rankproof-out/results.json")).claims
    assert "caf\udce9.csv" in claim.evidence[0].detail
    assert Path("rankproof-out/index.html").exists()
    assert cli("recheck", "rankproof-out/results.json", "--claims", "mine.py")[0] == 0


def test_the_time_shown_includes_a_check_that_timed_out(cli):
    write("time.sleep(1000)", timeout=2)
    assert float(re.search(r"mine  \((.*) s\)", cli("verify", "mine.py")[1])[1]) >= 2


JOB = """
import os, time
from rankproof.engine.workers import Interrupted

def job(watch, fate):
    try:
        watch.begin("step", 2 if fate == "hang" else 100)
    except Interrupted as error:
        return str(error)
    if fate == "hang":
        time.sleep(1000)
    if fate == "crash" or (fate == "fragile" and os.environ.get("SPOILED")):
        os._exit(3)
    os.environ["SPOILED"] = "yes"
    return os.getpid()
"""


@pytest.fixture
def outcomes(tmp_path, monkeypatch):
    """The process of each job, or how it was interrupted."""
    (tmp_path / "fated.py").write_text(JOB)
    monkeypatch.syspath_prepend(tmp_path)
    job = importlib.import_module("fated").job

    def outcomes(*fates, sharing):
        return [value for _, value in workers.run_jobs(job, [(fate,) for fate in fates], sharing=sharing)]

    return outcomes


def test_only_jobs_that_share_run_in_one_process_and_it_ends_with_them(outcomes):
    first, own, second = outcomes("fine", "fine", "fine", sharing={0, 2})
    assert first == second != own
    assert not running(first)


def test_trouble_in_a_shared_worker_costs_only_its_own_job(outcomes):
    found = outcomes("fine", "crash", "fine", "hang", "fine", "fragile", sharing=range(6))
    assert found[1] == "ended its process (exit code 3)"
    assert found[3] == "did not finish within its time limit of 2 s"
    assert [type(value) for value in found] == [int, str, int, str, int, int]


def test_a_manuscript_that_is_proved_does_not_import_torch():
    displays = (f"% rankproof:\n\\[ \\|x\\|_2 \\le {k} \\|x\\|_1 \\]\n" for k in range(1, MANY_DISPLAYS + 1))
    Path("mine.tex").write_text("".join(displays))
    command = [sys.executable, "-X", "importtime", "-m", "rankproof", "verify", "mine.tex", "--jobs", "1"]
    run = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = re.findall(r"^import time:.*\| +(\S+)$", run.stderr, re.MULTILINE)
    assert imported.count("z3") == 1
    assert "torch" not in imported


def test_a_broken_pipe_is_a_dead_worker():
    connection = mock.Mock(**{"poll.side_effect": BrokenPipeError})
    message = workers._poll(connection, workers._Job(0, ()), mock.Mock(exitcode=3))
    assert message == ("died", "ended its process (exit code 3)")
