"""Formulas that were read before. The same text under the same macros reads the same, wherever it stands."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from ..caches import Kept
from .blocks import Brace, Chain, Equations, Inline, Prose, Reference, Remark, Step
from .macros import Macros, Shorthand
from .tokens import SourcePlace, Stream, Token

MAX_TEXT = 20_000  # characters of a formula that is remembered
_READERS = (
    "rankproof.manuscripts",
    "rankproof.theory.notation",
    "rankproof.theory.operators",
    "latex2mathml",
)
_KINDS: dict[str, Any] = {
    kind.__name__: kind
    for kind in (Brace, Chain, Equations, Inline, Prose, Reference, Remark, Shorthand, Step)
}
_FIELDS = {kind: [each.name for each in fields(kind)] for kind in _KINDS.values()}

Read = TypeVar("Read", Equations, Inline)


class _OfItsPlace(Exception):
    """It has a problem, whose message names a line, or it reaches into another file."""


class Memory:
    def __init__(self, macros: Macros, path: Path | None = None) -> None:
        self.macros, self.kept = macros, Kept(path, _READERS)

    def recall(self, start: Token, closing: str, stream: Stream, read: Callable[[], Read]) -> Read:
        """The formula from here up to `closing`. If it is new, `read` takes it from the stream."""
        source, state = stream.source, self.macros.state
        if stream.pending or source is None:
            return read()
        first = source.position
        last = source.text.find(closing, first, first + MAX_TEXT) + len(closing)
        text, (file, line) = source.text[first:last], start.place
        lines = range(line, source.place(last).line + 1)
        if last <= first or any((file, each) in source.silenced for each in lines):
            return read()
        described = f"{state} {source.at_is_letter} {source.place(first).line - line} {len(lines)} {text}"
        key = hashlib.sha256(described.encode(errors="surrogatepass")).hexdigest()[:24]
        if stored := self.kept.get(key):
            source.position = last
            recalled: Read = _restored(stored, start.place)
            return recalled
        found = read()
        if (source.position, stream.pending, self.macros.state) == (last, [], state):
            with suppress(_OfItsPlace):
                self.kept.put(key, _stored(found, start.place))
        return found


def _stored(value: Any, start: SourcePlace) -> Any:
    """As JSON, with lines counted from the start. A list begins with what it is."""
    if isinstance(value, SourcePlace):
        if value.file != start.file:
            raise _OfItsPlace
        return ["place", value.line - start.line]
    if isinstance(value, tuple):
        return ["tuple", *(_stored(each, start) for each in value)]
    if type(value) not in _FIELDS:
        return value
    if getattr(value, "problem", "") or getattr(value, "mark", None):
        raise _OfItsPlace
    return [type(value).__name__, *(_stored(getattr(value, name), start) for name in _FIELDS[type(value)])]


def _restored(value: list[Any], start: SourcePlace) -> Any:
    kind = value[0]
    if kind == "place":
        return SourcePlace(start.file, start.line + value[1])
    parts = [_restored(each, start) if type(each) is list else each for each in value[1:]]
    return tuple(parts) if kind == "tuple" else _KINDS[kind](*parts)
