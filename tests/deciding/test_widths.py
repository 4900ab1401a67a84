"""Widths that vary with the index, which are searched at fixed depths."""

import numpy as np
import pytest

from rankproof import Statement, Unreadable, check, checks
from rankproof.deciding.question import Question
from rankproof.theory.exact.depths import NoInstance, instance
from rankproof.theory.kernel import Proof, Refused

LAYERS = r"W_j \in \mathbb{R}^{d_j \times d_{j-1}} \forall j \in [N]"
ENDS = r"x \in \mathbb{R}^{d_0}; y \in \mathbb{R}^{d_N}"
LEAST = r"f(M) = \inf_{W : W_N \cdots W_1 = M} \sum_{j=1}^N \|W_j\|_F^2"

TWINS = [
    (r"\operatorname{rank}(W_N \cdots W_1) \le \min_{0 \le j \le N} d_j", "d_j", "(d_j - 1)"),
    (r"\operatorname{tr}(I + W_1^\top W_1) = d_0 + \|W_1\|_F^2", "= d_0", "= d_1"),
    (r"\det(I + W_k W_k^\top) = \det(I + W_k^\top W_k); k \in \mathbb{N}", "= \\det(I", "= \\det(2 I"),
    (r"f(M) \ge N \|M\|_2^{2/N}; " + LEAST, r"\ge N", r"\ge 1.1 N"),
    (
        r"\nabla_{W_k} \|\operatorname{vec}(W_N \cdots W_1)\|^2"
        r" = 2 (W_N \cdots W_{k+1})^\top (W_N \cdots W_1) (W_{k-1} \cdots W_1)^\top; k \in \mathbb{N}",
        "= 2",
        "= ",
    ),
]
ONLY_AT_EQUAL_WIDTHS = [
    r"\mathbb{E}\|x\|^2 = \mathbb{E}\|y\|^2; x_i \sim \mathcal{N}(0,1); y_i \sim \mathcal{N}(0,1); " + ENDS,
    r"\|W_1^\top z\| = \|z\|; z \in \mathbb{R}^{d_1}; W_1^\top W_1 = I",
    r"\det(W_1^\top W_1) = \det(W_1 W_1^\top)",
    r"d_0 = d_N",
    r"\operatorname{rank}(W_1) \le 6 d_N",
    r"\sum_{i=1}^{\operatorname{rank}(I_{d_0})} 1 = \sum_{i=1}^{\operatorname{rank}(I_{d_1})} 1",
    r"\sum_{k=0}^{N} \|W_k \cdots W_1\|_F^2 \ge \operatorname{rank}(W_k)",
]
ONLY_IN_SHALLOW_NETWORKS = [
    r"\prod_{j=1}^N (1 + 1/d_j) \le 10",
    r"\|W_5\|_F^2 \le d_0",
    r"\operatorname{rank}(W_k) \le \max(d_0, d_1, d_N); k \in [N]",
]
REFUSED = [
    r"\nabla_{W_1} \|h_1\|^2 = 0; h_j \in \mathbb{R}^{d_j} \forall j = 0, \dots, N"
    r"; h_j = W_j h_{j-1} \forall j \in [N]",
    r"\nabla_{W_1} (\|z\|^2 + \|W_1\|_F^2) = 2 W_1; W_1 x = z",
    r"\nabla_M \|W_N \cdots W_1\|_F^2 = 0; M = W_N \cdots W_1",
    r"\nabla_{W_1} \|W_2\|_F^2 = 0; W_2 W_1 = 0; W_2 = W_2 W_1 W_1^\top",
    r"\inf_{W_1, \dots, W_{N-1}} \|W_N \cdots W_1\|_F \ge 0",
    r"\inf_V \|V_N \cdots V_1\|_F \ge 0; V_j \in \mathbb{R}^{n \times n} \forall j \in [N]",
    r"\sum_{j=1}^N W_j = 0",
    r"\prod_{j=1}^N W_j = 0",
    r"\sum_{j=1}^N \|W_j z\| \ge 0",
    r"W_1 W_1 = 0",
    r"d \ge 1",
    r"\|W\|_F \ge 0",
    r"\mathbb{E}\|b_1\| \ge 0; b_j \in \mathbb{R}^{d_j} \forall j \in [N]"
    r"; b_j \sim \operatorname{Bernoulli}(1/j) \forall j \in [N]",
]


def read(text):
    formula, *given = text.split("; ")
    return Statement(formula, [LAYERS, *given])


@pytest.mark.parametrize(("text", "old", "new"), TWINS)
def test_a_true_formula_stands_and_its_twin_falls(text, old, new):
    true, false = read(text), read(text.replace(old, new, 1))
    assert Statement(true.latex, true.given) == true
    assert Question(true).attack(0, 1).outcome == "passed"
    found = Question(false).attack(0, 2)
    assert found.outcome == "violated"
    assert Question(false).breaks(found.witnesses[0]) == found.witnesses[0]


@pytest.mark.parametrize("text", ONLY_AT_EQUAL_WIDTHS)
def test_what_needs_equal_widths_is_refuted(text):
    result = check(read(text))
    assert result.verdict == "refuted"
    assert len({value for name, value in result.counterexample.items() if name.startswith("d_")}) > 1


@pytest.mark.parametrize("text", ONLY_IN_SHALLOW_NETWORKS)
def test_deeper_networks_are_tried_too(text):
    result = check(read(text))
    assert result.counterexample["N"] > 3
    assert Question(result.statement).breaks(result.evidence.witnesses[0])


