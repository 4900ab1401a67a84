"""Find the numbers in a grid of cells: below titles and header, beside labels, above notes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from rankproof.io.columns import are_years, meaning, names_amount, names_things, words
from rankproof.io.numbers import Kind, Value
from rankproof.io.tables.rows import (
    Cells,
    ends_in_sums,
    find_end,
    find_notes,
    find_summaries,
    numeric_columns,
)

_MOST_TITLE_ROWS = 100
_SAMPLE_ROWS = 200
_SAMPLE_COLUMNS = 100
_CATEGORY = re.compile(
    r"(.* )?(region|district|county|state|country|province|zone|ward|tract|city|branch|department|dept|sector"
    r"|industry|occupation|category|type|group|cluster|label|species|ethnicity|race|postal|cep|cp|pincode"
    r"|postleitzahl|naics|sic|icd)|(code|codigo|código) .+"
)


@dataclass(frozen=True)
class TableLayout:
    """Positions in the grid. `names` has an entry for each of the grid's columns, which may be empty."""

    header: int | None
    names: list[str]
    rows: np.ndarray
    columns: np.ndarray
    labels: list[int]  # columns of text or identifiers
    empty: list[int]  # named columns without a value
    summaries: list[int]  # rows of totals
    reasons: dict[int, str] = field(default_factory=dict)  # why a column of numbers is among the labels
    notes: list[int] = field(default_factory=list)  # rows of headings and notes
    second: int | None = None  # the first row of a further table
    doubtful: bool = False  # whether the first row, all numbers, may be a header


def find_layout(
    grid: Sequence[Sequence[Value]],
    kinds: np.ndarray,
    numbers: np.ndarray,
    header: int | None,
    keep: Collection[str],
    fill: Collection[str] = (),
) -> TableLayout:
    """Lay out a grid. `header` fixes the header's row, with −1 for none.

    `keep` names further labels, and `fill` the columns that hold measurements whatever they look like.
    """
    doubtful = False
    if header is not None:
        start = header + 1
    elif (found := _find_header(kinds, numbers))[0] >= 0:
        header, start = found
    elif (is_header := _names_by_number(grid, kinds, numbers, found[1])) is None:
        (header, start), doubtful = found, True
    else:
        header, start = (found[1], found[1] + 1) if is_header else found
    names = [_name(cell) for cell in grid[header]] if header >= 0 else []
    end, second = find_end(Cells(grid, kinds, numbers), header, start)
    body = Cells(grid[start:end], kinds[start:end], numbers[start:end])
    if (
        len(names) == kinds.shape[1] - 1
        and (body.kinds[:, -1] == Kind.NUMBER).any()
        and len(grid[start]) > len(names)
    ):
        names.insert(0, "")  # R writes no field above its row names
    names += [""] * (kinds.shape[1] - len(names))

    numeric = numeric_columns(body.kinds)
    notes = find_notes(body, numeric)
    rows = np.setdiff1d(_data_rows(body.grid, body.kinds, numeric), notes)
    summaries = find_summaries(body, rows, numeric)
    rows = np.setdiff1d(rows, summaries)
    if not summaries and ends_in_sums(body, rows, numeric):
        rows, summaries = rows[:-1], [int(rows[-1])]
    valued = rows[(body.kinds[rows] == Kind.NUMBER).any(axis=1)]
    used, reasons = (body.kinds[rows] >= Kind.NUMBER).any(axis=0), {}
    beside = _side_tables(body.kinds[valued], names)
    for column in map(int, np.flatnonzero(numeric & used)):
        if is_named(names, column, keep):
            reasons[column] = "given to --keep"
        elif not is_named(names, column, fill) and (
            why := beside.get(column) or _why_label(body, valued, names, column)
        ):
            reasons[column] = why
    numeric &= used
    numeric[list(reasons)] = False
    return TableLayout(
        header if header >= 0 else None,
        names,
        start + rows,
        np.flatnonzero(numeric),
        labels=np.flatnonzero(used & ~numeric).tolist(),
        empty=[
            int(column) for column in np.flatnonzero(~used) if names[column] and names[column] not in keep
        ],
        summaries=[start + row for row in summaries],
        reasons=reasons,
        notes=[start + row for row in notes]
        + [row for row in range(end, second or len(grid)) if kinds[row].any()],
        second=second,
        doubtful=doubtful,
    )


