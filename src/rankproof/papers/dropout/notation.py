"""The paper's notation, as hypotheses that its statements share, and a network as a case of them."""

from collections.abc import Sequence
from typing import Any

from rankproof.numerics.arrays import network_map
from rankproof.strategies import Case

RATE = r"0 < \theta < 1"
LAMBDA = r"\lambda = \frac{1 - \theta}{\theta}"
NU = r"\nu = \prod_{j=1}^k (1 + \lambda / d_j) - 1"
FALSE_NU = {"d_j) - 1": "d_j) + 7"}  # a mutant

NETWORK = [
    r"k \in \mathbb{N}",
    r"W_j \in \mathbb{R}^{d_j \times d_{j-1}} \quad \forall j \in [k + 1]",
    r"C \in \mathbb{R}^{d_0 \times d_0}",
]
MAP = r"M = W_{k+1} \cdots W_1"
MASKS = [
    r"b_j \in \mathbb{R}^{d_j} \quad \forall j \in [k]",
    r"(b_j)_i \sim \operatorname{Bernoulli}(\theta)",
    r"\tilde{M}(W) = \theta^{-k} W_{k+1} \prod_{j = k \downarrow 1} (\operatorname{diag}(b_j) W_j)",
]
R = r"R(W) = \mathbb{E}[\|(\tilde{M}(W) - W_{k+1} \cdots W_1) C^{1/2}\|_F^2]"
REGULARIZER = [*NETWORK, *MASKS, R]

# R_J = tr X_{k+1}. Written out, that is the sum of Proposition 2.1 over the paths through J.
PATHS = [
    *NETWORK,
    MAP,
    r"J \subseteq [k]",
    r"X_j \in \mathbb{R}^{d_j \times d_j} \quad \forall j \in [k + 1]",
    r"X_1 = W_1 C W_1^\top",
    r"X_{l+1} = W_{l+1} \begin{cases} \operatorname{diag}(\operatorname{diag}(X_l)) & l \in J"
    r" \\ X_l & \text{otherwise} \end{cases} W_{l+1}^\top \quad \forall l \in [k]",
    r"R_J \in \mathbb{R}, R_J = \operatorname{tr}(X_{k+1})",
    r"|J| \ge 1",
    r"C \succeq 0",
]

DATA = [
    r"x \in \mathbb{R}^{d_0}, y \in \mathbb{R}^{d_{k+1}}",
    r"(x, y), b \text{ independent}",
    r"C = \mathbb{E}[x x^\top]",
    MAP,
    r"L = \mathbb{E}[\|y - M x\|^2]",
    r"L_\theta = \mathbb{E}[\|y - \tilde{M}(W) x\|^2]",
    r"0 < \theta \le 1",
]
LOSS = r"L(M) = \operatorname{tr}(M C M^\top) - 2 \langle M, C_{yx} \rangle"  # E‖y − Mx‖² − E‖y‖²
MINIMIZER = [
    r"\hat{W}_j \in \mathbb{R}^{d_j \times d_{j-1}} \quad \forall j \in [k + 1]",
    r"C_{yx} \in \mathbb{R}^{d_{k+1} \times d_0}",
    LOSS,
    r"\hat{W} \in \operatorname{argmin}_W (L(W_{k+1} \cdots W_1) + R(W))",
]

THETA = r"\Theta(M) = \inf_{W : W_{k+1} \cdots W_1 = M} R(W)"
INDUCED = [*REGULARIZER, THETA, RATE, r"C \succ 0"]
FITS = r"\operatorname{rank}(M) \le \min_{1 \le j \le k} d_j"  # some network computes M
CONJUGATE = (
    r"\Theta^*(Y) = \sup_{X : \operatorname{rank}(X) \le \min_{1 \le j \le k} d_j}"
    r" (\langle Y, X \rangle - \Theta(X))"
)
ENVELOPE = [*INDUCED, CONJUGATE, r"\Theta^{**}(M) = \sup_Y (\langle Y, M \rangle - \Theta^*(Y))", LAMBDA, NU]


def of_widths(widths: Sequence[int]) -> dict[str, Any]:
    """The widths run from the input to the output."""
    return {"k": len(widths) - 2, "d": widths}


def of_network(case: Case) -> dict[str, Any]:
    return {"W": case.weights, "C": case.cov, r"\theta": case.keep}


def of_shape(case: Case) -> dict[str, Any]:
    """All of a case's network but its weights."""
    widths = [case.weights[0].shape[1], *map(len, case.weights)]
    return of_widths(widths) | {"C": case.cov, r"\theta": case.keep}


def of_map(case: Case) -> dict[str, Any]:
    return of_shape(case) | {"M": network_map(case.weights)}
