"""Refuse numbers that may not mean what they say: marks of gaps, shifted rows, and another table's rows."""

from itertools import pairwise, permutations

import numpy as np
from sklearn.metrics.pairwise import nan_euclidean_distances

from rankproof.errors import InputError
from rankproof.io.markers import NO_MARKER, find_marker, written
from rankproof.io.numbers import Kind
from rankproof.io.tables.csv import CsvFile
from rankproof.io.tables.layout import TableLayout
from rankproof.io.tables.rows import Cells
from rankproof.io.tables.xlsx import Sheet

_MARGIN = 0.5  # a number is foreign to a column this far outside its values, in multiples of their range
_MOST_BREAKS = 5  # more of them set groups apart, or are rows of gaps
_MOST_ROWS, _MOST_COLUMNS = 60, 200  # that are compared on each side of a break


def refuse_marker(source: CsvFile | Sheet, layout: TableLayout, values: np.ndarray) -> None:
    names = [repr(layout.names[column] or int(column) + 1) for column in layout.columns]
    for column, name in enumerate(names):
        if (marker := find_marker(values[:, column])) is None:
            continue
        remedy, shown = f"pass --missing {written(marker)}", written(marker)
        for other in np.flatnonzero((values == marker).any(axis=0)):
            if other != column and _is_ordinary(marker, values[:, other]):
                remedy = f"empty those cells, as --missing would also take the {shown} in {names[other]}"
        first = layout.rows[(values[:, column] == marker).argmax()]
        raise InputError(
            f"{source.name}, {source.place(first)}, column {name}: {shown} is unlike the column's other "
            f"numbers. If it marks a gap, {remedy}. If it is a real value, pass --missing {NO_MARKER}"
        )


def _is_ordinary(number: float, column: np.ndarray) -> bool:
    low, high = _ranges(column[column != number], _MARGIN)
    return bool(low <= number <= high and find_marker(column) is None)


def check_widths(source: CsvFile, layout: TableLayout, cells: Cells, short_rows: bool) -> None:
    """Refuse a row of too many fields or too few, since its numbers may have slipped into other columns."""
    widths = np.array([len(cells.grid[row]) for row in layout.rows])
    usual = int(np.bincount(widths).argmax())
    if source.separator != " " and layout.header is not None:
        usual = max(usual, len(cells.grid[layout.header]))
    elif source.separator != " " and short_rows:
        usual = int(widths.max())
    for row in layout.rows[widths != usual]:
        if source.separator == " " or "".join(map(str, cells.grid[row][usual:])).strip():
            raise InputError(
                f"{source.name}, {source.place(row)} has {len(cells.grid[row])} fields, and the others "
                f"{usual}: quote a field that holds the separator, and mark each gap, for example with NA"
            )
    if not short_rows and (row := _doubtful_short_row(layout, cells, widths, usual)) is not None:
        raise InputError(
            f"{source.name}, {source.place(row)} has {len(cells.grid[row])} fields of {usual}, and does not "
            "show which it lacks. Mark each gap, for example with NA. If short rows lack their last cells, "
            "pass --short-rows"
        )


def _doubtful_short_row(layout: TableLayout, cells: Cells, widths: np.ndarray, usual: int) -> int | None:
    """The first short row that may lack another field than its last ones.

    If it did, its last field would belong to a later column. So a field that fits none of them settles it.
    """
    if not (short := widths < usual).any():
        return None
    (_, kinds, numbers), whole = cells, layout.rows[~short]
    low, high = _ranges(numbers[whole], _MARGIN)
    has_text = (kinds[whole] == Kind.TEXT).any(axis=0)
    for row, width in zip(layout.rows[short].tolist(), widths[short].tolist(), strict=True):
        if np.isnan(numbers[row, layout.columns]).all():
            continue
        last, later = width - 1, slice(width, usual)
        if kinds[row, last] == Kind.TEXT:
            is_open = has_text[later].any()
        elif kinds[row, last] == Kind.NUMBER:
            fits = (low <= numbers[row, last]) & (numbers[row, last] <= high)
            is_open = fits[later].any() or (not fits[last] and np.isfinite(low[later]).any())
        else:
            is_open = np.isfinite(low[later]).any() or has_text[later].any()
        if is_open:
            return row
    return None


