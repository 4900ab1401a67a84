"""A long list of a statement's hypotheses, sorted so that a reader finds each symbol's meaning."""

import re

_MOST_IN_A_SENTENCE = 6
_LISTED = re.compile(r"\$((?:[^$]+\$, \$)*[^$]+)\$\.(?: |$)")  # as `Statement.conditions` starts
_DECLARES = re.compile(r"[^=<>]*( \\in \\mathbb| \\subseteq | : \\mathbb)")
_DEFINES = re.compile(r"\(?\\?[A-Za-z]+(\{\w\})?([_^]\{[^=]*?\})*\)?(_\{\w+\})?(\([^=]*?\))? (=|\\sim) ")


def sorted_out(conditions: str) -> tuple[dict[str, list[str]], str]:
    """The formulas under three headings, and the sentences after them. A short list stays a sentence."""
    listed = _LISTED.match(conditions)
    formulas = listed[1].split("$, $") if listed else []
    if not listed or len(formulas) <= _MOST_IN_A_SENTENCE:
        return {}, conditions
    groups: dict[str, list[str]] = {"For": [], "With": [], "If": []}
    for formula in formulas:
        heading = "For" if _DECLARES.match(formula) else "With" if _DEFINES.match(formula) else "If"
        groups[heading].append(f"${formula}$")
    return {heading: each for heading, each in groups.items() if each}, conditions[listed.end() :]
