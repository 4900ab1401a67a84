"""What the record of `make proofs` says of the classical theorems. Nothing here runs Coq."""

import hashlib
import json
from functools import cache
from pathlib import Path

from ..classical import LIBRARY
from .propositions import goal
from .rules import Untranslatable

FOLDER = Path(__file__).parent.parent / "coq"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def sources(folder: Path) -> dict[str, str]:
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*.v")}
    return {name: files[name].read_text(encoding="utf-8") for name in sorted(files)}


def proved_in_coq(name: str) -> bool:
    """Whether Coq has proved this classical theorem, as it stands today. If not, it is on trust."""
    recorded = _proved(FOLDER).get(name)
    try:
        return recorded is not None and name in LIBRARY and recorded == digest(goal(LIBRARY[name]).text)
    except Untranslatable:
        return False


@cache
def _proved(folder: Path) -> dict[str, str]:
    """The digest of each goal that is proved. None counts once a source, and so a meaning, changes."""
    try:
        record = json.loads((folder / "record.json").read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return {}
    return record.get("goals", {}) if record.get("sources") == digest(json.dumps(sources(folder))) else {}
