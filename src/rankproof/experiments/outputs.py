"""Turns runs into CSV and SVG files, and publishes an experiment."""

import csv
import io
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from rankproof.errors import InputError
from rankproof.figures import Table
from rankproof.figures.drawing import svg
from rankproof.io.outputs import require_writable, write_outputs
from rankproof.io.text import as_spreadsheet_text

from . import provenance, store
from .code import checkout
from .model import Cell, Experiment, Run
from .registry import experiments

INDEX = "README.md"


def files(experiment: Experiment, runs: Sequence[Run]) -> dict[str, str]:
    """File name → text, for each view of the runs."""
    written = {}
    for stem, figure in experiment.views(runs).items():
        if isinstance(figure, Table):
            written[f"{stem}.csv"] = _csv(figure)
        else:
            written[f"{stem}.svg"] = svg(figure)
    return written


def reports_folder() -> Path:
    """Where the source tree keeps the published outputs."""
    root = checkout()
    if root is None:
        raise InputError("--publish writes into rankproof's source tree: run it from an editable install")
    return root / "reports" / "experiments"


def is_under_reports(folder: Path) -> bool:
    root = checkout()
    return root is not None and folder.resolve().is_relative_to(root / "reports")


def publish(experiment: Experiment, runs: Sequence[Run]) -> list[Path]:
    """Make these runs the package's record, beside its runs under other protocols, and derive the outputs."""
    fresh = {run.identity for run in runs}
    grids = {cell.identity for protocol in experiment.protocols for cell in experiment.grid(protocol)}
    kept = [run for run in store.published(experiment.name) if run.identity in grids - fresh]
    record = [*map(_relabelled, runs), *kept]
    require_writable(reports_folder(), [*files(experiment, record), INDEX])
    path = store.RECORDS / f"{experiment.name}.json"
    store.write(path, record)
    return [path, *write_published([experiment], reports_folder(), index=True)]


def _relabelled(run: Run) -> Run:
    """A run of uncommitted code takes the label of the commit that has since come to hold that code."""
    if run.commit.endswith("+changes") and run.code == provenance.fingerprint(run.function):
        return replace(run, commit=provenance.commit(run.function))
    return run


def write_published(chosen: Sequence[Experiment], folder: Path, *, index: bool) -> list[Path]:
    """Derive the outputs from the package's records alone."""
    written = {INDEX: _index()} if index else {}
    for experiment in chosen:
        if runs := store.published(experiment.name):
            written |= files(experiment, runs)
    write_outputs(folder, written)
    return [folder / name for name in written]


def _csv(table: Table) -> str:
    def field(value: str | float | None) -> str | float | None:
        if isinstance(value, str):
            return as_spreadsheet_text(value)
        return f"{value:.6g}" if isinstance(value, float) else value

    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(field, row) for row in (table.header, *table.rows))
    return text.getvalue()


def _index() -> str:
    lines = [
        "# Experiments",
        "",
        "Every file here derives from the runs that ship with the package. "
        "`rankproof reproduce all --published` writes them again, and "
        "`rankproof reproduce NAME --all` repeats an experiment's runs.",
        "",
        "| Experiment | What it is | Runs | Processor time |",
        "|---|---|---|---|",
    ]
    sections = []
    for name, experiment in experiments().items():
        runs = store.published(name)
        done = {run.identity for run in runs}
        unrun = [cell for cell in experiment.grid(experiment.protocols[0]) if cell.identity not in done]
        counts = (("diverged", sum(not run.ok for run in runs)), ("cells unrun", len(unrun)))
        count = ", ".join([str(len(runs)), *(f"{number} {what}" for what, number in counts if number)])
        seconds = duration(sum(run.seconds for run in runs))
        lines.append(f"| [`{name}`](#{name}) | {experiment.title} | {count} | {seconds} |")
        sections += ["", f"## {name}", "", f"**{experiment.title}.** {experiment.summary}", ""]
        if runs and unrun:
            sections += [_unrun(unrun), ""]
        sections += _listing(experiment, runs) if runs else ["It has not been run."]
    return "\n".join([*lines, *sections, ""])


def _unrun(cells: Sequence[Cell]) -> str:
    shared = [
        pair for pair in cells[0].settings.items() if all(pair in cell.settings.items() for cell in cells)
    ]
    settings = " ".join(f"{name}={value}" for name, value in shared)
    which = f"**Not run:** {len(cells)} cells" + (f" with `{settings}`." if settings else ".")
    return f"{which} They need roughly {duration(sum(cell.seconds for cell in cells))} of one core."


def _listing(experiment: Experiment, runs: Sequence[Run]) -> list[str]:
    commits = ", ".join(f"`{commit}`" for commit in sorted({run.commit for run in runs}))
    lines = [f"Run with the code of {commits}."]
    for stem, figure in experiment.views(runs).items():
        alternative = figure.title.replace("[", "(").replace("]", ")")
        table = isinstance(figure, Table)
        lines += [
            "",
            f"[{stem}.csv]({stem}.csv): {figure.title}" if table else f"![{alternative}]({stem}.svg)",
        ]
    return lines


def duration(seconds: float) -> str:
    """42 s, 7 min or 1.5 h."""
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
