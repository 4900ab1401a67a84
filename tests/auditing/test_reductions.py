"""Steps that follow from their terms or their parts, each beside a near miss that must not."""

import pytest

SUP = r"\sup_{\|w\| \le B}"
PAIRS = [
    # Sums and means, term by term
    (r"\sum_{k=1}^K \|U_k x\|^2 = \sum_{j=1}^K x^\top U_j^\top U_j x", ("j=1", "j=0")),
    (
        r"\E \sum_{i=1}^n \|W_i x\|^2 = \sum_{i=1}^n \E[x^\top W_i^\top W_i x]",
        (r"x^\top W_i^\top W_i", r"x^\top W_i"),
    ),
    (r"\E[\eta \|A B\|_F] \le \E[\eta \|A B\|_F + \|A\|_F]", ("+", "-")),
    (r"\E[\E[X \mid Y]] = \E[X]", (r"= \E[X]", r"= \E[X \mid Y]")),
    (r"\int_0^1 \|M(t) x\| dt \le \int_0^1 \|M(t)\| \|x\| dt", ("_0^1", "_1^0")),
    # Ranges
    (r"\sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_{T+1}", ("a_1", "a_0")),
    (r"\sum_{t=0}^{T-1} \|x_{t+1}\| = \sum_{s=1}^T \|x_s\|", ("s=1", "s=2")),
    (r"\sum_{i=1}^n a_i = \sum_{i=1}^k a_i + \sum_{i=k+1}^n a_i", ("k+1", "k")),
    (r"\sum_{i=1}^n a_i^2 \le \sum_{i=0}^n a_i^2", ("^2", "^3")),
    (r"\log \prod_{i=1}^n p(x_i) = \sum_{i=1}^n \log p(x_i)", (r"\prod", r"\sum")),
    (r"\prod_{i=1}^n e^{c a_i} = \exp(c \sum_{i=1}^n a_i)", ("exp(c", "exp(")),
    (r"\sum_{i,j=1}^n a_i b_j = \sum_{i=1}^n a_i \sum_{j=1}^n b_j", ("a_i b_j", "a_i b_i")),
    # Extremes
    (
        rf"\E {SUP} \langle w, \sum_i \sigma_i x_i \rangle \le B \E \|\sum_i \sigma_i x_i\|",
        (r"\le B}", r"\ge B}"),
    ),
    (r"\sup_{f \in F} \E[g(f, Z)] \le \E[\sup_{f \in F} g(f, Z)]", (r"\le", r"\ge")),
    (r"\max_z \min_x h(x, z) \le \min_x \max_z h(x, z)", (r"\le", "=")),
    (r"\inf_{x} g(x) \le g(u)", ("_{x}", r"_{x \in C}")),
    (rf"{SUP} 2 g(w) = 2 {SUP} g(w)", ("2", "(-2)")),
    (r"\arg\min_w \|y - w\|^2 = \arg\min_w \|w\|^2 - 2 y^\top w", ("- 2", "- 3")),
    (r"\arg\max_w g(w) = \arg\min_w -\frac{1}{2} g(w)", ("-", "")),
    # Bounds
    (r"\E\|x\| \le \sqrt{\E\|x\|^2}", (r"\le", r"\ge")),
    (r"\log \E[r(z)] \ge \E[\log r(z)]", (r"\ge", r"\le")),
    (r"\|\sum_{i=1}^n a_i x_i\| \le \sum_{i=1}^n |a_i| \|x_i\|", ("|a_i|", "a_i")),
    (r"\|x - y\|_p \le \|x - z\|_p + \|z - y\|_p", ("z - y", "z + y")),
    (r"\Pr[|Z - 1| \ge 2] \le \frac{\E[(Z - 1)^2]}{4}", ("^2", "^3")),
    (r"\Pr[X \ge 2] \le \Pr[X^2 \ge 4]", (r"\le \Pr", r"= \Pr")),
]


