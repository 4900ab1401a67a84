"""The formulas that the rules conclude or ask for. The search for a proof builds them in the same way."""

from collections.abc import Callable, Mapping, Sequence

from ..operators import (
    Abs,
    Add,
    All,
    AtMost,
    Div,
    Eigenvalue,
    Equal,
    Exp,
    Extreme,
    Eye,
    Fold,
    Largest,
    Layers,
    Least,
    Log,
    Mul,
    Neg,
    Onward,
    Pow,
    Prod,
    SpectralNorm,
    Sum,
    Trace,
    Unbounded,
    Zero,
    eye,
    total,
    zero,
)
from ..terms import (
    REAL,
    SCALAR,
    Proposition,
    Size,
    Sort,
    Symbol,
    Term,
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
    return value.sort == sort or (value.whole and sort == REAL)


def limits(formula: All | Unbounded, value: Term) -> list[Term]:
    """That a value is among those for which a formula holds."""
    if isinstance(formula, All):
        return [AtMost(formula.first, value), AtMost(value, formula.last)]
    return [AtMost(formula.first, value)] if isinstance(formula, Onward) else []


def peeled(fold: Sum | Prod | Layers, *, empty: bool) -> Term:
    if empty:
        return Equal(fold, zero(fold.shape) if isinstance(fold, Sum) else eye(fold.shape[0]))
    earlier, final = fold.rebuilt(fold.first, fold.last - 1, fold.function), fold.body_at(fold.last)
    if isinstance(fold, Layers):
        return Equal(fold, Mul(final, earlier))
    return Equal(fold, Add(earlier, final) if isinstance(fold, Sum) else Mul(earlier, final))


def extremes(fold: Term, bound: Term | None = None) -> All:
    """That all values are below a bound, or else below the largest one; likewise above the least."""
    if not isinstance(fold, Extreme):
        raise Refused("it is not a largest or least value")
    index = fresh(fold.variable, *fold.free, *(bound.free if bound else ()))
    value, limit = fold.body_at(index), bound or fold
    each = AtMost(value, limit) if isinstance(fold, Largest) else AtMost(limit, value)
    return All.over(index, fold.first, fold.last, each)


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
