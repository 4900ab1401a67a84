"""Meet hypotheses by construction: each symbol becomes a term in free ones, such as GGᵀ for A ⪰ 0.

A recipe need not be right. Every hypothesis is tested on what comes out.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..theory.operators import (
    Add,
    All,
    AtMost,
    Below,
    Block,
    Column,
    ConvexSet,
    DiagonalMatrix,
    Div,
    Entry,
    Equal,
    Hadamard,
    InfinityNorm,
    InnerProduct,
    Loewner,
    Max,
    Mean,
    Min,
    Mul,
    Neg,
    Norm,
    Pow,
    Prec,
    Preceq,
    PseudoInverse,
    Rank,
    Row,
    SetClass,
    Smooth,
    Spectral,
    StronglyConvex,
    Sum,
    Transpose,
    Vec,
    Zero,
    degree,
    eye,
    is_euclidean,
    ones,
    zero,
)
from ..theory.operators.entries import whole_table
from ..theory.terms import (
    ONE,
    SCALAR,
    Distribution,
    Family,
    Map,
    Proposition,
    Region,
    Shape,
    Size,
    Subset,
    Symbol,
    Term,
    integer,
    number,
    size_term,
    substitute,
    symbol,
    walk,
)
from . import specimens
from .outcomes import FiniteLaws
from .stand_ins import Jets, with_stand_ins
from .unrolling import members_of, unrolled

POINTS = Size.of(3)  # of a finite set
SPARE_POINTS = Size.of(3)  # of a finite law, beyond one for each entry


@dataclass
class Plan:
    """`free` gives each free symbol's kind: "real", or a constant that is drawn once.

    A "mask" or a "set" holds 0 and 1, a "frame" is a signed permutation, and a "corner" has one entry ±1.
    """

    free: dict[Term, str] = field(default_factory=dict)
    steps: list[tuple[Term, Term]] = field(default_factory=list)  # each symbol with its value, in order
    defined: set[Term] = field(default_factory=set)  # symbols whose value a hypothesis gives outright
    tested: list[Term] = field(default_factory=list)  # inequalities that no recipe meets
    equations: list[Term] = field(default_factory=list)  # and equations, which Newton's method may meet
    divides: bool = False  # some recipe misses the cases at which a factor is zero or negative

    def new(self, shape: Shape, kind: str = "real") -> Term:
        self.free[made := symbol(f"#{len(self.free)}", shape)] = kind
        return made

    def gram(self, size: Size, *, full: bool = False) -> Term:
        factor = self.new((size, size))
        return (
            factor * factor.T
            if full or size == ONE
            else factor * DiagonalMatrix(self.new((size, ONE), "mask")) * factor.T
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
    capped: tuple[Term, Term] | None = None  # a norm, and a bound on it
    linear: list[Term] = field(default_factory=list)  # terms that must vanish
    falls: bool = False  # each entry is at most the one before
    entrywise: bool = False  # the bounds are on each entry
    missed: list[Term] = field(default_factory=list)
    entries: All | None = None  # an equation for each of its first entries
    loose: bool = False  # nothing may be solved for by dividing
    divides: bool = False


def plan(statement: Proposition, *, loose: bool = False) -> Plan:
    """A `loose` one leaves to chance and to Newton's method each relation that it would have to divide."""
    result = Plan()
    symbols = [s for s in case_symbols(statement) if not s.whole]
    families = {s: members_of(s) for s in symbols if isinstance(s.sort, Family)}
    laws, jets = FiniteLaws([*statement.hypotheses, *statement.claims], result.new), Jets(statement)
    parts: dict[Term, list[Term]] = {**families, **laws.values, **jets.values}  # type: ignore[dict-item]
    left = list(dict.fromkeys(each for s in symbols for each in parts.get(s, [s])))
    usable = [each for each in statement.domain if each.op in (AtMost, Below, Preceq, Prec, All)]
    stated = dict.fromkeys([*statement.hypotheses, *usable, *_implied(statement.hypotheses)])
    facts = laws.unrolled(jets.unrolled(unrolled(list(stated), result.new)))
    facts = [fact for fact in with_stand_ins(facts, result.new) if fact.free & set(left)]
    for fact in list(facts):
        if blocks := _gram_blocks(fact, left, result):
            result.steps += blocks.items()
            left = [s for s in left if s not in blocks]
    first, later = result.steps, []
    while left:  # the symbol that is built last is the one that can take all the hypotheses on it
        wants = {s: _wants(s, [fact for fact in facts if s in fact.free], loose) for s in left}
        last = min(
            left[::-1],
            key=lambda s: (
                sum(1 + 3 * (f.op in (Equal, Preceq, Prec)) for f in wants[s].missed),
                not wants[s].value,
                Equal(s, wants[s].value or s) not in facts if s.numeric else True,
            ),
        )
        helpers: list[tuple[Term, Term]] = []
        if isinstance(last, Symbol) and isinstance(last.sort, Map):
            own = [fact for fact in facts if last in fact.free and fact not in wants[last].missed]
            later += [(last, specimens.recipe(last, own, result, helpers)), *helpers[::-1]]
        elif isinstance(last.sort, Region):
            later.append((last, _region(last, ConvexSet(last) in facts, result)))
        else:
            later.append((last, _recipe(last, wants[last], result)))
        result.tested += [fact for fact in wants[last].missed if fact.op is not Equal]
        result.equations += [fact for fact in wants[last].missed if fact.op is Equal]
        result.divides |= wants[last].divides
        if wants[last].value and any(
            fact.op is Equal and set(fact.args) == {last, wants[last].value} for fact in facts
        ):
            result.defined.add(last)
        left.remove(last)
        facts = [fact for fact in facts if last not in fact.free]
    result.steps = first + later[::-1]
    result.steps += [(family, Block.of([[each] for each in members])) for family, members in families.items()]
    result.steps += laws.steps + jets.steps
    return result


