"""Terms as an author would write them: without idle factors, and without the search's own names."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from ...theory.notation import Statement
from ...theory.notation.typeset import Typesetter
from ...theory.operators import (
    Add,
    Derivative,
    Div,
    Eye,
    FrobeniusNorm,
    InnerProduct,
    Mul,
    Neg,
    Norm,
    Pow,
    SpectralNorm,
    Trace,
    Transpose,
    eye,
    is_euclidean,
    total,
    zero,
)
from ...theory.operators.quantifiers import Chosen
from ...theory.terms import ONE, Lambda, Sort, Symbol, Term, number, size_term, substitute, walk
from ..forms import is_zero, negated, summands, transposed

_INDICES = ("i", "j", "k", "l", "s", "r", "q", "p", "t")
_VECTORS = ("h", "u", "v", "w", "z", "y", r"\xi", r"\zeta")
_MATRICES = ("H", "D", "E", "V", "Z", r"\Delta", r"\Xi")
_INVENTED = set("'#§")  # in the names that substitution and the normal form make up


class Display:
    """What the author wrote is left as it is."""

    def __init__(self, statement: Statement) -> None:
        self.page = Typesetter(statement.laws)
        written = list(walk(*statement.conclusions, *statement.hypotheses))
        self._tidied = {part: part for part in written}
        self._sums = {_unordered(part): part for part in written if part.op is Add}
        self._has_norms = any(isinstance(part, Norm) for part in written)
        self._has_brackets = any(part.op is InnerProduct for part in written)
        self._text = " ".join([statement.latex, *statement.given])
        self._free = {symbol.name for symbol in statement.symbols}
        self._taken = self._free | {part.name for part in written if isinstance(part, Symbol)}
        self._renamed: dict[Term, Symbol] = {}

    def __call__(self, term: Term) -> str:
        return self.page(self.shown(term))

    def shown(self, term: Term) -> Term:
        term = self.tidy(term)
        new = sorted((symbol for symbol in term.free if self._is_invented(symbol)), key=repr)
        for symbol in new:
            if symbol not in self._renamed:
                self._renamed[symbol] = self.unused(symbol.sort, symbol.whole)
        return self._rebound(substitute(term, {symbol: self._renamed[symbol] for symbol in new}))

    def unused(self, sort: Sort, whole: bool = False) -> Symbol:
        """A symbol that neither the statement nor an earlier line has."""
        name = next(name for name in _names(sort, whole) if name not in self._taken)
        self._taken.add(name)
        return Symbol(name, sort)

    def reserve(self, symbol: Symbol) -> None:
        self._taken.add(symbol.name)

    def _is_invented(self, symbol: Symbol) -> bool:
        return bool(_INVENTED & set(symbol.name)) and symbol.name not in self._text

    def _rebound(self, term: Term) -> Term:
        """Each bound symbol under its own name where that captures nothing, and else under a plain letter."""
        if isinstance(term, Chosen):
            return self._named(term)
        if isinstance(term, Lambda) and self._is_invented(term.variable):
            old, stem = term.variable, term.variable.name.strip("".join(_INVENTED))
            taken = {symbol.name for symbol in term.free}
            if old.whole:
                taken |= self._free
            name = next(n for n in _names(old.sort, old.whole, stem) if n and n not in taken)
            new = Symbol(name, old.sort)
            term = Lambda(new, substitute(term.body, {old: new}))
        return term.rebuilt(*map(self._rebound, term.args))

    def _named(self, value: Chosen) -> Symbol:
        """Two values that are chosen for one letter get different names."""
        if value not in self._renamed:
            stem = self.page(value).translate(dict.fromkeys(map(ord, _INVENTED)))
            names = (stem if count == 1 else f"{stem}_{{{count}}}" for count in range(1, 1000))
            self._renamed[value] = Symbol(next(name for name in names if name not in self._taken), value.sort)
            self.reserve(self._renamed[value])
        return self._renamed[value]

    def tidy(self, term: Term) -> Term:
        if term not in self._tidied:
            is_opaque = isinstance(term, Derivative | Chosen)  # each is known by its very term
            self._tidied[term] = (
                term if is_opaque else self._simplified(term.rebuilt(*map(self.tidy, term.args)))
            )
        return self._tidied[term]

    def _simplified(self, term: Term) -> Term:
        if term.numeric and term.scalar and (plain := _as_number(term)) and plain.nodes < term.nodes:
            return plain
        match term:
            case Add():
                return self._sum(term)
            case Neg(args=(x,)):
                return negated(x)
            case Mul():
                return self._product(term)
            case Div(args=(x, y)) if y is number(1):
                return x
            case Div(args=(Neg(args=(x,)), y)):
                return -(x / y)
            case Pow(args=(x, y)) if (
                y is number(1) or (x is number(1)) or (is_zero(x) and (y.constant() or 0) > 0)
            ):
                return x
            case Pow(args=(x, y)) if y is number(0):
                return eye(x.shape[0])
            case Div(args=(x, _)) | Transpose(args=(x,)) | Norm(args=(x,)) if is_zero(x):
                return zero(term.shape)
            case Transpose(args=(x,)) if x.scalar or x.op in (Transpose, Eye, Neg):
                return transposed(x)
            case InnerProduct(args=(x, y)) if is_zero(x) or is_zero(y):
                return number(0)
            case Norm(args=(Neg(args=(x,)),)) if is_euclidean(term):
                return self._simplified(term.rebuilt(x))
            case FrobeniusNorm(args=(x,)) if ONE in x.shape:
                return SpectralNorm(x)
            case InnerProduct(args=(x, y)) if x.scalar:
                return self._product(x * y)
            case InnerProduct(args=(x, y)) if x is y and self._has_norms:
                return squared_length(x)
            case Trace(args=(Mul(args=(x, y)),)) if self._has_norms and (x is y.T or y is x.T):
                return squared_length(y if x is y.T else x)
        return term

    def _sum(self, term: Term) -> Term:
        kept: list[Term] = []
        for part in (each for arg in term.args for each in _added(arg)):
            if negated(part) in kept:
                kept.remove(negated(part))
            else:
                kept.append(part)
        if len(kept) == 2 and kept[0].op is Neg and kept[1].op is not Neg:
            kept.reverse()
        whole = total(kept, term.shape)
        return self._sums.get(_unordered(whole), whole)

    def _product(self, term: Term) -> Term:
        parts = list(_multiplied(term))
        if any(map(is_zero, parts)):
            return zero(term.shape)
        value = reduce(Fraction.__mul__, filter(None, (part.constant() for part in parts)), Fraction(1))
        scalars = [part for part in parts if part.scalar and part.constant() is None]
        scalars.sort(key=lambda part: not is_parameter(part))
        matrices = [part for part in parts if not part.scalar]
        matrices = [part for part in matrices if part.op is not Eye] or matrices[:1]
        if term.scalar and matrices:
            scalars, matrices = [*scalars, self._paired(matrices)], []
        if abs(value) != 1 or not (scalars or matrices):
            scalars.insert(0, number(abs(value)))
        whole = reduce(Term.__mul__, [*scalars, *matrices])
        return whole if value > 0 else negated(whole)

    def _paired(self, matrices: list[Term]) -> Term:
        """A row times a column, as the author writes such products."""
        if len(matrices) == 2 and matrices[0].op is Transpose:
            x, y = matrices[0].args[0], matrices[1]
            if x is y and self._has_norms:
                return squared_length(x)
            if self._has_brackets:
                return InnerProduct(x, y)
        return reduce(Term.__mul__, matrices)


def squared_length(x: Term) -> Term:
    if x.scalar:
        return x**2
    return (SpectralNorm(x) if ONE in x.shape else FrobeniusNorm(x)) ** 2


def is_parameter(term: Term) -> bool:
    """Whether it is made of numbers and scalar symbols, such as a step size."""
    return all(part.numeric and part.scalar and not is_euclidean(part) for part in walk(term))


def _names(sort: Sort, whole: bool, *first: str) -> Iterator[str]:
    letters = _INDICES if whole else _VECTORS if sort.shape[1] == ONE else _MATRICES
    yield from (*first, *letters)
    yield from (f"{letters[0]}_{{{count}}}" for count in range(1, 1000))


def _as_number(term: Term) -> Term | None:
    """Arithmetic on numbers and whole numbers, done: k + 1 − 1 as k."""
    if (value := term.constant()) is not None:
        return number(value)
    is_index = term.whole and all(part.op in (Add, Neg) or not part.args for part in walk(term))
    size = term.as_size() if is_index else None
    if size is None:
        return None
    return size_term(size) if size.names else number(size.value({}))


def _added(term: Term) -> list[Term]:
    """Its summands. A sum that is subtracted keeps its brackets."""
    if is_zero(term):
        return []
    return list(term.args) if term.op is Add else [term]


def _unordered(term: Term) -> frozenset[tuple[Term, int]]:
    return frozenset(Counter(summands(term)).items())


def _multiplied(term: Term) -> Iterator[Term]:
    """The factors of a product. A row times a column inside it stays one scalar."""
    for arg in term.args:
        while arg.op is Neg:
            yield number(-1)
            arg = arg.args[0]
        if arg.op is Mul and (not arg.scalar or arg.args[0].scalar):
            yield from _multiplied(arg)
        else:
            yield arg
