"""A proof in words: each line is true, in the author's symbols, and the lines show the working."""

import re

import pytest

from rankproof import Statement, check
from rankproof.deciding.question import Question
from rankproof.proving.wording.links import Scope
from rankproof.proving.wording.rows import rows
from rankproof.refuting.hunt import Hunt
from rankproof.theory.classical import LIBRARY
from rankproof.theory.kernel import replay
from rankproof.theory.operators import All, AtMost, Equal
from rankproof.theory.terms import Proposition, Symbol, number, walk
from rankproof.typeset.latex import split_math, to_mathml

SMOOTH = [r"f : \mathbb{R}^n \to \mathbb{R}", "L > 0", r"f \text{ is } L\text{-smooth}"]
SAMPLES = {  # the formula, its hypotheses, and pieces of its working
    "an expansion": (
        r"\|x + y\|^2 + \|x - y\|^2 = 2 (\|x\|^2 + \|y\|^2)",
        [],
        [r"= 2 \|x\|_2^{2} + 2 \|y\|_2^{2}"],
    ),
    "entries": (
        r"\operatorname{diag}(x) y = x \odot y",
        [r"x, y \in \mathbb{R}^n"],
        [r"Let $1 \le i \le n$", "y_{i} x_{i}"],
    ),
    "rewriting": (
        r"\|X - U U^\top X\|_F^2 = \|X\|_F^2 - \|U^\top X\|_F^2",
        [r"U \in \mathbb{R}^{n \times k}", r"U^\top U = I"],
        [r"By $U^\top U = I_{k}$", r"U U^\top U U^\top"],
    ),
    "bounds in turn": (
        r"\|x + y\|^2 \le (1 + t) \|x\|^2 + (1 + 1/t) \|y\|^2",
        ["t > 0"],
        [r"\le \|x\|_2^{2} + 2 \|x\|_2 \|y\|_2 + \|y\|_2^{2}", r"(t \|x\|_2 - \|y\|_2)^{2}"],
    ),
    "a square": (r"A B^\top + B A^\top \preceq A A^\top + B B^\top", [], [r"(A - B) (A^\top - B^\top)"]),
    "multipliers": (
        r"\|\nabla f(x)\|^2 \le 2 L (f(x) - f(x^*))",
        [*SMOOTH, r"x^* \in \operatorname{argmin} f"],
        ["Use $2 L$ times", "The descent lemma"],
    ),
    "a gradient": (
        r"\nabla_X \|A X - B\|_F^2 = 2 A^\top (A X - B)",
        [],
        [r"along any $H \in \mathbb{R}^{", r"2 \langle A X - B, A H \rangle"],
    ),
    "a mean": (
        r"\mathbb{E}\|A z + c\|^2 = \|A\|_F^2 + \|c\|^2",
        [r"z \sim \mathcal{N}(0, I)"],
        [r"\mathbb{E}[z^\top A^\top A z]", r"moments of $z \sim"],
    ),
    "the gradient of a mean": (
        r"\nabla_w \mathbb{E}[(w^\top z)^2] + w = 2 S w + w",
        [r"z \sim \mathcal{N}(0, S)", r"w \in \mathbb{R}^n"],
        ["along any $h"],
    ),
    "a recurrence": (
        r"a_K \le q^K a_0",
        [r"a_{t+1} \le q a_t \text{ for all } t \ge 0", "q > 0"],
        ["The base case is $K = 0$", r"Let $1 \le k \le K$", r"By induction on $K$"],
    ),
    "a telescoping sum": (
        r"\sum_{i=1}^n \frac{1}{i (i + 1)} = \frac{n}{n + 1}",
        [],
        [r"Let $1 \le", "by induction"],
    ),
    "one of two symmetries": (
        r"\lambda_{\max}(B) \le \|B\|_2",
        [r"A, B \in \mathbb{R}^{n \times n}", r"A = A^\top", r"B = B^\top"],
        [r"$B = B^\top$"],
    ),
    "an identity beside a symmetry": (
        r"(A + B)^\top (A + B) = A^2 + A B + B^\top (A + B)",
        [r"A, B \in \mathbb{R}^{n \times n}", r"A = A^\top"],
        [r"Expand. (A + B)^\top (A + B) =", r"B^\top B"],
    ),
    "eigenvalues": (r"I + A \preceq \exp(A)", [r"A = A^\top"], ["acts on each eigenvalue"]),
}


