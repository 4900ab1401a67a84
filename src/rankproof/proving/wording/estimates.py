"""A relation that follows from several others, as a chain that uses them one at a time."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from ...theory.kernel import Theorem
from ...theory.kernel.formulas import sum_of_squares
from ...theory.operators import (
    Abs,
    AtMost,
    Below,
    Div,
    Equal,
    Eye,
    Mean,
    Mul,
    Pow,
    Relation,
    Unequal,
    positive,
    total,
)
from ...theory.terms import Term, conditions, number, walk
from ..forms import closed_parts, is_scalar_relation, opened, product, transposed
from .display import is_parameter, squared_length
from .identities import GIVING_UP, Identities
from .links import Link, backwards, related, sides, turned
from .quotients import factored

QUESTIONS = 30  # to z3, for one theorem
EFFORT = 20_000  # for each of them, in z3's own steps
MAX_PLAIN_FACTOR = 12  # nodes in a factor whose sign a reader sees
Citing = Callable[[Theorem, Term], list[Link]]  # the links for a formula that one theorem gives


class Arithmetic:
    """Replace a part of either side by its bound, for as long as z3 confirms that the goal still follows."""

    def __init__(self, identities: Identities, citing: Citing, theorem: Theorem) -> None:
        self.identities, self.citing, self.proof = identities, citing, theorem.proof
        self.normal, self.display = identities.normal, identities.display
        self.premises = grounds(theorem)
        self._questions = QUESTIONS

    def links(self, goal: Term) -> list[Link]:
        if is_sign(goal):
            return [by_arithmetic(goal, self.premises)]
        ahead, behind = list[Link](), list[Link]()
        if not any(isinstance(part, Mean) for each in self.premises for part in walk(each.formula)):
            (left, right), between = sides(goal), self.identities.between
            first, last = map(self.identities.without_means, (left, right))
            ahead, behind, goal = between(left, first), between(last, right), related(goal, first, last)
        while not self.normal.equal(*goal.args):
            if found := self._advance(goal):
                links, goal = found
                ahead += links
            elif found := self._advance(turned(goal)):
                behind, goal = backwards(found[0]) + behind, turned(found[1])
            else:
                return [*ahead, *self._last(goal), *behind]
        return [*ahead, *self.identities.between(*sides(goal)), *behind]

    def _advance(self, goal: Term) -> tuple[list[Link], Term] | None:
        """Links from the left side, and what is left to show."""
        left, right = sides(goal)
        bounds = [each for each in self.premises if _is_bound(each.formula, goal)]
        if not bounds:
            return None
        starts = [left, self.identities.expanded(left), self.identities.without_means(left)]
        for start in dict.fromkeys(starts):
            for premise in bounds:
                for bound in self._bounds(start, premise.formula):
                    with contextlib.suppress(*GIVING_UP):
                        if found := self._moved(related(goal, start, right), bound, premise):
                            return [*self.identities.between(left, start), *found[0]], found[1]
        return None

    def _bounds(self, term: Term, premise: Term) -> Iterator[Term]:
        parts = {self.normal.key(part): part for part in closed_parts(term) if part.numeric and part.scalar}
        for old, new in _replacements(premise):
            if old.constant() is None and (part := parts.get(self.normal.key(old))):
                with contextlib.suppress(*GIVING_UP):
                    yield opened(term, {part: new})
        gap = premise.args[1] - premise.args[0]
        own = {self.normal.key(core): coefficient for coefficient, core in self.identities.linear(term)}
        for coefficient, core in self.identities.linear(gap):
            if core.free and (weight := own.get(self.normal.key(core))) and coefficient.constant():
                yield self.identities.collected(term - weight / coefficient * gap)

    def _moved(self, goal: Term, bound: Term, premise: Theorem) -> tuple[list[Link], Term] | None:
        left, right = sides(goal)
        step, rest = related(goal, left, bound), related(goal, bound, right)
        if premise.formula.op is Equal:
            step = Equal(left, bound)
        elif goal.op is Below and premise.formula.op is Below:
            rest = AtMost(*rest.args, parameter=rest.parameter)
        elif goal.op is Below:
            step = AtMost(*step.args, parameter=step.parameter)
        others = [each for each in self.premises if each is not premise]
        if not self._is_defined(bound):
            return None
        since: list[Theorem] | None = []
        if not self._is_multiple(step, premise.formula):
            since = self._needed([each for each in others if _is_side(each.formula)], step, premise)
        if since is None or not self._follows(others, rest):
            return None
        self.premises = others
        links = self.citing(premise, step) if not since else [Link(step, "z3", "By", [premise], since)]
        return links, rest

    def _is_multiple(self, step: Term, premise: Term) -> bool:
        """Whether the step's gap is a multiple of the premise's, with the right sign."""
        ours, theirs = (self.normal.poly(each.args[1] - each.args[0]) for each in (step, premise))
        if not ours or ours.keys() != theirs.keys():
            return False
        ratios = {ours[monomial] / theirs[monomial] for monomial in ours}
        return len(ratios) == 1 and (premise.op is Equal or min(ratios) > 0)

    def _last(self, goal: Term) -> list[Link]:
        """What is left, with the difference of its sides in factors if those show its sign."""
        premises = self._needed(self.premises, goal) if self.premises[1:] else None
        premises = self.premises if premises is None else premises
        left, right = sides(goal)
        gap = factored(self.normal, self.identities.expanded(goal.args[1] - goal.args[0]))
        is_new = all(self.display(gap) != self.display(side) for side in goal.args)
        if goal.op in (AtMost, Below) and is_new and _shows_sign(gap) and gap.op in (Mul, Div, Pow):
            apart = right + gap if goal.parameter else right - gap
            if self.normal.equal(left, apart):
                words = "The last term is " + ("positive" if goal.op is Below else "not negative")
                if right is number(0):
                    words = "Its factors show its sign"
                return [
                    Link(Equal(left, apart), "algebra", "Factor the difference of the two sides"),
                    Link(related(goal, apart, right), "z3", words, since=premises),
                ]
        return [by_arithmetic(goal, premises)]

    def _is_defined(self, term: Term) -> bool:
        return all(
            self.proof.theorem(each) or (is_scalar_relation(each) and self._follows(self.premises, each))
            for each in conditions(term)
        )

    def _needed(self, premises: Sequence[Theorem], goal: Term, *sure: Theorem) -> list[Theorem] | None:
        """Those of the premises without which the goal does not follow; None if it does not with all."""
        if not self._follows([*sure, *premises], goal):
            return None
        kept = list(premises)
        for premise in reversed(premises):
            fewer = [each for each in kept if each is not premise]
            if self._follows([*sure, *fewer], goal):
                kept = fewer
        return kept

    def _follows(self, premises: Sequence[Theorem], goal: Term) -> bool:
        """It counts z3's steps, so that a proof is worded alike on any machine."""
        import z3

        if goal.op in (Equal, AtMost) and self.normal.equal(*goal.args):
            return True
        self._questions -= 1
        if self._questions < 0:
            return False
        arithmetic = self.proof.solver
        solver = arithmetic.solver(EFFORT, complete=True)
        denial, meanings = arithmetic.formula(goal, negated=True)
        solver.add(*(arithmetic.premise(each.formula) for each in premises), denial, *meanings.values())
        return bool(solver.check() == z3.unsat)


