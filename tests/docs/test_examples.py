"""Every `>>>` example runs as shown, in the pages and in the docstrings."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def with_examples(*patterns):
    files = sorted(file for pattern in patterns for file in ROOT.glob(pattern))
    return [file.relative_to(ROOT) for file in files if ">>> " in file.read_text(encoding="utf-8")]


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", with_examples("README.md", "docs/**/*.md"), ids=Path.as_posix)
def test_the_examples_on_a_page(page):
    result = doctest.testfile(str(ROOT / page), module_relative=False, encoding="utf-8")
    assert result.attempted > result.failed == 0


@pytest.mark.parametrize(
    "file", with_examples("src/rankproof/**/*.py", "numerics/**/*.py", "theory/**/*.py"), ids=Path.as_posix
)
def test_the_examples_in_docstrings(file):
    name = ".".join(file.with_suffix("").parts).removeprefix("src.rankproof").lstrip(".")
    result = doctest.testmod(import_module(f"rankproof.{name}".removesuffix(".__init__")))
    assert result.attempted > result.failed == 0
