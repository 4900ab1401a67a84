"""An audit in plain words. A line that starts with a file and a line is one that editors jump to."""

import re
from collections.abc import Callable, Iterator

from ..auditing.findings import Case, Fact
from ..manuscripts.respelling import Respelled
from .review import Entry

MAX_FACTS = 6
MAX_CASE = 240  # characters. A larger case is left to the page


def headline(entry: Entry, path: Callable[[str], str]) -> str:
    step = entry.judged
    return f"{path(step.file)}:{step.line}: {step.status}: {entry.written}"


def repairs(entry: Entry) -> list[tuple[str, Respelled]]:
    return [("or" if number else "probably meant", each) for number, each in enumerate(entry.repairs)]


def grounds(entry: Entry) -> Iterator[str]:
    """Why the step fails, and what that rests on."""
    step = entry.judged
    yield re.sub(r"(?<!\\)\$", "", step.reason)
    if step.counterexample and len(case := _case(step.counterexample)) <= MAX_CASE:
        yield case
    for fact in step.facts[:MAX_FACTS]:
        yield f"using {_place(fact, step.file)} ({fact.source}): {fact.formula}"
    if rest := step.facts[MAX_FACTS:]:
        yield f"and {len(rest)} more"


def _case(case: Case) -> str:
    values = ", ".join(f"{name} = {value}" for name, value in case.values.items())
    sides = f"left side is {case.left} and the right side is {case.right}."
    return f"At {values}, the {sides}" if values else f"The {sides}"


def _place(fact: Fact, file: str) -> str:
    return f"line {fact.line}" if fact.file == file else f"line {fact.line} of {fact.file}"
