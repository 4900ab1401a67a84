"""The normal form: a term, entry by entry, as a polynomial in sums of products of entries.

Two terms with one normal form are equal at all sizes, wherever both are defined. What has no rule here is
opaque: it is known only by its operation and the normal forms of its arguments.
"""

import itertools
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from ..operators import (
    Abs,
    Add,
    Area,
    Block,
    Cases,
    Column,
    Curvature,
    Derivative,
    Det,
    Diagonal,
    DiagonalMatrix,
    Div,
    Eigenvalue,
    Entry,
    Exp,
    Extremum,
    Eye,
    Hadamard,
    InnerProduct,
    Kronecker,
    Log,
    Max,
    Mean,
    Mul,
    Neg,
    Norm,
    NuclearNorm,
    Ones,
    Pow,
    PseudoInverse,
    Rank,
    Row,
    Sign,
    SingularValue,
    SpectralNorm,
    Sum,
    Trace,
    Transpose,
    Vec,
    Zero,
    eye,
    is_euclidean,
    is_length,
)
from ..terms import (
    ONE,
    Lambda,
    Number,
    Size,
    Symbol,
    Term,
    fresh,
    number,
    size_term,
    substitute,
    walk,
)
from . import averages
from .indices import Index, block_of, indices, layout, places, skeleton, split
from .networks import Factor, Head, Product, canonical, components, contracted, multiplied
from .polynomials import Atom, Poly, Ring, added, constant_poly, scaled

MAX_EXPANDED_POWER = 16
FIXED = -1000  # places from here down stand for index terms; those above, for a matrix's row and column
Bound = Mapping[Term, int]  # the place of each symbol that a sum, a mean or an integral binds

_OF_ENTRIES = {Mul, Div, Transpose, Trace, InnerProduct, Kronecker, Hadamard, Mean, Area}
_OF_ENTRIES |= {Entry, Row, Column, Vec, DiagonalMatrix, Diagonal}


