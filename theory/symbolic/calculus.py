"""Derivatives by the chain rule, and integrals and sums by checking a closed form. Trusted code.

sympy only proposes the closed forms. What cannot be checked stays in the expression, as an unknown.
"""

from collections.abc import Callable
from contextlib import suppress

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from .algebra import vanishes
from .expansion import is_plain_range
from .normal_form import normal_form
from .reading import MatrixDerivative
from .symbols import Symmetric, Unsupported, matrix_of

_MAX_TERMS = 1000  # of a sum of stated length that is written out
_ENTIRE = (sp.exp, sp.sin, sp.cos, sp.sinh, sp.cosh, sp.erf)
_SMOOTH = (*_ENTIRE, sp.log, sp.tan, sp.tanh, sp.atan, sp.asin, sp.acos, sp.asinh)  # where they have a slope
_INDEXED = (sp.Sum, sp.MatrixExpr, sp.Indexed)


def worked_out(expression: sp.Expr) -> sp.Expr:
    """Replace each derivative and each integral whose value can be established, innermost first."""

    def value(e: sp.Expr) -> sp.Expr:
        with suppress(Unsupported):
            return _integral(e) if isinstance(e, sp.Integral) else _derivative(e)
        return e

    return expression.replace(lambda e: isinstance(e, sp.Derivative | MatrixDerivative | sp.Integral), value)


def closed_form(fold: sp.Sum | sp.Product, nonzero: set[sp.Expr]) -> sp.Expr:
    """The value of a finite sum or product if it telescopes, and else the fold itself.

    The closed form may divide by what is in `nonzero`, and by nothing else that could vanish.
    """
    (index, first, last), inner = fold.limits[-1], fold.limits[:-1]
    term = fold.func(fold.function, *inner) if inner else fold.function
    join = sp.Add if isinstance(fold, sp.Sum) else sp.Mul
    if first.is_Integer and last.is_Integer and 0 <= last - first + 1 <= _MAX_TERMS and not inner:
        return join(*(term.subs(index, k) for k in range(first, last + 1)))
    if inner or term.has(*_INDEXED, sp.Product) or not is_plain_range(first, last):
        return fold
    count, k = sp.Dummy(integer=True, nonnegative=True), sp.Dummy(integer=True, nonnegative=True)
    term = term.subs(index, first + k)
    form = _proposed(fold.func(term, (k, 0, count - 1)))
    form = form.args[-1].expr if isinstance(form, sp.Piecewise) else form
    defined = _is_continuous(form, lambda base: base.is_nonzero or {base, -base} & nonzero, _is_positive)
    if (
        defined
        and vanishes(form.subs(count, 0) - join())
        and vanishes(sp.expand_power_exp(form.subs(count, k + 1) - join(form.subs(count, k), term)))
    ):
        return form.subs(count, last - first + 1)
    return fold


def _derivative(e: sp.Derivative | MatrixDerivative) -> sp.Expr:
    if isinstance(e, MatrixDerivative):
        function, variable = e.args
        if variable.is_Matrix:
            body = normal_form(function)
            return matrix_of(*e.shape, lambda i, j: _slope(body, MatrixElement(variable, i, j)))
        return matrix_of(*e.shape, lambda i, j: _slope(normal_form(MatrixElement(function, i, j)), variable))
    result = e.expr
    if not (result.is_commutative and all(order.is_Integer for _, order in e.variable_count)):
        raise Unsupported("its order is symbolic, or its factors do not commute")
    for variable in e.variables:
        result = _slope(normal_form(result) if result.has(*_INDEXED) else result, variable)
    return result


