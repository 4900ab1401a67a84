"""Import claims files. A claims file is code, and importing it runs it."""

import hashlib
import importlib
import importlib.util
import os
import pkgutil
import sys
import traceback
from collections.abc import Iterator, Mapping
from dataclasses import replace
from importlib.machinery import ModuleSpec
from itertools import takewhile
from pathlib import Path
from types import ModuleType
from typing import Any

from .. import papers
from ..errors import InputError
from ..model.claims import REGISTRY, Claim

PACKAGE = Path(__file__).parents[1]
PAPERS = [info.name for info in pkgutil.iter_modules(papers.__path__) if info.ispkg]


def load(file: str | None) -> list[Claim]:
    """The claims that a file declares, or with None those of the two papers."""
    if file is None:
        return [claim for folder in PAPERS for claim in _claims_of(folder)]
    path = Path(file).resolve()
    # A name of its own, so that a file called random.py hides nothing. It does not depend on the folder.
    name = f"rankproof_claims_{_tag(path.name)}"
    spec = importlib.util.spec_from_file_location(f"{_package_of(path)}.{name}", path)
    if spec is None or spec.loader is None:
        raise InputError(f"{file} is not a Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    module.__name__ = name  # stored cases name their classes by it
    sys.path.append(str(path.parent))
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))  # no cached bytecode: edits count
    except InputError as error:
        raise InputError(str(error).replace(str(path), shown(path))) from error
    except (Exception, SystemExit) as error:
        raise InputError(f"{describe(error, str(path))} (the file failed to import)") from error
    return declared_in(vars(module))


def declared_in(names: Mapping[str, Any]) -> list[Claim]:
    """The claims that a module made, and those that it imported by name from a module of the user's."""
    imported = [v for v in names.values() if isinstance(v, Claim) and not is_builtin(v.about.file)]
    return list({id(claim): claim for claim in (*names.get(REGISTRY, []), *imported)}.values())


def _package_of(path: Path) -> str:
    """The package against which a file's relative imports resolve. It is imported only if there are any."""
    folders = list(takewhile(lambda folder: (folder / "__init__.py").is_file(), path.parents))
    if folders:
        sys.path.append(str(folders[-1].parent))
        return ".".join(folder.name for folder in reversed(folders))
    spec = ModuleSpec(f"rankproof_folder_{_tag(path.parent)}", None)
    spec.submodule_search_locations = [str(path.parent)]
    sys.modules.setdefault(spec.name, importlib.util.module_from_spec(spec))
    return spec.name


def _tag(name: str | Path) -> str:
    return hashlib.sha256(os.fsencode(name)).hexdigest()[:8]


def _claims_of(folder: str) -> list[Claim]:
    package = importlib.import_module(f"{papers.__name__}.{folder}")
    names = _modules(package)
    claims = [claim for name in names for claim in vars(importlib.import_module(name)).get(REGISTRY, [])]
    for claim in claims:  # in place, since a claim's own checks may read its paper
        vars(claim).update(about=replace(claim.about, paper=package.PAPER))
    return claims


def _modules(package: ModuleType) -> Iterator[str]:
    """All modules below a paper's folder, but for its experiments, which declare no claims."""
    for info in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        if not info.ispkg:
            yield info.name
        elif not info.name.endswith(".experiments"):
            yield from _modules(importlib.import_module(info.name))


def is_builtin(file: str | Path) -> bool:
    return Path(file).resolve().is_relative_to(PACKAGE.resolve())


def shown(file: str | Path) -> str:
    """A path as a report may show it: from the package, or else from the working directory."""
    path = Path(file).resolve()
    try:
        return Path(os.path.relpath(path, PACKAGE.resolve().parent if is_builtin(path) else None)).as_posix()
    except ValueError:  # it is on another drive
        return str(path)


def describe(error: BaseException, file: str, line: int = 1) -> str:
    """``file:line: Type: message``, at the last line of `file` that was running, or else at `line`."""
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    message = str(error)
    if isinstance(error, SyntaxError) and error.filename == file:
        lines, message = [error.lineno], error.msg
    notes = "".join(f", {note}" for note in getattr(error, "__notes__", []))
    return f"{shown(file)}:{lines[-1] if lines else line}: {type(error).__name__}: {message}{notes}"
