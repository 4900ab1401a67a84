"""LaTeX to MathML, refusing what the converter would pass through garbled."""

import html
import re
import unicodedata
from functools import lru_cache, partial
from itertools import pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

from rankproof.typeset import mathml
from rankproof.typeset.wrapping import wrapped

# A dollar before a digit closes nothing, so that "$5 or $6" stays text.
_MATH = re.compile(r"(?<!\\)\$\$?((?:\\.|[^$\\])+)\$\$?(?!\d)", re.DOTALL)
_ENVIRONMENTS = {
    "aligned": (r"\begin{align*}", r"\end{align*}"),
    "gathered": (r"\begin{array}{c}", r"\end{array}"),
    "pmatrix": (r"\left(\begin{matrix}", r"\end{matrix}\right)"),
    "bmatrix": (r"\left[\begin{matrix}", r"\end{matrix}\right]"),
    "vmatrix": (r"\left|\begin{matrix}", r"\end{matrix}\right|"),
    "Vmatrix": (r"\left\|\begin{matrix}", r"\end{matrix}\right\|"),
}
_KNOWN_AS_THEY_ARE = {"align*", "array", "cases", "matrix", "smallmatrix"}
_SPELLINGS = {
    r"\\arg\s*(?:\\[,!]\s*)?\\(min|max)(?![A-Za-z])": r"\\arg\1",
    r"\\arg(?![A-Za-z])": r"\\operatorname{arg}",
    r"\\operatorname\*": r"\\operatorname",
    r"\\operatorname\{(\w+)\\[,; ]\s*(\w+)\}": "\\\\operatorname{\\1\N{THIN SPACE}\\2}",
    r"(?<!\\)\\!": "",
    r"(?<!\\)\\sim(?![A-Za-z])": "\N{TILDE OPERATOR}",  # the library gives the keyboard's tilde
}
_ARGUMENTS = {"mfrac": 2, "msub": 2, "msup": 2, "munder": 2, "mover": 2, "msubsup": 3, "munderover": 3}
_ATTRIBUTES = {
    "accent", "accentunder", "columnalign", "columnspacing", "depth", "displaystyle", "fence", "form",
    "height", "largeop", "linebreak", "linethickness", "lspace", "mathsize", "mathvariant", "maxsize",
    "minsize", "movablelimits", "rspace", "scriptlevel", "separator", "stretchy", "width",
}  # fmt: skip


class BadLatex(ValueError):
    """A formula cannot be typeset."""


def split_math(prose: str) -> list[tuple[bool, str]]:
    """The pieces of a text in order, each flagged if it stood between dollars. ``\\$`` is a dollar sign."""
    pieces = _MATH.split(prose)
    return [(True, p) if i % 2 else (False, p.replace(r"\$", "$")) for i, p in enumerate(pieces) if p]


@lru_cache(maxsize=4096)  # a report sets the same symbols again and again
def to_mathml(formula: str, *, block: bool = False) -> str:
    """A ``<math>`` element that is safe in a page: text is escaped, and links and styles are dropped."""
    return _math(_row(formula, block), {"display": "block"} if block else {})


def to_breakable_mathml(formula: str, *, block: bool = False) -> list[list[list[str]]]:
    """The formula as inline ``<math>`` elements between which a line may break: clauses of sides of terms."""
    typeset = partial(_math, attributes={"displaystyle": "true"} if block else {})
    clauses = mathml.breaks(_row(formula, block))
    return [[[wrapped(term, typeset) for term in side] for side in clause] for clause in clauses]


def _math(nodes: list[Element], attributes: dict[str, str]) -> str:
    root = Element("math", attributes)
    root.extend(nodes)
    return tostring(root, encoding="unicode")


def _row(formula: str, block: bool) -> list[Element]:
    _check_source(formula)
    try:
        (row,) = convert_to_element(_respelled(formula), display="block" if block else "inline")
    except Exception as error:  # the converter has one exception class for each fault, with no common base
        raise BadLatex(f"it cannot be parsed ({type(error).__name__})") from error
    for element in row.iter():
        _check_and_clean(element)
    for element in list(row.iter()):
        _negate(element)
    mathml.adapt(row)
    return list(row)


def _check_and_clean(element: Element) -> None:
    if element.tag == "menclose" and element.get("notation") != "box":
        raise BadLatex("browsers cannot strike out a term")
    element.attrib = {key: html.unescape(v) for key, v in element.attrib.items() if key in _ATTRIBUTES}
    if element.tag == "menclose":  # Chromium draws none
        element.tag, element.attrib = "mrow", {"class": "boxed"}
    if element.get("linebreak"):
        element.set("width", "2em")
    if element.text:
        if element.tag != "mtext" and (unknown := re.match(r"\\[A-Za-z]+", element.text)):
            raise BadLatex(f"the command {unknown[0]} is not known")
        text = re.sub(r"&#x\w+;", lambda entity: html.unescape(entity[0]), element.text)
        element.text = re.sub(r"\\([%&_#${}])", r"\1", text)
    if len(element) != _ARGUMENTS.get(element.tag, len(element)):
        raise BadLatex("a fraction, subscript or superscript lacks an argument")


def _negate(row: Element) -> None:
    r"""Merge the slash of a ``\not`` into the sign that follows it."""
    for slash, sign in pairwise(list(row)):
        if slash.tag == "mpadded" and "".join(slash.itertext()) == "⧸" and sign.text:
            sign.text = unicodedata.normalize("NFC", sign.text + "\N{COMBINING LONG SOLIDUS OVERLAY}")
            row.remove(slash)


def _check_source(formula: str) -> None:
    if control := re.search(r"[\a\b\f\v]|\t(?=[a-z])|\r(?!\n)", formula):
        raise BadLatex(f'it holds the control character {control[0]!r}: write it as a raw string, r"…"')
    bare = re.sub(r"\\[\\{}$]", "", formula)
    if "$" in bare:
        raise BadLatex("it is set as mathematics already, so leave out the dollar signs")
    depth = 0
    for brace in re.findall(r"[{}]", bare):
        if (depth := depth + (1 if brace == "{" else -1)) < 0:
            break
    if depth:
        raise BadLatex("its braces do not pair up")
    opened, closed = (sorted(re.findall(rf"\\{word}\{{(.*?)\}}", formula)) for word in ("begin", "end"))
    if opened != closed:
        raise BadLatex(r"a \begin and an \end do not pair up")
    if not opened and re.search(r"(?<!\\)&", re.sub(r"\\text\w*\{.*?\}", "", bare)):
        raise BadLatex(r"an & aligns nothing outside an environment such as aligned; write \& for the sign")
    if unknown := set(opened) - set(_ENVIRONMENTS) - _KNOWN_AS_THEY_ARE:
        raise BadLatex(f"the environment {min(unknown)} is not supported; use aligned, cases or a matrix")


def _respelled(formula: str) -> str:
    """The same formula in the commands that the converter handles well."""
    for name, (begin, end) in _ENVIRONMENTS.items():
        formula = formula.replace(rf"\begin{{{name}}}", begin).replace(rf"\end{{{name}}}", end)
    for pattern, replacement in _SPELLINGS.items():
        formula = re.sub(pattern, replacement, formula)
    return formula
