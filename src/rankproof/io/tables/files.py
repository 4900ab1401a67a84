"""Read the numbers out of a user's CSV file or workbook, and write it back with its gaps filled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from rankproof.errors import InputError
from rankproof.io.delimited import SEPARATORS
from rankproof.io.markers import NO_MARKER
from rankproof.io.numbers import (
    MISSING,
    Kind,
    Value,
    check_decimal,
    decimal_evidence,
    decimal_mark,
    read_row,
    write_like,
)
from rankproof.io.tables.csv import CsvFile, defused
from rankproof.io.tables.doubts import check_widths, refuse_foreign_block, refuse_marker, refuse_shifted_row
from rankproof.io.tables.layout import TableLayout, find_layout, is_named
from rankproof.io.tables.rows import Cells
from rankproof.io.tables.xlsx import Sheet, sheets
from rankproof.numerics.completion.tables.input import check_size

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm")
_SAMPLE_CELLS = 50_000

Grid = list[Sequence[Value]]


@dataclass(frozen=True)
class TableOptions:
    """What the user says in place of a guess. `header` counts from 1, and 0 means that there is none."""

    sheet: str | None = None
    header: int | None = None
    decimal: str | None = None
    missing: Sequence[str] = ()
    keep: Sequence[str] = ()
    separator: str | None = None
    fill: Sequence[str] = ()
    short_rows: bool = False  # a short row lacks its last cells
    one_table: bool = False  # no blank row or title starts another table


@dataclass(frozen=True)
class NumericTable:
    """The numeric part of a file, with NaN for each gap.

    Attributes:
        columns: A name for each column of `values`.
        labels: The names of the columns of text or identifiers, which are not in `values`.
        empty: The names of the columns without a value, which are not in `values` either.
        description: One line on how the file was read.
        formulas: The text cells of a CSV file that a spreadsheet would run, in their harmless form.
        left: The gaps outside `values`: for each group of them, their number, and where they are and why.
    """

    values: np.ndarray
    columns: list[str]
    labels: list[str]
    empty: list[str]
    description: str
    formulas: dict[int, dict[int, Value]]
    source: CsvFile | Sheet
    layout: TableLayout
    decimal: str
    samples: list[Value]  # a seen cell from each column
    left: list[tuple[int, str]] = field(default_factory=list)

    def places(self) -> list[str]:
        """Where each row of `values` stands in the file."""
        return [self.source.place(row) for row in self.layout.rows]

    def are_named(self, given: Sequence[str]) -> np.ndarray:
        """Which columns of `values` are among those given, by name or by number."""
        return np.array([is_named(self.layout.names, column, given) for column in self.layout.columns])

    def write_filled(self, out: Path, filled: np.ndarray) -> int:
        """Write the file with its gaps taken from `filled`, where NaN leaves one as it is.

        Returns the number of gaps that had to stay.
        """
        return self.source.write(out, self._changes(filled))

    def _changes(self, filled: np.ndarray) -> Iterator[tuple[int, dict[int, Value]]]:
        """The new cells of each row that has any, from the top."""
        gaps, positions = np.isnan(self.values) & ~np.isnan(filled), self.layout.columns.tolist()
        rows = {int(self.layout.rows[row]): row for row in np.flatnonzero(gaps.any(axis=1))}
        for place in sorted({*self.formulas, *rows}):
            cells = dict(self.formulas.get(place, {}))
            if place in rows:
                columns = np.flatnonzero(gaps[rows[place]]).tolist()
                for column, fill in zip(columns, filled[rows[place], columns].tolist(), strict=True):
                    cells[positions[column]] = self._cell(fill, column)
            yield place, cells

    def _cell(self, number: float, column: int) -> Value:
        sample = self.samples[column]
        return write_like(number, sample, self.decimal) if isinstance(self.source, CsvFile) else number


class _NoNumbers(InputError):
    pass


def read_table(path: Path, options: TableOptions | None = None) -> NumericTable:
    """Read a CSV file, or a workbook's first sheet of numbers that has a gap."""
    options = options or TableOptions()
    check_decimal(options.decimal)
    if path.suffix.lower() in (".xls", ".xlsb", ".ods", ".numbers", ".parquet"):
        raise InputError(f"{path} is in a format that rankproof does not read: save it as .xlsx or CSV")
    if path.suffix.lower() not in WORKBOOK_SUFFIXES:
        if options.sheet is not None:
            raise InputError(f"--sheet needs a workbook, and {path} is not one")
        return _read(CsvFile.open(path, options.separator), options)
    if options.separator is not None:
        raise InputError(f"--separator needs a text file, and {path} is a workbook")

    every, first = sheets(path), None
    if not (chosen := [sheet for sheet in every if options.sheet in (None, sheet.title)]):
        raise InputError(
            f"{path} has no sheet {options.sheet!r}, only {list_names([s.title for s in every])}"
        )
    for sheet in chosen:
        try:
            table = _read(sheet, options)
        except _NoNumbers:
            continue
        if np.isnan(table.values).any():
            return table
        first = first or table
    if first is None:
        raise InputError(
            f"{path} has no column of numbers in {list_names([sheet.title for sheet in chosen])}"
        )
    return first


