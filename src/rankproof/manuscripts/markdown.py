"""Markdown and notebooks as LaTeX with the same lines, so that one reader serves them all."""

import json
import json.decoder
import json.scanner
import re
from bisect import bisect
from collections.abc import Iterator
from typing import Any

from ..errors import InputError

MAX_NOTEBOOK = 100_000_000  # bytes, with its outputs

_DISPLAYS = r"(?:equation|align|alignat|flalign|gather|multline|eqnarray)\*?"
_IN_PARAGRAPH = r"(?:[^\n]|\n(?![ \t]*\n))"
_LABEL = r"(?:[ \t]*\n?[ \t]*(?::eqlabel:`[^`\n]*`|\{#[^{}\n]*\})|[ \t]*\([\w:.-]+\)(?=[ \t]*$))"
_PARTS = {
    "fence": r"^[ \t>]*(?P<ticks>`{3,}+|~{3,}+)(?P<info>[^`\n]*)\n(?P<code>(?s:.*?))"
    r"(?:^[ \t>]*(?P=ticks)[`~]*[ \t]*$|\Z)",
    "comment": r"<!--(?P<said>(?s:.*?))(?:-->|\Z)",
    "division": r"^:{3,}(?P<attributes>.*)",
    "heading": r"^(?P<hashes>#{1,6})[ \t]+(?P<title>.*)",
    "definition": r"^\\(?:(?:re)?newcommand|def|DeclareMathOperator)\b.*",
    "display": rf"\$\$(?P<body>(?:[^$\n]|\$(?!\$)|\n(?![ \t]*\n[ \t]*\n|```|#+ )){{1,20000}}+)\$\$"
    rf"(?P<label>{_LABEL})?",
    "bracketed": rf"^[ \t]*\\\\?\[(?P<within>(?:(?!\\\\?[\[\]](?!-?\d)){_IN_PARAGRAPH}){{1,20000}}+)\\\\?\]",
    "environment": rf"\\begin\{{(?P<name>{_DISPLAYS})\}}"
    rf"(?:(?!\\(?:begin|end)\{{{_DISPLAYS}\}})(?s:.))*+\\end\{{(?P=name)\}}",
    "role": r"(?::(?P<kind>[a-z_:]{1,30}?):|\{(?P<myst>[a-z:]+)\})`(?P<target>[^`\n]*)`"
    r"|(?<!\w)@(?P<cited>(?:eq|thm|lem|def)-[\w-]+)",
    "code_span": r"``[^`\n]*``|(?<!\$)`[^`\n]*`",
    "inline": rf"\$(?!\d[^$]{{0,2000}}+(?<=\s)\$)"
    rf"(?P<formula>(?:\\.|(?![$\\]){_IN_PARAGRAPH}){{1,2000}}+)\$(?!\d)",
    "parenthesised": r"\\\\?\((?P<inside>(?:(?!\\\\?[()]).){1,2000}+)\\\\?\)",
    "item": r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]+",
    "markup": r"\]\([^()\s]*\)|</?[A-Za-z][^<>\n$]{0,200}>|\*+|^[ \t]*>+",
    "special": r"\\?[$%{}]|\\",
}
_PART = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in _PARTS.items()), re.MULTILINE)
# An underscore is escaped to keep Markdown from taking it for emphasis. In a name, it is meant as it stands.
_ESCAPED_INDEX = re.compile(
    r"(?P<kept>\\\\|\\(?:text[a-z]{0,2}|math(?:rm|tt|sf|it)|operatorname)\{[^{}]*\})|\\_"
)
_FRONT_MATTER = re.compile(r"---\n(?s:.*?)\n---(?=\n)")
_HEADINGS = ("chapter", "section", "subsection", "subsubsection", "paragraph", "subparagraph")
_SHORT_KINDS = {
    "thm": "theorem",
    "lem": "lemma",
    "prp": "proposition",
    "cor": "corollary",
    "def": "definition",
}
_SHORT_KINDS |= {"exm": "example", "exr": "exercise"}