def is_named(names: list[str], column: int, given: Collection[str]) -> bool:
    return names[column] in given or str(column + 1) in given


def _side_tables(kinds: np.ndarray, names: list[str]) -> dict[int, str]:
    """The columns that a blank column sets apart, and that end well above the last row."""
    blanks = [column for column in np.flatnonzero(~kinds.any(axis=0)) if not names[column]]
    return {
        int(column): "a shorter table, beyond a blank column"
        for block in np.split(np.arange(kinds.shape[1]), blanks)
        if blanks and not kinds[-2:, block].any()
        for column in block
    }


def _why_label(body: Cells, rows: np.ndarray, names: list[str], column: int) -> str | None:
    """Why a column of numbers is no measurement, if it is none."""
    numbers = body.numbers[rows, column]
    seen, has_gaps = numbers[~np.isnan(numbers)], (body.kinds[rows, column] < Kind.NUMBER).any()
    if column == 0 and not names[0] and any(names) and not has_gaps:
        return "ids"
    if (holds := meaning(names[column], numbers)) and (holds != "years" or has_gaps):  # years show a trend
        return holds
    if not has_gaps or (seen != seen.round()).any():
        return None
    texts = [str(cell).strip() for row in rows[:_SAMPLE_ROWS] for cell in body.grid[row][column : column + 1]]
    if any(len(text) > 2 and text[0] == "0" and text.isdecimal() for text in texts):
        return "codes with leading zeros"
    if {text[0] for text in texts if text[-1:].isdecimal()} == {"+"} and seen.min() > 1e8:
        return "phone numbers"
    if (seen == 1).all() and len(seen) < len(rows) / 2:
        return "ticks, where a blank may mean no"
    counts = len(seen) > 7 and np.nanstd(numbers - np.arange(len(numbers))) == 0
    if counts or (column == 0 and len(seen) > 11 and (np.diff(seen) > 0).all()):
        is_determined = _correlation(body.numbers, rows, column) > 1 - 1e-12
        return None if is_determined else "serial numbers"
    if _could_be_codes(seen, names[column]):
        return "codes, as a few numbers repeat and none lies between them"
    if _could_be_ids(seen, texts) and not names_amount(names[column]):
        others = _sample(body.numbers, rows, column)[1]
        alike = np.count_nonzero((seen.min() <= others) & (others <= seen.max()))
        by_chance = min(3 / np.sqrt(min(len(seen), _SAMPLE_ROWS)), 0.6)
        if 4 * alike < np.isfinite(others).sum() and _correlation(body.numbers, rows, column) < by_chance:
            return "likely ids, as none repeats and no other column follows them"
    return None


def _could_be_codes(seen: np.ndarray, name: str) -> bool:
    """Whether whole numbers repeat under a category's name, or far more than their spacing explains."""
    distinct = np.unique(seen)
    if len(distinct) < 3 or distinct[0] < 0 or distinct[-1] > 1e15:
        return False
    mostly_repeat = len(distinct) <= len(seen) / 2
    if mostly_repeat and _CATEGORY.fullmatch(words(name)):
        return True
    if names_amount(name) or not distinct[-1] / 100 < distinct[0] >= 100:  # codes have much the same length
        return False
    steps = np.diff(distinct).astype(np.int64)
    steps //= np.gcd.reduce(steps)
    if np.mean(steps > 1) < 0.3:
        return False
    if mostly_repeat:
        return bool(steps.sum() > 5 * len(distinct))
    by_chance = len(seen) ** 2 / (2 * steps.sum())
    return bool(len(seen) - len(distinct) > max(len(seen) / 4, 20 * by_chance, 3))


