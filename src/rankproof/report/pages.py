"""Fills the templates: one HTML file that needs nothing else, and Markdown with its figures."""

import re
from base64 import b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from importlib import resources
from typing import Any

from jinja2 import Environment

from rankproof.figures import Figure, Table
from rankproof.report import vocabulary
from rankproof.typeset import html_text, values
from rankproof.typeset.templates import templates_of

from ..model.evidence import Evidence
from ..model.reproductions import Reproduction
from ..plurals import counted
from ..results import ClaimResult, Results
from . import contents, grounds, lettering, markdown, names, tables
from .column import column_graph
from .findings import Findings, reason
from .graph import LEGIBLE, LETTERS, dependency_graph


@dataclass(frozen=True)
class Exhibit:
    """A figure with its drawing. A table has none, and neither has a figure whose data cannot be drawn."""

    figure: Figure
    check: str  # the name of the check that made it, if one did
    path: str = ""
    svg: str = ""
    problem: str = ""

    @property
    def anchor(self) -> str:
        return "figure-" + self.path.removeprefix("figures/").removesuffix(".svg")

    @property
    def uri(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()


def render(results: Results) -> dict[str, str]:
    """The report's files by name: ``index.html``, and ``README.md`` with its ``figures/`` and ``claims/``."""
    findings = Findings(results)
    stems = _file_stems(findings.by_id)
    exhibits = {claim.id: _exhibits(claim, stems[claim.id]) for claim in results.claims}
    overview = len(findings.claims) > 1
    graphs = {group.key: dependency_graph(group, findings.by_id) for group in findings.groups}
    reproductions = [
        (paper, table) for paper in results.papers for table in results.reproductions.get(paper.id, ())
    ]
    environment = _environment()
    environment.globals.update(
        results=results,
        findings=findings,
        exhibits=exhibits,
        graphs=graphs,
        columns={
            group.key: column_graph(group, findings.by_id) for group in findings.groups if graphs[group.key]
        },
        plots=partial(_plots, exhibits),
        overview=overview,
        reproductions=reproductions,
        contents=contents.of(findings),
    )
    files = {"index.html": environment.get_template("index.html").render(assets=_assets())}
    files |= markdown.pages(environment, findings, stems)
    for group in findings.groups:
        if graph := graphs[group.key]:
            drawn = environment.get_template("graph.svg").render(
                graph=graph, group=group, form="wide", standalone=True
            )
            files[f"figures/graph-{group.key}.svg"] = drawn
    files |= {item.path: item.svg for items in exhibits.values() for item in items if item.svg}
    # XML forbids control characters, and UTF-8 the lone surrogates of a badly decoded file name.
    return {name: re.sub(r"[\0-\x08\v\f\x0e-\x1f\ud800-\udfff]", "�", text) for name, text in files.items()}


def _file_stems(ids: Iterable[str]) -> dict[str, str]:
    """A name for each id that every file system takes, and tells from the others whatever their case."""
    stems: dict[str, str] = {}
    taken: set[str] = set()
    for id in ids:
        stem = re.sub(r"[^\w.-]", "-", id)[:120]
        while stem.lower() in taken:
            stem += "_"
        stems[id] = stem
        taken.add(stem.lower())
    return stems


def _assets() -> dict[str, str]:
    """What the page embeds. Its security policy admits the one script by its digest."""
    folder = resources.files("rankproof.report")
    script = folder.joinpath("templates/page.js").read_text(encoding="utf-8")
    return {
        "script": script,
        "digest": b64encode(sha256(script.encode()).digest()).decode(),
        "font": b64encode(folder.joinpath("fonts/stix-two-math.woff2").read_bytes()).decode(),
        "licence": folder.joinpath("fonts/OFL.txt").read_text(encoding="utf-8"),
    }


def _exhibits(claim: ClaimResult, stem: str) -> list[Exhibit]:
    figures = [(figure, "") for figure in claim.figures]
    figures += [(figure, evidence.name) for evidence in claim.evidence for figure in evidence.figures]
    return [_exhibit(*pair, f"figures/{stem}.{n}.svg") for n, pair in enumerate(figures, 1)]


def _exhibit(figure: Figure, check: str, path: str) -> Exhibit:
    if isinstance(figure, Table):
        return Exhibit(figure, check)
    from rankproof.figures.drawing import svg

    try:
        return Exhibit(figure, check, path, svg(figure, titled=False))
    except (ValueError, TypeError, ArithmeticError) as error:
        return Exhibit(figure, check, problem=f"It could not be drawn: {error}")


def _plots(exhibits: Mapping[str, list[Exhibit]], table: Reproduction) -> list[Exhibit]:
    """Those of the claims that rest on a table's runs, each title once."""
    drawn = (item for id in table.claims for item in exhibits.get(id, ()) if item.svg)
    return list({item.figure.title: item for item in drawn}.values())


def _methods(evidence: Iterable[Evidence]) -> str:
    return ", ".join(dict.fromkeys(vocabulary.METHODS[item.method] for item in evidence))


def _paragraphs(text: str) -> list[str]:
    """Cut at blank lines, and before each item of a list."""
    return [part for part in re.split(r"\n\s*\n|\n(?=\s*(?:[-*]|\d+\.) [A-Z$`])", text) if part.strip()]


def _environment() -> Environment:
    environment = templates_of("rankproof.report")
    shared: dict[str, Any] = {
        "words": vocabulary,
        "counted": counted,
        "standing": vocabulary.standing,
        "reason": reason,
        "grounds": grounds,
        "names": names,
        "tables": tables,
        "legible": LEGIBLE,
        "letters": LETTERS,
        "text_width": lettering.width,
    }
    environment.globals.update(shared)
    environment.filters.update(
        formula=html_text.formula,
        prose=html_text.prose,
        value=html_text.value,
        cell=values.cell,
        reason=reason,
        words_of=names.words_of,
        methods=_methods,
        paragraphs=_paragraphs,
    )
    return environment
