"""Norms. The Frobenius norm needs few theorems, as the normal form knows its definition."""

_NAMES = {"2": "spectral norm", "*": "nuclear norm", "1": "1-norm", r"\infty": "∞-norm"}
_OF_EACH = {
    "The {} is not negative": r"\|A\|_@ \ge 0",
    "The {} of a multiple": r"\|tA\|_@ = |t| \|A\|_@",
    "The triangle inequality for the {}": (
        r"\left| \|A\|_@ - \|B\|_@ \right| \le \|A + B\|_@ \le \|A\|_@ + \|B\|_@"
    ),
    "The {} is submultiplicative": r"\|AB\|_@ \le \|A\|_@ \|B\|_@",
    "The {} of a Kronecker product": r"\|A \otimes B\|_@ = \|A\|_@ \|B\|_@",
}

THEOREMS = {
    name.format(norm): text.replace("@", f"{{{mark}}}")
    for mark, norm in _NAMES.items()
    for name, text in _OF_EACH.items()
} | {
    "The Cauchy–Schwarz inequality": r"|\langle A, B \rangle| \le \|A\|_F \|B\|_F",
    "The triangle inequality": r"\left| \|A\|_F - \|B\|_F \right| \le \|A + B\|_F \le \|A\|_F + \|B\|_F",
    "A matrix of norm zero": r"A = 0; \|A\|_F^2 \le 0",
    "The Frobenius norm of a multiple": r"\|tA\|_F = |t| \|A\|_F",
    "The Frobenius norm of a product": r"\|AB\|_F \le \|A\|_2 \|B\|_F, \|AB\|_F \le \|A\|_F \|B\|_2",
    "The Frobenius norm of a product, from below": (
        r"\sigma_{\min}(A) \|B\|_F \le \|AB\|_F; A \in \mathbb{R}^{m \times n}; n \le m"
    ),
    "The Frobenius norm of an entrywise product": r"\|A \odot B\|_F \le \|A\|_F \|B\|_F",
    "The spectral norm of an entrywise product": r"\|A \odot B\|_2 \le \|A\|_2 \|B\|_2",
    "The nuclear norm of a product": r"\|AB\|_* \le \|A\|_2 \|B\|_*, \|AB\|_* \le \|A\|_* \|B\|_2",
    "Hölder's inequality for Schatten norms": r"\|AB\|_* \le \|A\|_F \|B\|_F",
    "The nuclear norm is dual to the spectral norm": r"|\langle A, B \rangle| \le \|A\|_2 \|B\|_*",
    "The trace is below the nuclear norm": r"|\operatorname{tr}(A)| \le \|A\|_*",
    "The nuclear norm of a positive semi-definite matrix": r"\|A\|_* = \operatorname{tr}(A); A \succeq 0",
    "The spectral norm is below the Frobenius norm": r"\|A\|_2 \le \|A\|_F",
    "The Frobenius norm is below the nuclear norm": r"\|A\|_F \le \|A\|_*",
    "The Frobenius norm and the rank": r"\|A\|_F^2 \le \operatorname{rank}(A) \|A\|_2^2",
    "The nuclear norm and the rank": r"\|A\|_*^2 \le \operatorname{rank}(A) \|A\|_F^2",
    "The spectral norm of the identity": r"\|I_n\|_2 = 1",
    "The spectral norm of a Gram matrix": r"\|A^\top A\|_2 = \|A\|_2^2",
    "The spectral norm of a power": r"\|A^k\|_2 \le \|A\|_2^k",
    "The spectral norm bounds the Gram matrix": r"A^\top A \preceq \|A\|_2^2 I, A A^\top \preceq \|A\|_2^2 I",
    "The spectral norm from the Gram matrix": r"\|A\|_2 \le t; t \ge 0; A^\top A \preceq t^2 I",
    "The spectral norm between row and column sums": r"\|A\|_2^2 \le \|A\|_1 \|A\|_\infty",
    "The condition number is at least one": r"1 \le \|A\|_2 \|A^{-1}\|_2",
    "The Neumann series": r"\|(I - A)^{-1}\|_2 \le \frac{1}{1 - \|A\|_2}; \|A\|_2 < 1",
    "Orthonormal columns keep the spectral norm": r"\|UA\|_2 = \|A\|_2; U^\top U = I",
    "Orthonormal columns keep the nuclear norm": r"\|UA\|_* = \|A\|_*; U^\top U = I",
    "An entry is below the spectral norm": r"|A_{ij}| \le \|A\|_2; i, j \in \mathbb{N}",
    "The Euclidean norm and the 1-norm": r"\|x\|_2 \le \|x\|_1 \le \sqrt{n} \|x\|_2; x \in \mathbb{R}^n",
    "The Euclidean norm and the ∞-norm": (
        r"\|x\|_\infty \le \|x\|_2 \le \sqrt{n} \|x\|_\infty; x \in \mathbb{R}^n"
    ),
    "Hölder's inequality": r"|x^\top y| \le \|x\|_1 \|y\|_\infty",
    "The definition of the 1-norm": r"\|x\|_1 = \sum_{i=1}^n |x_i|; x \in \mathbb{R}^n",
    "The definition of the ∞-norm": r"\|x\|_\infty = \max_{1 \le i \le n} |x_i|; x \in \mathbb{R}^n",
}
