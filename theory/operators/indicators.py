"""Indicators, values by cases, and sets of indices. All but the cases are notions, and so are written out."""

from collections.abc import Iterator
from functools import reduce

from ..exact import enclosures as en
from ..terms import (
    FORMULA,
    ONE,
    REAL,
    Lambda,
    Operator,
    Real,
    Sort,
    Subset,
    Term,
    fresh,
    integer,
    number,
    size_term,
)
from ..terms.contexts import Array, Change, ExactCase, FloatCases, Page, Tightness
from ..terms.terms import Fit
from . import arithmetic, elementary, entries, folds, matrices, relations
from .constants import eye, ones
from .derivatives import over_entries
from .laws import Bernoulli
from .means import Mean
from .notions import Notion, as_defined


def _is_condition(formula: Term) -> bool:
    if isinstance(formula, relations.Connective):
        return all(map(_is_condition, formula.args))
    return isinstance(formula, Belongs) or (
        isinstance(formula, relations.Relation) and formula.args[0].scalar
    )


def _is_bit(term: Term) -> bool:
    return isinstance(term, entries.Entry) and isinstance(term.args[0].sort, Subset)


def indicator(formula: Term) -> Term:
    """1 where a condition holds, and 0 elsewhere, by the sign of each gap."""
    if isinstance(formula, relations.And):
        return reduce(Term.__mul__, map(indicator, formula.args))
    if isinstance(formula, relations.Or):
        return number(1) - reduce(Term.__mul__, (number(1) - indicator(each) for each in formula.args))
    low, high = formula.args
    if isinstance(formula, relations.Equal) and high is number(1) and _is_bit(low):
        return low
    sign = elementary.Sign(high - low)
    if isinstance(formula, relations.Equal | relations.Unequal):
        return number(1) - sign**2 if isinstance(formula, relations.Equal) else sign**2
    return (sign**2 + sign) / 2 if formula.strict else number(1) + (sign - sign**2) / 2  # type: ignore[attr-defined]


class Indicator(Notion):
    domain = as_defined

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(_is_condition(self.args[0]), "an indicator is of relations between scalars")
        return REAL

    def definition(self) -> Term:
        return indicator(self.args[0])

    def latex(self, page: Page) -> str:
        return r"\mathbb{1}" + page.fenced(page(self.args[0]), r"\{", r"\}")


class Cases(Operator):
    """Each value with its condition, and perhaps a last one for all else. The first that applies counts."""

    arity = None

    @property
    def rows(self) -> list[tuple[Term, Term]]:
        return list(zip(self.args[::2], self.args[1::2], strict=False))

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(
            self.rows and all(_is_condition(each) for _, each in self.rows),
            "a case has a relation between scalars",
        )
        return Real(fit.alike(*self.args[::2]))

    def domain(self) -> Iterator[Term]:
        if len(self.args) % 2 == 0:
            yield relations.Or(*self.args[1::2])

    def unfolded(self) -> Term:
        rows = self.rows if len(self.args) % 2 else self.rows[:-1]
        value = self.args[::2][-1]
        for own, condition in reversed(rows):
            value = indicator(condition) * own + (number(1) - indicator(condition)) * value
        return value

    def latex(self, page: Page) -> str:
        rows = [rf"{page(value)} & \text{{if }} {page(condition)}" for value, condition in self.rows]
        if len(self.args) % 2:
            rows.append(rf"{page(self.args[-1])} & \text{{otherwise}}")
        return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}"

    def exact(self, at: ExactCase) -> en.Value:
        values = list(map(at, self.args[::2]))
        for value, condition in zip(values, self.args[1::2], strict=False):
            if (applies := at.truth(condition)) is None:
                raise en.Unclear("intervals cannot tell which case applies")
            if applies:
                return value
        if len(self.args) % 2:
            return values[-1]
        raise en.Undefined("no case applies")

    def floats(self, at: FloatCases) -> Array:
        if len(self.args) % 2:
            return at(self.unfolded())
        return at.unless(at(indicator(relations.Or(*self.args[1::2]))) == 0, at(self.unfolded()))

    def differential(self, d: Change) -> Term:
        return d(self.unfolded())


# Sets of indices


def _everything(term: Term) -> Term:
    rows, columns = term.shape
    return ones(rows) if columns == ONE else ones(rows) * ones(columns).T


class SetNotion(Notion, abstract=True):
    def sort_of(self, fit: Fit) -> Sort:
        return Subset(fit.alike(*self.args))


