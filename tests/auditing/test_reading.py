"""A step is read soundly, whatever in it the language lacks."""

import pytest

from rankproof.auditing import trees
from rankproof.auditing.parsing import Habits, side

FOLLOW = [
    r"\|\Pi(x) - y\|^2 = \|\Pi(x)\|^2 - 2 \langle \Pi(x), y \rangle + \|y\|^2",
    r"\|x^{t+1} - x^\star\|^2 = (x^{t+1} - x^*)^T (x^{t+1} - x^*)",
    r"||x + y||^2 = ||x||^2 + 2 x^T y + ||y||^2",
    r"|a||b| = |b||a|",
    r"\|x + y\|^2 = x \cdot x + 2 x \cdot y + \|y\|^2",
    r"(AB)^\top = B^\top A^\top",
    r"\operatorname{tr}(A B C) = \mathrm{Tr}(C A B)",
    r"\eta (a + b) = \eta a + \eta b",
    r"\sum_{i \in S} (2 \ell(w, z_i) + a_i) = 2 \sum_{j \in S} \ell(w, z_j) + \sum_{i \in S} a_i",
    r"\sum_{i=1}^n \sum_{j=1}^m a_{ij} b_j = \sum_{j=1}^m b_j \sum_{i=1}^n a_{ij}",
    r"\frac{1}{n} \sum_{i=1}^n (a_i - b) = \frac{1}{n} \sum_{i=1}^n a_i - b",
    r"\|x\|^2 = \sum_{i=1}^n x_i^2",
    r"\E[(X - \E[X])^2] = \E[X^2] - (\E[X])^2",
    r"\E\|u + \eta v\|^2 = \E\|u\|^2 + 2 \eta \E \langle u, v \rangle + \eta^2 \E\|v\|^2",
    r"\E[X Y \mid X] = X \E[Y \mid X]",
    r"\sup_{h \in H} (a + b(h))^2 = \sup_{g \in H} (a^2 + 2 a b(g) + b(g)^2)",
    r"\mathbb{P}(X > t) + \mathbb{P}(Y > t) \ge \mathbb{P}(X > t)",
    r"2 \int_0^1 g(t) \, dt - \int_0^1 g(t) \, dt = \int_0^1 g(t) \, dt",
    r"\int_a^b (g(t) + 2 c h(t)) \, dt = \int_a^b g(s) \, ds + 2 c \int_a^b h(s) \, ds",
    r"\phi((1 - \gamma) x + \gamma y) = \phi(x + \gamma (y - x))",
    r"\arg\min_w \|Xw - y\|^2 = \arg\min_w (w^T X^T X w - 2 y^T X w + \|y\|^2)",
    r"\|x\|^2 = x_1^2 + \cdots + x_n^2",
    r"1_n^\top 1_n = n",
    r"\nabla_x \|Ax - b\|^2 = 2 A^\top (Ax - b)",
    r"(A \otimes B)^\top = A^\top \otimes B^\top",
]
DO_NOT = [
    r"AB = BA",
    r"LR = RL",
    r"(A + B)^2 = A^2 + 2AB + B^2",
    r"W(t) V(t) - I = V(t) W(t) - I",
    r"\frac{dA}{dt} B = B \frac{dA}{dt}",
    r"O(\epsilon) - O(\epsilon) = 0",
    r"a + o(1) = a + o(1) + 0",
    r"\sigma(x + y) = \sigma(x) + \sigma(y)",
    r"\sigma(2x + 2y) = 2 \sigma(x + y)",
    r"f(2x) = 2 f(x)",
    r"\sum_i a_i b_i = a_i \sum_i b_i",
    r"\sum_{i=1}^n \lfloor a_i \rfloor = n \lfloor a_i \rfloor",
    r"\sum_{i=1}^n f_i(x) = n f_i(x)",
    r"\sum_{i=1}^n a_i = \sum_{i=0}^n a_i",
    r"\sum_{i=1}^n \sum_{j=1}^i a_j = n \sum_{j=1}^i a_j",
    r"\sum_{i \in S} a_i = \sum_{i \in T} a_i",
    r"\sum_{i=1}^n \sum_{j=1}^n a_{ij} b_i = \sum_{i=1}^n \sum_{j=1}^n a_{ji} b_i",
    r"\|x\|^2 = \sum_{i=1}^k x_i^2",
    r"\max_i (a_i + b_i) = \max_i a_i + \max_i b_i",
    r"\max_i \min_j a_{ij} = \min_j \max_i a_{ij}",
    r"\sup_{n} a_n / n = \frac{1}{n} \sup_n a_n",
    r"\int_a^b g(t)^2 \, dt \ge 0",
    r"\int_0^1 g(t)^2 \, dt \le (\int_0^1 |g(t)| \, dt)^2",
    r"\int_0^1 t g(t) \, dt = t \int_0^1 g(t) \, dt",
    r"\int g(x) \, dx = \int g(y) \, d\mu(y)",
    r"\phi(x + \gamma y) = \phi(x - \gamma y)",
    r"\E[XY] = \E[X] \E[Y]",
    r"\E[XY] = X \E[Y]",
    r"\E[X^2] = \E[X]^2",
    r"\E[X \mid Y] = \E[X]",
    r"\E_{\mu}[\mu^2] = \mu^2",
    r"(Ax)^\top y = x A^\top y",
    r"\|x\|^2 = x x",
    r"\|x\|_1^2 = x^\top x",
    r"\|A\|^2 = \operatorname{tr}(A^\top A)",
    r"a / bc = \frac{ac}{b}",
    r"\log a b = b \log a",
    r"x_{t+1} = x_t + 1",
    r"x^{t+1} - y = x \, x^t - y",
    r"\sqrt{a^2} = a",
    r"\sqrt{-1 - a^2} \ge 0",
]


