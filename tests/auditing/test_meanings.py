"""Context that makes a step false keeps it from following, and context that makes it true raises no alarm."""

import pytest

TANGENT = r"f(y) \ge f(x) + \langle \nabla f(x), y - x \rangle"
SYMMETRY = r"x^\top A y = y^\top A x"
SQUARE = r"\|x + y\|^2 = \|x\|^2 + 2 \langle x, y \rangle + \|y\|^2"
MATRICES = r"Let $A, B \in \R^{n \times n}$."

# Words after which a step follows, words after which it must not, and the step.
CONTRASTS = [
    ("Take a convex function $f$.", "Take a weakly convex function $f$.", TANGENT),
    (r"Let $f$ be convex on $\R^n$.", "Let $f$ be convex near $z$.", TANGENT),
    ("Assuming that $f$ is convex,", "Without assuming that $f$ is convex,", TANGENT),
    ("The function $f$ is convex.", "A function $f$ is convex if its epigraph is.", TANGENT),
    ("Let $f$ be convex.", r"Let $f$ be convex. \subsection{The nonconvex case}", TANGENT),
    ("Theorem 1. Let $f$ be convex.", "Theorem 1. Let $f$ be convex.\n\nTheorem 2. Let $L > 0$.", TANGENT),
    (
        "Let $f$ be convex. Let $z$ be a minimizer of $f$.",
        "Let $f$ be convex. Let $z$ be a minimizer of $f$ within $C$.",
        r"\nabla f(z) = 0",
    ),
    (r"Let $\|\cdot\|$ be the Euclidean norm.", r"Let $\|\cdot\|$ be a norm.", SQUARE),
    ("", r"Let $\|A\|$ denote the Frobenius norm.", r"\|A^\top A\| = \|A\|^2"),
    ("Let $a > 0$.", "Logarithms are to base 2. Let $a > 0$.", r"\log(1 + a) \le a"),
    (r"Let $x \in \R^n$.", r"Let $x \in \mathbb{C}^n$.", r"\|x\|^2 = x^\top x"),
    (r"Let $x, y \in \R^d$.", r"Let $x, y \in \R^{1 \times d}$.", r"x^\top y = y^\top x"),
    ("Let $T$ be a linear map.", "Let $T$ be a nonlinear map.", "T(x + y) = Tx + Ty"),
    (r"Let $a \in \R_{\ge 0}$.", r"Let $a \in \R_{\le 0}$.", "|a| + b = a + b"),
    (
        r"Let $Q \in \R^{n \times n}$ be orthogonal.",
        r"Let $Q \in \R^{n \times k}$ be orthogonal.",
        r"\|Q^\top x\| = \|x\|",
    ),
    (r"Let $A, B \in \R$.", MATRICES, "(1 + A)(1 + B) = (1 + B)(1 + A)"),
    (r"Let $A, B \in \R$.", MATRICES + r" Suppose $|AB| \ne 0$.", "(AB)^{-1} = A^{-1} B^{-1}"),
    (r"Let $\eta_t = 1/t$.", r"Let $\eta_t = 1/\|g_t\|$.", r"\E[\eta_t g_t] = \eta_t \E[g_t]"),
    ("", "Let $n$ be Poisson distributed.", r"\E[nX] = n \E[X]"),
    ("Let $r = a - b$.", "Let $r = a_i - b$.", r"\sum_{i=1}^n r b_i = r \sum_{i=1}^n b_i"),
    (
        r"Suppose $a_i \ge 0$ for $i = 1, \dots, n$.",
        r"Suppose $a_i \ge 0$ for $i = 1, \dots, k$.",
        r"\sum_{i=1}^n a_i \ge 0",
    ),
    (r"Suppose $a_i \le 0$ for all $i$.", r"There is an $i$ with $a_i \le 0$.", r"\sum_{i=1}^n a_i \le 0"),
    (r"Let $g(a) = a^2$ for $a \in \R$.", r"Let $g(a) = a^2$ for $a \ge 0$.", "2 g(-1) = 2"),
    (
        r"Let $x_{t+1} = x_t - g_t$ for $t \ge 0$.",
        r"Let $x_{t+1} = x_t - g_t$ for odd $t$.",
        "x_2 - x_3 = g_2",
    ),
    ("Let $a > 0$ and $b > 0$.", "Let $a < 0$ and $b < 0$.", r"\log(ab) = \log(a) + \log(b)"),
    ("Let $r = b - Ax$.", r"Let $r = b - Ax$. Now update $x \leftarrow x + p$.", "r + Ax = b"),
    (
        "Let $s = a + b$ and $r = 2s$.",
        "Let $s = a - b$ and $r = 2s$. Now redefine $s = a + b$.",
        "r - 2a = 2b",
    ),
    ("Let $A$ be symmetric.", "Let $A$ be symmetric. We now drop the symmetry assumption.", SYMMETRY),
    ("Let $A$ be symmetric.", "Let $A$ be symmetric. Now consider an arbitrary matrix $A$.", SYMMETRY),
]


