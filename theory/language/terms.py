"""Terms and formulas. They are inert trees: building one checks its shapes and computes nothing.

A scalar is a 1 × 1 matrix and a vector is a column. The operations, with their arguments:

    number, symbol, pi, eye, ones, zero                     leaves
    add(…), neg(x), mul(x, y), div(x, scalar), pow(x, scalar), transpose(x), pinv(x), kron(x, y),
    hadamard(x, y), inner(x, y), vec(x), diag(vector), diagonal(square), block(…), entry(x, i, j),
    row(x, i), column(x, j), trace(x), det(x), rank(x), norm(x), sigma(x, i), eigen(x, i), exp(x), log(x),
    max(…), min(…), binomial(n, k), mean(x), call(…), and those of `ELEMENTARY`
    apply(c, x), integral(c, a, b)                          for a function c that does not rise
    sum, product, largest, least, all (index, first, last, body);  gradient(variable, body, point)
    =, !=, <=, <, preceq, prec (left, right);  and(…), or(…);  real(x);  law(x, parameters…)
    named(value, arguments…)                                a defined function, kept for typesetting only
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, ClassVar
from weakref import WeakValueDictionary

from .sizes import ONE, SCALAR, Shape, Size

MAX_DEPTH = 120
MAX_WRITTEN = 50_000
MAX_POWER = 1000
ELEMENTARY = ("abs", "sign", "sin", "cos", "tanh", "factorial")
FOLDS = ("sum", "product", "largest", "least", "all")
RELATIONS = ("=", "!=", "<=", "<", "preceq", "prec")
FORMULAS = (*RELATIONS, "and", "or", "all", "real", "law")
NORMS = ("F", "2", "*", "1", "inf")


class Unreadable(ValueError):
    """A formula is not in the language. The message names the cause."""


class ShapeError(Unreadable):
    """The shapes of an operation's arguments do not fit."""


class Term:
    """Equal terms are one object. Build them with `make`, or with the operators."""

    __slots__ = ("__weakref__", "args", "data", "depth", "free", "nodes", "op", "shape")
    _made: ClassVar["WeakValueDictionary[Any, Term]"] = WeakValueDictionary()
    op: str
    args: tuple["Term", ...]
    data: Any
    shape: Shape
    free: frozenset["Term"]  # the symbols in it that nothing binds
    depth: int
    nodes: int

    def __new__(cls, op: str, args: tuple["Term", ...], data: Any, shape: Shape) -> "Term":
        if (term := cls._made.get(key := (op, args, data, shape))) is None:
            term = object.__new__(cls)
            term.op, term.args, term.data, term.shape = key
            term.depth = 1 + max((arg.depth for arg in args), default=0)
            term.nodes = 1 + sum(arg.nodes for arg in args)
            if term.depth > MAX_DEPTH:
                raise Unreadable(f"it is nested more than {MAX_DEPTH} operations deep")
            if term.nodes > MAX_WRITTEN:
                raise Unreadable(f"written out, it has more than {MAX_WRITTEN} operations")
            free = [arg.free for arg in args]
            if term.binds:
                free[0], free[term.body] = frozenset(), free[term.body] - free[0]
            term.free = frozenset([term]) if op == "symbol" else frozenset().union(*free)
            cls._made[key] = term
        return term

    def __reduce__(self) -> Any:
        return Term, (self.op, self.args, self.data, self.shape)

    @property
    def binds(self) -> bool:
        """Whether the first argument is a symbol that is bound in the argument at the position `body`."""
        return self.op in FOLDS or self.op == "gradient"

    @property
    def body(self) -> int:
        return 1 if self.op == "gradient" else 3

    @property
    def name(self) -> str:
        return str(self.data[0])

    @property
    def scalar(self) -> bool:
        return self.shape == SCALAR

    @property
    def T(self) -> "Term":
        return make("transpose", self)

    def __add__(self, other: "Term | int") -> "Term":
        return make("add", *(self.args if self.op == "add" else [self]), _lifted(other))

    def __neg__(self) -> "Term":
        return make("neg", self)

    def __sub__(self, other: "Term | int") -> "Term":
        return self + -_lifted(other)

    def __mul__(self, other: "Term | int") -> "Term":
        return make("mul", self, _lifted(other))

    def __truediv__(self, other: "Term | int") -> "Term":
        return make("div", self, _lifted(other))

    def __pow__(self, other: "Term | int | Fraction") -> "Term":
        return make("pow", self, _lifted(other))

    def __repr__(self) -> str:
        from .typeset import latex

        return latex(self)


