"""Read files of ratings and of pairs, in file order, and write predictions."""

import csv
import math
import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rankproof.errors import InputError
from rankproof.io.atomic import replacing
from rankproof.io.delimited import Row, Rows, choose_separator, first_rows, load
from rankproof.io.numbers import check_decimal, decimal_evidence, decimal_mark, read_cell
from rankproof.io.ratings.layout import Layout, find_layout, is_blank
from rankproof.io.text import as_spreadsheet_text
from rankproof.numerics.completion.ratings.data import Codes, encode_ids, require_within_limits

Progress = Callable[[float], None]

_PAIR = ("user", "item")
_RATING = ("user", "item", "rating")
_ROWS_PER_REPORT = 200_000
_ROWS_FOR_MARK = 20_000
_TOTAL = re.compile(r"(grand )?totals?:?|sum:?|average:?", re.IGNORECASE)


@dataclass(frozen=True)
class PairFile:
    """One code per row, in file order, for its user and its item; each code's id; how the file was read.

    `names` are those of the user's and the item's column.
    """

    users: Codes
    items: Codes
    user_ids: NDArray[np.object_]
    item_ids: NDArray[np.object_]
    names: tuple[str, ...]
    description: str

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.user_ids), len(self.item_ids)

    @property
    def pairs(self) -> pd.DataFrame:
        """The ids as the n × 2 table that `RatingCompleter` takes."""
        users = pd.Categorical.from_codes(self.users, self.user_ids)
        items = pd.Categorical.from_codes(self.items, self.item_ids)
        return pd.DataFrame({"user": users, "item": items}).set_axis(list(self.names), axis="columns")


@dataclass(frozen=True)
class RatingFile(PairFile):
    """Pairs with their ratings. Repeated pairs are all still here."""

    values: NDArray[np.float64]

    def take(self, rows: NDArray[np.integer]) -> Self:
        """These rows alone, under the same codes."""
        return replace(self, users=self.users[rows], items=self.items[rows], values=self.values[rows])


def read_ratings(
    path: Path,
    *,
    progress: Progress | None = None,
    separator: str | None = None,
    columns: Sequence[str] = (),
    decimal: str | None = None,
) -> RatingFile:
    """Read rows of user, item and rating. Spellings of one id, such as 196 and 196.0, share a code.

    `separator`, `decimal` and `columns`, each a name or a number from 1, take the place of guesses.
    """
    check_decimal(decimal)
    typed, values = _read(path, _RATING, (), progress, separator, columns, decimal)
    user_codes, user_ids = encode_ids(typed.user_ids, "user")
    item_codes, item_ids = encode_ids(typed.item_ids, "item")
    users, items = user_codes[typed.users], item_codes[typed.items]
    return RatingFile(users, items, user_ids, item_ids, typed.names, typed.description, values)


def read_pairs(
    path: Path,
    *,
    names: Sequence[str] = (),
    progress: Progress | None = None,
    separator: str | None = None,
    columns: Sequence[str] = (),
    insist: bool = True,
) -> PairFile:
    """Read rows of user and item. The ids stay as they were typed. A header may use the columns' `names`.

    Without `insist`, `separator` and `columns` are those of a related file, and apply only where they fit.
    """
    return _read(path, _PAIR, names, progress, separator, columns, None, insist)[0]


def write_predictions(path: Path, asked: PairFile, predictions: NDArray[np.floating]) -> None:
    """Write a CSV of user, item and prediction, atomically and in the order asked."""
    users = np.array([as_spreadsheet_text(text) for text in asked.user_ids], dtype=object)
    items = np.array([as_spreadsheet_text(text) for text in asked.item_ids], dtype=object)
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(("user", "item", "prediction"))
        writer.writerows(zip(users[asked.users], items[asked.items], predictions, strict=True))


