"""Runs on disk: one file for each cell of a reproduction, and one for each published experiment."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rankproof.errors import InputError
from rankproof.io.atomic import write_text

from .model import Cell, Run
from .provenance import fingerprint

FORMAT = 1
RECORDS = Path(__file__).parent / "records"


class DamagedRuns(InputError):
    """A file does not hold runs."""


class Store:
    """A folder of finished runs. A file's name is its run's key, so no other run ever replaces it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.damaged: list[Path] = []
        self._runs: dict[str, list[Run]] = {}
        for path in sorted(folder.glob("[!.]*.json")):
            try:
                for run in read(path):
                    self._runs.setdefault(run.identity, []).append(run)
            except DamagedRuns:
                self.damaged.append(path)

    def save(self, run: Run) -> None:
        key = hashlib.sha256(repr((run.identity, run.code, run.inputs, run.device)).encode()).hexdigest()
        write(self.folder / f"{key[:24]}.json", [run])
        self._runs.setdefault(run.identity, []).append(run)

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
    """The runs in a file. A newer format is refused."""
    try:
        content: Any = json.loads(path.read_bytes())
        if content["format"] <= FORMAT:
            return [Run(**fields) for fields in content["runs"]]
    except (ValueError, KeyError, TypeError) as error:
        raise DamagedRuns(f"{path} does not hold rankproof's runs: {error}") from error
    raise InputError(
        f"{path} has format {content['format']}, and this rankproof reads up to format {FORMAT}: "
        "upgrade it, or choose another --out"
    )