def by_arithmetic(goal: Term, premises: Sequence[Theorem]) -> Link:
    return Link(goal, "z3", "By the arithmetic of real numbers", since=premises)


def by_squares(identities: Identities, citing: Citing, theorem: Theorem, goal: Term) -> list[Link]:
    """From the side that gives the shorter lines."""
    ahead, behind = (_weighted(identities, citing, theorem, way) for way in (goal, turned(goal)))
    return min(ahead, backwards(behind), key=lambda links: sum(link.formula.nodes for link in links))


def _weighted(identities: Identities, citing: Citing, theorem: Theorem, goal: Term) -> list[Link]:
    """Add each known inequality with its weight. What is left of the other side is a sum of squares."""
    proof, (left, right), normal = theorem.proof, sides(goal), identities.normal
    parts, links, squares = list(theorem.arguments[1]), list[Link](), list[Term]()
    sign = number(-1 if goal.parameter else 1)

    def signs(*terms: Term) -> list[Theorem]:
        return [known for term in terms if term.op is not Eye and (known := proof.theorem(positive(term)))]

    def added(part: tuple[Term, Term, Term]) -> Term:
        return identities.collected(left + product([sign, part[0], part[2]]))

    while inequalities := [part for part in parts if _is_inequality(part, left)]:
        part = min(inequalities, key=lambda each: added(each).nodes)
        (known,), bound = signs(part[2]), added(part)
        step = related(goal, left, bound)
        if not normal.equal(bound, left + product([sign, part[0], part[2]])):
            return []
        if part[0] is number(1):
            links += citing(known, step)
        else:
            words = f"Use ${identities.display(part[0])}$ times"
            links.append(Link(step, "a sum of squares", words, [known], signs(part[0])))
        parts.remove(part)
        left = bound
    squares = [product([sign, number(-1), weight, _square(q, middle, left)]) for weight, q, middle in parts]
    target = total([right, *squares])
    low, high = theorem.arguments[0].args
    if not normal.equal(left, target):
        identity = proof.theorem(Equal(high - low, sum_of_squares(theorem.arguments[1], low)))
        links += citing(identity, Equal(left, target)) if identity else []
    elif squares:
        words = "Complete the squares" if squares[1:] else "Complete the square"
        links.append(Link(Equal(left, target), "algebra", words, backwards="Expand and simplify"))
    else:
        links += identities.between(left, target)
    if squares:
        is_plain = all(part[0].constant() and _is_identity(part[2]) for part in parts)
        kind = "square" if is_plain else "weighted square"
        words = f"The difference is a sum of {kind}s" if squares[1:] else f"The difference is a {kind}"
        since = signs(*(term for weight, _, middle in parts for term in (weight, middle)))
        links.append(Link(related(goal, target, right), "a sum of squares", words, since=since))
    return links


