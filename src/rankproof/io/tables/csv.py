"""A delimited text file as a grid of cells, and the same file with some cells replaced."""

import csv
import gzip
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rankproof.errors import InputError
from rankproof.io.atomic import replacing
from rankproof.io.delimited import Rows, first_rows, load
from rankproof.io.numbers import Value
from rankproof.io.text import as_spreadsheet_text
from rankproof.numerics.completion.tables.input import check_size


@dataclass
class CsvFile:
    """The file's lines as they were. Once it is read, row i spans `lines[starts[i]:starts[i + 1]]`."""

    path: Path
    lines: list[str]
    separator: str
    encoding: str
    starts: list[int]

    @classmethod
    def open(cls, path: Path, separator: str | None = None) -> "CsvFile":
        file, separator = load(path, separator, check_size)
        encoding = "utf_8_sig" if file.encoding == "utf_8" and file.byte_order_mark else file.encoding
        return cls(path, list(io.StringIO(file.text, newline="")), separator, encoding, [0])

    @property
    def name(self) -> str:
        return str(self.path)

    def estimate_shape(self) -> tuple[int, int]:
        return len(self.lines), max(map(len, first_rows(self.lines, self.separator, 100)), default=0)

    def rows(self) -> Iterator[list[str]]:
        try:
            for row in (rows := Rows(self.lines, self.separator)):
                self.starts.append(rows.line)
                yield row
        except csv.Error as error:
            raise InputError(f"{self.path}, {error}") from error

    def place(self, row: int) -> str:
        return f"line {self.starts[row] + 1}"

    def write(self, out: Path, changes: Iterable[tuple[int, dict[int, Value]]]) -> int:
        """Write the file with new text in the given rows and columns. Returns 0: no cell is protected."""
        lines = list(self.lines)
        indent, mark = (r"\s", r"\s") if self.separator == " " else (" ", re.escape(self.separator))
        field = re.compile(rf'({indent}*)((?:"(?:[^"]|"")*")?.*?)({mark})', re.DOTALL | re.ASCII)
        for row, cells in changes:
            first, last = self.starts[row : row + 2]
            text = "".join(lines[first:last])
            body = text.rstrip("\r\n")
            fields = field.findall(body + self.separator)
            fields += [("", "", self.separator)] * (max(cells) + 1 - len(fields))
            for column, cell in cells.items():
                before, old, after = fields[column]
                fields[column] = before, self._quoted(str(cell), always=old.startswith('"')), after
            changed = "".join(map("".join, fields)).removesuffix(self.separator) + text[len(body) :]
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