def test_padding_would_take_away_the_gradient_of_a_nuclear_norm():
    assert read(r"\|\nabla_{W_1} \|W_1\|_*\|_F \ge 0").has_widths
    assert not read(r"\|\nabla_{W_1} \|W_1\|_F^2\|_F \ge 0").has_widths


def test_padding_keeps_a_product_from_ending_before_it_starts():
    assert check(read(r"(N - k) \|W_N \cdots W_{k+1}\|_2 \ge 0")).verdict == "proved"


def test_an_optimum_over_the_listed_layers_is_over_the_network():
    listed = LEAST.replace("{W :", r"{W_1, \dots, W_N :")
    assert read(r"f(M) \ge 0; " + listed) == read(r"f(M) \ge 0; " + LEAST)


def test_layers_without_end_are_not_padded():
    endless = r"W_j \in \mathbb{R}^{d_j \times d_{j-1}} \forall j \ge 1"
    rising = r"\operatorname{rank}(W_{j+1}) > \operatorname{rank}(W_j) \forall j \ge 1"
    assert Statement(r"\|W_1\|_F = 0", [endless, rising]).has_widths


@pytest.mark.parametrize(
    "text", [r"\sum_{j=1}^N d_j \ge N", r"\mathbb{E}\|W_1\|_F^2 \ge 1; (W_j)_{ik} \sim \mathcal{N}(0, 1)"]
)
def test_the_reading_reads_back(text):
    statement = read(text)
    assert Statement(statement.latex, statement.given) == statement


def test_a_capital_may_count_the_members():
    layers = r"W_\ell \in \mathbb{R}^{n_\ell \times n_{\ell-1}} \forall \ell \in [L]"
    assert check(r"\operatorname{rank}(W_L \cdots W_1) \le n_0 - 1", [layers]).verdict == "refuted"


@pytest.mark.parametrize("first", [0, 1])
def test_the_first_member_gives_a_sequence_its_shape(first):
    given = [rf"a_{first} \in \mathbb{{R}}^n", rf"a_{{t+1}} = 2 a_t \forall t \ge {first}"]
    assert check(r"\|a_2\| = 2 \|a_1\|", given).verdict == "proved"


def test_a_function_takes_a_network_of_one_width():
    assert check(read(r"R(W) \ge 0; R(W) = \sum_{j=1}^N \|W_j\|_F^2")).verdict == "proved"


@pytest.mark.parametrize(
    ("text", "case"),
    [
        (r"\|W_1\|_F \ge 0", {"W": [[[2]], [[1], [3]]]}),
        (r"\|W_1\|_F \ge d_0", {"W": [[[2]]], "d": [7, 1]}),
        (r"\|W_1\|_F \ge d_0", {"W": [[[2]]], "N": 3}),
        (r"\|W_1\|_F \ge d_0", {"W": 3}),
    ],
)
def test_a_case_that_does_not_fit_is_refused(text, case):
    with pytest.raises(ValueError, match=r"one shape|makes|list"):
        checks.sides_of(read(text), case)


@pytest.mark.parametrize("text", REFUSED)
def test_widths_that_do_not_fit_are_refused(text):
    with pytest.raises(Unreadable):
        read(text)


def test_the_kernel_neither_proves_nor_cites_them():
    varying, plain = read("d_0 = d_0"), Statement("a = a")
    with pytest.raises(Refused, match="widths that vary"):
        Proof(varying, {})
    with pytest.raises(Refused, match="cannot be cited"):
        Proof(plain, {"lemma": varying}).cite("lemma", 0, {}, {})


def test_an_instance_has_no_member_out_of_range():
    statement = read(r"\|W_2\|_F \le d_2")
    assert {"W_{2}", "d_{1}", "d_{2}"} <= {each.name for each in instance(statement, {"N": 2}).symbols}
    with pytest.raises(NoInstance):
        instance(statement, {"N": 1})


def test_a_case_gives_a_family_as_a_list():
    layers = [np.ones((3, 2)), np.ones((1, 3))]
    statement = read(r"f(W_N \cdots W_1) \le \|W_N \cdots W_1\|_F^2 + d_1; " + LEAST)
    assert checks.sides_of(statement, {"W": layers}) == (None, pytest.approx(21))
    with pytest.raises(ValueError, match="no symbol V"):
        checks.sides_of(statement, {"W": layers, "V": 1})


def test_a_group_may_depend_within_itself_and_not_on_a_mask():
    given = [r"x, y \in \mathbb{R}", r"b \sim \operatorname{Bernoulli}(p)", r"(x, y), b \text{ independent}"]
    assert check(r"\mathbb{E}[b x y] = p \mathbb{E}[x y]", given).verdict == "proved"
    assert check(r"\mathbb{E}[b x y] = p \mathbb{E}[x] \mathbb{E}[y]", given).verdict == "refuted"


def test_a_conjugate_is_defined_by_its_supremum():
    given = [r"f^*(y) = \sup_{x \in \mathbb{R}} (x y - x^2)", r"a \in \mathbb{R}"]
    assert check(r"f^*(a) = a^2 / 4", given).verdict == "proved"
    assert check(r"f^*(a) = a^2 / 2", given).verdict == "refuted"


def test_the_derivative_of_a_singular_value_is_exact():
    given = [r"A \in \mathbb{R}^{m \times n}", r"f(t) = \sigma_2(t A)"]
    assert Question(Statement(r"f'(2) = \sigma_2(A)", given)).attack(0, 2).outcome == "passed"
    assert check(r"f'(2) = \sigma_1(A)", given).verdict == "refuted"
