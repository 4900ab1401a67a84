"""Abstract functions, sequences and products with dots. Semicolons part the hypotheses."""

import numpy as np
import pytest

from rankproof import Statement, Unreadable, check
from rankproof.deciding.question import Question
from rankproof.refuting.hunt import Hunt
from rankproof.theory.kernel import Proof, Refused
from rankproof.theory.terms import number

SMOOTH = r"; f \text{ is } L\text{-smooth}"
STRONG = r"; f \text{ is } L\text{-smooth and } \mu\text{-strongly convex}; \mu > 0"
LEAST = r"; x^* \in \arg\min f"
DESCENT = r"; x_{t+1} = x_t - \frac1L \nabla f(x_t) \text{ for all } t \ge 0; K \in \mathbb{N}"
STEPS = r"; x_t, g_t \in \mathbb{R}^n \forall t \in \mathbb{N}_0; K \in \mathbb{N}"
REALS = r"; a_t \in \mathbb{R} \forall t \ge 0"
LAYERS = r"; W_j \in \mathbb{R}^{n \times n} \forall j \in [N]"
TWINS = [  # a true statement, and a piece of it with what makes it false
    (
        r"f(x - \frac1L \nabla f(x)) \le f(x) - \frac{1}{2L} \|\nabla f(x)\|^2" + SMOOTH,
        "{1}{2L}",
        "{1.001}{2L}",
    ),
    (r"f(y) \le f(x); y = x - \eta \nabla f(x); 0 < \eta \le 2/L" + SMOOTH, "2/L", "2.001/L"),
    (r"f(\frac{x + y}{2}) \le \frac{f(x) + f(y)}{2}; f \text{ convex}", "convex", "differentiable"),
    (r"f(b) \ge f(a) + f'(a) (b - a); f : \mathbb{R} \to \mathbb{R}; f \text{ convex}", "f'(a)", "f'(b)"),
    (r"\|\nabla f(x)\|^2 \ge 2 \mu (f(x) - f(y))" + STRONG, r"2 \mu", r"2.001 \mu"),
    (
        r"\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|; \nabla f \text{ is } L\text{-Lipschitz}",
        r"; \nabla f",
        "; f",
    ),
    (
        r"f(y) \le f(x) + \nabla f(x)^\top (y - x) + L \|y-x\|^2; f \text{ has } L\text{-Lipschitz gradient}",
        " gradient",
        "",
    ),
    (r"x^\top y = 0; x \in \operatorname{range}(A); y \in \ker(A^\top)", r"\ker(A^\top)", r"\ker(A)"),
    (r"\nabla_x f(x^*) = 0" + SMOOTH + LEAST, LEAST, ""),
    (r"f(x_K) - f(x^*) \le (1 - \mu/L)^K (f(x_0) - f(x^*))" + STRONG + LEAST + DESCENT, "^K", "^{3K}"),
    (r"f(x_K) \le f(x_0) - \frac{1}{2L} \sum_{t=0}^{K-1} \|\nabla f(x_t)\|^2" + SMOOTH + DESCENT, "K-1", "K"),
    (r"x_K = x_0 - \sum_{t=0}^{K-1} g_t; x_{t+1} = x_t - g_t, t = 0, \dots, K - 1" + STEPS, "K - 1", "K - 2"),
    (
        r"x^{k+1} - x^k = g^k; x^{t+1} = x^t + g^t \forall t \ge 0; x^t, g^t \in \mathbb{R} \forall t \ge 0",
        "= g^k",
        "= g^0",
    ),
    (r"a_t \le a_0 \forall t \ge 0; a_{t+1} \le a_t \forall t \ge 0", "a_0", "a_1"),
    (r"a_0 \ge 0; a_t \ge 0 \forall t \le K" + REALS, r"t \le K", r"1 \le t \le K"),
    (r"\sum_{t=0}^{K-1} (a_t - a_{t+1}) = a_0 - a_K", "a_K", "a_{K-1}"),
    (r"\|W_N \cdots W_1\|_2 \le \prod_{j=1}^N \|W_j\|_2" + LAYERS, "j=1", "j=2"),
    (r"(W_N \cdots W_1)^\top = W_1^\top \cdots W_N^\top" + LAYERS, r"W_N \cdots W_1", r"W_1 \cdots W_N"),
    (r"x_1^2 + \cdots + x_n^2 = \|x\|^2; x \in \mathbb{R}^n", "x_1", "x_2"),
    (r"\frac{d}{dt} \|x(t)\|^2 = 2 x(t)^\top \dot{x}(t); x : \mathbb{R} \to \mathbb{R}^n", "= 2", "="),
]
UNDECIDED = [  # each is false, and may lie beyond the reach of the search
    r"a_K \le 100; a_0 = 1; a_{t+1} = 1.1 a_t \forall t \ge 0; K \in \mathbb{N}",
    r"f(y) \ge f(x) + \nabla f(x)^\top (y - x)" + SMOOTH + LEAST,
    r"f(x) \ge 1; f(u) \ge 0 \forall u \in \mathbb{R}^n; f \text{ convex}",
]
REFUSED = [
    r"f(x) \ge 0; f(u) = \|u\|^2; f \text{ convex}",
    r"f^* \le f(x); f \text{ convex}",
    r"f(x) \ge 0; f \text{ is } C^2\text{-smooth}",
    r"\frac{d}{dx} f(0) = 0; f : \mathbb{R} \to \mathbb{R}",
    r"\nabla f(x) = 2x; f : \mathbb{R}^n \to \mathbb{R}; f(x) = \|x\|^2",
    r"f(x) - f(y) \le G \|x - y\|; f \text{ differentiable}; \|\nabla f(u)\| \le G",
    r"x_0 = x" + STEPS,
    r"\|x_t\| \le \|x_0\|; x_{t+1} = x_t / 2" + STEPS,
    r"a_{t - k} + \cdots + a_{t - 1} \le 0" + REALS,
    r"a_m + \cdots + a_k = 0" + REALS,
    r"a_1 + a_3 + \cdots + a_9 \ge a_4" + REALS,
    r"a_{100000} \le a_0" + REALS,
    r"\|W_{1000} \cdots W_1\|_F \ge 1; W_j \in \mathbb{R}^{n \times n} \forall j \in [1000]",
    r"a_2 + \cdots + a_{2n} \ge 0" + REALS,
    r"a_1 + \cdots + a_{n-2} + a_n \ge 0" + REALS,
    r"W_N D_{N-1} \cdots D_1 W_1 = 0; D_j \in \mathbb{R}^{n \times n} \forall j \in [N]" + LAYERS,
]


