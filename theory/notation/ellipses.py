"""Lists with dots, as ranges. `1, …, n`, `{1, …, n}` and `[n]` all become `\\range{1}{n}`."""

from collections.abc import Collection
from itertools import pairwise

from ..terms import Unreadable
from .dots import DOTS, folded, offset_of
from .tokens import FOR_ALL, RELATIONS, SEPARATORS, Tokens, closing, depths, is_name, joined, split

RANGE = r"\range"


def with_ranges(line: Tokens, taken: Collection[str] = ()) -> Tokens:
    """The index of a list such as x_1, …, x_n is no letter that is `taken`."""
    for at in reversed(range(len(line) - 1)):
        if _opens_range(line, at) and (end := closing(line, at + 1)) < len(line):
            inside = line[at + 2 : end]
            if len(split(inside, (",",))) == 1 and line[end] == "]":
                line = [*line[: at + 1], *_range([["1"]], [inside]), *line[end + 1 :]]
    for at in reversed(range(len(line))):
        if line[at - 1 : at + 2] == [",", DOTS, ","]:
            line = _collapsed(line, at, taken)
    for at in range(len(line) - 3):
        if (
            line[at + 1 : at + 2] == ["="]
            and line[-2:] == [",", DOTS]
            and all(t.isdigit() or t == "," for t in line[at + 2 : -1])
        ):
            numbers = [[token] for token in line[at + 2 : -2 : 2]]
            _range(numbers, [["9" * 9]])
            return [
                *line[:at],
                *([] if line[at - 1] in FOR_ALL else [FOR_ALL[0]]),
                line[at],
                r"\ge",
                *numbers[0],
            ]
    while (dots := _dots_of_a_fold(line)) is not None and (written := folded(line, dots)):
        line = written
    return line


def _dots_of_a_fold(line: Tokens) -> int | None:
    """The first that stand in no list."""
    return next((at for at, token in enumerate(line) if token == DOTS and line[at - 1 : at] != [","]), None)


def _opens_range(line: Tokens, at: int) -> bool:
    is_pair = line[at] == r"\times" and line[at - 1] == "]" and r"\subseteq" in line[:at]
    return line[at + 1] == "[" and (line[at] in (r"\in", r"\subseteq") or is_pair)


def _collapsed(line: Tokens, at: int, taken: Collection[str]) -> Tokens:
    """The line with the list around the dots as a range, or as it was if that is no list of numbers."""
    levels = list(depths(line))
    start = max((k + 1 for k in range(at) if levels[k] < levels[at]), default=0)
    end = next((k for k in range(at, len(line)) if levels[k] < levels[at]), len(line))
    before, after = split(line[start : at - 1], (",",)), split(line[at + 2 : end], SEPARATORS)
    if not start and (family := _family({*line, *taken}, before, after[0])):
        return [*family, *line[at + 2 + len(after[0]) :]]
    if line[start - 1 : start] == [r"\{"] and line[end : end + 1] == [r"\}"]:
        return [*line[: start - 1], *_range(before, after), *line[end + 1 :]]
    equals = [k for k in range(start, at) if line[k] == "=" and levels[k] == levels[at]]
    if not equals:
        return line
    last = after[0][:-1] if after[0][-1:] == ["."] else after[0]
    first = split(line[equals[-1] + 1 : at - 1], (",",))
    return [*line[: equals[-1] + 1], *_range(first, [last]), *line[at + 2 + len(last) :]]


def _family(taken: set[str], before: list[Tokens], after: Tokens) -> Tokens:
    """`x_1, …, x_n ≥ 0` as `x_i ≥ 0, i = 1, …, n`."""
    start = after[:3]
    if start[1:] != ["_", "{"] or not is_name(start[0]):
        return []
    members: list[Tokens] = []
    while before and before[-1][:3] == start and closing(before[-1], 2) == len(before[-1]) - 1:
        members.insert(0, before.pop()[3:-1])
    end = closing(after, 2)
    index = next((letter for letter in "ijl" if letter not in taken), None)
    if not members or not index or after[end + 1 : end + 2] in (["^"], ["'"]):
        return []
    earlier = [token for part in before for token in (*part, ",")]
    return [*earlier, *start, index, *after[end:], ",", index, r"\in", *_range(members, [after[3:end]])]


def _range(first: list[Tokens], last: list[Tokens]) -> Tokens:
    steps = [*pairwise(first), *pairwise(last)]
    (start, low), (end, high) = offset_of(first[0]), offset_of(last[-1])
    falls = (start == end and high < low) or (start and not end)
    has_relation = any(len(split(item, (*RELATIONS, r"\in"))) > 1 for item in (*first, *last))
    if falls or has_relation or any(offset_of(b) != (offset_of(a)[0], offset_of(a)[1] + 1) for a, b in steps):
        listed = ", ".join([*map(joined, first), "…", *map(joined, last)])
        raise Unreadable(f"the list {listed[:60]} is not in the language: a range rises in steps of 1")
    return [RANGE, "{", *first[0], "}", "{", *last[-1], "}"]
