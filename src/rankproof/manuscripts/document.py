"""Walk through a manuscript and the files that it includes, and collect its blocks and marked displays."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..errors import InputError
from . import prelude, titles
from .blocks import Equations
from .bodies import ENVIRONMENTS, FOREIGN, Body, second_dollar
from .definitions import define
from .displays import Display
from .expanding import cause
from .expansion import expand, expanded
from .files import Files, Missing, SourceFile
from .macros import MAX_WORK, Macro, Macros, Runaway, TexGroup, TooDeep
from .marks import problem_of
from .relevance import IF_THERE, INPUTS, OPENING, WITH_FOLDER, Relevance
from .tokens import Lacking, Source, SourcePlace, Stream, Token, Unread, written
from .words import take_inline
from .writer import THEOREM_MAKERS, Writer

MAX_DISPLAYS = 1000
MAX_MARKS = 100  # above one display
WORK_FOR_A_BYTE = 3

_STANDARD = (
    "amsmath",
    "amsopn",
    "amssymb",
    "amsbsy",
    "amstext",
    "bm",
    "mathtools",
)  # the language knows them
_DISTRIBUTED = ("glyphtounicode", "epsf", "xy", "xypic", "amssym", "amssym.def", "pdfcolor")  # with TeX
_NOT_TEXT = (".aux", ".bbl", ".cfg", ".def", ".sty", ".pgf", ".pdf_tex")
# By its name, a command that is not known may read a file as LaTeX.
_MAY_INCLUDE = re.compile(
    r"(?!.*(graphics|only|listing|verbatim|minted|pdf|svg)).*(input|include|import|file|load|metadata)", re.I
)
_PLAIN_ARGUMENTS = re.compile(r"\*?(?:\s*[\[{][^\[\]{}\n]*[\]}]){1,4}")
_LOADS = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_VERBATIM = ("verbatim", "Verbatim", "lstlisting", "minted", "comment", "filecontents", "alltt")
_RAW = {
    r"\verb": r"\*?(.).{0,500}?\1",
    r"\lstinline": r"(?:\[[^\]\n]{0,200}\])?(?:\{.{0,500}?\}|(.).{0,500}?\1)",
    r"\url": r"\{.{0,2000}?\}",
    r"\href": r"\{.{0,2000}?\}",
}


def read_manuscript(path: Path, shown: Callable[[Path], str] = str, text: str | None = None) -> list[Display]:
    """The marked displays in order. `shown` names a file in a place, and `text` stands for the first file.

    Whatever might hide a mark is an error.
    """
    reader = DocumentReader(Files(path.parent, shown))
    reader.read_all(path, text)
    reader.files.require_read()
    return [replace(display, title=reader.title) for display in reader.displays]


@dataclass
class DocumentReader:
    """With a `writer`, it reads all displays and the prose too, and reports what it has to pass over."""

    files: Files
    macros: Macros = field(default_factory=Macros)
    writer: Writer | None = None
    displays: list[Display] = field(default_factory=list)
    marks: list[Token] = field(default_factory=list)
    unread: set[str] = field(default_factory=lambda: set(_VERBATIM))  # environments
    optional: set[str] = field(default_factory=set)  # files of which the manuscript asks whether they exist
    title: str = ""

    def __post_init__(self) -> None:
        self.relevance = Relevance(self.macros, reads_prose=self.writer is not None)

    def read_all(self, path: Path, text: str | None = None) -> None:
        start = SourcePlace(self.files.shown(path), 1)
        self.predefine(prelude.LATEX)
        self.macros.define(Token(r"\jobname", start), Macro([Token(path.stem, start)]))
        try:
            self.read(path, text=text)
        except Unread as error:
            raise InputError(str(error)) from None

    def predefine(self, text: str) -> None:
        stream = Stream(source=Source(text, SourcePlace("LaTeX", 1), at_is_letter=True))
        while token := stream.next():
            define(self.macros, token, stream, built_in=True)

    def read(self, path: Path, *, text: str | None = None, preamble_only: bool = False) -> None:
        groups, branches = len(self.macros.groups), len(self.macros.branches)
        with self.files.opened(path, text) as file:
            file.preamble_only = preamble_only
            self.macros.budget = MAX_WORK + WORK_FOR_A_BYTE * self.files.size
            self._walk(file)
            if self.writer and not self.files.open[1:]:
                self.writer.finish(file.source.place(file.source.position))
        self._report(self.marks, "no display follows this mark")
        self.marks = []
        if file.of_package:
            self.macros.close_to(groups)
            del self.macros.branches[branches:]

    def _walk(self, file: SourceFile) -> None:
        """A package is read for its definitions, as far as they can be followed without TeX."""
        stream, macros, source = file.stream, self.macros, file.source
        before, outermost, state = "", "", (len(macros.groups), len(macros.branches))
        while not file.ended:
            if is_outermost := not stream.pending:
                position, state = source.position, (len(macros.groups), len(macros.branches))
                if (prose := source.skip()) and self.writer and not file.of_package:
                    self.writer.words.add(prose, source.place(position + len(prose) - len(prose.lstrip())))
                before = prose.rstrip()[-1:] or before
                macros.settle()
            self._require_budget(file)
            if (token := stream.next()) is None:
                return
            outermost = token.text if is_outermost else outermost
            try:
                self._obey(token, before, file)
            except TooDeep:
                if not file.of_package:
                    raise
                self._abandon(outermost, state, file)
            except (Unread, RecursionError) as error:
                is_endless = isinstance(error, Runaway | RecursionError)
                if not file.of_package:
                    self._pass_over(
                        error, token, lost=is_endless and any(each.is_mark for each in stream.pending)
                    )
                if file.of_package or is_endless:
                    self._abandon(outermost, state, file)
            before = before if token.text == " " else token.text

    def _pass_over(self, error: Exception, token: Token, *, lost: bool) -> None:
        """Without a writer, only what can have hidden no mark."""
        if not self.writer and (lost or not isinstance(error, Runaway | RecursionError | Lacking)):
            raise Unread(cause(error, token)) from None
        if self.writer and not isinstance(error, Lacking):
            self.writer.report(cause(error, token), token.place)

    def _abandon(self, macro: str, state: tuple[int, int], file: SourceFile) -> None:
        self.relevance.give_up(macro)
        file.stream.pending.clear()
        self.macros.close_to(state[0])
        del self.macros.branches[state[1] :]

    def _require_budget(self, file: SourceFile) -> None:
        macros = self.macros
        macros.work, file.stream.wasted = macros.work + WORK_FOR_A_BYTE * file.stream.wasted, 0
        if macros.work > macros.budget:
            raise InputError(
                f"{self.files.shown(file.path)}: its macros expand to more than the limit of "
                f"{macros.budget:,} tokens, or too many of its groups are never closed"
            )

    def _obey(self, token: Token, before: str, file: SourceFile) -> None:
        stream, macros, text = file.stream, self.macros, token.text
        if text in titles.COMMANDS and not file.of_package:
            self.title = titles.take_title(token, stream, macros) or self.title
        elif text in macros.defined and not token.final:
            if self.relevance.matters(text, in_package=file.of_package):
                expand(macros, token, stream)
            else:
                self._pass_on(token, file)
        elif expand(macros, token, stream) or define(macros, token, stream, of_package=file.of_package):
            pass
        elif text in ("{", r"\begingroup"):
            is_argument = text == "{" and (before.startswith("\\") or before in ("}", "]"))
            doubtful = is_argument and before != r"\AtBeginDocument"
            macros.open(
                token, TexGroup("}" if text == "{" else r"\endgroup", doubtful, None if is_argument else {})
            )
        elif text in ("}", r"\endgroup"):
            macros.close(text)
            if self.writer:
                self.writer.group_closed(token.place)
        elif text in (r"\makeatletter", r"\makeatother"):
            file.source.at_is_letter = file.of_package or text == r"\makeatletter"
        elif text == r"\endinput":
            file.ended = not macros.in_doubt
        elif text in _LOADS:
            self._load(token, file)
        elif text in INPUTS:
            self._include(token, file)
        elif not file.of_package:
            self._obey_in_text(token, file)
        elif token.is_mark:
            self._report([token], "this mark is in a file that a package reads, where no display is checked")
        else:
            self._pass_on(token, file)

    def _pass_on(self, token: Token, file: SourceFile) -> None:
        """A token that neither defines, includes, displays nor hides."""
        if not self.writer:
            self._note_files(token, file)
        elif not file.of_package or token.text in THEOREM_MAKERS:
            self.writer.take(token, file.stream)

    def _obey_in_text(self, token: Token, file: SourceFile) -> None:
        stream, text = file.stream, token.text
        if token.is_mark:
            self.marks.append(token)
            if len(self.marks) > MAX_MARKS:
                raise InputError(f"{token.place}: more marks stand in a row than the limit of {MAX_MARKS}")
        elif text in _RAW and not stream.pending:
            file.source.skip(_RAW[text])
        elif text == r"\excludecomment" and not self.macros.in_doubt:
            self.unread.add(stream.word(token))
        elif text == r"\includecomment":
            self.unread.discard(stream.word(token))
        elif text == r"\IfFileExists":
            self.optional.add(self._file_name([stream.argument(token)]).removesuffix(".tex"))
        elif text == r"\[":
            self._display(token, r"\]", file)
        elif text in OPENING:
            self._display(token, text[1:], file)
        elif text == "$" and second_dollar(stream):
            self._display(token, "$$", file)
        elif text in ("$", r"\("):
            self._inline(token, stream)
        elif text == r"\begin":
            self._begin(token, stream.word(token), file)
        elif text == r"\end":
            self._end(token, stream.word(token), file)
        else:
            self._pass_on(token, file)

    def _marks_of(self, start: Token, file: SourceFile) -> list[Token]:
        """Take the waiting marks for what begins at `start`. Any that may not mean it is an error."""
        marks, self.marks = self.marks, []
        for count in range(len(marks), 0, -1):
            end = marks[count] if count < len(marks) else start
            if problem := problem_of(file.source.text, marks[count - 1].offset, end.offset, self._expansion):
                self._report(marks[:count], problem)
                return marks[count:]
        return marks

    def _expansion(self, name: str) -> str:
        return " ".join(self.macros.reached(name, in_packages=False))

    def _report(self, marks: list[Token], problem: str) -> None:
        """Marks that nothing checks count as a display that cannot be read."""
        if marks:
            self._add(Display("", marks[0].place, problem=f"{marks[0].place}: {problem}"))
            if self.writer:
                self.writer.report(problem, marks[0].place)

    def _add(self, display: Display) -> None:
        self.displays.append(display)
        if len(self.displays) > MAX_DISPLAYS:
            raise InputError(f"{display.place}: more displays are marked than the limit of {MAX_DISPLAYS:,}")

    def _note_files(self, command: Token, file: SourceFile) -> None:
        """A command that is not followed must not hide a file with marks."""
        macro = self.macros.defined.get(command.text)
        if macro and macro.problem and not macro.of_package and macro.names & set(INPUTS):
            self.files.note_all(command)
        elif _MAY_INCLUDE.match(command.text) and not file.of_package:
            found = _PLAIN_ARGUMENTS.match(file.source.text, command.offset + len(command.text))
            self.files.note(command, re.findall(r"[\[{]\s*(.*?)\s*[\]}]", found[0]) if found else [])

    def _begin(self, token: Token, name: str, file: SourceFile) -> None:
        if name == "document":
            file.ended = file.preamble_only
            if self.writer:
                self.writer.start_document()
        elif name.removesuffix("*") in self.unread and not self._is_redefined(name):
            if not file.stream.pending and not file.source.skip(rf"(?s).*?\\end\s*\{{{re.escape(name)}\}}"):
                file.stream.wasted += (len(file.source.text) - file.source.position) // 10
                raise Unread(rf"{token.place}: no \end{{{name}}} ends this environment")
        elif name.removesuffix("*") in (*ENVIRONMENTS, *FOREIGN):
            self._display(token, name, file)
        else:
            self.macros.open(token, TexGroup(name))
            own = Token(rf"\{name}", token.place).at(token)
            matters = self.relevance.matters(own.text, in_package=file.of_package)
            if self.writer and not (matters and self._displays(own.text)):
                self.writer.begin(token, name, file.stream, is_expanded=matters)
            if matters:
                expand(self.macros, own, file.stream)

    def _displays(self, name: str) -> bool:
        text = written(self.macros.defined[name].body)
        return bool(re.search(rf"\\begin\{{({'|'.join(ENVIRONMENTS)})|\\\[|\$\$|\\(csname )?align", text))

    def _end(self, token: Token, name: str, file: SourceFile) -> None:
        self.macros.close(name)
        file.ended = name == "document" and not self.macros.in_doubt
        if self.writer:
            self.writer.end(name, token.place)
        own = Token(rf"\end{name}", token.place).at(token)
        if self.relevance.matters(own.text, in_package=file.of_package):
            expand(self.macros, own, file.stream)

    def _is_redefined(self, name: str) -> bool:
        """An author's own environment `comment` is typeset."""
        macro = self.macros.defined.get(rf"\{name}")
        return name == "comment" and macro is not None and r"\endcomment" in self.macros.defined

    def _inline(self, start: Token, stream: Stream) -> None:
        if not (writer := self.writer):
            take_inline(start, stream)
            return
        closing = "$" if start.text == "$" else r"\)"
        found = writer.memory.recall(
            start, closing, stream, lambda: writer.inline(take_inline(start, stream), start.place)
        )
        writer.words.add(found, start.place)

    def _display(self, start: Token, closer: str, file: SourceFile) -> None:
        marks, writer = self._marks_of(start, file), self.writer

        def read() -> Equations:
            self.macros.settle()
            body = Body(start, closer, file.stream, self.macros)
            self.macros.settle()
            if not (writer or marks or body.marks):
                return Equations(start.place, body.end, ())
            return body.read(marks, file.source.silenced, is_scope=not writer or writer.is_scoped)

        closing = closer if closer in (r"\]", "$$") else rf"\end{{{closer}}}"
        equations = (
            writer.memory.recall(start, closing, file.stream, read) if writer and not marks else read()
        )
        if equations.mark:
            self._add(equations.mark)
        if writer:
            writer.add(equations)

    def _load(self, command: Token, file: SourceFile) -> None:
        """Only the packages that lie beside the manuscript are read."""
        options = written(file.stream.optional(command) or ()).strip()
        names = [name.strip() for name in file.stream.word(command).split(",")]
        self.macros.packages.update(names)
        self.macros.changed(command.text, names)
        if names == ["subfiles"] and self.files.open[1:]:  # its own preamble is not read
            file.source.skip(r"(?s).*?(?=\\begin\s*\{document\})")
        elif names == ["subfiles"] and (main := self.files.find(options, ".tex", "")):
            self.files.root = main.parent
            self._enter(command, main, preamble_only=True)
        for name in (name for name in names if name not in _STANDARD):
            if not (path := self.files.find(name, _LOADS[command.text])):
                self.predefine(prelude.PACKAGES.get(name, ""))
            elif self.files.folder.resolved(path) not in self.files.seen:
                self._enter(command, path)

    def _include(self, command: Token, file: SourceFile) -> None:
        stream = file.stream
        stream.take("*")
        if stream.peek() == "{":
            parts = [stream.argument(command) for _ in range(2 if command.text in WITH_FOLDER else 1)]
        elif stream.peek() in self.macros.defined:
            parts = [stream.argument(command)]
        else:  # \input name
            parts = [[]]
            while (token := stream.next()) and not re.match(r"\s|[\\%}]", token.text):
                parts[0].append(token)
            stream.put([token] if token else [])
        name = self._file_name(parts)
        if path := self.files.find(name, ".tex", ""):
            self._enter(command, path)
        elif "#" in name and not file.of_package:  # in a definition of a kind that is not known
            if not self.writer:
                self.files.note_all(command)
        elif not (file.of_package or command.text in IF_THERE or self._may_be_missing(name)):
            raise Missing(f"{command.place}: {command.text} names “{name[:200]}”, and there is no such file")

    def _file_name(self, parts: list[list[Token]]) -> str:
        return str(Path(*(written(expanded(self.macros, part)).strip(' "') for part in parts)))

    def _may_be_missing(self, name: str) -> bool:
        """It comes with TeX, the manuscript allows for its absence, or it holds none of the author's text."""
        if name.removesuffix(".tex") in (*_DISTRIBUTED, *self.optional):
            return True
        return self.macros.in_doubt and name.endswith(_NOT_TEXT)

    def _enter(self, command: Token, path: Path, *, preamble_only: bool = False) -> None:
        self.files.admit(command, path)
        self.marks = [mark._replace(offset=0) for mark in self._marks_of(command, self.files.open[-1])]
        self.read(path, preamble_only=preamble_only)
