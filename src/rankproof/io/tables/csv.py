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
    stored: bytes = b""  # the lines in their code page; empty for Unicode

    @classmethod
    def open(cls, path: Path, separator: str | None = None) -> "CsvFile":
        file, separator = load(path, separator, check_size)
        encoding = "utf_8_sig" if file.encoding == "utf_8" and file.byte_order_mark else file.encoding
        stored = b"" if encoding.startswith("utf") else file.content.replace(b"\0", b"")
        return cls(path, list(io.StringIO(file.text, newline="")), separator, encoding, [0], stored)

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
        """Write the file with new cells in the given rows, which ascend. Returns 0: no cell is protected."""
        edits = self._edits(changes)
        if self.stored:
            content = b"".join(self._spliced(edits))
        else:
            content = "".join(new for _, new in edits).encode(self.encoding)
        with replacing(out) as temporary:
            temporary.write_bytes(gzip.compress(content, 6) if out.suffix.lower() == ".gz" else content)
        return 0

    def _edits(self, changes: Iterable[tuple[int, dict[int, Value]]]) -> Iterator[tuple[str, str]]:
        """The whole text in pieces, each as it was and as it is to be."""
        indent, mark = (r"\s", r"\s") if self.separator == " " else (" ", re.escape(self.separator))
        field = re.compile(rf'({indent}*)((?:"(?:[^"]|"")*")?.*?)({mark})', re.DOTALL | re.ASCII)
        done = 0
        for row, cells in changes:
            first, last = self.starts[row : row + 2]
            kept, text = "".join(self.lines[done:first]), "".join(self.lines[first:last])
            body = text.rstrip("\r\n")
            fields = field.findall(body + self.separator)
            for column, (before, old, after) in enumerate(fields):
                kept += before
                if column in cells:
                    yield kept, kept
                    yield old, self._quoted(str(cells[column]), always=old.startswith('"'))
                    kept = after
                else:
                    kept += old + after
            kept = kept.removesuffix(self.separator)
            yield kept, kept
            for column in range(len(fields), max(cells) + 1):  # those that a short row lacks
                yield "", self.separator + self._quoted(str(cells.get(column, "")), always=False)
            yield text[len(body) :], text[len(body) :]
            done = last
        rest = "".join(self.lines[done:])
        yield rest, rest

    def _spliced(self, edits: Iterable[tuple[str, str]]) -> Iterator[bytes]:
        """The file's own bytes for all text that stays.

        Some code pages spell a character in two ways, so encoding it again would harm a misread file.
        """
        stored = io.BytesIO(self.stored)
        for old, new in edits:
            encoded = old.encode(self.encoding)
            own = stored.read(len(encoded))
            if new == old:
                yield own
            else:  # a cell that only gains an apostrophe still holds its old text
                yield new.encode(self.encoding).replace(encoded.strip(b'"'), own.strip(b'"'))
        if stored.read():
            raise InputError(f"{self.path} cannot be written back in {self.encoding}: save it in UTF-8")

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
