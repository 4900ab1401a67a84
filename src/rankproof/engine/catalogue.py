"""Which claims exist, whether they fit together, and which of them a command means."""

import difflib
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from rankproof.typeset.latex import BadLatex, split_math, to_mathml

from ..errors import InputError
from ..model.claims import About
from ..model.paper import Paper
from . import manuscripts
from .loading import PAPERS, load, shown
from .manuscripts import Marked, is_manuscript
from .workers import PAPERS_PRELOAD, Interrupted, Watch, run_jobs

IMPORT_SECONDS = 60.0
_SLOW_IMPORTS = {b"cvxpy": "cvxpy", b"torch": "torch", b"gradient(": "torch", b"torch.optim": "torch._dynamo"}


@dataclass(frozen=True)
class CatalogueEntry:
    about: About
    file: str | None  # what a worker loads to find the claim; None for the two papers
    marked: Marked | None = None  # of a manuscript, which a worker need not load


@dataclass(frozen=True)
class Catalogue:
    entries: dict[str, CatalogueEntry]
    files: list[str]

    def select(self, patterns: Sequence[str]) -> list[str]:
        """Each pattern is an id, or else a prefix, with or without the part before the first dot.

        Without patterns: the claims of the files, or all.
        """
        if not patterns:
            return [id for id, entry in self.entries.items() if entry.file or not self.files]
        chosen = {id for pattern in patterns for id in self._matches(pattern)}
        return [id for id in self.entries if id in chosen]

    def with_uses(self, ids: Iterable[str]) -> list[CatalogueEntry]:
        """These claims and all on which they rest: a verdict depends on theirs."""
        needed, pending = set(), list(ids)
        while pending:
            if (id := pending.pop()) not in needed:
                needed.add(id)
                pending += self.entries[id].about.uses
        return [entry for id, entry in self.entries.items() if id in needed]

    def _matches(self, pattern: str) -> list[str]:
        names = {id: (id, id.partition(".")[2]) for id in self.entries}
        exact = [id for id in names if pattern in names[id]]
        found = exact or [id for id in names if any(name.startswith(pattern) for name in names[id])]
        if not found and os.path.isfile(pattern):
            raise InputError(
                f"{pattern} is neither a claims file (.py) nor a manuscript in LaTeX (.tex). "
                "`rankproof audit` also reads Markdown, notebooks and archives"
            )
        if not found and set(pattern) & set("\\=<>"):
            raise InputError(f"“{pattern}” is not an id. For a formula, use `rankproof check`")
        if not found:
            raise InputError(f"no claim has the id {pattern!r}. {self.suggest(pattern)}")
        return found

    def suggest(self, unknown: str) -> str:
        spellings = {name.lower(): id for id in self.entries for name in (id.partition(".")[2], id)}
        close = difflib.get_close_matches(unknown.lower(), spellings, n=6, cutoff=0.5)
        nearest = list(dict.fromkeys(spellings[name] for name in close))[:3]
        return f"Nearest: {', '.join(nearest)}" if nearest else "`rankproof list` shows them all"


def split_targets(targets: Sequence[str]) -> tuple[list[str], list[str]]:
    """The claims files and manuscripts among a command's arguments, and the ids."""
    files = [target for target in targets if target.endswith(".py") or is_manuscript(target) or "/" in target]
    return files, [target for target in targets if target not in files]


def build_catalogue(
    files: Sequence[str] = (),
    patterns: Sequence[str] = (),
    *,
    papers: Callable[[], list[CatalogueEntry]] | None = None,
) -> Catalogue:
    """Read the files in workers. The papers' claims are added if there are no files, or if they are named.

    `papers` gives those in place of loading them.
    """
    for file in files:
        if not Path(file).is_file():
            raise InputError(f"{file} is not a file")
    paths = {manuscripts.located(f) if is_manuscript(f) else Path(f).resolve(): None for f in files}
    entries = [
        entry for path in paths for entry in (displays(path) if is_manuscript(path) else _read(str(path)))
    ]
    named = {*patterns, *(id for e in entries for id in (*e.about.uses, e.about.repair or ""))}
    if not paths or any(id.partition(".")[0] in PAPERS for id in named - {e.about.id for e in entries}):
        entries = (papers() if papers else _read(None)) + entries
    catalogue = Catalogue({}, [manuscripts.named(path) for path in paths])
    for entry in entries:
        if first := catalogue.entries.get(entry.about.id):
            if first.about == entry.about and first.file != entry.file:
                continue  # one file imports it from the other
            raise _fault(entry.about, f"duplicate id; it is first declared at {first.about.location}")
        catalogue.entries[entry.about.id] = entry
    _check_links(catalogue)
    _check_papers(catalogue)
    return catalogue


def displays(path: Path, text: str | None = None, seconds: float | None = None) -> list[CatalogueEntry]:
    """The claims of a manuscript. `text` stands for a file that is yet to be written."""
    return [
        CatalogueEntry(about, str(path), marked) for about, marked in manuscripts.read(path, text, seconds)
    ]


def _read(file: str | None) -> list[CatalogueEntry]:
    ((_, statements),) = run_jobs(_statements, [(file,)], preload=_libraries_of(file))
    if not statements:
        raise InputError(f"{shown(file or '')} declares no claims: decorate a function with @claim(...)")
    return [CatalogueEntry(about, file) for about in statements]


def _libraries_of(file: str | None) -> list[str]:
    """The slow imports that a file's claims will need. A wrong guess costs only time."""
    source = Path(file).read_bytes() if file else b""
    if file is None or any(f'"{paper}.'.encode() in source for paper in PAPERS):
        return [PAPERS_PRELOAD]
    return [module for word, module in _SLOW_IMPORTS.items() if word in source]


def _statements(watch: Watch, file: str | None) -> list[About]:
    try:
        watch.begin("import", IMPORT_SECONDS)
    except Interrupted as error:
        raise InputError(f"{shown(file or 'rankproof.papers')}:1: importing it {error}") from None
    statements = [replace(claim.about, file=shown(claim.about.file)) for claim in load(file)]
    for about in statements:
        prose = f"{about.title}\n{about.hypotheses}\n{about.explanation}"
        prose += "\n".join(["", about.paper.notation, *about.paper.caveats]) if about.paper else ""
        for formula in (about.statement, *(piece for is_math, piece in split_math(prose) if is_math)):
            try:
                to_mathml(formula)
            except BadLatex as error:
                raise _fault(about, f"bad LaTeX in “{formula}”: {error}") from error
    return statements


def _check_links(catalogue: Catalogue) -> None:
    statements = {id: entry.about for id, entry in catalogue.entries.items()}
    for about in statements.values():
        links = [("uses", id) for id in about.uses]
        if about.repair:
            links.append(("repair", about.repair))
        for keyword, id in links:
            if id not in statements:
                raise _fault(about, f"{keyword}= names the unknown claim {id!r}. {catalogue.suggest(id)}")
    try:
        TopologicalSorter({id: about.uses for id, about in statements.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        raise _fault(statements[cycle[0]], f"uses= is circular: {' → '.join(cycle)}") from error


def _check_papers(catalogue: Catalogue) -> None:
    papers: dict[str, Paper] = {}
    for about in (entry.about for entry in catalogue.entries.values()):
        if about.paper and papers.setdefault(about.paper.id, about.paper) != about.paper:
            raise _fault(about, f"two different papers have the id {about.paper.id!r}: give one another id=")


def _fault(about: About, problem: str) -> InputError:
    return InputError(f"{about.location}: claim {about.id!r}: {problem}")
