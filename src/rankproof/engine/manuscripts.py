"""The marked displays of a manuscript as claims."""

import os
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..model.claims import About, Claim
from .loading import shown

if TYPE_CHECKING:
    from ..checks.base import Check
    from ..manuscripts.displays import Display
    from ..theory.notation import Statement

STATEMENT = "statement.tex"  # what `rankproof check --out` writes
TIMEOUT = 180.0  # a chain is searched again, up to its first wrong link
_UNREAD = r"\text{This display could not be read.}"


@dataclass(frozen=True)
class Marked:
    """All that a worker needs to check a display, so that the manuscript is read only once."""

    display: "Display"
    seconds: float | None = None

    def claim(self, about: About) -> Claim:
        statement, problem = self._read()

        def checks() -> Iterator["Check"]:
            from ..checks.displays import Displayed, UnreadDisplay

            display = self.display
            check = (
                Displayed(statement, display, self.seconds) if statement else UnreadDisplay(problem, display)
            )
            check.file, check.line = display.place
            yield check

        if statement:
            about = replace(about, statement=statement.latex, hypotheses=statement.conditions, formal=True)
        return Claim(about, checks, statement=statement)

    @property
    def problem(self) -> str:
        return self._read()[1]

    def _read(self) -> tuple["Statement | None", str]:
        from ..theory.notation import Statement

        display = self.display
        try:
            return (
                (None, display.problem)
                if display.problem
                else (Statement(display.formula, display.given), "")
            )
        except Exception as error:  # whatever it is, the other displays still run
            cause = str(error) if isinstance(error, ValueError) else repr(error)
            return None, f"{display.place}: {cause}"


def is_manuscript(file: str | Path) -> bool:
    """By the name that was given, so that no link makes a manuscript of code or code of a manuscript."""
    return str(file).lower().endswith(".tex")


def located(file: str | Path) -> Path:
    return Path(file).parent.resolve() / Path(file).name


def named(path: Path) -> str:
    return Path(shown(path.parent), path.name).as_posix()


def starting_folder(files: Sequence[str | Path], out: Path) -> Path:
    """The folder from which a report names these files.

    That is the working folder, unless the way from there would spell out a manuscript's full path.
    """
    here, folders = Path.cwd(), [located(file).parent for file in files]
    if not files or not all(map(is_manuscript, files)):  # code may depend on where it is run
        return here
    if _shared([here, *folders]):
        return here
    return _shared([out.resolve(), *folders]) or _shared(folders) or here


def _shared(folders: list[Path]) -> Path | None:
    """The deepest folder that holds them all, if that is not the root."""
    above = (folders[0], *folders[0].parents)[:-1]
    return next((top for top in above if all(each.is_relative_to(top) for each in folders)), None)


def read(path: Path, text: str | None = None, seconds: float | None = None) -> list[tuple[About, Marked]]:
    from ..manuscripts.document import read_manuscript

    found: dict[str, tuple[About, Marked]] = {}
    for display in read_manuscript(path, named, text):
        file, line = display.place
        id = stem = _as_id(display.label) or f"{_as_id(Path(file).stem) or 'display'}:{line}"
        for count in range(2, len(found) + 2):
            id = f"{stem}-{count}" if id in found else id
        marked = Marked(display, seconds)
        about = About(id, _UNREAD, source=display.title, timeout=TIMEOUT, file=file, line=line)
        found[id] = marked.claim(about).about, marked
    if not found:
        raise InputError(
            f"{named(path)} marks no display: put the comment “% rankproof:” above one, "
            "or use `rankproof audit`, which needs no marks"
        )
    return list(found.values())


def of_results(results: Path, files: list[str]) -> list[str]:
    """The manuscripts that a run names: from here, or from the folder in which the run may have been made."""
    paths = []
    for file in filter(is_manuscript, files):
        beside = [results.parent / STATEMENT] if Path(file).name == STATEMENT else []
        places = [*beside, Path(file), *(folder / file for folder in results.resolve().parents)]
        if not (path := next(filter(os.path.isfile, places), None)):
            raise InputError(f"the results are of {file}, which is not here: name it with --claims")
        paths.append(str(path))
    return paths


def as_manuscript(statement: "Statement") -> str:
    """A document that is read as this statement."""
    marks = "".join(f"% rankproof: {line}\n" for line in statement.given) or "% rankproof:\n"
    rows = statement.latex.replace(r", \quad ", ", \\\\\n  ")
    return (
        "\\documentclass{article}\n\\usepackage{amsmath, amssymb}\n\\begin{document}\n"
        f"{marks}\\begin{{gather}}\\label{{statement}}\n  {rows}\n\\end{{gather}}\n\\end{{document}}\n"
    )


def _as_id(label: str) -> str:
    plain = re.sub(r"[\u0300-\u036f]", "", unicodedata.normalize("NFKD", label))
    return re.sub(r"[^A-Za-z0-9.:_-]+", "-", plain).lstrip(".:_-").rstrip("-")[:100]
