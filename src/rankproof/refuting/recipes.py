"""Meet hypotheses by construction: each symbol becomes a term in free ones, such as GGᵀ for A ⪰ 0.

A recipe need not be right. Every hypothesis is tested on what comes out.
"""

from dataclasses import dataclass, field

from ..theory.language import Statement
from ..theory.language.calculus import is_euclidean
from ..theory.language.laws import degree
from ..theory.language.sizes import ONE, Shape, Size
from ..theory.language.terms import (
    Term,
    constant,
    eye,
    integer,
    make,
    number,
    ones,
    size_term,
    substitute,
    symbol,
    term_size,
    zero,
)

STAIRS = Size.of(5)


@dataclass
class Plan:
    """`free` gives each free symbol's kind: "real", or a constant that is drawn once.

    A "mask" holds 0 and 1, a "frame" is a signed permutation, and a "corner" has a single entry ±1.
    """

    free: dict[Term, str] = field(default_factory=dict)
    steps: list[tuple[Term, Term]] = field(default_factory=list)  # each symbol with its value, in order
    defined: set[Term] = field(default_factory=set)  # symbols whose value a hypothesis gives outright
    tested: list[Term] = field(default_factory=list)  # inequalities that no recipe meets

    def new(self, shape: Shape, kind: str = "real") -> Term:
        self.free[made := symbol(f"#{len(self.free)}", shape)] = kind
        return made

    def gram(self, size: Size, *, full: bool = False) -> Term:
        factor = self.new((size, size))
        return (
            factor * factor.T
            if full or size == ONE
            else factor * make("diag", self.new((size, ONE), "mask")) * factor.T
        )


@dataclass
class _Wants:
    """What the hypotheses ask of one symbol, in terms of the symbols before it."""

    value: Term | None = None
    symmetry: int = 0  # 1 symmetric, −1 skew
    lower: Term | None = None
    upper: Term | None = None
    strict: bool = False
    rank: Term | None = None
    shape: str = ""  # "columns" or "rows" that are orthonormal, "projection", "binary"
    length: Term | None = None
    scaled: tuple[Term, Term] | None = None  # a function of degree one, and its value
    linear: list[Term] = field(default_factory=list)  # terms that must vanish
    entrywise: bool = False  # the bounds are on each entry
    missed: list[Term] = field(default_factory=list)


def plan(statement: Statement) -> Plan:
    result = Plan()
    left = [s for s in statement.symbols if s.data[1] != "integer"]
    usable = [each for each in statement.domain if each.op in ("<=", "<", "preceq", "prec", "all")]
    facts = [fact for fact in dict.fromkeys([*statement.hypotheses, *usable]) if fact.free & set(left)]
    for fact in list(facts):
        if blocks := _gram_blocks(fact, left, result):
            result.steps += blocks.items()
            left = [s for s in left if s not in blocks]
    first, later = result.steps, []
    while left:  # the symbol that is built last is the one that can take all the hypotheses on it
        wants = {s: _wants(s, [fact for fact in facts if s in fact.free]) for s in left}
        last = min(
            left[::-1],
            key=lambda s: (
                sum(1 + 3 * (f.op in ("=", "preceq", "prec")) for f in wants[s].missed),
                not wants[s].value,
            ),
        )
        later.append((last, _recipe(last, wants[last], result)))
        result.tested += [fact for fact in wants[last].missed if fact.op != "="]
        if wants[last].value and any(
            fact.op == "=" and set(fact.args) == {last, wants[last].value} for fact in facts
        ):
            result.defined.add(last)
        left.remove(last)
        facts = [fact for fact in facts if last not in fact.free]
    result.steps = first + later[::-1]
    return result


