"""The search for a derivation: of the step as it stands, or of smaller goals from which it follows."""

import contextlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from ..model.evidence import ProofStep
from ..theory.terms import Unreadable
from . import instances, trees
from .deriving import Derivation, Derived
from .findings import Source
from .goals import Goal, Reduction
from .problems import problem
from .questions import UNDER_A_CONDITION, Premise, Question
from .reductions import reductions, simplifications
from .selection import is_bound
from .trees import Node
from .trials import OF_ANY_SIGN

MAX_DEPTH = 5  # of reductions
MAX_GOALS = 16  # that are searched for one step
MAX_VARIANTS = 24  # of a step that fails, by which it may yet hold
_OPAQUE_NORMS = ("p", "q", "1", r"\infty")  # the last two of matrices
_REFLECTED = (r"\int", r"\max", r"\min")


class Reasoning:
    """Raises `Unreadable` if the step does not fit its shapes."""

    def __init__(self, formula: Node, question: Question) -> None:
        self.formula, self.question = formula, question
        self.whole = Derivation(problem(formula, question))
        self._derivations = {Goal(formula): self.whole}
        self._results: dict[Goal, Derived | None] = {}
        self._last_tries = 2  # goals that may still get all of the prover's methods

    def derivation(self, goal: Goal) -> Derivation:
        if goal not in self._derivations:
            own = (Premise(each, Source.ASSUMPTION) for each in goal.given)
            kept = (replace(x, is_hunch=x.is_hunch or not _reaches(x, goal)) for x in self.question.premises)
            question = replace(self.question, premises=(*kept, *own))
            self._derivations[goal] = Derivation(problem(goal.formula, question, self.whole.problem.formula))
        return self._derivations[goal]

    def derived(self) -> Derived | None:
        if not self.whole.is_defined or not (derived := self._derived(Goal(self.formula), MAX_DEPTH)):
            return None
        if self.whole.problem.written_out:  # the definitions that were put in may not be needed
            with contextlib.suppress(Unreadable):
                bare = Derivation(problem(self.formula, replace(self.question, premises=())))
                return bare.identity() or derived
        return derived

    def unmet(self, derived: Derived) -> Node | None:
        """What a derivation takes for granted, and what does not follow from the facts."""
        premises = self.question.premises
        given = tuple(replace(each, is_hunch=each.is_hunch or bool(each.needs)) for each in premises)
        for need in (*(need for at in derived.used for need in premises[at].needs), *_signs_in(self.formula)):
            with contextlib.suppress(Unreadable):
                is_relation = need.kind == "relation"
                if (
                    is_relation
                    and Derivation(problem(need, replace(self.question, premises=given))).derived()
                ):
                    continue
            return need
        return None

    def holds_by_reflection(self) -> bool:
        """Whether it follows if a function is even, or once a bound or random variable changes its sign."""
        question = self.question
        has_law = any(each.formula.kind == "law" for each in question.premises)
        may_be_symmetric = has_law or question.has_hint or question.stance in UNDER_A_CONDITION
        return self._holds_with(_reflected) or (may_be_symmetric and self._holds_with(self._mirrored))

    def holds_without_a_term(self) -> bool:
        """Whether it follows if one summand vanishes."""
        return self._holds_with(_shortened)

    def _holds_with(self, variants: Callable[[Node], Iterator[Node]]) -> bool:
        """Whether it follows once a part is replaced by one of its variants."""
        changes = ({part: other} for part in trees.walk(self.formula) for other in variants(part))
        for change in islice(changes, MAX_VARIANTS):
            with contextlib.suppress(Unreadable):
                if Reasoning(trees.replaced(self.formula, change), self.question).derived():
                    return True
        return False

    def _mirrored(self, node: Node) -> Iterator[Node]:
        """A mean with the sign of one random symbol changed. One that has a bound keeps its sign."""
        facts = (each.formula for each in self.question.premises)
        bounded = {x for fact in facts if is_bound(fact) for x in fact.parts}
        for x in trees.atoms(node) if node.kind == "mean" else ():
            if x not in bounded and self.whole.problem.lowering.is_random(x, node):
                yield trees.with_body(node, trees.replaced(node.parts[-1], {x: trees.negated(x)}))

    def core(self, formula: Node, depth: int = MAX_DEPTH) -> tuple[Goal, int]:
        """The least part of a step in which a slip must lie, and how many reductions lead there."""
        goal = Goal(formula)
        for taken in range(depth):
            found = (each for each in self._reductions(goal) if each.is_faithful)
            if not (reduction := next(found, None)):
                return goal, taken
            goal = reduction.goals[0]
        return goal, depth

    def _reductions(self, goal: Goal) -> Iterable[Reduction]:
        return reductions(goal, self.whole.problem.lowering.is_random)

    def _derived(self, goal: Goal, depth: int) -> Derived | None:
        if goal not in self._results and len(self._results) < MAX_GOALS:
            self._results[goal] = None
            with contextlib.suppress(Unreadable):
                self._results[goal] = self._searched(goal, depth)
        return self._results.get(goal)

    def _searched(self, goal: Goal, depth: int) -> Derived | None:
        derivation = self.derivation(goal)
        derived = derivation.derived() or (self._by_reductions(goal, depth) if depth else None)
        if not derived and self._last_tries and derivation.holds:
            self._last_tries -= 1
            derived = derivation.derived(is_last_try=True)
        return derived and replace(
            derived, used=[at for at in derived.used if at < len(self.question.premises)]
        )

    def _by_reductions(self, goal: Goal, depth: int) -> Derived | None:
        derivation = self.derivation(goal)
        for reduction in self._reductions(goal):
            if derived := self._reduced(goal, reduction, depth):
                return derived
        is_odd = any(part.kind == "norm" and part.text in _OPAQUE_NORMS for part in trees.walk(goal.formula))
        for reduction in simplifications(goal) if is_odd or derivation.holds else ():
            is_worth = is_odd or self.derivation(reduction.goals[0]).holds
            if is_worth and (derived := self._reduced(goal, reduction, depth)):
                return derived
        return None

    def _reduced(self, goal: Goal, reduction: Reduction, depth: int) -> Derived | None:
        used: set[int] = set()
        proof: list[ProofStep] = []
        for each in reduction.goals:
            if not (derived := self._derived(each, depth - 1)):
                return None
            used.update(derived.used)
            proof += [_renumbered(step, len(proof)) for step in derived.proof]
        last = ProofStep(f"{reduction.reason}.", trees.latex(goal.formula), "reduction", closed=True)
        return Derived(sorted(used), [*proof, last])


