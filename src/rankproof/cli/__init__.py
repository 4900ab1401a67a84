"""The ``rankproof`` command. Each command imports what it needs when it runs, so ``--help`` is instant."""

import gc
import io
import sys
from typing import Annotated

import typer

from .. import __version__
from ..errors import InputError
from . import audit, check, claims, complete_ratings, complete_table, inspect, reproduce
from .common import stderr, stdout

app = typer.Typer(
    help="Prove or refute formulas, verify two papers on low-rank bias, and use the verified methods.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
# A formula may start with a minus.
app.command(context_settings={"ignore_unknown_options": True})(check.check)
app.command()(audit.audit)
app.command()(claims.verify)
app.command("list")(claims.list_claims)
app.command()(claims.show)
app.command()(claims.recheck)
app.command()(claims.fuzz)
app.command()(reproduce.reproduce)
app.command()(inspect.inspect)

complete = typer.Typer(help="Fill the gaps of a table, or predict ratings.", no_args_is_help=True)
complete.command("table")(complete_table.table)
complete.command("ratings")(complete_ratings.ratings)
app.add_typer(complete, name="complete")


def _print_version(asked: bool) -> None:
    if asked:
        stdout.print(f"rankproof {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command line. Bad input and files that cannot be read or written exit with 2."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal without Greek must not end the run
    gc.set_threshold(50_000)  # imports and searches make many objects, and little garbage
    try:
        app(prog_name="rankproof")
    except (InputError, OSError) as error:
        stderr.print(f"error: {error}", style="red")
        sys.exit(2)
