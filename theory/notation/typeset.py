"""Terms as LaTeX that reads back as the same terms."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from ..operators import Relation
from ..terms import ONE, SCALAR, Shape, Symbol, Term, size_term
from ..terms.contexts import Tightness

_TALL = (r"\frac", r"\sum", r"\prod", r"\begin", r"\int", r"\binom")


class Typesetter:
    def __init__(self, laws: Mapping[Symbol, Term] | None = None) -> None:
        self.laws = laws or {}

    def __call__(self, term: Term) -> str:
        return term.latex(self)

    def held(self, term: Term, tightness: Tightness) -> str:
        return self(term) if term.tightness >= tightness else self.fenced(self(term))

    def fenced(self, text: str, left: str = "(", right: str = ")") -> str:
        is_tall = any(word in text for word in _TALL)
        return rf"\left{left} {text} \right{right}" if is_tall else f"{left}{text}{right}"

    def listed(self, terms: Sequence[Term]) -> str:
        return self.fenced(", ".join(map(self, terms)))

    def chain(self, links: Sequence[Term]) -> str:
        text = self(links[0])
        for before, link in pairwise(links):
            if (
                isinstance(before, Relation)
                and isinstance(link, Relation)
                and link.written[0] is before.written[1]
            ):
                text += f" {link.sign} {self(link.written[1])}"
            else:
                text += rf", \quad {self(link)}"
        return text

    def space(self, shape: Shape) -> str:
        if shape == SCALAR:
            return r"\mathbb{R}"
        sizes = shape[:1] if shape[1] == ONE else shape
        return (
            r"\mathbb{R}^{"
            + r" \times ".join(self.held(size_term(size), Tightness.PRODUCT) for size in sizes)
            + "}"
        )

    def indices(self, shape: Shape) -> str:
        return r" \times ".join(
            f"[{self(size_term(size))}]" for size in (shape[:1] if shape[1] == ONE else shape)
        )


def latex(term: Term) -> str:
    return Typesetter()(term)
