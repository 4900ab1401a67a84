"""Laws of random matrices. A law of a scalar also serves a matrix, whose entries are then independent."""

import itertools
import math
from collections.abc import Iterator

from flint import fmpq, fmpq_mat

from ..exact import enclosures as en
from ..terms import ONE, SCALAR, Distribution, Operator, Shape, Sort, Symbol, Term, number, substitute
from ..terms.contexts import Array, Change, ExactCase, FloatCases, NoDerivative, Page
from ..terms.terms import Fit
from . import arithmetic, calculus, derivatives, entries, relations

MAX_OUTCOMES = 20_000
_MAX_DEGREE = 46  # for which Gauss's rule is made exact
Weighted = Iterator[tuple[en.Value, en.Scalar]]  # values with weights that add up to 1


class Law(Operator, abstract=True):
    moments: float = math.inf  # the degree up to which a polynomial has a mean that the parameters fix
    finite = False  # it takes finitely many values
    is_abstract = False  # it is any law

    @property
    def parameters(self) -> tuple[Term, ...]:
        return self.args

    def serves(self, shape: Shape, fit: Fit) -> bool:
        return self.scalar or all(map(fit.same, self.shape, shape))

    def stated(self, page: Page, x: Term) -> str:
        """That a symbol has this law."""
        name = page(x) if x.numeric else f"{page(x)}_{{j}}"
        entry = "_{ij}" if x.numeric else "_{ik}"
        if self.scalar and not x.scalar:
            name = (page.fenced(name) if set("_^'") & set(name) else name) + (
                "_{i}" if x.shape[1] == ONE else entry
            )
        return rf"{name} \sim {page(self)}"

    def latex(self, page: Page) -> str:
        word = self.spellings[0]
        return (word if word.startswith("\\") else rf"\operatorname{{{word}}}") + page.listed(self.parameters)

    def cumulant(self, order: int) -> Term | None:
        """Of one entry; for a vector, the mean or the covariance. None stands for zero."""
        raise NotImplementedError

    def outcomes(self, at: ExactCase, shape: tuple[int, int], degree: float) -> Weighted:
        """A rule that is exact for a polynomial of this degree."""
        raise NotImplementedError

    def checked_outcomes(self, at: ExactCase, shape: tuple[int, int], degree: float) -> Weighted:
        for condition in self.domain():
            if not (met := at.truth(condition)):
                raise (en.Unclear if met is None else en.Undefined)("the parameters are not those of a law")
        return self.outcomes(at, shape, degree)

    def quadrature(self, at: FloatCases, shape: tuple[int, int], degree: float) -> tuple[Array, Array]:
        """Values and their weights, along a second axis."""
        raise NotImplementedError

    def shift(self, d: Change, x: Symbol, body: Term) -> Term:
        """A term whose mean is the change that the parameters make to the mean of `body`."""
        raise NoDerivative("no rule differentiates this mean in the parameters of its law")


def independent(rules: list[list[tuple[int, en.Scalar]]], shape: tuple[int, int]) -> Weighted:
    """Matrices of independent entries. An outcome whose weight is exactly zero is left out."""
    if math.prod(map(len, rules)) > MAX_OUTCOMES:
        raise en.Unclear("it has too many outcomes")
    possible = ([pair for pair in rule if not en.is_exact(pair[1]) or pair[1]] for rule in rules)
    for drawn in itertools.product(*possible):
        yield en.reshaped([node for node, _ in drawn], shape), math.prod(weight for _, weight in drawn)


class Bernoulli(Law):
    spellings, finite = ("Bernoulli", "Bern", "Ber"), True

    def sort_of(self, fit: Fit) -> Sort:
        fit.scalars(*self.args)
        return Distribution(SCALAR)

    def domain(self) -> Iterator[Term]:
        yield relations.positive(self.args[0])
        yield relations.AtMost(self.args[0], number(1))

    def cumulant(self, order: int) -> Term:
        """κ_n = θ − Σ_{m<n} C(n−1, m−1) κ_m θ, since every moment is θ."""
        result = rate = self.args[0]
        for m in range(1, order):
            result -= number(math.comb(order - 1, m - 1)) * self.cumulant(m) * rate
        return result

    def outcomes(self, at: ExactCase, shape: tuple[int, int], degree: float) -> Weighted:
        rate = at.number(self.args[0])
        return independent([[(0, 1 - rate), (1, rate)]] * math.prod(shape), shape)

    def quadrature(self, at: FloatCases, shape: tuple[int, int], degree: float) -> tuple[Array, Array]:
        masks, rate = at.grid([(0, 1), (1, 1)], shape)[0], at(self.args[0])[:, None]
        rate = at.unless((rate < 0) | (rate > 1), rate)
        return masks, (masks * rate + (1 - masks) * (1 - rate)).prod(2).prod(2)[:, :, None, None]

    def shift(self, d: Change, x: Symbol, body: Term) -> Term:
        """Each entry in turn is switched from off to on."""

        def switched(i: Term, j: Term) -> Term:
            unit = entries.unit(x.shape, i, j)
            off = x - (x if x.scalar else entries.Entry(x, i, j)) * unit
            return substitute(body, {x: off + unit}) - substitute(body, {x: off})

        return d(self.args[0]) * derivatives.over_entries(x.shape, switched, body, x, self)


