"""Finds the experiments: each module of this package may define ``EXPERIMENT`` or a list ``EXPERIMENTS``."""

import re
from importlib import import_module
from pathlib import Path

from rankproof.errors import InputError

from .model import Experiment


def experiments() -> dict[str, Experiment]:
    """Every experiment by name, in alphabetical order."""
    found: list[Experiment] = []
    for path in Path(__file__).parent.glob("*.py"):
        if re.search(r"^EXPERIMENTS?\b", path.read_text(encoding="utf-8"), re.MULTILINE):
            module = import_module(f".{path.stem}", __package__)
            found += module.EXPERIMENTS if hasattr(module, "EXPERIMENTS") else [module.EXPERIMENT]
    return {experiment.name: experiment for experiment in sorted(found, key=lambda each: each.name)}


def named(name: str) -> list[Experiment]:
    """The experiment of this name, or all of them for "all"."""
    known = experiments()
    if name == "all":
        return list(known.values())
    if name not in known:
        raise InputError(f"there is no experiment {name!r}; choose from {', '.join(known)}, or all")
    return [known[name]]
