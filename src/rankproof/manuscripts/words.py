"""Prose: its words, its formulas and its references."""

import re
import unicodedata
from collections.abc import Sequence

from .blocks import Inline, Prose, Reference
from .commands import CITATIONS, REFERENCES
from .formulas import Formula, latex
from .tokens import PARAGRAPH, Lacking, SourcePlace, Stream, Token, Unread, written

MAX_INLINE = 5000  # tokens

_ACCENTS = {
    "'": "\u0301",
    "`": "\u0300",
    '"': "\u0308",
    "^": "\u0302",
    "~": "\u0303",
    "v": "\u030c",
    "H": "\u030b",
}
_SYMBOLS = {r"\ldots": "…", r"\dots": "…", r"\S": "§", r"\ss": "ß", r"\L": "Ł", r"\l": "ł", r"\o": "ø"}
_SYMBOLS |= {r"\-": "", r"\/": "", r"\@": "", r"\LaTeX": "LaTeX", r"\TeX": "TeX", "{": "", "}": ""}
_SYMBOLS |= {"\\" + sign: sign for sign in "%&#_$"}
_TYPED = {"~": " ", "---": "—", "--": "–", "``": "“", "''": "”"}
_FONT = re.compile(r"\\(text[a-z]{2}|emph|[mf]box|underline|text)")
_NO_WORDS = re.compile(
    r"\\([hv]space|includegraphics|index|color|textcolor|bibliography(style)?|pagestyle|thispagestyle|todo"
    r"|thanks|tnoteref|thanksref|pageref|label|footnote|addcontentsline|setcounter|setlength|tag)"
)
_ARGUMENTS = {r"\addcontentsline": 3, r"\setcounter": 2, r"\setlength": 2}


def inline_of(tokens: Sequence[Token], place: SourcePlace) -> Inline:
    """Of tokens that are expanded."""
    try:
        formula = Formula(tokens)
    except (Unread, RecursionError) as error:
        return Inline("", place, written(tokens), str(error))
    problem = formula.problem()
    return Inline("" if problem else latex(formula.items), place, written(tokens).strip(), problem)


def take_inline(start: Token, stream: Stream) -> list[Token]:
    """Up to the sign that closes a formula in the text. If none does, nothing is taken."""
    closer, depth, here, found = "$" if start.text == "$" else r"\)", 0, stream.here(), list[Token]()
    while depth >= 0 and len(found) < MAX_INLINE and (token := stream.next()):
        if token.text == closer and not depth:
            return found
        found.append(token)
        depth += (token.text == "{") - (token.text == "}")
        if token.text in (PARAGRAPH, r"\[") or token.is_mark:
            break
    stream.rewind(here, found)
    raise Lacking(f"{start.place}: no {closer} closes this formula")


class Words:
    """A `Prose` in the making."""

    def __init__(self) -> None:
        self._parts: list[list[str] | Inline | Reference] = []
        self._place: SourcePlace | None = None

    def add(self, part: str | Inline | Reference, place: SourcePlace) -> None:
        if not self._place and not (isinstance(part, str) and not part.strip()):
            self._place = place
        if not isinstance(part, str):
            self._parts.append(part)
        elif self._parts and isinstance(last := self._parts[-1], list):
            last.append(part)
        else:
            self._parts.append([part])

    def take(self, token: Token, stream: Stream) -> None:
        text, place = token.text, token.place
        if text in ("$", r"\("):
            self.add(inline_of(take_inline(token, stream), place), place)
        elif text in _SYMBOLS or not text.startswith("\\"):
            self.add(_SYMBOLS.get(text, text), place)
        elif text in REFERENCES:
            stream.take("*")
            for label in stream.word(token).split(","):
                self.add(Reference(label.strip(), place), place)
        elif text[1:] in _ACCENTS:
            self.add(stream.word(token).lstrip("\\")[:1] + _ACCENTS[text[1:]], place)
        elif text in ("\\\\", r"\caption"):
            stream.optional(token)
            self.add(" ", place)
        elif CITATIONS.fullmatch(text) or _NO_WORDS.fullmatch(text):
            _skip_arguments(token, stream)
            self.add("[…]" if CITATIONS.fullmatch(text) else "", place)
        elif not _FONT.fullmatch(text):
            self.add(" ", place)

    def done(self) -> Prose | None:
        """What was added since it was last asked, if that is more than space."""
        parts, place, self._parts, self._place = self._parts, self._place, [], None
        return place and Prose(tuple(_plain(p) if isinstance(p, list) else p for p in parts), place)


def _skip_arguments(command: Token, stream: Stream) -> None:
    stream.take("*")
    while stream.optional(command) is not None:
        pass
    for _ in range(_ARGUMENTS.get(command.text, 1)):
        stream.put([token for token in stream.argument(command) if token.is_mark])


def _plain(pieces: list[str]) -> str:
    text = re.sub("|".join(_TYPED), lambda found: _TYPED[found[0]], "".join(pieces))
    return unicodedata.normalize("NFC", re.sub(r"\s+", " ", text))


def prose_of(tokens: Sequence[Token]) -> Prose | None:
    """Of tokens that are expanded."""
    words = Words()
    add_all(words, tokens)
    return words.done()


def add_all(words: Words, tokens: Sequence[Token]) -> None:
    stream = Stream(tokens)
    while token := stream.next():
        try:
            words.take(token, stream)
        except Unread:
            words.add(" ", token.place)
