"""The working between two terms with one normal form: expand both, take means, compare entries."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from ...theory.kernel import Refused
from ...theory.kernel.normal import Normalizer
from ...theory.operators import (
    Add,
    Block,
    Column,
    Det,
    Diagonal,
    DiagonalMatrix,
    Entry,
    Equal,
    Gradient,
    Hadamard,
    InnerProduct,
    Kronecker,
    Mean,
    Norm,
    Rank,
    Row,
    Spectral,
    Sum,
    Trace,
    Vec,
    total,
)
from ...theory.terms import INTEGER, ONE, Lambda, Real, Symbol, Term, Unreadable, number, size_term, walk
from ...theory.terms.contexts import NoDerivative
from ..forms import TooLong, closed_parts, factors, is_zero, opened, product, summands
from ..gradients import gradient_of
from ..moments import in_matrices
from ..words import Words
from .display import Display, is_parameter
from .entries import in_entries
from .links import Aside, Link, Scope, backwards, sides
from .quotients import factored

MAX_SUMMANDS = 16  # of an expansion that a reader would still go through
MAX_NODES = 260
_REGROUP = "Regroup, as expanding shows"
Likeness = tuple[int, tuple[str, ...]]
GIVING_UP = (Refused, Unreadable, NoDerivative, TooLong)
_BY_ENTRIES = (Block, Column, Diagonal, DiagonalMatrix, Entry, Hadamard, Kronecker, Row, Sum, Vec)


class Identities:
    def __init__(self, normal: Normalizer, display: Display) -> None:
        self.normal, self.display = normal, display
        self._indices: list[Symbol] = []
        self._expanded: dict[Term, Term] = {}

    def between(self, left: Term, right: Term) -> list[Link]:
        """No link at all, if the two are shown alike."""
        if self.display(left) == self.display(right):
            return []
        if self._summands(left) == self._summands(right):
            return [Link(Equal(left, right), "algebra", _rearranging(left, right))]
        ours, theirs = self.collected(left), self.collected(right)
        if self._summands(ours) == self._summands(theirs):
            return [Link(Equal(left, right), "algebra", "Regroup")]
        shared = set(self._summands(ours)) & set(self._summands(theirs))
        ahead, behind = self._unfolded(left, ours, shared), self._unfolded(right, theirs, shared)
        near, far = _end(left, ahead), _end(right, behind)
        if self._summands(near) != self._summands(far) or not (ahead or behind):
            by_entries = self._by_entries(left, right, ahead)
            return by_entries or [*ahead, self._simplified(near, far), *backwards(behind)]
        if behind:
            behind[-1] = replace(behind[-1], formula=Equal(sides(behind[-1].formula)[0], near))
        else:
            ahead[-1] = replace(ahead[-1], formula=Equal(sides(ahead[-1].formula)[0], far))
        return [*ahead, *backwards(behind)]

    def _summands(self, term: Term) -> list[Likeness]:
        return sorted(map(self._likeness, summands(self.display.tidy(term))))

    def _likeness(self, term: Term) -> Likeness:
        """Its value, and the brackets and operators in it that a reader would have to work out."""
        kinds = (self._kind(part, term) for part in walk(term) if _needs_working(part, term))
        return self.normal.key(term), tuple(sorted(kinds))

    def _kind(self, part: Term, whole: Term) -> str:
        """A bracket goes by its value up to the sign, or by its length if it has a bound symbol."""
        if part.op is not Add:
            return part.op.__name__
        if not part.free <= whole.free:
            return f"{part.nodes} nodes"
        return str(min(self.normal.key(part), self.normal.key(-part)))

    def _unfolded(self, term: Term, collected: Term, shared: set[Likeness]) -> list[Link]:
        """The summands that both sides have stay as they are."""
        kept = [part for part in summands(collected) if self._likeness(part) in shared]
        rest = total([part for part in summands(collected) if part not in kept], term.shape) if kept else term
        wide, links = total([*kept, self.expanded(rest)]), []
        if self._summands(wide) != self._summands(term):
            binders = {part.op for part in closed_parts(rest)}
            words = "Expand and simplify" if wide.nodes < term.nodes else "Expand"
            if Mean in binders:
                words = "Expand, and take the mean term by term"
            elif Sum in binders:
                words = "Expand, and sum term by term"
            links.append(Link(Equal(term, wide), "algebra", words, backwards=_REGROUP))
        return links + self._averaged(_end(term, links))

    def _simplified(self, left: Term, right: Term) -> Link:
        parts = list(walk(left, right))
        symmetric = [Equal(x, x.T) for x in parts if x in self.normal.symmetric and not x.scalar]
        if any(isinstance(part, Mean) for part in parts):
            return Link(Equal(left, right), "algebra", f"Take the moments of {self._laws(left, right)}")
        words = "Simplify"
        if left.op is right.op and isinstance(left, Norm | Det | Rank | Spectral):
            words = "Regroup inside, as expanding shows"
        if any(isinstance(part, Block) for part in parts):
            words = "Multiply the blocks out"
        if any(isinstance(part, Kronecker | Vec) for part in parts):
            words = r"Compare entries, by the definition of $\otimes$"
        return Link(Equal(left, right), "algebra", words, since=symmetric)

    # Expanding

    def expanded(self, term: Term) -> Term:
        """Multiplied out, or as it is where that would be too long."""
        if term not in self._expanded:
            self._expanded[term] = term
            with contextlib.suppress(*GIVING_UP):
                wide = self._multiplied_out(term)
                if _is_readable(wide) and self.normal.equal(wide, term):
                    self._expanded |= {term: wide, wide: wide}
        return self._expanded[term]

    def _multiplied_out(self, term: Term) -> Term:
        parts = list(closed_parts(term))
        if any(isinstance(part, Block) for part in parts):
            return term
        term = opened(
            term, {part: self._term_by_term(part) for part in parts if isinstance(part, Sum | Mean)}
        )
        words = Words(self.normal)
        poly = words.poly(term)
        if len(poly) > 4 * MAX_SUMMANDS:
            raise TooLong
        monomials = [
            words.monomial(coefficient, scalars, [words.terms[each] for each in word], term.shape)
            for (word, scalars), coefficient in poly.items()
        ]
        return self.collected(total(monomials, term.shape))

    def _term_by_term(self, binder: Sum | Mean) -> Term:
        parts = []
        for part in summands(self._multiplied_out(binder.body)):
            scalars, matrices = factors(part)
            inside = product([*(each for each in scalars if binder.variable in each.free), *matrices])
            if binder.variable in inside.free or (isinstance(binder, Sum) and binder.first is not number(1)):
                inside = binder.rebuilt(*binder.args[:-1], Lambda(binder.variable, inside))
            elif isinstance(binder, Sum):
                inside = binder.last * inside
            parts.append(product([*(each for each in scalars if binder.variable not in each.free), inside]))
        return total(parts, binder.shape)

    def collected(self, term: Term) -> Term:
        """With like summands joined, and their coefficients in factors."""
        groups: dict[int, tuple[Term, list[Term]]] = {}
        for coefficient, core in self.linear(term):
            groups.setdefault(self.normal.key(core), (core, []))[1].append(coefficient)
        parts = [product([factored(self.normal, total(own)), core]) for core, own in groups.values()]
        tidied = (self.display.tidy(part) for part in parts)
        return total([part for part in tidied if not is_zero(part)], term.shape)

    def linear(self, term: Term) -> Iterator[tuple[Term, Term]]:
        """Each summand, as a coefficient in the parameters and the rest."""
        for part in summands(term):
            scalars, matrices = factors(part)
            if is_parameter(part) and not any(each.op is Add for each in scalars):
                scalars = factors(factored(self.normal, part))[0]
            is_outer = _is_number if is_parameter(part) else is_parameter if part.scalar else bool
            coefficient = product([each for each in scalars if is_outer(each)])
            core = product([*(each for each in scalars if not is_outer(each)), *matrices])
            if core.op is Add:
                yield from ((coefficient * inner, rest) for inner, rest in self.linear(core))
            else:
                yield coefficient, core

    # Means

    def without_means(self, term: Term) -> Term:
        """With the values of its means, if the laws give them all."""
        return _end(term, self._averaged(term))

    def _averaged(self, term: Term) -> list[Link]:
        means = [part for part in closed_parts(term) if isinstance(part, Mean)]
        values: dict[Term, Term] = {mean: value for mean in means if (value := self._value(mean)) is not None}
        if not means or len(values) < len(means) or not _is_readable(plain := opened(term, values)):
            return []
        words = f"Take the moments of {self._laws(term)}"
        each = [Equal(*pair) for pair in values.items()] if term not in values else []
        links = [Link(Equal(term, plain), "algebra", words, since=each)]
        has_sums = any(part.op is Sum for part in closed_parts(plain))
        wide = self.collected(plain) if has_sums else self.expanded(plain)
        if self._summands(wide) != self._summands(plain):
            links.append(Link(Equal(plain, wide), "algebra", "Regroup"))
        return links

    def _value(self, mean: Term) -> Term | None:
        with contextlib.suppress(*GIVING_UP):
            if mean.scalar:
                value = in_matrices(self.normal, mean, with_sums=False) or in_entries(self.normal, mean)
            else:  # a matrix is the gradient of its inner product with another
                other = Symbol("#", Real(mean.shape))
                paired = in_matrices(self.normal, InnerProduct(other, mean), with_sums=False)
                value = paired and gradient_of(Gradient.of(other, paired))[0]
            if value and not any(isinstance(part, Mean) for part in walk(value)):
                return self.collected(value) if self.normal.equal(value, mean) else None
        return None

    def _laws(self, *terms: Term) -> str:
        means = (part for part in walk(*map(self.display.shown, terms)) if isinstance(part, Mean))
        laws = dict.fromkeys(f"${mean.law.stated(self.display.page, mean.variable)}$" for mean in means)
        return " and ".join(laws)

    # Entries

    def _by_entries(self, left: Term, right: Term, ahead: list[Link]) -> list[Link]:
        """For operators that are defined entry by entry. The means of the left side are taken first."""
        kept = ahead if any(isinstance(part, Mean) for part in walk(left)) else []
        left = _end(left, kept)
        if not any(isinstance(part, _BY_ENTRIES) for part in closed_parts(left, right, _end(left, ahead))):
            return []
        if left.scalar:
            links = self._through_entries(left, right, [])
            return [*kept, *links] if links else []
        if any(isinstance(part, Block | Kronecker | Vec) for part in closed_parts(left, right)):
            return []
        while len(self._indices) < 2:
            self._indices.append(self.display.unused(INTEGER, whole=True))
        places = [number(1) if size == ONE else i for i, size in zip(self._indices, left.shape, strict=True)]
        ranges = [
            Scope.of_index(i, number(1), size_term(size))
            for i, size in zip(self._indices, left.shape, strict=True)
            if size != ONE
        ]
        links = self._through_entries(Entry(left, *places), Entry(right, *places), self._indices)
        if not links:
            return []
        return [
            *kept,
            Link(Equal(left, right), "algebra", "The entries agree, by", [Aside("", links, ranges)]),
        ]

    def _through_entries(self, left: Term, right: Term, indices: list[Symbol]) -> list[Link]:
        with contextlib.suppress(*GIVING_UP):
            fixed = [part for part in closed_parts(left, right) if part.whole]
            middle = in_entries(self.normal, left, [*indices, *fixed, number(1)])
            if middle is None or not _is_readable(middle) or not self.normal.equal(left, middle):
                return []
            middle = self.collected(middle)
            ahead, behind = (
                [
                    Link(
                        Equal(side, middle),
                        "algebra",
                        self._in_entries(side),
                        backwards="Collect the entries",
                    )
                ]
                for side in (left, right)
            )
            if self._is_in_entries(right) and self._summands(right) == self._summands(middle):
                return [replace(ahead[0], formula=Equal(left, right))]
            if self._is_in_entries(left) and self._summands(left) == self._summands(middle):
                return backwards([replace(behind[0], formula=Equal(right, left))])
            return [*ahead, *backwards(behind)]
        return []

    def _in_entries(self, term: Term) -> str:
        laws = self._laws(term)
        return "Write it out in entries" + (f", and take the moments of {laws}" if laws else "")

    def _is_in_entries(self, term: Term) -> bool:
        return all(part.scalar or not part.args for part in walk(term))


def _end(start: Term, links: list[Link]) -> Term:
    return sides(links[-1].formula)[1] if links else start


def _is_number(term: Term) -> bool:
    return term.constant() is not None


def _is_readable(term: Term) -> bool:
    return len(summands(term)) <= MAX_SUMMANDS and term.nodes <= MAX_NODES


def _rearranging(*terms: Term) -> str:
    """The words for sides that differ only in the order of their parts."""
    if any(isinstance(part, Mean) for part in walk(*terms)):
        return "Rearrange, as the mean is linear"
    holding = [
        {part.op for part in walk(term) if any(factors(x)[1][1:] for x in part.args if x.numeric)}
        for term in terms
    ]
    if all(own & {Trace, InnerProduct} for own in holding) and any(Trace in own for own in holding):
        return "A trace stays the same if its factors are cycled or transposed"
    if any(InnerProduct in own for own in holding):
        return "Move factors across the inner product, transposed"
    return "Rearrange"


def _needs_working(part: Term, whole: Term) -> bool:
    if part.op is Add:
        return is_parameter(whole) or not is_parameter(part)
    return isinstance(part, (Mean, *_BY_ENTRIES))
