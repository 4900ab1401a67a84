"""Describes what a release offers. Run against a release, it prints the `surface.json` that pins it."""

import ast
import dataclasses
import enum
import inspect
import json
from importlib import import_module
from pathlib import Path

import typer

import rankproof
from rankproof.cli import app


def parameters(function):
    """Each is `name`, with `=` if it has a default, and led by `*` if keyword-only or `**` if variadic."""
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):
        return None
    marks = {"KEYWORD_ONLY": "*", "VAR_POSITIONAL": "**", "VAR_KEYWORD": "***"}
    return [
        marks.get(each.kind.name, "") + each.name + "=" * (each.default is not each.empty)
        for each in signature.parameters.values()
    ]


def members(kind):
    """A class's public attributes, the fields of a dataclass among them."""
    names = {name for base in kind.__mro__ if base.__module__.startswith("rankproof") for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    return sorted(name for name in names | set(getattr(kind, "__members__", ())) if not name.startswith("_"))


def flags(command=None, path="rankproof"):
    command = command or typer.main.get_command(app)
    found = {path: [name for option in command.params for name in (*option.opts, *option.secondary_opts)]}
    for name, below in getattr(command, "commands", {}).items():
        found |= flags(below, f"{path} {name}")
    return found


def _defined(source):
    for statement in ast.parse(source.read_bytes()).body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            yield statement.name
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            stored = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
            yield from (node.id for node in stored if isinstance(node.ctx, ast.Store))


def _modules():
    for package in (rankproof, rankproof.numerics, rankproof.theory):
        root = Path(package.__file__).parent
        for source in sorted(root.rglob("*.py")):
            parts = source.relative_to(root).with_suffix("").parts
            parts = parts[:-1] if parts[-1] == "__init__" else parts
            if not any(part.startswith("_") for part in parts):
                yield import_module(".".join([package.__name__, *parts])), source


def _names(module, source):
    names = [name for name in _defined(source) if name in vars(module)] + getattr(module, "__all__", [])
    for name in (name for name in names if not name.startswith("_")):
        value = getattr(module, name)
        is_class = inspect.isclass(value) and value.__module__.startswith("rankproof")
        is_call = inspect.isfunction(value) or (is_class and not issubclass(value, enum.Enum))
        yield name, parameters(value) if is_call else None
        for member in members(value) if is_class else ():
            method = getattr(value, member, None)
            yield f"{name}.{member}", parameters(method) if inspect.isroutine(method) else None


if __name__ == "__main__":
    surface = {module.__name__: dict(_names(module, source)) for module, source in _modules()}
    lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(names)}" for name, names in surface.items())
    print(f'{{"flags": {json.dumps(flags())},\n"modules": {{\n{lines}\n}}}}')
