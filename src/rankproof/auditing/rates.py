"""The derivative in time of a term that shows what depends on it, written with dots: U̇(t)V(t) + U(t)V̇(t)."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..theory.terms import Unreadable
from . import trees
from .operators import TRACE
from .randomness import PARAMETERS
from .trees import TWO, UNIT, Node, has_capital, letters, name, negated, product, total

TIME = name("t")
_OBJECTIVE = re.compile(r"(?:\\\w+\{)*(?:[fFJLR]|\\ell)\}*")
_DATUM = re.compile(r"(?:\\mathbf\{)?(?:[AIXYbcdmnxy]|\\(?:alpha|gamma|eta|lambda|Sigma))\}?")
_POINT = re.compile(r"(?:\\\w+\{)*(?:[uvwxzA-Z]|\\theta|\\beta)\}*")


class Time(NamedTuple):
    """A symbol depends on it if it has t as its argument, or if its letter is among the `moving` ones."""

    moving: tuple[str, ...]

    def rate(self, body: Node) -> Node | None:
        """None unless some symbol depends on the time, the others are data, and each part has a rule."""
        bare = [each for each in trees.symbols(body) if not self._varies(each)]
        hides_time = any(self._is_path(x) and x.kind != "call" for x in trees.symbols(body))
        if hides_time and not all(_is_optimum(x) or x.text in PARAMETERS for x in bare):
            return None  # where no symbol shows the time, a letter of data may move too
        if not any(map(self._is_path, trees.walk(body))) or not all(map(is_datum, bare)):
            return None
        try:
            return self._rate(body)
        except Unreadable:
            return None

    def is_shared(self, body: Node) -> bool:
        """Whether several of its factors vary, so that d/dt before it may mean only the first."""
        return body.kind == "product" and sum(map(self._varies, body.parts)) > 1

    def _is_path(self, node: Node) -> bool:
        """As w_i(t) is."""
        if node.kind in ("name", "below"):
            return trees.stem(node).text in self.moving and TIME.text not in letters(node)
        if node.kind != "call" or node.parts[1:] != (TIME,) or TIME.text in letters(node.parts[0]):
            return False
        return trees.is_letter(trees.stem(node)) and node.parts[0].kind in ("name", "below", "above")

    def _varies(self, node: Node) -> bool:
        if _is_optimum(node):
            return TIME.text in letters(node)
        return node.text in (TIME.text, *self.moving) or any(map(self._varies, node.parts))

    def _rate(self, node: Node) -> Node:
        """Of a term that varies."""
        kind, text, parts = node
        if node == TIME:
            return UNIT
        if self._is_path(node):
            return trees.with_stem(node, name(rf"\dot{{{trees.stem(node).text}}}"))
        if kind == "add":
            return total([self._rate(each) for each in parts if self._varies(each)])
        if kind in ("neg", "transpose", "product", "inner", "hadamard") or text == TRACE:
            places = (at for at, each in enumerate(parts) if self._varies(each))
            return total(
                [node._replace(parts=(*parts[:at], self._rate(parts[at]), *parts[at + 1 :])) for at in places]
            )
        if node[:2] == ("binder", r"\sum") and not any(map(self._varies, parts[:3])):
            return trees.with_body(node, self._rate(parts[3]))
        if kind == "frac":
            return self._rate(product([Node("power", "", (parts[1], negated(UNIT))), parts[0]]))
        if kind == "power" and not self._varies(parts[1]):
            return self._of_power(*parts)
        if node[:2] == ("function", r"\log"):
            return Node("frac", "", (self._rate(parts[0]), parts[0]))
        if node[:2] == ("function", r"\exp") and not has_capital(node):
            return product([node, self._rate(parts[0])])
        if kind == "call" and len(parts) == 2 and is_loss(parts[0]) and self._is_point(parts[1]):
            slope = Node("call", "", (Node("gradient", r"\nabla", parts[:1]), parts[1]))
            return Node("inner", "", (slope, self._rate(parts[1])))
        raise Unreadable("no rule differentiates it")

    def _of_power(self, base: Node, exponent: Node) -> Node:
        is_euclidean = base.text == "F" or (base.text in ("", "2") and all(map(is_column, base.parts)))
        if exponent == TWO and base.kind == "norm" and is_euclidean:
            return product([TWO, Node("inner", "", (base.parts[0], self._rate(base.parts[0])))])
        if exponent == TWO:
            return self._rate(product([base, base]))
        if exponent == negated(UNIT):
            inverse = Node("power", "", (base, exponent))
            return negated(product([inverse, self._rate(base), inverse]))
        if has_capital(base) or letters(exponent):
            raise Unreadable("it may be the power of a matrix, or an iterate")
        return product(
            [exponent, Node("power", "", (base, total([exponent, negated(UNIT)]))), self._rate(base)]
        )

    def _is_point(self, node: Node) -> bool:
        """As the w(t) of L(w(t)) is."""
        return self._is_path(node) and _POINT.fullmatch(trees.stem(node).text) is not None


def dotted(names: Iterable[str]) -> Iterator[str]:
    """The W of each Ẇ."""
    return (found[1] for each in names if (found := re.fullmatch(r"\\dot\{(.*)\}", each)))


def _is_optimum(symbol: Node) -> bool:
    return symbol.kind == "above" and symbol.parts[1].text == "*"


def is_datum(symbol: Node) -> bool:
    """Any other symbol may vary with the time, and not show it."""
    is_named = symbol.kind in ("name", "below", "above") and _DATUM.fullmatch(trees.stem(symbol).text)
    return _is_optimum(symbol) or bool(is_named)


def is_loss(function: Node) -> bool:
    return function.kind == "name" and _OBJECTIVE.fullmatch(function.text) is not None


def is_column(node: Node) -> bool:
    """Whether each of its terms ends in a small letter."""
    if node.kind in ("add", "neg"):
        return all(map(is_column, node.parts))
    last = node.parts[-1] if node.kind == "product" else node
    return trees.is_symbol(last) and not has_capital(trees.stem(last))
