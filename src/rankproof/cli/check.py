"""``rankproof check``."""

import contextlib
import json
import os
import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import InputError
from ..summary import explain_repairs
from .claims import REPORT, write_report
from .common import stderr, stdout

if TYPE_CHECKING:
    from ..deciding.repairs import Repair
    from ..results import Results
    from ..theory.notation import Statement


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"


def check(
    formula: Annotated[str, typer.Argument(help="LaTeX, in single quotes. It is data, and is never run.")],
    given: Annotated[
        list[str] | None, typer.Option(metavar="HYPOTHESIS", help="A shape, a relation or a law. Repeat it.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0.001, help="How long to search.", show_default="a fixed effort")
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed of the search.")] = 0,
    out: Annotated[
        Path | None,
        typer.Option(help="Folder for a report, results.json and statement.tex.", show_default="none"),
    ] = None,
    format: Annotated[Format, typer.Option(help="Text to read, or JSON for a script.")] = Format.TEXT,
    repairs: Annotated[bool, typer.Option(help="Look for small edits of a wrong formula that hold.")] = True,
) -> None:
    """Prove a formula, or find its counterexample and repair. Exits with 1 if refuted or undecided."""
    from .. import checking
    from ..deciding.repairs import of_unreadable
    from ..theory.notation import Statement
    from ..theory.notation.typed import bare
    from ..theory.terms import Unreadable
    from . import answers

    formula, given = bare(formula), [bare(each) for each in given or []]
    is_text, statement = format is Format.TEXT, None
    try:
        statement = Statement(formula, given)
        if is_text:
            stdout.print("\n".join(checking.reading(statement)), end="\n\n")
        stored = _as_manuscript(statement, out, seconds, seed) if out else None
        result = (
            checking.Result(statement, stored.claims[0].evidence[0])
            if stored
            else checking.check(statement, seconds=seconds, seed=seed)
        )
    except Unreadable as error:
        error.source = formula, given, None
        if is_text:
            stderr.print(f"error: the formula cannot be read: {error}", style="red")
            if os.path.isfile(formula):
                stderr.print(f"For the file {formula}, use `rankproof audit` or `rankproof verify`.")
        mended = of_unreadable(error) if repairs else []
        if is_text:
            _print_repairs(mended)
        else:
            _print_json(answers.unreadable(error, statement, mended))
        raise typer.Exit(2) from None
    if is_text:
        verdict, *grounds = result.findings()
        stdout.print(verdict, style="bold green" if result else "bold red")
        stdout.print("\n".join(grounds))
        _print_repairs(result.mended if repairs else [])
    else:
        _print_json(answers.decided(result, result.mended if repairs else []))
    if out and stored:
        from ..engine.manuscripts import STATEMENT, as_manuscript

        with contextlib.redirect_stdout(sys.stdout if is_text else sys.stderr):
            write_report(out, stored, {STATEMENT: as_manuscript(statement)})
    raise typer.Exit(0 if result else 1)


def _print_repairs(repairs: "list[Repair]") -> None:
    for line in explain_repairs([repair.stored for repair in repairs]):
        stdout.print(line, style="" if line.startswith(" ") else "bold")


def _print_json(answer: dict[str, Any]) -> None:
    print(json.dumps(answer, indent=2, allow_nan=False))


def _as_manuscript(statement: "Statement", out: Path, seconds: float | None, seed: int) -> "Results":
    """Verify the statement as a manuscript, so that `recheck` has all that it needs."""
    from ..engine import manuscripts, runner
    from ..engine.catalogue import Catalogue, displays
    from ..io.outputs import require_writable
    from ..model.evidence import Outcome
    from ..theory.terms import Unreadable

    require_writable(out, [*REPORT, manuscripts.STATEMENT])
    path, text = manuscripts.located(out / manuscripts.STATEMENT), manuscripts.as_manuscript(statement)
    start = manuscripts.starting_folder([path], out)
    start.mkdir(parents=True, exist_ok=True)
    with contextlib.chdir(start):
        (entry,) = displays(path, text, seconds)
        if not entry.marked or entry.marked.claim(entry.about).statement != statement:
            raise InputError(
                "written as a manuscript, the formula does not read back the same: leave out --out"
            )
        catalogue = Catalogue({entry.about.id: entry}, [manuscripts.named(path)])
        results = runner.verify(catalogue, [entry.about.id], seed=seed)
    if (evidence := results.claims[0].evidence[0]).outcome is Outcome.ERROR:
        raise Unreadable(evidence.detail.removeprefix(f"{entry.about.location}: "))
    return results
