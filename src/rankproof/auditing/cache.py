"""Answers that are kept from one audit to the next, by the step, its facts and the code that judged it."""

import contextlib
import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from .. import theory
from ..errors import InputError
from ..io.atomic import write_text
from ..model.formats import Format
from .questions import Answer, Marked, Question


@dataclass
class _Stored:
    code: str
    answers: dict[str, Answer]


@cache
def _code() -> str:
    """A digest of all source that an answer depends on."""
    own = Path(__file__).parent
    folders = [
        own,
        *(own.with_name(name) for name in ("deciding", "proving", "refuting")),
        *map(Path, theory.__path__),
    ]
    digest = hashlib.sha256()
    for path in (path for folder in folders for path in sorted(folder.rglob("*.py"))):
        digest.update(path.read_bytes())
    return digest.hexdigest()


_FORMAT = Format("a cache of answers", 1, _Stored)


class Cache:
    """A file that is missing, damaged or of other code counts as empty. It keeps `room` answers."""

    def __init__(self, path: Path | None, room: int) -> None:
        self.path, self.room, self.is_changed = path, room, False
        self.answers: dict[str, Answer] = {}
        self._keys: dict[int, tuple[Question | Marked, str]] = {}
        with contextlib.suppress(OSError, InputError):
            if path and (stored := _FORMAT.read(path)).code == _code():
                self.answers = stored.answers

    def _key(self, question: Question | Marked) -> str:
        if id(question) not in self._keys:
            self._keys[id(question)] = question, hashlib.sha256(repr(question).encode()).hexdigest()[:32]
        return self._keys[id(question)][1]

    def get(self, question: Question | Marked) -> Answer | None:
        if answer := self.answers.pop(key := self._key(question), None):
            self.answers[key] = answer  # the latest to be used are the last to go
        return answer

    def put(self, question: Question | Marked, answer: Answer) -> None:
        self.answers[self._key(question)], self.is_changed = answer, True

    def save(self) -> None:
        if self.path and self.is_changed:
            latest = {key: asdict(answer) for key, answer in list(self.answers.items())[-self.room :]}
            with contextlib.suppress(OSError, InputError):  # the audit is whole without it
                self.path.parent.mkdir(parents=True, exist_ok=True)
                write_text(self.path, json.dumps({"format": 1, "code": _code(), "answers": latest}))
