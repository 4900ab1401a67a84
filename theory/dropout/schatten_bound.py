"""A Schatten norm bounds each term R_J of the regularizer from below."""

import sympy as sp

from rankproof.theory import Derivation
from rankproof.theory.dropout.lemma_3_1 import SCOPE
from rankproof.theory.dropout.shared import NONNEGATIVE_SUM, add_unit_rows

D = sp.Symbol("D", integer=True, positive=True)
R_J, h, P, Q = sp.symbols("R_J h P Q", nonnegative=True)


def schatten_bound(factor: sp.Expr) -> Derivation:
    """R_J ≥ factor · h²/D, where h is the Schatten quasi-norm of MC^½ of order 2/(l+1)."""
    proof = Derivation(SCOPE)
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
        when=[root <= first],
    )
    proof.trust(NONNEGATIVE_SUM)
    proof.holds(
        sp.Lt(P**2, Q ** (order + 1), evaluate=False),
        "The two statements about $R_J$ then contradict each other.",
        given=[first ** (order - 1) * Q >= P, first**2 + second**2 <= Q],
    )
    return proof