def _could_be_ids(seen: np.ndarray, texts: list[str]) -> bool:
    """Whether whole numbers never repeat, and are too close together, or too even in length, for amounts."""
    if len(seen) < 10 or seen.min() < 0 or len(np.unique(seen)) < len(seen):
        return False
    if len(seen) ** 2 > 12 * (np.ptp(seen) + 1):  # drawn at random, six would be expected to repeat
        return True
    lengths = {len(text) for text in texts if text.replace(" ", "").isdecimal()}
    return len(lengths) == 1 and seen.min() >= 1e4 and bool((seen % 10).any())


def _correlation(numbers: np.ndarray, rows: np.ndarray, column: int) -> float:
    """The size of a column's strongest correlation with another."""
    own, others = _sample(numbers, rows, column)
    both = np.isfinite(own + others)
    with np.errstate(all="ignore"):
        x, y = (np.where(both, side, 0) for side in (own, others))
        x, y = (both * (side - side.sum(axis=0) / both.sum(axis=0)) for side in (x, y))
        sizes = np.abs((x * y).sum(axis=0)) / np.linalg.norm(x, axis=0) / np.linalg.norm(y, axis=0)
    return float(np.fmax.reduce(sizes[both.sum(axis=0) > 3], initial=0))


def _sample(numbers: np.ndarray, rows: np.ndarray, column: int) -> tuple[np.ndarray, np.ndarray]:
    """The first rows that are seen in a column: of that column, and of the others near it."""
    rows = rows[~np.isnan(numbers[rows, column])][:_SAMPLE_ROWS]
    first = max(column - _SAMPLE_COLUMNS, 0)
    near = numbers[rows, first : column + _SAMPLE_COLUMNS]
    return near[:, [column - first]], np.delete(near, column - first, axis=1)


def _name(cell: Value) -> str:
    return cell.strip() if isinstance(cell, str) else f"{cell:.15g}"


def _valued_rows(kinds: np.ndarray, numeric: np.ndarray) -> np.ndarray:
    """The rows with a number, or the mark of a missing one, in a numeric column."""
    return np.flatnonzero(np.isin(kinds[:, numeric], (Kind.NUMBER, Kind.MARK)).any(axis=1))


def _find_header(kinds: np.ndarray, numbers: np.ndarray) -> tuple[int, int]:
    """The row of column names, or −1, and the first row below all titles, group names and units."""
    numeric = numeric_columns(kinds[1:] if (kinds[1:] == Kind.NUMBER).any() else kinds)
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
    if are_years(names):
        return bool((steps > 0).all() or (steps < 0).all())
    if not (steps[0] > 0 and np.allclose(steps, steps[0])):
        return False
    if kinds[0, 0] == Kind.BLANK and (kinds[1:3, 0] != Kind.BLANK).all():
        return bool(kinds[1, 0] == Kind.TEXT or (names[0] == 0 and steps[0] == 1))
    if kinds[0, 0] == Kind.TEXT:
        return len(names) >= 5 and len(names) == len(row)
    return len(names) >= 3 and len(names) == len(row) and names[0] == 0 and steps[0] == 1


def _names_by_number(
    grid: Sequence[Sequence[Value]], kinds: np.ndarray, numbers: np.ndarray, row: int
) -> bool | None:
    """Whether a row such as `user,101,205,317` is the header, or None if it may be."""
    below = np.isfinite(numbers[row + 1 :, 1:])
    if below.sum() < 2 or len(set(names := numbers[row, 1:])) < max(len(names), 2) or np.isnan(names).any():
        return False
    corner, labels = kinds[row, 0], kinds[row + 1 :, 0][below.any(axis=1)]
    first, *others = (names_things(str(cell)) for cells in grid[row : row + 4] for cell in cells[:1])
    if first and not any(others):  # "user" above "ann", and not "store 1" above "store 2"
        return True
    if corner == Kind.BLANK and (labels == Kind.TEXT).all():
        return True
    low, high = np.quantile(numbers[row + 1 :, 1:][below], [0, 1])
    if np.mean((names > 2 * high - low) | (names < 2 * low - high)) <= 0.5 or len(labels) < 2:
        return False
    return True if (labels != corner).all() and corner != Kind.NUMBER else None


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
