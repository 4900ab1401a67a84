"""From the tree of what is written to the terms that it means."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any

from . import operators
from .ambiguities import two_readings
from .clauses import Definition
from .names import (
    Names,
    Scripts,
    convention,
    full_name,
    indices_in,
    only_factor,
    scripts_of,
    spelled,
    unresolved,
)
from .sizes import ONE, SCALAR, Size
from .syntax import Node, letter_of
from .terms import (
    ShapeError,
    Term,
    Unreadable,
    constant,
    eye,
    fresh,
    integer,
    make,
    number,
    ones,
    term_size,
    zero,
)

MAX_NODES = 3000
_RELATIONS = {"=": "=", r"\ne": "!=", r"\le": "<=", "<": "<", r"\preceq": "preceq", r"\prec": "prec"}
_MIRRORED = {r"\ge": "<=", ">": "<", r"\succeq": "preceq", r"\succ": "prec"}
_NORMS = {"F": "F", "2": "2", "1": "1", r"\star": "*", r"\infty": "inf"}
_NORMS |= {"op": "2", "nuc": "*", "tr": "*", "Fro": "F", "fro": "F"}
_FUNCTION_LETTERS = {
    *"fghFLO",
    *(rf"\{name}" for name in ["phi", "varphi", "psi", "Phi", "ell", "kappa", "rho", "sigma"]),
}


@dataclass(frozen=True)
class Function:
    """A function that Python code adds to the language, written ``\\operatorname{name}(…)``.

    `compute` takes numpy arrays or floats. It returns a float or, if `entrywise`, an array shaped as its
    first argument. Proofs know nothing about it, and a counterexample that needs it is in floating point.
    """

    name: str
    compute: Callable[..., Any]
    entrywise: bool = False


class IsFamily(Exception):
    """An x_i stands where only a vector can, so x is a family of vectors and not one vector."""


def _entries_in(term: Term) -> Iterator[Term]:
    """The vectors of whose entries a scalar is made."""
    if term.op == "entry" and term.args[0].op == "symbol" and term.args[0].shape[1] == ONE:
        yield term.args[0]
    elif term.scalar and term.op in ("add", "neg", "mul", "div", "sum"):
        yield from (owner for arg in term.args for owner in _entries_in(arg))


class Reader:
    """Unless `lenient`, what is legal but unusual counts as a misfit, so that another reading is tried."""

    def __init__(
        self,
        names: Names,
        definitions: Mapping[str, Definition],
        functions: Mapping[str, Function],
        lenient: bool,
    ) -> None:
        self.names, self.definitions, self.functions, self.lenient = names, definitions, functions, lenient
        self.scope: dict[str, Term] = {}
        self.ranges: dict[Term, list[Term]] = {}  # for each index, the last value of all that it indexes
        self.limits: list[tuple[Term, Term]] = []  # a sum's last value, and the size of what it runs over
        self.notes: dict[str, None] = {}
        self.hidden: frozenset[str] = frozenset()  # bound where a defined function is used
        self.calls = 0
        self._whole = False

    def make(self, op: str, *args: Term, data: Any = None) -> Term:
        self.names.unknowns.align(op, args)
        term = make(op, *args, data=data, same=self.names.unknowns.same)
        if term.nodes > MAX_NODES:
            raise Unreadable(f"it has more than {MAX_NODES} operations")
        return term

    # Relations

    def chain(self, node: Node) -> list[Term]:
        terms = [self.term(part) for part in node.parts[::2]]
        links = []
        for left, sign, right in zip(terms, node.parts[1::2], terms[1:], strict=False):
            mirrored = sign.text in _MIRRORED
            op = _MIRRORED[sign.text] if mirrored else _RELATIONS[sign.text]
            sides = [right, left] if mirrored else [left, right]
            if all(side.shape[1] == ONE for side in sides):
                op = {"preceq": "<=", "prec": "<"}.get(op, op)
            sides = self._entries(sides) if op in ("<=", "<") else self.shaped(sides)
            links.append(self.make(op, *sides, data="mirrored" if mirrored else None))
        return links

    def _entries(self, sides: list[Term]) -> list[Term]:
        """An inequality between vectors holds for each entry."""
        if all(side.scalar for side in sides):
            return sides
        if any(side.shape[1] != ONE for side in sides):
            advice = r"≤ compares scalars. For matrices, write \preceq, or compare the entries A_{ij}"
            raise ShapeError(advice, sides)
        if not self.lenient:
            raise ShapeError("≤ compares scalars", sides)
        if not any(side.scalar for side in sides):
            self.make("=", *sides)
        index = self.names.get("i", "i", whole=True)
        return [side if side.scalar else self._entry(side, [index]) for side in sides]

    def shaped(self, terms: list[Term]) -> list[Term]:
        """A written 0 takes the shape of the terms beside it."""
        shape = next((term.shape for term in terms if term is not number(0)), SCALAR)
        return [zero(shape) if term is number(0) else term for term in terms]

    # Terms

    def term(self, node: Node) -> Term:
        match node.kind:
            case "list" | "braces" if len(node.parts) == 1:
                return self.term(node.parts[0])
            case "number":
                return number(int(node.text)) if node.text.isdigit() else _decimal(node.text)
            case "sum":
                return self._sum(node)
            case "product":
                return self.product(list(node.parts))
            case "factor":
                return self.product([node])
            case "pair" if node.text == r"\binom":
                return self.make("binomial", *map(self.index, node.parts))
            case "pair":
                return self.make("div", *map(self.term, node.parts))
            case "root":
                return self.make("pow", self.term(node.parts[1]), number(1) / self.term(node.parts[0]))
            case "matrix":
                return self._matrix(node)
        raise Unreadable(f"“{spelled(node)}” stands where one term is due")

    def index(self, node: Node) -> Term:
        before, self._whole = self._whole, True
        try:
            return self.term(node)
        finally:
            self._whole = before

    def _sum(self, node: Node) -> Term:
        terms, signs, minuses = [], [], 0
        for part in node.parts:
            if part.kind == "sign":
                minuses += part.text == "-"
            else:
                terms.append(self.term(part))
                signs.append(minuses % 2)
                minuses = 0
        return self.make(
            "add", *(-term if sign else term for term, sign in zip(self.shaped(terms), signs, strict=True))
        )

    def _matrix(self, node: Node) -> Term:
        rows = [[self.term(cell) for cell in line.parts] for line in node.parts]
        if len({len(row) for row in rows}) > 1:
            raise Unreadable("the rows of a matrix differ in length")
        cells, new = [cell for row in rows for cell in row], self.names.unknowns.new
        if not all(cell.scalar for cell in cells):
            cells = [zero((new(elastic=True), new(elastic=True))) if c is number(0) else c for c in cells]
        return self.make("block", *cells, data=len(rows[0])) if len(cells) > 1 else cells[0]

    def product(self, parts: list[Node]) -> Term:
        """Factors side by side bind more tightly than ⊗ and ⊙. It takes all that it can from `parts`."""
        term = self.run(parts)
        while parts and parts[0].kind == "times":
            op = "kron" if parts.pop(0).text == r"\otimes" else "hadamard"
            term = self.make(op, term, self.run(parts))
        return term

    def run(self, parts: list[Node], ends: Callable[[Node], bool] = lambda node: False) -> Term:
        factors = [self.factor(parts)]
        while parts and parts[0].text not in (r"\otimes", r"\odot") and not ends(parts[0]):
            sign = parts.pop(0).text if parts[0].kind == "times" else ""
            factor = self.factor(parts)
            if sign == "/":
                if parts and parts[0].kind == "factor":
                    raise two_readings(r"a/bc is a/(bc) or (a/b)c. Use \frac or parentheses")
                factors = [self.make("div", self._multiplied(factors), factor)]
            elif sign == r"\cdot" and all(t.shape[0] != ONE == t.shape[1] for t in (factors[-1], factor)):
                factors.append(self.make("inner", factors.pop(), factor))
            else:
                late = factor.op == "symbol" and factor.scalar and factor.name not in self.names.declared
                if late and len(factor.name) == 1 and factors[-1].shape[1] != ONE and not self.lenient:
                    raise ShapeError("a scalar is written before a matrix", [factors[-1], factor])
                factors.append(factor)
        return self._multiplied(factors)

    def _multiplied(self, factors: list[Term]) -> Term:
        """From the left, except that a row … column, which is a scalar, may stand after a matrix."""
        stack = [factors[0]]
        for factor in factors[1:]:
            if factor.shape[0] == ONE and not factor.scalar and stack[-1].shape[1] != ONE:
                stack.append(factor)
            else:
                stack.append(self.make("mul", stack.pop(), factor))
                if len(stack) > 1 and stack[-1].scalar:
                    stack[-2:] = [self.make("mul", *stack[-2:])]
        return reduce(lambda left, right: self.make("mul", left, right), stack)

    def factor(self, parts: list[Node]) -> Term:
        if not parts or parts[0].kind != "factor":
            raise Unreadable("an operator lacks its argument")
        factor = parts.pop(0)
        atom, scripts = factor.parts[0], scripts_of(factor)
        inner = only_factor(atom.parts[0]) if atom.kind == "braces" else None
        if inner and inner.parts[0].kind != "fence" and len(inner.parts) == 1:
            parts.insert(0, Node("factor", "", inner.parts + factor.parts[1:]))
            return self.factor(parts)
        if atom.kind == "name":
            return self._name(factor, parts)
        if atom.kind == "word":
            return operators.read_word(self, atom.text, scripts, parts)
        if atom.kind == "pair" and (derivative := operators.read_derivative(self, atom, parts)) is not None:
            return self.scripted(derivative, scripts)
        if atom.kind != "fence":
            return self.scripted(self.term(atom), scripts)
        if atom.text == r"\lVert":
            return self._norm(self.term(atom.parts[0]), scripts)
        if atom.text == r"\langle":
            scripts = [(mark, inside) for mark, inside in scripts if not inside or spelled(inside) != "F"]
            term = self.make("inner", *self.arguments(atom))
            self.not_scalar(term.args[0])
        elif atom.text == r"\lvert":
            if not (term := self.term(atom.parts[0])).scalar:
                raise ShapeError(r"bars stand around a scalar. Write \det, or a norm", [term])
            term = self.make("abs", term)
        else:
            term = self.term(atom.parts[0])
        return self.scripted(term, scripts)

    def arguments(self, fence: Node) -> list[Term]:
        return [self.term(part) for part in fence.parts[0].parts]

    def not_scalar(self, term: Term) -> None:
        owners = [owner.name for owner in _entries_in(term) if owner.name not in self.names.declared]
        if owners := sorted(
            set(owners) - self.names.usage.bare, key=lambda name: (convention(name) != "vector", name)
        ):
            raise IsFamily(owners[0])
        loose = any(free.name not in self.names.declared and free.data[1] == "real" for free in term.free)
        if term.scalar and loose and not self.lenient and all(free.scalar for free in term.free):
            raise ShapeError("this needs a vector or a matrix", [term])

    def scripted(self, term: Term, scripts: Scripts) -> Term:
        for mark, inside in scripts:
            text = spelled(inside).replace(" ", "") if inside else ""
            transposes = text in (r"\top", r"-\top") or (text in ("T", "-T") and not self._is_power_t(term))
            if mark == "!":
                term = self.make("factorial", term)
            elif inside is None or text == r"\star":
                raise two_readings(r"a prime or a star may be a transpose or part of a name. Write ^\top")
            elif mark == "_" and text == r"\dagger":
                term = self.make("max", term, number(0))
            elif mark == "_":
                term = self._subscripted(term, indices_in(inside, 1 if ONE in term.shape else 2))
            elif transposes:
                self.not_scalar(term)
                term = (self.make("pow", term, number(-1)) if text[0] == "-" else term).T
            elif text == r"\dagger":
                if term.scalar:
                    raise ShapeError("a pseudo-inverse is of a vector or a matrix", [term])
                term = self.make("pinv", term)
            else:
                term = self.make("pow", term, exponent := self.term(inside))
                self.names.counts |= set() if term.scalar else {free.name for free in exponent.free}
        return term

    def _is_power_t(self, base: Term) -> bool:
        counted = "T" in self.names.usage.whole or "T" in self.names.least or "T" in self.scope
        return base.scalar and counted

    def _subscripted(self, term: Term, places: list[Node]) -> Term:
        texts = [spelled(place) for place in places]
        if term.scalar or len(places) not in ((1, 2) if ONE in term.shape else (2,)):
            raise ShapeError("a vector takes one index and a matrix two", [term])
        if len(places) == 2 and texts.count(":") == 1:
            index = self.index(places[1 - texts.index(":")])
            self.ranges.setdefault(index, []).append(unresolved(term.shape[1 - texts.index(":")]))
            return self.make("column" if texts[0] == ":" else "row", term, index)
        return self._entry(term, [self.index(place) for place in places])

    def _entry(self, term: Term, indices: list[Term]) -> Term:
        if len(indices) == 1:
            indices = [indices[0], number(1)] if term.shape[1] == ONE else [number(1), indices[0]]
        for index, size in zip(indices, term.shape, strict=True):
            self.ranges.setdefault(index, []).append(unresolved(size))
        return self.make("entry", term, *indices)

    def _norm(self, term: Term, scripts: Scripts) -> Term:
        below = dict(scripts).get("_")
        text, is_vector = (
            re.sub(r"^\\operatorname\{(.*)\}$", r"\1", spelled(below)) if below else "",
            ONE in term.shape,
        )
        self.not_scalar(term)
        term = term.T if is_vector and term.shape[1] != ONE else term
        if below is None and not is_vector:
            raise two_readings(r"a matrix's \|·\| is its spectral or its Frobenius norm. Write _2 or _F")
        if below is None or text in _NORMS:
            term = self.make("norm", term, data=_NORMS.get(text, "2"))
            if not is_vector and term.data in ("1", "inf"):
                self.notes["A matrix's 1-norm and ∞-norm are its largest column sum and row sum."] = None
        elif is_vector and (p := self.term(below)).scalar and constant(p) != 0:
            i = fresh(integer("i"), term, p, *self.scope.values())
            entries = self.make("pow", self.make("abs", self.make("entry", term, i, number(1))), p)
            term = self.make("sum", i, number(1), unresolved(term.shape[0]), entries) ** (number(1) / p)
        elif term.shape[1] == ONE and not (weight := self.term(below)).scalar:
            term = self.make("mul", self.make("mul", term.T, weight), term) ** Fraction(1, 2)
        else:
            raise Unreadable(f"the norm {text} is not in the language: a matrix has F, 2, *, 1 and ∞")
        return self.scripted(term, [(mark, inside) for mark, inside in scripts if mark != "_"])

    # Names

    def _name(self, factor: Node, parts: list[Node]) -> Term:
        names, base, scripts = self.names, factor.parts[0].text, scripts_of(factor)
        name, rest = full_name(factor)
        below, others = dict(scripts).get("_"), [script for script in scripts if script[0] != "_"]
        applied = bool(parts) and parts[0].kind == "factor" and parts[0].parts[0].text == "("
        if base in self.scope and (name == base or (name.endswith("}") and name not in names.declared)):
            return self.scripted(self.scope[base], sorted(scripts, key=lambda script: script[0] != "_"))
        if base in self.hidden and base not in self.definitions:
            raise Unreadable(f"{base} is an index where a function is used, and a symbol in its definition")
        if base in self.definitions:
            return operators.read_defined(self, base, below, others, parts)
        if base in names.declared and names.symbols[base].data[1] == "function" and applied:
            return operators.read_applied(
                self, parts, scripts, lambda *args: self.make("apply", names.symbols[base], *args)
            )
        if name in names.declared:
            return self.scripted(names.symbols[name], rest)
        has_entries = base in names.declared and not names.symbols[base].scalar
        if base in (r"\sigma", r"\lambda") and below and applied and not has_entries:
            return operators.read_applied(
                self, parts, others, lambda *args: operators.read_spectral(self, base, below, *args)
            )
        if base not in names.declared and (constant_term := self._constant(base, below, others)) is not None:
            return constant_term
        after = parts[0].parts if parts and parts[0].kind == "factor" else ()
        if base == r"\Delta" and not scripts and after and after[0].kind == "name":
            raise two_readings(
                rf"\Delta {after[0].text} is one symbol or a product. Rename it, or declare \Delta"
            )
        inside = only_factor(after[0].parts[0]) if applied and len(after) == 1 else None
        is_lone = inside and inside.parts[0].kind == "name" and not full_name(inside)[1]
        is_row = any(script and spelled(script) in (r"\top", "T") for _, script in others)
        is_call = is_lone or letter_of(base) in _FUNCTION_LETTERS
        if applied and base not in names.declared and is_call and not is_row:
            raise two_readings(f"{name}(…) is a function or a product. Define it, or declare {name}")
        if below is not None:
            owner = full_name(Node("factor", "", _without_subscript(factor)))[0]
            if (entry := self._indexed(owner, base, below)) is not None:
                return self.scripted(entry, rest)
        if name in (f"{base}^*", f"{base}'") and base in names.usage.bare and names.kind(base) == "matrix":
            raise two_readings(rf"{name} is a transpose or a second matrix. Write ^\top, or declare {name}")
        self._refuse_bound(name, factor, rest)
        return self.scripted(names.get(name, base, whole=self._whole and names.kind(base) == "scalar"), rest)

    def _refuse_bound(self, name: str, factor: Node, rest: Scripts) -> None:
        labels = [inside for script in scripts_of(factor) if script not in rest and (inside := script[1])]
        if any(part.text in self.scope for label in labels for part in label.walk()):
            raise Unreadable(
                rf"{name} varies with an index. A family of vectors is declared as x_i \in \mathbb{{R}}^d, "
                "and a family of matrices is not in the language"
            )

    def _indexed(self, owner: str, base: str, below: Node) -> Term | None:
        """An entry, if the subscript is an index. Otherwise it is part of a name, as in W_1 or x_0."""
        names, leaves = self.names, [part for part in below.walk() if part.kind in ("name", "word", "number")]
        if owner in names.families:
            return self._subscripted(names.symbols[owner], [Node("word", ":"), below])
        if any(leaf.kind == "word" and leaf.text != ":" for leaf in leaves) or spelled(below) == "0":
            return None
        known = names.declared | names.usage.bare
        if (
            owner.upper() in known
            and len(indices_in(below, 2)) == 2
            and (owner not in known or owner.islower())
        ):
            owner = base = owner.upper() if names.kind(owner.upper()) == "matrix" else owner
        varies = any(leaf.text in self.scope or leaf.text == ":" for leaf in leaves)
        kind = names.kind(owner if owner in names.declared else base)
        places = indices_in(below, 2 if kind == "matrix" else 1)
        if kind == "scalar" or len(places) != (2 if kind == "matrix" else 1):
            return None
        if not (varies or owner in known or base in names.usage.indexed):
            return None
        if kind == "vector" and owner not in names.declared and convention(base) == "matrix":
            raise two_readings(
                f"{owner}_{{{spelled(below)}}} may be an entry, or one of many matrices, which the language "
                rf"cannot say. For entries, declare {owner} \in \mathbb{{R}}^n"
            )
        return self._subscripted(names.get(owner, base), places)

    def _constant(self, base: str, below: Node | None, scripts: Scripts) -> Term | None:
        letter, new = letter_of(base), self.names.unknowns.new
        if letter in ("I", "1", "0") and base in (letter, rf"\mathbf{{{letter}}}", rf"\mathbb{{{letter}}}"):
            if letter == "0":
                return self.scripted(number(0), scripts)
            size = self.size(below) if below else new(elastic=True)
            return self.scripted(eye(size) if letter == "I" else ones(size), scripts)
        if base == r"\pi" and not below:
            return self.scripted(Term("pi", (), None, SCALAR), scripts)
        if letter == "e" and below and base not in self.names.usage.bare:
            self.notes["$e_i$ is a column of the identity."] = None
            return self.scripted(self._subscripted(eye(new()), [Node("word", ":"), below]), scripts)
        if base == "e" and not below:
            power = scripts[0][1] if scripts and scripts[0][0] == "^" else None
            exponential = self.make("exp", self.term(power) if power else number(1))
            return self.scripted(exponential, scripts[power is not None :])
        return None

    def size(self, node: Node) -> Size:
        for factor in (
            part for part in node.walk() if part.kind == "factor" and part.parts[0].kind == "name"
        ):
            name = full_name(factor)[0]
            self.names.get(name, name, whole=True)
        size = term_size(self.index(node))
        if size is None or not size.parts or size.parts[0][1] < 0 or size.names & set(self.scope):
            raise Unreadable(f"“{spelled(node)}” is not a size, such as 3, n, m + n or mn")
        return size

    # Indices

    @contextmanager
    def binding(self, name: str) -> Iterator[Term]:
        index = integer(name)
        if any(index in term.free for key, term in self.scope.items() if key != name):
            index = fresh(index, *self.scope.values())
        saved, ranges = self.scope, self.ranges.pop(index, [])
        self.scope = saved | {name: index}
        yield index
        self.scope, self.ranges[index] = saved, ranges

    def last_value(self, index: Term) -> Term:
        """The range of an index that has no limits: that of what it indexes."""
        if not self.ranges.get(index):
            raise Unreadable(f"{index.name} has no limits, and indexes nothing that would give them")
        first, *others = self.ranges[index]
        for other in others:
            if first.op == other.op == "size" and not self.names.unknowns.same(first.data, other.data):
                raise ShapeError(f"{index.name} runs over two different sizes", [first, other])
        return first


def _decimal(text: str) -> Term:
    return Term("number", (), Fraction(text), SCALAR)


def _without_subscript(factor: Node) -> tuple[Node, ...]:
    at = next(k for k, part in enumerate(factor.parts) if part.text == "_")
    return factor.parts[:at] + factor.parts[at + 2 :]
