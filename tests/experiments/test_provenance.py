"""A run's key changes with the code that it executes, and with nothing else."""

import subprocess
import sys
from importlib import import_module, invalidate_caches

import pytest

from rankproof import __version__
from rankproof.experiments import provenance

FILES = {
    "__init__.py": "",
    "cells.py": (
        "from . import direct\n"
        "from .drawing import draw\n"
        "SCALE = 2\n"
        "TABLE = {}\n"
        "TABLE['offset'] = 3\n"
        "def helper(x):\n    return SCALE * x + TABLE['offset']\n"
        "def cell(seed):\n    'Old words.'\n    from lab.lazy import late\n"
        "    return helper(direct.near(seed)) + late\n"
        "def views(runs):\n    return draw(runs, 'old title')\n"
    ),
    "direct.py": "from lab.deep import far\ndef near(x):\n    return far(x) + 1\n",
    "deep.py": "'Old words.'\ndef far(x):\n    return x * 5\n",
    "lazy.py": "late = 7\n",
    "drawing.py": "def draw(runs, title):\n    return 11\n",
}


@pytest.fixture
def lab(tmp_path, monkeypatch):
    (tmp_path / "lab").mkdir()
    for name, text in FILES.items():
        (tmp_path / "lab" / name).write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    invalidate_caches()
    import_module("lab.cells")
    yield tmp_path / "lab"
    for name in [name for name in sys.modules if name.split(".")[0] == "lab"]:
        del sys.modules[name]
    provenance._code.cache_clear()


@pytest.mark.parametrize(
    ("file", "old", "new", "changes"),
    [
        ("cells.py", "SCALE = 2", "SCALE = 4", True),
        ("cells.py", "SCALE * x", "SCALE / x", True),
        ("cells.py", "] = 3", "] = 4", True),
        ("direct.py", "+ 1", "+ 2", True),
        ("deep.py", "* 5", "* 6", True),
        ("lazy.py", "7", "8", True),
        ("cells.py", "old title", "new title", False),
        ("cells.py", "Old words", "New words", False),
        ("deep.py", "Old words", "New words", False),
        ("deep.py", "x * 5", "(\n  x*5  # a comment\n)", False),
        ("drawing.py", "11", "12", False),
    ],
)
def test_which_edits_change_the_key(lab, file, old, new, changes):
    before = provenance.fingerprint("lab.cells:cell")
    assert old in FILES[file]
    (lab / file).write_text(FILES[file].replace(old, new))
    provenance._code.cache_clear()
    assert (provenance.fingerprint("lab.cells:cell") != before) == changes


def test_the_key_of_table3_covers_numerics_and_not_the_drawing():
    import_module("rankproof.experiments.rating_training")
    modules = provenance._code("rankproof.experiments.rating_training:table3_cell")
    assert {"rankproof.numerics.spwnn.thin", "rankproof.numerics.spwnn.spectrum"} <= set(modules)
    assert not {"rankproof.report.drawing", "rankproof.experiments.table3"} & set(modules)


def test_the_label_is_the_commit_or_else_the_version(lab, monkeypatch):
    def git(*arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", *identity, *arguments], cwd=lab.parent, text=True).strip()

    label = provenance.commit.__wrapped__
    monkeypatch.setattr(provenance, "checkout", lambda: lab.parent)
    assert label("lab.cells:cell") == f"v{__version__}"
    git("init", "--quiet")
    git("add", "lab")
    git("commit", "--quiet", "--message", "Start")
    head = git("rev-parse", "--short", "HEAD")
    (lab / "drawing.py").write_text("")
    assert label("lab.cells:cell") == head
    (lab / "deep.py").write_text("far = abs")
    assert label("lab.cells:cell") == f"{head}+changes"
