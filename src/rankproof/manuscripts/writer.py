"""Gather the blocks of an outline, as the reader meets the text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ..errors import InputError
from .blocks import Begin, Block, End, Equations, Heading, Inline, Problem, Prose, Restated
from .chains import continued
from .expanding import Expanded, expand_formula
from .macros import Macros, TexGroup
from .memory import Memory
from .tokens import PARAGRAPH, SourcePlace, Stream, Token, as_typed, written
from .words import Words, add_all, inline_of

MAX_STEPS = 20_000  # a display without one counts as one

HEADINGS = tuple(
    "\\" + name
    for name in ("part", "chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
)
THEOREM_MAKERS = (r"\newtheorem", r"\spnewtheorem", r"\newmdtheoremenv", r"\declaretheorem")
# By the name that is printed, or else by the environment's. The first that fits counts.
_KINDS = {
    "proof": r".*proof|pf$|beweis|d.monstration|solution",
    "assumption": r".*(assumption|hypothes[ie]s|condition\b)|assum|asm|ass$|axiom|setting|model$|cond$",
    "definition": r".*definition|defi?n?$|dfn|notation",
    "theorem": r".*(theorem|lemma|proposition|corollary)|(claim|fact|observation|result)\b"
    r"|(thm|lem|prop|cor|coro)\d*$",
    "example": r".*example|exa?m?p?$|eg$",
    "exercise": r".*(exercise|problem|question|conjecture)|exer",
    "remark": r".*remark|rem$|rmk|note$",
    "case": r"case$",
    "list": r"(compact|inpara)?(enum|item)|description|list$",
    "algorithm": r"alg|procedure",
    "figure": r"(sub|wrap|sideways)?(figure|table)|tikz|tabular|longtable|picture|thebibliography",
}


def kind_of(name: str) -> str:
    name = name.lower().strip("* ")
    return next((kind for kind, pattern in _KINDS.items() if re.match(pattern, name)), "other")


@dataclass
class _Open:
    """An environment or an item that has begun. `at` is the position of its `Begin`, if it has its own."""

    name: str
    at: int | None
    restated_by: str = ""


@dataclass
class Writer:
    macros: Macros
    memory: Memory
    is_scoped: bool = True  # what a formula defines ends with it, as in LaTeX and unlike in Markdown
    blocks: list[Block] = field(default_factory=list)
    problems: dict[str, Problem] = field(default_factory=dict)  # one for each cause
    theorems: dict[str, str] = field(default_factory=dict)  # the printed name of each environment
    restatable: dict[str, tuple[Block, ...]] = field(default_factory=dict)
    words: Words = field(default_factory=Words)
    _steps: int = 0
    _open: list[_Open] = field(default_factory=list)
    _footnotes: list[Block] = field(default_factory=list)
    _interrupted: tuple[Words, int] | None = None  # by a footnote, with the depth of its group

    def report(self, message: str, place: SourcePlace) -> None:
        """The message may start with a place of its own."""
        if found := re.match(r"(.*?):(\d+): ", message):
            place, message = SourcePlace(found[1], int(found[2])), message[found.end() :]
        is_of_a_name = message.startswith(("the command", "the macro", "the condition", "the environment"))
        self.problems.setdefault(message if is_of_a_name else f"{place}{message}", Problem(place, message))

    def take(self, token: Token, stream: Stream) -> None:
        """A token of the text that the reader has no other use for."""
        text = token.text
        if text in (PARAGRAPH, r"\par"):
            self.words.add(" ", token.place) if self._interrupted else self.flush()
        elif text in HEADINGS:
            stream.take("*")
            stream.optional(token)
            title = stream.argument(token)
            prose = self._prose(title) or Prose((), token.place)
            self.add(Heading(HEADINGS.index(text), prose, token.place))
            stream.put([each for each in title if each.is_mark])
            self._label_in(title)
        elif text == r"\item":
            self._item(token, stream)
        elif text == r"\label":
            stream.optional(token)
            self._label(stream.word(token))
        elif text == r"\proof":
            self.begin(token, "proof", stream, is_expanded=False)
        elif text == r"\endproof":
            self.end("proof", token.place)
        elif text in THEOREM_MAKERS:
            self._declare(token, stream)
        elif text in self.restatable:
            stream.take("*")
            self.add(Restated(self.restatable[text], token.place))
        elif (
            text == r"\footnote"
            and not self._interrupted
            and (stream.optional(token), stream.peek())[1] == "{"
        ):
            self._interrupted, self.words = (self.words, len(self.macros.groups)), Words()
        else:
            self.words.take(token, stream)

    def group_closed(self, place: SourcePlace) -> None:
        """A footnote stands after the prose that it interrupts."""
        if self._interrupted and len(self.macros.groups) <= self._interrupted[1]:
            if prose := self.words.done():
                self._footnotes += [Begin("footnote", "Footnote", prose.place), prose, End("footnote", place)]
            self.words, self._interrupted = self._interrupted[0], None

    def flush(self) -> None:
        if self._interrupted:
            return
        if prose := self.words.done():
            self.blocks.append(prose)
            if (
                self._open
                and re.search(r"&\s*=", prose.text)
                and kind_of(name := self._open[-1].name) == "other"
            ):
                self.report(f"the environment {name} seems to be a display, and is not known", prose.place)
        self.blocks += self._footnotes
        self._footnotes = []

    def add(self, block: Block) -> None:
        self.flush()
        if isinstance(block, Equations):
            if self.blocks and isinstance(self.blocks[-1], Equations) and not self._interrupted:
                block = continued(self.blocks[-1], block)
            self._steps += max(len(block.steps), 1)
            if self._steps > MAX_STEPS:
                raise InputError(
                    f"{block.place}: the manuscript has more steps than the limit of {MAX_STEPS:,}"
                )
            for problem in filter(None, (block.problem, *(step.problem for step in block.steps))):
                self.report(problem, block.place)
        if self._interrupted and isinstance(block, Equations):
            before = [prose] if (prose := self.words.done()) else []
            self._footnotes += [
                Begin("footnote", "Footnote", block.place),
                *before,
                block,
                End("footnote", block.place),
            ]
        else:
            self.blocks.append(block)

    def start_document(self) -> None:
        """What the preamble seemed to say is not printed."""
        self.flush()
        if not any(isinstance(block, Equations | Heading) for block in self.blocks):
            self.blocks, self._open = [], []

    def begin(self, token: Token, name: str, stream: Stream, *, is_expanded: bool) -> None:
        """The author's own environment `is_expanded` next, and takes its arguments itself."""
        printed, restated_by, title = self.theorems.get(name), "", None
        kind = kind_of(name)
        if name.removesuffix("*") == "restatable":
            title, inner, restated_by = stream.optional(token), stream.word(token), "\\" + stream.word(token)
            printed, kind = self.theorems.get(inner, inner.capitalize()), kind_of(inner)
        elif not is_expanded and (printed or kind != "other"):
            title = stream.optional(token)
        if printed and kind_of(printed) != "other":
            kind = kind_of(printed)
        elif printed and kind in ("other", "list", "figure"):
            kind = "theorem"
        prose = self._prose(title) if title and kind not in ("list", "figure", "algorithm") else None
        begin = Begin(kind, printed or name.strip("*").capitalize(), token.place, prose)
        self.flush()
        last = self.blocks[-1] if self.blocks else None
        if isinstance(last, Begin) and (last.kind, last.place) == (kind, token.place) and kind != "list":
            self.blocks[-1] = begin  # the author's environment only wraps this one
            self._open.append(_Open(name, None))
        else:
            self._open.append(_Open(name, len(self.blocks), restated_by))
            self.blocks.append(begin)
        self._label_in(title or ())

    def end(self, name: str, place: SourcePlace) -> None:
        """Whatever has begun since ends with it."""
        if any(each.name == name for each in self._open):
            while self._close(place) != name:
                pass

    def finish(self, place: SourcePlace) -> None:
        self.macros.close_to(0)
        self.group_closed(place)
        self.flush()
        while self._open:
            self._close(place)

    def _close(self, place: SourcePlace) -> str:
        self.flush()
        opened = self._open.pop()
        if opened.at is not None and isinstance(begin := self.blocks[opened.at], Begin):
            self.add(End(begin.kind, place))
            if opened.restated_by:
                self.restatable[opened.restated_by] = tuple(self.blocks[opened.at :])
        return opened.name

    def _item(self, token: Token, stream: Stream) -> None:
        if self._open and self._open[-1].name == r"\item":
            self._close(token.place)
        title = stream.optional(token)
        self.add(Begin("item", "Item", token.place, self._prose(title or ())))
        self._open.append(_Open(r"\item", len(self.blocks) - 1))

    def _label(self, label: str) -> None:
        """It names the heading that it follows, or else the innermost environment that has a number."""
        candidates = [each.at for each in reversed(self._open) if each.at is not None]
        for at in (len(self.blocks) - 1, *candidates):
            block = self.blocks[at] if at >= 0 else None
            if isinstance(block, Heading) or (
                isinstance(block, Begin) and block.kind not in ("other", "list")
            ):
                self.blocks[at] = replace(block, labels=(*block.labels, label))
                return

    def _label_in(self, title: Sequence[Token]) -> None:
        for label in re.findall(r"\\label\{([^{}]*)\}", written(title)):
            self._label(label)

    def _declare(self, command: Token, stream: Stream) -> None:
        stream.take("*")
        options = written(stream.optional(command) or ())
        names = stream.word(command)
        options += written(stream.optional(command) or ())
        if command.text == r"\declaretheorem":
            found = re.search(r"\b(?:name|title|heading) ?= ?\{?([^,{}]*)", options)
            printed = found[1] if found else ""
        else:
            prose = self._prose(stream.argument(command))
            printed = prose.text if prose else ""
        for name in map(str.strip, names.split(",")):
            self.theorems[name] = printed.strip() or name.capitalize()

    def _prose(self, tokens: Sequence[Token]) -> Prose | None:
        """Of a title, in which the macros of the text are expanded as far as they can be."""
        words = Words()
        add_all(words, [each for each in self._expanded(tokens).tokens if not each.is_mark])
        return words.done()

    def _expanded(self, tokens: Sequence[Token], *, is_scope: bool = True) -> Expanded:
        depth = len(self.macros.groups)
        if is_scope:
            self.macros.groups.append(TexGroup(""))
        found = expand_formula(self.macros, tokens)
        self.macros.close_to(depth)
        return found

    def inline(self, tokens: Sequence[Token], place: SourcePlace) -> Inline:
        found = self._expanded(tokens, is_scope=self.is_scoped)
        inline = replace(inline_of(found.tokens, place), written=as_typed(tokens))
        if problem := next(iter(found.failures.values()), inline.problem):
            self.report(problem, place)
            return replace(inline, latex="", problem=problem)
        return inline
