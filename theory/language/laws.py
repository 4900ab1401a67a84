"""What it takes to average a term over normal variables without error."""

import math

from . import enclosures as en
from .calculus import is_euclidean
from .terms import Term, constant

_LINEAR = (
    "add",
    "neg",
    "transpose",
    "vec",
    "diag",
    "diagonal",
    "trace",
    "entry",
    "row",
    "column",
    "block",
    "sum",
)


def degree(term: Term, variable: Term) -> float:
    """A bound on a term's degree as a polynomial in a symbol's entries. It is infinite if it may be none."""
    if variable not in term.free or term.op == "mean":
        return 0
    if term is variable:
        return 1
    x, *rest = term.args
    if term.op in _LINEAR:
        places = rest if term.op in ("entry", "row", "column") else rest[:2] if term.op == "sum" else []
        fixed = all(variable not in place.free for place in places)
        return max(degree(arg, variable) for arg in term.args) if fixed else math.inf
    if term.op in ("mul", "kron", "hadamard", "inner"):
        return degree(x, variable) + degree(rest[0], variable)
    if term.op == "div" and variable not in rest[0].free:
        return degree(x, variable)
    if term.op == "gradient" and x is rest[1]:
        return degree(rest[0], variable)
    if term.op == "pow" and (power := constant(rest[0])) and power > 0 and power.denominator == 1:
        squared = x.op == "abs" or is_euclidean(x)
        return degree(x.args[0] if squared and power % 2 == 0 else x, variable) * int(power)
    return math.inf


def gaussian_weights(variance: en.Number, order: int) -> list[tuple[int, en.Number]]:
    """Whole nodes with weights, of either sign, that give N(0, variance) its moments up to `order`."""
    nodes = range(-(order // 2), order // 2 + 1)
    moments = [[0 if k % 2 else math.prod(range(1, k, 2)) * variance ** (k // 2)] for k in range(len(nodes))]
    powers = en.matrix([[node**k for node in nodes] for k in range(len(nodes))])
    return list(zip(nodes, en.times(powers.inv(), en.matrix(moments)).entries(), strict=True))
