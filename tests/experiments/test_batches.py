from dataclasses import replace

from rankproof.experiments.scheduling import Resources, execute, outcomes
from rankproof.numerics.spwnn import _jacobi, _lockstep
from rankproof.papers.spwnn.experiments.ablations import varied

SMALL = {"size": 8, "protocol": "inferred", "steps": 100}


def test_cells_that_share_a_pace_run_as_one_stack_and_the_others_alone(monkeypatch):
    cells = [
        varied("spwnn", 2, **SMALL, record="spectrum"),
        varied("nuclear", 2, **SMALL, depth=1, rate=1e-4),  # its rate falls
        varied("ratio", 2, 5, **SMALL, validate=True),
        varied("ratio", 2, **SMALL, record="curves"),
        varied("weighted", 2, **SMALL, rate=1e-4),
    ]
    alone = {cell.identity: execute(cell) for cell in cells}
    stacks, train_together = [], _lockstep.train_together
    monkeypatch.setattr(_jacobi, "is_available", lambda shape, device: True)
    monkeypatch.setattr(
        _lockstep, "train_together", lambda *given: stacks.append(len(given[0])) or train_together(*given)
    )
    runs = list(outcomes(cells, Resources(device="cpu:0")))
    assert stacks == [2, 1]
    assert sorted(cell.identity for cell, _ in runs) == sorted(alone)
    for cell, run in runs:
        same = alone[cell.identity]
        assert run.result.keys() == same.result.keys()
        assert abs(run["rmse"] / same["rmse"] - 1) < 1e-4
        assert replace(run, result={}, seconds=0, finished="") == replace(
            same, result={}, seconds=0, finished=""
        )
