"""What raises an alarm, and what does not."""

from fractions import Fraction

import pytest


def compact(text):
    return text.replace(" ", "").replace("{", "").replace("}", "")


@pytest.mark.parametrize(
    ("words", "wrong", "right"),
    [
        ("", r"(a - b)^2 = a^2 + 2ab + b^2", r"(a - b)^2 = a^2 - 2ab + b^2"),
        ("", r"\|x + y\|^2 = \|x\|^2 + x^T y + \|y\|^2", r"\|x + y\|^2 = \|x\|^2 + 2x^T y + \|y\|^2"),
        ("", r"\|\eta g\|^2 = \eta \|g\|^2", r"\|\eta g\|^2 = \eta^2 \|g\|^2"),
        ("", r"(AB)^\top = A^\top B^\top", r"(AB)^\top = B^\top A^\top"),
        (
            "",
            r"\langle Ax, y \rangle = \langle x, Ay \rangle",
            r"\langle Ax, y \rangle = \langle x, A^\top y \rangle",
        ),
        ("", r"\|Ax\|^2 = x A^\top A x", r"\|Ax\|^2 = x^\top A^\top A x"),
        ("", r"\|x + y\|^2 \le 2\|x\|^2 + \|y\|^2", r"\|x + y\|^2 \le 2\|x\|^2 + 2\|y\|^2"),
        ("", r"\|x + y\| \ge \|x\| + \|y\|", r"\|x + y\| \le \|x\| + \|y\|"),
        ("", r"\E[(X - \E[X])^2] = \E[X^2] + \E[X]^2", r"\E[(X - \E[X])^2] = \E[X^2] - \E[X]^2"),
        ("", r"\nabla_x \|Ax - b\|^2 = A^\top (Ax - b)", r"\nabla_x \|Ax - b\|^2 = 2 A^\top (Ax - b)"),
        (
            r"Let $x_{t+1} = x_t - \eta g_t$.",
            r"\|x_{t+1} - z\|^2 = \|x_t + \eta g_t - z\|^2",
            r"\|x_{t+1} - z\|^2 = \|x_t - \eta g_t - z\|^2",
        ),
        (
            r"Let $f$ be $L$-smooth.",
            r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|",
            r"f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2",
        ),
        (
            r"We know that \[ \tfrac12 p(x) \le \tfrac12 q(x) + r(x). \]",
            r"p(x) - q(x) \le r(x)",
            r"p(x) - q(x) \le 2 r(x)",
        ),
    ],
)
def test_a_slip_is_suspect_with_its_repair_first(last, words, wrong, right):
    step = last(rf"{words} Then \[ {wrong}. \]")
    assert step.status == "suspect"
    assert compact(step.repairs[0]) == compact(right.replace(r"\E", r"\mathbb{E}"))
    assert len(step.repairs) <= 3
    assert step.proof


def test_the_counterexample_is_in_the_authors_symbols_and_breaks_the_step(last):
    case = last(r"So \[ (a + b)^2 = a^2 + ab + b^2. \]").counterexample
    a, b = Fraction(case.values["a"]), Fraction(case.values["b"])
    assert Fraction(case.left) == (a + b) ** 2 != a**2 + a * b + b**2 == Fraction(case.right)


