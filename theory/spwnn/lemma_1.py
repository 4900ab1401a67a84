"""Lemma 1: the motion of M = M_N ⋯ M_1 and of its singular values, under Ṁ_j = −S_j ⊙ ∇_j L."""

from collections.abc import Callable

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from rankproof.theory.symbolic.derivation import Derivation
from rankproof.theory.symbolic.symbols import Inner, Orthonormal, matrix_of, total

m, n, h, k = sp.symbols("m n h k", integer=True, positive=True)
A, B, S = sp.MatrixSymbol("A", m, h), sp.MatrixSymbol("B", k, n), sp.MatrixSymbol("S", h, k)
gradient = sp.MatrixSymbol(r"\nabla{L}", m, n)
Position = tuple[sp.Expr, sp.Expr]  # an entry of vec X is named by its row and column in X
Operator = Callable[[Position, Position], sp.Expr]


def kronecker(outer: sp.MatrixExpr, inner: sp.MatrixExpr) -> Operator:
    """The entries of outer ⊗ inner. In column-major order the outer factor acts on the column index."""
    return lambda row, column: (
        MatrixElement(outer, row[1], column[1]) * MatrixElement(inner, row[0], column[0])
    )


def layer_term(
    after: sp.MatrixExpr, before: sp.MatrixExpr, scales: sp.MatrixExpr, power: int = 1
) -> Operator:
    """The entries of (Bᵀ ⊗ A) G^power (B ⊗ Aᵀ), with G = diag(vec S)."""
    left, right = kronecker(before.T, after), kronecker(before, after.T)
    e, f = sp.symbols("e f", integer=True)
    return lambda row, column: total(
        left(row, (e, f)) * scales[e, f] ** power * right((e, f), column), (e, scales.rows), (f, scales.cols)
    )


def apply(operator: Operator, matrix: sp.MatrixExpr) -> sp.MatrixExpr:
    """The matrix whose vec is `operator` · vec `matrix`."""
    c, d = sp.symbols("c d", integer=True)
    return matrix_of(m, n, lambda a, b: total(operator((a, b), (c, d)) * matrix[c, d], (c, m), (d, n)))


def velocity(power: int = 1) -> Derivation:
    """vec Ṁ = −Q vec ∇L with Q ⪰ 0, and σ̇ = uᵀṀv. Q holds G_j to the given `power`."""
    proof = Derivation("every depth and all widths")
    _singular_value(proof)
    proof.trust("The product rule and the chain rule.", r"\dot M = \sum_j A_j \dot M_j B_j")
    proof.define(r"A = A_j, \quad B = B_j, \quad S = S_j", "Fix one layer.")
    change = sp.MatrixSymbol("D", h, k)
    slope = A.T * gradient * B.T
    proof.equal(
        Inner(gradient, A * change * B),
        Inner(slope, change),
        r"A change $D$ of layer $j$ changes $M$ by $A_j D B_j$, so "
        r"$\nabla_j L = A_j^\top \nabla L\, B_j^\top$.",
    )
    term = layer_term(A, B, S, power)
    proof.define(
        r"Q_j = (B_j^\top \otimes A_j)\, G_j\, (B_j \otimes A_j^\top), \quad (X \otimes Y)_{(a,b),(e,f)} = "
        r"X_{b,f} Y_{a,e}",
        "In column-major order, with each entry of a vec named by its row and column. $Q$ is the sum of the "
        "$Q_j$.",
    )
    x, y = sp.MatrixSymbol("X", m, n), sp.MatrixSymbol("Y", m, n)
    proof.equal(
        Inner(y, apply(term, x)),
        Inner(S, sp.HadamardProduct(A.T * x * B.T, A.T * y * B.T)),
        r"The form of $Q_j$ is symmetric in $X$ and $Y$. At $X = Y$ it is a sum of squares weighted by "
        r"$S_j \ge 0$, so $Q \succeq 0$.",
    )
    proof.trust("A sum of nonnegative terms is nonnegative.")
    proof.equal(
        sp.MatMul(-1, apply(term, gradient)),  # a minus sign would set sympy to work on the sums
        A * -sp.HadamardProduct(S, slope) * B,
        r"$-Q_j \operatorname{vec} \nabla L$ is the share $A_j \dot M_j B_j$ of layer $j$. Sum over the "
        r"layers.",
    )
    return proof


def _singular_value(proof: Derivation) -> None:
    proof.trust(
        "A simple, nonzero singular value and its vectors are differentiable (the implicit function "
        "theorem).",
        r"\dot\sigma = \dot u^\top M v + u^\top \dot M v + u^\top M \dot v",
    )
    u, v, sigma = Orthonormal("u", m, 1), Orthonormal("v", n, 1), sp.Symbol("sigma", positive=True)
    off_u, off_v = sp.Identity(m) - u * u.T, sp.Identity(n) - v * v.T
    matrix = sigma * u * v.T + off_u * sp.MatrixSymbol("X", m, n) * off_v
    proof.equal(
        Inner(off_u * sp.MatrixSymbol("a", m, 1), matrix * v)
        + Inner(matrix.T * u, off_v * sp.MatrixSymbol("b", n, 1)),
        0,
        r"Every $M$ with the singular triple $(u, \sigma, v)$ has this form, and a unit vector moves at "
        r"right angles to itself. So the first and last terms vanish, and $\dot\sigma = u^\top \dot M v$.",
    )
    motion = sp.MatrixSymbol(r"\dot{M}", m, n)
    proof.equal(
        Inner(u, motion * v), Inner(u * v.T, motion), r"In vec form this pairs $\dot M$ with $uv^\top$."
    )
