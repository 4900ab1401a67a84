"""From the rows and columns of a display to one formula, its hypotheses and the places of its links."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from .formulas import DEFINES, Item, Items, items_of, latex
from .macros import Shorthand
from .remarks import (
    as_hypothesis,
    definitions,
    is_condition,
    may_be_a_claim,
    without_quantifier,
    without_remark,
)
from .rows import CLOSING, PUNCTUATION, QUAD, bare, depths, split, states, trimmed, unbracketed
from .tokens import SourcePlace, Stream, Token, Unread

MAX_TOKENS = 6000

_OPERATORS = ("+", "-", "/", r"\cdot", r"\times", r"\otimes", r"\odot", r"\circ")
_IMPLIES = (r"\implies", r"\Rightarrow", r"\Longrightarrow")


@dataclass(frozen=True)
class Display:
    """A marked display as plain LaTeX, or else the `problem` with it, which starts with its place."""

    label: str
    place: SourcePlace
    formula: str = ""
    given: tuple[str, ...] = ()
    links: tuple[SourcePlace, ...] = ()  # where each relation's sign stands
    unworded: tuple[str, ...] = ()  # the hypotheses that stand beside the formula as a further claim would
    problem: str = ""
    title: str = ""  # of the manuscript
    written: str = ""  # the formula with its macros, which are the `shorthands`
    shorthands: tuple[Shorthand, ...] = ()


@dataclass
class _DisplayChain:
    items: Items
    row: int  # on which it starts
    aligned: bool  # its left side stands before the first &
    ended: bool = False  # by punctuation


@dataclass
class _DisplayParts:
    """The chains and the conditions of a display, as its rows come in."""

    kind: str
    given: list[str]
    chains: list[_DisplayChain] = field(default_factory=list)
    conditions: list[tuple[int, Items]] = field(default_factory=list)  # with their rows
    unworded: list[str] = field(default_factory=list)
    lowest: dict[int, _DisplayChain] = field(default_factory=dict)  # in each column

    def add(self, row: int, column: int, left: Items, right: Items) -> None:
        """One column of a row continues the chain above it, or starts one."""
        items, condition = without_remark(left + right, own_column=column > 0)
        self.conditions += [(row, condition)] * bool(condition)
        for position, clause in enumerate(_clauses(items)):
            first, above = clause[0], self.lowest.get(column) or self.lowest.get(0)
            if (position or column) and above and is_condition(clause, self.given + self.definitions()):
                self.conditions.append((row, unbracketed(clause)))
                if may_be_a_claim(clause, above.items):
                    self.unworded.append(as_hypothesis(clause))
                continue
            if column and not states(clause) and first.text not in _OPERATORS:
                raise Unread(rf"{first.place}: put “{latex(clause)[:60]}” in \text if it is a reason")
            if position or not above or not _continues(above, clause, left, right, self.kind):
                above = self.lowest[column] = _DisplayChain([], row, aligned=bool(bare(left)))
                self.chains.append(above)
            if above.items and above.items[-1].text == first.text:  # a sign is repeated after the break
                if first.text == "-":
                    raise Unread(f"{first.place}: a minus ends the row above and starts this one. Keep one")
                clause = clause[first.is_relation or first.text in _OPERATORS :]
            above.items += clause
            above.ended = any(item.text in PUNCTUATION or _is_and(item) for item in bare(items)[-1:])

    def definitions(self) -> list[str]:
        found: list[str] = []
        for chain in self.chains:
            found += definitions(chain.items, self.given + found)
        return found

    def hypotheses(self, last_row: int) -> list[str]:
        """A condition holds for the whole display if the last row has it."""
        common = [as_hypothesis(items) for row, items in self.conditions if row == last_row]
        for _, items in self.conditions:
            if as_hypothesis(items) not in common:
                raise Unread(
                    f"{items[0].place}: “{latex(items)[:60]}” is a condition of one row only. "
                    "Move it to the last row or to the mark, or give the row a display of its own"
                )
        self.given += common
        return self.given + self.definitions()


def formula_of(
    place: SourcePlace, kind: str, body: list[Token], marks: Sequence[list[Token]]
) -> tuple[str, tuple[str, ...], tuple[SourcePlace, ...], tuple[str, ...]]:
    """A `Display`'s formula, hypotheses, links and unworded hypotheses.

    `kind` is the environment, and `marks` are the comments' hypotheses. All macros are expanded.
    """
    if len(body) > MAX_TOKENS:
        raise Unread(f"{place}: it has {len(body):,} tokens, and the limit is {MAX_TOKENS:,}")
    stream = Stream(body)
    if kind == "alignat":
        stream.argument(Token(kind, place))
    lines = (items_of([token for token in mark if token.text != "$"]) for mark in marks)
    given = [latex(part) for line in lines for part in split(line, ";") if part]
    of_marks = set(given)
    items, quantified = without_quantifier(items_of(stream.pending[::-1]))
    given += [as_hypothesis(quantified)] * bool(quantified)
    rows = [row for row in split(items, "\\\\", anywhere=True) if bare(row)]
    layout = _DisplayParts(kind, given)
    for number, row in enumerate(rows):
        for column, (left, right) in enumerate(_columns(row, kind)):
            layout.add(number, column, left, right)
    given = layout.hypotheses(len(rows) - 1)
    formula = [item for chain in layout.chains for item in (Item(",", ", ", place), *chain.items)][1:]
    formula = [replace(item, text="=") if item.text in DEFINES else item for item in formula]
    *premises, conclusion = split(formula, *_IMPLIES)
    if premises[1:]:
        raise Unread(f"{place}: it has several implications. Mark one in each display")
    if premises and len({chain.row for chain in layout.chains}) > 1:
        raise Unread(f"{place}: its implication may or may not span the other rows. Give it its own display")
    links = (item.place for item, depth in depths(conclusion) if item.is_relation and not depth)
    unworded = (line for line in dict.fromkeys(layout.unworded) if line not in of_marks)
    return latex(formula), tuple(given), tuple(links), tuple(unworded)


def _columns(row: Items, kind: str) -> Iterator[tuple[Items, Items]]:
    """Each equation of a row, as what stands before and after its point of alignment."""
    cells = split(row, "&", anywhere=True)
    if kind == "eqnarray" or (len(cells) > 2 and len(bare(cells[1])) == 1 and bare(cells[1])[0].is_relation):
        cells[1:3] = [[item for cell in cells[1:3] for item in cell]] * bool(cells[1:])
    if len(cells) == 1:
        yield [], cells[0]
    for at in range(0, len(cells) * (len(cells) > 1), 2):
        yield cells[at], (cells[at + 1] if cells[at + 1 :] else [])


def _continues(above: _DisplayChain, clause: Items, left: Items, right: Items, kind: str) -> bool:
    first, end = clause[0], above.items[-1]
    if first.is_relation or first.text in _IMPLIES or end.is_relation or end.text in (*_OPERATORS, *_IMPLIES):
        return True
    if list(depths([*above.items, first]))[-1][1] > 0 or first.text in CLOSING:
        return True
    if above.ended:
        return False
    if kind == "multline" or not any(item.is_relation for item in above.items):
        return True
    if bare(left):
        return first.text in _OPERATORS and not any(item.is_relation for item in clause)
    indented = above.aligned or right[0].text == QUAD
    if first.text in _OPERATORS and (first.text != "-" or indented):
        return True
    has_relation = any(item.is_relation for item in clause)
    if not has_relation and (first.text == "-" or indented):
        return True
    if has_relation and first.text != "-" and not indented:
        return False
    raise Unread(
        f"{first.place}: this row may continue the one above or start an equation. "
        r"End the row above with a comma, or start this one with \quad and an operator"
    )


def _clauses(items: Items) -> list[Items]:
    r"""The equations that stand side by side, parted by a comma, “and” or ``\quad``."""
    clauses: list[Items] = []
    spaced = [replace(item, text=QUAD, head=QUAD) if _is_and(item) else item for item in items]
    ended = False
    for piece in (piece for part in split(spaced, QUAD) for piece in _at_commas(part)):
        opens = not (piece[0].is_relation or piece[0].text in (*_IMPLIES, "+", r"\cdot", r"\times"))
        whole = clauses and states(clauses[-1]) and states(piece)
        joins = clauses and (clauses[-1][-1].is_relation or clauses[-1][-1].text in (*_OPERATORS, *_IMPLIES))
        if clauses and not (opens and not joins and whole and (ended or piece[0].text != "-")):
            clauses[-1] += piece
        else:
            clauses.append(piece)
        ended = piece[-1].text in PUNCTUATION
    return list(filter(None, map(trimmed, clauses)))


def _at_commas(items: Items) -> Iterator[Items]:
    """A comma after a relation ends it, if another follows."""
    start = 0
    for at, (item, depth) in enumerate(depths(items)):
        if item.text in (",", ";") and not depth and states(items[start:at]) and states(items[at:]):
            yield items[start : at + 1]
            start = at + 1
    if items:
        yield items[start:]


def _is_and(item: Item) -> bool:
    return item.head == r"\text" and item.text[6:-1].strip(" ,") == "and"
