"""Work out how a file of ratings or of pairs is laid out: its separator, its header and its columns."""

import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, takewhile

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
    """The rows of UTF-8 text under one separator, and the line on which the latest one ended.

    `strict` refuses a stray quote, which would otherwise swallow the lines up to the next one.
    """

    def __init__(self, content: bytes, separator: str, *, strict: bool = True) -> None:
        lines: Iterator[str] = io.TextIOWrapper(io.BytesIO(content), encoding="utf-8")
        if separator == "::":
            lines, separator = (line.replace("::", "\x1f") for line in lines), "\x1f"
        elif separator == " ":
            lines = (line.replace("\t", " ").strip() for line in lines)
        self._reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)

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


def find_layout(content: bytes, roles: Sequence[str], names: Sequence[str] = ()) -> Layout | None:
    """The layout under which the first rows read as the roles, or None if they do under no separator.

    `names` are further names for the user's and the item's column, such as those of a related file.
    """
    samples = {separator: _sample(content, separator) for separator in SEPARATORS}
    scores = {
        separator: sum(_could_be_data(row, roles) or _is_named_header(row, roles, names) for row in rows)
        for separator, rows in samples.items()
    }
    best = max(scores.values())
    if best == 0:
        return None
    separator = next(separator for separator in SEPARATORS if scores[separator] > best / 2)
    rows = samples[separator]

    for index, row in enumerate(takewhile(lambda row: not _starts_with_numbers(row), rows)):
        if _is_named_header(row, roles, names):
            return _under_header(separator, rows[: index + 1], _named_columns(row, roles, names))
    lengths = Counter(len(row) for row in rows if _could_be_data(row, roles))
    if not lengths:
        return None
    width = lengths.most_common(1)[0][0]
    above = rows[: _first_data_row(rows, roles, width)]
    titles = [row for row in above if not is_blank(row)]
    if titles and len(titles[-1]) == width and _is_header(titles[-1], roles):
        first = _index_columns(titles[-1], roles)
        return _under_header(separator, above, tuple(range(first, first + len(roles))))
    return Layout(separator, tuple(range(len(roles))), None, len(above), len(titles), range(width, width + 1))


def _under_header(separator: str, above: list[Row], columns: tuple[int, ...]) -> Layout:
    *titles, header = (row for row in above if not is_blank(row))
    last = max(*columns, *(column for column, name in enumerate(header) if name.strip()))
    return Layout(separator, columns, header, len(above), len(titles), range(last + 1, len(header) + 1))


def _sample(content: bytes, separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):  # reported with its line when the whole file is read
        rows.extend(islice(Rows(content, separator, strict=False), _SAMPLE_ROWS))
    return rows


def _has_fields(row: Row, roles: Sequence[str]) -> bool:
    """Whether there is a field for each role, with at most one of them empty."""
    return len(row) >= len(roles) and sum(bool(field.strip()) for field in row) >= len(roles) - 1


def _could_be_data(row: Row, roles: Sequence[str]) -> bool:
    return _has_fields(row, roles) and ("rating" not in roles or any(map(is_number, row)))


def _starts_with_numbers(row: Row) -> bool:
    return len(row) >= 2 and is_number(row[0]) and is_number(row[1])


def _is_header(row: Row, roles: Sequence[str]) -> bool:
    return _has_fields(row, roles) and not any(map(is_number, row))


def _is_named_header(row: Row, roles: Sequence[str], names: Sequence[str]) -> bool:
    return _is_header(row, roles) and len({_role(field, names) for field in row} - {None}) >= 2


def _role(field: str, names: Sequence[str]) -> str | None:
    if field.strip() in names:
        return list(_COLUMN_NAMES)[names.index(field.strip())]
    letters = re.sub(r"[\W_]", "", field.lower().partition(":")[0])  # some tools write user_id:token
    return next((role for role, pattern in _COLUMN_NAMES.items() if pattern.fullmatch(letters)), None)


def _first_data_row(rows: list[Row], roles: Sequence[str], width: int) -> int:
    """Skip titles and a header of unknown names, but never a row that looks like damaged data."""
    body = [row for row in rows[len(rows) // 2 :] if len(row) == width and not is_blank(row)]
    numeric_ids = bool(body) and all(map(_starts_with_numbers, body))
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


def _index_columns(header: Row, roles: Sequence[str]) -> int:
    """1 if the first column is a row index, as pandas and R write it without a name, and 0 if not."""
    return int(not header[0].strip() and len(header) > len(roles))


def _named_columns(header: Row, roles: Sequence[str], names: Sequence[str]) -> tuple[int, ...]:
    """A role takes the column that names it, or else the first one left."""
    found = [_role(field, names) for field in header]
    taken = {found.index(role) for role in roles if role in found}
    spare = (column for column in range(_index_columns(header, roles), len(header)) if column not in taken)
    return tuple(found.index(role) if role in found else next(spare) for role in roles)
