"""How a reproduced table is worded and its numbers are set."""

from dataclasses import replace

from rankproof.typeset.values import refined

from ..model.reproductions import Answer
from .vocabulary import STANDINGS

ANSWERS = {
    Answer.YES: replace(STANDINGS["proved"], label="reproduced"),
    Answer.PARTLY: replace(STANDINGS["gap"], label="partly reproduced", mark="◐", emoji="🟡"),
    Answer.NO: STANDINGS["not-reproduced"],
    Answer.UNKNOWN: STANDINGS["undecided"],
}
KEY = "Each cell has our value above the published one. The sign ≠ marks a cell where they disagree."


def figure(value: float | None, *, published: bool = False) -> str:
    """A published value gets no digit that it lacks."""
    if value is None:
        return "–"
    if value and not 0.1 <= abs(value) < 1e4:
        return refined(f"{value:.2e}")
    return (f"{value:.4g}" if published else f"{value:#.4g}" if abs(value) >= 1 else f"{value:.3f}").replace(
        "-", "−"
    )