def _read(source: CsvFile | Sheet, options: TableOptions) -> NumericTable:
    name = source.name
    grid = _grid(source, name)
    decimal = options.decimal or _decimal_mark(grid, source, name)
    kinds, numbers = _read_cells(grid, decimal, options.missing)
    if not (kinds == Kind.NUMBER).any():
        raise _no_numbers(source, name) if kinds.any() else _NoNumbers(f"{name} is empty")
    if options.header is not None and not 0 <= options.header < len(grid):
        raise InputError(
            f"--header {options.header} must be 0 or a row above the last of {name}, {len(grid)}"
        )
    if isinstance(source, Sheet):  # a sheet has no short rows
        grid = [[*row, *[""] * (kinds.shape[1] - len(row))] for row in grid]
    header = None if options.header is None else options.header - 1
    layout = find_layout(grid, kinds, numbers, header, options.keep, options.fill)
    names = [name or f"column {column + 1}" for column, name in enumerate(layout.names)]
    for option, given in (("--keep", options.keep), ("--fill", options.fill)):
        if unknown := set(given) - set(layout.names) - {str(n + 1) for n in range(len(names))}:
            raise InputError(
                f"{option} {unknown.pop()!r} is no column of {name}, which has {list_names(names)}"
            )
    values = numbers[np.ix_(layout.rows, layout.columns)]
    if np.isnan(values).all():
        raise _no_numbers(source, name, [f"{names[n]!r} ({why})" for n, why in layout.reasons.items()])
    if layout.second is not None and header is None:
        raise InputError(
            f"{name}: {source.place(layout.second)} starts a second table. Fill one at a time, with --header "
            f"{0 if layout.header is None else layout.header + 1} or --header {layout.second + 1}"
        )
    if layout.doubtful and np.isnan(values).any():
        raise InputError(
            f"{name}: the numbers on {source.place(layout.rows[0])} are unlike those below, and may name the "
            f"columns. Say so with --header {layout.rows[0] + 1}, or deny it with --header 0"
        )

    if isinstance(source, CsvFile):
        check_widths(source, layout, Cells(grid, kinds, numbers), options.short_rows)
    if len(
        wrong := np.argwhere((kinds[np.ix_(layout.rows, layout.columns)] == Kind.TEXT) | np.isinf(values))
    ):
        row, column = layout.rows[wrong[0, 0]], layout.columns[wrong[0, 1]]
        raise InputError(
            f"{name}, {source.place(row)}, column {layout.names[column] or int(column) + 1!r}: "
            f"{grid[row][column]!r} is not a finite number. Mend it, give it to --missing if it marks a gap, "
            "or give the column to --keep to leave it as it is"
        )
    if NO_MARKER not in options.missing:
        refuse_marker(source, layout, values)
    if np.isnan(values).any() and not options.short_rows:
        refuse_shifted_row(source, layout, values)
    if np.isnan(values).any() and not options.one_table:
        refuse_foreign_block(source, layout, kinds, values)
    texts = ((int(row), int(column), grid[row][column]) for row, column in np.argwhere(kinds == Kind.TEXT))
    first_seen = layout.rows[np.isnan(values).argmin(axis=0)]
    return NumericTable(
        values,
        columns=[names[column] for column in layout.columns],
        labels=[names[column] for column in layout.labels],
        empty=[names[column] for column in layout.empty],
        description=f"{name}: {_describe(source, layout, names, decimal, values)}",
        formulas=defused(texts) if isinstance(source, CsvFile) else {},
        source=source,
        layout=layout,
        decimal=decimal,
        samples=[grid[row][column] for row, column in zip(first_seen, layout.columns, strict=True)],
        left=[(int(count), why) for count, why in _left(source, grid, kinds, layout, names) if count],
    )


