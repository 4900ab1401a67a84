"""Each method of proof proves a sample whose false twin is refuted, and far counterexamples are found."""

import gc

import numpy as np
import pytest
import z3
from numpy.linalg import norm

from rankproof import Statement, Unreadable, check
from rankproof.deciding.question import Question
from rankproof.proving.facts import Facts
from rankproof.refuting.hunt import Hunt
from rankproof.theory.kernel import Refused

METHODS = {
    "normal form": (r"\operatorname{tr}(ABC) = \operatorname{tr}(CAB)", [], {"CAB": "BAC"}, "algebra"),
    "masks": (
        r"\mathbb{E}[\|b \odot x\|^2] = t \|x\|^2",
        [r"b_i \sim \operatorname{Bernoulli}(t)"],
        {"= t": "= t^2"},
        "algebra",
    ),
    "normal vectors": (
        r"\mathbb{E}[x^\top A x] = \operatorname{tr}(A S)",
        [r"x \sim \mathcal{N}(0, S)"],
        {"A S": "A"},
        "algebra",
    ),
    "calculus": (r"\nabla_X \log \det(X) = (X^{-1})^\top", [], {r"^\top": ""}, "matrix calculus"),
    "rewriting": (r"(I + AB)^{-1} A = A (I + BA)^{-1}", [], {"+ BA": "- BA"}, "rewriting"),
    "theorems and z3": (r"\|ABC\|_F \le \|A\|_2 \|B\|_F \|C\|_2", [], {r"B\|_F": r"B\|_2"}, "z3"),
    "squares": (
        r"A^\top B + B^\top A \preceq A^\top A + B^\top B",
        [],
        {"q A": "q 0.9 A"},
        "a sum of squares",
    ),
    "diagonalization": (
        r"\operatorname{tr}(\exp(A)) \ge \operatorname{tr}(I + A)",
        [r"A \text{ symmetric}"],
        {"+ A": "+ 2 A"},
        "diagonalization",
    ),
    "a norm of a difference": (
        r"\|A^{-1} - B^{-1}\|_2 \le \|A^{-1}\|_2 \|B^{-1}\|_2 \|A - B\|_2",
        [],
        {r"\|B^{-1}\|_2 \|A": r"\|A^{-1}\|_2 \|A"},
        "rewriting",
    ),
    "squaring": (r"\|Ax - b\| \ge \|A A^\dagger b - b\|", [], {r"\ge": r"\le"}, "a sum of squares"),
    "a mean as traces": (
        r"\mathbb{E}\|Ax\|^2 \le \|A\|_2^2 \operatorname{tr}(S)",
        [r"x \sim \mathcal{N}(0, S)"],
        {r"\operatorname{tr}(S)": r"\|S\|_2"},
        "a classical theorem",
    ),
    "mixed products": (
        r"(A \otimes B)(x \otimes y) = s t (x \otimes y)",
        ["A x = s x", "B y = t y"],
        {"s t": "(s + t)"},
        "rewriting",
    ),
    "determinants": (
        r"\det(A^{-1} + B^{-1}) = \frac{\det(A + B)}{\det(A) \det(B)}",
        [],
        {r"\det(A) \det(B)": r"\det(A)"},
        "rewriting",
    ),
    "clearing an inverse": (
        r"(I + u u^\top)^{-1} x = x - \frac{u^\top x}{1 + \|u\|^2} u",
        [],
        {"1 + ": "2 + "},
        "rewriting",
    ),
    "eigenvalues": (r"I + A \preceq \exp(A)", [r"A = A^\top"], {"+ A": "+ 2 A"}, "diagonalization"),
    "hypotheses on sums": (
        r"\sum_{i=1}^n p_i \log \frac{p_i}{q_i} \ge 0",
        ["p_i > 0", "q_i > 0", r"\sum_{i=1}^n p_i = 1", r"\sum_{i=1}^n q_i = 1"],
        {r"p_i \log": r"q_i \log"},
        "induction",
    ),
    "induction": (r"\sum_{t=1}^n \frac{1}{t (t + 1)} = \frac{n}{n + 1}", [], {"{n}": "{1}"}, "induction"),
}


