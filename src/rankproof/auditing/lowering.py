"""From trees to terms. Whatever the language lacks becomes a symbol, and equal trees give one symbol.

A sum, an extreme, a mean or an integral runs over 1, …, N, and each symbol that varies with it is an entry or
a column of a symbol of its own. So no index leaves its sum, and what is proved holds for every such range.
"""

import re
from collections.abc import Hashable, Iterable
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

from ..theory import operators as op
from ..theory.terms import (
    ONE,
    REAL,
    Lambda,
    Map,
    Misfit,
    Number,
    Operator,
    Real,
    Shape,
    Size,
    Symbol,
    Term,
    Unreadable,
    integer,
    number,
    size_term,
    substitute,
)
from . import events, kinds, linearity, trees
from .kinds import MATRIX, ROW, SCALAR, VECTOR, Solver
from .operators import TRACE
from .questions import Question
from .randomness import Randomness
from .sizes import Sizes, length_of, measure_of, whole_letters
from .trees import DIMENSIONS, NOTHING, UNIT, ZERO, Node, family, latex, letters, name

_PLAIN: dict[str, type[Operator]] = {
    "neg": op.Neg,
    "frac": op.Div,
    "power": op.Pow,
    "transpose": op.Transpose,
    "pinv": op.PseudoInverse,
    "hadamard": op.Hadamard,
    "inner": op.InnerProduct,
    "abs": op.Abs,
    TRACE: op.Trace,
    r"\det": op.Det,
    r"\log": op.Log,
    r"\exp": op.Exp,
    r"\sin": op.Sin,
    r"\cos": op.Cos,
    r"\tan": op.Tan,
    r"\tanh": op.Tanh,
    r"\max": op.Max,
    r"\min": op.Min,
}
_NORMS: dict[str, type[Operator]] = {"": op.SpectralNorm, "2": op.SpectralNorm, "op": op.SpectralNorm}
_NORMS |= {"F": op.FrobeniusNorm, "1": op.OneNorm, r"\infty": op.InfinityNorm, "*": op.NuclearNorm}
_RELATIONS: dict[str, type[op.Relation]] = {
    sign: kind
    for kind in (op.Equal, op.Unequal, op.AtMost, op.Below, op.Preceq, op.Prec)
    for sign in kind.signs
}
_CLASSES: dict[str, type[Operator]] = {
    each.words: each for each in (op.Convex, op.StronglyConvex, op.Smooth, op.Lipschitz)
}
_FOLDS: dict[str, type[Operator]] = {r"\sum": op.Sum, r"\max": op.Largest, r"\min": op.Least}
_FOLDS |= {r"\forall": op.All}


class _TooRich(Unreadable):
    """A symbol varies with more indices than a matrix has."""


class _Bound(NamedTuple):
    node: Node  # the binder or the mean
    range: Hashable  # equal for binders that run over the same values
    variable: Symbol
    size: Size


