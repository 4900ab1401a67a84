"""From the tree of what is written to the terms that it means."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce

from ..operators import (
    Abs,
    Add,
    All,
    Binomial,
    Block,
    Column,
    Count,
    Div,
    Entry,
    Equal,
    Exp,
    Factorial,
    Function,
    Hadamard,
    InfinityNorm,
    InnerProduct,
    Kronecker,
    Loewner,
    Max,
    Mul,
    Neg,
    Norm,
    OneNorm,
    Order,
    Pow,
    PseudoInverse,
    Relation,
    Row,
    SpectralNorm,
    Sum,
    ZeroNorm,
    zero,
)
from ..operators.relations import order
from ..terms import (
    ONE,
    SCALAR,
    Family,
    Lambda,
    Misfit,
    Number,
    Operator,
    Real,
    ShapeError,
    Size,
    Symbol,
    Term,
    Unreadable,
    fresh,
    integer,
    number,
)
from ..terms.terms import OPERATORS
from . import derivatives, folds, functions, index_sets, letters, memberships, optima
from .clauses import Definition
from .dependence import limited
from .indices import free_letters, is_big, is_optimum
from .inference import Extent
from .names import Names
from .syntax import (
    SET_SIGNS,
    Node,
    Scripts,
    atom_ahead,
    letters_in,
    only_factor,
    parse,
    scripts_of,
    spelled,
    subscript_of,
    without_subscript,
)
from .typed import two_readings
from .usage import WHOLE, convention, full_name, indices_in

_TENSOR_PRODUCTS: dict[str, type[Operator]] = {r"\otimes": Kronecker, r"\odot": Hadamard}
Ends = Callable[[Node], bool]  # whether a product ends before this part


class IsFamily(Exception):
    """An x_i stands where only a vector can, so x is a family of vectors and not one vector."""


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
        self.scope: dict[str, Symbol] = {}  # the bound letters
        self.free: set[str] = set()  # the letters that stand outside all sums in the relation being read
        self.hidden: frozenset[str] = frozenset()  # those that are bound where a defined function is used
        self.passed: dict[Term, Term] = {}  # the latest argument for each parameter of a function
        self.spans: dict[Term, tuple[Term, Term | None]] = {}  # the limits of each bound index, where written
        self.ranges: dict[Term, list[Term]] = {}  # for each index, the last value of all that it indexes
        self.starts: dict[Term, int] = {}  # and the first value at which all that is defined
        self.raised_to_t: list[Term] = []  # what ^T transposes
        self.indexing: set[Term] = set()  # every term that has served as an index
        self.limits: list[tuple[Term, Term]] = []  # a sum's last value, and the size of what it runs over
        self.endless: dict[Term, int] = {}  # the indices of sequences, each with where its sequence starts
        self.totals: set[str] = set()  # the variables of derivatives that are written with d
        self.marks: dict[tuple[str, ...], str] = {}  # d or ∂, for each operand with its variables
        self.of_laws: set[Symbol] = set()  # the symbols in the parameters of laws
        self.falling: set[str] = set()  # the functions that do not rise
        self.notes: dict[str, None] = {}
        self.calls = 0
        self.in_index = False

    def make(self, op: type[Operator], *args: Term, parameter: Hashable = None) -> Term:
        self.names.unknowns.align(op, args)
        return limited(op.fitted(args, parameter, self.names.unknowns.same))

    def symbols_in(self, *terms: Term) -> set[Symbol]:
        """The free symbols, with those of its argument for each parameter."""
        found = {symbol for term in terms for symbol in term.free}
        for parameter, argument in reversed(self.passed.items()):
            if parameter in found:
                found = found - {parameter} | argument.free
        return found

    # Relations

    def chain(self, node: Node, *, claimed: bool = False) -> list[Term]:
        for side in node.parts[2:-1:2]:
            _refuse_two_relations(side)
        self.free = set(free_letters(node))
        if (formulas := memberships.read_formula(self, node, claimed=claimed)) is not None:
            return formulas
        terms = [self.term(part) for part in node.parts[::2]]
        signs = [part.text.replace(":", "") for part in node.parts[1::2]]
        return [
            self._link(sign, list(sides), claimed)
            for sign, *sides in zip(signs, terms, terms[1:], strict=False)
        ]

    def hypothesis(self, node: Node) -> list[Term]:
        """A condition below an optimum. An index that only it has runs over all its values."""
        if node.kind != "chain":
            raise Unreadable(f"“{spelled(node)}” states no relation")
        letters = set(free_letters(node)) - {*self.scope, *self.names.declared}
        if own := sorted(letters & set("ijl") & self.names.usage.lowered):
            if set(own) & self.free:
                raise two_readings(
                    f"{own[0]} may be one index or every one in “{spelled(node)}”. Use another letter"
                )
            return folds.for_all(self, [parse([letter]) for letter in own], lambda: self.chain(node))
        return self.chain(node)

    def _link(self, sign: str, sides: list[Term], claimed: bool) -> Term:
        relations = [op for op in OPERATORS.values() if issubclass(op, Relation) and sign in op.signs]
        if not relations:
            raise Unreadable(f"{sign} cannot stand in a chain of relations")
        op, mirrored = relations[0], relations[0].signs.index(sign) > 0
        for side in sides if issubclass(op, Loewner) else ():
            _refuse_count(side)
            self.not_scalar(side)
        if all(side.shape[1] == ONE for side in sides):
            op = order(scalar=True, strict=op.strict) if issubclass(op, Loewner) else op
        sides = sides[::-1] if mirrored else sides
        is_entrywise = issubclass(op, Order) and all(side.shape[1] == ONE for side in sides)
        if not (is_entrywise and self.lenient) or all(side.scalar for side in sides):
            return self.make(
                op, *(sides if issubclass(op, Order) else self.shaped(sides)), parameter=mirrored or None
            )
        if not any(side.scalar for side in sides):
            self.make(Equal, *sides)
        taken = {*self.names.usage.letters, *self.names.declared}
        name = next((letter for letter in "ijkl" if letter not in taken), "i_{*}")
        index = self.names.get(name, name, whole=True) if claimed else integer(name)
        entries = [side if side.scalar else self.make(Entry, side, index, number(1)) for side in sides]
        link = self.make(op, *entries, parameter=mirrored or None)
        size = next(side.shape[0] for side in sides if not side.scalar)
        self.indexing.add(index)
        return link if claimed else self.make(All, number(1), Extent(size), Lambda(index, link))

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
                return Number(Fraction(node.text))
            case "sum":
                return self._sum(node)
            case "product":
                return self.product(list(node.parts))
            case "factor":
                return self.product([node])
            case "pair" if node.text == r"\binom":
                return self.make(Binomial, *map(self.index, node.parts))
            case "pair" if node.text == r"\frac":
                return self.make(Div, *map(self.term, node.parts))
            case "root":
                return self.make(
                    Pow, self.term(node.parts[1]), self.make(Div, number(1), self.term(node.parts[0]))
                )
            case "matrix":
                return self._matrix(node)
        raise Unreadable(f"“{spelled(node)}” stands where one term is due")

    def index(self, node: Node) -> Term:
        before, self.in_index = self.in_index, True
        try:
            return self.term(node)
        finally:
            self.in_index = before

    def size(self, node: Node) -> Size:
        has_widths = not self.names.usage.widths.isdisjoint(letters_in(node))
        factors = [] if has_widths else [part for part in node.walk() if part.kind == "factor"]
        labels = {part for factor in factors if (below := subscript_of(factor)) for part in below.walk()}
        for part in factors:
            if part.parts[0].kind == "name" and (part not in labels or part.parts[0].text in WHOLE):
                self.names.get(name := full_name(part)[0], name, whole=True)
        size = self.index(node).as_size()
        bound = {each.name for each in self.scope.values()}
        if size is None or not size.parts or size.parts[0][1] < 0 or size.names & bound:
            raise Unreadable(f"“{spelled(node)}” is not a size, such as 3, n, m + n or mn")
        return size

    def _sum(self, node: Node) -> Term:
        node = optima.regrouped(self, node)
        self._refuse_escaped_indices(node)
        terms, negated, minuses = [], [], 0
        for part in node.parts:
            if part.kind == "sign":
                minuses += part.text == "-"
            else:
                terms.append(self.term(part))
                negated.append(minuses % 2)
                minuses = 0
        terms = [-term if minus else term for term, minus in zip(self.shaped(terms), negated, strict=True)]
        return self.make(Add, *terms) if len(terms) > 1 else terms[0]

    def _refuse_escaped_indices(self, node: Node) -> None:
        open_: set[str] = set()
        for summand in node.parts:
            if escaped := open_ & set(free_letters(summand)) - {*self.scope, *self.names.declared}:
                raise two_readings(
                    f"the {min(escaped)} in “{spelled(summand)[:40]}” may or may not be the index of the "
                    "operator before it. Use brackets, or another letter"
                )
            for operator in (part for part in summand.parts if is_big(part) and not is_optimum(part)):
                open_.update(folds.surely_bound(self, subscript_of(operator) or operator))

    def _matrix(self, node: Node) -> Term:
        rows = [[self.term(cell) for cell in line.parts] for line in node.parts]
        if len({len(row) for row in rows}) > 1:
            raise Unreadable("the rows of a matrix differ in length")
        cells, new = [cell for row in rows for cell in row], self.names.unknowns.new
        if not all(cell.scalar for cell in cells):
            cells = [zero((new(elastic=True), new(elastic=True))) if c is number(0) else c for c in cells]
        return self.make(Block, *cells, parameter=len(rows[0])) if len(cells) > 1 else cells[0]

    # Products

    def product(self, parts: list[Node], first: Term | None = None) -> Term:
        """Factors side by side bind more tightly than ⊗ and ⊙. It takes all that it can from `parts`."""
        term, signs = self.run(parts, first=first), set()
        while parts and parts[0].text in _TENSOR_PRODUCTS:
            signs.add(sign := parts.pop(0).text)
            if len(signs) > 1:
                raise two_readings("⊗ or ⊙ may be meant to come first. Use brackets")
            term = self.make(_TENSOR_PRODUCTS[sign], term, self.run(parts))
        return term

    def run(self, parts: list[Node], ends: Ends = lambda node: False, first: Term | None = None) -> Term:
        factors = [first or self.factor(parts)]
        while parts and parts[0].text not in _TENSOR_PRODUCTS and not ends(parts[0]):
            sign = parts.pop(0).text if parts[0].kind == "times" else ""
            if sign in SET_SIGNS:
                raise Unreadable(rf"{sign} joins sets of indices, which stand in |S|, in x_S or after \in")
            if not sign:
                _refuse_mixed_number(factors[-1], parts)
            factor = self.factor(parts)
            if sign == "/":
                if parts and parts[0].kind == "factor":
                    raise two_readings(r"a/bc is a/(bc) or (a/b)c. Use \frac or parentheses")
                factors = [self.make(Div, self._multiplied(factors), factor)]
            elif sign and all(t.shape[0] != ONE == t.shape[1] for t in (factors[-1], factor)):
                factors.append(self._of_vectors(sign, factors.pop(), factor))
            else:
                self._check_order(factors[-1], sign, factor)
                factors.append(factor)
        return self._multiplied(factors)

    def _of_vectors(self, sign: str, x: Term, y: Term) -> Term:
        if sign != r"\cdot":
            raise two_readings(rf"{sign} between vectors has several meanings. Write x^\top y or x \odot y")
        return self.make(InnerProduct, x, y)

    def _check_order(self, before: Term, sign: str, factor: Term) -> None:
        is_guess = (
            isinstance(factor, Symbol) and factor.name not in self.names.declared and len(factor.name) == 1
        )
        if is_guess and factor.scalar and before.shape[1] != ONE and not self.lenient:
            raise ShapeError("a scalar is written before a matrix", [before, factor])
        are_alike = before.shape == factor.shape and before.shape[0] != before.shape[1]
        if sign and are_alike and not self.names.unknowns.open_in(before.shape[0] + before.shape[1]):
            raise ShapeError(
                rf"{sign} is the product of matrices. Write \odot, or \langle A, B \rangle", [before, factor]
            )

    def _multiplied(self, factors: list[Term]) -> Term:
        """From the left, except that a row … column, which is a scalar, may stand after a matrix."""
        stack = [factors[0]]
        for factor in factors[1:]:
            if factor.shape[0] == ONE and not factor.scalar and stack[-1].shape[1] != ONE:
                stack.append(factor)
            else:
                stack.append(self.make(Mul, stack.pop(), factor))
                if len(stack) > 1 and stack[-1].scalar:
                    stack[-2:] = [self.make(Mul, *stack[-2:])]
        return reduce(lambda left, right: self.make(Mul, left, right), stack)

    def factor(self, parts: list[Node]) -> Term:
        if not parts or parts[0].kind != "factor":
            raise Unreadable("an operator lacks its argument")
        factor = parts.pop(0)
        atom, scripts = factor.parts[0], scripts_of(factor)
        inner = only_factor(atom.parts[0]) if atom.kind == "braces" else None
        if inner and inner.parts[0].kind != "fence" and (len(inner.parts) == 1 or not scripts):  # idle braces
            parts.insert(0, Node("factor", "", inner.parts + factor.parts[1:]))
            return self.factor(parts)
        if atom.kind == "name":
            return letters.read_name(self, factor, parts)
        if atom.kind == "word":
            return functions.read_word(self, factor, parts)
        if atom.kind == "pair" and (derivative := derivatives.read_fraction(self, atom, scripts, parts)):
            return derivative
        if atom.text == "1" and (indicator := index_sets.read_indicator(self, factor, parts)):
            return indicator
        if atom.text in ("0", "1") and subscript_of(factor):
            constant = index_sets.read_subscripted(self, factor, parts)
            return constant or letters.read_constant(self, atom.text, factor) or number(0)
        return (
            self._fenced(atom, scripts) if atom.kind == "fence" else self.scripted(self.term(atom), scripts)
        )

    def _fenced(self, fence: Node, scripts: Scripts) -> Term:
        if fence.text == r"\lVert":
            return self._norm(self.term(fence.parts[0]), scripts)
        if fence.text == r"\langle":
            term = self.make(InnerProduct, *self.arguments(fence))
            self.not_scalar(term.args[0])
            below = dict(scripts).get("_")
            if below and (spelled(below) not in ("F", "2") or self._is_weight(spelled(below), term.args[0])):
                raise Unreadable(r"a weighted inner product is not in the language. Write x^\top A y")
            return self.scripted(term, without_subscript(scripts))
        if fence.text == r"\lvert" and (members := index_sets.read_set(self, fence.parts[0])):
            return self.scripted(self.make(Count, members), scripts)
        term = self.term(fence.parts[0])
        return self.scripted(self.make(Abs, term) if fence.text == r"\lvert" else term, scripts)

    def arguments(self, fence: Node) -> list[Term]:
        return [self.term(part) for part in fence.parts[0].parts]

    def not_scalar(self, term: Term) -> None:
        """Where a scalar is legal, but is hardly what the author means."""
        names = self.names
        if term is Exp(number(1)):
            raise two_readings(r"e is Euler's number or a vector. Declare e \in \mathbb{R}^n")
        owners = {owner.name for owner in self._entries_in(term)} - names.declared - names.usage.bare
        if owners:
            raise IsFamily(min(owners, key=lambda name: (convention(name) != "vector", name)))
        symbols = self.symbols_in(term)
        stated = names.declared - names.bases.keys()
        is_guessed = any(s.name not in stated and isinstance(s.sort, Real | Family) for s in symbols)
        if term.scalar and is_guessed and all(s.scalar for s in symbols):
            raise ShapeError("this needs a vector or a matrix", [term])

    def not_guessed_vector(self, term: Term) -> None:
        """Where a vector is legal, but θ and ρ more likely stand for matrices."""
        names = [each.name for each in self.symbols_in(term)]
        if (
            ONE in term.shape
            and names
            and all(x in self.names.bases and convention(x) == "scalar" for x in names)
        ):
            raise two_readings(f"{min(names)} may be a vector or a matrix. Declare its shape")

    def _entries_in(self, term: Term, seen: frozenset[Term] = frozenset()) -> Iterator[Symbol]:
        """The vectors of whose entries a scalar is made."""
        if isinstance(term, Symbol) and term in self.passed.keys() - seen:
            yield from self._entries_in(self.passed[term], seen | {term})
        elif isinstance(term, Entry) and isinstance(x := term.args[0], Symbol) and x.shape[1] == ONE:
            yield x
        elif term.scalar and isinstance(term, Add | Neg | Mul | Div | Sum | Lambda):
            yield from (owner for arg in term.args for owner in self._entries_in(arg, seen))

    # Scripts

    def scripted(self, term: Term, scripts: Scripts) -> Term:
        for mark, inside in scripts:
            text = spelled(inside).replace(" ", "") if inside else ""
            if mark == "!":
                term = self.make(Factorial, term)
            elif inside is None or text == r"\star":
                raise two_readings(r"a prime or a star may be a transpose or part of a name. Write ^\top")
            elif mark == "_" and text == r"\dagger":
                term = self.make(Max, term, number(0))
            elif mark == "_" and (part := index_sets.part_of(self, term, inside)):
                term = part
            elif mark == "_":
                term = self.subscripted(term, indices_in(inside, 1 if ONE in term.shape else 2))
            else:
                term = self._raised(term, text, inside)
        return term

    def _raised(self, term: Term, text: str, exponent: Node) -> Term:
        if text in (r"\top", r"-\top") or (text in ("T", "-T") and not self._is_power_t(term)):
            self.not_scalar(term)
            _refuse_count(term)
            self.raised_to_t += [term] if "T" in text else []
            return (self.make(Pow, term, number(-1)) if text[0] == "-" else term).T
        if text == r"\dagger":
            if term.scalar:
                raise ShapeError(
                    r"a pseudo-inverse is of a vector or a matrix. Write \max(a, 0) for a⁺", [term]
                )
            return self.make(PseudoInverse, term)
        is_known = text in {*self.names.declared, *self.names.usage.whole, *self.scope}
        if not is_known and (text == "H" or (text == "t" and not term.scalar)):
            raise two_readings(rf"^{text} is a transpose or a power. Write ^\top, or declare {text}")
        power = self.make(Pow, term, self.term(exponent))
        if not term.scalar:
            self.names.counts |= {free.name for free in power.args[1].free}
        return power

    def _is_power_t(self, base: Term) -> bool:
        names = self.names
        if base.scalar and "T" in {*names.usage.whole, *names.least, *names.declared, *self.scope}:
            return "T" not in names.symbols or names.symbols["T"].scalar
        is_of_scalars = all(s.scalar for s in self.symbols_in(base)) and not any(self._entries_in(base))
        if base.scalar and is_of_scalars and self.lenient:
            raise two_readings(r"^T on a scalar is a power or a transpose. Declare T, or write ^\top")
        return False

    def subscripted(self, term: Term, places: list[Node]) -> Term:
        texts = [spelled(place) for place in places]
        if term.scalar or len(places) not in ((1, 2) if ONE in term.shape else (2,)):
            raise ShapeError(
                "a vector takes one index, and a matrix two, as in A_{ij}, A_{i,:} or A_{:,j}", [term]
            )
        if len(places) == 2 and texts.count(":") == 1:
            axis = 1 - texts.index(":")
            return self.make(
                Column if axis else Row, term, self.placed(places[axis], Extent(term.shape[axis]))
            )
        if len(places) == 1:
            places = [places[0], Node("number", "1")][:: 1 if term.shape[1] == ONE else -1]
        return self.make(Entry, term, *map(self.placed, places, map(Extent, term.shape)))

    def placed(self, node: Node, last: Term, first: int = 1) -> Term:
        """An index into something with these places."""
        index = self.index(node)
        self.starts[index] = max(first, self.starts.get(index, 1)) if self.ranges.get(index) else first
        self.ranges.setdefault(index, []).append(last)
        self.indexing |= index.free
        return index

    def _norm(self, term: Term, scripts: Scripts) -> Term:
        below, is_vector = dict(scripts).get("_"), ONE in term.shape
        mark = re.sub(r"^\\operatorname\{(.*)\}$", r"\1", spelled(below)) if below else "2"
        self.not_scalar(term)
        term = term.T if is_vector and term.shape[1] != ONE else term
        if below is None and not is_vector:
            raise two_readings(r"a matrix's \|·\| is its spectral or its Frobenius norm. Write _2 or _F")
        if self._is_weight(mark, term):
            raise two_readings("_F on a vector is Frobenius's norm, or is weighted by the matrix F. Rename F")
        if mark in ("F", "op"):
            self.not_guessed_vector(term)
        if is_vector and mark == r"\star":
            raise two_readings(r"a vector's \|·\|_* is its nuclear norm or some dual norm. Write _2 or _p")
        norm = next((op for op in OPERATORS.values() if issubclass(op, Norm) and mark in op.marks), None)
        if not is_vector and norm in (OneNorm, InfinityNorm):
            self.notes["A matrix's 1-norm and ∞-norm are its largest column sum and row sum."] = None
        if norm or below is None:
            value = self.make(norm or SpectralNorm, term)
        elif mark == "0":
            value = self.make(ZeroNorm, term)
        elif is_vector:
            value = self._vector_norm(term, self.term(below))
        else:
            raise Unreadable(f"the norm {mark} is not in the language: a matrix has F, 2, *, 1 and ∞")
        return self.scripted(value, without_subscript(scripts))

    def _is_weight(self, mark: str, x: Term) -> bool:
        return mark == "F" and ONE in x.shape and mark in {*self.names.declared, *self.names.usage.subjects}

    def _vector_norm(self, x: Term, mark: Term) -> Term:
        """The p-norm, or the norm that a matrix weights."""
        if not mark.scalar:
            return self.make(Pow, self.make(Mul, self.make(Mul, x.T, mark), x), number(Fraction(1, 2)))
        i = fresh(integer("i"), x, mark, *self.scope.values())
        power = self.make(Pow, self.make(Abs, self.make(Entry, x, i, number(1))), mark)
        whole = self.make(Sum, number(1), Extent(x.shape[0]), Lambda(i, power))
        return self.make(Pow, whole, self.make(Div, number(1), mark))

    # Indices

    @contextmanager
    def binding(self, variable: Symbol) -> Iterator[None]:
        saved, ranges, spans = self.scope, self.ranges.pop(variable, []), dict(self.spans)
        start = self.starts.get(variable, 1)
        passed, self.passed = (
            self.passed,
            {key: value for key, value in self.passed.items() if key is not variable},
        )
        self.scope = saved | {variable.name: variable}
        yield
        self.scope, self.ranges[variable], self.spans, self.passed = saved, ranges, spans, passed
        self.starts[variable] = start

    def last_value(self, index: Symbol) -> Term:
        """The range of an index that has no limits: that of what it indexes."""
        if not self.ranges.get(index):
            raise Unreadable(f"{index.name} has no limits, and indexes nothing that would give them")
        first, *others = self.ranges[index]
        for other in others:
            are_sizes = isinstance(first, Extent) and isinstance(other, Extent)
            if are_sizes and not self.names.unknowns.same(first.parameter, other.parameter):
                raise Misfit(f"{index.name} runs over two different sizes", [first, other])
        return first


def _refuse_count(term: Term) -> None:
    if isinstance(term, Symbol) and term.whole and term.name in "BGHKLMT":
        raise two_readings(f"{term.name} is a count, and is also taken for a matrix. Rename one of them")


def _refuse_mixed_number(before: Term, parts: list[Node]) -> None:
    atom = atom_ahead(parts)
    is_fraction = atom.text == r"\frac" and all(spelled(part).isdigit() for part in atom.parts)
    if isinstance(before, Number) and before.whole and is_fraction:
        raise two_readings(r"2\frac{1}{2} is a mixed number or a product. Write 2.5, or use \cdot")


def _refuse_two_relations(side: Node) -> None:
    """As in a > 0 b > 0."""
    if (
        side.kind == "product"
        and spelled(side.parts[0]) == "0"
        and atom_ahead(list(side.parts[1:])).kind == "name"
    ):
        raise two_readings(r"a 0 before a letter multiplies it, or ends a relation. Use a comma, or \cdot")
