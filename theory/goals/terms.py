"""A term in Coq.

Each rule need only be right where its operator is defined: a goal assumes the domain.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction

from .. import operators as op
from ..terms import (
    INDEX,
    ONE,
    SCALAR,
    WIDTHS,
    Distribution,
    Family,
    Map,
    Outcomes,
    Real,
    Region,
    Shape,
    Size,
    Symbol,
    Term,
    conditions,
    integer,
    is_ragged,
    size_term,
    sizes_of,
    walk,
)
from . import rules
from .rules import Untranslatable, applied, filled, held, rational, unknown


class Writer:
    """Writes terms over the field R. Each text is a name or is in brackets.

    A scalar is a number, and a 1 × 1 matrix only where an operator asks for a matrix. A whole number is a
    `nat` if it is made of `naturals` without subtraction, and otherwise an `int`. A law is its mean, and
    the table of any law takes first the values of the tables that it is `given`.
    """

    def __init__(self, naturals: Iterable[Term], given: Mapping[Term, Sequence[Term]]) -> None:
        self.naturals, self.given = {*naturals, integer(INDEX)}, given
        self.names: dict[Symbol, str] = {integer(INDEX): "place"}

    def name(self, symbol: Symbol) -> str:
        """A single letter, or a word that ends in an underscore. So it hides no name that a rule uses."""
        if symbol not in self.names:
            name = re.sub("[^A-Za-z0-9]", "", symbol.name)
            if not re.fullmatch("[A-QS-Za-z]", name):
                name = f"{name}_" if name[:1].isalpha() else f"x{name}_"
            while name in self.names.values():
                name += "'"
            self.names[symbol] = name
        return self.names[symbol]

    def type(self, symbol: Symbol) -> str:
        sort = symbol.sort
        if symbol.whole:
            return "nat" if symbol in self.naturals else "int"
        if sort == WIDTHS:
            return "nat -> nat"
        values = self._values(sort.shape)
        if isinstance(sort, Real):
            return values
        if isinstance(sort, Distribution):
            known = [self._values(table.shape) for table in self.given.get(symbol, ())]
            return " -> ".join([*known, f"({values} -> R)", "R"])
        if isinstance(sort, Region):
            return f"{self.space(sort.shape)} -> Prop"
        if isinstance(sort, Family) and sort.first >= 0:
            return f"forall place : nat, {values}" if is_ragged(sort) else f"nat -> {values}"
        if isinstance(sort, Map) and type(sort.argument) is type(sort.result) is Real:
            return f"{self.space(sort.argument.shape)} -> {values}"
        raise Untranslatable(f"no rule gives the type of {symbol.name}")

    def sort_fact(self, symbol: Symbol) -> str | None:
        """What the sort of a symbol says beyond its type."""
        sort, name = symbol.sort, self.name(symbol)
        if sort == WIDTHS:
            return f"(forall place, 1 <= {name} place)%N"
        if isinstance(sort, Outcomes):
            known = [f"given{place}" for place, _ in enumerate(self.given.get(symbol, ()), 1)]
            if known:
                return f"(forall {' '.join(known)}, is_law {applied(name, *known)})"
            return applied("is_law", name)
        return applied("is_standard", name) if isinstance(sort, Distribution) else None

    def _values(self, shape: Shape) -> str:
        return "R" if shape == SCALAR else self.space(shape)

    def space(self, shape: Shape) -> str:
        return "'M[R]_({}, {})".format(*map(self._size, shape))

    def _size(self, size: Size) -> str:
        if not self.is_natural(term := size_term(size)):
            raise Untranslatable(f"the size {term} is not plainly a natural number")
        return self.natural(term)

    def _place(self, index: Term) -> str:
        """An index in a shape, as `k.+1` or `j.-1`, so that Coq sees which shapes are the same."""
        if (size := index.as_size()) is None:
            raise unknown(index)
        step = dict(size.parts).get((), 0)
        if not size.names:
            return self._size(size)
        if not self.is_natural(rest := size_term(size - Size.of(step))):
            return self.natural(size_term(size))
        return held(self.natural(rest) + (".+1" if step > 0 else ".-1") * abs(step))

    # Whole numbers

    def is_natural(self, term: Term) -> bool:
        if (value := term.constant()) is not None:
            return term.whole and value >= 0
        if term.op in rules.OF_NATURALS:
            return all(map(self.is_natural, term.args))
        return term in self.naturals or term.op in (op.Rank, op.WidthAt)

    def natural(self, term: Term) -> str:
        """Of a whole number that is not negative, by its form or by the domain."""
        if not self.is_natural(term):
            return applied("absz", f"{self.integer(term)}%R")
        if (value := term.constant()) is not None:
            return f"({value}%N)"
        if isinstance(term, Symbol):
            return self.name(term)
        if term.op is op.WidthAt:
            return applied(self.value(term.args[0]), self._place(term.args[1]))
        if term.op is op.Rank:  # without %R, a sum of matrices would be that of their row spaces
            return applied(r"\rank", f"{self.matrix(term.args[0])}%R")
        return filled(rules.OF_NATURALS[term.op], [self.natural(arg) for arg in term.args])

    def integer(self, term: Term) -> str:
        if self.is_natural(term):
            return applied("Posz", self.natural(term))
        if (value := term.constant()) is not None:
            return f"(- Posz {-value})"
        if isinstance(term, Symbol):
            return self.name(term)
        if term.op in rules.ARITHMETIC:
            return filled(rules.ARITHMETIC[term.op], [self.integer(arg) for arg in term.args])
        if term.op is op.Sign:
            return applied("sgz", self.number(term.args[0]))
        if term.op is op.Pow:
            return f"({self.integer(term.args[0])} ^+ {self.natural(term.args[1])})"
        raise unknown(term)

    # Numbers and matrices

    def value(self, term: Term) -> str:
        return self.number(term) if term.scalar else self.matrix(term)

    def number(self, term: Term) -> str:
        kind, args = term.op, term.args
        if (value := term.constant()) is not None:
            return rational(value)
        if isinstance(term, Symbol) and term.whole:
            return f"({self.name(term)}{'%:R' if term in self.naturals else '%:~R'} : R)"
        if kind in (op.Rank, op.WidthAt):
            return f"({self.natural(term)}%:R : R)"
        if kind is op.Pi:
            return "(pi : R)"
        if kind is op.Pow:
            return f"({self._power(args[1], self.number(args[0]))})"
        if kind in rules.OF_NUMBERS and all(arg.scalar for arg in args):
            return filled(rules.OF_NUMBERS[kind], [self.number(arg) for arg in args])
        if kind in rules.NUMBER_OF_MATRICES:
            return filled(rules.NUMBER_OF_MATRICES[kind], [self.matrix(arg) for arg in args])
        if kind is op.Integral:
            return applied("falling_integral", *map(self.value, args))
        if isinstance(term, op.Optimum):
            facts = [*map(self.formula, term.premises), f"(value = {self.number(term.body)})"]
            values = f"exists {self._binders(term.variables)}, {rules.CONNECTIVES[op.And].join(facts)}"
            return applied(rules.OPTIMA[kind], f"(fun value : R => {values})")
        if kind in rules.NUMBER_AT:
            return self._indexed(rules.NUMBER_AT[kind], *args)
        return self._of_any_shape(term) or applied("only_entry", self._matrix_rule(term))

    def matrix(self, term: Term) -> str:
        if term.scalar:
            return f"({self.number(term)}%:M : 'M[R]_1)"
        return self._of_any_shape(term) or self._matrix_rule(term)

    def _of_any_shape(self, term: Term) -> str | None:
        if isinstance(term, Symbol):
            return self.name(term)
        if isinstance(term, op.Member):
            write = self._place if is_ragged(term.family) else self.natural
            return applied(self.value(term.args[0]), write(term.args[1]))
        if term.op is op.Applied:
            return applied(self.value(term.args[0]), self.matrix(term.args[1]))
        if isinstance(term, op.Fold) and term.is_ragged:
            return self._layers(term)
        if isinstance(term, op.Fold) and term.op in rules.FOLDS:
            return self._fold(term, Writer.value)
        if isinstance(term, op.Gradient | op.Rate):
            return self._derivative(term)
        if isinstance(term, op.Cases):
            return self._cases(term.args)
        if isinstance(term, op.Mean):
            law, function = self._law(term.law, term.variable), self._lambda(term)
            return applied(law, function) if term.scalar else applied("matrix_mean", law, function)
        return None

    def _matrix_rule(self, term: Term) -> str:
        kind, args = term.op, term.args
        if kind in (op.Zero, op.Eye, op.Ones):
            text = {op.Zero: "0", op.Eye: "1%:M", op.Ones: "const_mx 1"}[kind]
            return f"({text} : {self.space(term.shape)})"
        if kind is op.Mul and any(arg.scalar for arg in args):
            factor, matrix = args if args[0].scalar else args[::-1]
            return f"({self.number(factor)} *: {self.matrix(matrix)})"
        if kind is op.Div:
            return f"({self.number(args[1])}^-1 *: {self.matrix(args[0])})"
        if kind is op.Pow:
            return self._matrix_power(*args)
        if isinstance(term, op.Block):
            rows = [filled("row_mx {} {}", [self.matrix(block) for block in row]) for row in term.rows]
            return filled("col_mx {} {}", rows)
        if kind in rules.DERIVATIVES:
            return applied(rules.DERIVATIVES[kind], self._function(args[0]), self.matrix(args[1]))
        if kind is op.Kronecker:
            return self._kronecker(args[0], args[1], term.shape)
        if kind is op.Vec:
            return applied("stacked_columns", self._size(term.shape[0]), self.matrix(args[0]))
        if isinstance(term, op.Swapped):
            (family, index), place, value = args[0].args, self._place(args[1]), self.matrix(args[2])
            return applied("with_member", self.value(family), place, value, self._place(index))
        if kind is op.Projection:
            return applied("projection", *map(self._set_or_point, args))
        if kind in rules.MATRIX_AT:
            return self._indexed(rules.MATRIX_AT[kind], *args)
        if kind in rules.OF_MATRICES:
            return filled(rules.OF_MATRICES[kind], [self.matrix(arg) for arg in args])
        raise unknown(term)

    def _kronecker(self, left: Term, right: Term, shape: Shape) -> str:
        """Coq tells the size mn from nm, so each is spelled as it is everywhere else."""
        text, sizes = f"({self.matrix(left)} *t {self.matrix(right)})", list(map(self._size, shape))
        products = [
            f"(({self._size(a)} * {self._size(b)})%N)" for a, b in zip(left.shape, right.shape, strict=True)
        ]
        return text if products == sizes else applied("resized", *sizes, text)

    def _indexed(self, function: str, matrix: Term, *indices: Term) -> str:
        return applied(function, self.matrix(matrix), *(f"{self.natural(index)}.-1" for index in indices))

    def _function(self, function: Term) -> str:
        if not function.scalar:
            raise Untranslatable("no rule differentiates a curve")
        return self.value(function)

    def _set_or_point(self, term: Term) -> str:
        if isinstance(term, Symbol) and isinstance(term.sort, Region):
            return self.name(term)
        if not term.numeric:
            raise Untranslatable("no rule speaks of the outcomes of a law")
        return self.matrix(term)

    def _power(self, exponent: Term, base: str) -> str:
        value = exponent.constant()
        if self.is_natural(exponent):
            return f"{base} ^+ {self.natural(exponent)}"
        if exponent.whole:
            return f"{base} ^ {self.integer(exponent)}"
        if value in (Fraction(1, 2), Fraction(-1, 2)):
            return f"Num.sqrt {base}" if value > 0 else f"(Num.sqrt {base})^-1"
        return f"real_power {base} {self.number(exponent)}"

    def _matrix_power(self, base: Term, exponent: Term) -> str:
        if exponent.constant() == -1:
            return applied("invmx", self.matrix(base))
        if self.is_natural(exponent):
            return applied("matrix_power", self.matrix(base), self.natural(exponent))
        if exponent.whole:
            return applied("integer_power", self.matrix(base), self.integer(exponent))
        return applied("function_of", f"(fun root : R => {self._power(exponent, 'root')})", self.matrix(base))

    def _derivative(self, term: op.Derivative) -> str:
        """It reads the body beside the point, where a goal assumes no domain, so that must not be thin."""
        for part in walk(term.body, *conditions(term.body)):
            if isinstance(part, rules.THIN) and term.variable in part.free:
                raise Untranslatable(f"what is differentiated may have no value beside {term.variable.name}")
        word = "velocity_at" if term.op is op.Rate else "derivative_at" if term.scalar else "gradient_at"
        return applied(word, self._lambda(term), self.value(term.point))

    def _cases(self, parts: Sequence[Term]) -> str:
        """Values, each followed by its condition. The domain says that the last applies if no other does."""
        if len(parts) <= 2:
            return self.value(parts[0])
        return f"(if {self._test(parts[1])} then {self.value(parts[0])} else {self._cases(parts[2:])})"

    def _test(self, condition: Term) -> str:
        """As a boolean."""
        if condition.op in rules.BOOLEAN:
            return held(rules.BOOLEAN[condition.op].join(map(self._test, condition.args)))
        if condition.op not in rules.ORDERS:
            raise unknown(condition)
        return self._comparison(
            "==" if condition.op is op.Equal else rules.ORDERS[condition.op], *condition.args
        )

    # Laws

    def _law(self, law: op.Law, variable: Symbol) -> str:
        if isinstance(law, op.Arbitrary):
            return applied(self.value(law.args[0]), *(self.value(value) for _, value in law.given))
        if variable.scalar or variable.shape[1] != ONE:
            raise Untranslatable(f"no rule writes this Mean over {variable.name}, which is no vector")
        if isinstance(family := variable.sort, Family):
            if law.op is not op.Bernoulli or family.last is None:
                raise unknown(law)
            lengths = f"(fun place => {self._size(family.shape[0])})"
            members = f"(index_iota {family.first} {self._size(family.last)}.+1)"
            return applied("masks", self.number(law.args[0]), lengths, members)
        if law.op is op.Bernoulli:
            return applied("bernoulli", self.number(law.args[0]))
        if law.op is op.AnyLaw:
            return applied("with_moments", *map(self.matrix, law.args))
        raise unknown(law)

    def _has_mean(self, term: op.HasMean) -> str:
        """The body is defined at each outcome that may occur."""
        if term.law.op is not op.Bernoulli or not term.variable.numeric or term.variable in term.law.free:
            raise unknown(term)
        possible = applied("possible", self.number(term.law.args[0]), self.matrix(term.variable))
        defined = rules.CONNECTIVES[op.And].join(map(self.formula, conditions(term.body))) or "True"
        return f"(forall {self._binders([term.variable])}, {possible} -> {defined})"

    # Binders

    def _lambda(self, term: op.Binder) -> str:
        return f"(fun {self._binders([term.variable])} => {self.value(term.body)})"

    def _binders(self, variables: Sequence[Symbol]) -> str:
        return " ".join(f"({self.name(each)} : {self.type(each)})" for each in variables)

    def _fold(self, term: op.Fold, write: Callable[["Writer", Term], str]) -> str:
        if term.op is op.All and term.variable in term.first.free | term.last.free:
            raise Untranslatable(f"the range of {term.variable.name} has a symbol of that name")
        is_natural = self.is_natural(term.first) and self.is_natural(term.last)
        if is_natural:
            indices = applied("index_iota", self.natural(term.first), f"{self.natural(term.last)}.+1")
        else:
            indices = applied("integers", self.integer(term.first), self.integer(term.last))
        body = write(self._inside(term, is_natural), term.body)
        template = rules.FOLDS[term.op][0 if term.scalar else 1]
        return held(template.format(i=self.name(term.variable), range=indices, body=body))

    def _layers(self, term: op.Fold) -> str:
        if term.op is not op.Layers:
            raise unknown(term)
        inner, index = self._inside(term, is_natural=True), self.name(term.variable)
        widths, factors = inner._size(term.body.shape[0]), inner.matrix(term.body)
        ends = self._place(term.first - 1), self._place(term.last)
        return applied("layers", f"(fun {index} => {widths})", f"(fun {index} => {factors})", *ends)

    def _inside(self, term: op.Binder, is_natural: bool) -> "Writer":
        variable = term.variable
        sizes = [size for part in walk(term.function) for size in sizes_of(part.sort)]
        if any(variable.name in size.names for size in sizes):
            raise Untranslatable(f"a shape depends on the bound {variable.name}")
        inner = Writer(self.naturals | {variable} if is_natural else self.naturals - {variable}, self.given)
        inner.names = self.names
        return inner

    # Formulas

    def formula(self, term: Term) -> str:
        kind, args = term.op, term.args
        if kind in rules.ORDERS:
            return self._comparison(rules.ORDERS[kind], *args)
        if kind in rules.LOEWNER:
            if args[0].op is op.Zero:
                return applied(rules.LOEWNER[kind][0], self.matrix(args[1]))
            return applied(rules.LOEWNER[kind][1], *map(self.matrix, args))
        if kind in rules.CONNECTIVES:
            return held(rules.CONNECTIVES[kind].join(map(self.formula, args)))
        if kind is op.RealSpectrum:
            return applied("real_spectrum", self.matrix(args[0]))
        if kind in rules.CLASSES:
            return applied(rules.CLASSES[kind], self._function(args[0]), *map(self.number, args[1:]))
        if kind in rules.AT_POINTS:
            return applied(rules.AT_POINTS[kind], self._function(args[0]), *map(self.matrix, args[1:]))
        if kind in rules.OF_SETS:
            return applied(rules.OF_SETS[kind], *map(self._set_or_point, args))
        if isinstance(term, op.All):
            return self._fold(term, Writer.formula)
        if isinstance(term, op.HasMean):
            return self._has_mean(term)
        if isinstance(term, op.Onward):
            return self._onward(term)
        if isinstance(term, op.Quantifier) and kind in rules.QUANTIFIERS:
            return self._quantified(term, *rules.QUANTIFIERS[kind])
        raise unknown(term)

    def _comparison(self, sign: str, left: Term, right: Term) -> str:
        if self.is_natural(left) and self.is_natural(right):
            return f"({self.natural(left)} {sign} {self.natural(right)})%N"
        write = self.integer if left.whole and right.whole else self.value
        return f"({write(left)} {sign} {write(right)})"

    def _onward(self, term: op.Onward) -> str:
        if term.variable in term.first.free:
            raise Untranslatable(f"the range of {term.variable.name} starts at a symbol of that name")
        inner = self._inside(term, self.is_natural(term.first))
        start, body = inner.formula(op.AtMost(term.first, term.variable)), inner.formula(term.body)
        return f"(forall {self.name(term.variable)} : {inner.type(term.variable)}, {start} -> {body})"

    def _quantified(self, term: op.Quantifier, word: str, joint: str) -> str:
        parts = map(self.formula, [*term.premises, term.body])
        return f"({word} {self._binders(term.variables)}, {joint.join(parts)})"
