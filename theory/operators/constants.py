"""Constants: π, and the zero matrix, the identity and the vector of ones of any size."""

import math
from collections.abc import Mapping

from flint import arb, fmpq_mat

from ..exact import enclosures as en
from ..terms import ONE, REAL, SCALAR, Operator, Real, Shape, Size, Sort, Term, number, size_term
from ..terms.contexts import Array, ExactCase, FloatCases, Page
from ..terms.sizes import resized
from ..terms.terms import Fit, everywhere


class Pi(Operator):
    arity, domain = 0, everywhere

    def sort_of(self, fit: Fit) -> Sort:
        return REAL

    def latex(self, page: Page) -> str:
        return r"\pi"

    def exact(self, at: ExactCase) -> en.Scalar:
        return arb.pi()

    def floats(self, at: FloatCases) -> Array:
        return at.array([[[math.pi]]])


class Sized(Operator, abstract=True):
    """Its parameter is its shape. At the shape 1 × 1 it is a number, so build it with the functions below."""

    arity = 0

    def sort_of(self, fit: Fit) -> Sort:
        return Real(self.parameter)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(repr(size_term(size)) for size in self.shape)})"


class Zero(Sized):
    domain = everywhere

    def resized(self, sizes: Mapping[str, Size]) -> Term:
        return zero(resized(self.shape, sizes))

    def latex(self, page: Page) -> str:
        return "0"

    def exact(self, at: ExactCase) -> en.Value:
        return fmpq_mat(*at.shape(self))

    def floats(self, at: FloatCases) -> Array:
        rows, columns = at.shape(self)
        return at.array([[[0.0] * columns] * rows])


class Eye(Sized):
    domain = everywhere

    def resized(self, sizes: Mapping[str, Size]) -> Term:
        return eye(self.shape[0].replace(sizes))

    def latex(self, page: Page) -> str:
        return f"I_{{{page(size_term(self.shape[0]))}}}"

    def exact(self, at: ExactCase) -> en.Value:
        return en.identity(at.shape(self)[0])

    def floats(self, at: FloatCases) -> Array:
        return at.eye(at.shape(self)[0])


class Ones(Sized):
    domain = everywhere

    def resized(self, sizes: Mapping[str, Size]) -> Term:
        return ones(self.shape[0].replace(sizes))

    def latex(self, page: Page) -> str:
        return rf"\mathbf{{1}}_{{{page(size_term(self.shape[0]))}}}"

    def exact(self, at: ExactCase) -> en.Value:
        return en.matrix([[1]] * at.shape(self)[0])

    def floats(self, at: FloatCases) -> Array:
        return at.array([[[1.0]] * at.shape(self)[0]])


def zero(shape: Shape) -> Term:
    return number(0) if shape == SCALAR else Zero(parameter=shape)


def eye(size: Size) -> Term:
    return number(1) if size == ONE else Eye(parameter=(size, size))


def ones(size: Size) -> Term:
    return number(1) if size == ONE else Ones(parameter=(size, ONE))
