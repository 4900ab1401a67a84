"""The state of one search: what is known, what has failed, and how much effort is left."""

import contextlib
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import cached_property

from ..refuting.hunt import Deadline
from ..theory.classical import idle_theorems
from ..theory.kernel import Proof, Refused
from ..theory.kernel.formulas import limits
from ..theory.kernel.polynomials import MAX_WORK
from ..theory.operators import (
    All,
    And,
    AtMost,
    Below,
    Equal,
    Every,
    Law,
    Onward,
    Or,
    Prec,
    Relation,
    Trace,
    Unequal,
)
from ..theory.terms import (
    Lambda,
    Symbol,
    Term,
    conditions,
    number,
    substitute,
)
from . import (
    optima,
    quantified,
)
from .equations import by_rewriting
from .forms import GIVING_UP, difference, hole_at, is_scalar_relation, opened
from .lemmas import is_likely
from .matching import Instance, Kind, Matcher, Pattern, kind, patterns
from .methods import for_goal
from .positivity import by_squares
from .samples import Samples
from .words import Words

DEPTH = 3  # of side conditions within side conditions
QUESTIONS = 600  # goals and calls of z3, for one formula


class _Spent(Exception):
    """The search for one formula has used its effort or its time."""


class Prover:
    is_frugal = False

    def __init__(
        self, proof: Proof, samples: Callable[[], Samples], deadline: Deadline | None = None
    ) -> None:
        self.proof, self._samples, self.deadline = proof, samples, deadline or Deadline()
        self.words = Words(proof.normal)
        self._outer: Prover | None = None
        self._left = [0.0]
        self.asked: Term = Equal(number(0), number(0))
        self._tried: set[Hashable] = set()
        self._failed: dict[Hashable, int] = {}  # the depth at which a goal failed, or is being tried
        self.stated: list[Term] = [theorem.formula for theorem in proof.theorems]

    @cached_property
    def samples(self) -> Samples:
        return self._samples()

    def prove(self, formula: Term, effort: float = 1.0) -> bool:
        """Try to make a formula known. Later formulas may then rest on it."""
        self._left[0] = round(QUESTIONS * effort)
        self.proof.normal.work = round(MAX_WORK * effort)
        self._failed.clear()
        self.asked = formula
        vars(self).pop("patterns", None)  # a hint may speak of more than the statement does
        with contextlib.suppress(_Spent, RecursionError):
            if self.establish(formula, DEPTH):
                self.stated.append(formula)
                return True
        return False

    def refute_hypotheses(self) -> bool:
        """Whether they are shown to contradict each other, with the formula's conditions."""
        self._left[0] = QUESTIONS // 4
        for known in (
            each for each in self.known() if each.op in (Below, Prec, Unequal) or is_scalar_relation(each)
        ):
            size = known.args[0] if known.op in (Or, And) else difference(*known.args[::-1])
            if known.op is Unequal and not size.scalar and self.prove(Equal(*known.args), 0.2):
                return True
            if known.op is Prec and self.prove(AtMost(Trace(size), number(0)), 0.2):
                return True
        return self.prove(Below(number(0), number(0)))

    def spend(self, questions: float = 1) -> None:
        self._left[0] -= questions
        if min(self._left[0], self.proof.normal.work) < 0 or self.deadline.left < 0:
            raise _Spent

    def known(self, *, stated: bool = False) -> list[Term]:
        """All that is known, or only the hypotheses and the formulas that were asked for."""
        own = self.stated if stated else [theorem.formula for theorem in self.proof.theorems]
        return [*(self._outer.known(stated=stated) if self._outer else []), *own]

    def defined(self, term: Term, depth: int) -> bool:
        return all(
            self.establish(each, min(max(depth + each.is_owed, 0), DEPTH)) for each in conditions(term)
        )

    def is_new(self, key: Hashable) -> bool:
        """True the first time that it is asked of a key, here or in an outer proof."""
        if key in self._tried:
            return False
        self._tried.add(key)
        return True

    def prove_from_steps(self, formula: Term) -> bool:
        """An author's steps mostly add up to the claim, which a full search would find only late."""
        with contextlib.suppress(_Spent, *GIVING_UP):
            return (
                self.defined(formula, 1) and self.directly(formula, 0) and bool(self.proof.theorem(formula))
            )
        return False

    def establish(self, goal: Term, depth: int) -> bool:
        try:
            if depth > 1 and isinstance(goal, Relation):
                optima.prepare(self, goal, depth)
            if not self.defined(goal, depth - 1):
                return False
            if self.proof.theorem(goal):
                return True
            key = self.proof.key(goal)
        except GIVING_UP:
            return False
        if depth <= self._failed.get(key, -1) or not (goal is self.asked or self.samples.allow(goal)):
            return False
        self.spend()
        self._failed[key] = DEPTH
        for method in self._methods(goal, depth):
            with contextlib.suppress(*GIVING_UP):
                if method(goal, depth) and self.proof.theorem(goal):
                    return True
        self._failed[key] = depth
        return False

    def _methods(self, goal: Term, depth: int) -> Iterator[Callable[[Term, int], object]]:
        return for_goal(self, goal, depth)

    def directly(self, goal: Term, depth: int, *known: Term) -> bool:
        """Conclude from what has just become known."""
        from .facts import Facts

        self.stated += known
        if self.proof.theorem(goal) or not is_scalar_relation(goal):
            method = by_rewriting if goal.op is Equal else by_squares
            return bool(self.proof.theorem(goal) or method(self, goal, depth))
        facts = Facts(self, goal, depth)
        return facts.solve() or (facts.grow() and facts.solve())

    def state(self, formula: Term) -> None:
        """Let later goals rest on a known formula, as on a hypothesis."""
        self.stated.append(formula)

    def within(self, first: Term, last: Term, name: str, claim: Lambda | None = None) -> "Prover":
        """For an inner proof about a new index, of which it knows what holds on a range around it."""
        inner = self.proof.inner(first, last, name, claim)
        prover = self._inside(inner, lambda: self.samples.within(*inner.range))
        for formula in (each for each in self.known() if isinstance(each, All | Onward)):
            if all(prover.establish(end, 0) for end in limits(formula, inner.range[0])):
                with contextlib.suppress(Refused):
                    prover.defined(body := formula.body_at(inner.range[0]), 0)
                    inner.specialize(formula, inner.range[0])
                    prover.state(body)
        return prover

    def supposing(self, formula: Every) -> "Prover":
        """For an inner proof about new real symbols, of which it knows what holds for all such values."""
        for condition in conditions(*formula.premises):
            self.establish(condition, 1)
        inner = self.proof.supposing(formula)
        assert inner.about is not None
        variables, law = inner.about.variables, inner.about.ground
        if isinstance(law, Law):
            prover = self._inside(inner, lambda: self.samples.drawn(variables[0], law))
        else:
            prover = self._inside(inner, lambda: Samples.meeting(prover.known(stated=True), inner.symbols))
        for each in self.known(stated=True):
            if not isinstance(each, Every) or [s.sort for s in each.variables] != [s.sort for s in variables]:
                continue
            if all(inner.theorem(premise) for premise in each.premises_at(*variables)):
                quantified.take(prover, each, *variables)
        return prover

    def _inside(self, inner: Proof, samples: Callable[[], Samples]) -> "Prover":
        prover = type(self)(inner, samples, self.deadline)
        prover._outer, prover._left, prover.words = self, self._left, self.words
        prover.patterns, prover._tried, prover.asked = self.patterns, set(self._tried), self.asked
        return prover

    def by_substitution(self, goal: Term, equations: Sequence[Term], depth: int) -> bool:
        """Prove the goal with the left side of each known equation replaced by its right."""
        holes = {each.args[0]: (hole_at(k, each.args[0].shape), each) for k, each in enumerate(equations)}
        context = opened(goal, {side: hole for side, (hole, _) in holes.items()})
        pairs = list(holes.values())
        simpler = substitute(context, {hole: each.args[1] for hole, each in pairs})
        if self.proof.key(simpler) == self.proof.key(goal):  # it is being tried, but not in this form
            self._failed.pop(self.proof.key(goal), None)
        self.samples.believe(simpler)
        return self.establish(simpler, depth) and bool(self.proof.replace(context, pairs))

    def congruent(self, a: Term, b: Term, depth: int) -> bool:
        """f(X) = f(Y), from X = Y."""
        pairs = zip(a.args, b.args, strict=True)
        differing = {
            k: Equal(x, y)
            for k, (x, y) in enumerate(pairs)
            if x is not y and not self.proof.normal.equal(x, y)
        }
        if not all(self.establish(equation, depth) for equation in differing.values()):
            return False
        context = a.rebuilt(*(_hole(k, x) if k in differing else x for k, x in enumerate(a.args)))
        equations = [(context.args[k], equation) for k, equation in differing.items()]
        return bool(self.proof.rewrite(Equal(a, b), context, equations))

    @cached_property
    def patterns(self) -> list[Pattern]:
        idle = idle_theorems(*self.proof.statement.conclusions, *self.known(stated=True), self.asked)
        names = (name for name in self.proof.lemmas if name not in idle)
        return [pattern for name in names for pattern in patterns(name, self.proof.lemmas[name])]

    def defining(self, own: Kind) -> set[Kind]:
        """The kinds in the lemmas that state what a function of this kind is, such as sin and cos for tan."""
        definitions = (
            each for each in self.patterns if each.formula.op is Equal and not each.lemma.hypotheses
        )
        return {other for each in definitions if _is_plain(each.formula.args[0], own) for other in each.kinds}

    def instances(
        self, bank: Mapping[Kind, list[Term]], kinds: set[Kind], wanted: Callable[[Term], bool]
    ) -> Iterator[Instance]:
        for pattern in self.patterns:
            if wanted(pattern.formula) and pattern.kinds <= kinds:
                self.spend(0)
                with contextlib.suppress(*GIVING_UP):
                    found = Matcher(self.proof.normal, pattern).forward(bank)
                    yield from (each for each in found if is_likely(self, each))

    def cite(self, instance: Instance, depth: int, goal: Term | None = None) -> bool:
        """Premises that are smaller than the goal cost no depth."""
        for premise in instance.premises:
            is_smaller = goal is not None and premise.nodes < goal.nodes and not is_scalar_relation(premise)
            if not self.establish(premise, max(depth + is_smaller, 0)):
                return False
        return self.defined(instance.formula, depth) and bool(self.proof.cite(*instance.arguments))


def _is_plain(term: Term, own: Kind) -> bool:
    return kind(term) == own and all(isinstance(arg, Symbol) and arg.scalar for arg in term.args)


def _hole(position: int, like: Term) -> Term:
    return hole_at(position, like.shape, whole=like.whole)
