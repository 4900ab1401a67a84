"""Run jobs in processes that can be killed, forked from a server that has done the imports."""

import contextlib
import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from typing import Any
from unittest import mock

from ..errors import InputError

START_SECONDS = 300.0  # for a worker to start, imports included
DISPLAYS_PRELOAD = "rankproof.engine.preload_displays"
PAPERS_PRELOAD = "rankproof.engine.preload"
_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Interrupted(Exception):
    """An earlier worker was killed, or died, in this step."""

    def __init__(self, message: str, *, timed_out: bool) -> None:
        super().__init__(message)
        self.timed_out = timed_out


@dataclass
class Watch:
    """A job announces each step. If the step hangs or takes the process down, the job starts over in a new
    process, where announcing that step raises `Interrupted`. So one bad check loses none of the others."""

    lost: dict[str, tuple[str, bool]] = field(default_factory=dict)
    connection: Connection | None = None
    spent: float = 0.0  # seconds, in the steps that were lost

    def begin(self, step: str, seconds: float) -> None:
        if step in self.lost:
            raise Interrupted(self.lost[step][0], timed_out=self.lost[step][1])
        if self.connection is not None:
            self.connection.send(("begin", step, seconds))


@dataclass
class _Job:
    position: int
    arguments: tuple[Any, ...]
    lost: dict[str, tuple[str, bool]] = field(default_factory=dict)
    step: str = ""
    seconds: float = START_SECONDS
    deadline: float = 0.0
    spent: float = 0.0
    shares: bool = False  # it may run in a process that has run such a job before
    inherited: bool = False  # and it does


def run_jobs(
    function: Callable[..., Any],
    arguments: Iterable[tuple[Any, ...]],
    *,
    jobs: int = 1,
    preload: Sequence[str] = (),
    sharing: Container[int] = (),
) -> Iterator[tuple[int, Any]]:
    """Yield the position and the value of ``function(watch, *args)`` for each job, as it finishes.

    Each job has a new process, but those whose positions are in `sharing` hand theirs on to each other. That
    suits jobs that run no user's code. The first call of a process starts the server, which imports the
    modules named in `preload`.
    """
    waiting = deque(_Job(k, args, shares=k in sharing) for k, args in enumerate(arguments))
    running: dict[Any, tuple[_Job, Any]] = {}
    idle: list[tuple[Connection, Any]] = []
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                job = waiting.popleft()
                job.inherited = job.shares and bool(idle)
                worker = _hand(job, *idle.pop()) if job.inherited else _start(function, job, preload)
                running[worker[0]] = job, worker[1]
                job.deadline = time.monotonic() + job.seconds
            soonest = min(job.deadline for job, _ in running.values())
            wait(list(running), timeout=min(max(0.0, soonest - time.monotonic()), 3600))
            for connection, (job, process) in list(running.items()):
                if (message := _poll(connection, job, process)) is None:
                    continue
                del running[connection]
                if message[0] == "done" and job.shares:
                    idle.append((connection, process))
                else:
                    _stop(connection, process)
                if message[0] == "done":
                    yield job.position, message[1]
                else:
                    waiting.appendleft(_again(job, *message))
    finally:
        for connection, process in (*idle, *((each, process) for each, (_, process) in running.items())):
            _stop(connection, process)


def _again(job: _Job, ending: str, cause: str) -> _Job:
    """A job that did not finish, for a process of its own."""
    if ending == "refused":
        raise InputError(cause)
    if ending == "died" and job.inherited:  # an earlier job may be to blame
        return _Job(job.position, job.arguments)
    if job.step in job.lost or not job.step:
        raise RuntimeError(f"a worker {cause}")
    spent = job.spent + time.monotonic() - (job.deadline - job.seconds)
    return _Job(job.position, job.arguments, job.lost | {job.step: (cause, ending == "timeout")}, spent=spent)


def _hand(job: _Job, connection: Connection, process: Any) -> tuple[Connection, Any]:
    with contextlib.suppress(OSError):  # polling finds a worker that has died
        connection.send(job.arguments)
    return connection, process


