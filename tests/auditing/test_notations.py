"""Events, derivatives in time and other notation: what follows, and the neighbours that must not."""

import pytest

PAIRS = [
    # Events
    (r"\Pr[\max_{i \in [n]} X_i > t] \le \sum_{i \in [n]} \Pr[X_i > t]", (r"\max", r"-\max")),
    (r"\Pr[\exists h \in H : g(h) \ge t] \le \sum_{h \in H} \Pr[g(h) \ge t]", (r"\exists", r"\forall")),
    (r"\Pr[X \le t] = 1 - \Pr[X > t]", (">", r"\ge")),
    (r"\Pr[X + Y > 2t] \le \Pr[X > t] + \Pr[Y > t]", ("2t", "t")),
    (r"\Pr[|a| \ge 1] = \Pr[a \ge 1] + \Pr[a \le -1]", (r"\le -1", r"\le 1")),
    (r"\Pr[|Z - \E[Z]| \ge 2] \le \frac{\operatorname{Var}(Z)}{4}", ("{4}", "{5}")),
    (r"\E[\mathbf{1}\{X > t\}] = \Pr[X > t]", (r"\Pr[X >", r"\Pr[X \ge")),
    # Derivatives in time
    (r"\frac{d}{dt} \|X w(t) - y\|^2 = 2 \langle X w(t) - y, X \dot w(t) \rangle", ("- y", "- r")),
    (r"\frac{d}{dt} (U(t) V(t)) = \dot U(t) V(t) + U(t) \dot V(t)", (r"U(t) \dot V(t)", r"\dot V(t) U(t)")),
    (r"\frac{d}{dt} L(w(t)) = \langle \nabla L(w(t)), \dot w(t) \rangle", (r"\dot w", "w")),
    # Sums, extremes and products
    (r"\sup_{\|w\|_1 \le B} \langle w, v \rangle = B \|v\|_\infty", (r"\infty", "1")),
    (r"\sum_{h \in H} 2 c = 2 |H| c", ("2 c =", "2 c_h =")),
    (r"\E[\|x\|] \sum_{s=1}^t s = \E[\|x\|] \frac{t (t + 1)}{2}", ("s=1", "s=2")),
    (r"\sum |a_j| \|u_j\| \le (\sum a_j^2)^{1/2} (\sum \|u_j\|^2)^{1/2}", ("a_j", "a_{t}")),
    (r"\|v(t)\|^2 = \sum_{i=1}^n v_i(t)^2", ("(t)", "(x)")),
    (r"\|\prod_{k=1}^t A_k\| \le \prod_{k=1}^t \|A_k\|", (r"\le", "=")),
    (r"\E[\sqrt{\sum_{i=1}^n \|x_i\|^2}] \le \sqrt{\sum_{i=1}^n \E\|x_i\|^2}", (r"\le", r"\ge")),
    (r"\min_w g(w) + \sum_{t=1}^T g(w_t) = \sum_{t=1}^T g(w_t) + \min_w g(w)", ("g(w_t)", "w_t^2")),
    # Spellings
    (r"\frac{1}{2} \{a + b\} = \frac{a}{2} + \frac{b}{2}", ("a + b", "a, b")),
    (r"\eta u^{\odot 2} \odot v = \eta v \odot u \odot u", (r"\eta", "A")),
    (r"\|\theta^{t+1} - \theta^t\| = \|\theta^t - \theta^{t+1}\|", (r"= \|\theta^t -", r"= \|\theta^t +")),
    (r"x^{(i)} (x^{(i)})^\top v = \langle x^{(i)}, v \rangle x^{(i)}", ("v =", "u =")),
]


@pytest.mark.parametrize(("true", "change"), PAIRS)
def test_a_step_follows_and_its_near_miss_does_not(last, true, change):
    assert last(rf"We have \[ {true}. \]").status == "follows"
    assert last(rf"We have \[ {true.replace(*change)}. \]").status != "follows"


