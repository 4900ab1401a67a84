import doctest
from importlib import import_module
from pathlib import Path

import pytest


def test_examples_in_the_manual_run_as_shown():
    result = doctest.testfile(str(Path(__file__).parents[2] / "docs" / "dropout.md"), module_relative=False)
    assert result.attempted > 0
    assert result.failed == 0


@pytest.mark.parametrize("name", ["whitening", "envelope", "levelling", "equalized", "induced"])
def test_examples_in_docstrings_run_as_shown(name):
    result = doctest.testmod(import_module(f"rankproof.numerics.dropout.{name}"))
    assert result.attempted > 0
    assert result.failed == 0
