"""Lemma A.1: the mean square of one masked product."""

from collections.abc import Callable

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from rankproof.theory import Derivation, Diag, Mask, Sample, SquaredNorm, Symmetric, expectation, total

m, n, r = sp.symbols("m n r", integer=True, positive=True)
j, o = sp.symbols("j o", integer=True)
theta = sp.Symbol("theta", positive=True)
U, V, C = sp.MatrixSymbol("U", m, r), sp.MatrixSymbol("V", r, n), Symmetric("C", n)
b, x = Mask("b", r, theta), Sample("x", n, C)
MASKED, PLAIN = expectation(SquaredNorm(U * Diag(b) * V * x)), expectation(SquaredNorm(U * V * x))


def unit_sum(moment: sp.MatrixExpr) -> sp.Expr:
    return total(total(U[o, j] ** 2, (o, m)) * MatrixElement(V * moment * V.T, j, j), (j, r))


def lemma_a1(variance: Callable[[sp.Expr], sp.Expr], whitened: bool) -> Derivation:
    """`variance` is the claimed factor of the sum over units, whose rows carry C^½ if `whitened`."""
    S, Q, v = Symmetric("S", r), Symmetric("Q", n), sp.MatrixSymbol("v", n, 1)
    proof = Derivation("all sizes, every keep rate and every second moment")
    proof.equal(
        expectation(Diag(b) * S * Diag(b)),
        theta**2 * S + variance(theta) * Diag(S),
        r"Two units are both kept with probability $\theta^2$, and one unit with probability $\theta$.",
    )
    proof.equal(
        MASKED,
        sp.Trace(U * expectation(Diag(b) * V * C * V.T * Diag(b)) * U.T),
        r"Average over $x$, which is independent of $b$. This leaves the first step at $S = VCV^\top$.",
    )
    proof.equal(
        SquaredNorm(Q * v),
        sp.Trace(v.T * Q * Q * v),
        r"With $Q = C^{1/2}$ and $v$ the row $v_j$, the entry $(VCV^\top)_{jj}$ is $\|C^{1/2}v_j\|^2$.",
    )
    proof.equal(
        MASKED,
        theta**2 * PLAIN + variance(theta) * unit_sum(C if whitened else sp.Identity(n)),
        "The diagonal part splits into one term for each unit.",
    )
    return proof
