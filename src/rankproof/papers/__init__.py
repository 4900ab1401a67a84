"""The claims of the two papers. Every module of each subpackage is loaded, and declares its own."""

PAPERS = {
    "dropout": "Mianjy and Arora, On Dropout and Nuclear Norm Regularization",
    "spwnn": (
        "Li, Chen, Yang and Luo, Efficiency Calibration of Implicit Regularization in Deep Networks "
        "via Self-paced Curriculum-Driven Singular Value Selection"
    ),
}

# Prose, with mathematics between dollars. The two papers use λ, M, R and r differently.
NOTATION = {
    "dropout": (
        r"A linear network $M = W_{k+1} \cdots W_1$ has $k$ hidden layers of widths $d_j$. Dropout keeps a "
        r"unit with probability $\theta$, and $\lambda = (1-\theta)/\theta$. The inputs have the second "
        r"moment $C = \mathbb{E}[xx^\top]$, and $\bar M = C_{yx} C^{-1/2}$ has the singular values "
        r"$\sigma_i$. $R$ is what dropout adds to the loss, $R_J$ its part from the set $J$ of hidden "
        r"layers, and $R_l$ the part from all sets of $l$ layers. $\Theta(M)$ is the least $R$ among the "
        r"networks that compute $M$, $\Theta^{**}$ its convex envelope, and "
        r"$\nu = \prod_j (1 + \lambda/d_j) - 1$."
    ),
    "spwnn": (
        r"A network of $N$ layers computes $M = M_N \cdots M_1$, with singular values $\sigma_i$ and "
        r"$F = \|M\|_F$. For $0 < p < 1$ and $q = 1 - p$, each has the weight $w_i = \sigma_i^{-p}$ and the "
        r"cost $r_i = w_i \sigma_i / F$. Pacing gives it a second weight $c_i$, which falls as $r_i$ passes "
        r"the threshold $\lambda$. The penalty $R$ enters the objective with the strength $\mu$. Weights "
        r"are frozen if $w$ counts as a constant when $R$ is differentiated."
    ),
}
