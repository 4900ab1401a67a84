"""The files of a manuscript: where they are found, and how many there may be."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path

from ..errors import InputError
from ..io.text import read_text
from .markdown import MAX_NOTEBOOK, from_markdown, from_notebook
from .marks import has_marks
from .tokens import Source, SourcePlace, Stream, Token, Unread

MAX_BYTES = 5_000_000  # of all files together, each counted as often as it is included
MAX_FILES = 1000
MAX_DEPTH = 30
MARKDOWN = (".md", ".markdown", ".mmd", ".qmd", ".rmd")
NOTEBOOK = ".ipynb"


Stamps = dict[Path, tuple[int, int] | None]


def stamp_of(path: Path) -> tuple[int, int] | None:
    """What changes when a file is saved. None if it is not there."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class Missing(Unread):
    """A file cannot be included."""


class Folder:
    """Where a manuscript's files are. An archive is another kind of it."""

    def __init__(self, stamps: Stamps) -> None:
        self.stamps = stamps

    def holds(self, path: Path) -> bool:
        self.stamps.setdefault(path, stamp_of(path))
        return os.path.isfile(path)

    def resolved(self, path: Path) -> Path:
        return path.resolve()

    def size(self, path: Path) -> int:
        return path.stat().st_size

    def text(self, path: Path, max_bytes: int = MAX_BYTES) -> str:
        return read_text(path, max_bytes=max_bytes).text


@dataclass
class SourceFile:
    path: Path
    source: Source
    stream: Stream
    of_package: bool
    ended: bool = False
    preamble_only: bool = False


@dataclass
class Files:
    root: Path
    shown: Callable[[Path], str]
    folder: Folder = field(default_factory=lambda: Folder({}))
    open: list[SourceFile] = field(default_factory=list)
    seen: list[Path] = field(default_factory=list)
    names: list[str] = field(default_factory=list)  # of those, as places have them
    size: int = 0
    noted: dict[Path, Token] = field(default_factory=dict)  # named by a command that is not followed

    def find(self, name: str, *endings: str) -> Path | None:
        """Beside the manuscript, as LaTeX looks, and then beside the files that include it."""
        folders = (self.root, *(file.path.parent for file in reversed(self.open)))
        paths = (folder / (name + ending) for folder in folders for ending in endings)
        return next(filter(self.folder.holds, paths), None)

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
        if (resolved := self.folder.resolved(path)) in chain:
            circle = " → ".join(map(self.shown, [*chain[chain.index(resolved) :], path]))
            raise Missing(f"{command.place}: {command.text} is circular: {circle}")
        if len(chain) >= MAX_DEPTH or len(self.seen) >= MAX_FILES:
            limit = f"{MAX_FILES:,} files, nested {MAX_DEPTH} deep"
            raise InputError(f"{command.place}: the manuscript includes more than its limit of {limit}")

    @contextmanager
    def opened(self, path: Path, text: str | None = None) -> Iterator[SourceFile]:
        lines: list[int] = []
        if text is None:
            text, lines = self._text(path)
        of_package = path.suffix in (".sty", ".cls") or any(file.of_package for file in self.open)
        at_is_letter = of_package or any(file.source.at_is_letter for file in self.open[-1:])
        source = Source(text, SourcePlace(self.shown(path), 1), at_is_letter=at_is_letter, lines=lines)
        self.seen.append(self.folder.resolved(path))
        self.names.append(self.shown(path))
        self.open.append(SourceFile(self.seen[-1], source, Stream(source=source), of_package))
        try:
            yield self.open[-1]
        finally:
            self.open.pop()

    def _text(self, path: Path) -> tuple[str, list[int]]:
        """As LaTeX, with the line in the file of each of its lines, unless they are the same."""
        lines: list[int] = []
        if path.suffix.lower() == NOTEBOOK:
            text, lines = from_notebook(self.folder.text(path, MAX_NOTEBOOK), self.shown(path), MAX_BYTES)
        else:
            self._require_room(self.folder.size(path), path)
            text = self._decoded(path)
        self._require_room(len(text), path)
        self.size += len(text)
        text = from_markdown(text) if path.suffix.lower() in MARKDOWN else text
        return text.replace("\0", ""), lines  # as TeX ignores them

    def _decoded(self, path: Path) -> str:
        try:
            return self.folder.text(path)
        except (InputError, OSError) as error:
            if not self.open:
                raise
            source, why = self.open[-1].source, getattr(error, "strerror", "it is not text")
            place = source.place(source.position)
            raise Missing(f"{place}: {self.shown(path)} cannot be read: {why}") from None

    def _require_room(self, size: int, path: Path) -> None:
        if self.size + size > MAX_BYTES:
            raise InputError(f"with {self.shown(path)}, the manuscript is past its limit of 5 MB")