def _slope(e: sp.Expr, x: sp.Expr) -> sp.Expr:
    """The derivative by a symbol, or by an entry of a matrix symbol."""
    owner = x.parent if isinstance(x, MatrixElement) else x
    if not isinstance(owner, sp.Symbol | sp.MatrixSymbol) or owner.is_integer:
        raise Unsupported(f"there is no rule for a derivative by {x}")
    if not e.has(owner):
        return sp.S.Zero
    if e == owner:
        return sp.S.One
    if isinstance(e, MatrixElement) and e.parent == owner and not sp.Tuple(*e.indices).has(owner):
        return _entry_slope(e, x)
    if isinstance(e, sp.Add):
        return sp.Add(*(_slope(part, x) for part in e.args))
    if isinstance(e, sp.Mul):
        return sp.Add(*(sp.Mul(*e.args[:k], _slope(f, x), *e.args[k + 1 :]) for k, f in enumerate(e.args)))
    if isinstance(e, sp.Pow) and not e.exp.has(owner):
        return e.exp * e.base ** (e.exp - 1) * _slope(e.base, x)
    if isinstance(e, sp.Pow) and e.base.is_positive:
        return e * _slope(e.exp * sp.log(e.base), x)
    if isinstance(e, _SMOOTH):
        return e.fdiff() * _slope(e.args[0], x)
    if isinstance(e, sp.Sum) and all(is_plain_range(*ends) for _, *ends in e.limits):
        if sp.Tuple(*e.limits).has(owner) or x.has(*e.variables):
            raise Unsupported(f"the limits of {e} depend on {x}")
        return sp.Sum(_slope(e.function, x), *e.limits)
    if isinstance(e, AppliedUndef) and e.args == (x,):
        return sp.Derivative(e, x)
    raise Unsupported(f"there is no rule for the derivative of {e}")


def _entry_slope(entry: MatrixElement, by: MatrixElement) -> sp.Expr:
    straight = sp.KroneckerDelta(entry.i, by.i) * sp.KroneckerDelta(entry.j, by.j)
    crossed = sp.KroneckerDelta(entry.i, by.j) * sp.KroneckerDelta(entry.j, by.i)
    return (straight + crossed) / 2 if isinstance(by.parent, Symmetric) else straight


def _integral(e: sp.Integral) -> sp.Expr:
    """The fundamental theorem, for a primitive that is smooth between the ends and continuous up to them."""
    if len(e.limits[-1]) != 3:
        raise Unsupported("it has no limits")
    (variable, *ends), inner = e.limits[-1], e.limits[:-1]
    x = sp.Dummy(real=True)
    integrand = (_integral(sp.Integral(e.function, *inner)) if inner else e.function).subs(variable, x)
    u, w = sp.Dummy(positive=True), sp.Dummy(positive=True)
    between = (u * ends[0] + w * ends[1]) / (u + w)

    def nonzero(base: sp.Expr, *places: sp.Expr) -> bool:
        return all(base.subs(x, place).is_nonzero for place in (between, *places))

    def positive(base: sp.Expr) -> bool:
        return bool(base.subs(x, between).is_positive)

    if not (
        e.is_commutative and all(end.is_real for end in ends) and _is_continuous(integrand, nonzero, positive)
    ):
        raise Unsupported("the integrand is not known to be continuous")
    primitive = _proposed(sp.Integral(integrand, x))
    if not _is_continuous(primitive, lambda base: nonzero(base, *ends), positive):
        raise Unsupported("the primitive is not known to be continuous")
    if not vanishes(_slope(primitive, x) - integrand):
        raise Unsupported("the primitive does not check")
    return primitive.subs(x, ends[1]) - primitive.subs(x, ends[0])


def _proposed(e: sp.Expr) -> sp.Expr:
    with suppress(Exception):  # sympy's searches fail in many ways, and nothing rests on them
        return e.doit()
    return e


def _is_positive(base: sp.Expr) -> bool:
    return bool(base.is_positive)


def _is_continuous(
    e: sp.Expr, nonzero: Callable[[sp.Expr], object], positive: Callable[[sp.Expr], bool]
) -> bool:
    """Is it built from continuous functions, given tests for its divisors and for the bases of its roots?"""
    if isinstance(e, sp.Pow):
        whole = e.exp.is_integer
        allowed = (whole or positive(e.base)) and (
            (e.exp.is_nonnegative if whole else e.exp.is_positive) or nonzero(e.base)
        )
    elif isinstance(e, sp.log):
        allowed = positive(e.args[0]) and nonzero(e.args[0])
    elif isinstance(e, sp.atan | sp.tanh | sp.asinh):
        allowed = e.args[0].is_real
    elif isinstance(e, sp.factorial):
        allowed = e.args[0].is_nonnegative
    else:
        allowed = isinstance(e, (sp.Add, sp.Mul, sp.Symbol, *_ENTIRE)) or (e.is_Atom and e.is_finite)
    return bool(allowed) and all(_is_continuous(part, nonzero, positive) for part in e.args)