class Lowering:
    """Reads the formulas of one question, which share their symbols.

    The first of the `formulas` is the step. `maps` are the functions of which a class is known.
    """

    def __init__(self, formulas: list[Node], maps: frozenset[Node], question: Question) -> None:
        self.beliefs, self.maps = dict(question.beliefs), maps
        self.kinds: dict[str, str] = {}
        self.sizes = Sizes()
        self.symbols: dict[Hashable, Term] = {}
        self.ranges: dict[Hashable, Size] = {}
        self.is_closed = False  # no symbol may be added, and all sizes are named
        self.has_opaque_part = False  # that is more than a symbol
        self.wholes = whole_letters(formulas, self.beliefs)
        self._randomness = Randomness(formulas, frozenset(question.random), self.wholes)
        self._bound: list[_Bound] = []
        self._terms: dict[Node, Term] = {}
        self._chances: set[Node] = set()

    def chosen_kinds(self, formula: Node) -> dict[str, str]:
        chosen = Solver(self.beliefs, self.maps, self.kinds).solve(formula)
        if chosen is None:
            raise Misfit("no choice of scalars, vectors and matrices fits it", [])
        for key, kind in chosen.items():
            if (belief := self.beliefs.get(key)) and belief.weight >= kinds.FIRM and kind != belief.kind:
                raise Misfit(f"it does not fit the declaration of {key} as a {belief.kind}", [])
        return chosen

    def read(self, formula: Node) -> Term:
        """Its sizes are not yet named. If it raises `Unreadable`, nothing is learned of sizes or kinds."""
        chosen = self.chosen_kinds(formula)
        before = self.kinds, dict(self.sizes.equal), dict(self.symbols), dict(self._terms)
        self.kinds = self.kinds | chosen
        try:
            return self.term(formula)
        except Unreadable:
            self.kinds, self.sizes.equal, self.symbols, self._terms = before
            raise

    def close(self, terms: Iterable[Term]) -> list[Term]:
        """Name the sizes. After this, `reread` reads other formulas about the same symbols."""
        names = self.sizes.named()
        self.symbols = {key: substitute(term, {}, names) for key, term in self.symbols.items()}
        self.ranges = {key: size.replace(names) for key, size in self.ranges.items()}
        self.sizes, self.is_closed, self._terms = Sizes(), True, {}
        return [substitute(term, {}, names) for term in terms]

    def reread(self, formula: Node) -> Term:
        self.sizes = Sizes()
        term = self.term(formula)
        return substitute(term, {}, self.sizes.named()) if self.sizes.unknown else term

    def make(self, kind: type[Operator], *args: Term, parameter: Hashable = None) -> Term:
        return kind.fitted(args, parameter, self.sizes.same)

    def term(self, node: Node) -> Term:
        if self._bound or kinds.is_constant(node):
            return self._made(node)
        if node not in self._terms:
            made = self._made(node)
            if not any(map(kinds.is_constant, trees.atoms(node))):  # each I has a size of its own
                self._terms[node] = made
            return made
        return self._terms[node]

    def _made(self, node: Node) -> Term:
        if trees.is_atom(node):
            return self._atom(node)
        match node.kind:
            case "number":
                return Number(Fraction(node.text))
            case "add":
                return self.make(op.Add, *self._alike(node.parts))
            case "product":
                return reduce(partial(self._times, is_dotted=bool(node.text)), map(self.term, node.parts))
            case "norm":
                return self._norm(node)
            case "abs" if kinds.is_cardinality(node):
                return op.Abs(self._opaque(node, SCALAR))
            case "binder" | "mean":
                return self._fold(node)
            case "derivative":
                return self._derivative(*node.parts)
            case "relation":
                return self._relation(node)
            case "class":
                return self.make(
                    _CLASSES[node.text], self._map(node.parts[0]), *map(self.term, node.parts[1:])
                )
            case "minimizes":
                return self.make(op.Minimizes, self._map(node.parts[0]), self.term(node.parts[1]))
        if kind := _PLAIN.get(node.text if node.kind == "function" else node.kind):
            return self.make(kind, *map(self.term, node.parts))
        raise Unreadable("a list is no term")

    def _times(self, a: Term, b: Term, *, is_dotted: bool) -> Term:
        are_vectors = all(each.shape[1] == ONE and not each.scalar for each in (a, b))
        return self.make(op.InnerProduct if is_dotted and are_vectors else op.Mul, a, b)

    def _alike(self, parts: tuple[Node, ...]) -> list[Term]:
        """A 0 takes the shape of what stands beside it."""
        terms = [self.term(part) if part != ZERO else None for part in parts]
        nothing = op.zero(next(filter(None, terms), number(0)).shape)
        return [term or nothing for term in terms]

    def _relation(self, node: Node) -> Term:
        kind, sides = _RELATIONS[node.text], self._alike(node.parts)
        if issubclass(kind, op.Order) and not all(each.scalar for each in sides):
            raise Unreadable("it compares vectors or matrices entry by entry")
        if issubclass(kind, op.Loewner) and sides[0].shape[1] == ONE:
            raise Unreadable("it compares vectors entry by entry")
        if node.text == kind.signs[0]:
            return self.make(kind, *sides)
        return self.make(kind, *sides[::-1], parameter=True)

    def _norm(self, node: Node) -> Term:
        if trees.is_odd_norm(node):
            return op.Abs(self._opaque(node, SCALAR))
        inside, kind = self.term(node.parts[0]), _NORMS[node.text.removeprefix(r"\operatorname").strip("{}")]
        if kind is op.NuclearNorm and ONE in inside.shape:
            return op.Abs(self._opaque(node, SCALAR))
        if kind in (op.OneNorm, op.InfinityNorm) and inside.shape[1] != ONE:  # authors differ on these
            return op.Abs(self._opaque(node, SCALAR))
        return self.make(kind, inside)

    def _derivative(self, point: Node, body: Node) -> Term:
        variable = self.term(point)
        others = (atom for atom in trees.atoms(body) if atom != point)
        has_law = any(part.kind == "mean" for part in trees.walk(body))  # which may depend on it too
        if has_law or not isinstance(variable, Symbol) or any(point in trees.walk(atom) for atom in others):
            raise Unreadable(f"it does not show how it depends on {latex(point)}")
        return op.Gradient.of(variable, self.term(body))

    # Symbols

    def _atom(self, atom: Node) -> Term:
        if kinds.is_constant(atom):
            is_sized = atom.kind == "below" and atom.parts[1].text in self.wholes
            size = Size.of(atom.parts[1].text) if is_sized else self.sizes.new()
            return op.eye(size) if trees.stem(atom) == kinds.IDENTITY else op.ones(size)
        if function := kinds.mapped(atom, self.maps):
            kind = (op.Applied, op.Slope, op.Curvature)[kinds.derivative_order(atom)]
            return self.make(kind, self._map(function), self.term(atom.parts[1]))
        if family(atom) not in self.kinds:
            raise Unreadable(f"{latex(atom)} is new")
        if value := self._entry(atom) or self._index(atom):
            return value
        if (event := events.event_of(atom)) and self.kinds[family(atom)] == SCALAR:
            return self._chance(atom, event)
        value = self._opaque(atom, self.kinds[family(atom)])
        return op.Abs(value) if trees.stem(atom).text == r"\mathbb{P}" and value.scalar else value

    def _chance(self, atom: Node, event: Node) -> Term:
        """Of two opposite events, the one that is met first gets a symbol."""
        other = events.opposite(event)
        if other and (first := events.chance_of(other, atom)) in self._chances:
            return number(1) - op.Abs(self._opaque(first, SCALAR))
        self._chances.add(own := events.chance_of(event, atom))
        return op.Abs(self._opaque(own, SCALAR))

    def _shape(self, kind: str, declared: tuple[str, ...] = ()) -> Shape:
        count = {SCALAR: 0, VECTOR: 1, MATRIX: 2}[kind]
        if len(declared) != count:
            declared = ("",) * count
        rows, columns, *_ = *(Size.of(each) if each else self.sizes.new() for each in declared), ONE, ONE
        return rows, columns

    def _symbol(self, key: Hashable, text: str, sort: Real | Map) -> Term:
        if self.is_closed:
            raise Unreadable(f"{text} is new")
        taken = {each.name for each in self.symbols.values() if isinstance(each, Symbol)} | self.wholes
        while text in taken:
            text = f"{{{text}}}'"
        self.symbols[key] = Symbol(text, sort)
        return self.symbols[key]

    def _map(self, function: Node) -> Term:
        if self._varies_with(function):
            raise _TooRich(f"{latex(function)} varies with an index")
        if (key := ("map", function)) not in self.symbols:
            kind = self.kinds.get(kinds.argument_of(family(function)), VECTOR)
            self._symbol(key, latex(function), Map(Real(self._shape(kind)), REAL))
        return self.symbols[key]

    def _opaque(self, node: Node, kind: str) -> Term:
        self.has_opaque_part |= not trees.is_symbol(node)
        if kind == ROW:
            return self.make(op.Transpose, self._opaque(Node("transpose", "", (node,)), VECTOR))
        if bound := self._varies_with(node):
            return self._member(node, kind, bound)
        if node.kind == "name" and node.text in self.wholes and kind == SCALAR:
            return integer(node.text)
        key = trees.anonymous(node)
        if key not in self.symbols:
            belief = self.beliefs.get(family(node))
            shape = self._shape(kind, belief.sizes if belief and node.kind == "name" else ())
            self._symbol(key, latex(node) if trees.is_symbol(node) else _fenced(node), Real(shape))
        return self.symbols[key]

    # What varies with an index

    def _varies_with(self, node: Node) -> list[_Bound]:
        """In the order in which the node names their variables. A mean comes last."""
        found: dict[str, _Bound] = {}
        for bound in self._bound:
            if bound.node.kind == "binder":
                found |= dict.fromkeys(letters(bound.node.parts[0]) & letters(node), bound)
        ordered = [
            found[part.text] for part in trees.walk(node) if part.kind == "name" and part.text in found
        ]
        means = [bound for bound in self._bound if bound.node.kind == "mean"]
        return [*dict.fromkeys(ordered), *(mean for mean in means[-1:] if self.is_random(node, mean.node))]

    def is_random(self, node: Node, mean: Node) -> bool:
        return self._randomness.varies(node, mean, is_scalar=self.kinds.get(family(node)) == SCALAR)

    def _member(self, node: Node, kind: str, bound: list[_Bound]) -> Term:
        if len(bound) > {SCALAR: 2, VECTOR: 1, MATRIX: 0}[kind]:
            raise _TooRich(f"{latex(node)} varies with too many indices")
        renamed = {
            variable: name(f"#{k}.{place}")
            for k, each in enumerate(bound)
            if each.node.kind == "binder"
            for place, variable in enumerate(each.node.parts[0].parts)
        }
        key = trees.anonymous(trees.renamed(node, renamed)), *(each.range for each in bound)
        if key not in self.symbols:
            sizes = [each.size for each in bound]
            rows, columns, *_ = *([self.sizes.new()] if kind == VECTOR else []), *sizes, ONE
            self._symbol(key, rf"\left[{latex(node)}\right]", Real((rows, columns)))
        if kind == VECTOR:
            return self.make(op.Column, self.symbols[key], bound[0].variable)
        row, column, *_ = *(each.variable for each in bound), number(1)
        return self.make(op.Entry, self.symbols[key], row, column)

    def _index(self, atom: Node) -> Term | None:
        """The value of an index whose range has a known start and length."""
        bound = self._varies_with(atom) if atom.kind == "name" else []
        if not bound or not length_of(bound[0].node) or self.kinds[atom.text] != SCALAR:
            return None
        first = bound[0].node.parts[1].parts[1]
        return bound[0].variable if first == UNIT else bound[0].variable - number(1)

    def _entry(self, atom: Node) -> Term | None:
        """x_i is an entry of x, if x is a vector here and i runs over a dimension. Likewise A_ij, x_i(t)."""
        if not self._bound or self.kinds[family(atom)] != SCALAR or not (found := _as_entry(atom)):
            return None
        whole, indices = found
        if self.kinds.get(family(whole)) != {1: VECTOR, 2: MATRIX}.get(len(indices), ""):
            return None
        bound = [next(iter(self._varies_with(index)), None) for index in indices]
        if self._varies_with(whole) or not all(
            each and index.kind == "name" and _is_over_entries(each.node)
            for index, each in zip(indices, bound, strict=True)
        ):
            return None
        array, places = self._opaque(whole, self.kinds[family(whole)]), list(filter(None, bound))
        if not all(self.sizes.same(size, each.size) for size, each in zip(array.shape, places, strict=False)):
            return None
        row, column, *_ = *(each.variable for each in places), number(1)
        return self.make(op.Entry, array, row, column)

    def _fold(self, node: Node) -> Term:
        depth = len(self._bound)
        try:
            bound = self._binding(node)
            self._bound.append(bound)
            body = self.term(node.parts[-1])
        except _TooRich:
            del self._bound[depth:]
            if node.text == r"\forall":
                raise
            if node.text in ("", r"\sum", r"\int") and (parts := linearity.distributed(node, self.is_random)):
                return self.term(parts)
            options = Solver(self.beliefs, self.maps, self.kinds).options(node)
            return self._opaque(node, next(iter(options), SCALAR))
        finally:
            del self._bound[depth:]
        if node.text == r"\sum" and (vector := _absolute_entries(body, bound)):
            return self.make(op.OneNorm, vector)
        count = size_term(bound.size)
        fold = self.make(_FOLDS.get(node.text, op.Sum), number(1), count, Lambda(bound.variable, body))
        if node.kind == "mean" and (columns := _outer_columns(body, bound)):
            fold = self.make(op.Mul, columns[0], self.make(op.Transpose, columns[1]))
        if node.text == r"\int":
            return self.make(op.Mul, self._measure(node), self.make(op.Div, fold, count))
        return self.make(op.Div, fold, count) if node.kind == "mean" else fold

    def _measure(self, integral: Node) -> Term:
        """An integral is a mean times the length of its range, which is negative if that runs backward."""
        if known := measure_of(integral):
            return number(known)
        variables, lower, upper, _ = integral.parts
        length = self._opaque(integral._replace(parts=(variables, lower, upper, UNIT)), SCALAR)
        is_positive = re.fullmatch(r"[\d. ]+|\+? ?\\infty", upper.text) is not None
        runs_forward = upper == NOTHING or (lower.text in ("0", r"- \infty") and is_positive)
        return op.Abs(length) if runs_forward else length

    def _binding(self, node: Node) -> _Bound:
        """A mean is an average over N outcomes. Every law is a limit of such laws."""
        if node.kind == "mean":
            key: Hashable = node.parts[:2]
            is_nested = any(each.node.kind == "mean" and each.range != key for each in self._bound)
        else:
            variables, lower, upper, _ = node.parts
            renamed = {variable: name(f"#{k}") for k, variable in enumerate(variables.parts)}
            kind = {r"\forall": r"\sum", r"\min": r"\max"}.get(node.text, node.text)
            key = (
                kind,
                lower if trees.has_unstated_range(node) else trees.renamed(lower, renamed),
                upper,
                variables if kind == r"\int" and upper == NOTHING else (),
            )
            limits = (letters(lower) | letters(upper)) - letters(variables)
            is_nested = any(limits & letters(b.node.parts[0]) for b in self._bound if b.node.kind == "binder")
        if is_nested:
            raise _TooRich("its range varies")
        if key not in self.ranges:
            if self.is_closed:
                raise Unreadable("its range is new")
            self.ranges[key] = length_of(node) or self.sizes.new()
        index = integer((r"\omega" if node.kind == "mean" else "i") + "'" * len(self._bound) + "'")
        return _Bound(node, key, index, self.ranges[key])


