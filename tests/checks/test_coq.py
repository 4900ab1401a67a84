"""A recorded proof counts only for the sources and the wording that it was made for."""

import re
import shutil
from dataclasses import replace

import pytest

from rankproof.checks import coq
from rankproof.checks.base import Context, Mismatch
from rankproof.engine.catalogue import CatalogueEntry
from rankproof.engine.execution import Examiner
from rankproof.engine.proofs import accept, proofs
from rankproof.errors import InputError
from rankproof.model.evidence import Method
from rankproof.verdicts import judge, settle

ID = "dropout.prop-3.3"


@pytest.fixture(scope="module")
def cited():
    return proofs()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(coq, "FOLDER", shutil.copytree(coq.FOLDER, tmp_path / "coq"))
    return coq.FOLDER


class Unwatched:
    def begin(self, step, seconds):
        pass


def examined(about):
    result = Examiner(Unwatched(), CatalogueEntry(about, None)).examine(seed=0)
    settle([result])
    return result


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_the_shipped_record_proves_every_claim_that_cites_it(cited):
    found = {id: check.run(Context()) for id, check in cited.items()}
    assert {id: evidence.detail for id, evidence in found.items() if not evidence.theorem} == {}
    assert len(found) >= 40
    assert sum(isinstance(check, coq.CoqGoal) for check in cited.values()) >= 32
    assert all(check.about.id == id and check.about.expected == "proved" for id, check in cited.items())


def test_each_cited_theorem_is_applied_in_an_example(cited):
    examples = "".join(text for file, text in coq.sources(coq.FOLDER).items() if "Examples" in file)
    for name in {name for check in cited.values() for name in getattr(check, "theorems", ())}:
        (example,) = re.findall(
            rf"Example {name}_example\b(.*?)(?:\nExample|\nEnd|\nLet)", examples, re.DOTALL
        )
        assert re.search(rf"\b{name}\b", example), name


def test_the_listing_has_the_theorem_and_all_definitions_behind_it(cited):
    evidence = cited["dropout.lemma-3.1.equality"].run(Context())
    theorem, definitions = evidence.listing.split("(* Definitions *)")
    assert "lemma_3_1_equality" in theorem
    for name in ("equalized", "width_product", "regularizer", "path_terms", "nuclear", "nu", "dot"):
        assert f"\n{name} =" in definitions
    assert "dropout_loss" not in definitions
    assert "_evar_" not in definitions  # the text of a proof
    assert "no axiom" in evidence.detail
    assert not evidence.trusted


def test_classical_axioms_are_listed(cited):
    evidence = cited["dropout.lemma-a2.attained"].run(Context())
    assert all(axiom in evidence.trusted[0] for axiom in coq.CLASSICAL)
    assert "no axiom" not in evidence.detail


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: edit(folder / "Definitions.v", "(1 - theta) / theta", "theta"), "make proofs"),
        (lambda folder: (folder / "More.v").write_text("Axiom no : False."), "make proofs"),
        (lambda folder: (folder / "record.json").write_text("{"), "is damaged"),
        (lambda folder: (folder / "record.json").unlink(), "record.json"),
        (lambda folder: edit(folder / "record.json", "width_product R J", "R J"), "make accept"),
        (lambda folder: edit(folder / "accepted.json", "Every map", "Some map"), "make accept"),
    ],
)
def test_after_a_change_the_claim_falls_back_and_says_why(cited, folder, damage, cause):
    damage(folder)
    result = examined(cited[ID].about)
    others = [item for item in result.evidence if item.method is not Method.COQ]
    assert result.verdict == ("proved" if any(item.theorem for item in others) else "derived")
    assert cause in result.note
    assert judge(result.evidence, has_mutants=True)[0] is result.verdict


def test_untouched_it_is_proved_even_with_windows_line_ends(cited, folder):
    for path in folder.rglob("*.v"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    result = examined(cited[ID].about)
    assert (result.verdict, result.note) == ("proved", "")


@pytest.mark.parametrize("field", ["title", "statement", "hypotheses"])
def test_a_reworded_claim_counts_again_once_it_is_accepted(cited, folder, field, capsys):
    check = coq.CoqProof(replace(cited[ID].about, **{field: "other words"}), cited[ID].theorems)
    assert check.run(Context()).lapsed
    accept({**cited, ID: check}, [ID])
    assert "other words" in capsys.readouterr().out
    assert check.run(Context()).theorem
    assert cited[ID].run(Context()).lapsed
    assert cited["dropout.thm-2.6"].run(Context()).theorem


def test_a_change_of_the_papers_notation_lapses_its_proofs(cited):
    about = cited[ID].about
    paper = replace(about.paper, notation=about.paper.notation.replace("- 1$", "+ 7$"))
    evidence = coq.CoqProof(replace(about, paper=paper), cited[ID].theorems).run(Context())
    assert evidence.lapsed
    assert "notation" in evidence.detail


def test_a_generated_goal_shows_the_statement_that_it_is_of(cited):
    check = cited["dropout.lemma-a3"]
    evidence = check.run(Context())
    assert evidence.decided == check.statement.in_full
    assert "invmx" in evidence.listing
    assert not evidence.trusted
    assert cited["spwnn.thm-2"].run(Context()).trusted


@pytest.mark.parametrize(
    ("id", "change"),
    [
        ("dropout.lemma-a3", {r"r\nu": r"\nu"}),
        ("spwnn.depth-separates", {"2 - 2": "2 + 2"}),
        ("dropout.thm-2.6", {"d_j) - 1": "d_j) + 7"}),  # in the definition of ν
        ("dropout.thm-2.6", {r"\inf_": r"\min_"}),  # which changes only what is owed
        ("dropout.thm-2.7", {r"\theta^{-k}": ""}),  # in the definition of the network
    ],
)
def test_no_approval_mends_an_edit_to_a_generated_goal(cited, folder, id, change):
    check = coq.CoqGoal(cited[id].about, cited[id].statement.replace(change))
    assert check.run(Context()).lapsed
    with pytest.raises(InputError, match=id):
        accept({**cited, id: check}, [id])


def test_another_theorem_does_not_stand_in(cited):
    assert coq.CoqProof(cited[ID].about, ("prop_2_1",)).run(Context()).lapsed
    assert "no theorem absent" in coq.CoqProof(cited[ID].about, ("absent",)).run(Context()).detail
    with pytest.raises(InputError, match="is called nothing"):
        accept(cited, ["nothing"])


def test_recheck_confirms_only_what_the_record_says(cited, folder):
    check = cited[ID]
    stored = check.run(Context())
    check.reprove(replace(stored, name=check.name, location="somewhere.py:1"))
    with pytest.raises(Mismatch, match="not what Coq's record says"):
        check.reprove(replace(stored, listing="Theorem prop_3_3 : True."))
    edit(folder / "Definitions.v", "(1 - theta) / theta", "theta")
    with pytest.raises(Mismatch, match="sources differ"):
        check.reprove(stored)
