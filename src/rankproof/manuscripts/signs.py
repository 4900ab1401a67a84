"""The signs of a display, and which of them stand in no brackets."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .formulas import DEFINES, Item, Items
from .rows import PUNCTUATION, QUAD


def _by_spelling(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in (usual, *others.split())}


SIGNS = _by_spelling(
    {
        "=": "",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \Coloneqq \eqdef ≔ ≜",
        "=:": r"\eqqcolon \eqcolon",
        "<": r"\lt",
        ">": r"\gt",
        r"\le": r"\leq \leqslant \leqq ≤",
        r"\ge": r"\geq \geqslant \geqq ≥",
        r"\ne": r"\neq ≠",
        r"\preceq": r"\preccurlyeq ⪯",
        r"\succeq": r"\succcurlyeq ⪰",
        r"\approx": r"\thickapprox \approxeq ≈",
        r"\lesssim": r"\lessapprox",
        r"\gtrsim": r"\gtrapprox",
        r"\subseteq": r"\subseteqq",
        r"\supseteq": r"\supseteqq",
    }
    | dict.fromkeys(
        re.findall(
            r"\S+",
            r"\equiv \prec \succ \simeq \cong \asymp \propto \ll \gg \subset \supset \subsetneq \supsetneq "
            r"\nleq \ngeq \nless \ngtr \precsim \succsim \gtrless \lessgtr",
        ),
        "",
    )
)
LINKS = _by_spelling(
    {
        r"\in": "∈",
        r"\notin": "",
        r"\ni": "",
        r"\sim": r"\thicksim",
        r"\to": r"\rightarrow \longrightarrow \rightsquigarrow \leadsto \searrow \nearrow",
        r"\gets": r"\leftarrow \longleftarrow",
        r"\mapsto": r"\longmapsto",
    }
)
CONNECTIVES = _by_spelling(
    {
        r"\implies": r"\Rightarrow \Longrightarrow \therefore",
        r"\impliedby": r"\Leftarrow \Longleftarrow",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \leftrightarrow \longleftrightarrow",
    }
)
OPERATORS = (
    "+",
    "-",
    "/",
    "*",
    r"\cdot",
    r"\times",
    r"\otimes",
    r"\odot",
    r"\circ",
    r"\pm",
    r"\mp",
    r"\oplus",
)
OPENING = ("(", "[", r"\{", r"\langle", r"\lbrace", r"\lbrack", r"\lfloor", r"\lceil", r"\lVert", r"\lvert")
CLOSING = (")", "]", r"\}", r"\rangle", r"\rbrace", r"\rbrack", r"\rfloor", r"\rceil", r"\rVert", r"\rvert")
DOTS = re.compile(r"\\[lcvd]?dots[a-z]?|…")


def sign_of(item: Item) -> str:
    if item.text.startswith(r"\not") and item.text[4:] in SIGNS | LINKS:
        return item.text
    return SIGNS.get(item.text) or LINKS.get(item.text, "")


class Brackets:
    """Which of a display's items stand in no brackets. A bracket without a partner encloses nothing."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.partner: dict[int, Item] = {}  # by the identity of the opening bracket
        self.unpaired: set[int] = set()
        self._inner: set[int] = set()
        opened: list[int] = []
        ends: dict[int, int] = {}
        for at, item in enumerate(items):
            if item.text in OPENING[:-2]:
                opened.append(at)
            elif item.text in CLOSING[:-2] and opened:
                ends[opened.pop()] = at
            elif item.text in CLOSING[:-2]:
                self.unpaired.add(id(item))
        self.unpaired |= {id(items[at]) for at in opened}
        end = -1
        for at, item in enumerate(items):
            if at <= end:
                self._inner.add(id(item))
            elif at in ends:
                end, self.partner[id(item)] = ends[at], items[ends[at]]

    def is_outside(self, item: Item) -> bool:
        return id(item) not in self._inner

    def signs(self, items: Sequence[Item]) -> list[int]:
        return [at for at, item in enumerate(items) if sign_of(item) and self.is_outside(item)]


def prepared(items: Items) -> Items:
    """With cases as one item however they are written, a system as its rows, and < > as angle brackets."""
    found: Items = []
    unpaired = Brackets(items).unpaired
    for item in items:
        before = [each.text for each in found[-2:]]
        if item.text == "=" and before == [":", "&"]:
            item = replace(item, head=DEFINES[0], text=DEFINES[0], start=found.pop(-2).start)
        if item.head == r"\begin" and before == [r"\left", r"\{"] and id(found[-1]) in unpaired:
            rows = re.sub(r"^\\begin\{.*?\}(\{[^ ]*\})? |\\end\{[^{}]*\}$", "", item.text)
            item = replace(item, text=rf"\begin{{cases}} {rows}\end{{cases}}", start=found[-2].start)
            del found[-2:]
        is_system = re.match(r"\\begin\{d?cases", item.text) and not _ends_in_a_term(found[-3:])
        found += item.inside if is_system else [item]
    return _with_angle_brackets(found)


def _ends_in_a_term(items: Items) -> bool:
    seen = [item for item in items if item.text not in (QUAD, "&")]
    return bool(seen) and seen[-1].head not in ("\\\\", r"\text", *CONNECTIVES, *PUNCTUATION, ":")


def awaits(items: Sequence[Item], *, at_start: bool) -> bool:
    """They end where a term is due."""
    last = next((item for item in reversed(items) if item.text not in (QUAD, "&")), None)
    return at_start if last is None else bool(sign_of(last)) or last.text in OPERATORS


def _with_angle_brackets(items: Items) -> Items:
    opened, has_comma = None, False
    for at, item in enumerate(items):
        has_comma = has_comma or item.text == ","
        if item.text == ">" and opened is not None and has_comma:
            after = items[at + 1 : at + 2]
            ends = (
                not after
                or sign_of(after[0])
                or after[0].head in ("+", "^", "_", "&", "\\\\", ")", *PUNCTUATION)
            )
            if ends or awaits(items[max(opened - 3, 0) : opened], at_start=True):
                items[opened] = replace(items[opened], head=r"\langle", text=r"\langle")
                items[at] = replace(item, head=r"\rangle", text=r"\rangle")
        if sign_of(item) or item.text == QUAD or item.head == "\\\\":
            opened, has_comma = at if item.text == "<" else None, False
    return items
