"""Theorems, and the rules that make them.

A proof is about one proposition. It takes the hypotheses as known, and that all that is written is defined.
Any other term must be shown to be defined before a rule accepts it. Rules find their premises among what is
known, up to the normal form, so a step can rest on nothing but the hypotheses, earlier steps and lemmas.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any

from ..operators import (
    All,
    And,
    Area,
    AtMost,
    Below,
    Derivative,
    Equal,
    Every,
    Exists,
    Extreme,
    Finite,
    In,
    Layers,
    Nonempty,
    Notion,
    Onward,
    Optimum,
    Or,
    Prec,
    Preceq,
    Prod,
    Quantifier,
    RealSpectrum,
    Relation,
    Sum,
    Unequal,
    eye,
    positive,
    total,
)
from ..operators.quantifiers import chosen, is_sure
from ..terms import (
    FORMULA,
    Lambda,
    Proposition,
    Size,
    Subset,
    Symbol,
    Term,
    Unreadable,
    conditions,
    fresh,
    integer,
    number,
    sizes_of,
    substitute,
    walk,
)
from ..terms.contexts import NoDerivative
from .formulas import (
    by_primitive,
    extremes,
    first_order,
    instantiation,
    limits,
    need,
    need_values,
    peeled,
    pointwise,
    spectral_equation,
    sum_of_squares,
    vanishing,
)
from .normal import Normalizer
from .polynomials import MAX_WORK, Refused

if TYPE_CHECKING:
    from .arithmetic import Arithmetic

RULES: dict[str, Callable[..., "Theorem"]] = {}


@dataclass(frozen=True, eq=False)
class Theorem:
    """A record of one step. A copy proves nothing: a proof consults only the theorems that it made itself."""

    formula: Term
    rule: str
    arguments: tuple[Any, ...]
    premises: Mapping["Theorem", bool]  # False for one that only shows a term to be defined
    proof: "Proof"


def _rule(method: Callable[..., Term]) -> Callable[..., Theorem]:
    """A rule returns a formula that follows, or raises. The formula becomes known if it is defined."""

    @wraps(method)
    def apply(proof: "Proof", *arguments: Any) -> Theorem:
        proof._used, left, proof.normal.work = {}, proof.normal.work, MAX_WORK
        try:
            formula = method(proof, *arguments)
            proof._admit(formula)
            return proof._learn(formula, method.__name__, arguments, proof._used)
        except (Unreadable, NoDerivative) as error:
            raise Refused(str(error.args[0])) from None
        finally:
            proof.normal.work = left

    RULES[method.__name__] = apply
    return apply


def _stronger(formula: Term) -> list[Term]:
    """The relations between the same sides that imply it."""
    if not isinstance(formula, Relation):
        return []
    left, right = formula.args
    if not left.scalar:
        return [Prec(left, right)] if isinstance(formula, Preceq) else []
    if isinstance(formula, Unequal):
        return [Below(left, right), Below(right, left)]
    return [Below(left, right), Equal(left, right)] if isinstance(formula, AtMost | Preceq) else []


class Proof:
    """`lemmas` are the statements that may be cited, by name: classical theorems and used claims."""

    def __init__(self, statement: Proposition, lemmas: Mapping[str, Proposition]) -> None:
        need(not statement.has_widths, "the kernel has no rules for widths that vary")
        self.statement, self.lemmas, self.symbols = statement, lemmas, set(statement.symbols)
        self.outer: Proof | None = None
        self.range: tuple[Any, ...] = ()  # in an inner proof, its index with the first and last value
        self.about: Every | None = None  # in one about real symbols, these with their premises
        self.supposed: Term | None = None  # in a step of an induction, what it is to prove of its index
        self.theorems: list[Theorem] = []
        self._known: dict[Hashable, Theorem] = {}
        self._used: dict[Theorem, bool] = {}
        facts = [*statement.domain, *statement.hypotheses]
        self._sizes = {
            size
            for part in walk(*facts, *statement.conclusions, *self.symbols)
            for size in sizes_of(part.sort)
        }
        ordered = {side for fact in facts if fact.op in (Preceq, Prec) for side in fact.args}
        mirrored = {
            a for fact in facts if fact.op is Equal for a, b in (fact.args, fact.args[::-1]) if b is a.T
        }
        natural = {s.name for s in self.symbols if s.whole and AtMost(number(1), s) in facts}
        binary: set[Term] = {s for s in self.symbols if isinstance(s.sort, Subset)}
        self.normal = Normalizer({*ordered, *mirrored} & self.symbols, natural, binary)
        for fact in facts:
            self._learn(fact, "hypothesis" if fact in statement.hypotheses else "domain")

    def inner(self, first: Term, last: Term, name: str = "i", claim: Lambda | None = None) -> "Proof":
        """A proof about a new whole number from `first` to `last`, for `generalize`.

        With a `claim` it is for `recur`, and knows that the claim is defined and holds for the number before.
        """
        need(first.whole and last.whole, "a range has whole numbers as its ends")
        self._used = {}
        self._admit(AtMost(first, last))
        index = fresh(integer(name), *self.symbols)
        inner = self._inside([index])
        inner.range = index, first, last
        for bound in (AtMost(first, index), AtMost(index, last)):
            inner._learn(bound, "range", (), self._used)
        if claim is not None:
            need(claim.variable.whole and claim.body.sort == FORMULA, "it is no claim about a whole number")
            inner.supposed = substitute(claim.body, {claim.variable: index})
            before = substitute(inner.supposed, {index: index - 1})
            self._refuse_foreign(claim)
            for fact in (*conditions(before), before):
                inner._learn(fact, "supposition" if fact is before else "domain")
        return inner

    def supposing(self, formula: Term) -> "Proof":
        """A proof about new real symbols that meet the premises of a “for all”, for `generalize`."""
        if not isinstance(formula, Every):
            raise Refused("it is not about all real values")
        self._used = {}
        self._refuse_foreign(formula)
        for condition in conditions(*formula.premises):
            need(condition.free.isdisjoint(formula.variables), "a premise may have no meaning")
            self._require(condition)
        variables = formula.renamed(*self.symbols)
        inner = self._inside(variables)
        inner.about = Every.over(variables, formula.premises_at(*variables), formula.body_at(*variables))
        for premise in inner.about.premises:
            inner._learn(premise, "range", (), self._used)
        return inner

    def _inside(self, variables: Sequence[Symbol]) -> "Proof":
        inner = object.__new__(Proof)
        vars(inner).update(
            vars(self), outer=self, range=(), about=None, supposed=None, theorems=[], _known={}
        )
        inner.symbols = self.symbols | set(variables)
        return inner

    def theorem(self, formula: Term) -> Theorem | None:
        """What makes a formula known, if anything does. The formula must be defined."""
        for key in map(self.key, [formula, *_stronger(formula)]):
            proof: Proof | None = self
            while proof:
                if key in proof._known:
                    return proof._known[key]
                proof = proof.outer
        args = formula.args
        if isinstance(formula, RealSpectrum) and (symmetric := self.theorem(Equal(args[0], args[0].T))):
            return self._learn(formula, "algebra", (formula,), {symmetric: True})
        if isinstance(formula, Relation) and self._is_settled(formula):
            return self._learn(formula, "algebra", (formula,), self._premises(formula))
        return None

    def _is_settled(self, relation: Relation) -> bool:
        """By the normal forms of its sides alone."""
        left, right = relation.args
        if isinstance(relation, Equal):
            return self.normal.equal(left, right)
        if not left.scalar:
            return False
        gap = self.normal.poly(right - left)
        value = gap.get((), 0)
        return set(gap) <= {()} and relation.holds_for((value > 0) - (value < 0))

    def _premises(self, formula: Term) -> dict[Theorem, bool]:
        found = [self.theorem(condition) for condition in conditions(formula)]
        need(all(found), "{} is not known to be defined", formula)
        return {theorem: False for theorem in found if theorem}

    def key(self, formula: Term) -> Hashable:
        op, args, key = formula.op, formula.args, self.normal.key
        if op in (And, Or):
            return op, frozenset(map(self.key, args))
        if isinstance(formula, Quantifier):
            names = [fresh(Symbol(f"#{k}", s.sort), *formula.free) for k, s in enumerate(formula.variables)]
            premises = frozenset(map(self.key, formula.premises_at(*names)))
            return op.__name__, *names, premises, self.key(formula.body_at(*names))
        if isinstance(formula, All | Onward):
            index = fresh(Symbol("#", formula.variable.sort), *formula.free)
            return op.__name__, *map(key, args[:-1]), index, self.key(formula.body_at(index))
        if op in (Equal, Unequal):
            return op, frozenset([key(args[0] - args[1]), key(args[1] - args[0])])
        if isinstance(formula, Relation) and args[0].scalar:
            return formula.strict, key(args[1] - args[0])
        return op, *map(self.normal.argument_key, args)

    def _learn(
        self,
        formula: Term,
        rule: str,
        arguments: tuple[Any, ...] = (),
        premises: Mapping[Theorem, bool] | None = None,
    ) -> Theorem:
        theorem = Theorem(formula, rule, arguments, dict(premises or {}), self)
        if (known := self._known.setdefault(self.key(formula), theorem)) is theorem:
            self.theorems.append(theorem)
        return known

    def _find(self, formula: Term, is_ground: bool = True) -> None:
        theorem = self.theorem(formula)
        need(theorem, "{} is not known", formula)
        if theorem:
            self._used[theorem] = self._used.get(theorem, False) or is_ground

    def _admit(self, *terms: Term) -> None:
        """Refuse a term that is not about this proof's symbols, or is not known to be defined."""
        self._refuse_foreign(*terms)
        for condition in conditions(*terms):
            self._find(condition, is_ground=False)

    def _refuse_foreign(self, *terms: Term) -> None:
        names = {name for size in self._sizes for name in size.names}
        for term in terms:
            need(term.free <= self.symbols, "{} has a foreign symbol", term)
        for part in walk(*terms):
            is_known = all(
                size in self._sizes or (self.normal.is_positive(size) and size.names <= names)
                for size in part.shape
            )
            need(is_known and not isinstance(part, Notion), "{} is foreign to the statement", part)
            need(not isinstance(part, Lambda) or part.variable.name not in names, "a size is bound")

    def _require(self, formula: Term) -> None:
        self._admit(formula)
        self._find(formula)

    @cached_property
    def solver(self) -> "Arithmetic":
        from .arithmetic import Arithmetic

        return self.outer.solver if self.outer else Arithmetic(self.normal)

    def release_solver(self) -> None:
        """Free z3's context, which holds 17 MB. A new one is made if it is needed again."""
        vars(self).pop("solver", None)

    @_rule
    def algebra(self, formula: Term) -> Term:
        """A formula that is known up to the normal form, or whose sides' normal forms settle it."""
        need(formula.sort == FORMULA, "it is not a formula")
        self._require(formula)
        return formula

    @_rule
    def rewrite(self, goal: Term, context: Term, equations: Sequence[tuple[Term, Term]]) -> Term:
        """a = b, where a − b is what `context` loses as each hole goes across its equation."""
        before, after = self._filled(context, equations)
        self._admit(goal, before, after)
        need(
            goal.op is Equal and self.normal.equal(goal.args[0] - goal.args[1], before - after),
            "the equations do not give it",
        )
        return goal

    @_rule
    def replace(self, context: Term, equations: Sequence[tuple[Term, Term]]) -> Term:
        """A formula that is known with the right sides of equations in its holes holds with the left ones."""
        before, after = self._filled(context, equations)
        need(context.sort == FORMULA, "it is not a formula")
        self._require(after)
        return before

    def _filled(self, context: Term, equations: Sequence[tuple[Term, Term]]) -> list[Term]:
        for hole, equation in equations:
            is_hole = (
                equation.op is Equal
                and isinstance(hole, Symbol)
                and hole.numeric
                and hole.shape == equation.args[0].shape
            )
            need(is_hole, "a hole does not fit")
            self._require(equation)
        return [substitute(context, {hole: each.args[side] for hole, each in equations}) for side in (0, 1)]

    @_rule
    def squares(self, goal: Term, parts: Sequence[tuple[Term, Term, Term]]) -> Term:
        """a ⪯ b or a ≤ b, where b − a is known to be Σ w qᵀGq, or its trace, with w ≥ 0 and G ⪰ 0."""
        need(goal.op in (AtMost, Preceq), "squares give only ≤ and ⪯")
        low, high = goal.args
        for weight, _, middle in parts:
            need(weight.scalar, "a weight is a scalar")
            self._require(positive(weight))
            if middle is not eye(middle.shape[0]):
                self._require(positive(middle))
        self._require(Equal(low, low.T))
        self._require(Equal(high - low, sum_of_squares(parts, low)))
        return goal

    @_rule
    def arithmetic(self, goal: Term, premises: Sequence[Term]) -> Term:
        """What z3 derives from known relations between scalars."""
        for premise in premises:
            self._require(premise)
        self._admit(goal)
        need(self.solver.implies(list(premises), goal), "z3 does not confirm it")
        return goal

    @_rule
    def cite(self, name: str, link: int, values: Mapping[str, Term], sizes: Mapping[str, Size]) -> Term:
        """One link of a lemma, at values for which it is defined and its hypotheses are known."""
        need(name in self.lemmas and not self.lemmas[name].has_widths, f"{name} cannot be cited")
        lemma = self.lemmas[name]
        at = instantiation(lemma, values, sizes)
        self._admit(*values.values())
        for premise in (*lemma.domain, *lemma.hypotheses):
            self._require(at(premise))
        return at(lemma.conclusions[link])

    @_rule
    def differentiate(self, derivative: Term, value: Term) -> Term:
        """A derivative equals `value`, if the chain rule applies and agrees with it in every direction."""
        if not isinstance(derivative, Derivative):
            raise Refused("it is not a derivative")
        equation = Equal(derivative, value)
        self._admit(equation)
        along = derivative.along(value, *self.symbols)
        for condition in along.needs:
            self._require(condition)
        agrees = self.normal.equal(along.change, derivative.paired(value, along.directions))
        need(agrees, "it is not the derivative")
        return equation

    @_rule
    def generalize(self, inner: "Proof", formula: Term) -> Term:
        """What an inner proof knows of its index, or of its real symbols, holds for all such values."""
        need(inner.outer is self and inner.supposed is None, "it is not an inner proof of this one")
        inner._used = {}
        inner._require(formula)
        self._used |= inner._used
        if inner.about:
            return Every.over(inner.about.variables, inner.about.premises, formula)
        index, first, last = inner.range
        return All.over(index, first, last, formula)

    @_rule
    def recur(self, step: "Proof") -> Term:
        """Induction: what holds just before a range, and passes to each number in it, holds at its end."""
        if step.outer is not self or step.supposed is None:
            raise Refused("it is not a step of an induction in this proof")
        index, first, last = step.range
        self._require(AtMost(first - 1, last))
        self._require(substitute(step.supposed, {index: first - 1}))
        step._used = {}
        step._require(step.supposed)
        self._used |= step._used
        return substitute(step.supposed, {index: last})

    @_rule
    def specialize(self, formula: Term, *values: Term) -> Term:
        if not isinstance(formula, All | Onward | Every):
            raise Refused("it is not about all values")
        need_values(formula, values)
        self._require(formula)
        self._admit(*values)
        need(
            not is_sure(formula) or formula.free.isdisjoint(values),
            "two draws are almost surely not one outcome",
        )
        for bound in limits(formula, *values):
            self._require(bound)
        return formula.body_at(*values)

    @_rule
    def exhibit(self, formula: Term, *values: Term) -> Term:
        """There are values with some properties, if these have them."""
        if not isinstance(formula, Exists):
            raise Refused("it does not say that a value exists")
        need_values(formula, values)
        self._admit(*values)
        for fact in formula.facts_at(*values):
            self._require(fact)
        return formula

    @_rule
    def choose(self, formula: Term, position: int) -> Term:
        """The values that are chosen, of those that exist, have each of their properties."""
        if not isinstance(formula, Exists):
            raise Refused("it does not say that a value exists")
        self._require(formula)
        return formula.facts_at(*chosen(formula))[position]

    @_rule
    def finite(self, optimum: Term, member: Term | None) -> Term:
        """An optimum over a finite set that is not empty, or has a known member, is attained."""
        if not isinstance(optimum, Optimum) or not optimum.ground:
            raise Refused("it is not an optimum over a set")
        self._require(Finite(optimum.ground))
        self._require(In(member, optimum.ground) if member else Nonempty(optimum.ground))
        return optimum.attainment

    @_rule
    def optimality(self, least: Term, rough: Sequence[int]) -> Term:
        """The condition of the first order at a minimizer, which `first_order` states."""
        needs, formula = first_order(least, rough)
        for condition in needs:
            self._require(condition)
        return formula

    @_rule
    def average(self, average: Term, is_zero: bool) -> Term:
        """A mean or an integral of what is zero is zero, and one of what is not negative is not negative."""
        each, formula = vanishing(average) if is_zero else pointwise(average)
        self._require(each)
        if isinstance(average, Area) and not is_zero:
            self._require(AtMost(*average.args[:2]))
        return formula

    @_rule
    def integrate(self, area: Term, primitive: Term) -> Term:
        """The fundamental theorem of calculus."""
        needs, equation = by_primitive(area, primitive)
        for condition in needs:
            self._require(condition)
        return equation

    @_rule
    def induct(self, formula: Term, sums: Sequence[tuple[Term, Sum]], bound: Term) -> Term:
        """A relation of each term to G(i) − G(i − 1) adds up to one of the sum to G(last) − G(first − 1).

        `formula` says the former for all i, `sums` lists each factor c of Σ c·S with its sum S, and `bound`
        is G(i). If the sums start one step before the formula does, that term is the base of the induction.
        """
        if not isinstance(formula, All) or not isinstance(formula.body, Equal | AtMost | Below | Preceq):
            raise Refused("it is not a step")
        index, first, last, step = formula.variable, formula.first, formula.last, formula.body
        need(all(fold.op is Sum for _, fold in sums), "it is not a sum")
        (start,) = {fold.first for _, fold in sums}
        has_base = start is not first
        need(not has_base or self.normal.equal(start + 1, first), "the sums start elsewhere")
        for factor, fold in sums:
            need(fold.last is last, "the sums differ in range")
            need(index not in factor.free | fold.free, "the index is not new")

        def term(at: Term) -> Term:
            return total([factor * fold.body_at(at) for factor, fold in sums])

        rise = bound - substitute(bound, {index: index - 1})
        self._require(All.over(index, first, last, type(step)(term(index), rise)))
        if step.op is Below or index in bound.free or has_base:
            self._require(AtMost(first if step.op is Below else first - 1, last))
        ends = substitute(bound, {index: last}) - substitute(bound, {index: first - 1})
        whole = total([factor * fold for factor, fold in sums])
        if has_base and step.op is Preceq:
            self._require(Equal(term(start), term(start).T))
        return type(step)(whole, ends + term(start) if has_base else ends)

    @_rule
    def peel(self, fold: Term, empty: bool) -> Term:
        """A sum or a product is empty, or else is its earlier terms with its last."""
        if not isinstance(fold, Sum | Prod | Layers):
            raise Refused("it is not a sum or a product")
        self._require(Below(fold.last, fold.first) if empty else AtMost(fold.first, fold.last))
        return peeled(fold, empty=empty)

    @_rule
    def extreme(self, fold: Term, bound: Term | None) -> Term:
        """A largest value is below a `bound` on all values, and above each value; likewise a least one."""
        each = extremes(fold, bound)
        if bound is None:
            return each
        self._admit(fold, bound)
        self._require(each)
        assert isinstance(fold, Extreme | Optimum)
        return AtMost(fold, bound) if fold.direction > 0 else AtMost(bound, fold)

    @_rule
    def diagonalize(self, matrix: Term, hole: Term, function: Term, measure: str) -> Term:
        """The spectral theorem: the eigenvalues of f(S) are the f(λ_i(S)), for a symmetric S."""
        self._require(Equal(matrix, matrix.T))
        return spectral_equation(matrix, hole, function, measure)
