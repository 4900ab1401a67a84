"""Eigenvalues and singular values, each in falling order."""

_N = r"; A \in \mathbb{R}^{n \times n}"
_S = r"; A = A^\top" + _N
_ST = r"; B = B^\top" + _S
_MN = r"; A \in \mathbb{R}^{m \times n}"

_FALLING = r"; s \in \mathbb{R}^r; s_{i+1} \le s_i \forall 1 \le i \le r - 1"
_FRAMES = r"; U^\top U = I; V^\top V = I; U \in \mathbb{R}^{m \times r}; V \in \mathbb{R}^{n \times r}"

THEOREMS = {
    "The order of the eigenvalues": r"\lambda_k(A) \le \lambda_j(A); j \le k" + _S,
    "The extreme eigenvalues": r"\lambda_{\min}(A) \le \lambda_k(A) \le \lambda_{\max}(A)" + _S,
    "The Rayleigh bounds": r"\lambda_{\min}(A) I \preceq A \preceq \lambda_{\max}(A) I" + _S,
    "The Rayleigh quotient": r"\lambda_{\min}(A) \|x\|^2 \le x^\top A x \le \lambda_{\max}(A) \|x\|^2" + _S,
    "The eigenvalues of a positive semi-definite matrix": r"\lambda_k(A) \ge 0; A \succeq 0",
    "The eigenvalues of a positive definite matrix": r"\lambda_k(A) > 0; A \succ 0",
    "A matrix without negative eigenvalues": r"A \succeq 0; \lambda_{\min}(A) \ge 0" + _S,
    "A matrix with positive eigenvalues": r"A \succ 0; \lambda_{\min}(A) > 0" + _S,
    "The eigenvalues of the identity": r"\lambda_k(I_n) = 1",
    "The eigenvalues of a shifted matrix": r"\lambda_k(A + tI) = \lambda_k(A) + t" + _S,
    "The eigenvalues of a multiple": r"\lambda_k(tA) = t \cdot \lambda_k(A); t \ge 0" + _S,
    "The eigenvalues of a negative multiple": r"\lambda_k(tA) = t \cdot \lambda_{n-k+1}(A); t \le 0" + _S,
    "The eigenvalues of the inverse": r"\lambda_k(A^{-1}) \lambda_{n-k+1}(A) = 1; A \succ 0" + _N,
    "The eigenvalues of a Gram matrix": r"\lambda_k(A^\top A) = \sigma_k(A)^2",
    "The eigenvalues of a low-rank matrix": r"\lambda_k(A) = 0; \operatorname{rank}(A) < k; A \succeq 0",
    "The eigenvalues of a matrix with an upper bound": r"\lambda_k(A) \le t; A \preceq tI" + _N,
    "The eigenvalues of a matrix with a lower bound": r"t \le \lambda_k(A); tI \preceq A" + _N,
    "Weyl's monotonicity theorem": r"\lambda_k(A) \le \lambda_k(B); A \preceq B" + _N,
    "Weyl's inequality": (
        r"\lambda_k(A) + \lambda_{\min}(B) \le \lambda_k(A + B) \le \lambda_k(A) + \lambda_{\max}(B)" + _ST
    ),
    "Weyl's inequality for two indices": r"\lambda_{j+k-1}(A + B) \le \lambda_j(A) + \lambda_k(B)" + _ST,
    "Interlacing under a change of low rank": (
        r"\lambda_{j+k}(A + B) \le \lambda_j(A); \operatorname{rank}(B) \le k" + _ST
    ),
    "Weyl's perturbation theorem": r"|\lambda_k(A) - \lambda_k(B)| \le \|A - B\|_2" + _ST,
    "The trace between the extreme eigenvalues": (
        r"n \cdot \lambda_{\min}(A) \le \operatorname{tr}(A) \le n \cdot \lambda_{\max}(A)" + _S
    ),
    "The trace of a product between the extreme eigenvalues": (
        r"\lambda_{\min}(A) \operatorname{tr}(B) \le \operatorname{tr}(AB)"
        r"\le \lambda_{\max}(A) \operatorname{tr}(B); B \succeq 0" + _S
    ),
    "The largest eigenvalue is below the trace": r"\lambda_{\max}(A) \le \operatorname{tr}(A); A \succeq 0",
    "The diagonal between the extreme eigenvalues": (
        r"\lambda_{\min}(A) \le A_{kk} \le \lambda_{\max}(A); k \in \mathbb{N}" + _S
    ),
    "Poincaré's separation theorem": r"\lambda_k(U^\top A U) \le \lambda_k(A); U^\top U = I" + _S,
    "Poincaré's separation theorem, from below": (
        r"\lambda_{k+n-m}(A) \le \lambda_k(U^\top A U); U^\top U = I; U \in \mathbb{R}^{n \times m}" + _S
    ),
    "The trace is the sum of the eigenvalues": r"\operatorname{tr}(A) = \sum_{i=1}^n \lambda_i(A)" + _S,
    "The determinant is the product of the eigenvalues": r"\det(A) = \prod_{i=1}^n \lambda_i(A)" + _S,
    "The spectral norm of a symmetric matrix": r"\|A\|_2 = \max(\lambda_{\max}(A), -\lambda_{\min}(A))" + _S,
    "The Hoffman–Wielandt inequality": r"\sum_{i=1}^n (\lambda_i(A) - \lambda_i(B))^2 \le \|A - B\|_F^2"
    + _ST,
    "The range of the singular values": r"0 \le \sigma_k(A) \le \|A\|_2",
    "The order of the singular values": r"\sigma_k(A) \le \sigma_j(A); j \le k",
    "The singular values of a multiple": r"\sigma_k(tA) = |t| \sigma_k(A)",
    "The singular values of a positive semi-definite matrix": r"\sigma_k(A) = \lambda_k(A); A \succeq 0",
    "The singular values of the inverse": r"\sigma_k(A^{-1}) \sigma_{n-k+1}(A) = 1" + _N,
    "The singular values of a low-rank matrix": r"\sigma_k(A) = 0; \operatorname{rank}(A) < k",
    "The singular values of a product": r"\sigma_k(AB) \le \sigma_k(A) \|B\|_2",
    "The singular values of a product, from the right": r"\sigma_k(AB) \le \|A\|_2 \sigma_k(B)",
    "The singular values of a product, from below": (
        r"\sigma_{\min}(A) \sigma_k(B) \le \sigma_k(AB), \sigma_k(A) \sigma_{\min}(B) \le \sigma_k(AB);"
        r"A, B \in \mathbb{R}^{n \times n}"
    ),
    "Weyl's perturbation theorem for singular values": r"|\sigma_k(A) - \sigma_k(B)| \le \|A - B\|_2",
    "Weyl's inequality for singular values": r"\sigma_{j+k-1}(A + B) \le \sigma_j(A) + \sigma_k(B)",
    "The definition of the nuclear norm": r"\|A\|_* = \sum_{i=1}^{\min(m, n)} \sigma_i(A)" + _MN,
    "The Frobenius norm from the singular values": r"\|A\|_F^2 = \sum_{i=1}^{\min(m, n)} \sigma_i(A)^2" + _MN,
    "The determinant from the singular values": r"|\det(A)| = \prod_{i=1}^n \sigma_i(A)" + _N,
    "Von Neumann's trace inequality": (
        r"|\langle A, B \rangle| \le \sum_{i=1}^{\min(m, n)} \sigma_i(A) \sigma_i(B)" + _MN
    ),
    "Mirsky's inequality": r"\sum_{i=1}^{\min(m, n)} (\sigma_i(A) - \sigma_i(B))^2 \le \|A - B\|_F^2" + _MN,
    "The singular values of a factored matrix": (
        r"\sigma_k(U \operatorname{diag}(s) V^\top) = s_k; k \in [r]; s_i \ge 0 \forall i \in [r]"
        + _FALLING
        + _FRAMES
    ),
    "The eigenvalues of a factored matrix": (
        r"\lambda_k(U \operatorname{diag}(s) U^\top) = s_k; U^\top U = I; U \in \mathbb{R}^{r \times r}"
        + _FALLING
    ),
    "The norms of a factored matrix": (
        r"\|U \operatorname{diag}(s) V^\top\|_* = \|s\|_1, "
        r"\|U \operatorname{diag}(s) V^\top\|_2 = \|s\|_\infty" + _FRAMES
    ),
    "The Eckart–Young theorem": (
        r"\sum_{i=k+1}^{\min(m, n)} \sigma_i(A)^2 \le \|A - B\|_F^2; \operatorname{rank}(B) \le k" + _MN
    ),
}
