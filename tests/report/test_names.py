from dataclasses import astuple, replace

import pytest

from rankproof import Paper, claim
from rankproof.errors import InputError
from rankproof.model.evidence import Witness
from rankproof.papers import spwnn
from rankproof.report.names import inputs, notation, terms

TWO = "[[[1, 2]], [[3], [4]]]"


def named(result, shown):
    return [astuple(one) for one in inputs(result, Witness(None, None, None, "=", shown, "1", "2", "exact"))]


def test_layers_are_numbered_and_their_order_is_stated(claim_result):
    first, second, note, keep = named(claim_result("dropout.a"), {"weights": TWO, "keep": "1/2"})
    assert first == ("{W}_{1}", "", "[[1, 2]]")
    assert (second[0], second[2]) == ("{W}_{2}", "[[3], [4]]")
    assert "$W_1$ acts first" in note[1]
    assert keep == (r"\theta", "", "1/2")


def test_a_claims_symbols_go_before_its_papers(claim_result):
    result = claim_result("dropout.a", symbols={"weights": "$V, U$", "keep": "the rate $p$"})
    assert [one[:2] for one in named(result, {"weights": TWO, "keep": "1"})] == [
        ("V", ""),
        ("U", ""),
        ("", "the rate $p$"),
    ]


@pytest.mark.parametrize(
    ("name", "symbol", "words"),
    [
        ("A", "A", ""),
        ("theta", "θ", ""),
        ("x_12", "x_{12}", ""),
        (r"\hat{x}_{i}", r"\hat{x}_{i}", ""),
        ("step_size", "", "step_size"),
        ("$a$", "", r"\$a\$"),
    ],
)
def test_a_name_without_a_symbol_is_typeset_only_if_it_is_one(claim_result, name, symbol, words):
    assert named(claim_result("a"), {name: "1"}) == [(symbol, words, "1")]


def test_an_abbreviation_is_found_only_as_a_word():
    assert terms([spwnn.PAPER], r"$MM^\top$ in spwnn.lemma-1") == []
    assert dict(terms([spwnn.PAPER, None], "an MM scheme")) == {"MM": "majorization–minimization"}


def test_symbols_and_terms_must_be_text():
    with pytest.raises(InputError, match="symbols="):
        claim("a", statement="x", symbols=["x"])(lambda: None)
    with pytest.raises(InputError, match="must be text"):
        Paper("A paper", terms={"MM": 1})


def test_a_statements_own_symbols_are_typeset(claim_result):
    result = claim_result("dropout.a")
    result.about = replace(result.about, formal=True)
    assert named(result, {r"$\mathbf{w}$": "[0]"}) == [(r"\mathbf{w}", "", "[0]")]


def test_a_card_has_the_notation_that_its_symbols_need(claim_result):
    sentences = [
        r"The rate is $\theta$, and $\lambda = 1/\theta$.",
        r"The data are $x$ and $\bar M$.",
        r"The constant is $\nu = 1 + \lambda$.",
    ]
    paper = Paper("A paper", " ".join(sentences))

    def shown(statement, **about):
        return notation(claim_result("a", statement=statement, paper=paper, **about))

    assert shown(r"\operatorname{max}(M) = \nu") == f"{sentences[0]} {sentences[2]}"
    assert shown(r"\bar{M} = 0") == sentences[1]
    assert shown(r"\nu = 0", formal=True) == ""
