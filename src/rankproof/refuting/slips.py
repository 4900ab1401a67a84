"""A slip that people make, the change of text that undoes it, and the place in a formula where it may be.

A prior is a rough chance that this very change is the one, relative to a wrong sign's.
"""

import math
import re
from dataclasses import dataclass
from typing import Literal, NamedTuple

from .spans import Factor, Span, Sum, Summand
from .vocabulary import BIG, Vocabulary

Role = Literal["side", "brackets", "argument", "exponent", "index"]


class Change(NamedTuple):
    """The text from `start` to `end` gives way to `text`."""

    start: int
    end: int
    text: str


class Slip(NamedTuple):
    kind: str
    how: str  # what is done, which is the same wherever it is done
    subject: str  # to what
    prior: float
    change: Change


def put(span: Span, text: str) -> Change:
    return Change(span.start, span.end, text)


def at(position: int, text: str) -> Change:
    return Change(position, position, text)


@dataclass
class Site:
    """A sum, of one summand or more, with the part that it plays."""

    formula: str
    words: Vocabulary
    sum: Sum
    role: Role
    owner: Factor | None = None  # in whose brackets or script it stands
    is_bound: bool = False  # it is in an inequality, which anything that makes a side larger would "repair"

    def text(self, span: Span) -> str:
        return span.of(self.formula)

    def _is_big(self, factor: Factor) -> bool:
        return self.text(factor.atom) in BIG

    def _is_argument(self, before: Factor | None) -> bool:
        return before is not None and before.kind == "word" and not self._is_big(before)

    def _is_scalar(self, factor: Factor) -> bool:
        return factor.kind == "number" or not self.words.may_be_array(self.text(factor))

    def _would_cancel(self, number: int) -> bool:
        """Whether the other part of its fraction starts with a number that shares a divisor with it."""
        parts = self.owner.sums if self.owner and self.owner.kind == "fraction" else []
        others = [
            self.text(part.factors[0]) for part in parts if part is not self.sum and len(part.summands) == 1
        ]
        return len(self.sum.summands) == 1 and any(
            each.isdecimal() and math.gcd(int(each), number) > 1 for each in others
        )

    def _opposite(self, summand: Summand) -> str:
        return "+" if sum(self.text(sign) != "+" for sign in summand.signs) % 2 else "-"


def shifted(text: str, offset: int) -> str:
    """An index or an exponent, with its constant changed."""
    if text.isdecimal():
        return str(int(text) + offset)
    match = re.fullmatch(r"(.*?)(\s*)([+-])\s*(\d+)", text, re.DOTALL)
    stem, gap, constant = (match[1], match[2], int(match[3] + match[4])) if match else (text, "", 0)
    total = constant + offset
    if not stem:
        return str(total)
    return f"{stem}{gap}{'+' if total > 0 else '-'}{gap}{abs(total)}" if total else stem
