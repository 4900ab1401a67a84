"""The files that `rankproof inspect` writes."""

import json
import math
import re
from dataclasses import asdict
from typing import Any

import jinja2

from rankproof.figures.drawing import svg

from .findings import ASSUMPTION, caveats, headlines, sections
from .inspection import Inspection

FORMAT = 1
PAGE, MARKDOWN, DATA, PLOT = NAMES = ("inspection.html", "inspection.md", "inspection.json", "inspection.svg")


def documents(inspection: Inspection) -> dict[str, str]:
    """The text of each file, by its name."""
    body = sections(inspection)
    (plot,) = (section.plot for section in body if section.plot)
    context = {
        "name": inspection.name,
        "assumption": ASSUMPTION,
        "caveats": caveats(inspection),
        "headlines": headlines(inspection.analysis),
        "sections": body,
        "picture": svg(plot),
        "picture_file": PLOT,
    }
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("rankproof.inspection"),
        autoescape=jinja2.select_autoescape(),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["text"] = _markdown_text
    return {
        PAGE: templates.get_template(PAGE).render(context),
        MARKDOWN: templates.get_template(MARKDOWN).render(context),
        DATA: json.dumps(_record(inspection), indent=1, ensure_ascii=False, allow_nan=False) + "\n",
        PLOT: str(context["picture"]),
    }


def _record(inspection: Inspection) -> dict[str, Any]:
    layers = [
        {"name": layer.name, "shape": layer.weight.shape, "bias": layer.bias is not None}
        for layer in inspection.layers
    ]
    return {
        "format": FORMAT,
        "assumption": ASSUMPTION,
        "caveats": caveats(inspection),
        "sources": inspection.sources,
        "layers": layers,
        "left_out": inspection.left_out,
        **asdict(inspection.analysis, dict_factory=_without_infinity),
    }


def _without_infinity(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON has no infinity, so an unbounded ratio is null."""
    return {name: None if value == math.inf else value for name, value in fields}


def _markdown_text(text: str) -> str:
    return (
        re.sub(r"([\\`*_\[\]|#$~])", r"\\\1", " ".join(text.split()))
        .replace("&", "&amp;")
        .replace("<", "&lt;")
    )
