"""The search for a routine step's proof: calculation, with no samples and no hunt through the library."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial

from ..theory.kernel.normal import MAX_EXPANDED_POWER
from ..theory.operators import All, Area, Connective, Equal, Every, Pow, Prod, Relation, Sum
from ..theory.terms import Term
from . import exponents, primitives, quantified, ranges, sequences
from .definitions import by_definitions
from .equations import by_rewriting
from .forms import closed_parts, is_scalar_relation
from .matching import Pattern
from .methods import for_all
from .monomials import by_monomials
from .prover import Prover
from .samples import Samples


class Blind(Samples):
    """No cases, so that every formula is worth a try."""

    def __init__(self) -> None:
        super().__init__([])

    def __bool__(self) -> bool:
        return True


class Routine(Prover):
    @cached_property
    def samples(self) -> Samples:
        return Blind()

    @cached_property
    def patterns(self) -> list[Pattern]:
        return []

    def _methods(self, goal: Term, depth: int) -> Iterator[Callable[[Term, int], object]]:
        if isinstance(goal, All):
            yield partial(for_all, self)
        if isinstance(goal, Every):
            yield partial(quantified.for_every, self)
        if not isinstance(goal, Relation | Connective):
            return
        parts = list(closed_parts(goal))
        folds = [part for part in parts if part.op in (Sum, Prod)]
        yield partial(by_definitions, self, kept=set(goal.free))
        if any(part.op is Area for part in parts):
            yield partial(primitives.by_primitives, self)
        if depth:
            yield partial(exponents.by_laws, self)
        if goal.op is Equal and any(map(_is_of_matrices, self.known(stated=True))):
            yield partial(by_rewriting, self)
        if is_scalar_relation(goal) and not any(map(_is_high_power, parts)):
            yield self._by_arithmetic
        if goal.op is Equal and depth > 1:
            yield partial(by_monomials, self)
        if goal.op is Equal and depth > 1 and folds and goal.args[0].scalar:
            yield partial(ranges.by_closed_forms, self)
            yield partial(ranges.by_splitting, self)
        if goal.op is Equal and goal is self.asked and folds and goal.args[0].scalar:
            yield partial(sequences.by_recursion, self)

    def _by_arithmetic(self, goal: Term, depth: int) -> bool:
        facts = [each for each in self.known(stated=True) if is_scalar_relation(each)]
        return bool(self.proof.arithmetic(goal, [*facts, *exponents.signs(self, goal)]))


def _is_high_power(term: Term) -> bool:
    """On such a polynomial, z3 takes seconds to give up."""
    power = term.args[1].constant() if term.op is Pow else None
    return power is not None and abs(power) >= MAX_EXPANDED_POWER


def _is_of_matrices(formula: Term) -> bool:
    """An equation for rewriting. That a symbol is symmetric, the normal form knows."""
    if formula.op is not Equal or formula.args[1] is formula.args[0].T:
        return False
    return any(not part.scalar for part in closed_parts(formula))
