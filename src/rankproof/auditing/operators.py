"""The operators with a syntax of their own: gradients, integrals, functions, binders and means."""

import re
from typing import TYPE_CHECKING

from ..theory.notation.tokens import is_name
from .spelling import MEAN, Tokens, joined, outside
from .trees import NOTHING, TWO, Node, is_letter, letters, name, total, walk

if TYPE_CHECKING:
    from .parsing import Parser

TRACE = r"\operatorname{tr}"
FUNCTIONS = (r"\log", r"\exp", r"\sin", r"\cos", r"\tan", r"\tanh", r"\det", TRACE)
BINDERS = {word: word for word in (r"\sum", r"\prod", r"\max", r"\min", r"\lim", r"\limsup", r"\liminf")}
BINDERS |= {word: word for word in (r"\bigcup", r"\bigcap", r"\bigoplus", r"\bigotimes")}
BINDERS |= {r"\sup": r"\max", r"\inf": r"\min"}
BINDERS |= {(word := rf"\operatorname{{arg{end}}}"): word for end in ("min", "max", "inf", "sup")}
TIMES = (r"\cdot", r"\times", "*")
_IN_PLACE_OF_LETTERS = (r"\mathbf{1}", r"\infty", r"\varsigma", r"\varpi", r"\hbar", r"\imath", r"\jmath")


def raw(found: Tokens) -> Node:
    inside = dict.fromkeys(token for token in found if is_name(token))
    return Node("raw", joined(found), tuple(map(name, inside)))


def is_named(token: str) -> bool:
    return bool(re.fullmatch(r"\\(?:(?:arc)?(?:sin|cos|tan|cot|sec)h?|angle|dim|ker|deg|gcd)", token)) or (
        is_name(token) or token.startswith((r"\operatorname{", r"\mathbb{")) or token in _IN_PLACE_OF_LETTERS
    )


def gradient(parser: "Parser") -> Node:
    start = parser.at
    parser.take()
    parser.scripts()
    operator = joined(parser.found[start : parser.at])
    if not is_named(parser.next) or parser.next == MEAN:
        parser.product()
        return parser.since(start)
    head = Node("gradient", operator, (parser.scripted(name(parser.take())),))
    return parser.call(head) if parser.next == "(" else head


def integral(parser: "Parser") -> Node:
    start = parser.at
    ends = [at for at in outside(parser.found[start:], ("d",)) if parser.found[start + at + 1 :]]
    parser.take()
    below, above = parser.scripts()
    body = parser.found[parser.at : start + ends[0]] if ends else ()
    parser.at = start + ends[0] + 2 if ends else len(parser.found)
    variable = name(parser.found[parser.at - 1])
    is_plain = body and is_letter(variable) and parser.next not in ("(", "_", "^", "d") and "d" not in body
    if is_plain and not any(token.endswith("int") for token in body) and variable.text not in below:
        limits = raw(below) if below else NOTHING, raw(above[0]) if above else NOTHING
        if variable.text not in letters(limits[1]):
            return Node("binder", r"\int", (Node("list", "", (variable,)), *limits, parser.inner(body)))
    while parser.next in ("(", "_", "^"):
        parser.bracketed() if parser.next == "(" else parser.scripts()
    return parser.since(start)


def function(parser: "Parser") -> Node:
    start, word = parser.at, parser.take()
    below, above = parser.scripts()
    is_fenced = parser.next in ("(", "[", r"\{", "{")
    if is_fenced:
        argument = parser.inner(parser.bracketed())
    else:
        argument = parser.product(stop=(*FUNCTIONS, *BINDERS, *TIMES, "/", r"\int", MEAN))
    is_clear = is_fenced or word == TRACE or argument.kind != "product" or argument.parts[0].kind == "number"
    if below or not is_clear or above not in ([], [("2",)]) or (parser.next == "/" and not is_fenced):
        return parser.since(start)
    value = Node("function", word, (argument,))
    return Node("power", "", (value, TWO)) if above else parser.scripted(value)


def binder(parser: "Parser") -> Node:
    start, word = parser.at, BINDERS[parser.take()]
    below, above = parser.scripts()
    if not below and word in (r"\max", r"\min") and parser.next in ("(", r"\{", "["):
        items = parser.listed(parser.bracketed())
        is_list = items.kind == "list" and all(item.kind != "raw" for item in items.parts)
        return parser.scripted(Node("function", word, items.parts) if is_list else parser.since(start))
    if parser.next == r"\{":
        body = parser.inner(parser.bracketed())
    else:  # at most a lone symbol is added to an argmin that starts a side
        is_whole = "arg" in word and start == 0 and parser.found[-2:-1] not in (("+",), ("-",))
        body = parser.sum() if is_whole else parser.signed()
    if word == r"\sum" and above and below[1:2] == (",",) and below[3:4] == ("=",) and is_name(below[2]):
        for each in (below[2:], (below[0], *below[3:])):  # i, j = 1 is two sums
            variables, lower, upper = parser.limits(each, above[0])
            body = Node("binder", word, (Node("list", "", variables), lower, upper, body))
        return body
    if not below and not above:
        below = _sole_index(body)
    variables, lower, upper = parser.limits(below, above[0] if above else ())
    others = (set(below) & letters(body) & set("ijk")) - {each.text for each in variables}
    if not variables or (others and lower.kind == "raw" and "_" not in below):  # i < j may bind j too
        return parser.since(start)
    parser.reaching = Node("binder", word, (Node("list", "", variables), lower, upper, body))
    return parser.reaching


def _sole_index(body: Node) -> Tokens:
    """The i of Σ a_i b_i, if each label, exponent and function's value that has letters has i alone."""
    marked = (part for part in walk(body) if part.kind in ("below", "above", "power"))
    indices = {letter for part in marked for letter in letters(part.parts[1])}
    varies = all(indices & letters(x) for part in walk(body) if part.kind == "call" for x in part.parts[1:])
    return tuple(indices) if len(indices) == 1 and indices <= set("ijk") and varies else ()


def mean(parser: "Parser") -> Node:
    start = parser.at
    parser.take()
    below, above = parser.scripts()
    opening, given = parser.next, NOTHING
    if opening in ("(", "[", r"\{"):
        inside = parser.bracketed()
        bars = outside(inside, ("|",))
        cuts = outside(inside, (r"\mid",)) or (bars[-1:] if len(bars) % 2 else [])
        if cuts:
            inside, given = inside[: cuts[0]], parser.listed(inside[cuts[0] + 1 :])
        body = parser.inner(inside)
    else:
        body = parser.product(stop=(MEAN,) if opening != MEAN else ())
    if opening == "(" and not parser.ended and parser.next != MEAN:  # E(x)² has two readings
        parser.scripts()
        if not parser.ended:
            parser.product()
        return parser.since(start)
    mean = Node("mean", "", (raw(below) if below else NOTHING, given, body))
    if not below and given == NOTHING and body.kind == "call" and body.parts[0] == name(r"\mathbf{1}"):
        mean = body._replace(parts=(name(r"\mathbb{P}"), *body.parts[1:]))  # of an indicator
    return parser.since(start) if above else parser.scripted(mean)


def variance(parser: "Parser") -> Node:
    node = parser.symbol()
    if node.kind != "call" or node.parts[0].kind != "name" or len(node.parts) != 2:
        return node
    if node.parts[1].kind == "raw":
        return node
    centre = Node("neg", "", (Node("mean", "", (NOTHING, NOTHING, node.parts[1])),))
    return Node("mean", "", (NOTHING, NOTHING, Node("power", "", (total([node.parts[1], centre]), TWO))))
