"""Typeset an audit's formulas, and keep them for the next audit: most stay as they are from save to save."""

import hashlib
import json
import re
from collections.abc import Callable
from contextlib import suppress
from importlib import metadata, resources
from itertools import islice
from pathlib import Path

from markupsafe import Markup

from ..io.atomic import write_text
from ..typeset import html_text

MAX_KEPT = 40_000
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
        self._cache, self._version = cache, _version()
        self._used: dict[str, str] = {}
        self._kept: dict[str, str] = {}
        with suppress(OSError, ValueError, LookupError, TypeError):
            if cache:
                self._kept = dict(json.loads(cache.read_bytes())[self._version])

    def formula(self, latex: str) -> Markup:
        if len(latex) > MAX_LATEX:
            return Markup('<code class="source">{}</code>').format(latex)
        return self._set("formula", latex, lambda text: html_text.formula(_balanced(_respelled(text))))

    def prose(self, text: str) -> Markup:
        return self._set("prose", text, lambda text: html_text.prose(_respelled(text)))

    def _set(self, kind: str, text: str, typeset: Callable[[str], Markup]) -> Markup:
        if (key := f"{kind} {text}") not in self._used:
            self._used[key] = self._kept.get(key) or typeset(text)
        return Markup(self._used[key])

    def keep(self) -> None:
        if self._cache and not self._used.keys() <= self._kept.keys():
            kept = dict(islice((self._used | self._kept).items(), MAX_KEPT))
            with suppress(OSError):
                write_text(self._cache, json.dumps({self._version: kept}))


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


def _version() -> str:
    """It changes with the code that typesets."""
    digest = hashlib.sha256(metadata.version("latex2mathml").encode() + Path(__file__).read_bytes())
    for file in sorted(resources.files("rankproof.typeset").iterdir(), key=str):
        digest.update(file.read_bytes() if file.name.endswith(".py") else b"")
    return digest.hexdigest()[:16]