@pytest.mark.parametrize(
    "body",
    [
        r"\[ \Pr(X_i \le t \text{ for all } i) = 1 - \Pr(X_i > t \text{ for all } i) \]",
        r"Let $x \in \R^d$. Then \[ \Pr(x \ge 0) = 1 - \Pr(x < 0) \]",
        r"Let $S$ be a random set. Then \[ \Pr(\exists i \in S : X_i > t) \le \sum_{i \in S} \Pr(X_i > t) \]",
        r"Let $\eta = 1/t$. Then \[ \frac{d}{dt} (\eta w(t)) = \eta \dot w(t) \]",
        r"Let $\delta \in \R^{m \times n}$. \[ \max_{\|\delta\| \le 1} \langle \delta, G \rangle = \|G\| \]",
        r"Here $\lambda$ is drawn from a Beta distribution. Then \[ \E[\lambda x] = \lambda \E[x] \]",
        r"Let $x \sim \mathcal{N}(0, I)$, and let $u$ be random. Then \[ \E[u^\top x] = u^\top \E[x] \]",
        r"\[ \sum \eta_t g_{t,i}^2 = \eta_t \sum g_{t,i}^2 \]",
        r"Let $k$ be the last epoch. Thus \[ a_k = b_k + c_k. \] Hence \[ a_{k-1} - b_{k-1} = c_{k-1} \]",
    ],
)
def test_a_wrong_step_does_not_follow(last, body):
    assert last(body).status != "follows"


@pytest.mark.parametrize(
    "body",
    [
        r"\[ \frac{d}{dt} u(t)^2 = 2 \frac{d}{dt} u(t) \cdot u(t) \]",
        r"In the decoupled case, \[ \|u - v\|^2 = \|u + v\|^2 \]",
        r"Let $\eta > 0$. We get \[ a + \eta \|g\|^2 \le a + \eta L^2 \]",
    ],
)
def test_a_right_step_raises_no_alarm(last, body):
    assert last(body).status == "open"


@pytest.mark.parametrize(
    "words",
    [
        r"For any $v$ and $A$, the inner product is $\langle v, Av \rangle = v^\top A v$.",
        r"If $n$ is large enough such that the mean is Gaussian, we are done.",
    ],
)
def test_a_remark_does_not_put_later_steps_in_doubt(last, words):
    step = r"\[ \sum_{i=1}^n \langle x_i, v \rangle = \langle \sum_{i=1}^n x_i, v \rangle \]"
    assert last(f"{words}\n\nWe have {step}").status == "follows"


def test_the_last_step_is_a_fact_however_much_its_sentence_recalls(last):
    step = last(r"""
        Recalling $\|u\| \le 3 \|v\|$, $\|w\| \le 4 \|v\|$ and $\|v\| \le \|w\|$, we get
        \[ \|u\| \le \frac{12 \lambda}{n}. \]
        Plugging in $\lambda = 4 \sigma n$, we have \[ \|u\| \le 48 \sigma. \]
    """)
    assert step.status == "follows"


def test_the_other_direction_of_a_proof_does_not_use_the_first(last):
    step = last(r"""
        \begin{proof}
        First suppose that $x$ is a saddle point. Then \[ g(x) = h(x) + c. \]
        Now let $y$ be an equilibrium. Then \[ g(x) - h(x) = c. \]
        \end{proof}
    """)
    assert step.status == "open"


def test_a_sign_is_suspect_in_a_term_that_is_added_and_subtracted(last):
    step = last(r"We have \[ L(u) - L(v) = L(u) + R(u) + R(u) - L(v). \]")
    assert step.status == "suspect"


def test_the_side_that_the_step_before_arrived_at_is_repaired_last(last):
    step = last(r"We have \[ x - \eta (x + \xi) = x - \eta x - \eta \xi = (1 - \eta) x - \xi. \]")
    assert step.repairs[0].endswith(r"(1-\eta )x-\eta \xi")
