import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankproof import Statement
from rankproof.refuting.edits import KINDS, edits, in_words
from rankproof.refuting.rereading import Rereader


def edited(formula, given=(), **options):
    return [edit.applied(formula) for edit in edits(formula, given, **options)]


CASES = [
    ("sign", "c = a - b", "c = a + b"),
    ("sign", "c = (a - b) d", "c = (b - a) d"),
    ("sign", "c = a -- b", "c = a - b"),
    ("sign", "‖x‖² = a − b", "‖x‖² = a + b"),
    ("transpose", r"X^{\mathsf T} y = X w", r"X^{\mathsf T} y = X^{\mathsf T} w"),
    ("transpose", "Z'Z b = Z y", "Z'Z b = Z' y"),
    ("transpose", r"B = A^{-1}", r"B = A^{-\top}"),
    ("transpose", r"c = x^* y", r"c = (x^*)^\top y"),
    ("power", r"c = \left\| x_i \right\|", r"c = \left\| x_i \right\|^2"),
    ("power", r"c = \sqrt{a + b}", r"c = (a + b)^2"),
    ("power", r"c = \frac{a}{s^2} + \frac{b}{s^2}", r"c = \frac{a}{s} + \frac{b}{s}"),
    ("inverse", "C = A + B", "C = A^{-1} + B^{-1}"),
    ("inverse", r"c = \dfrac{a}{b}", r"c = \dfrac{b}{a}"),
    ("coefficient", r"c = \tfrac14 a", r"c = \tfrac12 a"),
    ("coefficient", "c = a + b", "c = 2 (a + b)"),
    ("factor", "A B = B B", "A B = B A B"),
    ("factor", r"c = n \log(a)", r"c = \log(n a)"),
    ("term", "(a + b)^2 = a^2 + b^2", "(a + b)^2 = a^2 + b^2 + 2 a b"),
    ("function", r"c = \ln \ln a", r"c = \ln a"),
    ("function", r"\sum_i a_i = c b_i", r"\sum_i a_i = c \sum_i b_i"),
    ("function", r"c = \lambda_{\max}(A)", r"c = \lambda_{\min}(A)"),
    ("index", "x_t = y_t", "x_t = y_{t+1}"),
    ("index", "A_{ij} = B_{ij}", "A_{ij} = B_{ji}"),
    ("offset", r"c = \frac{a}{n}", r"c = \frac{a}{n-1}"),
    ("offset", "c = p q", "c = p (1 - q)"),
    ("symbol", "c = a^k b^l", "c = a^l b^k"),
    ("symbol", r"\bar{u} = \alpha u", r"\bar{u} = \alpha \bar{u}"),
    ("order", r"C = \bm{A} \bm{B}", r"C = \bm{B} \bm{A}"),
    ("brackets", "c = 2 a + b", "c = 2 (a + b)"),
    ("operation", r"c = \log(a + b)", r"c = \log(a b)"),
    ("direction", r"A \preceq B", r"A \succeq B"),
]


@pytest.mark.parametrize(("kind", "wrong", "right"), CASES)
def test_an_edit_keeps_the_rest_as_it_was_written(kind, wrong, right):
    assert right in edited(wrong, kinds=[kind])


def test_every_kind_has_a_case():
    assert {kind for kind, _, _ in CASES} == set(KINDS)


@pytest.mark.parametrize(
    ("formula", "kept"),
    [
        (r"a - 1 > 0 \implies a = -b", r"a - 1 > 0 \implies "),
        (r"a = -b \quad \forall a - 1 > 0", r" \quad \forall a - 1 > 0"),
        (r"a = -b \text{ for } a - 1 > 0", r" \text{ for } a - 1 > 0"),
    ],
)
def test_hypotheses_are_not_edited_and_an_equation_stays_one(formula, kept):
    found = edited(formula)
    assert found
    assert all(kept in each and "=" in each for each in found)


def test_the_caller_chooses_the_sides_and_the_least_prior():
    found = edits("a + b = c + d", sides=[0], least=0.3)
    assert {edit.sides for edit in found} == {frozenset([0])}
    priors = [edit.prior for edit in found]
    assert priors == sorted(priors, reverse=True)
    assert priors[-1] >= 0.3


def test_one_bound_of_a_chain_is_not_turned_against_the_others():
    assert not edits(r"a \le b \le c", kinds=["direction"])
    assert edited(r"a = b \le c", kinds=["direction"]) == [r"a = b \ge c"]


def test_a_change_is_told_by_a_piece_that_stands_only_once():
    formula = r"\frac{a}{4} = \frac{b}{4}"
    edit = next(each for each in edits(formula) if each.applied(formula) == r"\frac{a}{4} = \frac{b}{2}")
    assert in_words(edit.changes, formula) == r"Write $\frac{b}{2}$ for $\frac{b}{4}$."


PIECES = [
    r"\frac",
    r"\sqrt",
    r"{",
    r"}",
    r"(",
    r")",
    r"[",
    r"|",
    r"\|",
    r"\left(",
    r"\right|",
    r"^",
    r"_",
    r"'",
    r"x",
    r"A",
    r"2",
    r".",
    r"\le",
    r",",
    r"+",
    r"-",
    r"\sum",
    r"\bar",
    r"\end{a}",
    r"&",
    r"/",
    r"²",
    r"√",
    r"\ln",
    r"%",
]


@given(st.lists(st.sampled_from(PIECES), max_size=9))
def test_any_text_is_taken_and_each_change_lies_in_it(pieces):
    formula = "a = b " + " ".join(pieces)
    found = edits(formula, least=0.1)
    assert found
    assert all(0 <= start <= end <= len(formula) for edit in found for start, end, _ in edit.changes)


@pytest.mark.parametrize(
    ("formula", "given"),
    [
        (r"(I - A B)^\top x = x - A^\top B x", [r"A, B \in \mathbb{R}^{n \times n}", r"x \in \mathbb{R}^n"]),
        (r"\sum_{i=1}^n (x_i - c)^2 \le \|x\|^2 - n c", [r"x \in \mathbb{R}^n"]),
        (
            r"\nabla f(y) = 2 A y - b",
            [r"A \in \mathbb{S}^n", r"f(u) = u^\top A u + b^\top u", r"y \in \mathbb{R}^n"],
        ),
        (r"\mathbb{E}[a z^2] = a + s", [r"z \sim \mathcal{N}(0, s)"]),
    ],
)
def test_rereading_gives_the_terms_of_a_full_reading(formula, given):
    statement = Statement(formula, given)
    reader = Rereader(statement, formula, given)
    assert reader.agrees()
    same = [
        reader.links(edit.changes) == Statement(edit.applied(formula), given).conclusions
        for edit in edits(formula, given, kinds=["sign", "coefficient"], shape_of=reader.shape_of)[:15]
        if reader.links(edit.changes)
    ]
    assert len(same) >= 10
    assert all(same)
