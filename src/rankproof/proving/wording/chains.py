"""For each rule of the kernel, the links that lead from the left side of its theorem to the right."""

import contextlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import groupby

from ...theory.classical import LIBRARY
from ...theory.kernel import Theorem
from ...theory.kernel.certificates import DAMAGE, needed
from ...theory.kernel.formulas import instantiation
from ...theory.kernel.polynomials import MAX_WORK
from ...theory.operators import Block, Equal, Relation, total
from ...theory.terms import Term, number, substitute, walk
from ..forms import summands
from .display import Display
from .estimates import Arithmetic, by_arithmetic, by_squares, grounds
from .identities import Identities
from .links import Aside, Link, backwards, scopes, sides, turned

MAX_REWRITES = 8  # lines for one theorem
_PLAIN = {  # the method and the words of a rule's theorem as one line
    "algebra": ("algebra", "Expand both sides"),
    "rewrite": ("rewriting", "Expand both sides"),
    "replace": ("rewriting", "Put equals for equals"),
    "squares": ("a sum of squares", "The difference is a sum of squares, with weights that are not negative"),
    "differentiate": ("matrix calculus", "Differentiate"),
    "generalize": ("logic", "It holds for each such value"),
    "specialize": ("logic", "It is one case of"),
    "exhibit": ("logic", "These values show it"),
    "choose": ("logic", "By the choice of the value"),
    "finite": ("logic", "A finite set has a best member"),
    "optimality": (
        "matrix calculus",
        "No move towards another point lowers the objective, to the first order",
    ),
    "average": ("averaging", "Take the mean or the integral of"),
    "integrate": ("matrix calculus", "By the fundamental theorem of calculus"),
    "induct": ("induction", "Sum over the range, by induction, each case of"),
    "peel": ("induction", "Take the last term apart"),
    "extreme": ("logic", "By the definition of a largest or least value"),
    "diagonalize": ("diagonalization", "A function of a symmetric matrix acts on each eigenvalue"),
    "recur": ("induction", "By induction"),
    "supposition": ("induction", "Suppose that it holds for the number before"),
    "hypothesis": ("hypothesis", "This is given"),
    "domain": ("hypothesis", "This is given"),
}
_ANY_FORM = ("algebra", "arithmetic", "rewrite", "squares")  # these see only the difference of the sides


