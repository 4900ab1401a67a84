"""From the pieces of a display to its chains, with the remarks and the reasons that stand beside them."""

import re
from dataclasses import dataclass, field

from .formulas import Item, Items, latex
from .pieces import Piece, is_range, is_reference, unsized, words_in
from .signs import CONNECTIVES, DOTS, OPENING, OPERATORS, Brackets, sign_of

# What words beside a formula do, by how they start. The first that fits counts.
_ROLES = {
    r"\iff": r"iff|if and only if|(or )?equivalently|which is equivalent to",
    "other": r".*probability|w\.? ?(h\.?)? ?p\b|a\.? ?[se]\.|almost|only if|unless|otherwise"
    r"|in (distribution|law)",
    r"\implies": r"(and )?(hence|thus|so( that)?|therefore|then|whence|consequently)"
    r"|(which )?(implies|gives)",
    "or": r"or",
    "subject to": r"s\. ?t|subject ?to|such ?that",
    "and": r"and|but|while|whereas|also|moreover|i\. ?e|that is|similarly",
    "for some": r"for some|(there )?exists?",
    "for all": r"for ?(all|any|every|each)?",
    "if": r"if|when(ever)?|provided( that)?|given|assuming|[as][so] long as",
    "where": r"where|with",
    "reason": r"by|since|because|using|from|due to|as(?! *\$?[^ ]+ *\\(to|rightarrow))",
}
_PATTERNS = {
    role: re.compile(rf"\W*(?:{words})(?![A-Za-z])", re.IGNORECASE) for role, words in _ROLES.items()
}
_SYMBOLS = {r"\forall": "for all", r"\exists": "for some", r"\because": "reason", r"\triangleright": "reason"}
_JOINING = (r"\iff", r"\implies", "or", "subject to", "and")
_BOUNDS = ("<", ">", r"\le", r"\ge", r"\ne", r"\succ", r"\succeq")
_NAME = r"(\\[a-z]+\{\\?[A-Za-z]+\}|\\[A-Za-z]+ ?|[A-Za-z])(_\{[^{}]*\})?'?"
_NAMES = re.compile(rf"{_NAME}(,{_NAME})*")
_SHORT = 5  # items in a side of a condition


@dataclass
class Note:
    """A remark or a reason, on one row. `kind` is "reason" or a `Remark`'s."""

    kind: str
    row: int
    items: Items
    leads: bool = False  # it stands before the formula
    is_apart: bool = True  # from the formula before it, by space or by what it says


@dataclass
class Run:
    """A chain in the making."""

    items: Items
    connective: str
    first_row: int
    last_row: int
    is_aligned: bool
    is_ended: bool = False  # by punctuation
    has_sign: bool = False
    starts_bare: bool = False  # its left side has a row of its own
    doubts: list[Item] = field(default_factory=list)  # where it may or may not go on
    notes: list[Note] = field(default_factory=list)
    last: Piece | None = None


