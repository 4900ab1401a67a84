"""Expand scalars and matrix entries of symbolic size into sums of indexed products. Trusted code."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import chain
from math import comb

import sympy as sp
from sympy.matrices.expressions.hadamard import HadamardPower
from sympy.matrices.expressions.matexpr import MatrixElement
from sympy.utilities.iterables import multiset_partitions

from . import symbols as sy

Range = tuple[sp.Expr, sp.Expr]  # the first and the last value of an index


class InRangeEntry(MatrixElement):
    """An entry whose indices are known to be in range. Asking sympy again would take most of the time."""

    def __new__(cls, matrix: sp.MatrixExpr, i: sp.Expr, j: sp.Expr) -> sp.Expr:
        if isinstance(matrix, sp.MatrixBase):
            return MatrixElement(matrix, i, j)
        return sp.Expr.__new__(cls, matrix, i, j)


@dataclass(frozen=True)
class IndexedProduct:
    """The product of `factors`, summed over each index in `bound`. No two sums share an index."""

    factors: tuple[sp.Expr, ...] = ()
    bound: tuple[tuple[sp.Dummy, Range], ...] = ()


def product(*sums: Iterable[IndexedProduct]) -> list[IndexedProduct]:
    result = [IndexedProduct()]
    for terms in map(list, sums):
        result = [IndexedProduct(a.factors + b.factors, a.bound + b.bound) for a in result for b in terms]
    return result


class Expander:
    """Whatever is not a sum or a product is kept as one factor, after `tidy` has rewritten its arguments."""

    def __init__(self, tidy: Callable[[sp.Expr], sp.Expr]) -> None:
        self.tidy = tidy

    def scalar(self, e: sp.Expr) -> list[IndexedProduct]:
        if isinstance(e, sp.Add):
            return [term for part in e.args for term in self.scalar(part)]
        if isinstance(e, sp.Mul) and e.is_commutative:
            return product(*map(self.scalar, e.args))
        if isinstance(e, sp.Pow) and e.is_commutative and e.exp.is_Integer and 0 < e.exp <= 8:
            return product(*(self.scalar(e.base) for _ in range(e.exp)))  # fresh indices in each copy
        if isinstance(e, sp.Sum) and is_plain_range(*e.limits[-1][1:]):
            index, first, last = e.limits[-1]
            body = sp.Sum(e.function, *e.limits[:-1]) if e.limits[:-1] else e.function
            return _summed((first, last), lambda k: self.scalar(_substituted(body, index, k)))
        if isinstance(e, MatrixElement):
            return self.entry(*e.args)
        if isinstance(e, sp.Trace):
            return _over(e.arg.rows, lambda k: self.entry(e.arg, k, k))
        if isinstance(e, sy.Inner | sy.SquaredNorm):
            pair = sp.HadamardProduct(e.args[0], e.args[-1])
            return _over(pair.rows, lambda i: _over(pair.cols, lambda j: self.entry(pair, i, j)))
        if isinstance(e, sy.ScalarExpectation):
            return _averaged(self.scalar(e.args[0]), e.averages)
        if isinstance(e, sp.KroneckerDelta):
            return [IndexedProduct((sp.KroneckerDelta(*e.indices),))]
        if isinstance(e, sp.Pow | sp.Function | sp.Max | sp.Min) and not isinstance(e, sp.Piecewise):
            e = sp.expand_power_base(e.func(*map(self.tidy, e.args)), deep=False)
        return [IndexedProduct((e,))]

    def entry(self, m: sp.MatrixExpr, i: sp.Expr, j: sp.Expr) -> list[IndexedProduct]:
        if isinstance(m, sp.MatAdd):
            return [term for part in m.args for term in self.entry(part, i, j)]
        if isinstance(m, sp.MatMul):
            scalars = (self.scalar(part) for part in m.args if not part.is_Matrix)
            return product(*scalars, self._chain([part for part in m.args if part.is_Matrix], i, j))
        if isinstance(m, sp.MatPow) and m.exp.is_Integer and m.exp > 0:
            return self._chain([m.base] * int(m.exp), i, j)
        if isinstance(m, sp.Transpose):
            return self.entry(m.arg, j, i)
        if isinstance(m, sp.HadamardProduct):
            return product(*(self.entry(part, i, j) for part in m.args))
        if isinstance(m, HadamardPower) and m.base.is_Matrix and m.exp.is_Integer and m.exp > 0:
            return product(*(self.entry(m.base, i, j) for _ in range(m.exp)))
        if isinstance(m, sy.Diag):
            column = sp.S.Zero if m.args[0].cols == 1 else i
            return product([IndexedProduct((sp.KroneckerDelta(i, j),))], self.entry(m.args[0], i, column))
        if isinstance(m, sy.MatrixExpectation):
            return _averaged(self.entry(m.args[0], i, j), m.averages)
        if isinstance(m, sp.FunctionMatrix):
            return self.scalar(m.lamda(i, j))
        if isinstance(m, sp.Identity):
            return [IndexedProduct((sp.KroneckerDelta(i, j),))]
        if isinstance(m, sp.OneMatrix | sp.ZeroMatrix):
            return [IndexedProduct()] if isinstance(m, sp.OneMatrix) else []
        return [IndexedProduct((InRangeEntry(m, i, j),))]

    def _chain(self, matrices: list[sp.MatrixExpr], i: sp.Expr, j: sp.Expr) -> list[IndexedProduct]:
        first, *rest = matrices
        if not rest:
            return self.entry(first, i, j)
        return _over(first.cols, lambda k: product(self.entry(first, i, k), self._chain(rest, k, j)))


def is_plain_range(first: sp.Expr, last: sp.Expr) -> bool:
    """Finite, independent of other indices, and never backward when its sizes are positive integers."""
    count = last - first + 1
    if any(isinstance(symbol, sp.Dummy) for symbol in first.free_symbols | last.free_symbols):
        return False
    count = count.xreplace({size: sp.Dummy(integer=True, positive=True) for size in count.free_symbols})
    return bool(count.is_integer and count.is_nonnegative)


def _substituted(body: sp.Expr, index: sp.Symbol, value: sp.Expr) -> sp.Expr:
    """Put `value` for the free occurrences of `index`. An inner sum may bind the same name again."""
    fresh = sp.Dummy("k", integer=True)
    return body.xreplace({index: fresh}).subs(fresh, value)


def _summed(span: Range, body: Callable[[sp.Expr], list[IndexedProduct]]) -> list[IndexedProduct]:
    if span[0] == span[1]:
        return body(span[0])
    index = sp.Dummy("k", integer=True)
    return [IndexedProduct(term.factors, (*term.bound, (index, span))) for term in body(index)]


def _over(size: sp.Expr, body: Callable[[sp.Expr], list[IndexedProduct]]) -> list[IndexedProduct]:
    return _summed((sp.S.Zero, sp.sympify(size) - 1), body)


def _averaged(terms: list[IndexedProduct], averages: Callable[[sp.Basic], bool]) -> list[IndexedProduct]:
    result = []
    for term in terms:
        fixed = []
        indices: dict[sy.Random, list[sp.Expr]] = {}
        for factor in term.factors:
            if isinstance(factor, MatrixElement) and averages(factor.parent):
                indices.setdefault(factor.parent, []).append(factor.i)
            elif any(map(averages, factor.atoms(sy.Random))):
                raise sy.Unsupported(f"{factor} is not a polynomial in the random vectors")
            else:
                fixed.append(factor)
        if any(map(averages, sp.Tuple(*chain(*indices.values())).atoms(sy.Random))):
            raise sy.Unsupported("an index depends on a random vector")
        result += product(
            [IndexedProduct(tuple(fixed), term.bound)], *(_moment(*item) for item in indices.items())
        )
    return result


def _moment(vector: sy.Random, indices: list[sp.Expr]) -> list[IndexedProduct]:
    """E[b_i b_j …] as a sum over the partitions of the indices, each block a cumulant times deltas.

    For two entries of a Bernoulli mask this is θ² + (θ − θ²)δ_ij.
    """
    if isinstance(vector, sy.Sample):
        if len(indices) != 2:
            raise sy.Unsupported(f"only the second moment of {vector} is known")
        return [IndexedProduct((InRangeEntry(vector.parameter, *indices),))]
    terms = []
    for partition in multiset_partitions(len(indices)):
        factors = [_cumulant(vector, len(block)) for block in partition]
        factors += [
            sp.KroneckerDelta(indices[block[0]], indices[k]) for block in partition for k in block[1:]
        ]
        terms.append(IndexedProduct(tuple(factors)))
    return terms


@cache
def _cumulant(mask: sy.Random, order: int) -> sp.Expr:
    if isinstance(mask, sy.GaussianMask):
        return {1: sp.S.One, 2: mask.parameter}.get(order, sp.S.Zero)
    lower = sum(comb(order - 1, k - 1) * _cumulant(mask, k) for k in range(1, order))
    return sp.expand(mask.parameter * (1 - lower))  # every raw moment of a Bernoulli is its keep rate
