"""Lemma 3.1: the nuclear norm bounds each term R_J of the regularizer from below."""

import sympy as sp

from rankproof.theory import Derivation, SquaredNorm, matrix_of, total
from rankproof.theory.dropout.shared import NONNEGATIVE_SUM

m, n, d, e, D = sp.symbols("m n d e D", integer=True, positive=True)
p, x, y = sp.symbols("p x y", integer=True)
N = sp.Symbol("N", nonnegative=True)  # the nuclear norm of MC^½
t = sp.IndexedBase("t", nonnegative=True)  # |αβ⋯βγ| of each path
SCOPE = "all depths and widths, and every second moment"
_TERM, _SUM = total(t[p] ** 2, (p, D)), total(t[p], (p, D))


def nuclear_bound(factor: sp.Expr) -> Derivation:
    """R_J ≥ factor · N²/D, where D counts the paths through the layers of J."""
    proof, facts = _path_decomposition(sp.S.One)
    proof.holds(
        sp.Le(factor * N**2 / D, _TERM, evaluate=False),
        r"Neither of the last two terms is negative. By the first step, $R \ge \nu N^2$ follows.",
        given=facts,
    )
    return proof


def equality_case(factor: sp.Expr) -> Derivation:
    """R_J = N²/D exactly if every path has the size factor · N/D."""
    proof, facts = _path_decomposition(factor)
    share = factor * N / D
    proof.holds(
        sp.Implies(sp.Eq(_TERM, N**2 / D, evaluate=False), sp.Eq(_spread(share), 0, evaluate=False)),
        r"If $R = \nu N^2$, then by the first step each $R_J$ meets its bound, as $\lambda > 0$. So the sum "
        "of squares vanishes, and with it each of its terms.",
        given=facts,
    )
    proof.equal(
        total(share**2, (p, D)), N**2 / D, "Conversely, paths of that size make $R_J$ equal to its bound."
    )
    return proof


def _path_decomposition(factor: sp.Expr) -> tuple[Derivation, list[sp.Basic]]:
    """The steps up to R_J = N²/D + …, and what they establish about the path sizes."""
    A, B, G = sp.MatrixSymbol("A", d, n), sp.MatrixSymbol("B", e, d), sp.MatrixSymbol("G", m, e)
    a, g = sp.MatrixSymbol("a", n, 1), sp.MatrixSymbol("g", m, 1)
    beta, share = sp.Symbol("beta", real=True), factor * N / D
    proof = Derivation(SCOPE)
    proof.define(
        r"N = \|MC^{1/2}\|_*,\quad D = \prod_{j \in J} d_j,\quad t_p = |\alpha\beta\cdots\beta\gamma|,\quad "
        r"R_J = \sum_p t_p^2",
        "A path $p$ picks one unit in each layer of $J$, and there are $D$ of them.",
    )
    _split_over_sets(proof)
    proof.equal(
        G * B * A,
        matrix_of(m, n, lambda row, column: total(G[row, y] * B[y, x] * A[x, column], (x, d), (y, e))),
        r"Cut $MC^{1/2}$ at two layers. It is a sum over pairs of units: a column, an entry and a row.",
    )
    proof.trust("Induction on the number of layers in $J$.")
    proof.equal(
        SquaredNorm(beta * g * a.T),
        beta**2 * SquaredNorm(g) * SquaredNorm(a),
        "A path's matrix has rank at most one, so its nuclear norm is its Frobenius norm, which is $t_p$.",
    )
    proof.trust("The triangle inequality for the nuclear norm.", r"N \le \sum_p t_p")
    expanded = proof.equal(
        _TERM,
        D * share**2 + _spread(share) + 2 * share * (_SUM - D * share),
        "Expand the squares about the even share.",
    )
    proof.trust(NONNEGATIVE_SUM)
    return proof, [
        sp.Eq(_TERM, expanded, evaluate=False),
        sp.Ge(_spread(share), 0, evaluate=False),
        N <= _SUM,
    ]


def _split_over_sets(proof: Derivation) -> None:
    J = sp.Symbol("J", integer=True)
    weight, term, paths = (sp.IndexedBase(name, nonnegative=True) for name in ("w", "R", "D"))
    proof.equal(
        total(weight[J] * term[J], (J, n)) - N**2 * total(weight[J] / paths[J], (J, n)),
        total(weight[J] * (term[J] - N**2 / paths[J]), (J, n)),
        r"Number the $n$ non-empty sets $J$, and let $w_J = \lambda^{\#J}$. The left side is $R - \nu N^2$, "
        "so it is enough to look at one set.",
    )


def _spread(share: sp.Expr) -> sp.Expr:
    return total((t[p] - share) ** 2, (p, D))
