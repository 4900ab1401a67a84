"""Choose methods by the form of a goal, and establish the side conditions that they need in the same way."""

import contextlib
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, partial

from ..refuting.hunt import Deadline
from ..theory.classical import idle_theorems
from ..theory.kernel import Proof, Refused
from ..theory.kernel.formulas import extremes, limits, sum_of_squares
from ..theory.kernel.polynomials import MAX_WORK
from ..theory.operators import (
    All,
    And,
    Area,
    AtMost,
    Below,
    Connective,
    Derivative,
    Eigenvalue,
    Equal,
    Every,
    Exists,
    Eye,
    In,
    Largest,
    Law,
    Least,
    Mean,
    Onward,
    Optimum,
    Or,
    Prec,
    Preceq,
    Projection,
    PseudoInverse,
    Rank,
    RealSpectrum,
    Relation,
    SingularValue,
    Sum,
    Trace,
    Unequal,
    positive,
    total,
)
from ..theory.terms import (
    ONE,
    SCALAR,
    Lambda,
    Real,
    Symbol,
    Term,
    Unreadable,
    conditions,
    number,
    substitute,
    walk,
)
from ..theory.terms.contexts import NoDerivative
from . import (
    averages,
    entrywise,
    functions,
    norms,
    optima,
    primitives,
    products,
    quantified,
    ranges,
    sequences,
    sets,
    sums,
)
from .forms import closed_parts, difference, hole_at, is_scalar_relation, opened
from .gradients import gradient_of
from .matching import Instance, Kind, Matcher, Pattern, kind, patterns
from .rewriting import Rewriter
from .samples import Samples
from .words import Poly, TooLong, Word, Words

DEPTH = 3  # of side conditions within side conditions
QUESTIONS = 600  # goals and calls of z3, for one formula
REWRITE = 0.002  # what one step of rewriting counts for
_GIVING_UP = (Refused, Unreadable, NoDerivative, TooLong)


class _Spent(Exception):
    """The search for one formula has used its effort or its time."""


