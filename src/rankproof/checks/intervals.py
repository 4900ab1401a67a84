"""Rigorous enclosures of exact numbers."""

import math
import operator
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy as sp
from flint import acb, arb, fmpq

from ..theory import Unsupported

PRECISION = 256  # bits

_FUNCTIONS = {
    "exp",
    "log",
    "sin",
    "cos",
    "tan",
    "sinh",
    "cosh",
    "tanh",
    "asin",
    "acos",
    "atan",
    "asinh",
    "erf",
    "gamma",
}


def enclose(value: Any) -> acb:
    """A complex ball that contains a Fraction, a ball, or a sympy number made of elementary functions."""
    if isinstance(value, int | arb | acb | fmpq):
        return acb(value)
    if isinstance(value, Fraction | sp.Rational):
        return acb(fmpq(int(value.numerator), int(value.denominator)))
    constants = {sp.I: acb(0, 1), sp.pi: acb.pi(), sp.E: acb(1).exp(), sp.oo: math.inf, -sp.oo: -math.inf}
    if value in constants:
        return acb(constants[value])
    if not (isinstance(value, sp.Expr) and value.is_number and value.args):
        raise Unsupported(f"{value!r} is not a number")
    parts = [enclose(part) for part in value.args]
    if isinstance(value, sp.Add | sp.Mul | sp.Pow):
        return reduce(operator.add if value.is_Add else operator.mul if value.is_Mul else operator.pow, parts)
    if isinstance(value, sp.Abs):
        return acb(abs(parts[0]))
    if isinstance(value, sp.Max | sp.Min):
        return acb(reduce(arb.max if isinstance(value, sp.Max) else arb.min, (part.real for part in parts)))
    if type(value).__name__ in _FUNCTIONS and len(parts) == 1:
        return getattr(parts[0], type(value).__name__)()
    raise Unsupported(f"no interval rule is known for {type(value).__name__}")
