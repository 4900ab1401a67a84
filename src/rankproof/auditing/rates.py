"""The derivative in time of a term that shows what depends on it, written with dots: U̇(t)V(t) + U(t)V̇(t)."""

import re

from ..theory.terms import Unreadable
from . import trees
from .operators import TRACE
from .trees import TWO, UNIT, Node, has_capital, letters, name, negated, product, total

TIME = name("t")
_OBJECTIVE = re.compile(r"(?:\\\w+\{)*(?:[fFLR]|\\ell)\}*")
_DATUM = re.compile(r"(?:\\mathbf\{)?(?:[AIXYbcdmnxy]|\\(?:alpha|gamma|eta|lambda|Sigma))\}?")
_POINT = re.compile(r"(?:\\\w+\{)*(?:[uvwxzA-Z]|\\theta|\\beta)\}*")


def rate(body: Node) -> Node | None:
    """None unless some symbol has the time as its argument, the others are data, and each part has a rule."""
    bare = (each for each in trees.symbols(body) if not _varies(each))
    if not any(map(_is_path, trees.walk(body))) or not all(map(_is_datum, bare)):
        return None
    try:
        return _rate(body)
    except Unreadable:
        return None


def _is_path(node: Node) -> bool:
    """As w_i(t) is."""
    if node.kind != "call" or node.parts[1:] != (TIME,) or _varies(node.parts[0]):
        return False
    return trees.is_letter(trees.stem(node)) and node.parts[0].kind in ("name", "below", "above")


def _is_datum(symbol: Node) -> bool:
    """Any other symbol may vary with the time, and not show it."""
    is_optimum = symbol.kind == "above" and symbol.parts[1].text == "*"
    return symbol.kind in ("name", "below", "above") and (
        is_optimum or bool(_DATUM.fullmatch(trees.stem(symbol).text))
    )


def is_shared(body: Node) -> bool:
    """Whether several of its factors vary, so that d/dt before it may mean only the first."""
    return body.kind == "product" and sum(map(_varies, body.parts)) > 1


def _varies(node: Node) -> bool:
    return TIME.text in letters(node)


def _rate(node: Node) -> Node:
    """Of a term that varies."""
    kind, text, parts = node
    if node == TIME:
        return UNIT
    if _is_path(node):
        letter = trees.stem(node)
        return trees.with_stem(node, name(rf"\dot{{{letter.text}}}"))
    if kind == "add":
        return total([_rate(each) for each in parts if _varies(each)])
    if kind in ("neg", "transpose", "product", "inner", "hadamard") or text == TRACE:
        places = (at for at, each in enumerate(parts) if _varies(each))
        return total(
            [node._replace(parts=(*parts[:at], _rate(parts[at]), *parts[at + 1 :])) for at in places]
        )
    if node[:2] == ("binder", r"\sum") and not any(map(_varies, parts[:3])):
        return trees.with_body(node, _rate(parts[3]))
    if kind == "frac":
        return _rate(product([Node("power", "", (parts[1], negated(UNIT))), parts[0]]))
    if kind == "power" and not _varies(parts[1]):
        return _of_power(*parts)
    if node[:2] == ("function", r"\log"):
        return Node("frac", "", (_rate(parts[0]), parts[0]))
    if node[:2] == ("function", r"\exp") and not has_capital(node):
        return product([node, _rate(parts[0])])
    if kind == "call" and len(parts) == 2 and _is_objective(*parts):
        slope = Node("call", "", (Node("gradient", r"\nabla", parts[:1]), parts[1]))
        return Node("inner", "", (slope, _rate(parts[1])))
    raise Unreadable("no rule differentiates it")


def _of_power(base: Node, exponent: Node) -> Node:
    is_euclidean = base.text == "F" or (base.text in ("", "2") and all(map(_is_column, base.parts)))
    if exponent == TWO and base.kind == "norm" and is_euclidean:
        return product([TWO, Node("inner", "", (base.parts[0], _rate(base.parts[0])))])
    if exponent == TWO:
        return _rate(product([base, base]))
    if exponent == negated(UNIT):
        inverse = Node("power", "", (base, exponent))
        return negated(product([inverse, _rate(base), inverse]))
    if has_capital(base) or letters(exponent):
        raise Unreadable("it may be the power of a matrix, or an iterate")
    return product([exponent, Node("power", "", (base, total([exponent, negated(UNIT)]))), _rate(base)])


def _is_column(node: Node) -> bool:
    """Whether each of its terms ends in a small letter."""
    if node.kind in ("add", "neg"):
        return all(map(_is_column, node.parts))
    last = node.parts[-1] if node.kind == "product" else node
    return trees.is_symbol(last) and not has_capital(trees.stem(last))


def _is_objective(function: Node, point: Node) -> bool:
    """As in L(w(t))."""
    is_named = function.kind == "name" and _OBJECTIVE.fullmatch(function.text) is not None
    return is_named and _is_path(point) and _POINT.fullmatch(trees.stem(point).text) is not None
