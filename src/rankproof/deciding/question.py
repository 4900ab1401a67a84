"""Decide a statement: look for a counterexample and for a proof, and say what was found."""

import contextlib
import json
import math
import time
from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..migrations.certificates import upgraded
from ..model.evidence import Evidence, Method, Outcome, ProofStep, Witness
from ..proving import Prover, steps
from ..proving.samples import Samples
from ..proving.widening import widened
from ..refuting import witnesses
from ..refuting.hunt import Deadline, Hunt
from ..refuting.narrowing import narrowing
from ..refuting.space import Counterexample, Space
from ..theory.classical import LIBRARY
from ..theory.exact.depths import instances
from ..theory.exact.trials import Trial, at_minimizers, deep_trials, open_optima, trials
from ..theory.kernel import Proof, Proved, Refused, certificate, replay
from ..theory.notation import Statement
from ..theory.notation.lines import Line
from ..theory.terms import Proposition, Term
from .failures import placed, recomputed, tried, without_cases
from .support import attacked, is_beyond_cases, searched

SECONDS = 50.0  # of the processor, for a search for a counterexample. Only a very slow formula reaches it.
_GLANCES = 3  # batches of cases for each trial, in a search beside a proof
_LEAST_SECONDS = 3.0  # that the search for a proof gets, where a time is given
_SCOPE = "all sizes and all values that meet the hypotheses, wherever the formula is defined"


def _glanced(
    parts: Iterable[Trial], seed: int, deadline: Deadline, rounds: int
) -> tuple[list[Hunt], Counterexample | None]:
    """A few batches of cases for each trial, up to the first counterexample."""
    hunts: list[Hunt] = []
    for trial in parts:
        hunts.append(hunt := Hunt(trial.proposition, seed, deadline, shrink=False))
        hunt.glance(rounds)
        if hunt.found:
            return hunts, placed(hunt.found, trial)
    return hunts, None


