"""Whether each symbol of a formula is a scalar, a vector or a matrix: the likeliest choice that fits."""

import heapq
import math
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from . import trees
from .operators import TRACE
from .trees import ZERO, Node, family, is_atom, name, stem, walk

SCALAR, VECTOR, ROW, MATRIX = "scalar", "vector", "row", "matrix"
FIRM, USED, USUAL, SLIGHT = 9.0, 3.0, 2.0, 0.6  # what it costs to go against a belief
MAX_BRANCHES = 40
IDENTITY, ONES = name("I"), name(r"\mathbf{1}")

_SCALAR_BEHIND = 2.5  # authors write ηx, and hardly xη
_UNUSUAL_ORDER = {SCALAR: 3.5, VECTOR: 3.5, ROW: 3.5, MATRIX: 8.5}  # as of ≤ between vectors
_TIMES = {(ROW, VECTOR): SCALAR, (VECTOR, ROW): MATRIX, (MATRIX, VECTOR): VECTOR, (ROW, MATRIX): ROW}
_TIMES |= {(MATRIX, MATRIX): MATRIX}
_TIMES |= {pair: kind for kind in (SCALAR, VECTOR, ROW, MATRIX) for pair in ((SCALAR, kind), (kind, SCALAR))}
_DOTTED = _TIMES | {(VECTOR, VECTOR): SCALAR}
_ALIKE = {(kind, kind): kind for kind in (SCALAR, VECTOR, ROW, MATRIX)}
_SQUARE = {SCALAR: SCALAR, MATRIX: MATRIX}
_UNARY = {
    "transpose": {VECTOR: ROW, ROW: VECTOR, MATRIX: MATRIX},
    "pinv": {MATRIX: MATRIX},
    "norm": dict.fromkeys((VECTOR, ROW, MATRIX), SCALAR),
    "abs": {SCALAR: SCALAR},
    TRACE: dict.fromkeys((SCALAR, MATRIX), SCALAR),
    r"\det": {MATRIX: SCALAR},
    r"\exp": _SQUARE,
}
_BINARY = {
    "product": _TIMES,
    "add": _ALIKE,
    "hadamard": {(VECTOR, VECTOR): VECTOR, (MATRIX, MATRIX): MATRIX},
    "frac": {(kind, SCALAR): kind for kind in (SCALAR, VECTOR, ROW, MATRIX)},
    "power": {(kind, SCALAR): kind for kind in _SQUARE},
    "inner": {(VECTOR, VECTOR): SCALAR, (MATRIX, MATRIX): SCALAR},
}


class Belief(NamedTuple):
    kind: str
    weight: float
    sizes: tuple[str, ...] = ()  # that a declaration gives


Beliefs = Mapping[str, Belief]  # by family
Picks = tuple[tuple[str, str], ...]
Options = dict[str, tuple[float, Picks]]  # for each kind of a term, its least cost and the symbols' kinds


def is_constant(atom: Node) -> bool:
    """The identity or the vector of ones, perhaps with its size."""
    return atom.kind in ("name", "below") and stem(atom) in (IDENTITY, ONES) and atom.parts[1:2] != (ZERO,)


def argument_of(function: str) -> str:
    """The key for the kind of a function's argument."""
    return f"{function}(·)"


def belief_in(atom: Node, beliefs: Beliefs) -> Belief:
    """What was seen of the symbol's family, or else of its letter, or else what is usual."""
    key = family(atom)
    if key in beliefs:
        return beliefs[key]
    letter = stem(atom)
    if letter.kind != "name":
        has_matrix = any(part.kind == "name" and usual(part.text).kind == MATRIX for part in walk(atom))
        return Belief(MATRIX if has_matrix or r"\begin" in atom.text else SCALAR, SLIGHT)
    if key.startswith(r"\nabla"):
        is_matrix = "^2" in key.split(" ")[0] or re.match(r"\\nabla_\{?(?:\\mathbf\{)?[A-Z]", key)
        return Belief(MATRIX if is_matrix else VECTOR, USUAL)
    if key.endswith("_ij"):
        return Belief(SCALAR, SLIGHT)
    bare = _unaccented(letter.text)
    known = beliefs.get(letter.text) or beliefs.get(bare) or usual(letter.text)
    if key.endswith(("()", "_i")):
        return Belief(known.kind, SLIGHT)
    return Belief(known.kind, min(known.weight, USED))


