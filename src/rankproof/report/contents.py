"""The table of a paper's statements, tables and figures: what judges each, or why nothing does."""

from ..model.paper import Paper
from ..plurals import counted
from .findings import Findings


def of(findings: Findings) -> list[tuple[Paper, str]]:
    """The papers that list their contents, each with a sentence on how much of it has a claim."""
    if len(findings.claims) < 2:
        return []  # the page of one claim has no overview
    return [(paper, _coverage(paper)) for paper in findings.results.papers if paper.contents]


def _coverage(paper: Paper) -> str:
    judged = sum(bool(part.claims) for part in paper.contents)
    text = f"Of {counted(len(paper.contents), 'part')}, {counted(judged, 'has', 'have')} a claim."
    return text if judged == len(paper.contents) else f"{text} For the rest, the table says why not."
