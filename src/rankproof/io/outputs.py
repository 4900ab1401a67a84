"""Write generated files into a folder without overwriting anything that rankproof did not write.

A manifest in the folder lists the digests of what was written. A file is ours while it still has one of them.
The files of two runs never stand side by side, whatever stops a write.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from ..errors import InputError
from ..model.formats import Format
from .atomic import require_room, write_text

MANIFEST = ".rankproof-files.json"
FORMAT = 1
LOCK = ".rankproof.lock"
_STAGING = ".rankproof-staging"


@dataclass
class _Manifest:
    files: dict[str, list[str]]


_MANIFEST = Format("a list of the files that rankproof wrote", FORMAT, _Manifest)


def require_writable(folder: Path, names: Iterable[str]) -> None:
    """Raise `InputError` if writing these names would fail, or overwrite a file of someone else's."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --out needs a folder")
    require_room(folder / MANIFEST)
    known = _read_manifest(folder)
    for name in names:
        if os.path.lexists(folder / name) and not _is_ours(folder, name, known):
            raise InputError(
                f"{folder / name} was not written by rankproof, or was edited since. "
                "Move it away or choose another folder with --out"
            )


def write_outputs(
    folder: Path, files: Mapping[str, str | bytes], *, prune: str | tuple[str, ...] | None = None
) -> None:
    """Write all the files or none. Earlier outputs whose names start with (one of) `prune` are removed."""
    contents = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    fresh = {name: [_digest(data)] for name, data in contents.items()}
    require_writable(folder, ())
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / LOCK):
        require_writable(folder, files)
        known = _read_manifest(folder)
        outdated = [name for name in known if name not in fresh and name.startswith(prune or ())]
        # Both versions are listed while writing, so that an interrupted run still knows its files.
        _write_manifest(folder, known | {name: known.get(name, []) + new for name, new in fresh.items()})
        _exchange(folder, contents, [name for name in outdated if _is_inside(folder, name, known)])
        _write_manifest(folder, {name: known[name] for name in known if name not in outdated} | fresh)


def _exchange(folder: Path, contents: Mapping[str, bytes], removed: list[str]) -> None:
    """Write the new files aside, move all the old ones out, and only then move the new ones in."""
    staging = folder / _STAGING
    shutil.rmtree(staging, ignore_errors=True)  # of a run that was killed
    staging.mkdir()
    try:
        out = [(folder / name, staging / f"removed-{k}") for k, name in enumerate(removed)]
        into = []
        for k, (name, data) in enumerate(contents.items()):
            new, target = staging / f"new-{k}", Path(os.path.realpath(folder / name))
            new.write_bytes(data)
            target.parent.mkdir(parents=True, exist_ok=True)
            if target.exists():
                _copy_permissions(target, new)
                out.append((target, staging / f"old-{k}"))
            into.append((new, target))
        _move_all(out + into)
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """Make every move, or take them all back."""
    done = []
    try:
        for source, target in moves:
            done.append((source, target))
            shutil.move(source, target)
    except BaseException:
        for source, target in reversed(done):
            if not source.exists():
                shutil.move(target, source)
        raise


def _copy_permissions(old: Path, new: Path) -> None:
    with suppress(AttributeError, OSError):  # not on Windows, and only for those who may
        os.chown(new, old.stat().st_uid, old.stat().st_gid)
    shutil.copymode(old, new)


def _is_inside(folder: Path, name: str, known: Mapping[str, list[str]]) -> bool:
    """It is ours, and no name in a manifest leads out of the folder."""
    return (folder / name).parent.resolve().is_relative_to(folder.resolve()) and _is_ours(folder, name, known)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]  # git may convert line ends


def _is_ours(folder: Path, name: str, known: Mapping[str, list[str]]) -> bool:
    return (folder / name).is_file() and _digest((folder / name).read_bytes()) in known.get(name, [])


def _read_manifest(folder: Path) -> dict[str, list[str]]:
    path = folder / MANIFEST
    try:
        return _MANIFEST.read(path).files if path.exists() else {}
    except InputError as error:
        raise InputError(f"{error}. Choose another folder with --out") from error


def _write_manifest(folder: Path, files: Mapping[str, list[str]]) -> None:
    lines = ",\n".join(f" {json.dumps(name)}: {json.dumps(files[name])}" for name in sorted(files))
    write_text(folder / MANIFEST, f'{{"format": {FORMAT}, "files": {{\n{lines}\n}}}}\n')
