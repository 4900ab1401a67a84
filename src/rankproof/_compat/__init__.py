"""Keeps released names importable after they move. `moved.HOMES` says where each went."""

import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from .moved import HOMES

_PREFIX = "rankproof."


def _forwarding(module: str) -> Callable[[str], Any]:
    def find(name: str) -> Any:
        homes = HOMES[module.removeprefix(_PREFIX)]
        for old, _, target in (home.partition("=") for home in homes if "=" in home):
            if old == name:
                home, _, new = target.partition(":")
                return getattr(import_module(_PREFIX + home), new)
        for home in (home for home in homes if "=" not in home and not name.startswith("__")):
            if name in (names := vars(import_module(_PREFIX + home))):
                return names[name]
        raise AttributeError(f"module {module!r} has no attribute {name!r}")

    return find


class _Gone(Loader):
    """Stands in for a module that no longer has a file."""

    def exec_module(self, module: ModuleType) -> None:
        homes = HOMES[module.__name__.removeprefix(_PREFIX)]
        names = [name for home in homes if "=" not in home for name in vars(import_module(_PREFIX + home))]
        names += [home.partition("=")[0] for home in homes if "=" in home]
        vars(module)["__all__"] = [name for name in dict.fromkeys(names) if not name.startswith("_")]


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.startswith(_PREFIX) or name.removeprefix(_PREFIX) not in HOMES:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or spec.loader is None:
            spec = ModuleSpec(name, _Gone())

        def create_module(spec: ModuleSpec) -> ModuleType:
            module = ModuleType(name)
            vars(module)["__getattr__"] = _forwarding(name)
            return module

        vars(spec.loader)["create_module"] = create_module
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder())
