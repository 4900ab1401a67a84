"""Read a whole manuscript: LaTeX with its includes, Markdown, a notebook, or an archive of one."""

import os
from pathlib import Path

from ..errors import InputError
from . import prelude
from .archives import Archive, is_archive
from .blocks import Outline
from .document import DocumentReader
from .files import MARKDOWN, NOTEBOOK, Files, Folder, Stamps, stamp_of
from .macros import Macros
from .memory import Memory
from .tokens import SourcePlace
from .writer import Writer


def read_outline(path: str | Path, stamps: Stamps | None = None, cache: Path | None = None) -> Outline:
    """A file in an archive is named as if that were a folder: ``sources.zip/supplement.tex``.

    `stamps` gains the files on which the outline depends, as they were when they were looked for.
    `cache` is a file that keeps what was read for the next time.
    """
    try:
        return _read(*_located(Path(path), {} if stamps is None else stamps), cache)
    except OSError as error:
        raise InputError(f"{error.filename or path} cannot be read: {error.strerror}") from None


def _located(path: Path, stamps: Stamps) -> tuple[Folder, Path, list[Path]]:
    """Where the files are, the main one, and the other documents that might have been meant."""
    file = next((each for each in (path, *path.parents) if os.path.isfile(each)), None)
    stamps[file or path] = stamp_of(file or path)
    if os.path.isdir(path):
        raise InputError(f"{path} is a folder: name the manuscript's main file")
    packed = file is not None and is_archive(file)
    if file is None or (file != path and not packed):
        raise InputError(f"{path}: there is no such file")
    if not packed:
        if path.suffix.lower() in (".pdf", ".docx", ".doc", ".odt"):
            raise InputError(f"{path} is no source: name its LaTeX or Markdown, or their archive")
        return Folder(stamps), path.parent.resolve() / path.name, []
    archive = Archive(file.resolve())
    if file != path and archive.holds(inner := archive.path / path.relative_to(file)):
        return archive, inner, []
    if file != path:
        raise InputError(f"{file} holds no {path.relative_to(file)}")
    if not (found := archive.main_files()):
        raise InputError(f"{path} holds no LaTeX, Markdown or notebook")
    return archive, found[0], found[1:]


def _read(folder: Folder, main: Path, others: list[Path], cache: Path | None) -> Outline:
    def shown(path: Path) -> str:
        return Path(os.path.relpath(path, main.parent)).as_posix()

    macros, is_markdown = Macros(), main.suffix.lower() in (NOTEBOOK, *MARKDOWN)
    writer = Writer(macros, Memory(macros, cache), is_scoped=not is_markdown)
    reader = DocumentReader(Files(main.parent, shown, folder), macros, writer)
    if is_markdown:
        reader.predefine(prelude.MARKDOWN)
    if others and isinstance(folder, Archive):
        other = others[0].relative_to(folder.path.parent).as_posix()
        writer.report(
            f"the archive holds other documents too. To read one, name it, as in {other}",
            SourcePlace(main.name, 1),
        )
    if not folder.size(main):
        raise InputError(f"{main.name} is empty")
    reader.read_all(main)
    writer.memory.kept.save()
    files = tuple(dict.fromkeys(reader.files.names))
    problems = tuple(writer.problems.values())
    title, is_packed = reader.title or main.name, isinstance(folder, Archive)
    return Outline(title, files, tuple(writer.blocks), problems, is_packed)