class Complement(SetNotion):
    domain = as_defined

    def definition(self) -> Term:
        return _everything(self) - self.args[0]

    @property
    def tightness(self) -> Tightness:
        return Tightness.APPLIED

    def latex(self, page: Page) -> str:
        return page.held(self.args[0], Tightness.ATOM) + "^c"


class OfTwoSets(SetNotion, abstract=True):
    arity = 2
    sign: str

    @property
    def tightness(self) -> Tightness:
        return Tightness.TENSOR

    def latex(self, page: Page) -> str:
        return f" {self.sign} ".join(page.held(arg, Tightness.APPLIED) for arg in self.args)


class Intersection(OfTwoSets):
    sign, domain = r"\cap", as_defined

    def definition(self) -> Term:
        return matrices.Hadamard(*self.args)


class Union(OfTwoSets):
    sign, domain = r"\cup", as_defined

    def definition(self) -> Term:
        return arithmetic.Add(*self.args) - matrices.Hadamard(*self.args)


class Difference(OfTwoSets):
    sign, domain = r"\setminus", as_defined

    def definition(self) -> Term:
        return self.args[0] - matrices.Hadamard(*self.args)


def _entry(x: Term, i: Term, j: Term) -> Term:
    return x if x.scalar else entries.Entry(x, i, j)


class Support(SetNotion):
    """Where the entries are not zero."""

    domain = as_defined

    def definition(self) -> Term:
        (x,) = self.args
        return over_entries(
            x.shape, lambda i, j: elementary.Sign(_entry(x, i, j)) ** 2 * entries.unit(x.shape, i, j), x
        )

    def latex(self, page: Page) -> str:
        return r"\operatorname{supp}" + page.listed(self.args)


class Count(Notion):
    """Of the members of a set."""

    domain = as_defined

    def sort_of(self, fit: Fit) -> Sort:
        fit.numeric(*self.args)
        return REAL

    def definition(self) -> Term:
        (members,) = self.args
        return over_entries(members.shape, lambda i, j: _entry(members, i, j), members)

    def latex(self, page: Page) -> str:
        return elementary.between_bars(page, self.args[0], "|", "vert")


class ZeroNorm(Count):
    """The count of the entries that are not zero."""

    domain = as_defined

    def definition(self) -> Term:
        (x,) = self.args
        return over_entries(x.shape, lambda i, j: elementary.Sign(_entry(x, i, j)) ** 2, x)

    def latex(self, page: Page) -> str:
        return elementary.between_bars(page, self.args[0], r"\|", "Vert") + "_0"


class Restricted(Notion):
    """A vector or a matrix, with zeros off a set."""

    arity, domain = 2, as_defined

    def sort_of(self, fit: Fit) -> Sort:
        return Real(fit.alike(*self.args))

    def definition(self) -> Term:
        x, members = self.args
        return members if x is _everything(x) else matrices.Hadamard(members, x)

    def latex(self, page: Page) -> str:
        x, members = self.args
        if x is _everything(x):
            return rf"\mathbf{{1}}_{{{page(members)}}}"
        return entries.subscripted(page, x, page(members))


class Belongs(Notion):
    """A set, and an index or a pair of them."""

    arity, domain = None, as_defined

    def sort_of(self, fit: Fit) -> Sort:
        fit.numeric(self.args[0])
        fit.wholes(*self.args[1:])
        fit.need(len(self.args) == (2 if self.args[0].shape[1] == ONE else 3), "the set has other members")
        return FORMULA

    def definition(self) -> Term:
        members, i, j, *_ = *self.args, number(1)
        return relations.Equal(entries.Entry(members, i, j), number(1))

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        members, *places = self.args
        return rf"{page.listed(places) if places[1:] else page(places[0])} \in {page(members)}"


class Within(Notion):
    """That one set of indices is a part of another."""

    arity, domain = 2, as_defined

    def sort_of(self, fit: Fit) -> Sort:
        fit.alike(*self.args)
        return FORMULA

    def definition(self) -> Term:
        i, j = fresh(integer("i"), self), fresh(integer("j"), self)
        formula: Term = relations.AtMost(
            *(_entry(x, i, number(1) if x.shape[1] == ONE else j) for x in self.args)
        )
        for index, size in zip((j, i), self.args[0].shape[::-1], strict=True):
            if index in formula.free:
                formula = folds.All.over(index, number(1), size_term(size), formula)
        return formula

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        return r" \subseteq ".join(map(page, self.args))


