"""The lines of a written proof, as terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ...theory.kernel import Proof, Theorem
from ...theory.operators import AtMost, Equal, Relation
from ...theory.terms import Symbol, Term


@dataclass(frozen=True)
class Scope:
    """New symbols, which may have any values that meet the premises."""

    variables: tuple[Symbol, ...]
    premises: tuple[Term, ...]

    @staticmethod
    def of_index(index: Symbol, first: Term, last: Term) -> "Scope":
        return Scope((index,), (AtMost(first, index), AtMost(index, last)))


def scopes(proof: Proof | None) -> list[Scope]:
    """Of an inner proof and of those around it."""
    if proof is None or proof.outer is None:
        return []
    if proof.about:
        return [*scopes(proof.outer), Scope(tuple(proof.about.variables), proof.about.premises)]
    return [*scopes(proof.outer), Scope.of_index(*proof.range)]


@dataclass(frozen=True)
class Link:
    """One line. Its reason reads "`words` `uses`, as `since`". A ground that is a term is quoted in place."""

    formula: Term
    rule: str
    words: str
    uses: Sequence["Ground"] = ()
    since: Sequence["Ground"] = ()
    backwards: str = ""  # the words for the way from right to left, if they differ

    def turned(self) -> "Link":
        words = self.backwards or self.words
        return replace(self, formula=turned(self.formula), words=words, backwards=self.words)


@dataclass(frozen=True, eq=False)
class Aside:
    """A chain that stands before the line that uses it. It holds throughout its `scopes`."""

    preface: str
    links: Sequence[Link]
    scopes: Sequence[Scope] = ()


Ground = Theorem | Aside | Term


def sides(formula: Term) -> tuple[Term, ...]:
    """Of a relation, as they are written."""
    assert isinstance(formula, Relation)
    return formula.written


def related(like: Term, left: Term, right: Term) -> Term:
    """The sign of `like` between other sides."""
    assert isinstance(like, Relation)
    return like.rebuilt(right, left) if like.mirrored else like.rebuilt(left, right)


def turned(formula: Term) -> Term:
    """The same relation, written from right to left."""
    assert isinstance(formula, Relation)
    if isinstance(formula, Equal):
        return Equal(*formula.written[::-1])
    return type(formula)(*formula.args, parameter=None if formula.mirrored else True)


def backwards(links: Sequence[Link]) -> list[Link]:
    return [link.turned() for link in reversed(links)]
