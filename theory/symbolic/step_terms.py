"""The expressions of one step as terms, in one case of its `Piecewise` expressions. Trusted code.

Terms are real. A symbol that may be complex is let into an equation all the same, as long as both sides are
analytic in it: by the identity theorem, what holds at its real values then holds at all. Whatever is not
analytic in such a symbol, or is not in the language, becomes a function of which nothing is known.

The root and the logarithm of ax + b, for numbers a > 0 and b, are analytic off a ray to the left, and
continuous up to it from above. So for such an x, it is enough that the equation holds at its large values.
"""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import reduce
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.integrals.transforms import IntegralTransform
from sympy.logic.boolalg import BooleanAtom
from sympy.matrices.expressions.hadamard import HadamardPower
from sympy.matrices.expressions.matexpr import MatrixElement

from .. import operators as op
from ..kernel.normal import MAX_EXPANDED_POWER
from ..terms import (
    INTEGER,
    ONE,
    REAL,
    Distribution,
    Map,
    Real,
    Size,
    Sort,
    Symbol,
    Term,
    Unreadable,
    number,
    size_term,
    walk,
)
from . import symbols as ours
from .numbers import Numbers, rising_in
from .reading import MatrixDerivative
from .to_terms import FUNCTIONS, Translator, foreign, known_sign, relation, tidy

TRUE, FALSE = op.Equal(number(0), number(0)), op.Below(number(0), number(0))
_OF_PI = (  # the library knows nothing of it
    op.Below(number(3), op.Pi()),
    op.Below(op.Pi(), number(4)),
    op.Equal(op.Sin(op.Pi()), number(0)),
    op.Equal(op.Cos(op.Pi()), number(-1)),
    op.Equal(op.Sin(op.Pi() / 2), number(1)),
    op.Equal(op.Cos(op.Pi() / 2), number(0)),
)
_OPPOSITE = {"==": "!=", "!=": "==", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}
_MEROMORPHIC = (sp.exp, sp.sin, sp.cos, sp.tan, sp.sinh, sp.cosh, sp.tanh)
_QUOTIENTS = {
    sp.cot: lambda x: (sp.cos(x), sp.sin(x)),
    sp.sec: lambda x: (1, sp.cos(x)),
    sp.csc: lambda x: (1, sp.sin(x)),
}
_UNNAMED = (sp.Identity, sp.OneMatrix, sp.ZeroMatrix, sp.FunctionMatrix)
_WITH_SLOPE = (sp.Pow, sp.log, sp.atan, sp.asin, sp.acos, sp.asinh, sp.erf)
_MAX_WRITTEN_OUT = 100  # terms of a sum or a product between numbers
_MAX_LISTED = 16  # entries of a matrix of stated size


