"""Inverses, powers, determinants and ranks. Semicolons part a formula from its hypotheses."""

THEOREMS = {
    "The definition of the inverse": r"A A^{-1} = I, A^{-1} A = I",
    "Uniqueness of the inverse": r"A^{-1} = B; AB = I",
    "The Penrose equations": (r"A A^+ A = A, A^+ A A^+ = A^+, (A A^+)^\top = A A^+, (A^+ A)^\top = A^+ A"),
    "Uniqueness of the pseudo-inverse": r"A^+ = B; ABA = A; BAB = B; (AB)^\top = AB; (BA)^\top = BA",
    "A one-sided inverse of a square matrix": r"BA = I; AB = I; A, B \in \mathbb{R}^{n \times n}",
    "The inverse of a Kronecker product": r"(A \otimes B)^{-1} = A^{-1} \otimes B^{-1}",
    "The pseudo-inverse of a Kronecker product": r"(A \otimes B)^+ = A^+ \otimes B^+",
    "The definition of a matrix power": r"A^j = A^k A, A^j = A A^k; j = k + 1; j, k \in \mathbb{N}_0",
    "The product of two matrix powers": r"A^l = A^j A^k; l = j + k; j, k, l \in \mathbb{N}_0",
    "The definition of the matrix square root": r"A^{1/2} A^{1/2} = A",
    "Uniqueness of the matrix square root": r"A^{1/2} = B; B \succeq 0; BB = A",
    "The inverse square root": r"A^{-1/2} A^{1/2} = I, A^{1/2} A^{-1/2} = I",
    "The exponential of commuting matrices": r"\exp(C) = \exp(A) \exp(B); C = A + B; AB = BA",
    "The inverse of the exponential": r"\exp(A) \exp(B) = I; B = -A",
    "The exponential commutes with what its argument does": r"\exp(A) B = B \exp(A); AB = BA",
    "The exponential of a similar matrix": r"\exp(S A S^{-1}) = S \exp(A) S^{-1}",
    "The exponential of the logarithm": r"\exp(\log(A)) = A",
    "The determinant of the identity": r"\det(I_n) = 1",
    "The determinant of a product": r"\det(AB) = \det(A) \det(B)",
    "The determinant of a factored matrix": r"\det(C) = \det(A) \det(B); C = AB",
    "The determinant of the inverse": r"\det(A^{-1}) \det(A) = 1",
    "The determinant of a multiple": r"\det(tA) = t^n \det(A); A \in \mathbb{R}^{n \times n}",
    "The determinant of a power": r"\det(A^k) = \det(A)^k; k \in \mathbb{N}_0",
    "The determinant of a Kronecker product": (
        r"\det(A \otimes B) = \det(A)^m \det(B)^n;"
        r"A \in \mathbb{R}^{n \times n}; B \in \mathbb{R}^{m \times m}"
    ),
    "A matrix with an inverse has a determinant other than zero": r"\det(A) \ne 0; AB = I",
    "Sylvester's determinant identity": r"\det(I + AB) = \det(I + BA)",
    "The matrix determinant lemma": r"\det(A + UV) = \det(A) \det(I + V A^{-1} U)",
    "Schur's determinant formula": (
        r"\det \begin{pmatrix} A & B \\ C & D \end{pmatrix} = \det(A) \det(D - C A^{-1} B)"
    ),
    "Schur's determinant formula, from the last block": (
        r"\det \begin{pmatrix} A & B \\ C & D \end{pmatrix} = \det(D) \det(A - B D^{-1} C)"
    ),
    "The determinant of a bordered matrix": (
        r"\det \begin{pmatrix} A & x \\ y^\top & c \end{pmatrix} = \det(A) (c - y^\top A^{-1} x)"
    ),
    "The determinant of a block triangular matrix": (
        r"\det \begin{pmatrix} A & B \\ 0 & D \end{pmatrix} = \det(A) \det(D)"
    ),
    "Jacobi's formula for the exponential": r"\det(\exp(A)) = \exp(\operatorname{tr}(A))",
    "The trace of the logarithm": r"\operatorname{tr}(\log(A)) = \log(\det(A))",
    "The range of the rank": r"0 \le \operatorname{rank}(A) \le \min(m, n); A \in \mathbb{R}^{m \times n}",
    "The rank of a sum": r"\operatorname{rank}(A + B) \le \operatorname{rank}(A) + \operatorname{rank}(B)",
    "The rank of a product": (
        r"\operatorname{rank}(AB) \le \min(\operatorname{rank}(A), \operatorname{rank}(B))"
    ),
    "The rank of a multiple": r"\operatorname{rank}(tA) \le \operatorname{rank}(A)",
    "The rank of a Gram matrix": r"\operatorname{rank}(A^\top A) = \operatorname{rank}(A)",
    "Sylvester's rank inequality": (
        r"\operatorname{rank}(A) + \operatorname{rank}(B) - n \le \operatorname{rank}(AB);"
        r"A \in \mathbb{R}^{m \times n}"
    ),
    "The rank of an invertible matrix": (
        r"\operatorname{rank}(A) = n; \det(A) \ne 0; A \in \mathbb{R}^{n \times n}"
    ),
    "The rank of a projection": r"\operatorname{rank}(A) = \operatorname{tr}(A A^+)",
    "The rank of a Kronecker product": (
        r"\operatorname{rank}(A \otimes B) = \operatorname{rank}(A) \operatorname{rank}(B)"
    ),
}
