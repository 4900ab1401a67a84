"""Cut the rows of a display into pieces: mathematics, words and connectives, with what parts them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from .commands import CITATIONS, REFERENCES
from .formulas import Item, Items
from .rows import PUNCTUATION, QUAD
from .signs import CONNECTIVES, DOTS, OPERATORS, Brackets, awaits, sign_of

_SIZES = (r"\left", r"\right")
_UPRIGHT = re.compile(r"\\(?:text|textbf|mathrm|operatorname\*?|mathit)\{(.*)\}", re.DOTALL)
_KEYWORD = re.compile(
    r"\W*(and|or|if|iff|for|forall|where|with|when(ever)?|by|since|because|as|then|so|thus|hence|therefore"
    r"|otherwise|s\.t\.?|subject ?to|such ?that|a\.[se]\.?|w\.(h\.)?p\.?|i\.e\.?|m(in|ax)imize|while|but)\W*",
    re.IGNORECASE,
)
_OPENS_A_REMARK = re.compile(r"(by|since|because|for|if)\b")
_NUMBER = re.compile(r"[*\d]+|\\(star|ast|dagger)")  # of an equation
_STARTS_WORDS = (r"\forall", r"\exists", r"\because", r"\triangleright", *REFERENCES)


@dataclass
class Piece:
    """`kind` is "mathematics", "words", "aside" in brackets, or "connective".

    `gap` is the widest of what parts it from the piece before: "row", "column", "quad", "comma" or nothing.
    """

    kind: str
    items: Items
    gap: str
    row: int
    column: int
    punctuation: Item | None = None  # that ends it
    is_indented: bool = False  # it starts after the point of alignment
    is_aligned: bool = False  # it starts before that point


def words_in(item: Item) -> str:
    found = _UPRIGHT.fullmatch(item.text)
    return re.sub(r"(\\[ ,;:!]|\\q?quad|[~\s])+", " ", found[1]).strip() if found else ""


def is_reference(item: Item) -> bool:
    return item.head in REFERENCES or bool(CITATIONS.fullmatch(item.head))


def rows_of(items: Items) -> list[Items]:
    rows: list[Items] = [[]]
    for item in items:
        rows[-1].append(item)
        if item.head == "\\\\":
            rows.append([])
    return [row for row in rows if row]


def pieces_of(rows: list[Items], kind: str, brackets: Brackets) -> Iterator[Piece]:
    for number, row in enumerate(rows):
        row = [item for item in row if item.head != "\\\\"]
        for piece in _RowCutter(_paired_columns(row, kind), number, brackets).cut():
            yield from _at_commas(piece, brackets) if piece.kind == "mathematics" else [piece]


def _paired_columns(row: Items, kind: str) -> Items:
    """A sign in a column of its own belongs to the column after it."""
    tabs = [at for at, item in enumerate(row) if item.text == "&"]
    if len(tabs) > 1 and (
        kind.endswith("eqnarray") or (tabs[1] - tabs[0] == 2 and sign_of(row[tabs[0] + 1]))
    ):
        return row[: tabs[1]] + row[tabs[1] + 1 :]
    return row


class _RowCutter:
    def __init__(self, row: Items, number: int, brackets: Brackets) -> None:
        self.row, self.number, self.brackets = row, number, brackets
        self.pieces: list[Piece] = []
        self.gap, self.tabs = "row", 0
        self.last_tab = max((at for at, item in enumerate(row) if item.text == "&"), default=-1)

    def cut(self) -> list[Piece]:
        at = 0
        while at < len(self.row):
            at = self._take(at)
        for piece in self.pieces:
            while piece.items and _is_punctuation(piece.items) and self.brackets.is_outside(piece.items[-1]):
                piece.punctuation = piece.items.pop()
        kept: list[Piece] = []
        for piece in self.pieces:
            if piece.items:
                kept.append(piece)
            elif kept:
                kept[-1].punctuation = piece.punctuation
        if kept:
            kept[0].gap = "row"
        return kept

    def _take(self, at: int) -> int:
        item = self.row[at]
        if item.text == "&":
            self.tabs += 1
            if self.tabs % 2 == 0 and self.brackets.is_outside(item) and not self._lacks_its_sign(at):
                self.gap = "column" if self.pieces else "row"
        elif item.text == QUAD:
            self.gap = self.gap or ("quad" if self.brackets.is_outside(item) else "")
        elif not self.brackets.is_outside(item):
            self._add("mathematics", [item], at)
        elif item.text in CONNECTIVES:
            self._add("connective", [item], at)
        elif end := self._aside_end(at):
            self._add("aside", self.row[at:end], at)
            return end
        else:
            self._add("words" if self._is_words(at) else "mathematics", [item], at)
        return at + 1

    def _add(self, kind: str, items: Items, at: int) -> None:
        last = self.pieces[-1] if self.pieces else None
        if last and not self.gap and (kind == last.kind == "mathematics" or items[0].text in PUNCTUATION):
            last.items += items
            return
        is_indented = self.tabs % 2 == 1 or (at > 0 and self.row[at - 1].text == QUAD)
        is_aligned = self.tabs % 2 == 0 and at < self.last_tab
        self.pieces.append(
            Piece(kind, items, self.gap, self.number, self.tabs // 2, None, is_indented, is_aligned)
        )
        self.gap = ""

    def _lacks_its_sign(self, at: int) -> bool:
        """The last column holds a left side, and the next one starts with a sign."""
        after = self._after(at)
        return bool(self._before() and after and sign_of(after)) and not self.brackets.signs(
            self.pieces[-1].items
        )

    def _before(self) -> Items:
        return self.pieces[-1].items[-2:] if self.pieces and self.pieces[-1].kind == "mathematics" else []

    def _after(self, at: int) -> Item | None:
        return next(
            (self.row[k] for k in range(at, len(self.row)) if self.row[k].text not in (QUAD, "&")), None
        )

    def _is_words(self, at: int) -> bool:
        """Upright letters may also be a term, as in Var(x) and “bias + variance”."""
        item, before = self.row[at], self._before()
        if item.text in _STARTS_WORDS or is_reference(item):
            return True
        words, after = words_in(item), self._after(at + 1)
        if after and after.head in ("^", "_") and self.row[at + 1].text != QUAD:
            return False
        if _KEYWORD.fullmatch(words) and not (item.head == r"\mathit" or words in ("A", "OR", "AND")):
            return True
        if item.head != r"\text" or not re.search(r"\w", words) or awaits(before, at_start=False):
            return False
        is_name = re.fullmatch(r"[\w-]+", words) and (
            not item.text.startswith(r"\text{ ") or (after and after.text == "(")
        )
        is_apart = bool(self.gap and self.pieces) or (bool(before) and before[-1].text in PUNCTUATION)
        if after is None or after.text in PUNCTUATION:
            return is_apart or not is_name or bool(self.pieces and not before)
        if sign_of(after) or (after.text in OPERATORS and after.text != "-"):
            return bool(before) and not is_name and not is_apart
        return not is_name or self.row[at + 1].text in (QUAD, ":") or is_reference(after)

    def _aside_end(self, at: int) -> int:
        """Where a remark in brackets ends, if one starts here."""
        first = at + (self.row[at].text == r"\left")
        opening = self.row[first] if first < len(self.row) else self.row[at]
        closing = self.brackets.partner.get(id(opening))
        if not (closing and opening.text in ("(", "[") and self.pieces):
            return 0
        end = next((k + 1 for k in range(first, len(self.row)) if self.row[k] is closing), 0)
        after = self._after(end)
        is_last = after is None or after.text in PUNCTUATION or after.head == r"\text"
        return end if end and is_last and self._is_aside(self.row[first + 1 : end - 1]) else 0

    def _is_aside(self, inside: Items) -> bool:
        """The nearer it stands to the formula, the more it must look like words, and not like a factor."""
        before = self._before()
        if not inside or awaits(before, at_start=False):
            return False
        if self.gap == "column":
            return True
        if not (self.gap or (before and before[-1].text in PUNCTUATION)):
            return is_reference(inside[0]) or bool(_OPENS_A_REMARK.match(words_in(inside[0])))
        if _NUMBER.fullmatch("".join(item.text for item in inside)):
            return bool(self.gap)
        return any(
            sign_of(item) or item.words or item.text in _STARTS_WORDS or is_reference(item) for item in inside
        )


def _is_punctuation(items: Items) -> bool:
    """Three full stops are dots."""
    last = items[-1]
    if [item.text for item in items[-3:]] == ["."] * 3:
        return False
    return last.text in PUNCTUATION or (last.head == r"\text" and not words_in(last).strip(".,; "))


def _at_commas(piece: Piece, brackets: Brackets) -> Iterator[Piece]:
    """Between two signs, a comma parts two relations. A range ends with the item after its dots."""
    items, signs, start = piece.items, brackets.signs(piece.items), 0
    for sign, following in pairwise(signs):
        commas = [
            k for k in range(sign, following) if items[k].text in ",;" and brackets.is_outside(items[k])
        ]
        dots = [k for k in range(sign, following) if DOTS.fullmatch(items[k].text) or items[k].text == "."]
        if commas and dots and dots[-1] > commas[0]:
            commas = [k for k in commas if k > dots[-1] + 1]
        if commas:
            yield replace(piece, items=items[start : commas[0]], punctuation=items[commas[0]])
            start, piece = commas[0] + 1, replace(piece, gap="comma", is_indented=False)
        elif not dots and following - sign > 2 and is_range(items[following - 1 :][:12]):
            yield replace(piece, items=items[start : following - 1], punctuation=None)
            start, piece = following - 1, replace(piece, gap="comma", is_indented=False)
    yield replace(piece, items=items[start:])


def is_range(items: Items) -> bool:
    """As in i = 1, …, n."""
    text = "".join("…" if DOTS.fullmatch(item.text) else item.text for item in items).replace("...", "…")
    return bool(re.match(r"(\\?[A-Za-z]+,)*([a-z]|\\ell)=[^=,<>]{1,12},([^=,<>]{1,12},){0,3}…", text))


def unsized(items: Items) -> Items:
    return [item for item in items if item.text not in (*_SIZES, QUAD, "&")]
