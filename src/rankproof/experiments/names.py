"""The names under which cells' functions are stored.

A function in a paper's folder is ``paper/function``, whichever of the folder's modules holds it, so its runs
survive a move. Any other function is ``module:function``.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from .code import PACKAGE

PAPERS = PACKAGE / "papers"


def name_of(function: Callable[..., object]) -> str:
    paper = re.match(r"rankproof\.papers\.(\w+)\.experiments\.", function.__module__)
    return (
        f"{paper[1]}/{function.__qualname__}" if paper else f"{function.__module__}:{function.__qualname__}"
    )


@cache
def home_of(name: str) -> tuple[str, str]:
    """The module and the function that a stored name means today. Nothing is imported."""
    if ":" in name:
        module, function = name.split(":")
        return module, function
    paper, _, function = name.partition("/")
    homes = [module for owner, module in modules_with(rf"def {re.escape(function)}\(") if owner == paper]
    if len(homes) != 1:
        raise ValueError(f"{name} is not one of rankproof's experiments: {len(homes)} modules define it")
    return homes[0], function


def modules_with(line: str) -> Iterator[tuple[str, str]]:
    """The paper and the name of each module of experiments in which some line starts with this pattern."""
    for path in sorted(PAPERS.glob("*/experiments/**/*.py")):
        if re.search(f"^{line}", path.read_text(encoding="utf-8"), re.MULTILINE):
            parts = path.relative_to(PAPERS).with_suffix("").parts
            yield parts[0], ".".join(["rankproof", "papers", *parts])
