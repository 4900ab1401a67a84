"""Close a step of sympy expressions: search for the kernel's proof of each proposition that it comes to."""

import contextlib
import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import sympy as sp

from ..model.evidence import Evidence
from ..proving import Prover
from ..proving.routine import Blind, Routine
from ..proving.samples import Samples
from ..proving.solutions import Contradiction, solution
from ..proving.steps import cited
from ..refuting.hunt import Hunt
from ..theory import Derivation, Unsupported
from ..theory.classical import LIBRARY
from ..theory.kernel import Proof, Proved, Refused, certificate, replay
from ..theory.kernel.certificates import DAMAGE
from ..theory.operators import Relation
from ..theory.symbolic.derivation import Step
from ..theory.symbolic.obligations import cases
from ..theory.terms import Unreadable
from .base import Mismatch

RULE = "the kernel"
_EFFORT = 0.3  # of the full search, relative to that for a Statement


@dataclass(frozen=True)
class Closed:
    certificates: list[Any]  # one for each proposition of each case
    classical: list[str]  # the theorems that they cite


def close(step: Step) -> Closed | None:
    """None if no proof is found. Raises `Unsupported` if it cannot be put to the kernel, or says nothing."""
    return _closed(replace(step, reason="", when=()))


def closes(proof: Derivation) -> bool:
    """For the hypotheses of a counterexample, which must not count if a step that it needs is rejected."""
    return all(map(close, proof.steps))


def stored_certificates(stored: Evidence, steps: int) -> list[Any]:
    """Those of each step."""
    if not isinstance(stored.certificate, list) or len(stored.certificate) != steps:
        raise Mismatch("a step lacks its certificate")
    return stored.certificate


def replayed(step: Step, certificates: Any) -> Closed:
    """By the kernel's rules alone. Raises `Mismatch` unless the certificates prove the step."""
    try:
        pairs = zip((each for case in cases(step) for each in case.propositions), certificates, strict=True)
        proofs = [replay(proposition, LIBRARY, stored) for proposition, stored in pairs]
    except DAMAGE as error:
        raise Mismatch(f"the kernel refuses it: {error}") from error
    return Closed(certificates, _classical(proofs))


def proposed_points(step: Step, *, failing: bool) -> Iterator[dict[sp.Basic, sp.Rational]]:
    """Real values at which z3 finds the hypotheses met, and if `failing` the step false. One a case."""
    with contextlib.suppress(Unreadable, Refused):
        for case in cases(step, over_reals=True):
            with contextlib.suppress(Contradiction):
                if values := solution(Proof(case.propositions[-1], {}), failing=failing):
                    yield {case.originals[symbol]: sp.Rational(value) for symbol, value in values.items()}


@lru_cache(maxsize=256)  # a mutant leaves most steps as they were
def _closed(step: Step) -> Closed | None:
    try:
        proofs = [[Proof(each, LIBRARY) for each in case.propositions] for case in cases(step)]
    except (Unreadable, Refused) as error:
        raise Unsupported(error.args[0]) from None
    found, may_occur = [], False
    for own in proofs:
        for proof in own:
            if (proved := _proved(proof)) is None:
                return None
            found.append(proved)
        may_occur = may_occur or _may_occur(own[-1], step)
        for proof in own:
            proof.release_solver()  # a step may have a hundred proofs
    if not may_occur:
        raise Unsupported("the hypotheses contradict each other, or leave it defined nowhere")
    return Closed(json.loads(json.dumps(list(map(certificate, found)))), _classical(found))


def _may_occur(proof: Proof, step: Step) -> bool:
    """What symbols were declared to be is no contradiction, and z3 is slow to start."""
    try:
        if step.given or proof.statement.domain:
            solution(proof, failing=False)
    except Contradiction:
        return False
    return True


def _proved(proof: Proof) -> Proved | None:
    """Most steps are routine. The full search is for the others, unless a small case shows them false."""
    goals = proof.statement.conclusions
    with contextlib.suppress(Refused, ArithmeticError, LookupError):
        if all(map(Routine(proof, Blind).prove, goals)) or _by_full_search(proof):
            return Proved(list(map(proof.algebra, goals)))
    return None


def _by_full_search(proof: Proof) -> bool:
    hunt = Hunt(proof.statement, 0, shrink=False)
    if all(isinstance(goal, Relation) for goal in proof.statement.conclusions):
        hunt.small()
    prover = Prover(proof, lambda: Samples.of(hunt.space))
    return not hunt.found and all(prover.prove(goal, _EFFORT) for goal in proof.statement.conclusions)


def _classical(proofs: list[Proved]) -> list[str]:
    return list(dict.fromkeys(name for proved in proofs for name in cited(proved)))
