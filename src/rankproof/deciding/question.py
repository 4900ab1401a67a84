"""Decide a statement: look for a counterexample and for a proof, and say what was found."""

import json
import time
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..model.evidence import Evidence, Method, Outcome, ProofStep, Witness
from ..proving import Prover, steps
from ..proving.samples import Samples
from ..refuting import witnesses
from ..refuting.hunt import Hunt
from ..refuting.space import NOISE, Space
from ..theory.classical import LIBRARY
from ..theory.kernel import Proof, Refused, certificate, replay
from ..theory.language import Statement, Unreadable
from ..theory.language.lines import Line

SECONDS = 50.0  # for all that a search does at its usual effort. Only a slow machine or formula reaches it.
_LEAST_SECONDS = 3.0  # that the search for a proof may take
_SCOPE = "all sizes and all values that meet the hypotheses, wherever the formula is defined"


@dataclass
class Question:
    """A statement, with all that its author gives the searches."""

    statement: Statement
    lines: Sequence[Line] = ()  # on the way to a proof
    lemmas: Mapping[str, Statement] = field(default_factory=dict)  # used claims, by id
    cases: Sequence[Mapping[str, Any]] = ()  # to try first
    places: list[str] = field(default_factory=list)  # of the links, as file:line

    def decide(
        self, seed: int = 0, effort: float = 1.0, seconds: float | None = None, *, prove: bool = True
    ) -> Evidence:
        """With `seconds`, the search for a counterexample goes on for that long, and no longer."""
        hunt = Hunt(self.statement, seed, seconds or SECONDS * max(effort, 1), shrink=prove)
        for case in self.cases:
            hunt.try_case(witnesses.values_of(self.statement, case))
        hunt.small()
        if not hunt.tally.cases:
            hunt.wide(effort)
        attempt: Evidence | str = ""
        if prove and not hunt.found:
            start, attempt = time.monotonic(), self._prove(hunt, effort)
            hunt.deadline += (time.monotonic() - start) * (seconds is not None)
            if isinstance(attempt, Evidence) and attempt.theorem:
                return attempt
        while not hunt.over:
            hunt.wide(effort)
            hunt.ascend(effort)
            if seconds is None:
                break
        if hunt.found:
            return witnesses.refutation(self.statement, hunt.found, self.places)
        return attempt if isinstance(attempt, Evidence) else _searched(hunt, attempt, cut=seconds is None)

    def proof(self) -> Evidence | None:
        """The search for a proof alone, after the smallest cases."""
        hunt = Hunt(self.statement, 0, SECONDS / 2, shrink=False)
        hunt.small()
        attempt = self._prove(hunt, 1.0) if hunt.tally.cases and not hunt.found else ""
        return attempt if isinstance(attempt, Evidence) else None

    def _prove(self, hunt: Hunt, effort: float) -> Evidence | str:
        """Evidence, or else a sentence on why there is none."""
        now, statement = time.monotonic(), self._assumed()
        deadline = now + max(min(hunt.deadline - now, SECONDS * max(effort, 1)) / 2, _LEAST_SECONDS)
        try:
            proof = Proof(statement, ChainMap(dict(self.lemmas), LIBRARY))  # type: ignore[arg-type]
            prover = Prover(proof, lambda: Samples.of(Space(statement)), deadline)
            if not hunt.tally.cases:
                if prover.refute_hypotheses():
                    raise Unreadable("its hypotheses contradict each other, or leave the formula undefined")
                return ""
            for position, line in enumerate(self.lines, 1):
                if failure := self._failure_of(line, position, prover, effort):
                    return failure
            proved = [prover.prove(link, effort) for link in statement.conclusions]
            if all(proved):
                stored = certificate(proof, [proof.algebra(link) for link in statement.conclusions])
                return self.proved(json.loads(json.dumps(stored)))
        except Refused as error:
            return f"The search for a proof stopped, as {error}."
        except (ArithmeticError, LookupError, RecursionError) as error:  # the other search can still answer
            return f"The search for a proof failed with {type(error).__name__}. Please report that."
        links = [str(k) for k, done in enumerate(proved, 1) if not done]
        which = f" for link{'s' * (len(links) > 1)} {', '.join(links)}" if any(proved) else ""
        if self.lines:
            detail = f"Its steps close, but the kernel does not get from them to the statement{which}."
            return Evidence(Method.KERNEL, Outcome.UNCLOSED, _SCOPE, detail)
        return f"No proof was found{which}."

    def _assumed(self) -> Statement:
        premises = [link for line in self.lines if line.kind == "premise" for link in self._links(line)]
        return self.statement.assuming(premises) if premises else self.statement

    def _links(self, line: Line) -> list[str]:
        return (
            [] if line.formula is None else list(map(str, line.read(self.statement, self.lines).conclusions))
        )

    def _failure_of(self, line: Line, position: int, prover: Prover, effort: float) -> Evidence | None:
        if line.kind == "definition" or line.formula is None:
            return None
        claimed = line.read(self.statement, self.lines)
        if line.kind == "step" and all(prover.prove(link, effort) for link in claimed.conclusions):
            return None
        hunt = Hunt(claimed, 0, SECONDS / 5)
        hunt.small()
        hunt.wide()
        if not hunt.found and line.kind == "premise":
            return None
        detail = (
            f"Step {position} does not close. It holds at the {hunt.tally.cases:,} cases that were tried."
        )
        if hunt.found:
            detail = f"Step {position} is false, at {_listed(hunt.found.case)}."
        step = ProofStep(line.reason, claimed.latex, "no rule", closed=False)
        return Evidence(Method.KERNEL, Outcome.UNCLOSED, _SCOPE, detail, steps=[step])

    def proved(self, stored: Any) -> Evidence:
        """What a certificate proves, by the kernel's rules alone. Raises `Refused` if it is not a proof."""
        statement = self._assumed()
        theorems = replay(statement, ChainMap(dict(self.lemmas), LIBRARY), stored)  # type: ignore[arg-type]
        written = (line for line in self.lines if line.kind == "step" and line.reason)
        reasons = {line.read(self.statement, self.lines).conclusions[-1]: line.reason for line in written}
        names, known = steps.cited(theorems), steps.known_as(theorems)
        evidence = Evidence(Method.KERNEL, Outcome.PASSED, _SCOPE, certificate=stored)
        evidence.steps = steps.steps(statement.conclusions, theorems, reasons)
        evidence.classical = [name for name in names if name not in self.lemmas]
        evidence.cites = [name for name in names if name in self.lemmas]
        evidence.trusted = [
            " ".join([line.reason, ", ".join(f"${link}$" for link in self._links(line))]).strip()
            for line in self.lines
            if line.kind == "premise"
        ]
        evidence.theorem, evidence.proof = not evidence.trusted, True
        evidence.closed, evidence.decided = statement.latex, statement.in_full
        count = sum(step.closed for step in evidence.steps)
        evidence.detail = f"The kernel checked a proof of {count} step{'s' * (count != 1)}."
        if known:
            how = (
                "is an instance of"
                if all(t.rule == "cite" for t in theorems)
                else "follows by arithmetic from"
            )
            evidence.detail = f"It {how} a known theorem. {'. '.join(known)}."
        return evidence

    def breaks(self, stored: Witness) -> Witness | None:
        """A stored case, recomputed; None if the formula holds there. Outside the hypotheses it raises."""
        found = Space(self.statement).confirm(witnesses.stored_case(self.statement, stored.case))
        return witnesses.witness(found) if found else None


