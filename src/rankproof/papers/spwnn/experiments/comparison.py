"""Tables 2 and 3 beside our runs, each with an answer to "was it reproduced?"."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import Any

from rankproof.experiments.model import Run
from rankproof.model.reproductions import Answer, Entry, Panel, Reproduction

from .admissible import FEWEST_TWINS, fast_is_faithful, shipped, twin_ratios
from .length import is_finished, longest
from .published import DEPTHS, METHODS, OBSERVED, RANKS, TABLE2, TABLE3

_METHODS = {
    "lnn": "no penalty",
    "schatten": "Schatten norm",
    "ratio": "ratio penalty",
    "weighted": "weighted nuclear norm",
    "nuclear": "nuclear norm",
    "spwnn": "SPWNN",
}
_SETS = {"ml-100k": "MovieLens 100K", "ml-1m": "MovieLens 1M", "filmtrust": "FilmTrust"}
_DIVERGED = {"×": "A run diverged. The mean is that of the others, and the value does not count as agreeing."}


def table2_beside_the_paper(runs: Sequence[Run]) -> Reproduction:
    runs = longest(list({run.identity: run for run in (*shipped(), *runs)}.values()))
    faithful = {depth: fast_is_faithful(runs, depth) for depth in DEPTHS}
    cells = _grouped(runs, "depth", "method", "rank", "protocol")

    def chosen(depth: int, method: str, rank: int) -> list[Run]:
        fast, slow = (cells[depth, method, rank, protocol] for protocol in ("fast", "inferred"))
        return (fast or slow) if faithful[depth] else (slow or fast)

    def marks(run: Run) -> str:
        doubtful = run["protocol"] == "fast" and not faithful[run["depth"]]
        applies = {"†": run.ok and not is_finished(run), "‡": doubtful}
        return "".join(mark for mark in applies if applies[mark])

    entries = {place: _entry(value, chosen(*place), 2.0, marks) for place, value in TABLE2.items()}
    panels = [
        Panel(
            f"Depth {depth}",
            [_METHODS[method] for method in METHODS],
            [f"rank {rank}" for rank in RANKS],
            [[entries[depth, method, rank] for rank in RANKS] for method in METHODS],
        )
        for depth in DEPTHS
    ]
    used = [run for place in TABLE2 for run in chosen(*place)]
    slow = [run for run in used if run["protocol"] == "inferred"]
    legend = {
        "†": "A run was cut short before the paper's 400,000 steps, with its error still moving.",
        "‡": "Our fast protocol, at a depth where it is not shown to end where the paper's rate does.",
    }
    return Reproduction(
        "table2",
        "Table 2: completing simulated 100 × 100 matrices",
        *_answer(entries, "a factor of 2", lambda place: place[1]),
        measure="Test RMSE, as the mean over seeds. Two values agree if they are within a factor of 2.",
        ran=[
            f"{len(used)} runs, with {_seeds(entries)} for each value. {len(slow)} used the paper's learning "
            f"rates, among them all without a penalty. The other {len(used) - len(slow)} used our fast "
            "protocol, which starts at a higher rate and a higher μ.",
            *(_twins(depth, twin_ratios(runs, depth)) for depth in DEPTHS),
        ],
        caveats=[
            "The paper leaves out the scale of the data, the form of the loss and SPWNN's p. We inferred "
            "them from this very table, so agreement with it is calibration, and no independent check.",
            "Nor does it give Schatten's p or the weighted norm's weights. We use p = 0.9 and 1/(σ + 10), so "
            "those two rows need not be the paper's methods.",
        ],
        legend=_used(legend, entries),
        panels=panels,
        claims=[
            f"spwnn.empirical.{name}"
            for name in (
                "best-at-depths-1-and-2",
                "best-at-every-depth",
                "depth-one-needs-penalty",
                "deep-needs-no-penalty",
            )
        ],
    )


def _twins(depth: int, ratios: Sequence[float]) -> str:
    if not ratios:
        return f"At depth {depth}, no cell has yet been run to its end by both protocols."
    span = " to ".join(dict.fromkeys(f"{ratio:.2f}" for ratio in (min(ratios), max(ratios))))
    cells = f"{len(ratios)} cells" if len(ratios) >= FEWEST_TWINS else "the one cell"
    return (
        f"At depth {depth}, the fast error is {span} times that at the paper's rate, on {cells} run by both."
    )


def table3_beside_the_paper(runs: Sequence[Run]) -> Reproduction:
    cells = _grouped(runs, "dataset", "observed", "depth", "method", "protocol")
    chosen = {place: cells[*place, "dense"] or cells[*place, "thin"] for place in TABLE3}

    def marks(run: Run) -> str:
        return "" if run.get("copy", "official") == "official" else "*"

    entries = {place: _entry(value, chosen[place], 1.02, marks) for place, value in TABLE3.items()}
    panels = [
        Panel(
            f"{title}, {observed:.0%} of the ratings observed",
            [_METHODS[method] for method in METHODS],
            [f"depth {depth}" for depth in DEPTHS],
            [[entries[dataset, observed, depth, method] for depth in DEPTHS] for method in METHODS],
        )
        for dataset, title in _SETS.items()
        for observed in OBSERVED
    ]
    used = [run for cell in chosen.values() for run in cell]
    dense = sum(run.get("solver") == "dense" for run in used)
    changes = [abs(run["wider"]["rmse"] - run["rmse"]) for run in used if run.get("wider")]
    legend = {"*": "Run on a copy of the ratings that is not the official file."}
    return Reproduction(
        "table3",
        "Table 3: predicting real ratings",
        *_answer(entries, "2%", lambda place: place[3]),
        measure="Test RMSE, as the mean over seeds. Two values agree if they are within 2%.",
        ran=[
            f"{len(used)} runs, with {_seeds(entries)} for each measured value. {dense} trained the paper's "
            f"dense network. The other {len(used) - dense} held the rank to 32, for at most 1,000 steps.",
            f"In the {len(changes)} runs that were fitted again at rank 64, the RMSE moved by "
            f"{fmean(changes):.4f} on average and by {max(changes):.4f} at most."
            if changes
            else "No run has yet been fitted again at a higher rank, so the cap may bind.",
        ],
        caveats=[
            "The paper's splits and its μ are unknown. Another split moves a value by about 1%, and we "
            "chose μ and the step at which to stop on validation ratings.",
            "Our runs are capped in rank and far shorter than the paper's 400,000 steps. So they cannot say "
            "which penalty is the best.",
        ],
        legend=_used(legend, entries),
        panels=panels,
        claims=["spwnn.empirical.ratings-best", "spwnn.empirical.filmtrust-baselines"],
    )


def _grouped(runs: Sequence[Run], *by: str) -> dict[tuple[Any, ...], list[Run]]:
    groups = defaultdict(list)
    for run in runs:
        groups[tuple(run[name] for name in by)].append(run)
    return groups


def _entry(published: float, runs: Sequence[Run], factor: float, marks: Callable[[Run], str]) -> Entry:
    errors = [run["rmse"] for run in runs if run.ok]
    signs = sorted({*"".join(map(marks, runs)), *"×" * (len(errors) < len(runs))})
    if not errors:
        return Entry(published, None, len(runs), False if runs else None, signs)
    mean = fmean(errors)
    agrees = len(errors) == len(runs) and 1 / factor <= mean / published <= factor
    return Entry(published, float(f"{mean:.4g}"), len(runs), agrees, signs)


def _answer(entries: Mapping[Any, Entry], within: str, method_of: Callable[[Any], str]) -> tuple[Answer, str]:
    """Yes if every value was run and agrees, no if none does, and otherwise partly."""
    run = {place: bool(entry.agrees) for place, entry in entries.items() if entry.agrees is not None}
    if not run:
        return Answer.UNKNOWN, "None of its values has been run."
    agreeing = sum(run.values())
    answer = Answer.YES if agreeing == len(entries) else Answer.PARTLY if agreeing else Answer.NO
    rows = {
        name: [ok for place, ok in run.items() if method_of(place) == key] for key, name in _METHODS.items()
    }
    ranked = sorted(((name, row) for name, row in rows.items() if row), key=lambda each: -fmean(each[1]))
    counts = ", ".join(f"{name} {sum(row)} of {len(row)}" for name, row in ranked)
    unrun = f" The other {len(entries) - len(run)} have not been run." if len(run) < len(entries) else ""
    summary = f"{agreeing} of the {len(run)} values that we ran are within {within} of the paper's"
    return answer, f"{summary} ({counts}).{unrun}"


def _seeds(entries: Mapping[Any, Entry]) -> str:
    counts = [entry.seeds for entry in entries.values() if entry.seeds] or [0]
    span = " to ".join(dict.fromkeys(map(str, (min(counts), max(counts)))))
    return f"{span} seed{'s' * (max(counts) != 1)}"


def _used(legend: dict[str, str], entries: Mapping[Any, Entry]) -> dict[str, str]:
    marks = {mark for entry in entries.values() for mark in entry.marks}
    return {mark: meaning for mark, meaning in (legend | _DIVERGED).items() if mark in marks}
