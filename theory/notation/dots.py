"""Sums and products with dots, such as `a_1 b_1 + ⋯ + a_n b_n` and `W_N ⋯ W_1`, as big operators."""

import re
from dataclasses import dataclass
from itertools import pairwise

from ..terms import Unreadable
from .tokens import FOR_ALL, OPENING, RELATIONS, Tokens, closing, depths, is_name, joined
from .typed import two_readings

DOTS = r"\dots"
_INDICES, _COUNTS = set("ijklt"), set("nHKLNT")  # an index is taken to lie below a count
_BARS = (r"\|", "|")
_MAX_FACTORS = 3  # that repeat together, as in D_N W_N ⋯ D_1 W_1
_ENDS = (*RELATIONS, *FOR_ALL, "+", "-", ",", ";", "&", "\\\\", r"\in")


@dataclass(frozen=True)
class _Item:
    """A term from `start` to before `end` of its line: its scripts, and the tokens between them."""

    start: int
    end: int
    frame: tuple[tuple[str, ...], ...]
    scripts: tuple[tuple[str, ...], ...]


def offset_of(item: Tokens) -> tuple[str, int]:
    """An item as some text plus a number."""
    match = re.fullmatch(r"(?:(.+) )?([+-]) (\d+)|(\d+)", text := " ".join(item))
    if not match:
        return text, 0
    return match[1] or "", int(match[4] or match[2] + match[3])


def folded(line: Tokens, at: int) -> Tokens:
    """The line with an operator for the dots at a place. Empty if they stand in no such sum or product."""
    sign = line[at - 1 : at] if line[at - 1 : at] in (["+"], [r"\cdot"]) else []
    letter = next((each for each in "jilr" if each not in line), None)
    if line[at + 1 : at + 1 + len(sign)] != sign or not letter:
        return []
    found = []
    for count in range(1, _MAX_FACTORS + 1) if sign != ["+"] else [0]:
        first, last = _item(line, at - len(sign), count, -1), _item(line, at + 1 + len(sign), count, 1)
        if first and last and (pattern := _Pattern.of(first, last)) and (count < 2 or pattern.is_one_layer):
            found.append((count, first, last, pattern))
    if not found:
        return []
    count, first, last, pattern = found[-1]

    def run(item: _Item, way: int) -> list[_Item]:
        edge = item.end if way > 0 else item.start - len(sign)
        is_joined = edge >= 0 and line[edge : edge + len(sign)] == sign
        other = _item(line, edge + len(sign) * (way > 0), count, way) if is_joined else None
        return [item, *run(other, way)] if other and pattern.index_of(other) else [item]

    before, after = run(first, -1)[::-1], run(last, 1)
    if sign == ["+"] and line[before[0].start - 1 : before[0].start] == ["-"]:
        return []
    _refuse_turns(line, before[0], after[-1], sign)
    indices = [[pattern.index_of(item) for item in items] for items in (before, after)]
    operator = _operator(sign == ["+"], letter, indices[0][0], indices[1][-1], falls=_falls(*indices))
    return [*line[: before[0].start], "(", *operator, *pattern.at(letter), ")", *line[after[-1].end :]]


@dataclass(frozen=True)
class _Pattern:
    """An item, and for each script that varies, by how much it lies above the index."""

    item: _Item
    steps: dict[int, int]

    @staticmethod
    def of(first: _Item, last: _Item) -> "_Pattern | None":
        if first.frame != last.frame:
            return None
        pairs = {
            k: pair
            for k, pair in enumerate(zip(first.scripts, last.scripts, strict=True))
            if len(set(pair)) > 1
        }
        ends = {k: [offset_of(list(each)) for each in pair] for k, pair in pairs.items()}
        if not ends or any("," in each for pair in pairs.values() for each in pair):
            return None
        (start, low), (end, high) = next(iter(ends.values()))
        if any((a[0], b[0], a[1] - low) != (start, end, b[1] - high) for a, b in ends.values()):
            return None
        return _Pattern(first, {k: a[1] - low for k, (a, _) in ends.items()})

    @property
    def is_one_layer(self) -> bool:
        """Whether each of several factors has the one index."""
        factors = sum(is_name(token) for part in self.item.frame for token in part)
        return set(self.steps.values()) == {0} and len(self.steps) == factors

    def index_of(self, other: _Item) -> Tokens:
        """Empty if the other is no term of this pattern."""
        if other.frame != self.item.frame:
            return []
        index = list(other.scripts[min(self.steps)])
        text, number = offset_of(index)
        for k, (ours, theirs) in enumerate(zip(self.item.scripts, other.scripts, strict=True)):
            if (
                offset_of(list(theirs)) != (text, number + self.steps[k])
                if k in self.steps
                else ours != theirs
            ):
                return []
        return index

    def at(self, letter: str) -> Tokens:
        written = list(self.item.frame[0])
        for k, (script, frame) in enumerate(zip(self.item.scripts, self.item.frame[1:], strict=True)):
            step = self.steps.get(k)
            own = [letter, *(["+" if step > 0 else "-", str(abs(step))] if step else [])]
            written += [*(script if step is None else own), *frame]
        return ["(", *written, ")"] if len(self.steps) > 1 else written


