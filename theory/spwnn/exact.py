"""The penalty at given rational points, as exact numbers for counterexamples. Pacing is hard."""

from collections.abc import Sequence
from typing import Any

import sympy as sp

from rankproof.theory import evaluate


def frobenius(sigma: Sequence[Any]) -> sp.Expr:
    """F."""
    return sp.sqrt(sum(sp.sympify(value) ** 2 for value in sigma))


def costs(sigma: Sequence[Any], p: Any) -> list[sp.Expr]:
    """r_i = σ_i^(1−p)/F."""
    return [sp.sympify(value) ** (1 - sp.sympify(p)) / frobenius(sigma) for value in sigma]


def selection(sigma: Sequence[Any], p: Any, threshold: Any) -> list[int]:
    """c_i = 1[r_i < λ]."""
    return [1 if cost < threshold else 0 for cost in costs(sigma, p)]


def gradient_at_diagonal(sigma: Sequence[Any], p: Any, threshold: Any, *, frozen: bool) -> sp.Matrix:
    """∇R at diag(σ), by differentiating R. It is diagonal, as R ignores the signs of rows and columns."""
    variables = sp.symbols(f"x:{len(sigma)}", positive=True)
    terms = zip(selection(sigma, p, threshold), sigma, variables, strict=True)
    weighted = sum(c * sp.sympify(value if frozen else x) ** -sp.sympify(p) * x for c, value, x in terms)
    point = dict(zip(variables, sigma, strict=True))
    return sp.diag(*(sp.diff(weighted / frobenius(variables), x).subs(point) for x in variables))


def root_penalty(rows: Sequence[Sequence[Any]]) -> sp.Expr:
    """Σr_i at p = ½ for a 2 × 2 matrix, from σ₁σ₂ = |det M| and σ₁² + σ₂² = F²."""
    (a, b), (c, d) = rows
    norm, product = frobenius([a, b, c, d]), sp.Abs(a * d - b * c)
    return sp.sqrt(sp.sqrt(norm**2 + 2 * product) + 2 * sp.sqrt(product)) / norm


def root_penalty_at_infinity(seen: Sequence[Any]) -> sp.Expr:
    """The limit of `root_penalty` as the last entry grows, with the other three `seen`."""
    x = sp.Symbol("x", positive=True)
    return evaluate(sp.Limit(root_penalty([seen[:2], [seen[2], x]]), x, sp.oo), {})
