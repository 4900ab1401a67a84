"""What a manuscript has shown of its letters so far: which are functions, and the shape of each."""

import math
import re
from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, Sequence

from . import kinds, trees
from .kinds import FIRM, MATRIX, SCALAR, USED, VECTOR, Belief, Beliefs, Solver
from .linearity import summands
from .parsing import Habits, tolerant
from .spelling import Tokens, split
from .trees import Node, family, name

_OFTEN_FUNCTIONS = {
    *"fghpqFP",
    *[r"\sigma", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\Pi", r"\ell", r"\rho", r"\pi", r"\Gamma"],
}
_ORDERS_OF_GROWTH = {"O", "o", r"\Omega", r"\omega", r"\Theta"}
_SPACE = re.compile(r"\\mathb[bf]\{([RS])\}(?: _ (?:\{[^{}]*\}|\S+))?(?: \^ (\{.*?\}|\S+))?(?: _ .*)?")


class Letters:
    """`declared` has one mapping for each scope that is open, the innermost first."""

    def __init__(self) -> None:
        self.declared: ChainMap[str, Belief] = ChainMap()
        self.seen: dict[str, Belief] = {}
        self.random: set[str] = set()
        self._multiplies: dict[str, bool] = {}
        self._met = Counter[str]()
        self._iterates: set[str] = (
            set()
        )  # that were taken for numbers, until one stood where only a vector can

    def habits(self, formulas: Sequence[Tokens]) -> Habits:
        """For formulas that stand together. What they show of their letters is remembered."""
        beliefs = self.beliefs
        raised = {found[at - 1] for found in formulas for at in range(1, len(found)) if found[at] == "^"}
        raised |= {found[at - 1] for found in formulas for at in range(1, len(found) - 2) if found[at] == "_"}
        vectors = {x for x in raised if (beliefs.get(x) or kinds.usual(x)).kind == VECTOR}
        as_powers = [tolerant(found, Habits(iterates=tuple(sorted(vectors)))) for found in formulas]
        self._iterates |= {x for tree in as_powers for x in _raised_vectors(tree, beliefs)}
        iterates = tuple(sorted(vectors | (raised & self._iterates)))
        parsed = [tolerant(found, Habits(iterates=iterates)) for found in formulas]
        self._met.update({_spelling(symbol) for tree in parsed for symbol in trees.symbols(tree)})
        calls = [part for tree in parsed for part in trees.walk(tree) if part.kind == "call"]
        bare = {family(part) for tree in parsed for part in operands(tree)}
        applied = {family(call.parts[0]) for call in calls if _is_surely_applied(call)}
        heads = {family(call.parts[0]) for call in calls} - applied
        known = {head for head in heads - _OFTEN_FUNCTIONS if self._multiplies.get(head)}
        self._multiplies |= dict.fromkeys(bare, True) | dict.fromkeys(applied, False)
        return Habits(tuple(sorted((heads & bare) | (known - _ORDERS_OF_GROWTH))), iterates)

    def strangers(self, formula: Node) -> tuple[Node, ...]:
        """The symbols that no other display and no formula of the text has had so far."""
        own = (x for x in trees.symbols(formula) if x.kind in ("name", "below", "above"))
        return tuple(x for x in own if self._met[_spelling(x)] <= 1)

    @property
    def beliefs(self) -> Beliefs:
        return ChainMap(self.declared, self.seen)

    def about(self, formulas: Iterable[Node]) -> dict[str, Belief]:
        """The beliefs on which the reading of some formulas rests."""
        beliefs = self.beliefs
        found = (symbol for formula in formulas for symbol in trees.symbols(formula))
        return {family(symbol): kinds.belief_in(symbol, beliefs) for symbol in found}

    def notice(self, formula: Node) -> None:
        """Where a formula makes a symbol something else than was believed, that is believed from now on.

        A declaration stays. Bars show nothing, since they may be a determinant or a norm.
        """
        if formula.kind != "relation" or any(part.kind == "abs" for part in trees.walk(formula)):
            return
        beliefs = self.about([formula])
        for key, kind in (Solver(beliefs).solve(formula) or {}).items():
            if key in beliefs and kind != beliefs[key].kind and key not in self.declared:
                self.seen[key] = Belief(kind, USED)

    def declare(self, symbol: Node, kind: str, sizes: tuple[str, ...] = (), *, is_local: bool) -> None:
        """In a theorem or a proof, nothing can go against a declaration."""
        key = family(symbol)
        is_known = key in self.declared and self.declared[key].kind == kind and not sizes
        if symbol.kind in ("name", "below", "above", "call") and not is_known:
            self.declared[key] = Belief(kind, math.inf if is_local else FIRM, sizes)
            self.seen[key] = Belief(kind, USED + 1)

    def declare_function(self, symbol: Node) -> None:
        self._multiplies[family(symbol)] = False

    def start_section(self) -> None:
        """A capital that was a number is not taken for one any longer, as matrices do not commute."""
        self._iterates.clear()
        self.seen = {
            key: belief
            for key, belief in self.seen.items()
            if belief.kind != SCALAR or kinds.usual(key).kind != MATRIX
        }


def space_of(found: Tokens) -> tuple[str, tuple[str, ...]] | None:
    """The kind and the sizes of what lies in a set such as ℝⁿ. A size that is no letter is left empty."""
    space = _SPACE.fullmatch(" ".join(found))
    if not space:
        return None
    above = (space[2] or "").removeprefix("{ ").removesuffix(" }")
    if above in ("", "+"):
        return (SCALAR, ()) if space[1] == "R" else None
    parts = split(tuple(above.split()), (r"\times",))
    sizes = tuple(part[0] if len(part) == 1 and trees.is_letter(name(part[0])) else "" for part in parts)
    if space[1] == "S":
        return (MATRIX, sizes * 2) if len(parts[0]) == 1 else (VECTOR, ("",))
    if parts[1:] == [("1",)]:
        return VECTOR, sizes[:1]
    return {1: (VECTOR, sizes), 2: (MATRIX, sizes)}.get(len(sizes)) if parts[0] != ("1",) else None


def _spelling(symbol: Node) -> str:
    """Its family, with a star or another mark."""
    is_marked = symbol.kind == "above" and not trees.letters(symbol.parts[1])
    return family(symbol).removesuffix("i") + (symbol.parts[1].text if is_marked else "")


def operands(node: Node) -> Iterator[Node]:
    """The symbols on which arithmetic is done."""
    for part in trees.walk(node):
        if part.kind in ("add", "neg", "product", "frac", "power", "transpose", "inner", "norm"):
            yield from (each for each in part.parts if each.kind in ("name", "below", "above"))


def _raised_vectors(tree: Node, beliefs: Beliefs) -> Iterator[str]:
    """The θ of ‖θ^t‖, of ⟨θ^t, x⟩ and of θ^t − x."""
    for part in trees.walk(tree):
        terms = summands(part) if part.kind == "add" else []
        if part.kind in ("norm", "inner", "transpose", "hadamard"):
            terms = [term for each in part.parts for term in summands(each)]
        elif not any(_is_surely_vector(term, beliefs) for term in terms):
            continue
        for power in (x.parts[0] if x.kind == "neg" else x for x in terms):
            is_counted = (
                power.kind == "power" and trees.letters(power.parts[1]) and trees.linear(power.parts[1])
            )
            base = power.parts[0] if is_counted else None
            if base and base.kind == "name" and kinds.usual(base.text).kind != MATRIX:
                yield base.text


def _is_surely_vector(term: Node, beliefs: Beliefs) -> bool:
    symbol = term.parts[0] if term.kind == "neg" else term
    belief = kinds.belief_in(symbol, beliefs)
    return trees.is_symbol(symbol) and belief.kind == VECTOR and belief.weight >= USED


def _is_surely_applied(call: Node) -> bool:
    """Nobody puts brackets around a lone factor, or a comma into one."""
    is_lone = call.parts[1].kind in ("name", "below", "above", "number")
    return len(call.parts) > 2 or (is_lone and call.parts[0].kind != "power")
