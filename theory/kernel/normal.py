"""The normal form: a term, entry by entry, as a polynomial in sums of products of entries.

Two terms with one normal form are equal at all sizes, wherever both are defined. What has no rule here is
opaque: it is known only by its operation and the normal forms of its arguments.
"""

import itertools
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import reduce
from math import comb

from ..language.calculus import is_euclidean
from ..language.dependence import unaveraged
from ..language.sizes import ONE, Size
from ..language.terms import (
    Term,
    constant,
    eye,
    fresh,
    integer,
    make,
    number,
    size_term,
    substitute,
    term_size,
)
from .indices import Index, block_of, indices, layout, places, skeleton, split
from .networks import Head, Product, canonical, components, contracted, multiplied
from .polynomials import Atom, Poly, Refused, Ring, added, constant_poly, merged, scaled

MAX_EXPANDED_POWER = 16
FIXED = -1000  # places from here down stand for index terms; those above, for a matrix's row and column
_Bound = Mapping[Term, int]  # the place of each index of a sum


class Normalizer(Ring):
    """`symmetric` lists the symmetric symbols, and `natural` the whole numbers that are at least 1."""

    def __init__(self, laws: Mapping[Term, Term], symmetric: set[Term], natural: set[str]) -> None:
        super().__init__()
        self.laws, self.symmetric, self.natural = laws, symmetric, natural
        self.heads: list[Head] = []
        self._heads: dict[Hashable, int] = {}
        self._keys: dict[Hashable, int] = {}
        self._polys: dict[Term, Poly] = {}
        self._new = itertools.count(1).__next__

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

    def slope(self, poly: Poly, variable: Term) -> Poly:
        """The derivative in a scalar symbol, on which no other atom may depend."""
        ((own, _),) = min(self.poly(variable))
        for atom in (self.atoms[k] for monomial in poly for k, _ in monomial if k != own):
            terms = [atom.term] if atom.term else [self.heads[head].term for head, _ in atom.key[0]]  # type: ignore[index]
            if any(term.free & {variable, *self.laws} for term in terms):
                raise Refused(f"it is not a polynomial in {variable} and its reciprocal")
        return added({merged(m, [(own, -1)]): c * dict(m).get(own, 0)} for m, c in poly.items())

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
        used = {place for _, at in factors for place in at}
        parts = [self.poly(size_term(size)) for place, size in summed.items() if place not in used]
        parts += [
            self.atom(Atom("network", canonical(group, summed, self.heads))) for group in components(factors)
        ]
        return reduce(self.times, parts, self.reduced(product.scalars, product.coefficient))

    def _scalar(self, term: Term) -> Poly | None:
        """A scalar that is a function of scalars or is opaque; None for one that is made of entries."""
        op, args = term.op, term.args
        if op == "number":
            return constant_poly(term.data)
        if is_euclidean(term) or (op == "norm" and args[0].scalar):
            return self.poly(
                make("abs", args[0]) if args[0].scalar else make("inner", args[0], args[0]) ** Fraction(1, 2)
            )
        if op in ("add", "neg"):
            return scaled(added(map(self.poly, args)), 1 if op == "add" else -1)
        if op == "mul" and args[0].scalar:
            return self.times(*map(self.poly, args))
        if op in ("max", "min", "abs"):
            parts = list({self.key(arg): self.poly(arg) for arg in args}.values())
            if all(set(part) <= {()} for part in parts):
                values = [part.get((), Fraction(0)) for part in parts]
                return constant_poly(
                    abs(values[0]) if op == "abs" else max(values) if op == "max" else min(values)
                )
            if op == "abs":
                lead = parts[0][min(parts[0])]
                return scaled(
                    self.of(
                        op,
                        make("abs", args[0] / number(lead)) if abs(lead) != 1 else term,
                        scaled(parts[0], 1 / lead),
                    ),
                    abs(lead),
                )
            return parts[0] if len(parts) == 1 else self.of(op, term, *parts)
        if op == "pow" and (power := self._exponent(args[1])) is not None:
            base = self.poly(args[0])
            if power.denominator > 1 and base not in ({}, constant_poly(1)):
                base = self.of(
                    "root", args[0] ** Fraction(1, power.denominator), base, order=power.denominator
                )
            return self.power(self.inverse(base, args[0] ** -1) if power < 0 else base, abs(power.numerator))
        if op == "det" and args[0].scalar:
            return self.poly(args[0])
        if op in (
            "mul",
            "div",
            "transpose",
            "trace",
            "inner",
            "entry",
            "mean",
            "kron",
            "hadamard",
            "row",
            "column",
        ):
            return None
        if op in ("vec", "diag", "diagonal") or (op == "sum" and self._range(term)):
            return None
        return self.atom(Atom("opaque", self._identity(term), term))

    def _exponent(self, term: Term) -> Fraction | None:
        poly = self.poly(term)
        power = poly.get((), Fraction(0))
        return (
            power
            if set(poly) <= {()} and max(abs(power.numerator), power.denominator) <= MAX_EXPANDED_POWER
            else None
        )

    def _range(self, fold: Term) -> Size | None:
        """The size of a sum from 1. One that may be empty is opaque, as its terms may be undefined."""
        size = term_size(fold.args[2])
        return size if constant(fold.args[1]) == 1 and self.is_positive(size) else None

    def _identity(self, term: Term) -> Hashable:
        op, args = term.op, term.args
        if op == "gradient" or not args or unaveraged(term, self.laws):
            return term
        if term.binds:
            index = fresh(integer("#"), *term.free)
            return (
                op,
                self.key(args[1]),
                self.key(args[2]),
                index,
                self.key(substitute(args[3], {args[0]: index})),
            )
        if op == "norm" and term.data == "2":
            return self._identity(make("sigma", args[0], number(1)))
        same = [args[0]]
        if op in ("det", "eigen", "rank", "sigma") or (op == "norm" and term.data == "*"):
            same += [args[0].T] + [-args[0], -args[0].T] * (op not in ("det", "eigen"))
        return op, term.data, min(map(self.key, same)), *map(self.key, args[1:])

    def _factor(self, head: Head, at: tuple[int, ...]) -> list[Product]:
        if (count := self._heads.setdefault((head.kind, head.key), len(self.heads))) == len(self.heads):
            self.heads.append(head)
        return [Product(factors=((count, at),))]

    def _opaque(self, term: Term, row: Index, column: Index, bound: _Bound) -> list[Product]:
        """The indices of sums that a term mentions become its first places."""
        renaming: dict[Term, Term] = {}
        for index in (index for index in bound if index in term.free):
            renaming[index] = fresh(integer("#"), *term.free, *renaming.values())
        term, symmetric = substitute(term, renaming), term in self.symmetric
        if term.op in ("pow", "pinv", "exp", "log") and not term.scalar and not unaveraged(term, self.laws):
            ours, theirs = self.key(term.args[0]), self.key(term.args[0].T)
            symmetric = ours == theirs
            if theirs < ours:
                term, row, column = make(term.op, term.args[0].T, *term.args[1:]), column, row
        shape = skeleton(row), skeleton(column)
        has_form = term.scalar and term.op != "mean" and not unaveraged(term, self.laws)
        key = self.key(term) if has_form else self._identity(term)
        symmetric = symmetric and shape[0] == shape[1] and shape[0][:1] == ("at",)
        at = *(bound[index] for index in renaming), *(place for place, _ in (*places(row), *places(column)))
        return self._factor(Head("array", (key, tuple(renaming.values()), shape), term, symmetric), at)

    def _delta(self, row: Index, column: Index) -> list[Product] | None:
        if not row and not column:
            return [Product()]
        if row[:2] != column[:2] or (row[0] == "pair" and len(row[2]) != len(column[2])):
            return None
        if row[0] == "at":
            return self._factor(Head("delta", row[1], eye(row[1]), symmetric=True), (row[2], column[2]))
        if row[0] == "part":
            return self._delta(row[3], column[3]) if row[2] == column[2] else []
        parts = [self._delta(*pair) for pair in zip(row[2], column[2], strict=True)]
        return None if None in parts else reduce(multiplied, parts)  # type: ignore[arg-type]

    def _over(self, size: Size, *sides: tuple[Term, int]) -> list[Index]:
        return indices(size, next(filter(None, (layout(*side) for side in sides)), None), self._new)

    def _index(self, term: Term, size: Size, bound: _Bound) -> Index | None:
        if size == ONE:
            return ()
        if term in bound:
            return "at", size, bound[term]
        return (
            ("at", size, FIXED - self.key(term))
            if term.free.isdisjoint(bound) and not unaveraged(term, self.laws)
            else None
        )

    def _at(self, term: Term, row: Index, column: Index, bound: _Bound) -> list[Product]:
        self.spend(1)
        if term.scalar and term.free.isdisjoint(bound) and not unaveraged(term, self.laws):
            return [Product(coefficient, monomial) for monomial, coefficient in self.poly(term).items()]
        return self._expanded(term, row, column, bound)

    def _expanded(self, term: Term, row: Index, column: Index, bound: _Bound) -> list[Product]:
        found = self._by_rule(term, row, column, bound)
        self.spend(sum(len(product.factors) for product in found or ()) // 4)
        return self._opaque(term, row, column, bound) if found is None else found

    def _by_rule(self, term: Term, row: Index, column: Index, bound: _Bound) -> list[Product] | None:
        def at(part: Term, i: Index = (), j: Index = ()) -> list[Product]:
            return self._at(part, i, j, bound)

        def summed(products: list[Product], *over: Index) -> list[Product]:
            return multiplied(
                products, [Product(summed=tuple(pair for index in over for pair in places(index)))]
            )

        match term.op, term.args:
            case "zero" | "ones", _:
                return [Product()] * (term.op == "ones")
            case "eye", _:
                return self._delta(row, column)
            case "add", parts:
                return [product for part in parts for product in at(part, row, column)]
            case "neg", (x,):
                return [replace(product, coefficient=-product.coefficient) for product in at(x, row, column)]
            case "transpose", (x,):
                return at(x, column, row)
            case "div", (x, y):
                return multiplied(at(x, row, column), at(y**-1))
            case "mul", (x, y) if x.scalar or y.scalar:
                return (
                    multiplied(at(x), at(y, row, column))
                    if x.scalar
                    else multiplied(at(x, row, column), at(y))
                )
            case "mul", (x, y):
                inner = self._over(x.shape[1], (x, 1), (y, 0))
                return [p for k in inner for p in summed(multiplied(at(x, row, k), at(y, k, column)), k)]
            case "hadamard", (x, y):
                return multiplied(at(x, row, column), at(y, row, column))
            case "inner", (x, y):
                return at(make("trace", x.T * y))
            case "trace", (x,):
                return [p for k in self._over(x.shape[0], (x, 0), (x, 1)) for p in summed(at(x, k, k), k)]
            case "diagonal", (x,):
                return at(x, row, row)
            case "diag", (x,) if (delta := self._delta(row, column)) is not None:
                return multiplied(delta, at(x, row))
            case "kron", (x, y):
                rows, columns = split(row, x.shape[0], y.shape[0]), split(column, x.shape[1], y.shape[1])
                return (
                    multiplied(at(x, rows[0], columns[0]), at(y, rows[1], columns[1]))
                    if rows and columns
                    else None
                )
            case "vec", (x,) if pair := split(row, x.shape[1], x.shape[0]):
                return at(x, pair[1], pair[0])
            case "block", parts:
                i = block_of(row, tuple(part.shape[0] for part in parts[:: term.data]))
                j = block_of(column, tuple(part.shape[1] for part in parts[: term.data]))
                return at(parts[i[0] * term.data + j[0]], i[1], j[1]) if i and j else None
            case "entry" | "row" | "column", (x, *given):
                first = row if term.op == "column" else self._index(given[0], x.shape[0], bound)
                second = column if term.op == "row" else self._index(given[-1], x.shape[1], bound)
                return None if first is None or second is None else at(x, first, second)
            case "sum", (index, _, last, body) if last.free.isdisjoint(bound) and (size := self._range(term)):
                place = self._new()
                return summed(self._at(body, row, column, {**bound, index: place}), ("at", size, place))
            case "pow", (x, y) if y.free.isdisjoint(bound) and not unaveraged(y, self.laws):
                return self._powered(x, self._exponent(y), row, column, bound)
            case "mean", (x,):
                means = [self._mean(product) for product in at(x, row, column)]
                return None if None in means else [product for mean in means for product in mean or []]
        return None

    def _powered(
        self, x: Term, power: Fraction | None, row: Index, column: Index, bound: _Bound
    ) -> list[Product] | None:
        if power is None or power.denominator > 1 or power == -1:
            return None
        factor, count = x if power >= 0 else x**-1, abs(int(power))
        if power > 0 and count % 2 == 0 and (x.op == "abs" or is_euclidean(x)):
            factor, count = make("inner", x.args[0], x.args[0]), count // 2
        elif power > 0 and count % 2 == 0 and x.op == "pow" and constant(x.args[1]) == Fraction(1, 2):
            factor, count = x.args[0], count // 2
        return self._at(
            reduce(Term.__mul__, [factor] * count) if count else eye(x.shape[0]), row, column, bound
        )

    def _mean(self, product: Product) -> list[Product] | None:
        """A moment is the sum, over the partitions of its factors, of the products of cumulants."""
        drawn: dict[Term, list[tuple[Index, Index]]] = {}
        kept = []
        for head, at in product.factors:
            term = self.heads[head].term
            if not unaveraged(term, self.laws):
                kept.append((head, at))
                continue
            plain = [("at", size) if size != ONE else () for size in term.shape]
            if term not in self.laws or list(self.heads[head].key[2]) != plain:  # type: ignore[index]
                return None
            row, column = ((*index, at[-axis]) if index else () for axis, index in enumerate(plain))
            drawn.setdefault(term, []).append((row, column))
        result = [replace(product, factors=tuple(kept))]
        for x, entries in drawn.items():
            if len(entries) > (2 if self.laws[x].data == "moments" else 8):
                return None
            cumulants = (
                [self._cumulant(self.laws[x], block) for block in blocks] for blocks in _partitions(entries)
            )
            result = multiplied(result, [p for each in cumulants for p in reduce(multiplied, each)])
        return result

    def _cumulant(self, law: Term, entries: list[tuple[Index, Index]]) -> list[Product]:
        if law.data != "bernoulli" and len(entries) > 2:
            return []
        if law.data in ("normal", "moments"):
            return self._at(law.args[len(entries)], entries[0][0], entries[1][0] if entries[1:] else (), {})
        value = (
            _bernoulli_cumulant(law.args[1], len(entries))
            if law.data == "bernoulli"
            else law.args[len(entries)]
        )
        deltas = [
            self._delta(entries[0][axis], other[axis]) or [] for other in entries[1:] for axis in (0, 1)
        ]
        return reduce(multiplied, deltas, self._at(value, (), (), {}))


def _bernoulli_cumulant(rate: Term, order: int) -> Term:
    """κ_n = θ − Σ_{m<n} C(n−1, m−1) κ_m θ, since every moment is θ."""
    earlier = (number(comb(order - 1, m - 1)) * _bernoulli_cumulant(rate, m) * rate for m in range(1, order))
    return reduce(Term.__sub__, earlier, rate)


def _partitions(items: list[tuple[Index, Index]]) -> Iterator[list[list[tuple[Index, Index]]]]:
    if not items:
        yield []
        return
    for blocks in _partitions(items[1:]):
        yield [items[:1], *blocks]
        yield from ([*blocks[:k], items[:1] + block, *blocks[k + 1 :]] for k, block in enumerate(blocks))