class Normalizer(Ring):
    """`symmetric` lists the symmetric symbols, and `natural` the whole numbers that are at least 1.

    The entries of those in `binary` are 0 or 1.
    """

    def __init__(self, symmetric: set[Term], natural: set[str], binary: set[Term]) -> None:
        super().__init__()
        self.symmetric, self.natural, self.binary = symmetric, natural, binary
        self.heads: list[Head] = []
        self._heads: dict[Hashable, int] = {}
        self._keys: dict[Hashable, int] = {}
        self._polys: dict[Term, Poly] = {}
        self.fixed: dict[int, Term] = {}  # the index that each fixed place stands for
        self.new_place = itertools.count(1).__next__

    def poly(self, term: Term) -> Poly:
        """A matrix's row has the places −1, −2, …, and its column those that follow."""
        if term not in self._polys:
            value = self._scalar(term) if term.scalar else None
            self._polys[term] = added(self._entries(term)) if value is None else value
        return self._polys[term]

    def key(self, term: Term) -> int:
        """Terms with one key are equal."""
        whole = term.shape, layout(term, 0), layout(term, 1), frozenset(self.poly(term).items())
        return self._keys.setdefault(whole, len(self._keys))

    def equal(self, left: Term, right: Term) -> bool:
        return self.is_zero(self.poly(left - right))

    def argument_key(self, term: Term) -> Hashable:
        """As `key`, for a term of any sort."""
        if isinstance(term, Lambda):
            variable = fresh(Symbol("#", term.variable.sort), *term.free)
            return variable, self.argument_key(substitute(term.body, {term.variable: variable}))
        return self.key(term) if term.numeric else self._identity(term)

    def is_positive(self, size: Size | None) -> bool:
        return bool(size and size.parts and size.parts[-1][1] > 0 and size.names <= self.natural)

    def _entries(self, term: Term) -> Iterator[Poly]:
        free = itertools.count(-1, -1).__next__
        rows, columns = (indices(term.shape[axis], layout(term, axis), free) for axis in (0, 1))
        for k, (row, column) in enumerate(itertools.product(rows, columns)):
            block = (
                self.atom(Atom("opaque", ("block", k))) if len(rows) * len(columns) > 1 else constant_poly(1)
            )
            for product in self._expanded(term, row, column, {}):
                yield self.times(block, self._closed(product))

    def _closed(self, product: Product) -> Poly:
        self.spend(len(product.factors) ** 2)
        factors, summed = contracted(product, self.heads)
        if (written := self._at_fixed_indices(factors, summed)) is not None:
            return self.times(
                added(map(self._closed, written)), self.reduced(product.scalars, product.coefficient)
            )
        repeated = [each for each in factors if self.heads[each[0]].term in self.binary]
        factors = [each for each in factors if each not in repeated] + list(dict.fromkeys(repeated))
        used = {place for _, at in factors for place in at}
        parts = [self.poly(size_term(size)) for place, size in summed.items() if place not in used]
        parts += [
            self.atom(Atom("network", canonical(group, summed, self.heads))) for group in components(factors)
        ]
        return reduce(self.times, parts, self.reduced(product.scalars, product.coefficient))

    def _at_fixed_indices(self, factors: list[Factor], summed: dict[int, Size]) -> list[Product] | None:
        """Where Σ_j δ_kj has made an opaque f(j) into f(k), that is expanded as if it had been written."""
        doubtful = {place for head, at in factors if self.heads[head].kind == "delta" for place in at}
        for k, factor in enumerate(factors):
            if not any(place <= FIXED for place in factor[1]) or doubtful.intersection(factor[1]):
                continue  # beside a δ that is left, f(k) may have no value
            term, bound, row, column = self.opened(factor) or (None, {}, (), ())
            if term and (
                fixed := {index: self.fixed[place] for index, place in bound.items() if place <= FIXED}
            ):
                names = {
                    index: fresh(Symbol(f"#{place}", index.sort), term) for index, place in bound.items()
                }
                others = Product(factors=(*factors[:k], *factors[k + 1 :]), summed=tuple(summed.items()))
                rest: dict[Term, int] = {
                    names[index]: place for index, place in bound.items() if index not in fixed
                }
                return multiplied([others], self.at(substitute(term, names | fixed), row, column, rest))
        return None

    def opened(self, factor: Factor) -> tuple[Term, dict[Term, int], Index, Index] | None:
        """An opaque factor as its term, the places of that term's bound symbols, and its row and column."""
        head, at = self.heads[factor[0]], factor[1]
        plain = tuple(("at", size) if size != ONE else () for size in head.term.shape)
        if head.kind != "array" or head.key[2] != plain:  # type: ignore[index]
            return None
        bound = dict(zip(head.key[1], at, strict=False))  # type: ignore[index]
        own = iter(at[len(bound) :])
        row, column = ((*index, next(own)) if index else () for index in plain)
        return head.term, bound, row, column

    def _scalar(self, term: Term) -> Poly | None:
        """A scalar that is a function of scalars or is opaque; None for one that is made of entries."""
        match term:
            case Number():
                return constant_poly(term.constant())
            case Norm(args=(x,)) if x.scalar:
                return self.poly(Abs(x))
            case Norm(args=(x,)) if is_euclidean(term):
                return self.poly(InnerProduct(x, x) ** Fraction(1, 2))
            case Add(args=parts):
                return added(map(self.poly, parts))
            case Neg(args=(x,)):
                return scaled(self.poly(x), -1)
            case Mul(args=(x, y)) if x.scalar:
                return self.times(self.poly(x), self.poly(y))
            case Abs():
                return self._absolute(term)
            case Sign():
                return self._sign(term)
            case Cases():
                return self.poly(term.unfolded())
            case Extremum():
                return self._extremum(term)
            case Pow(args=(x, y)) if (power := self._exponent(y)) is not None:
                return self._rational_power(x, power)
            case Det(args=(x,)) if x.scalar:
                return self.poly(x)
        if term.op in _OF_ENTRIES or (isinstance(term, Sum) and self._range(term)):
            return None
        return self.atom(Atom("opaque", self._identity(term), term))

    def _absolute(self, term: Term) -> Poly:
        inside = self.poly(term.args[0])
        if set(inside) <= {()}:
            return constant_poly(abs(inside.get((), Fraction(0))))
        lead = inside[min(inside)]
        shown = term if abs(lead) == 1 else Abs(term.args[0] / number(lead))
        return scaled(self.of("abs", shown, scaled(inside, 1 / lead)), abs(lead))

    def _sign(self, term: Term) -> Poly:
        inside = self.poly(term.args[0])
        lead = inside[min(inside)] if inside else Fraction(0)
        if set(inside) <= {()}:
            return constant_poly((lead > 0) - (lead < 0))
        shown = term if lead > 0 else Sign(-term.args[0])
        return scaled(self.of("sign", shown, scaled(inside, 1 / lead)), 1 if lead > 0 else -1)

    def _extremum(self, term: Extremum) -> Poly:
        parts = list({self.key(arg): self.poly(arg) for arg in term.args}.values())
        if all(set(part) <= {()} for part in parts):
            values = [part.get((), Fraction(0)) for part in parts]
            return constant_poly(max(values) if term.op is Max else min(values))
        return parts[0] if len(parts) == 1 else self.of("max" if term.op is Max else "min", term, *parts)

    def _rational_power(self, x: Term, power: Fraction) -> Poly:
        base, order = self.poly(x), power.denominator
        if order > 1 and base not in ({}, constant_poly(1)):
            base = self.of("root", x ** Fraction(1, order), base, order=order)
        return self.power(self.inverse(base, x**-1) if power < 0 else base, abs(power.numerator))

    def _exponent(self, term: Term) -> Fraction | None:
        poly = self.poly(term)
        power = poly.get((), Fraction(0))
        return (
            power
            if set(poly) <= {()} and max(abs(power.numerator), power.denominator) <= MAX_EXPANDED_POWER
            else None
        )

    def _range(self, fold: Sum) -> Size | None:
        """The count of a sum from a number on. One that may be empty is opaque, as it may be undefined."""
        size = (fold.last - fold.first + 1).as_size()
        return size if fold.first.constant() is not None and self.is_positive(size) else None

    def _identity(self, term: Term) -> Hashable:
        # Two functions with one normal form agree only where both are defined, which may be a single point.
        if isinstance(term, Derivative) or not term.args:
            return term
        x, *rest = term.args
        if isinstance(term, SpectralNorm):
            return self._identity(SingularValue(x, number(1)))
        if isinstance(term, Det | Eigenvalue):
            return term.head, min(map(self.key, (x, x.T))), *map(self.key, rest)
        if isinstance(term, Rank | SingularValue | NuclearNorm):
            return term.head, min(map(self.key, (x, x.T, -x, -x.T))), *map(self.key, rest)
        return term.head, *map(self.argument_key, term.args)

    def _factor(self, head: Head, at: tuple[int, ...]) -> list[Product]:
        if (count := self._heads.setdefault((head.kind, head.key), len(self.heads))) == len(self.heads):
            self.heads.append(head)
        return [Product(factors=((count, at),))]

    def _opaque(self, term: Term, row: Index, column: Index, bound: Bound) -> list[Product]:
        """The bound symbols that a term mentions become its first places, in the order in which it does."""
        renaming: dict[Term, Term] = {}
        for index in (part for part in walk(term) if part in bound and part in term.free) if bound else ():
            renaming[index] = fresh(Symbol("#", index.sort), *(term.free - bound.keys()), *renaming.values())
        symmetric = term in self.symmetric or (isinstance(term, Curvature) and not term.is_curve)
        term = substitute(term, renaming)
        if term.op in (Pow, PseudoInverse, Exp, Log) and not term.scalar:
            ours, theirs = self.key(term.args[0]), self.key(term.args[0].T)
            symmetric = ours == theirs
            if theirs < ours:
                term, row, column = term.rebuilt(term.args[0].T, *term.args[1:]), column, row
        shape = skeleton(row), skeleton(column)
        key = self.key(term) if term.scalar else self._identity(term)
        symmetric = symmetric and shape[0] == shape[1] and shape[0][:1] == ("at",)
        at = *(bound[index] for index in renaming), *(place for place, _ in (*places(row), *places(column)))
        return self._factor(Head("array", (key, tuple(renaming.values()), shape), term, symmetric), at)

    def delta(self, row: Index, column: Index) -> list[Product] | None:
        if not row and not column:
            return [Product()]
        if row[:2] != column[:2] or (row[0] == "pair" and len(row[2]) != len(column[2])):
            return None
        if row[0] == "at":
            return self._factor(Head("delta", row[1], eye(row[1]), symmetric=True), (row[2], column[2]))
        if row[0] == "part":
            return self.delta(row[3], column[3]) if row[2] == column[2] else []
        parts = [self.delta(*pair) for pair in zip(row[2], column[2], strict=True)]
        return None if None in parts else reduce(multiplied, parts)  # type: ignore[arg-type]

    def _over(self, size: Size, *sides: tuple[Term, int]) -> list[Index]:
        return indices(size, next(filter(None, (layout(*side) for side in sides)), None), self.new_place)

    def index(self, term: Term, size: Size, bound: Bound) -> Index | None:
        if size == ONE:
            return ()
        if own := [
            index
            for index in term.free
            if index in bound and index.as_size() == term.as_size() and index.whole
        ]:
            return "at", size, bound[own[0]]
        if not term.free.isdisjoint(bound):
            return None
        self.fixed.setdefault(place := FIXED - self.key(term), term)
        return "at", size, place

    def at(self, term: Term, row: Index, column: Index, bound: Bound) -> list[Product]:
        self.spend(1)
        if term.scalar and term.free.isdisjoint(bound):
            return [Product(coefficient, monomial) for monomial, coefficient in self.poly(term).items()]
        return self._expanded(term, row, column, bound)

    def _expanded(self, term: Term, row: Index, column: Index, bound: Bound) -> list[Product]:
        found = self._by_rule(term, row, column, bound)
        self.spend(sum(len(product.factors) for product in found or ()) // 4)
        return self._opaque(term, row, column, bound) if found is None else found

    def _by_rule(self, term: Term, row: Index, column: Index, bound: Bound) -> list[Product] | None:
        def at(part: Term, i: Index = (), j: Index = ()) -> list[Product]:
            return self.at(part, i, j, bound)

        def summed(products: list[Product], *over: Index) -> list[Product]:
            return multiplied(
                products, [Product(summed=tuple(pair for index in over for pair in places(index)))]
            )

        match term:
            case Zero():
                return []
            case Ones():
                return [Product()]
            case Eye():
                return self.delta(row, column)
            case Add(args=parts):
                return [product for part in parts for product in at(part, row, column)]
            case Neg(args=(x,)):
                return [replace(product, coefficient=-product.coefficient) for product in at(x, row, column)]
            case Transpose(args=(x,)):
                return at(x, column, row)
            case Div(args=(x, y)):
                return multiplied(at(x, row, column), at(y**-1))
            case Mul(args=(x, y)) if x.scalar:
                return multiplied(at(x), at(y, row, column))
            case Mul(args=(x, y)) if y.scalar:
                return multiplied(at(x, row, column), at(y))
            case Mul(args=(x, y)):
                inner = self._over(x.shape[1], (x, 1), (y, 0))
                return [p for k in inner for p in summed(multiplied(at(x, row, k), at(y, k, column)), k)]
            case Hadamard(args=(x, y)):
                return multiplied(at(x, row, column), at(y, row, column))
            case InnerProduct(args=(x, y)):
                return at(Trace(x.T * y))
            case Trace(args=(x,)):
                return [p for k in self._over(x.shape[0], (x, 0), (x, 1)) for p in summed(at(x, k, k), k)]
            case Diagonal(args=(x,)):
                return at(x, row, row)
            case DiagonalMatrix(args=(x,)) if (delta := self.delta(row, column)) is not None:
                return multiplied(delta, at(x, row))
            case Kronecker(args=(x, y)):
                rows, columns = split(row, x.shape[0], y.shape[0]), split(column, x.shape[1], y.shape[1])
                if rows and columns:
                    return multiplied(at(x, rows[0], columns[0]), at(y, rows[1], columns[1]))
            case Vec(args=(x,)) if pair := split(row, x.shape[1], x.shape[0]):
                return at(x, pair[1], pair[0])
            case Block():
                i = block_of(row, tuple(part.shape[0] for part in term.edge(0)))
                j = block_of(column, tuple(part.shape[1] for part in term.edge(1)))
                return at(term.rows[i[0]][j[0]], i[1], j[1]) if i and j else None
            case Entry() | Row() | Column():
                x, *given = term.args
                first = row if term.op is Column else self.index(given[0], x.shape[0], bound)
                second = column if term.op is Row else self.index(given[-1], x.shape[1], bound)
                return None if first is None or second is None else at(x, first, second)
            case Sum() if term.last.free.isdisjoint(bound) and (size := self._range(term)):
                place, index = self.new_place(), term.variable
                body = term.body if term.first.constant() == 1 else term.body_at(index + term.first - 1)
                return summed(self.at(body, row, column, {**bound, index: place}), ("at", size, place))
            case Pow(args=(x, y)) if y.free.isdisjoint(bound):
                return self._powered(x, self._exponent(y), row, column, bound)
            case Cases():
                return at(term.unfolded(), row, column)
            case Mean() | Area():
                return averages.expanded(self, term, row, column, bound)
        return None

    def _powered(
        self, x: Term, power: Fraction | None, row: Index, column: Index, bound: Bound
    ) -> list[Product] | None:
        if power is None or power.denominator > 1 or power == -1:
            return None
        factor, count = x if power >= 0 else x**-1, abs(int(power))
        if power > 0 and count % 2 == 0 and is_length(x):
            factor, count = InnerProduct(x.args[0], x.args[0]), count // 2
        elif power > 0 and count % 2 == 0 and x.op is Pow and x.args[1].constant() == Fraction(1, 2):
            factor, count = x.args[0], count // 2
        return self.at(
            reduce(Term.__mul__, [factor] * count) if count else eye(x.shape[0]), row, column, bound
        )
