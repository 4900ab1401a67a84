"""A sheet of a workbook as a grid of cells, and the same workbook with some cells replaced.

openpyxl reads the values. Saving through it would drop charts, images and the results of formulas, so the new
numbers are spliced into the sheet's XML, and the other parts of the archive are copied as they are.
"""

import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils import column_index_from_string, get_column_letter, range_boundaries

from rankproof.errors import InputError
from rankproof.io.atomic import replacing
from rankproof.io.numbers import Value
from rankproof.io.text import MAX_BYTES

_ROW = re.compile(r"<((?:\w+:)?)row\b([^>]*?)(?:/>|>(.*?)</\1row>)", re.DOTALL)
_CELL = re.compile(r"<((?:\w+:)?)c\b([^>]*?)(?:/>|>(.*?)</\1c>)", re.DOTALL)
_REFERENCE = re.compile(r"""\br=["']([A-Z]*)(\d+)""")
_STYLE = re.compile(r"""\ss=["']\d+["']""")
_FORMULA = re.compile(r"<(?:\w+:)?f\b")
# Only the first cell of a merged range, of an array formula or of a data table says that it is one.
_RANGE = re.compile(
    r"""<(?:\w+:)?(?:mergeCell|f(?=[^>]*\st=["'](?:array|dataTable)))\b[^>]*?\sref=["']([A-Z\d:$]+)"""
)
_CALCULATION = re.compile(rb"<((?:\w+:)?calcPr)\b(?![^>]*fullCalcOnLoad)")
_LEAST_BYTES_PER_CELL = 15


@dataclass(frozen=True)
class Sheet:
    """One sheet of a workbook, stored in the archive's `part`."""

    path: Path
    title: str
    part: str
    declared: tuple[int, int]

    @property
    def name(self) -> str:
        return f"{self.path}, sheet {self.title!r}"

    def estimate_shape(self) -> tuple[int, int]:
        """The declared size, unless the XML is too short for it: stray formatting can inflate it."""
        rows, columns = self.declared
        with zipfile.ZipFile(self.path) as archive:
            return min(
                rows, archive.getinfo(self.part).file_size // _LEAST_BYTES_PER_CELL // columns
            ), columns

    def rows(self) -> Iterator[list[Value]]:
        with _workbook(self.path) as workbook:
            sheet = workbook[self.title]
            sheet.reset_dimensions()
            for cells in sheet.iter_rows(values_only=True):
                row = [_value(cell) for cell in cells]
                while row and row[-1] == "":
                    row.pop()
                yield row

    def place(self, row: int) -> str:
        return f"row {row + 1}"

    def write(self, out: Path, changes: Iterable[tuple[int, dict[int, Value]]]) -> int:
        """Write the workbook with new numbers. Returns how many formulas and merged cells kept out."""
        pending = {row + 1: {column + 1: cell for column, cell in cells.items()} for row, cells in changes}
        asked = sum(map(len, pending.values()))
        with (
            replacing(out) as temporary,
            zipfile.ZipFile(self.path) as source,
            zipfile.ZipFile(temporary, "w", zipfile.ZIP_DEFLATED) as target,
        ):
            xml, written = _spliced(source.read(self.part).decode(), pending)
            for entry in source.infolist():
                content = xml.encode() if entry.filename == self.part else source.read(entry)
                if entry.filename.endswith("workbook.xml"):  # so that formulas see the new numbers
                    content = _CALCULATION.sub(rb'<\1 fullCalcOnLoad="1"', content)
                target.writestr(entry, content)
        return asked - written


def sheets(path: Path) -> list[Sheet]:
    """The workbook's sheets of cells, the visible ones first."""
    with _workbook(path) as workbook, zipfile.ZipFile(path) as archive:
        if damaged := archive.testzip():  # the parts that are only copied would fail after the work
            raise zipfile.BadZipFile(f"its part {damaged} is damaged")
        return [
            Sheet(path, sheet.title, sheet._worksheet_path, (sheet.max_row or 1, sheet.max_column or 1))
            for sheet in sorted(workbook.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
        ]


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
        if size > MAX_BYTES:
            raise InputError(
                f"{path} unpacks to {size / 1e6:,.0f} MB; the limit is {MAX_BYTES / 1e6:,.0f} MB"
            )
        with path.open("rb") as file, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl names the features that it would drop on saving
            with closing(load_workbook(file, read_only=True, data_only=True)) as workbook:
                yield workbook
    except (InputError, MemoryError):
        raise
    except Exception as error:  # zipfile, zlib and openpyxl report damage by a dozen kinds of error
        raise InputError(
            f"{path} is not a readable .xlsx workbook ({error}). If it opens, save it as .xlsx or CSV"
        ) from error


def _value(cell: Any) -> Value:
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        return float(cell)
    return "" if cell is None else str(cell)


def _spliced(xml: str, pending: dict[int, dict[int, Value]]) -> tuple[str, int]:
    """The sheet with the pending numbers in their rows and columns, counted from 1, and how many went in."""
    for left, top, right, bottom in map(range_boundaries, _RANGE.findall(xml)):
        for row in pending.keys() & range(top, bottom + 1):
            pending[row] = {
                column: cell for column, cell in pending[row].items() if not left <= column <= right
            }
    number = written = 0

    def splice(row: re.Match[str]) -> str:
        nonlocal number, written
        prefix, attributes, body = row.groups("")
        number = int(found[2]) if (found := _REFERENCE.search(attributes)) else number + 1
        if not pending.get(number):
            return row[0]
        cells, column = {}, 0
        for cell in _CELL.finditer(body):
            column = (
                column_index_from_string(found[1]) if (found := _REFERENCE.search(cell[2])) else column + 1
            )
            cells[column] = cell[0]
        for column, value in pending[number].items():
            if not _FORMULA.search(old := cells.get(column, "")):
                style = "".join(_STYLE.findall(old.partition(">")[0]))
                reference = f"{get_column_letter(column)}{number}"
                cells[column] = (
                    f'<{prefix}c r="{reference}"{style}><{prefix}v>{value!r}</{prefix}v></{prefix}c>'
                )
                written += 1
        return f"<{prefix}row{attributes}>{''.join(cells[column] for column in sorted(cells))}</{prefix}row>"

    return _ROW.sub(splice, xml), written
