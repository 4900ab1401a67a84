"""Cells of Table 2 under each protocol: does the fast one end where the paper's rates do?"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from rankproof.experiments.model import Cell, Experiment, Run
from rankproof.figures import Figure, Table
from rankproof.papers.spwnn.experiments.length import at_full_length
from rankproof.papers.spwnn.experiments.published import TABLE2
from rankproof.papers.spwnn.experiments.table2 import SEEDS, cell, status

TWINS = ((1, "spwnn", 5), (1, "ratio", 30), (1, "nuclear", 10), (2, "spwnn", 60))
FURTHER_TWINS = ((2, "nuclear", 20), (5, "spwnn", 50))
_DEEP_TWINS = ((5, "spwnn", 50), (5, "spwnn", 60))
PRINTED = (1, "spwnn", 5)


def grid(_protocol: str) -> Iterator[Cell]:
    for twin in (*TWINS, *FURTHER_TWINS):
        for protocol in ("fast", "inferred"):
            if protocol == "fast" or twin not in _DEEP_TWINS:
                one = cell(*twin, protocol, SEEDS[0], optional=twin in FURTHER_TWINS)
                yield replace(one, quick=twin[0] == 1)
    for twin in _DEEP_TWINS:
        yield at_full_length(cell(*twin, "inferred", SEEDS[0]))
    yield cell(*_DEEP_TWINS[1], "fast", SEEDS[0], optional=True)
    yield cell(*PRINTED, "printed", SEEDS[0], optional=True)


def views(runs: Sequence[Run]) -> dict[str, Figure]:
    inferred: dict[tuple[int, str, int, int], float | None] = defaultdict(lambda: None)
    inferred |= {(*_key(run), run.seed): run.get("rmse") for run in runs if run["protocol"] == "inferred"}
    rows = []
    for run in sorted(runs, key=_key):
        reference = inferred[*_key(run), run.seed]
        ratio = round(run["rmse"] / reference, 4) if reference and run.ok else None
        ending = (run.result.get("steps"), status([run]), run.commit)
        rows.append((*_key(run), TABLE2[_key(run)], run.get("rmse"), run["protocol"], ratio, *ending))
    header = ("depth", "method", "rank", "paper", "measured", "protocol", "over_inferred")
    return {"protocols": Table("Test RMSE by protocol", (*header, "steps", "status", "commit"), rows)}


def _key(run: Run) -> tuple[int, str, int]:
    return run["depth"], run["method"], run["rank"]


EXPERIMENT = Experiment(
    name="protocols",
    title="SPWNN, the three protocols side by side",
    summary="Cells of Table 2 by the fast protocol and at the paper's rates, and one exactly as printed.",
    grid=grid,
    views=views,
)
