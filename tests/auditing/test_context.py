"""Which facts a step may use."""

import pytest

NEEDS_SYMMETRY = r"\[ x^\top A y = y^\top A x. \]"
NEEDS_ONE = r"\[ \gamma^2 a + b = \gamma a + b. \]"
NEEDS_SIGN = r"\[ |a| + b = a + b. \]"


def lines(step):
    return sorted({fact.line for fact in step.facts})


@pytest.mark.parametrize(
    ("words", "formula"),
    [
        (r"Let $A$ be symmetric.", r"x^\top A y = y^\top A x"),
        (r"Consider a symmetric matrix $A \in \R^{n \times n}$.", r"x^\top A y = y^\top A x"),
        (r"Assume that $A$ and $B$ are positive semi-definite.", r"x^\top (A + B) x \ge 0"),
        (r"Let $A \in \mathbb{S}^n_{+}$.", r"x^\top A x \ge 0"),
        (r"Let $Q$ be an orthogonal matrix.", r"\|Qx\|^2 = \|x\|^2"),
        (r"Let $u$ be a unit vector.", r"\|2u\|^2 = 4"),
        (
            r"Let $X = U \Sigma V^\top$ be a singular value decomposition.",
            r"X^\top X = V \Sigma^\top \Sigma V^\top",
        ),
        (r"Fix $\theta \in (0, 1)$.", r"\theta^2 \le \theta"),
        (r"Let $a, b > 0$.", r"\frac{a}{a + b} \le 1"),
        (r"We use the step size $\eta$.", r"a - \eta \|g\|^2 \le a"),
        (r"Let $f$ be convex.", r"f(x) - f(y) \le \langle \nabla f(x), x - y \rangle"),
        (
            r"Let $f : \R^n \to \R$ be $L$-smooth.",
            r"f(y) \le f(x) + \nabla f(x)^T (y - x) + \frac L2 \|y - x\|^2",
        ),
        (r"Let $f$ be convex, and let $x^*$ be a minimizer of $f$.", r"f(x^*) \le f(y)"),
        (r"Define $g(x) = \|x - b\|^2$.", r"g(y + b) = \|y\|^2"),
        (r"The update is $x_{t+1} = x_t - \eta g_t$.", r"\|x_s - x_{s-1}\|^2 = \eta^2 \|g_{s-1}\|^2"),
        (r"Let $r_i = y_i - b$.", r"\sum_{i=1}^n r_i = \sum_{i=1}^n y_i - n b"),
        (r"Let $x \sim \mathcal{N}(0, \Sigma)$.", r"\E[x^\top A x] = \operatorname{tr}(A \Sigma)"),
    ],
)
def test_the_text_gives_the_fact_that_a_step_needs(last, words, formula):
    step = last(f"{words}\nThen \\[ {formula}. \\]")
    assert (step.status, lines(step)) == ("follows", [1])
    assert last(f"Then \\[ {formula}. \\]").status != "follows"


def test_only_the_facts_that_the_proof_uses_are_listed(last):
    step = last(r"""
        Let $a > 0$.
        Let $b > 0$.
        Let $s = a + b$. Then
        \[ s - b > 0. \]
    """)
    assert (step.status, lines(step)) == ("follows", [1, 3])
    assert last(r"Let $z = x + y$. Then \[ f(x) - f(y) = f(x) - f(z) + f(z) - f(y). \]").facts == []


@pytest.mark.parametrize(
    "after", [r"where $s = a + b$.", r"since $s = a + b$.", r"The last equality uses $s = a + b$."]
)
def test_the_words_after_a_display_count(last, after):
    assert last(rf"We have \[ s^2 - b^2 = a^2 + 2ab \] {after}").status == "follows"


def test_a_remark_in_the_display_counts_for_its_row_only(steps_of):
    steps = steps_of(r"We have \[ |a| + b = a + b \quad \text{if } a > 0. \] Hence " + NEEDS_SIGN)
    assert [step.status for step in steps] == ["follows", "open"]


def test_a_step_follows_from_the_ends_of_an_earlier_chain(last):
    step = last(r"""
        \begin{align*}
          p(x) &\le q(x) + 1 \\
               &\le r(x).
        \end{align*}
        Hence \[ 2 p(x) - 2 r(x) \le 0. \]
    """)
    assert step.status == "follows"
    assert {fact.source for fact in step.facts} == {"earlier step"}


