"""Theorems, and the rules that make them.

A proof is about one statement. It takes the hypotheses as known, and that all that is written is defined.
Any other term must be shown to be defined before a rule accepts it. Rules find their premises among what is
known, up to the normal form, so a step can rest on nothing but the hypotheses, earlier steps and lemmas.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import TYPE_CHECKING, Any

from ..language import Statement
from ..language.calculus import NoDerivative, differential
from ..language.dependence import parameters_in, unaveraged
from ..language.domains import conditions, positive
from ..language.sizes import SCALAR, Size
from ..language.terms import (
    FORMULAS,
    Term,
    Unreadable,
    eye,
    fresh,
    integer,
    is_whole,
    make,
    number,
    size_term,
    substitute,
    total,
    walk,
    zero,
)
from .normal import Normalizer
from .polynomials import MAX_WORK, Refused, added

if TYPE_CHECKING:
    from .arithmetic import Arithmetic

RULES: dict[str, Callable[..., "Theorem"]] = {}
_STRONGER = {"<=": ("<", "="), "!=": ("<",), "preceq": ("prec",)}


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


def _need(condition: object, problem: str, *terms: Term) -> None:
    if not condition:
        raise Refused(problem.format(*terms) if terms else problem)


class Proof:
    """`lemmas` are the statements that may be cited, by name: classical theorems and used claims."""

    def __init__(self, statement: Statement, lemmas: Mapping[str, Statement]) -> None:
        self.statement, self.lemmas, self.symbols = statement, lemmas, set(statement.symbols)
        self.outer: Proof | None = None
        self.range: tuple[Term, ...] = ()  # in an inner proof, its index with the first and last value
        self.theorems: list[Theorem] = []
        self._known: dict[Hashable, Theorem] = {}
        self._used: dict[Theorem, bool] = {}
        facts = [*statement.domain, *statement.hypotheses]
        self._sizes = {
            size for part in walk(*facts, *statement.conclusions, *self.symbols) for size in part.shape
        }
        ordered = {side for fact in facts if fact.op in ("preceq", "prec") for side in fact.args}
        mirrored = {
            a for fact in facts if fact.op == "=" for a, b in (fact.args, fact.args[::-1]) if b is a.T
        }
        natural = {
            s.name for s in self.symbols if s.data[1] == "integer" and make("<=", number(1), s) in facts
        }
        self.normal = Normalizer(statement.laws, (ordered | mirrored) & self.symbols, natural)
        for fact in facts:
            self._learn(fact, "hypothesis" if fact in statement.hypotheses else "domain")

    def inner(self, first: Term, last: Term, name: str = "i") -> "Proof":
        """A proof about a new whole number from `first` to `last`, for `generalize`."""
        self._used = {}
        self._admit(make("<=", first, last))
        inner = object.__new__(Proof)
        index = fresh(integer(name), *self.symbols, *self.statement.laws)
        vars(inner).update(vars(self), outer=self, range=(index, first, last), theorems=[], _known={})
        inner.symbols = self.symbols | {index}
        for bound in (make("<=", first, index), make("<=", index, last)):
            inner._learn(bound, "range", (), self._used)
        return inner

    def theorem(self, formula: Term) -> Theorem | None:
        """What makes a formula known, if anything does. The formula must be defined."""
        op, args = formula.op, formula.args
        op = {"preceq": "<=", "prec": "<"}.get(op, op) if args[0].scalar else op
        forms = [
            formula,
            *(make(other, *args) for other in _STRONGER.get(op, ()) if other != "<" or args[0].scalar),
        ]
        forms += [make("<", *args[::-1])] if op == "!=" and args[0].scalar else []
        for key in map(self.key, forms):
            proof: Proof | None = self
            while proof:
                if key in proof._known:
                    return proof._known[key]
                proof = proof.outer
        if op == "=" and self.normal.equal(*args):
            return self._learn(formula, "algebra", (formula,), self._premises(formula))
        if op == "real" and (symmetric := self.theorem(make("=", args[0], args[0].T))):
            return self._learn(formula, "algebra", (formula,), {symmetric: True})
        if op in ("<=", "<", "!=") and args[0].scalar:
            gap = self.normal.poly(args[1] - args[0])
            value = gap.get((), 0)
            if set(gap) <= {()} and {"<=": value >= 0, "<": value > 0, "!=": value != 0}[op]:
                return self._learn(formula, "algebra", (formula,), self._premises(formula))
        return None

    def _premises(self, formula: Term) -> dict[Theorem, bool]:
        found = [self.theorem(condition) for condition in conditions(formula)]
        _need(all(found), "{} is not known to be defined", formula)
        return {theorem: False for theorem in found if theorem}

    def key(self, formula: Term) -> Hashable:
        op, args, key = formula.op, formula.args, self.normal.key
        if op in ("and", "or"):
            return op, frozenset(map(self.key, args))
        if op == "all":
            index = fresh(integer("#"), *formula.free)
            return op, key(args[1]), key(args[2]), index, self.key(substitute(args[3], {args[0]: index}))
        if op in ("=", "!="):
            return op, frozenset([key(args[0] - args[1]), key(args[1] - args[0])])
        if op != "real" and args[0].scalar:
            return op in ("<", "prec"), key(args[1] - args[0])
        return op, *map(key, args)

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
        _need(theorem, "{} is not known", formula)
        if theorem:
            self._used[theorem] = self._used.get(theorem, False) or is_ground

    def _admit(self, *terms: Term) -> None:
        """Refuse a term that is not about this proof's symbols, or is not known to be defined."""
        laws, names = self.statement.laws, {name for size in self._sizes for name in size.names}
        for term in terms:
            _need(
                term.free <= {*self.symbols, *laws} and not unaveraged(term, laws),
                "{} has a foreign symbol",
                term,
            )
        for part in walk(*terms):
            fits = all(
                size in self._sizes or (self.normal.is_positive(size) and size.names <= names)
                for size in part.shape
            )
            _need(fits and part.op not in ("named", "size", "law"), "{} is foreign to the statement", part)
            _need(
                not part.binds or not (part.args[0].name in names or part.args[0] in laws),
                "a size or a random symbol is bound",
            )
            if part.binds and (hidden := parameters_in(part.args[part.body], laws)):
                # Substitution does not see into laws, so nothing may be renamed or bound in one's parameters.
                is_gradient = part.op == "gradient" and part.args[2] is part.args[0]
                moved = {part.args[0], *(part.args[2].free if part.op == "gradient" else ())}
                _need(is_gradient or hidden.isdisjoint(moved), "a law's parameter is bound")
        for condition in conditions(*terms):
            if condition.free.isdisjoint(laws) or not unaveraged(condition, laws):
                self._find(condition, is_ground=False)
            else:
                _need(
                    condition in conditions(*self.statement.conclusions, *self.statement.hypotheses),
                    "{} is not known",
                    condition,
                )

    def _require(self, formula: Term) -> None:
        self._admit(formula)
        self._find(formula)

    @cached_property
    def solver(self) -> "Arithmetic":
        from .arithmetic import Arithmetic

        return self.outer.solver if self.outer else Arithmetic(self.normal)

    @_rule
    def algebra(self, formula: Term) -> Term:
        """A formula that is known up to the normal form, or whose sides' normal forms settle it."""
        _need(formula.op in FORMULAS, "it is not a formula")
        self._require(formula)
        return formula

    @_rule
    def rewrite(self, goal: Term, context: Term, equations: Sequence[tuple[Term, Term]]) -> Term:
        """a = b, where a − b is what `context` loses as each hole goes across its equation."""
        before, after = self._filled(context, equations)
        self._admit(goal, before, after)
        _need(
            goal.op == "=" and self.normal.equal(goal.args[0] - goal.args[1], before - after),
            "the equations do not give it",
        )
        return goal

    @_rule
    def replace(self, context: Term, equations: Sequence[tuple[Term, Term]]) -> Term:
        """A formula that is known with the right sides of equations in its holes holds with the left ones."""
        before, after = self._filled(context, equations)
        _need(context.op in FORMULAS, "it is not a formula")
        self._require(after)
        return before

    def _refuse_gradients(self, *terms: Term) -> None:
        """A mean that was put inside a gradient would start to vary, through its law."""
        is_safe = not self.statement.laws or all(part.op != "gradient" for part in walk(*terms))
        _need(is_safe, "nothing can be put inside a gradient where there are laws")

    def _filled(self, context: Term, equations: Sequence[tuple[Term, Term]]) -> list[Term]:
        self._refuse_gradients(context)
        for hole, equation in equations:
            fits = equation.op == "=" and hole.op == "symbol" and hole.shape == equation.args[0].shape
            _need(fits, "a hole does not fit")
            self._require(equation)
        return [substitute(context, {hole: each.args[side] for hole, each in equations}) for side in (0, 1)]

    @_rule
    def squares(self, goal: Term, parts: Sequence[tuple[Term, Term, Term]]) -> Term:
        """a ⪯ b or a ≤ b, where b − a is known to be Σ w qᵀGq, or its trace, with w ≥ 0 and G ⪰ 0."""
        _need(goal.op in ("<=", "preceq"), "squares give only ≤ and ⪯")
        low, high = goal.args
        for weight, _, middle in parts:
            _need(weight.scalar, "a weight is a scalar")
            self._require(positive(weight))
            if middle is not eye(middle.shape[0]):
                self._require(positive(middle))
        self._require(make("=", low, low.T))
        self._require(make("=", high - low, sum_of_squares(parts, low)))
        return goal

    @_rule
    def arithmetic(self, goal: Term, premises: Sequence[Term]) -> Term:
        """What z3 derives from known relations between scalars."""
        for premise in premises:
            self._require(premise)
        self._admit(goal)
        _need(self.solver.implies(list(premises), goal), "z3 does not confirm it")
        return goal

    @_rule
    def cite(self, name: str, link: int, values: Mapping[str, Term], sizes: Mapping[str, Size]) -> Term:
        """One link of a lemma, at values for which it is defined and its hypotheses are known."""
        _need(name in self.lemmas and not self.lemmas[name].laws, f"{name} cannot be cited")
        lemma = self.lemmas[name]
        self._refuse_gradients(*lemma.conclusions, *lemma.hypotheses)
        at = instantiation(lemma, values, sizes)
        self._admit(*values.values())
        for premise in (*lemma.domain, *lemma.hypotheses):
            self._require(at(premise))
        return at(lemma.conclusions[link])

    @_rule
    def differentiate(self, gradient: Term, value: Term) -> Term:
        """A gradient equals `value`, if the chain rule applies and gives ⟨value, D⟩ in every direction D."""
        _need(gradient.op == "gradient", "it is not a gradient")
        self._admit(gradient, value)
        variable, body, point = gradient.args
        if any(
            variable in law.free for law in self.statement.laws.values()
        ):  # the chain rule is not for laws
            is_plain = variable.scalar and point is variable and all(part.op != "rank" for part in walk(body))
            _need(is_plain, "a law varies")
            slope = self.normal.slope(self.normal.poly(body), variable)
            _need(self.normal.is_zero(added([slope, self.normal.poly(-value)])), "it is not the derivative")
            return make("=", gradient, value)
        direction, change, needs = differential(gradient)
        for need in needs:
            self._require(need)
        new = fresh(direction, direction, *self.symbols, *self.statement.laws)
        _need(
            self.normal.equal(substitute(change, {direction: new}), make("inner", value, new)),
            "it is not the gradient",
        )
        return make("=", gradient, value)

    @_rule
    def generalize(self, inner: "Proof", formula: Term) -> Term:
        """What an inner proof knows of its index holds for the whole range."""
        _need(inner.outer is self, "it is not an inner proof of this one")
        inner._used = {}
        inner._require(formula)
        self._used |= inner._used
        return make("all", *inner.range, formula)

    @_rule
    def specialize(self, formula: Term, value: Term) -> Term:
        _need(formula.op == "all" and is_whole(value), "it is not about all values of an index")
        self._require(formula)
        index, first, last, body = formula.args
        self._require(make("<=", first, value))
        self._require(make("<=", value, last))
        return substitute(body, {index: value})

    @_rule
    def induct(self, formula: Term, sums: Sequence[tuple[Term, Term]], bound: Term) -> Term:
        """A relation of each term to G(i) − G(i − 1) adds up to one of the sum to G(last) − G(first − 1).

        `formula` says the former for all i, `sums` lists each scalar c of Σ c·S with its sum S, and `bound`
        is G(i). If the sums start one step before the formula does, that term is the base of the induction.
        """
        _need(formula.op == "all" and formula.args[3].op in ("=", "<=", "<", "preceq"), "it is not a step")
        index, first, last, step = formula.args
        (start,) = {fold.args[1] for _, fold in sums}
        has_base = start is not first
        _need(not has_base or self.normal.equal(start + 1, first), "the sums start elsewhere")
        for factor, fold in sums:
            _need(fold.op == "sum" and fold.args[2] is last and factor.scalar, "the sums differ in range")
            _need(index not in factor.free | fold.free, "the index is not new")

        def term(at: Term) -> Term:
            return total([factor * substitute(fold.args[3], {fold.args[0]: at}) for factor, fold in sums])

        rise = bound - substitute(bound, {index: index - 1})
        self._require(make("all", index, first, last, make(step.op, term(index), rise)))
        if step.op == "<" or index in bound.free or has_base:
            self._require(make("<=", first if step.op == "<" else first - 1, last))
        ends = substitute(bound, {index: last}) - substitute(bound, {index: first - 1})
        whole = total([factor * fold for factor, fold in sums])
        if has_base and step.op == "preceq":
            self._require(make("=", term(start), term(start).T))
        return make(step.op, whole, ends + term(start) if has_base else ends)

    @_rule
    def peel(self, fold: Term, empty: bool) -> Term:
        """A sum or a product is empty, or else is its earlier terms with its last."""
        _need(fold.op in ("sum", "product"), "it is not a sum or a product")
        index, first, last, body = fold.args
        self._require(make("<", last, first) if empty else make("<=", first, last))
        if empty:
            return make("=", fold, zero(fold.shape) if fold.op == "sum" else eye(fold.shape[0]))
        parts = make(fold.op, index, first, last - 1, body), substitute(body, {index: last})
        return make("=", fold, make("add" if fold.op == "sum" else "mul", *parts))

    @_rule
    def extreme(self, fold: Term, bound: Term | None) -> Term:
        """A largest value is below a `bound` on all values, and above each value; likewise a least one."""
        each = extremes(fold, bound)
        if bound is None:
            return each
        self._require(each)
        return make("<=", *(fold, bound)[:: 1 if fold.op == "largest" else -1])

    @_rule
    def diagonalize(self, matrix: Term, hole: Term, function: Term, measure: str) -> Term:
        """The spectral theorem: the eigenvalues of f(S) are the f(λ_i(S)), for a symmetric S."""
        self._require(make("=", matrix, matrix.T))
        return spectral_equation(matrix, hole, function, measure)