@pytest.mark.parametrize("formula", FOLLOW)
def test_it_follows_without_any_context(last, formula):
    step = last(rf"We have \[ {formula}. \]")
    assert (step.status, step.facts) == ("follows", [])
    assert step.proof


@pytest.mark.parametrize("formula", DO_NOT)
def test_no_reading_makes_a_false_step_follow(last, formula):
    assert last(rf"We have \[ {formula}. \]").status != "follows"


def test_a_random_letter_does_not_leave_its_mean(last):
    step = r"Then \[ \E[\lambda X] = \lambda \E[X]. \]"
    assert last(step).status == "follows"
    assert last(r"Let $\lambda \sim P$. " + step).status != "follows"


def test_sizes_are_not_made_equal_for_a_proof(last):
    assert last(r"Let $U^\top U = I$. Then \[ U U^\top y = y. \]").status != "follows"
    assert (
        last(r"Let $A \in \R^{m \times n}$. Then \[ (A + A^\top)^\top = A + A^\top. \]").status != "follows"
    )


@pytest.mark.parametrize(
    ("formula", "cause"),
    [(r"a \approx b", r"\approx"), (r"(a + b = c", "bracket"), (r"\|x\| = \|x\| + x", "fits")],
)
def test_an_unread_step_says_why(steps_of, formula, cause):
    unread = [step for step in steps_of(rf"So \[ {formula} \]") if step.status == "unread"]
    assert all(cause in step.reason for step in unread)
    assert unread or cause == "bracket"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (r"x_{1+t}^\star", r"x^*_{t+1}"),
        (r"\left\lVert \boldsymbol{x} \right\rVert^2", r"\|\mathbf x\|^{2}"),
        (r"\widehat{w}_{\mathrm{max}}", r"\hat w_\max"),
        (r"A^{-\top}", r"(A^{-1})^{\mathsf{T}}"),
        (r"\sum_{i \in [n]} a_i", r"\sum_{1 \le i \le n} a_i"),
    ],
)
def test_two_spellings_give_one_tree(one, other):
    assert side(one, Habits()) == side(other, Habits())


@pytest.mark.parametrize("formula", FOLLOW)
def test_a_tree_reads_back_from_its_latex(formula):
    text = formula.replace(r"\E", r"\mathbb{E} ").replace(r"\ge", "=").rpartition(" = ")[2]
    tree = side(text, Habits())
    assert side(trees.latex(tree), Habits()) == tree


@pytest.mark.parametrize(
    "deep",
    ["(" * 900 + "a" + ")" * 900, r"\log " * 600 + "a", "a" + "/b" * 900, r"\|" * 400 + "a" + r"\|" * 400],
)
def test_a_formula_that_is_too_deep_costs_only_itself(steps_of, deep):
    steps = steps_of(f"Let ${deep} > 0$. So \\[ {deep} = a \\] and \\[ a + a = 2a. \\]")
    assert steps[-1].status == "follows"
    assert {step.status for step in steps[:-1]} <= {"unread"}


def test_an_operator_that_is_only_mentioned_does_not_stop_the_audit(last):
    for operator in (r"\arg\min", r"\sup", r"\sum", r"\int", r"\nabla", r"\E", r"\log", r"\partial"):
        step = last(rf"The ${operator}$ is as usual. We have \[ (a + b)^2 = a^2 + 2ab + b^2. \]")
        assert step.status == "follows", operator