def test_an_earlier_step_is_averaged_and_summed(steps_of):
    steps = steps_of(r"""
        We know that \[ p_i \le 2 q_i + r_i. \]
        Summing, \[ \sum_{i=1}^n p_i \le 2 \sum_{i=1}^n q_i + \sum_{i=1}^n r_i. \]
        \section{Means}
        We know that \[ p(z) \le 2 q(z) + r(z). \]
        Taking means, \[ \E[p(z)] \le 2 \E[q(z)] + \E[r(z)]. \]
    """)
    assert [step.status for step in steps] == ["open", "follows", "open", "follows"]


def test_a_proof_has_the_hypotheses_of_its_theorem(last):
    theorem = "\\begin{lemma}\\label{one} Let $A$ be symmetric. Then it is nice. \\end{lemma}\n"
    other = "\\begin{lemma} Let $B$ be a matrix. Then it is nice. \\end{lemma}\n"
    assert lines(last(theorem + rf"\begin{{proof}} {NEEDS_SYMMETRY} \end{{proof}}")) == [1]
    named = rf"\begin{{proof}}[Proof of Lemma~\ref{{one}}] {NEEDS_SYMMETRY} \end{{proof}}"
    assert last(theorem + other + named).status == "follows"
    assert last(theorem + other + rf"\begin{{proof}} {NEEDS_SYMMETRY} \end{{proof}}").status != "follows"


def test_a_theorem_has_the_assumptions_that_it_names(last):
    step = last(rf"""
        \section{{Setting}}
        \begin{{assumption}}\label{{a}} The matrix $A$ is symmetric. \end{{assumption}}
        \section{{Results}}
        \begin{{lemma}} Under Assumption~\ref{{a}}, all is well. \end{{lemma}}
        \begin{{proof}} {NEEDS_SYMMETRY} \end{{proof}}
    """)
    assert (step.status, lines(step)) == ("follows", [2])


LEMMA = r"\begin{lemma}\label{l} For all $x$ and $y$, \[ \phi(x) \le \phi(y) + \|x - y\|. \] \end{lemma}"
INSTANCE = r"\[ \phi(w_k) - \phi(w^*) \le \|w_k - w^*\|. \]"


def test_a_lemma_counts_where_it_is_cited_and_at_other_points(last):
    step = last(LEMMA + "\n" + r"By Lemma~\ref{l}, " + INSTANCE)
    assert (step.status, [fact.source for fact in step.facts]) == ("follows", ["cited"])
    assert last(LEMMA + " Clearly, " + INSTANCE).status == "open"


@pytest.mark.parametrize(
    "start",
    ["", r"By Lemma~\ref{l},", r"We must show that $\phi(x) \le \phi(y) + \|x - y\|$. We have"],
)
def test_a_claim_is_no_fact_in_its_own_proof(last, start):
    proof = rf"\begin{{proof}} {start} \[ \phi(x) - \phi(y) \le \|x - y\|. \] \end{{proof}}"
    assert last(LEMMA + proof).status == "open"


@pytest.mark.parametrize(
    "before",
    [
        r"\begin{lemma} Let $\gamma = 1$. Then all is well. \end{lemma}",
        r"\begin{proof} We get \[ \gamma^2 = \gamma. \] \end{proof}",
        r"\begin{example} Let $\gamma = 1$. \end{example}",
        r"If $\gamma = 1$, there is nothing to do.",
        r"For $\gamma = 1$ we get \[ \gamma^2 - \gamma = 0. \]",
        r"In the special case $\gamma = 1$, \[ \gamma^2 - \gamma = 0. \]",
        r"We get \[ \gamma^2 - \gamma = 0 \] when $\gamma = 1$.",
        r"Take $\gamma = 1$. That is easy. In general, it is not easy.",
        "Let $\\gamma = 1$. That is easy.\n\nMore is to come.",
        r"Let $\gamma > 0$ (possibly $\gamma = 1$).",
        r"We do not assume that $\gamma = 1$.",
        r"Either $\gamma = 1$ or $\gamma = 2$.",
        r"It would be nice to have $\gamma = 1$.",
        r"We want to show that \[ \gamma^2 = \gamma. \]",
        r"A footnote\footnote{Here $\gamma = 1$.} ends.",
        r"\begin{itemize} \item Let $\gamma = 1$. \item Let $\gamma$ be large. \end{itemize}",
        r"\section{One} Assume that $\gamma = 1$. \section{Two}",
    ],
)
def test_a_fact_does_not_outlive_its_scope(last, before):
    assert last(f"{before} We have {NEEDS_ONE}").status != "follows"


