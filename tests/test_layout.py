"""The layout that the development page describes."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
PAPERS = ROOT / "src" / "rankproof" / "papers"


def test_a_result_has_the_same_file_name_in_theory_and_in_papers():
    folders = [folder.name for folder in PAPERS.glob("[a-z]*/")]
    derived = [file for name in folders for file in (ROOT / "theory" / name).glob("[a-z]*.py")]
    derived = [file for file in derived if file.stem not in ("shared", "exact")]
    assert derived
    assert [file for file in derived if not (PAPERS / file.parent.name / file.name).exists()] == []