class Prover:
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
        self._stated: list[Term] = [theorem.formula for theorem in proof.theorems]

    @cached_property
    def samples(self) -> Samples:
        return self._samples()

    def prove(self, formula: Term, effort: float = 1.0) -> bool:
        """Try to make a formula known. Later formulas may then rest on it."""
        self._left[0] = round(QUESTIONS * effort)
        self.proof.normal.work = round(MAX_WORK * effort)
        self._failed.clear()
        self.asked = formula
        vars(self).pop("_patterns", None)  # a hint may speak of more than the statement does
        with contextlib.suppress(_Spent, RecursionError):
            if self.establish(formula, DEPTH):
                self._stated.append(formula)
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
        own = self._stated if stated else [theorem.formula for theorem in self.proof.theorems]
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

    def establish(self, goal: Term, depth: int) -> bool:
        try:
            if depth > 1 and isinstance(goal, Relation):
                optima.prepare(self, goal, depth)
            if not self.defined(goal, depth - 1):
                return False
            if self.proof.theorem(goal):
                return True
            key = self.proof.key(goal)
        except _GIVING_UP:
            return False
        if depth <= self._failed.get(key, -1) or not (goal is self.asked or self.samples.allow(goal)):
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
        if isinstance(goal, All):
            yield self._for_all
        if isinstance(goal, Every):
            yield partial(quantified.for_every, self)
        if isinstance(goal, Exists):
            yield partial(quantified.for_some, self)
        if isinstance(goal, In):
            yield partial(sets.as_member, self)
        if isinstance(goal, RealSpectrum):
            yield lambda _, depth: self.establish(Equal(goal.args[0], goal.args[0].T), depth)
        if not isinstance(goal, Relation | Connective):
            return
        # What is known of a defined symbol under a root is said of the symbol, so it is written out last.
        kept = {part.args[0] for part in walk(goal) if kind(part) in ("matrix power", "matrix log")}
        yield partial(self._by_definitions, kept=kept)
        is_concerned = functions.is_concerned(goal)
        if is_concerned and depth > 0:
            yield partial(sequences.by_hypotheses, self)
        if depth > 0:
            yield from self._methods_for_reals(goal, depth)
        if is_concerned and depth > 1 and goal.op is AtMost:
            yield partial(functions.by_interpolation, self)
        if depth > 1 and sum(isinstance(part, ranges.Series) for part in closed_parts(goal)) > 1:
            yield partial(ranges.by_splitting, self)
        if is_concerned and depth > 2 and goal.op is AtMost:
            yield partial(entrywise.by_jensen, self)
            yield partial(sums.by_mean, self)
            yield partial(sequences.by_potential, self)
        if (
            is_concerned
            and depth > 2
            and goal.op is AtMost
            and any(part.op is Sum for part in closed_parts(goal))
        ):
            yield partial(sums.by_induction, self)
        if is_concerned and depth > 2:
            yield partial(sequences.by_recursion, self)
        if is_scalar_relation(goal):
            yield self._by_arithmetic
        else:
            if goal.op is Equal:
                yield self._by_rewriting
            yield self._by_lemma
            if goal.op is Equal and depth > 1:
                yield self._by_coefficients
                yield partial(entrywise.by_matrices, self)
                yield from (
                    partial(each, self) for each in (products.by_mixed_products, products.by_clearing)
                )
            if goal.op is Preceq and depth > 0:
                yield self._by_squares
            if goal.op is Preceq and depth > 2:
                yield partial(sums.by_eigenvalues, self)
            if goal.op in (Equal, Preceq) and depth > 1:
                yield partial(sums.by_induction, self)
        if (
            not is_concerned
            and depth > 2
            and any(kind(part) == "matrix power" for part in closed_parts(goal))
        ):
            yield partial(sequences.by_recursion, self)
        if kept:
            yield partial(self._by_definitions, kept=set())

    def _methods_for_reals(self, goal: Term, depth: int) -> Iterator[Callable[[Term, int], object]]:
        """State what sets and quantifiers give. Then come the methods for optima, integrals and means."""
        with contextlib.suppress(*_GIVING_UP):
            sets.of_projections(self, goal)
            quantified.instantiate(self, goal, depth)
            sets.of_subgradients(self, goal)
        kinds = {part.op for part in closed_parts(goal)}
        if depth > 1 and any(issubclass(each, Optimum) for each in kinds):
            yield self._by_values
            yield partial(optima.by_bound, self)
        if Projection in kinds and goal.op is AtMost and depth > 2 and functions.is_concerned(goal):
            yield partial(sets.by_nonexpansion, self)
        if Area in kinds:
            yield partial(primitives.by_primitives, self)
        if Mean in kinds and any(averages.averages_in(each) for each in self.known(stated=True)):
            yield partial(averages.by_linearity, self)
        if depth > 1 and kinds & {Mean, Area}:
            yield partial(averages.by_outcomes, self)

    def _by_values(self, goal: Term, depth: int) -> bool:
        parts = {part for part in closed_parts(goal) if isinstance(part, Optimum)}
        equations = [each for each in self.known(stated=True) if each.op is Equal and each.args[0] in parts]
        equations = [each for each in equations if not parts & set(walk(each.args[1]))]
        return bool(equations) and self.by_substitution(goal, equations, depth)

    def directly(self, goal: Term, depth: int, *known: Term) -> bool:
        """Conclude from what has just become known."""
        from .facts import Facts

        self._stated += known
        if self.proof.theorem(goal) or not is_scalar_relation(goal):
            method = self._by_rewriting if goal.op is Equal else self._by_squares
            return bool(self.proof.theorem(goal) or method(goal, depth))
        facts = Facts(self, goal, depth)
        return facts.solve() or (facts.grow() and facts.solve())

    def state(self, formula: Term) -> None:
        """Let later goals rest on a known formula, as on a hypothesis."""
        self._stated.append(formula)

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
        prover = Prover(inner, samples, self.deadline)
        prover._outer, prover._left, prover.words = self, self._left, self.words
        prover._patterns, prover._tried, prover.asked = self._patterns, set(self._tried), self.asked
        return prover

    def _for_all(self, goal: Term, depth: int) -> bool:
        assert isinstance(goal, All)
        index, first, last, body = goal.variable, goal.first, goal.last, goal.body
        for fold in (part for part in closed_parts(body, *self._stated) if part.op in (Largest, Least)):
            if index not in fold.free and self.defined(extremes(fold), depth - 1):
                self.proof.extreme(fold, None)
        prover = self.within(first, last, index.name)
        inner = prover.proof
        body = substitute(body, {index: inner.range[0]})
        prover.samples.believe(body)
        return prover.establish(body, depth if prover.samples else 0) and bool(
            self.proof.generalize(inner, body)
        )

    def _by_definitions(self, goal: Term, depth: int, kept: set[Term]) -> bool:
        """Write out the gradients, and the symbols that a hypothesis defines."""
        if goal.op is Equal:
            for gradient, value in (goal.args, goal.args[::-1]):
                with contextlib.suppress(Refused):
                    if isinstance(gradient, Derivative) and all(
                        self.establish(c, depth - 1) for c in gradient.along().needs
                    ):
                        return bool(self.proof.differentiate(gradient, value))
        equations = []
        for gradient in (part for part in closed_parts(goal) if isinstance(part, Derivative)):
            value, needs = gradient_of(gradient)
            if all(self.establish(need, depth - 1) for need in needs) and self.defined(value, depth - 1):
                equations.append(self.proof.differentiate(gradient, value).formula)
        entrywise.tabulate(self)
        equations += [each for each in self._definitions() if each.args[0] in goal.free - kept]
        return bool(equations) and self.by_substitution(goal, equations, depth)

    def _definitions(self) -> list[Term]:
        tables = [each for each in self.known(stated=True) if each.op is Equal and each.args[1].op is Sum]
        equations = (
            each for each in dict.fromkeys([*self.proof.statement.hypotheses, *tables]) if each.op is Equal
        )
        return [
            each
            for each in equations
            if isinstance(name := each.args[0], Symbol) and not name.whole and name not in each.args[1].free
        ]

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

    def _by_arithmetic(self, goal: Term, depth: int) -> bool:
        from .facts import Facts  # z3 is slow to load

        facts, is_order = Facts(self, goal, depth), goal.op in (AtMost, Below, Equal)
        stages: list[Callable[[], object]] = [facts.solve]
        if goal.op is Equal:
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
                lambda: goal.op is AtMost and self._by_squares(goal, depth),
                lambda: sums.by_spectrum(self, goal, depth),
                lambda: entrywise.by_matrices(self, goal, depth),
                lambda: goal.op is AtMost and depth > 2 and functions.by_interpolation(self, goal, depth),
                lambda: goal.op is Equal and products.by_determinants(self, goal, depth),
                lambda: depth > 2 and entrywise.by_definitions(self, goal, depth),
                lambda: goal.op is AtMost and norms.by_operator_norm(self, goal, depth),
                lambda: is_order and norms.by_factors(self, goal, depth),
                lambda: is_order and norms.by_squaring(self, goal, depth),
            ]
            stages += [lambda: facts.grow() and facts.solve()] * (depth - 1)
        if depth > 1 and goal.op is Equal and any(part.binds for part in goal.args):
            halves = AtMost(*goal.args), AtMost(*goal.args[::-1])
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
        idle = idle_theorems(*self.proof.statement.conclusions, *self.known(stated=True), self.asked)
        names = (name for name in self.proof.lemmas if name not in idle)
        return [pattern for name in names for pattern in patterns(name, self.proof.lemmas[name])]

    def defining(self, own: Kind) -> set[Kind]:
        """The kinds in the lemmas that state what a function of this kind is, such as sin and cos for tan."""
        definitions = (
            each for each in self._patterns if each.formula.op is Equal and not each.lemma.hypotheses
        )
        return {other for each in definitions if _is_plain(each.formula.args[0], own) for other in each.kinds}

    def instances(
        self, bank: Mapping[Kind, list[Term]], kinds: set[Kind], wanted: Callable[[Term], bool]
    ) -> Iterator[Instance]:
        for pattern in self._patterns:
            if wanted(pattern.formula) and pattern.kinds <= kinds:
                self.spend(0)
                with contextlib.suppress(*_GIVING_UP):
                    found = Matcher(self.proof.normal, pattern).forward(bank)
                    yield from (each for each in found if self._is_likely(each))

    def _is_likely(self, instance: Instance) -> bool:
        parts = walk(instance.formula)
        if any(part.op in (SingularValue, Eigenvalue, Rank) and ONE in part.args[0].shape for part in parts):
            return False
        return instance.formula.free <= self.proof.symbols and all(map(self.samples.allow, instance.premises))

    def cite(self, instance: Instance, depth: int, goal: Term | None = None) -> bool:
        """Premises that are smaller than the goal cost no depth."""
        for premise in instance.premises:
            is_smaller = goal is not None and premise.nodes < goal.nodes and not is_scalar_relation(premise)
            if not self.establish(premise, max(depth + is_smaller, 0)):
                return False
        return self.defined(instance.formula, depth) and bool(self.proof.cite(*instance.arguments))

    def _bank(self, *terms: Term) -> dict[Kind, list[Term]]:
        bank: dict[Kind, list[Term]] = {}
        for term in closed_parts(*terms):
            bank.setdefault(kind(term), []).append(term)
        for formula in self.known():
            bank.setdefault(formula.op, []).append(formula)
        return bank

    def _by_lemma(self, goal: Term, depth: int) -> bool:
        bank, (low, high) = self._bank(goal), goal.args
        found: list[Instance] = []
        for pattern in (
            each
            for each in self._patterns
            if each.formula.op in (goal.op, Prec if goal.op is Preceq else None)
        ):
            wanted = pattern.formula.rebuilt(low, high)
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

    def rewriter(self, depth: int, *terms: Term, without: Collection[Term] = ()) -> Rewriter:
        """The known equations, and what lemmas say of the inverses and the like in them and in `terms`."""
        pending: dict[Term, Instance] = {}

        def establish(equation: Term) -> bool:
            if equation in pending and not self.proof.theorem(equation):
                return self.cite(pending[equation], depth - 1)
            return self.defined(equation, depth - 1) and bool(self.proof.theorem(equation))

        rewriter = Rewriter(self.words, self.proof, establish, partial(self.spend, REWRITE))
        known = [
            each
            for each in self.known()
            if each.op is Equal and not any(isinstance(p, Derivative) for p in each.args)
        ]
        known = [
            each for each in known if each in self.known(stated=True) or any(p.binds for p in walk(each))
        ]
        known = [each for each in known if each.free.isdisjoint(without)]
        bank = self._bank(*terms, *known)
        if set(bank) & {"inverse", PseudoInverse, "matrix power", "matrix exp", "matrix log"} or any(
            not e.args[0].scalar for e in known
        ):
            for instance in self.instances(bank, set(bank), lambda f: f.op is Equal and not f.args[0].scalar):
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
        """The definition of a symbol that is written out would only bring it back, so that comes last."""
        names = {each.args[0] for each in self._definitions() if not each.args[0].scalar} - goal.free
        plans = [names, set()] if names else [names]
        return any(
            self.rewriter(depth, *goal.args, without=each).prove(goal, (8, 25, 60, 100)[depth])
            for each in plans
        )

    def _by_coefficients(self, goal: Term, depth: int) -> bool:
        """Both sides are sums of the same products of matrices, with scalars that can be shown to agree."""
        words, shape = self.words, goal.args[0].shape
        scalars: dict[Word, Poly] = {}
        for (word, own), coefficient in words.poly(difference(*goal.args)).items():
            scalars.setdefault(word, {})[(), own] = coefficient
        equations = [Equal(words.term(poly, SCALAR), number(0)) for poly in scalars.values()]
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
        orders = [each for each in self.known(stated=True) if each.op in (Preceq, Prec)]
        bank = self._bank(goal, *orders)
        lemmas = self.instances(bank, set(bank), lambda formula: formula.op in (Preceq, Prec))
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
        bounds = [
            each for each in self.known(stated=True) if each.op in (AtMost, Below) and each.free & gap.free
        ]
        weights += [
            difference(*each.args[::-1])
            for each in bounds
            if any(isinstance(s.sort, Real) for s in each.free)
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
            needs = [positive(part[k]) for part in parts for k in (0, 2) if part[k].op is not Eye]
            identity = Equal(gap, sum_of_squares(parts, low))
            needs += [Equal(low, low.T), *conditions(identity)]
            is_ready = all(self.establish(need, depth - 1) for need in needs)
            if is_ready and (self.proof.theorem(identity) or rewriter.prove(identity, 30)):
                return bool(self.proof.squares(goal, parts))
        return False


def _is_plain(term: Term, own: Kind) -> bool:
    return kind(term) == own and all(isinstance(arg, Symbol) and arg.scalar for arg in term.args)


def _hole(position: int, like: Term) -> Term:
    return hole_at(position, like.shape, whole=like.whole)
