"""``rankproof audit``."""

import atexit
import gc
import hashlib
import os
import sys
from enum import StrEnum
from pathlib import Path
from time import sleep, strftime
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from ..errors import InputError
from .common import DEFAULT_OUT, job_count, progress_bar, stderr, stdout

if TYPE_CHECKING:
    from ..audit_report.review import Review
    from ..manuscripts.blocks import Outline
    from ..manuscripts.files import Stamps

OUTPUTS = ("audit.json", "index.html")
MAX_WARNINGS = 10  # in the terminal
POLL = 0.2  # seconds


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    SARIF = "sarif"


def audit(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            readable=False,
            help="LaTeX, Markdown, a notebook, or their archive. It is data, and is never run.",
        ),
    ],
    only: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Judge the steps of this included file, in the context of all."),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Folder for index.html and audit.json.")
    ] = DEFAULT_OUT,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Steps judged at a time.", show_default="one a core, at most 8")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Audit again on each save, until Ctrl-C.")] = False,
    format: Annotated[Format, typer.Option(help="What to print.")] = Format.TEXT,
) -> None:
    """Find the wrong steps of a manuscript, and say what to write. Exits with 1 if a step is suspect."""
    command = _Command(file, only, out, job_count(jobs), format)
    atexit.register(gc.freeze)  # or Python would search all trees for garbage before it ends
    raise typer.Exit(command.watch() if watch else command.run({}))


class _Command:
    def __init__(self, file: Path, only: str | None, out: Path, jobs: int, format: Format) -> None:
        self.file, self.only, self.out, self.jobs, self.format = file, only, out, jobs, format

    def run(self, stamps: "Stamps") -> int:
        """Gives the exit code. `stamps` gains the files that were looked for."""
        from ..io.outputs import require_writable, write_outputs
        from ..manuscripts.outline import read_outline

        require_writable(self.out, OUTPUTS)
        with progress_bar() as progress:
            task = progress.add_task("Reading", total=None)
            outline = read_outline(self.file, stamps, self._cache("text"))
            only = self._included(outline)

            from .. import auditing
            from ..audit_report.data import as_json
            from ..audit_report.page import as_page
            from ..audit_report.review import Review

            def advance(done: int, total: int) -> None:
                progress.update(task, description="Auditing", completed=done, total=total)

            found = auditing.audit(
                outline, only=only, jobs=self.jobs, cache=self._cache("steps"), progress=advance
            )
        review = Review(outline, found, only)
        files = {"audit.json": as_json(review)}
        self._print(review, files["audit.json"])
        with stderr.status("Writing the page"):
            write_outputs(self.out, files | {"index.html": as_page(review, self._cache("formulas"))})
        stderr.print(f"Page: {self.out / 'index.html'}")
        (stdout if self.format is Format.TEXT else stderr).print(review.summary, style="bold")
        return 1 if review.alarms else 0

    def watch(self) -> int:
        """Gives the exit code of the last audit. A manuscript that is broken for a while ends nothing."""
        code, is_first = 2, True
        try:
            while True:
                stamps: Stamps = {}
                try:
                    code = self.run(stamps)
                except InputError as error:
                    if is_first:
                        raise
                    stderr.print(f"error: {error}", style="red")
                    code = 2
                    stamps.setdefault(self.file, _stamps_now({self.file: None})[self.file])
                stderr.print("Waiting for a save. Ctrl-C ends this.", style="dim")
                _wait_for_a_save(stamps)
                is_first = False
                stderr.rule(strftime("%H:%M:%S"), style="dim")
        except KeyboardInterrupt:
            return code

    def _print(self, review: "Review", as_json: str) -> None:
        from ..audit_report import data, lines
        from ..audit_report.review import printable

        def path(name: str) -> str:
            return self._path(review.outline, name)

        problems = review.outline.problems
        for problem in problems[:MAX_WARNINGS]:
            place = f"{path(problem.place.file)}:{problem.place.line}"
            stderr.print(printable(f"not read, at {place}: {problem.message}"), style="yellow")
        if rest := problems[MAX_WARNINGS:]:
            stderr.print(f"not read: {len(rest):,} more places, which the page lists", style="yellow")
        if self.format is Format.TEXT:
            for entry in review.alarms:
                stdout.print(printable(lines.headline(entry, path)), style="bold red")
                for label, repair in lines.repairs(entry):
                    text = Text(printable(repair.latex))
                    text.stylize("bold green", repair.start, repair.end)
                    stdout.print(f"  {label}:", text)
                    if repair.dropped:
                        stdout.print(printable(f"    which drops {repair.dropped}"), style="green")
                stdout.print(printable("".join(f"  {line}\n" for line in lines.grounds(entry))))
        else:
            sarif = self.format is Format.SARIF
            sys.stdout.write(
                data.as_sarif(review, lambda name: _within_cwd(path(name)) or name) if sarif else as_json
            )
            sys.stdout.flush()

    def _path(self, outline: "Outline", name: str) -> str:
        """From the working folder, so that an editor finds it."""
        return name if outline.is_packed else os.path.normpath(self.file.parent / name)

    def _included(self, outline: "Outline") -> str | None:
        """The outline's name for the file of --only, which may be given from here or from the main file."""
        if self.only is None:
            return None
        for given in (self.only, f"{self.only}.tex"):
            for name in outline.files:
                is_same = os.path.realpath(self._path(outline, name)) == os.path.realpath(given)
                if is_same or os.path.normpath(given) == os.path.normpath(name):
                    return name
        raise InputError(f"--only names {self.only}, which {outline.files[0]} does not include")

    def _cache(self, kind: str) -> Path:
        """It is the user's own, and not beside the manuscript, whose author could then forge a verdict."""
        from platformdirs import user_cache_path

        name = hashlib.sha256(os.fsencode(os.path.realpath(self.file))).hexdigest()[:16]
        return user_cache_path("rankproof") / "audits" / f"{name}-{kind}.json"


def _within_cwd(path: str) -> str | None:
    """The relative path of a file below the working folder."""
    whole = Path(path).resolve()
    return whole.relative_to(Path.cwd()).as_posix() if whole.is_relative_to(Path.cwd()) else None


def _stamps_now(stamps: "Stamps") -> "Stamps":
    from ..manuscripts.files import stamp_of

    return {path: stamp_of(path) for path in stamps}


def _wait_for_a_save(stamps: "Stamps") -> None:
    """Until a file has changed, and then until all are at rest: an editor may save in several moves."""
    while (now := _stamps_now(stamps)) == stamps:
        sleep(POLL)
    while now != stamps:
        sleep(POLL)
        stamps, now = now, _stamps_now(now)
