"""``audit.json``, for scripts, and SARIF 2.1.0, for code review."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from typing import Any
from urllib.parse import quote

from .. import __version__
from ..auditing.findings import Status
from .lines import grounds, repairs
from .review import Entry, Review, printable

FORMAT = 1
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_RULES = {
    Status.SUSPECT: ("warning", "The step fails, and a small edit makes it follow."),
    Status.REFUTED: ("error", "The marked display has a counterexample."),
}


def as_json(review: Review) -> str:
    """One step stands on each line."""
    outline = review.outline
    head = {
        "format": FORMAT,
        "rankproof": __version__,
        "title": outline.title,
        "main": outline.files[0],
        "only": review.only,
        "counts": {status.value: review.counts[status] for status in Status},
    }
    lists = {
        "problems": [
            {"file": each.place.file, "line": each.place.line, "message": each.message}
            for each in outline.problems
        ],
        "steps": [_step(entry) for entry in review.entries],
    }
    parts = [f" {json.dumps(key)}: {json.dumps(value)}" for key, value in head.items()]
    for key, items in lists.items():
        rows = ",".join(f"\n  {json.dumps(item)}" for item in items)
        parts.append(f" {json.dumps(key)}: [{rows}\n ]")
    return "{\n" + ",\n".join(parts) + "\n}\n"


def _step(entry: Entry) -> dict[str, Any]:
    step = entry.judged
    return {
        "file": step.file,
        "line": step.line,
        "status": step.status,
        "formula": entry.written,
        "reason": step.reason,
        "labels": entry.source.labels,
        "facts": [
            {"file": each.file, "line": each.line, "formula": each.formula, "source": each.source}
            for each in step.facts
        ],
        "repairs": [each.latex for each in entry.repairs],
        "expanded": {"formula": step.formula, "repairs": step.repairs},
        "counterexample": asdict(step.counterexample) if step.counterexample else None,
        "proof": [{"reason": line.reason, "formula": line.latex} for line in step.proof],
    }


def as_sarif(review: Review, path: Callable[[str], str]) -> str:
    """`path` gives a file's relative path, from the folder in which the review is made."""

    def location(file: str, line: int) -> dict[str, Any]:
        uri = quote(path(file), errors="replace")
        return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}}

    results, seen = [], Counter[str]()
    for entry in review.alarms:
        step = entry.judged
        digest = hashlib.sha256(printable(f"{step.file}\n{step.formula}").encode()).hexdigest()[:16]
        seen[digest] += 1
        meant = [f"{label}: {repair.latex}" for label, repair in repairs(entry)]
        results.append(
            {
                "ruleId": step.status,
                "ruleIndex": list(_RULES).index(step.status),
                "level": _RULES[step.status][0],
                "message": _message("\n".join([f"{step.status}: {entry.written}", *meant, *grounds(entry)])),
                "locations": [location(step.file, step.line)],
                "relatedLocations": [
                    {
                        "id": number,
                        **location(fact.file, fact.line),
                        "message": _message(f"{fact.source}: {fact.formula}"),
                    }
                    for number, fact in enumerate(step.facts)
                ],
                "partialFingerprints": {"step/v1": f"{digest}:{seen[digest]}"},
                "properties": {"formula": entry.written, "repairs": [each.latex for each in entry.repairs]},
            }
        )
    rules = [
        {"id": status, "shortDescription": {"text": text}, "defaultConfiguration": {"level": level}}
        for status, (level, text) in _RULES.items()
    ]
    notifications = [
        {"level": "warning", "message": _message(problem.message), "locations": [location(*problem.place)]}
        for problem in review.outline.problems
    ]
    run = {
        "tool": {"driver": {"name": "rankproof", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=1) + "\n"


def _message(text: str) -> dict[str, str]:
    """In SARIF, a single brace would start a placeholder, and [a](b) a link."""
    return {"text": printable(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")}