def _listed(case: witnesses.Case) -> str:
    return ", ".join(f"{name} = {value}" for name, value in witnesses.shown_case(case).items())


def _searched(hunt: Hunt, attempt: str, *, cut: bool) -> Evidence:
    tally = hunt.tally
    parts = [f"{tally.cases:,} cases that meet the hypotheses"]
    parts += [f"${name}$ up to {value:,}" for name, value in tally.reach.items()]
    parts += ["scales from 1e-6 to 1e+6"] * (tally.scaled and bool(hunt.space.plan.free))
    parts += [f"{tally.climbs:,} gradient ascents"] * bool(tally.climbs)
    evidence = Evidence(Method.FUZZ, Outcome.UNDECIDED, "; ".join(parts), random=True)
    if not tally.cases:
        evidence.detail = "No case was found that meets the hypotheses and at which the formula is defined."
    elif tally.doubt:
        evidence.detail = f"It seems to fail in floating point, but that is not confirmed: {tally.doubt}."
    elif tally.timed_out and not tally.scaled:
        evidence.detail = "The time ran out before the search had left the smallest cases."
    else:
        evidence.outcome = Outcome.PASSED
        sentences = [attempt, "No counterexample was found.", "The time ran out." * (cut and tally.timed_out)]
        evidence.detail = " ".join(filter(None, [*sentences, _tightest(hunt)]))
    return evidence


def _tightest(hunt: Hunt) -> str:
    if (point := hunt.tally.tightest) is None or all(
        link.op == "=" for link in hunt.space.statement.conclusions
    ):
        return ""
    at = hunt.space.at(point.sizes, {term: value[None] for term, value in point.free.items()})
    case = {s: at(s)[0] for s in hunt.space.statement.symbols if s.data[1] != "function"}
    shown = {f"${s.name}$": witnesses.roughly(value, s) for s, value in case.items()}
    listed = ", ".join(f"{name} = {value}" for name, value in shown.items())
    if point.violation >= -NOISE:
        return f"The sides are equal, to rounding, at {listed}."
    return f"The tightest case has a relative margin of {-point.violation:.1e}, at {listed}."
