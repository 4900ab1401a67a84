"""Exact values for the symbols of an expression, small ones first, that respect the symbols' assumptions."""

import itertools
import random
from collections.abc import Iterator
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from ..theory import GaussianMask, Mask, Orthonormal, Sample, Symmetric, Unsupported, evaluate
from ..theory.symbols import Random

MAX_SIZE = 6
MAX_RANDOM_SIZE = 3  # masks are enumerated
_WHOLE = [1, 2, -1, 0, 3, -2]
_WIDER = "1/2 -1/2 1/3 2/3 3/2 -3 4 5 -7/3 6 7 9/10 1/10 -10 12 41 1/100 100 -101 1/100000 100000"
_COMPLEX = [sp.I, -sp.I, 1 + sp.I, 2 * sp.I, -1 - 2 * sp.I]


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


def implied_hypotheses(expression: sp.Basic) -> list[sp.Basic]:
    """What the expression takes for granted: rates are probabilities, and sizes are positive."""
    implied = [sp.And(mask.parameter > 0, mask.parameter <= 1) for mask in expression.atoms(Mask)]
    implied += [mask.parameter >= 0 for mask in expression.atoms(GaussianMask)]
    implied += [u.rows >= u.cols for u in expression.atoms(Orthonormal)]
    return implied + [size >= 1 for size in _sizes(expression) if size.is_nonnegative is None]


def admissible(unknown: sp.Basic, value: Any, expression: sp.Basic) -> bool:
    if isinstance(unknown, sp.MatrixSymbol):
        matrix = sp.Matrix(value)
        if isinstance(unknown, Orthonormal):
            return bool(matrix.T * matrix == sp.eye(matrix.cols))
        moments = {sample.parameter for sample in expression.atoms(Sample)}
        symmetric = not isinstance(unknown, Symmetric) or matrix.is_symmetric()
        return bool(symmetric and (unknown not in moments or matrix.is_positive_semidefinite))
    entries = value.values() if isinstance(value, dict) else [value]
    facts = {fact: truth for fact, truth in unknown.assumptions0.items() if fact != "commutative"}
    return all(getattr(entry, f"is_{fact}") is truth for entry in entries for fact, truth in facts.items())


def assignments(expression: sp.Basic, count: int, seed: int) -> Iterator[dict[sp.Basic, Any]]:
    """Up to `count` assignments. Later ones have larger sizes, and values near the expression's constants."""
    rng = random.Random(seed)
    unknowns, sizes = unknowns_of(expression), _sizes(expression)
    if any(isinstance(u, sp.Symbol) and not u.is_commutative for u in unknowns):
        raise Unsupported("noncommutative symbols have no values; use MatrixSymbol")
    if functions := expression.atoms(AppliedUndef):
        raise Unsupported(f"the function in {min(map(str, functions))} has no values")
    near = [c + step for c in sorted(expression.atoms(sp.Rational)) for step in (0, 1, -1, sp.Rational(1, 2))]
    pools = {u: _pools(u, near, expression) for u in unknowns if not isinstance(u, sp.MatrixSymbol)}
    rates = sp.Tuple(*(mask.parameter for mask in expression.atoms(Mask))).free_symbols
    largest = MAX_RANDOM_SIZE if expression.has(Random) else MAX_SIZE
    for round_ in range(count if unknowns else 1):
        late = round_ >= count // 4
        values: dict[sp.Basic, Any] = {}
        for u in unknowns:
            if u in sizes:
                allowed = [
                    n
                    for n in sorted(set(pools[u][1]))
                    if n.is_Integer and n >= (0 if u.is_nonnegative else 1)
                ]
                values[u] = rng.choice(allowed[: 1 + largest * round_ // count] or [sp.S.One])
            elif u in rates:
                values[u] = sp.Rational(1, rng.randint(2, 5) if late else 2)
            elif isinstance(u, sp.Symbol):
                values[u] = rng.choice(pools[u][late])
        for u in unknowns:
            if isinstance(u, sp.IndexedBase):
                values[u] = {index: rng.choice(pools[u][late]) for index in _indices(u, expression, values)}
            elif isinstance(u, sp.MatrixSymbol):
                values[u] = _matrix(u, expression, values, rng)
        yield values


def _sizes(expression: sp.Basic) -> set[sp.Symbol]:
    shapes = [size for matrix in expression.atoms(sp.MatrixExpr) for size in matrix.shape]
    folds = expression.atoms(sp.Sum, sp.Product)
    ends = [end for fold in folds for limit in fold.limits for end in limit[1:]]
    return set(sp.Tuple(*shapes, *ends).free_symbols) - {index for fold in folds for index in fold.variables}


def _pools(
    unknown: sp.Basic, near: list[sp.Expr], expression: sp.Basic
) -> tuple[list[sp.Expr], list[sp.Expr]]:
    """Simple values, and all values. A symbol is complex only if it was declared so."""
    wide = [*map(sp.Integer, _WHOLE), *map(sp.Rational, _WIDER.split()), *near]
    if unknown.is_complex and not unknown.is_real:
        wide += _COMPLEX * 4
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
    reach = {symbol: [value] for symbol, value in values.items() if isinstance(symbol, sp.Symbol)}
    limits = [limit for fold in expression.atoms(sp.Sum, sp.Product) for limit in fold.limits]
    for index, *ends in limits:
        first, last = (end.xreplace(values) for end in ends)
        span = range(first, last + 1) if first.is_Integer and last.is_Integer else range(2 * MAX_SIZE)
        reach[index] = [*reach.get(index, []), *map(sp.Integer, span)]
    found = set()
    for entry in expression.atoms(sp.Indexed):
        names = list(sp.Tuple(*entry.indices).free_symbols)
        choices = (reach.get(name, map(sp.Integer, range(MAX_SIZE))) for name in names)
        for choice in itertools.product(*choices) if entry.base == array else ():
            found.add(tuple(int(k.xreplace(dict(zip(names, choice, strict=True)))) for k in entry.indices))
    return sorted(found)


def _matrix(
    symbol: sp.MatrixSymbol, expression: sp.Basic, values: dict[sp.Basic, Any], rng: random.Random
) -> sp.Matrix:
    rows, columns = (max(int(evaluate(size, values)), 1) for size in symbol.shape)
    matrix = sp.Matrix(rows, columns, lambda i, j: rng.choice(_WHOLE))
    if isinstance(symbol, Orthonormal) and rows >= columns:
        skew = sp.Matrix(rows, rows, lambda i, j: rng.choice(_WHOLE))
        skew -= skew.T
        return rng.choice((1, -1)) * ((sp.eye(rows) - skew) * (sp.eye(rows) + skew).inv())[:, :columns]
    if any(sample.parameter == symbol for sample in expression.atoms(Sample)):
        return matrix * matrix.T
    return matrix + matrix.T if isinstance(symbol, Symmetric) else matrix
