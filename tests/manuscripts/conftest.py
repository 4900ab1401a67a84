from pathlib import Path

import pytest

from rankproof.manuscripts.document import read_manuscript
from rankproof.manuscripts.outline import read_outline


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The displays of paper.tex with this text, beside further files by name."""
    monkeypatch.chdir(tmp_path)

    def run(text, files=()):
        for name, content in {"paper.tex": text, **dict(files)}.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_manuscript(
            Path("paper.tex"), lambda path: path.resolve().relative_to(tmp_path).as_posix()
        )

    return run


@pytest.fixture
def outline(tmp_path):
    """The outline of a main file with this text, beside further files by name."""

    def run(text, files=(), name="paper.tex"):
        for each, content in {name: text, **dict(files)}.items():
            (tmp_path / each).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / each).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_outline(tmp_path / name)

    return run
