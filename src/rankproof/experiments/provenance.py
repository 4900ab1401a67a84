"""Which code a cell executes, and which commit holds it."""

import ast
import hashlib
import subprocess
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from rankproof import __version__

PACKAGE = Path(__file__).resolve().parents[1]
# These only describe cells and figures, so that a change to them alters no result.
_DESCRIPTIVE = {"rankproof.errors", "rankproof.experiments.model", "rankproof.figures"}


def fingerprint(function_name: str) -> str:
    """A digest of the code behind ``module:function``, blind to comments, docstrings and formatting.

    It covers what the function reaches by name in its own module, and the whole of every module of the same
    top-level package that this imports, directly or not. Imports are read from the source, so those inside
    functions count too.
    """
    return hashlib.sha256(repr(sorted(_code(function_name).items())).encode()).hexdigest()[:16]


@cache
def commit(function_name: str) -> str:
    """The checkout's commit, with "+changes" if the function's code differs from it; else the version."""
    root = checkout()
    files = [str(_source(module)) for module in _code(function_name)]
    try:
        if root is not None:
            changed = _git(root, "status", "--porcelain", "--", *files)
            return _git(root, "rev-parse", "--short", "HEAD") + ("+changes" if changed else "")
    except (OSError, subprocess.CalledProcessError):
        pass
    return f"v{__version__}"


def checkout() -> Path | None:
    """The root of rankproof's source tree, or None when it runs from an installed wheel."""
    root = PACKAGE.parents[1]
    return root if PACKAGE.parent.name == "src" and (root / "pyproject.toml").is_file() else None


def _git(root: Path, *arguments: str) -> str:
    command = ["git", "--no-optional-locks", f"--git-dir={root / '.git'}", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True, check=True).stdout.strip()


@cache
def _code(function_name: str) -> dict[str, str]:
    """Module → the text of its statements that count."""
    home, function = function_name.split(":")
    pending = [(home, _reached(_statements(home), function))]
    code: dict[str, str] = {}
    seen = {home, *_DESCRIPTIVE}
    while pending:
        module, statements = pending.pop()
        code[module] = "\n".join(map(ast.unparse, statements))
        for imported in set(_imports(module, statements)) - seen:
            seen.add(imported)
            pending.append((imported, _statements(imported)))
    return code


def _source(module: str) -> Path | None:
    """The file of a module, found without running it."""
    parent, _, name = module.rpartition(".")
    if module in sys.modules:
        file = getattr(sys.modules[module], "__file__", None)
        return Path(file) if file else None
    holder = _source(parent) if parent else None
    if holder is None or holder.name != "__init__.py":
        return None
    folders = [holder.parent]
    if parent == "rankproof" and (root := checkout()):
        folders.append(root)  # numerics/ and theory/ lie beside src/
    files = [file for folder in folders for file in (folder / f"{name}.py", folder / name / "__init__.py")]
    return next((file for file in files if file.is_file()), None)


def _statements(module: str) -> list[ast.stmt]:
    source = _source(module)
    if source is None:
        raise ValueError(f"the source of {module} cannot be found")
    tree = ast.parse(source.read_bytes())
    for node in ast.walk(tree):
        documented = ast.Module | ast.ClassDef | ast.FunctionDef
        if isinstance(node, documented) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
    return tree.body


def _reached(statements: list[ast.stmt], name: str) -> list[ast.stmt]:
    """The definitions that `name` needs, and every statement that is more than a definition."""
    statements = [part for statement in statements for part in _one_name_each(statement)]
    needed, before = {name}, set[str]()
    while needed != before:
        before = set(needed)
        kept = [each for each in statements if _defines(each) in (None, *needed)]
        needed |= {node.id for each in kept for node in ast.walk(each) if isinstance(node, ast.Name)}
    return kept


def _one_name_each(statement: ast.stmt) -> list[ast.stmt]:
    if isinstance(statement, ast.ImportFrom):
        return [ast.ImportFrom(statement.module, [alias], statement.level) for alias in statement.names]
    return [statement]


def _defines(statement: ast.stmt) -> str | None:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return name
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
        case ast.Import(names=[alias]) | ast.ImportFrom(names=[alias]) if alias.name != "*":
            return alias.asname or alias.name.partition(".")[0]
    return None


def _imports(module: str, statements: Iterable[ast.stmt]) -> Iterator[str]:
    """The modules of the same top-level package that these statements import."""
    source = _source(module)
    package = module if source and source.name == "__init__.py" else module.rpartition(".")[0]
    for node in (node for statement in statements for node in ast.walk(statement)):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), package)
            names = [f"{base}.{each.name}" if _source(f"{base}.{each.name}") else base for each in node.names]
        yield from (name for name in names if name.split(".")[0] == module.split(".")[0] and _source(name))
