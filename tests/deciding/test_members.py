"""Families and sequences in their usual spellings. A line with a ! is false, and the others are true."""

from pathlib import Path

import pytest

from rankproof import check

LINES = Path(__file__).with_name("members.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("line", LINES, ids=range(1, len(LINES) + 1))
def test_each_member_is_its_own_and_gets_its_hypotheses(line):
    formula, *given = line.removeprefix("!").split(" ;; ")
    assert check(formula, given).verdict == ("refuted" if line.startswith("!") else "proved")
