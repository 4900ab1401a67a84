"""The sizes of a step's symbols and the lengths of its ranges."""

import re

from ..theory.terms import ONE, Size
from . import kinds, trees
from .kinds import Beliefs
from .randomness import COUNTS
from .trees import DIMENSIONS, UNIT, ZERO, Node, letters, name

UNNAMED = re.compile(r"N_\{\d+\}'")  # a size to which the text gives no name


class Sizes:
    """Sizes that a formula leaves unsaid are named ?1, ?2, …, and are as general as it lets them be."""

    def __init__(self) -> None:
        self.equal: dict[Size, Size] = {}
        self.unknown: dict[Size, str] = {}

    def new(self) -> Size:
        size = Size.of(text := f"?{len(self.unknown)}")
        self.unknown[size] = text
        return size

    def known(self, size: Size) -> Size:
        while size in self.equal:
            size = self.equal[size]
        return size

    def same(self, a: Size, b: Size) -> bool:
        a, b = self.known(a), self.known(b)
        if a == b:
            return True
        loose, other = (a, b) if a in self.unknown else (b, a)
        if loose not in self.unknown or other == ONE:
            return False
        self.equal[loose] = other
        return True

    def named(self) -> dict[str, Size]:
        left = dict.fromkeys(size for size in map(self.known, self.unknown) if size in self.unknown)
        names = {size: Size.of(f"N_{{{k}}}'") for k, size in enumerate(left, 1)}
        return {text: names.get(self.known(size), self.known(size)) for size, text in self.unknown.items()}


def length_of(node: Node) -> Size | None:
    """How many terms a range from 0 or 1 has, if its end is a letter plus a number."""
    if (
        node.kind != "binder"
        or node.parts[1].kind != "relation"
        or node.parts[1].parts[1] not in (ZERO, UNIT)
    ):
        return None
    last = trees.linear(node.parts[2])
    if last is None or [count for letter, count in last.items() if letter] != [1]:
        return None
    extra = last[""] + 1 - int(node.parts[1].parts[1].text)
    letter = max(last)
    return Size.of(letter) + Size.of(extra) if 0 <= extra < 3 and trees.is_letter(name(letter)) else None


def measure_of(node: Node) -> int:
    """The length of an integral's range, if its ends are whole numbers in order. Else 0."""
    if node[:2] != ("binder", r"\int") or not all(end.text.isdigit() for end in node.parts[1:3]):
        return 0
    return max(int(node.parts[2].text) - int(node.parts[1].text), 0)


def whole_letters(formulas: list[Node], beliefs: Beliefs) -> set[str]:
    """The letters that count: the ends of ranges, the sizes of symbols and some exponents."""
    found: set[str] = set()
    for part in (part for formula in formulas for part in trees.walk(formula)):
        if size := length_of(part):
            found |= size.names
        elif part.kind == "name" and part.text in beliefs:
            found |= set(filter(None, beliefs[part.text].sizes))
        elif part.kind == "below" and kinds.is_constant(part) and part.parts[1].text in DIMENSIONS:
            found.add(part.parts[1].text)
        elif part.kind == "power" and trees.linear(part.parts[1]):
            found |= letters(part.parts[1]) & COUNTS
    return found
