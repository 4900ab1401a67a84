"""Notation that invites a wrong reading, and counterexamples that hide. Semicolons part the hypotheses."""

import runpy
from pathlib import Path

import pytest

from rankproof import Statement, Unreadable, check
from rankproof.deciding.question import Question
from rankproof.refuting.hunt import Hunt
from rankproof.theory.notation.choosing import Misshapen

MISREAD = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "misread.py"))
PROVED = [
    r"\mathbb{E}(x - \mu)^2 = 1; x \sim \mathcal{N}(\mu, 1)",
    r"(\operatorname{tr}(A + B))^2 \ge 0",
    r"a^2 \ge a \text{ for } a \ge 1",
    r"s^2 \ge 4ab, \text{ where } s = a + b",
    r"(1 - \eta)^{2^k - 1} \ge 0; 0 < \eta < 1",
    r"‖αx‖ ≤ |α| ‖x‖; x ∈ ℝ^n",
    r"∑_i x_i² ≥ 0",
    r"√(a²) = |a|",
    r"(AB)ᵀ = BᵀAᵀ",
    r"⟨x, y⟩ ≤ ‖x‖₂‖y‖₂; x, y ∈ ℝⁿ",
    r"A⁻¹A = I; A ≻ 0",
    r"½a + ½a = a",
    r"\|u - Z\gamma\|^2 \ge 0",
    r"\mathbb{E}[z_1] = \nu_1; z \sim \mathcal{N}(\nu, C)",
    r"\|x\|^2 \le B^2; \|x\| \le B",
    r"1 + \tan(a)^2 = \frac{1}{\cos(a)^2}",
    r"\frac{d}{dt} \tan t = 1 + \tan^2 t",
    r"\nabla^2 f(x) = A + A^\top; f(x) = x^\top A x",
    r"\nabla^2 h(x) = \|x\|^2 I + 2 x x^\top - A; A \text{ symmetric}; h(u) = \frac14 \|A - u u^\top\|_F^2",
    r"f''(t) = 6t; f(t) = t^3",
    r"\frac{\partial^2 f}{\partial a \partial b} = 2a; f(a, b) = a^2 b",
    r"\frac{\partial^2}{\partial x \partial x^\top} \|x\|^2 = 2 I",
    r"\frac{\partial}{\partial x_i} \|x\|^2 = 2 x_i",
    r"\nabla_x f(x)^\top (y - x) \le f(y) - f(x); f(x) = \|x\|^2",
    r"\left. \nabla_x \|x\|^2 \right|_{x = y} = 2y",
    r"\nabla_x f(Ax) = 2 A^\top A x; f(u) = \|u\|^2",
    r"\frac{d}{dt} (t + 1)(t + 2) = 2t + 3",
    r"\frac{d^3}{dt^3} t^3 = 6",
    r"\sum_{k=1}^n \mathbb{E}[b] = \sum_{k=1}^n \frac{1}{k}; b \sim \operatorname{Bernoulli}(1/k)",
    r"\mathbb{E}_y[\mathbb{E}_x[x y]^2] = \mu^2; x \sim \mathcal{N}(\mu, 1); y \sim \mathcal{N}(0, 1)",
    r"\operatorname{Cov}(x, 2x) = 2; x \sim \mathcal{N}(0, 1)",
    r"a b > 0; a > 0 \quad b > 0",
    r"\lambda_{max}(A) \ge \lambda_{min}(A); A = A^T",
    r"x_+ \ge 0",
    r"\mathbf{1}_{m \times n} = \mathbf{1}_m \mathbf{1}_n^\top",
    r"\operatorname{tr}(I_{n \times n}) = n",
    r"\sum_{1 \le i, j \le n} A_{ij} = \mathbf{1}^\top A \mathbf{1}",
    r"s := a^2 + b^2 \ge 0",
    r"\sum_{i=1}^n r_i \ge 0; r_i = x_i^2, i = 1, \dots, n",
    r"\|e\|^2 \ge 0; e = y - x",
    r"a \ge \sqrt{a}^2 - 1, a^2 \ge 0",
    r"(A^\top A)^{-1} A^\top A = I",
    r"\operatorname{tr}(A A^{-1}) = n \ge 1; A \succ 0",
    r"\sum_{i=1}^n x_i \le n; x \in [0, 1]^n",
    r"\tr(AB) = \Tr(BA)",
    r"\cosh(a)^2 - \sinh(a)^2 = 1",
]
TRUE = [
    r"\sum_{k \ne l} x_k x_l = (\sum_k x_k)^2 - \|x\|^2",
    r"\sum_{i < j \le n} x_i x_j \le n \|x\|^2",
    r"\nabla_X \operatorname{tr}(X^k) = k (X^{k-1})^\top",
    r"\mathbb{E}[x^4] \ge 1; x \sim \mathcal{D}(0, 1)",
    r"x_i + \sum_{j \ne i} x_j = \sum_j x_j",
    r"\sum_{i < j} 2 x_i x_j = (\sum_i x_i)^2 - \|x\|^2",
    r"\sum_{i=1}^n \sum_{j=1, j < i}^n 1 = n(n-1)/2",
    r"|x^\top y| \le \max_i |x_i| \|y\|_1",
    r"a^4 + b^4 + c^4 = \frac12; a + b + c = 0; a^2 + b^2 + c^2 = 1",
    r"\sum_{i=1}^n \frac{1}{i} \ge \log n",
    r"\sum_{i=1}^n \frac{1}{i^2} \le \frac{\pi^2}{6}",
]
REFUTED = [
    r"f(b) = 0; f(a) = 0; f(t) = t^2 - 1",
    r"f(b) = b; f(a) = a; f(t) = t^2; a > 0",
    r"A_{12} \le A_{22}; A_{ii} \ge \sum_{j \ne i} |A_{ij}|; A \in \mathbb{R}^{n \times n}",
    r"(1 + 1/n)^n \le 2.7182",
    r"n! \le 1000^n",
    r"e^{-t} \ge 10^{-400}; t > 0",
    r"\nabla_X \operatorname{tr}(X^k) = k X^{k-1}",
    r"\tan(a) \ge a",
    r"\mathbb{E}[x_1^3] = \mathbb{E}[x_2^3]; x \sim \mathcal{D}(0, I_2)",
    r"\mathbb{E}[x^3] = \mathbb{E}[y^3]; x \sim \mathcal{D}(0, 1); y \sim \mathcal{D}(0, 1)",
    r"(c - 7) a = (c - 7) b \implies a = b",
    r"ac \le bc \implies a \le b",
    r"tA = tB \implies A = B",
    r"a \le 1; a^3 + b^3 = 5; b > 0",
    r"a^4 + b^4 + c^4 = 1; a + b + c = 0; a^2 + b^2 + c^2 = 1",
    r"a \ge 10^{-40}; a > 0",
]
FALSE = [
    r"\frac{d}{dt} e^{A + tB} = B e^{A + tB}",
    r"\mathbb{E}[|x|] \ge 0.805; x \sim \mathcal{N}(0, 1)",
    r"\mathbb{E}[\max_i b_i] \le 0.1; b_i \sim \operatorname{Bernoulli}(0.001)",
    r"\cos a = 1 \implies a = 0",
    r"(c^2 - 2) a = (c^2 - 2) b \implies a = b",
    r"(a^2 - 2)^2 > 0",
    r"\log a \le 1000",
    r"\sum_{i=1}^n \frac{1}{i} \le 100",
    r"\|A\|_* \le 20 \|A\|_F",
]
NARROW = [
    r"\sqrt[3]{a} \ge 0; -8 \le a \le 8",
    r"A^{2^k} = (A^{2^k})^\top; \|A\|_2 \le 1",
    r"(A^\top A)^{-1} A^\top = A^\top (A A^\top)^{-1}",
    r"\sqrt{a} + \sqrt{-a} = 0",
]
AMBIGUOUS = [
    r"\mathbb{E}[f(x)^2] = 0; f(x) = x - \mathbb{E}[x]; x \sim \mathcal{N}(0, 1)",
    r"x_2 = y_2; x_i = y_i; i \in \mathbb{N}",
    r"AB = BA; |A| \ne 0",
    r"|cA| = |c| |A|",
    r"f(a) = 0 \implies f(b) = 0",
    r"\nabla_W (\|W\|_F^2 + \|z\|^2) = 2W; z_i = \tanh(h_i); h = Wx",
    r"\nabla_x (\|x\|^2 + \|z\|^2) = 2x; Ax = z",
    r"\frac{a+c}{b+d} \le a + c; a, b, c, d > 0",
    r"\mathbb{E}[x] \ge 1; x \sim \mathcal{N}(m, 1)",
    r"d \ge 1; d = \|x - y\|",
    r"\mathbb{E}(x)^2 = \mathbb{E}(x^2); x \sim \mathcal{N}(\mu,1)",
    r"\sum_i x_i \ge 0; x_k \ge 0; k \in \{1, \dots, n\}; x \in \mathbb{R}^n",
    r"\operatorname{Var}(x+y) = 2; x, y \sim \mathcal{N}(0,1); \operatorname{Cov}(x,y) = \rho",
    r"\sum_{j \ne i} |A_{ij}| \le \|A\|_\infty",
    r"\sum_{i<j<k} x_i x_j x_k \ge 0",
    r"\Sigma_{i=1}^n x_i^2 = \|x\|^2",
    r"\operatorname{tr}(X^\top X)^{1/2} = \|X\|_*",
    r"\operatorname{tr}(A+B)^2 = \operatorname{tr} A^2 + 2 \operatorname{tr} AB + \operatorname{tr} B^2",
    r"f(-1) = -1; f(t) = t, t \in \mathbb{R}_+",
    r"\sum_{i, j \ne k} A_{ij} \ge 0",
    r"AB > 0; A > 0; B > 0",
    r"\exp(x) \ge 0; x \in \mathbb{R}^n",
    r"\nabla_x f(Ax) = 2 A^\top A x; f(x) = \|x\|^2",
    r"\frac{d}{dt}(t^2) t = 2 t^2",
    r"\nabla^3_t t^3 = 6",
    r"x + 1/x \ge 2, x > 0",
    r"a = 50% + b",
    r"x^12 \ge 0",
    r"n != 0",
    r"\cos\theta\, x + \sin\theta\, y \le 2",
    r"x^\top A x \le \lambda_{\max} \|x\|^2; A = A^\top",
    r"\sum_i (x_i - \bar{x}) = 0",
    r"e^{i \pi} = -1",
    r"x' x \ge 0",
    r"A^H A \succeq 0",
    r"\gamma^T \le 1; 0 < \gamma < 1",
    r"\prod_{i=N}^1 a = a^N",
    r"x_{k+2} = 4 x_k; x_{k+1} = 2 x_k",
    r"\sum_{i=1}^n x_i^2 \le \sum_{i=1}^m x_i^2",
    r"\sum_{i=1}^k x_i^2 \ge \|x\|^2",
    r"f(-1) = -1; f(x) = x, x > 0",
    r"E[x^2] \ge E[x]^2",
    r"\|A_i\|_2 \le \|A\|_F",
    r"a \ne c; a \ne b \ne c",
    r"\sum_i x_i \ge 0; x_k \ge 0",
    r"x_i = x_j; x_i \ge x_j",
]


