"""Fills the templates: one HTML file that needs nothing else, and Markdown with its figures."""

import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape

from rankproof.figures import Figure, Table
from rankproof.report import vocabulary
from rankproof.typeset import html_text, values
from rankproof.typeset.markdown_text import MAX_BYTES, MAX_GROUPS, Markdown, math_groups

from ..evidence import Evidence
from ..results import ClaimResult, Results
from .findings import Findings, conclusions, reason
from .graph import dependency_graph


@dataclass(frozen=True)
class Exhibit:
    """A figure with its drawing. A table has none, and neither has a figure whose data cannot be drawn."""

    figure: Figure
    check: str  # the name of the check that made it, if one did
    path: str = ""
    svg: str = ""
    problem: str = ""

    @property
    def uri(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()


def render(results: Results) -> dict[str, str]:
    """The report's files by name: ``index.html``, ``README.md``, and the Markdown's ``figures/*.svg``."""
    findings = Findings(results)
    exhibits = {claim.id: _exhibits(claim) for claim in results.claims}
    graphs = {group.key: dependency_graph(group, findings.by_id) for group in findings.groups}
    environment = _environment()
    environment.globals.update(results=results, findings=findings, exhibits=exhibits, graphs=graphs)
    files = {
        "index.html": environment.get_template("index.html").render(),
        "README.md": _markdown(environment),
    }
    for group in findings.groups:
        if graph := graphs[group.key]:
            drawn = environment.get_template("graph.svg").render(graph=graph, group=group, standalone=True)
            files[f"figures/graph-{group.key}.svg"] = drawn
    files |= {item.path: item.svg for items in exhibits.values() for item in items if item.svg}
    # XML forbids control characters, and UTF-8 the lone surrogates of a badly decoded file name.
    return {name: re.sub(r"[\0-\x08\v\f\x0e-\x1f\ud800-\udfff]", "�", text) for name, text in files.items()}


def _markdown(environment: Environment) -> str:
    """The fullest version within a code host's limits: steps typeset, steps as source, or no folded parts."""
    for detail in ("typeset", "source", "none"):
        text = re.sub(r"\n{3,}", "\n\n", environment.get_template("README.md").render(detail=detail))
        if len(text.encode()) <= MAX_BYTES and (detail != "typeset" or math_groups(text) <= MAX_GROUPS):
            break
    return text


def _exhibits(claim: ClaimResult) -> list[Exhibit]:
    figures = [(figure, "") for figure in claim.figures]
    figures += [(figure, evidence.name) for evidence in claim.evidence for figure in evidence.figures]
    return [_exhibit(*pair, f"figures/{claim.id}.{n}.svg") for n, pair in enumerate(figures, 1)]


def _exhibit(figure: Figure, check: str, path: str) -> Exhibit:
    if isinstance(figure, Table):
        return Exhibit(figure, check)
    from rankproof.figures.drawing import svg

    try:
        return Exhibit(figure, check, path, svg(figure, titled=False))
    except (ValueError, TypeError, ArithmeticError) as error:
        return Exhibit(figure, check, problem=f"It could not be drawn: {error}")


def _methods(evidence: Iterable[Evidence]) -> str:
    return ", ".join(dict.fromkeys(vocabulary.METHODS[item.method] for item in evidence))


def _paragraphs(text: str) -> list[str]:
    """Cut at blank lines, and before each item of a list."""
    return [part for part in re.split(r"\n\s*\n|\n(?=\s*(?:[-*]|\d+\.) [A-Z$`])", text) if part.strip()]


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("rankproof.report"),
        autoescape=select_autoescape(["html", "svg"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    shared: dict[str, Any] = {
        "words": vocabulary,
        "count": vocabulary.count,
        "standing": vocabulary.standing,
        "reason": reason,
        "conclusions": conclusions,
        "md": Markdown(),
    }
    environment.globals.update(shared)
    environment.filters.update(
        formula=html_text.formula,
        prose=html_text.prose,
        value=html_text.value,
        cell=values.cell,
        symbol=values.symbol,
        methods=_methods,
        paragraphs=_paragraphs,
    )
    return environment
