"""What stands below a big operator or after a “for all”: the indices, and all that limits each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ..terms import Unreadable
from .ellipses import RANGE
from .indices import PAIRS
from .syntax import Node, lone_letter, only_factor, spelled
from .typed import two_readings

Limit = tuple[Node, int]  # a term, and a number to add to it
_TURNED = {">": "<", r"\ge": r"\le", "<": ">", r"\le": r"\ge", r"\ne": r"\ne"}


@dataclass
class Span:
    letter: str
    lower: list[Limit] = field(default_factory=list)
    upper: list[Limit] = field(default_factory=list)
    excluded: list[Node] = field(default_factory=list)

    def limit(self, sign: str, other: Node) -> None:
        """The index stands on the left of the sign."""
        if sign == r"\ne":
            self.excluded.append(other)
        elif sign in ("<", r"\le"):
            self.upper.append((other, -1 if sign == "<" else 0))
        else:
            self.lower.append((other, 1 if sign == ">" else 0))


def spans_of(
    items: Sequence[Node], above: Node | None, is_new: Callable[[str], bool], *, quantifies: bool
) -> list[Span]:
    """The outermost index first. `is_new` says whether the second letter of i < j is an index too."""
    parser = _Parser(items, is_new, quantifies)
    for item in items:
        parser.take(item)
    if not parser.spans or parser.opened:
        raise parser.refusal()
    if above:
        if parser.is_closed:
            raise Unreadable(
                f"the range “{parser.text}” has a last value already, and another stands above it"
            )
        for span in parser.spans.values():
            span.upper.insert(0, (above, 0))
    elif parser.is_diagonal:
        raise two_readings(f"“{parser.text}” is a first value or a condition. Give the last value too")
    return list(parser.spans.values())


class _Parser:
    def __init__(self, items: Sequence[Node], is_new: Callable[[str], bool], quantifies: bool) -> None:
        self.text, self.is_new, self.quantifies = ", ".join(map(spelled, items)), is_new, quantifies
        self.spans: dict[str, Span] = {}
        self.waiting: list[Span] = []  # letters that share the limits of the next, as in i, j = 1
        self.opened: tuple[str, Node] | None = None  # the start of 1 ≤ i, j ≤ n
        self.is_closed = self.is_diagonal = False
        self._left = len(items)

    def refusal(self) -> Unreadable:
        return Unreadable(f"the range “{self.text}” is not in the language: an index runs over whole numbers")

    def _one_or_two(self) -> Unreadable:
        return two_readings(
            f"“{self.text}” may or may not run over its last letter too. Write out each range"
        )

    def _is_open(self, letter: str | None) -> bool:
        return letter is not None and letter not in self.spans and self.is_new(letter)

    def _new(self, node: Node) -> Span:
        if not (letter := lone_letter(node)) or letter in self.spans:
            raise self.refusal()
        return self.spans.setdefault(letter, Span(letter))

    def take(self, item: Node) -> None:
        self._left -= 1
        if item.kind != "chain":
            self.waiting.append(self._new(item))
            return
        sides, signs = list(item.parts[::2]), [sign.text for sign in item.parts[1::2]]
        if signs in (["="], [r"\in"]):
            self._start(signs[0], *sides)
        elif not set(signs) <= _TURNED.keys():
            raise self.refusal()
        elif len(signs) > 1:
            self._chain(sides, signs)
        else:
            self._pair(sides[0], signs[0], sides[1])

    def _start(self, sign: str, index: Node, value: Node) -> None:
        spans, self.waiting = [*self.waiting, self._new(index)], []
        pair = factor.parts[0] if (factor := only_factor(value)) and len(factor.parts) == 1 else Node("")
        if pair.text != RANGE and sign != "=":
            raise self.refusal()
        self.is_closed |= pair.text == RANGE
        self.is_diagonal |= pair.text != RANGE and not spelled(value).isdigit()
        for span in spans:
            span.limit(r"\ge", pair.parts[0] if pair.text == RANGE else value)
            if pair.text == RANGE:
                span.limit(r"\le", pair.parts[1])

    def _chain(self, sides: list[Node], signs: list[str]) -> None:
        if set(signs) <= {">", r"\ge"}:
            sides, signs = sides[::-1], [_TURNED[sign] for sign in signs[::-1]]
        inner = signs[1:-1]
        if (
            not {signs[0], signs[-1]} <= {"<", r"\le"}
            or not set(inner) <= {"<", r"\le", r"\ne"}
            or self.waiting
        ):
            raise self.refusal()
        is_triple = self._is_open(lone_letter(sides[0])) and tuple(map(lone_letter, sides[-2:])) in PAIRS
        if is_triple or self._is_open(lone_letter(sides[-1])):
            raise self._one_or_two()
        if self._is_open(lone_letter(sides[0])):
            self._new(sides[0]).limit(signs[-1], sides[-1])
        self.is_closed = True
        for k, side in enumerate(sides[1:-1]):
            span = self._new(side)
            span.limit(_TURNED[signs[k]], sides[k])
            span.limit(signs[-1], sides[-1])
            if signs[k] == r"\ne":
                span.limit(_TURNED[signs[0]], sides[0])

    def _pair(self, left: Node, sign: str, right: Node) -> None:
        ours, theirs = lone_letter(left), lone_letter(right)
        if self.opened and ours not in self.spans:  # the end of 1 ≤ i, j ≤ n
            for span in [*self.waiting, self._new(left)]:
                span.limit(*self.opened)
                span.limit(sign, right)
            self.opened, self.waiting, self.is_closed = None, [], True
            return
        if not ours and theirs not in self.spans and self._left:
            self.opened, self.waiting = (_TURNED[sign], left), [self._new(right)]
            return
        if not ours and theirs not in self.spans:
            self._new(right)
        if self.waiting and sign == r"\ne" and theirs not in self.spans:
            raise two_readings(f"“{self.text}” leaves a value out of one index or of all. Write each")
        if self._is_open(theirs):
            if self._is_open(ours) and (ours, theirs) not in PAIRS and not self.quantifies:
                raise self._one_or_two()
            self._new(right)
        if ours and ours not in self.spans and (theirs not in self.spans or self.is_new(ours)):
            shared = self.waiting if sign != r"\ne" and theirs not in self.spans else []  # as in i, j ≤ n
            for span in shared:
                span.limit(sign, right)
            self._new(left)
        self.waiting = []
        inner = [letter for letter in self.spans if letter in (ours, theirs)][-1]
        if inner == ours:
            self.spans[inner].limit(sign, right)
        else:
            self.spans[inner].limit(_TURNED[sign], left)
