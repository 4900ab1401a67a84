import doctest
from pathlib import Path


def test_examples_in_the_manual_run_as_shown():
    result = doctest.testfile(str(Path(__file__).parents[2] / "docs" / "spwnn.md"), module_relative=False)
    assert result.attempted > 0
    assert result.failed == 0