def _poll(connection: Connection, job: _Job, process: Any) -> tuple[str, Any] | None:
    """The job's last message if it has ended, one way or another."""
    try:
        while connection.poll():
            message = connection.recv()
            if message[0] != "begin":
                return message
            _, job.step, job.seconds = message
            job.deadline = time.monotonic() + job.seconds
    except (EOFError, OSError):  # Windows reports a dead worker as a broken pipe
        process.join(5)
        return "died", f"ended its process (exit code {process.exitcode})"
    if time.monotonic() >= job.deadline:
        return "timeout", f"did not finish within its time limit of {job.seconds:g} s"
    return None


def _start(function: Callable[..., Any], job: _Job, preload: Sequence[str]) -> tuple[Connection, Any]:
    folder = _socket_folder()
    context: Any = multiprocessing.get_context("forkserver" if folder else "spawn")
    loaded: list[str] = [
        name for name in ("pytest", "rankproof.cli", "torch", "cvxpy") if name in sys.modules
    ]
    loaded += (
        [PAPERS_PRELOAD] if any(name.startswith("rankproof.papers.dropout.") for name in sys.modules) else []
    )
    if folder:
        context.set_forkserver_preload([*loaded, "rankproof.checks", *preload])
    ours, theirs = context.Pipe()
    process = context.Process(
        target=_serve, args=(function, job.arguments, Watch(job.lost, theirs, job.spent))
    )
    with (
        mock.patch.dict(os.environ, _ENVIRONMENT, PYTHONHASHSEED="0"),  # sympy iterates over sets
        mock.patch.object(tempfile, "tempdir", folder),
        mock.patch("multiprocessing.util._args_from_interpreter_flags", _interpreter_flags),
    ):
        process.start()
    theirs.close()
    return ours, process


def _interpreter_flags() -> list[str]:
    """Ours, and ``-P``: without it, a ``random.py`` in the working folder is imported.

    PYTHONSAFEPATH would not do. It is ignored under ``-E``, and the programs that a check starts inherit it.
    """
    return [*subprocess._args_from_interpreter_flags(), "-P"]  # type: ignore[attr-defined]


def _socket_folder() -> str | None:
    """A temporary folder for the fork server's socket, whose whole path may have only about 100 bytes."""
    folders = () if sys.platform == "win32" else (tempfile.gettempdir(), "/tmp", "/var/tmp")
    return next((f for f in folders if len(os.fsencode(f)) <= 64 and os.access(f, os.W_OK)), None)


def _stop(connection: Connection, process: Any) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)  # with any program that a check started
    process.kill()
    process.join()
    connection.close()


def _leave_with(parent: Any) -> None:
    """End this worker, and what it starts, as soon as the parent is gone, even if that was killed."""

    def wait_and_leave() -> None:
        parent.join()
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)

    if sys.platform != "win32":
        os.setpgid(0, 0)
    if sys.platform == "linux":
        import fcntl

        # No thread runs while a long call into C holds the interpreter, but SIGIO ends the group even then.
        fcntl.fcntl(parent.sentinel, fcntl.F_SETOWN, -os.getpid())
        fcntl.fcntl(parent.sentinel, fcntl.F_SETFL, os.O_ASYNC)
    threading.Thread(target=wait_and_leave, daemon=True).start()


def _serve(function: Callable[..., Any], arguments: tuple[Any, ...], watch: Watch) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # on Ctrl-C the parent stops its workers
    _leave_with(multiprocessing.parent_process())
    connection = watch.connection
    assert connection is not None
    while True:
        try:
            message = ("done", function(watch, *arguments))
        except InputError as error:
            message = ("refused", str(error))
        sys.stdout.flush()
        connection.send(message)
        try:
            arguments, watch = connection.recv(), Watch(connection=connection)
        except EOFError:
            return
        gc.collect(1)  # the last job's young cycles, which hold z3's memory
