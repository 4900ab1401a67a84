"""Work out how a file of ratings or of pairs is laid out: its separator, its header and its columns."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

# In order of precedence: `30;97;1,5` also splits at its comma, and `30, 97, 1.5` at its spaces.
SEPARATORS = {"\t": "tabs", "::": "'::'", ";": "semicolons", "|": "'|'", ",": "commas", " ": "spaces"}
_SAMPLE_ROWS = 200
_ID = "(id|ids|idx|index|name|no|number|key|code)?"
_COLUMN_NAMES = {
    "user": re.compile(f"(user|customer|member|reviewer|reader|viewer|rater){_ID}|uid"),
    "item": re.compile(f"(item|movie|film|product|book|song|track|article|game){_ID}|iid|isbn|asin"),
    "rating": re.compile("(user|item|movie|book|star|review)?(ratings?|score)|stars|overall"),
}

Row = list[str]


@dataclass(frozen=True)
class Layout:
    """Where the data are. `start` counts the rows above them, of which `titles` hold text but no header."""

    separator: str
    columns: tuple[int, ...]
    header: Row | None
    start: int
    titles: int
    widths: range

    def describe(self, roles: Sequence[str]) -> str:
        """The layout in words."""
        names = [repr(self.header[c].strip()) if self.header else f"column {c + 1}" for c in self.columns]
        parts = [f"split by {SEPARATORS[self.separator]}"]
        if self.titles:
            parts.append(f"{self.titles} title {'line' if self.titles == 1 else 'lines'} skipped")
        parts += [f"{role} = {name}" for role, name in zip(roles, names, strict=True)]
        return ", ".join(parts)


class Rows:
    """The rows of UTF-8 text under one separator, and the line on which the latest one ended."""

    def __init__(self, content: bytes, separator: str) -> None:
        lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8")
        if separator == "::":
            lines, separator = (line.replace("::", "\x1f") for line in lines), "\x1f"
        elif separator == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        self._reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def __iter__(self) -> Iterator[Row]:
        return self._reader

    @property
    def line(self) -> int:
        return self._reader.line_num


def is_blank(fields: Sequence[str]) -> bool:
    return not "".join(fields).strip()


def is_number(field: str) -> bool:
    """Whether a field is a finite number, with a decimal point or a decimal comma."""
    try:
        return math.isfinite(float(field.replace(",", ".")))
    except ValueError:
        return False


def find_layout(content: bytes, roles: Sequence[str]) -> Layout | None:
    """The layout under which the first rows read as the roles, or None if they do under no separator."""
    samples = {separator: _sample(content, separator) for separator in SEPARATORS}
    scores = {separator: sum(_could_serve(row, roles) for row in rows) for separator, rows in samples.items()}
    best = max(scores.values())
    if best == 0:
        return None
    separator = next(separator for separator in SEPARATORS if scores[separator] > best / 2)
    rows = samples[separator]
    width = Counter(len(row) for row in rows if _could_serve(row, roles)).most_common(1)[0][0]

    named = [i for i, row in enumerate(rows) if len(row) >= len(roles) and _is_named_header(row)]
    start = named[0] + 1 if named else _first_data_row(rows, roles, width)
    above = [row for row in rows[:start] if not is_blank(row)]
    if not above or not (named or (len(above[-1]) == width and _could_serve(above[-1], roles, header=True))):
        return Layout(separator, tuple(range(len(roles))), None, start, len(above), range(width, width + 1))
    header = above[-1]
    filled = max(column + 1 for column, name in enumerate(header) if name.strip())
    columns = _columns(header, roles)
    widths = range(max(filled, max(columns) + 1), len(header) + 1)
    return Layout(separator, columns, header, start, len(above) - 1, widths)


def _sample(content: bytes, separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):  # reported with its line when the whole file is read
        rows.extend(islice(Rows(content, separator), _SAMPLE_ROWS))
    return rows


def _could_serve(row: Row, roles: Sequence[str], *, header: bool = False) -> bool:
    """Whether a row has a field for each role and, unless it is a header, a number to be the rating."""
    if sum(bool(field.strip()) for field in row) < len(roles) - 1 or len(row) < len(roles):
        return False
    return header or "rating" not in roles or any(map(is_number, row)) or _is_named_header(row)


def _role(name: str) -> str | None:
    letters = re.sub(r"[\W_]|:.*", "", name.lower())
    return next((role for role, pattern in _COLUMN_NAMES.items() if pattern.fullmatch(letters)), None)


def _is_named_header(row: Row) -> bool:
    return len(set(map(_role, row)) - {None}) >= 2 and not any(map(is_number, row))


def _first_data_row(rows: list[Row], roles: Sequence[str], width: int) -> int:
    """Skip titles and a header of unknown names, but never a row that looks like damaged data."""
    body = [row for row in rows[len(rows) // 2 :] if len(row) == width and not is_blank(row)]
    numeric_ids = bool(body) and all(is_number(row[0]) and is_number(row[1]) for row in body)
    for index, row in enumerate(rows):
        if len(row) < 2 or is_blank(row):
            continue
        if numeric_ids:
            is_data = is_number(row[0]) or (len(row) == width and all(map(is_number, row[1 : len(roles)])))
        elif len(row) == width and row[0].strip() and row[1].strip():
            recurs = any(row[:1] == later[:1] or row[1:2] == later[1:2] for later in rows[index + 1 :])
            is_data = "rating" not in roles or is_number(row[2]) or recurs
        else:
            is_data = False
        if is_data:
            return index
    return 0


def _columns(header: Row, roles: Sequence[str]) -> tuple[int, ...]:
    """A role takes the column that names it, or else the first one left. A nameless first one is an index."""
    found = [_role(name) for name in header]
    first = int(not header[0].strip() and len(header) > len(roles))
    taken = {found.index(role) for role in roles if role in found}
    spare = (column for column in range(first, len(header)) if column not in taken)
    return tuple(found.index(role) if role in found else next(spare) for role in roles)
