"""The names that a reader meets: the symbols of a statement and of a case, and abbreviations."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from rankproof.typeset.latex import split_math
from rankproof.typeset.values import matrices, symbol

from ..model.evidence import Witness
from ..model.paper import Paper
from ..results import ClaimResult

_SYMBOL = re.compile(r"\$([^$]+)\$[,:]?\s*(.*)", re.DOTALL)
_WORDS = re.compile(r"\\(?:text\w*|operatorname\*?|mathbb|mathrm|begin|end)\s*\{[^{}]*\}")
_LETTER = re.compile(r"(?:\\(?:bar|hat|tilde)\s*\{?)?(?:\\[A-Za-z]+|[A-Za-z])")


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


def notation(claim: ClaimResult) -> str:
    """The sentences of its paper's notation that introduce a statement's symbols, or those that define them.

    A formal statement declares its symbols itself.
    """
    about = claim.about
    if about.formal or not about.paper:
        return ""
    sentences = re.split(r"(?<=\.)\s+(?=[A-Z$])", about.paper.notation)
    homes: dict[str, tuple[str, list[str]]] = {}  # a letter's first sentence, and the letters that define it
    for sentence in sentences:
        for formula in _formulas(sentence):
            for letter in _letters(formula)[:1] if "=" in formula else _letters(formula.partition("_")[0]):
                homes.setdefault(letter, (sentence, _letters(formula)))
    needed = list(
        dict.fromkeys(x for text in (about.statement, *_formulas(about.hypotheses)) for x in _letters(text))
    )
    for letter in needed:
        needed += [other for other in homes.get(letter, ("", []))[1] if other not in needed]
    chosen = {homes[letter][0] for letter in needed if letter in homes}
    return " ".join(sentence for sentence in sentences if sentence in chosen)


def _formulas(prose: str) -> list[str]:
    return [piece for is_math, piece in split_math(prose) if is_math]


def _letters(latex: str) -> list[str]:
    """With their accents. Other commands are among them, and match nothing that a notation introduces."""
    return [re.sub(r"[\s{]", "", letter) for letter in _LETTER.findall(_WORDS.sub(" ", latex))]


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