class Among(Notion):
    """A sum, a product, an extreme or a “for all” over a set. Its parameter names the class of that fold.

    Its argument binds the indices of a `Provided` with their membership. The body is defined off the set.
    """

    domain = as_defined

    def _opened(self) -> tuple[list[Term], Term, Term]:
        indices, inside = [], self.args[0]
        while isinstance(inside, Lambda):
            indices.append(inside.args[0])
            inside = inside.body
        return indices, inside.args[1], inside.args[0]

    def sort_of(self, fit: Fit) -> Sort:
        body = self._opened()[2]
        if self.parameter != "Sum":
            fit.need(body.scalar, "only a sum over a set takes vectors or matrices")
        return Real(body.shape) if body.numeric else FORMULA

    def definition(self) -> Term:
        indices, condition, body = self._opened()
        inside = condition.args[0]
        shape = inside.args[0].shape

        def folded(op: type[folds.Fold], term: Term) -> Term:
            for index, size in reversed(list(zip(indices, shape, strict=False))):
                term = op.over(index, number(1), size_term(size), term)
            return term

        if self.parameter == "All":
            return folded(folds.All, relations.Or(relations.Equal(inside, number(0)), body))
        if self.parameter == "Sum":
            return folded(folds.Sum, inside * body)
        if self.parameter == "Prod":
            return folded(folds.Prod, inside * body + (number(1) - inside))
        op, other = (folds.Largest, folds.Least)[:: 1 if self.parameter == "Largest" else -1]
        count = folded(folds.Sum, inside)  # which must not be zero
        return folded(op, inside * body + (number(1) - inside) * folded(other, body)) * (count / count)

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM if self.parameter == "All" else Tightness.OPEN

    def latex(self, page: Page) -> str:
        _, condition, body = self._opened()
        if self.parameter == "All":
            return rf"{page(body)} \text{{ for all }} {page(condition)}"
        word = {"Sum": r"\sum", "Prod": r"\prod", "Largest": r"\max", "Least": r"\min"}[self.parameter]
        held = Tightness.OPEN if self.parameter == "Sum" else Tightness.APPLIED
        return f"{word}_{{{page(condition)}}} {page.held(body, held)}"


class OverSubsets(Notion):
    """The sum over all sets of indices, which is 2ⁿ times the mean over a fair coin for each index."""

    domain = as_defined

    def sort_of(self, fit: Fit) -> Sort:
        function = self.args[0]
        fit.need(
            isinstance(function, Lambda) and isinstance(function.variable.sort, Subset), "it binds no set"
        )
        return Real(fit.alike(function.args[1]))

    def definition(self) -> Term:
        rows, columns = self.args[0].args[0].shape
        return number(2) ** size_term(rows * columns) * Mean(Bernoulli(number(1) / 2), self.args[0])

    @property
    def tightness(self) -> Tightness:
        return Tightness.OPEN

    def latex(self, page: Page) -> str:
        members, body = self.args[0].args
        below = rf"{page(members)} \subseteq {page.indices(members.shape)}"
        return rf"\sum_{{{below}}} {page.held(body, Tightness.OPEN)}"


class Slice(Notion):
    """The rows from a first to a last, or with a parameter the columns."""

    arity, domain = 3, as_defined

    def sort_of(self, fit: Fit) -> Sort:
        (rows, columns), count = fit.alike(self.args[0]), (self.args[2] - self.args[1] + 1).as_size()
        fit.need(count and count.parts, "a slice runs from one size to another")
        assert count is not None
        return Real((rows, count) if self.parameter else (count, columns))

    def definition(self) -> Term:
        (x, first, _), axis = self.args, bool(self.parameter)
        i = fresh(integer("i"), self)
        place = i if first is number(1) else i + first - 1
        pair = (
            entries.Column(eye(x.shape[axis]), place) * entries.Row(eye(self.shape[axis]), i)
            if self.shape[axis] != ONE
            else entries.Column(eye(x.shape[axis]), place)
        )
        picks = folds.Sum.over(i, number(1), size_term(self.shape[axis]), pair)
        return x * picks if axis else picks.T * x

    def latex(self, page: Page) -> str:
        x, span = self.args[0], ":".join(map(page, self.args[1:]))
        if x.shape[1] == ONE:
            return entries.subscripted(page, x, span)
        return entries.subscripted(page, x, *((":", span) if self.parameter else (span, ":")))
