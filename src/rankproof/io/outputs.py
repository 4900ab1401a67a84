"""Write generated files into a folder without overwriting anything that rankproof did not write.

A manifest in the folder lists the digests of what was written. A file is ours while it still has one of them.
"""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..model.formats import Format
from .atomic import _require_room, replacing, write_text

MANIFEST = ".rankproof-files.json"
FORMAT = 1


@dataclass
class _Manifest:
    files: dict[str, list[str]]


_MANIFEST = Format("a list of the files that rankproof wrote", FORMAT, _Manifest)


def require_writable(folder: Path, names: Iterable[str]) -> None:
    """Raise `InputError` if writing these names would fail, or overwrite a file of someone else's."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file; --out needs a folder")
    _require_room(folder / MANIFEST)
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
    """Write each file atomically. Earlier outputs whose names start with (one of) `prune` are removed."""
    require_writable(folder, files)
    contents = {name: data.encode() if isinstance(data, str) else data for name, data in files.items()}
    known = _read_manifest(folder)
    fresh = {name: [_digest(data)] for name, data in contents.items()}
    # Both versions are listed while writing, so that an interrupted run still knows its files.
    _write_manifest(folder, known | {name: known.get(name, []) + new for name, new in fresh.items()})
    for name, data in contents.items():
        with replacing(folder / name) as temporary:
            temporary.write_bytes(data)
    for prefix in (prune,) if isinstance(prune, str) else prune or ():
        for path in sorted(folder.glob(f"{prefix}*")):
            name = path.relative_to(folder).as_posix()
            if name not in fresh and _is_ours(folder, name, known):
                path.unlink()
                del known[name]
    _write_manifest(folder, known | fresh)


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
