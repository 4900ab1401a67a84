"""What the form of a step says of its symbols, besides their assumptions. Trusted code."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import sympy as sp
from sympy.concrete.expr_with_limits import ExprWithLimits
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from .symbols import GaussianMask, Mask

ORDERS = (sp.Lt, sp.Le, sp.Gt, sp.Ge)


@dataclass(frozen=True)
class Numbers:
    """Of the free symbols. A bound one of the same name has no say."""

    sizes: set[sp.Symbol]  # whole numbers that are at least 1, though they were declared with no sign
    whole: set[sp.Symbol]
    real: set[sp.Symbol]
    over_reals: bool  # whatever was not declared complex is real
    continued: dict[sp.Symbol, sp.Rational]  # above its number, what each has under a root is positive
    has_entries: bool  # it names an entry of a matrix by numbers, or lists the entries of one

    @staticmethod
    def of(claimed: sp.Basic, given: Sequence[sp.Basic], *, over_reals: bool) -> "Numbers":
        step = sp.Tuple(claimed, *given)
        shapes, limits, places, real = (set[sp.Symbol]() for _ in range(4))
        for part, bound in _parts(step, frozenset()):
            if isinstance(part, sp.MatrixExpr):
                shapes |= _counts(*part.shape) - bound
            elif isinstance(part, MatrixElement):
                places |= {index.as_coeff_Add()[1] for index in part.indices} & _counts(*part.indices) - bound
            elif isinstance(part, sp.Sum | sp.Product):
                for position, (_, *ends) in enumerate(part.limits):
                    limits |= _counts(*ends) - bound - set(part.variables[position + 1 :])
            elif isinstance(part, sp.Indexed):
                real |= _counts(*part.indices) - bound
            if isinstance(part, Mask | GaussianMask) and part.parameter.is_Symbol:
                real |= {part.parameter} - bound
        for hypothesis in (part for each in given for part in sp.And.make_args(each)):
            real.update(_ordered(hypothesis))
        tests = sp.Tuple(*(pair.cond for cases in step.atoms(sp.Piecewise) for pair in cases.args))
        sizes = shapes | (limits - _bounded_below(sp.Tuple(tests, *given)))
        whole = shapes | limits | places
        constrained = whole | real | sp.Tuple(tests, *given).free_symbols
        return Numbers(
            sizes={size for size in sizes if size.is_nonnegative is None and not size.is_nonpositive},
            whole=whole,
            real=real,
            over_reals=over_reals,
            continued={} if over_reals else _rooted(claimed, constrained),
            has_entries=step.has(sp.MatrixBase) or any(map(_is_by_numbers, step.atoms(MatrixElement))),
        )

    def is_whole(self, symbol: sp.Symbol) -> bool:
        return bool(symbol.is_integer) or symbol in self.whole

    def is_real(self, value: sp.Symbol | sp.Indexed | AppliedUndef) -> bool:
        if value.is_real or value in self.whole:
            return True
        is_plain = value.is_real is None and not value.is_complex
        return is_plain and (self.over_reals or value in self.real)


def _parts(
    expression: sp.Basic, bound: frozenset[sp.Symbol]
) -> Iterator[tuple[sp.Basic, frozenset[sp.Symbol]]]:
    """Each with the symbols that are bound around it."""
    yield expression, bound
    if isinstance(expression, ExprWithLimits | sp.Lambda):
        bound |= set(expression.variables)
    for part in expression.args:
        yield from _parts(part, bound)


def _counts(*wholes: sp.Expr) -> set[sp.Symbol]:
    """The symbols that count in these whole numbers. One that was declared real does not in 2x or ⌊x⌋."""
    found = set()
    for whole in map(sp.sympify, wholes):
        alone = whole.as_coeff_Add()[1]
        for symbol in whole.free_symbols if not whole.atoms(sp.Function, sp.Indexed, sp.MatrixExpr) else ():
            if symbol is alone or symbol.is_integer or not symbol.is_complex:
                found.add(symbol)
    return found


def _bounded_below(conditions: sp.Basic) -> set[sp.Symbol]:
    """The symbols for which some condition, such as j ≥ 0, speaks of values below 1."""
    found: set[sp.Symbol] = set()
    for relation in conditions.atoms(sp.Rel):
        symbols = relation.free_symbols
        if len(symbols) != 1 or relation.has(sp.Function, sp.Indexed, sp.MatrixExpr, ExprWithLimits):
            continue
        if all(side.is_polynomial() for side in relation.args):
            truths = {relation.subs(dict.fromkeys(symbols, value)) for value in (-(10**9), -1, 0, 1)}
            found |= symbols if len(truths) > 1 else set()
    return found


def _is_by_numbers(entry: MatrixElement) -> bool:
    return all(index.is_Integer for index in entry.indices)


def rising_in(base: sp.Expr) -> tuple[sp.Symbol, sp.Rational] | None:
    """The x of ax + b for numbers a > 0 and b, and the value from which that is positive."""
    shift, rest = base.as_coeff_Add()
    factor, symbol = rest.as_coeff_Mul()
    return (symbol, -shift / factor) if symbol.is_Symbol and factor > 0 else None


def _rooted(expression: sp.Basic, constrained: set[sp.Symbol]) -> dict[sp.Symbol, sp.Rational]:
    """The symbols of unknown sign for which some ax + b has a root or a logarithm."""
    bases = {power.base for power in expression.atoms(sp.Pow) if not power.exp.is_integer}
    bases |= {logarithm.args[0] for logarithm in expression.atoms(sp.log)}
    found: dict[sp.Symbol, sp.Rational] = {}
    for x, start in filter(None, (rising_in(base) for base in bases if not base.is_Matrix)):
        if not (x in constrained or x.is_nonnegative or x.is_integer):
            found[x] = max(start, found.get(x, start))
    return found


def _ordered(hypothesis: sp.Basic) -> Iterator[sp.Symbol]:
    """The symbols that it needs to be real, as 2x < 1 needs x and |x| < 1 does not."""
    for side in hypothesis.args if isinstance(hypothesis, ORDERS) else ():
        terms = [term for term in sp.Add.make_args(side) if not term.is_real]
        if len(terms) == 1 and (symbol := terms[0].as_coeff_Mul()[1]).is_Symbol:
            yield symbol
