import pytest

from rankproof.theory.notation import Statement, latex
from rankproof.theory.operators import Pow
from rankproof.theory.terms import Unreadable, size_term


def shapes(statement):
    sizes = {name for symbol in statement.symbols for size in symbol.shape for name in size.names}
    return " ".join(
        f"{s.name}:" + ("whole" if s.whole else "×".join(latex(size_term(n)) for n in s.shape))
        for s in sorted(statement.symbols, key=lambda s: s.name)
        if s.name not in sizes
    )


@pytest.mark.parametrize(
    ("formula", "given", "expected"),
    [
        (r"\|AB\|_F \ge 0", [], "A:m×n B:n×p"),
        (r"\operatorname{tr}(AB) = 0", [], "A:m×n B:n×m"),
        ("AB = BA", [], "A:n×n B:n×n"),
        (r"\det(A) = t", [], "A:n×n t:1×1"),
        (r"x^\top A y = a", [], "A:m×n a:1×1 x:m×1 y:n×1"),
        (r"x^2 \ge 0", [], "x:1×1"),
        (r"a^k \ge 0", [], "a:1×1 k:whole"),
        ("Ax = y", [r"A \in \mathbb{R}^{3 \times 2}"], "A:3×2 x:2×1 y:3×1"),
        ("Ax = y", [r"A \text{ symmetric}"], "A:n×n x:n×1 y:n×1"),
        (r"\|A \otimes B\|_F \ge 0", [], "A:m×n B:p×q"),
        (r"\sum_{i=1}^d x_i = 0", [], "x:d×1"),
    ],
)
def test_the_most_general_shapes_are_inferred(formula, given, expected):
    assert shapes(Statement(formula, given)) == expected


@pytest.mark.parametrize(
    ("short", "long"),
    [
        (r"A \text{ symmetric}", r"A = A^\top"),
        (r"A \text{ positive definite}", r"A \succ 0"),
        (r"A \text{ positive semi-definite}", r"A \succeq 0"),
        (r"A \in \mathbb{S}^n_{++}", r"A \succ 0"),
        (r"t \in (0, 1]", r"0 < t \le 1"),
    ],
)
def test_a_hypothesis_in_words_is_its_formula(short, long):
    formula = r"\operatorname{tr}(A) \le t"
    assert Statement(formula, short) == Statement(formula, long) != Statement(formula)


def test_what_stands_before_an_implication_is_a_hypothesis():
    assert Statement(r"a > 1 \implies a^2 > a") == Statement("a^2 > a", "a > 1")


@pytest.mark.parametrize(
    ("formula", "given", "remedy"),
    [
        (r"\|A\| \ge 0", [], "Write _2 or _F"),
        ("a/bc = 1", [], r"Use \frac"),
        (r"\|x\|_2 \le n \|y\|_2", [], "Declare the shapes"),
        ("A' A = A A'", [], r"^\top"),
        ("f(a) = a", [], "Define it"),
        (r"\Delta x = 0", [], "Rename it"),
        ("f(x) = 0", [r"f(x) = \|r\|^2", "r = Ax - y"], "Write it out"),
        ("a^{2^k} > 0", [], "name a whole exponent"),
    ],
)
def test_two_readings_are_refused_with_the_words_that_settle_them(formula, given, remedy):
    with pytest.raises(Unreadable, match="two readings") as error:
        Statement(formula, given)
    assert remedy in str(error.value)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("AA = A", "cannot be multiplied.*A is 2 × 3"),
        (r"A + A^\top = 0", "one shape.*2 × 3.*3 × 2"),
        (r"\det(A) = 0", "square matrix.*A is 2 × 3"),
        (r"A^{-1} = 0", "square matrix"),
        (r"A \succeq 0", "square matrix"),
        (r"\begin{pmatrix} A & A^\top \end{pmatrix} = 0", "blocks do not fit"),
    ],
)
def test_shapes_that_do_not_conform_are_named(formula, cause):
    with pytest.raises(Unreadable, match=f"shapes do not conform.*{cause}"):
        Statement(formula, r"A \in \mathbb{R}^{2 \times 3}")


