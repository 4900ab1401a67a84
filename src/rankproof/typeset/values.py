"""Numbers and matrices, from the plain text in which results show them to the form in which they are set."""

import re
from collections.abc import Callable
from typing import Any

Matrix = list[list[str]]

_GREEK = {
    "alpha": "α", "beta": "β", "gamma": "γ", "kappa": "κ", "lambda": "λ",
    "mu": "μ", "nu": "ν", "rho": "ρ", "sigma": "σ", "theta": "θ",
}  # fmt: skip
_NUMBERED = r"Lemma|Theorem|Proposition|Definition|Section|Table|Figure|Eqs?\."


def matrices(shown: str) -> list[Matrix] | None:
    """One matrix for a list of rows, several for a list of those, and None for any other text."""
    if not re.fullmatch(r"\[\[[-+*\w./()\[\], …≈]*\]\]", shown):
        return None
    stack: list[list[Any]] = [[]]
    for token in re.findall(r"[\[\]]|[^\[\],]+", shown):
        if token == "[":
            stack.append([])
        elif token == "]" and len(stack) > 1:
            stack[-2].append(stack.pop())
        elif token.strip():
            stack[-1].append(token.strip())
    if len(stack) > 1 or len(stack[0]) > 1:
        return None
    (value,) = stack[0]
    return [value] if _is_matrix(value) else value if all(map(_is_matrix, value)) else None


def number(shown: str) -> str:
    """With a true minus sign."""
    return re.sub(r"(?<![\w)])-(?=[\d.])|(?<=\de)-", "−", shown)


def _superscript(power: str) -> str:
    return power.translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"))


def refined(prose: str, raised: Callable[[str], str] = _superscript) -> str:
    """Powers of ten, curly apostrophes, and no line break between "Lemma" and its number."""

    def power(match: re.Match[str]) -> str:
        mantissa, exponent = number(match[1]), str(int(match[2]))
        if float(match[1]) == 0 or exponent == "0":
            return mantissa if float(match[1]) else "0"
        return f"{mantissa}×10{raised(exponent)}".removeprefix("1×")

    prose = re.sub(r"(?<![\w./=-])(-?\d+(?:\.\d+)?)e([-+]\d{1,3})\b", power, prose)
    prose = re.sub(r"(?<=\w)'(?=[a-z]{1,2}\b)", "’", prose)
    return re.sub(rf"\b({_NUMBERED}) (?=[A-Z]?\.?\d)", "\\1\N{NO-BREAK SPACE}", prose)


def signs(shown: str) -> str:
    """A value with the signs of print: √17 for sqrt(17), and a ± b for an interval."""
    shown = re.sub(r"\[([^\[\],]*?) ?\+/- ([^\[\],]+)\]", lambda ball: f"{ball[1] or 0} ± {ball[2]}", shown)
    shown = re.sub(r"(?:(?<=\d)\*|\b)sqrt\(", "√(", shown)
    return re.sub(r"√\((\d+)\)(?![/*])", r"√\1", shown)


def symbol(name: str) -> str:
    """An input named after a Greek letter gets that letter."""
    return _GREEK.get(name, name)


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
