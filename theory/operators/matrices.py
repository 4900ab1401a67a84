"""Operators that rearrange matrices or sum their entries, and the pseudo-inverse."""

from collections.abc import Callable, Sequence
from functools import reduce

from ..exact import enclosures as en
from ..terms import ONE, REAL, Operator, Real, Size, Sort, Term
from ..terms.contexts import Array, Change, ExactCase, FloatCases, Page, Tightness
from ..terms.terms import Fit, everywhere
from . import entries, relations
from .base import Bilinear, Linear, keeps_symmetry

NEGLIGIBLE = 1e-11  # of a matrix's largest singular value


def _marked(page: Page, term: Term, mark: str) -> str:
    """A_{ij}^⊤ would be an entry of the transpose."""
    return (
        page.fenced(page(term)) if isinstance(term, entries.Entry) else page.held(term, Tightness.ATOM)
    ) + mark


class Transpose(Linear):
    domain, symmetric = everywhere, keeps_symmetry

    def sort_of(self, fit: Fit) -> Sort:
        return Real(fit.alike(*self.args)[::-1])

    @property
    def tightness(self) -> Tightness:
        return Tightness.APPLIED

    def latex(self, page: Page) -> str:
        return _marked(page, self.args[0], r"^\top")

    def exact(self, at: ExactCase) -> en.Value:
        return at(self.args[0]).transpose()

    def floats(self, at: FloatCases) -> Array:
        return at(self.args[0]).mT


class PseudoInverse(Operator):
    domain, symmetric = everywhere, keeps_symmetry

    def sort_of(self, fit: Fit) -> Sort:
        return Real(fit.alike(*self.args)[::-1])

    @property
    def tightness(self) -> Tightness:
        return Tightness.APPLIED

    def latex(self, page: Page) -> str:
        return _marked(page, self.args[0], r"^\dagger")

    def exact(self, at: ExactCase) -> en.Value:
        return en.pseudo_inverse(at(self.args[0]))

    def floats(self, at: FloatCases) -> Array:
        return at.guarded(lambda a: at.xp.linalg.pinv(a, rtol=NEGLIGIBLE), at(self.args[0]))


class TensorProduct(Bilinear, abstract=True):
    sign: str
    symmetric = keeps_symmetry

    @property
    def tightness(self) -> Tightness:
        return Tightness.TENSOR

    def latex(self, page: Page) -> str:
        return f" {self.sign} ".join(page.held(arg, Tightness.APPLIED) for arg in self.args)


class Kronecker(TensorProduct):
    sign, domain = r"\otimes", everywhere

    def sort_of(self, fit: Fit) -> Sort:
        x, y = self.args
        fit.numeric(x, y)
        return Real((x.shape[0] * y.shape[0], x.shape[1] * y.shape[1]))

    def exact(self, at: ExactCase) -> en.Value:
        x, y = (at(arg).tolist() for arg in self.args)
        return en.matrix([[a * b for a in row for b in other] for row in x for other in y])

    def floats(self, at: FloatCases) -> Array:
        x, y = map(at, self.args)
        return (x[:, :, None, :, None] * y[:, None, :, None, :]).reshape(-1, *at.shape(self))


class Hadamard(TensorProduct):
    sign, domain = r"\odot", everywhere

    def sort_of(self, fit: Fit) -> Sort:
        return Real(fit.alike(*self.args))

    def exact(self, at: ExactCase) -> en.Value:
        rows = zip(*(at(arg).tolist() for arg in self.args), strict=True)
        return en.matrix([[a * b for a, b in zip(*pair, strict=True)] for pair in rows])

    def floats(self, at: FloatCases) -> Array:
        return at(self.args[0]) * at(self.args[1])


class InnerProduct(Bilinear):
    domain = everywhere

    def sort_of(self, fit: Fit) -> Sort:
        fit.alike(*self.args)
        return REAL

    def latex(self, page: Page) -> str:
        return page.fenced(", ".join(map(page, self.args)), r"\langle ", r" \rangle")

    def exact(self, at: ExactCase) -> en.Scalar:
        return sum(a * b for a, b in zip(*(at(arg).entries() for arg in self.args), strict=True))

    def floats(self, at: FloatCases) -> Array:
        return (at(self.args[0]) * at(self.args[1])).sum(-1).sum(-1)[:, None, None]


class Vec(Linear):
    """The columns, one below the other."""

    spellings, domain = ("vec",), everywhere

    def sort_of(self, fit: Fit) -> Sort:
        rows, columns = fit.alike(*self.args)
        return Real((rows * columns, ONE))

    def exact(self, at: ExactCase) -> en.Value:
        return en.matrix([[a] for a in at(self.args[0]).transpose().entries()])

    def floats(self, at: FloatCases) -> Array:
        return at(self.args[0]).mT.reshape(-1, *at.shape(self))


