"""Lemma A.4: the optimum of least squares with the squared nuclear norm, and its dual bound."""

from collections.abc import Callable

import sympy as sp

from rankproof.theory import Derivation, Diag, Inner, Orthonormal, SquaredNorm, Symmetric
from rankproof.theory.dropout.shared import NONNEGATIVE_SUM

Coefficient = Callable[[sp.Expr, sp.Expr], sp.Expr]  # a function of ν and a count of singular values
m, n, r, rho = sp.symbols("m n r rho", integer=True, positive=True)
nu = sp.Symbol("nu", positive=True)
sigma = sp.MatrixSymbol("sigma", rho, 1)  # the singular values of M̄ that survive


def shrinkage(coefficient: Coefficient) -> Derivation:
    """Lemma A.4, with the threshold α = coefficient(ν, ρ) · (σ_1 + … + σ_ρ)."""
    proof = Derivation(r"all sizes and rank limits, every $\nu > 0$ and every $C \succ 0$")
    proof.define(
        r"\sigma_1 \ge \sigma_2 \ge \dots \ge 0",
        r"The singular values of $\bar{M}$. A rank limit above their number is lowered to it. "
        r"If $\bar{M} = 0$, then $\rho$, $\alpha$ and $z$ below are all zero.",
    )
    _reduce_to_spectra(proof)
    _kkt_conditions_suffice(proof)

    head, following = sp.symbols("S sigma_next", nonnegative=True)
    count = sp.Symbol("rho", integer=True, nonnegative=True)
    proof.holds(
        following <= coefficient(nu, count) * head,
        r"Let $S = \sigma_1 + \dots + \sigma_\rho$. If $\rho < r$, "
        r"then $\rho + 1$ fails the test that defines $\rho$, so no later value exceeds $\alpha$. "
        r"Hence $z_i = (\sigma_i - \alpha)_+$ for $i \le r$.",
        given=[following <= coefficient(nu, count + 1) * (head + following)],
    )
    ones = sp.OneMatrix(rho, 1)
    alpha = coefficient(nu, rho) * Inner(ones, sigma)
    proof.equal(
        (sp.Identity(rho) + nu * sp.OneMatrix(rho, rho)) * (sigma - alpha * ones),
        sigma,
        r"On the $\rho$ values that survive, $z = \sigma - \alpha\mathbf{1}$ solves the stationarity "
        r"equations.",
    )
    proof.equal(
        nu * Inner(ones, sigma - alpha * ones),
        alpha,
        r"So $a = \nu\sum_i z_i$ is the threshold $\alpha$, and the conditions hold.",
    )
    return proof


def weak_duality(factor: sp.Expr) -> Derivation:
    """For any a, the objective on rank r is at least ‖M̄‖² − Σ_{i≤r} (σ_i − a)₊² − factor · a²/ν."""
    value, w, a, t = sp.symbols("sigma_i w_i a t", nonnegative=True)
    proof = Derivation("all sizes and rank limits")
    proof.holds(
        2 * a * t - factor * a**2 / nu <= nu * t**2,
        r"Replace the penalty by a tangent, where $t = \sum_i w_i$ sums the singular values of $MC^{1/2}$.",
    )
    proof.trust("Von Neumann's trace inequality.")
    proof.holds(
        value**2 - sp.Max(value - a, 0) ** 2 <= (value - w) ** 2 + 2 * a * w,
        "The objective then splits into one term for each singular value, of which at most $r$ are not zero.",
    )
    return proof


def _reduce_to_spectra(proof: Derivation) -> None:
    M, model, A = sp.MatrixSymbol("M", m, n), sp.MatrixSymbol("Mbar", m, n), Symmetric("A", n)
    U, V = Orthonormal("U", m, r), Orthonormal("V", n, r)
    values, w = sp.MatrixSymbol("sigma", r, 1), sp.MatrixSymbol("w", r, 1)
    proof.equal(
        sp.Trace(M * A * A * M.T) - 2 * Inner(M, model * A),
        SquaredNorm(model - M * A) - SquaredNorm(model),
        r"Whiten: with $A = C^{1/2}$ and $C_{yx} = \bar{M}A$, "
        r"the loss is a distance to $\bar{M}$ plus a constant.",
    )
    proof.trust(
        "Von Neumann's trace inequality.",
        r"\|\bar{M} - MA\|_F^2 \ge \sum_i (\sigma_i(\bar{M}) - \sigma_i(MA))^2",
    )
    proof.trust("The singular value decomposition.", r"\bar{M} = U \operatorname{diag}(\sigma) V^\top")
    proof.equal(
        SquaredNorm(U * Diag(values) * V.T - U * Diag(w) * V.T),
        SquaredNorm(values - w),
        r"Shared singular vectors attain it. The values $w \ge 0$ of $MA$ are zero past the rank limit, so "
        r"from here on each vector holds only its $r$ leading entries.",
    )


def _kkt_conditions_suffice(proof: Derivation) -> None:
    values, w, z = (sp.MatrixSymbol(name, r, 1) for name in ("sigma", "w", "z"))
    ones = sp.OneMatrix(r, 1)
    value, rival, a = sp.symbols("sigma_i w_i a", nonnegative=True)

    def objective(point: sp.MatrixExpr) -> sp.Expr:
        return SquaredNorm(values - point) + nu * Inner(ones, point) ** 2

    proof.equal(
        objective(w) - objective(z),
        SquaredNorm(w - z)
        + nu * Inner(ones, w - z) ** 2
        + 2 * Inner(z - values + nu * Inner(ones, z) * ones, w - z),
        r"Expand about a candidate $z$. The last term holds the gradient, "
        r"which is the vector of KKT multipliers.",
    )
    shrunk = sp.Max(value - a, 0)
    proof.holds(
        sp.Ge((shrunk - value + a) * (rival - shrunk), 0, evaluate=False),
        r"If $z_i = (\sigma_i - a)_+$ with $a = \nu\sum_i z_i$, each multiplier is zero, or positive where "
        r"$z_i = 0$. No term is then negative, and $z$ is the optimum.",
    )
    proof.trust(NONNEGATIVE_SUM)