def _item(line: Tokens, edge: int, count: int, way: int) -> _Item | None:
    """That many factors, or with the count 0 a whole summand, which starts or ends at an edge."""
    other = _summand_end(line, edge, way)
    start, end = (edge, other) if way > 0 else (other, edge)
    if count:
        ends = _factor_ends(line, start, end)
        if len(ends) <= count or ends[-1] > len(line):
            return None
        start, end = (ends[0], ends[count]) if way > 0 else (ends[-count - 1], ends[-1])
    frame: list[Tokens] = [[]]
    scripts, at = [], start
    while at < end:
        frame[-1].append(line[at])
        if line[at] == "{" and line[at - 1] in ("_", "^"):
            is_label = line[at - 1 : at + 2] == ["^", "{", "("] and closing(line, at + 1) + 1 == closing(
                line, at
            )
            if is_label:  # its brackets belong to the frame
                frame[-1].append(line[at := at + 1])
            scripts.append(tuple(line[at + 1 : (close := closing(line, at))]))
            frame.append([])
            at = close - 1
        at += 1
    return _Item(start, end, tuple(map(tuple, frame)), tuple(scripts)) if scripts else None


def _summand_end(line: Tokens, edge: int, way: int) -> int:
    """A bar that has no partner within the summand stands around more than that."""
    levels = list(depths(line))
    level, at = levels[edge if way < 0 else edge - 1], edge
    bars: list[int] = []
    while 0 <= (k := at if way > 0 else at - 1) < len(line) and levels[k] >= level:
        if levels[k] == level and line[k] in (*_ENDS, DOTS) and (len(bars) % 2 == 0 or line[k] not in "+-"):
            break
        if levels[k] == level and line[k] in _BARS:
            is_opening = (k == 0 or line[k - 1] in (*_ENDS, *OPENING)) if way < 0 else at > edge and not bars
            if (
                not bars
                and is_opening
                and (way < 0 or (line[k + 1 : k + 2] != [] and _closes(line, k)) or k + 1 == len(line))
            ):
                break
            bars.append(k)
        at += way
    return at


def _closes(line: Tokens, at: int) -> bool:
    return line[at + 1] in (*_ENDS, "_", "^", *OPENING.values())


def _factor_ends(line: Tokens, start: int, end: int) -> list[int]:
    """Where each factor starts, and where the last one ends. A factor takes its scripts."""
    ends, at = [start], start
    while at < end:
        if line[at] in _BARS and line[at] in line[at + 1 : end]:
            at = line.index(line[at], at + 1)
        elif line[at] == r"\frac":
            at = closing(line, closing(line, at + 1) + 1)
        at = closing(line, at) + 1 if line[at] in OPENING else at + 1
        while at < end and line[at] in ("_", "^"):
            at = closing(line, at + 1) + 1
        ends.append(at)
    return ends


def _refuse_turns(line: Tokens, first: _Item, last: _Item, sign: Tokens) -> None:
    """As in a_1 + b_1 + ⋯ + b_n + a_n, or where a function's name stands before a bracket that repeats."""
    count = 0 if sign == ["+"] else 1
    if (
        line[first.start] == "("
        and first.start
        and is_name(line[first.start - 1])
        and line[last.end : last.end + 1] == ["("]
    ):
        raise two_readings("the dots may stand for factors, or for arguments. Write the operator")
    if (
        first.start <= len(sign)
        or line[first.start - len(sign) : first.start] != sign
        or line[last.end : last.end + len(sign)] != sign
    ):
        return
    outer = _item(line, first.start - len(sign), count, -1), _item(line, last.end + len(sign), count, 1)
    if (
        outer[0]
        and outer[1]
        and outer[0].frame[0] == outer[1].frame[0]
        and outer[0].scripts != outer[1].scripts
    ):
        raise two_readings("the dots may stand for one letter, or for two in turn. Write the operator")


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
