"""LaTeX to MathML, refusing what the converter would pass through garbled."""

import html
import re
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element

_MATH = re.compile(r"(?<!\\)\$(.+?)(?<!\\)\$", re.DOTALL)
_ENVIRONMENTS = {
    "align*",
    "array",
    "bmatrix",
    "cases",
    "matrix",
    "pmatrix",
    "smallmatrix",
    "vmatrix",
    "Vmatrix",
}
_ATTRIBUTES = {
    "accent", "accentunder", "columnalign", "columnlines", "columnspacing", "depth", "display", "displaystyle", "fence",
    "form", "height", "largeop", "linethickness", "lspace", "mathsize", "mathvariant", "maxsize", "minsize",
    "movablelimits", "rowspacing", "rspace", "scriptlevel", "separator", "stretchy", "width",
}  # fmt: skip


class BadLatex(ValueError):
    """A formula cannot be typeset."""


def split_math(prose: str) -> list[tuple[bool, str]]:
    """The pieces of a text in order, each flagged if it stood between dollars. ``\\$`` is a dollar sign."""
    pieces = _MATH.split(prose)
    return [(True, p) if i % 2 else (False, p.replace(r"\$", "$")) for i, p in enumerate(pieces) if p]


def to_mathml(formula: str, *, block: bool = False) -> str:
    """A ``<math>`` element that is safe to put in a page: text is escaped, and links and styles are dropped."""
    _check_source(formula)
    try:
        root = convert_to_element(_aligned_as_array(formula), display="block" if block else "inline")
    except Exception as error:  # the converter has one exception class for each fault, with no common base
        raise BadLatex(f"it cannot be parsed ({type(error).__name__})") from error
    for element in root.iter():
        element.attrib = {key: html.unescape(v) for key, v in element.attrib.items() if key in _ATTRIBUTES}
        if element.text:
            if element.tag != "mtext" and (unknown := re.match(r"\\[A-Za-z]+", element.text)):
                raise BadLatex(f"the command {unknown[0]} is not known")
            element.text = html.unescape(element.text)
        if len(element) != {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3}.get(element.tag, len(element)):
            raise BadLatex("a fraction, subscript or superscript lacks an argument")
    return ElementTree.tostring(root, encoding="unicode")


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
    if unknown := set(opened) - _ENVIRONMENTS - {"aligned", "gathered"}:
        raise BadLatex(f"the environment {min(unknown)} is not supported; use aligned, cases or a matrix")


def _aligned_as_array(formula: str) -> str:
    for name, columns in (("aligned", "rl"), ("gathered", "c")):
        formula = formula.replace(rf"\begin{{{name}}}", rf"\begin{{array}}{{{columns}}}")
        formula = formula.replace(rf"\end{{{name}}}", r"\end{array}")
    return formula
