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


def test_an_earlier_link_is_held_to_its_own_domain():
    evidence = Chain(Statement(r"|x| = x \le \sqrt{x}^2 - 1")).decide()
    assert evidence.detail.startswith("Link 1 of 2")


def test_a_chain_of_eigenvalues_gets_the_verdict_of_its_formula():
    formula = r"\sum_{i=1}^{k} \lambda_{n-i+1}(B) \le \operatorname{tr}(V^T B V) \le k \lambda_k(B)"
    statement = Statement(formula, [r"B \text{ symmetric}", r"V \in \mathbb{R}^{n \times k}", "V^T V = I"])
    assert Chain(statement).decide(seconds=2).detail.startswith("Link 2 of 2 fails")
