"""What the normal form takes for equal, beside the nearest identities that are false."""

import pytest

from rankproof.theory.kernel import Proof
from rankproof.theory.notation import Statement

SQUARE = r"A, B, C \in \mathbb{R}^{n \times n}"
TWO_SIZES = r"A \in \mathbb{R}^{m \times m}; B \in \mathbb{R}^{n \times n}"
VECTORS = r"x \in \mathbb{R}^m; y \in \mathbb{R}^n"
MASK = r"b_i \sim \operatorname{Bernoulli}(t); b, x \in \mathbb{R}^n"
NORMAL = r"x \sim \mathcal{N}(u, S); x, u \in \mathbb{R}^n"
XY, YX = r"\begin{pmatrix} x \\ y \end{pmatrix}", r"\begin{pmatrix} y \\ x \end{pmatrix}"


def equal(left, right, given):
    statement = Statement(f"{left} = {right}".replace("@", r"\operatorname"), given.split(";"))
    return Proof(statement, {}).theorem(statement.conclusions[0]) is not None


@pytest.mark.parametrize(
    ("term", "same", "other", "given"),
    [
        # Networks
        ("@{tr}(ABC)", "@{tr}(CAB)", "@{tr}(ACB)", SQUARE),
        ("@{tr}(ABC)", "@{tr}(ACB)", "@{tr}(A) @{tr}(BC)", SQUARE + r"; A, B, C \text{ symmetric}"),
        ("@{tr}(AABB)", "@{tr}(ABBA)", "@{tr}(ABAB)", SQUARE + r"; A, B \text{ symmetric}"),
        (r"(x^\top A x) A", r"A (x^\top A^\top x)", r"A x x^\top A", SQUARE),
        (r"@{diag}(AB)", r"(A \odot B^\top) \mathbf{1}", r"(A \odot B) \mathbf{1}", SQUARE),
        (r"\exp(A)^\top", r"\exp(A^\top)", r"\exp(A)", SQUARE),
        (r"(A^\dagger)^\top", r"(A^\top)^\dagger", r"A^\dagger", SQUARE),
        (r"\det(A)", r"\det(A^\top)", r"\det(-A)", SQUARE),
        (r"\|A\|_1", r"\|2A - A\|_1", r"\|A^\top\|_1", SQUARE),
        (r"\lambda_1(A)", r"\lambda_1(A^\top)", r"\lambda_1(-A)", SQUARE),
        (r"\|A\|_F^2", r"\langle A, A \rangle", r"\|A\|_2^2", SQUARE),
        # Sizes and ranges
        ("@{tr}(I_m) @{tr}(I_n)", "m n", "n^2", r"m, n \in \mathbb{N}"),
        (r"\sum_{i=1}^k a", r"\sum_{j=1}^k (2a - a)", "k a", r"k \in \mathbb{Z}"),
        (r"\sum_{i=1}^k a", "k a", r"\sum_{i=0}^k a", r"k \in \mathbb{N}"),
        (r"\sum_{i=1}^k y_i", r"\sum_{j=1}^k e_j^\top y", r"\mathbf{1}^\top y", VECTORS),
        (r"\sum_{i=1}^m (I_n)_{ik}", r"\sum_{i=1}^m (I_n)_{ki}", "1", VECTORS),
        (r"\sum_{i=1}^n (I_n)_{ik} y_i", "y_k", r"\sum_{i=1}^n y_i", VECTORS),
        (r"(I_n)_{jk} y_j", r"y_j (I_n)_{kj}", "y_j", VECTORS),
        (
            r"\sum_{i=1}^n \sum_{j=1}^i A_{ij}",
            r"\sum_{j=1}^n \sum_{i=1}^j A_{ji}",
            r"\sum_{j=1}^n \sum_{i=1}^j A_{ij}",
            SQUARE,
        ),
        (
            r"\sum_{i=1}^n \sum_{j=1}^n i \cdot \sin(A_{ij})",
            r"\sum_{j=1}^n \sum_{i=1}^n j \cdot \sin(A_{ji})",
            r"\sum_{i=1}^n \sum_{j=1}^n i \cdot \sin(A_{ji})",
            SQUARE,
        ),
        # Layouts
        (r"(A \otimes B)^\top", r"A^\top \otimes B^\top", r"B^\top \otimes A^\top", TWO_SIZES),
        (r"(A \otimes B)^2", r"A^2 \otimes B^2", r"(A \otimes B) (B \otimes A)", TWO_SIZES),
        (r"@{vec}(x y^\top)", r"y \otimes x", r"x \otimes y", VECTORS),
        (r"@{vec}(ABC)", r"(C^\top \otimes A) @{vec}(B)", r"(A \otimes C^\top) @{vec}(B)", SQUARE),
        (rf"{XY}^\top {XY}", rf"{YX}^\top {YX}", rf"{XY}^\top {YX}", VECTORS),
        (rf"{XY} + {XY}", f"2 {XY}", f"2 {YX}", r"x, y \in \mathbb{R}^n"),
        (
            rf"{XY} \otimes x",
            rf"{XY} \otimes (I x)",
            rf"x \otimes {XY}",
            r"x, y \in \mathbb{R}^n",
        ),
        # Scalars
        (r"\sqrt{a^2}^2", "|a|^2", "a |a|", r"a \in \mathbb{R}"),
        (r"|b - a|", r"\frac{|2a - 2b|}{2}", "|a + b|", r"a \in \mathbb{R}"),
        (r"\frac{a^2 - b^2}{a - b}", "a + b", "a - b", r"a \in \mathbb{R}"),
        (r"a^{3/2}", r"a \sqrt{a}", r"a^{2/3}", "a > 0"),
        # Means
        (r"\mathbb{E}[b^\top b]", "n t", "n t^2", MASK),
        (r"\mathbb{E}[b^\top \mathbb{E}[b]]", "n t^2", "n t", MASK),
        (r"\mathbb{E}[b_j b_k]", "t^2 + t (1 - t) (I_n)_{jk}", "t^2", MASK),
        (r"\mathbb{E}[x x^\top]", r"S + u u^\top", r"u u^\top", NORMAL),
        (r"\mathbb{E}[\|x\|^2]", r"@{tr}(S) + \|u\|^2", r"\|\mathbb{E}[x]\|^2", NORMAL),
        (r"\mathbb{E}[a^4]", "3 s^2", "3 s^4", r"a \sim \mathcal{N}(0, s)"),
        (r"\mathbb{E}[a^2] - s", "0", r"\mathbb{E}[a^3]", r"a \sim \mathcal{D}(0, s)"),
        (
            r"\mathbb{E}[a^2 b]",
            "t",
            r"\mathbb{E}[a b]",
            r"a \sim \mathcal{N}(0, 1); b \sim \operatorname{Bernoulli}(t)",
        ),
    ],
)
def test_the_normal_form_tells_an_identity_from_its_near_miss(term, same, other, given):
    assert equal(term, same, given)
    assert not equal(term, other, given)
