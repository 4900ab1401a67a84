"""Hold stored results against today's code: recompute what they stored, and repeat their checks."""

import copy
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from .. import __version__
from ..errors import InputError
from ..model.claims import HOLDING, About, Verdict
from ..model.evidence import Evidence, Method, Outcome, Witness
from ..results import ClaimResult, Results
from ..verdicts import settle
from . import differences, earlier
from .catalogue import Catalogue, CatalogueEntry
from .manuscripts import is_manuscript
from .runner import run_claims, verify
from .workers import Watch

if TYPE_CHECKING:
    from ..checks.base import Check

_WHOLE = "the report"  # stands in place of an id where no one claim is at fault
_WITHOUT_DIGESTS = "0.1.0"
_EDITED = "its version, its settings or its list of claims were edited after the run"


@dataclass
class Rechecked:
    id: str
    confirmed: Counter[str] = field(default_factory=Counter)  # counterexamples, certificates and derivations
    problems: list[str] = field(default_factory=list)
    changes: list[str] = field(default_factory=list)  # since the version that wrote the results


def recheck(results: Results, catalogue: Catalogue, *, jobs: int = 1) -> list[Rechecked]:
    """The code comes from `catalogue`; the results give only numbers.

    Results of this version must be what it computes. Those of another version may differ in their wording
    and their checks, if their proofs replay, their counterexamples recompute and their verdicts stand.
    """
    current = results.environment.get("rankproof") == __version__
    claims = _known_claims(results, catalogue, current)
    limit = max((catalogue.entries[claim.id].about.timeout for claim in claims), default=0)
    today = verify(
        catalogue,
        [claim.id for claim in claims],
        seed=results.seed,
        jobs=jobs,
        thorough=results.thorough,
        timeout=results.timeout if (results.timeout or 0) > limit else None,
        certificates={
            claim.id: [item.certificate for item in claim.evidence if isinstance(item.certificate, dict)]
            for claim in claims
        },
    )
    fresh = {claim.id: claim for claim in today.claims}
    reports = recomputed(results, claims, fresh, catalogue, current=current, jobs=jobs)
    if current:
        return _require_the_same(results, today, reports)
    return _list_the_changes(results, fresh, reports)


def recomputed(
    results: Results,
    claims: list[ClaimResult],
    fresh: dict[str, ClaimResult],
    catalogue: Catalogue,
    *,
    current: bool,
    jobs: int,
) -> dict[str, Rechecked]:
    """Of the stored counterexamples and proofs of these claims, with no search."""
    reports = {claim.id: Rechecked(claim.id) for claim in results.claims}
    formal = {claim.id: claim.about for claim in results.claims if claim.about.formal}
    arguments = [
        (
            catalogue.entries[c.id],
            c,
            fresh[c.id],
            current,
            {id: formal[id] for id in c.about.uses if id in formal},
        )
        for c in claims
    ]
    return reports | {report.id: report for _, report in run_claims(_recompute, arguments, jobs)}


def _list_the_changes(
    results: Results, fresh: dict[str, ClaimResult], reports: dict[str, Rechecked]
) -> list[Rechecked]:
    sealed = bool(results.digest) or results.environment.get("rankproof") != _WITHOUT_DIGESTS
    for claim in results.claims:
        report = reports[claim.id]
        if sealed and claim.digest != claim.fresh_digest():
            report.problems.append("it was edited after the run")
        report.problems += earlier.unearned(claim)
        if claim.id in fresh:
            report.problems += earlier.fallen(claim, fresh[claim.id])
            report.changes += earlier.changed(claim, fresh[claim.id])
        elif earlier.is_released(claim):
            report.changes.append("it is no longer a claim, so its verdict is not confirmed")
        else:
            report.problems.append("no release had this claim with this verdict")
    if sealed and results.digest != results.fresh_digest():
        return [*reports.values(), Rechecked(_WHOLE, problems=[_EDITED])]
    return list(reports.values())


def _known_claims(results: Results, catalogue: Catalogue, current: bool) -> list[ClaimResult]:
    ids = [claim.id for claim in results.claims]
    if not ids or len(set(ids)) < len(ids):
        raise InputError("the results list no claims, or one claim twice")
    shipped = {e.about.paper.id for e in catalogue.entries.values() if e.file is None and e.about.paper}
    unknown = [claim for claim in results.claims if claim.id not in catalogue.entries]
    retired = [c for c in unknown if not current and c.about.paper and c.about.paper.id in shipped]
    if len(retired) < len(unknown) or len(unknown) == len(ids):
        if catalogue.files and all(map(is_manuscript, [*results.files, *catalogue.files])):
            raise InputError(
                f"the results hold displays that {', '.join(catalogue.files)} no longer marks: "
                f"{', '.join(claim.id for claim in unknown)}. Verify the manuscript again"
            )
        raise InputError(
            f"the results hold claims that are not loaded: {', '.join(claim.id for claim in unknown)}. "
            "Name their file with --claims FILE.py; recheck never runs a file that the results name"
        )
    return [claim for claim in results.claims if claim.id in catalogue.entries]