def read(text):
    formula, *given = text.split(";")
    return Statement(formula, given)


@pytest.fixture(autouse=True)
def _without_ascent(monkeypatch):
    """It takes most of the time, and none of these needs it."""
    monkeypatch.setattr(Hunt, "ascend", lambda *_: None)


@pytest.mark.parametrize(("text", "old", "new"), TWINS)
def test_a_step_is_proved_and_its_twin_is_refuted(text, old, new):
    true, false = read(text), read(text.replace(old, new))
    assert Statement(true.latex, true.given) == true
    assert Question(true).proof().theorem
    result = check(false)
    assert result.verdict == "refuted"
    assert Question(false).breaks(result.evidence.witnesses[0])


@pytest.mark.parametrize("text", UNDECIDED)
def test_a_search_that_cannot_fail_supports_nothing(text):
    assert Question(read(text)).decide(effort=0.2, prove=False).outcome != "passed"


@pytest.mark.parametrize("text", REFUSED)
def test_what_has_two_readings_or_none_is_refused(text):
    with pytest.raises(Unreadable):
        read(text)


def test_a_counterexample_has_its_function_and_its_members():
    result = check(read(r"f(x_1) \ge f(x_0) + 1" + SMOOTH + DESCENT))
    shown, case = result.evidence.witnesses[0].shown, result.counterexample
    assert shown["$f$"].startswith("u ↦")
    assert {"$x_{0}$", "$x_{1}$"} <= set(shown)
    assert np.shape(case["x"]) == (10, case["n"])


def test_induction_reaches_no_real_number():
    statement = read(r"a (a - 1) \ge 0; a \ge 0")
    with pytest.raises(Refused, match="whole numbers"):
        Proof(statement, {}).inner(number(1), statement.symbols[0])
