"""Claims files that are spread over modules, under ``rankproof`` and under pytest."""

import subprocess
import sys
from pathlib import Path

import pytest

HELPER = """\
from rankproof import checks, claim

def at_most(id, low, high):
    @claim(id, statement=rf"{low} \\le {high}")
    def made():
        yield checks.inequality(low, high, at=[0])

shared = claim("lem:shared", statement="1 = 1")(lambda: checks.equality(1, 1, at=[0]))
"""
CLAIMS = """\
from {helper} import at_most, shared

at_most("lem:true", 1, 2)
at_most("lem:false", 2, 1)
"""


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def lay_out(helper, packages=()):
    folder = Path("paper", "claims")
    folder.mkdir(parents=True)
    for package in packages:
        Path(package, "__init__.py").touch()
    Path("paper" if helper.startswith("..") else folder, "helper.py").write_text(HELPER)
    (folder / "mine.py").write_text(CLAIMS.format(helper=helper))
    return folder / "mine.py"


LAYOUTS = [("helper", ()), (".helper", ["paper/claims"]), ("..helper", ["paper", "paper/claims"])]


@pytest.mark.parametrize("layout", [*LAYOUTS, (".helper", ())])
def test_claims_from_another_module_are_checked(cli, layout):
    code, printed = cli("verify", lay_out(*layout), "--jobs", 1)
    assert code == 1
    assert "3 claims: 2 supported, 1 refuted" in printed
    assert "declared at paper/claims/mine.py:4" in printed


@pytest.mark.parametrize("layout", LAYOUTS[::2])
def test_pytest_checks_the_same_claims(layout):
    done = subprocess.run([sys.executable, "-m", "pytest", lay_out(*layout)], capture_output=True, text=True)
    assert "1 failed, 2 passed" in done.stdout
    assert "lem:false: refuted" in done.stdout


def test_a_claim_that_one_file_imports_from_another_counts_once(cli):
    mine = lay_out("helper")
    code, printed = cli("list", mine, mine.with_name("helper.py"))
    assert (code, printed.count("lem:shared")) == (0, 1)