class Layout:
    def __init__(self, kind: str, brackets: Brackets) -> None:
        self.kind, self.brackets = kind, brackets
        self.runs: list[Run] = []
        self.notes: list[Note] = []
        self._lowest: dict[int, Run] = {}  # in each column
        self._last: Run | None = None  # that was added to
        self._note: Note | None = None  # that the next piece may go on
        self._connective: str | None = None  # that the next chain starts with
        self._row_has_formula = False

    def add(self, piece: Piece) -> None:
        if piece.gap == "row":
            self._note, self._row_has_formula = None, False
        if piece.kind == "connective":
            self._note, self._connective = None, CONNECTIVES[piece.items[0].text]
        elif piece.kind == "aside":
            inside = unsized(piece.items)[1:-1]
            role = _role(inside[0]) if inside else ""
            self._doubt_unless_worded(piece)
            is_bare = not role and Layout(self.kind, Brackets(inside))._is_condition(inside)
            self._begin_note(
                "bare" if is_bare else "reason" if role in ("", *_JOINING) else role, piece, inside
            )
            self._note = None
        elif piece.kind == "words":
            self._add_words(piece)
        elif self._note and self._goes_on(self._note, piece):
            self._extend_note(self._note, piece)
        else:
            self._note = None
            self._add_mathematics(piece)

    def _doubt_unless_worded(self, piece: Piece) -> None:
        """A term in a column of its own may be a reason, or a factor."""
        inside = unsized(piece.items)
        is_label = piece.kind == "aside" and not any(item.text in OPERATORS for item in inside[2:])
        is_term = not (is_label or any(sign_of(item) or is_words(item) for item in inside))
        if is_term and self._last and not self._last.is_ended:
            self._last.doubts.append(self._last.items[-1])

    def _begin_note(self, kind: str, piece: Piece, items: Items) -> None:
        is_label = piece.kind == "words" and piece.column == 0 and not _role(items[0])
        leads = not self._row_has_formula and (is_label or not self.runs or self._connective is not None)
        self._note = Note(
            kind, piece.row, list(items), leads, bool(piece.gap or not items or _role(items[0]))
        )
        self.notes.append(self._note)
        if piece.punctuation:
            self._note.items.append(piece.punctuation)
        if self._last and not leads:
            self._last.notes.append(self._note)

    def _extend_note(self, note: Note, piece: Piece) -> None:
        items, rest = piece.items, Items()
        if (
            note.leads
            and (colon := next((k for k, item in enumerate(items) if self._is_colon(item)), None)) is not None
        ):
            items, rest = items[:colon], items[colon + 1 :]
            self._note = None
        if (
            piece.gap
            and items
            and note.items[-1].text != ","
            and not is_words(note.items[-1])
            and not is_words(items[0])
        ):
            note.items.append(Item(",", ",", items[0].place))
        if note.kind == "other" and not (note.leads or note.is_apart or piece.gap) and piece.kind != "words":
            self.runs[-1].doubts.append(self.runs[-1].items[-1])  # the words may be a part of the formula
        note.items += items
        if rest:
            self._add_mathematics(
                Piece("mathematics", rest, "quad", piece.row, piece.column, piece.punctuation)
            )
        elif piece.punctuation:
            note.items.append(piece.punctuation)

    def _is_colon(self, item: Item) -> bool:
        return item.text in (":", r"\colon") and self.brackets.is_outside(item)

    def _add_words(self, piece: Piece) -> None:
        first, note = piece.items[0], self._note
        role, has_mathematics = _role(first), "$" in first.text or r"\(" in first.text
        starts_anew = role in _JOINING and not has_mathematics
        belongs = note and (note.kind == "reason" or role in ("", "and", "or", "subject to", note.kind))
        ends = note and starts_anew and (note.leads or (piece.gap and note.kind not in ("where", "reason")))
        if note and belongs and not ends:
            self._extend_note(note, piece)
            return
        if starts_anew:
            self._note, self._connective = None, role.removeprefix("and")
            return
        is_apart = piece.gap or first.text.startswith((r"\text{(", r"\text{ (", r"\text{["))
        self._begin_note(
            "other" if role in _JOINING else role or ("reason" if is_apart else "other"), piece, piece.items
        )

    def _goes_on(self, note: Note, piece: Piece) -> bool:
        """Whether mathematics belongs to the remark before it."""
        first, last = piece.items[0], note.items[-1]
        if piece.gap and sign_of(first) and (note.leads or not is_words(last) or piece.gap != "comma"):
            return False
        if note.leads and note.kind in ("reason", "other"):
            return self._is_colon(first) or (not piece.gap and not self.brackets.signs(piece.items))
        if is_words(last) and "$" not in last.text:
            return True
        if not piece.gap or not self.brackets.signs(piece.items) or note.kind in ("where", "reason"):
            return not note.leads or not piece.gap
        return self._is_condition(piece.items) and (not note.leads or piece.gap == "comma")

    def _is_condition(self, items: Items) -> bool:
        """It gives a range or a set to symbols, or bounds them by something short."""
        if is_range(items[:30]):
            return True
        signs = self.brackets.signs(items)
        sides = [items[a + 1 : b] for a, b in zip([-1, *signs], [*signs, len(items)], strict=True)]
        if [sign_of(items[at]) for at in signs] in ([r"\in"], [r"\notin"]):
            return bool(_NAMES.fullmatch(latex(sides[0])))
        if not 0 < len(signs) < 4 or any(sign_of(items[at]) not in _BOUNDS for at in signs):
            return False
        is_short = all(len(side) <= _SHORT and len(latex(side)) < 25 for side in sides)
        return is_short and any(_NAMES.fullmatch(latex(side)) for side in sides[: len(signs)])

    def _add_mathematics(self, piece: Piece) -> None:
        items, same_row = piece.items, self._row_has_formula
        has_sign, first = bool(self.brackets.signs(items)), items[0]
        above = self._above(piece)
        joins = above is not None and self._connective is None and self._joins(above, piece)
        if same_row and above and not joins and self._connective is None:
            is_claim = self._is_condition(above.items[:40]) and not is_range(items[:30])
            if self._is_condition(items) and not is_claim:
                self._begin_note("bare", piece, items)
                return
            is_apart = above.is_ended or (piece.gap == "column" and first.text not in OPERATORS)
            if not has_sign and above.has_sign and is_apart:
                self._doubt_unless_worded(piece)
                self._begin_note("reason" if piece.gap == "column" else "other", piece, items)
                return
        if above and self._connective is None and not joins:
            joins = self._continues_beside(above, piece) if same_row else self._continues_below(above, piece)
        if above is None or not joins:
            above = self._begin_run(piece)
        elif above.items[-1].text == first.text and (sign_of(first) or first.text in OPERATORS):
            if first.text == "-":  # a sign that is repeated after the break, or a double minus
                above.doubts.append(first)
            items = items[1:]
        elif above.last and above.last.punctuation and not above.has_sign:
            above.items.append(above.last.punctuation)
        above.starts_bare = above.starts_bare or (not above.has_sign and piece.row > above.first_row)
        above.items += items
        above.last, above.last_row, above.has_sign = piece, piece.row, above.has_sign or has_sign
        above.is_aligned = above.is_aligned or piece.is_aligned
        above.is_ended = piece.punctuation is not None
        self._last, self._row_has_formula = above, True

    def _above(self, piece: Piece) -> Run | None:
        """The chain that it may go on: the last one, unless it starts a row or its column has its own."""
        last, own = self._last, self._lowest.get(piece.column)
        if not (last and self._row_has_formula):
            return own or last
        is_part = _is_unfinished(last) or not last.has_sign or piece.items[0].text in OPERATORS
        return last if piece.gap != "column" or is_part else own or last

    def _begin_run(self, piece: Piece) -> Run:
        connective = self._connective or ""
        if not connective and self.runs and self.runs[-1].connective == "subject to":
            connective = "subject to"
        self.runs.append(Run([], connective, piece.row, piece.row, piece.is_aligned))
        self._connective, self._lowest[piece.column] = None, self.runs[-1]
        return self.runs[-1]

    def _joins(self, above: Run, piece: Piece) -> bool:
        """Neither is whole without the other."""
        first = piece.items[0]
        return not self.brackets.is_outside(first) or bool(sign_of(first)) or _is_unfinished(above)

    def _continues_beside(self, above: Run, piece: Piece) -> bool:
        first = piece.items[0]
        if not above.has_sign:
            return piece.gap != "column"
        if above.is_ended or (
            first.text == "-" and piece.gap == "column" and self.brackets.signs(piece.items)
        ):
            return False
        if first.text == "-" and self.brackets.signs(piece.items):
            above.doubts.append(first)
        return first.text in OPERATORS or not self.brackets.signs(piece.items)

    def _continues_below(self, above: Run, piece: Piece) -> bool:
        first, has_sign = piece.items[0], bool(self.brackets.signs(piece.items))
        if above.is_ended or _is_dots(piece.items) or _is_dots(above.items):
            return False
        if self.kind == "multline":
            return True
        if not above.has_sign:
            return not (piece.is_aligned and has_sign and above.is_aligned and first.text not in OPERATORS)
        if piece.is_aligned:
            return first.text in OPERATORS and not has_sign
        is_indented = piece.is_indented and above.is_aligned
        if first.text in OPERATORS and (first.text != "-" or is_indented or not has_sign):
            return True
        if (
            not has_sign
            and piece.is_indented
            and not (above.starts_bare and first.text not in (*OPENING, r"\left"))
        ):
            return True
        if has_sign and first.text != "-" and not is_indented:
            return False
        above.doubts.append(first)
        return True


def _is_unfinished(run: Run) -> bool:
    return bool(sign_of(run.items[-1])) or run.items[-1].text in OPERATORS


def _is_dots(items: Items) -> bool:
    return len(items) == 1 and bool(DOTS.fullmatch(items[0].text))


def is_words(item: Item) -> bool:
    return bool(item.words) or item.text in _SYMBOLS or bool(_role(item))


def _role(item: Item) -> str:
    if is_reference(item):
        return "reason"
    words = words_in(item)
    return _SYMBOLS.get(item.text) or next(
        (role for role, pattern in _PATTERNS.items() if words and pattern.match(words)), ""
    )
