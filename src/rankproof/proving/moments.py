"""A mean or a sum of entries, read back from its normal form as products, traces and plain means."""

from dataclasses import dataclass
from functools import reduce

from ..theory.kernel.averages import OUTCOME
from ..theory.kernel.normal import FIXED, Normalizer
from ..theory.operators import Column, Diagonal, DiagonalMatrix, Hadamard, In, Mean, Sum, eye, ones, total
from ..theory.terms import ONE, Lambda, Size, Symbol, Term, number, size_term, substitute
from .forms import product, trace, transposed


class _NoForm(Exception):
    """A network is no product of matrices."""


@dataclass(frozen=True)
class _Tensor:
    """A term whose row and column stand at places. None is for an axis of size 1."""

    term: Term
    row: int | None = None
    column: int | None = None

    @property
    def turned(self) -> "_Tensor":
        return _Tensor(transposed(self.term), self.column, self.row)

    def starting(self, place: int) -> "_Tensor":
        return self if self.row == place else self.turned


def in_matrices(normal: Normalizer, whole: Term, *, with_sums: bool) -> Term | None:
    """None if some part cannot be written so. `with_sums` allows a vector that is given entry by entry."""
    free = iter((-1, -2))
    row, column = (next(free) if size != ONE else None for size in whole.shape)
    terms = []
    try:
        for monomial, coefficient in normal.poly(whole).items():
            network, scalars = _Network(normal, with_sums), [number(coefficient)]
            for position, exponent in monomial:
                atom = normal.atoms[position]
                if atom.kind == "network" and exponent > 0:
                    for _ in range(exponent):
                        network.add(*atom.key)  # type: ignore[misc]
                elif atom.term is None or atom.term.op is Sum:
                    return None
                else:
                    scalars.append(atom.term if exponent == 1 else atom.term**exponent)
            terms.append(product([*scalars, *network.factors(row, column, whole)]))
    except _NoForm:
        return None
    return total(terms, whole.shape)


