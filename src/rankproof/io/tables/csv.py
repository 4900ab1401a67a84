"""A delimited text file as a grid of cells, and the same file with some cells replaced."""

import csv
import gzip
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from rankproof.errors import InputError
from rankproof.io.atomic import replacing
from rankproof.io.tables.numbers import Value, parse_number
from rankproof.io.text import as_spreadsheet_text, read_text

SEPARATORS = {
    "\t": "tabs",
    ";": "semicolons",
    "|": "'|'",
    ",": "commas",
    " ": "spaces",
}  # ties go to the first
_SAMPLE_LINES, _SAMPLE_WIDTH = 100, 500


@dataclass
class CsvFile:
    """The file's lines as they were. Once it is read, row i spans `lines[starts[i]:starts[i + 1]]`."""

    path: Path
    lines: list[str]
    separator: str
    encoding: str
    starts: list[int]

    @classmethod
    def open(cls, path: Path) -> "CsvFile":
        file = read_text(path)
        lines = list(io.StringIO(file.text, newline=""))
        encoding = "utf_8_sig" if file.encoding == "utf_8" and file.byte_order_mark else file.encoding
        sample = [line[:_SAMPLE_WIDTH] for line in lines[:_SAMPLE_LINES]]
        return cls(path, lines, max(SEPARATORS, key=lambda mark: _score(sample, mark)), encoding, [0])

    def estimate_shape(self) -> tuple[int, int]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            rows.extend(islice(_reader(self.lines, self.separator), _SAMPLE_LINES))
        return len(self.lines), max(map(len, rows), default=0)

    def rows(self) -> Iterator[list[str]]:
        reader = csv.reader(self.lines, delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                self.starts.append(reader.line_num)
                yield row[:-1] if self.separator == " " and row[-1:] == [""] else row
        except csv.Error as error:
            raise InputError(
                f"{self.path}, line {self.starts[-1] + 1}: a quote is not closed at its field's end ({error})"
            ) from error

    def place(self, row: int) -> str:
        return f"line {self.starts[row] + 1}"

    def write(self, out: Path, changes: Iterable[tuple[int, dict[int, Value]]]) -> int:
        """Write the file with new text in the given rows and columns. Returns 0: no cell is protected."""
        lines = list(self.lines)
        field = re.compile(rf'( *)((?:"(?:[^"]|"")*")?[^{self.separator}]*){re.escape(self.separator)}')
        for row, cells in changes:
            first, last = self.starts[row : row + 2]
            text = "".join(lines[first:last])
            body = text.rstrip("\r\n")
            fields = field.findall(body + self.separator)
            fields += [("", "")] * (max(cells) + 1 - len(fields))
            for column, cell in cells.items():
                indent, old = fields[column]
                fields[column] = indent, self._quoted(str(cell), always=old.startswith('"'))
            changed = self.separator.join(map("".join, fields)) + text[len(body) :]
            lines[first:last] = [changed] + [""] * (last - first - 1)
        content = "".join(lines).encode(self.encoding)
        with replacing(out) as temporary:
            temporary.write_bytes(gzip.compress(content, 6) if out.suffix.lower() == ".gz" else content)
        return 0

    def _quoted(self, cell: str, always: bool) -> str:
        if always or self.separator in cell or '"' in cell or "\n" in cell or "\r" in cell:
            return '"' + cell.replace('"', '""') + '"'
        return cell


def defused(texts: Iterable[tuple[int, int, Value]]) -> dict[int, dict[int, Value]]:
    """The new text, by row and column, of the cells that a spreadsheet would run as formulas."""
    changes: dict[int, dict[int, Value]] = {}
    for row, column, cell in texts:
        if (safe := as_spreadsheet_text(str(cell))) != cell:
            changes.setdefault(row, {})[column] = safe
    return changes


def _reader(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _score(sample: list[str], separator: str) -> tuple[int, bool]:
    """How many digits lie in cells that read as numbers. Without any, the comma is as good as another."""
    cells = [cell for line in sample for row in _reader([line], separator) if len(row) > 1 for cell in row]
    numbers = [cell for cell in cells if any(parse_number(cell, mark) is not None for mark in ".,")]
    return sum(map(str.isdigit, "".join(numbers))), not numbers and separator == ","