LIMITS = {
    "characters": (lambda k: ("a = a".ljust(k - 1) + "b", []), 4000, "4001 characters.*limit is 4000"),
    "brackets": (lambda k: ("(" * k + "a" + ")" * k + " = a", []), 30, "more than 30 levels"),
    "hypotheses": (lambda k: ("a = a", [f"a > {j}" for j in range(k)]), 40, "41 hypotheses.*limit is 40"),
    "symbols": (lambda k: ("+".join(f"a_{{{j}}}" for j in range(k)) + "= 0", []), 40, "more than 40 symbols"),
    "size": (lambda k: ("x = x", [rf"x \in \mathbb{{R}}^{{{k}}}"]), 64, "size above 64"),
    "exponent": (lambda k: (f"a^{{{k}}} = 1", []), 1000, "exponent is above 1000"),
}


@pytest.mark.parametrize(("written", "limit", "cause"), LIMITS.values(), ids=LIMITS)
def test_a_limit_is_where_the_reference_says(written, limit, cause):
    Statement(*written(limit))
    with pytest.raises(Unreadable, match=cause):
        Statement(*written(limit + 1))


@pytest.mark.parametrize(
    ("formula", "given", "cause"),
    [
        ("f(f(f(f(f(f(a)))))) = 0", ["f(t) = t + t + t + t + t"], "more than 3000 operations"),
        ("a " * 130 + "= 0", [], "more than 120 operations deep"),
        ("", [], "empty|relation"),
        ("a + b", [], "relation"),
        ("(a = b", [], "do not pair up"),
        (r"\oint a = 0", [], "oint"),
        (r"\operatorname{lse}(x) = 0", [], "lse"),
        (r"\mathbb{E}[x] = 0", [r"x \sim \mathcal{N}(0, I)", r"x \sim \mathcal{N}(y, I)"], "two laws"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_is_outside_the_language_names_its_cause(formula, given, cause):
    with pytest.raises(Unreadable, match=cause):
        Statement(formula, given)


def test_a_piece_is_replaced_in_the_formula_or_else_in_the_hypotheses():
    statement = Statement("2 a > a", ["a > 2", "a < 5"])
    assert statement.replace({"2": "3", "5": "7"}) == Statement("3 a > a", ["a > 2", "a < 7"])
    with pytest.raises(Unreadable, match="“b” is not in the statement"):
        statement.replace({"b": "c"})


def test_a_note_says_where_a_power_is_taken():
    assert Statement(r"a^p \ge 0").notes == (r"The power $a^{p}$ is taken where $a \ge 0$.",)
    assert Statement(r"a^p \ge 0", r"a \ge 0").notes == ()


def test_kronecker_products_that_meet_fit_factor_by_factor():
    given = [r"A, B \in \mathbb{R}^{n \times n}"]
    for formula in (r"(A \otimes I)(I \otimes B) = 0", r"A \otimes I + I \otimes B = 0"):
        assert Statement(formula, given) == Statement(formula.replace("I", "I_n"), given)


@pytest.mark.parametrize(
    ("formula", "given"),
    [(r"\det(I \otimes A) = \det(A \otimes I)", []), ("AI = A", [r"I \in \mathbb{R}^{n \times n}"])],
)
def test_an_identity_that_has_two_readings_is_refused(formula, given):
    with pytest.raises(Unreadable, match=r"two readings.*I_n"):
        Statement(formula, given)


def test_a_number_named_lambda_leaves_eigenvalues_readable():
    statement = Statement(r"\lambda_{\min}(A^\top A + \lambda I) \ge \lambda")
    assert Statement(statement.latex, statement.given) == statement


def test_an_odd_norm_has_one_reading():
    assert Statement(r"\|x\|_3 \le \|x\|_2").conclusions[0].args[0].op is Pow


@pytest.mark.parametrize(
    ("formula", "given"),
    [
        ("f(n) > 0", ["f(n) = n f(n - 1)"]),
        ("f(x) > 0", ["f(x) = g(x)", "g(x) = 2 f(x)"]),
        ("x_3 > 0", ["x_i = x_{i-1} + 1"]),
    ],
)
def test_a_recursive_definition_is_refused_as_such(formula, given):
    with pytest.raises(Unreadable, match="is defined in terms of itself"):
        Statement(formula, given)
