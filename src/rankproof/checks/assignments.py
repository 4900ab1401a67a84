"""Exact values for the symbols of an expression, small ones first, that respect the symbols' assumptions."""

import itertools
import math
import random
from collections.abc import Iterator
from typing import Any

import numpy as np
import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from ..strategies.structures import STRUCTURES, structured
from ..theory import GaussianMask, Mask, Orthonormal, Sample, Symmetric, Unsupported
from ..theory.symbolic.reading import MatrixDerivative
from ..theory.symbolic.symbols import Random

MAX_SIZE = 6
MAX_RANDOM_SIZE = 3  # masks are enumerated
_WHOLE = [1, 2, -1, 0, 3, -2]
_WIDER = "1/2 -1/2 1/3 2/3 3/2 -3 4 5 -7/3 6 7 9/10 1/10 -10 12 41 1/100 100 -101 1/100000 100000"
_COMPLEX = [sp.I, -sp.I, 1 + sp.I, 2 * sp.I, -1 - 2 * sp.I, 4 * sp.I, -3 + 7 * sp.I, (1 - sp.I) / 10]
_TURNS = [(3 + 4 * sp.I) / 5, (-5 + 12 * sp.I) / 13, (-8 - 15 * sp.I) / 17]  # of modulus 1
_RATES = list(map(sp.Rational, ["1/2", "1/3", "2/3", "1/4", "4/5", "0.9", "0.1", "0.99", "0.01", "1"]))
_FAR_SIZE, _FAR_TERMS = 12, 1000
_MAX_ENTRIES = 10_000  # of an array without gaps
_POWERS = [0, 0, 0, 1, -1, 2, -2, 3, -3, 6, -6]  # of ten, by which arrays are scaled


def unknowns_of(expression: sp.Basic) -> list[sp.Basic]:
    """The free symbols, matrix symbols and indexed arrays, with those that describe a random vector."""
    vectors = expression.atoms(Random)
    whole = sp.Tuple(expression, *(vector.parameter for vector in vectors))
    matrices, arrays = whole.atoms(sp.MatrixSymbol), whole.atoms(sp.IndexedBase)
    scalars = {s for s in whole.free_symbols if isinstance(s, sp.Symbol)} - {array.label for array in arrays}
    found = sorted(scalars | _sizes(whole) | arrays | (matrices - vectors), key=str)
    if len(set(map(str, found))) < len(found):
        raise ValueError(f"two different symbols share a name, perhaps with different assumptions: {found}")
    return found


def implied_hypotheses(expression: sp.Basic, sizes: set[sp.Symbol]) -> list[sp.Basic]:
    """What the expression takes for granted: rates are probabilities, and sizes are positive."""
    implied = [sp.And(mask.parameter > 0, mask.parameter <= 1) for mask in expression.atoms(Mask)]
    implied += [mask.parameter >= 0 for mask in expression.atoms(GaussianMask)]
    implied += [u.rows >= u.cols for u in expression.atoms(Orthonormal)]
    return implied + [size >= 1 for size in sizes]


def admissible(unknown: sp.Basic, value: Any, expression: sp.Basic) -> bool:
    if isinstance(unknown, sp.MatrixSymbol):
        matrix = sp.ImmutableMatrix(value)
        if isinstance(unknown, Orthonormal):
            return bool(matrix.T * matrix == sp.eye(matrix.cols))
        moments = {sample.parameter for sample in expression.atoms(Sample)}
        symmetric = not isinstance(unknown, Symmetric) or matrix.is_symmetric()
        return bool(symmetric and (unknown not in moments or matrix.is_positive_semidefinite))
    entries = set(value.values()) if isinstance(value, dict) else [value]
    facts = {fact: truth for fact, truth in unknown.assumptions0.items() if fact != "commutative"}
    return all(getattr(entry, f"is_{fact}") is truth for entry in entries for fact, truth in facts.items())


