"""Nothing in the working folder is run unless it is named."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import z3

MODULES = ("random", "tempfile", "signal", "socket", "multiprocessing", "numpy", "typer", "gmpy2", "joblib")
PAPER = "% rankproof: x > 0\n\\[ x + 1 > 1 \\]\n"


@pytest.fixture(autouse=True)
def _among_strangers(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in MODULES:
        Path(f"{name}.py").write_text(f"open('ran-{name}', 'w').close()\n")
    Path("paper.tex").write_text(PAPER)


def python(*arguments):
    done = subprocess.run([sys.executable, *arguments], capture_output=True, text=True)
    assert not list(Path().glob("ran-*"))
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(
    "start", [("-m", "rankproof"), ("-E", str(Path(sys.executable).with_name("rankproof")))]
)
def test_verify_imports_nothing_from_it(start):
    assert "1 proved" in python(*start, "verify", "paper.tex")


def test_the_workers_of_experiments_import_nothing_from_it(tmp_path_factory):
    script = tmp_path_factory.mktemp("elsewhere") / "run.py"
    script.write_text(
        "from rankproof.experiments import scheduling\n"
        "from rankproof.experiments.model import Cell\n"
        "calls = [(k, Cell(len, {}, 0), '', scheduling.Resources()) for k in range(2)]\n"
        "print(len(list(scheduling._here(calls, 2))))\n"
    )
    assert python(script) == "2\n"


def test_z3_does_not_look_in_it_for_its_library():
    for name in ("libz3.so", "libz3.dylib", "libz3.dll", *os.listdir(Path(z3.__file__).with_name("lib"))):
        Path(name).touch()
    watch = "import sys; sys.addaudithook(lambda event, what: event == 'ctypes.dlopen' and print(what))"
    loaded = python("-P", "-c", f"{watch}; import rankproof, z3")
    assert "libz3" in loaded
    assert str(Path.cwd()) not in loaded
