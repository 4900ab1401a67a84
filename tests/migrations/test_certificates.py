"""The certificates that release 0.2.0 wrote still prove their statements, and nothing else."""

import gzip
import json
from itertools import pairwise
from pathlib import Path

import pytest

from rankproof import Statement
from rankproof.deciding.question import Question
from rankproof.theory.kernel import Refused

FILE = Path(__file__).parents[1] / "stored" / "0.2.0" / "certificates.json.gz"
ROWS = json.loads(gzip.decompress(FILE.read_bytes()))


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_a_released_certificate_replays(row):
    assert row["proof"]["format"] == 1
    assert Question(Statement(row["formula"], row["given"])).proved(row["proof"]).theorem


def test_a_released_certificate_proves_no_other_statement():
    for row, other in pairwise(ROWS[:13]):
        with pytest.raises(Refused):
            Question(
                Statement(
                    row["formula"].replace("=", r"\ne", 1).replace(r"\le ", "> ").replace(r"\leq", ">"),
                    row["given"],
                )
            ).proved(other["proof"])


def test_a_chain_that_held_only_where_all_of_it_is_defined_is_refused():
    stored = {"format": 1, "terms": [], "steps": []}
    assert Question(Statement(r"\sqrt{a}^2 = a")).proved(stored).theorem
    with pytest.raises(Refused, match="only where all of them are defined"):
        Question(Statement(r"a = \sqrt{a}^2 \ge 0")).proved(stored)


def test_a_derivative_through_a_law_replays():
    statement = Statement(
        r"\nabla_t \mathbb{E}[b] = -1", [r"b \sim \operatorname{Bernoulli}(p)", "p = 1 - t"]
    )
    terms = [
        ["symbol", ["t", "real"]],
        ["symbol", ["b", "real"]],
        ["mean", None, 1],
        ["gradient", None, 0, 2, 0],
    ]
    terms += [["number", "1"], ["neg", None, 4]]
    stored = {"format": 1, "terms": terms, "steps": [["differentiate", {"term": 3}, {"term": 5}]]}
    assert Question(statement).proved(stored).theorem
