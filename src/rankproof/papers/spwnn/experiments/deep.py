"""Table 2 at depth 5, at the paper's rate for all of its steps."""

from collections.abc import Iterator, Sequence
from itertools import chain, product

from rankproof.experiments.model import Cell, Experiment, Run
from rankproof.figures import Figure

from . import table2
from .length import at_full_length
from .published import DEPTHS, RANKS

FRESH_SEEDS = range(4, 13)  # by which the plain network is compared with the penalties
HIGH_RANKS = RANKS[-2:]


def _grid(_protocol: str) -> Iterator[Cell]:
    methods = ("spwnn", "lnn", "ratio", "weighted", "nuclear", "schatten")
    cells = chain(product(methods, table2.SEEDS, RANKS[::-1]), product(methods, FRESH_SEEDS, HIGH_RANKS))
    for method, seed, rank in cells:
        yield at_full_length(table2.cell(DEPTHS[-1], method, rank, "inferred", seed))


def _views(runs: Sequence[Run]) -> dict[str, Figure]:
    return {"deep": table2.views(runs)["table2"]}


EXPERIMENT = Experiment(
    name="deep",
    title="SPWNN, depth 5 at the paper's rate",
    summary="Table 2 at depth 5 for all 400,000 steps, on three seeds, and on twelve at ranks 50 and 60. "
    "The claims on depth 5 are judged by these runs unless the fast protocol agrees with them.",
    grid=_grid,
    views=_views,
)
