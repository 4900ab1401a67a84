"""Proposition 2.1: the regularizer as a sum over sets of layers."""

from collections.abc import Callable

import sympy as sp

from rankproof.theory import Derivation, Diag, Symmetric, matrix_of, total
from rankproof.theory.dropout.recursion import INDUCTION

m, n, r, size = sp.symbols("m n r l", integer=True, positive=True)
i, o, p, q = sp.symbols("i o p q", integer=True)
lam = sp.Symbol("lambda", positive=True)
A, B, W = sp.MatrixSymbol("A", n, r), sp.MatrixSymbol("B", n, r), sp.MatrixSymbol("W", m, n)
a, C = sp.MatrixSymbol("a", r, 1), Symmetric("C", r)
SUBSETS = (
    r"Pascal's rule: a non-empty subset of $\{1,\dots,j\}$ is $\{j\}$, or a non-empty subset of "
    r"$\{1,\dots,j-1\}$ with or without $j$."
)
PATH_SUM = r"a_J(i) = \sum (\alpha\beta\cdots\beta)^2"
PATH_SUM_IN_WORDS = "The sum runs over one unit of each layer in $J$, the last of them being $i$."
SQUARES = matrix_of(n, r, lambda row, column: B[row, column] ** 2)


def proposition_2_1(weight: Callable[[sp.Expr, sp.Expr], sp.Expr], whitened: bool) -> Derivation:
    """`weight(λ, #J)` is the claimed factor of R_J, and α carries C^½ if `whitened`."""
    N, K = Symmetric("N", n), Symmetric("K", n)
    term, moment = B * Diag(a) * B.T, C if whitened else sp.Identity(r)

    def step(noise: sp.MatrixExpr) -> sp.MatrixExpr:
        return W * (noise + lam * Diag(noise)) * W.T

    proof = Derivation("all depths and widths, and every second moment")
    proof.define(PATH_SUM, PATH_SUM_IN_WORDS)
    proof.define(
        r"N = \sum_{J \neq \emptyset} \lambda^{|J|} B_J \operatorname{diag}(a_J) B_J^\top",
        "The hypothesis on the recursion's noise at layer $j$. $J$ ranges over sets of earlier layers, and "
        "$B_J$ is the product of the weights above the last of them. At $j = 1$ both sides are zero.",
    )
    proof.equal(
        W * (N + K + lam * Diag(A * C * A.T + N + K)) * W.T,
        step(N) + step(K) + lam * W * Diag(A * C * A.T) * W.T,
        r"The recursion acts on each term of the noise by itself, and adds one for the "
        r"signal $P = ACA^\top$.",
    )
    alpha = matrix_of(n, 1, lambda u, _: total(A[u, p] * moment[p, q] * A[u, q], (p, r), (q, r)))
    proof.equal(
        lam * W * Diag(A * C * A.T) * W.T,
        weight(lam, sp.S.One) * W * Diag(alpha) * W.T,
        r"The signal's term is that of $J = \{j\}$: its vector holds the squared row norms "
        r"$\alpha^2$ of $AC^{1/2}$.",
    )
    proof.equal(
        step(weight(lam, size) * term),
        weight(lam, size) * (W * B) * Diag(a) * (W * B).T
        + weight(lam, size + 1) * W * Diag(SQUARES * a) * W.T,
        r"The term of a set $J$ of $l$ layers becomes those of $J$ and of $J \cup \{j\}$, whose paths have "
        r"one more factor $\beta^2$, a squared entry of $B$.",
    )
    proof.trust(SUBSETS)
    proof.trust(INDUCTION)
    proof.equal(
        sp.Trace(term),
        total(a[i, 0] * total(B[o, i] ** 2, (o, n)), (i, r)),
        r"In $R = \operatorname{tr} N$, each path ends with a squared column norm $\gamma^2$. This is $R_J$.",
    )
    return proof
