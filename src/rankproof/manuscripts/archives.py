"""The sources that Overleaf and arXiv give as one file. They are read in memory, and never unpacked."""

import gzip
import io
import os
import re
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, cast

from ..errors import InputError
from ..io.text import read_text
from .files import MARKDOWN, MAX_BYTES, NOTEBOOK, Folder

MAX_UNPACKED = 1_000_000_000  # bytes of a tar archive, which is read through; a zip's figures are not read
MAX_TEXT = 50_000_000
MAX_MEMBERS = 20_000

_ZIP, _GZIP = b"PK", b"\x1f\x8b"
_TEXT = (
    ".tex",
    ".ltx",
    ".sty",
    ".cls",
    ".clo",
    ".def",
    ".cfg",
    ".tikz",
    ".txt",
    ".inc",
    "",
    NOTEBOOK,
    *MARKDOWN,
)
_README = "00README"
_USUAL = ("main", "ms", "paper", "thesis", "manuscript")
_CLASS = re.compile(
    rb"(?m)^[^%\n]{0,200}?\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\])?\s*\{([^{}]{0,200})\}"
)
_INCLUDED = re.compile(rb"\\(?:input|include|subfile)\s*\{([^{}]{1,200})\}")
_ERRORS = (
    zipfile.BadZipFile,
    tarfile.TarError,
    zlib.error,
    EOFError,
    OSError,
    NotImplementedError,
    ValueError,
)

_Listed = tuple[str, int, Callable[[], IO[bytes] | None]]


@dataclass
class _Member:
    """As much of a path as reading a text needs."""

    name: str
    content: bytes

    def __str__(self) -> str:
        return self.name

    @property
    def st_size(self) -> int:
        return len(self.content)

    def stat(self) -> "_Member":
        return self

    def open(self, mode: str) -> IO[bytes]:
        return io.BufferedReader(io.BytesIO(self.content))


def is_archive(path: Path) -> bool:
    """By its first bytes, as arXiv's sources often have no ending."""
    with path.open("rb") as file:
        start = file.read(512)
    is_zip = start[:4] in (_ZIP + b"\3\4", _ZIP + b"\5\6")
    return is_zip or start.startswith(_GZIP) or start[257:262] == b"ustar"


