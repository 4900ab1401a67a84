"""Migrations of ``results.json``, each from one format to the next."""

from dataclasses import asdict, replace
from typing import Any


def from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 called a closed derivation "proved", and told papers and experiments by a claim's id."""
    from ..papers import dropout, spwnn

    papers = {paper.id: paper for paper in (dropout.PAPER, spwnn.PAPER)}
    stored["papers"] = {}
    for claim in stored["claims"]:
        prefix = claim["id"].partition(".")[0]
        if prefix in papers and claim["file"] not in stored["files"]:
            claim["paper"], stored["papers"][prefix] = prefix, asdict(replace(papers[prefix], contents=()))
        claim["empirical"] = "empirical" in claim["id"].split(".")
        if claim["verdict"] == "proved":
            claim["verdict"] = "derived"
        claim.update({key: str(claim[key] or "") for key in ("title", "hypotheses", "source")})
        for evidence in claim["evidence"]:
            if evidence["scope"] == "nothing":
                evidence["scope"] = ""
    return stored


def from_format_2(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 3 only adds: a paper's `contents`, the kinds "loose" and "unproven", `failing` and `repairs`."""
    return stored
