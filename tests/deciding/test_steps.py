"""Optima, sets, laws, factorizations, deep products, flows and integrals, from benchmarks/steps.txt."""

from pathlib import Path

import pytest

from rankproof import Statement
from rankproof.deciding.question import Question
from rankproof.refuting.hunt import Hunt

LINES = (Path(__file__).parents[2] / "benchmarks" / "steps.txt").read_text().splitlines()


def rows(truth):
    return [line[6:] for line in LINES if line.startswith(truth)]


def read(text):
    formula, *given = text.split(" ;; ")
    statement = Statement(formula, given)
    assert Statement(statement.latex, statement.given) == statement
    return statement


@pytest.mark.parametrize("text", rows("true"))
def test_a_true_step_is_proved(text):
    assert Question(read(text)).proof().theorem


@pytest.mark.parametrize("text", rows("false"))
def test_a_false_step_has_a_counterexample_that_can_be_checked_again(text, monkeypatch):
    monkeypatch.setattr(Hunt, "ascend", lambda *_: None)  # it is slow, and none of these needs it
    question = Question(read(text))
    (witness,) = question.decide(prove=False).witnesses
    assert question.breaks(witness)
