"""``rankproof reproduce``."""

import signal
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rankproof.errors import InputError

from .common import DEFAULT_OUT, stderr, stdout

if TYPE_CHECKING:
    from rankproof.experiments.model import Experiment
    from rankproof.experiments.reproduction import Reproduction


def _cells(*names: str, help: str, **options: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Which cells (repeat to name several)", **options)


def _running(*names: str, help: str, **options: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Where they run", **options)


def _results(*names: str, help: str, **options: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel="Results", **options)


def reproduce(
    name: Annotated[str | None, typer.Argument(help="An experiment, or all. Leave out to list them.")] = None,
    depth: Annotated[list[str] | None, _cells(help="Number of layers.", metavar="N")] = None,
    method: Annotated[list[str] | None, _cells(help="Penalty, such as spwnn.", metavar="NAME")] = None,
    rank: Annotated[list[str] | None, _cells(help="Rank of the true matrix.", metavar="N")] = None,
    dataset: Annotated[list[str] | None, _cells(help="Rating set, such as ml-100k.", metavar="NAME")] = None,
    observed: Annotated[list[str] | None, _cells(help="Share of entries seen.", metavar="F")] = None,
    where: Annotated[list[str] | None, _cells(help="Any other setting.", metavar="KEY=VALUE")] = None,
    seed: Annotated[
        list[int] | None, _cells(help="In place of the grid's seeds.", min=0, metavar="N")
    ] = None,
    protocol: Annotated[str | None, _cells(help="Such as fast, inferred or printed.", metavar="NAME")] = None,
    whole: Annotated[bool, _cells("--all", help="The whole grid, not the two-minute slice.")] = False,
    jobs: Annotated[
        int | None, _running(help="Processes; by default one a core.", min=1, metavar="N")
    ] = None,
    scheduler: Annotated[str | None, _running(help="A Dask scheduler.", metavar="ADDRESS")] = None,
    device: Annotated[str, _running(help="A torch device, such as cuda.", metavar="D")] = "cpu",
    data_dir: Annotated[Path | None, _running(help="Your copies of the rating sets.", metavar="DIR")] = None,
    out: Annotated[Path, _results(help="For the tables, figures and runs.", metavar="DIR")] = DEFAULT_OUT,
    reuse_older: Annotated[bool, _results("--reuse-older", help="Keep the runs of older code.")] = False,
    no_run: Annotated[bool, _results("--no-run", help="Only draw on the runs stored in --out.")] = False,
    published: Annotated[bool, _results("--published", help="Only draw on the shipped runs.")] = False,
    publish: Annotated[bool, _results("--publish", help="Make the whole grid the shipped runs.")] = False,
    reuse_shipped: Annotated[
        bool, _results("--reuse-shipped", help="Run only the cells that have no shipped or stored run.")
    ] = False,
    repeat_older: Annotated[
        bool, _results("--repeat-older", help="Run only the cells whose shipped or stored run is outdated.")
    ] = False,
) -> None:
    """Repeat an experiment of the papers, and write its tables and figures beside the published values.

    Without filters a slice of about two minutes runs. Finished cells are stored, so a repeat resumes.
    """
    from rankproof.experiments import outputs, registry, reproduction
    from rankproof.experiments.scheduling import Resources
    from rankproof.experiments.selection import Selection
    from rankproof.experiments.store import RECORDS, Store, read
    from rankproof.io.outputs import require_writable

    if name is None:
        return _list(registry.experiments().values())
    chosen = registry.named(name)
    typed = {"depth": depth, "method": method, "rank": rank, "dataset": dataset, "observed": observed}
    filters = _filters(typed, where or [])
    narrowed = bool(filters or seed)
    if published:
        if narrowed or protocol or publish:
            raise InputError("--published writes the shipped runs whole: drop the filters and --publish")
        return _write_published(chosen, out, everything=name == "all")
    if repeat_older and reuse_older:
        raise InputError("--repeat-older runs again what --reuse-older keeps: give one of them")
    if publish and narrowed:
        raise InputError("only a whole grid can be published: drop the filters and --seed")
    if outputs.is_under_reports(out):
        raise InputError(f"{out} holds only whole reproductions: use --publish, or choose another --out")
    if publish:
        outputs.reports_folder()
    require_writable(out, [f"{each.name}.{suffix}" for each in chosen for suffix in ("csv", "svg")])

    whole = whole or publish or repeat_older or (no_run and not filters)
    selection = Selection(filters, seed or (), protocol, whole=whole)
    plans = [(experiment, selection.cells(experiment)) for experiment in chosen]
    store = Store(out / "runs")
    for fault in store.faults:
        stderr.print(f"warning: {fault}, and was skipped", style="yellow")
    if reuse_shipped or repeat_older:
        store.remember(run for path in sorted(RECORDS.glob("*.json")) for run in read(path))
    resources = Resources(jobs, scheduler, device, data_dir and data_dir.resolve())
    failed = 0
    for experiment, cells in plans:
        try:
            if no_run:
                result = reproduction.stored(cells, store, stdout)
            elif repeat_older:
                with _stopping_on_sigterm():
                    result = reproduction.repeat_older(experiment, cells, store, resources, stdout)
            else:
                with _stopping_on_sigterm():
                    result = reproduction.reproduce(
                        experiment, cells, store, resources, stdout, reuse_older=reuse_older or reuse_shipped
                    )
        except KeyboardInterrupt as stop:
            stderr.print(f"Interrupted. Finished cells are in {store.folder}: repeat the command to resume.")
            raise typer.Exit(
                128 + (signal.SIGTERM if isinstance(stop, _Terminated) else signal.SIGINT)
            ) from None
        failed += result.failed
        _write(experiment, result, out, publish=publish, required=name != "all" and not result.failed)
    if not (selection.whole or filters) and any(cell.quick for _, cells in plans for cell in cells):
        stdout.print("That was the quick slice. Add --all for the whole grid.")
    if failed:
        stderr.print(
            f"{failed} of the cells failed, and will be tried again by the same command", style="red"
        )
        raise typer.Exit(1)


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which stops the workers as Ctrl-C does."""


@contextmanager
def _stopping_on_sigterm() -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _Terminated

    before = signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, before)


def _filters(typed: Mapping[str, list[str] | None], where: Sequence[str]) -> dict[str, list[str]]:
    """Setting → the values asked for. A comma separates values, as repeating the option does."""
    pairs = [(setting, text) for setting, texts in typed.items() for text in texts or []]
    for condition in where:
        setting, equals, text = condition.partition("=")
        if not equals:
            raise InputError(f"--where needs KEY=VALUE, such as keep=0.5; got {condition!r}")
        pairs.append((setting.strip(), text))
    filters: dict[str, list[str]] = {}
    for setting, text in pairs:
        filters.setdefault(setting, []).extend(value.strip() for value in text.split(","))
    return filters


def _write(
    experiment: "Experiment", result: "Reproduction", out: Path, *, publish: bool, required: bool
) -> None:
    from rankproof.experiments import outputs
    from rankproof.io.outputs import write_outputs

    if not result.runs:
        if required:
            raise InputError(f"{out} holds no run of these cells; --published draws on the shipped runs")
        return
    if result.unrun:
        stdout.print(f"{experiment.name}: {len(result.unrun)} cells have no run", style="yellow")
    try:
        files = outputs.files(experiment, result.runs)
    except (LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"a run in {out / 'runs'} lacks a value that {experiment.name} needs "
            f"({type(error).__name__}: {error}): delete its file, or choose another --out"
        ) from error
    write_outputs(out, files)
    _say_written(out / name for name in files)
    if publish:
        if lacking := [cell for cell in result.unrun if not cell.optional]:
            raise InputError(
                f"not published: {len(lacking)} cells have no run, among them {lacking[0].label}"
            )
        _say_written(outputs.publish(experiment, result.runs))


def _write_published(chosen: Sequence["Experiment"], out: Path, *, everything: bool) -> None:
    from rankproof.experiments import outputs, store

    if not everything and not store.published(chosen[0].name):
        raise InputError(f"no runs of {chosen[0].name} ship with rankproof: run it with --all")
    _say_written(outputs.write_published(chosen, out, index=everything or outputs.is_under_reports(out)))


def _say_written(paths: Iterable[Path]) -> None:
    for path in paths:
        stdout.print(f"wrote {path}")


def _list(experiments: Iterable["Experiment"]) -> None:
    from rich.table import Table

    from rankproof.experiments.outputs import duration

    table = Table("experiment", "what it is", "cells", "one core", box=None, header_style="bold")
    for experiment in experiments:
        cells = list(experiment.grid(experiment.protocols[0]))
        cost = duration(sum(cell.seconds for cell in cells))
        table.add_row(experiment.name, experiment.title, str(len(cells)), cost)
    stdout.print(table)
