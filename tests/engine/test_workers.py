"""A run goes on through trouble in its workers, and leaves none behind."""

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


def test_a_broken_pipe_is_a_dead_worker():
    connection = mock.Mock(**{"poll.side_effect": BrokenPipeError})
    message = workers._poll(connection, workers._Job(0, ()), mock.Mock(exitcode=3))
    assert message == ("died", "ended its process (exit code 3)")
