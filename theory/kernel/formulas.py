"""The formulas that the rules conclude or ask for. The search for a proof builds them in the same way."""

from collections.abc import Callable, Mapping, Sequence

from ..operators import (
    Abs,
    Add,
    All,
    Area,
    AtMost,
    Div,
    Eigenvalue,
    Equal,
    Every,
    Exp,
    Extreme,
    Eye,
    Fold,
    Largest,
    Layers,
    Least,
    Log,
    Mean,
    Mul,
    Neg,
    Onward,
    Optimum,
    OverReals,
    Pow,
    Prod,
    SpectralNorm,
    Sum,
    Trace,
    Zero,
    eye,
    positive,
    total,
    zero,
)
from ..operators.calculus import differential
from ..operators.convexity import convex_premises, convexity, summands
from ..terms import (
    SCALAR,
    Proposition,
    Real,
    Size,
    Sort,
    Symbol,
    Term,
    conditions,
    fresh,
    integer,
    number,
    size_term,
    substitute,
)
from .polynomials import Refused


def need(condition: object, problem: str, *terms: Term) -> None:
    if not condition:
        raise Refused(problem.format(*terms) if terms else problem)


def fits(value: Term, sort: Sort) -> bool:
    return value.sort == sort or (value.numeric and isinstance(sort, Real) and value.shape == sort.shape)


def limits(formula: All | Onward | Every, *values: Term) -> list[Term]:
    """That some values are among those for which a formula holds."""
    if isinstance(formula, Every):
        return formula.premises_at(*values)
    (value,) = values
    return [
        AtMost(formula.first, value),
        *([AtMost(value, formula.last)] if isinstance(formula, All) else []),
    ]


def need_values(binder: All | Onward | OverReals, values: Sequence[Term]) -> None:
    variables = binder.variables if isinstance(binder, OverReals) else [binder.variable]
    need(len(values) == len(variables), "each bound symbol takes one value")
    need(all(fits(v, s.sort) for v, s in zip(values, variables, strict=True)), "a value does not fit")


def peeled(fold: Sum | Prod | Layers, *, empty: bool) -> Term:
    if empty:
        return Equal(fold, zero(fold.shape) if isinstance(fold, Sum) else eye(fold.shape[0]))
    earlier, final = fold.rebuilt(fold.first, fold.last - 1, fold.function), fold.body_at(fold.last)
    if isinstance(fold, Layers):
        return Equal(fold, Mul(final, earlier))
    return Equal(fold, Add(earlier, final) if isinstance(fold, Sum) else Mul(earlier, final))


def extremes(fold: Term, bound: Term | None = None) -> All | Every:
    """That all values are below a bound, or else below the largest one; likewise above the least."""
    if isinstance(fold, Optimum):
        return fold.bounded_by(bound or fold)
    if not isinstance(fold, Extreme):
        raise Refused("it is not a largest or least value")
    index = fresh(fold.variable, *fold.free, *(bound.free if bound else ()))
    value, limit = fold.body_at(index), bound or fold
    each = AtMost(value, limit) if isinstance(fold, Largest) else AtMost(limit, value)
    return All.over(index, fold.first, fold.last, each)


def pointwise(average: Term) -> tuple[Term, Term]:
    """That the body of a mean or an integral is not negative, and that its value is not."""
    if not isinstance(average, Mean | Area):
        raise Refused("it is not a mean or an integral")
    return average.throughout(positive(average.body)), positive(average)


def vanishing(average: Term) -> tuple[Term, Term]:
    """As `pointwise`, for a body that is zero."""
    if not isinstance(average, Mean | Area):
        raise Refused("it is not a mean or an integral")
    return average.throughout(Equal(average.body, zero(average.shape))), Equal(average, zero(average.shape))


def by_primitive(area: Term, primitive: Term) -> tuple[list[Term], Term]:
    """What makes a term in the integral's own variable its primitive, and the value that this gives it."""
    if not isinstance(area, Area) or not primitive.numeric or primitive.shape != area.shape:
        raise Refused("it is no primitive of an integral")
    direction, change, needs = differential(primitive, area.variable, area)
    slope = Equal(substitute(change, {direction: number(1)}), area.body)
    first, last = (substitute(primitive, {area.variable: end}) for end in area.args[:2])
    return list(map(area.throughout, [*conditions(primitive), *needs, slope])), Equal(area, last - first)


