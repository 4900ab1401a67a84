"""What every check has: a place in its file, a way to run, and a way to recompute what it stored."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..model.evidence import Correction, Evidence, FailingLink, Method, Witness


@dataclass(frozen=True)
class Context:
    """How one check is to run."""

    seed: int = 0
    effort: float = 1.0  # multiplies the number of cases that a search draws
    mutant: bool = False  # only the outcome is wanted: no shrinking, no figures

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


class CheckError(ValueError):
    """A check cannot be evaluated as written, or gave NaN."""


class Mismatch(ValueError):
    """A stored counterexample or certificate does not survive being recomputed."""


class OtherSides(Mismatch):
    """An unedited case has its stored outcome, but the check gives other values than the stored ones."""


class Located:
    """Remembers the line of the claims file that built it."""

    def __init__(self) -> None:
        frame = inspect.currentframe()
        while frame and frame.f_back and Path(frame.f_code.co_filename).parent == Path(__file__).parent:
            frame = frame.f_back
        self.file, self.line = (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)


class Check(Located, ABC):
    """One way to test a claim. Building it computes nothing."""

    method: Method = Method.NUMERIC  # as reported if it crashes
    searches = False  # more effort, or another seed, tries more cases
    certificate = False  # the cases that pass are stored, for `rankproof recheck`

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name

    def __bool__(self) -> bool:
        raise TypeError("a check has no truth value, since building it tests nothing: yield it from a @claim")

    @abstractmethod
    def run(self, context: Context) -> Evidence: ...

    def failing(self, evidence: Evidence) -> FailingLink | None:
        """The link of its formula that its counterexample breaks."""
        return None

    def repairs(self, evidence: Evidence) -> list[Correction]:
        """The small edits of its formula that hold, if the evidence shows the formula to be wrong."""
        return []

    def recompute(self, witness: Witness, *, violated: bool) -> None:
        """Recompute a witness from its stored inputs, and raise `Mismatch` if it does not stand."""
        raise Mismatch("this check stores no counterexample")

    def by_kernel(self, evidence: Evidence, certificates: Sequence[Any] = ()) -> Evidence:
        """The kernel's proof of the same formula in place of this evidence, if one is stored or found."""
        return evidence

    def passes_at(self, witness: Witness) -> bool:
        """Does it hold at the inputs of another check's counterexample?"""
        raise CheckError("a check of this kind cannot be a control")

    def reprove(self, stored: Evidence) -> None:
        """Check a stored proof again, and raise `Mismatch` if it does not come out the same."""
        raise Mismatch("it does not close")


def require_same_proof(fresh: Evidence, stored: Evidence) -> None:
    if fresh.outcome is not stored.outcome:
        raise Mismatch("it does not close")
    if (fresh.proof, fresh.closed, fresh.trusted) != (stored.proof, stored.closed, stored.trusted):
        raise Mismatch("it closes, but its conclusion or its reach is not the stored one")
    if (fresh.steps, fresh.classical, fresh.cites) != (stored.steps, stored.classical, stored.cites):
        raise Mismatch("its steps are not those of its certificate")
