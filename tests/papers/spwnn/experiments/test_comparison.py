"""Tables 2 and 3 beside the runs, as the report gets them."""

from dataclasses import replace

import pytest

from rankproof.experiments.model import Run
from rankproof.experiments.store import published
from rankproof.model.reproductions import Answer
from rankproof.papers.spwnn.experiments import comparison, table2, table3
from rankproof.papers.spwnn.experiments.published import TABLE2, TABLE3


@pytest.fixture(autouse=True)
def only_the_given_runs(monkeypatch):
    monkeypatch.setattr(comparison, "shipped", list)


def entries(reproduction):
    return [entry for panel in reproduction.panels for row in panel.entries for entry in row]


def runs_at(factor, protocol="inferred"):
    return [
        Run(
            "made:up",
            {"depth": depth, "method": method, "rank": rank, "protocol": protocol},
            1,
            {"rmse": factor * value, "settled": True, "steps": 400_000},
        )
        for (depth, method, rank), value in TABLE2.items()
    ]


@pytest.mark.parametrize(
    ("runs", "answer"),
    [
        (runs_at(1.9), Answer.YES),
        (runs_at(1.9)[1:], Answer.PARTLY),
        (runs_at(0.4)[:9] + runs_at(1)[9:], Answer.PARTLY),
        (runs_at(2.1), Answer.NO),
        ([], Answer.UNKNOWN),
    ],
)
def test_the_answer_follows_the_values(runs, answer):
    assert table2.EXPERIMENT.compare(runs).answer is answer


def test_doubtful_values_are_marked_and_the_marks_explained():
    first, second, *rest = runs_at(1, "fast")
    cut = replace(first, result=first.result | {"settled": False, "steps": 10_000})
    diverged = replace(second, seed=2, status="diverged", result={})
    table = table2.EXPERIMENT.compare([cut, second, diverged, *rest])
    one, two, three = entries(table)[:3]
    assert (set(one.marks), set(two.marks), set(three.marks)) == ({"†", "‡"}, {"×", "‡"}, {"‡"})
    assert (two.agrees, two.seeds, three.agrees) == (False, 2, True)
    assert set(table.legend) == {"†", "‡", "×"}


def test_the_papers_rate_stands_in_the_table_where_fast_differs():
    table = table2.EXPERIMENT.compare(runs_at(5, "fast") + runs_at(1))
    assert (table.answer, table.legend) == (Answer.YES, {})
    assert "5.00 times" in table.ran[-1]


@pytest.mark.parametrize(("module", "values"), [(table2, TABLE2), (table3, TABLE3)])
def test_every_published_value_is_in_a_panel(module, values):
    table = module.EXPERIMENT.compare(published(module.EXPERIMENT.name))
    assert sorted(entry.published for entry in entries(table)) == sorted(values.values())
    assert table.summary.startswith(f"{sum(bool(entry.agrees) for entry in entries(table))} of the ")
