"""Statements that were once proved though false, or refuted though true, or that broke the search."""

import pytest

from rankproof.deciding.question import Question
from rankproof.proving.samples import Samples
from rankproof.refuting.hunt import Hunt
from rankproof.refuting.space import Space
from rankproof.theory.classical import LIBRARY
from rankproof.theory.kernel import Proof, Refused
from rankproof.theory.notation import Statement
from rankproof.theory.operators import AtMost, Equal, Gradient
from rankproof.theory.terms import Unreadable, number, symbol

MASK = r"b \sim \operatorname{Bernoulli}(t)"
FLIPPED = r"b \sim \operatorname{Bernoulli}(p); p = 1 - t"
RESIDUAL = r"f(x) = r^\top r; r = Ax - y"


def read(text):
    formula, *given = text.split(";")
    return Statement(formula, given)


def is_proved(statement):
    return Question(statement).proof() is not None


def is_refuted(statement):
    hunt = Hunt(statement, 0, shrink=False)
    hunt.small()
    assert hunt.tally.cases
    return hunt.found is not None


@pytest.mark.parametrize(
    "text",
    [
        r"x^{k!} \ge 0",
        r"x^{|k|} \ge 0",
        r"x^{\binom{n}{2}} \ge 0",
        r"x^{n(n+1)/2} \ge 0",
        r"A^{2^k} \succeq 0",
        r"A^{2^k} = (A^{2^k})^\top",
        r"x^p \ge 0; p = 3",
        r"\sqrt[3]{x} \ge 0",
        r"\sqrt[3]{x^3} = |x|",
        rf"\frac{{\partial}}{{\partial t}} c = 0; c = \mathbb{{E}}[b]; {MASK}",
        rf"\frac{{\partial}}{{\partial t}} \mathbb{{E}}[b] = 0; {FLIPPED}",
        r"\nabla_x r^\top r = 0; r_i = y_i - x_i",
        rf"\nabla f(x) = 0; {RESIDUAL}",
        rf"f(x) = f(z); {RESIDUAL}",
        r"r_1 + x_1 = r_n + x_n; r_i = y_i - x_i; r, x \in \mathbb{R}^n",
    ],
)
def test_a_false_statement_is_refused_or_has_no_proof(text):
    try:
        statement = read(text)
    except Unreadable as error:
        assert "two readings" in str(error)  # noqa: PT017
    else:
        assert not is_proved(statement)


@pytest.mark.parametrize(
    "text",
    [
        rf"\frac{{\partial}}{{\partial t}} \mathbb{{E}}[b] = -1; {FLIPPED}",
        r"x_1 \ge 0; x_i \ge 0",
        r"(\sqrt{2} x) \otimes x^\top \succeq 0",
    ],
)
def test_a_true_statement_is_not_refuted(text):
    assert not is_refuted(read(text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (rf"\nabla f(x) = 2 A^\top r; {RESIDUAL}", "may or may not vary"),
        (r"\sum_j x_j \ge 0; x_i \ge 0; i \le 3; x \in \mathbb{R}^n", "one index or every one"),
    ],
)
def test_what_would_be_refuted_in_one_of_two_readings_is_refused(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (r"(a - 1)^p \ge 0", r"a - 1 \ge 0"),
        (r"\frac{\partial}{\partial t} (a t) = a; t^2 - a = 0", "held fixed"),
    ],
)
def test_a_convention_that_decides_the_verdict_is_said(text, note):
    assert note in read(text).conditions


def test_a_gradient_does_not_capture_a_parameter_through_a_law():
    statement = read(rf"\frac{{\partial}}{{\partial t}} \mathbb{{E}}[b] = 0; {MASK}")
    proof, hole = Proof(statement, LIBRARY), symbol("h")
    t, mean = statement.conclusions[0].args[0].function.args
    proof.differentiate(Gradient.of(symbol("t'"), t, t), number(0))
    proof.replace(Equal(Gradient.of(t, hole, t), number(0)), [(hole, Equal(mean, t))])
    with pytest.raises(Refused):
        proof.algebra(statement.conclusions[0])


def test_a_lemma_does_not_capture_a_parameter_through_a_law():
    statement = read(rf"\frac{{\partial}}{{\partial t}} \mathbb{{E}}[b] = 0; {MASK}")
    t, mean = statement.conclusions[0].args[0].function.args
    proof = Proof(statement, {"constant": read(r"\frac{\partial}{\partial t} (1 \cdot a) = 0")})
    proof.cite("constant", 0, {"t": t, "a": mean}, {})
    with pytest.raises(Refused):
        proof.algebra(statement.conclusions[0])


def test_a_sign_cannot_hide_in_an_index_or_behind_a_law():
    sign = r"\operatorname{sign}(\mathbb{E}[b])"
    for jumping in (rf"(x)_{{1 + |{sign}|}}", rf"{sign}^2"):
        statement = read(
            rf"\nabla_t (t {jumping}) = {jumping}; b \sim \mathcal{{N}}(t, 1); x \in \mathbb{{R}}^2"
        )
        with pytest.raises(Refused):
            Proof(statement, LIBRARY).differentiate(*statement.conclusions[0].args)


def test_specializing_does_not_carry_a_mean_into_a_gradient():
    statement = read(
        r"\nabla_t (t \operatorname{sign}(\mathbb{E}[b])) = \operatorname{sign}(\mathbb{E}[b]);"
        r"b \sim \mathcal{N}(t, 1)"
    )
    proof, (gradient, sign) = Proof(statement, LIBRARY), statement.conclusions[0].args
    inner = proof.inner(sign, sign)
    i, t = inner.range[0], gradient.variable
    each = proof.generalize(inner, inner.differentiate(Gradient.of(t, t * i), i).formula)
    proof.specialize(each.formula, sign)
    with pytest.raises(Refused):
        proof.algebra(statement.conclusions[0])


def test_a_mean_without_a_rule_is_known_by_its_form():
    statement = read(r"\mathbb{E}[\exp(a)] + 1 > \mathbb{E}[\exp(a)]; a \sim \mathcal{N}(0, 1)")
    assert Proof(statement, {}).algebra(statement.conclusions[0])


def test_a_long_range_lets_no_negative_size_through():
    hunt = Hunt(read(r"\sum_{i=1}^{mn-1} (x_{i+1} - x_i) = x_{mn} - x_1; x \in \mathbb{R}^{mn}"), 64)
    hunt.small()
    hunt.wide(0.1)
    assert hunt.found is None


def test_sizes_without_a_case_are_left_out_of_the_samples():
    statement = read(
        r"\sum_{i=1}^n \lambda_i(A)^2 \le \|A + B\|_F^2; A = -A^\top; A, B \in \mathbb{R}^{n \times n}"
    )
    assert Samples.of(Space(statement)).allow(AtMost(number(0), number(1)))
