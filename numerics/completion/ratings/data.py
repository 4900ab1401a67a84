"""The conventions for rating data: what an id is, which of a repeated pair counts, and how much fits."""

import re
import unicodedata
from decimal import Decimal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Codes = NDArray[np.integer]

MAX_RATINGS = 40_000_000
MAX_IDS = 2_000_000
_BYTES_PER_RATING = 130
_BYTES_PER_ID = 2_000
_WRITTEN_AS_FLOAT = re.compile(r"-?(0|[1-9]\d*)\.0+|-?\d(\.\d+)?[eE]\+\d\d?")


def id_text(value: object) -> str:
    """The text that identifies a user or an item. Whole numbers lose their point; leading zeros count.

    >>> [id_text(value) for value in (196, "196", " 196 ", 196.0, "196.0", "0196")]
    ['196', '196', '196', '196', '196', '0196']
    """
    text = value.decode() if isinstance(value, bytes) else str(value)
    text = unicodedata.normalize("NFC", text.strip())
    if _WRITTEN_AS_FLOAT.fullmatch(text) and (number := Decimal(text)) == int(number):
        return str(int(number))
    return text


def encode_ids(column: ArrayLike, role: str) -> tuple[Codes, NDArray[np.object_]]:
    """Number the ids of a column by first appearance. Returns each row's code and each code's text."""
    codes, distinct = pd.factorize(pd.Series(column, copy=False))
    texts = np.array([id_text(value) for value in distinct.tolist()], dtype=object)
    missing = np.append(texts == "", True)[codes]  # pandas gives None and NaN the code -1
    if missing.any():
        raise ValueError(f"row {missing.argmax()} of pairs has no {role} id")
    merged, ids = pd.factorize(texts)
    return merged.astype(np.int32)[codes], np.asarray(ids, dtype=object)


def keep_last(users: Codes, items: Codes) -> NDArray[np.intp]:
    """The rows that stay, in order, when a pair's last rating replaces its earlier ones."""
    keys = users.astype(np.int64) * (int(items.max(initial=0)) + 1) + items
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    stays = np.ones(len(keys), dtype=bool)
    stays[order[:-1][keys[:-1] == keys[1:]]] = False
    return np.flatnonzero(stays)


def require_within_limits(n_ratings: int, n_ids: int = 0) -> None:
    """Refuse more ratings, or more users and items, than the stated limits."""
    for count, limit, what in ((n_ratings, MAX_RATINGS, "ratings"), (n_ids, MAX_IDS, "users and items")):
        if count > limit:
            gigabytes = (n_ratings * _BYTES_PER_RATING + n_ids * _BYTES_PER_ID) / 1e9
            raise ValueError(
                f"{count:,} {what} would need about {gigabytes:.1f} GB of memory; the limit is {limit:,} "
                f"{what}. Fit a sample of the users"
            )