def _implied(hypotheses: Sequence[Term]) -> Iterator[Term]:
    """That no function is more strongly convex than it is smooth."""
    for low, high in itertools.permutations(hypotheses, 2):
        if isinstance(low, StronglyConvex) and isinstance(high, Smooth) and low.args[0] is high.args[0]:
            yield AtMost(low.args[1], high.args[1])


def case_symbols(statement: Proposition) -> list[Symbol]:
    """A law is left out if the statement needs no more of it than its mean and its covariance."""
    means = (part for part in walk(*statement.hypotheses, *statement.claims) if isinstance(part, Mean))
    needed = {symbol for mean in means if not mean.is_plain for symbol in mean.law.free}
    return [s for s in statement.symbols if s in needed or type(s.sort) is not Distribution]


def _gram_blocks(fact: Term, left: list[Term], result: Plan) -> dict[Term, Term]:
    """A positive semi-definite block matrix of symbols is the Gram matrix of one factor for each row."""
    if (
        not isinstance(fact, Loewner)
        or fact.args[0].op is not Zero
        or not isinstance(block := fact.args[1], Block)
    ):
        return {}
    width = block.width
    upper = {(k // width, k % width): part for k, part in enumerate(block.args) if k // width <= k % width}
    if len(block.args) != width**2 or len(set(upper.values()) & set(left)) < len(upper):
        return {}
    factors = [result.new((upper[k, k].shape[0], block.shape[0])) for k in range(width)]
    return {part: factors[i] * factors[j].T for (i, j), part in upper.items()}


def _isolated(x: Term, side: Term, other: Term, wants: _Wants, *, equation: bool) -> tuple[Term, bool] | None:
    """Solve `side` ~ `other` for x, if x stands in it once. The flag says that the direction turned."""
    turned = divides = False
    while side is not x:
        holding = [k for k, arg in enumerate(side.args) if x in arg.free]
        if len(holding) != 1:
            return None
        inside, rest = side.args[holding[0]], [arg for k, arg in enumerate(side.args) if k != holding[0]]
        divides |= (
            side.op in (Mul, Div)
            and bool(rest[0].free)
            and not (equation and holding == [0] and side.op is Div)
        )
        if divides and wants.loose:
            return None
        if side.op is Add:
            other = Add(other, *(-arg for arg in rest))
        elif side.op in (Neg, Transpose):
            other, turned = side.rebuilt(other), turned != (side.op is Neg)
        elif side.op is Mul and rest[0].scalar:
            other, turned = other / rest[0], turned != (rest[0].op is Neg)
        elif side.op is Div and holding == [0]:
            other = other * rest[0]
        elif side.op is Div and side.scalar and equation:
            other = rest[0] / other
        else:
            return None
        side = inside
    wants.divides |= divides
    return other, turned


def _wants(x: Term, facts: list[Term], loose: bool) -> _Wants:
    wants = _Wants(loose=loose, shape="binary" if isinstance(x.sort, Subset) else "")
    if isinstance(x.sort, Map):
        wants.missed = [fact for fact in facts if not specimens.is_met(x, fact)]
    if isinstance(x.sort, Region):
        wants.missed = [fact for fact in facts if not isinstance(fact, SetClass)]
    for fact in facts if x.numeric else ():
        is_taken = _take_equation(x, fact, wants) if fact.op is Equal else _take_bound(x, fact, wants)
        if not (is_taken or _take_entries(x, fact, wants) or _take_order(x, fact, wants)):
            wants.missed.append(fact)
    if (
        wants.value
        or wants.shape
        or wants.falls
        or any(bound.free for bound in (wants.lower, wants.upper) if bound)
    ):  # no freedom is left
        wants.missed += [Equal(residual, zero(residual.shape)) for residual in wants.linear]
    if wants.capped and (wants.value or wants.shape or wants.linear or wants.length):
        wants.missed.append(AtMost(*wants.capped))
    return wants


def _take_equation(x: Term, fact: Term, wants: _Wants) -> bool:
    for side, other in (fact.args, fact.args[::-1]):
        alone = x not in other.free
        solved = _isolated(x, side, other, wants, equation=True) if alone else None
        if solved and not wants.value:
            wants.value = solved[0]
        elif (side, other) in ((x, x.T), (x.T, -x), (x, -x.T)) or (
            x.shape[0] == x.shape[1] and side is x + x.T and other.op is Zero
        ):
            wants.symmetry = 1 if other is x.T else -1
        elif other is eye(other.shape[0]) and side.op is Mul and set(side.args) == {x, x.T}:
            wants.shape = wants.shape or ("rows" if side.args[0] is x else "columns")
        elif other is x and side.args in ((x, x), (x, number(2))) and side.op in (Mul, Pow, Hadamard):
            wants.shape = "binary" if side.op is Hadamard or x.scalar else "projection"
        elif alone and side is Rank(x):
            wants.rank = other
        elif (
            alone
            and is_euclidean(
                norm := side.args[0] if side.op is Pow and side.args[1].constant() == 2 else side
            )
            and norm.args == (x,)
        ):
            wants.length = other if norm is side else other ** (number(1) / 2)
        elif degree(side - other, x) == 1 and not wants.loose:
            wants.divides |= x.scalar and len((side - other).free) > 1
            wants.linear.append(side - other)
            wants.scaled = (side, other) if alone and side.scalar else wants.scaled
        elif alone and isinstance(side, Norm | Spectral) and side.args[0] is x:
            wants.scaled = side, other
        else:
            continue
        return True
    return False


def _take_entries(x: Term, fact: Term, wants: _Wants) -> bool:
    """x_i = … for each i from 1 to some last one, or X_ij = … for all i and j."""
    if (
        (table := whole_table(fact))
        and table.args[0] is x
        and x not in table.args[1].free
        and not wants.value
    ):
        wants.value = table.args[1]
        return True
    if not isinstance(fact, All) or fact.first is not number(1) or fact.body.op is not Equal or wants.entries:
        return False
    entry, value = fact.body.args
    if x.shape[1] != ONE or x.scalar or entry is not Entry(x, fact.variable, number(1)) or x in value.free:
        return False
    wants.entries = fact
    return True


def _take_order(x: Term, fact: Term, wants: _Wants) -> bool:
    """x_{i+1} ≤ x_i for all i."""
    if not isinstance(fact, All) or x.shape[1] != ONE or x.scalar:
        return False
    is_falling = fact.body is AtMost(*(Entry(x, i, number(1)) for i in (fact.variable + 1, fact.variable)))
    wants.falls |= is_falling
    return is_falling


def _take_bound(x: Term, fact: Term, wants: _Wants) -> bool:
    target, indices = x, set()
    while isinstance(fact, All):
        if fact.first is not number(1) or fact.last.as_size() not in x.shape:
            return False  # it says nothing of the other entries
        indices.add(fact.variable)
        fact = fact.body
    if fact.op not in (AtMost, Below, Preceq, Prec):
        return False
    if indices:
        target = next((side for side in fact.args if side.op is Entry and side.args[0] is x), x)
        places = [place for place in target.args[1:] if place is not number(1)]
        if target is not x and (
            set(places) != indices or len(places) != 2 - x.shape.count(ONE) or len(set(places)) < len(places)
        ):
            return False
    for (side, other), is_upper in ((fact.args, True), (fact.args[::-1], False)):
        if x in other.free or other.free & indices:
            continue
        if side is Rank(x) and is_upper:
            wants.rank = other - 1 if fact.op is Below else other
            return True
        norm, is_squared = (
            (side.args[0], True) if side.op is Pow and side.args[1].constant() == 2 else (side, False)
        )
        if isinstance(norm, Norm) and norm.args[0] is x and is_upper and not (wants.capped or wants.loose):
            wants.capped = norm, other ** (number(1) / 2) if is_squared else other
            return True
        solved = (other, False) if side is target else _isolated(x, side, other, wants, equation=False)
        name = "upper" if solved and is_upper != solved[1] else "lower"
        held = getattr(wants, name)
        if solved and not solved[0].free & indices and (held is None or not held.free or solved[0].scalar):
            joined = held is not None and solved[0].scalar and held.scalar
            setattr(
                wants,
                name,
                (Min if name == "upper" else Max)(held, solved[0]) if joined else solved[0],
            )
            wants.strict |= fact.op is Prec
            wants.entrywise |= target is not x
            return True
    return False


def _recipe(x: Term, wants: _Wants, result: Plan) -> Term:
    rows, columns = x.shape
    if isinstance(x.sort, Distribution):
        return _standard_law(rows, result)
    if wants.value:
        return wants.value
    if wants.entries:
        return _with_entries(x, wants.entries, result.new(x.shape))
    if wants.shape == "binary":
        return result.new(x.shape, "set" if isinstance(x.sort, Subset) else "mask")
    if wants.shape in ("columns", "rows"):
        return (
            _orthonormal(x.shape, result)
            if wants.shape == "columns"
            else _orthonormal((columns, rows), result).T
        )
    if wants.shape == "projection":
        image = result.new(x.shape) * DiagonalMatrix(result.new((rows, ONE), "mask"))
        onto = image * PseudoInverse(image)
        return (
            onto if wants.symmetry or wants.lower else onto + onto * result.new(x.shape) * (eye(rows) - onto)
        )
    if wants.falls:
        return _falling(rows, wants.lower or result.new(SCALAR), result)
    value = _bounded(x, wants, result) if wants.lower or wants.upper else None
    if value is None and wants.length:
        corner, mirror = result.new(x.shape, "corner"), result.new(x.shape)
        return wants.length * (
            corner - number(2) * InnerProduct(mirror, corner) / InnerProduct(mirror, mirror) * mirror
        )
    if value is None and wants.rank and (inner := wants.rank.as_size()) and inner.parts:
        factor = result.new((rows, inner)) * DiagonalMatrix(result.new((inner, ONE), "mask"))
        value = factor * (
            DiagonalMatrix(result.new((inner, ONE))) * factor.T
            if wants.symmetry
            else result.new((inner, columns))
        )
    if value is None and wants.linear:
        symmetry = [x - x.T * wants.symmetry] if wants.symmetry else []
        return _projected(x, [*wants.linear, *symmetry], result.new(x.shape))
    if value is None:
        value = result.new(x.shape)
        value = value + value.T * wants.symmetry if wants.symmetry else value
    if wants.capped and not wants.scaled:
        norm, bound = substitute(wants.capped[0], {x: value}), wants.capped[1]
        return value * Min(number(1), bound / Max(norm, number(1) / 10**30))
    if wants.scaled:
        return value * wants.scaled[1] / substitute(wants.scaled[0], {x: value})
    return value


def _orthonormal(tall: Shape, result: Plan) -> Term:
    """Columns of the identity, turned by Cayley's transform, which keeps them rational."""
    turn, unit = result.new((tall[0], tall[0])), eye(tall[0])
    return (unit - turn + turn.T) * (unit + turn - turn.T) ** -1 * result.new(tall, "frame")


def _falling(size: Size, least: Term, result: Plan) -> Term:
    i, j, drops = integer("#i"), integer("#j"), result.new((size, ONE))
    above = Sum.over(j, i, size_term(size), Entry(drops, j, number(1)) ** 2)
    return Sum.over(i, number(1), size_term(size), (least + above) * Column(eye(size), i))


def _region(region: Term, is_convex: bool, result: Plan) -> Term:
    """A turned box, some of whose edges may have no length, or else a few points."""
    size = region.shape[0] * region.shape[1]
    if not is_convex:
        return result.new((POINTS, size))
    low, edges = result.new((size, ONE)), result.new((size, ONE))
    turn = number(1) if size == ONE else _orthonormal((size, size), result)
    return Block.of([[turn, low, low + Hadamard(edges, edges)]])


def _standard_law(size: Size, result: Plan) -> Term:
    """Every finite law with the mean 0 and the covariance I has probabilities q_k0² and values q_k / q_k0,
    for a matrix Q with orthonormal columns."""
    frame = _orthonormal((size + SPARE_POINTS, size + ONE), result)
    first, others = Column(frame, number(1)), frame * Block.of([[zero((ONE, size))], [eye(size)]])
    return Block.of([[Hadamard(first, first), DiagonalMatrix(first) ** -1 * others]])


def _with_entries(x: Term, equations: All, start: Term) -> Term:
    i = equations.variable
    change = (equations.body.args[1] - Entry(start, i, number(1))) * Column(eye(x.shape[0]), i)
    return start + Sum.over(i, equations.first, equations.last, change)


def _bounded(x: Term, wants: _Wants, result: Plan) -> Term:
    (rows, columns), lower, upper = x.shape, wants.lower, wants.upper
    if wants.entrywise or x.scalar:
        a, everywhere = result.new(x.shape), ones(rows) * ones(columns).T
        step: Term = Hadamard(a, a)
        if lower and upper and x.scalar:
            return lower + (upper - lower) * step / (step + result.new(x.shape) ** 2)
        if lower and upper:
            step = (upper - lower) * step / (InfinityNorm(Vec(step)) + result.new((ONE, ONE)) ** 2)
        return lower * everywhere + step if lower else upper * everywhere - step  # type: ignore[operator]
    if wants.rank and (inner := wants.rank.as_size()) and inner.parts:
        step = (factor := result.new((rows, inner))) * factor.T
    else:
        step = result.gram(rows, full=wants.strict)
    if lower and upper:  # a parallel sum lies below both its parts
        room = upper - lower
        return upper - room * PseudoInverse(room + step) * room
    return lower + step if lower else upper - step  # type: ignore[operator]


def _projected(x: Term, residuals: list[Term], start: Term) -> Term:
    """The solution of linear equations that is nearest to `start`."""
    i, j, (rows, columns) = integer("#i"), integer("#j"), x.shape
    unit = Column(eye(rows), i) * Row(eye(columns), j)

    def residual(at: Term) -> Term:
        return Block.of([[Vec(substitute(each, {x: at}))] for each in residuals])

    def summed(body: Term) -> Term:
        return Sum.over(i, number(1), size_term(rows), Sum.over(j, number(1), size_term(columns), body))

    matrix = summed((residual(unit) - residual(zero(x.shape))) * Vec(unit).T)
    return start - summed(InnerProduct(PseudoInverse(matrix) * residual(start), Vec(unit)) * unit)
