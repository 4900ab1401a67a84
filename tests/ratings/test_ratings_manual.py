import doctest
from pathlib import Path

import pytest

from rankproof.numerics.completion.ratings import completer as ratings
from rankproof.numerics.completion.ratings import data as rating_data

MANUAL = Path(__file__).parents[2] / "docs" / "ratings.md"


def test_the_manual_runs_as_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(MANUAL), module_relative=False, encoding="utf-8")
    assert result.attempted > result.failed == 0


@pytest.mark.parametrize("module", [rating_data, ratings])
def test_the_docstrings_run_as_shown(module):
    result = doctest.testmod(module)
    assert result.attempted > result.failed == 0