@pytest.mark.parametrize(("plain", "changed", "formula"), CONTRASTS)
def test_the_words_decide_whether_a_step_follows(last, plain, changed, formula):
    assert last(rf"{plain} We have \[ {formula}. \]").status == "follows"
    assert last(rf"{changed} We have \[ {formula}. \]").status != "follows"


@pytest.mark.parametrize(
    ("theorem", "proof"),
    [
        ("All is well.", "Suppose that $A$ is symmetric. That is easy. For the converse,"),
        ("All is well.", "Suppose that $A$ is symmetric. That is impossible. Hence"),
        ("All is well.", "Let $A$ be symmetric. That is easy. Inductive step:"),
        ("Let $A$ be a matrix. The matrix $A$ is symmetric.", "We have"),
        ("Let $A$ be symmetric. Then all is well.", "[Proof of Theorem 1] We have"),
    ],
)
def test_a_proof_does_not_use_what_it_was_not_given(last, theorem, proof):
    body = rf"\begin{{lemma}} {theorem} \end{{lemma}} \begin{{proof}}{proof} \[ {SYMMETRY}. \] \end{{proof}}"
    assert last(body).status != "follows"


@pytest.mark.parametrize(
    "body",
    [
        r"Suppose that $\|x\| \le 1$ for some $x$. Then for every $x$ \[ \|x\|^2 \le 1. \]",
        r"For all real $a$, \[ \log(a^2) = 2 \log a. \]",
        r"For all real $a$, \[ \frac{a^2}{a} + 1 = a + 1. \]",
    ],
)
def test_what_holds_for_some_values_does_not_follow_for_all(last, body):
    assert last(body).status != "follows"


def test_a_conditional_mean_leaves_only_the_present_iterate_alone(last):
    step = r"So \[ \E_t[\langle g_t, ITERATE \rangle] = \langle \E_t[g_t], ITERATE \rangle. \]"
    assert last(step.replace("ITERATE", "x_t")).status == "follows"
    assert last(step.replace("ITERATE", "x_{t+1}")).status != "follows"


@pytest.mark.parametrize(
    "formula",
    [
        r"\E[XY \mid Z] = Y \E[X \mid Z]",
        r"\operatorname{Var}(X + N) = \operatorname{Var}(X)",
        r"\E[\beta^2] = \E[\beta]^2",
        r"\sum_i a_i + \sum_j b_j = \sum_i (a_i + b_i)",
        r"\sum_{i \ne j} x_i x_j = x_j \sum_{i \ne j} x_i",
        r"\sum_{ij} a_i b_j = b_j \sum_{ij} a_i",
        r"\sum_{i=m}^n a_i^2 + \sum_{i=m}^n 1 > 0",
        r"\int_0^1 u v \, dx = u \int_0^1 v \, dx",
        r"(f * g) h = f (g * h)",
        r"(X'X)^{-1} X' y = X^{-1} y",
        r"d(xy) = x \, dy",
    ],
)
def test_a_step_with_a_false_reading_does_not_follow(last, formula):
    assert last(rf"We have \[ {formula}. \]").status != "follows"


@pytest.mark.parametrize(
    "body",
    [
        r"We have \[ d(xy) = x \, dy + y \, dx. \]",
        r"We have \[ \|-x\|_* + \|x\|_* = 2 \|x\|_*. \]",
        r"Let $x$ be a row vector. Then \[ \|x\|^2 = x x^\top. \]",
        r"Let $A \in \R^{2 \times 2}$. Then \[ |2A| = 4 |A|. \]",
        r"Let $C$ be the covariance matrix. Then \[ (Cx)^\top y = x^\top C y. \]",
        r"Since $r \perp p$, \[ \|r + p\|^2 = \|r\|^2 + \|p\|^2. \]",
        r"These are the points with \[ \|x - a\|^2 = \|x + a\|^2. \]",
        r"Let $c > 1$ and $c < 0$. Then \[ (c + b)^2 = c^2 + cb + b^2. \]",
    ],
)
def test_what_was_not_read_raises_no_alarm(last, body):
    assert last(body).status != "suspect"