def from_markdown(text: str, *, has_title: bool = False) -> str:
    text = re.sub(r"\r\n?", "\n", text)
    converter, start = _Converter(has_title), ""
    if front := _FRONT_MATTER.match(text):
        title = re.search(r"(?m)^title:[ \t]*[\"']?(.*?)[\"']?[ \t]*$", front[0])
        start = (converter.title(title[1]) if title else "") + _lines(front[0])
    return start + converter.convert(text[front.end() if front else 0 :])


def _lines(text: str) -> str:
    """As many line breaks as the text has, which end no paragraph."""
    return "%\n" * text.count("\n")


def _formula(text: str) -> str:
    """In Markdown, a percent sign on a formula's last line cannot be meant to hide its end."""
    *above, last = _ESCAPED_INDEX.sub(lambda found: found["kept"] or "_", text).split("\n")
    return "\n".join([*above, re.sub(r"(?<!\\)%", r"\\%", last)])


class _Converter:
    def __init__(self, has_title: bool) -> None:
        self.has_title = has_title
        self.divisions: list[str] = []

    def convert(self, text: str) -> str:
        return _PART.sub(lambda found: getattr(self, f"_{found.lastgroup}")(found), text)

    def title(self, text: str) -> str:
        self.has_title = True
        return rf"\title{{{self.convert(text)}}}"

    def _fence(self, found: re.Match[str]) -> str:
        info, code = found["info"].strip(), found["code"]
        options = re.match(r"(?::[\w-]+:.*\n)*", code)
        label = re.search(r"(?m)^:(?:label|name): *([\w:.-]+)", code[: options.end()] if options else "")
        inside = (rf"\label{{{label[1]}}}" if label else "") + "\n"
        if options:
            inside, code = inside + _lines(options[0]), code[options.end() :]
        if info in ("math", "{math}"):
            return _display(inside + code)
        if kind := re.match(
            r"\{(?:prf:)?(theorem|lemma|proof|proposition|corollary|definition|example|remark)\}", info
        ):
            return rf"\begin{{{kind[1]}}}{{}}{inside}{self.convert(code)}\end{{{kind[1]}}}"
        return r"\par{}" + _lines(found[0])

    def _comment(self, found: re.Match[str]) -> str:
        """One at the end of a line may be a mark, or silence a step."""
        ends_line = not found.string[found.end() : found.end() + 200].partition("\n")[0].strip()
        return "% " + found["said"].strip() if ends_line and "\n" not in found[0] else _lines(found[0])

    def _division(self, found: re.Match[str]) -> str:
        if not found["attributes"].strip():
            return rf"\end{{{self.divisions.pop()}}}" if self.divisions else ""
        name = re.search(r"(#)?((?:prf:)?[a-z]+)([\w-]*)", found["attributes"])
        kind = _SHORT_KINDS.get(name[2], name[2].removeprefix("prf:")) if name else ""
        self.divisions.append(kind if kind in (*_SHORT_KINDS.values(), "proof", "remark") else "quote")
        label = rf"\label{{{name[2]}{name[3]}}}" if name and name[1] else ""
        return rf"\begin{{{self.divisions[-1]}}}{{}}{label}"

    def _heading(self, found: re.Match[str]) -> str:
        text, level = re.sub(r"<!--.*|\{#.*|#+\s*$", "", found["title"]).lstrip("#`~: "), len(found["hashes"])
        title = self.title(text) if level == 1 and not self.has_title else ""
        return rf"{title}\{_HEADINGS[level - 1]}{{{self.convert(text)}}}"

    def _definition(self, found: re.Match[str]) -> str:
        return found[0]

    def _display(self, found: re.Match[str]) -> str:
        body, after = found["body"], found["label"] or ""
        if found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()].lstrip()[:1] == ">":
            body = re.sub(r"(?m)^[ \t]*>", "", body)
        label = re.search(r"[`#(]([^`{}()\s%\\]+)", after)
        return _display(body, rf"\label{{{label[1]}}}" if label else "") + _lines(after)

    def _bracketed(self, found: re.Match[str]) -> str:
        return _display(found["within"])

    def _environment(self, found: re.Match[str]) -> str:
        return _with_comments(found[0])

    def _role(self, found: re.Match[str]) -> str:
        kind, target = found["kind"] or found["myst"], found["target"] or found["cited"] or ""
        if kind == "math":
            return f"${_formula(target)}$" if target else ""
        target = re.sub(r"[\\{}%$]", "", target)
        if kind == "label":
            return rf"\label{{{target}}}"
        return rf"\ref{{{target}}}" if kind in (None, "eq") or kind.endswith("ref") else ""

    def _code_span(self, found: re.Match[str]) -> str:
        return re.sub(r"[`\\{}$%]", "", found[0])

    def _inline(self, found: re.Match[str]) -> str:
        return f"${_formula(found['formula'].strip('`')) or ' '}${{}}"

    def _parenthesised(self, found: re.Match[str]) -> str:
        return f"${_formula(found['inside'])}${{}}"

    def _item(self, found: re.Match[str]) -> str:
        return r"\par "

    def _markup(self, found: re.Match[str]) -> str:
        return "]" if found[0].startswith("]") else ""

    def _special(self, found: re.Match[str]) -> str:
        return "\\" + found[0][-1] if found[0][-1] in "$%" else ""