def _require_the_same(results: Results, today: Results, reports: dict[str, Rechecked]) -> list[Rechecked]:
    fresh = {claim.id: claim for claim in today.claims}
    stored = {claim.id: claim for claim in results.claims}
    judged = copy.deepcopy([replace(stored.get(id, claim), about=claim.about) for id, claim in fresh.items()])
    settle(judged)
    for earned in (claim for claim in judged if claim.id in stored):
        claim, problems = stored[earned.id], reports[earned.id].problems
        problems += differences.forged(claim, fresh[claim.id])
        if missing := set(earned.about.uses) - set(stored):
            problems.append(f"the results lack what it uses: {', '.join(sorted(missing))}")
        if earned.verdict is not claim.verdict:
            problems.append(f"it is stored as {claim.verdict}, and its evidence gives {earned.verdict}")
        elif (earned.rests_on, bool(earned.note)) != (claim.rests_on, bool(claim.note)):
            problems.append("its stored note, or what it rests on, does not follow from the evidence")
        elif earned.about.expected == Verdict.REFUTED and earned.verdict in HOLDING:
            problems.append("it is declared refuted, and no counterexample is stored")
        if not problems and claim.digest != claim.fresh_digest():
            problems.append("it was edited after the run")
    whole = Rechecked(_WHOLE)
    if (results.reproductions, results.stale) != (today.reproductions, today.stale):
        whole.problems.append("its tables of experiments are not those of the shipped runs")
    elif results.digest != results.fresh_digest():
        whole.problems.append(_EDITED)
    return [*reports.values(), whole] if whole.problems else list(reports.values())


def _recompute(
    watch: Watch,
    entry: CatalogueEntry,
    stored: ClaimResult,
    fresh: ClaimResult,
    current: bool,
    cited: dict[str, About],
) -> Rechecked:
    from ..checks.base import Mismatch, OtherSides
    from .execution import Examiner

    examiner = Examiner(watch, entry)
    checks, _, failure = examiner.build()
    report = Rechecked(stored.id)
    if entry.marked and entry.marked.problem and stored.verdict is not Verdict.ERROR:
        report.problems.append(f"today's reader refuses its formula: {entry.marked.problem}")
        return report
    if not current and not (entry.file is None and earlier.is_released(stored)):
        report.problems += earlier.restated(stored, examiner.claim)
    for position, evidence in enumerate(stored.evidence):
        violated, passed = evidence.outcome is Outcome.VIOLATED, evidence.outcome is Outcome.PASSED
        symbolic = evidence.method in (Method.SYMBOLIC, Method.COQ)
        symbolic = symbolic or evidence.proof or evidence.certificate is not None
        derived = passed and symbolic if current else earlier.has_kernel_proof(evidence)
        kind = "counterexample" if violated else "derivation" if derived else "certificate"
        # Another version's checks may have had other places and other names.
        able = checks[position : position + 1] if current else _namesakes_first(checks, evidence)
        try:
            watch.begin(f"check {position}", examiner.seconds)
            if not able and (violated or passed):
                raise Mismatch(failure.detail if failure else "the claim has no such check")
            if not evidence.witnesses and (violated or (current and passed and able[0].certificate)):
                raise Mismatch("it is missing")
            for witness in evidence.witnesses:
                try:
                    _confirm(witness, able, violated)
                except OtherSides:
                    if current or any(item.sides == evidence.sides for item in fresh.evidence):
                        raise
                    report.changes.append(f"the case of “{evidence.name}” stands, with other sides compared")
            if derived and current:
                able[0].reprove(evidence)
            elif derived:
                earlier.replay(evidence, checks, cited)
            report.confirmed[kind] += len(evidence.witnesses) + derived
        except Exception as error:
            cause = str(error) if isinstance(error, Mismatch) else f"it cannot be recomputed ({error!r})"
            report.problems.append(f"the {kind} of “{evidence.name}”: {cause}")
    return report


def _namesakes_first(checks: list["Check"], evidence: Evidence) -> list["Check"]:
    return sorted(checks, key=lambda check: check.name != evidence.name)


def _confirm(witness: Witness, checks: Sequence["Check"], violated: bool) -> None:
    """Raises what the first check raised, unless the witness stands under one of them."""
    errors = []
    for check in checks:
        try:
            return check.recompute(witness, violated=violated)
        except Exception as error:
            errors.append(error)
    raise errors[0]
