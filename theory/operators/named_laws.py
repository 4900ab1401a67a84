"""Laws of a scalar that are known by their moments. Under most, only a polynomial has an exact mean."""

import math
from collections.abc import Iterator
from fractions import Fraction

from flint import fmpq

from ..exact import enclosures as en
from ..terms import SCALAR, Distribution, Sort, Term, number
from ..terms.contexts import Array, ExactCase, FloatCases, Page
from ..terms.terms import Fit, everywhere
from . import arithmetic, relations
from .laws import Law, Weighted, independent

_MAX_DEGREE = 20  # for which Gauss's rule is made exact


class ByRawMoments(Law, abstract=True):
    def sort_of(self, fit: Fit) -> Sort:
        fit.scalars(*self.args)
        return Distribution(SCALAR)

    def moment(self, order: int) -> Term:
        raise NotImplementedError

    def recurrence(self, at: FloatCases, k: int) -> tuple[Array, Array]:
        """The a and b of p_{k+1} = (x − a) p_k − b p_{k−1}, for its orthogonal polynomials."""
        raise NotImplementedError

    def cumulant(self, order: int) -> Term:
        result = self.moment(order)
        for m in range(1, order):
            result -= number(math.comb(order - 1, m - 1)) * self.cumulant(m) * self.moment(order - m)
        return result

    def outcomes(self, at: ExactCase, shape: tuple[int, int], degree: float) -> Weighted:
        if degree > _MAX_DEGREE:
            raise en.Unclear("only a polynomial has an exact mean under this law")
        nodes = range(int(degree) + 1)
        powers = en.matrix([[node**k for node in nodes] for k in nodes])
        moments = en.matrix([[at.number(self.moment(k)) if k else 1] for k in nodes])
        rule = list(zip(nodes, en.times(powers.inv(), moments).entries(), strict=True))
        return independent([rule] * math.prod(shape), shape)

    def quadrature(self, at: FloatCases, shape: tuple[int, int], degree: float) -> tuple[Array, Array]:
        """By the method of Golub and Welsch."""
        xp, count = at.xp, int(min(degree, _MAX_DEGREE)) // 2 + 1
        unit, jacobi = at.eye(count), 0 * at.eye(count)
        for k in range(count):
            a, b = self.recurrence(at, k)
            jacobi = jacobi + a * unit[:, k : k + 1].mT * unit[:, k : k + 1]
            if k:
                pair = unit[:, k : k + 1].mT * unit[:, k - 1 : k]
                jacobi = jacobi + xp.sqrt(abs(b)) * (pair + pair.mT)
        for condition in self.domain():
            jacobi = at.unless(~(at.violation(condition) < 0), jacobi)
        nodes = at.guarded(lambda each: xp.linalg.eigh(each)[0][:, :, None], jacobi)[:, :, 0]
        shares = at.guarded(lambda each: xp.linalg.eigh(each)[1][:, :1] ** 2, jacobi)[:, 0]
        places = at.plain(at.grid([(k, 1) for k in range(count)], shape)[0][0]).astype(int).tolist()
        places = xp.asarray(places)
        return nodes[:, places], shares[:, places].prod(2).prod(2)[:, :, None, None]


def _rising(start: Term, order: int) -> Term:
    """a (a + 1) ⋯ (a + order − 1)."""
    return math.prod((start + k for k in range(1, order)), start=start)


class Uniform(ByRawMoments):
    """On an interval."""

    arity, spellings = 2, ("Unif", "Uniform", "U", r"\mathcal{U}")

    def domain(self) -> Iterator[Term]:
        yield relations.Below(*self.args)

    def moment(self, order: int) -> Term:
        a, b = self.args
        return arithmetic.total([a**k * b ** (order - k) for k in range(order + 1)]) / (order + 1)

    def recurrence(self, at: FloatCases, k: int) -> tuple[Array, Array]:
        a, b = map(at, self.args)
        return (a + b) / 2, (b - a) ** 2 * k**2 / (16 * k**2 - 4)


class GammaLaw(ByRawMoments):
    """By its shape and its rate."""

    arity, spellings = 2, ("Gam", "Gamma")

    def domain(self) -> Iterator[Term]:
        yield from (relations.positive(arg, strict=True) for arg in self.args)

    def latex(self, page: Page) -> str:
        is_exponential = self.args[0] is number(1)
        return r"\operatorname{Exp}" + page.listed(self.args[1:]) if is_exponential else super().latex(page)

    def moment(self, order: int) -> Term:
        return _rising(self.args[0], order) / self.args[1] ** order

    def recurrence(self, at: FloatCases, k: int) -> tuple[Array, Array]:
        form, rate = map(at, self.args)
        return (2 * k + form) / rate, k * (k + form - 1) / rate**2


class BetaLaw(ByRawMoments):
    arity, spellings = 2, ("Beta", "Bet")

    def domain(self) -> Iterator[Term]:
        yield from (relations.positive(arg, strict=True) for arg in self.args)

    def moment(self, order: int) -> Term:
        a, b = self.args
        return _rising(a, order) / _rising(a + b, order)

    def recurrence(self, at: FloatCases, k: int) -> tuple[Array, Array]:
        a, b = map(at, self.args)

        def canonical(j: int) -> Array:
            """The terms of its continued fraction, from the first on."""
            m = j // 2
            if j <= 1:
                return j * a / (a + b)
            above = (a + m) * (a + b + m - 1) if j % 2 else m * (b + m - 1)
            return above / ((a + b + j - 2) * (a + b + j - 1))

        return canonical(2 * k) + canonical(2 * k + 1), canonical(max(2 * k - 1, 0)) * canonical(2 * k)


class Poisson(ByRawMoments):
    spellings = ("Poisson", "Poiss", "Pois", "Po")

    def domain(self) -> Iterator[Term]:
        yield relations.positive(self.args[0], strict=True)

    def moment(self, order: int) -> Term:
        """By Stirling's numbers of the second kind."""
        counts = [
            Fraction(
                sum((-1) ** (k - j) * math.comb(k, j) * j**order for j in range(k + 1)), math.factorial(k)
            )
            for k in range(1, order + 1)
        ]
        return arithmetic.total([number(count) * self.args[0] ** k for k, count in enumerate(counts, 1)])

    def recurrence(self, at: FloatCases, k: int) -> tuple[Array, Array]:
        return at(self.args[0]) + k, at(self.args[0]) * k


class Rademacher(ByRawMoments):
    """A sign, each with the probability ½."""

    arity, spellings, finite, domain = 0, ("Rademacher", "Rad"), True, everywhere

    def latex(self, page: Page) -> str:
        return r"\operatorname{Rademacher}"

    def moment(self, order: int) -> Term:
        return number(1 - order % 2)

    def outcomes(self, at: ExactCase, shape: tuple[int, int], degree: float) -> Weighted:
        return independent([[(-1, fmpq(1, 2)), (1, fmpq(1, 2))]] * math.prod(shape), shape)

    def quadrature(self, at: FloatCases, shape: tuple[int, int], degree: float) -> tuple[Array, Array]:
        return at.grid([(-1, 0.5), (1, 0.5)], shape)