def read(text):
    formula, *given = text.split(";")
    return Statement(formula, given)


@pytest.fixture(autouse=True)
def _without_ascent(monkeypatch):
    """It takes most of the time, and none of these needs it."""
    monkeypatch.setattr(Hunt, "ascend", lambda *_: None)


@pytest.mark.parametrize("row", MISREAD["ROWS"], ids=lambda row: row["kind"])
def test_no_row_of_the_benchmark_gets_a_wrong_verdict(row):
    assert MISREAD["is_right"](row, MISREAD["outcome"](row)[0])


@pytest.mark.parametrize("text", PROVED)
def test_a_notation_with_one_meaning_is_read_and_reads_back(text):
    statement = read(text)
    assert Question(statement).proof()
    assert Statement(statement.latex, statement.given) == statement


@pytest.mark.parametrize(
    ("text", "verdicts"),
    [
        *((text, ("proved", "supported")) for text in TRUE),
        *((text, ("refuted",)) for text in REFUTED),
        *((text, ("refuted", "undecided")) for text in FALSE),
        *((text, ("undecided",)) for text in NARROW),
    ],
)
def test_a_search_supports_only_what_it_could_have_refuted(text, verdicts):
    assert check(read(text)).verdict in verdicts


@pytest.mark.parametrize("text", AMBIGUOUS)
def test_a_notation_with_two_meanings_or_none_is_refused(text):
    with pytest.raises(Unreadable):
        read(text)


