"""Gradient flow from a balanced start (Arora, Cohen, Hu and Luo, 2019)."""

from typing import Any

import sympy as sp

from rankproof.theory.symbolic.derivation import Derivation
from rankproof.theory.symbolic.symbols import Inner, Orthonormal, total

m, n, h, k = sp.symbols("m n h k", integer=True, positive=True)
gradient = sp.MatrixSymbol(r"\nabla{L}", m, n)
depth = sp.Symbol("N", integer=True, positive=True)
sigma = sp.Symbol("sigma", positive=True)
pull = sp.Symbol("g", real=True)  # uᵀ ∇L v


def gain(value: Any, layers: Any, order: Any = 2) -> sp.Expr:
    """Nσ^(2 − `order`/N)."""
    layers = sp.sympify(layers)
    return layers * sp.sympify(value) ** (2 - order / layers)


def gradient_flow(order: Any = 2) -> Derivation:
    """Ṁ = −Σ_j (MMᵀ)^((N−j)/N) ∇L (MᵀM)^((j−1)/N), and σ̇ = −gain · uᵀ∇L v."""
    proof = Derivation("every depth and all widths")
    _conservation(proof)
    _roots(proof)
    u, v = Orthonormal("u", m, 1), Orthonormal("v", n, 1)
    x, y = sp.symbols("x y", positive=True)
    left = x * u * u.T + (sp.Identity(m) - u * u.T) * sp.MatrixSymbol("X", m, m)
    right = y * v * v.T + sp.MatrixSymbol("Y", n, n) * (sp.Identity(n) - v * v.T)
    proof.equal(
        Inner(u, left * gradient * right * v),
        x * y * Inner(u, gradient * v),
        r"Lemma 1 gives $\dot\sigma = u^\top \dot M v$. The two powers have the eigenvectors $u$ and $v$, "
        r"and hence these forms. They multiply $g = u^\top \nabla L\, v$ by their eigenvalues $x$ and $y$.",
    )
    j = sp.Symbol("j", integer=True)
    product = sp.Mul(sigma ** (2 * (depth - j) / depth), sigma ** (2 * (j - 1) / depth), evaluate=False)
    share = proof.equal(product, sigma ** (2 - 2 / depth), "Their product is the same for every layer.")
    proof.equal(-total(share * pull, (j, depth)), -gain(sigma, depth, order) * pull, "Sum over the layers.")
    return proof


def _conservation(proof: Derivation) -> None:
    width = sp.Symbol("l", integer=True, positive=True)
    late, early = sp.MatrixSymbol("M_{j+1}", h, width), sp.MatrixSymbol("M_j", width, k)
    after, before = sp.MatrixSymbol("A_{j+1}", m, h), sp.MatrixSymbol("B_j", k, n)
    late_motion = -after.T * gradient * (early * before).T
    early_motion = -(after * late).T * gradient * before.T
    proof.equal(
        sp.MatAdd(sp.MatMul(sp.Transpose(late_motion), late), sp.MatMul(late.T, late_motion)),
        sp.MatAdd(sp.MatMul(early_motion, early.T), sp.MatMul(early, sp.Transpose(early_motion))),
        r"Under $\dot M_j = -A_j^\top \nabla L\, B_j^\top$, the matrices $M_{j+1}^\top M_{j+1}$ and "
        r"$M_j M_j^\top$ have the same derivative.",
    )
    proof.trust("The product rule, and that a function with derivative zero is constant: balance persists.")


def _roots(proof: Derivation) -> None:
    after, layer = sp.MatrixSymbol("A_j", m, h), sp.MatrixSymbol("M_j", h, k)
    earlier = sp.MatrixSymbol("M_{j-1}", k, sp.Symbol("l", integer=True, positive=True))
    last = sp.MatrixSymbol("H", m, m)
    proof.define(
        r"H = M_N M_N^\top, \quad E_j = A_j M_j M_j^\top - H A_j, \quad A_{j-1} = A_j M_j",
        "Since $A_N = I$, $E_N$ is zero.",
    )
    defect = after * layer * layer.T - last * after
    proof.equal(
        after * layer * earlier * earlier.T - last * after * layer,
        defect * layer - after * layer * (layer.T * layer - earlier * earlier.T),
        "$E_{j-1}$ is $E_j M_j$ less a multiple of the imbalance. So every $E_j$ is zero.",
    )
    proof.equal(
        (after * layer) * (after * layer).T,
        last * after * after.T + defect * after.T,
        r"So each further layer multiplies $AA^\top$ by $H$: $A_j A_j^\top = H^{N-j}$ and $MM^\top = H^N$.",
    )
    proof.trust("Induction over the layers.")
    proof.trust(
        "The spectral theorem: a positive semi-definite matrix has one such $N$-th root, with its "
        "eigenvectors.",
        r"A_j A_j^\top = (MM^\top)^{(N-j)/N}",
    )
    before = sp.MatrixSymbol("B_j", k, n)
    proof.equal(
        sp.MatMul(after, sp.HadamardProduct(sp.OneMatrix(h, k), after.T * gradient * before.T), before),
        after * after.T * gradient * before.T * before,
        r"The transposed network is balanced too, so $B_j^\top B_j = (M^\top M)^{(j-1)/N}$. With $S_j$ all "
        r"ones, Lemma 1's share of layer $j$ holds just these two powers, which gives $\dot M$.",
    )
