"""What the empirical claims share: stored runs put before a rule, and live evidence to set beside them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from rankproof import checks
from rankproof.experiments.model import Run
from rankproof.experiments.scheduling import execute
from rankproof.experiments.store import published
from rankproof.figures import Figure, Table
from rankproof.numerics.spwnn.bias_law import predicted_error
from rankproof.numerics.spwnn.penalties import singular_values
from rankproof.numerics.spwnn.protocols import Schedule
from rankproof.numerics.spwnn.spectrum import Penalty
from rankproof.numerics.spwnn.synthetic import BAND, make_problem
from rankproof.papers.spwnn.empirical.rules import (
    GAIN,
    PENALTIES,
    PRECISE,
    WORDS,
    Decision,
    select,
)
from rankproof.papers.spwnn.experiments import admissible, table2
from rankproof.papers.spwnn.experiments.admissible import AGREEMENT
from rankproof.papers.spwnn.experiments.simulated import MU, penalty_for

STORED = "stored runs that ship with rankproof and are not retrained here"
RETRAINED_RANK = 10


def table2_runs() -> list[Run]:
    """Table 2, with the runs at the paper's rates that vouch for the fast protocol or replace it."""
    return admissible.shipped()


def finding(
    decision: Decision, title: str, *figures: Figure, says: str, among: str, experiments: Sequence[str] = ()
) -> checks.Finding:
    """A rule's decision, with a table of its parts. The summary counts those `among` which it `says` so.

    `experiments` name what to run for the parts that lack runs.
    """
    counts = Counter(row[-1] for row in decision.rows)
    others = {
        "the runs rule that out in": counts[WORDS[False]],
        "runs are missing or cut short in": decision.lacking,
        "the runs cannot decide": counts[WORDS[None]] - decision.lacking,
    }
    summary = f"{says} in {counts[WORDS[True]]} of {len(decision.rows)} {among}"
    summary += "".join(f"; {words} {count}" for words, count in others.items() if count) + "."
    if decision.holds is None and decision.lacking:
        summary += _remedy(experiments)
    return checks.Finding(decision.holds, summary, [table_of(decision, title), *figures])


def table_of(decision: Decision, title: str) -> Table:
    rows = [[float(f"{x:.4g}") if isinstance(x, float) else x for x in row] for row in decision.rows]
    return Table(title, decision.header, rows)


def _remedy(experiments: Sequence[str]) -> str:
    commands = " and ".join(f"`rankproof reproduce {name} --publish --reuse-shipped`" for name in experiments)
    return f" The missing runs come from {commands}." if commands else ""


def by_fast_runs(found: checks.Finding, depth: int) -> checks.Finding:
    """A finding on fast runs counts, either way, only where that protocol is faithful."""
    if admissible.fast_is_faithful(table2_runs(), depth):
        return found
    doubt = f"Fast runs do not count until two cells of depth {depth} agree with the paper's rate."
    return replace(found, holds=None, summary=f"{found.summary} {doubt}{_remedy(['protocols'])}")


def retrain(method: str) -> checks.Finding:
    """Train one cell of depth 1 again, and set it against SPWNN's record.

    Rounding sends Adam down another path on another machine, but the objective decides where it ends. A run
    that completes the matrix yet misses the record shows stale records, and no fault of the paper.
    """
    stored = select(published("table2"), depth=1, method="spwnn", rank=RETRAINED_RANK)
    if not stored:
        return checks.Finding(None, "Table 2 has no stored run of this cell.")
    record = stored[0]
    fresh = execute(table2.cell(1, method, RETRAINED_RANK, "fast", record.seed))
    if not fresh.ok:
        return checks.Finding(None, fresh.note)
    summary = f"The test RMSE is {fresh['rmse']:.3g}, and the record's is {record['rmse']:.3g}."
    if fresh["rmse"] >= 0.01 * fresh["rmse_of_zero"]:
        return checks.Finding(False, summary)
    agrees = 1 / AGREEMENT < fresh["rmse"] / record["rmse"] < AGREEMENT
    return checks.Finding(True if agrees else None, summary)


def hidden_entries_stay(depth: int) -> checks.Finding:
    """Whether training without a penalty leaves every hidden entry exactly where it was."""
    from rankproof.numerics.spwnn.trainer import train

    problem, path = make_problem(2, size=12), []
    schedule = Schedule(0.05, steps=200, window=1)
    train(problem.observed, depth=depth, schedule=schedule, watch=lambda _, matrix: path.append(matrix))
    moves = np.ptp(path, axis=0)
    hidden, seen = moves[problem.hidden].max(), moves[problem.mask].max()
    return checks.Finding(
        hidden == 0 < seen, f"Seen entries move by up to {seen:.2g}, hidden ones by {hidden:.2g}."
    )


def first_order_shift(champion: str) -> checks.Finding:
    """Figure 2 without training: with every entry seen, σ_i moves by −(μn²/2)·∂R/∂σ_i to first order."""
    sigma = np.linspace(*BAND, 60)
    shifts = {
        method: float(np.abs(MU * 100**2 / 2 * table2_penalty(method).slopes(sigma) / sigma).max())
        for method in PENALTIES
    }
    ours = shifts.pop(champion)
    rival = min(shifts, key=shifts.__getitem__)
    summary = (
        f"The largest relative shift is {ours:.2g}; the least of the others is {shifts[rival]:.2g} ({rival})."
    )
    return checks.Finding(ours < min(PRECISE, shifts[rival]), summary)


def first_order_errors(champion: str) -> checks.Finding:
    """Whether the bias law, with no training, also gives the champion the least error at every rank."""
    ratios = []
    for rank in (2, 8, 14, 20):
        problem = make_problem(rank, size=40)
        sigma = singular_values(problem.truth)[:rank]
        errors = {
            method: np.linalg.norm(
                predicted_error(problem.truth, problem.mask, table2_penalty(method).slopes(sigma), mu=MU)
            )
            for method in PENALTIES
        }
        ours = errors.pop(champion)
        ratios.append(float(ours / min(errors.values())))
    summary = f"The predicted error is {min(ratios):.2g} to {max(ratios):.2g} times the best rival's."
    return checks.Finding(max(ratios) < GAIN, summary)


@cache
def table2_penalty(method: str) -> Penalty:
    """The penalty of a row of Table 2 at depth 2."""
    parameter = table2.method_settings(2, method).get("parameter")
    penalty = penalty_for(method, None if parameter is None else float(parameter))
    assert penalty is not None
    return penalty
