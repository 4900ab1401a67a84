"""Every name, parameter and flag of release 0.1.0 is still there."""

import json
import runpy
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

HERE = Path(__file__).parent
RELEASED = json.loads((HERE / "surface.json").read_text())
surface = SimpleNamespace(**runpy.run_path(str(HERE / "surface.py")))


def accepts(now, released):
    """Whether every call that the released parameters allowed is still allowed."""
    by_name = {each.strip("*="): each for each in now}
    positional = [[each.rstrip("=") for each in listed if each[0] != "*"] for listed in (now, released)]
    kept = all(each.strip("*=") in by_name for each in released)
    optional = all(by_name.get(each.strip("*="), "").endswith("=") for each in released if each[-1] == "=")
    added = [each for name, each in by_name.items() if name not in {old.strip("*=") for old in released}]
    in_order = positional[0][: len(positional[1])] == positional[1]
    return kept and optional and in_order and all(each[-1] == "=" or each[:2] == "**" for each in added)


@pytest.mark.parametrize("name", RELEASED["modules"])
def test_a_released_module_keeps_its_names_and_parameters(name):
    module = import_module(name)
    for path, released in RELEASED["modules"][name].items():
        owner, _, member = path.partition(".")
        value = getattr(module, owner)
        if member:
            assert member in surface.members(value) or hasattr(value, member), f"{path} is gone"
            value = getattr(value, member, None)
        if released is not None:
            assert accepts(surface.parameters(value), released), f"{path} took {released}"


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (["a", "b=", "d=", "*c="], True),
        (["b=", "a", "*c="], False),
        (["a", "b", "*c="], False),
        (["a", "b="], False),
        (["a", "b=", "*c=", "*d"], False),
    ],
)
def test_a_changed_signature_is_noticed(now, fits):
    assert accepts(now, ["a", "b=", "*c="]) is fits


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_a_released_command_keeps_its_flags(command):
    assert set(RELEASED["flags"][command]) <= set(surface.flags()[command])
