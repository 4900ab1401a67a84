"""Lower bounds on one term R_J of the regularizer, by the nuclear norm and by Schatten norms."""

import sympy as sp

from .. import Derivation, Diag, SquaredNorm, matrix_of, total

m, n, d, e, D = sp.symbols("m n d e D", integer=True, positive=True)
p, x, y = sp.symbols("p x y", integer=True)
N = sp.Symbol("N", nonnegative=True)  # the nuclear norm of MC^½
t = sp.IndexedBase("t", nonnegative=True)  # |αβ⋯βγ| of each path
R_J, h, P, Q = sp.symbols("R_J h P Q", nonnegative=True)

NONNEGATIVE_SUM = "A sum of nonnegative terms is nonnegative, and zero only if each term is."
_SCOPE = "all depths and widths, and every second moment"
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


def schatten_bound(factor: sp.Expr) -> Derivation:
    """R_J ≥ factor · h²/D, where h is the Schatten quasi-norm of MC^½ of order 2/(l+1)."""
    proof = Derivation(_SCOPE)
    proof.define(
        r"MC^{1/2} = B_l \cdots B_1 B_0,\quad R_J = \mathbf{1}^\top (B_l \odot B_l) \cdots (B_0 \odot "
        r"B_0)\mathbf{1}",
        r"Cut the product at the $l$ layers of $J$. Let $D = \prod_J d_j$ and "
        r"$h^2 = (\sum_i s_i^{2/(l+1)})^{l+1}$.",
    )
    add_unit_rows(proof)
    proof.trust(
        "Hölder's inequality for Schatten norms, which holds for all positive exponents.",
        r"\|X_l \cdots X_0\|_{2/(l+1)} \le \|X_l\|_F \cdots \|X_0\|_F",
    )
    last = sp.Symbol("F", nonnegative=True)
    proof.holds(
        sp.Le(factor * h**2 / D, R_J, evaluate=False),
        r"The factors with unit rows have Frobenius norms $\sqrt{d_j}$, and the last one has the norm $F$.",
        given=[h <= sp.sqrt(D) * last, sp.Eq(last**2, R_J)],
    )
    return proof


def deep_is_rank_one(order: int) -> Derivation:
    """With a second singular value, the Schatten bound for sets of `order` layers exceeds the nuclear one."""
    first, second = sp.symbols("t_max t_next", positive=True)
    root = sp.Symbol("t_i", nonnegative=True)
    proof = Derivation("all depths from two on, all widths, and every second moment")
    proof.define(
        rf"s_i = t_i^{order + 1},\quad P = \sum_i t_i^{order + 1} = N,\quad Q = \sum_i t_i^2",
        rf"Take a set $J$ of {order} hidden layers. Equalization makes $D R_J = P^2$, "
        rf"and the Schatten bound says $D R_J \ge Q^{order + 1}$. "
        rf"Suppose that two singular values are positive.",
    )
    proof.holds(
        sp.Le(root ** (order + 1), first ** (order - 1) * root**2, evaluate=False),
        "This holds for each $i$, and so for the sums $P$ and $Q$.",
        given=[root <= first],
    )
    proof.trust(NONNEGATIVE_SUM)
    proof.holds(
        sp.Lt(P**2, Q ** (order + 1), evaluate=False),
        "The two statements about $R_J$ then contradict each other.",
        given=[first ** (order - 1) * Q >= P, first**2 + second**2 <= Q],
    )
    return proof


def add_unit_rows(proof: Derivation) -> None:
    """Show that moving row norms forward, factor by factor, leaves R_J in the last factor alone."""
    A, B, norms = sp.MatrixSymbol("A", d, n), sp.MatrixSymbol("B", m, d), sp.MatrixSymbol("c", d, 1)
    ones = sp.OneMatrix(n, 1)
    proof.define(
        r"B_0 = \operatorname{diag}(c) A,\quad (A \odot A)\mathbf{1} = \mathbf{1}",
        r"Take the row norms $c$ out of the first factor, so that $A$ has unit rows; "
        r"a zero row becomes any unit vector. The next factor $B$ absorbs them, "
        r"and the product is unchanged.",
    )
    proof.equal(
        sp.MatMul(_squared(B), _squared(Diag(norms) * A), ones),
        sp.MatMul(_squared(B * Diag(norms)), _squared(A), ones),
        r"So is $R_J$. Since $(A \odot A)\mathbf{1} = \mathbf{1}$, the first factor drops out of it.",
    )
    proof.trust("Induction on the number of factors.")
    proof.equal(
        sp.Trace(sp.MatMul(sp.OneMatrix(1, m), _squared(B), sp.OneMatrix(d, 1))),
        SquaredNorm(B),
        "In the end all factors but the last have unit rows, and $R_J$ is the squared norm of the last.",
    )


def _path_decomposition(factor: sp.Expr) -> tuple[Derivation, list[sp.Basic]]:
    """The steps up to R_J = N²/D + …, and what they establish about the path sizes."""
    A, B, G = sp.MatrixSymbol("A", d, n), sp.MatrixSymbol("B", e, d), sp.MatrixSymbol("G", m, e)
    a, g = sp.MatrixSymbol("a", n, 1), sp.MatrixSymbol("g", m, 1)
    beta, share = sp.Symbol("beta", real=True), factor * N / D
    proof = Derivation(_SCOPE)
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


def _squared(matrix: sp.MatrixExpr) -> sp.MatrixExpr:
    return sp.HadamardProduct(matrix, matrix)