@pytest.mark.parametrize(("formula", "given", "slip", "rule"), METHODS.values(), ids=METHODS)
def test_a_method_proves_its_sample_and_the_twin_is_refuted(formula, given, slip, rule):
    statement = Statement(formula, given)
    result = check(statement)
    assert result.verdict == "proved"
    assert rule in {step.rule for step in result.evidence.steps}
    assert Question(statement).proved(result.evidence.certificate).steps == result.evidence.steps
    twin = statement.replace(slip)
    assert check(twin).verdict == "refuted"
    with pytest.raises(Refused):
        Question(twin).proved(result.evidence.certificate)


def test_an_instance_of_a_classical_theorem_is_named_as_one():
    evidence = check(r"\det(I + XY) = \det(I + YX)").evidence
    assert evidence.detail == "It is an instance of a known theorem. Sylvester's determinant identity."


@pytest.mark.parametrize(
    ("formula", "violated"),
    [
        (r"\|M\|_* \le 2 \|M\|_F", lambda M, **_: norm(M, "nuc") > 2 * norm(M)),
        (r"\sum_{t=1}^n \frac{1}{t} \le 6", lambda n: (1 / np.arange(1, n + 1)).sum() > 6),
        (r"a^2 \le 10^4 (1 + |a|)", lambda a: a**2 > 1e4 * (1 + abs(a))),
    ],
    ids=["large size", "long sum", "large scale"],
)
def test_a_counterexample_is_found_beyond_the_small_cases(formula, violated):
    result = check(formula)
    assert result.verdict == "refuted"
    assert violated(**result.counterexample)


def test_ascent_finds_a_narrow_violation_that_random_cases_miss():
    formula = r"(a - 1.37)^2 + (b + 0.61)^2 + (c - 2.23)^2 \ge 0.001"
    hunt = Hunt(Statement(formula), 0)
    hunt.small()
    hunt.wide()
    assert hunt.found is None
    hunt.ascend()
    a, b, c = (float(hunt.found.case[symbol][0, 0]) for symbol in hunt.space.statement.symbols)
    assert (a - 1.37) ** 2 + (b + 0.61) ** 2 + (c - 2.23) ** 2 < 0.001


@pytest.mark.parametrize(
    ("formula", "given"),
    [
        ("a = 2", ["a > 1", "a < 0"]),
        (r"\operatorname{tr}(A) = 2", [r"A \succ 0", r"\operatorname{tr}(A) < 0"]),
    ],
)
def test_nothing_is_proved_from_hypotheses_that_contradict_each_other(formula, given):
    with pytest.raises(Unreadable, match="hypotheses contradict each other"):
        check(formula, given)


def test_a_search_that_meets_the_hypotheses_nowhere_supports_nothing():
    result = check("a = 2", r"\operatorname{one}(a) < 0", functions={"one": lambda a: 1.0})
    assert (result.verdict, bool(result)) == ("undecided", False)
    assert "No case was found" in result.evidence.detail


def test_definitions_that_build_on_each_other_are_met_by_construction():
    given = [r"x \in \mathbb{R}^n", r"m = \frac{1}{n} \sum_{i=1}^n x_i", "a = m / 3", "x_i > a"]
    given.append(r"m \in \mathbb{R}")
    hunt = Hunt(Statement("a < m", given), 0)
    hunt.small()
    assert hunt.found is None
    assert hunt.tally.cases > 100


def test_no_term_of_z3_is_left_to_the_garbage_collector_during_a_search(monkeypatch):
    """z3 reuses the ids of freed terms, so the moment of a collection would choose the proof."""
    solve, freed = Facts.solve, []

    def watched(self):
        solved, before = solve(self), len(gc.garbage)
        gc.collect()
        context = self.proof.solver._context
        freed.append([o for o in gc.garbage[before:] if isinstance(o, z3.Z3PPObject) and o.ctx is context])
        return solved

    monkeypatch.setattr(Facts, "solve", watched)
    statement = Statement(
        r"\sigma_i(M)^{1-p} / \|M\|_F \le \sigma_1(M)^{1-p} / \|M\|_F \le \sigma_1(M)^{-p} < 1",
        given=["0 < p < 1", r"\sigma_1(M) > 1"],
    )
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        Question(statement).proof()
    finally:
        gc.set_debug(0)
        gc.garbage.clear()
    assert len(freed) > 1
    assert not any(freed)
