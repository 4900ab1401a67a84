"""Relations between two terms, and the connectives."""

from ..exact import enclosures as en
from ..terms import FORMULA, Operator, Sort, Term, number
from ..terms.contexts import ExactCase, Page, Tightness
from ..terms.terms import Fit, everywhere
from . import matrices
from .constants import zero


class Relation(Operator, abstract=True):
    """The lesser side comes first. One that was written with the greater side first is `mirrored`."""

    arity = 2
    signs: tuple[str, ...]  # as it is, and mirrored
    strict = False  # it fails where its sides are equal

    @property
    def mirrored(self) -> bool:
        return bool(self.parameter)

    @property
    def sign(self) -> str:
        return self.signs[-1 if self.mirrored else 0]

    @property
    def written(self) -> tuple[Term, ...]:
        """Its sides in the order in which they are written."""
        return self.args[::-1] if self.mirrored else self.args

    @property
    def evident(self) -> bool:
        """Whether it holds by arithmetic on numbers alone."""
        left, right = (arg.constant() for arg in self.args)
        return left is not None and right is not None and self.holds_for((right > left) - (right < left))

    def holds_for(self, sign: int) -> bool:
        """Between scalars, by the sign of the right side less the left."""
        return sign > 0 or (sign == 0 and not self.strict)

    def sort_of(self, fit: Fit) -> Sort:
        fit.alike(*self.args)
        return FORMULA

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        return f" {self.sign} ".join(map(page, self.written))

    def gap(self, at: ExactCase) -> en.Value:
        return en.plus(at(self.args[1]), -at(self.args[0]))


class Equal(Relation):
    signs, domain = ("=",), everywhere

    def holds_for(self, sign: int) -> bool:
        return sign == 0

    def exact(self, at: ExactCase) -> bool | None:
        entries = self.gap(at).entries()
        if any(a > 0 or a < 0 for a in entries):
            return False
        return True if all(a == 0 for a in entries) else None


class Unequal(Relation):
    signs, strict, domain = (r"\ne",), True, everywhere

    def holds_for(self, sign: int) -> bool:
        return sign != 0

    def exact(self, at: ExactCase) -> bool | None:
        equal = at.truth(Equal(*self.args))
        return None if equal is None else not equal


class Order(Relation, abstract=True):
    def sort_of(self, fit: Fit) -> Sort:
        fit.scalars(*self.args, problem=r"≤ compares scalars. Write \preceq, or compare the entries A_{ij}")
        return FORMULA

    def exact(self, at: ExactCase) -> bool | None:
        return en.is_definite(self.gap(at), strict=self.strict)


class AtMost(Order):
    signs, domain = (r"\le", r"\ge"), everywhere


class Below(Order):
    signs, strict, domain = ("<", ">"), True, everywhere


class Loewner(Relation, abstract=True):
    """It includes the symmetry of both sides."""

    def sort_of(self, fit: Fit) -> Sort:
        fit.alike(*self.args)
        fit.square(self.args[0])
        return FORMULA

    def exact(self, at: ExactCase) -> bool | None:
        symmetric = list(map(at.symmetric, self.args))
        if False in symmetric:
            return False
        definite = en.is_definite(self.gap(at), strict=self.strict)
        return None if definite and None in symmetric else definite


class Preceq(Loewner):
    signs, domain = (r"\preceq", r"\succeq"), everywhere


class Prec(Loewner):
    signs, strict, domain = (r"\prec", r"\succ"), True, everywhere


class Connective(Operator, abstract=True):
    arity = None
    decisive: bool  # the value of one part that settles the whole

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(all(arg.sort == FORMULA for arg in self.args), "a connective joins relations")
        return FORMULA

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        parts = (page.fenced(page(arg)) if isinstance(arg, Connective) else page(arg) for arg in self.args)
        return rf" \text{{ {type(self).__name__.lower()} }} ".join(parts)

    def exact(self, at: ExactCase) -> bool | None:
        return joined(list(map(at.truth, self.args)), self.decisive)


class And(Connective):
    decisive, domain = False, everywhere


class Or(Connective):
    decisive, domain = True, everywhere


def joined(truths: list[bool | None], decisive: bool) -> bool | None:
    if decisive in truths:
        return decisive
    return None if None in truths else not decisive


def nonzero(term: Term) -> Term:
    """That a scalar or a square matrix has an inverse."""
    return Unequal(term if term.scalar else matrices.Det(term), number(0))


def positive(term: Term, *, strict: bool = False) -> Term:
    """That a scalar, or a matrix in the Loewner order, is at least zero."""
    return order(term.scalar, strict)(zero(term.shape), term, parameter=True)


def order(scalar: bool, strict: bool) -> type[Relation]:
    if scalar:
        return Below if strict else AtMost
    return Prec if strict else Preceq


def between_ends(links: list[Relation]) -> Term | None:
    """What a chain, each link of which starts where the last ends, says of its two ends."""
    left, right = links[0].written[0], links[-1].written[1]
    others = [link for link in links if not isinstance(link, Equal)]
    if not others:
        return Equal(left, right)
    if any(isinstance(link, Unequal) for link in others):
        return Unequal(left, right) if len(others) == 1 else None
    if len({link.mirrored for link in others}) > 1:
        return None
    relation = order(left.scalar, any(link.strict for link in others))
    return relation(right, left, parameter=True) if others[0].mirrored else relation(left, right)
