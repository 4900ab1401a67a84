"""Read files of ratings and of pairs, in file order, and write predictions."""

import csv
import re
from array import array
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rankproof.errors import InputError
from rankproof.io.atomic import replacing
from rankproof.io.ratings.layout import Layout, Row, Rows, find_layout, is_blank, is_number
from rankproof.io.text import as_spreadsheet_text, read_text
from rankproof.numerics.completion.ratings.data import Codes, encode_ids, require_within_limits

Progress = Callable[[float], None]

_PAIR = ("user", "item")
_RATING = ("user", "item", "rating")
_ROWS_PER_REPORT = 200_000
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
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


def read_ratings(path: Path, *, progress: Progress | None = None) -> RatingFile:
    """Read rows of user, item and rating. Spellings of one id, such as 196 and 196.0, share a code."""
    typed, values = _read(path, _RATING, (), progress)
    user_codes, user_ids = encode_ids(typed.user_ids, "user")
    item_codes, item_ids = encode_ids(typed.item_ids, "item")
    users, items = user_codes[typed.users], item_codes[typed.items]
    return RatingFile(users, items, user_ids, item_ids, typed.names, typed.description, values)


def read_pairs(path: Path, *, names: Sequence[str] = (), progress: Progress | None = None) -> PairFile:
    """Read rows of user and item. The ids stay as they were typed. A header may use the columns' `names`."""
    return _read(path, _PAIR, names, progress)[0]


def write_predictions(path: Path, asked: PairFile, predictions: NDArray[np.floating]) -> None:
    """Write a CSV of user, item and prediction, atomically and in the order asked."""
    users = np.array([as_spreadsheet_text(text) for text in asked.user_ids], dtype=object)
    items = np.array([as_spreadsheet_text(text) for text in asked.item_ids], dtype=object)
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(("user", "item", "prediction"))
        writer.writerows(zip(users[asked.users], items[asked.items], predictions, strict=True))


def _read(
    path: Path, roles: Sequence[str], names: Sequence[str], progress: Progress | None
) -> tuple[PairFile, NDArray[np.float64]]:
    content, storage, n_lines = _load(path)
    layout = find_layout(content, roles, names)
    if layout is None:
        raise InputError(
            f"{path} has no rows that read as {', '.join(roles)}. "
            "Separate them by tabs, '::', semicolons, commas or spaces"
        )
    rows = Rows(content, layout.separator)
    user_codes: dict[str, int] = {}
    item_codes: dict[str, int] = {}
    users, items, values = array("i"), array("i"), array("d")
    user_column, item_column, *rating_column = layout.columns
    user = ""
    try:
        for row in _data_rows(rows, layout):
            user, item = row[user_column].strip(), row[item_column].strip()
            if not (user and item):
                raise ValueError(f"the {'item' if user else 'user'} is empty")
            users.append(user_codes.setdefault(user, len(user_codes)))
            items.append(item_codes.setdefault(item, len(item_codes)))
            if rating_column:
                values.append(_rating(row[rating_column[0]], layout.separator))
            if progress and len(users) % _ROWS_PER_REPORT == 1:
                progress(rows.line / n_lines)
    except csv.Error as error:
        raise InputError(f"{path}, line {rows.line} or above: a quote is out of place ({error})") from error
    except ValueError as error:
        hint = "" if values or not rating_column else f". Read as: {layout.describe(roles)}"
        raise InputError(f"{path}, line {rows.line}: {error}{hint}") from error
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


def _load(path: Path) -> tuple[bytes, str, int]:
    """The file as UTF-8, how it was stored, and its number of lines, which must be within the limit."""
    file = read_text(path)
    n_lines = max(file.text.count("\n"), file.text.count("\r"), 1)
    try:
        require_within_limits(n_lines - 1)  # one line may be the header
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    storage = ("gzipped " if file.gzipped else "") + file.encoding.replace("_", "-")
    return file.text.replace("\0", "").encode(), storage, n_lines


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


@lru_cache(maxsize=1024)
def _rating(field: str, separator: str) -> float:
    text = field.strip()
    if not text:
        raise ValueError("the rating is empty. Delete the line, or ask for this pair with --predict")
    if not is_number(text):
        raise ValueError(f"the rating {_shorten(text)} is not a finite number")
    if separator != ";" and _THOUSANDS.fullmatch(text):
        readings = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise ValueError(f"the rating {text!r} is ambiguous: write {readings}")
    return float(text.replace(",", "."))


def _shorten(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 80 else f"{text[:79]}…"