@lru_cache(maxsize=1024)
def _unaccented(letter: str) -> str:
    return re.sub(r"\\(?:hat|tilde|bar|check|dot)\{(.*)\}", r"\1", letter)


@lru_cache(maxsize=1024)
def usual(letter: str) -> Belief:
    core = re.sub(r"\\(?:math[a-z]+|hat|tilde|bar|check|d?dot|vec|underline|Delta )|[{}\\]", "", letter)
    is_bold = r"\mathbf" in letter or r"\vec" in letter
    if letter.startswith((r"\operatorname", r"\mathbb")):
        return Belief(MATRIX if "iag" in letter or "Cov" in letter else SCALAR, SLIGHT)
    if core[:1].isupper():
        return Belief(MATRIX, USED if is_bold else 1.0 if core in set("CDGKLMNRT") else USUAL)
    if is_bold or core in set("uvwxyz"):
        return Belief(VECTOR, USED if is_bold else USUAL)
    return Belief(SCALAR, USED if core in ("eta", "lambda", "gamma", "n", "t", "k") else 1.5)


class Solver:
    """`maps` are the functions whose arguments are read too. `fixed` has kinds that are settled."""

    def __init__(self, beliefs: Beliefs, maps: Iterable[Node] = (), fixed: Mapping[str, str] = {}) -> None:
        self.beliefs, self.maps, self.fixed = beliefs, frozenset(maps), dict(fixed)
        self.has_transpose = self.is_of_samples = False

    def solve(self, node: Node) -> dict[str, str] | None:
        """Each occurrence first chooses for itself, and a family that is then in two minds is branched on."""
        self.has_transpose = any(part.kind == "transpose" for part in walk(node))
        self.is_of_samples = _is_of_samples(node)
        settled, pending = self.fixed, list[tuple[float, Picks, Picks]]()
        branches: list[Picks] = [()]
        for _ in range(MAX_BRANCHES):
            for branch in branches:
                self.fixed = settled | dict(branch)
                if options := self.options(node):
                    heapq.heappush(pending, (*min(options.values()), branch))
            self.fixed = settled
            if not pending:
                break
            _, picks, branch = heapq.heappop(pending)
            chosen = dict(picks)
            torn = next((key for key, kind in picks if chosen[key] != kind), None)
            if torn is None:
                return chosen
            branches = [(*branch, (torn, kind)) for kind in (SCALAR, VECTOR, MATRIX)]
        return None

    def options(self, node: Node) -> Options:
        if node.kind == "number":
            return dict.fromkeys((SCALAR, VECTOR, ROW, MATRIX) if node == ZERO else (SCALAR,), (0.0, ()))
        if is_atom(node):
            return self._of_atom(node)
        if node.kind in ("neg", "mean") or (
            node.kind == "binder" and node.text in (r"\sum", r"\int", r"\forall")
        ):
            return self.options(node.parts[-1])
        if node.kind == "relation":
            return self._of_relation(node)
        if node.kind in ("class", "minimizes"):
            point = self._as_argument(*node.parts) if node.kind == "minimizes" else None
            return point if point is not None else self._scalars(node.parts[1:])
        if node.kind == "derivative":
            return self._folded(node.parts, _BINARY["frac"])
        if (node.kind == "abs" and is_cardinality(node)) or trees.is_odd_norm(node):
            return {SCALAR: (0.0, ())}
        if node.kind == "product" and node.text:
            return self._folded(node.parts, _DOTTED)
        if node.kind in _BINARY:
            return self._folded(node.parts, _BINARY[node.kind])
        if table := _UNARY.get(node.text if node.kind == "function" else node.kind):
            return _mapped(self.options(node.parts[0]), table)
        return self._scalars(node.parts[-1:] if node.kind == "binder" else node.parts)

    def _scalars(self, parts: tuple[Node, ...]) -> Options:
        return self._folded((Node("number", "1"), *parts), {(SCALAR, SCALAR): SCALAR})

    def _folded(self, parts: tuple[Node, ...], table: Mapping[tuple[str, str], str]) -> Options:
        result = self.options(parts[0])
        for part in parts[1:]:
            before, result = result, {}
            for kind, (cost, picks) in self.options(part).items():
                for earlier, (so_far, chosen) in before.items():
                    if joint := table.get((earlier, kind)):
                        is_behind = table is _TIMES and kind == SCALAR != earlier and is_atom(part)
                        total = so_far + cost + (_SCALAR_BEHIND if is_behind else 0)
                        if joint not in result or total < result[joint][0]:
                            result[joint] = total, chosen + picks
        return result

    def _of_relation(self, node: Node) -> Options:
        options = self._folded(node.parts, _ALIKE)
        if node.text in ("=", r"\ne"):
            return options
        usual_kind = MATRIX if node.text[:5] in (r"\prec", r"\succ") else SCALAR
        return {
            kind: (cost + (0 if kind == usual_kind else _UNUSUAL_ORDER[kind]), picks)
            for kind, (cost, picks) in options.items()
        }

    def _of_atom(self, atom: Node) -> Options:
        if is_constant(atom):
            return {MATRIX if stem(atom) == IDENTITY else VECTOR: (0.0, ())}
        if function := mapped(atom, self.maps):
            options = self._as_argument(function, atom.parts[1])
            order = derivative_order(atom)
            return _mapped(options, {kind: (SCALAR, kind, MATRIX)[order] for kind in options})
        key, belief = family(atom), belief_in(atom, self.beliefs)
        if self.is_of_samples and belief.weight <= USUAL and stem(atom).text in ("X", "Y", "Z"):
            belief = Belief(SCALAR, SLIGHT)
        options = self._choices(key, belief)
        if self.has_transpose and belief.kind == VECTOR and key == stem(atom).text:
            options.pop(SCALAR, None)  # as a scalar, it would make up for a transpose that was lost
        return options

    def _choices(self, key: str, belief: Belief) -> Options:
        kinds = [self.fixed[key]] if key in self.fixed else [SCALAR, VECTOR, MATRIX]
        costs = {
            kind: 0.0 if kind == belief.kind else belief.weight + 0.1 * (kind == MATRIX) for kind in kinds
        }
        return {kind: (cost, ((key, kind),)) for kind, cost in costs.items() if math.isfinite(cost)}

    def _as_argument(self, function: Node, point: Node) -> Options:
        own = self._choices(argument_of(family(function)), Belief(VECTOR, SLIGHT))
        return {
            kind: (cost + own[kind][0], picks + own[kind][1])
            for kind, (cost, picks) in self.options(point).items()
            if kind in own
        }


