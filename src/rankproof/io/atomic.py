"""Write a file whole or not at all."""

import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from rankproof.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path with the same suffix, which takes the place of `path` if the block succeeds.

    A file keeps its mode and owner, and a symbolic link its target. What a renaming would cut off, such as a
    pipe or a hard link, gets the finished content copied into it.
    """
    if _is_stream(path) or (path.is_file() and path.stat().st_nlink > 1):
        with tempfile.TemporaryDirectory() as folder:
            yield (temporary := Path(folder, f"content{path.suffix}"))
            with temporary.open("rb") as source, path.open("ab" if _is_stream(path) else "wb") as sink:
                shutil.copyfileobj(source, sink)
        return
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = target.with_name(f".{uuid.uuid4().hex}{path.suffix}")
    try:
        if old := target.is_file() and target.stat():
            temporary.touch(0o600)
        yield temporary
        if old:
            with suppress(AttributeError, OSError):  # not on Windows, and only for those who may
                os.chown(temporary, old.st_uid, old.st_gid)
            temporary.chmod(old.st_mode)
        os.replace(temporary, target)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 text atomically, with its line ends as given."""
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")


def require_room(path: Path) -> None:
    """Raise `InputError` now if `replacing` would fail later. Nothing is created."""
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only: choose another name")
    if not _is_stream(path):
        folder = next(parent for parent in Path(os.path.realpath(path)).parents if parent.exists())
        try:
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            raise InputError(
                f"cannot write {path}, as {folder} takes no new file: {error.strerror}"
            ) from error


def _is_stream(path: Path) -> bool:
    return path.exists() and (_is_stdout(path) or not (path.is_file() or path.is_dir()))


def _is_stdout(path: Path) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(1))
    except OSError:
        return False
