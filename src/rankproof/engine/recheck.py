"""Recompute a run's counterexamples, certificates and proofs from what it stored, without any search."""

import copy
from collections import Counter
from dataclasses import dataclass, field

from ..claims import HOLDING, Verdict
from ..errors import InputError
from ..evidence import Method, Outcome
from ..results import ClaimResult, Results
from ..verdicts import settle
from .catalogue import Catalogue, Entry
from .workers import Watch, run_jobs


@dataclass
class Rechecked:
    id: str
    confirmed: Counter[str] = field(default_factory=Counter)  # counterexamples, certificates and derivations
    problems: list[str] = field(default_factory=list)


def recheck(results: Results, catalogue: Catalogue, *, jobs: int = 1) -> list[Rechecked]:
    """The code comes from `catalogue`; the results give only numbers."""
    ids = [claim.id for claim in results.claims]
    if not ids or len(set(ids)) < len(ids):
        raise InputError("the results list no claims, or one claim twice")
    if unknown := [id for id in ids if id not in catalogue.entries]:
        raise InputError(
            f"the results hold claims that are not loaded: {', '.join(unknown)}. "
            "Name their file with --claims FILE.py; recheck never runs a file that the results name"
        )
    arguments = [(catalogue.entries[claim.id], claim) for claim in results.claims]
    found = dict(run_jobs(_recompute, arguments, jobs=jobs))
    reports = [found[position] for position in range(len(ids))]

    judged = copy.deepcopy(results.claims)
    for claim, stored, report in zip(judged, results.claims, reports, strict=True):
        claim.about = catalogue.entries[claim.id].about
        for name in ("statement", "hypotheses", "uses", "expected"):
            if getattr(claim.about, name) != getattr(stored.about, name):
                report.problems.append(f"its stored {name} is not the claim's")
        if missing := set(claim.about.uses) - set(ids):
            report.problems.append(f"the results lack what it uses: {', '.join(sorted(missing))}")
            return reports
    settle(judged)
    for claim, stored, report in zip(judged, results.claims, reports, strict=True):
        if claim.verdict is not stored.verdict:
            report.problems.append(
                f"it is stored as {stored.verdict}, and its evidence gives {claim.verdict}"
            )
        elif claim.about.expected == Verdict.REFUTED and claim.verdict in HOLDING:
            report.problems.append("it is declared refuted, and no counterexample is stored")
    return reports


def _recompute(watch: Watch, entry: Entry, stored: ClaimResult) -> Rechecked:
    from ..checks.base import Mismatch
    from .execution import Examiner

    examiner = Examiner(watch, entry)
    checks, _, failure = examiner.build()
    report = Rechecked(stored.id)
    ran = [
        evidence for evidence in stored.evidence if evidence.outcome not in (Outcome.ERROR, Outcome.UNDECIDED)
    ]
    if len(stored.evidence) < len(checks) or any(e in ran for e in stored.evidence[len(checks) :]):
        report.problems.append(
            failure.detail if failure else "its evidence does not match the claim's checks"
        )
        return report
    for position, (check, evidence) in enumerate(zip(checks, stored.evidence, strict=False)):
        violated, passed = evidence.outcome is Outcome.VIOLATED, evidence.outcome is Outcome.PASSED
        derived = passed and (evidence.proof or evidence.method is Method.SYMBOLIC)
        kind = "counterexample" if violated else "derivation" if derived else "certificate"
        try:
            watch.begin(f"check {position}", examiner.seconds)
            if not evidence.witnesses and (violated or (passed and check.certificate)):
                raise Mismatch("it is missing")
            for witness in evidence.witnesses:
                check.recompute(witness, violated=violated)
            if derived:
                check.reprove(evidence)
            report.confirmed[kind] += len(evidence.witnesses) + derived
        except Exception as error:
            cause = str(error) if isinstance(error, Mismatch) else f"it cannot be recomputed ({error!r})"
            report.problems.append(f"the {kind} of “{check.name}”: {cause}")
    return report
