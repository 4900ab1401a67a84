"""A run's key changes with the code that it executes, and with nothing else."""

import subprocess
import sys
from importlib import import_module, invalidate_caches

import pytest

from rankproof import __version__
from rankproof.experiments import code, provenance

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
    "deep.py": "'Old words.'\ndef far(x):\n    return x * 5\ndef unused():\n    return 13\n",
    "lazy.py": "late = 7\n",
    "drawing.py": "def draw(runs, title):\n    return 11\n",
}


def forget():
    provenance._code.cache_clear()
    code._parsed.cache_clear()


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
    forget()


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
        ("deep.py", "13", "14", False),
        ("deep.py", "far(x)", "far(x: int) -> int", False),
        ("deep.py", "def unused", "far = abs\ndef unused", True),
        ("deep.py", "def unused", "if True:\n    def far(x): return 0\ndef unused", True),
        ("deep.py", "def unused", "@far.register\ndef unused", True),
        ("direct.py", "import far", "import unused as far", True),
        ("direct.py", "lab.deep import far", "math import sin as far", True),
        ("direct.py", "lab.deep import far", ".deep import far", False),
        ("cells.py", "helper", "assistant", False),
        ("cells.py", "SCALE = 2\n", "SCALE = 2\nx = 1\n", False),
    ],
)
def test_which_edits_change_the_key(lab, file, old, new, changes):
    before = provenance.fingerprint("lab.cells:cell")
    assert old in FILES[file]
    (lab / file).write_text(FILES[file].replace(old, new))
    forget()
    assert (provenance.fingerprint("lab.cells:cell") != before) == changes


def test_the_key_survives_a_move_and_another_way_of_importing(lab):
    before = provenance.fingerprint("lab.cells:cell")
    (lab / "direct.py").unlink()
    (lab / "inner").mkdir()
    (lab / "inner" / "__init__.py").write_text("from .home import near")
    (lab / "inner" / "home.py").write_text("import lab.deep\ndef near(x):\n    return lab.deep.far(x) + 1\n")
    moved = FILES["cells.py"].replace("from . import direct", "from .inner import near as close")
    (lab / "elsewhere.py").write_text(moved.replace("direct.near", "close"))
    forget()
    assert provenance.fingerprint("lab.elsewhere:cell") == before


@pytest.mark.parametrize(
    "direct",
    [
        "from lab.deep import *\ndef near(x):\n    return far(x)\n",
        "from lab import deep\ndef near(x):\n    return getattr(deep, 'far')(x)\n",
        "from lab.deep import far\ndef near(x):\n    return [far for far in ()], far(x)\n",
    ],
    ids=["star import", "module as a value", "name reused in an inner scope"],
)
def test_code_that_is_reached_indirectly_counts(lab, direct):
    (lab / "direct.py").write_text(direct)
    before = provenance.fingerprint("lab.cells:cell")
    (lab / "deep.py").write_text(FILES["deep.py"].replace("* 5", "* 6"))
    forget()
    assert provenance.fingerprint("lab.cells:cell") != before


def test_the_key_is_the_same_under_every_python(lab):
    """This value was computed under Python 3.11, 3.12 and 3.13, whose syntax trees of this code differ."""
    (lab / "lazy.py").write_text(
        "class Late:\n    def __format__(self, x, /, *, y=1):\n"
        "        return f'{x!r:>{y}} {dict(a=1)[\"a\"]}'\n"
        "late = Late(), u'é', lambda: ()\n",
        encoding="utf-8",
    )
    assert provenance.fingerprint("lab.cells:cell") == "2dc3ed706fb6e158"


def test_the_key_of_table3_covers_numerics_and_not_the_drawing():
    modules = set(provenance._code("spwnn/table3_cell").modules)
    assert {"rankproof.numerics.spwnn.thin", "rankproof.numerics.spwnn.spectrum"} <= modules
    assert not {"rankproof.figures.drawing", "rankproof.papers.spwnn.experiments.table3"} & modules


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
