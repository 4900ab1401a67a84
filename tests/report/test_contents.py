"""The table of a paper's parts."""

from dataclasses import replace

import pytest

from rankproof import Paper, Part
from rankproof.errors import InputError
from rankproof.report.pages import render
from rankproof.results import Results, read_results

PARTS = [
    Part("Lemma 1", "A <b>bound</b> | on $x$", ["draft.a", "draft.absent"]),
    Part("Figure 1", "A picture", note="It asserts nothing."),
]


@pytest.fixture
def results(claim_result):
    claims = [claim_result(id) for id in ("draft.a", "draft.b")]
    paper = Paper("A draft", contents=PARTS)
    return Results(0, [replace(claim, about=replace(claim.about, paper=paper)) for claim in claims])


@pytest.mark.parametrize("page", ["index.html", "README.md"])
def test_each_part_has_its_claims_or_its_reason(results, page):
    table = render(results)[page].partition("What is checked, and what is not")[2]
    for words in ("Of 2 parts, 1 has a claim", "draft.a", "not checked in this run", "It asserts nothing."):
        assert words in table
    assert table.count("No claim.") == 1
    assert "<b>bound</b>" not in table


def test_the_contents_are_stored_and_covered_by_the_digest(results, tmp_path):
    path = tmp_path / "results.json"
    path.write_text(results.to_json(), encoding="utf-8")
    assert read_results(path).papers[0].contents == tuple(PARTS)
    path.write_text(results.to_json().replace("asserts nothing", "is right"), encoding="utf-8")
    edited = read_results(path)
    assert edited.digest != edited.fresh_digest()


def test_a_part_without_a_claim_needs_a_reason():
    with pytest.raises(InputError, match="why it has none"):
        Part("Table 1", "Results")
    with pytest.raises(InputError, match=r"list of rankproof\.Part"):
        Paper("A draft", contents=["Table 1"])