def refuse_shifted_row(source: CsvFile | Sheet, layout: TableLayout, values: np.ndarray) -> None:
    """Refuse a row that ends in a gap, and whose numbers suit the columns to their right but not their own.

    A spreadsheet saves a row that lost a cell so.
    """
    ends_in_gap = np.isnan(values[:, -1])
    if not ends_in_gap.any() or np.count_nonzero(~ends_in_gap) < 5:
        return
    low, high = _ranges(values[~ends_in_gap], _MARGIN)
    cells = values[ends_in_gap, :-1]
    foreign = (cells < low[:-1]) | (cells > high[:-1])
    stuck = (cells < low[1:]) | (cells > high[1:])
    from_first_foreign = np.logical_or.accumulate(foreign, axis=1)
    shifted = (foreign.sum(axis=1) > 1) & ~(stuck & from_first_foreign).any(axis=1)
    if shifted.any():
        raise InputError(
            f"{source.name}, {source.place(layout.rows[ends_in_gap][shifted.argmax()])}: its numbers suit "
            "the columns to their right, as if a cell were lost. Move them. If the row lacks only its last "
            "cell, pass --short-rows"
        )


def _ranges(numbers: np.ndarray, margin: float) -> tuple[np.ndarray, np.ndarray]:
    """Each column's least and greatest number, moved apart by a margin. A column without any has NaN."""
    finite = np.where(np.isinf(numbers), np.nan, numbers)
    low, high = (extreme.reduce(finite, axis=0, initial=np.nan) for extreme in (np.fmin, np.fmax))
    return low - margin * (high - low), high + margin * (high - low)


def refuse_foreign_block(
    source: CsvFile | Sheet, layout: TableLayout, kinds: np.ndarray, values: np.ndarray
) -> None:
    """Refuse rows below a blank row or a title whose numbers are unlike those above it."""
    valued = ~np.isnan(values).all(axis=1)
    rows = layout.rows[valued]
    is_break = np.count_nonzero(kinds, axis=1) == 0
    is_break[layout.notes] = True
    starts = 1 + np.flatnonzero(np.diff(np.cumsum(is_break)[rows]))
    above_first = kinds[layout.header + 1 : rows[0]] if layout.header is not None else kinds[:0]
    has_heading = (np.count_nonzero(above_first, axis=1) == 1).any()  # so these are groups under one header
    if has_heading or len(starts) > _MOST_BREAKS:
        return
    for above, below in pairwise(np.split(np.flatnonzero(valued), starts)):
        upper, lower = values[above[-_MOST_ROWS:], :_MOST_COLUMNS], values[below[:_MOST_ROWS], :_MOST_COLUMNS]
        if _are_unlike(upper, lower):
            raise InputError(
                f"{source.name}: {source.place(layout.rows[below[0]])} may start a second table, as the "
                "numbers from there on are unlike those above. Put each table in a file of its own, or give "
                "it a header. If they are one table, pass --one-table"
            )


def _are_unlike(above: np.ndarray, below: np.ndarray) -> bool:
    """Whether two runs of rows lie further apart than chance allows, and than the halves of either do."""
    size = min(len(above), len(below))
    beyond_chance = 1.5 + 40 / size**1.5 + 3 / above.shape[1]
    if size < 2 or _separation(np.r_[above[-size:], below[:size]]) < beyond_chance:
        return False
    if _is_continued(np.r_[above[-size:], below[:size]]):
        return False
    if (half := size // 2) < 3:
        return True
    within = max(_separation(above[-2 * half :]), _separation(below[: 2 * half]))
    return _separation(np.r_[above[-half:], below[:half]]) > 1.5 * within


def _is_continued(values: np.ndarray) -> bool:
    """Whether the rows drift in small steps, and the step from one half to the other is one of them."""
    size, distances = len(values) // 2, _distances(values)
    steps = np.diagonal(distances, 1)
    step = min(np.median(steps[: size - 1][-10:]), np.median(steps[size:][:10]))
    return bool(steps[size - 1] <= 4 * step < 2 * np.median(distances[:size, size:]))


def _separation(values: np.ndarray) -> float:
    """How many times further a row of one half is from the other half than from the nearest in its own.

    That shows a change of level, of scale, or of the way in which the columns move together.
    """
    size, distances, ratios = len(values) // 2, _distances(values), [1.0]
    for own, other in permutations((slice(size), slice(size, None))):
        near, far = distances[own, own].min(axis=1), distances[own, other].min(axis=1)
        if (known := np.isfinite(near + far)).any() and near[known].any():
            ratios.append(float(np.median(far[known]) / near[known].mean()))
    return max(ratios)


def _distances(values: np.ndarray) -> np.ndarray:
    """Between rows, in units of each column's range within a half. Infinite where nothing can be compared."""
    (low, high), *halves = (_ranges(part, 0) for part in (values, *np.split(values, 2)))
    within = np.fmax(*(top - bottom for bottom, top in halves))
    unit = np.where(within > 0, within, np.where(high > low, high - low, 1))
    distances = nan_euclidean_distances((values - low) / unit)
    distances[np.isnan(distances) | np.eye(len(values), dtype=bool)] = np.inf
    return distances
