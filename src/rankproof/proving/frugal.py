"""The prover on a small allowance. A step of a manuscript is one move, or else is left open."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from ..theory.operators import (
    Area,
    AtMost,
    Below,
    Equal,
    Exp,
    Fold,
    FunctionClass,
    Largest,
    Least,
    Log,
    Norm,
    Optimum,
)
from ..theory.terms import Term
from . import exponents, functions, norms, sums
from .definitions import by_definitions
from .equations import by_rewriting
from .forms import closed_parts, is_scalar_relation
from .matching import Instance, Kind
from .positivity import by_squares
from .prover import Prover

EFFORT = 0.04  # relative to that of `check`
MAX_SQUARED = 60  # operations in a goal that is tried as a sum of squares
_INSTANCE = 0.1  # of a question, for each instance of a classical theorem


def _is_transcendental(goal: Term) -> bool:
    return any(part.op in (Exp, Log) for part in closed_parts(goal))


class Frugal(Prover):
    """It keeps to the methods that are quick to fail."""

    is_frugal = True

    def _methods(self, goal: Term, depth: int) -> Iterator[Callable[[Term, int], object]]:
        if not is_scalar_relation(goal) or any(isinstance(x, Area | Optimum) for x in closed_parts(goal)):
            yield from super()._methods(goal, min(depth, 2))
            return
        is_order = goal.op in (AtMost, Below)
        has_fold = any(isinstance(part, Fold) for part in closed_parts(goal))
        yield self._by_known
        yield partial(by_definitions, self, kept=set())
        if depth > 1 and self._defines_part_of(goal):
            return
        if goal.op is Equal:
            yield partial(by_rewriting, self)
        if goal.op is Equal and depth > 1 and _is_transcendental(goal):
            yield partial(exponents.by_laws, self)
        if goal.op is AtMost and depth > 1:
            yield partial(exponents.by_tangent, self)
        if depth > 0:
            yield self._by_theorems
        if depth < 2:
            return
        if goal.op is AtMost and functions.is_concerned(goal) and self._knows_a_class():
            yield partial(functions.by_interpolation, self)
        elif goal.op is AtMost and goal.nodes <= MAX_SQUARED and not has_fold:
            yield lambda goal, _: by_squares(self, goal, 1)
        if is_order and any(part.op in (Largest, Least) for part in closed_parts(goal)):
            yield partial(sums.by_extremes, self)
        if goal.op is AtMost and isinstance(goal.args[0], Norm):
            yield partial(norms.by_factors, self)
        if has_fold:
            yield lambda goal, _: sums.by_induction(self, goal, 2)
        elif goal.nodes <= MAX_SQUARED:
            yield lambda goal, _: norms.by_squaring(self, goal, 1)

    def _defines_part_of(self, goal: Term) -> bool:
        """Then the goal was tried with the definition written out."""
        equations = (each.args for each in self.proof.statement.hypotheses if each.op is Equal)
        return any(x in goal.free and not x.whole and x not in value.free for x, value in equations)

    def _knows_a_class(self) -> bool:
        return any(isinstance(each, FunctionClass) for each in self.proof.statement.hypotheses)

    def _by_known(self, goal: Term, depth: int) -> bool:
        from .facts import Facts  # z3 is slow to load

        return Facts(self, goal, min(depth, 1)).solve()

    def _by_theorems(self, goal: Term, depth: int) -> bool:
        from .facts import Facts

        facts = Facts(self, goal, min(depth, 2))
        rounds = 2 if depth > 1 and goal.nodes <= MAX_SQUARED and _is_transcendental(goal) else 1
        return any(facts.grow() and facts.solve() for _ in range(rounds))

    def instances(
        self, bank: Mapping[Kind, list[Term]], kinds: set[Kind], wanted: Callable[[Term], bool]
    ) -> Iterator[Instance]:
        for instance in super().instances(bank, kinds, wanted):
            self.spend(_INSTANCE)
            yield instance
