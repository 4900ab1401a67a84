"""The code that a function executes, read from the source and written in a canonical form.

Definitions are numbered in the order in which the function reaches them, and imports are followed and then
dropped. So the form is the same after a definition is renamed or moves to another module. It has no comments,
docstrings or annotations, and no field of the syntax tree that only some versions of Python fill.
"""

import ast
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]
# These only describe cells and figures, so that a change to them alters no result.
_DESCRIPTIVE = ("rankproof.errors", "rankproof.experiments.model", "rankproof.figures")
_WITHOUT_EFFECT = {"annotation", "returns", "type_comment", "kind", "ctx", "simple"}
_FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda

Place = tuple[str, str]  # a module, and one of its names or "" for the module itself


def checkout() -> Path | None:
    """The root of rankproof's source tree, or None when it runs from an installed wheel."""
    root = PACKAGE.parents[1]
    return root if PACKAGE.parent.name == "src" and (root / "pyproject.toml").is_file() else None


def source(module: str) -> Path | None:
    """The file of a module, found without running it."""
    parent, _, name = module.rpartition(".")
    if module in sys.modules:
        file = getattr(sys.modules[module], "__file__", None)
        return Path(file) if file else None
    holder = source(parent) if parent else None
    if holder is None or holder.name != "__init__.py":
        return None
    folders = [holder.parent]
    if parent == "rankproof" and (root := checkout()):
        folders.append(root)  # numerics/ and theory/ lie beside src/
    files = [file for folder in folders for file in (folder / f"{name}.py", folder / name / "__init__.py")]
    return next((file for file in files if file.is_file()), None)


@dataclass
class _Module:
    """Name → the places that imports bind it to, and → the statements that make its value."""

    imports: dict[str, list[Place]] = field(default_factory=lambda: defaultdict(list))
    statements: dict[str, list[ast.stmt]] = field(default_factory=lambda: defaultdict(list))


@cache
def _parsed(module: str) -> _Module:
    file = source(module)
    if file is None:
        raise ValueError(f"the source of {module} cannot be found")
    tree, parsed = ast.parse(file.read_bytes()), _Module()
    package = module if file.name == "__init__.py" else module.rpartition(".")[0]
    for node in ast.walk(tree):  # imports inside functions count too
        if isinstance(node, ast.Import | ast.ImportFrom):
            for name, place in _bindings(node, package):
                if place not in parsed.imports[name]:
                    parsed.imports[name].append(place)
    defined = {name for statement in tree.body for name in _defined(statement)}
    for statement in filter(_has_effect, tree.body):
        # What is no plain definition may change any value that it names, and a decorator may register.
        touched = set() if _defined(statement) else _names(statement)
        for decorator in getattr(statement, "decorator_list", []):
            touched |= _names(decorator) & defined
        for name in _defined(statement) | touched:
            parsed.statements[name].append(statement)
    return parsed


def _bindings(node: ast.Import | ast.ImportFrom, package: str) -> Iterator[tuple[str, Place]]:
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            yield alias.asname or alias.name, (base, alias.name.strip("*"))
        else:
            top = alias.name.partition(".")[0]
            yield alias.asname or top, (alias.name if alias.asname else top, "")


def _defined(statement: ast.AST) -> set[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Assign(targets=targets):
            return {name for target in targets for name in _names(target)}
        case ast.AnnAssign(target=target):
            return _names(target)
    return set()


def _names(node: ast.AST) -> set[str]:
    """Those that it reads, assigns or defines."""
    names = (getattr(each, "id" if isinstance(each, ast.Name) else "name", None) for each in ast.walk(node))
    return {name for name in names if name}


def _has_effect(node: object) -> bool:
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(value=ast.Constant()):
            return False
    return True


class Reach:
    """All that one function reaches by name within its own top-level package."""

    def __init__(self, module: str, function: str) -> None:
        self._top = module.partition(".")[0]
        self._places: list[Place] = []
        self._reference((module, function))
        # Writing a definition appends those that it names.
        self.text = "\n".join(self._definition(*place) for place in self._places)
        self.modules = sorted({module for module, _ in self._places})

    def _is_followed(self, module: str) -> bool:
        return module.partition(".")[0] == self._top and not module.startswith(_DESCRIPTIVE)

    def _resolved(self, place: Place) -> Place:
        """Where a name is defined, after all the imports that only pass it on."""
        module, name = place
        if not (name and self._is_followed(module)):
            return place
        parsed = _parsed(module)
        if name not in parsed.statements:
            if len(origins := parsed.imports.get(name, [])) == 1 and origins != [place]:
                return self._resolved(origins[0])
            if source(f"{module}.{name}"):
                return f"{module}.{name}", ""
            if not origins:
                return module, ""  # a star import or a module's __getattr__ supplies it
        return place

    def _reference(self, place: Place) -> str:
        module, name = place = self._resolved(place)
        if not self._is_followed(module):
            return name if module.startswith(_DESCRIPTIVE) else f"{module}.{name}".rstrip(".")
        if place not in self._places:
            self._places.append(place)
        return f"#{self._places.index(place)}"

    def _definition(self, module: str, name: str) -> str:
        parsed = _parsed(module)
        if not name:
            names = sorted({*parsed.imports, *parsed.statements})
            return " ".join(self._reference((module, each)) for each in names)
        origins = [self._reference(place) for place in parsed.imports.get(name, [])]
        statements = parsed.statements.get(name, [])
        return " ".join([*origins, *(self._written(each, module, set(), top=True) for each in statements)])

    def _place(self, node: object, module: str, local: set[str]) -> Place | None:
        """What a name, or an attribute of a module, refers to."""
        parsed = _parsed(module)
        match node:
            case ast.Name(id=name) if name in parsed.imports or name in parsed.statements:
                return None if name in local else self._resolved((module, name))
            case ast.Name(id=name) if "*" in parsed.imports and name not in local:
                self._reference((module, "*"))
            case ast.Attribute(value=value, attr=attribute):
                owner = self._place(value, module, local)
                if owner and not owner[1]:
                    return self._resolved((owner[0], attribute))
        return None

    def _written(self, node: object, module: str, local: set[str], *, top: bool = False) -> str:
        if isinstance(node, list):
            return f"[{','.join(self._written(each, module, local) for each in node if _has_effect(each))}]"
        if place := self._place(node, module, local):
            return self._reference(place)
        if isinstance(node, ast.Constant):
            return ascii(node.value)
        if not isinstance(node, ast.AST):
            return ascii(node)
        fields = dict(ast.iter_fields(node))
        if isinstance(node, ast.JoinedStr):  # some versions put empty texts among the parts
            fields["values"] = [part for part in node.values if getattr(part, "value", None) != ""]
        inner = local | _locals(node) if isinstance(node, _FUNCTIONS) else local
        parts = (
            f"{name}={self._written(value, module, inner if name == 'body' else local)}"
            for name, value in sorted(fields.items())
            if value not in (None, []) and name not in _WITHOUT_EFFECT and not (top and name == "name")
        )
        return f"{type(node).__name__}({','.join(parts)})"


def _locals(function: ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda) -> set[str]:
    """Its parameters and the names that it assigns itself, outside any inner scope."""
    names = {each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)}
    pending: list[ast.AST] = list(function.body) if isinstance(function.body, list) else []
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, _FUNCTIONS | ast.ClassDef | ast.comprehension):
            pending += ast.iter_child_nodes(node)
    return names - {
        name for each in ast.walk(function) if isinstance(each, ast.Global) for name in each.names
    }
