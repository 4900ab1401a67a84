"""The files of a manuscript: where they are found, and how many there may be."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path

from ..errors import InputError
from ..io.text import read_text
from .marks import has_marks
from .tokens import Source, SourcePlace, Stream, Token

MAX_BYTES = 5_000_000  # of all files together, each counted as often as it is included
MAX_FILES = 1000
MAX_DEPTH = 30


@dataclass
class SourceFile:
    path: Path
    source: Source
    stream: Stream
    of_package: bool
    inline: bool = False  # between single dollars
    ended: bool = False
    preamble_only: bool = False


@dataclass
class Files:
    root: Path
    shown: Callable[[Path], str]
    open: list[SourceFile] = field(default_factory=list)
    seen: list[Path] = field(default_factory=list)
    size: int = 0
    noted: dict[Path, Token] = field(default_factory=dict)  # named by a command that is not followed

    def find(self, name: str, *endings: str) -> Path | None:
        """Beside the manuscript, as LaTeX looks, and then beside the files that include it."""
        folders = (self.root, *(file.path.parent for file in reversed(self.open)))
        paths = (folder / (name + ending) for folder in folders for ending in endings)
        return next(filter(os.path.isfile, paths), None)

    def note(self, command: Token, arguments: list[str]) -> None:
        for name in (*arguments, *(f"{folder}/{name}" for folder, name in pairwise(arguments))):
            if path := self.find(name.removesuffix(".tex"), ".tex"):
                self.noted.setdefault(path.resolve(), command)

    def note_all(self, command: Token) -> None:
        """For a command that may include any file."""
        for pattern in ("*.tex", "*/*.tex", "*/*/*.tex"):
            for path in filter(os.path.isfile, islice(self.root.glob(pattern), MAX_FILES)):
                self.noted.setdefault(path.resolve(), command)

    def require_read(self) -> None:
        for path, command in self.noted.items():
            if path not in self.seen and has_marks(read_text(path, max_bytes=MAX_BYTES).text):
                raise InputError(
                    f"{command.place}: {command.text} is not followed, so the marks in {self.shown(path)} "
                    r"would go unchecked. Include that file with \input"
                )

    def admit(self, command: Token, path: Path) -> None:
        chain = [file.path for file in self.open]
        if path.resolve() in chain:
            circle = " → ".join(map(self.shown, [*chain[chain.index(path.resolve()) :], path]))
            raise InputError(f"{command.place}: {command.text} is circular: {circle}")
        if len(chain) >= MAX_DEPTH or len(self.seen) >= MAX_FILES:
            limit = f"{MAX_FILES:,} files, nested {MAX_DEPTH} deep"
            raise InputError(f"{command.place}: the manuscript includes more than its limit of {limit}")

    @contextmanager
    def opened(self, path: Path, text: str | None = None) -> Iterator[SourceFile]:
        if text is None:
            self.size += path.stat().st_size
            if self.size > MAX_BYTES:
                raise InputError(f"with {self.shown(path)}, the manuscript is past its limit of 5 MB")
            text = read_text(path, max_bytes=MAX_BYTES).text.replace("\0", "")  # as TeX ignores them
        of_package = path.suffix in (".sty", ".cls") or any(file.of_package for file in self.open)
        at_is_letter = of_package or any(file.source.at_is_letter for file in self.open[-1:])
        source = Source(text, SourcePlace(self.shown(path), 1), at_is_letter=at_is_letter)
        self.open.append(SourceFile(path.resolve(), source, Stream(source=source), of_package))
        self.seen.append(path.resolve())
        try:
            yield self.open[-1]
        finally:
            self.open.pop()
