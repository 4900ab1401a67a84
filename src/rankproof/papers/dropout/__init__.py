"""Mianjy and Arora on dropout as a squared nuclear norm."""

from ...model.paper import Paper
from .. import FROM_OCR
from .contents import CONTENTS

PAPER = Paper(
    id="dropout",
    name="The dropout paper",
    citation="Mianjy and Arora, On Dropout and Nuclear Norm Regularization",
    notation=(
        r"A linear network $M = W_{k+1} \cdots W_1$ has $k$ hidden layers of widths $d_j$. Dropout keeps a "
        r"unit with probability $\theta$, and $\lambda = (1-\theta)/\theta$. The inputs have the second "
        r"moment $C = \mathbb{E}[xx^\top]$, and $\bar M = C_{yx} C^{-1/2}$ has the singular values "
        r"$\sigma_i$. $R$ is what dropout adds to the loss, $R_J$ its part from the set $J$ of hidden "
        r"layers, and $R_l$ the part from all sets of $l$ layers. $\Theta(M)$ is the least $R$ among the "
        r"networks that compute $M$, $\Theta^{**}$ its convex envelope, and "
        r"$\nu = \prod_j (1 + \lambda/d_j) - 1$."
    ),
    caveats=[FROM_OCR, "Of the dropout paper we had only the supplement, not the main text."],
    terms={"OCR": "optical character recognition", "SGD": "stochastic gradient descent"},
    symbols={
        "weights": r"$W$ The layer $W_1$ acts first: $M = W_{k+1} \cdots W_1$",
        "keep": r"$\theta$",
        "cov": "$C$",
        "cross_cov": "$C_{yx}$",
        "inputs": "$x$",
        "targets": "$y$",
        "matrix": "$M$",
        "widths": "$(d_j)$ the hidden widths",
        "spectrum": r"$(\sigma_i)$ the singular values of $\bar M$",
        "nu": r"$\nu$",
    },
    contents=CONTENTS,
    order=[
        f"dropout.{name}"
        for name in (
            "prop-2.1", "thm-2.6", "thm-2.7", "thm-2.7.sharp", "lemma-3.1", "lemma-3.1.sets",
            "lemma-3.1.equality", "lemma-3.2", "prop-3.3",
            "lemma-a1", "lemma-a2.rescaling", "lemma-a2.attained", "lemma-a2.spectral", "lemma-a3",
            "lemma-a4", "eq-10-14", "eq-16", "conjugate-pair", "training", "shallow-is-tight",
            "induced-is-diagonal", "recursion.step", "recursion", "recursion.general", "schatten-bound",
            "deep-is-rank-one", "single-output", "nu-product",
        )
    ],
)  # fmt: skip