@lru_cache(maxsize=256)
def number(value: int | Fraction) -> Term:
    if value < 0:
        return -number(-value)
    whole = Term("number", (), Fraction(value.numerator), SCALAR)
    return whole if value.denominator == 1 else whole / value.denominator


def _lifted(value: Term | int | Fraction) -> Term:
    return value if isinstance(value, Term) else number(value)


def symbol(name: str, shape: Shape = SCALAR, kind: str = "real") -> Term:
    """`kind` is "real", "integer", or "function" for a function of one real that does not rise."""
    return Term("symbol", (), (name, kind), shape)


def integer(name: str) -> Term:
    return symbol(name, SCALAR, "integer")


def zero(shape: Shape) -> Term:
    return number(0) if shape == SCALAR else Term("zero", (), None, shape)


def eye(size: Size) -> Term:
    return number(1) if size == ONE else Term("eye", (), None, (size, size))


def ones(size: Size) -> Term:
    return number(1) if size == ONE else Term("ones", (), None, (size, ONE))


def total(terms: Sequence[Term], shape: Shape = SCALAR) -> Term:
    return make("add", *terms) if len(terms) > 1 else terms[0] if terms else zero(shape)


def _same(a: Size, b: Size) -> bool:
    return a == b


def make(op: str, *args: Term, data: Any = None, same: Callable[[Size, Size], bool] = _same) -> Term:
    """Apply an operation. `same` decides whether two sizes are equal, and may make them so."""
    if op in ("add", "max", "min") and len(args if op == "add" else set(args)) == 1:
        return args[0]

    def need(condition: object, problem: str) -> None:
        if not condition:
            raise ShapeError(problem, args)

    def alike(*terms: Term) -> Shape:
        first = terms[0].shape
        fits = all(same(first[0], term.shape[0]) and same(first[1], term.shape[1]) for term in terms[1:])
        need(fits, "these must have one shape")
        return first

    def scalars(*terms: Term) -> Shape:
        need(all(term.scalar for term in terms), "only a scalar can stand here")
        return SCALAR

    def indices(*terms: Term) -> None:
        need(all(map(is_whole, terms)), "an index or a limit must be a whole number")

    def square() -> Shape:
        need(same(*args[0].shape), "this needs a square matrix")
        return args[0].shape

    for position, arg in enumerate(args):
        is_formula = op in ("and", "or") or (op, position) == ("all", 3)
        need((arg.op in FORMULAS) == is_formula, "a relation cannot be part of a term")
        is_function = op in ("apply", "integral") and position == 0
        is_one = arg.op == "symbol" and arg.data[1] == "function"
        need(is_one == is_function, "a function needs its argument")
    rows, columns = args[0].shape
    shape = SCALAR
    match op, args:
        case ("add" | "hadamard", (_, _, *_)) if op == "add" or len(args) == 2:
            shape = alike(*args)
        case ("neg" | "mean", (_,)) | ("named", _):
            shape = args[0].shape
        case "mul", (x, y):
            need(x.scalar or y.scalar or same(columns, y.shape[0]), "these cannot be multiplied")
            shape = y.shape if x.scalar else x.shape if y.scalar else (rows, y.shape[1])
        case "div", (x, y):
            need(y.scalar, "only a scalar can divide")
            shape = x.shape
        case "pow", (_, y):
            need(y.scalar, "an exponent must be a scalar")
            shape, power = square(), constant(y) or Fraction(0)
            if abs(power) > MAX_POWER or power.denominator > 10**6:
                raise Unreadable(f"an exponent is above {MAX_POWER}, or has more than six decimals")
        case "transpose" | "pinv", (_,):
            shape = columns, rows
        case "kron", (_, y):
            shape = rows * y.shape[0], columns * y.shape[1]
        case "vec", (_,):
            shape = rows * columns, ONE
        case "diag", (_,):
            need(columns == ONE, "this needs a vector")
            shape = rows, rows
        case "diagonal", (_,):
            shape = square()[0], ONE
        case "block", _ if isinstance(data, int) and data > 0 and len(args) % data == 0:
            for k, part in enumerate(args):
                fits = same(part.shape[0], args[k - k % data].shape[0])
                need(fits and same(part.shape[1], args[k % data].shape[1]), "these blocks do not fit")
            heights, widths = (
                [part.shape[0] for part in args[::data]],
                [part.shape[1] for part in args[:data]],
            )
            shape = reduce(Size.__add__, heights), reduce(Size.__add__, widths)
        case ("entry", (_, _, _)) | ("sigma", (_, _)):
            indices(*args[1:])
        case "row" | "column", (_, i):
            indices(i)
            shape = (ONE, columns) if op == "row" else (rows, ONE)
        case "eigen", (_, i):
            indices(i)
            square()
        case "exp" | "log", (_,):
            shape = square()
        case "trace" | "det" | "real", (_,):
            square()
        case "inner" | "=" | "!=", (_, _):
            alike(*args)
        case "preceq" | "prec", (_, _):
            alike(*args)
            square()
        case ("max" | "min", _) | ("<=" | "<" | "apply", (_, _)) | ("integral", (_, _, _)):
            scalars(*args)
        case "binomial", (_, _):
            indices(*args)
        case _, (x,) if op in ELEMENTARY:
            (indices if op == "factorial" else scalars)(x)
        case _, (index, first, last, body) if op in FOLDS and index.op == "symbol":
            indices(index, first, last)
            need(op != "product" or same(*body.shape), "a product of matrices needs square ones")
            shape = body.shape if op in ("sum", "product") else scalars(body)
        case "gradient", (variable, body, point) if variable.op == "symbol":
            need(body.scalar and variable.data[1] == "real", "a gradient is of a scalar, in a real variable")
            shape = alike(variable, point)
        case "call", _:
            shape = args[0].shape if data.entrywise else SCALAR
        case _:
            known = op in ("and", "or", "law") or (len(args) == 1 and (op == "rank" or op == "norm"))
            need(known and (op != "norm" or data in NORMS), f"{op} does not take these arguments")
    return Term(op, args, data, shape)


