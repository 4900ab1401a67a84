"""``rankproof check``."""

import contextlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import InputError
from .claims import REPORT, write_report
from .common import stdout

if TYPE_CHECKING:
    from ..results import Results
    from ..theory.notation import Statement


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
) -> None:
    """Prove a formula, or find its counterexample. Exits with 1 if it is refuted or undecided."""
    from .. import checking
    from ..theory.notation import Statement
    from ..theory.terms import Unreadable

    try:
        statement = Statement(formula, given or [])
        stdout.print("\n".join(checking.reading(statement)), end="\n\n")
        stored = _as_manuscript(statement, out, seconds, seed) if out else None
        result = (
            checking.Result(statement, stored.claims[0].evidence[0])
            if stored
            else checking.check(statement, seconds=seconds, seed=seed)
        )
    except Unreadable as error:
        raise InputError(f"the formula cannot be read: {error}") from None
    verdict, *grounds = result.findings()
    stdout.print(verdict, style="bold green" if result else "bold red")
    stdout.print("\n".join(grounds))
    if out and stored:
        from ..engine.manuscripts import STATEMENT, as_manuscript

        write_report(out, stored, {STATEMENT: as_manuscript(statement)})
    raise typer.Exit(0 if result else 1)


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
