"""How each operator is spelled in Coq. The names that are not MathComp's are defined in ``coq/goals``."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce

from .. import operators as op
from ..terms import Term

# Operators on numbers. One with more than two arguments groups from the left.
ARITHMETIC: dict[type[Term], str] = {
    op.Add: "{} + {}",
    op.Neg: "- {}",
    op.Mul: "{} * {}",
    op.Abs: "`|{}|",
    op.Max: "Num.max {} {}",
    op.Min: "Num.min {} {}",
}
OF_NATURALS: dict[type[Term], str] = {
    op.Add: "({} + {})%N",
    op.Mul: "({} * {})%N",
    op.Max: "maxn {} {}",
    op.Min: "minn {} {}",
}
OF_NUMBERS = ARITHMETIC | {
    op.Div: "{} / {}",
    op.Sign: "Num.sg {}",
    op.Exp: "expR {}",
    op.Log: "ln {}",
    op.Sin: "sin {}",
    op.Cos: "cos {}",
    op.Tan: "tan {}",
    op.Tanh: "tanh {}",
    op.Gamma: "gamma {}",
}
NUMBER_OF_MATRICES: dict[type[Term], str] = {
    op.Trace: r"\tr {}",
    op.Det: r"\det {}",
    op.InnerProduct: "dot {} {}",
    op.FrobeniusNorm: "norm {}",
    op.SpectralNorm: "spectral {}",
    op.NuclearNorm: "nuclear {}",
    op.OneNorm: "one_norm {}",
    op.InfinityNorm: "infinity_norm {}",
}
OF_MATRICES: dict[type[Term], str] = {
    op.Add: "{} + {}",
    op.Neg: "- {}",
    op.Mul: "{} *m {}",
    op.Transpose: "{}^T",
    op.PseudoInverse: "pseudo_inverse {}",
    op.Hadamard: "hadamard {} {}",
    op.DiagonalMatrix: "diag_mx {}^T",
    op.Diagonal: "diagonal {}",
    op.Exp: "exponential {}",
    op.Log: "function_of (@ln R) {}",
}
# These take a matrix and indices, which Coq counts from zero.
NUMBER_AT: dict[type[Term], str] = {op.Entry: "entry", op.Eigenvalue: "eigen", op.SingularValue: "singular"}
MATRIX_AT: dict[type[Term], str] = {op.Row: "row_at", op.Column: "column_at"}
ORDERS: dict[type[Term], str] = {op.Equal: "=", op.Unequal: "!=", op.AtMost: "<=", op.Below: "<"}
LOEWNER: dict[type[Term], tuple[str, str]] = {
    op.Preceq: ("semidefinite", "loewner"),
    op.Prec: ("definite", "strict_loewner"),
}
CONNECTIVES: dict[type[Term], str] = {op.And: " /\\ ", op.Or: " \\/ "}
BOOLEAN: dict[type[Term], str] = {op.And: " && ", op.Or: " || "}
CLASSES: dict[type[Term], str] = {
    op.Differentiable: "is_differentiable",
    op.TwiceDifferentiable: "twice_differentiable",
    op.Convex: "convex",
    op.StronglyConvex: "strongly_convex",
    op.Smooth: "smooth",
    op.Lipschitz: "is_lipschitz",
    op.NonIncreasing: "non_increasing",
}
OF_SETS: dict[type[Term], str] = {
    op.In: "belongs",
    op.Nonempty: "is_nonempty",
    op.Closed: "is_closed",
    op.ConvexSet: "convex_set",
}
AT_POINTS: dict[type[Term], str] = {op.Minimizes: "minimizes", op.Subgradient: "subgradient"}
QUANTIFIERS: dict[type[Term], tuple[str, str]] = {
    op.Every: ("forall", " -> "),
    op.Exists: ("exists", " /\\ "),
}
OPTIMA: dict[type[Term], str] = {  # that one is attained is among its conditions
    op.Supremum: "supremum_of",
    op.Maximum: "supremum_of",
    op.Infimum: "infimum_of",
    op.Minimum: "infimum_of",
}
DERIVATIVES: dict[type[Term], str] = {op.Slope: "gradient", op.Curvature: "hessian"}
FOLDS: dict[type[Term], tuple[str, str]] = {  # of numbers, and of matrices
    op.Sum: (r"\sum_({i} <- {range}) {body}", r"\sum_({i} <- {range}) {body}"),
    op.Prod: (r"\prod_({i} <- {range}) {body}", r"\big[mulmx/1%:M]_({i} <- {range}) {body}"),
    op.Layers: (r"\prod_({i} <- {range}) {body}", r"\big[mulmx/1%:M]_({i} <- rev {range}) {body}"),
    op.Largest: ("largest [seq {body} | {i} <- {range}]", ""),
    op.Least: ("least [seq {body} | {i} <- {range}]", ""),
    op.All: (r"forall {i}, {i} \in {range} -> {body}", ""),
}
# What may hold at a point, and at few points beside it.
THIN = (op.Equal, op.Loewner, op.RealSpectrum, op.OverReals, op.HasMean)


class Untranslatable(ValueError):
    """No rule writes a term in Coq."""


def held(text: str) -> str:
    return text if re.fullmatch(r"[\w']+", text) else f"({text})"


def filled(template: str, parts: Sequence[str]) -> str:
    if template.count("{}") == 1:
        return held(template.format(*parts))
    return reduce(lambda left, right: held(template.format(left, right)), parts)


def applied(function: str, *arguments: str) -> str:
    return f"({' '.join([function, *arguments])})"


def rational(value: Fraction) -> str:
    if value < 0:
        return f"(- {rational(-value)})"
    if value.denominator > 1:
        return f"({rational(Fraction(value.numerator))} / {rational(Fraction(value.denominator))})"
    return f"({value} : R)" if value < 2 else f"({value}%:R : R)"


def unknown(term: Term) -> Untranslatable:
    return Untranslatable(f"no rule writes {term.op.__name__} in Coq")
