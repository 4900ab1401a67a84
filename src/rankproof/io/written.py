"""Tell a single file that rankproof wrote from one of the user's, which it must not replace.

The digest of each such file is kept in the user's cache, so that nothing is added to a folder of data. Losing
the cache only leads to a refusal.
"""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from platformdirs import user_cache_path

from rankproof.errors import InputError
from rankproof.io.atomic import _is_stream, write_text


def require_own(path: Path) -> None:
    """Raise `InputError` if the file holds anything else than what rankproof last wrote there."""
    if not path.is_file() or _is_stream(path) or not path.stat().st_size:
        return
    with suppress(OSError):
        if _record(path).read_bytes() == _digest(path).encode():
            return
    raise InputError(
        f"{path} was not written by rankproof, or was edited since. Move it away or choose another name"
    )


@contextmanager
def writing_own(path: Path) -> Iterator[None]:
    """Let the block write `path`, unless that has become the user's, and remember what it wrote."""
    require_own(path)
    yield
    if not _is_stream(path):
        with suppress(OSError):  # the result is there, whether or not the cache takes a file
            write_text(_record(path), _digest(path))


def _record(path: Path) -> Path:
    return user_cache_path("rankproof") / "written" / hashlib.sha256(os.fsencode(path.resolve())).hexdigest()


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
