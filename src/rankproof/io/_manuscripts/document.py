"""Walk through a manuscript and the files that it includes, and collect its marked displays."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ...errors import InputError
from ..text import read_text
from .definitions import DEFINING, define
from .displays import ENVIRONMENTS, Display, display_of
from .macros import Group, Macros, Runaway
from .tokens import PARAGRAPH, Place, Source, Stream, Token, Unread, tokens_of, written

MAX_BYTES = 5_000_000  # of all files together, each counted as often as it is included
MAX_FILES = 1000
MAX_DEPTH = 30
MAX_DISPLAYS = 1000
MAX_WORK = 1_000_000  # tokens that all macros together produce

# What LaTeX's own commands come to in a formula, and those of packages that authors take for their own.
_PRELUDE = r"""
\let\@frac\frac \def\frac#1#2{\@frac{#1}{#2}} \let\dfrac\frac \let\tfrac\frac \let\nicefrac\frac
\let\@binom\binom \def\binom#1#2{\@binom{#1}{#2}} \def\ensuremath#1{#1} \def\xspace{} \def\protect{}
\def\mleft{\left} \def\mright{\right} \def\delimsize{} \def\lefteqn#1{#1} \newcommand\MoveEqLeft[1][]{&}
\def\shoveleft#1{#1} \def\shoveright#1{#1} \newcommand\displaybreak[1][]{} \def\qedhere{}
"""
_PACKAGES = {
    "physics": r"""\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiter\abs\lvert\rvert
        \DeclareMathOperator\tr{tr} \let\Tr\tr \DeclareMathOperator\rank{rank} \def\vb{\mathbf}""",
    "commath": r"\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiter\abs\lvert\rvert",
}
_DISTRIBUTED = ("glyphtounicode", "epsf", "xy", "xypic", "amssym", "amssym.def", "pdfcolor")  # with TeX
_INPUTS = (r"\input", r"\include", r"\subfile", r"\import", r"\subimport")
_LOADS = {r"\usepackage": ".sty", r"\RequirePackage": ".sty", r"\documentclass": ".cls"}
_VERBATIM = ("verbatim", "Verbatim", "lstlisting", "minted", "comment", "filecontents", "alltt")
_RAW = {
    r"\verb": r"\*?(.).*?\1",
    r"\lstinline": r"(?:\[.*?\])?(?:\{.*?\}|(.).*?\1)",
    r"\url": r"\{.*?\}",
    r"\href": r"\{.*?\}",
}
_DELIMITING = frozenset((r"\begin", r"\end", r"\[", r"\]", "$", "%"))
_ACTING = _DELIMITING | DEFINING | {*_INPUTS, r"\iffalse", r"\fi"}


def read_manuscript(path: Path, shown: Callable[[Path], str] = str, text: str | None = None) -> list[Display]:
    """The marked displays in order. `shown` names a file in a place, and `text` stands for the first file."""
    reader = _Reader(path.parent, shown)
    try:
        reader.predefine(_PRELUDE)
        reader.read(path, text=text)
    except Unread as error:
        raise InputError(str(error)) from None
    if reader.marks:
        place = reader.marks[0].place
        reader.displays.append(Display("", place, problem=f"{place}: no display follows this mark"))
    return reader.displays


@dataclass
class _File:
    path: Path
    stream: Stream
    source: Source
    of_package: bool
    inline: bool = False  # between single dollars
    ended: bool = False
    preamble_only: bool = False


@dataclass
class _Reader:
    root: Path
    shown: Callable[[Path], str]
    macros: Macros = field(default_factory=Macros)
    displays: list[Display] = field(default_factory=list)
    marks: list[Token] = field(default_factory=list)
    files: list[_File] = field(default_factory=list)  # those that are open
    seen: list[Path] = field(default_factory=list)
    unread: set[str] = field(default_factory=lambda: set(_VERBATIM))  # environments
    size: int = 0
    work: int = 0
    begun: bool = False  # past \begin{document}

    def predefine(self, text: str) -> None:
        stream = Stream(source=Source(text, Place("LaTeX", 1), at_is_letter=True))
        while token := stream.next():
            define(self.macros, token, stream)

    def read(self, path: Path, *, text: str | None = None, preamble_only: bool = False) -> None:
        if text is None:
            self.size += path.stat().st_size
            if self.size > MAX_BYTES:
                raise InputError(f"with {self.shown(path)}, the manuscript is past its limit of 5 MB")
            text = read_text(path, max_bytes=MAX_BYTES).text
        of_package = path.suffix in _LOADS.values() or any(file.of_package for file in self.files)
        source = Source(text, Place(self.shown(path), 1), at_is_letter=of_package)
        source.at_is_letter |= bool(self.files) and self.files[-1].source.at_is_letter
        file = _File(path.resolve(), Stream(source=source), source, of_package, preamble_only=preamble_only)
        self.files.append(file)
        self.seen.append(file.path)
        groups, branches = len(self.macros.groups), len(self.macros.branches)
        self._walk(file)
        if of_package:
            self.macros.close_to(groups)
            del self.macros.branches[branches:]
        self.files.pop()

    def _walk(self, file: _File) -> None:
        """A package is read for its definitions, as far as they can be followed without TeX."""
        stream, macros = file.stream, self.macros
        before, state = "", (len(macros.groups), len(macros.branches))
        while not file.ended:
            if not stream.pending:
                position, state = file.source.position, (len(macros.groups), len(macros.branches))
                file.source.skip()
                before = "" if file.source.text[position : file.source.position].strip(" \n") else before
                before = "]" if file.source.text[position : file.source.position].endswith("]") else before
                self._spend(macros.produced)
            if (token := stream.next()) is None:
                return
            try:
                self._obey(token, before, file)
            except (Unread, RecursionError) as error:
                lost = any(each.is_mark for each in stream.pending)
                if not file.of_package and (lost or not isinstance(error, Runaway | RecursionError)):
                    raise Unread(_cause(error, token)) from None
                self.work += 20_000 * isinstance(error, Runaway)
                stream.pending.clear()
                macros.close_to(state[0])
                del macros.branches[state[1] :]
            before = before if token.text == " " else token.text

    def _spend(self, tokens: int) -> None:
        self.work, self.macros.produced = self.work + tokens, 0
        if self.work > MAX_WORK:
            file = self.shown(self.files[-1].path)
            raise InputError(f"{file}: its macros expand to more than the limit of {MAX_WORK:,} tokens")

    def _obey(self, token: Token, before: str, file: _File) -> None:
        stream, macros, text = file.stream, self.macros, token.text
        if text in macros.defined and not token.final:
            if self._matters(text, file):
                macros.expand(token, stream)
        elif macros.expand(token, stream) or define(macros, token, stream, of_package=file.of_package):
            pass
        elif text in ("{", r"\begingroup"):
            is_argument = text == "{" and (before.startswith("\\") or before in ("}", "]"))
            doubtful = is_argument and before != r"\AtBeginDocument"
            macros.open(
                token, Group("}" if text == "{" else r"\endgroup", doubtful, None if is_argument else {})
            )
        elif text in ("}", r"\endgroup"):
            macros.close(text)
        elif text in (r"\makeatletter", r"\makeatother"):
            file.source.at_is_letter = file.of_package or text == r"\makeatletter"
        elif text == r"\endinput":
            file.ended = not macros.in_doubt
        elif text in _LOADS:
            self._load(token, file)
        elif text in _INPUTS:
            self._include(token, file)
        elif not file.of_package:
            self._obey_in_text(token, file)

    def _obey_in_text(self, token: Token, file: _File) -> None:
        stream, text = file.stream, token.text
        if token.is_mark:
            self.marks.append(token)
        elif text in _RAW and not stream.pending:
            file.source.skip(_RAW[text])
        elif text == r"\excludecomment":
            self.unread.add(stream.word(token))
        elif text == r"\[":
            self._display(token, r"\]", file)
        elif text == "$" and not file.inline and self._second_dollar(stream):
            self._display(token, "$$", file)
        elif text in ("$", PARAGRAPH):
            file.inline = text == "$" and not file.inline
        elif text == r"\begin":
            self._begin(token, stream.word(token), file)
        elif text == r"\end":
            name = stream.word(token)
            self.macros.close(name)
            file.ended = name == "document"
            self._as_macro(Token(rf"\end{name}", token.place), file)

    @staticmethod
    def _second_dollar(stream: Stream) -> bool:
        after = stream.next()
        stream.put([after] if after and after.text != "$" else [])
        return bool(after and after.text == "$")

    def _begin(self, token: Token, name: str, file: _File) -> None:
        if name == "document":
            file.ended, self.begun = file.preamble_only, not file.preamble_only
        elif name.removesuffix("*") in self.unread:
            if not file.stream.pending and not file.source.skip(rf"(?s).*?\\end\s*\{{{re.escape(name)}\}}"):
                raise Unread(rf"{token.place}: no \end{{{name}}} ends this environment")
        elif name.removesuffix("*") in ENVIRONMENTS:
            self._display(token, name, file)
        else:
            self.macros.open(token, Group(name))
            self._as_macro(Token(rf"\{name}", token.place), file)

    def _as_macro(self, token: Token, file: _File) -> bool:
        return self._matters(token.text, file) and self.macros.expand(token, file.stream)

    def _matters(self, name: str, file: _File) -> bool:
        """Outside a marked display, a macro is expanded only if it defines, includes, displays or hides."""
        defined = self.macros.defined
        if (macro := defined.get(name)) is None or macro.problem:
            return False
        if macro.of_package and not file.of_package:  # of a journal's style, only its names for displays
            return not macro.body or (len(macro.body) < 30 and bool(macro.names & _DELIMITING))
        reached, pending = {name}, [name]
        while pending:
            if (inner := defined.get(pending.pop())) and (file.of_package or not inner.of_package):
                pending += inner.names - reached
                reached |= inner.names
        self.work += len(reached) // 20
        return not macro.body or bool(reached & _ACTING)

    def _display(self, start: Token, closer: str, file: _File) -> None:
        """Its macros are expanded only if it is marked, before it or inside."""
        stream, body, problem = file.stream, [], ""
        marks, self.marks = self.marks, []
        try:
            while (token := stream.next()) and not self._closes(token, closer, stream):
                token = self._as_own_end(token, stream)
                if token.is_mark:
                    marks.append(token)
                elif token.text in self.macros.defined and self._ends_a_display(token.text):
                    self.macros.expand(token, stream)
                else:
                    body.append(token)
            if token is None:
                raise Unread(f"{start.place}: this display is never closed")
        except Runaway as error:
            problem = str(error)
            stream.pending.clear()
        if not marks:
            return
        if len(self.displays) >= MAX_DISPLAYS:
            raise InputError(f"{start.place}: more displays are marked than the limit of {MAX_DISPLAYS:,}")
        label = re.search(r"\\label\s*(?:\[\w*\])?\{([^{}]*)\}", written(body))
        depth, branches, display = len(self.macros.groups), self.macros.branches, None
        self.macros.groups.append(Group(""))
        self.macros.branches = []
        try:
            if not problem:
                hypotheses = [self._expanded(tokens_of(mark.text[1:], mark.place)) for mark in marks]
                display = display_of(start.place, closer.removesuffix("*"), self._expanded(body), hypotheses)
        except (Unread, RecursionError) as error:
            problem = _cause(error, start)
            self.work += 20_000 * isinstance(error, Runaway)
        self.macros.close_to(depth)
        self.macros.branches = branches
        self.displays.append(display or Display(label[1] if label else "", start.place, problem=problem))

    def _expanded(self, tokens: list[Token]) -> list[Token]:
        self._spend(self.macros.produced)
        return self.macros.expanded(tokens, partial(define, self.macros))

    def _ends_a_display(self, name: str) -> bool:
        text = written(self.macros.defined[name].body)
        return bool(re.search(rf"\\end\{{({'|'.join(ENVIRONMENTS)})\*?\}}|(?<!\\)\\\]|\$\$", text))

    def _closes(self, token: Token, closer: str, stream: Stream) -> bool:
        if token.text != r"\end":
            return token.text == closer or (closer + token.text == "$$$" and self._second_dollar(stream))
        name = stream.argument(token)
        if written(name).strip() != closer:
            stream.put([token._replace(text="{"), *name, token._replace(text="}")])
        return written(name).strip() == closer

    def _as_own_end(self, token: Token, stream: Stream) -> Token:
        r"""The ``\end`` of an environment that the author has made of a display is a macro."""
        if token.text == r"\end" and self.macros.groups:
            own = rf"\end{self.macros.groups[-1].closer}"
            if own in self.macros.defined and self._closes(token, own[4:], stream):
                self.macros.close(own[4:])
                return Token(own, token.place)
        return token

    def _load(self, command: Token, file: _File) -> None:
        """Only the packages that lie beside the manuscript are read."""
        options = written(file.stream.optional(command) or ()).strip()
        names = [name.strip() for name in file.stream.word(command).split(",")]
        if command.text == r"\documentclass" and len(self.files) > 1:  # an included file's own preamble
            file.source.skip(
                r"(?s).*?(?=\\begin\s*\{document\})" if self.begun and names == ["subfiles"] else ""
            )
        elif names == ["subfiles"] and (main := self._find(options, ".tex")):
            self.root = main.parent
            self._enter(command, main, preamble_only=True)
        for name in names:
            if not (path := self._find(name, _LOADS[command.text], bare=False)):
                self.predefine(_PACKAGES.get(name, ""))
            elif path.resolve() not in self.seen:
                self._enter(command, path)

    def _include(self, command: Token, file: _File) -> None:
        stream = file.stream
        stream.take("*")
        if stream.peek() == "{":
            parts = [stream.argument(command) for _ in range(1 + command.text.endswith("import"))]
        else:  # \input name
            parts = [[]]
            while (token := stream.next()) and not re.match(r"\s|[\\%}]", token.text):
                parts[0].append(token)
            stream.put([token] if token else [])
        name = str(Path(*(written(self.macros.expanded(part)).strip(' "') for part in parts)))
        if path := self._find(name, ".tex"):
            self._enter(command, path)
        elif not (file.of_package or self.macros.in_doubt or name.removesuffix(".tex") in _DISTRIBUTED):
            raise InputError(
                f"{command.place}: {command.text} names “{name[:200]}”, and there is no such file"
            )

    def _find(self, name: str, suffix: str, *, bare: bool = True) -> Path | None:
        folders = (self.root, *(file.path.parent for file in reversed(self.files)))
        paths = (folder / (name + ending) for folder in folders for ending in (suffix, "")[: 1 + bare])
        return next((path for path in paths if os.path.isfile(path)), None)

    def _enter(self, command: Token, path: Path, *, preamble_only: bool = False) -> None:
        chain = [file.path for file in self.files]
        if path.resolve() in chain:
            circle = " → ".join(map(self.shown, [*chain[chain.index(path.resolve()) :], path]))
            raise InputError(f"{command.place}: {command.text} is circular: {circle}")
        if len(chain) >= MAX_DEPTH or len(self.seen) >= MAX_FILES:
            limit = f"{MAX_FILES:,} files, nested {MAX_DEPTH} deep"
            raise InputError(f"{command.place}: the manuscript includes more than its limit of {limit}")
        self.read(path, preamble_only=preamble_only)


def _cause(error: Exception, token: Token) -> str:
    return (
        f"{token.place}: its macros or braces are nested too deeply"
        if type(error) is RecursionError
        else str(error)
    )