def _gram_blocks(fact: Term, left: list[Term], result: Plan) -> dict[Term, Term]:
    """A positive semi-definite block matrix of symbols is the Gram matrix of one factor for each row."""
    if (
        fact.op not in ("preceq", "prec")
        or fact.args[0].op != "zero"
        or (block := fact.args[1]).op != "block"
    ):
        return {}
    width = block.data
    upper = {(k // width, k % width): part for k, part in enumerate(block.args) if k // width <= k % width}
    if len(block.args) != width**2 or len(set(upper.values()) & set(left)) < len(upper):
        return {}
    factors = [result.new((upper[k, k].shape[0], block.shape[0])) for k in range(width)]
    return {part: factors[i] * factors[j].T for (i, j), part in upper.items()}


def _isolated(x: Term, side: Term, other: Term, *, equation: bool) -> tuple[Term, bool] | None:
    """Solve `side` ~ `other` for x, if x stands in it once. The flag says that the direction turned."""
    turned = False
    while side is not x:
        holding = [k for k, arg in enumerate(side.args) if x in arg.free]
        if len(holding) != 1:
            return None
        inside, rest = side.args[holding[0]], [arg for k, arg in enumerate(side.args) if k != holding[0]]
        if side.op == "add":
            other = make("add", other, *(-arg for arg in rest))
        elif side.op in ("neg", "transpose"):
            other, turned = make(side.op, other), turned != (side.op == "neg")
        elif side.op == "mul" and rest[0].scalar:
            other, turned = other / rest[0], turned != (rest[0].op == "neg")
        elif side.op == "div" and holding == [0]:
            other = other * rest[0]
        elif side.op == "div" and side.scalar and equation:
            other = rest[0] / other
        else:
            return None
        side = inside
    return other, turned


def _wants(x: Term, facts: list[Term]) -> _Wants:
    wants = _Wants()
    for fact in facts:
        if not (_take_equation(x, fact, wants) if fact.op == "=" else _take_bound(x, fact, wants)):
            wants.missed.append(fact)
    if wants.value or any(bound.free for bound in (wants.lower, wants.upper) if bound):  # no freedom is left
        wants.missed += [make("=", residual, zero(residual.shape)) for residual in wants.linear]
    return wants


def _take_equation(x: Term, fact: Term, wants: _Wants) -> bool:
    for side, other in (fact.args, fact.args[::-1]):
        alone = x not in other.free
        solved = _isolated(x, side, other, equation=True) if alone else None
        if solved and not wants.value:
            wants.value = solved[0]
        elif (side, other) in ((x, x.T), (x.T, -x), (x, -x.T)) or (
            x.shape[0] == x.shape[1] and side is x + x.T and other.op == "zero"
        ):
            wants.symmetry = 1 if other is x.T else -1
        elif other is eye(other.shape[0]) and side.op == "mul" and set(side.args) == {x, x.T}:
            wants.shape = wants.shape or ("rows" if side.args[0] is x else "columns")
        elif other is x and side.args in ((x, x), (x, number(2))) and side.op in ("mul", "pow", "hadamard"):
            wants.shape = "binary" if side.op == "hadamard" or x.scalar else "projection"
        elif alone and side is make("rank", x):
            wants.rank = other
        elif (
            alone
            and is_euclidean(
                norm := side.args[0] if side.op == "pow" and constant(side.args[1]) == 2 else side
            )
            and norm.args == (x,)
        ):
            wants.length = other if norm is side else other ** (number(1) / 2)
        elif degree(side - other, x) == 1:
            wants.linear.append(side - other)
            wants.scaled = (side, other) if alone and side.scalar else wants.scaled
        elif alone and side.op in ("norm", "sigma", "eigen") and side.args[0] is x:
            wants.scaled = side, other
        else:
            continue
        return True
    return False


def _take_bound(x: Term, fact: Term, wants: _Wants) -> bool:
    target, indices = x, set()
    while fact.op == "all":
        if fact.args[1] is not number(1) or term_size(fact.args[2]) not in x.shape:
            return False  # it says nothing of the other entries
        indices.add(fact.args[0])
        fact = fact.args[3]
    if fact.op not in ("<=", "<", "preceq", "prec"):
        return False
    if indices:
        target = next((side for side in fact.args if side.op == "entry" and side.args[0] is x), x)
        places = [place for place in target.args[1:] if place is not number(1)]
        if target is not x and (
            set(places) != indices or len(places) != 2 - x.shape.count(ONE) or len(set(places)) < len(places)
        ):
            return False
    for (side, other), is_upper in ((fact.args, True), (fact.args[::-1], False)):
        if x in other.free or other.free & indices:
            continue
        if side is make("rank", x) and is_upper:
            wants.rank = other - 1 if fact.op == "<" else other
            return True
        solved = (other, False) if side is target else _isolated(x, side, other, equation=False)
        name = "upper" if solved and is_upper != solved[1] else "lower"
        held = getattr(wants, name)
        if solved and not solved[0].free & indices and (held is None or not held.free or solved[0].scalar):
            joined = held is not None and solved[0].scalar and held.scalar
            setattr(
                wants,
                name,
                make("min" if name == "upper" else "max", held, solved[0]) if joined else solved[0],
            )
            wants.strict |= fact.op == "prec"
            wants.entrywise |= target is not x
            return True
    return False


def _recipe(x: Term, wants: _Wants, result: Plan) -> Term:
    rows, columns = x.shape
    if x.data[1] == "function":
        start, places, drops = result.new((ONE, ONE)), result.new((STAIRS, ONE)), result.new((STAIRS, ONE))
        return make("block", start, number(0), places, make("hadamard", drops, drops), data=2)
    if wants.value:
        return wants.value
    if wants.shape == "binary":
        return result.new(x.shape, "mask")
    if wants.shape in ("columns", "rows"):
        tall = x.shape if wants.shape == "columns" else (columns, rows)
        turn = result.new((tall[0], tall[0]))
        cayley = (
            (eye(tall[0]) - turn + turn.T) * (eye(tall[0]) + turn - turn.T) ** -1 * result.new(tall, "frame")
        )
        return cayley if wants.shape == "columns" else cayley.T
    if wants.shape == "projection":
        image = result.new(x.shape) * make("diag", result.new((rows, ONE), "mask"))
        onto = image * make("pinv", image)
        return (
            onto if wants.symmetry or wants.lower else onto + onto * result.new(x.shape) * (eye(rows) - onto)
        )
    value = _bounded(x, wants, result) if wants.lower or wants.upper else None
    if value is None and wants.length:
        corner, mirror = result.new(x.shape, "corner"), result.new(x.shape)
        return wants.length * (
            corner - number(2) * make("inner", mirror, corner) / make("inner", mirror, mirror) * mirror
        )
    if value is None and wants.rank and (inner := term_size(wants.rank)) and inner.parts:
        factor = result.new((rows, inner)) * make("diag", result.new((inner, ONE), "mask"))
        value = factor * (
            make("diag", result.new((inner, ONE))) * factor.T
            if wants.symmetry
            else result.new((inner, columns))
        )
    if value is None and wants.linear:
        symmetry = [x - x.T * wants.symmetry] if wants.symmetry else []
        return _projected(x, [*wants.linear, *symmetry], result.new(x.shape))
    if value is None:
        value = result.new(x.shape)
        value = value + value.T * wants.symmetry if wants.symmetry else value
    if wants.scaled:
        return value * wants.scaled[1] / substitute(wants.scaled[0], {x: value})
    return value


def _bounded(x: Term, wants: _Wants, result: Plan) -> Term:
    (rows, columns), lower, upper = x.shape, wants.lower, wants.upper
    if wants.entrywise or x.scalar:
        a, everywhere = result.new(x.shape), ones(rows) * ones(columns).T
        step = make("hadamard", a, a)
        if lower and upper and x.scalar:
            return lower + (upper - lower) * step / (step + result.new(x.shape) ** 2)
        if lower and upper:
            step = (
                (upper - lower)
                * step
                / (make("norm", make("vec", step), data="inf") + result.new((ONE, ONE)) ** 2)
            )
        return lower * everywhere + step if lower else upper * everywhere - step  # type: ignore[operator]
    if wants.rank and (inner := term_size(wants.rank)) and inner.parts:
        step = (factor := result.new((rows, inner))) * factor.T
    else:
        step = result.gram(rows, full=wants.strict)
    if lower and upper:  # a parallel sum lies below both its parts
        room = upper - lower
        return upper - room * make("pinv", room + step) * room
    return lower + step if lower else upper - step  # type: ignore[operator]


def _projected(x: Term, residuals: list[Term], start: Term) -> Term:
    """The solution of linear equations that is nearest to `start`."""
    i, j, (rows, columns) = integer("#i"), integer("#j"), x.shape
    unit = make("column", eye(rows), i) * make("row", eye(columns), j)

    def residual(at: Term) -> Term:
        return make("block", *(make("vec", substitute(each, {x: at})) for each in residuals), data=1)

    def summed(body: Term) -> Term:
        return make("sum", i, number(1), size_term(rows), make("sum", j, number(1), size_term(columns), body))

    matrix = summed((residual(unit) - residual(zero(x.shape))) * make("vec", unit).T)
    return start - summed(make("inner", make("pinv", matrix) * residual(start), make("vec", unit)) * unit)
