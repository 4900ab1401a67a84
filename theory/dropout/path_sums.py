"""The regularizer as a sum over sets of layers: Proposition 2.1, its rescalings, and the constant ν."""

from collections.abc import Callable

import sympy as sp

from rankproof.theory import Derivation, Diag, Inner, Symmetric, matrix_of, total
from rankproof.theory.dropout.recursion import INDUCTION

m, n, r, size = sp.symbols("m n r l", integer=True, positive=True)
i, o, p, q = sp.symbols("i o p q", integer=True)
lam, d = sp.symbols("lambda d", positive=True)
A, B, W = sp.MatrixSymbol("A", n, r), sp.MatrixSymbol("B", n, r), sp.MatrixSymbol("W", m, n)
a, C = sp.MatrixSymbol("a", r, 1), Symmetric("C", r)
t, s = sp.MatrixSymbol("t", r, 1), sp.MatrixSymbol("s", n, 1)
terms = sp.IndexedBase("T", real=True)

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


def rescaling(outgoing: int, product: sp.Rational) -> Derivation:
    """Outgoing weights are scaled by t to the power `outgoing`; the layers' factors multiply to `product`."""
    u = sp.MatrixSymbol("u", m, 1)

    def undo(scales: sp.MatrixSymbol) -> sp.MatrixExpr:
        return Diag(matrix_of(scales.rows, 1, lambda unit, _: scales[unit, 0] ** outgoing))

    def squares(scale: Callable[[sp.Expr], sp.Expr]) -> sp.MatrixExpr:
        return matrix_of(
            n, r, lambda row, column: (scale(row) * B[row, column] * t[column, 0] ** outgoing) ** 2
        )

    scaled_sum = Diag(t) * Diag(t) * a
    proof = Derivation("all depths and widths, and all non-zero factors")
    proof.define(
        r"W_j \mapsto D_j W_j D_{j-1}^{-1},\quad D_j \text{ diagonal},\quad D_0 = D_{k+1} = I",
        r"To scale each layer by $c_j$, take $D_j = c_1 \cdots c_j I$; to scale one unit, put its factor in "
        "$D_j$. Three of these diagonals, from the input upward, are written $t$, $s$ and $u$.",
    )
    proof.equal(
        Diag(u) * W * undo(s) * Diag(s) * B * undo(t),
        Diag(u) * W * B * undo(t),
        "Inside any product of successive layers, the scales cancel.",
    )
    proof.define(PATH_SUM, PATH_SUM_IN_WORDS)
    proof.equal(
        Diag(Diag(s) * A * C * A.T * Diag(s)),
        Diag(s) * Diag(s) * Diag(A * C * A.T),
        "For one layer, $a_J$ gains the square of each unit's scale.",
    )
    proof.equal(
        squares(lambda row: s[row, 0]) * scaled_sum,
        Diag(s) * Diag(s) * SQUARES * a,
        "That stays true when a layer is added to $J$.",
    )
    proof.trust("Induction on the number of layers in $J$.")
    proof.equal(
        Inner(sp.OneMatrix(n, 1), squares(lambda _: product) * scaled_sum),
        Inner(sp.OneMatrix(n, 1), SQUARES * a),
        "The output is not scaled, so each $R_J$ is unchanged, and with them each $R_l$.",
    )
    return proof


def nu_product(factor: Callable[[sp.Expr, sp.Expr], sp.Expr]) -> Derivation:
    """`factor(λ, d)` is what a hidden layer of width d is claimed to contribute to 1 + ν."""
    J, D = sp.Symbol("J", integer=True), sp.Symbol("D", positive=True)
    old = total(terms[J], (J, n))
    proof = Derivation("all depths and widths")
    proof.define(
        r"T_J = \lambda^{|J|} \Big/ \prod_{j \in J} d_j",
        "Number the $n$ non-empty sets $J$ of the layers so far. Without layers, both forms of "
        "the constant are 0.",
    )
    proof.equal(
        lam**size / D + lam ** (size + 1) / (D * d),
        lam**size / D * factor(lam, d),
        "A new layer of width $d$ may stay out of a set of $l$ layers, whose widths multiply to "
        "$D$, or join it.",
    )
    proof.trust(SUBSETS)
    proof.trust(INDUCTION)
    proof.equal(
        total(terms[J] + terms[J] * lam / d, (J, n)) + lam / d,
        (1 + old) * factor(lam, d) - 1,
        r"With the set that holds the new layer alone, $1 + \nu$ gains one factor.",
    )
    return proof
