"""Runs cells: here, in worker processes through joblib, or on a Dask cluster."""

import inspect
import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any
from unittest import mock

import joblib
from threadpoolctl import threadpool_limits

from rankproof.errors import InputError

from .model import Cell, Run
from .provenance import commit, fingerprint

CONNECT_SECONDS = 10
WORKER_SECONDS = 60


@dataclass(frozen=True)
class Resources:
    """Where cells run. `jobs` counts local processes, and None is one for each core."""

    jobs: int | None = 1
    scheduler: str | None = None
    device: str = "cpu"
    data_dir: Path | None = None


@dataclass(frozen=True)
class Failure:
    """A cell that crashed. Unlike divergence this is no result, so it is not stored."""

    reason: str


def execute(cell: Cell, *, device: str = "cpu", data_dir: Path | None = None) -> Run:
    """Run one cell in this process, on one thread, so that its result does not depend on the cores."""
    named = inspect.signature(cell.function).parameters
    offered = {"device": device, "data_dir": data_dir, "inputs": cell.inputs}
    extras = {name: value for name, value in offered.items() if name in named}
    run = Run(
        cell.function_name,
        dict(cell.settings),
        cell.seed,
        code=fingerprint(cell.function_name),
        commit=commit(cell.function_name),
        inputs=cell.inputs,
        device=device_of(cell, device),
    )
    with _one_thread():
        start = time.thread_time()
        try:
            result = cell.function(**cell.settings, seed=cell.seed, **extras)
        except ArithmeticError as error:
            run, result = replace(run, status="diverged", note=str(error)), {}
        seconds = time.thread_time() - start
    text = json.dumps(dict(result), default=lambda array: array.tolist())
    return replace(
        run,
        result=json.loads(text, parse_constant=lambda _: None),
        seconds=round(seconds, 3),
        finished=datetime.now(UTC).isoformat(timespec="seconds"),
    )


def _one_thread() -> ExitStack:
    limits = ExitStack()
    if torch := sys.modules.get("torch"):  # its own BLAS is out of threadpoolctl's reach
        limits.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(1)
    limits.enter_context(threadpool_limits(1))
    return limits


def device_of(cell: Cell, device: str) -> str:
    """The kind of device on which the cell runs when `device` is asked for."""
    return device.partition(":")[0] if "device" in inspect.signature(cell.function).parameters else "cpu"


def outcomes(cells: Sequence[Cell], resources: Resources) -> Iterator[tuple[Cell, Run | Failure]]:
    """Run the cells, and yield each as it finishes."""
    if not cells:
        return
    calls = [(index, cell, fingerprint(cell.function_name), resources) for index, cell in enumerate(cells)]
    commits = [commit(cell.function_name) for cell in cells]
    finished = (
        _on_cluster(calls, resources.scheduler) if resources.scheduler else _here(calls, resources.jobs)
    )
    for index, outcome in finished:
        # A worker's code is known to be ours, but it may lack the repository that names it.
        yield cells[index], replace(outcome, commit=commits[index]) if isinstance(outcome, Run) else outcome


Call = tuple[int, Cell, str, Resources]
Finished = tuple[int, Run | Failure]


def _attempt(call: Call) -> Finished:
    index, cell, code, resources = call
    try:
        if fingerprint(cell.function_name) != code:
            return index, Failure("the worker has other code: install the same rankproof on every machine")
        return index, execute(cell, device=resources.device, data_dir=resources.data_dir)
    except InputError as error:
        return index, Failure(str(error))
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        return index, Failure(f"{type(error).__name__}: {error} ({place.filename}:{place.lineno})")


def _attempt_for(parent: int, call: Call) -> Finished:
    if os.getpid() != parent:
        _end_with(parent)
    return _attempt(call)


@cache
def _end_with(parent: int) -> None:
    """End this worker once its parent is gone: a command that is killed outright cannot stop it."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    if os.name == "posix":  # elsewhere an orphan keeps its parent's id
        threading.Thread(target=watch, daemon=True).start()


def _here(calls: Sequence[Call], jobs: int | None) -> Iterator[Finished]:
    processes = min(jobs or joblib.cpu_count(), len(calls))
    parallel = joblib.Parallel(processes, batch_size=1, return_as="generator_unordered")
    try:
        with mock.patch.dict(os.environ, PYTHONSAFEPATH="1"):  # or they import from the working folder
            yield from parallel(joblib.delayed(_attempt_for)(os.getpid(), call) for call in calls)
    except BrokenProcessPool as error:
        raise InputError(
            "a worker process was killed, perhaps for lack of memory. The finished cells are stored: "
            "repeat the command, with fewer --jobs"
        ) from error


def _on_cluster(calls: Sequence[Call], address: str) -> Iterator[Finished]:
    """Dask reruns the cells of a worker that dies, and after a few deaths blames all that the worker held.

    So each cell that it gives up on is tried once more, alone.

    Its client is used directly: joblib's Dask backend runs everything locally when the cluster has one core,
    and never hears of a task that the scheduler gives up on.
    """
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise InputError("--scheduler needs Dask: pip install 'dask[distributed]'") from error
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address!r}: {error}") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
        except TimeoutError as error:
            raise InputError(
                f"the scheduler has no workers: start some with `dask worker {address}`"
            ) from error
        futures = {client.submit(_attempt, call, pure=False, priority=-call[0]): call for call in calls}
        blamed = []
        for future in as_completed(futures, loop=client.loop):
            if future.status == "error" and isinstance(future.exception(), KilledWorker):
                blamed.append(futures[future])
            else:
                yield _outcome_of(future, futures[future])
        for call in blamed:
            yield _outcome_of(client.submit(_attempt, call, pure=False), call)


def _outcome_of(future: Any, call: Call) -> Finished:
    try:
        return future.result()
    except Exception as error:
        return call[0], Failure(f"the cluster gave up on it: {type(error).__name__}: {error}")
