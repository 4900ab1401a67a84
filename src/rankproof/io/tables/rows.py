"""Find the rows of a grid that are no part of its table: notes, totals and further tables."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rankproof.io.columns import are_years
from rankproof.io.numbers import Kind, Value

_NOTE = re.compile(r"\s*(sources?|notes?|quelle)\s*:", re.IGNORECASE)
_SUM = "(grand |sub-?)?totals?|sum|summe|gesamt"
_MEAN = "average|avg|mean|mittelwert"
_SUMMARY = re.compile(rf"\b(?:(?P<sum>{_SUM})|{_MEAN})\b", re.IGNORECASE)
_MOST_TRIED = 50


class Cells(NamedTuple):
    """Rows of cells, with each cell's kind, and its number or NaN."""

    grid: Sequence[Sequence[Value]]
    kinds: np.ndarray
    numbers: np.ndarray


def numeric_columns(kinds: np.ndarray) -> np.ndarray:
    """The columns with no more text than numbers, in the rows that hold a number."""
    is_number = kinds == Kind.NUMBER
    texts = np.count_nonzero(kinds[is_number.any(axis=1)] == Kind.TEXT, axis=0)
    return is_number.sum(axis=0) >= np.maximum(texts, 1)


def find_end(cells: Cells, header: int, start: int) -> tuple[int, int | None]:
    """The row at which the table that begins at `start` ends, and the header of a second table, if any.

    A blank row alone ends nothing. What follows it must have a header of its own, or be much narrower.
    """
    _, kinds, numbers = cells
    filled, valued = np.count_nonzero(kinds, axis=1), (kinds == Kind.NUMBER).any(axis=1)
    if not valued[start:].any():
        return len(kinds), None
    first, last = start + np.flatnonzero(valued[start:])[[0, -1]]
    breaks = first + np.flatnonzero(filled[first:last] == 0)
    numeric = np.flatnonzero(numeric_columns(kinds[start : min(breaks, default=len(kinds))]))
    end, wide = len(kinds), np.flatnonzero(filled > 1)
    may_narrow = len(breaks) and breaks[0] > first + 1 and len(numeric) > 1
    for row in breaks[::-1].tolist() if may_narrow else ():
        block = kinds[row:end, numeric]
        if block[:, max(len(numeric) // 2, 1) :].any():
            break
        if len(numeric) > 2 or Kind.TEXT in block or max(map(len, cells.grid[row:end])) <= numeric[-1]:
            end = row

    heads = wide[np.searchsorted(wide, breaks[breaks < min(wide.max(initial=0), end)])]  # below any title
    by_years = header >= 0 and are_years(numbers[header][kinds[header] == Kind.NUMBER])
    seconds = [
        row
        for row in map(int, heads[heads < min(last, end)])
        if (Kind.TEXT in kinds[row, numeric] and Kind.NUMBER not in kinds[row, numeric])
        or (by_years and are_years(numbers[row][kinds[row] == Kind.NUMBER]))
        or (header >= 0 and kinds[header, 0] == Kind.TEXT and cells.grid[row][0] == cells.grid[header][0])
    ]
    if header >= 0 and Kind.TEXT in kinds[header]:
        seconds += [row for row in range(start, end) if cells.grid[row] == cells.grid[header]]
    if not seconds:
        return end, None
    return int(max(breaks[breaks < min(seconds)], default=min(seconds))), min(seconds)


def find_notes(body: Cells, numeric: np.ndarray) -> list[int]:
    """The rows that hold a heading or a note in place of numbers."""
    rows = np.flatnonzero(body.kinds[:, 0] == Kind.TEXT).tolist() if body.kinds.shape[1] > 1 else []
    alone = np.count_nonzero(body.kinds, axis=1) == 1
    return [
        row
        for row in rows
        if (alone[row] and (numeric[0] or len(body.grid[row]) == 1)) or _NOTE.match(str(body.grid[row][0]))
    ]


def find_summaries(body: Cells, rows: np.ndarray, numeric: np.ndarray) -> list[int]:
    """The rows of totals and averages. A label alone does not make one, as it may name a category."""
    labelled: dict[tuple[bool, str], list[int]] = defaultdict(list)
    for position, column in np.argwhere(body.kinds[rows] == Kind.TEXT):
        label = str(body.grid[rows[position]][column]).strip(" :.").lower()
        if found := _SUMMARY.search(label):
            labelled[bool(found["sum"]), label].append(position)
    candidates = np.unique([position for group in labelled.values() for position in group]).astype(int)
    if not 0 < len(candidates) < len(rows):
        return []
    numbers = body.numbers[np.ix_(rows, numeric)]
    numbers[np.isinf(numbers)] = np.nan
    ordinary = np.setdiff1d(np.flatnonzero(~np.isnan(numbers).all(axis=1)), candidates)
    edges, whole = np.array([-1, *candidates, len(rows)]), _ColumnFigures.of(numbers[ordinary])

    def is_outside(position: int) -> bool:
        return not len(ordinary) or not ordinary[0] < position < ordinary[-1]

    def sums_up(position: int, is_sum: bool, slack: float) -> bool:
        edge = np.searchsorted(edges, position)
        groups = [_ColumnFigures.of(numbers[edges[n] + 1 : edges[n + 1]]) for n in (edge - 1, edge)]
        groups += [whole] * (is_sum or is_outside(position))
        return any(group.gives(numbers[position], is_sum, slack * whole.deviation) for group in groups)

    summaries = []
    for (is_sum, label), positions in labelled.items():
        bare, closing = _SUMMARY.fullmatch(label), len(positions) == 1 and is_outside(positions[0])
        tried = [sums_up(each, is_sum, 0.2 if bare and closing else 0.03) for each in positions[:_MOST_TRIED]]
        certain = is_sum and bare and (closing or len(positions) > 1 or label.startswith(("sub", "grand")))
        if certain or np.mean(tried) > 0.5:
            summaries += positions
    return sorted(set(rows[summaries].tolist()))


def ends_in_sums(body: Cells, rows: np.ndarray, numeric: np.ndarray) -> bool:
    """Whether the last row, under any label or none, holds the sums of the others."""
    if len(rows) < 6:
        return False
    above, last = _ColumnFigures.of(body.numbers[np.ix_(rows[:-1], numeric)]), body.numbers[rows[-1], numeric]
    with np.errstate(all="ignore"):
        close = np.abs(last - above.total) <= 0.03 * above.deviation
        stands_out = np.abs(above.total) * (1 - 1 / above.seen) > 3 * above.deviation
    return bool((close & stands_out).sum() > np.isfinite(last).sum() / 2)


class _ColumnFigures(NamedTuple):
    """Each column's figures over some rows."""

    size: int
    seen: np.ndarray
    total: np.ndarray
    deviation: np.ndarray

    @classmethod
    def of(cls, numbers: np.ndarray) -> "_ColumnFigures":
        with np.errstate(all="ignore"):
            seen, total = np.count_nonzero(~np.isnan(numbers), axis=0), np.nansum(numbers, axis=0)
            return cls(
                len(numbers), seen, total, np.sqrt(np.nansum((numbers - total / seen) ** 2, axis=0) / seen)
            )

    def gives(self, row: np.ndarray, is_sum: bool, slack: np.ndarray) -> bool:
        """Whether most of a row's numbers are these rows' sums, or means. A sum may count what is missing."""
        if is_sum:
            close = np.abs(row - self.total) <= slack + 1e-9 * np.abs(row)
            tells = ~np.isnan(row) & (close | (self.seen == self.size))
        else:
            close, tells = np.abs(row - self.total / np.maximum(self.seen, 1)) <= slack, ~np.isnan(row)
        return bool(self.size > 1 and (close & tells).sum() > tells.sum() / 2)
