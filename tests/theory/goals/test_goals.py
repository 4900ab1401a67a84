"""What a goal says. `make proofs` has Coq decide goals at exact cases; these tests need only Python."""

import json
import re
import shutil

import pytest

from rankproof.theory.classical import LIBRARY
from rankproof.theory.goals import Untranslatable, cases, goal, identifier, proved_in_coq, record
from rankproof.theory.goals.terms import Writer
from rankproof.theory.notation import Statement
from rankproof.theory.operators import All, AtMost
from rankproof.theory.terms import integer, number

GRAM = "A Gram matrix is positive semi-definite"


def translated(formula, *given):
    return " ".join(goal(Statement(formula, given)).text.split())


def test_a_goal_has_the_sizes_the_hypotheses_and_the_domain():
    assert translated(r"A^{-1} \succ 0", r"A \succeq 0") == (
        "forall (R : rcfType) (n : nat) (A : 'M[R]_(n, n)), forall n_from1 : ((1%N) <= n)%N, "
        r"forall h1 : (semidefinite A), forall h2 : ((\det A) != (0 : R)), (definite (invmx A))"
    )


def test_a_claim_assumes_only_its_own_domain():
    assert translated(r"\sqrt{a} \ge 0, |a| \ge 0", r"a \in \mathbb{R}") == (
        r"forall (R : rcfType) (a : R), (((0 : R) <= a) -> ((0 : R) <= (Num.sqrt a))) /\ ((0 : R) <= (`|a|))"
    )


def test_whole_numbers_are_not_subtracted_as_naturals():
    assert "((Posz j) + (- (Posz k))) <= (Posz j)" in translated("j - k \\le j", r"j, k \in \mathbb{N}")


def test_what_exists_meets_all_that_is_asked_of_it():
    text = translated(
        r"\exists u \in \mathbb{R}^n : u \in C \text{ and } \|u\|_1 = 1", r"C \subseteq \mathbb{R}^n"
    )
    assert text.endswith(r"(exists (u : 'M[R]_(n, (1%N))), (belongs u C) /\ ((one_norm u) = (1 : R)))")


def test_that_a_minimum_is_attained_is_claimed_and_not_assumed():
    assert translated(r"\min_{t > 0} t = 0") == (
        "forall (R : realType), "
        "((exists (t' : R), ((0 : R) < t') /\\ (forall (t : R), ((0 : R) < t) -> (t' <= t))) /\\ "
        "((infimum_of (fun value : R => exists (t : R), ((0 : R) < t) /\\ (value = t))) = (0 : R)))"
    )


def test_a_condition_on_an_optimum_does_not_excuse_its_existence():
    text = translated(r"1 / \sup_{t > 0} t = 5")
    assert text.index("(exists (c : R)") < text.index("!= (0 : R)) ->")
    assert "forall h1" not in text


def test_a_hypothesis_grants_its_optimum():
    text = translated(r"a \ge 0", r"a = \inf_{t > 0} t")
    assert re.search(r"forall h\d : \(exists \(c : R\)", text)


def test_a_law_takes_the_values_that_it_is_given():
    found = goal(Statement(r"\mathbb{E}[a b] = 0", [r"a, b \text{ random}"]))
    assert list(found.variables.values()) == ["(R -> R) -> R", "R -> (R -> R) -> R"]
    assert all("is_law" in fact for fact in found.sorts.values())


def test_widths_are_written_so_that_shapes_convert():
    text = translated(
        r"\operatorname{rank}(W_{k+1} \cdots W_1) \le d_k",
        r"W_j \in \mathbb{R}^{d_j \times d_{j-1}} \quad \forall j \in [k + 1]",
    )
    assert "(W : forall place : nat, 'M[R]_((d place), (d (place.-1))))" in text
    assert "forall d_sort : (forall place, 1 <= d place)%N" in text
    assert "(layers (fun j => (d j)) (fun j => (W j)) (0%N) (k.+1))" in text


def test_only_analysis_needs_the_real_numbers():
    assert not goal(Statement(r"\sqrt{a} \ge 0")).is_real
    assert goal(Statement(r"a^p \ge 0", r"a, p \in \mathbb{R}")).is_real


