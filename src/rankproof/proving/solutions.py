"""Whether some values meet the relations between scalars in a proposition, and which, as z3 finds."""

from collections.abc import Sequence
from fractions import Fraction

import z3

from ..theory.kernel import Proof, Refused
from ..theory.operators import And
from ..theory.terms import Symbol
from .forms import is_scalar_relation

_EFFORTS = ((100_000, False), (1_000_000, True))  # of z3, and whether by its complete procedure
_MAX_DIGITS = 200


class Contradiction(Exception):
    """No values meet the relations."""


def solution(proof: Proof, *, failing: bool) -> dict[Symbol, Fraction]:
    """Rational values that meet what is known on the way, and if `failing` break the conclusions.

    It has none if z3 gives up. A term that is no polynomial counts as an unknown, so they are only a guess.
    """
    proposition = proof.statement
    try:
        known = (each.formula for each in proof.theorems if each.formula not in proposition.conclusions)
        facts = [proof.solver.formula(each) for each in known if is_scalar_relation(each)]
        if failing:
            facts.append(proof.solver.formula(And(*proposition.conclusions), negated=True))
    except Refused:
        return {}
    for effort, complete in _EFFORTS:
        solver = proof.solver.solver(effort, complete=complete)
        for formula, meanings in facts:
            solver.add(formula, *meanings.values())
        if (answer := solver.check()) == z3.unsat:
            raise Contradiction
        if answer == z3.sat:
            return _values(proof, solver.model(), proposition.symbols)
    return {}


def _values(proof: Proof, model: z3.ModelRef, symbols: Sequence[Symbol]) -> dict[Symbol, Fraction]:
    values = {}
    for number, atom in enumerate(proof.normal.atoms):
        if isinstance(atom.term, Symbol) and atom.term in symbols:
            value = model.eval(z3.Real(str(number), model.ctx), model_completion=True)
            if z3.is_rational_value(value) and len(value.as_string()) <= _MAX_DIGITS:
                values[atom.term] = value.as_fraction()
    return values