@pytest.mark.parametrize(
    "body",
    [
        r"By the projection, \[ \|x_{t+1} - z\|^2 \le \|y_{t+1} - z\|^2. \]",
        r"By the choice of the step, \[ p - 2 \eta \langle g, x \rangle \le p. \]",
        r"By orthogonality, \[ \|x + y\|^2 = \|x\|^2 + \|y\|^2. \]",
        r"By independence, \[ \E[(X + Y)^2] = \E[X^2] + \E[Y^2]. \]",
        r"Hence \[ K (A + B) = A K + B K. \]",
        r"Hence \[ \|x W\|^2 = x W W^\top x^\top. \]",
        r"Let $x \in \mathrm{range}(A)$ and $y \in \ker(A^T)$. So \[ \|x + y\|^2 = \|x\|^2 + \|y\|^2. \]",
        r"Let $A = U \Sigma V^T$ be a compact SVD. Then \[ A^T A = V \Sigma U^T U \Sigma V^T. \]",
        r"Hence \[ \sqrt{\eta^2} = \eta. \]",
        r"Hence \[ (\Sigma x)^\top y = x^\top \Sigma y. \]",
        r"Hence \[ 2 C \|x\| \le C \|x\|. \]",
        r"Hence \[ a + O(\epsilon) = a - O(\epsilon). \]",
        r"Let $\eta = 1/L$. Another choice is \[ \eta = \frac{1}{2L}. \]",
        r"We solve the equation \[ a^2 + a = 2a. \]",
        r"Setting the gradient to zero gives \[ X^\top X w = X^\top y. \]",
        r"It is not true that \[ (a + b)^2 = a^2 + ab + b^2. \]",
        r"In general, \[ (AB)^\top = A^\top B^\top \] does not hold.",
        r"If the two matrices commute, then \[ (AB)^\top = A^\top B^\top. \]",
        r"Since $A$ and $B$ commute, \[ (AB)^\top = A^\top B^\top. \]",
        r"Let $A$ and $B$ be diagonal. Then \[ AB + I = BA + I. \]",
        r"\section{A} Let $A$ be symmetric. \section{B} Then \[ (Ax)^\top y = x^\top A y. \]",
        r"If $\gamma = 1$, then \[ p = q. \] So \[ \gamma^2 a + b = \gamma a + b. \]",
        r"Hence \[ (a + b)^2 \ne a^2 + 2ab + b^2 + a. \]",
        r"Let $P$ be a projection. Then \[ P^2 x = P x. \]",
        r"Let $s \in \{0, 1\}$. Then \[ s^2 a + b = s a + b. \]",
    ],
)
def test_missing_context_raises_no_alarm(steps_of, body):
    assert "suspect" not in [step.status for step in steps_of(body)]


def test_a_suspect_step_is_no_fact_and_its_sequel_no_second_alarm(steps_of):
    steps = steps_of(r"""
        We have \[ (a + b)^2 = a^2 + ab + b^2. \]
        Hence \[ (a + b)^2 - ab = a^2 + b^2. \]
    """)
    assert [step.status for step in steps] == ["suspect", "open"]
    assert "main.tex:1" in steps[1].reason


def test_a_slip_in_the_middle_of_a_chain_is_reported_once(steps_of):
    steps = steps_of(r"""
        \begin{align*}
          (a + b)^2 - b^2 &= (a + b)(a + b) - b^2 \\
            &= a^2 + ab \\
            &= a (a + 2b).
        \end{align*}
    """)
    assert [step.status for step in steps] == ["follows", "suspect", "open"]
    assert compact(steps[1].repairs[0]).endswith("=a^2+2ab")


@pytest.mark.parametrize(
    "body",
    [
        r"Hence \[ u^\top \E[g g^\top] u = \|u\|^2. \]",
        r"Hence \[ \max_{s \in S} \min_{t \in T} h(s, t) = \min_{t \in T} \max_{s \in S} h(s, t). \]",
        r"By symmetry, \[ p = \E[|a - X|] = \E[|a + X|]. \]",
        r"We add that if it holds that \[ a^2 + a = 2a \] then we are done.",
        r"Let $X \sim \mathcal{N}(0, 1)$. Then \[ \E[|a - X|] = \E[|a + X|]. \]",
        r"By orthogonality, \[ p = V^\top (U U^\top x + (I - U U^\top) x) = V^\top (I - U U^\top) x. \]",
        r"Let $B = C^\top$. Then \[ \|C\| \|B\| \ge |C B|. \]",
        r"We know that \[ p(u) + q(u) \le 7. \] So \[ p(u) \ge q(u) - |b|. \]",
        r"Let $a < b$. Then \[ a - b \ge 0, \] which is a contradiction.",
        r"Let $a_{k+1} = a_{k+1}^{T}$. Then \[ a_{k+1}^1 = a_k. \]",
        r"Let $s$ be a Rademacher variable. Let $b = s a$. Then \[ p = 3 |b| = 3 |a|. \]",
    ],
)
def test_a_reason_that_is_not_read_is_not_taken_for_a_slip(steps_of, body):
    for step in steps_of(body):
        assert step.status != "suspect"
        assert "search failed" not in step.reason


def test_a_sign_under_a_mean_is_suspect_where_nothing_speaks_of_its_law(last):
    assert last(r"So \[ \E[(X + Y)^2] = \E[X^2] - 2 \E[X Y] + \E[Y^2]. \]").status == "suspect"


def test_a_positive_parameter_has_no_symmetric_law(last):
    step = last(r"Let $L > 0$. By independence, \[ p = \E[X - L Y^2] = \E[X] + \E[L Y^2]. \]")
    assert step.status == "suspect"
