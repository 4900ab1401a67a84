"""Run claims in workers, and settle their verdicts."""

import gc
import platform
import shlex
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import metadata
from typing import Any

from .. import __version__
from ..model.reproductions import Reproduction
from ..results import ClaimResult, Results
from ..verdicts import settle
from .catalogue import Catalogue, CatalogueEntry
from .workers import DISPLAYS_PRELOAD, Watch, run_jobs

THOROUGH_EFFORT = 10.0
MANY_DISPLAYS = 8  # fewer read only the classical theorems that they can use
REPLAY_FOLDER = "rankproof-out/replay"  # of its own, so that one claim does not replace a whole report
LIBRARIES = ("cvxpy", "hypothesis", "numpy", "python-flint", "scipy", "sympy", "torch", "z3-solver")


def verify(
    catalogue: Catalogue,
    ids: Sequence[str],
    *,
    seed: int = 0,
    jobs: int = 1,
    thorough: bool = False,
    timeout: float | None = None,
    on_result: Callable[[ClaimResult, float], None] | None = None,
    certificates: Mapping[str, Sequence[Any]] | None = None,
) -> Results:
    """Check these claims and those that they use.

    `on_result` gets each one's evidence and its CPU seconds, plus any time that went on a check that hung.
    `certificates` has stored proofs by claim. Where the kernel accepts one, no proof is searched for.
    """
    entries = catalogue.with_uses(ids)
    claims = examine(
        catalogue,
        entries,
        seed=seed,
        jobs=jobs,
        thorough=thorough,
        timeout=timeout,
        on_result=on_result,
        certificates=certificates,
    )
    settle(claims)
    results = Results(seed, claims, thorough, catalogue.files, _environment(), timeout=timeout)
    shipped = (entry.about for entry in entries if entry.file is None and entry.about.empirical)
    papers = sorted({about.paper.id for about in shipped if about.paper})
    for position, (tables, stale) in run_jobs(_shipped_runs, [(paper,) for paper in papers]):
        results.reproductions[papers[position]] = tables
        if stale:
            results.stale[papers[position]] = stale
    return results


def examine(
    catalogue: Catalogue,
    entries: Sequence[CatalogueEntry],
    *,
    seed: int = 0,
    jobs: int = 1,
    thorough: bool = False,
    timeout: float | None = None,
    on_result: Callable[[ClaimResult, float], None] | None = None,
    certificates: Mapping[str, Sequence[Any]] | None = None,
) -> list[ClaimResult]:
    """The evidence on each entry, in their order, without verdicts."""
    effort, stored = THOROUGH_EFFORT if thorough else 1.0, certificates or {}
    arguments = [(entry, seed, effort, timeout, stored.get(entry.about.id)) for entry in entries]
    finished = {}
    for position, (result, seconds) in run_claims(_examine, arguments, jobs):
        result.replay = replay_command(catalogue, entries[position], seed, thorough=thorough)
        for evidence in result.evidence:
            evidence.replay = result.replay if evidence.random else ""
        finished[position] = result
        if on_result:
            on_result(result, seconds)
    return [finished[position] for position in range(len(entries))]


def run_claims(
    function: Callable[..., Any], arguments: Sequence[tuple[Any, ...]], jobs: int
) -> Iterator[tuple[int, Any]]:
    """Jobs whose first argument is an entry. Displays share workers, since a manuscript is data."""
    displays = {position for position, (entry, *_) in enumerate(arguments) if entry.marked}
    preload = [DISPLAYS_PRELOAD] if len(displays) >= MANY_DISPLAYS else []
    return run_jobs(function, arguments, jobs=jobs, preload=preload, sharing=displays)


def replay_command(catalogue: Catalogue, entry: CatalogueEntry, seed: int, *, thorough: bool = False) -> str:
    files = catalogue.files if entry.file else []
    options = ["--seed", str(seed), "--thorough"] if thorough else ["--seed", str(seed)]
    return shlex.join(["rankproof", "verify", *files, entry.about.id, *options, "--out", REPLAY_FOLDER])


def _examine(
    watch: Watch,
    entry: CatalogueEntry,
    seed: int,
    effort: float,
    timeout: float | None,
    certificates: Sequence[Any] | None,
) -> tuple[ClaimResult, float]:
    from .execution import Examiner  # sympy and Hypothesis are needed in workers only

    gc.set_threshold(50_000)  # a search makes millions of short-lived objects
    start = time.process_time()
    result = Examiner(watch, entry, effort=effort, timeout=timeout).examine(seed, certificates)
    return result, watch.spent + time.process_time() - start


def _shipped_runs(_: Watch, paper: str) -> tuple[list[Reproduction], str]:
    """A paper's tables beside its records, and how many of those records older code made."""
    from ..experiments import provenance, registry, store

    records = [(experiment, store.published(experiment.name)) for experiment in registry._of_paper(paper)]
    distinct = {run.identity: run for _, runs in records for run in runs}
    tables = [experiment.compare(runs) for experiment, runs in records if experiment.compare]
    return tables, provenance.staleness(list(distinct.values()))


def _environment() -> dict[str, str]:
    system = {"rankproof": __version__, "python": platform.python_version()}
    return (
        system
        | {"platform": f"{platform.system()} {platform.machine()}"}
        | {n: metadata.version(n) for n in LIBRARIES}
    )
