"""Short passages with the status of their last step. No mark means that it follows."""

from pathlib import Path

import pytest

LINES = Path(__file__).with_name("passages.txt").read_text(encoding="utf-8").splitlines()
ALLOWED = {
    "?": {"suspect"},
    "!": {"suspect", "open", "assumed", "unread"},  # it is false
    "~": {"follows", "open", "assumed", "unread"},  # it is right
}


@pytest.mark.parametrize("line", LINES, ids=range(1, len(LINES) + 1))
def test_the_last_step_has_its_status(last, line):
    body = line.lstrip("?!~").replace(r"\par ", "\n\n")
    assert last(body).status in ALLOWED.get(line[0], {"follows"})