def grounds(theorem: Theorem) -> list[Theorem]:
    return [premise for premise, is_ground in theorem.premises.items() if is_ground]


def _square(q: Term, middle: Term, like: Term) -> Term:
    if not _is_identity(middle):
        return sum_of_squares([(number(1), q, middle)], like)
    return squared_length(q) if like.scalar else transposed(q) * q


def _is_inequality(part: tuple[Term, Term, Term], like: Term) -> bool:
    """Whether a part of a sum of squares is only a weight times the gap of a known inequality."""
    _, q, middle = part
    return _is_identity(q) and not _is_identity(middle) and middle.shape == like.shape


def _is_identity(term: Term) -> bool:
    return term.op is Eye or term is number(1)


def _replacements(premise: Term) -> Iterator[tuple[Term, Term]]:
    low, high = premise.args
    yield from ((low, high), (high, low))
    if low.op is Abs and premise.op is not Equal:
        yield from ((low.args[0], high), (low.args[0], -high))
    if low.op is Pow and low.args[1] is number(2):
        yield low.args[0], high ** Fraction(1, 2)


def _is_bound(premise: Term, goal: Term) -> bool:
    """Whether it can be a link on the way to the goal."""
    if premise.op is Equal:
        return goal.op in (Equal, AtMost, Below)
    return premise.op in (AtMost, Below) and goal.op in (AtMost, Below) and number(0) not in premise.args


def is_sign(formula: Term) -> bool:
    """Of a term in the parameters, such as a weight."""
    is_order = formula.op in (AtMost, Below, Unequal) and number(0) in formula.args
    return is_order and all(map(is_parameter, formula.args)) and formula.nodes <= 2 * MAX_PLAIN_FACTOR


def _is_side(formula: Term) -> bool:
    """A sign, or a condition on parameters."""
    if not isinstance(formula, Relation):
        return True
    return number(0) in formula.args or all(map(is_parameter, formula.args))


def _shows_sign(term: Term) -> bool:
    if term.op in (Mul, Div) and term.args[0].scalar:
        return all(map(_shows_sign, term.args))
    return term.nodes <= MAX_PLAIN_FACTOR or (term.op is Pow and term.args[1] in (number(2), number(4)))
