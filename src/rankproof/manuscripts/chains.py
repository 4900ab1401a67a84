"""The steps of a display: one for each relation sign that stands in no brackets."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from .blocks import Brace, Chain, Equations, Inline, Prose, Remark, Step
from .expanding import Expanded
from .formulas import Aside, Formula, Item, Items, latex
from .layout import Layout, Note, Run, is_words
from .pieces import is_reference, pieces_of, rows_of, words_in
from .rows import PUNCTUATION
from .signs import LINKS, Brackets, prepared, sign_of
from .tokens import SourcePlace, Token, as_typed, tokens_of, written
from .words import Words, add_all, inline_of, prose_of

_NO_LEFT_SIDE = "nothing stands before this sign"
_ONE_NUMBER = ("equation", "multline", "displaymath", "dmath", r"\]", "$$")


def equations_of(
    kind: str, place: SourcePlace, text: Sequence[Token], expanded: Expanded, silenced: set[SourcePlace]
) -> Equations:
    """`kind` is the display's environment, and `text` is unexpanded."""
    reader = _StepReader(kind, text, expanded)
    reader.silence(place, silenced)
    chains = tuple(reader.chains())
    problem = "" if any(chain.steps for chain in chains) else reader.formula.problem()  # it may hide steps
    return Equations(place, place, chains, reader.labels, braces=tuple(reader.braces()), problem=problem)


def continued(before: Equations, display: Equations) -> Equations:
    """A display that starts with a sign, right after another, goes on from that one's last side."""
    if not (before.chains and display.chains and display.chains[0].steps):
        return display
    above, chain = before.chains[-1], display.chains[0]
    first, last = chain.steps[0], above.steps[-1] if above.steps else None
    if first.left or not first.problem.endswith(_NO_LEFT_SIDE) or chain.connective or above.links:
        return display
    if last is None or (last.problem and not last.problem.endswith(_NO_LEFT_SIDE)):
        return display
    first = replace(first, left=last.right, written=(last.written[2], *first.written[1:]), problem="")
    chain = replace(
        chain,
        latex=f"{last.right} {chain.latex}",
        steps=(first, *chain.steps[1:]),
        remarks=chain.remarks or above.remarks,
    )
    shorthands = tuple(dict.fromkeys((*display.shorthands, *before.shorthands)))
    return replace(display, chains=(chain, *display.chains[1:]), shorthands=shorthands)


def _labels(asides: list[Aside]) -> tuple[str, ...]:
    return tuple(written(aside.tokens).strip() for aside in asides if aside.kind == "label")


