"""LaTeX source as tokens that know their place, and the stream in which macros are expanded."""

import re
from bisect import bisect
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .marks import hypotheses_of, silenced_lines

PARAGRAPH = "\n\n"
_LINE_END = r"(?:\n(?!\n)[ \t]*)?"
_TOKEN = r"(\\[{letters}]+)[ \t]*{end}|(%)[^\n]*{end}|(\s+)|(\\.|.)"
_TOKENS = {
    at_is_letter: re.compile(_TOKEN.format(letters=letters, end=_LINE_END), re.DOTALL)
    for at_is_letter, letters in ((False, "A-Za-z"), (True, "A-Za-z@"))
}
_PROSE = re.compile(r"(?:[^\\%${}\n]+|\n(?!\n))*+")


class Unread(ValueError):
    """A part of a manuscript cannot be read. The message starts with its place."""


class Lacking(Unread):
    """A command lacks an argument. In the text, it may be one that is only named, and gets it later."""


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
        return Token(self.text, other.place, self.final, other.offset)

    @property
    def is_mark(self) -> bool:
        return self.text.startswith("%")


class Source:
    """One text, read from left to right. In a package, @ is a letter.

    `lines` gives the line in the file of each line of the text, if the text was taken out of the file.
    """

    def __init__(
        self, text: str, start: SourcePlace, *, at_is_letter: bool = False, lines: Sequence[int] = ()
    ) -> None:
        self.text = re.sub(r"\n[ \t]+(?=\n)", "\n", re.sub(r"\r\n?", "\n", text))
        self.position, self.at_is_letter = 0, at_is_letter
        self._breaks = [found.end() for found in re.finditer("\n", self.text)]
        numbers = lines or range(start.line, start.line + len(self._breaks) + 1)
        self._places = [SourcePlace(start.file, number) for number in numbers]
        self.silenced = {self._places[line] for line in silenced_lines(self.text)}

    def place(self, position: int) -> SourcePlace:
        return self._places[bisect(self._breaks, position)]

    def skip(self, pattern: str | re.Pattern[str] = _PROSE) -> str:
        """Pass over what the pattern matches here. By default that is prose, up to the next command."""
        found = re.compile(pattern).match(self.text, self.position)
        self.position = found.end() if found else self.position
        return found[0] if found else ""

    def next(self) -> Token | None:
        while found := _TOKENS[self.at_is_letter].match(self.text, self.position):
            start, self.position = found.span()
            command, comment, space, other = found.groups()
            if space:
                text = PARAGRAPH if PARAGRAPH in space else " "
            elif not comment:
                text = command or other
            elif (hypotheses := hypotheses_of(self.text, start)) is not None:
                text = "%" + hypotheses
            else:
                continue
            return Token(text, self.place(start), False, start)
        return None


class Stream:
    """Tokens that were put back, and then those of a source."""

    def __init__(self, tokens: Sequence[Token] = (), source: Source | None = None) -> None:
        self.pending, self.source = list(reversed(tokens)), source
        self.wasted = 0  # tokens that were read in vain, and will be read again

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
            raise Lacking(f"{of.place}: {of.text} lacks an argument")
        if (token := self.pending.pop()).is_mark:
            raise Unread(f"{token.place}: this mark stands between {of.text} and its argument. Put it above")
        return [token]

    def optional(self, of: Token) -> list[Token] | None:
        return self.until(["]"], of) if self.take("[") else None

    def word(self, of: Token) -> str:
        return written(self.argument(of)).strip()

    def until(self, ending: Sequence[str], of: Token) -> list[Token]:
        """All before the first `ending` that is outside any braces. If there is none, nothing is taken."""
        found: list[Token] = []
        depth, ending, last, start = 0, list(ending), ending[-1], self.here()
        opened = ending[:-1].count("{")  # the ending may have braces of its own
        while depth >= 0 and (token := self.next()):
            found.append(token)
            text = token.text
            if text == last and depth == opened and [each.text for each in found[-len(ending) :]] == ending:
                return found[: -len(ending)]
            depth += (text == "{") - (text == "}")
        self.rewind(start, found)
        kind = Lacking if depth < 0 else Unread
        raise kind(f"{of.place}: no {''.join(ending)} ends the argument of {of.text}")

    def here(self) -> tuple[int, int]:
        return len(self.pending), self.source.position if self.source else 0

    def rewind(self, to: tuple[int, int], taken: Sequence[Token]) -> None:
        """Go back to where `here` was asked. `taken` are the tokens that were read since."""
        self.put(taken[: to[0]])
        self.wasted += len(taken)
        if self.source:
            self.source.position = to[1]


def tokens_of(text: str, place: SourcePlace) -> list[Token]:
    return list(iter(Source(text, place).next, None))


def braced(tokens: Sequence[Token], at: Token) -> list[Token]:
    return [Token("{", at.place, False, at.offset), *tokens, Token("}", at.place, False, at.offset)]


def written(tokens: Iterable[Token]) -> str:
    return spelled(token.text for token in tokens)


def spelled(texts: Iterable[str]) -> str:
    spaced = (text + " " if text[:1] == "\\" and text[1:].isalpha() else text for text in texts)
    return re.sub(r"(?<!\\) (?=[{}_^])", "", re.sub(r"\s+", " ", "".join(spaced)))


def as_typed(tokens: Sequence[Token]) -> str:
    """Unexpanded tokens with the author's own spaces, on one line."""
    texts = []
    for token, after in zip(tokens, [*tokens[1:], None], strict=False):
        texts.append(token.text)
        if after and token.text[1:].isalpha():
            is_apart = after.offset > token.offset + len(token.text)
            texts.append(" " if is_apart or after.text.isalpha() else "")
    return re.sub(r"(?<!\\)\s+$", "", re.sub(r"\s+", " ", "".join(texts)).lstrip())
