"""Eigenvalues and singular values, each in falling order, and the rank."""

from collections.abc import Callable, Iterator

from ..exact import enclosures as en
from ..terms import FORMULA, INTEGER, REAL, Operator, Sort, Term, fresh, integer, number, size_term
from ..terms.contexts import Array, Change, ExactCase, FloatCases, NoDerivative, Page
from ..terms.terms import Fit, everywhere
from . import elementary, entries, folds, matrices, relations
from .constants import eye

_ASYMMETRY = 1e-9  # what rounding may leave of a symmetric matrix


def symmetric_value(at: ExactCase, term: Term) -> en.Value:
    known = at.symmetric(term)
    if known is None:
        raise en.Unclear("intervals cannot show that a matrix is symmetric")
    if not known:
        raise en.Undefined("it takes a function of a matrix that is not symmetric")
    return at(term)


def float_function(at: FloatCases, function: Callable[[Array], Array], x: Array) -> Array:
    """A function of a number, or of a symmetric matrix."""
    if x.shape[1] == 1:
        return function(x)

    def of_symmetric(a: Array) -> Array:
        values, vectors = at.xp.linalg.eigh(a)
        values = at.xp.where(abs(values[:, None]) < 1e-14 * at.length(a), 0.0, values[:, None])
        return (vectors * function(values)) @ vectors.mT

    return at.guarded(of_symmetric, (x + x.mT) / 2, at.asymmetry(x) > _ASYMMETRY)


def float_singular_values(at: FloatCases, term: Term) -> Array:
    return at.guarded(lambda a: at.xp.linalg.svdvals(a)[:, :, None], at(term))


def float_eigenvalues(at: FloatCases, term: Term) -> Array:
    xp, x = at.xp, at(term)

    def general(a: Array) -> Array:
        values = xp.linalg.eigvals(a)[:, :, None] + 0j
        ordered = xp.sort(-values.real, 1)
        ordered = ordered[0] if isinstance(ordered, tuple) else ordered  # torch adds the order
        return at.unless(at.length(values.imag) > 1e-7 * at.length(a), -ordered)

    if (at.plain(at.asymmetry(x)) > _ASYMMETRY).any():
        return at.guarded(general, x)
    return -at.guarded(lambda a: xp.linalg.eigvalsh(a)[:, :, None], -(x + x.mT) / 2)


class Spectral(Operator, abstract=True):
    arity = 2
    letter: str

    @property
    def count(self) -> Term:
        """How many of these values the matrix has."""
        raise NotImplementedError

    def latex(self, page: Page) -> str:
        x, i = self.args
        place = r"\max" if i.constant() == 1 else r"\min" if i is self.count else page(i)
        return f"{self.letter}_{{{place}}}{page.listed([x])}"


class SingularValue(Spectral):
    letter = r"\sigma"

    @property
    def count(self) -> Term:
        return elementary.smallest(*map(size_term, self.args[0].shape))

    def sort_of(self, fit: Fit) -> Sort:
        fit.numeric(self.args[0])
        fit.wholes(self.args[1])
        return REAL

    def domain(self) -> Iterator[Term]:
        return entries.in_range(self.args[1], self.count)

    def differential(self, d: Change) -> Term:
        """uᵀ dA v, where it is simple and not zero. σuvᵀ is A times a polynomial in AᵀA."""
        a, i = self.args
        if d.varies(i):
            raise NoDerivative("an index varies")
        j, gram = fresh(integer("j"), self, d(a)), a.T * a
        other = SingularValue(a, j)
        factor = (gram - other**2 * eye(gram.shape[0])) / (self**2 - other**2)
        before, after = (number(1), i - 1), (i + 1, self.count)
        d.need(
            relations.positive(self, strict=True),
            folds.All.over(j, *before, relations.Below(self, other)),
            folds.All.over(j, *after, relations.Below(other, self)),
        )
        part = a * folds.Prod.over(j, *before, factor) * folds.Prod.over(j, *after, factor)
        return matrices.InnerProduct(part, d(a)) / self

    def exact(self, at: ExactCase) -> en.Scalar:
        return en.item(en.singular_values(at(self.args[0])), at.whole(self.args[1]))

    def floats(self, at: FloatCases) -> Array:
        return at.row(at.remembered(float_singular_values, self.args[0]), at(self.args[1]))


class Eigenvalue(Spectral):
    letter = r"\lambda"

    @property
    def count(self) -> Term:
        return size_term(self.args[0].shape[0])

    def sort_of(self, fit: Fit) -> Sort:
        fit.square(self.args[0])
        fit.wholes(self.args[1])
        return REAL

    def domain(self) -> Iterator[Term]:
        if not self.args[0].scalar:
            yield RealSpectrum(self.args[0])
        yield from entries.in_range(self.args[1], self.count)

    def exact(self, at: ExactCase) -> en.Scalar:
        x, i = self.args
        return en.item(en.eigenvalues(at(x), symmetric=at.symmetric(x) is True), at.whole(i))

    def floats(self, at: FloatCases) -> Array:
        return at.row(at.remembered(float_eigenvalues, self.args[0]), at(self.args[1]))


class RealSpectrum(Operator):
    """That all eigenvalues are real."""

    domain = everywhere

    def sort_of(self, fit: Fit) -> Sort:
        fit.square(*self.args)
        return FORMULA

    def latex(self, page: Page) -> str:
        return rf"{page(self.args[0])} \text{{ has real eigenvalues}}"

    def exact(self, at: ExactCase) -> bool | None:
        value = at(self.args[0])
        if at.symmetric(self.args[0]):
            return True
        if not en.is_exact(value):
            return None
        return all(z.imag == 0 for z, _ in value.charpoly().complex_roots())

    def floats(self, at: FloatCases) -> Array:
        return 0 * at.remembered(float_eigenvalues, self.args[0])[:, :1] - 1


class Rank(Operator):
    spellings, domain = ("rank", "rk"), everywhere

    def sort_of(self, fit: Fit) -> Sort:
        fit.numeric(*self.args)
        return INTEGER

    def exact(self, at: ExactCase) -> int:
        return en.rank(at(self.args[0]))

    def floats(self, at: FloatCases) -> Array:
        values = at.remembered(float_singular_values, self.args[0])
        return (values > matrices.NEGLIGIBLE * values[:, :1]).sum(1)[:, None] + 0 * values[:, :1]
