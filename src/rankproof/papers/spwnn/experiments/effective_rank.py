"""Figure 3b on nine seeds: the effective rank of the completed matrix, by depth, with and without SPWNN."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from rankproof.experiments.model import Cell, Experiment, Run
from rankproof.figures import Figure, Table
from rankproof.numerics.spwnn.penalties import singular_values
from rankproof.numerics.spwnn.spectrum import effective_rank_of
from rankproof.numerics.spwnn.synthetic import make_problem

from . import table2
from .deep import FRESH_SEEDS, HIGH_RANKS
from .length import at_full_length
from .published import DEPTHS


def _grid(_protocol: str) -> Iterator[Cell]:
    """Depth 5 shares its runs with the experiment `deep`."""
    for depth, seed, rank, method in product(DEPTHS, FRESH_SEEDS, HIGH_RANKS, ("lnn", "spwnn")):
        deepest = depth == DEPTHS[-1]
        cell = table2.cell(depth, method, rank, "inferred" if deepest else "fast", seed, optional=True)
        if deepest or method != "lnn":
            cell = at_full_length(cell)
        yield replace(cell, quick=not deepest and seed == FRESH_SEEDS[0])


def over_the_truth(run: Run) -> float:
    """The run's effective rank, over that of the matrix that it was to complete."""
    truth = make_problem(run["rank"], seed=run.seed).truth
    return run["effective_rank"] / effective_rank_of(singular_values(truth))


def _views(runs: Sequence[Run]) -> dict[str, Figure]:
    cells = defaultdict(list)
    for run in runs:
        cells[run["rank"], run["method"], run["depth"], run["protocol"]].append(run)
    rows = []
    for place, own in sorted(cells.items()):
        ratios = [round(over_the_truth(run), 5) for run in own if run.ok]
        span = min(ratios, default=None), max(ratios, default=None)
        rows.append((*place, table2.mean(own, "effective_rank"), *span, len(own), table2.status(own)))
    header = (
        "rank",
        "method",
        "depth",
        "protocol",
        "effective_rank",
        "lowest_over_true",
        "highest_over_true",
    )
    return {"effective-rank": Table("Effective rank, mean over seeds", (*header, "seeds", "status"), rows)}


EXPERIMENT = Experiment(
    name="effective-rank",
    title="SPWNN, the effective rank by depth",
    summary="Figure 3b for the plain network and SPWNN, at ranks 50 and 60 and on nine seeds.",
    grid=_grid,
    views=_views,
)