def _absolute_entries(body: Term, bound: _Bound) -> Term | None:
    """The x of |x_i|."""
    if body.op is not op.Abs or body.args[0].op is not op.Entry:
        return None
    array, row, _ = body.args[0].args
    return array if row == bound.variable and array.shape == (bound.size, ONE) else None


def _outer_columns(body: Term, bound: _Bound) -> tuple[Term, Term] | None:
    """The X and the Y of x_i y_iᵀ."""
    if body.op is not op.Mul or body.args[1].op is not op.Transpose:
        return None
    x, y = body.args[0], body.args[1].args[0]
    are_columns = all(each.op is op.Column and each.args[1] == bound.variable for each in (x, y))
    return (x.args[0], y.args[0]) if are_columns else None


def _fenced(node: Node) -> str:
    return rf"\left({latex(node)}\right)"


def _as_entry(atom: Node) -> tuple[Node, tuple[Node, ...]] | None:
    """x(t) and i, for x_i(t)."""
    if atom.kind == "below" and atom.parts[0].kind == "name":
        return atom.parts[0], trees.places(atom.parts[1])
    is_in_time = atom.kind == "call" and all(letters(each) <= set("stT") for each in atom.parts[1:])
    if (atom.kind == "above" or is_in_time) and (found := _as_entry(atom.parts[0])):
        return atom._replace(parts=(found[0], *atom.parts[1:])), found[1]
    return None


def _is_over_entries(node: Node) -> bool:
    if node.kind != "binder":
        return False
    variables, lower, upper, _ = node.parts
    if lower.kind == "relation":
        return lower.parts[1] == UNIT and upper.text in DIMENSIONS
    return len(variables.parts) == 1 and lower.text == variables.parts[0].text
