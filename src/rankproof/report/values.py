"""Reads the shown values of a counterexample back into rows, so that a matrix can be set as one."""

import re
from typing import Any

Matrix = list[list[str]]


def matrices(shown: str) -> list[Matrix] | None:
    """ "[[1, 2], [3, 4]]" as one matrix, a list of such as several, and None for any other text."""
    if not re.fullmatch(r"\[\[[-+\w./\[\], …]*\]\]", shown):
        return None
    stack: list[list[Any]] = [[]]
    for token in re.findall(r"[\[\]]|[^\[\],]+", shown):
        if token == "[":
            stack.append([])
        elif token == "]" and len(stack) > 1:
            stack[-2].append(stack.pop())
        elif token.strip():
            stack[-1].append(number(token.strip()))
    if len(stack) > 1 or len(stack[0]) > 1:
        return None
    (value,) = stack[0]
    return [value] if _is_matrix(value) else value if all(map(_is_matrix, value)) else None


def number(shown: str) -> str:
    """With a true minus sign."""
    return re.sub(r"(?<![\w)])-(?=[\d.])|(?<=\de)-", "−", shown)


def cell(value: str | float | None) -> str:
    if value is None:
        return "–"
    return number(f"{value:.6g}") if isinstance(value, float) else str(value)


def _is_matrix(value: Any) -> bool:
    return (
        isinstance(value, list)
        and all(isinstance(row, list) and row and all(isinstance(x, str) for x in row) for row in value)
        and len({len(row) for row in value}) == 1
    )
