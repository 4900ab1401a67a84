"""The paper's notation, as hypotheses that its statements share."""

MATRIX = r"M \in \mathbb{R}^{m \times n}"
EXPONENT = "0 < p < 1"
COST = r"r_i(X) = \frac{\sigma_i(X)^{1-p}}{\|X\|_F}"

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
