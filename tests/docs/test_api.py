"""The page on the public surface lists what the packages export, and the formats that they write."""

import re
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "reference" / "api.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| `(rankproof[\w.]*)` \|(.*?)\|", PAGE, re.MULTILINE)
LISTED = {(module, name) for module, names in ROWS for name in re.findall(r"`(\w+)`", names)}


def exporting():
    for folder, package in (("src", ""), ("numerics", "rankproof."), ("theory", "rankproof.")):
        for file in (ROOT / folder).rglob("*.py"):
            if re.search(r"^__all__\b", file.read_text(encoding="utf-8"), re.MULTILINE):
                name = ".".join(file.relative_to(ROOT).with_suffix("").parts).removeprefix("src.")
                yield package + name.removesuffix(".__init__")


def test_every_exported_name_is_listed():
    exported = {(module, name) for module in exporting() for name in import_module(module).__all__}
    assert ("rankproof.checks", "identity") in exported
    assert sorted(exported - LISTED) == []


def test_every_listed_name_exists_and_is_exported():
    for module, name in LISTED:
        assert hasattr(import_module(module), name)
        assert name in getattr(import_module(module), "__all__", [name])


@pytest.mark.parametrize(
    ("file", "module"),
    [
        ("`results.json`", "results"),
        ("`inspection.json`", "inspection.stored"),
        ("`audit.json`", "audit_report.data"),
        ("Runs of experiments", "experiments.store"),
        ("A rating model", "io.ratings.models"),
        ("`.rankproof-files.json`", "io.outputs"),
    ],
)
def test_the_versions_of_the_formats_are_todays(file, module):
    version = import_module(f"rankproof.{module}").FORMAT
    assert re.search(rf"^\| {re.escape(file)} \|.*\| {version} \|$", PAGE, re.MULTILINE)