def test_no_variable_hides_the_field_or_a_definition():
    statement = Statement(r"R + \lambda + \nu \ge \nu'", r"R, \lambda, \nu, \nu' \in \mathbb{R}")
    assert sorted(goal(statement).variables) == ["R_", "lambda_", "nu_", "nu_'"]


@pytest.mark.parametrize(
    ("formula", "given", "cause"),
    [
        (r"\mathbb{E}[b] = t", r"b \sim \operatorname{Bernoulli}(t)", "no vector"),
        (r"\mathbb{E}[x] = \mu", r"x \sim \mathcal{N}(\mu, \Sigma)", "Normal"),
        (r"\nabla^2_x \|x\|^2 = 2I", r"x \in \mathbb{R}^n", "Hessian"),
        (r"k! \ge 1", r"k \in \mathbb{N}", "Factorial"),
    ],
)
def test_an_operator_without_a_rule_is_refused(formula, given, cause):
    with pytest.raises(Untranslatable, match=cause):
        translated(formula, given)


@pytest.mark.parametrize(
    ("formula", "given", "cause"),
    [
        (r"\min_t \mathbb{E}[\max(a - t, 0)] = 0", [r"a \text{ random}"], "endlessly many"),
        (
            r"\mathbb{E}[f(a)] > 0",
            [r"a \text{ random}", r"f(t) = \mathbb{E}[\mathbb{1}\{a = t\}]"],
            "varies with an outcome",
        ),
        (r"\sum_{S \subseteq [n]} \sup_{u \in \mathbb{R}^n} \|u_S\|^2 = 0", [], "hide"),
        (r"\nabla_X (X^{1/2})_{12} = \nabla_X (X^{1/2})_{21}", [r"X \succ 0"], "beside X"),
        (r"f'(0) = 0", [r"f(t) = \sup_{a \in \mathbb{R}} t a"], "beside t"),
        (
            r"\operatorname{rank}(W_N \cdots W_0) \le d_1",
            [r"W_j \in \mathbb{R}^{d_{j+1} \times d_j} \quad \forall j = 0, \dots, N"],
            "natural number",
        ),
    ],
)
def test_what_would_say_less_in_coq_is_refused(formula, given, cause):
    with pytest.raises(Untranslatable, match=cause):
        translated(formula, *given)


def test_a_bound_index_does_not_capture_its_limit():
    i = integer("i")
    with pytest.raises(Untranslatable, match="range of i"):
        Writer([i], {}).formula(All.over(i, number(1), i, AtMost(i, number(5))))


def test_each_theorem_has_a_name_of_its_own():
    assert identifier("Hölder's inequality for the ∞-norm") == "holders_inequality_for_the_infinity_norm"
    assert len(set(map(identifier, LIBRARY))) == len(LIBRARY)


def test_the_cases_hold_and_fail():
    failing = [example.startswith("~") for example in cases.examples()]
    assert min(failing.count(True), failing.count(False)) >= 50


def test_the_shipped_record_counts_every_proof():
    proofs = "".join(record.sources(record.FOLDER / "classical").values())
    facts = re.findall(r"^Fact (\w+)", proofs, re.MULTILINE)
    assert sorted(identifier(name) for name in LIBRARY if proved_in_coq(name)) == sorted(facts)
    assert len(facts) >= 170


@pytest.mark.parametrize(
    "edited", [Statement(r"A^\top A \succ 0"), Statement(r"k! \ge 1", r"k \in \mathbb{N}")]
)
def test_an_edited_or_a_new_theorem_is_on_trust(monkeypatch, edited):
    assert proved_in_coq(GRAM)
    monkeypatch.setattr(record, "LIBRARY", {GRAM: edited, "A new one": LIBRARY[GRAM]})
    assert not proved_in_coq(GRAM)
    assert not proved_in_coq("A new one")


@pytest.mark.parametrize(
    ("file", "text"),
    [("Definitions.v", "(* other definitions *)"), ("record.json", json.dumps({"format": 1}))],
)
def test_no_theorem_counts_once_a_definition_or_the_record_differs(tmp_path, monkeypatch, file, text):
    monkeypatch.setattr(record, "FOLDER", shutil.copytree(record.FOLDER, tmp_path / "coq"))
    (record.FOLDER / file).write_text(text)
    assert not proved_in_coq(GRAM)
