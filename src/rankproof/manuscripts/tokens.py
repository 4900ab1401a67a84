"""LaTeX source as tokens that know their place, and the stream in which macros are expanded."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

from .marks import hypotheses_of

PARAGRAPH = "\n\n"
_WITH_AT = re.compile(r"(\\[A-Za-z@]+)[ \t]*")
_PROSE = re.compile(r"(?:[^\\%${}\n]|\n(?!\n))*")


class Unread(ValueError):
    """A part of a manuscript cannot be read. The message starts with its place."""


class SourcePlace(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Token(NamedTuple):
    """A command, a character, a space, a `PARAGRAPH`, or a mark: "%" and its hypotheses."""

    text: str
    place: SourcePlace
    final: bool = False  # LaTeX's own command of that name, whatever the author has defined since
    offset: int = 0  # in the text of the file that `place` names

    def at(self, other: "Token") -> "Token":
        return self._replace(place=other.place, offset=other.offset)

    @property
    def is_mark(self) -> bool:
        return self.text.startswith("%")


class Source:
    """One text, read from left to right. In a package, @ is a letter."""

    def __init__(self, text: str, start: SourcePlace, *, at_is_letter: bool = False) -> None:
        self.text = re.sub(r"\n[ \t]+(?=\n)", "\n", re.sub(r"\r\n?", "\n", text))
        self.position, self.at_is_letter = 0, at_is_letter
        self._start, self._breaks = start, [found.end() for found in re.finditer("\n", self.text)]
        self._walker = LatexWalker(self.text, latex_context=LatexContextDb())
        self._state = self._walker.make_parsing_state()

    def skip(self, pattern: str | re.Pattern[str] = _PROSE) -> bool:
        """Pass over what the pattern matches here. By default that is prose, up to the next command."""
        found = re.compile(pattern).match(self.text, self.position)
        self.position = found.end() if found else self.position
        return bool(found)

    def next(self) -> Token | None:
        while True:
            start = self.position
            if self.at_is_letter and (named := _WITH_AT.match(self.text, start)):
                self.position = named.end()
                return self._token(named[1], start)
            try:
                found = self._walker.get_token(start, environments=False, parsing_state=self._state)
            except LatexWalkerEndOfStream:
                self.position = len(self.text)
                return None
            if found.pre_space:
                self.position = found.pos
                return self._token(" ", start)
            self.position = start + (1 if found.arg == "$$" else found.len)
            if found.tok != "comment":
                return self._token(
                    "\\" + found.arg if found.tok == "macro" else found.arg.replace("$$", "$"), start
                )
            if (hypotheses := hypotheses_of(self.text, start)) is not None:
                return self._token("%" + hypotheses, start)

    def _token(self, text: str, position: int) -> Token:
        line = self._start.line + bisect(self._breaks, position)
        return Token(text, SourcePlace(self._start.file, line), offset=position)


class Stream:
    """Tokens that were put back, and then those of a source."""

    def __init__(self, tokens: Sequence[Token] = (), source: Source | None = None) -> None:
        self.pending, self.source = list(reversed(tokens)), source

    def next(self) -> Token | None:
        return self.pending.pop() if self.pending else self.source.next() if self.source else None

    def put(self, tokens: Sequence[Token]) -> None:
        self.pending += reversed(tokens)

    def peek(self) -> str:
        """The next token that is not a space, or nothing at the end."""
        while token := self.next():
            if token.text != " ":
                self.pending.append(token)
                return token.text
        return ""

    def take(self, text: str) -> bool:
        return self.peek() == text and bool(self.next())

    def argument(self, of: Token) -> list[Token]:
        """One token, or what stands between a pair of braces."""
        if self.take("{"):
            return self.until(["}"], of)
        if self.peek() in ("", "}", PARAGRAPH):
            raise Unread(f"{of.place}: {of.text} lacks an argument")
        if (token := self.pending.pop()).is_mark:
            raise Unread(f"{token.place}: this mark stands between {of.text} and its argument. Put it above")
        return [token]

    def optional(self, of: Token) -> list[Token] | None:
        return self.until(["]"], of) if self.take("[") else None

    def word(self, of: Token) -> str:
        return written(self.argument(of)).strip()

    def until(self, ending: Sequence[str], of: Token) -> list[Token]:
        """All before the first `ending` that is outside any braces."""
        found: list[Token] = []
        depth = 0
        while token := self.next():
            found.append(token)
            if not depth and [each.text for each in found[-len(ending) :]] == ending:
                return found[: -len(ending)]
            depth += (token.text == "{") - (token.text == "}")
        raise Unread(f"{of.place}: no {''.join(ending)} ends the argument of {of.text}")


def tokens_of(text: str, place: SourcePlace) -> list[Token]:
    return list(iter(Source(text, place).next, None))


def written(tokens: Iterable[Token]) -> str:
    texts = (token.text + " " * bool(re.fullmatch(r"\\[^\W\d_]+", token.text)) for token in tokens)
    return re.sub(r"(?<!\\) (?=[{}_^])", "", re.sub(r"\s+", " ", "".join(texts)))