def extremes(fold: Term, bound: Term | None = None) -> Term:
    """That all values are below a bound, or else below the largest one; likewise above the least."""
    _need(fold.op in ("largest", "least"), "it is not a largest or least value")
    index = fresh(fold.args[0], *fold.free, *(bound.free if bound else ()))
    sides = substitute(fold.args[3], {fold.args[0]: index}), bound or fold
    return make("all", index, *fold.args[1:3], make("<=", *sides[:: 1 if fold.op == "largest" else -1]))


def spectral_equation(matrix: Term, hole: Term, function: Term, measure: str) -> Term:
    _need(
        hole.op == "symbol" and hole.shape == matrix.shape == function.shape != SCALAR,
        "the hole does not fit",
    )
    index, size = fresh(integer("i"), matrix, function), size_term(matrix.shape[0])
    value = _at_eigenvalue(function, hole, make("eigen", matrix, index))
    whole = substitute(function, {hole: matrix})
    measures = {
        "sum": (make("trace", whole), "sum", value),
        "largest": (make("eigen", whole, number(1)), "largest", value),
        "least": (make("eigen", whole, size), "least", value),
        "norm": (make("norm", whole, data="2"), "largest", make("abs", value)),
    }
    _need(measure in measures, "no such measure")
    left, op, body = measures[measure]
    return make("=", left, make(op, index, number(1), size, body))


