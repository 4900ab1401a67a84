"""Find the numbers in a grid of cells: below titles and header, beside labels, above notes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from rankproof.io.tables.numbers import Kind, Value

_MOST_TITLE_ROWS = 100
_IDENTIFIER = re.compile(
    r"(?i:(.*[ _.-])?id|index|idx|unnamed: 0|row|no\.|nr\.?|#|date|timestamp)|.*[a-z](Id|ID)"
)
_SUMMARY = re.compile(r"\s*((grand |sub-?)?totals?|sum|average|mean)\s*:?\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    """Positions in the grid. `names` has an entry for each of the grid's columns, which may be empty."""

    header: int | None
    names: list[str]
    rows: np.ndarray
    columns: np.ndarray
    labels: list[int]  # columns of text or identifiers
    empty: list[int]  # named columns without a value
    summaries: list[int]  # rows of totals


def find_layout(
    grid: Sequence[Sequence[Value]],
    kinds: np.ndarray,
    numbers: np.ndarray,
    header: int | None,
    keep: Collection[str],
) -> Layout:
    """Lay out a grid. `header` fixes the header's row, with −1 for none, and `keep` names further labels."""
    is_number, is_text = kinds == Kind.NUMBER, kinds == Kind.TEXT
    header, start = _find_header(kinds, numbers) if header is None else (header, header + 1)
    names = [_name(cell) for cell in grid[header]] if header >= 0 else []
    if len(names) == kinds.shape[1] - 1 and is_number[start:, -1].any() and len(grid[start]) > len(names):
        names.insert(0, "")  # R writes no field above its row names
    names += [""] * (kinds.shape[1] - len(names))

    used = (kinds[start:] >= Kind.NUMBER).any(axis=0)
    numeric = _numeric_columns(kinds[start:])
    gapless = (kinds[start:][is_number[start:].any(axis=1)] >= Kind.NUMBER).all(axis=0)
    for column, name in enumerate(names):
        identifies = _IDENTIFIER.fullmatch(name) or (column == 0 and not name and any(names))
        if (identifies and gapless[column]) or name in keep or str(column + 1) in keep:
            numeric[column] = False

    rows = start + _data_rows(grid[start:], kinds[start:], numeric)
    summaries = [int(row) for row in rows[is_text[rows].any(axis=1)] if _is_summary(grid[row], is_text[row])]
    return Layout(
        header if header >= 0 else None,
        names,
        np.setdiff1d(rows, summaries),
        np.flatnonzero(numeric),
        labels=np.flatnonzero(used & ~numeric).tolist(),
        empty=[
            int(column) for column in np.flatnonzero(~used) if names[column] and names[column] not in keep
        ],
        summaries=summaries,
    )


def _name(cell: Value) -> str:
    return cell.strip() if isinstance(cell, str) else f"{cell:.15g}"


def _numeric_columns(kinds: np.ndarray) -> np.ndarray:
    """The columns with no more text than numbers, in the rows that hold a number."""
    is_number = kinds == Kind.NUMBER
    texts = np.count_nonzero(kinds[is_number.any(axis=1)] == Kind.TEXT, axis=0)
    return is_number.sum(axis=0) >= np.maximum(texts, 1)


def _valued_rows(kinds: np.ndarray, numeric: np.ndarray) -> np.ndarray:
    """The rows with a number, or the mark of a missing one, in a numeric column."""
    return np.flatnonzero(np.isin(kinds[:, numeric], (Kind.NUMBER, Kind.MARK)).any(axis=1))


def _find_header(kinds: np.ndarray, numbers: np.ndarray) -> tuple[int, int]:
    """The row of column names, or −1, and the first row below all titles, group names and units."""
    numeric = _numeric_columns(kinds[1:] if (kinds[1:] == Kind.NUMBER).any() else kinds)
    header, most_names, start = -1, 0, 0
    for row, cells in enumerate(kinds[:_MOST_TITLE_ROWS]):
        texts, values = (int(np.sum(cells[numeric] == kind)) for kind in (Kind.TEXT, Kind.NUMBER))
        if header < 0 and _are_numeric_names(kinds[row:], numbers[row, numeric]):
            texts, values = texts + values, 0
        filled, nameless_index = int(np.count_nonzero(cells)), numeric[0] and cells[0] == Kind.BLANK
        names_most = texts > 0 and texts + nameless_index > numeric.sum() / 2
        lacks_label = header >= 0 and Kind.TEXT not in cells and Kind.TEXT in kinds[row + 1 : row + 2]
        if names_most or (not values and (texts or lacks_label)):
            start = row + 1
            if names_most and filled > most_names:
                header, most_names = row, filled
        elif filled and (header >= 0 or filled > 2 or cells[cells != Kind.BLANK][0] != Kind.TEXT):
            break  # what this lets pass above the header is a title, or a line such as "Rows exported, 12"
    if header < 0 and len(valued := _valued_rows(kinds[start:], numeric)):
        start += int(valued[0])
    return header, start


def _are_numeric_names(kinds: np.ndarray, row: np.ndarray) -> bool:
    """Whether the first row's numbers name columns: as years, as 0, 1, 2, … or as a scale beside labels."""
    names = row[~np.isnan(row)]
    steps = np.diff(names)
    if len(kinds) < 2 or len(names) < 2 or len(names) <= len(row) / 2:
        return False
    if ((names == names.round()) & (names >= 1800) & (names <= 2200)).all():
        return bool((steps > 0).all() or (steps < 0).all())
    if not (steps[0] > 0 and np.allclose(steps, steps[0])):
        return False
    if kinds[0, 0] == Kind.BLANK and (kinds[1:3, 0] != Kind.BLANK).all():
        return bool(kinds[1, 0] == Kind.TEXT or (names[0] == 0 and steps[0] == 1))
    if kinds[0, 0] == Kind.TEXT:
        return len(names) >= 5 and len(names) == len(row)
    return len(names) >= 3 and len(names) == len(row) and names[0] == 0 and steps[0] == 1


def _data_rows(grid: Sequence[Sequence[Value]], kinds: np.ndarray, numeric: np.ndarray) -> np.ndarray:
    """The rows that are not blank, down to the last with a value and the labelled rows right below it."""
    valued = _valued_rows(kinds, numeric)
    end = valued[-1] + 1 if len(valued) else 0
    while (
        0 < end < len(grid)
        and len(grid[end]) > np.flatnonzero(numeric)[-1]
        and kinds[end].any()
        and not kinds[end, numeric].any()
    ):
        end += 1
    return np.flatnonzero(kinds[:end].any(axis=1))


def _is_summary(row: Sequence[Value], is_text: np.ndarray) -> bool:
    return bool(_SUMMARY.fullmatch(str(row[int(is_text.argmax())])))