def written(statement):
    proved = replay(statement, LIBRARY, Question(statement).proof().certificate)
    return rows(statement, proved.links, {})


def searched(statement, formula, scopes):
    """The search for a counterexample to one line, under the statement's hypotheses."""
    while isinstance(formula, All):
        formula, scopes = (
            formula.body,
            [*scopes, Scope.of_index(formula.variable, formula.first, formula.last)],
        )
    variables = [x for scope in scopes for x in scope.variables]
    bounds = [AtMost(number(0), x) for x in variables if x.whole]
    bounds += [premise for scope in scopes for premise in scope.premises]
    new = sorted({*formula.free, *variables} - set(statement.symbols), key=repr)
    line = Proposition((formula,), (*statement.hypotheses, *bounds), (*statement.symbols, *new))
    hunt = Hunt(line, 0, shrink=False)
    hunt.small()
    return hunt


@pytest.mark.parametrize(("formula", "given", "pieces"), SAMPLES.values(), ids=SAMPLES)
def test_a_proof_shows_true_lines_of_working_in_introduced_symbols(formula, given, pieces):
    statement = Statement(formula, given)
    lines = written(statement)
    text = "\n".join(f"{row.reason} {row.latex}" for row in lines)
    assert all(piece in text for piece in pieces), text
    assert not re.search("['#]", " ".join(row.latex for row in lines)), text
    introduced = {symbol.name for symbol in statement.symbols}
    for position, row in enumerate(lines, 1):
        assert all(int(earlier) < position for earlier in re.findall(r" \((\d+)\)", row.reason))
        introduced |= set(re.findall(r"Let \$.*? \\le (\S+) \\le", row.reason))
        introduced |= set(re.findall(r"along any \$(\S+) \\in", row.reason))
        assert {x.name for each in (row.formula, *row.quoted) for x in each.free} <= introduced
        for latex in (row.latex, *(piece for is_math, piece in split_math(row.reason) if is_math)):
            to_mathml(latex)
        for each in {row.formula, *row.quoted} - set(statement.hypotheses):
            hunt = searched(statement, each, row.scopes)
            assert hunt.tally.cases, statement.typeset(each)
            assert not hunt.found, statement.typeset(each)


def test_the_search_behind_that_test_breaks_a_false_line():
    statement = Statement(*SAMPLES["an expansion"][:2])
    left, right = written(statement)[0].formula.args
    assert searched(statement, Equal(left, right + right), []).found


def test_a_row_that_starts_with_its_sign_goes_on_from_the_row_before():
    statement = Statement(*SAMPLES["bounds in turn"][:2])
    lines = written(statement)
    assert [row.latex.split()[0] for row in lines[1:]] == [r"\le", "=", r"\le"]
    assert [row.formula.written[0] for row in lines[1:]] == [row.formula.written[1] for row in lines[:-1]]
    assert (lines[0].formula.written[0], lines[-1].formula.written[1]) == statement.conclusions[0].written


def test_a_random_symbol_keeps_its_name():
    statement = Statement(*SAMPLES["the gradient of a mean"][:2])
    names = {
        part.name for row in written(statement) for part in walk(row.formula) if isinstance(part, Symbol)
    }
    assert names <= {"S", "h", "n", "w", "z"}


def test_a_chosen_value_and_an_arbitrary_one_are_introduced_before_they_are_used():
    lines = written(Statement(r"\sup_{\|w\| \le b} \langle w, x \rangle = b \|x\|", ["b > 0"]))
    chosen = next(row for row in lines if r"\breve" in row.latex)
    assert chosen.reason.startswith(r"Choose $\breve{")
    arbitrary = next(row for row in lines if "w" in {symbol.name for symbol in row.formula.free})
    assert arbitrary.reason.startswith(r"Let $w \in \mathbb{R}^{n}$ with $\|w\|_2 \le b$.")


def test_a_hint_has_lines_of_its_own():
    given = [r"p_i \ge 0", r"\sum_{i=1}^n p_i = 1", r"m \in \mathbb{R}", r"\sum_{i=1}^n p_i x_i = m"]
    result = check(r"\sum_{i=1}^n p_i x_i^2 \ge m^2", given, steps=[r"\sum_{i=1}^n p_i (x_i - m)^2 \ge 0"])
    assert any("(x_{i} - m)^{2}" in step.latex for step in result.evidence.steps)
