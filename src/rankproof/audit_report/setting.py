"""Typeset an audit's formulas, and keep them for the next audit: most stay as they are from save to save."""

import re
from collections.abc import Callable
from pathlib import Path

from markupsafe import Markup

from ..caches import Kept
from ..typeset import html_text

MAX_LATEX = 5000  # characters. A longer formula is shown as its source

# Commands of packages, in the spelling that the typesetter knows.
_SPELLINGS = {
    r"\\(?:bm|pmb|mathbfit)(?![A-Za-z])": r"\\boldsymbol",
    r"\\(?:mathbbm|mathds)(?![A-Za-z])": r"\\mathbb",
    r"\\mathsfit(?![A-Za-z])": r"\\mathsf",
    r"\\(?:sfrac|cfrac)(?![A-Za-z])": r"\\frac",
    r"\\widecheck(?![A-Za-z])": r"\\check",
    r"\\intercal(?![A-Za-z])": r"\\top",
    r"\\(begin|end)\{d(cases)\}": r"\\\1{\2}",
    r"(?<!\\):=|\\coloneqq(?![A-Za-z])": "\N{COLON EQUALS}",
    r"=:|\\eqqcolon(?![A-Za-z])": "\N{EQUALS COLON}",
}


class Typesetter:
    def __init__(self, cache: Path | None) -> None:
        self.kept = Kept(cache, (__package__, "rankproof.typeset", "latex2mathml"))

    def formula(self, latex: str) -> Markup:
        if len(latex) > MAX_LATEX:
            return Markup('<code class="source">{}</code>').format(latex)
        return self._set("formula", latex, lambda text: html_text.formula(_balanced(_respelled(text))))

    def prose(self, text: str) -> Markup:
        return self._set("prose", text, lambda text: html_text.prose(_respelled(text)))

    def _set(self, kind: str, text: str, typeset: Callable[[str], Markup]) -> Markup:
        if (markup := self.kept.get(key := f"{kind} {text}")) is None:
            self.kept.put(key, markup := typeset(text))
        return Markup(markup)


def _respelled(text: str) -> str:
    for pattern, replacement in _SPELLINGS.items():
        text = re.sub(pattern, replacement, text)
    return re.sub(r"\\text\{((?:[^{}$]|\$[^$]*\$)*)\}", _without_dollars, text) if "$" in text else text


def _without_dollars(found: re.Match[str]) -> str:
    pieces = enumerate(found[1].split("$"))
    return "".join(piece if number % 2 else rf"\text{{{piece}}}" for number, piece in pieces if piece)


def _balanced(latex: str) -> str:
    r"""An outline has no ``\left.`` and ``\right.``, so their partners may stand alone."""
    sizes = re.compile(r"\\(left|right)(?![A-Za-z])")
    found = sizes.findall(latex)
    return latex if found.count("left") == found.count("right") else sizes.sub("", latex)
