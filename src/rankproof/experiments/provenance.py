"""Which code a cell executes, and which commit holds it."""

import hashlib
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from rankproof import __version__

from .code import Reach, checkout, source
from .model import Run
from .names import home_of


def fingerprint(function_name: str) -> str:
    """A digest of the code behind a cell's function, given its stored name or ``module:function``.

    It covers every definition of the same top-level package that the function reaches by name. Comments,
    docstrings, annotations, formatting, the modules' paths and the version of Python do not count.
    """
    return hashlib.sha256(_code(function_name).text.encode()).hexdigest()[:16]


def is_outdated(run: Run) -> bool:
    """Whether older code made the run, and today's is not known to take the same first steps."""
    today = fingerprint(run.function)
    return run.code != today and not (run.same_start and run.same_start.code == today)


def staleness(runs: Sequence[Run]) -> str:
    """A sentence or two on the runs that other code than today's made, or nothing if there are none."""
    older = [run for run in runs if run.code != fingerprint(run.function)]
    if not older:
        return ""
    commits = sorted({run.commit for run in older})
    which = ", ".join(commits) if len(commits) <= 3 else "each run's record names its commit"
    text = f"{len(older)} of the {len(runs)} runs come from older code: {which}."
    steps = [run.same_start.steps for run in older if run.same_start and not is_outdated(run)]
    if steps:
        share = "all" if len(steps) == len(older) else len(steps)
        text += f" For {share} of these, today's code was found to take the same first {min(steps)} steps."
    return text


@cache
def commit(function_name: str) -> str:
    """The checkout's commit, with "+changes" if the function's code differs from it; else the version."""
    root = checkout()
    files = [str(source(module)) for module in _code(function_name).modules]
    try:
        if root is not None:
            changed = _git(root, "status", "--porcelain", "--", *files)
            return _git(root, "rev-parse", "--short", "HEAD") + ("+changes" if changed else "")
    except (OSError, subprocess.CalledProcessError):
        pass
    return f"v{__version__}"


def _git(root: Path, *arguments: str) -> str:
    command = ["git", "--no-optional-locks", f"--git-dir={root / '.git'}", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stdout.strip()


@cache
def _code(function_name: str) -> Reach:
    return Reach(*home_of(function_name))