class StepTranslator(Translator):
    """`answers` says of each condition of a `Piecewise` in turn whether it holds. Later ones do."""

    def __init__(self, numbers: Numbers, answers: Sequence[bool]) -> None:
        super().__init__()
        self.numbers, self._answers = numbers, iter(answers)
        self.symbols: dict[Symbol, Any] = {}  # the free ones, with what they stand for
        self.assumed: list[Term] = []  # what their declarations say
        self.signs: dict[Term, Term] = {}  # what is known of the sign of a function's value, or of (−1)ᵏ
        self.case: dict[Term, bool] = {}  # each condition that was met, and whether it holds
        self.lacks_value = False  # no branch of some `Piecewise` applies in this case
        self._complex: set[Symbol] = set()
        self._bound: set[Symbol] = set()
        self._ranges: dict[Term, list[Term]] = {}
        self._unknown: dict[Hashable, Symbol] = {}
        self._smooth: set[Term] = set()  # sympy's undefined functions, which have the derivatives written
        self._varying: list[tuple[Any, Symbol, Term]] = []  # of each open derivative: symbol, variable, point
        self._depth = 0  # of open sums and products
        self._count = 0

    def is_complex(self, *terms: Term) -> bool:
        return any(term.free & self._complex for term in terms)

    def _need_real(self, *terms: Term) -> None:
        if self.is_complex(*terms):
            raise Unreadable("it has a value that may not be real")

    def term(self, expression: Any) -> Term:
        if expression is sp.pi:
            self.assumed += _OF_PI
        if isinstance(expression, ours.Inner | ours.SquaredNorm):
            for symbol in expression.free_symbols:
                if symbol in self.numbers.continued or (symbol.is_complex and not symbol.is_real):
                    raise Unreadable("it has a norm or an inner product of a matrix that may not be real")
        return super().term(expression)

    # Formulas

    def formula(self, expression: Any, *, holds: bool = True) -> Term:
        """Of real numbers, and without negations."""
        if isinstance(expression, BooleanAtom):
            return TRUE if bool(expression) == holds else FALSE
        if isinstance(expression, sp.Rel):
            sides = self.term(expression.lhs), self.term(expression.rhs)
            self._need_real(*sides)
            return relation(expression.rel_op if holds else _OPPOSITE[expression.rel_op], *sides)
        if isinstance(expression, sp.Not):
            return self.formula(expression.args[0], holds=not holds)
        if isinstance(expression, sp.And | sp.Or):
            connective = op.And if isinstance(expression, sp.And) == holds else op.Or
            return connective(*(self.formula(part, holds=holds) for part in expression.args))
        if isinstance(expression, sp.Implies | sp.Equivalent | sp.Xor | sp.ITE):
            return self.formula(expression.to_nnf(simplify=False), holds=holds)
        raise foreign(expression)

    def _by_cases(self, expression: sp.Piecewise) -> Term:
        """The branch of this case. Conditions on a bound symbol stay in the term."""
        for position, (value, condition) in enumerate(expression.args):
            if condition is sp.true:
                return self.term(value)
            test = self.formula(condition)
            if test.free & self._bound:
                rows = [self._row(*pair) for pair in expression.args[position:]]
                return op.Cases(*(part for row in rows for part in row))
            if test not in self.case:
                self.case[test] = next(self._answers, True)
            if self.case[test]:
                return self.term(value)
        self.lacks_value = True
        return number(0)

    def _row(self, value: Any, condition: Any) -> list[Term]:
        return [self.term(value)] if condition is sp.true else [self.term(value), self.formula(condition)]

    # Symbols

    def _new(self, like: Any, sort: Sort) -> Symbol:
        """Names are never shown, so a count makes them differ."""
        self._count += 1
        return Symbol("".join(filter(str.isalpha, str(like))) + f"_{{{self._count}}}", sort)

    def _free(self, like: Any, sort: Sort) -> Symbol:
        self.symbols[symbol := self._new(like, sort)] = like
        return symbol

    def variable(self, symbol: Any, sort: Sort) -> Symbol:
        self._bound.add(variable := self._new(symbol.name, sort))
        return variable

    def declared(self, symbol: Any) -> Term:
        x = self.meanings[symbol] = self._matrix(symbol) if symbol.is_Matrix else self._scalar(symbol)
        return x

    def _scalar(self, symbol: sp.Symbol) -> Symbol:
        if not symbol.is_commutative or symbol.is_finite is False:
            raise Unreadable(f"{symbol} is not a number")
        x = self._free(symbol, INTEGER if self.numbers.is_whole(symbol) else REAL)
        sign = ">" if symbol in self.numbers.sizes else known_sign(symbol)
        if symbol in self.numbers.continued:
            self._complex.add(x)
            self.assumed.append(op.Below(self.term(self.numbers.continued[symbol]), x))
        elif not self.numbers.is_real(symbol):
            self._complex.add(x)
        elif x.whole and sign == ">":
            self.assumed.append(op.AtMost(number(1), x))
        elif sign:
            self.assumed.append(relation(sign, x, number(0)))
        return x

    def _matrix(self, symbol: sp.MatrixSymbol) -> Term:
        """A random vector that no mean binds is any vector."""
        rows, columns = shape = self.size(symbol.rows), self.size(symbol.cols)
        is_small = not (rows * columns).names and (rows * columns).value({}) <= _MAX_LISTED
        if is_small and self.numbers.has_entries and type(symbol) in (sp.MatrixSymbol, ours.Symmetric):
            return self._listed(symbol)
        x = self._free(symbol, Real(shape))
        if isinstance(symbol, ours.Symmetric):
            self.assumed.append(op.Equal(x, x.T))
        if isinstance(symbol, ours.Orthonormal):
            self.assumed.append(op.Equal(x.T * x, op.eye(columns)))
            if rows == columns:
                self.assumed.append(op.Equal(x * x.T, op.eye(rows)))
        return x

    def _listed(self, symbol: sp.MatrixSymbol) -> Term:
        """With a symbol for each entry."""
        rows = [[self._free(symbol[i, j], REAL) for j in range(symbol.cols)] for i in range(symbol.rows)]
        if isinstance(symbol, ours.Symmetric):
            rows = [[rows[min(i, j)][max(i, j)] for j in range(len(rows))] for i in range(len(rows))]
        return op.Block.of(rows)

    def entry(self, whole: Term, row: Term, column: Term) -> Term:
        picks = [_pick(size, place) for size, place in zip(whole.shape, (row, column), strict=True)]
        if picks[0] and picks[1] and any(part.op is op.Block for part in walk(whole)):
            return picks[0].T * whole * picks[1]
        for size, place in zip(whole.shape, (row, column), strict=True):
            self._ranges.setdefault(place, [number(1), size_term(size)])
        return super().entry(whole, row, column)

    def size(self, size: Any) -> Size:
        size = sp.sympify(size)
        found = self.term(size).as_size()
        is_free = all(self.meanings.get(symbol) in self.symbols for symbol in size.free_symbols)
        if found is None or not is_free or not (found.names or found.value({}) > 0):
            raise Unreadable(f"“{size}” is not a size, such as 3, n, m + n or mn")
        if found.names:
            self.assumed.append(op.AtMost(number(1), size_term(found)))
        return found

    def _is_size(self, size: Any) -> bool:
        """Whether it is known to be at least 1."""
        return bool(size.is_positive) or op.AtMost(number(1), tidy(self.term(size))) in self.assumed

    def _any_function(self, expression: Any, head: Any, args: Sequence[Term]) -> Term:
        """All that is known of it is the sign with which it was declared."""
        if not expression.is_commutative or not args or not all(arg.scalar for arg in args):
            raise foreign(expression)
        point = args[0] if len(args) == 1 else op.Block.of([[arg] for arg in args])
        if tangent := self._tangent(expression, point):
            return tangent
        is_declared = isinstance(expression, sp.Indexed | AppliedUndef)
        is_real = self.numbers.is_real(expression) if is_declared else _keeps_real(expression)
        is_real = is_real and not self.is_complex(point)
        if (key := (head, len(args), is_real)) not in self._unknown:
            self._unknown[key] = self._free(head, Map(Real(point.shape), REAL))
        value = op.Applied(self._unknown[key], point)
        if not is_real:
            self._complex.add(self._unknown[key])
        elif is_declared and (sign := known_sign(expression)):
            self.signs[value] = relation(sign, value, number(0))
        return value

    def _tangent(self, expression: Any, inside: Term) -> Term | None:
        """Within a derivative, f(u) has the same value and slope as f(u₀) + f′(u₀)(u − u₀)."""
        if not self._varying or not isinstance(expression, _WITH_SLOPE):
            return None
        symbol, x, point = self._varying[-1]
        argument, *others = expression.args
        if x not in inside.free or any(other.has(symbol) for other in others):
            return None
        u = sp.Dummy()
        slope = expression.func(u, *others).diff(u).xreplace({u: argument})
        outer, self._varying = self._varying, self._varying[:-1]
        try:
            with self.meaning(symbol, point):
                value, rate, start = map(self.term, (expression, slope, argument))
        finally:
            self._varying = outer
        return value + rate * (self.term(argument) - start)

    # Functions

    def power(self, expression: Any) -> Term:
        base, exponent = self.term(expression.base), self.term(expression.exp)
        if not exponent.scalar or (isinstance(expression, sp.Pow) and expression.base.is_Matrix):
            raise foreign(expression)
        if expression.base == -1 and exponent.whole and (count := exponent.as_size()):
            return self._alternating(count)
        is_positive = expression.base.is_positive and not self.is_complex(base)
        is_analytic = exponent.whole or is_positive or self._is_continued(expression.base)
        if self.is_complex(base, exponent) and not is_analytic:
            return self._any_function(expression, sp.Pow, [base, exponent])
        if expression.exp.is_Integer and MAX_EXPANDED_POWER < abs(expression.exp) <= MAX_EXPANDED_POWER**2:
            times, rest = divmod(int(expression.exp), MAX_EXPANDED_POWER)
            return (base**MAX_EXPANDED_POWER) ** times * base**rest
        return base**exponent

    def _alternating(self, count: Size) -> Term:
        """−1 to a whole power, of which only the parity counts."""
        odd = Size(tuple((names, 1) for names, factor in count.parts if names and factor % 2))
        value = number(-1) ** size_term(odd) if odd.parts else number(1)
        if odd.parts:
            self.signs[value] = op.Equal(value**2, number(1))
        return -value if count.value(dict.fromkeys(count.names, 0)) % 2 else value

    def function(self, expression: Any) -> Term:
        if isinstance(expression, sp.Piecewise):
            return self._by_cases(expression)
        if isinstance(expression, sp.KroneckerDelta) and expression.args[2:]:  # an entry of the identity
            *indices, (first, last) = expression.args
            places = (self.place(index - first) for index in indices)
            if entry := self._of_identity(tidy(self.term(last - first + 1)), *places):
                return entry
        if not all(isinstance(arg, sp.Expr) and not arg.is_Matrix for arg in expression.args):
            raise foreign(expression)
        if isinstance(expression, IntegralTransform):  # it binds a symbol
            raise foreign(expression)
        if type(expression) in _QUOTIENTS:
            above, below = _QUOTIENTS[type(expression)](*expression.args)
            return self.term(sp.sympify(above)) / self.term(below)
        kind, args = type(expression), list(map(self.term, expression.args))
        if isinstance(expression, AppliedUndef):
            value = self._any_function(expression, kind, args)
            self._smooth.add(value.args[0])
            return value
        is_analytic = kind in _MEROMORPHIC or (kind is sp.log and self._is_continued(expression.args[0]))
        if self.is_complex(*args) and not is_analytic:
            return self._any_function(expression, kind, args)
        if kind is sp.KroneckerDelta:
            return self._delta(*(tidy(arg + 1) for arg in args))
        if kind in (sp.factorial, sp.binomial) and not all(arg.whole for arg in args):
            return self._any_function(expression, kind, args)
        if kind is sp.factorial:
            k = self.variable(sp.Dummy("k"), INTEGER)
            return op.Prod.over(k, number(1), tidy(args[0]), k)
        if kind is sp.gamma and expression.args[0].is_positive:
            return op.Gamma(*args)
        if kind in FUNCTIONS:
            return op.written_out(FUNCTIONS[kind](*args))
        return self._any_function(expression, kind, args)

    def _is_continued(self, base: Any) -> bool:
        symbol, start = (None if base.is_Matrix else rising_in(base)) or (None, None)
        is_covered = symbol in self.numbers.continued and start <= self.numbers.continued[symbol]
        return bool(is_covered) and self.is_complex(self.term(base))

    def _delta(self, i: Term, j: Term) -> Term:
        """Of two indices into one size it is an entry of the identity, which sums absorb."""
        ends = self._ranges.get(i)
        is_shared = ends and ends == self._ranges.get(j) and ends[0] is number(1)
        entry = self._of_identity(self._ranges[i][1], i, j) if is_shared else None
        return entry or op.written_out(op.Indicator(op.Equal(i, j)))

    def _of_identity(self, count: Term, *places: Term) -> Term | None:
        """None unless the count is known to be a size, and may be more than 1."""
        size = count.as_size()
        if size and (op.AtMost(number(1), size_term(size)) in self.assumed or (count.constant() or 0) > 1):
            return op.Entry(op.eye(size), *places)
        return None

    # Binders, and matrices that are given by a rule

    def structured(self, expression: Any) -> Term:
        if self._depth and isinstance(expression, _UNNAMED) and not all(map(self._is_size, expression.shape)):
            raise Unreadable("a matrix in a sum that may be empty may have no rows or no columns")
        if isinstance(expression, sp.Indexed):
            return self._any_function(expression, expression.base, list(map(self.place, expression.indices)))
        if isinstance(expression, sp.Idx) and expression in self.meanings:
            return self.meanings[expression]
        if isinstance(expression, sp.FunctionMatrix):
            return self._by_entries(expression)
        if isinstance(expression, sp.Integral):
            return self._integral(expression.function, list(expression.limits))
        if isinstance(expression, MatrixDerivative):
            return self._derivative(expression.args[0], [expression.args[1]])
        if isinstance(expression, HadamardPower) and expression.exp in range(1, MAX_EXPANDED_POWER):
            return reduce(op.Hadamard, [self.term(expression.base)] * int(expression.exp))
        if isinstance(expression, sp.Adjoint):
            self._need_real(self.term(expression.arg))
        return super().structured(expression)

    def fold(self, kind: type[op.Fold], body: Any, limits: list[Any]) -> Term:
        if body.is_Matrix and kind is op.Prod:
            raise Unreadable("sympy gives the factors of a product no order")
        if not limits or not all(end.is_Integer for end in limits[-1][1:]):
            return super().fold(kind, body, limits)
        *inner, (index, first, last) = limits
        if not 0 <= last - first < _MAX_WRITTEN_OUT:
            return super().fold(kind, body, limits)
        parts = []
        for value in range(first, last + 1):
            with self.meaning(index, number(value)):
                parts.append(self.fold(kind, body, inner))
        return op.total(parts) if kind is op.Sum else reduce(Term.__mul__, parts)

    @contextmanager
    def counting(self, index: Any, ends: list[Term], *, from_zero: bool) -> Iterator[Symbol]:
        with super().counting(index, ends, from_zero=from_zero) as variable:
            self._ranges[variable] = ends
            self._depth += 1
            try:
                yield variable
            finally:
                self._depth -= 1

    def _by_entries(self, expression: sp.FunctionMatrix) -> Term:
        """The sum of each entry times its unit matrix."""
        shape = self.size(expression.rows), self.size(expression.cols)
        with ExitStack() as scope:
            places: list[Term] = []
            for index, size in zip(expression.lamda.variables, shape, strict=True):
                if size == ONE:
                    scope.enter_context(self.meaning(index, number(0)))
                    places.append(number(1))
                else:
                    ends = [number(1), size_term(size)]
                    places.append(scope.enter_context(self.counting(index, ends, from_zero=True)))
            value = self.term(expression.lamda.expr)
        if not value.scalar:
            raise foreign(expression)
        value *= op.unit(shape, *places)
        for place in reversed(places):
            if place is not number(1):
                value = op.Sum.over(place, number(1), self._ranges[place][1], value)
        return value

    def _integral(self, body: Any, limits: list[Any]) -> Term:
        if not limits:
            return self.term(body)
        if len(limits[-1]) != 3:
            raise Unreadable("an integral has no limits")
        *inner, (symbol, first, last) = limits
        ends, t = (self.term(first), self.term(last)), self.variable(symbol, REAL)
        if self.is_complex(*ends):
            self._complex.add(t)
        with self.meaning(symbol, t):
            integrand = self._integral(body, inner)
        self._need_real(*(part for each in walk(integrand) for part in _singular_in(each)))
        return op.Area.over(t, *ends, integrand)

    def derivative(self, expression: Any) -> Term:
        if not all(count.is_Integer for _, count in expression.variable_count):
            raise Unreadable("the order of a derivative is not a number")
        return self._derivative(expression.expr, list(expression.variables))

    def _derivative(self, body: Any, variables: list[Any]) -> Term:
        """The last variable is the outermost. The gradient by a symmetric matrix is the symmetric one."""
        if not variables:
            return self.term(body)
        *inner, by = variables
        symbol = by.parent if isinstance(by, MatrixElement) else by
        if not isinstance(symbol, sp.Symbol | sp.MatrixSymbol) or isinstance(
            symbol, ours.Random | ours.Orthonormal
        ):
            raise Unreadable(f"nothing has a derivative by {by}")
        if by is not symbol and isinstance(symbol, ours.Symmetric):
            raise Unreadable(f"{by} cannot change alone: differentiate by all of {symbol}")
        point = self.term(symbol)
        if point.whole:
            raise Unreadable(f"nothing has a derivative by the whole number {by}")
        x = self.variable(symbol, Real(point.shape))
        if self.is_complex(point):
            self._complex.add(x)
        outer, self._varying = self._varying, [*self._varying, (symbol, x, point)]
        try:
            with self.meaning(symbol, x):
                inside = self._derivative(body, inner)
        finally:
            self._varying = outer
        self._assume_smooth(inside, x)
        slope: Term = (op.Gradient if inside.scalar else op.Rate).of(x, inside, point)
        if isinstance(symbol, ours.Symmetric):
            slope = (slope + slope.T) / 2
        return slope if by is symbol else self.entry(slope, *map(self.place, by.indices))

    def _assume_smooth(self, body: Term, x: Symbol) -> None:
        for function in (each.args[0] for each in walk(body) if each.op is op.Applied and x in each.free):
            if function not in self._smooth:
                raise Unreadable("no rule differentiates one of its functions. A symbol may need real=True")
            self.assumed += [op.Differentiable(function), op.TwiceDifferentiable(function)]

    def mean(self, expression: Any) -> Term:
        body = expression.args[0]
        vectors = sorted(filter(expression.averages, body.atoms(ours.Random)), key=lambda each: each.name)
        laws = list(map(self._law, vectors))
        variables = [self.variable(each, Real((self.size(each.rows), ONE))) for each in vectors]
        with ExitStack() as scope:
            for vector, variable in zip(vectors, variables, strict=True):
                scope.enter_context(self.meaning(vector, variable))
            value = self.term(body)
        for variable, law in zip(variables, laws, strict=True):
            if variable in value.free:
                value = op.Mean.over(variable, law, value)
        return value

    def _law(self, vector: ours.Random) -> Term:
        parameter = self.term(vector.parameter)
        self._need_real(parameter)
        if isinstance(vector, ours.Mask):
            return op.Bernoulli(parameter)
        if isinstance(vector, ours.GaussianMask):
            return op.Normal(number(1), parameter)
        if parameter.free & self._bound:
            raise Unreadable(f"the second moment of {vector} does not fix its law")
        shape = self.size(vector.rows), ONE
        for sort in (Real(shape), Distribution(shape)):
            if (vector, sort) not in self._unknown:
                self._unknown[vector, sort] = self._free(vector.name, sort)
        centre, standard = self._unknown[vector, Real(shape)], self._unknown[vector, Distribution(shape)]
        return op.AnyLaw(centre, parameter - centre * centre.T, standard)


def _keeps_real(expression: Any) -> bool:
    """At all real arguments, since a sum may take its index to values that its assumptions exclude."""
    if isinstance(expression, sp.Pow):
        return False
    return bool(expression.func(*(sp.Dummy(real=True) for _ in expression.args)).is_real)


def _pick(size: Size, place: Term) -> Term | None:
    """The unit vector with its entries listed, if its size and its place are numbers."""
    count, position = 0 if size.names else size.value({}), place.constant()
    if position not in range(1, count + 1) or count > _MAX_LISTED:
        return None
    return op.Block.of([[number(int(k == position))] for k in range(1, count + 1)])


def _singular_in(term: Term) -> Sequence[Term]:
    """The arguments in which it may have a pole or a cut. An integral over one is not analytic."""
    if term.op is op.Pow:
        power = term.args[1].constant()
        return term.args[:1] if power is None or power < 0 or power.denominator > 1 else ()
    if term.op in (op.Tan, op.Tanh, op.Log):
        return term.args
    return term.args[1:] if term.op in (op.Div, op.Applied) else ()
