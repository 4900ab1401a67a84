"""Norms of matrices. Of a vector, the Frobenius, spectral and nuclear norms are all its length."""

from ..exact import enclosures as en
from ..terms import ONE, REAL, Operator, Sort, Term, fresh, integer, number, size_term
from ..terms.contexts import Array, Change, ExactCase, FloatCases, NoDerivative, Page
from ..terms.terms import Fit, everywhere
from . import elementary, entries, folds, matrices, relations, spectra


class Norm(Operator, abstract=True):
    marks: tuple[str, ...]  # its subscripts. The first is the one that is typeset.

    def sort_of(self, fit: Fit) -> Sort:
        fit.numeric(*self.args)
        return REAL

    def latex(self, page: Page) -> str:
        return elementary.between_bars(page, self.args[0], r"\|", "Vert") + f"_{self.marks[0]}"

    def differential(self, d: Change) -> Term:
        if not is_euclidean(self):
            raise NoDerivative("no rule differentiates this norm")
        d.need(relations.nonzero(self))
        return matrices.InnerProduct(self.args[0], d(self.args[0])) / self


def _exact_length(x: en.Value) -> en.Scalar:
    return en.root(sum(a * a for a in x.entries()))


def _float_length(at: FloatCases, x: Array) -> Array:
    length = at.length(x)
    return at.xp.where(length < 2e-150, 0.0, length)


class FrobeniusNorm(Norm):
    marks, domain = ("F", "Fro", "fro"), everywhere

    def exact(self, at: ExactCase) -> en.Scalar:
        return _exact_length(at(self.args[0]))

    def floats(self, at: FloatCases) -> Array:
        return _float_length(at, at(self.args[0]))


class SpectralNorm(Norm):
    marks, domain = ("2", "op"), everywhere

    def exact(self, at: ExactCase) -> en.Scalar:
        x = at(self.args[0])
        return _exact_length(x) if 1 in (x.nrows(), x.ncols()) else en.singular_values(x)[0]

    def floats(self, at: FloatCases) -> Array:
        if 1 in at.shape(self.args[0]):
            return _float_length(at, at(self.args[0]))
        return at.remembered(spectra.float_singular_values, self.args[0])[:, :1]


class NuclearNorm(Norm):
    marks, domain = ("*", r"\star", "nuc", "tr"), everywhere

    def exact(self, at: ExactCase) -> en.Scalar:
        x = at(self.args[0])
        return _exact_length(x) if 1 in (x.nrows(), x.ncols()) else sum(en.singular_values(x))

    def floats(self, at: FloatCases) -> Array:
        if 1 in at.shape(self.args[0]):
            return _float_length(at, at(self.args[0]))
        return at.remembered(spectra.float_singular_values, self.args[0]).sum(1)[:, None]


class OneNorm(Norm):
    """The largest sum over a column."""

    marks, domain = ("1",), everywhere

    def exact(self, at: ExactCase) -> en.Scalar:
        return en.extreme([sum(map(abs, line)) for line in at(self.args[0]).transpose().tolist()], 1)

    def floats(self, at: FloatCases) -> Array:
        return at.xp.amax(abs(at(self.args[0])).sum(1), 1)[:, None, None]

    def differential(self, d: Change) -> Term:
        (x,) = self.args
        if x.shape[1] != ONE:
            raise NoDerivative("no rule differentiates the 1-norm of a matrix")
        i = fresh(integer("i"), x)
        size = elementary.Abs(entries.Entry(x, i, number(1)))
        return d(folds.Sum.over(i, number(1), size_term(x.shape[0]), size))


class InfinityNorm(Norm):
    """The largest sum over a row."""

    marks, domain = (r"\infty",), everywhere

    def exact(self, at: ExactCase) -> en.Scalar:
        return en.extreme([sum(map(abs, line)) for line in at(self.args[0]).tolist()], 1)

    def floats(self, at: FloatCases) -> Array:
        return at.xp.amax(abs(at(self.args[0])).sum(2), 1)[:, None, None]


def is_euclidean(term: Term) -> bool:
    """Whether a term is a norm that is the root of the sum of the squared entries."""
    if isinstance(term, SpectralNorm | NuclearNorm):
        return ONE in term.args[0].shape
    return isinstance(term, FrobeniusNorm)


def is_length(term: Term) -> bool:
    """Whether a term's square is the inner product of its argument with itself."""
    return is_euclidean(term) or isinstance(term, elementary.Abs)
