"""What is installed, and what importing it costs."""

import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = {"src/rankproof": "rankproof", "theory": "rankproof/theory", "numerics": "rankproof/numerics"}


def test_the_wheel_holds_every_file_of_the_source(tmp_path):
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, tmp_path)
    expected = set()
    for folder, package in FOLDERS.items():
        copy = shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
        expected |= {
            f"{package}/{path.relative_to(copy).as_posix()}" for path in copy.rglob("*") if path.is_file()
        }
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--no-isolation"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    with zipfile.ZipFile(next((tmp_path / "dist").glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("from rankproof.cli import app; app(['--help'], standalone_mode=False)", "numpy sympy torch"),
        ("import rankproof.pytest_plugin", "numpy sympy torch hypothesis rankproof.model.claims"),
        ("from rankproof.numerics import dropout_regularizer, LowRankImputer", "sympy hypothesis torch"),
        ("import rankproof.theory", "torch rankproof.numerics"),
        ("from rankproof import checks, claim, strategies", "torch cvxpy"),
    ],
)
def test_an_import_loads_only_what_it_needs(code, absent, tmp_path):
    probe = f"{code}\nimport sys; print([name for name in {absent.split()} if name in sys.modules])"
    done = subprocess.run(
        [sys.executable, "-c", probe], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines()[-1] == "[]"
