"""The gradient of a function that the manuscript defines."""

from .linearity import factors
from .parsing import Habits, tolerant
from .rates import is_datum
from .spelling import tokens
from .trees import Node, atoms, family, has_capital, letters, product, stem, total, walk, with_body

_WEIGHTS = {*"UVW", *(rf"\mathbf{{{letter}}}" for letter in "UVW")}


def differentiated(symbol: Node) -> tuple[Node, Node] | None:
    """f(x) and x, for ∇f(x), f′(x) or ∇_x f(x, y). L and W, for ∇_W L."""
    if symbol.kind == "gradient":
        return (symbol.parts[0], variable) if (variable := _variable(symbol)) else None
    if symbol.kind != "call":
        return None
    head, *arguments = symbol.parts
    if head[:2] == ("gradient", r"\nabla") or (head.kind == "above" and head.parts[1].text == "'"):
        points = arguments if len(arguments) == 1 else []
    else:
        points = [x for x in arguments if head.kind == "gradient" and x == _variable(head)]
    if len(points) != 1 or points[0].kind not in ("name", "below", "above"):
        return None
    return symbol._replace(parts=(head.parts[0], *arguments)), points[0]


def _variable(gradient: Node) -> Node | None:
    """The W_1 of ∇_{W_1}."""
    found = tokens(gradient.text)
    if found[:2] != (r"\nabla", "_") or "^" in found:
        return None
    variable = tolerant(found[2:], Habits())
    return variable if variable.kind in ("name", "below") else None


def are_apart(symbols: list[Node], defined: set[str]) -> bool:
    """Whether they are data or other weights, and so do not depend on the variable unseen."""
    return all((is_datum(x) or stem(x).text in _WEIGHTS) and family(x) not in defined for x in symbols)


def gradient(value: Node, point: Node) -> Node:
    """Term by term where the value has other functions, and else as the language of statements takes it."""
    is_hidden = any(point in walk(each) for each in atoms(value) if each != point)
    return (is_hidden and _by_terms(value, point)) or Node("derivative", "", (point, value))


def _by_terms(value: Node, point: Node) -> Node | None:
    varying = [each for each in value.parts if point in walk(each)]
    if value.kind == "call" and value.parts[1:] == (point,) and varying == [point]:
        head = value.parts[0]
        is_named = head.kind in ("name", "below") and not stem(head).text.startswith(r"\operatorname")
        return Node("call", "", (Node("gradient", r"\nabla", (head,)), point)) if is_named else None
    if value.kind == "add":
        return total([gradient(each, point) for each in varying])
    if value.kind == "neg" or (value[:2] == ("binder", r"\sum") and varying == [value.parts[-1]]):
        is_captured = value.kind == "binder" and bool(letters(point) & letters(value.parts[0]))
        return None if is_captured else with_body(value, gradient(value.parts[-1], point))
    *scales, last = factors(value) or [value]
    if scales and not any(point in walk(each) or has_capital(each) for each in scales):
        return product([*scales, gradient(last, point)])
    return None