@dataclass
class Question:
    """A statement, with all that its author gives the searches."""

    statement: Statement
    lines: Sequence[Line] = ()  # on the way to a proof
    lemmas: Mapping[str, Statement] = field(default_factory=dict)  # used claims, by id
    cases: Sequence[Mapping[str, Any]] = ()  # to try first
    places: list[str] = field(default_factory=list)  # of the links, as file:line
    certificates: Sequence[Any] = ()  # stored proofs. Where one replays, none is searched for.

    def decide(
        self, seed: int = 0, effort: float = 1.0, seconds: float | None = None, *, prove: bool = True
    ) -> Evidence:
        """With `seconds`, the search for a counterexample goes on for that long, and no longer."""
        deadline = (
            Deadline.after(seconds, time.monotonic) if seconds else Deadline.after(SECONDS * max(effort, 1))
        )
        hunts = self._hunts(seed, deadline, shrink=prove)
        if found := self._among_cases():
            return witnesses.refutation(self.statement, found, self.places)
        for hunt in hunts:
            if not self._found(hunts):
                hunt.small()
                if not hunt.tally.cases:
                    hunt.wide(effort)
        if found := self._found(hunts) or self._in_depth(seed, deadline):
            return witnesses.refutation(self.statement, found, self.places)
        attempt: Evidence | str = ""
        narrow = "" if self._found(hunts) else self._narrowing()
        if prove and not narrow and not self._found(hunts):
            left = deadline.left
            limit = Deadline.after(max(left / 2, _LEAST_SECONDS), time.monotonic) if seconds else Deadline()
            attempt = self._prove(any(hunt.tally.cases for hunt in hunts), effort, limit)
            if isinstance(attempt, Evidence) and attempt.theorem:
                return attempt
            for hunt in hunts:
                hunt.deadline = Deadline.after(left, deadline.clock)
        self._search(hunts, effort, repeat=seconds is not None)
        if found := self._found(hunts):
            return witnesses.refutation(self.statement, found, self.places)
        if narrow:
            return Evidence(
                Method.FUZZ, Outcome.UNDECIDED, "its domain", f"It says less than it seems to: {narrow}."
            )
        return (
            attempt
            if isinstance(attempt, Evidence)
            else searched(self.statement, hunts, attempt, cut=seconds is None)
        )

    def attack(self, seed: int, effort: float) -> Evidence:
        """A short search for a counterexample alone, beside a proof that was made elsewhere."""
        if found := self._among_cases():
            return witnesses.refutation(self.statement, found, self.places)
        computed = (each for each in trials(self.statement) if not open_optima(each.proposition))
        hunts, found = _glanced(computed, seed, Deadline.after(SECONDS), math.ceil(effort * _GLANCES))
        if found:
            return witnesses.refutation(self.statement, found, self.places)
        return attacked(self.statement, hunts)

    def proof(self) -> Evidence | None:
        """The search for a proof alone, after the smallest cases."""
        hunts = self._hunts(0, Deadline.after(SECONDS / 2), shrink=False)
        for hunt in hunts:
            hunt.small()
        has_cases = all(hunt.tally.cases for hunt in hunts) or is_beyond_cases(self.statement)
        is_open = has_cases and not self._found(hunts) and not self._narrowing()
        attempt = self._prove(True, 1.0, Deadline()) if is_open else ""
        return attempt if isinstance(attempt, Evidence) else None

    # Counterexamples

    def _hunts(self, seed: int, deadline: Deadline, *, shrink: bool) -> list[Hunt]:
        return [Hunt(each.proposition, seed, deadline, shrink=shrink) for each in trials(self.statement)]

    def _in_depth(self, seed: int, deadline: Deadline) -> Counterexample | None:
        for trial in deep_trials(self.statement):
            hunt = Hunt(trial.proposition, seed, deadline)
            hunt.glance(_GLANCES)
            hunt.bottlenecks()
            if hunt.found:
                return placed(hunt.found, trial)
        return None

    def _among_cases(self) -> Counterexample | None:
        for case in self.cases:
            if found := tried(self.statement, case):
                return found
        return None

    def _search(self, hunts: list[Hunt], effort: float, *, repeat: bool) -> None:
        stages = [lambda h: h.wide(effort), Hunt.follow, Hunt.tie, lambda h: h.ascend(effort)]
        while True:
            for stage, hunt in ((stage, hunt) for stage in stages for hunt in hunts):
                if not self._found(hunts):
                    stage(hunt)
            if not repeat or not hunts or any(hunt.over for hunt in hunts):
                return

    def _found(self, hunts: list[Hunt]) -> Counterexample | None:
        for place, hunt in enumerate(hunts):
            if hunt.found:
                return placed(hunt.found, trials(self.statement)[place])
        return None

    def _narrowing(self) -> str:
        whole: Proposition = self.statement
        if whole.has_widths:
            whole = next(reversed(instances(whole)), Proposition((), (), ()))
        causes = (narrowing(whole.alone(link)) for link in whole.conclusions)
        return next(filter(None, causes), "")

    def breaks(self, stored: Witness) -> Witness | None:
        """A stored case, recomputed; None if the formula holds there. Outside the hypotheses it raises."""
        found = recomputed(self.statement, stored)
        return witnesses.witness(found) if found else None

    # Proofs

    @property
    def _citable(self) -> Mapping[str, Proposition]:
        return ChainMap(dict(self.lemmas), LIBRARY)  # type: ignore[arg-type]

    def _prove(self, has_cases: bool, effort: float, deadline: Deadline) -> Evidence | str:
        """Evidence, or else a sentence on why there is none."""
        statement = self._assumed()
        if statement.has_widths:
            return "The kernel has no rules for widths that vary."
        try:
            proof = Proof(statement, self._citable)
            prover = Prover(proof, lambda: Samples.of(Space(at_minimizers(statement))), deadline)
            if not has_cases:
                if prover.refute_hypotheses():
                    raise without_cases(statement)
                if not is_beyond_cases(statement):
                    return ""
            replayed = self._replayed()
            for position, line in enumerate(self.lines, 1):
                if replayed and line.kind == "step":
                    continue
                if failure := self._failure_of(line, position, prover, effort):
                    return failure
            if replayed:
                return replayed
            proved = [
                (bool(self.lines) and prover.prove_from_steps(link)) or prover.prove(link, effort)
                for link in statement.conclusions
            ]
            if all(proved):
                if (wider := widened(statement, self._citable, effort, deadline)) is None:
                    return "It is proved only where all its links are defined at once."
                stored = certificate(Proved([proof.algebra(link) for link in statement.conclusions], wider))
                return self.proved(json.loads(json.dumps(stored)))
        except Refused as error:
            return f"The search for a proof stopped, as {error}."
        except (ArithmeticError, LookupError, RecursionError) as error:  # the other search can still answer
            return f"The search for a proof failed with {type(error).__name__}. Please report that."
        links = [str(k) for k, done in enumerate(proved, 1) if not done]
        which = f" for {'links' if links[1:] else 'link'} {', '.join(links)}" if any(proved) else ""
        if self.lines:
            detail = f"Its steps close, but the kernel does not get from them to the statement{which}."
            return Evidence(Method.KERNEL, Outcome.UNCLOSED, _SCOPE, detail)
        return f"No proof was found{which}."

    def _replayed(self) -> Evidence | None:
        for stored in self.certificates:
            with contextlib.suppress(Refused):
                return self.proved(stored)
        return None

    def _assumed(self) -> Statement:
        premises = [link for line in self.lines if line.kind == "premise" for link in self._links(line)]
        return self.statement.restated(self.statement.conclusions, premises) if premises else self.statement

    def _links(self, line: Line) -> tuple[Term, ...]:
        return () if line.formula is None else line.read(self.statement, self.lines).conclusions

    def _failure_of(self, line: Line, position: int, prover: Prover, effort: float) -> Evidence | None:
        if line.kind == "definition" or line.formula is None:
            return None
        claimed = line.read(self.statement, self.lines)
        if line.kind == "step" and all(prover.prove(link, effort) for link in claimed.conclusions):
            return None
        hunt = Hunt(claimed, 0, Deadline.after(SECONDS / 5))
        hunt.small()
        hunt.wide()
        if not hunt.found and line.kind == "premise":
            return None
        detail = (
            f"Step {position} does not close. It holds at the {hunt.tally.cases:,} cases that were tried."
        )
        if hunt.found:
            values = witnesses.shown_case(hunt.found.case).items()
            detail = (
                f"Step {position} is false, at {', '.join(f'{name} = {value}' for name, value in values)}."
            )
        step = ProofStep(line.reason, claimed.latex, "no rule", closed=False)
        return Evidence(Method.KERNEL, Outcome.UNCLOSED, _SCOPE, detail, steps=[step])

    def proved(self, stored: Any) -> Evidence:
        """What a certificate proves, by the kernel's rules alone. Raises `Refused` if it is not a proof."""
        statement, lemmas = self._assumed(), self._citable
        current = upgraded(stored, statement, lemmas, lambda: widened(statement, lemmas, 1.0, Deadline()))
        proved = replay(statement, lemmas, current)
        written = (line for line in self.lines if line.kind == "step" and line.reason)
        reasons = {self._links(line)[-1]: line.reason for line in written}
        names, known = steps.cited(proved), steps.known_as(proved.links)
        evidence = Evidence(Method.KERNEL, Outcome.PASSED, _SCOPE, certificate=stored)
        evidence.steps = steps.steps(statement, proved.links, reasons)
        evidence.classical = [name for name in names if name not in self.lemmas]
        evidence.cites = [name for name in names if name in self.lemmas]
        evidence.trusted = [
            " ".join(
                [line.reason, ", ".join(f"${statement.typeset(link)}$" for link in self._links(line))]
            ).strip()
            for line in self.lines
            if line.kind == "premise"
        ]
        evidence.theorem, evidence.proof = not evidence.trusted, True
        evidence.closed, evidence.decided = statement.latex, statement.in_full
        count = sum(step.closed for step in evidence.steps)
        evidence.detail = f"The kernel checked a proof of {count} {'step' if count == 1 else 'steps'}."
        if known:
            how = (
                "is an instance of"
                if all(t.rule == "cite" for t in proved.links)
                else "follows by arithmetic from"
            )
            evidence.detail = f"It {how} a known theorem. {'. '.join(known)}."
        return evidence
