"""What a manuscript has shown of its letters so far: which are functions, and the shape of each."""

import math
import re
from collections import ChainMap, Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from . import kinds, rates, trees
from .kinds import FIRM, MATRIX, SCALAR, USED, VECTOR, Belief, Beliefs, Solver
from .linearity import summands
from .parsing import Habits, tolerant
from .spelling import BOLD_E, Tokens, split
from .trees import Node, family, name

_OFTEN_FUNCTIONS = {
    *"fghpqFP",
    *[r"\sigma", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\Pi", r"\ell", r"\rho", r"\pi", r"\Gamma"],
}
_OFTEN_FACTORS = {r"\alpha", r"\beta", r"\gamma", r"\eta", r"\kappa", r"\lambda", r"\mu", r"\varepsilon"}
_NO_WEIGHTS = {"F", "C", r"\Sigma", r"\Gamma"}  # the norm of a covariance may have its inverse
_WEIGHTED = re.compile(
    r"(?:\\(?:\||lVert) \S+ \\(?:\||rVert)|\\langle \S+ , \S+ \\rangle) _ (\S+)(?: \^ (?:2|\{ 2 \}))?"
)
_OFTEN_ITERATES = {*"deghmprs", r"\xi", r"\zeta"}
_ORDERS_OF_GROWTH = {"O", "o", r"\Omega", r"\omega", r"\Theta"}
_SPACE = re.compile(r"\\mathb[bf]\{([RS])\}(?: _ (?:\{[^{}]*\}|\S+))?(?: \^ (\{.*?\}|\S+))?(?: _ .*)?")


class Letters:
    """`declared` has one mapping for each scope that is open, the innermost first."""

    def __init__(self) -> None:
        self.declared: ChainMap[str, Belief] = ChainMap()
        self.seen: dict[str, Belief] = {}
        self.random: set[str] = set()
        self._multiplies: dict[str, bool] = {}
        self.non_means: set[str] = set()
        self.has_own_weights = False  # the manuscript means something else by ‖x‖_A than √(xᵀAx)
        self._definite: set[str] = set()
        self._constants: set[str] = set()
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
        if any(map(_has_counted_power, as_powers)):
            self._notice_iterates(as_powers, beliefs)
        iterates = tuple(sorted(vectors | (raised & self._iterates)))
        written = {token for found in formulas for token in found}
        self.non_means |= {x for x in written & {"E", BOLD_E} if self._multiplies.get(x)}
        self.has_own_weights |= len(formulas) == 2 and _defines_other_weight(*formulas)
        own = Habits(
            iterates=iterates,
            weights=() if self.has_own_weights else tuple(sorted(self._definite & written)),
            non_means=tuple(sorted(self.non_means & written)),
            moving=tuple(sorted(rates.dotted(written))),
        )
        parsed = [tolerant(found, own) for found in formulas]
        self._met.update({_spelling(symbol) for tree in parsed for symbol in trees.symbols(tree)})
        calls = [part for tree in parsed for part in trees.walk(tree) if part.kind == "call"]
        bare = {family(part) for tree in parsed for part in operands(tree)}
        applied = {family(call.parts[0]) for call in calls if _is_surely_applied(call)}
        heads = {family(call.parts[0]) for call in calls} - applied
        shown = {x for tree in parsed for x in _between_vectors(tree)}
        shown |= self._constants - {family(x.parts[0]) for x in calls if not _holds_a_number(x)}
        known = {head for head in heads - _OFTEN_FUNCTIONS if self._multiplies.get(head, head in shown)}
        self._multiplies |= dict.fromkeys(bare, True) | dict.fromkeys(applied, False)
        factors = (heads & bare) | (known - _ORDERS_OF_GROWTH)
        return own._replace(factors=tuple(sorted(factors)))

    def _notice_iterates(self, formulas: list[Node], beliefs: Beliefs) -> None:
        sides = [trees.total(formulas)] if len(formulas) == 2 else []  # they have one shape, as summands do
        for tree in (*formulas, *sides, *formulas):  # a later one may show what an earlier one has
            self._iterates |= set(_raised_vectors(tree, beliefs, self._iterates))

    def strangers(self, formula: Node) -> tuple[Node, ...]:
        """The symbols that no other display and no formula of the text has had so far."""
        own = (x for x in trees.symbols(formula) if x.kind in ("name", "below", "above"))
        return tuple(x for x in own if self._met[_spelling(x)] <= 1)

    @property
    def beliefs(self) -> Beliefs:
        found = dict(self.seen)
        for declared in reversed(self.declared.maps):
            found.update(declared)
        return found

    def about(self, formulas: Iterable[Node]) -> dict[str, Belief]:
        """The beliefs on which the reading of some formulas rests."""
        beliefs = self.beliefs
        found = (symbol for formula in formulas for symbol in trees.symbols(formula))
        return {family(symbol): kinds.belief_in(symbol, beliefs) for symbol in found}

    def notice(self, formula: Node) -> None:
        """Where a formula makes a symbol something else than was believed, that is believed from now on.

        A declaration stays. Bars show nothing, since they may be a determinant or a norm.
        """
        self._notice_role(formula)
        if formula.kind != "relation" or any(part.kind == "abs" for part in trees.walk(formula)):
            return
        beliefs = self.about([formula])
        chosen = Solver(beliefs).solve(formula) or {}
        for key, kind in chosen.items():
            if key in beliefs and kind != beliefs[key].kind and key not in self.declared:
                self.seen[key] = Belief(kind, USED)
        symbol, value = formula.parts
        own = [family(x) for x in trees.atoms(value) if not kinds.is_constant(x)]
        is_settled = formula.text == "=" and own and all(x in self.declared for x in own)
        if is_settled and symbol.kind == "name" and symbol.text in chosen.keys() - self.declared.keys():
            self.seen[symbol.text] = Belief(chosen[symbol.text], USED + 1)

    def _notice_role(self, formula: Node) -> None:
        named = {x.text for x in formula.parts if x.kind == "name"}
        if formula.kind == "class":
            self._constants |= named - {formula.parts[0].text}
        elif formula.text in ("<", ">", r"\le", r"\ge"):
            self._constants |= named & _OFTEN_FACTORS
        elif formula.text in (r"\succ", r"\succeq") and formula.parts[1] == trees.ZERO:
            self._definite |= {trees.stem(formula.parts[0]).text} - _NO_WEIGHTS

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
        self._definite.clear()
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


def _has_counted_power(tree: Node) -> bool:
    return any(part.kind == "power" and trees.letters(part.parts[1]) for part in trees.walk(tree))


def _raised_vectors(tree: Node, beliefs: Beliefs, iterates: set[str]) -> Iterator[str]:
    """The θ of ‖θ^t‖, of ⟨θ^t, x⟩ and of θ^t − x."""
    for part in trees.walk(tree):
        terms = summands(part) if part.kind == "add" else []
        if part.kind in ("norm", "inner", "transpose", "hadamard"):
            terms = [term for each in part.parts for term in summands(each)]
        elif not any(_is_surely_vector(_last_factor(term, beliefs), beliefs, iterates) for term in terms):
            continue
        for power in (_last_factor(x, beliefs) for x in terms):
            is_counted = (
                power.kind == "power" and trees.letters(power.parts[1]) and trees.linear(power.parts[1])
            )
            base = power.parts[0] if is_counted else None
            if base and base.kind == "name" and kinds.usual(base.text).kind != MATRIX:
                yield base.text


def _defines_other_weight(left: Tokens, right: Tokens) -> bool:
    """As ‖x‖_A = ‖Ax‖ does."""
    if not (found := _WEIGHTED.fullmatch(" ".join(left))) or found[1] not in right:
        return False
    has_product = bool({r"\top", "T", r"\langle"} & set(right))
    return not has_product or right.count(found[1]) > 1 or "-" in right


def _holds_a_number(call: Node) -> bool:
    """As the brackets of L(f(x) − f(y)) and of γ(1 − β) do. Those of γ(s − t) may hold an argument."""
    symbols = (x for term in summands(call.parts[1]) for x in trees.atoms(term))
    return all(x.kind == "call" or x.text in _OFTEN_FACTORS for x in symbols)


def _between_vectors(tree: Node) -> Iterator[str]:
    """The A of (x − y)ᵀA(x − y)."""
    for a, b in (pair for x in trees.walk(tree) if x.kind == "product" for pair in pairwise(x.parts)):
        if (
            a.kind == "transpose"
            and b.kind == "call"
            and b.parts[1:] == a.parts
            and trees.has_capital(b.parts[0])
        ):
            yield family(b.parts[0])


def _last_factor(term: Node, beliefs: Beliefs) -> Node:
    """The g^k of −γg^k. A term with a vector or a matrix in another factor stays whole."""
    term = term.parts[0] if term.kind == "neg" else term
    if term.kind != "product" or trees.stem(term.parts[-1]).text not in _OFTEN_ITERATES:
        return term
    others = (x for part in term.parts[:-1] for x in trees.atoms(part))
    return term.parts[-1] if all(kinds.belief_in(x, beliefs).kind == SCALAR for x in others) else term


def _is_surely_vector(symbol: Node, beliefs: Beliefs, iterates: set[str]) -> bool:
    if symbol.kind == "power":
        return symbol.parts[0].text in iterates and bool(trees.letters(symbol.parts[1]))
    belief = kinds.belief_in(symbol, beliefs)
    is_iterate = symbol.kind == "above" and symbol.parts[1].text != "'"
    return trees.is_symbol(symbol) and belief.kind == VECTOR and (belief.weight >= USED or is_iterate)


def _is_surely_applied(call: Node) -> bool:
    """Nobody puts brackets around a lone factor, or a comma into one."""
    head, argument = call.parts[:2]
    lone = ("name", "below") if head.kind == "power" else ("name", "below", "above", "number")
    is_conditional = argument.kind == "raw" and re.search(r"(?<!\\)\||\\mid", argument.text) is not None
    return len(call.parts) > 2 or argument.kind in lone or is_conditional