@pytest.mark.parametrize(
    "before",
    [
        r"If $\gamma = 1$, then",
        r"Take $\gamma = 1$. Then",
        r"Consider the special case $\gamma = 1$. We have",
        r"\begin{example} Let $\gamma = 1$. Then",
    ],
)
def test_a_special_case_holds_where_it_is_meant(last, before):
    end = r"\end{example}" if "example" in before else ""
    assert last(f"{before} {NEEDS_ONE} {end}").status == "follows"


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (r"Case 1: $a \ge 0$. Then", r"Case 2: $a < 0$. Then"),
        (r"\textbf{Case 1} ($a \ge 0$). Here", r"\textbf{Case 2} ($a < 0$). Here"),
        (r"\paragraph{Case $a \ge 0$.} We have", r"\paragraph{Case $a < 0$.} We have"),
        (r"If $a \ge 0$, then", r"If $a < 0$, then"),
        (r"For $a \ge 0$ we have", r"For $a < 0$ we have"),
        (r"Suppose first that $a \ge 0$. Then", r"Now suppose that $a < 0$. Then"),
    ],
)
def test_each_case_has_its_own_condition(steps_of, first, second):
    steps = steps_of(rf"""
        \begin{{proof}}
        {first} {NEEDS_SIGN}
        {second} \[ |a| + b = b - a. \]
        In both cases, \[ |a| + 2b = 2b - a. \]
        \end{{proof}}
    """)
    assert [(step.status, lines(step)) for step in steps[:2]] == [("follows", [2]), ("follows", [3])]
    assert steps[2].status != "follows"


def test_a_theorem_with_two_cases_gives_its_proof_neither(last):
    step = last(rf"""
        \begin{{lemma}} If $a \ge 0$, then \[ p \le q. \] If $a < 0$, then \[ q \le p. \] \end{{lemma}}
        \begin{{proof}} We have {NEEDS_SIGN} \end{{proof}}
    """)
    assert step.status != "follows"


def test_what_is_supposed_for_a_contradiction_ends_with_it(steps_of):
    steps = steps_of(rf"""
        \begin{{proof}}
        Suppose, for a contradiction, that $a > 0$. Then {NEEDS_SIGN}
        So \[ (a + b)^2 = a^2 + ab + b^2. \]
        This is a contradiction. Hence \[ |a| + 2b = a + 2b. \]
        \end{{proof}}
    """)
    assert [step.status for step in steps] == ["follows", "open", "open"]


def test_facts_that_no_case_meets_prove_nothing(last):
    assert last(r"Let $a > 1$ and $a < 0$. Then \[ a^2 + b = 7 + b. \]").status != "follows"


def test_a_new_definition_or_a_new_let_hides_the_old(last):
    assert last(r"Let $s = a + b$. Now let $s = a - b$. Then \[ s - a = b. \]").status != "follows"
    renewed = "Let $A$ be symmetric.\n\nNow let $A \\in \\R^{n \\times n}$. Then "
    assert last(renewed + NEEDS_SYMMETRY).status != "follows"


def test_a_constrained_minimizer_is_not_stationary(last):
    words = r"Let $f : \Omega \to \R$ be convex, and let $x^*$ be a minimizer of $f$. Then"
    assert last(words + r"\[ \|\nabla f(x^*)\|^2 = 0. \]").status != "follows"


@pytest.mark.parametrize(
    "body",
    [
        r"Define \[ s = a + b. \]",
        r"\[ s := a + b \]",
        r"Assume that \[ \|\nabla f(x)\| \le G. \]",
        r"\begin{assumption} We have \[ \|\nabla f(x)\| \le G. \] \end{assumption}",
        r"The method is \[ x_{t+1} = x_t - \eta g_t. \]",
    ],
)
def test_definitions_and_hypotheses_are_assumed(last, body):
    assert last(body).status == "assumed"


def test_what_a_further_part_of_a_theorem_assumes_is_no_hypothesis_of_the_whole(last):
    step = last(rf"""
        \begin{{lemma}} Let $b > 0$. Then all is well. Moreover, if $a \ge 0$, it is better. \end{{lemma}}
        \begin{{proof}} We have {NEEDS_SIGN} \end{{proof}}
    """)
    assert step.status != "follows"


@pytest.mark.parametrize(("heading", "status"), [("section", "follows"), ("chapter", "open")])
def test_a_size_counts_from_one_up_to_the_end_of_its_chapter(last, heading, status):
    assert last(rf"Let $x \in \R^s$. \{heading}{{Next}} Hence \[ s + 1 \ge 2. \]").status == status
