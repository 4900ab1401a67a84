"""The names that a reader meets: the symbols of a counterexample's inputs, and abbreviations."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rankproof.typeset.values import matrices, symbol

from ..model.evidence import Witness
from ..model.paper import Paper
from ..results import ClaimResult

_SYMBOL = re.compile(r"\$([^$]+)\$[,:]?\s*(.*)", re.DOTALL)


@dataclass(frozen=True)
class Input:
    """One input of a case. It goes by its `symbol`, which is LaTeX, and failing that by its `words`.

    One without a value is a note on those before it.
    """

    symbol: str
    words: str  # prose
    value: str


def inputs(claim: ClaimResult, witness: Witness) -> Iterator[Input]:
    """A list of matrices becomes one input for each, numbered from 1 unless each has a symbol."""
    known = {**(claim.about.paper.symbols if claim.about.paper else {}), **claim.about.symbols}
    known |= {name: name for name in witness.shown if claim.about.formal and _SYMBOL.fullmatch(name)}
    for name, value in witness.shown.items():
        described = _SYMBOL.fullmatch(known.get(name) or _as_prose(name))
        latex, words = described.groups() if described else ("", known.get(name) or _as_prose(name))
        listed = matrices(value) if value.startswith("[[[") else None
        if not listed:
            yield Input(latex, words, value)
            continue
        names = latex.split(", ")
        for number, rows in enumerate(listed, 1):
            shown = "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"
            if not latex:
                yield Input("", f"{words}[{number - 1}]", shown)
            else:
                own = names[number - 1] if len(names) == len(listed) > 1 else f"{{{latex}}}_{{{number}}}"
                yield Input(own, "", shown)
        if latex and words:
            yield Input("", words, "")


def terms(papers: Iterable[Paper | None], text: object) -> list[tuple[str, str]]:
    """The papers' abbreviations that occur in the text, with their meanings. "MM^T" is a product, not one."""
    known = {term: meaning for paper in papers if paper for term, meaning in paper.terms.items()}
    words = str(text)
    return [pair for pair in known.items() if re.search(rf"(?<![\w\\]){re.escape(pair[0])}(?![\w^])", words)]


def words_of(claim: ClaimResult) -> str:
    """All that a claim's card may show, to be searched for abbreviations."""
    return repr(replace(claim, about=replace(claim.about, paper=None)))


def _as_prose(name: str) -> str:
    """A name that is a symbol already goes between dollars. Any other stays text."""
    is_symbol = re.fullmatch(r"(?:[^\W\d_]|\\[A-Za-z][^$]*?)(?:_\w|_\d+|[_^]\{[^$]+\})?'*", symbol(name))
    return "$" + re.sub(r"_(\d+)$", r"_{\1}", symbol(name)) + "$" if is_symbol else name.replace("$", r"\$")