@pytest.mark.parametrize(("true", "change"), PAIRS)
def test_a_step_follows_and_its_near_miss_does_not(last, true, change):
    assert last(rf"We have \[ {true}. \]").status == "follows"
    assert last(rf"We have \[ {true.replace(*change)}. \]").status != "follows"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ x^\top x \, y^\top y \le x^\top y \, y^\top x \]",
        r"\[ c \sum_{i=1}^n \|W_i x\| \le c \sum_{i=1}^n (\|W_i x\| + 1) \]",
        r"\[ Y \E[\|W X\|] = \E[Y \|W X\|] \]",
        r"\[ \sum_{i=1} i \|W_i\| = \sum_{i=1} \|W_i\| \]",
        r"\[ \E[|X|^{1/2}] \le \sqrt{\E[X]} \]",
        r"Let $Y = X^2$. Then \[ \E[X^2] + 0 = Y \]",
        r"Let $g(x) \le 0$. Then \[ \max_x g(x) \le 0 \]",
        r"With probability $1 - \delta$, $X \le Y$. Hence \[ \Pr[X \ge 1] \le \Pr[Y \ge 1] \]",
        r"For all $x$ with $\|x\| \le 1$ we have $g(x) \le M$. Hence \[ \sup_{x \in \R^d} g(x) \le M \]",
        r"For all $x \ge 0$ we have $g(x) \le M$. Hence \[ \sup_x g(x) \le M \]",
        r"For each active constraint $i$ we have $a_i = 0$. So \[ \sum_{i=1}^m a_i = 0 \]",
        r"Fix $t \ge 2$. We have \[ a_t \le b_t. \] Hence \[ \sum_{t=1}^T a_t \le \sum_{t=1}^T b_t \]",
        r"Eventually $a_t \le c$. So \[ \sum_{t=1}^T a_t \le T c \]",
        r"On average, \[ X \le c. \] Hence \[ \E[e^X] \le e^c \]",
        r"Let $x = 0$. Then \[ \E_{x \sim p}[\|W x\|] = 0 \]",
        r"\[ \Pr(X \ge 2) \le \Pr(\E[X] \ge 2) \]",
        r"\[ \E[\sum_{i \in S} g_i] = \sum_{i \in S} \E[g_i] \]",
        r"Let $f(w) = \|w - z\|^2$, where $z$ is the image of $w$. Then \[ \nabla f(w) = 2(w - z) \]",
        r"Let $f(x) = \sum_{i=1}^n x_i^2$. Then \[ f(x) - f(y) = 0 \]",
        r"\[ \log(x^2) = 2 \log x \]",
        r"\[ (X^\top X)^{-1} X^\top y = X^{-1} y \]",
        r"\[ \sum_x p f(x) = p \sum_x f(x) \]",
        r"Here $c$ depends on $i$. Then \[ \sum_{i=1}^n c a_i = c \sum_{i=1}^n a_i \]",
        r"Let $y = 2x$ and $f(x) = xy$. Then \[ f(z) - zy = 0 \]",
        r"\[ \sum_{k=1}^\infty (a_k - b_k) = \sum_{k=1}^\infty a_k - \sum_{k=1}^\infty b_k \]",
        r"Besides its eigendecomposition, we have $A = L D L^\top$. Then \[ \|L x\| = \|x\| \]",
        r"Let $x_{t+1} = x_t - g_t$. Another method is faster. There \[ \|x_{t+1} - x_t\| = \|g_t\| \]",
    ],
)
def test_what_a_rule_would_need_is_not_taken_for_granted(last, text):
    assert last(text).status != "follows"


@pytest.mark.parametrize(("given", "status"), [(r"x \ge 2", "follows"), ("x > 0", "open")])
def test_a_cited_result_needs_its_hypotheses(last, given, status):
    step = last(
        rf"""
        \begin{{lemma}}\label{{l}} If $x \ge 1$, then \[ h(x) \ge x + u. \]\end{{lemma}}
        \begin{{example}} Let ${given}$. By Lemma~\ref{{l}}, we have \[ h(x) - x \ge u. \]\end{{example}}
        """
    )
    assert step.status == status
    assert (r"x \ge 1" in step.reason) == (status == "open")


@pytest.mark.parametrize(
    ("words", "wrong", "right"),
    [
        ("", r"\sum_{t=1}^{T}(a_{t}-a_{t+1}) = a_{1}-a_{T}", "a_{T+1}"),
        ("", r"\sum_k \|U_k (x - y)\|^2 = \sum_k \|U_k x + U_k y\|^2", "x-U_{k}y"),
        (r"Let $f(x) = \|Ax - b\|^2$.", r"\nabla f(x) = A^\top (Ax - b)", "= 2 A"),
        ("", r"\eta (a + \frac{b}{a + c}) = \eta a + \frac{b}{a + c}", r"\eta b"),
    ],
)
def test_a_slip_inside_a_part_is_suspect(last, words, wrong, right):
    step = last(rf"{words} Then \[ {wrong}. \]")
    assert step.status == "suspect"
    assert right in step.repairs[0]


@pytest.mark.parametrize(
    "text",
    [
        r"With a unit step size, \[ \|x - \eta g\|^2 = \|x\|^2 - 2 \langle x, g \rangle + \|g\|^2 \]",
        r"The step size is constant. Hence \[ \sum_{t=1}^T \eta_t a_t = \eta_1 \sum_{t=1}^T a_t \]",
        r"Let $m$ be the mask. Then \[ \sum_{i=1}^n (m_i x_i)^2 = \sum_{i=1}^n m_i x_i^2 \]",
        r"Then \[ \int \exp(-(x - \mu)^2) dx = \int \exp(-(\mu + x)^2) dx \]",
        r"Then \[ \sum_{i=1}^n K(x - x_i) = \sum_{i=1}^n K(x_i - x) \]",
        r"Then \[ \sum_{i=1}^n a_{n+1-i} b = b \sum_{i=1}^n a_i \]",
        r"Then \[ k(x - y) + c = c + k(y - x) \]",
    ],
)
def test_a_step_that_words_or_a_symmetry_may_explain_raises_no_alarm(last, text):
    step = last(text)
    assert step.status == "open"
    assert step.reason.startswith("It does not follow")


def test_a_repair_does_not_make_one_side_of_a_bound_the_other(last):
    step = last(r"Let $\sum_{j=1}^p w_j = 1$. Then \[ \E[g(F(U))] \le \sum_{j=1}^p w_j \E[g(F_j(U))]. \]")
    assert step.status == "open"


def test_a_proof_ends_with_the_step_and_names_its_reduction(last):
    proof = last(r"\[ \sum_{k=1}^K \|U_k x\|^2 = \sum_{k=1}^K x^\top U_k^\top U_k x \]").proof
    assert (proof[-1].reason, proof[-1].rule) == ("It holds at each term.", "reduction")
    assert r"\sum" not in proof[0].latex


def test_a_proof_keeps_the_authors_symbols(last):
    assert r"\sum_{t = 2}^{T}" in last(r"\[ \sum_{t=1}^T (a_t - a_{t+1}) = a_1 - a_{T+1} \]").proof[0].latex
    assert "x^{'}" in last(r"\[ \langle x, x' \rangle \le \|x\| \|x'\| \]").proof[-1].latex
