"""Runs on disk: one file for each cell of a reproduction, and one for each published experiment."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from rankproof.errors import InputError
from rankproof.io.atomic import write_text
from rankproof.migrations.runs import from_format_1, from_format_2
from rankproof.model.formats import Format, TooNew

from . import registry
from .model import Cell, Run
from .names import PAPERS
from .provenance import fingerprint

FORMAT = 3


@dataclass
class _File:
    runs: list[Run]


_FORMAT = Format("a file of rankproof's runs", FORMAT, _File, {1: from_format_1, 2: from_format_2})


class _Records:
    """The papers' ``records/`` folders, seen as one."""

    def glob(self, pattern: str) -> Iterator[Path]:
        return PAPERS.glob(f"*/records/{pattern}")

    def __truediv__(self, file: str) -> Path:
        """Where an experiment's record is, or will be."""
        owners = (
            paper
            for paper in registry._modules()
            if any(file == f"{experiment.name}.json" for experiment in registry._of_paper(paper))
        )
        return next(self.glob(file), None) or PAPERS / next(owners, "") / "records" / file


RECORDS = _Records()


class DamagedRuns(InputError):
    """A file does not hold runs."""


class Store:
    """A folder of finished runs. A file's name is its run's key, so no other run ever replaces it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.damaged: list[Path] = []
        self.faults: list[str] = []  # what is wrong with each damaged file
        self._runs: dict[str, list[Run]] = {}
        for path in sorted(folder.glob("[!.]*.json")):
            try:
                self.remember(read(path))
            except DamagedRuns as error:
                self.damaged.append(path)
                self.faults.append(str(error))

    def remember(self, runs: Iterable[Run]) -> None:
        """Count these runs as stored, without writing them."""
        for run in runs:
            self._runs.setdefault(run.identity, []).append(run)

    def save(self, run: Run) -> None:
        key = hashlib.sha256(repr((run.identity, run.code, run.inputs, run.device)).encode()).hexdigest()
        write(self.folder / f"{key[:24]}.json", [run])
        self.remember([run])

    def find(self, cell: Cell, *, device: str | None = None, older: bool = False) -> Run | None:
        """The cell's run by today's code; failing that, and if `older`, its latest by any code.

        A cell without `inputs` matches a run on any data, and no `device` matches any device.
        """
        runs = [
            run
            for run in self._runs.get(cell.identity, [])
            if cell.inputs in ("", run.inputs) and device in (None, run.device)
        ]
        current = [run for run in runs if run.code == fingerprint(cell.function_name)]
        return max(current or (runs if older else []), key=lambda run: run.finished, default=None)


def published(name: str) -> list[Run]:
    """The runs of an experiment that ship with the package. There are none if it is unpublished."""
    path = RECORDS / f"{name}.json"
    return read(path) if path.is_file() else []


def write(path: Path, runs: Iterable[Run]) -> None:
    """Write runs atomically, one to a line."""
    lines = ",\n".join(json.dumps(asdict(run), ensure_ascii=False, allow_nan=False) for run in runs)
    write_text(path, f'{{"format": {FORMAT}, "runs": [\n{lines}\n]}}\n')


def read(path: Path) -> list[Run]:
    """The runs in a file of this format or an earlier one. A newer format is refused."""
    try:
        return _FORMAT.read(path).runs
    except TooNew as error:
        raise InputError(f"{error}, or choose another --out") from error
    except InputError as error:
        raise DamagedRuns(str(error)) from error