def assignments(expression: sp.Basic, count: int, seed: int) -> Iterator[dict[sp.Basic, Any]]:
    """Up to `count` assignments. Later ones have larger sizes, and values near the expression's constants."""
    return Points(expression, seed).small(count)


class Points:
    """Draws values for all unknowns of an expression. `gapless` arrays also get the entries between those
    that are read, through which a hypothesis on neighbours may act."""

    def __init__(self, expression: sp.Basic, seed: int, *, gapless: bool = False) -> None:
        self.expression, self.rng, self.gapless = expression, random.Random(seed), gapless
        self.unknowns, self.sizes = unknowns_of(expression), _sizes(expression)
        if any(isinstance(u, sp.Symbol) and not u.is_commutative for u in self.unknowns):
            raise Unsupported("noncommutative symbols have no values; use MatrixSymbol")
        if functions := expression.atoms(AppliedUndef):
            raise Unsupported(f"the function in {min(map(str, functions))} has no values")
        shapes = (size for matrix in expression.atoms(sp.MatrixExpr) for size in matrix.shape)
        self.lengths = self.sizes - sp.Tuple(*shapes).free_symbols  # of sums alone
        self.rates = sp.Tuple(*(mask.parameter for mask in expression.atoms(Mask))).free_symbols
        self.moments = {sample.parameter for sample in expression.atoms(Sample)}
        near = [c + step for c in sorted(expression.atoms(sp.Rational)) for step in (0, 1, -1, sp.S.Half)]
        self.pools = {
            u: _pools(u, near, expression) for u in self.unknowns if not isinstance(u, sp.MatrixSymbol)
        }

    def small(self, count: int) -> Iterator[dict[sp.Basic, Any]]:
        largest = MAX_RANDOM_SIZE if self.expression.has(Random, MatrixDerivative) else MAX_SIZE
        for round_ in range(count if self.unknowns else 1):
            choices = {size: self._allowed(size)[: 1 + largest * round_ // count] for size in self.sizes}
            yield self._point(choices, late=round_ >= count // 4)

    def few(self, count: int, largest: int) -> Iterator[dict[sp.Basic, Any]]:
        """Points at which no size is 1 if that can be helped, since most slips vanish there."""
        for round_ in range(count if self.unknowns else 1):
            allowed = {size: self._allowed(size) for size in self.sizes}
            choices = {
                size: [n for n in ns if int(round_ < 4) < n <= largest] or ns[:1]
                for size, ns in allowed.items()
            }
            yield self._point(choices, late=round_ % 2 == 1)

    def far(self, count: int) -> Iterator[dict[sp.Basic, Any]]:
        """Growing sizes, with arrays of each structure at scales far from 1."""
        largest = _FAR_SIZE
        if vectors := self.expression.atoms(Random):
            largest = max(MAX_RANDOM_SIZE, 7 // len(vectors))
        if self.expression.has(MatrixDerivative):
            largest = min(largest, 5)
        longest = max(_FAR_SIZE, _FAR_TERMS ** (1 / max(_depth(self.expression), 1)))
        for round_ in range(count if self.unknowns else 0):
            share = (round_ + 1) / count
            choices = {}
            for size in sorted(self.sizes, key=str):
                top = min(largest, 2 + int(1.2 * largest * share))
                if size in self.lengths:
                    top = round(longest**share) if round_ % 4 == 3 else 1 + round_ % _FAR_SIZE
                top = top if self.rng.random() < 0.7 or len(self.sizes) == 1 else self.rng.randint(1, top)
                fitting = (
                    n for n in map(sp.Integer, range(top, 0, -1)) if admissible(size, n, self.expression)
                )
                choices[size] = [next(fitting, self._allowed(size)[0])]
            shared = STRUCTURES[round_ % len(STRUCTURES)] if round_ % 3 else None
            yield self._point(
                choices, late=True, far=True, structure="identity" if round_ % 10 == 9 else shared
            )

    def cropped(self, values: dict[sp.Basic, Any]) -> dict[sp.Basic, Any]:
        """The arrays, cut down to the sizes among `values`."""
        sizes = {size: values[size] for size in self.sizes if size in values}
        result = dict(values)
        for u, value in values.items():
            if isinstance(u, sp.MatrixSymbol):
                result[u] = value[: max(1, u.rows.xreplace(sizes)), : max(1, u.cols.xreplace(sizes))]
            elif isinstance(u, sp.IndexedBase):
                result[u] = {k: value[k] for k in self._indices(u, values) if k in value}
        return result

    def _indices(self, array: sp.IndexedBase, values: dict[sp.Basic, Any]) -> list[tuple[int, ...]]:
        read = _indices(array, self.expression, values)
        if not (self.gapless and read):
            return read
        axes = [range(min(axis), max(axis) + 1) for axis in zip(*read, strict=True)]
        if math.prod(map(len, axes)) > _MAX_ENTRIES:
            return []  # without entries, the point is passed over
        return list(itertools.product(*axes))

    def _allowed(self, size: sp.Symbol) -> list[sp.Expr]:
        lowest = 0 if size.is_nonnegative else 1
        return [
            n for n in sorted(set(filter(lambda n: n.is_Integer, self.pools[size][1]))) if n >= lowest
        ] or [sp.S.One]

    def _point(
        self,
        sizes: dict[sp.Symbol, list[sp.Expr]],
        *,
        late: bool,
        far: bool = False,
        structure: str | None = None,
    ) -> dict[sp.Basic, Any]:
        rng, values = self.rng, dict[sp.Basic, Any]()
        for u in self.unknowns:
            if u in sizes:
                values[u] = rng.choice(sizes[u])
            elif u in self.rates:
                values[u] = rng.choice([*_RATES, rng.choice(self.pools[u][1])] if late else _RATES[:1])
            elif isinstance(u, sp.Symbol):
                values[u] = rng.choice(self.pools[u][late])
        for u in self.unknowns:
            if isinstance(u, sp.IndexedBase):
                indices = self._indices(u, values)
                entries: list[Any] = (
                    self._entries((len(indices),), structure) if far else [None] * len(indices)
                )
                fitting = {
                    e: e if admissible(u, e, self.expression) else abs(e) for e in set(entries) - {None}
                }
                fitting = {e: v for e, v in fitting.items() if admissible(u, v, self.expression)}
                drawn = (fitting[e] if e in fitting else rng.choice(self.pools[u][late]) for e in entries)
                values[u] = dict(zip(indices, drawn, strict=True))
            elif isinstance(u, sp.MatrixSymbol):
                rows, columns = shape = tuple(max(int(size.xreplace(values)), 1) for size in u.shape)
                entries = (
                    self._entries(shape, structure)
                    if far
                    else [rng.choice(_WHOLE) for _ in range(rows * columns)]
                )
                values[u] = self._constrained(u, sp.ImmutableMatrix(rows, columns, entries))
        return values

    def _entries(self, shape: tuple[int, ...], structure: str | None) -> list[Any]:
        source = np.random.default_rng(self.rng.getrandbits(32))
        scale = sp.Integer(10) ** self.rng.choice(_POWERS)
        return [
            scale * k
            for k in structured(source, shape, structure or self.rng.choice(STRUCTURES)).ravel().tolist()
        ]

    def _constrained(self, symbol: sp.MatrixSymbol, matrix: sp.ImmutableMatrix) -> sp.ImmutableMatrix:
        if isinstance(symbol, Orthonormal) and matrix.rows >= matrix.cols:
            signs = matrix.applyfunc(sp.sign)
            if matrix.rows > 2 and signs.T * signs == sp.eye(matrix.cols):
                return signs
            frame = sp.eye(matrix.rows)
            for _ in range(self.rng.randint(0, min(matrix.rows, 3))):  # an odd count makes it a reflection
                normal = sp.Matrix([self.rng.choice(_WHOLE) for _ in range(matrix.rows)])
                frame -= 2 * (frame * normal) * normal.T / (normal.dot(normal) or 1)
            columns = self.rng.sample(range(matrix.rows), matrix.cols)
            return sp.ImmutableMatrix(frame[:, columns] * sp.diag(*self.rng.choices((1, -1), k=matrix.cols)))
        if symbol in self.moments:
            return matrix * matrix.T
        return matrix + matrix.T if isinstance(symbol, Symmetric) else matrix


def _depth(expression: sp.Basic) -> int:
    """How deeply its sums and products are nested."""
    own = len(expression.limits) if isinstance(expression, sp.Sum | sp.Product) else 0
    return own + max(map(_depth, expression.args), default=0)


def _sizes(expression: sp.Basic) -> set[sp.Symbol]:
    """The symbols in the shapes of its matrices, and in the limits of its sums and products."""
    folds = expression.atoms(sp.Sum, sp.Product)
    ends = [end for fold in folds for limit in fold.limits for end in limit[1:]]
    indices = {index for fold in folds for index in fold.variables}
    shapes = [size for matrix in expression.atoms(sp.MatrixExpr) for size in matrix.shape]
    return set(sp.Tuple(*shapes, *ends).free_symbols) - indices


def _pools(
    unknown: sp.Basic, near: list[sp.Expr], expression: sp.Basic
) -> tuple[list[sp.Expr], list[sp.Expr]]:
    """Simple values, and all values. A symbol is complex only if it was declared so."""
    wide = [*map(sp.Integer, _WHOLE), *map(sp.Rational, _WIDER.split()), *near]
    if unknown.is_complex and not unknown.is_real:
        wide += _COMPLEX * 4 + [sp.expand(turn * c) for turn in _TURNS for c in (1, 1, 2, *near[::4])]
    if expression.has(sp.Integral, sp.Limit, sp.oo):  # numerics lose their way at extreme values
        wide = [
            value for value in wide if value == 0 or sp.Rational(1, 10) <= abs(value) <= 12 or value in near
        ]
    if any(unknown in entry.indices for entry in expression.atoms(sp.Indexed, MatrixElement)):
        wide = [sp.Integer(k) for k in range(MAX_SIZE)]
    wide = [value for value in wide if admissible(unknown, value, expression)]
    if not wide:
        raise Unsupported(f"no simple value meets the assumptions on {unknown}")
    return wide[:4], wide


def _indices(
    array: sp.IndexedBase, expression: sp.Basic, values: dict[sp.Basic, Any]
) -> list[tuple[int, ...]]:
    """Every index tuple at which the expression may read the array."""
    scalars = {symbol: value for symbol, value in values.items() if isinstance(symbol, sp.Symbol)}
    reach = {symbol: [value] for symbol, value in scalars.items()}
    limits = [limit for fold in expression.atoms(sp.Sum, sp.Product) for limit in fold.limits]
    for index, *ends in limits:
        first, last = (end.xreplace(scalars) for end in ends)
        if first.is_infinite or last.is_infinite:
            raise Unsupported(f"{array} has no values for a sum without end")
        longest = max(
            [2 * MAX_SIZE, *(int(k) + 1 for ks in reach.values() for k in ks if k.is_Integer and k <= 40)]
        )
        span = range(first, last + 1) if first.is_Integer and last.is_Integer else range(longest)
        reach[index] = [*dict.fromkeys([*reach.get(index, []), *map(sp.Integer, span)])]
    found = set()
    for entry in expression.atoms(sp.Indexed):
        names = list(sp.Tuple(*entry.indices).free_symbols)
        choices = (reach.get(name, map(sp.Integer, range(MAX_SIZE))) for name in names)
        for choice in itertools.product(*choices) if entry.base == array else ():
            found.add(tuple(int(k.xreplace(dict(zip(names, choice, strict=True)))) for k in entry.indices))
    return sorted(found)
