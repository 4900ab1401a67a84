"""The report as Markdown, on as many pages as a code host needs to typeset all of it."""

import re
from collections.abc import Mapping
from typing import Any

from jinja2 import Environment

from rankproof.typeset.markdown_text import MAX_BYTES, MAX_GROUPS, Markdown, math_cost

from .findings import Findings

_BUDGET = MAX_GROUPS // 2  # the host does not document its limit, so a page keeps well inside it


class _Untypeset(Markdown):
    """Shows each formula's source, which costs nothing."""

    def inline(self, latex: str, style: str = "") -> str:
        return self.code(latex, in_table=True)

    def formula(self, latex: str) -> str:
        return self.block(latex, "latex")


def pages(environment: Environment, findings: Findings, stems: Mapping[str, str]) -> dict[str, str]:
    """``README.md`` with everything if that fits, and else with a page under ``claims/`` for each claim."""
    anchors = {id: f"#claim-{stem.lower()}" for id, stem in stems.items()}
    whole: dict[str, Any] = {"targets": anchors, "root": "", "split": False}
    text = _filled(environment, "README.md", md=Markdown(), detail="typeset", **whole)
    if _fits(text):
        return {"README.md": text}
    if len(findings.claims) == 1:
        return {"README.md": _fullest(environment, "README.md", **whole)}
    beside = {id: f"{stem}.md" for id, stem in stems.items()}
    below = {id: f"claims/{name}" for id, name in beside.items()}
    files = {"README.md": _fullest(environment, "README.md", targets=below, root="", split=True)}
    for claim in findings.claims:
        files[below[claim.id]] = _fullest(
            environment, "claim.md", claim=claim, targets=beside, root="../", split=True
        )
    return files


def _fullest(environment: Environment, template: str, **context: Any) -> str:
    """The first that fits of: steps typeset, steps as source, every formula as source, no folded parts."""
    versions = (
        (Markdown(), "typeset"),
        (Markdown(), "source"),
        (_Untypeset(), "source"),
        (_Untypeset(), "none"),
    )
    for md, detail in versions:
        if _fits(text := _filled(environment, template, md=md, detail=detail, **context)):
            break
    return text


def _filled(environment: Environment, template: str, **context: Any) -> str:
    return re.sub(r"\n{3,}", "\n\n", environment.get_template(template).render(context)).lstrip("\n")


def _fits(text: str) -> bool:
    return len(text.encode(errors="replace")) <= MAX_BYTES and math_cost(text) <= _BUDGET
