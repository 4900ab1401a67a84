"""Run a function that was written for floats in exact arithmetic, or fail."""

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

MAX_BITS = 20_000  # an iteration in fractions can grow without bound


class Inexact(TypeError):
    """The computation would leave the rationals, or grow too long."""


def _lifted(operation: Callable[[Fraction, Fraction], Any], *, reflected: bool = False) -> Any:
    def method(self: "ExactFraction", other: Any) -> Any:
        other = other.item() if getattr(other, "shape", None) == () else other
        if not isinstance(other, int | float | Fraction):
            return NotImplemented
        a, b = Fraction(self), Fraction(other)
        result = operation(b, a) if reflected else operation(a, b)
        if result.numerator.bit_length() + result.denominator.bit_length() > MAX_BITS:
            raise Inexact
        return ExactFraction(result)

    return method


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or abs(exponent) > 64:
        raise Inexact
    return base**exponent.numerator


class ExactFraction(Fraction):
    """A Fraction that takes a float constant at its exact value, where a plain one becomes a float."""

    __add__, __radd__ = _lifted(operator.add), _lifted(operator.add, reflected=True)
    __sub__, __rsub__ = _lifted(operator.sub), _lifted(operator.sub, reflected=True)
    __mul__, __rmul__ = _lifted(operator.mul), _lifted(operator.mul, reflected=True)
    __truediv__, __rtruediv__ = _lifted(operator.truediv), _lifted(operator.truediv, reflected=True)
    __pow__, __rpow__ = _lifted(_power), _lifted(_power, reflected=True)

    def __neg__(self) -> Any:
        return self * -1

    def __abs__(self) -> Any:
        return -self if self < 0 else self

    def __float__(self) -> float:
        raise Inexact
