"""What ``rankproof check --format json`` prints."""

from collections.abc import Sequence
from typing import Any

from ..checking import Result
from ..deciding.failures import failing_link
from ..deciding.repairs import Repair
from ..results import plain
from ..theory.notation import Statement
from ..theory.terms import Unreadable

FORMAT = 1
Answer = dict[str, Any]


def decided(result: Result, repairs: Sequence[Repair]) -> Answer:
    evidence = result.evidence
    return _answer(result.verdict, evidence.detail, result.statement, repairs) | {
        "scope": evidence.scope,
        "proof": [{"reason": step.reason, "formula": step.latex} for step in evidence.steps],
        "counterexample": _counterexample(result),
    }


def unreadable(error: Unreadable, statement: Statement | None, repairs: Sequence[Repair]) -> Answer:
    return _answer("unreadable", str(error), statement, repairs)


def _answer(verdict: str, detail: str, statement: Statement | None, repairs: Sequence[Repair]) -> Answer:
    return {
        "format": FORMAT,
        "verdict": verdict,
        "detail": detail,
        "reading": _reading(statement) if statement else None,
        "scope": "",
        "proof": [],
        "counterexample": None,
        "repairs": [repair.formula for repair in repairs],
        "edits": list(map(_edit, repairs)),
    }


def _reading(statement: Statement) -> Answer:
    return {
        "formula": statement.latex,
        "given": statement.given,
        "where": statement.where,
        "notes": statement.notes,
    }


def _counterexample(result: Result) -> Answer | None:
    if result.counterexample is None:
        return None
    witness, link = result.evidence.witnesses[0], failing_link(result.statement, result.evidence)
    sides = zip(result.evidence.sides, (witness.shown_left, witness.shown_right), strict=True)
    return {
        "link": link.number if link else None,
        "values": plain(result.counterexample),
        "exact": witness.case,
        "relation": witness.relation,
        "sides": [{"formula": side.strip("$"), "value": value} for side, value in sides],
        "arithmetic": witness.arithmetic,
    }


def _edit(repair: Repair) -> Answer:
    return {
        "kind": repair.edit.kind,
        "verdict": repair.stored.verdict,
        "change": repair.change,
        "spans": [change._asdict() for change in repair.edit.changes],
    }
