"""Refuse files that read well as ratings or as pairs, but whose content says that they are something else."""

from pathlib import Path

import numpy as np
import pandas as pd

from rankproof.errors import InputError
from rankproof.io.markers import NO_MARKER, find_marker, written
from rankproof.io.numbers import read_cell
from rankproof.io.ratings.files import PairFile, RatingFile
from rankproof.io.ratings.layout import _role
from rankproof.numerics.completion.ratings.data import id_text
from rankproof.numerics.completion.ratings.spelling import Ids, positions

_FEW = 10  # rows, which show no pattern
_SAMPLE = 1000


def refuse_marker(path: Path, data: RatingFile) -> None:
    if (marker := find_marker(data.values)) is not None:
        raise InputError(
            f"{path}: the rating {written(marker)} is unlike the others. If it stands for no rating, pass "
            f"--missing {written(marker)}. If it is a real one, pass --missing {NO_MARKER}"
        )


def refuse_matrix(path: Path, data: RatingFile, pairs: int) -> None:
    """Refuse three columns of measurements, unless a header names the ids. `pairs` counts distinct pairs."""
    if not _names_its_columns(data) and (sign := _sign_of_matrix(data, pairs)):
        raise InputError(
            f"{path} looks like a matrix, which `rankproof complete table` fills, and not like rows of "
            f"ratings: {sign}. If it does hold ratings, name their columns with --columns USER,ITEM,RATING"
        )


def _sign_of_matrix(data: RatingFile, pairs: int) -> str | None:
    rows, (n_users, n_items) = len(data.values), data.shape
    users, items = _numbers(data.user_ids), _numbers(data.item_ids)
    if any(np.mean(ids % 1 > 0) >= 0.4 for ids in (users, items)):
        return "its ids would be fractions"
    if 2 * pairs < rows:
        return "most rows would repeat a pair"
    if rows < _FEW:
        return None
    if n_users == rows and _are_alike(items, data.values):
        return "each user would have one rating, and the items have the ratings' range"
    avoids_repeats = pairs == rows and rows**2 > 6 * n_users * n_items  # chance would repeat three pairs
    if _are_alike(users, data.values) and _are_alike(items, data.values) and not avoids_repeats:
        return "its three columns have the same range"
    is_scale = len(np.unique(data.values)) <= max(_FEW, rows / 4)
    if not is_scale and rows < 3 * min(data.shape) and np.isfinite(items).all():
        return "hardly any user, item or rating would recur"
    return None


def _numbers(ids: Ids) -> np.ndarray:
    return np.array([read_cell(text, ".") for text in ids[:_SAMPLE]], dtype=float)


def _are_alike(ids: np.ndarray, ratings: np.ndarray) -> bool:
    """Whether the two ranges have half of their span in common."""
    (low, next_low), (next_high, high) = (
        sorted([ids.min(), ratings.min()]),
        sorted([ids.max(), ratings.max()]),
    )
    return bool(np.isfinite(ids).all() and next_high - next_low >= (high - low) / 2)


def _names_its_columns(file: PairFile, names: tuple[str, ...] = ()) -> bool:
    """Whether a header says which column holds the users and which the items."""
    has_header = ", user = column " not in file.description
    return has_header and [_role(name, names) for name in file.names] == ["user", "item"]


def refuse_foreign_pairs(path: Path, asked: PairFile, users: Ids, items: Ids, names: tuple[str, ...]) -> None:
    """Refuse pairs that miss the known `users` and `items`, but not by being new ones."""
    first, second = (
        np.array([id_text(text) for text in ids], dtype=object) for ids in (asked.user_ids, asked.item_ids)
    )
    new_user, new_item = (
        (positions(users, first) < 0)[asked.users],
        (positions(items, second) < 0)[asked.items],
    )
    if (unseen := np.mean(new_user | new_item)) < 0.02:
        return
    swapped = (positions(items, first) < 0)[asked.users] | (positions(users, second) < 0)[asked.items]
    mostly_strangers = np.mean(new_user & new_item) > 0.5
    if swapped.mean() <= unseen / 2 and (mostly_strangers or not _names_its_columns(asked, names)):
        raise InputError(
            f"{path} seems to have the items where the users should be: {unseen:.0%} of its pairs have an "
            f"unseen id, and {swapped.mean():.0%} if they are swapped. Say which is which in its first line, "
            "as item,user or user,item"
        )
    _refuse_other_ids(path, "user", first, users)
    _refuse_other_ids(path, "item", second, items)


def _refuse_other_ids(path: Path, role: str, ids: Ids, known: Ids) -> None:
    """Refuse ids that are spelled in another way than the known ones, or are of another kind altogether."""
    new = ids[positions(known, ids) < 0]
    respelled = new[_loosely(new).isin(_loosely(known)).to_numpy()]
    if len(respelled) > max(1, len(ids) / 50):
        raise InputError(
            f"{path} has {role}s such as {respelled[0]!r}, which the ratings spell with other leading zeros "
            "or another letter case. Spell them alike in both files"
        )
    if len(new) == len(ids) >= _FEW:
        raise InputError(
            f"{path}: none of its {len(ids):,} {role}s, such as {new[0]!r}, is among the ratings' ones, such "
            f"as {known[0]!r}. Check its columns. If they are all new, predict from a saved model, with "
            "--columns USER,ITEM"
        )


def _loosely(ids: Ids) -> pd.Series:
    return pd.Series(ids, dtype=object).str.casefold().str.lstrip("0")