def _is_of_samples(formula: Node) -> bool:
    """In a mean or a sum without any sign of matrices, X, Y and Z are random numbers."""
    found = {part.text if part.kind in ("function", "name") else part.kind for part in walk(formula)}
    return bool(found & {"mean", "binder"}) and not found & {*_UNARY, "inner", "I"} - {"abs", r"\exp"}


def _mapped(options: Options, table: Mapping[str, str]) -> Options:
    result: Options = {}
    for kind, option in sorted(options.items(), key=lambda item: item[1][0]):
        if kind in table:
            result.setdefault(table[kind], option)
    return result


def is_cardinality(node: Node) -> bool:
    """|S| of a lone capital is the size of a set, or a determinant."""
    (inside,) = node.parts
    return inside.kind == "name" and usual(inside.text).kind == MATRIX


def mapped(atom: Node, maps: frozenset[Node]) -> Node | None:
    """The function, if the atom is the value, gradient or Hessian of one of `maps` at a point."""
    if atom.kind != "call" or len(atom.parts) != 2:
        return None
    head = atom.parts[0]
    function = head.parts[0] if derivative_order(atom) else head
    return function if function in maps else None


def derivative_order(call: Node) -> int:
    head = call.parts[0]
    return (
        {r"\nabla": 1, r"\nabla^2": 2, r"\nabla^{2}": 2}.get(head.text, 0) if head.kind == "gradient" else 0
    )
