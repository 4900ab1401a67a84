"""The gate of `make proofs`, on sources of a few lines."""

import shutil

import pytest

from rankproof.engine import compiling, proofs
from rankproof.errors import InputError
from rankproof.theory.goals import goal, record
from rankproof.theory.notation import Statement

needs_coq = pytest.mark.skipif(not shutil.which("coqc"), reason="Coq is not installed")

BASE = "Definition one := 1.\nDefinition two := one + one.\nDefinition unused := 0.\n"


def compiled(folder, source):
    (folder / "Base.v").write_text(BASE)
    (folder / "Main.v").write_text(f"From RankProof Require Import Base.\n{source}\n")
    return compiling.compile_afresh(folder, {})


@needs_coq
def test_the_record_has_the_theorem_and_just_the_definitions_that_it_uses(tmp_path):
    record = compiled(tmp_path, "Theorem fact : forall unused : nat, two = 2. Proof. reflexivity. Qed.")
    theorem = record.theorems["fact"]
    assert " ".join(theorem.statement.split()) == "fact : nat -> two = 2%N"
    assert (theorem.definitions, theorem.axioms) == (["Base.one", "Base.two"], [])
    assert record.definitions["Base.two"].startswith("two = (one + one)")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["Base.v", "Main.v"]


@needs_coq
def test_a_definition_is_recorded_however_it_is_declared(tmp_path):
    source = """
        #[global] Definition a := 1. Local Definition b := a.
        Lemma c : nat. exact b. Defined.
        Module Inner. Definition d := c. End Inner.
        Class Held := held : nat. #[global] Instance e : Held := Inner.d.
        Fixpoint f n := match n with 0 => 0 | S k => g k end with g n := match n with 0 => e | S k => f k end.
        Theorem fact : g 0 = 1. Proof. reflexivity. Qed.
    """
    record = compiled(tmp_path, source)
    used = {name.removeprefix("Main.") for name in record.theorems["fact"].definitions}
    assert used >= {"a", "b", "c", "Inner.d", "e", "g"}
    assert "a = 1" in record.listing(("fact",))


@needs_coq
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("Theorem no : False. Proof. exact I. Qed.", "Main.v"),
        ("Lemma gap : False. Admitted.\nTheorem no : False. Proof. exact gap. Qed.", "assumption.*gap"),
        ("Axiom given : False.\nExample no := given.", "assumption.*given"),
        (
            "Unset Guard Checking.\nFixpoint loop (n : nat) : False := loop n.\n"
            "Theorem no : False. Proof. exact (loop 0). Qed.",
            "assumption.*loop",
        ),
        ("From mathcomp Require Import absent.", "apt-get install"),
    ],
)
def test_what_is_not_proved_is_refused(tmp_path, source, cause):
    with pytest.raises(InputError, match=f"(?s){cause}"):
        compiled(tmp_path, source)


SCALARS = r"a, b \in \mathbb{R}"
LIBRARY = {"It's true": Statement("a = a", r"a \in \mathbb{R}"), "It is false": Statement("a = b", SCALARS)}


def proved(folder, source):
    (folder / "goals").mkdir()
    (folder / "goals" / "Meanings.v").write_text("Definition rcfType := Type.\n")
    (folder / "Main.v").write_text(f"From RankProof Require Goals.\n{source}\n")
    return compiling.compile_afresh(folder, LIBRARY).goals


@needs_coq
def test_the_record_has_the_goal_of_each_fact(tmp_path):
    goals = proved(tmp_path, "Fact its_true : Goals.its_true. Proof. intros R a. reflexivity. Qed.")
    assert goals == {"It's true": record.digest(goal(LIBRARY["It's true"]).text)}


@needs_coq
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("Fact it_is_false : True. Proof. exact I. Qed.", "expected to have type.*it_is_false"),
        (
            "Module RankProof. Module goals. Module Goals. Definition it_is_false := True. End Goals.\n"
            "End goals. End RankProof. Import RankProof.goals.\n"
            "Fact it_is_false : Goals.it_is_false. Proof. exact I. Qed.",
            "expected to have type.*it_is_false",
        ),
        (
            "Section Given. Hypothesis no : False.\n"
            "Fact it_is_false : Goals.it_is_false. Proof. destruct no. Qed. End Given.",
            "expected to have type.*it_is_false",
        ),
        ("Fact it_is_false : Goals.it_is_false. Admitted.", "assumption.*it_is_false"),
        ("(*\nFact it_is_false : Goals.it_is_false. *)", "it_is_false was not found"),
        ("Fact it_is_gone : True. Proof. exact I. Qed.", "it_is_gone, which is the name of 0"),
    ],
)
def test_a_fact_that_does_not_prove_its_goal_is_refused(tmp_path, source, cause):
    with pytest.raises(InputError, match="(?s)" + cause.replace(" ", r"\s+")):
        proved(tmp_path, source)


def test_over_the_reals_only_the_classical_axioms_pass():
    printed = "Axioms:\nboolp.propositional_extensionality\n  : forall P Q : Prop, P <-> Q -> P = Q"
    assert compiling._axioms(printed, compiling.CLASSICAL) == ["boolp.propositional_extensionality"]
    with pytest.raises(InputError, match="rests on an assumption"):
        compiling._axioms(f"{printed}\nMain.gap : False", compiling.CLASSICAL)


def test_without_coq_it_says_how_to_install_it(monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert proofs.main(["compile"]) == 2
    assert "apt-get install make coq" in capsys.readouterr().err
