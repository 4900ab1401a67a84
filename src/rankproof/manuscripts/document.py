"""Walk through a manuscript and the files that it includes, and collect its marked displays."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from ..errors import InputError
from .bodies import ENVIRONMENTS, FOREIGN, cause, second_dollar, take_display
from .definitions import DEFINING, define
from .displays import Display
from .files import File, Files
from .macros import Group, Macros, Runaway
from .tokens import PARAGRAPH, Place, Source, Stream, Token, Unread, written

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
    reader = _Reader(Files(path.parent, shown))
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
class _Reader:
    files: Files
    macros: Macros = field(default_factory=Macros)
    displays: list[Display] = field(default_factory=list)
    marks: list[Token] = field(default_factory=list)
    unread: set[str] = field(default_factory=lambda: set(_VERBATIM))  # environments
    hopeless: set[str] = field(default_factory=set)  # macros of packages that only TeX can follow
    work: int = 0

    def predefine(self, text: str) -> None:
        stream = Stream(source=Source(text, Place("LaTeX", 1), at_is_letter=True))
        while token := stream.next():
            define(self.macros, token, stream)

    def read(self, path: Path, *, text: str | None = None, preamble_only: bool = False) -> None:
        groups, branches = len(self.macros.groups), len(self.macros.branches)
        with self.files.opened(path, text) as file:
            file.preamble_only = preamble_only
            self._walk(file)
        if file.of_package:
            self.macros.close_to(groups)
            del self.macros.branches[branches:]

    def _walk(self, file: File) -> None:
        """A package is read for its definitions, as far as they can be followed without TeX."""
        stream, macros = file.stream, self.macros
        before, outermost, state = "", "", (len(macros.groups), len(macros.branches))
        while not file.ended:
            if is_outermost := not stream.pending:
                position, state = file.source.position, (len(macros.groups), len(macros.branches))
                file.source.skip()
                before = file.source.text[position : file.source.position].strip()[-1:] or before
                self._spend(file)
            if (token := stream.next()) is None:
                return
            outermost = token.text if is_outermost else outermost
            try:
                self._obey(token, before, file)
            except (Unread, RecursionError) as error:
                lost = any(each.is_mark for each in stream.pending)
                if not file.of_package and (lost or not isinstance(error, Runaway | RecursionError)):
                    raise Unread(cause(error, token)) from None
                self.hopeless |= {outermost} if file.of_package else set()
                stream.pending.clear()
                macros.close_to(state[0])
                del macros.branches[state[1] :]
            before = before if token.text == " " else token.text

    def _spend(self, file: File) -> None:
        self.work, self.macros.produced = self.work + self.macros.produced, 0
        if self.work > MAX_WORK:
            name = self.files.shown(file.path)
            raise InputError(f"{name}: its macros expand to more than the limit of {MAX_WORK:,} tokens")

    def _obey(self, token: Token, before: str, file: File) -> None:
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

    def _obey_in_text(self, token: Token, file: File) -> None:
        stream, text = file.stream, token.text
        if token.is_mark:
            self.marks.append(token)
        elif text in _RAW and not stream.pending:
            file.source.skip(_RAW[text])
        elif text == r"\excludecomment":
            self.unread.add(stream.word(token))
        elif text == r"\[":
            self._display(token, r"\]", file)
        elif text == "$" and not file.inline and second_dollar(stream):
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

    def _begin(self, token: Token, name: str, file: File) -> None:
        if name == "document":
            file.ended = file.preamble_only
        elif name.removesuffix("*") in self.unread:
            if not file.stream.pending and not file.source.skip(rf"(?s).*?\\end\s*\{{{re.escape(name)}\}}"):
                raise Unread(rf"{token.place}: no \end{{{name}}} ends this environment")
        elif name.removesuffix("*") in (*ENVIRONMENTS, *FOREIGN):
            self._display(token, name, file)
        else:
            self.macros.open(token, Group(name))
            self._as_macro(Token(rf"\{name}", token.place), file)

    def _as_macro(self, token: Token, file: File) -> bool:
        return self._matters(token.text, file) and self.macros.expand(token, file.stream)

    def _matters(self, name: str, file: File) -> bool:
        """Outside a marked display, a macro is expanded only if it defines, includes, displays or hides."""
        defined = self.macros.defined
        if (macro := defined.get(name)) is None or macro.problem or name in self.hopeless:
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

    def _display(self, start: Token, closer: str, file: File) -> None:
        marks, self.marks = self.marks, []
        self._spend(file)
        if display := take_display(start, closer, marks, file.stream, self.macros):
            self.displays.append(display)
        self._spend(file)
        if len(self.displays) > MAX_DISPLAYS:
            raise InputError(f"{start.place}: more displays are marked than the limit of {MAX_DISPLAYS:,}")

    def _load(self, command: Token, file: File) -> None:
        """Only the packages that lie beside the manuscript are read."""
        options = written(file.stream.optional(command) or ()).strip()
        names = [name.strip() for name in file.stream.word(command).split(",")]
        if names == ["subfiles"] and self.files.open[1:]:  # its own preamble is not read
            file.source.skip(r"(?s).*?(?=\\begin\s*\{document\})")
        elif names == ["subfiles"] and (main := self.files.find(options, ".tex", "")):
            self.files.root = main.parent
            self._enter(command, main, preamble_only=True)
        for name in (name for name in names if name not in _STANDARD):
            if not (path := self.files.find(name, _LOADS[command.text])):
                self.predefine(_PACKAGES.get(name, ""))
            elif path.resolve() not in self.files.seen:
                self._enter(command, path)

    def _include(self, command: Token, file: File) -> None:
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
        if path := self.files.find(name, ".tex", ""):
            self._enter(command, path)
        elif not (file.of_package or self.macros.in_doubt or name.removesuffix(".tex") in _DISTRIBUTED):
            raise InputError(
                f"{command.place}: {command.text} names “{name[:200]}”, and there is no such file"
            )

    def _enter(self, command: Token, path: Path, *, preamble_only: bool = False) -> None:
        self.files.admit(command, path)
        self.read(path, preamble_only=preamble_only)
