"""Hypotheses in words, such as “f is convex and L-smooth”, taken apart into one line for each property."""

import re
from dataclasses import dataclass

from ..operators import Bounded, Closed, FunctionClass, Lipschitz, SetClass, Smooth
from ..terms.terms import OPERATORS
from .sets import is_description

_TEXT = re.compile(r"\\(?:text|textrm|mathrm|mbox)\s*\{((?:[^{}]|\{[^{}]*\})*)\}")


@dataclass(frozen=True)
class Classed:
    """In LaTeX."""

    function: str
    kind: type[FunctionClass | SetClass]
    constant: str | None


def described(line: str) -> tuple[list[Classed], list[str]]:
    """The classes of functions that a line states, and the lines that are left."""
    if not (start := _TEXT.search(line)) or not re.fullmatch(
        r"[^=<>:()]+", subjects := line[: start.start()]
    ):
        return [], [line]
    prose = _TEXT.sub(r" \1 ", line[start.start() :]).replace("$", " ").replace("\\ ", " ").strip(" .;")
    classes, lines = [], []
    for words in filter(
        None, map(str.strip, re.split(r",|\band\b", re.sub(r"^(is|are|be)\b|\bhas( an?)?\b", "", prose)))
    ):
        found = _class_of(words)
        if gradient := re.fullmatch(r"\s*\\nabla\s*(\S+)\s*", subjects):
            if not found or found[0] is not Lipschitz:
                return [], [line]
            classes.append(Classed(gradient[1], Smooth, found[1]))
        elif found:
            classes += [Classed(name, *found) for name in subjects.split(",")]
        elif kinds := _of_set(words):
            classes += [Classed(name, kind, None) for name in subjects.split(",") for kind in kinds]
        elif is_description(rf"\operatorname{{{words.replace(' ', '')}}}"):
            lines.append(rf"{subjects} \text{{ {words}}}")
        else:
            return [], [line]
    return classes, lines


def _of_set(words: str) -> list[type[SetClass]]:
    """As in “a nonempty closed convex set”. Nothing, if a word is of another kind."""
    kinds = {each.pattern: [each] for each in OPERATORS.values() if issubclass(each, SetClass)}
    kinds |= {"compact": [Closed, Bounded], "a": [], "set": [], "sets": []}
    named = [kinds.get(word) for word in words.replace("-", "").lower().split()]
    return [] if None in named else [kind for each in named for kind in each or ()]


def _class_of(words: str) -> tuple[type[FunctionClass], str | None] | None:
    kinds = [each for each in OPERATORS.values() if issubclass(each, FunctionClass)]
    for at in (-1, *(k for k, character in enumerate(words) if character == "-")):
        word = re.sub(r"[\s-]", "", words[at + 1 :]).lower()
        for kind in kinds:
            is_order = re.match(r"\s*(\\mathcal\s*\{?)?C\}?\s*\^", words)  # as in C²-smooth
            if re.fullmatch(kind.pattern, word) and (kind.arity == 2) == (at > 0) and not is_order:
                return kind, words[:at] if at > 0 else None
    return None
