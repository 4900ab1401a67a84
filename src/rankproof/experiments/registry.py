"""Finds the experiments: a module in a paper's ``experiments/`` defines ``EXPERIMENT`` or ``EXPERIMENTS``."""

from functools import cache
from importlib import import_module

from rankproof.errors import InputError

from .model import Experiment
from .names import modules_with


def experiments() -> dict[str, Experiment]:
    """Every experiment by name, in alphabetical order."""
    found = (experiment for paper in _modules() for experiment in _of_paper(paper))
    return {experiment.name: experiment for experiment in sorted(found, key=lambda each: each.name)}


def named(name: str) -> list[Experiment]:
    """The experiment of this name, or all of them for "all"."""
    known = experiments()
    if name == "all":
        return list(known.values())
    if name not in known:
        raise InputError(f"there is no experiment {name!r}; choose from {', '.join(known)}, or all")
    return [known[name]]


def _of_paper(paper: str) -> list[Experiment]:
    found: list[Experiment] = []
    for module in map(import_module, _modules().get(paper, [])):
        found += module.EXPERIMENTS if hasattr(module, "EXPERIMENTS") else [module.EXPERIMENT]
    return found


@cache
def _modules() -> dict[str, list[str]]:
    """A paper's folder → its modules that define experiments."""
    found: dict[str, list[str]] = {}
    for paper, module in modules_with(r"EXPERIMENTS?\b"):
        found.setdefault(paper, []).append(module)
    return found