class ByMoments(Law, abstract=True):
    """A law that is given by its mean and its covariance."""

    @property
    def parameters(self) -> tuple[Term, ...]:
        return self.args[:2]

    def sort_of(self, fit: Fit) -> Sort:
        mean, covariance = self.parameters
        fit.numeric(mean, covariance)
        fit.need(mean.shape[1] == ONE, "a mean and a covariance are of a vector")
        fit.need(mean.scalar == covariance.scalar, "the covariance of a vector is a matrix, such as σ²I")
        for size in covariance.shape:
            fit.conform(size, mean.shape[0], "the covariance does not fit the mean")
        return Distribution(mean.shape)

    def cumulant(self, order: int) -> Term | None:
        return self.args[order - 1] if order <= 2 else None

    def outcomes(self, at: ExactCase, shape: tuple[int, int], degree: float) -> Weighted:
        if degree == math.inf:
            raise en.Unclear("only a polynomial in normal variables has an exact mean")
        centre, covariance = map(at, self.parameters)
        if self.scalar:
            count = math.prod(shape)
            centre = en.matrix([[centre[0, 0]]] * count)
            covariance = en.scaled(en.identity(count), covariance[0, 0])
        factor, variances = en.ldl(covariance)
        rules = [_normal_rule(variance, int(degree)) for variance in variances]
        for column, weight in independent(rules, (len(rules), 1)):
            yield en.reshaped(en.plus(centre, en.times(factor, column)).entries(), shape), weight

    def quadrature(self, at: FloatCases, shape: tuple[int, int], degree: float) -> tuple[Array, Array]:
        standard, weights = at.grid(at.hermite(int(min(degree, _MAX_DEGREE)) // 2 + 1), shape)
        return self.moved(at, standard), weights

    def moved(self, at: FloatCases, standard: Array) -> Array:
        mean, covariance = map(at, self.parameters)
        root = arithmetic.real_power(at, covariance, at.array([[[0.5]]]))[:, None]
        return mean[:, None] + (root * standard if self.scalar else root @ standard)

    def shift(self, d: Change, x: Symbol, body: Term) -> Term:
        """By the theorems of Bonnet and Price: ⟨∇f, dμ⟩ + ½ ⟨∇²f, dΣ⟩."""
        if (degree := calculus.degree(body, x)) == math.inf or degree > self.moments:
            raise NoDerivative("no rule differentiates this mean in the parameters of its law")
        moves = d(self.args[0]), d(self.args[1])
        first, slope, needs = calculus.differential(body, x, *moves)
        second, curve, more = calculus.differential(slope, x, first, *moves)
        if needs or more:
            raise NoDerivative("no rule differentiates this mean in the parameters of its law")

        def along_entry(i: Term, j: Term) -> Term:
            unit = entries.unit(x.shape, i, j)
            drift = moves[0] if self.scalar else entries.Entry(moves[0], i, j)
            bend = substitute(curve, {first: unit, second: moves[1] * unit})
            return drift * substitute(slope, {first: unit}) + bend / 2

        return derivatives.over_entries(x.shape, along_entry, body, x, *moves)


def _normal_rule(variance: en.Scalar, degree: int) -> list[tuple[int, en.Scalar]]:
    """Whole nodes with weights, of either sign, that give N(0, variance) its moments up to `degree`."""
    nodes = range(-(degree // 2), degree // 2 + 1)
    moments = [[0 if k % 2 else math.prod(range(1, k, 2)) * variance ** (k // 2)] for k in range(len(nodes))]
    powers = en.matrix([[node**k for node in nodes] for k in range(len(nodes))])
    return list(zip(nodes, en.times(powers.inv(), en.matrix(moments)).entries(), strict=True))


class Normal(ByMoments):
    arity, spellings = 2, (r"\mathcal{N}", "N", "Normal")

    def domain(self) -> Iterator[Term]:
        yield relations.positive(self.args[1])


class AnyLaw(ByMoments):
    """The law of μ + Σ^½ z. Its last argument is the law of z, which has the mean 0 and the covariance I.

    At a case that is a table, each row of which has a probability and then a value of z.
    """

    arity, spellings, moments = 3, (r"\mathcal{D}",), 2

    def sort_of(self, fit: Fit) -> Sort:
        sort, standard = super().sort_of(fit), self.args[2]
        is_law = isinstance(standard, Symbol) and isinstance(standard.sort, Distribution)
        fit.need(is_law and all(map(fit.same, standard.shape, sort.shape)), "it lacks its standardized law")
        return sort

    def domain(self) -> Iterator[Term]:
        yield relations.positive(self.args[1])

    def serves(self, shape: Shape, fit: Fit) -> bool:
        return all(map(fit.same, self.shape, shape))

    def outcomes(self, at: ExactCase, shape: tuple[int, int], degree: float) -> Weighted:
        if degree <= self.moments:
            yield from super().outcomes(at, shape, degree)
            return
        mean, root = at(self.args[0]), at(self.args[1] ** (number(1) / 2))
        for weight, *z in at(self.args[2]).tolist():
            if weight:
                yield en.plus(mean, en.times(root, en.matrix([[a] for a in z]))), weight

    def quadrature(self, at: FloatCases, shape: tuple[int, int], degree: float) -> tuple[Array, Array]:
        if degree <= self.moments:
            return super().quadrature(at, shape, degree)
        table = at(self.args[2])
        return self.moved(at, table[:, :, 1:, None]), table[:, :, :1, None]


def is_standard(table: en.Value, size: int) -> bool:
    """Whether a table is of a law with the mean 0 and the covariance I."""
    if not en.is_exact(table) or table.ncols() != size + 1:
        return False
    moments = fmpq_mat(size + 1, size + 1)
    for weight, *z in table.tolist():
        if weight < 0:
            return False
        row = en.matrix([[fmpq(1), *z]])
        moments += row.transpose() * row * weight
    return bool(moments == en.identity(size + 1))
