"""One ``rankproof reproduce``: resume from the store, run what is missing, and say how each cell went."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rich.console import Console
from rich.progress import BarColumn, Progress, ProgressColumn, Task, TextColumn
from rich.text import Text

from rankproof.errors import InputError

from .model import Cell, Experiment, Run
from .outputs import duration
from .provenance import is_outdated, staleness
from .scheduling import Failure, Resources, device_of, outcomes
from .store import Store


@dataclass
class Reproduction:
    """The runs of the chosen cells in the grid's order, and the cells that have none."""

    runs: list[Run] = field(default_factory=list)
    unrun: list[Cell] = field(default_factory=list)
    failed: int = 0


def reproduce(
    experiment: Experiment,
    cells: Sequence[Cell],
    store: Store,
    resources: Resources,
    console: Console,
    *,
    reuse_older: bool = False,
) -> Reproduction:
    """Run the cells that the store lacks. Each is stored as it finishes."""
    _require_device(resources)
    ready = experiment.prepare(cells, resources.data_dir) if experiment.prepare else cells
    runs = {
        cell.identity: store.find(cell, device=device_of(cell, resources.device), older=reuse_older)
        for cell in ready
    }
    missing = [cell for cell in ready if runs[cell.identity] is None]
    console.print(
        f"{experiment.name}: {len(ready) - len(missing)} stored, {len(missing)} to run", style="bold"
    )
    outdated = sum(store.find(cell, older=True) is not None for cell in missing)
    if outdated and not reuse_older:
        console.print(f"{outdated} ran before with other code or on another device; see --reuse-older")
    failed = _run(missing, runs, store, resources, console)
    return _gathered(cells, runs, console, failed)


def repeat_older(
    experiment: Experiment, cells: Sequence[Cell], store: Store, resources: Resources, console: Console
) -> Reproduction:
    """Run again the cells whose stored run is outdated, the cheapest first. A cell without a run stays so."""
    _require_device(resources)
    runs = {cell.identity: store.find(cell, older=True) for cell in cells}
    outdated = [
        replace(cell, seconds=run.seconds)
        for cell in cells
        if (run := runs[cell.identity]) and is_outdated(run)
    ]
    if outdated and experiment.prepare:
        outdated = experiment.prepare(outdated, resources.data_dir)
    console.print(f"{experiment.name}: {len(outdated)} to repeat", style="bold")
    failed = _run(sorted(outdated, key=lambda cell: cell.seconds), runs, store, resources, console)
    return _gathered(cells, runs, console, failed)


def stored(cells: Sequence[Cell], store: Store, console: Console) -> Reproduction:
    """What the store holds of these cells, from any code. Nothing is run."""
    return _gathered(cells, {cell.identity: store.find(cell, older=True) for cell in cells}, console, 0)


def _gathered(
    cells: Sequence[Cell], runs: dict[str, Run | None], console: Console, failed: int
) -> Reproduction:
    found = [run for cell in cells if (run := runs.get(cell.identity))]
    if older := staleness(found):
        console.print(older)
    if diverged := sum(not run.ok for run in found):
        console.print(f"{diverged} of the {len(found)} runs diverged", style="yellow")
    return Reproduction(found, [cell for cell in cells if runs.get(cell.identity) is None], failed)


def _run(
    cells: Sequence[Cell], runs: dict[str, Run | None], store: Store, resources: Resources, console: Console
) -> int:
    """Fill `runs` in, and return the number of cells that crashed."""
    left = _TimeLeft(sum(cell.seconds for cell in cells))
    columns = BarColumn(), TextColumn("{task.fields[done]}/{task.fields[cells]} cells"), left
    failed = 0
    with Progress(
        *columns, console=console, transient=True, refresh_per_second=1, disable=not console.is_terminal
    ) as progress:
        bar = progress.add_task("", total=left.cost, done=0, cells=len(cells))
        for done, (cell, outcome) in enumerate(outcomes(cells, resources), start=1):
            if isinstance(outcome, Failure):
                failed += 1
                news, style = f"failed: {outcome.reason}", "red"
            else:
                store.save(outcome)
                runs[cell.identity] = outcome
                news, style = (
                    (_headline(outcome), "") if outcome.ok else (f"diverged: {outcome.note}", "yellow")
                )
            left.finish(cell.seconds)
            progress.update(bar, advance=cell.seconds, done=done)
            tail = "" if console.is_terminal or done == len(cells) else f" ({left})"
            console.print(f"[{done}/{len(cells)}] {cell.label}: {news}{tail}", style=style)
    return failed


def _headline(run: Run) -> str:
    """The result's first number, and the cost."""
    numbers = [f"{name} {value:.4g}" for name, value in run.result.items() if isinstance(value, float)]
    return " ".join([*(numbers[:1] or ["done"]), f"in {run.seconds:.1f} s"])


class _TimeLeft(ProgressColumn):
    """The cells' declared costs, scaled by the pace so far."""

    def __init__(self, cost: float) -> None:
        super().__init__()
        self.cost, self.paid = cost, 0.0
        self.started = time.monotonic()
        self.end = self.started + cost

    def finish(self, cost: float) -> None:
        self.paid += cost
        self.end = self.started + (time.monotonic() - self.started) * self.cost / (self.paid or 1)

    def render(self, task: Task) -> Text:
        return Text(str(self))

    def __str__(self) -> str:
        return f"about {duration(max(1.0, self.end - time.monotonic()))} left"


def _require_device(resources: Resources) -> None:
    if resources.device != "cpu" and resources.scheduler is None:  # a cluster's devices are its workers'
        from rankproof.numerics.spwnn.trainer import checked_device

        try:
            checked_device(resources.device)
        except ValueError as error:
            raise InputError(str(error)) from error
