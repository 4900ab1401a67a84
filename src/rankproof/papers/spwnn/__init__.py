"""Li, Chen, Yang and Luo on the self-paced weighted nuclear norm."""

from ...model.paper import Paper
from .. import FROM_OCR
from .contents import CONTENTS

PAPER = Paper(
    id="spwnn",
    name="The SPWNN paper",
    citation=(
        "Li, Chen, Yang and Luo, Efficiency Calibration of Implicit Regularization in Deep Networks "
        "via Self-paced Curriculum-Driven Singular Value Selection"
    ),
    notation=(
        r"A network of $N$ layers computes $M = M_N \cdots M_1$, with singular values $\sigma_i$ and "
        r"$F = \|M\|_F$. For $0 < p < 1$ and $q = 1 - p$, each has the weight $w_i = \sigma_i^{-p}$ and the "
        r"cost $r_i = w_i \sigma_i / F$. Pacing gives it a second weight $c_i$, which falls as $r_i$ passes "
        r"the threshold $\lambda$. The penalty $R$ enters the objective with the strength $\mu$. Weights "
        r"are frozen if $w$ counts as a constant when $R$ is differentiated. Formulas that name "
        r"both $M$ and its layers write $W_j$ for $M_j$."
    ),
    caveats=[FROM_OCR, "Our copy of the SPWNN paper lacks its appendices and its pictures."],
    terms={
        "SPWNN": "self-paced weighted nuclear norm",
        "LNN": "linear neural network, trained with no penalty",
        "lnn": "linear neural network, trained with no penalty",
        "MM": "majorization–minimization",
        "RMSE": "root-mean-square error",
        "OCR": "optical character recognition",
        "SGD": "stochastic gradient descent",
    },
    symbols={
        "layers": r"$M$ The layer $M_1$ acts first: $M = M_N \cdots M_1$",
        "scales": "$S$",
        "gradient": r"$\nabla L$",
        "table": r"$\hat M$ the target; nan is a hidden entry",
        "target": r"$\hat M$ the target",
        "sigma": r"$(\sigma_i)$",
        "threshold": r"$\lambda$",
        "mu": r"$\mu$",
        "x": r"$M^k$ the $1 \times 1$ matrix before the step",
        "growth": r"$\lambda_{k+1} / \lambda_k$",
        "rate": "learning rate",
        "frozen": "weights $w$ frozen",
    },
    contents=CONTENTS,
    order=[
        f"spwnn.{name}"
        for name in (
            "def-1", "def-1.limits", "lemma-1", "lemma-1.singular-values",
            "thm-1", "thm-2", "gradient-flow", "mm-descent", "depth-separates",
            "depth-one", "complexity", "latent-penalty", "bias-law", "selection-order", "scale-free",
            "pacing-inactive", "table-1", "empirical.restores-singular-values",
            "empirical.converges-faster", "empirical.effective-rank",
            "empirical.best-at-depths-1-and-2", "empirical.best-at-every-depth",
            "empirical.ratings-best", "empirical.robust-to-noise", "empirical.pacing-contributes",
            "empirical.depth-one-needs-penalty", "empirical.deep-needs-no-penalty",
            "empirical.filmtrust-baselines",
        )
    ],
)  # fmt: skip