class _StepReader:
    def __init__(self, kind: str, text: Sequence[Token], expanded: Expanded) -> None:
        self.kind, self.text, self.origins = kind, text, expanded.origins
        self.formula = Formula(expanded.tokens, dict(expanded.failures))
        self.labels = _labels(self.formula.asides)
        items = prepared(self.formula.items)
        self.brackets, rows = Brackets(items), rows_of(items)
        self.row_ends = [row[-1].end for row in rows if row[-1].head == "\\\\"]
        self.layout = Layout(kind, self.brackets)
        for piece in pieces_of(rows, kind, self.brackets):
            self.layout.add(piece)
        self.asides: dict[int, list[Aside]] = {}
        for aside in self.formula.asides:
            self.asides.setdefault(self.row(aside.start), []).append(aside)
        self.notes: dict[int, list[Note]] = {}
        for note in self.layout.notes:
            self.notes.setdefault(note.row, []).append(note)
        self.is_silent, self.silenced, self.signed = False, set[SourcePlace](), set[SourcePlace]()

    def row(self, position: int) -> int:
        return bisect(self.row_ends, position)

    def silence(self, place: SourcePlace, lines: set[SourcePlace]) -> None:
        self.is_silent, self.silenced = place in lines, lines
        self.signed = {
            run.items[at].place for run in self.layout.runs for at in self.brackets.signs(run.items)
        }

    def chains(self) -> Iterator[Chain]:
        runs = [run for run in self.layout.runs if run.items]
        remarks = {id(note): self._remark(note) for note in self.layout.notes if note.kind != "reason"}
        for run in runs:
            steps = list(self._steps(run))
            yield Chain(
                latex(run.items),
                run.items[0].place,
                tuple(step for step in steps if step.sign not in LINKS),
                tuple(step for step in steps if step.sign in LINKS),
                run.connective,
                tuple(filter(None, (remarks[id(note)] for note in self._remarks_of(run)))),
            )

    def _remarks_of(self, run: Run) -> list[Note]:
        """Those of its rows. One that opens or ends the display is of every chain without its own."""
        runs, rows = self.layout.runs, range(run.first_row, run.last_row + 1)
        opening = [note for note in self.notes.get(0, ()) if note.leads and 0 not in rows]
        leading = [note for row in rows for note in self.notes.get(row, ()) if note.leads]
        own = [note for note in run.notes if note.kind != "reason"]
        own += [note for note in runs[-1].notes if run is not runs[-1] and (not own or note.kind == "where")]
        beside = [note for row in rows for note in self.notes.get(row, ()) if not own]
        found = {id(note): note for note in (*opening, *leading, *own, *beside) if note.kind != "reason"}
        return list(found.values())

    def _steps(self, run: Run) -> Iterator[Step]:
        items, signs = run.items, self.brackets.signs(run.items)
        sides = [items[a + 1 : b] for a, b in zip([-1, *signs], [*signs, len(items)], strict=True)]
        shown = [(latex(side), self._written(side), self._problem(side, run)) for side in sides]
        for number, at in enumerate(signs):
            sign, (left, right) = items[at], sides[number : number + 2]
            (left_latex, left_text, left_problem), (right_latex, right_text, right_problem) = shown[
                number : number + 2
            ]
            own = [*(left if number == 0 else ()), sign, *right]
            rows = range(self.row(own[0].start), self.row(own[-1].start) + 1)
            problem = left_problem or self.formula.problem(sign.start, sign.end) or right_problem
            if not (problem or (left and right)):
                problem = f"{sign.place}: {_NO_LEFT_SIDE if right else 'nothing stands after this sign'}"
            lines = {item.place for item in own if item is sign or item.place not in self.signed}
            yield Step(
                left_latex,
                sign_of(sign),
                right_latex,
                sign.place,
                (left_text, self._written([sign]), right_text),
                tuple(self._reasons(sign, rows)),
                self._labels(rows),
                self.is_silent or bool(lines & self.silenced),
                problem,
            )

    def _problem(self, side: Items, run: Run) -> str:
        for start, end in _spans(side):
            if problem := self.formula.problem(start, end):
                return problem
        doubts = {id(item) for item in run.doubts}
        for item in side:
            if id(item) in self.brackets.unpaired:
                return f"{item.place}: the bracket {item.text} has no partner"
            if id(item) in doubts:
                return f"{item.place}: this may continue the formula before it, or start another"
            if item.text in (r"\over", r"\choose"):
                return f"{item.place}: {item.text} stands in no group"
        return ""

    def _written(self, side: Items) -> str:
        """The author's text, if the side starts and ends where a macro does."""
        origins, tokens = self.origins, list[Token]()
        for start, end in _spans(side):
            if start and origins[start - 1] == origins[start]:
                return latex(side)
            if end < len(origins) and origins[end - 1] == origins[end]:
                return latex(side)
            tokens += self.text[origins[start] : origins[end] if end < len(origins) else None]
            tokens.append(Token(" ", side[0].place))
        texts = [token.text for token in tokens]
        is_whole = texts.count("{") == texts.count("}") and texts.count(r"\begin") == texts.count(r"\end")
        return as_typed(tokens) if is_whole else latex(side)

    def _labels(self, rows: range) -> tuple[str, ...]:
        return self.labels if self.kind in _ONE_NUMBER else _labels(self._asides_of(rows))

    def _asides_of(self, rows: range) -> list[Aside]:
        return [aside for row in rows for aside in self.asides.get(row, ())]

    def _reasons(self, sign: Item, rows: range) -> Iterator[Prose]:
        found = []
        for aside in self._asides_of(rows):
            if aside.kind == "note" and sign.start <= aside.start < sign.end:
                note = Formula(aside.tokens)
                found.append(_mixed(note.items, note))
            elif aside.kind == "tag" or (aside.kind == "between" and aside.start <= sign.start):
                found.append(prose_of(aside.tokens))
        notes = (note for row in rows for note in self.notes.get(row, ()) if note.kind == "reason")
        return filter(None, (*found, *(_mixed(note.items, self.formula) for note in notes)))

    def _remark(self, note: Note) -> Remark | None:
        items = note.items
        while items and items[-1].text in PUNCTUATION and [item.text for item in items[-3:]] != ["."] * 3:
            items = items[:-1]
        if not (prose := _mixed(items, self.formula)):
            return None
        formulas = [each.latex.strip(", ") for each in prose.formulas]
        return Remark(note.kind, ", ".join(filter(None, formulas)), prose)

    def braces(self) -> Iterator[Brace]:
        for aside in self.formula.asides:
            if aside.kind == "brace" and aside.tokens:
                note = inline_of(aside.tokens, aside.tokens[0].place)
                if note.latex and not self.formula.problem(aside.start, aside.tokens[-1].offset):
                    yield Brace(aside.subject, note.latex, note.place)


def _spans(items: Items) -> list[tuple[int, int]]:
    """The stretches of tokens that make the items. Space between two of them is taken along."""
    spans: list[tuple[int, int]] = []
    for item in items:
        if spans and 0 <= item.start - spans[-1][1] <= item.spaces:
            spans[-1] = spans[-1][0], item.end
        elif item.end > item.start:
            spans.append((item.start, item.end))
    return spans


def _mixed(items: Items, formula: Formula) -> Prose | None:
    """Words and mathematics as prose."""
    words = Words()
    for is_said, group in groupby(items, is_words):
        run = list(group)
        place = run[0].place
        if not is_said:
            problems = (formula.problem(start, end) for start, end in _spans(run))
            problem = next(filter(None, problems), "")
            words.add(Inline("" if problem else latex(run), place, latex(run), problem), place)
            continue
        for item in run:
            words.add(" ", place)
            if item.words or is_reference(item):
                add_all(words, item.words or tokens_of(item.text, place))
            else:
                words.add(
                    {r"\forall": "for all", r"\exists": "for some"}.get(item.text, words_in(item)), place
                )
            words.add(" ", place)
    return words.done()