class Chains:
    """A theorem in `apart` has lines of its own, and other chains refer to it."""

    def __init__(self, conclusions: Sequence[Theorem], display: Display, apart: Collection[Theorem]) -> None:
        self.display, self.normal = display, conclusions[0].proof.normal
        self.identities = Identities(self.normal, display)
        uses = Counter(premise for each in needed(conclusions, domains=False) for premise in grounds(each))
        self.apart = {*apart, *(each for each, count in uses.items() if count > 1 and each.rule != "cite")}
        self.apart |= {each for each in uses if each.rule == "choose"}
        self._methods: dict[str, Callable[[Theorem, Term], list[Link]]] = {
            "algebra": self._algebra,
            "arithmetic": lambda theorem, goal: Arithmetic(self.identities, self.citing, theorem).links(goal),
            "squares": lambda theorem, goal: by_squares(self.identities, self.citing, theorem, goal),
            "rewrite": self._rewritten,
            "replace": self._replaced,
            "differentiate": self._differentiated,
            "recur": self._by_induction,
        }

    def links(self, theorem: Theorem, goal: Term) -> list[Link]:
        """The working of a theorem, towards a formula that the kernel knows by it."""
        self.normal.work = MAX_WORK // 4
        with contextlib.suppress(*DAMAGE, AssertionError):  # it costs the working, and not the verdict
            if links := self._worked(theorem, goal):
                return links
        if goal is theorem.formula:
            return [self._plain(theorem, goal)]
        return [Link(goal, "algebra", "Rearrange", [Aside("", self.links(theorem, theorem.formula))])]

    def citing(self, theorem: Theorem, formula: Term) -> list[Link]:
        """For a formula that follows from one theorem. If it is that theorem, its working stands in place."""
        if not isinstance(formula, Relation) or is_identity(theorem):
            return self.links(theorem, formula)
        if is_given(theorem) and theorem not in self.apart and self._facing(theorem.formula, formula):
            return [Link(formula, "rewriting", "By hypothesis")]
        if theorem not in self.apart and not is_given(theorem):
            is_own = theorem.rule in _ANY_FORM and self._is_same(theorem, formula)
            if is_own or self._facing(theorem.formula, formula):
                return self.links(theorem, formula)
        rule = self._plain(theorem, formula).rule if theorem.rule == "cite" else "rewriting"
        return [Link(formula, rule, "By", [theorem])]

    def _worked(self, theorem: Theorem, goal: Term) -> list[Link]:
        if not isinstance(goal, Relation):
            return []
        if is_identity(theorem):
            return self._algebra(theorem, goal)
        method = self._methods.get(theorem.rule, lambda theorem, own: [self._plain(theorem, own)])
        if theorem.rule in _ANY_FORM and self._is_same(theorem, goal):
            return method(theorem, goal)
        if not (own := self._facing(theorem.formula, goal)):
            return []
        if own is theorem.formula:
            links = method(theorem, own)
        else:
            links = backwards(method(theorem, theorem.formula))
        (left, right), (first, last) = sides(goal), sides(own)
        between = self.identities.between
        return [*between(left, first), *links, *between(last, right)] if links else []

    def _is_same(self, theorem: Theorem, formula: Term) -> bool:
        return formula.op is theorem.formula.op and theorem.proof.key(formula) == theorem.proof.key(
            theorem.formula
        )

    def _facing(self, own: Term, goal: Term) -> Term | None:
        """A relation as it is or turned, if it then has the sides of the goal."""
        if not isinstance(own, Relation) or own.args[0].shape != goal.args[0].shape:
            return None
        ways = (own, turned(own))
        return next((way for way in ways if all(map(self.normal.equal, sides(way), sides(goal)))), None)

    def _plain(self, theorem: Theorem, formula: Term) -> Link:
        premises = grounds(theorem)
        if theorem.rule == "arithmetic":
            return by_arithmetic(formula, premises)
        if theorem.rule == "cite":
            rule = "a classical theorem" if theorem.arguments[0] in LIBRARY else "a claim"
            return Link(formula, rule, name_of(theorem), since=[*premises, *_symmetries(theorem)])
        rule, words = _PLAIN.get(theorem.rule, (theorem.rule, f"By the kernel’s rule “{theorem.rule}”"))
        if theorem.rule == "peel" and theorem.arguments[1]:
            words = "It has no terms"
        if theorem.rule == "average":
            return Link(formula, rule, words, premises[:1], premises[1:])
        if theorem.rule in ("specialize", "induct"):
            general = _general(theorem)
            others = [each for each in premises if each is not general and theorem.rule == "specialize"]
            if general.rule == "extreme" and theorem.rule == "specialize":
                return Link(formula, *_PLAIN["extreme"], since=others)
            return Link(formula, rule, words, [general], others)
        return Link(formula, rule, words, since=premises)

    def _algebra(self, theorem: Theorem, goal: Term) -> list[Link]:
        if not is_identity(theorem):
            return self.citing(grounds(theorem)[0], goal)
        if goal.op is not Equal and not self.normal.equal(*goal.args):
            return [Link(goal, "algebra", "The sides differ by a number")]
        return self.identities.between(*sides(goal)) or [Link(goal, "algebra", "Both sides are the same")]

    def _replaced(self, theorem: Theorem, goal: Term) -> list[Link]:
        context, equations = theorem.arguments
        after = _filled(context, equations, 1)
        known = theorem.proof.theorem(after)
        if known is None:
            return []
        ahead, behind = (self._put(theorem, side, equations) for side in sides(context))
        return [*ahead, *self.citing(known, after), *backwards(behind)]

    def _put(self, theorem: Theorem, context: Term, equations: Sequence[tuple[Term, Term]]) -> list[Link]:
        """The step from a term with the left sides of equations in its holes to that with the right ones."""
        step = Equal(_filled(context, equations, 0), _filled(context, equations, 1))
        if not (used := _used(theorem, context, equations)):
            return self.identities.between(*step.args)
        return self.citing(used[0], step) if len(used) == 1 else [Link(step, "rewriting", "By", used)]

    def _rewritten(self, theorem: Theorem, goal: Term) -> list[Link]:
        """Each use of an equation changes the side that it makes shorter, until the two meet."""
        _, context, equations = theorem.arguments
        (left, right), identities = sides(goal), self.identities
        before, after = (_filled(context, equations, side) for side in (0, 1))
        if not self.normal.equal(left - right, before - after):
            return backwards(self._rewritten(theorem, turned(goal))) if self._is_turned(theorem, goal) else []
        if self.normal.equal(left, before):
            put = self._put(theorem, context, equations)
            return [*identities.between(left, before), *put, *identities.between(after, right)]
        known = partial(_used, theorem, equations=equations)
        if any(isinstance(part, Block) for part in walk(before)):
            return [Link(goal, "rewriting", "Multiply the blocks out, and use", known(context))]
        runs = [total(list(parts)) for _, parts in groupby(summands(context), key=known)]
        size = -(-len(runs) // MAX_REWRITES)
        ends, paths = [left, right], (list[Link](), list[Link]())
        for run in (total(runs[start : start + size]) for start in range(0, len(runs), size)):
            change = _filled(run, equations, 0) - _filled(run, equations, 1)
            wide = list(map(identities.expanded, ends))
            moved = identities.expanded(ends[0] - change), identities.expanded(ends[1] + change)
            side = min((0, 1), key=lambda k: moved[k].nodes - wide[k].nodes)
            if not paths[side]:
                paths[side].extend(identities.between(ends[side], wide[side]))
                ends[side] = wide[side]
            words = "By" if known(run) else "Simplify"
            paths[side].append(Link(Equal(ends[side], moved[side]), "rewriting", words, known(run)))
            ends[side] = moved[side]
        return [*paths[0], *identities.between(*ends), *backwards(paths[1])]

    def _is_turned(self, theorem: Theorem, goal: Term) -> bool:
        own = theorem.arguments[0]
        return self.normal.equal(own.args[0] - own.args[1], sides(goal)[1] - sides(goal)[0])

    def _differentiated(self, theorem: Theorem, goal: Term) -> list[Link]:
        derivative, value = theorem.arguments
        along, since = derivative.along(value), grounds(theorem)
        if derivative.variable.scalar:
            change = substitute(along.change, dict.fromkeys(along.directions, number(1)))
            first = Link(Equal(derivative, change), "matrix calculus", "By the chain rule", since=since)
            return [first, *self.identities.between(change, value)]
        directions = tuple(self.display.unused(each.sort) for each in along.directions)
        change = substitute(along.change, dict(zip(along.directions, directions, strict=True)))
        named = ", ".join(each.name for each in directions)
        words = rf"Differentiate along any ${named} \in {self.display.page.space(derivative.variable.shape)}$"
        first = Link(
            Equal(derivative.paired(derivative, directions), change), "matrix calculus", words, (), since
        )
        aside = Aside("", [first, *self.identities.between(change, derivative.paired(value, directions))])
        return [Link(goal, "matrix calculus", f"As ${named}$ can be chosen freely, by", [aside])]

    def _by_induction(self, theorem: Theorem, goal: Term) -> list[Link]:
        (step,) = theorem.arguments
        index, first, last = step.range
        base = substitute(step.supposed, {index: first - 1})
        start, passed = theorem.proof.theorem(base), step.theorem(step.supposed)
        if start is None or passed is None:
            return []
        supposed = next(each for each in step.theorems if each.rule == "supposition")
        self.apart.add(supposed)
        case = f"The base case is ${self.display(last)} = {self.display(first - 1)}$."
        cases = [
            Aside(case, self.links(start, base)),
            supposed,
            Aside("The induction step.", self.links(passed, step.supposed), scopes(step)),
        ]
        return [Link(goal, "induction", f"By induction on ${self.display(last)}$, from", cases)]


def name_of(cited: Theorem) -> str:
    name = cited.arguments[0]
    return name if name in LIBRARY else f"The claim {name}"


def is_given(theorem: Theorem) -> bool:
    """A hypothesis, or one of its cases."""
    if theorem.rule == "specialize":
        return is_given(_general(theorem))
    return theorem.rule in ("hypothesis", "domain", "range", "supposition")


def _symmetries(cited: Theorem) -> list[Term]:
    """Those that its lemma needs, which the kernel may know by the symmetry of another symbol."""
    name, _, values, sizes = cited.arguments
    lemma = cited.proof.lemmas[name]
    needs = map(instantiation(lemma, values, sizes), lemma.hypotheses)
    return [each for each in needs if each.op is Equal and each.args[1] is each.args[0].T]


def _general(theorem: Theorem) -> Theorem:
    """What it knows of all indices or values."""
    known = theorem.proof.theorem(theorem.arguments[0])
    return known or next(each for each in grounds(theorem) if each.formula.binds)


def is_identity(theorem: Theorem) -> bool:
    """The kernel keeps one theorem for all that the normal form settles alike, whatever their sides."""
    formula = theorem.formula
    if formula.op is Equal and not theorem.proof.normal.poly(formula.args[0] - formula.args[1]):
        return True  # it may be the hypothesis that a symbol is symmetric
    return theorem.rule == "algebra" and isinstance(formula, Relation) and not grounds(theorem)


def _used(theorem: Theorem, context: Term, equations: Sequence[tuple[Term, Term]]) -> list[Theorem]:
    """The equations whose holes are in a part of the context, but for identities."""
    known = (theorem.proof.theorem(equation) for hole, equation in equations if hole in context.free)
    return list(dict.fromkeys(each for each in known if each and not is_identity(each)))


def _filled(context: Term, equations: Sequence[tuple[Term, Term]], side: int) -> Term:
    return substitute(context, {hole: equation.args[side] for hole, equation in equations})