def _at_eigenvalue(function: Term, hole: Term, value: Term) -> Term:
    """A function of one matrix, as a function of one of its eigenvalues."""
    if function.scalar:
        _need(hole not in function.free, "a scalar in it depends on the hole")
        return function
    if function is hole or function.op in ("eye", "zero"):
        return value if function is hole else number(function.op == "eye")
    _need(
        function.op in ("add", "neg", "mul", "div", "pow", "exp", "log"), "it is not a function of the matrix"
    )
    _need(
        all(arg.scalar or arg.shape == hole.shape for arg in function.args),
        "it is not a function of the matrix",
    )
    return make(function.op, *(_at_eigenvalue(arg, hole, value) for arg in function.args))


def sum_of_squares(parts: Sequence[tuple[Term, Term, Term]], like: Term) -> Term:
    terms = []
    for weight, q, middle in parts:
        square = q.T * q if middle is eye(middle.shape[0]) else q.T * middle * q
        square = make("trace", square) if like.scalar and not square.scalar else square
        terms.append(square if weight is number(1) else weight * square)
    return total(terms, like.shape)


def instantiation(
    lemma: Statement, values: Mapping[str, Term], sizes: Mapping[str, Size]
) -> Callable[[Term], Term]:
    """Puts a size for each of a lemma's sizes, and a term of its shape and kind for each other symbol."""
    names = {
        name
        for part in walk(*lemma.conclusions, *lemma.hypotheses, *lemma.symbols)
        for size in part.shape
        for name in size.names
    }
    _need(
        set(sizes) == names and set(values) == {s.name for s in lemma.symbols} - names,
        "a symbol lacks its value",
    )
    chosen = {s: values[s.name] for s in lemma.symbols if s.name in values}
    for s, value in chosen.items():
        is_function = value.op == "symbol" and value.data[1] == "function"
        fits = (
            value.shape == (s.shape[0].replace(sizes), s.shape[1].replace(sizes)) and value.op not in FORMULAS
        )
        _need(
            fits and (s.data[1] != "integer" or is_whole(value)) and is_function == (s.data[1] == "function"),
            "{} cannot be {}",
            value,
            s,
        )
    return lambda term: substitute(term, chosen, sizes)
