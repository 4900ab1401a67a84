"""Opaque parts that are the same but for algebra inside them, as g(a + b − b) and g(a), or two argmins."""

import contextlib
from dataclasses import replace
from itertools import product

from ..theory.terms import Unreadable
from . import trees
from .deriving import Derivation, Derived
from .problems import problem
from .questions import Question
from .trees import Node

MAX_PAIRS = 4


def identity(formula: Node, question: Question) -> Derived | None:
    """A proof without any fact, by the kernel's normal form."""
    with contextlib.suppress(Unreadable):
        return Derivation(problem(formula, replace(question, premises=()))).identity()
    return None


def derived(formula: Node, question: Question) -> Derived | None:
    """A proof of the step with such parts made alike, and then one of each equation inside them."""
    left, right = (trees.atoms(side) for side in formula.parts)
    pairs = product((x for x in left if x not in right), (x for x in right if x not in left))
    alike: dict[Node, Node] = {}
    proof = []
    for ours, theirs, inside in [(a, b, parts) for a, b in pairs if (parts := _difference(a, b))][:MAX_PAIRS]:
        if theirs not in alike and (equal := identity(trees.relation(inside[0], "=", inside[1]), question)):
            alike[theirs] = ours
            proof += equal.proof
    if not alike:
        return None
    with contextlib.suppress(Unreadable):
        if rest := Derivation(problem(trees.replaced(formula, alike), question)).derived():
            return Derived(rest.used, [*rest.proof, *proof])
    return None


def _difference(a: Node, b: Node) -> tuple[Node, Node] | None:
    """The one argument, or the body, in which two values of one function or binder differ."""
    if a.kind not in ("call", "binder") or a[:2] != b[:2] or len(a.parts) != len(b.parts):
        return None
    differing = [at for at, (x, y) in enumerate(zip(a.parts, b.parts, strict=True)) if x != y]
    if len(differing) != 1 or differing[0] < (1 if a.kind == "call" else 3):
        return None
    x, y = a.parts[differing[0]], b.parts[differing[0]]
    return (x, y) if set(trees.symbols(x)) & set(trees.symbols(y)) else None
