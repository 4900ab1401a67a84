"""The Loewner order, and the traces and determinants of definite matrices."""

THEOREMS = {
    "The Loewner order is of symmetric matrices": r"A = A^\top, B = B^\top; A \preceq B",
    "The definition of the Loewner order": r"B - A \succeq 0; A \preceq B",
    "The definition of the strict Loewner order": r"A \prec B; B - A \succ 0; A = A^\top",
    "The identity is positive definite": r"I_n \succ 0",
    "A Gram matrix is positive semi-definite": r"A^\top A \succeq 0",
    "A diagonal matrix without negative entries": (
        r"\operatorname{diag}(x) \succeq 0; x_i \ge 0; x \in \mathbb{R}^n"
    ),
    "A diagonal matrix with positive entries": r"\operatorname{diag}(x) \succ 0; x_i > 0; x \in \mathbb{R}^n",
    "A sum of positive semi-definite matrices": r"A + B \succeq 0; A \succeq 0; B \succeq 0",
    "A sum with a positive definite matrix": r"A + B \succ 0; A \succ 0; B \succeq 0",
    "A multiple of a positive semi-definite matrix": r"tA \succeq 0; t \ge 0; A \succeq 0",
    "A multiple of a positive definite matrix": r"tA \succ 0; t > 0; A \succ 0",
    "A convex combination of positive definite matrices": (
        r"tA + sB \succ 0; t \ge 0; s \ge 0; t + s > 0; A \succ 0; B \succ 0"
    ),
    "A congruent matrix is positive semi-definite": r"B^\top A B \succeq 0; A \succeq 0",
    "The inverse of a positive definite matrix": r"A^{-1} \succ 0; A \succ 0",
    "The pseudo-inverse of a positive semi-definite matrix": r"A^+ \succeq 0; A \succeq 0",
    "A matrix above a positive semi-definite one": r"B \succeq 0; A \preceq B; A \succeq 0",
    "A matrix above a positive definite one": r"B \succ 0; A \preceq B; A \succ 0",
    "An invertible positive semi-definite matrix": r"A \succ 0; A \succeq 0; \det(A) \ne 0",
    "A power of a positive semi-definite matrix": r"A^p \succeq 0; p \ge 0; A \succeq 0",
    "A power of a positive definite matrix": r"A^p \succ 0; A \succ 0",
    "The exponential of a symmetric matrix": r"\exp(A) \succ 0; A = A^\top",
    "The Schur product theorem": r"A \odot B \succeq 0; A \succeq 0; B \succeq 0",
    "A Kronecker product of semi-definite matrices": r"A \otimes B \succeq 0; A \succeq 0; B \succeq 0",
    "The inverse reverses the Loewner order": r"B^{-1} \preceq A^{-1}; A \succ 0; A \preceq B",
    "The Löwner–Heinz inequality": r"A^p \preceq B^p; 0 \preceq A; A \preceq B; 0 \le p \le 1",
    "The logarithm is operator monotone": r"\log(A) \preceq \log(B); A \preceq B",
    "A positive semi-definite quadratic form": r"x^\top A x \ge 0; A \succeq 0",
    "The Cauchy–Schwarz inequality for a quadratic form": (
        r"(x^\top A y)^2 \le (x^\top A x) (y^\top A y); A \succeq 0"
    ),
    "The Cauchy–Schwarz inequality with an inverse": (
        r"(x^\top y)^2 \le (x^\top A x) (y^\top A^{-1} y); A \succ 0"
    ),
    "The trace of a positive semi-definite matrix": r"\operatorname{tr}(A) \ge 0; A \succeq 0",
    "The trace of a positive definite matrix": r"\operatorname{tr}(A) > 0; A \succ 0",
    "The trace of a product of positive semi-definite matrices": (
        r"0 \le \operatorname{tr}(AB) \le \operatorname{tr}(A) \operatorname{tr}(B); A \succeq 0; B \succeq 0"
    ),
    "The trace against a positive semi-definite matrix": (
        r"|\operatorname{tr}(AB)| \le \|A\|_2 \operatorname{tr}(B); B \succeq 0"
    ),
    "The trace against a semi-definite matrix is monotone": (
        r"\operatorname{tr}(AC) \le \operatorname{tr}(BC); A \preceq B; C \succeq 0"
    ),
    "The arithmetic and harmonic means of eigenvalues": (
        r"n^2 \le \operatorname{tr}(A) \operatorname{tr}(A^{-1}); A \succ 0; A \in \mathbb{R}^{n \times n}"
    ),
    "The Cauchy–Schwarz inequality in the Loewner order": r"x x^\top \preceq (x^\top A^{-1} x) A; A \succ 0",
    "The determinant of a positive semi-definite matrix": r"\det(A) \ge 0; A \succeq 0",
    "The determinant of a positive definite matrix": r"\det(A) > 0; A \succ 0",
    "The determinant is monotone": r"\det(A) \le \det(B); A \succeq 0; A \preceq B",
    "The determinant is superadditive": r"\det(A) + \det(B) \le \det(A + B); A \succeq 0; B \succeq 0",
    "Minkowski's determinant inequality": (
        r"\det(A)^{1/n} + \det(B)^{1/n} \le \det(A + B)^{1/n}; A \succeq 0; B \succeq 0;"
        r"A \in \mathbb{R}^{n \times n}"
    ),
    "Hadamard's inequality": r"\det(A) \le \prod_{i=1}^n A_{ii}; A \succeq 0; A \in \mathbb{R}^{n \times n}",
    "Fischer's inequality": (
        r"\det \begin{pmatrix} A & B \\ B^\top & C \end{pmatrix} \le \det(A) \det(C);"
        r"\begin{pmatrix} A & B \\ B^\top & C \end{pmatrix} \succeq 0"
    ),
    "The arithmetic and geometric means of eigenvalues": (
        r"\det(A)^{1/n} \le \frac{\operatorname{tr}(A)}{n}; A \succeq 0; A \in \mathbb{R}^{n \times n}"
    ),
    "The log-determinant is below the trace": (
        r"\log(\det(A)) \le \operatorname{tr}(A) - n; A \succ 0; A \in \mathbb{R}^{n \times n}"
    ),
    "The log-determinant is concave": (
        r"\log(\det(A)) \le \log(\det(B)) + \operatorname{tr}(B^{-1} A) - n; A \succ 0; B \succ 0;"
        r"A \in \mathbb{R}^{n \times n}"
    ),
    "Ky Fan's determinant inequality": (
        r"t \log(\det(A)) + s \log(\det(B)) \le \log(\det(tA + sB));"
        r"t \ge 0; s \ge 0; t + s = 1; A \succ 0; B \succ 0"
    ),
    "The Golden–Thompson inequality": (
        r"\operatorname{tr}(\exp(A + B)) \le \operatorname{tr}(\exp(A) \exp(B)); A = A^\top; B = B^\top"
    ),
}
