"""Find the header of a file of ratings or of pairs, and the columns that hold the user, item and rating."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NoReturn

import numpy as np

from rankproof.errors import InputError
from rankproof.io.columns import INDEX, are_epochs, are_years, meaning, words
from rankproof.io.delimited import SEPARATORS, Row, choose_separator, first_rows
from rankproof.io.numbers import is_number, read_row

_ID = "(id|ids|idx|index|name|no|number|key|code)?"
_COLUMN_NAMES = {
    "user": re.compile(f"(user|customer|member|reviewer|reader|viewer|rater){_ID}|uid"),
    "item": re.compile(f"(item|movie|film|product|book|song|track|article|game){_ID}|iid|isbn|asin"),
    "rating": re.compile("(user|item|movie|book|star|review)?(ratings?|score)|stars|overall|value"),
}
_WRITTEN_DATE = re.compile(r"\d{1,4}([-/.])\d\d?\1\d{1,4}\b|\d\d?:\d\d|\d\d?[ -][A-Z][a-z]{2,8}[ -]\d\d")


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
        parts = [f"split by {SEPARATORS.get(self.separator, repr(self.separator))}"]
        if self.titles:
            parts.append(f"{self.titles} title {'line' if self.titles == 1 else 'lines'} skipped")
        return ", ".join(parts + [f"{role} = {name}" for role, name in zip(roles, names, strict=True)])


def is_blank(fields: Sequence[str]) -> bool:
    return not "".join(fields).strip()


def find_layout(
    content: bytes,
    roles: Sequence[str],
    names: Sequence[str] = (),
    *,
    separator: str = "",
    columns: Sequence[str] = (),
) -> Layout | None:
    """The layout under which the first rows read as the roles, or None if they are too short.

    `names` are further names for the user's and the item's column, such as those of a related file.
    `columns` fixes each role's column, by name or by number.
    """
    separator = separator or choose_separator(content, len(roles))
    rows = [[field.strip() for field in row] for row in first_rows(content, separator, 1000)]
    full = [row for row in rows if len(row) >= len(roles) and not is_blank(row)]
    if not full:
        return None
    width = Counter(map(len, full)).most_common(1)[0][0]
    for header in takewhile(lambda row: not all(map(is_number, row[:2])), full):
        if (
            not any(map(is_number, header))
            and len({_role(field, columns or names) for field in header} - {None}) >= 2
        ):
            start, width = rows.index(header) + 1, len(header)
            break
    else:
        start = _first_data_row(rows, width)
    above = [row for row in rows[:start] if not is_blank(row)]
    headed = bool(above) and len(above[-1]) == width and sum(map(bool, above[-1])) >= max(len(roles) - 1, 2)
    header = above[-1] if headed and not any(map(is_number, above[-1])) else []
    body = [row for row in rows[start:] if len(row) == width and not is_blank(row)]
    if columns:
        chosen = tuple(_named(column, header, width) for column in columns)
        if len(set(chosen)) < len(chosen):
            raise InputError(f"--columns {','.join(columns)} must name different columns")
    elif body:
        chosen = _guess(header, [[row[column] for row in body] for column in range(width)], roles, names)
    else:  # reading the rows tells what is wrong with them
        chosen = tuple(range(len(roles)))
    last = max(*chosen, *(column for column, name in enumerate(header) if name)) if header else width - 1
    return Layout(
        separator, chosen, header or None, start, len(above) - bool(header), range(last + 1, width + 1)
    )


def _role(field: str, names: Sequence[str]) -> str | None:
    if field in names:
        return list(_COLUMN_NAMES)[names.index(field)]
    letters = words(field).replace(" ", "")
    return next((role for role, pattern in _COLUMN_NAMES.items() if pattern.fullmatch(letters)), None)


def _first_data_row(rows: list[Row], width: int) -> int:
    """Skip titles and a header of unknown names, but never a row that looks like damaged data."""
    body = [row for row in rows[len(rows) // 2 :] if len(row) == width and not is_blank(row)]
    numeric = [n for n in range(width) if {is_number(row[n]) for row in body if row[n]} == {True}]
    for index, row in enumerate(rows):
        if len(row) > 1 and is_number(row[0]):
            return index
        if len(row) == width and sum(map(bool, row)) > 1:
            recurs = any(row[n] and row[n : n + 1] == later[n : n + 1] for later in body for n in (0, 1))
            if recurs or 2 * sum(is_number(row[column]) for column in numeric) >= len(numeric):
                return index
    return 0


def _named(column: str, header: Row, width: int) -> int:
    folded = [name.casefold() for name in header]
    if column.casefold() in folded:
        return header.index(column) if column in header else folded.index(column.casefold())
    if column.isdecimal() and 1 <= int(column) <= width:
        return int(column) - 1
    raise InputError(f"--columns names {column!r}, and the file has {_listed(header, width)}")


def _guess(header: Row, fields: list[Row], roles: Sequence[str], names: Sequence[str]) -> tuple[int, ...]:
    """A role takes the column that names it, or else the first one left. A real choice is the user's."""
    titles = header or [""] * len(fields)
    named = {role: [n for n, name in enumerate(titles) if _role(name, names) == role] for role in roles}
    numbers = [np.array(read_row(column, ".", frozenset())[1]) for column in fields]
    unique = [len(set(column)) == len(column) > 1 for column in fields]

    def refuse(cause: str) -> NoReturn:
        option = ",".join(roles).upper()
        raise InputError(f"{cause}. It has {_listed(header, len(fields))}: choose with --columns {option}")

    def is_idle(n: int) -> bool:
        if is_blank(fields[n]) or all(map(_WRITTEN_DATE.match, fields[n][:20])):
            return True
        counts_rows = (unique[n] and INDEX.fullmatch(titles[n])) or not (n or titles[n])
        return bool(header and (counts_rows or meaning(titles[n], numbers[n]) == "dates"))

    def is_measure(n: int) -> bool:
        seen = numbers[n][np.isfinite(numbers[n])]
        is_code = are_epochs(seen) or are_years(seen) or meaning(titles[n], seen)
        return 2 * len(seen) >= len(fields[n]) and not is_code

    def is_scale(n: int) -> bool:  # ids in order are small at the top of a file too
        return bool((np.abs(numbers[n]) <= 10).all() and 7 * (np.diff(numbers[n]) < 0).sum() > len(fields[n]))

    spare = [n for n, name in enumerate(titles) if _role(name, names) not in roles]
    spare = [n for n in spare if len(fields) == len(roles) or not is_idle(n)]
    if len(spare) < sum(not found for found in named.values()):
        refuse(f"no column is left for the {[role for role in roles if not named[role]][-1]}")
    user, item = (named[role][0] if named[role] else spare.pop(0) for role in roles[:2])
    if "rating" not in roles:
        return user, item
    options = named["rating"] or list(filter(is_measure, spare))
    if not (options := [n for n in options if words(titles[n]) == "rating"] or options):
        refuse("no column looks like ratings")
    peaks = [np.fmax.reduce(np.abs(numbers[n]), initial=0) for n in (user, item, options[0])]
    alike, several = [peaks[2] / 2 <= peak <= 2 * peaks[2] for peak in peaks], len(options) > 1
    is_grid = (unique[user] and header) or (alike[0] and (several or user > 0))
    if is_grid and alike[1] and not (named["item"] or named["rating"]):
        refuse("it looks like a matrix, which `rankproof complete table` fills, and not like rows of ratings")
    if several and (header or unique[user] or (np.isfinite(numbers[user]).all() and not is_measure(user))):
        refuse("more than one column could hold the ratings")
    rivals = [n for n in spare if n != options[0] and (n < options[0] or options[0] < max(user, item))]
    if rivals and not (named["user"] and named["item"]):
        refuse("more than one column could hold the users or the items")
    like_ids = not named["rating"] and peaks[2] > 100 and all(map(str.isdecimal, fields[options[0]]))
    if like_ids and any(is_scale(n) for role, n in (("user", user), ("item", item)) if not named[role]):
        refuse("the ratings may stand before the ids")
    return user, item, options[0]


def _listed(header: Row, width: int) -> str:
    shown = ", ".join(map(repr, header[:12])) + ", …" * (width > 12)
    return f"the columns {shown}" if header else f"{width} columns, numbered from 1, and no header"
