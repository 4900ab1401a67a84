"""Choose methods by the form of a goal, and establish the side conditions that they need in the same way."""

import contextlib
import math
import time
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial

from ..theory.kernel import Proof, Refused
from ..theory.kernel.polynomials import MAX_WORK
from ..theory.kernel.proof import extremes, sum_of_squares
from ..theory.language.calculus import NoDerivative, differential
from ..theory.language.dependence import unaveraged
from ..theory.language.domains import conditions, positive
from ..theory.language.sizes import ONE, SCALAR
from ..theory.language.terms import Term, Unreadable, is_whole, make, number, substitute, total, walk
from . import norms, products, sums
from .forms import closed_parts, difference, hole_at, is_scalar_relation
from .gradients import gradient_of
from .matching import Instance, Matcher, Pattern, kind, patterns
from .moments import in_traces
from .rewriting import Rewriter
from .samples import Samples
from .words import Poly, TooLong, Word, Words

DEPTH = 3  # of side conditions within side conditions
QUESTIONS = 600  # goals and calls of z3, for one formula
_GIVING_UP = (Refused, Unreadable, NoDerivative, TooLong)


class _Spent(Exception):
    """The search for one formula has used its effort or its time."""


class Prover:
    def __init__(self, proof: Proof, samples: Callable[[], Samples], deadline: float = math.inf) -> None:
        self.proof, self._samples, self.deadline = proof, samples, deadline
        self.words = Words(proof.normal)
        self._outer: Prover | None = None
        self._left = [0]
        self._asked: Term | None = None
        self._failed: dict[Hashable, int] = {}  # the depth at which a goal failed, or is being tried
        self._stated: list[Term] = [theorem.formula for theorem in proof.theorems]

    @cached_property
    def samples(self) -> Samples:
        return self._samples()

    def prove(self, formula: Term, effort: float = 1.0) -> bool:
        """Try to make a formula known. Later formulas may then rest on it."""
        self._left[0] = round(QUESTIONS * effort)
        self.proof.normal.work = round(MAX_WORK * effort)
        self._failed.clear()
        self._asked = formula
        with contextlib.suppress(_Spent, RecursionError):
            if self.establish(formula, DEPTH):
                self._stated.append(formula)
                return True
        return False

    def refute_hypotheses(self) -> bool:
        """Whether they are shown to contradict each other, with the formula's conditions."""
        self._left[0] = QUESTIONS // 4
        for known in (
            each for each in self.known() if each.op in ("<", "prec", "!=") or is_scalar_relation(each)
        ):
            size = known.args[0] if known.op in ("or", "and") else difference(*known.args[::-1])
            if known.op == "!=" and not size.scalar and self.prove(make("=", *known.args), 0.2):
                return True
            if known.op == "prec" and self.prove(make("<=", make("trace", size), number(0)), 0.2):
                return True
        return self.prove(make("<", number(0), number(0)))

    def spend(self, questions: int = 1) -> None:
        self._left[0] -= questions
        if min(self._left[0], self.proof.normal.work) < 0 or time.monotonic() > self.deadline:
            raise _Spent

    def known(self, *, stated: bool = False) -> list[Term]:
        """All that is known, or only the hypotheses and the formulas that were asked for."""
        own = self._stated if stated else [theorem.formula for theorem in self.proof.theorems]
        return [*(self._outer.known(stated=stated) if self._outer else []), *own]

    def defined(self, term: Term, depth: int) -> bool:
        laws = self.proof.statement.laws
        return all(
            self.establish(each, max(depth, 0)) for each in conditions(term) if not unaveraged(each, laws)
        )

    def establish(self, goal: Term, depth: int) -> bool:
        try:
            if not self.defined(goal, depth - 1):
                return False
            if self.proof.theorem(goal):
                return True
            key = self.proof.key(goal)
        except _GIVING_UP:
            return False
        if depth <= self._failed.get(key, -1) or not (goal is self._asked or self.samples.allow(goal)):
            return False
        self.spend()
        self._failed[key] = DEPTH
        for method in self._methods(goal, depth):
            with contextlib.suppress(*_GIVING_UP):
                if method(goal, depth) and self.proof.theorem(goal):
                    return True
        self._failed[key] = depth
        return False

    def _methods(self, goal: Term, depth: int) -> Iterator[Callable[[Term, int], object]]:
        if goal.op in ("all", "real"):
            yield (
                self._for_all
                if goal.op == "all"
                else lambda g, d: self.establish(make("=", g.args[0], g.args[0].T), d)
            )
            return
        # What is known of a defined symbol under a root is said of the symbol, so it is written out last.
        kept = {part.args[0] for part in walk(goal) if kind(part) in ("matrix power", "matrix log")}
        yield partial(self._by_definitions, kept=kept)
        if is_scalar_relation(goal):
            yield self._by_arithmetic
        else:
            yield from [self._by_rewriting] * (goal.op == "=")
            yield self._by_lemma
            if goal.op == "=" and depth > 1:
                yield self._by_coefficients
                yield from (
                    partial(each, self) for each in (products.by_mixed_products, products.by_clearing)
                )
            yield from [self._by_squares] * (goal.op == "preceq" and depth > 0)
            yield from [partial(sums.by_eigenvalues, self)] * (goal.op == "preceq" and depth > 2)
            yield from [partial(sums.by_induction, self)] * (goal.op in ("=", "preceq") and depth > 1)
        yield from [partial(self._by_definitions, kept=set())] * bool(kept)

    def directly(self, goal: Term, depth: int, *known: Term) -> bool:
        """Conclude from what has just become known."""
        from .facts import Facts

        self._stated += known
        if self.proof.theorem(goal) or not is_scalar_relation(goal):
            method = self._by_rewriting if goal.op == "=" else self._by_squares
            return bool(self.proof.theorem(goal) or method(goal, depth))
        facts = Facts(self, goal, depth)
        return facts.solve() or (facts.grow() and facts.solve())

    def _for_all(self, goal: Term, depth: int) -> bool:
        index, first, last, body = goal.args
        for fold in (part for part in closed_parts(body) if part.op in ("largest", "least")):
            if index not in fold.free and self.defined(extremes(fold), depth - 1):
                self.proof.extreme(fold, None)
        inner = self.proof.inner(first, last, index.name)
        prover = Prover(inner, lambda: self.samples.within(*inner.range), self.deadline)
        prover._outer, prover._left, prover.words = self, self._left, self.words
        for formula in (each for each in self.known() if each.op == "all"):
            ends = make("<=", formula.args[1], inner.range[0]), make("<=", inner.range[0], formula.args[2])
            if all(prover.establish(end, 0) for end in ends):
                prover._stated.append(inner.specialize(formula, inner.range[0]).formula)
        body = substitute(body, {index: inner.range[0]})
        prover.samples.believe(body)
        return prover.establish(body, depth if prover.samples else 0) and bool(
            self.proof.generalize(inner, body)
        )

    def _by_definitions(self, goal: Term, depth: int, kept: set[Term]) -> bool:
        """Write out the gradients, and the symbols that a hypothesis defines."""
        if goal.op == "=":
            for gradient, value in (goal.args, goal.args[::-1]):
                with contextlib.suppress(Refused):
                    if gradient.op == "gradient" and all(
                        self.establish(c, depth - 1) for c in differential(gradient)[2]
                    ):
                        return bool(self.proof.differentiate(gradient, value))
        equations = []
        for gradient in (part for part in closed_parts(goal) if part.op == "gradient"):
            value, needs = gradient_of(gradient)
            if all(self.establish(need, depth - 1) for need in needs) and self.defined(value, depth - 1):
                equations.append(self.proof.differentiate(gradient, value).formula)
        for each in self.proof.statement.hypotheses:
            is_definition = (
                each.op == "=" and each.args[0].op == "symbol" and each.args[0] not in each.args[1].free
            )
            equations += [each] * (
                is_definition and each.args[0] in goal.free - kept and each.args[0].data[1] == "real"
            )
        return bool(equations) and self.by_substitution(goal, equations, depth)

    def by_substitution(self, goal: Term, equations: Sequence[Term], depth: int) -> bool:
        """Prove the goal with the left side of each known equation replaced by its right."""
        holes = {each.args[0]: (hole_at(k, each.args[0].shape), each) for k, each in enumerate(equations)}
        context = _opened(goal, {side: hole for side, (hole, _) in holes.items()})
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
            k: make("=", x, y) for k, (x, y) in enumerate(pairs) if not self.proof.normal.equal(x, y)
        }
        if not all(self.establish(equation, depth) for equation in differing.values()):
            return False
        context = make(
            a.op, *(_hole(k, x) if k in differing else x for k, x in enumerate(a.args)), data=a.data
        )
        equations = [(context.args[k], equation) for k, equation in differing.items()]
        return bool(self.proof.rewrite(make("=", a, b), context, equations))

    def _by_arithmetic(self, goal: Term, depth: int) -> bool:
        from .facts import Facts  # z3 is slow to load

        facts, is_order = Facts(self, goal, depth), goal.op in ("<=", "<", "=")
        stages: list[Callable[[], object]] = [facts.solve]
        if goal.op == "=":
            stages += [lambda: self._by_rewriting(goal, depth)]
        stages += [lambda: facts.grow() and facts.solve()] * (depth > 0)
        if depth and is_order:
            stages += [
                lambda: sums.by_extremes(self, goal, depth),
                lambda: depth > 1 and sums.by_induction(self, goal, depth),
                lambda: depth > 2 and sums.by_multipliers(self, goal, depth),
            ]
        if depth > 1:
            stages += [
                lambda: goal.op == "<=" and self._by_squares(goal, depth),
                lambda: sums.by_spectrum(self, goal, depth),
                lambda: self._by_traces(goal, depth),
                lambda: goal.op == "=" and products.by_determinants(self, goal, depth),
                lambda: is_order and norms.by_factors(self, goal, depth),
                lambda: is_order and norms.by_squaring(self, goal, depth),
            ]
            stages += [lambda: facts.grow() and facts.solve()] * (depth - 1)
        if depth > 1 and goal.op == "=" and any(part.binds for part in goal.args):
            halves = make("<=", *goal.args), make("<=", *goal.args[::-1])
            stages += [
                lambda: (
                    all(self.establish(half, depth) for half in halves)
                    and self.proof.arithmetic(goal, halves)
                )
            ]
        for stage in stages:
            with contextlib.suppress(*_GIVING_UP):
                if stage():
                    return True
        return False

    # Lemmas

    @cached_property
    def _patterns(self) -> list[Pattern]:
        return [pattern for name, lemma in self.proof.lemmas.items() for pattern in patterns(name, lemma)]

    def instances(
        self, bank: Mapping[str, list[Term]], kinds: set[str], wanted: Callable[[Term], bool]
    ) -> Iterator[Instance]:
        for pattern in self._patterns:
            if wanted(pattern.formula) and pattern.kinds <= kinds:
                self.spend(0)
                with contextlib.suppress(*_GIVING_UP):
                    found = Matcher(self.proof.normal, pattern).forward(bank)
                    yield from (each for each in found if self._is_likely(each))

    def _is_likely(self, instance: Instance) -> bool:
        parts = walk(instance.formula)
        if any(part.op in ("sigma", "eigen", "rank") and ONE in part.args[0].shape for part in parts):
            return False
        return instance.formula.free <= self.proof.symbols and all(map(self.samples.allow, instance.premises))

    def cite(self, instance: Instance, depth: int, goal: Term | None = None) -> bool:
        """Premises that are smaller than the goal cost no depth."""
        for premise in instance.premises:
            is_smaller = goal is not None and premise.nodes < goal.nodes and not is_scalar_relation(premise)
            if not self.establish(premise, max(depth + is_smaller, 0)):
                return False
        return self.defined(instance.formula, depth) and bool(self.proof.cite(*instance.arguments))

    def _bank(self, *terms: Term) -> dict[str, list[Term]]:
        bank: dict[str, list[Term]] = {}
        for term in closed_parts(*terms):
            bank.setdefault(kind(term), []).append(term)
        for formula in self.known():
            bank.setdefault(formula.op, []).append(formula)
        return bank

    def _by_lemma(self, goal: Term, depth: int) -> bool:
        bank, (low, high) = self._bank(goal), goal.args
        found: list[Instance] = []
        for pattern in (
            each for each in self._patterns if each.formula.op in (goal.op, {"preceq": "prec"}.get(goal.op))
        ):
            wanted = make(pattern.formula.op, low, high)
            found += filter(self._is_likely, Matcher(self.proof.normal, pattern).backward(wanted, bank))
        for instance in sorted(
            found, key=lambda each: sum(p.nodes for p in each.premises if not self.proof.theorem(p))
        ):
            is_free = depth or all(p.nodes < goal.nodes or self.proof.theorem(p) for p in instance.premises)
            with contextlib.suppress(*_GIVING_UP):
                if is_free and self.cite(instance, depth - 1, goal) and self.proof.theorem(goal):
                    return True
        return False

    # Words

    def rewriter(self, depth: int, *terms: Term) -> Rewriter:
        """The known equations, and what lemmas say of the inverses and the like in them and in `terms`."""
        pending: dict[Term, Instance] = {}

        def establish(equation: Term) -> bool:
            if equation in pending and not self.proof.theorem(equation):
                return self.cite(pending[equation], depth - 1)
            return self.defined(equation, depth - 1) and bool(self.proof.theorem(equation))

        rewriter = Rewriter(self.words, self.proof, establish, partial(self.spend, 0))
        known = [
            each for each in self.known() if each.op == "=" and not any(p.op == "gradient" for p in each.args)
        ]
        known = [
            each for each in known if each in self.known(stated=True) or any(p.binds for p in walk(each))
        ]
        bank = self._bank(*terms, *known)
        if set(bank) & {"inverse", "pinv", "matrix power", "matrix exp", "matrix log"} or any(
            not e.args[0].scalar for e in known
        ):
            for instance in self.instances(bank, set(bank), lambda f: f.op == "=" and not f.args[0].scalar):
                is_definition = len(instance.arguments[2]) == 1
                if is_definition or all(self.establish(p, 0) for p in instance.premises):
                    pending.setdefault(instance.formula, instance)
        sides = [*terms, *(side for each in (*known, *pending) for side in each.args)]
        polys = {side: self.words.poly(side) for side in sides}
        evident = self.words.evident_for(polys.values())
        for side in (*sides, *(each.args[0] for each in evident)):
            if not side.scalar or side not in terms:
                rewriter.define_traces(self.words.poly(side))
        for equation in sorted([*known, *pending, *evident], key=lambda each: each.nodes):
            if self.samples.allow(equation):
                rewriter.assume(equation)
        return rewriter

    def _by_rewriting(self, goal: Term, depth: int) -> bool:
        return self.rewriter(depth, *goal.args).prove(goal, (8, 25, 60, 100)[depth])

    def _by_coefficients(self, goal: Term, depth: int) -> bool:
        """Both sides are sums of the same products of matrices, with scalars that can be shown to agree."""
        words, shape = self.words, goal.args[0].shape
        scalars: dict[Word, Poly] = {}
        for (word, own), coefficient in words.poly(difference(*goal.args)).items():
            scalars.setdefault(word, {})[(), own] = coefficient
        equations = [make("=", words.term(poly, SCALAR), number(0)) for poly in scalars.values()]
        if not all(map(self.samples.allow, equations)) or not all(
            self.establish(each, depth) for each in equations
        ):
            return False
        holes = [hole_at(k) for k in range(len(equations))]
        terms = [
            hole * words.term({(word, ()): Fraction(1)}, shape)
            for hole, word in zip(holes, scalars, strict=True)
        ]
        return bool(self.proof.rewrite(goal, total(terms, shape), list(zip(holes, equations, strict=True))))

    def _by_traces(self, goal: Term, depth: int) -> bool:
        """Write the means and the sums of entries with matrices, which is how the lemmas speak."""
        parts = [part for part in closed_parts(goal) if part.op in ("mean", "sum") and part.scalar]
        equations = [make("=", p, new) for p in parts if (new := in_traces(self.proof.normal, p)) is not None]
        ready = bool(equations) and all(self.establish(each, 0) for each in equations)
        return ready and self.by_substitution(goal, equations, depth)

    def reduced(self, term: Term) -> Term | None:
        """A term as the known equations rewrite it, if any applies."""
        with contextlib.suppress(*_GIVING_UP):
            rest, parts = self.rewriter(1, term).reduced(self.words.poly(term), term.shape)
            return self.words.term(rest, term.shape) if parts else None
        return None

    def _by_squares(self, goal: Term, depth: int) -> bool:
        from .squares import decompose

        low, high = goal.args
        gap = difference(high, low)
        if not any(word or set(scalars) & set(self.words.traces) for word, scalars in self.words.poly(gap)):
            return False
        orders = [each for each in self.known(stated=True) if each.op in ("preceq", "prec")]
        bank = self._bank(goal, *orders)
        lemmas = self.instances(bank, set(bank), lambda formula: formula.op in ("preceq", "prec"))
        cited = {each.formula: each for each in lemmas if each.formula is not goal}
        middles = {
            self.proof.normal.key(m): m
            for each in (*orders, *cited)
            if not (m := difference(*each.args[::-1])).scalar
        }
        middles.pop(self.proof.normal.key(gap), None)
        rewriter = self.rewriter(depth, gap, *middles.values())
        for _ in range(12):
            rewriter.complete(6, 100)
        letters = {letter for _, scalars in self.words.poly(gap) for letter in scalars} - set(
            self.words.traces
        )
        weights = [self.words.terms[letter] for letter in sorted(letters)]
        bounds = [each for each in self.known(stated=True) if each.op in ("<=", "<") and each.free & gap.free]
        weights += [
            difference(*each.args[::-1]) for each in bounds if any(s.data[1] == "real" for s in each.free)
        ]
        weights = list(
            {self.proof.normal.key(w): w for w in weights if self.samples.allow(positive(w))}.values()
        )
        given = [
            middle
            for middle in middles.values()
            if any(middle is difference(*each.args[::-1]) for each in orders)
        ]
        plans = [(given, False), (list(middles.values()), False), (given, True)][: 1 + 2 * (depth > 1)]
        for chosen, wide in plans[:1] + [plan for plan in plans[1:] if plan != plans[0]]:
            self.spend()
            if not (parts := decompose(rewriter, gap, [number(1), *weights[:4]], chosen, wide=wide)):
                continue
            for each in (
                each for each in cited if any(difference(*each.args[::-1]) is middle for *_, middle in parts)
            ):
                self.cite(cited[each], depth - 1)
            needs = [positive(part[k]) for part in parts for k in (0, 2) if part[k].op != "eye"]
            identity = make("=", gap, sum_of_squares(parts, low))
            needs += [make("=", low, low.T), *conditions(identity)]
            is_ready = all(self.establish(need, depth - 1) for need in needs)
            if is_ready and (self.proof.theorem(identity) or rewriter.prove(identity, 30)):
                return bool(self.proof.squares(goal, parts))
        return False


def _hole(position: int, like: Term) -> Term:
    return hole_at(position, like.shape, "integer" if is_whole(like) else "real")


def _opened(term: Term, holes: Mapping[Term, Term]) -> Term:
    if term in holes or not term.args:
        return holes.get(term, term)
    if term.binds:
        return substitute(term, {key: hole for key, hole in holes.items() if key.op == "symbol"})
    return make(term.op, *(_opened(arg, holes) for arg in term.args), data=term.data)