def _reflected(node: Node) -> Iterator[Node]:
    if node.kind == "binder" and node.text in _REFLECTED:
        turned = {x: trees.negated(x) for x in node.parts[0].parts}
        yield trees.with_body(node, trees.replaced(node.parts[3], turned))
    if node.kind == "call" and len(node.parts) == 2 and node.parts[1].kind in ("add", "neg", "frac"):
        yield trees.with_body(node, trees.negated(node.parts[1]))


def _shortened(node: Node) -> Iterator[Node]:
    for at in range(len(node.parts)) if node.kind == "add" else ():
        yield trees.total(node.parts[:at] + node.parts[at + 1 :])


def _signs_in(formula: Node) -> Iterator[Node]:
    """log(x²) = 2 log x needs x ≥ 0, which the left side does not show."""
    left, right = ({x.parts[0] for x in trees.walk(side) if _needs_sign(x)} for side in formula.parts)
    for ours, theirs in ((left, right), (right, left)) if formula.text == "=" else ():
        for x in sorted(ours - theirs):
            is_letter = x.kind in ("name", "below") and trees.stem(x).text in OF_ANY_SIGN
            if is_letter and any(x in trees.symbols(each) for each in theirs):
                yield trees.relation(trees.ZERO, r"\le", x)


def _needs_sign(node: Node) -> bool:
    return node[:2] == ("function", r"\log") or (node.kind == "power" and node.parts[1].kind == "frac")


def _reaches(premise: Premise, goal: Goal) -> bool:
    """Whether a fact holds at all values of the variables that a goal has entered."""
    if is_bound(premise.formula) and goal.averaged & trees.letters(premise.formula):
        return premise.is_general
    for fold in goal.entered:
        own = trees.letters(fold.parts[0]) & trees.letters(premise.formula)
        if not own or premise.is_general or fold.text == r"\sum":
            continue
        is_rule = premise.source is Source.DEFINITION and premise.formula.kind == "relation"
        if not is_rule or not own <= instances.variables_of(*premise.formula.parts):
            return False
    return True


def _renumbered(step: ProofStep, before: int) -> ProofStep:
    """A reason names earlier steps by their numbers."""

    def moved(found: re.Match[str]) -> str:
        return f"({int(found[1]) + before})" if found[1] else found[0]

    return replace(step, reason=re.sub(r"\$[^$]*\$|\((\d+)\)", moved, step.reason))