def _with_comments(body: str) -> str:
    return re.sub(r"(?m)<!--(.{0,500}?)-->[ \t]*$", r"%\1", body)


def _display(body: str, label: str = "") -> str:
    """Dollars may stand around an environment that is a display by itself."""
    body = re.sub(r"\n[ \t]*(?=\n)", "\n%", _formula(_with_comments(body)))
    body = re.sub(rf"\\begin\{{alignat\*?\}}\{{\d+\}}|\\(begin|end)\{{{_DISPLAYS}\}}", "", body)
    return rf"\[{label}{body}\]"


class _Text(str):
    """A string of a notebook, which knows where in the file it starts."""

    __slots__ = ("start",)
    start: int


def _located(document: str, start: int, strict: bool) -> tuple[str, int]:
    value, end = json.decoder.scanstring(document, start, strict)  # type: ignore[attr-defined]
    text = _Text(value)
    text.start = start
    return text, end


def from_notebook(document: str, name: str, max_bytes: int) -> tuple[str, list[int]]:
    """Its Markdown cells, and the line in the notebook's own file of each of their lines."""
    breaks = [found.end() for found in re.finditer("\n", document)]
    parts, lines, has_title = [], [], False
    for strings in _markdown_cells(document, name):
        if (max_bytes := max_bytes - sum(map(len, strings))) < 0:
            raise InputError(f"the text of {name} is past its limit of 5 MB")
        starts_line = True
        for string in strings:
            line = bisect(breaks, string.start) + 1
            lines += [line] * (string.count("\n") + starts_line - string.endswith("\n"))
            starts_line = string.endswith("\n")
        parts.append(from_markdown("".join(strings).replace("\r", ""), has_title=has_title) + "\n\n")
        lines += lines[-1:] * (1 + starts_line)
        has_title = has_title or r"\title{" in parts[-1]
    return "".join(parts), [*lines, lines[-1] if lines else 1]


def _markdown_cells(document: str, name: str) -> Iterator[list[_Text]]:
    decoder: Any = json.JSONDecoder()
    decoder.parse_string = _located
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        notebook = decoder.decode(document)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not a notebook, as it is not JSON: {error}") from None
    cells = notebook.get("cells") if isinstance(notebook, dict) else None
    if not isinstance(cells, list):
        raise InputError(f"{name} has no list of cells: save it as a notebook of format 4")
    for cell in cells:
        kind = cell.get("cell_type") if isinstance(cell, dict) else None
        if kind not in ("markdown", "code", "raw"):
            raise InputError(f"{name} has a cell whose type is not markdown, code or raw")
        if kind == "markdown":
            source = cell.get("source")
            strings = [
                each
                for each in (source if isinstance(source, list) else [source])
                if isinstance(each, _Text) and each
            ]
            if strings:
                yield strings
