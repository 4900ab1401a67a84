"""The layout that the development page describes."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAPERS = ROOT / "src" / "rankproof" / "papers"


def test_a_result_has_the_same_file_name_in_theory_and_in_papers():
    folders = [folder.name for folder in PAPERS.glob("[a-z]*/")]
    derived = [file for name in folders for file in (ROOT / "theory" / name).glob("[a-z]*.py")]
    derived = [file for file in derived if file.stem not in ("shared", "exact")]
    assert derived
    assert [file for file in derived if not (PAPERS / file.parent.name / file.name).exists()] == []


def test_each_folder_of_tests_mirrors_one_of_the_source():
    tests = ROOT / "tests"
    folders = {file.parent.relative_to(tests) for file in tests.rglob("test_*.py")} - {Path("docs")}
    assert Path("theory/symbolic") in folders
    homes = (ROOT, ROOT / "src" / "rankproof")
    assert [folder for folder in folders if not any((home / folder).is_dir() for home in homes)] == []


@pytest.mark.parametrize(
    "folder",
    [
        *(f"src/rankproof/{name}" for name in ("checks", "figures", "model", "strategies", "typeset")),
        *(f"theory/{name}" for name in ("dropout", "spwnn", "symbolic")),
    ],
)
def test_no_module_imports_the_private_name_of_another(folder):
    imported = [
        (file.name, alias.name)
        for file in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]
    assert imported
    assert [(file, name) for file, name in imported if name.startswith("_")] == []