class _Network:
    def __init__(self, normal: Normalizer, with_sums: bool) -> None:
        self.normal, self.with_sums = normal, with_sums
        self.tensors: list[_Tensor] = []
        self.sizes: dict[int, Size] = {}  # of the places that are summed
        self.symbols: dict[int, Symbol] = {}  # that stand for places inside terms
        self.laws: dict[Term, Term] = {}  # of the symbols that stand for outcomes

    def add(self, factors: tuple[tuple[int, tuple[int, ...]], ...], sizes: tuple[Size, ...]) -> None:
        shift = len(self.sizes)
        self.sizes |= dict(enumerate(sizes, shift + 1))
        for head, places in factors:
            at = tuple(place + shift if place > 0 else place for place in places)
            if self.normal.heads[head].kind == "delta":
                self._take(_Tensor(self.normal.heads[head].term, *at))
                continue
            if (opened := self.normal.opened((head, at))) is None or any(p < 0 for p in opened[1].values()):
                raise _NoForm
            term, bound, row, column = opened
            term = substitute(term, {own: self._symbol(place, own) for own, place in bound.items()})
            if isinstance(term, In):
                self.laws[term.args[0]] = term.args[1]
            elif not term.numeric:
                raise _NoForm
            else:
                self._take(_Tensor(term, *(index[2] if index else None for index in (row, column))))

    def _take(self, tensor: _Tensor) -> None:
        """An index that is fixed picks a row or a column."""
        for _ in range(2):
            if tensor.column is not None and tensor.column <= FIXED:
                tensor = _Tensor(Column(tensor.term, self.normal.fixed[tensor.column]), tensor.row)
            tensor = tensor.turned
        self.tensors.append(tensor)

    def _symbol(self, place: int, like: Term) -> Symbol:
        return self.symbols.setdefault(place, Symbol(f"{'i' if like.whole else 'z'}_{{{place}}}'", like.sort))

    def _random(self, tensor: _Tensor) -> frozenset[Term]:
        return tensor.term.free & frozenset(self.laws)

    def factors(self, row: int | None, column: int | None, like: Term) -> list[Term]:
        """Places within one random part go first, then the outcomes, and then the other places."""
        places = [place for place, size in self.sizes.items() if size != OUTCOME]
        while self.laws:
            x = next(x for x in self.laws if not any(x in law.free for law in self.laws.values()))
            for place in [p for p in places if self._is_inside(p, x)]:
                self._sum(place)
                places.remove(place)
            self._average(x)
        for place in sorted(places, key=lambda each: each in self.symbols):
            self._sum(place)
        scalars = [each.term for each in self.tensors if each.row is None is each.column]
        return scalars + self._matrix(
            [each for each in self.tensors if not each.term.scalar], row, column, like
        )

    def _at(self, place: int) -> list[_Tensor]:
        index = self.symbols.get(place)
        return [each for each in self.tensors if place in (each.row, each.column) or index in each.term.free]

    def _is_inside(self, place: int, x: Term) -> bool:
        is_of_law = any(self.symbols.get(place) in law.free for law in self.laws.values())
        return not is_of_law and all(x in each.term.free for each in self._at(place))

    def _average(self, x: Term) -> None:
        law, random = self.laws.pop(x), [each for each in self.tensors if x in each.term.free]
        self.tensors = [each for each in self.tensors if x not in each.term.free]
        shaped = [each if each.row is not None else each.turned for each in random if not each.term.scalar]
        if len(shaped) == 2 and all(each.column is None for each in shaped):
            shaped = [_Tensor(shaped[0].term * transposed(shaped[1].term), shaped[0].row, shaped[1].row)]
        if len(shaped) > 1:
            raise _NoForm
        body = product([*(each.term for each in random if each.term.scalar), *(each.term for each in shaped)])
        name = Symbol("z", x.sort) if not any(repr(s) == "z" for s in body.free | law.free) else x
        mean = Mean(law, Lambda(name, substitute(body, {x: name})))
        self.tensors.append(_Tensor(mean, *((shaped[0].row, shaped[0].column) if shaped else ())))

    def _sum(self, place: int) -> None:
        found = self._at(place)
        self.tensors = [each for each in self.tensors if not any(each is other for other in found)]
        if place in self.symbols and all(each.term.scalar for each in found):
            body = product([each.term for each in found])
            self.tensors.append(
                _Tensor(Sum.over(self.symbols[place], number(1), size_term(self.sizes[place]), body))
            )
            return
        found = [self._tabulated(each, place) for each in found]
        if len(found) == 1 and found[0].row == found[0].column:
            self.tensors.append(_Tensor(trace(found[0].term)))
            return
        found = [
            _Tensor(Diagonal(each.term), place) if each.row == each.column else each.starting(place)
            for each in found
        ]
        ends = [each for each in found if each.column is not None]
        vectors = [each for each in found if each.column is None]
        vectors.sort(key=lambda each: isinstance(each.term, Symbol | Sum))
        while len(ends) < 2:
            ends.append(vectors.pop(0) if vectors else _Tensor(ones(self.sizes[place]), place))
        if len(ends) > 2:
            raise _NoForm
        term = product(
            [transposed(ends[0].term), *(DiagonalMatrix(each.term) for each in vectors), ends[1].term]
        )
        self.tensors.append(_Tensor(term, ends[0].column, ends[1].column))

    def _tabulated(self, tensor: _Tensor, place: int) -> _Tensor:
        """A term that varies with an index, as a vector or a matrix with a row for each value."""
        index = self.symbols.get(place)
        if index not in tensor.term.free:
            return tensor
        if (
            not self.with_sums
            or None not in (tensor.row, tensor.column)
            or place in (tensor.row, tensor.column)
        ):
            raise _NoForm
        tensor, size = tensor if tensor.row is None else tensor.turned, self.sizes[place]
        table = Sum.over(index, number(1), size_term(size), Column(eye(size), index) * tensor.term)
        return _Tensor(table, place, tensor.column)

    def _matrix(self, tensors: list[_Tensor], row: int | None, column: int | None, like: Term) -> list[Term]:
        """From what is left at the row and the column of the whole."""
        if like.scalar:
            return []
        both = [
            each.starting(row).term
            for each in tensors
            if row and column and {each.row, each.column} == {row, column}
        ]
        sides = [
            [
                each.starting(place).term
                for each in tensors
                if place and {each.row, each.column} == {place, None}
            ]
            for place in (row, column)
        ]
        if len(both) + len(sides[0]) + len(sides[1]) < len(tensors):
            raise _NoForm
        if both:
            before, after = ([DiagonalMatrix(each) for each in side] for side in sides)
            return [*before, reduce(Hadamard, both), *after]
        left, right = (
            reduce(Hadamard, side) if side else ones(size)
            for side, size in zip(sides, like.shape, strict=True)
        )
        return [left, transposed(right)]