def _no_numbers(source: CsvFile | Sheet, name: str, labels: Sequence[str] = ()) -> _NoNumbers:
    if labels:
        return _NoNumbers(
            f"{name} has no column of numbers but {list_names(labels, quote=False)}. Name one with --fill"
        )
    hint = ". If that is a surprise, check its separator, or name it with --separator"
    return _NoNumbers(f"{name} has no column of numbers{hint * isinstance(source, CsvFile)}")


def _left(
    source: CsvFile | Sheet, grid: Grid, kinds: np.ndarray, layout: TableLayout, names: list[str]
) -> Iterator[tuple[int, str]]:
    gaps = kinds < Kind.NUMBER
    rows = layout.rows[~gaps[np.ix_(layout.rows, layout.columns)].all(axis=1)]
    for column in layout.labels:
        if why := layout.reasons.get(column):
            why += "; --fill overrides this" * ("--keep" not in why)
        else:
            sample = grid[layout.rows[kinds[layout.rows, column].argmax()]][column]
            why = f"text, such as {str(sample)[:30]!r}"
        yield gaps[rows, column].sum(), f"in {names[column]!r}: {why}"
    for lines, why in ((layout.summaries, "totals or averages"), (layout.notes, "headings or notes")):
        places = list_names([source.place(row) for row in lines], quote=False)
        yield gaps[lines][:, layout.columns].sum(), f"on {places}: {why}"


def _grid(source: CsvFile | Sheet, name: str) -> Grid:
    def check(shape: tuple[int, int]) -> None:
        try:
            check_size(shape)
        except ValueError as error:
            raise InputError(f"{name}: {error}") from error

    check(source.estimate_shape())
    grid: Grid = []
    width = 0
    for row in source.rows():
        grid.append(row)
        if row:
            check((len(grid), width := max(width, len(row))))
    while grid and not grid[-1]:
        grid.pop()
    return grid


def _decimal_mark(grid: Grid, source: CsvFile | Sheet, name: str) -> str:
    sample = [cell for row in grid[:: max(sum(map(len, grid)) // _SAMPLE_CELLS, 1)] for cell in row]
    try:
        return decimal_mark(sample, source.separator if isinstance(source, CsvFile) else None)
    except ValueError as error:
        ambiguous = decimal_evidence(sample)[1]
        row = next(i for i, row in enumerate(grid) if ambiguous in [str(cell).strip() for cell in row])
        raise InputError(f"{name}, {source.place(row)}: {error}") from error


def _read_cells(grid: Grid, decimal: str, marks: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    shape = len(grid), max(map(len, grid), default=0)
    kinds, numbers = np.zeros(shape, dtype=np.int8), np.full(shape, np.nan)
    missing = MISSING | {mark.strip().lower() for mark in marks}
    for index, row in enumerate(grid):
        kinds[index, : len(row)], numbers[index, : len(row)] = read_row(row, decimal, missing)
    marked = np.isin(numbers, read_row(marks, decimal, missing)[1])  # a number such as -999
    kinds[marked], numbers[marked] = Kind.MARK, np.nan
    return kinds, numbers


def _describe(
    source: CsvFile | Sheet, layout: TableLayout, names: list[str], decimal: str, values: np.ndarray
) -> str:
    parts = []
    if isinstance(source, CsvFile):
        parts += [
            f"split by {SEPARATORS.get(source.separator, repr(source.separator))}",
            "decimal " + {".": "point", ",": "comma"}[decimal],
        ]
    parts.append("no header" if layout.header is None else f"header on {source.place(layout.header)}")
    parts.append(
        f"{len(values):,} by {values.shape[1]:,} numbers from {source.place(layout.rows[0])} "
        f"to {source.place(layout.rows[-1])}, of which {np.isnan(values).sum():,} missing"
    )
    if layout.labels:
        parts.append(f"labels {list_names([names[column] for column in layout.labels])}")
    if layout.summaries:
        parts.append(
            f"totals on {list_names([source.place(row) for row in layout.summaries], quote=False)} left out"
        )
    if layout.notes:
        parts.append(
            f"notes on {list_names([source.place(row) for row in layout.notes], quote=False)} left out"
        )
    if layout.second is not None:
        parts.append(f"a second table from {source.place(layout.second)} left out")
    return "; ".join(parts)


def list_names(names: Sequence[str], *, quote: bool = True, most: int = 8) -> str:
    shown = ", ".join(map(repr, names[:most]) if quote else names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown
