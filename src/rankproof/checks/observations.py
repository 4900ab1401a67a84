"""Empirical statements, decided by a rule on runs; and figures, which decide nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from rankproof.figures import Figure

from ..model.evidence import Evidence, Method, Outcome
from .base import Check, CheckError, Context, Located


@dataclass(frozen=True)
class Finding:
    """What a decision rule found. `holds` is None where the runs cannot tell, as inside their noise."""

    holds: bool | None
    summary: str
    figures: Sequence[Figure] = ()


class Empirical(Check):
    def __init__(
        self, rule: Callable[[np.random.Generator], Finding], scope: str, name: str, method: str
    ) -> None:
        super().__init__(name)
        if method not in ("training", "numeric"):
            raise ValueError(f"method={method!r} is not training or numeric")
        self.rule, self.scope, self.method = rule, scope, Method(method)

    def run(self, context: Context) -> Evidence:
        rng = context.rng()
        finding = self.rule(rng)
        if not isinstance(finding, Finding) or not isinstance(finding.holds, bool | np.bool_ | None):
            raise CheckError(f"the rule must return a Finding of True, False or None, not {finding!r}")
        outcome = (
            Outcome.UNDECIDED
            if finding.holds is None
            else Outcome.PASSED
            if finding.holds
            else Outcome.NOT_SHOWN
        )
        random = rng.bit_generator.state != context.rng().bit_generator.state
        return Evidence(
            self.method, outcome, self.scope, finding.summary, figures=list(finding.figures), random=random
        )


class Illustration(Located):
    def __init__(self, draw: Callable[[np.random.Generator], Figure]) -> None:
        super().__init__()
        self.draw = draw


def empirical(
    rule: Callable[[np.random.Generator], Finding],
    *,
    scope: str,
    name: str = "Experiment",
    method: str = "training",
) -> Check:
    """``rule(rng)`` runs or reads experiments. If they do not show the statement, it is not reproduced."""
    return Empirical(rule, scope, name, method)


def figure(draw: Callable[[np.random.Generator], Figure]) -> Illustration:
    """Add ``draw(rng)``, a plot or table of `rankproof.figures`, to the report. It is no evidence."""
    return Illustration(draw)
