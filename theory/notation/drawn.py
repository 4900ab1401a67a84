"""What a hypothesis says of a random symbol, parsed but not yet read."""

import re
from dataclasses import dataclass

from ..operators import Bernoulli, GammaLaw, Law, Rademacher, Uniform
from ..terms import Unreadable
from ..terms.terms import OPERATORS
from .dependence import Listed, Picked
from .ellipses import RANGE
from .syntax import Node, parse, term_node
from .tokens import Tokens, closing, split
from .typed import two_readings

TOGETHER = "together"  # of x and of y in “(x, y), b independent”
_SIGNS = (
    ["-", "1", ",", "1"],
    ["-", "1", ",", "+", "1"],
    ["+", "1", ",", "-", "1"],
    ["1", ",", "-", "1"],
    [r"\pm", "1"],
)
_UNKNOWN = (
    r"the laws are \mathcal{N}, Bernoulli, Rademacher, Unif, Exp, Gamma, Beta, Poisson and "
    r"\mathcal{D}(μ, Σ). For any law, write x \text{ random}"
)


@dataclass(frozen=True)
class Drawn:
    subject: Node
    law: type[Law]
    parameters: tuple[Node, ...]
    ranges: tuple[Node, ...] = ()
    sizes: tuple[Node, ...] = ()  # of the subject, where the law gives them


@dataclass(frozen=True)
class Random:
    """Of any law. The word is "random", "independent", "iid" or `TOGETHER`."""

    subject: Node
    word: str
    noun: str
    ranges: tuple[Node, ...] = ()


def drawn(name: Tokens, law: Tokens, ranges: tuple[Node, ...]) -> Drawn:
    word, rest = re.sub(r"^\\operatorname\{(.*)\}$", r"\1", law[0]) if law else "", law[1:]
    is_bracketed = rest[:1] == ["("] and closing(rest, 0) == len(rest) - 1
    inside, subject = rest[1:-1] if is_bracketed else rest, term_node(name)
    named = [each for each in OPERATORS.values() if issubclass(each, Law) and word in each.spellings]
    if named == [Uniform]:
        return _uniform(subject, inside, ranges, is_bracketed)
    if named == [Rademacher] and not rest:
        return Drawn(subject, Rademacher, (), ranges)
    if word in ("Exp", "Exponential") and is_bracketed:
        return Drawn(subject, GammaLaw, (term_node(["1"]), term_node(inside)), ranges)
    if not named or not is_bracketed:
        raise Unreadable(_UNKNOWN)
    if named == [GammaLaw] and inside[-2:] not in (
        [",", rate] for rate in (r"\beta", r"\lambda", "b", "r", "1")
    ):
        raise two_readings(
            r"the second parameter of a gamma law is its rate, or its scale. Call the rate \beta"
        )
    return Drawn(subject, named[0], parse(inside).parts, ranges)


def _uniform(subject: Node, space: Tokens, ranges: tuple[Node, ...], is_bracketed: bool) -> Drawn:
    """On a range of whole numbers, an interval or a finite list, or on a power of signs or bits."""
    if space[:1] == [RANGE] and closing(space, middle := closing(space, 1) + 1) == len(space) - 1:
        return Drawn(
            subject, Picked, (term_node(space[2 : middle - 1]), term_node(space[middle + 1 : -1])), ranges
        )
    end = closing(space, 0) + 1 if space[:1] in (["["], ["("], [r"\{"]) else 0
    items, power = space[1 : end - 1] if end else space, space[end:] if end else []
    if (
        not items
        or (not end and not is_bracketed)
        or (power and (power[0] != "^" or closing(power, 1) != len(power) - 1))
    ):
        raise Unreadable(_UNKNOWN)
    sizes = tuple(map(term_node, split(power[2:-1], (r"\times",)))) if power else ()
    if space[0] == r"\{" and items in _SIGNS:
        return Drawn(subject, Rademacher, (), ranges, sizes)
    if space[0] == r"\{" and items == ["0", ",", "1"]:
        return Drawn(subject, Bernoulli, (term_node(["1", "/", "2"]),), ranges, sizes)
    parameters = parse(items).parts
    if space[0] != r"\{" and len(parameters) == 2:
        return Drawn(subject, Uniform, parameters, ranges, sizes)
    if space[0] == "[" and len(parameters) == 1 and not power:
        return Drawn(subject, Picked, (term_node(["1"]), *parameters), ranges)
    if space[0] == r"\{" and not power and not ranges:
        return Drawn(subject, Listed, parameters)
    raise Unreadable("a uniform law is on [m], on an interval, on a list in braces, or on {−1, 1}ⁿ")
