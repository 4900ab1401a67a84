"""Prove that two expressions are equal wherever both are defined. Trusted code."""

import math
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from . import smt
from .algebra import vanishes
from .calculus import closed_form, worked_out
from .expansion import InRangeEntry
from .normal_form import normal_form
from .reading import with_matrix_derivatives
from .symbols import Inner, ScalarExpectation, SquaredNorm, Unsupported

_INDEXED = (sp.Sum, sp.MatrixExpr, sp.Indexed, ScalarExpectation, Inner, SquaredNorm)
_CALCULUS = (sp.Derivative, sp.Integral, sp.Limit)
_UNKNOWNS = (sp.Symbol, sp.Indexed, AppliedUndef)
_UNDEFINED = (sp.nan, sp.zoo)


def exact(value: Any) -> sp.Basic:
    """Read a number or a sympy object, each float as the fraction that it means. Text is refused."""
    if isinstance(value, bool):
        raise TypeError("got a Python bool: sympy's == compares spelling, so write sympy.Eq(a, b)")
    expression = sp.sympify(value, strict=True)
    return with_matrix_derivatives(expression.xreplace({f: _meant_by(f) for f in expression.atoms(sp.Float)}))


def _meant_by(value: sp.Float) -> sp.Rational:
    """A short decimal, or a simple quotient such as 1/3. Taking other floats at their word would refute
    identities over their rounding."""
    number = float(value)
    if sp.Rational(value) != sp.Rational(number):  # written with more digits than a double has
        return sp.Rational(str(value))
    if abs(float(decimal := f"{number:.14g}") - number) <= math.ulp(number):  # 0.1 + 0.2 is one off
        return sp.Rational(decimal)
    if float(simple := Fraction(number).limit_denominator(10**5)) == number:
        return sp.Rational(simple)
    raise TypeError(f"{number!r} is a rounded float: write it exactly, with sympy.Rational, sqrt or pi")


def prove_equal(left: sp.Expr, right: sp.Expr, given: Sequence[sp.Basic] = ()) -> str | None:
    """The name of the rule that shows left = right, or None if none does."""
    if left.has(*_UNDEFINED) or right.has(*_UNDEFINED):
        return None
    left, right = worked_out(left), worked_out(right)
    if not (left.is_Matrix or right.is_Matrix):
        return _prove_scalar(left, right, {}, given)
    if not (left.is_Matrix and right.is_Matrix) or left.shape != right.shape:
        return None
    if isinstance(left, sp.MatrixBase) or isinstance(right, sp.MatrixBase):
        cells = [(i, j) for i in range(left.rows) for j in range(left.cols)]
        rules = [_prove_scalar(left[cell], right[cell], {}, given) for cell in cells]
        return rules[0] if rules and all(rules) else None
    i, j = (
        sp.S.Zero if size == 1 else sp.Dummy(name, integer=True)
        for name, size in zip("ij", left.shape, strict=True)
    )
    free = {
        k: (sp.S.Zero, sp.sympify(size) - 1) for k, size in zip((i, j), left.shape, strict=True) if k != 0
    }
    return _prove_scalar(InRangeEntry(left, i, j), InRangeEntry(right, i, j), free, given)


def has_fixed_sizes(expression: sp.Basic) -> bool:
    """Is some matrix or sum in it of a stated size, so that a proof says nothing of other sizes?"""
    sizes = [size for matrix in sp.Tuple(expression).atoms(sp.MatrixExpr) for size in matrix.shape]
    sizes += [limit[2] - limit[1] + 1 for s in expression.atoms(sp.Sum, sp.Product) for limit in s.limits]
    scalar_matrix = any(matrix.shape == (1, 1) for matrix in expression.atoms(sp.MatrixSymbol))
    return scalar_matrix or any(sp.sympify(size).is_Integer and size > 1 for size in sizes)


def _prove_scalar(
    left: sp.Expr, right: sp.Expr, free: dict[Any, Any], given: Sequence[sp.Basic]
) -> str | None:
    if not all(atom.is_commutative for atom in sp.Tuple(left, right).atoms(*_UNKNOWNS)):
        return "algebra" if vanishes(_hidden(left - right)) else None  # the normal form reorders factors
    nonzero = {power.base for power in sp.Tuple(left, right).atoms(sp.Pow) if power.exp.is_negative}
    indexed = left.has(*_INDEXED) or right.has(*_INDEXED)
    difference = normal_form(left, free) - normal_form(right, free) if indexed else left - right
    rule = "normal form" if indexed else "algebra"
    if vanishes(_hidden(difference)):
        return rule
    closed = difference.replace(
        lambda e: isinstance(e, sp.Sum | sp.Product), lambda e: closed_form(e, nonzero)
    )
    if closed != difference and vanishes(_hidden(closed)):
        return "telescoping"
    return "z3" if _holds_over_reals(closed.replace(InRangeEntry, MatrixElement), given) else None


def _hidden(expression: sp.Expr) -> sp.Expr:
    """Sums, integrals and the like become unknowns, so that none of sympy's own rules for them applies."""
    atoms = expression.atoms(sp.Sum, sp.Product, MatrixElement, sp.Subs, *_CALCULUS)
    return expression.xreplace({atom: sp.Dummy(commutative=bool(atom.is_commutative)) for atom in atoms})


def _holds_over_reals(difference: sp.Expr, given: Sequence[sp.Basic]) -> bool:
    """z3 speaks of real numbers, so each symbol must be real by its assumptions or by a hypothesis on it."""
    ordered = sp.Tuple(*sp.Tuple(*given).atoms(sp.Lt, sp.Le, sp.Gt, sp.Ge)).atoms(*_UNKNOWNS)
    labels = {base.label for base in difference.atoms(sp.IndexedBase)}
    labels |= {index for total in difference.atoms(sp.Sum) for index in total.variables}
    with suppress(Unsupported):
        if all(x.is_real for x in difference.atoms(*_UNKNOWNS) - labels - ordered):
            return smt.decide(sp.Eq(difference, 0, evaluate=False), given).valid
    return False