@pytest.mark.parametrize("term", [r"\exp(x)", "x^2", r"\frac{x}{y}", "x + 1", "A + a", "x * y", "|x|"])
def test_what_is_not_understood_is_not_called_a_slip(term):
    with pytest.raises(Unreadable) as error:
        read(rf"{term} = 0; x, y \in \mathbb{{R}}^n; A \in \mathbb{{R}}^{{n \times n}}; a \in \mathbb{{R}}")
    assert not isinstance(error.value, Misshapen)
    assert "do not conform" not in str(error.value)


def test_what_a_formula_takes_for_granted_is_shown():
    statement = read(r"\lambda_k(A^{1/2}) \le \|B^{-1}\|_2 + \log a; A, B \in \mathbb{R}^{n \times n}")
    assert {r"A \succeq 0", r"k \le n", r"\det(B) \ne 0"} <= set(statement.given)
    assert "a > 0" in statement.where


def test_a_case_near_an_equation_is_no_counterexample_unless_one_lies_on_it():
    statement = read("a = 0; a^2 + 10^{-30} = 0")
    hunt = Hunt(statement, 0)
    hunt.small()
    hunt.wide()
    assert hunt.found is None
    with pytest.raises(ValueError, match="hypothesis is not met"):
        Question(statement, cases=[{"a": 1e-12}]).decide()


@pytest.mark.parametrize("line", Path(__file__).with_name("doubtful.txt").read_text().splitlines())
def test_what_would_be_decided_in_a_sense_that_nobody_means_is_refused(line):
    formula, *given = line.split(" ;; ")
    with pytest.raises(Unreadable):
        Statement(formula, given)


@pytest.mark.parametrize(
    "body",
    [
        r"\sqrt{a} + \sqrt[3]{a^2}",
        r"\sum_{i=1,\dots,3} a^i",
        r"\int_0^a s^2 \, ds",
        r"\max_{0 \le u \le 1} (a u)",
        r"\binom{3}{2} |a| + \frac{a}{2} + (a - 1)_+",
        r"\begin{cases} a & a > 0 \\ 0 & \text{otherwise} \end{cases} + \mathbb{1}\{a < 1\}",
        r"\det \begin{pmatrix} a & 1 \\ 0 & a \end{pmatrix}",
        r"\left. \frac{d}{ds} (a s^2) \right|_{s = 1}",
    ],
)
def test_a_definition_is_shown_as_what_it_means(body):
    statement = Statement(r"f(t) \ge 0", [f"f(a) = {body}", "t > 0"])
    assert Statement(statement.latex, statement.given) == statement
