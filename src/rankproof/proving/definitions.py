"""Write out what a goal only names: its derivatives, and the symbols that a hypothesis defines."""

import contextlib
from typing import TYPE_CHECKING

from ..theory.kernel import Refused
from ..theory.operators import (
    Derivative,
    Equal,
    Sum,
)
from ..theory.terms import (
    Symbol,
    Term,
)
from . import (
    entrywise,
)
from .forms import closed_parts
from .gradients import gradient_of

if TYPE_CHECKING:
    from .prover import Prover


def by_definitions(prover: "Prover", goal: Term, depth: int, kept: set[Term]) -> bool:
    """Write out the gradients, and the symbols that a hypothesis defines."""
    if goal.op is Equal:
        for gradient, value in (goal.args, goal.args[::-1]):
            with contextlib.suppress(Refused):
                if isinstance(gradient, Derivative) and all(
                    prover.establish(c, depth - 1) for c in gradient.along().needs
                ):
                    return bool(prover.proof.differentiate(gradient, value))
    equations = []
    for gradient in (part for part in closed_parts(goal) if isinstance(part, Derivative)):
        value, needs = gradient_of(gradient)
        if all(prover.establish(need, depth - 1) for need in needs) and prover.defined(value, depth - 1):
            equations.append(prover.proof.differentiate(gradient, value).formula)
    entrywise.tabulate(prover)
    equations += [each for each in known_definitions(prover) if each.args[0] in goal.free - kept]
    return bool(equations) and prover.by_substitution(goal, equations, depth)


def known_definitions(prover: "Prover") -> list[Term]:
    tables = [each for each in prover.known(stated=True) if each.op is Equal and each.args[1].op is Sum]
    equations = (
        each for each in dict.fromkeys([*prover.proof.statement.hypotheses, *tables]) if each.op is Equal
    )
    return [
        each
        for each in equations
        if isinstance(name := each.args[0], Symbol) and not name.whole and name not in each.args[1].free
    ]
