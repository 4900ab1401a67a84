"""A file of values that are slow to work out, and that the next run will mostly ask for again."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from importlib import resources
from itertools import islice
from pathlib import Path
from typing import Any

from .io.atomic import write_text

SPARE = 5000  # values that are kept although this run did not ask for them


class Kept:
    """The values are JSON. A file that is missing, damaged, or made by other code of `packages` is empty."""

    def __init__(self, path: Path | None, packages: Iterable[str]) -> None:
        self._path, self._code = path, _digest(packages) if path else ""
        self._used: dict[str, Any] = {}
        self._stored: dict[str, Any] = {}
        with suppress(OSError, ValueError, LookupError, TypeError):
            if path:
                self._stored = dict(json.loads(path.read_bytes())[self._code])

    def get(self, key: str) -> Any:
        """None if it is not there."""
        if key not in self._used and key in self._stored:
            self._used[key] = self._stored[key]
        return self._used.get(key)

    def put(self, key: str, value: object) -> None:
        self._used[key] = value

    def save(self) -> None:
        """A run is whole without it, so a failure to write is none."""
        if self._path and not self._used.keys() <= self._stored.keys():
            kept = dict(islice((self._used | self._stored).items(), len(self._used) + SPARE))
            with suppress(OSError):
                write_text(self._path, json.dumps({self._code: kept}))


def _digest(packages: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for package in packages:
        for file in sorted(resources.files(package).iterdir(), key=str):
            digest.update(file.read_bytes() if file.name.endswith(".py") else b"")
    return digest.hexdigest()[:16]
