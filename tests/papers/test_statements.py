"""What the report shows of a claim is what its proof and its search are about."""

from pathlib import Path

import pytest

from rankproof.checks.base import Context
from rankproof.checks.coq import CoqGoal
from rankproof.engine.loading import load
from rankproof.results import read_results

PATH = Path(__file__).parents[2] / "reports" / "results.json"
CLAIMS = {claim.about.id: claim for claim in load(None) if claim.statement}
HOLDING = [id for id, claim in CLAIMS.items() if claim.about.expected != "refuted"]


@pytest.fixture(scope="module")
def published():
    return {claim.id: claim for claim in read_results(PATH).claims}


def edits(claim):
    changed = {name: claim.changed(changes)[0] for name, changes in claim.mutants.items()}
    return {name: statement for name, statement in changed.items() if statement != claim.statement}


@pytest.mark.parametrize("id", HOLDING)
def test_an_edit_ends_a_generated_goals_proof_or_falls_to_the_search(id, published):
    claim, (own, *_) = CLAIMS[id], published[id].evidence
    goals = [check for check in claim.function(**claim.changed({})[1]) if isinstance(check, CoqGoal)]
    for goal in goals:
        assert goal.run(Context()).theorem
        for statement in edits(claim).values():
            assert not CoqGoal(claim.about, statement).run(Context()).theorem
    if not goals and not own.theorem:
        assert set(edits(claim)) <= set(own.rejects)
    assert goals or own.rejects


def test_theorem_2_6_is_not_proved_with_another_nu():
    claim = CLAIMS["dropout.thm-2.6"]
    assert not CoqGoal(claim.about, edits(claim)["another ν"]).run(Context()).theorem


def test_each_reads_back_as_it_is_shown():
    statements = [claim.statement for claim in CLAIMS.values()]
    assert [each for each in statements if type(each)(each.latex, each.given) != each] == []
