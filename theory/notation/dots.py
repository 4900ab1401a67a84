"""Sums and products with dots, such as `x_1 + ⋯ + x_n` and `W_N ⋯ W_1`, as big operators in brackets."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ..terms import Unreadable
from .tokens import OPENING, RELATIONS, Tokens, closing, is_name, joined
from .typed import two_readings

DOTS = r"\dots"
_INDICES, _COUNTS = set("ijklt"), set("nHKLNT")  # an index is taken to lie below a count
_BARS = (r"\|", "|", r"\lVert", r"\rVert")


@dataclass(frozen=True)
class _Item:
    """A letter with a subscript and perhaps a superscript, from `start` to before `end` of its line."""

    start: int
    end: int
    before: Tokens
    index: Tokens
    after: Tokens

    def is_like(self, other: "_Item") -> bool:
        return (self.before, self.after) == (other.before, other.after)


def offset_of(item: Tokens) -> tuple[str, int]:
    """An item as some text plus a number."""
    match = re.fullmatch(r"(?:(.+) )?([+-]) (\d+)|(\d+)", text := " ".join(item))
    if not match:
        return text, 0
    return match[1] or "", int(match[4] or match[2] + match[3])


def folded(line: Tokens, at: int) -> Tokens:
    """The line with an operator for the dots at a place. Empty if they stand in no such sum or product."""
    sign = line[at - 1 : at] if line[at - 1 : at] in (["+"], [r"\cdot"]) else []
    if line[at + 1 : at + 1 + len(sign)] != sign or not (last := _item(line, at + 1 + len(sign))):
        return []
    first = _ending_at(line, at - len(sign))
    letter = next((each for each in "jilr" if each not in line), None)
    if not first or not first.is_like(last) or not letter:
        return []
    items = [first, last]
    while (earlier := _neighbour(line, items[0], sign, -1)) and earlier.is_like(last):
        items.insert(0, earlier)
    listed = len(items) - 1
    while (later := _neighbour(line, items[-1], sign, 1)) and later.is_like(last):
        items.append(later)
    if sign == ["+"] and not _stands_apart(line, items[0].start, items[-1].end):
        return []
    outer = _neighbour(line, items[0], sign, -1), _neighbour(line, items[-1], sign, 1)
    if outer[0] and outer[1] and outer[0].before == outer[1].before and outer[0].index != outer[1].index:
        raise two_readings("the dots may stand for one letter, or for two in turn. Write the operator")
    falls = _falls([each.index for each in items[:listed]], [each.index for each in items[listed:]])
    operator = _operator(sign == ["+"], letter, items[0].index, items[-1].index, falls=falls)
    return [
        *line[: items[0].start],
        "(",
        *operator,
        *last.before,
        letter,
        *last.after,
        ")",
        *line[items[-1].end :],
    ]


def _item(line: Tokens, at: int) -> _Item | None:
    if not 0 <= at < len(line) or not is_name(line[at]) or line[at + 1 : at + 2] != ["_"]:
        return None
    close = closing(line, at + 2)
    end = closing(line, close + 2) if line[close + 1 : close + 2] == ["^"] else close
    return _Item(at, end + 1, line[at : at + 3], line[at + 3 : close], line[close : end + 1])


def _ending_at(line: Tokens, end: int) -> _Item | None:
    return next((item for k in range(end) if (item := _item(line, k)) and item.end == end), None)


def _neighbour(line: Tokens, item: _Item, sign: Tokens, way: int) -> _Item | None:
    if way > 0:
        return _item(line, item.end + len(sign)) if line[item.end : item.end + len(sign)] == sign else None
    end = item.start - len(sign)
    return _ending_at(line, end) if end >= 0 and line[end : item.start] == sign else None


def _stands_apart(line: Tokens, start: int, end: int) -> bool:
    """Whether the first and the last item are whole terms of the sum."""
    opens = not start or line[start - 1] in (*RELATIONS, *OPENING, *_BARS, "+", ",")
    return opens and (end == len(line) or line[end] in (*RELATIONS, *OPENING.values(), *_BARS, "+", "-", ","))


def _falls(before: list[Tokens], after: list[Tokens]) -> bool:
    """From the indices that are written on each side of the dots."""
    text = f"{', '.join(map(joined, before))}, …, {', '.join(map(joined, after))}"
    pairs = [(offset_of(a), offset_of(b)) for a, b in (*pairwise(before), *pairwise(after))]
    steps = {b[1] - a[1] if a[0] == b[0] else 0 for a, b in pairs}
    (start, low), (end, high) = offset_of(before[0]), offset_of(after[-1])
    if not steps and any(re.match(r"\d", each) for each in (start, end)) and (start, low, high) != ("", 1, 0):
        raise two_readings(f"the indices {text} may go in steps of 1, or of more. Write a second one")
    if start == end or not start or not end:
        steps.add(1 if (high > low if start == end else bool(end)) else -1)
    elif not steps and {start, end} & _INDICES and {start, end} & _COUNTS:
        steps.add(1 if end in _COUNTS else -1)
    if not steps:
        raise two_readings(f"the indices {text} may rise or fall. Write a second one")
    if steps not in ({1}, {-1}):
        raise Unreadable(f"the indices {text} do not go in steps of 1. Write the sum or the product")
    return steps == {-1}


def _operator(is_sum: bool, letter: str, first: Tokens, last: Tokens, *, falls: bool) -> Tokens:
    if falls and not is_sum:
        return [r"\prod", "_", "{", letter, "=", *first, r"\downarrow", *last, "}"]
    low, high = (last, first) if falls else (first, last)
    return [r"\sum" if is_sum else r"\prod", "_", "{", letter, "=", *low, "}", "^", "{", *high, "}"]
