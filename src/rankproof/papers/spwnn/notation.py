"""The paper's notation, as hypotheses that its statements share, and the values that they take."""

from typing import Any

import numpy as np

from rankproof.numerics.spwnn.dynamics import vec
from rankproof.strategies import Case
from rankproof.theory.operators.specimens import RIDGE_COLUMNS

MATRIX = r"M \in \mathbb{R}^{m \times n}"
EXPONENT = "0 < p < 1"
COST = r"r_i(X) = \frac{\sigma_i(X)^{1-p}}{\|X\|_F}"

# The regularizer g and the weight c of hard pacing at s = 1, of linear pacing at 2, and of the mixture at 3.
PACING = [
    r"s \in \{1, \dots, 3\}",
    r"g(u) = \begin{cases} -\lambda u & s = 1 \\ \lambda (u^2 / 2 - u) & s = 2"
    r" \\ \frac{\gamma^2}{|u| + \gamma / \lambda} & \text{otherwise} \end{cases}",
    r"c(a, \ell) = \begin{cases} \mathbb{1}\{a < \ell\} & s = 1 \\ \max(1 - a / \ell, 0) & s = 2"
    r" \\ \max(\frac{\gamma}{\max(\sqrt{a}, \gamma \ell / (\gamma + \ell))} - \frac{\gamma}{\ell}, 0)"
    r" & \text{otherwise} \end{cases}",
]

# The layers W_j move at the velocities \dot W_j. X(t) is their product after the time t, to first order.
MOTION = [
    r"X(t) = \prod_{j = N \downarrow 1} (W_j + t \dot{W}_j)",
    r"G_j = \operatorname{diag}(\operatorname{vec}(S_j))",
]
LAYERS = [
    r"N \in \mathbb{N}",
    r"W_j, S_j \in \mathbb{R}^{d_j \times d_{j-1}} \quad \forall j \in [N]",
    *MOTION,
    r"(S_j)_{a,b} \ge 0 \quad \forall j \in [N] \quad \forall a \in [d_j] \quad \forall b \in [d_{j-1}]",
]
LOSS = r"L : \mathbb{R}^{d_N \times d_0} \to \mathbb{R}"
FLOW = r"\dot{W}_j = -S_j \odot \nabla_{W_j} L(W_N \cdots W_1) \quad \forall j \in [N]"
PRECONDITIONER = [
    r"A_j = \prod_{l = N \downarrow j + 1} W_l",
    r"B_j = \prod_{l = j - 1 \downarrow 1} W_l",
    r"Q = \sum_{j=1}^N (B_j^\top \otimes A_j) G_j (B_j \otimes A_j^\top)",
]
# The weights at M, under hard pacing.
WEIGHTS = [
    r"M = U \Sigma V^\top \text{ thin SVD}",
    r"c, w \in \mathbb{R}^r",
    r"\sigma_i > 0",
    r"w_i = \sigma_i^{-p}",
    r"F \in \mathbb{R}, F = \|M\|_F",
    r"c_i = \mathbb{1}\{w_i \sigma_i / F < \lambda\}",
    EXPONENT,
]
VELOCITY = r"\operatorname{vec}(X'(0))"


def of_pacing(case: Case) -> dict[str, Any]:
    scheme = 1 + ["hard", "linear", "mixture"].index(case.pacing)
    return {"s": scheme, "r": case.r, r"\lambda": case.threshold, r"\gamma": case.gamma}


def hard_weight(threshold: float) -> list[list[float]]:
    """As the table of a falling function: it starts at 1, and falls by 1 at the threshold."""
    return [[1, 0], [threshold, 1]]


def linear_loss(gradient: np.ndarray) -> np.ndarray:
    """The table of the function ⟨gradient, M⟩."""
    table = np.zeros((gradient.size + 1, gradient.size + RIDGE_COLUMNS), dtype=gradient.dtype)
    table[:-1, gradient.size] = vec(gradient)
    return table
