"""Lemma A.2, part 2: the infimum is attained, but not by Eq. 15's bound, nor for a singular C."""

import sympy as sp

from rankproof.theory import Derivation, Diag, Symmetric
from rankproof.theory.dropout.shared import add_unit_rows

m, d, k = sp.symbols("m d k", integer=True, positive=True)
lam = sp.Symbol("lambda", positive=True)
R, last = sp.symbols("R F", nonnegative=True)
half = sp.Rational(1, 2)


def attainment(factor: sp.Expr) -> Derivation:
    """Any network can be rescaled so that factor · λ^k ‖W_{k+1}‖_F² ≤ R, with unit rows before."""
    B, S, norms = sp.MatrixSymbol("B", m, d), Symmetric("S", d), Diag(sp.MatrixSymbol("c", d, 1))
    others = sp.Symbol("R_rest", nonnegative=True)
    scaled = norms * S * norms
    proof = Derivation(r"all depths and widths, and every $C \succ 0$")
    proof.define(
        r"B_0 = W_1 C^{1/2},\quad B_i = W_{i+1},\quad J = \{1, \dots, k\},\quad F = \|B_k\|_F",
        r"Start from any factorization of $M$. One exists, since $M$ fits through each layer.",
    )
    add_unit_rows(proof)
    proof.equal(
        B * (scaled + lam * Diag(scaled)) * B.T,
        (B * norms) * (S + lam * Diag(S)) * (B * norms).T,
        "Moving the row norms forward leaves the recursion's next second moment as it was, even where a norm "
        "is zero. So the whole of $R$ is unchanged.",
    )
    proof.trust(
        "Weierstrass's theorem. The factorizations with unit rows and a bounded last layer form a compact "
        "set, on which $R$ is continuous."
    )
    proof.holds(
        sp.Le(factor * lam**k * last**2, R, evaluate=False),
        r"The last layer is bounded wherever $R$ is, since $\lambda^k R_J$ is one of its terms.",
        given=[sp.Eq(R, lam**k * last**2 + others)],
    )
    return proof


def bounded_factors() -> Derivation:
    """Two scalar factors of size at most m reach m², and no more."""
    first, second = sp.symbols("w_1 w_2", real=True)
    size = sp.Symbol("m", positive=True)
    proof = Derivation("one hidden layer, and all widths one")
    proof.holds(
        abs(second * first) <= size**2,
        "Factors within the limits of Eq. 15 have a product of at most $m^2$, where $m = |M|$.",
        when=[abs(first) <= size, abs(second) <= size],
    )
    return proof


def unattained_infimum() -> Derivation:
    """At C = diag(1, 0) and θ = ½, two hidden units compute I₂ with R near ½, but never at ½."""
    a, b, c, d, x, y = sp.symbols("a b c d x y", real=True)
    epsilon = sp.Symbol("epsilon", positive=True)
    general = x**2 * (a**2 + c**2) + y**2 * (b**2 + d**2)
    computes = [sp.Eq(a * x + b * y, 1), sp.Eq(c * x + d * y, 0)]
    proof = Derivation(r"$M = I_2$, $C = \operatorname{diag}(1, 0)$, $d_1 = 2$ and $\theta = 1/2$")
    proof.define(
        r"W_2 = \begin{pmatrix} a & b \\ c & d \end{pmatrix},\quad "
        r"W_1 e_1 = \begin{pmatrix} x \\ y \end{pmatrix}",
        "Only the first column of $W_1$ enters $R$, which by Proposition 2.1 is the left side below.",
    )
    proof.equal(
        general,
        (1 + epsilon**2) / 2,
        r"This $W_2$ is invertible. With $W_1 = W_2^{-1}$, $R$ comes as near to $1/2$ as one likes.",
        when=[sp.Eq(a, 1), sp.Eq(b, 1), sp.Eq(c, epsilon), sp.Eq(d, -epsilon), *computes],
    )
    proof.holds(general >= half, r"No factorization goes lower, so $\Theta(M) = 1/2$.", when=computes)
    proof.holds(
        sp.And(sp.Eq(c, 0), sp.Eq(d, 0)),
        "A network that reaches $1/2$ has a silent second output, so it does not compute $M$.",
        when=[*computes, general <= half],
    )
    return proof
