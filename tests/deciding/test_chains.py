from rankproof import Statement
from rankproof.deciding.chains import Chain
from rankproof.deciding.question import Question


def test_the_first_wrong_link_is_named_though_a_later_one_fails_on_smaller_cases():
    statement = Statement(r"\|M\|_F \le \|M\|_* \le 2 \|M\|_F \le \|M\|_F")
    places = ["a:1", "a:2", "a:3"]
    assert Question(statement, places=places).decide().detail.startswith("Link 3 of 3")
    evidence = Chain(statement, places=places).decide()
    assert evidence.detail.startswith("Link 2 of 3, at a:2, fails")
    assert evidence.detail.endswith("The link before it is proved.")
    assert Question(statement).breaks(evidence.witnesses[0]) == evidence.witnesses[0]


def test_an_earlier_link_is_held_only_to_where_the_whole_chain_is_defined():
    evidence = Chain(Statement(r"|x| = x \le \sqrt{x}^2 - 1")).decide()
    assert evidence.detail.startswith("Link 2 of 2")
    assert evidence.detail.endswith("The link before it is proved.")
