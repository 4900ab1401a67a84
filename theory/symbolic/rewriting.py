"""Equations whose numbers the language lacks, as equations that it has. Trusted code."""

from functools import reduce

import sympy as sp

from ..kernel.normal import MAX_EXPANDED_POWER

Parts = tuple[sp.Expr, sp.Expr]


def without_imaginary_unit(left: sp.Expr, right: sp.Expr) -> list[Parts]:
    """Equations that together give left = right: a + bi = c + di follows from a = c and b = d."""
    if left.is_Matrix or right.is_Matrix or not sp.Tuple(left, right).has(sp.I):
        return [(left, right)]
    return list(zip(_parts(left), _parts(right), strict=True))


def _parts(expression: sp.Expr) -> Parts:
    """An a and a b such that it is a + bi. They need not be real, and what no rule takes apart stays in a."""
    if expression is sp.I:
        return sp.S.Zero, sp.S.One
    if not expression.has(sp.I):
        return expression, sp.S.Zero
    if isinstance(expression, sp.Add):
        first, second = zip(*map(_parts, expression.args), strict=True)
        return sp.Add(*first), sp.Add(*second)
    if isinstance(expression, sp.Mul) and expression.is_commutative:
        return reduce(_product, map(_parts, expression.args))
    if isinstance(expression, sp.Pow):
        return _power(expression)
    if isinstance(expression, sp.exp | sp.Abs | sp.conjugate):
        a, b = _parts(expression.args[0])
        if isinstance(expression, sp.exp):
            return sp.exp(a) * sp.cos(b), sp.exp(a) * sp.sin(b)
        if a.is_real and b.is_real:
            return (sp.sqrt(a**2 + b**2), sp.S.Zero) if isinstance(expression, sp.Abs) else (a, -b)
    return expression, sp.S.Zero


def _product(first: Parts, second: Parts) -> Parts:
    (a, b), (c, d) = first, second
    return a * c - b * d, a * d + b * c


def _power(power: sp.Pow) -> Parts:
    """Only for real a and b is a² + b² zero just where a + bi is."""
    if power.exp.is_Integer and 0 < abs(power.exp) <= MAX_EXPANDED_POWER:
        a, b = _parts(power.base)
        if power.exp > 0:
            return reduce(_product, [(a, b)] * int(power.exp))
        if a.is_real and b.is_real:
            return reduce(_product, [(a / (a**2 + b**2), -b / (a**2 + b**2))] * int(-power.exp))
    return power, sp.S.Zero


def with_matrices(left: sp.Expr, right: sp.Expr, given: sp.Tuple) -> Parts:
    """With square matrices of one size for noncommutative symbols, if sums, products and whole powers are all
    that join them. A hypothesis such as PQ − QP = 1 may hold of no matrices, so none may speak of them."""
    sides = sp.Tuple(left, right)
    if left.is_Matrix or right.is_Matrix or not _has_noncommuting(sides) or _has_noncommuting(given):
        return left, right
    taken = set(map(str, sp.Tuple(sides, given).atoms(sp.Symbol, sp.MatrixSymbol)))
    sizes = sp.numbered_symbols("n", integer=True, positive=True)
    size = next(each for each in sizes if each.name not in taken)
    try:
        return _matrix(left, size), _matrix(right, size)
    except NotImplementedError:
        return left, right


def _has_noncommuting(expression: sp.Basic) -> bool:
    return any(not symbol.is_commutative for symbol in expression.atoms(sp.Symbol))


def _matrix(expression: sp.Expr, size: sp.Symbol) -> sp.MatrixExpr:
    if expression.is_commutative:
        return expression * sp.Identity(size)
    if isinstance(expression, sp.Symbol):
        return sp.MatrixSymbol(expression.name, size, size)
    if isinstance(expression, sp.Add):
        return sp.MatAdd(*(_matrix(term, size) for term in expression.args))
    if isinstance(expression, sp.Mul):
        return sp.MatMul(*(each if each.is_commutative else _matrix(each, size) for each in expression.args))
    if isinstance(expression, sp.Pow) and expression.exp.is_Integer:
        return sp.MatPow(_matrix(expression.base, size), expression.exp)
    raise NotImplementedError
