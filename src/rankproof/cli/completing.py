"""What the two `complete` commands share."""

import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from rankproof.errors import InputError
from rankproof.io.atomic import _is_stdout, _is_stream, require_room
from rankproof.io.written import require_own

from .common import stderr

_READING = "Reading the file"


def reading_option(text: str, metavar: str) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel=_READING)


def reading_flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text, rich_help_panel=_READING)


SeparatorOption = Annotated[str | None, reading_option("What splits the fields, such as ';' or tab.", "S")]
DecimalOption = Annotated[str | None, reading_option("The decimal mark, . or ,", "MARK")]


def refuse_overwrite(out: Path, *inputs: Path) -> None:
    """Refuse, before any work, an output that cannot be written, is an input, or is a file of the user's."""
    if out.is_dir():
        raise InputError(f"{out} is a folder: name a file to write")
    for path in inputs:
        if out.exists() and path.exists() and out.samefile(path):
            raise InputError(f"writing {out} would overwrite the input {path}: choose another name")
    require_room(out)
    require_own(out)


def speaking_aside(*outs: Path | None) -> AbstractContextManager[Any]:
    """Send all messages to standard error, if standard output is to carry a file."""
    return redirect_stdout(sys.stderr) if any(out and _is_stdout(out) for out in outs) else nullcontext()


def replacement_note(out: Path) -> str:
    """What to add to the news that `out` was written. Ask before writing."""
    return " (replaced the earlier file)" if out.exists() and not _is_stream(out) else ""


def warn(message: object) -> None:
    stderr.print(f"warning: {message}", style="yellow")


@contextmanager
def showing_progress() -> Iterator[Callable[[str], None]]:
    """Yield a function that shows "stage, detail" beside a clock. A log gets one line for each stage.

    Warnings raised inside the block are printed plainly after it.
    """
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = SpinnerColumn(), TimeElapsedColumn(), TextColumn("{task.description}", markup=False)
    bar = Progress(*columns, console=stderr, transient=True, disable=not stderr.is_terminal)
    task, stages = bar.add_task("", total=None), [""]

    def show(message: str) -> None:
        bar.update(task, description=message)
        if bar.disable and (stage := message.partition(",")[0]) != stages[-1]:
            stages.append(stage)
            stderr.print(f"{stage} ...")

    with bar, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            yield show
        except MemoryError:
            raise InputError("the memory ran out. Free some, or use a sample of the rows") from None
    for warning in caught:
        warn(warning.message)


@contextmanager
def requiring_convergence(remedy: str) -> Iterator[None]:
    """Refuse a fit that its limit of steps cuts short: its numbers are not the model's."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings():
        warnings.simplefilter("error", ConvergenceWarning)
        try:
            yield
        except ConvergenceWarning:
            raise InputError(f"the fit did not converge, so nothing was written. {remedy}") from None
