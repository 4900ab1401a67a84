"""What is typeset reads back as the same statement."""

import json
import runpy
from pathlib import Path

import pytest

from rankproof.theory.classical import LIBRARY
from rankproof.theory.notation import Statement

BENCHMARKS = Path(__file__).parents[3] / "benchmarks"


def benchmark():
    lines = (BENCHMARKS / "statements.jsonl").read_text(encoding="utf-8").splitlines()
    return [Statement(row["formula"], row["given"]) for row in map(json.loads, lines)]


def generated():
    written = runpy.run_path(str(BENCHMARKS / "random_statements.py"))["written"]
    return [Statement(*written(seed)) for seed in range(150)]


@pytest.mark.parametrize("source", [benchmark, LIBRARY.values, generated])
def test_what_is_typeset_reads_back_as_the_same_statement(source):
    statements = list(source())
    assert len(statements) > 100
    for statement in statements:
        again = Statement(statement.latex, statement.given)
        assert (again, hash(again), again.latex) == (statement, hash(statement), statement.latex)


@pytest.mark.parametrize(
    "changes",
    [{r"\le": "<"}, {"A B": "B A"}, {"t > 0": r"t \ge 0"}, {r"\mathbb{N}": r"\mathbb{N}_0"}, {"_F": "_2"}],
    ids=str,
)
def test_a_near_miss_is_another_statement(changes):
    given = ["t > 0", r"k \in \mathbb{N}", r"A, B \in \mathbb{R}^{n \times n}"]
    statement = Statement(r"\|A B\|_F \le t k", given)
    assert statement.replace(changes) != statement
