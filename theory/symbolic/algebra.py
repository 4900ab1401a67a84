"""Decide that a scalar is zero by multiplying out, with the laws of powers. Trusted code."""

import sympy as sp
from sympy.functions.elementary.hyperbolic import HyperbolicFunction
from sympy.functions.elementary.trigonometric import TrigonometricFunction


def vanishes(expression: sp.Expr) -> bool:
    """Is it zero wherever it is defined? No proves nothing."""
    if not expression.is_commutative:
        return sp.expand(expression) is sp.S.Zero
    if expression.has(sp.factorial, sp.binomial, sp.gamma):
        expression = expression.replace(sp.factorial, _shifted_factorial)
    if _numerator_vanishes(expression):
        return True
    waves = (TrigonometricFunction, HyperbolicFunction)
    return expression.has(*waves) and _numerator_vanishes(expression.rewrite(waves, sp.exp))


def _numerator_vanishes(expression: sp.Expr) -> bool:
    numerator, _ = _in_generators(expression, {}).as_numer_denom()
    return sp.expand(numerator) is sp.S.Zero


def _shifted_factorial(count: sp.Expr) -> sp.Expr:
    """(m + 2)! = m! (m + 1)(m + 2), for m ≥ 0."""
    shift, rest = count.as_coeff_Add()
    if shift.is_Integer and 0 < shift <= 8 and rest.is_nonnegative:
        return sp.factorial(rest) * sp.Mul(*(rest + k for k in range(1, shift + 1)))
    return sp.factorial(count)


def _in_generators(e: sp.Expr, generators: dict[sp.Expr, sp.Dummy]) -> sp.Expr:
    """Write exp(3x/2) as g^(3/2), with one unknown g for exp(x), and likewise the powers of positive bases.

    This stays outside the arguments of functions, so only the laws of a field ever meet a generator.
    """
    if isinstance(e, sp.Add | sp.Mul):
        return e.func(*(_in_generators(part, generators) for part in e.args))
    if isinstance(e, sp.Pow) and e.exp.is_Integer:
        return _in_generators(e.base, generators) ** e.exp
    if isinstance(e, sp.Pow) and e.base.is_positive:
        factors = [part.as_base_exp() for part in sp.Mul.make_args(sp.factor(e.base))]
        if not all(base.is_positive and power.is_real for base, power in factors):
            factors = [(e.base, sp.S.One)]
    elif isinstance(e, sp.exp):
        factors = [(sp.E, sp.S.One)]
    else:
        return sp.expand(e)
    result = sp.S.One
    for base, power in factors:
        for term in sp.Add.make_args(sp.expand(power * e.exp)):
            count, unit = term.as_coeff_Mul()
            if unit is sp.S.One:
                result *= sp.expand(base) ** count
                continue
            for part in sp.Add.make_args(sp.expand(unit * sp.log(base))):
                times, key = part.as_coeff_Mul()
                result *= generators.setdefault(key, sp.Dummy(positive=True)) ** (count * times)
    return result
