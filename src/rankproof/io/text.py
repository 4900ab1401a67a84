"""Read a user's file as text, and write a user's text where a spreadsheet will open it."""

import gzip
import math
import re
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from rankproof.errors import InputError

MAX_BYTES = 1_000_000_000
_MOST_CHAOS = 0.5  # the share of unlikely characters past which bytes are no text in any code page
# The likelier first. Rarer code pages are left out, since they would more often be mistaken than met.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"),
    *("cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949", "euc_jp", "cp950", "cp1253", "koi8_r"),
]
_WESTERN_LEAD = 0.1  # of chaos: a few accented names among numbers look about as odd in any code page
_CHUNK = 2**20
_GZIP_MAGIC = b"\x1f\x8b"
_FORMULA_STARTS = ("=", "+", "-", "@")
_SIGNED_NUMBER = re.compile(r"[+-]?(?:\d[\d.,' \u00a0\u202f]*|[.,]\d+)?(?:(?<=\d)[eE][+-]?\d+)?%?")


@dataclass(frozen=True)
class TextFile:
    """A file's text, with its line ends as they were and no byte-order mark, and how it was stored."""

    text: str
    encoding: str
    byte_order_mark: bool
    gzipped: bool
    content: bytes  # once unpacked


def read_text(
    path: Path, *, max_bytes: int = MAX_BYTES, screen: Callable[[Iterator[bytes]], object] | None = None
) -> TextFile:
    """Read a text file, gzipped or not. One that holds more than `max_bytes` once unpacked is refused.

    `screen` may refuse it too: it sees the bytes go by in chunks, before they are loaded.
    """
    with path.open("rb") as file:
        gzipped = file.peek(2).startswith(_GZIP_MAGIC)
        if not gzipped and (size := path.stat().st_size) > max_bytes:
            raise InputError(f"{path} holds {size / 1e6:,.0f} MB; the limit is {max_bytes / 1e6:,.0f} MB")

        def chunks() -> Iterator[bytes]:
            stream, size = gzip.GzipFile(fileobj=file) if gzipped else file, 0
            try:
                while chunk := stream.read(_CHUNK):
                    if (size := size + len(chunk)) > max_bytes:
                        raise InputError(
                            f"{path} unpacks to more than the limit of {max_bytes / 1e6:,.0f} MB"
                        )
                    yield chunk
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise InputError(f"{path} is a damaged gzip file: {error}") from error

        held = [] if file.seekable() else list(chunks())  # a pipe can be read only once
        (screen or partial(deque, maxlen=0))(iter(held) if held else chunks())
        if file.seekable():
            file.seek(0)
        content = b"".join(held or chunks())
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=_rank, default=None)
    if match is None or (match.chaos > _MOST_CHAOS and _encoding(match) != "utf_8"):
        raise InputError(f"{path} is not text in any known encoding: save it as text, in UTF-8")
    return TextFile(str(match).removeprefix("\ufeff"), _encoding(match), match.bom, gzipped, content)


def _rank(match: CharsetMatch) -> tuple[bool, float, float, float, int]:
    """Numbers and formulas have too few letters for a language to decide, so the usual encodings lead."""
    encoding = _encoding(match)
    chaos = match.chaos - _WESTERN_LEAD if encoding == "cp1252" else match.chaos
    return encoding != "utf_8", chaos, -match.coherence, -match.multi_byte_usage, _ENCODINGS.index(encoding)


def _encoding(match: CharsetMatch) -> str:
    """The likeliest of the encodings that give this text."""
    return next((name for name in _ENCODINGS if name in match.could_be_from_charset), "utf_8")


def as_spreadsheet_text(field: str) -> str:
    """Put an apostrophe before a CSV field that a spreadsheet would run as a formula.

    >>> [as_spreadsheet_text(field) for field in ("=1+1", "-1.5", "-1+A1", "north")]
    ["'=1+1", '-1.5', "'-1+A1", 'north']
    """
    bare = field.strip()
    if bare.startswith(_FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(bare):
        return f"'{field}"
    return field
