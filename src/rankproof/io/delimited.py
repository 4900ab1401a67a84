"""The reader of delimited text, for tables and for ratings: its size, its separator and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from rankproof.errors import InputError
from rankproof.io.numbers import is_number
from rankproof.io.text import TextFile, read_text

SEPARATORS = {"\t": "tabs", "::": "'::'", ";": "semicolons", "|": "'|'", ",": "commas", " ": "spaces"}
_SPELLED = {"\\t": "\t", "tab": "\t", "semicolon": ";", "comma": ",", "space": " "}
_QUOTED = re.compile(r'(?<![^\s,;|:])"(?:[^"]|"")*+"(?![^\s,;|:])')
_UNSPLIT = re.compile(r"[\t;|]|::|,(?! )")  # what a field holds if the line was split at the wrong mark

Row = list[str]


class Rows:
    """The rows of UTF-8 text or of lines. `strict` refuses a stray quote, which would swallow lines."""

    line = 0  # on which the latest row ended

    def __init__(self, content: bytes | Iterable[str], separator: str, *, strict: bool = True) -> None:
        if isinstance(content, bytes):
            content = io.TextIOWrapper(io.BytesIO(content), "utf-8", "ignore")
        if len(separator) > 1:
            content = (line.replace(separator, "\x1f") for line in content)
        elif separator == " ":
            content = (line.replace("\t", " ").strip() for line in content)
        mark = separator if len(separator) == 1 else "\x1f"
        self._reader = csv.reader(content, delimiter=mark, skipinitialspace=True, strict=strict)

    def __iter__(self) -> Iterator[Row]:
        try:
            for row in self._reader:
                self.line = self._reader.line_num
                yield row
        except csv.Error as error:
            if "expected after" in str(error):
                raise csv.Error(f"line {self._reader.line_num} or above: a quote is out of place") from error
            raise csv.Error(f"line {self.line + 1}: a quote is not closed ({error})") from error


def first_rows(content: bytes | Iterable[str], separator: str, count: int) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):  # reported with its line when the whole file is read
        rows.extend(islice(Rows(content, separator, strict=False), count))
    return rows


def load(
    path: Path, named: str | None, check: Callable[[tuple[int, int]], None], least: int = 2
) -> tuple[TextFile, str]:
    """A file's text and separator. `check` sees its lines and columns first, and may raise `ValueError`."""
    separator = _spelled(named)

    def screen(chunks: Iterator[bytes]) -> None:
        nonlocal separator
        head = last = next(chunks, b"")
        lines = size = 0
        for last in chain([head], chunks):
            lines, size = lines + max(last.count(b"\n"), last.count(b"\r")), size + len(last)
        lines += not last.rstrip(b"\0").endswith((b"\n", b"\r"))
        try:
            separator = separator or choose_separator(head.replace(b"\0", b""), least)
            widths = sorted(len(row) for row in first_rows(head, separator, 5000) if row) or [1]
            check((lines, widths[len(widths) // 2] * max(size // lines // max(len(head), 1), 1)))
        except ValueError as error:
            raise InputError(f"{path}: {error}") from error

    file = read_text(path, screen=screen)
    return replace(file, text=file.text.replace("\0", "")), separator


def _spelled(named: str | None) -> str:
    """The separator that a user named, or "" for none."""
    if named is not None and not re.fullmatch(r'[^"\r\n]+', named):
        raise InputError(f"--separator {named!r} cannot split fields: give a mark such as ';', or 'tab'")
    return _SPELLED.get(named or "", named or "")


def choose_separator(content: bytes, least: int = 2) -> str:
    """The mark that gives the header and the rows one width, of `least` fields or more."""
    text = content[:1_000_000].decode(errors="ignore")
    if stated := re.match(r'\ufeff?"?sep=(.)"?[\r\n]', text):
        return stated[1]
    text = _QUOTED.sub(lambda quoted: "0" if is_number(quoted[0][1:-1]) else "x", text)
    lines = [line for line in re.split("[\r\n]+", text, maxsplit=1000)[:1000] if line.strip()]
    rows = {mark: [line.split(None if mark == " " else mark) for line in lines] for mark in SEPARATORS}
    rows[" "] = [row if _is_clean(row) else [] for row in rows[" "]]  # spaces are common inside fields
    widths, fitting = {}, {}
    for mark, split in rows.items():
        fit = [n for n, row in enumerate(split) if len(row) >= least]
        widths[mark] = max(counts := Counter(len(split[n]) for n in fit), key=counts.__getitem__, default=0)
        fitting[mark] = {n for n in fit if len(split[n]) == widths[mark]}
    best = max(map(len, fitting.values()))
    marks = [mark for mark in SEPARATORS if len(fitting[mark]) > best / 2] or [","]
    marks = [mark for mark in marks if mark != " " or "\t" not in marks]
    first = min(set.intersection(*(fitting[mark] for mark in marks)), default=0)

    def splits_header(mark: str) -> bool:  # R writes one name too few; a title's commas are prose
        prose = first > 0 and f"{mark} " in lines[first - 1] and f"{mark} " not in lines[first]
        return (
            first > 0 and not prose and max(widths[mark] - 1, 2) <= len(rows[mark][first - 1]) <= widths[mark]
        )

    def mostly(test: Callable[[Row], bool]) -> Callable[[str], bool]:
        return lambda mark: sum(test(rows[mark][n]) for n in fitting[mark]) > len(fitting[mark]) / 2

    for test in (splits_header, mostly(_is_clean), mostly(lambda row: any(map(is_number, row[:50])))):
        marks = (marks[1:] and list(filter(test, marks))) or marks
    if len(marks) > 1 and marks[0] != "\t":
        options = " or ".join(f"--separator '{mark}'" for mark in marks)
        raise InputError(f"its rows split evenly in more than one way. Say which, with {options}")
    return marks[0]


def _is_clean(row: Row) -> bool:
    return not any(_UNSPLIT.search(field.strip()) and not is_number(field) for field in row[:50])
