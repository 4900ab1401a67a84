"""``rankproof check``."""

from typing import Annotated

import typer

from ..errors import InputError
from .common import stdout


def check(
    formula: Annotated[str, typer.Argument(help="LaTeX, in single quotes. It is data, and is never run.")],
    given: Annotated[
        list[str] | None, typer.Option(metavar="HYPOTHESIS", help="A shape, a relation or a law. Repeat it.")
    ] = None,
    seconds: Annotated[
        float | None, typer.Option(min=0.001, help="How long to search.", show_default="a fixed effort")
    ] = None,
    seed: Annotated[int, typer.Option(help="The seed of the search.")] = 0,
) -> None:
    """Prove a formula, or find its counterexample. Exits with 1 if it is refuted or undecided."""
    from .. import _checking
    from ..theory.language import Statement, Unreadable

    try:
        statement = Statement(formula, given or [])
        stdout.print("\n".join(_checking.reading(statement)), end="\n\n")
        result = _checking.check(statement, seconds=seconds, seed=seed)
    except Unreadable as error:
        raise InputError(f"the formula cannot be read: {error}") from None
    verdict, *grounds = result.findings()
    stdout.print(verdict, style="bold green" if result else "bold red")
    stdout.print("\n".join(grounds))
    raise typer.Exit(0 if result else 1)
