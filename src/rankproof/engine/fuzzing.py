"""Search the claims that should hold for counterexamples, on fresh seeds, until the time is up."""

import itertools
import random
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..model.evidence import Evidence, Outcome
from .catalogue import Catalogue, CatalogueEntry
from .runner import replay_command, run_claims
from .workers import Watch


@dataclass
class Fuzzed:
    id: str
    searches: int = 0  # how many ran, each with one check and one seed
    searchable: bool = True  # some check draws its cases
    failure: Evidence | None = None
    seed: int = 0  # the run seed of the last search


def fuzz(
    catalogue: Catalogue, ids: Sequence[str], *, seconds: float, seed: int, jobs: int = 1
) -> Iterator[Fuzzed]:
    """Each search is the one that ``verify`` makes at some seed, so ``verify`` replays and stores a find."""
    entries = [catalogue.entries[id] for id in ids]
    random.Random(seed).shuffle(entries)  # a short run does not always starve the same claims
    end = time.time() + seconds
    arguments = [(entry, seed, end, min(1.0, jobs / (len(entries) - i))) for i, entry in enumerate(entries)]
    for position, result in run_claims(_search, arguments, jobs):
        if result.failure:
            result.failure.replay = replay_command(catalogue, entries[position], result.seed)
        yield result


def _search(watch: Watch, entry: CatalogueEntry, first_seed: int, end: float, share: float) -> Fuzzed:
    from .execution import Examiner

    result = Fuzzed(entry.about.id, seed=first_seed)
    examiner = Examiner(watch, entry)
    checks, _, result.failure = examiner.build()
    if entry.marked and entry.marked.problem:
        result.failure = examiner.run(checks[0], examiner.context(first_seed, 0), "check 0")
    searching = [(position, check) for position, check in enumerate(checks) if check.searches]
    result.searchable = bool(searching)
    stop = time.time() + (end - time.time()) * share
    for seed in itertools.count(first_seed) if searching else ():
        for position, check in searching:
            if result.failure or (time.time() >= stop and (result.searches or share < 1)):
                return result
            evidence = examiner.run(check, examiner.context(seed, position), f"check {position} {seed}")
            result.searches, result.seed = result.searches + 1, seed
            if evidence.outcome is not Outcome.PASSED:
                result.failure = evidence
    return result