class Archive(Folder):
    """Its files seem to lie in a folder of the archive's own name. Nothing outside it is found."""

    def __init__(self, path: Path) -> None:
        super().__init__({})
        self.path, self.members, self.sizes = path, dict[Path, bytes](), dict[Path, int]()
        self._spellings: dict[str, Path] = {}
        try:
            self._load()
        except InputError:
            raise
        except RuntimeError:
            raise InputError(f"{path.name} needs a password: unpack it first") from None
        except _ERRORS as error:
            raise InputError(f"{path.name} is a damaged archive: {error}") from None

    def _load(self) -> None:
        held = 0
        for count, (name, size, opened) in enumerate(_listed(self.path), 1):
            if count > MAX_MEMBERS:
                raise InputError(f"{self.path.name} holds more files than the limit of {MAX_MEMBERS:,}")
            path = self.resolved(self.path / name.replace("\\", "/").lstrip("/"))
            is_text = path.suffix.lower() in _TEXT or path.stem == _README
            if not is_text or path.name.startswith(".") or not path.parent.is_relative_to(self.path):
                continue
            self.sizes[path] = size
            if size <= MAX_BYTES and (file := opened()):
                self.members[path] = file.read(MAX_BYTES + 1)
                if (held := held + len(self.members[path])) > MAX_TEXT:
                    raise InputError(
                        f"{self.path.name} holds more text than the limit of {MAX_TEXT // 10**6} MB"
                    )
        self._spellings = {_folded(path): path for path in self.sizes}

    def holds(self, path: Path) -> bool:
        return self.resolved(path) in self.sizes

    def resolved(self, path: Path) -> Path:
        """As on a Mac, a name may differ from its file's in case, or in how an accent is encoded."""
        path = Path(os.path.normpath(path))
        return path if path in self.sizes else self._spellings.get(_folded(path), path)

    def size(self, path: Path) -> int:
        return self.sizes[self.resolved(path)]

    def text(self, path: Path, max_bytes: int = MAX_BYTES) -> str:
        path = self.resolved(path)
        if path not in self.members:
            raise InputError(f"{path.name} is past the limit of 5 MB for a file in an archive")
        return read_text(cast(Path, _Member(path.name, self.members[path])), max_bytes=max_bytes).text

    def main_files(self) -> list[Path]:
        """The files that start a document, the likeliest first."""
        classes = {
            path: _CLASS.search(text)
            for path, text in self.members.items()
            if path.suffix in (".tex", ".ltx")
        }
        found = [
            path for path, name in classes.items() if name and name[1] not in (b"subfiles", b"standalone")
        ]
        found = (
            found
            or list(classes)
            or [path for path in self.members if path.suffix.lower() in (NOTEBOOK, *MARKDOWN)]
        )
        found = found or [path for path in self.sizes if path.suffix == ".tex"][:1]  # it is past the limit
        named = self._named()
        return sorted(
            found,
            key=lambda path: (
                path.name not in named,
                len(path.parts),
                path.stem.lower() not in _USUAL,
                -self._bulk(path),
                path,
            ),
        )

    def _named(self) -> set[str]:
        """The main files according to arXiv's own note."""
        found: set[str] = set()
        for path, content in self.members.items():
            if path.stem == _README:
                text = content.decode(errors="replace")
                found.update(re.findall(r"(\S+)[ \t]+toplevelfile", text))
                for entry in re.findall(r"\{[^{}]*\}", text):
                    if '"toplevel"' in entry:
                        found.update(re.findall(r'"filename"\s*:\s*"([^"]*)"', entry))
        return {Path(name).name for name in found}

    def _bulk(self, path: Path) -> int:
        names = (
            name.decode(errors="replace").removesuffix(".tex")
            for name in _INCLUDED.findall(self.members.get(path, b""))
        )
        return self.sizes[path] + sum(
            self.sizes.get(self.resolved(path.parent / f"{name}.tex"), 0) for name in names
        )


def _folded(path: Path) -> str:
    return unicodedata.normalize("NFC", str(path)).casefold()


def _listed(path: Path) -> Iterator[_Listed]:
    with path.open("rb") as file:
        start = file.peek(2)[:2]
        if start == _ZIP:
            with zipfile.ZipFile(file) as archive:
                members = (member for member in archive.infolist() if not member.is_dir())
                yield from (
                    (member.filename, member.file_size, partial(archive.open, member)) for member in members
                )
            return
        stream = cast(IO[bytes], gzip.GzipFile(fileobj=file)) if start == _GZIP else file
        head = stream.read(512)
        stream.seek(0)
        if head[257:262] == b"ustar":
            yield from _in_tar(stream, path)
        else:  # arXiv gives a paper of one file so
            content, name = stream.read(MAX_BYTES + 1), path.name.removesuffix(".gz")
            if len(content) > MAX_BYTES:
                raise InputError(f"{path.name} unpacks to more than the limit of 5 MB")
            is_named = name.lower().endswith((".tex", NOTEBOOK, *MARKDOWN))
            yield name if is_named else f"{name}.tex", len(content), partial(io.BytesIO, content)


def _in_tar(stream: IO[bytes], path: Path) -> Iterator[_Listed]:
    """Links are not followed."""
    with tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in archive:
            if member.offset_data + member.size > MAX_UNPACKED:
                raise InputError(
                    f"{path.name} unpacks to more than the limit of {MAX_UNPACKED // 10**6:,} MB"
                )
            size = member.size if member.isfile() else 0
            yield member.name if member.isfile() else ".", size, partial(archive.extractfile, member)