def constant(term: Term) -> Fraction | None:
    """The value of a term that is plain arithmetic on numbers."""
    if term.op == "number":
        return Fraction(term.data)
    if term.free or term.op not in ("add", "neg", "mul", "div"):
        return None
    values = [value for value in map(constant, term.args) if value is not None]
    if len(values) < len(term.args) or (term.op == "div" and not values[1]):
        return None
    if term.op in ("add", "neg"):
        return sum(values, Fraction(0)) * (1 if term.op == "add" else -1)
    return values[0] * values[1] if term.op == "mul" else values[0] / values[1]


def is_whole(term: Term) -> bool:
    """Whether a term is a whole number by its form."""
    if (value := constant(term)) is not None:
        return value.denominator == 1
    if term.op == "pow":
        return is_whole(term.args[0]) and is_whole(term.args[1]) and (constant(term.args[1]) or -1) > 0
    if term.op in ("add", "neg", "mul", "max", "min", "abs", "factorial", "binomial"):
        return all(map(is_whole, term.args))
    return term.op in ("rank", "size", "sign") or (term.op == "symbol" and term.data[1] == "integer")


def size_term(size: Size) -> Term:
    parts = []
    for names, coefficient in size.parts:
        factors = [number(abs(coefficient))] * (abs(coefficient) != 1 or not names) + list(
            map(integer, names)
        )
        parts.append(reduce(Term.__mul__, factors) if coefficient > 0 else -reduce(Term.__mul__, factors))
    return total(parts)


