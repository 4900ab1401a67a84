"""What the two `complete` commands share."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rankproof.errors import InputError

from .common import stderr


def refuse_overwrite(out: Path, *inputs: Path) -> None:
    """Refuse, before any work, an output that is a folder or, under any name, one of the inputs."""
    if out.is_dir():
        raise InputError(f"{out} is a folder: name a file to write")
    for path in inputs:
        if out.resolve() == path.resolve() or (out.exists() and path.exists() and out.samefile(path)):
            raise InputError(f"writing {out} would overwrite the input {path}: choose another name")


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
        yield show
    for warning in caught:
        stderr.print(f"warning: {warning.message}", style="yellow")
