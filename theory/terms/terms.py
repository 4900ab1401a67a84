"""The four forms of a term: a symbol, a number, a lambda, and an operator with its arguments.

Terms are inert trees. Building one checks the sorts of its parts and computes nothing, and equal terms are
one object. A formula is a term of the sort `FORMULA`.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from decimal import Decimal, localcontext
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from importlib import import_module
from typing import Any, ClassVar, Self
from weakref import WeakValueDictionary

from .contexts import Array, Change, ExactCase, FloatCases, NoDerivative, Page, Tightness
from .sizes import SCALAR, Shape, Size, Width
from .sorts import (
    FORMULA,
    INTEGER,
    REAL,
    WIDTHS,
    Integer,
    Map,
    Real,
    Sort,
    count_names,
    indices_of,
    is_ragged,
)

MAX_DEPTH = 120
MAX_WRITTEN = 50_000
_MADE: "WeakValueDictionary[Any, Any]" = WeakValueDictionary()


class Unreadable(ValueError):
    """A formula is not in the language. The message names the cause."""

    source: tuple[str, Sequence[str], Any] | None = None  # the formula, its hypotheses and its functions

    @cached_property
    def repairs(self) -> list[str]:
        """If its shapes do not fit, the small edits that hold, in LaTeX. They are found on first use."""
        search = import_module("rankproof.deciding.repairs")  # it lies above, and nothing here asks for it
        return [repair.formula for repair in search.of_unreadable(self)]


class ShapeError(Unreadable):
    """An operator does not take terms of these sorts. Its arguments are the problem and the terms."""


class Misfit(ShapeError):
    """The sizes cannot be meant in any notation, as where a 2 × 3 matrix is multiplied by itself."""


class Fit:
    """Checks the arguments of an operator. `same` tells whether two sizes are equal, and may make them so."""

    def __init__(self, args: Sequence["Term"], same: Callable[[Size, Size], bool]) -> None:
        self.args, self.same = args, same

    def need(self, condition: object, problem: str) -> None:
        if not condition:
            raise ShapeError(problem, self.args)

    def conform(self, a: Size, b: Size, problem: str) -> None:
        if not self.same(a, b):
            raise Misfit(problem, self.args)

    def numeric(self, *terms: "Term") -> None:
        for term in terms:
            self.need(term.sort != FORMULA, "a relation cannot be part of a term")
            self.need(term.numeric, "a function needs its argument, and a sequence its index")

    def scalars(self, *terms: "Term", problem: str = "only a scalar can stand here") -> None:
        self.numeric(*terms)
        self.need(all(term.scalar for term in terms), problem)

    def wholes(self, *terms: "Term") -> None:
        self.need(all(term.whole for term in terms), "an index or a limit must be a whole number")

    def alike(self, first: "Term", *others: "Term") -> Shape:
        self.numeric(first, *others)
        for other in others:
            for ours, theirs in zip(first.shape, other.shape, strict=True):
                if not self.same(ours, theirs):
                    # Some authors write a for aI, or for a in every entry.
                    is_shorthand = any(x.scalar and all(s.scalar for s in x.free) for x in (first, other))
                    self.need(not is_shorthand, "a scalar does not stand for a vector or a matrix. Write aI")
                    raise Misfit("these must have one shape", self.args)
        return first.shape

    def square(self, term: "Term") -> Shape:
        self.numeric(term)
        self.conform(*term.shape, "this needs a square matrix")
        return term.shape


class Term:
    """`parameter` is what tells terms of one class apart, besides their arguments. Each class names it."""

    op: ClassVar[type["Term"]]  # the term's class
    args: tuple["Term", ...]
    parameter: Any
    sort: Sort
    shape: Shape
    scalar: bool
    free: frozenset["Symbol"]  # the symbols in it that nothing binds, with the indices of its widths
    depth: int
    nodes: int

    def __init_subclass__(cls) -> None:
        cls.op = cls

    @classmethod
    def _made(cls, args: tuple["Term", ...], parameter: Hashable, sort: Sort) -> Self:
        if (term := _MADE.get(key := (cls, args, parameter))) is not None:
            return term
        term = object.__new__(cls)
        term.args, term.parameter, term.sort = args, parameter, sort
        term.shape, term.scalar = sort.shape, sort.shape == SCALAR
        term.depth = 1 + max((arg.depth for arg in args), default=0)
        term.nodes = 1 + sum(arg.nodes for arg in args)
        if term.depth > MAX_DEPTH:
            raise Unreadable(f"it is nested more than {MAX_DEPTH} operations deep")
        if term.nodes > MAX_WRITTEN:
            raise Unreadable(f"written out, it has more than {MAX_WRITTEN} operations")
        term.free = term._free()
        if not args and (sort.shape[0].widths or sort.shape[1].widths or isinstance(sort, Map)):
            term.free |= set(map(integer, indices_of(sort)))
        _MADE[key] = term
        return term

    def _free(self) -> frozenset["Symbol"]:
        return frozenset().union(*(arg.free for arg in self.args))

    def __reduce__(self) -> Any:
        return self._made, (self.args, self.parameter, self.sort)

    def __repr__(self) -> str:
        parts = [*map(repr, self.args)] + ([] if self.parameter is None else [repr(self.parameter)])
        return f"{type(self).__name__}({', '.join(parts)})"

    @property
    def whole(self) -> bool:
        """Whether it is a whole number by its form."""
        return isinstance(self.sort, Integer)

    @property
    def numeric(self) -> bool:
        return isinstance(self.sort, Real | Integer)

    @property
    def binds(self) -> bool:
        return bool(self.args) and isinstance(self.args[-1], Lambda)

    @property
    def is_owed(self) -> bool:
        """Whether a claim must show this condition and cannot assume it, as that an optimum exists."""
        return False

    @property
    def head(self) -> tuple[Any, ...]:
        return self.op, self.parameter

    def rebuilt(self, *args: "Term") -> "Term":
        """The same operator on other arguments."""
        return self

    def resized(self, sizes: Mapping[str, Size]) -> "Term":
        """A term without arguments, with sizes in the place of their names."""
        return self

    # What each class says of itself

    @property
    def tightness(self) -> Tightness:
        return Tightness.ATOM

    def latex(self, page: Page) -> str:
        raise NotImplementedError

    def domain(self) -> Iterable["Term"]:
        """The formulas that hold exactly where it has a value, given that its arguments have one."""
        return ()

    def exact(self, at: ExactCase) -> Any:
        """A matrix or a number, in rationals or intervals; for a formula, True, False or None."""
        raise NotImplementedError

    def floats(self, at: FloatCases) -> Array:
        """The value at many cases at once, with NaN where there is none. It shares no code with `exact`."""
        raise NotImplementedError

    def differential(self, d: Change) -> "Term":
        """How the value changes, where `d` gives that of each argument."""
        raise NoDerivative(f"no rule differentiates {type(self).__name__}")

    def degree(self, of: Callable[["Term"], float]) -> float:
        """A bound on its degree as a polynomial, where `of` gives that of each argument."""
        return math.inf

    def constant(self) -> Fraction | None:
        """The value of plain arithmetic on numbers."""
        return None

    def as_size(self) -> Size | None:
        """The term as a size, if it is a polynomial of low degree in whole numbers."""
        value = self.constant()
        return Size.of(int(value)) if value is not None and value.denominator == 1 else None

    def symmetric(self, at: ExactCase) -> bool:
        """Whether its form shows a square matrix to be symmetric, which intervals never do."""
        return False

    # Arithmetic, for the code that builds terms

    @property
    def T(self) -> "Term":
        return OPERATORS["Transpose"](self)

    def __add__(self, other: "Term | int") -> "Term":
        add = OPERATORS["Add"]
        return add(*(self.args if self.op is add else [self]), _lifted(other))

    def __neg__(self) -> "Term":
        return OPERATORS["Neg"](self)

    def __sub__(self, other: "Term | int") -> "Term":
        return self + -_lifted(other)

    def __mul__(self, other: "Term | int") -> "Term":
        return OPERATORS["Mul"](self, _lifted(other))

    def __truediv__(self, other: "Term | int") -> "Term":
        return OPERATORS["Div"](self, _lifted(other))

    def __pow__(self, other: "Term | int | Fraction") -> "Term":
        return OPERATORS["Pow"](self, _lifted(other))


class Symbol(Term):
    def __new__(cls, name: str, sort: Sort) -> "Symbol":
        return cls._made((), (name, sort), sort)

    @property
    def name(self) -> str:
        """In LaTeX."""
        return str(self.parameter[0])

    def _free(self) -> frozenset["Symbol"]:
        return frozenset([self])

    def __repr__(self) -> str:
        return self.name

    def resized(self, sizes: Mapping[str, Size]) -> Term:
        if self.whole and self.name in sizes:
            return size_term(sizes[self.name])
        return Symbol(self.name, self.sort.resized(sizes))

    def as_size(self) -> Size | None:
        return Size.of(self.name) if self.whole else None

    @property
    def tightness(self) -> Tightness:
        return Tightness.APPLIED if "^" in self.name or "'" in self.name else Tightness.ATOM

    def latex(self, page: Page) -> str:
        return self.name


class Number(Term):
    """A decimal number that is not negative."""

    def __new__(cls, value: Fraction) -> "Number":
        return cls._made((), Fraction(value), INTEGER if value.denominator == 1 else REAL)

    def __repr__(self) -> str:
        with localcontext(prec=80):
            return f"{Decimal(self.parameter.numerator) / self.parameter.denominator:f}"

    def constant(self) -> Fraction:
        return Fraction(self.parameter)

    def latex(self, page: Page) -> str:
        return repr(self)

    def exact(self, at: ExactCase) -> Fraction:
        return self.constant()

    def floats(self, at: FloatCases) -> Array:
        return at.array([[[float(self.parameter)]]])


class Lambda(Term):
    """The one binder. Sums, extremes, derivatives and means each take one as their last argument."""

    def __new__(cls, variable: Term, body: Term) -> "Lambda":
        if not isinstance(variable, Symbol) or not (variable.numeric or is_ragged(variable.sort)):
            raise ShapeError("only a symbol can be bound", (variable,))
        for other in body.free - {variable}:
            if variable in other.free:
                raise Misfit(f"the shape of {other} cannot vary with the bound {variable}", (other,))
            if variable.name in count_names(other.sort):
                raise Unreadable(f"{variable} is both the last index of {other} and a bound one. Rename one")
        return cls._made((variable, body), None, Map(variable.sort, body.sort))

    @property
    def variable(self) -> Symbol:
        return self.args[0]  # type: ignore[return-value]

    @property
    def body(self) -> Term:
        return self.args[1]

    def _free(self) -> frozenset[Symbol]:
        return (self.body.free | self.variable.free) - {self.variable}

    def rebuilt(self, *args: Term) -> Term:
        return Lambda(*args)


OPERATORS: dict[str, type["Operator"]] = {}  # by the class's name, as certificates have it


class Operator(Term):
    """A subclass is an operator, and its instances are that operator applied to arguments.

    It must say its own `domain`, if only as `everywhere`. A class that only serves others is `abstract`.
    """

    arity: ClassVar[int | None] = 1  # None for any number
    spellings: ClassVar[tuple[str, ...]] = ()  # as a function. The first is the one that is typeset.

    def __init_subclass__(cls, abstract: bool = False) -> None:
        super().__init_subclass__()
        if not abstract:
            if "domain" not in vars(cls):
                raise TypeError(f"{cls.__name__} must say where it is defined")
            OPERATORS[cls.__name__] = cls

    def __new__(cls, *args: Term, parameter: Hashable = None) -> Self:
        return _MADE.get((cls, args, parameter)) or cls.fitted(args, parameter, Size.__eq__)

    @classmethod
    def fitted(cls, args: tuple[Term, ...], parameter: Hashable, same: Callable[[Size, Size], bool]) -> Self:
        fit = Fit(args, same)
        fit.need(
            len(args) == cls.arity if cls.arity is not None else args, "it has too few or too many arguments"
        )
        probe = object.__new__(cls)
        probe.args, probe.parameter = args, parameter
        return cls._made(args, parameter, probe.sort_of(fit))

    def sort_of(self, fit: Fit) -> Sort:
        """The sort of the result, from `args` and `parameter` alone. Raises `ShapeError` if there is none."""
        raise NotImplementedError

    def rebuilt(self, *args: Term) -> Term:
        return type(self)(*args, parameter=self.parameter)

    def within(self, conditions: list[Term]) -> Iterable[Term]:
        """For an operator that binds: the conditions on the body of its lambda, as they are seen outside."""
        raise NotImplementedError

    def latex(self, page: Page) -> str:
        word = self.spellings[0]
        return (word if word.startswith("\\") else rf"\operatorname{{{word}}}") + page.listed(self.args)


def everywhere(term: Term) -> Iterable[Term]:
    """The domain of an operator that has a value wherever its arguments have one."""
    return ()


@lru_cache(maxsize=256)
def number(value: int | Fraction) -> Term:
    if value < 0:
        return -number(-value)
    whole = Number(Fraction(value.numerator))
    return whole if value.denominator == 1 else whole / value.denominator


def _lifted(value: Term | int | Fraction) -> Term:
    return value if isinstance(value, Term) else number(value)


def symbol(name: str, shape: Shape = SCALAR) -> Symbol:
    return Symbol(name, Real(shape))


def integer(name: str) -> Symbol:
    return Symbol(name, INTEGER)


def _size_named(name: str) -> Term:
    if isinstance(name, Width):
        return OPERATORS["WidthAt"](Symbol(name.letter, WIDTHS), size_term(name.place))
    return integer(name)


def size_term(size: Size) -> Term:
    parts = []
    for names, coefficient in size.parts:
        factors = list(map(_size_named, names))
        if abs(coefficient) != 1 or not names:
            factors.insert(0, number(abs(coefficient)))
        product = reduce(Term.__mul__, factors)
        parts.append(product if coefficient > 0 else -product)
    return reduce(Term.__add__, parts) if parts else number(0)