def term_size(term: Term) -> Size | None:
    """A term as a size, if it is a polynomial of low degree in whole numbers."""
    if not is_whole(term) or term.op not in ("number", "symbol", "size", "add", "neg", "mul", "div", "pow"):
        return None
    if (value := constant(term)) is not None:
        return Size.of(int(value))
    if not term.args:
        return term.data if term.op == "size" else Size.of(term.name)
    sizes = [size for size in map(term_size, term.args) if size is not None]
    if len(sizes) < len(term.args) or (term.op == "pow" and sizes[1].value({}) > 4):
        return None
    if term.op in ("neg", "pow"):
        sizes = [Size.of(-1), sizes[0]] if term.op == "neg" else [sizes[0]] * sizes[1].value({})
    if (
        term.op != "add"
        and sum(max((len(names) for names, _ in size.parts), default=0) for size in sizes) > 4
    ):
        return None
    return reduce(Size.__add__ if term.op == "add" else Size.__mul__, sizes)


def walk(*terms: Term) -> Iterator[Term]:
    """Each subterm once, after its arguments."""
    seen: set[Term] = set()

    def visit(term: Term) -> Iterator[Term]:
        if term not in seen:
            seen.add(term)
            for arg in term.args:
                yield from visit(arg)
            yield term

    for term in terms:
        yield from visit(term)


def fresh(like: Term, *terms: Term) -> Term:
    """A symbol of the shape and kind of `like`, whose name is in none of the terms."""
    parts = list(walk(*terms))
    taken = {part.name for part in parts if part.op == "symbol"}
    taken |= {name for part in parts for size in part.shape for name in size.names}
    name = like.name
    while name in taken:
        name += "'"
    return symbol(name, like.shape, like.data[1])


def substitute(term: Term, values: Mapping[Term, Term], sizes: Mapping[str, Size] | None = None) -> Term:
    """Replace free symbols by terms, and names of sizes by sizes, all at once and without capture."""
    sizes = sizes or {}
    if term in values:
        return values[term]
    if not sizes and term.free.isdisjoint(values):
        return term
    rows, columns = shape = term.shape[0].replace(sizes), term.shape[1].replace(sizes)
    if term.op == "size" or (term.op == "symbol" and term.data[1] == "integer" and term.name in sizes):
        return size_term((term.data if term.op == "size" else Size.of(term.name)).replace(sizes))
    if not term.args:
        return {"zero": zero(shape), "eye": eye(rows), "ones": ones(rows)}.get(term.op) or Term(
            term.op, (), term.data, (rows, columns)
        )
    if not term.binds:
        return make(term.op, *(substitute(arg, values, sizes) for arg in term.args), data=term.data)
    old, body = term.args[0], term.args[term.body]
    inner = {key: value for key, value in values.items() if key is not old and key in body.free}
    new = symbol(old.name, (old.shape[0].replace(sizes), old.shape[1].replace(sizes)), old.data[1])
    incoming = [*inner.values(), *map(size_term, sizes.values())]
    if any(free.name == old.name for value in incoming for free in value.free):
        new = fresh(new, body, *incoming)
    rest = [
        substitute(arg, inner | {old: new} if position == term.body else values, sizes)
        for position, arg in enumerate(term.args)
        if position
    ]
    return make(term.op, new, *rest)


def rewritten(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply `rule` to every subterm, from the leaves up."""
    done: dict[Term, Term] = {}
    for part in walk(term):
        args = [done[arg] for arg in part.args]
        done[part] = rule(make(part.op, *args, data=part.data) if args else part)
    return done[term]
