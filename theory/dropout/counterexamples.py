"""What the counterexamples need beyond evaluation: that a stated value is an infimum or a minimum."""

import sympy as sp

from .. import Derivation

DROPOUT_FLOOR = 81  # what `deep_optimum` shows
half = sp.Rational(1, 2)


def closes(proof: Derivation) -> bool:
    """For the hypotheses of a counterexample, which must not count if a step that it needs is rejected."""
    return all(step.close() for step in proof.steps)


def bounded_factors() -> Derivation:
    """Two scalar factors of size at most m reach m², and no more."""
    first, second = sp.symbols("w_1 w_2", real=True)
    size = sp.Symbol("m", positive=True)
    proof = Derivation("one hidden layer, and all widths one")
    proof.holds(
        abs(second * first) <= size**2,
        "Factors within the limits of Eq. 15 have a product of at most $m^2$, where $m = |M|$.",
        given=[abs(first) <= size, abs(second) <= size],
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
        given=[sp.Eq(a, 1), sp.Eq(b, 1), sp.Eq(c, epsilon), sp.Eq(d, -epsilon), *computes],
    )
    proof.holds(general >= half, r"No factorization goes lower, so $\Theta(M) = 1/2$.", given=computes)
    proof.holds(
        sp.And(sp.Eq(c, 0), sp.Eq(d, 0)),
        "A network that reaches $1/2$ has a silent second output, so it does not compute $M$.",
        given=[*computes, general <= half],
    )
    return proof


def scalar_envelope() -> Derivation:
    """With all widths one, Θ(M) = λCM², which is convex and so its own envelope."""
    first, second, M, x, y = sp.symbols("w_1 w_2 M x y", real=True)
    lam, C, w = sp.symbols("lambda C w", positive=True)
    proof = Derivation("one hidden layer, and all widths one")
    proof.equal(
        lam * (first * C * first) * second**2,
        lam * C * M**2,
        r"$R$ depends on the product of the weights alone, so this is $\Theta(M)$.",
        given=[sp.Eq(M, second * first)],
    )
    proof.holds(
        lam * C * (w * x + (1 - w) * y) ** 2 <= w * lam * C * x**2 + (1 - w) * lam * C * y**2,
        r"That function is convex, so $\Theta^{**} = \Theta$, and any factorization gives its value.",
        given=[w <= 1],
    )
    return proof


def deep_optimum() -> Derivation:
    """At widths (2, 2, 2, 2), θ = ½ and M̄ = diag(9, 6), the dropout objective is least at rank one: 81."""
    a, b = sp.symbols("a b", nonnegative=True)
    t = a**3 - 4
    floor = (9 - a**3) ** 2 + (6 - b**3) ** 2 + (a**3 + b**3) ** 2 + (a**2 + b**2) ** 3 / 4
    squares = 7 * (t + b**3) ** 2 / 4 + (t**2 + b**6) / 2 + 3 * (a * b * (a - b)) ** 2 / 4
    rest = sp.Symbol("S", nonnegative=True)
    proof = Derivation(
        r"widths $(2, 2, 2, 2)$, $\theta = 1/2$, $C = I$ and $\bar{M} = \operatorname{diag}(9, 6)$"
    )
    proof.define(r"a^3 \ge b^3", "These are the singular values of a network's map.")
    proof.trust("Von Neumann's trace inequality, which bounds the loss by the distance between the spectra.")
    proof.equal(
        floor,
        DROPOUT_FLOOR + 2 * b**3 + squares,
        "With the Schatten bound on $R$, the dropout objective is at least this. "
        "Call the sum of squares $S$.",
    )
    proof.holds(
        sp.Eq(b, 0),
        "So no network scores below 81, and each one that scores 81 has rank one and can be equalized.",
        given=[DROPOUT_FLOOR + 2 * b**3 + rest <= DROPOUT_FLOOR],
    )
    return proof
