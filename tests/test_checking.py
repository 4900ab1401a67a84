"""`rankproof.check`, as a script or a notebook uses it."""

import re

import numpy as np
import pytest
import sympy as sp
from numpy.linalg import eigvalsh, matrix_power, norm

from rankproof import Function, Statement, check

FUNCTIONS = {"total": np.sum, "twice": Function("twice", lambda x: 2 * x, entrywise=True)}


def test_a_result_is_true_only_if_the_statement_holds():
    proved, refuted = check(r"2ab \le a^2 + b^2"), check(r"3ab \le a^2 + b^2")
    assert (bool(proved), proved.verdict, proved.counterexample) == (True, "proved", None)
    assert (bool(refuted), refuted.verdict, sorted(refuted.counterexample)) == (False, "refuted", ["a", "b"])
    assert repr(refuted).startswith(f"read as  {refuted.statement.latex}\n")


@pytest.mark.parametrize(
    ("formula", "given", "violated"),
    [
        (r"\|AB\|_F \le \|A\|_2 \|B\|_2", [], lambda A, B, **_: norm(A @ B) > norm(A, 2) * norm(B, 2)),
        (r"\|x\|_1 \le \|x\|_2", [], lambda x, n: x.shape == (n,) and norm(x, 1) > norm(x)),
        (
            r"A^2 \preceq B^2",
            [r"0 \prec A \prec B"],
            lambda A, B, n: min(*eigvalsh(A), *eigvalsh(B - A)) > 0 > eigvalsh(B @ B - A @ A)[0],
        ),
        (
            r"\|A^k\|_2 = \|A\|_2^k",
            [],
            lambda A, k, n: norm(matrix_power(A, k), 2) < 0.999 * norm(A, 2) ** k,
        ),
        (
            r"Q Q^\top = I",
            [r"Q^\top Q = I"],
            lambda Q, **_: np.allclose(Q.T @ Q, np.eye(Q.shape[1])) and len(Q) > Q.shape[1],
        ),
    ],
)
def test_a_counterexample_meets_the_hypotheses_and_violates_the_formula_in_numpy(formula, given, violated):
    assert violated(**check(formula, given).counterexample)


def test_a_sympy_relation_is_checked():
    n = sp.Symbol("n", integer=True, positive=True)
    A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
    assert check(sp.Eq((A + B) ** 2, A**2 + A * B + B * A + B**2, evaluate=False)).verdict == "proved"
    case = check(sp.Eq((A + B) ** 2, A**2 + 2 * A * B + B**2, evaluate=False)).counterexample
    assert (case["A"] @ case["B"] != case["B"] @ case["A"]).any()


def test_a_seed_repeats_a_run_and_another_seed_draws_other_cases():
    first, again = (check(r"\|M\|_* \le 2 \|M\|_F", seed=1).evidence for _ in range(2))
    assert first == again
    searched = [check(r"\operatorname{total}(x) = \sum_i x_i", functions=FUNCTIONS, seed=s) for s in (1, 2)]
    assert searched[0].evidence.scope != searched[1].evidence.scope


def test_a_notebook_shows_the_formula_its_hypotheses_and_the_counterexample_typeset():
    result = check("a<b", "0<a")
    formula, conditions, verdict, *values = result._repr_markdown_().split("\n\n")
    assert (formula, conditions) == ("$$a < b$$", r"$a, b \in \mathbb{R}$, $0 < a$.")
    assert verdict.startswith("**refuted**: ")
    assert {value.partition(" = ")[0] for value in values} >= {"$a$", "$b$"}


def test_a_formula_that_spells_a_tag_is_not_shown_as_one():
    shown = check("a <b> c", ["a < b", "c < b"])._repr_markdown_()
    assert "a < b > c" in shown
    assert not re.search("<[a-zA-Z/!]", shown)


def test_a_proof_says_which_of_its_theorems_coq_has_proved(monkeypatch):
    result = check(r"\|AB\|_F \le \|A\|_F \|B\|_F")
    first, second = result.evidence.classical
    assert f"  Proved in Coq: {first}; {second}." in result.findings()
    monkeypatch.setattr("rankproof.checking.proved_in_coq", lambda name: name == first)
    assert list(result.findings())[-2:] == [f"  Proved in Coq: {first}.", f"  On trust: {second}."]


def test_a_function_of_ones_own_is_searched_and_never_proved():
    result = check(r"\operatorname{twice}(A) = A + A", functions=FUNCTIONS)
    assert (result.verdict, bool(result)) == ("supported", True)
    assert "Searched: " in repr(result)
    assert check(r"\operatorname{total}(x) \ge 0", functions=FUNCTIONS).counterexample["x"].sum() < 0


def test_a_step_is_proved_on_the_way_and_a_false_one_is_named():
    goal, given = r"\|(I - A)^{-1} - I\|_2 \le \frac{\|A\|_2}{1 - \|A\|_2}", r"\|A\|_2 < 1"
    hint = r"\|(I - A)^{-1} - I\|_2 = \|A (I - A)^{-1}\|_2"
    assert check(goal, given, steps=[hint]).verdict == "proved"
    result = check(r"(a + b)^2 = a^2 + 2ab + b^2", steps=[r"a^2 \ge 0", "a > b"])
    assert (result.verdict, result.counterexample) == ("undecided", None)
    assert result.evidence.detail.startswith("Step 2 is false, at ")


def test_a_false_formula_is_not_proved_by_giving_it_as_its_own_step():
    formula = r"\sum_{t=1}^n \frac{1}{t} \le 6"
    assert check(formula, steps=formula).verdict == "refuted"


def test_arguments_that_would_be_ignored_are_refused():
    with pytest.raises(TypeError, match="has its hypotheses"):
        check(Statement("a > 0"), "a > 1")
    for seconds in (0, -1, float("nan")):
        with pytest.raises(ValueError, match="above zero"):
            check("a > 0", seconds=seconds)


def test_dollars_may_stand_around_a_formula_and_its_hypotheses():
    pasted = Statement(r"\[ A^2 \succeq 0 \]", [r"$A = A^\top$"])
    assert pasted == Statement(r"A^2 \succeq 0", [r"A = A^\top"])