def _read(
    path: Path,
    roles: Sequence[str],
    names: Sequence[str],
    progress: Progress | None,
    separator: str | None,
    columns: Sequence[str],
    decimal: str | None,
    insist: bool = True,
) -> tuple[PairFile, NDArray[np.float64]]:
    if columns and len(columns) != len(roles):
        raise InputError(
            f"--columns {','.join(columns)} must name different columns, as {','.join(roles).upper()}"
        )
    # One of the lines may be the header.
    file, separator = load(path, separator, lambda shape: require_within_limits(shape[0] - 1), len(roles))
    content, storage = file.text.encode(), "gzipped " * file.gzipped + file.encoding.replace("_", "-")
    del file
    try:
        if not insist and separator.encode() not in content[:100_000]:
            separator = choose_separator(content)
        layout = find_layout(content, roles, names, separator=separator, columns=columns if insist else ())
        if layout and columns and not insist and not layout.header and layout.widths[0] > 2:
            with suppress(InputError):
                layout = find_layout(content, roles, separator=separator, columns=columns)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    if layout is None and not content.strip():
        raise InputError(f"{path} is empty")
    if layout is None:
        raise InputError(
            f"{path} has no rows that read as {', '.join(roles)}. "
            "Separate them by tabs, '::', semicolons, commas or spaces, or name another mark with --separator"
        )
    rows, n_lines = Rows(content, separator), max(content.count(b"\n"), content.count(b"\r"), 1)
    user_codes: dict[str, int] = {}
    item_codes: dict[str, int] = {}
    users, items, values = array("i"), array("i"), array("d")
    user_column, item_column, *rating_column = layout.columns
    rating = lru_cache(1024)(partial(_rating, separator, decimal or _proven_mark(content, layout)))
    user = ""
    try:
        for row in _data_rows(rows, layout):
            user, item = row[user_column].strip(), row[item_column].strip()
            if not (user and item):
                raise ValueError(
                    f"the {'item' if user else 'user'} is empty in {_shorten(row)}. Delete the line"
                )
            users.append(user_codes.setdefault(user, len(user_codes)))
            items.append(item_codes.setdefault(item, len(item_codes)))
            if rating_column:
                values.append(rating(row[rating_column[0]]))
            if len(users) % _ROWS_PER_REPORT == 1:
                require_within_limits(len(values), len(user_codes) + len(item_codes) if values else 0)
                if progress:
                    progress(rows.line / n_lines)
    except csv.Error as error:
        raise InputError(f"{path}, {error}") from error
    except ValueError as error:
        hint = f". Read as: {layout.describe(roles)} (--separator and --columns change that)"
        raise InputError(f"{path}, line {rows.line}: {error}{hint * (len(users) < 2)}") from error
    if not users:
        raise InputError(f"{path} has a header and no rows")
    if values and _TOTAL.fullmatch(user) and users.count(users[-1]) == 1:
        raise InputError(f"{path} ends in a row of totals ({user!r}): delete it")

    what = "ratings" if values else "pairs"
    description = f"{path}: {len(users):,} {what}; {storage}, {layout.describe(roles)}"
    user_ids, item_ids = np.array(list(user_codes), dtype=object), np.array(list(item_codes), dtype=object)
    names = tuple(layout.header[column].strip() for column in layout.columns[:2]) if layout.header else _PAIR
    pairs = PairFile(np.asarray(users), np.asarray(items), user_ids, item_ids, names, description)
    return pairs, np.asarray(values)


def _proven_mark(content: bytes, layout: Layout) -> str | None:
    """The decimal mark, if the first ratings prove one."""
    rows, column = first_rows(content, layout.separator, _ROWS_FOR_MARK)[layout.start :], layout.columns[-1]
    proven, _ = decimal_evidence({row[column] for row in rows if len(row) > column})
    return proven.pop() if len(proven) == 1 else None


def _data_rows(rows: Rows, layout: Layout) -> Iterator[Row]:
    """The rows below the header that are not blank. One of another width may have its fields shifted."""
    widths, first = layout.widths, layout.columns[0]
    for row in islice(rows, layout.start, None):
        if len(row) in widths and row[first]:
            yield row
        elif not is_blank(row):
            if len(row) < widths[0] or not is_blank(row[widths[-1] :]):
                raise ValueError(f"expected {widths[0]} fields and found {len(row)}: {_shorten(row)}")
            yield row


def _rating(separator: str, decimal: str | None, field: str) -> float:
    text = field.strip()
    if not text:
        raise ValueError("the rating is empty. Delete the line, or ask for this pair with --predict")
    number = read_cell(text, decimal or decimal_mark([text], separator))
    if number is None or not math.isfinite(number):
        raise ValueError(f"the rating {_shorten(text)} is not a finite number")
    return number


def _shorten(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:79]}…"