class DiagonalMatrix(Linear):
    spellings, domain = ("diag",), everywhere

    def sort_of(self, fit: Fit) -> Sort:
        rows, columns = fit.alike(*self.args)
        fit.need(columns == ONE, "this needs a vector")
        return Real((rows, rows))

    def exact(self, at: ExactCase) -> en.Value:
        values = at(self.args[0]).entries()
        return en.matrix([[a if i == j else 0 for j in range(len(values))] for i, a in enumerate(values)])

    def floats(self, at: FloatCases) -> Array:
        return at(self.args[0]) * at.eye(at.shape(self)[0])

    def symmetric(self, at: ExactCase) -> bool:
        return True


def _float_diagonal(at: FloatCases, term: Term) -> Array:
    return (at(term) * at.eye(at.shape(term)[0])).sum(-1)[:, :, None]


class Diagonal(Linear):
    spellings, domain = ("diag",), everywhere

    def sort_of(self, fit: Fit) -> Sort:
        return Real((fit.square(*self.args)[0], ONE))

    def exact(self, at: ExactCase) -> en.Value:
        return en.matrix([[row[i]] for i, row in enumerate(at(self.args[0]).tolist())])

    def floats(self, at: FloatCases) -> Array:
        return _float_diagonal(at, self.args[0])


class Trace(Linear):
    spellings, domain = ("tr", "trace"), everywhere

    def sort_of(self, fit: Fit) -> Sort:
        fit.square(*self.args)
        return REAL

    def exact(self, at: ExactCase) -> en.Scalar:
        return sum(row[i] for i, row in enumerate(at(self.args[0]).tolist()))

    def floats(self, at: FloatCases) -> Array:
        return _float_diagonal(at, self.args[0]).sum(1)[:, None]


class Det(Operator):
    spellings, domain = (r"\det",), everywhere

    def sort_of(self, fit: Fit) -> Sort:
        fit.square(*self.args)
        return REAL

    def exact(self, at: ExactCase) -> en.Scalar:
        return at(self.args[0]).det()

    def floats(self, at: FloatCases) -> Array:
        return at.guarded(lambda a: at.xp.linalg.det(a)[:, None, None], at(self.args[0]))

    def differential(self, d: Change) -> Term:
        (x,) = self.args
        d.need(relations.nonzero(x))
        return self * Trace(x**-1 * d(x))


class Block(Operator):
    """Its arguments are the blocks, row by row, and its parameter is how many a row has."""

    arity, domain = None, everywhere

    @staticmethod
    def of(rows: Sequence[Sequence[Term]]) -> "Block":
        return Block(*(block for row in rows for block in row), parameter=len(rows[0]))

    @property
    def width(self) -> int:
        return int(self.parameter)

    @property
    def rows(self) -> list[tuple[Term, ...]]:
        return [self.args[k : k + self.width] for k in range(0, len(self.args), self.width)]

    def edge(self, axis: int) -> tuple[Term, ...]:
        """The first column of blocks, or else the first row."""
        return self.args[: self.width] if axis else self.args[:: self.width]

    def sort_of(self, fit: Fit) -> Sort:
        fits = isinstance(self.parameter, int) and self.width > 0 and len(self.args) % self.width == 0
        fit.need(fits, "the rows of a matrix differ in length")
        fit.numeric(*self.args)
        for row in self.rows:
            for block, top in zip(row, self.edge(1), strict=True):
                fit.conform(block.shape[0], row[0].shape[0], "these blocks do not fit")
                fit.conform(block.shape[1], top.shape[1], "these blocks do not fit")
        rows, columns = (reduce(Size.__add__, (x.shape[axis] for x in self.edge(axis))) for axis in (0, 1))
        return Real((rows, columns))

    def latex(self, page: Page) -> str:
        rows = r" \\ ".join(" & ".join(map(page, row)) for row in self.rows)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"

    def exact(self, at: ExactCase) -> en.Value:
        bands = [[at(block).tolist() for block in row] for row in self.rows]
        return en.matrix(
            [[a for part in line for a in part] for band in bands for line in zip(*band, strict=True)]
        )

    def floats(self, at: FloatCases) -> Array:
        bands = [at.xp.concat([at.full(at(block)) for block in row], axis=2) for row in self.rows]
        return at.xp.concat(bands, axis=1)

    def differential(self, d: Change) -> Term:
        return self.rebuilt(*map(d, self.args))

    def degree(self, of: Callable[[Term], float]) -> float:
        return max(map(of, self.args))
