"""A long list of a statement's hypotheses, sorted so that a reader finds each symbol's meaning."""

import re

from ..model.claims import About

_MOST_IN_A_SENTENCE = 6
_DECLARES = re.compile(r"[^=<>]*( \\in \\mathbb| \\subseteq | : \\mathbb)")
_DEFINES = re.compile(r"\(?\\?[A-Za-z]+(\{\w\})?([_^]\{[^=]*?\})*\)?(_\{\w+\})?(\([^=]*?\))? (=|\\sim) ")


def sorted_out(about: About) -> tuple[dict[str, list[str]], str]:
    """The formulas under three headings, and the sentences after them. A short list stays a sentence."""
    formulas, sentences = about.split_hypotheses()
    if len(formulas) <= _MOST_IN_A_SENTENCE:
        return {}, about.hypotheses
    groups: dict[str, list[str]] = {"For": [], "With": [], "If": []}
    for formula in formulas:
        heading = "For" if _DECLARES.match(formula) else "With" if _DEFINES.match(formula) else "If"
        groups[heading].append(f"${formula}$")
    return {heading: each for heading, each in groups.items() if each}, sentences
