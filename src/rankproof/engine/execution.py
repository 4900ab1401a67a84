"""What a worker does with one claim: build its checks, run them, and try them on its mutants."""

import hashlib
import inspect
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import numpy as np

from rankproof.figures import Figure

from ..checks.base import Check, CheckError, Context
from ..checks.observations import Illustration
from ..checks.statements import Attack, Formal
from ..checks.storage import show
from ..deciding.question import Question
from ..model.claims import Claim
from ..model.evidence import Evidence, Method, Outcome
from ..results import ClaimResult, MutantResult, figure_from, plain
from ..theory.notation import Statement
from .catalogue import IMPORT_SECONDS, CatalogueEntry
from .loading import PAPERS, describe, load, shown
from .workers import Interrupted, Watch

REJECTIONS = (Outcome.VIOLATED, Outcome.UNCLOSED, Outcome.NOT_SHOWN)  # a crash or a time-out is no catch
FIRST_GLANCE = 0.15  # most mutants fall to a short search, and one that is passed costs all of it


class Examiner:
    def __init__(
        self, watch: Watch, entry: CatalogueEntry, *, effort: float = 1.0, timeout: float | None = None
    ) -> None:
        watch.begin("import", IMPORT_SECONDS)
        self._claims = [entry.marked.claim(entry.about)] if entry.marked else load(entry.file)
        self.claim: Claim = next(claim for claim in self._claims if claim.about.id == entry.about.id)
        self.watch, self.entry, self.effort = watch, entry, effort
        # Beside a statement in words alone, a check's formula is the only one that is shown.
        self._in_words = bool(re.fullmatch(r"\s*\\text\{[^{}$]*\}\s*", entry.about.statement))
        self.seconds = timeout or entry.about.timeout * max(effort, 1)
        self.seconds += 3 * (entry.marked.seconds or 0) if entry.marked else 0

    def build(
        self, mutant: str | None = None, *, control: bool = False
    ) -> tuple[list[Check], list[Illustration], Evidence | None]:
        """The checks and figures that the claim's function yields, and its failure if it did not finish."""
        about = self.claim.about
        items: list[Check | Illustration] = []
        failure = None
        try:
            self.watch.begin("build the control" if control else f"build {mutant}", self.seconds)
            np.random.seed(0)  # for claims that draw their data from numpy's global state
            overrides = self.claim.mutants[mutant] if mutant is not None else {}
            statement, arguments = self.claim.changed(self.claim.control if control else overrides)
            yielded = self.claim.function(**arguments)
            for item in [yielded] if isinstance(yielded, Check) else yielded or ():
                if not isinstance(item, Check | Illustration):
                    problem = TypeError(f"a claim yields the checks of rankproof.checks, not {item!r}")
                    if inspect.isgenerator(yielded):
                        yielded.throw(problem)  # so that the traceback has the line of the yield
                    raise problem
                items.append(item)
            if statement is not None:
                items = self._with_own_check(items, statement)
        except (Exception, SystemExit) as error:
            failure = _failure(error, Method.NUMERIC, "The claim's function", about.file, about.line)
        checks = [item for item in items if isinstance(item, Check)]
        return checks, [item for item in items if isinstance(item, Illustration)], failure

    def _with_own_check(
        self, items: list[Check | Illustration], statement: Statement
    ) -> list[Check | Illustration]:
        """The check of a claim's own statement comes first, whether its function yields one or not.

        Only a proof in Coq can stand in its place, and only of what the kernel has no rules for.
        """
        about, stated = self.claim.about, (statement, self.claim.statement)
        own = next((i for i in items if isinstance(i, Formal) and i.question.statement in stated), None)
        in_coq = any(isinstance(item, Check) and item.method is Method.COQ for item in items)
        if own is None and in_coq and statement.has_widths:
            return items
        if own is None:
            own = Formal(Question(statement))
            own.file, own.line = about.file, about.line
        own.question = replace(own.question, statement=statement, lemmas=self._lemmas)
        return [own, *(item for item in items if item is not own)]

    @cached_property
    def _lemmas(self) -> dict[str, Statement]:
        uses = self.claim.about.uses
        claims = self._claims + (
            load(None)
            if set(uses) - {c.about.id for c in self._claims}
            and any(id.partition(".")[0] in PAPERS for id in uses)
            else []
        )
        return {
            claim.about.id: claim.statement for claim in claims if claim.about.id in uses and claim.statement
        }

    def _has_own(self, checks: list[Check]) -> bool:
        return bool(self.claim.statement and checks and isinstance(checks[0], Formal))

    def _tie(self, evidence: list[Evidence], has_own: bool) -> None:
        """Only the check of the claim's own statement proves it, or refutes it if it has one."""
        own, others = (evidence[0], evidence[1:]) if has_own and evidence else (None, evidence)
        for item in (item for item in others if item.method is not Method.COQ):
            item.theorem &= self._in_words
            item.proof &= own is None or (own.outcome is Outcome.PASSED and item.method is not Method.KERNEL)
            if own and item.outcome is Outcome.VIOLATED and own.outcome is not Outcome.VIOLATED:
                item.outcome = Outcome.ERROR
                item.detail += " The statement itself is not refuted, so this check tests something else."

    def context(self, seed: int, position: int, effort: float = 1.0, *, mutant: bool = False) -> Context:
        """A check's seed depends on the run's seed, the claim's id and its position, and on nothing else.

        A display is searched as `rankproof check` searches it, at the run's seed.
        """
        digest = hashlib.sha256(f"{seed} {self.claim.about.id} {position}".encode()).digest()
        own = seed % 2**64 if self.entry.marked else int.from_bytes(digest[:4])
        return Context(own, self.effort * effort, mutant)

    def run(self, check: Check, context: Context, step: str, certificates: Sequence[Any] = ()) -> Evidence:
        if certificates and isinstance(check, Formal):
            check.question = replace(check.question, certificates=certificates)
        try:
            self.watch.begin(step, self.seconds)
            evidence = check.run(context)
            if self._in_words and not context.mutant:
                evidence = check.by_kernel(evidence, certificates)
            evidence.figures = [_storable(figure) for figure in evidence.figures]
        except (Exception, SystemExit) as error:
            return _failure(error, check.method, check.name, check.file, check.line)
        evidence.name, evidence.location = check.name, f"{shown(check.file)}:{check.line}"
        return evidence

    def examine(self, seed: int, certificates: Sequence[Any] | None = None) -> ClaimResult:
        """With the `certificates` of an earlier run it is a recheck, which looks for no repairs."""
        checks, illustrations, failure = self.build()
        evidence = [
            self.run(check, self.context(seed, i), f"check {i}", certificates or ())
            for i, check in enumerate(checks)
        ]
        self._tie([] if failure else evidence, self._has_own(checks))
        result = ClaimResult(self.entry.about, evidence + ([failure] if failure else []))
        if evidence and all(item.outcome is Outcome.PASSED or item.lapsed for item in result.evidence):
            result.mutants = self._try_mutants(evidence, seed)
        if self.claim.control and any(item.outcome is Outcome.VIOLATED for item in evidence):
            result.evidence += self._try_control(evidence)
        if certificates is None and self.entry.file is not None:  # a paper names its own repairs
            for i, (check, found) in enumerate(zip(checks, evidence, strict=True)):
                self._diagnose(check, found, f"repairs {i}")
        for i, item in enumerate(illustrations):
            try:
                self.watch.begin(f"figure {i}", self.seconds)
                result.figures.append(_storable(item.draw(self.context(seed, -1 - i).rng())))
            except Exception as error:
                result.evidence.append(_failure(error, Method.NUMERIC, "A figure", item.file, item.line))
        return result

    def _diagnose(self, check: Check, evidence: Evidence, step: str) -> None:
        """It only advises, so the verdict stands whatever becomes of it."""
        if evidence.outcome not in (Outcome.VIOLATED, Outcome.ERROR):
            return
        try:
            evidence.failing = check.failing(evidence)
            self.watch.begin(step, self.seconds)
            evidence.repairs = check.repairs(evidence)
        except Exception as error:
            evidence.detail += f" The search for a repair did not finish ({type(error).__name__})."

    def _try_control(self, evidence: list[Evidence]) -> list[Evidence]:
        """The repair's failures. A counterexample that breaks it too may be a slip of the check's own."""
        about, (checks, _, failure) = self.claim.about, self.build(control=True)
        if not failure and len(checks) != len(evidence):
            problem = CheckError("it yields a different number of checks")
            failure = _failure(problem, Method.NUMERIC, "The control", about.file, about.line)
        if failure:
            return [replace(failure, outcome=Outcome.ERROR)]
        failures = []
        for i, (check, found) in enumerate(zip(checks, evidence, strict=True)):
            try:
                if found.outcome is Outcome.VIOLATED:
                    self.watch.begin(f"control {i}", self.seconds)
                    if not all(map(check.passes_at, found.witnesses)):
                        raise CheckError(
                            f"the repair ({_change(self.claim, self.claim.control)}) fails on the same case"
                        )
                    found.detail += " Its repair passes on the same case."
            except Exception as error:
                failure = _failure(
                    error, check.method, f"The control of “{check.name}”", check.file, check.line
                )
                failures.append(replace(failure, outcome=Outcome.ERROR))
        return failures

    def _try_mutants(self, evidence: list[Evidence], seed: int) -> list[MutantResult]:
        """Try pairs of a check and a mutant until each check has rejected one and each mutant is caught.

        A short search beside a proof in Coq tries all that edit the statement.
        """
        mutants = [
            MutantResult(name, _change(self.claim, overrides))
            for name, overrides in self.claim.mutants.items()
        ]
        pairs = []
        for mutant in mutants:
            checks, _, failure = self.build(mutant.name)
            if failure or len(checks) != len(evidence):
                mutant.detail = failure.detail if failure else "It yields a different number of checks."
                continue
            efforts = [
                (i, effort)
                for i, check in enumerate(checks)
                if check.method is not Method.COQ  # it only stops counting, which is no rejection
                for effort in ((FIRST_GLANCE, 1) if check.searches else (1,))
            ]
            pairs += [
                (checks[i].searches and effort == 1, i, effort, checks[i], mutant) for i, effort in efforts
            ]

        def worth(pair: tuple[bool, int, float, Check, MutantResult]) -> int:
            _, i, _, check, mutant = pair
            is_edited = isinstance(check, Attack) and check.question.statement != self.claim.statement
            is_due = is_edited and check.name not in mutant.by
            return (not evidence[i].rejects) + (not mutant.caught) + is_due

        while pairs := [pair for pair in pairs if worth(pair)]:
            pair = min(pairs, key=lambda pair: (pair[0], -worth(pair), pair[1]))
            pairs.remove(pair)
            _, i, effort, check, mutant = pair
            found = self.run(check, self.context(seed, i, effort, mutant=True), f"{mutant.name} {i} {effort}")
            if not mutant.caught and found.outcome is not Outcome.PASSED:
                mutant.detail = found.detail
            if found.outcome in REJECTIONS:
                mutant.caught = True
                mutant.by.append(check.name)
                evidence[i].rejects.append(mutant.name)
        return mutants


def _failure(error: BaseException, method: Method, name: str, file: str, line: int) -> Evidence:
    location = f"{shown(file)}:{line}"
    if isinstance(error, Interrupted):
        outcome, detail = Outcome.UNDECIDED if error.timed_out else Outcome.ERROR, f"{location}: it {error}"
    else:
        outcome, detail = Outcome.ERROR, describe(error, file, line)
    return Evidence(method, outcome, "", detail.replace("$", r"\$"), name=name, location=location)


def _storable(figure: Figure) -> Figure:
    if not isinstance(figure, Figure):
        raise TypeError(f"a figure is a Plot, a Heatmap or a Table of rankproof.figures, not {figure!r}")
    return figure_from(json.loads(json.dumps(plain(asdict(figure)))))


def _change(claim: Claim, changes: Mapping[str, Any]) -> str:
    arguments = claim.changed(changes)[1]
    return ", ".join(
        f"{key} = {getattr(value, '__name__', None) or show(value)}"
        if key in arguments
        else f"{key} → {value or 'nothing'}"
        for key, value in changes.items()
    )
