"""Read a stored JSON format: check its version, bring an older one up to date, and validate it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, TypeVar

from ..errors import InputError

T = TypeVar("T")
Stored = dict[str, Any]


@dataclass(frozen=True)
class Format(Generic[T]):
    """A JSON object whose key "format" holds its version.

    >>> sizes = Format("a list of sizes", 2, dict[str, list[int]], {1: lambda old: {"sizes": [old["size"]]}})
    >>> sizes.parse('{"format": 1, "size": 3}', "old.json")
    {'sizes': [3]}

    Args:
        name: What error messages call such a file.
        version: The version that this release writes.
        shape: The type that pydantic makes of the other keys, such as a dataclass or a TypedDict.
        migrations: For each earlier version, the function that turns it into the next.
    """

    name: str
    version: int
    shape: type[T]
    migrations: Mapping[int, Callable[[Stored], Stored]] = field(default_factory=dict)

    def read(self, path: Path) -> T:
        return self.parse(path.read_bytes(), path)

    def parse(self, text: str | bytes, source: Path | str) -> T:
        """Raises `InputError`, which names `source` and the field at fault."""
        from pydantic import ValidationError

        try:
            return self._adapter.validate_python(self._current(json.loads(text), source))
        except TooNew:
            raise
        except ValidationError as error:
            first = error.errors()[0]
            cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".removeprefix(": ")
        except KeyError as error:
            cause = f"it lacks {error}"
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
            cause = str(error)
        raise InputError(f"{source} is not {self.name}, or is damaged ({cause})")

    def _current(self, stored: Any, source: Path | str) -> Stored:
        version = stored.pop("format", None) if isinstance(stored, dict) else None
        if type(version) is not int or version < min(self.migrations, default=self.version):
            raise ValueError("it states no known format")
        if version > self.version:
            raise TooNew(
                f"{source} has format {version}, and this release reads {self.version}. Upgrade rankproof"
            )
        for earlier in range(version, self.version):
            stored = self.migrations[earlier](stored)
        return stored

    @cached_property
    def _adapter(self) -> Any:
        from pydantic import TypeAdapter

        return TypeAdapter(self.shape)


class TooNew(InputError):
    """A later release wrote the file."""
