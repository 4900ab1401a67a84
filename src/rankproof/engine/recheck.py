"""Hold stored results against today's code: recompute what they stored, and repeat their checks."""

import copy
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from .. import __version__
from ..errors import InputError
from ..model.claims import HOLDING, Verdict
from ..model.evidence import Evidence, Method, Outcome, Witness
from ..results import ClaimResult, Results
from ..verdicts import settle
from . import differences
from .catalogue import Catalogue, Entry
from .manuscripts import is_manuscript
from .runner import verify
from .workers import Watch, run_jobs

if TYPE_CHECKING:
    from ..checks.base import Check

_WHOLE = "the report"  # stands in place of an id where no one claim is at fault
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
    and their checks, as long as their counterexamples recompute and nothing that they uphold fails today.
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
    )
    fresh = {claim.id: claim for claim in today.claims}
    reports = {claim.id: Rechecked(claim.id) for claim in results.claims}
    arguments = [(catalogue.entries[claim.id], claim, fresh[claim.id], current) for claim in claims]
    reports |= {report.id: report for _, report in run_jobs(_recompute, arguments, jobs=jobs)}
    if current:
        return _require_the_same(results, today, reports)
    return _list_the_changes(results, fresh, reports)


def _list_the_changes(
    results: Results, fresh: dict[str, ClaimResult], reports: dict[str, Rechecked]
) -> list[Rechecked]:
    """Results of format 1 have no digests."""
    for claim in results.claims:
        if results.digest and claim.digest != claim._digest():
            reports[claim.id].problems.append("it was edited after the run")
        if claim.id in fresh:
            reports[claim.id].problems += differences.fallen(claim, fresh[claim.id])
            reports[claim.id].changes += differences.changed(claim, fresh[claim.id])
        else:
            reports[claim.id].changes.append("it is no longer a claim, so its verdict is not confirmed")
    edited = bool(results.digest) and results.digest != results._digest()
    return [*reports.values(), *[Rechecked(_WHOLE, problems=[_EDITED])] * edited]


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
        if not problems and claim.digest != claim._digest():
            problems.append("it was edited after the run")
    whole = Rechecked(_WHOLE)
    if (results.reproductions, results.stale) != (today.reproductions, today.stale):
        whole.problems.append("its tables of experiments are not those of the shipped runs")
    elif results.digest != results._digest():
        whole.problems.append(_EDITED)
    return [*reports.values(), *[whole] * bool(whole.problems)]


def _recompute(
    watch: Watch, entry: Entry, stored: ClaimResult, fresh: ClaimResult, current: bool
) -> Rechecked:
    from ..checks.base import Mismatch, OtherSides
    from .execution import Examiner

    examiner = Examiner(watch, entry)
    checks, _, failure = examiner.build()
    report = Rechecked(stored.id)
    for position, evidence in enumerate(stored.evidence):
        violated, passed = evidence.outcome is Outcome.VIOLATED, evidence.outcome is Outcome.PASSED
        symbolic = evidence.method in (Method.SYMBOLIC, Method.COQ)
        symbolic = symbolic or evidence.proof or evidence.certificate is not None
        derived = current and passed and symbolic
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
            if derived:
                able[0].reprove(evidence)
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