def first_order(least: Term, rough: Sequence[int]) -> tuple[list[Term], Term]:
    """Where w minimizes k + s over a convex set, and k is convex: k(w) ≤ k(u) + ds(w)[u − w] on that set.

    `rough` has the positions of the summands that make up k. The first result is what all this needs.
    """
    if not isinstance(least, Every) or (w := least.minimizer) is None:
        raise Refused("it names no minimizer")
    (u,) = least.renamed(*least.free)
    parts = summands(least.body_at(u).args[1])
    convex, smooth = (
        total([p for k, p in enumerate(parts) if (k in rough) == side]) for side in (True, False)
    )
    of_term, of_set = convexity(convex, u), convex_premises(least.premises_at(u), u)
    if of_term is None or of_set is None:
        raise Refused("its form does not show that it is convex")
    direction, change, needs = differential(smooth, u, least)
    bound = AtMost(substitute(convex, {u: w}), convex + substitute(change, {u: w, direction: u - w}))
    at_point = [*least.premises_at(w), *(substitute(each, {u: w}) for each in (*conditions(smooth), *needs))]
    return [least, *of_term, *of_set, *at_point], Every.over([u], least.premises_at(u), bound)


def spectral_equation(matrix: Term, hole: Term, function: Term, measure: str) -> Term:
    is_hole = isinstance(hole, Symbol) and hole.shape == matrix.shape == function.shape != SCALAR
    need(is_hole, "the hole does not fit")
    index, size = fresh(integer("i"), matrix, function), size_term(matrix.shape[0])
    value = _at_eigenvalue(function, hole, Eigenvalue(matrix, index))
    whole = substitute(function, {hole: matrix})
    measures: dict[str, tuple[Term, type[Fold], Term]] = {
        "sum": (Trace(whole), Sum, value),
        "largest": (Eigenvalue(whole, number(1)), Largest, value),
        "least": (Eigenvalue(whole, size), Least, value),
        "norm": (SpectralNorm(whole), Largest, Abs(value)),
    }
    need(measure in measures, "no such measure")
    left, fold, body = measures[measure]
    return Equal(left, fold.over(index, number(1), size, body))


def _at_eigenvalue(function: Term, hole: Term, value: Term) -> Term:
    """A function of one matrix, as a function of one of its eigenvalues."""
    if function.scalar:
        need(hole not in function.free, "a scalar in it depends on the hole")
        return function
    if function is hole:
        return value
    if function.op in (Eye, Zero):
        return number(1 if function.op is Eye else 0)
    are_alike = all(arg.scalar or arg.shape == hole.shape for arg in function.args)
    need(
        are_alike and function.op in (Add, Neg, Mul, Div, Pow, Exp, Log), "it is not a function of the matrix"
    )
    return function.rebuilt(*(_at_eigenvalue(arg, hole, value) for arg in function.args))


def sum_of_squares(parts: Sequence[tuple[Term, Term, Term]], like: Term) -> Term:
    terms = []
    for weight, q, middle in parts:
        square = q.T * q if middle is eye(middle.shape[0]) else q.T * middle * q
        square = Trace(square) if like.scalar and not square.scalar else square
        terms.append(square if weight is number(1) else weight * square)
    return total(terms, like.shape)


def instantiation(
    lemma: Proposition, values: Mapping[str, Term], sizes: Mapping[str, Size]
) -> Callable[[Term], Term]:
    """Puts a size for each of a lemma's sizes, and a term of its sort for each other symbol."""
    others = [s for s in lemma.symbols if s.name not in lemma.size_names]
    need(
        set(sizes) == lemma.size_names and set(values) == {s.name for s in others}, "a symbol lacks its value"
    )
    for s in others:
        need(fits(values[s.name], s.sort.resized(sizes)), "{} cannot be {}", values[s.name], s)
    chosen = {s: values[s.name] for s in others}
    return lambda term: substitute(term, chosen, sizes)
