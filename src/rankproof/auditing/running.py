"""The audit of a whole outline."""

from collections.abc import Callable
from pathlib import Path

from ..manuscripts.blocks import Outline
from .findings import Audit, Status, Step


def audit(
    outline: Outline,
    *,
    only: str | None = None,
    jobs: int = 1,
    cache: Path | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Audit:
    """`only` is one of the outline's files, and `cache` a file. `progress` gets the steps done, and all."""
    return Audit(
        [
            Step(*step.place, Status.OPEN, step.formula, "It was not judged.", position=position)
            for position, step in enumerate(outline.steps)
            if only in (None, step.place[0])
        ]
    )
