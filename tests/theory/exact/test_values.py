"""Values in rationals or intervals, and the search's in floating point, are held against numpy."""

import inspect

import numpy as np
import pytest
from flint import arb, ctx
from numpy.linalg import det, eigvalsh, inv, matrix_power, norm, pinv, svdvals
from scipy.linalg import expm, funm, sqrtm

from rankproof import checks
from rankproof.refuting.given import values_of
from rankproof.refuting.witnesses import floats
from rankproof.theory.exact import enclosures
from rankproof.theory.exact.cases import links
from rankproof.theory.exact.enclosures import Undefined
from rankproof.theory.notation import Statement

SHAPES = {"A": (3, 3), "S": (3, 3), "B": (3, 2), "x": (3, 1), "a": ()}
TERMS = {
    r"A B - a B": lambda A, B, a: A @ B - a * B,
    r"S^{-2} + A^3 + A^0": lambda S, A: matrix_power(inv(S), 2) + matrix_power(A, 3) + np.eye(3),
    r"(B B^\top)^\dagger B": lambda B: pinv(B.T),
    r"B \otimes A": lambda A, B: np.kron(B, A),
    r"A \odot S": lambda A, S: A * S,
    r"\langle A, S \rangle - \operatorname{tr}(A) \det(A)": lambda A, S: (A * S).sum() - A.trace() * det(A),
    r"\operatorname{vec}(B)": lambda B: B.T.ravel(),
    r"\operatorname{diag}(x) \operatorname{diag}(A)": lambda x, A: x * np.diag(A),
    r"A_{1,3} A_{:,2} + x_2 (A_{3,:})^\top": lambda A, x: A[0, 2] * A[:, 1] + x[1] * A[2],
    r"\begin{pmatrix} A & B \\ B^\top & I \end{pmatrix}": lambda A, B: np.block([[A, B], [B.T, np.eye(2)]]),
    r"\operatorname{rank}(x x^\top)": lambda x: int(x.any()),
    r"\|B\|_F": lambda B: norm(B),
    r"\|B\|_2": lambda B: norm(B, 2),
    r"\|B\|_*": lambda B: norm(B, "nuc"),
    r"\|B\|_1 + 100 \|B\|_\infty": lambda B: norm(B, 1) + 100 * norm(B, np.inf),
    r"\|x\|_4 + \|x\|_S": lambda x, S: norm(x, 4) + np.sqrt(x @ S @ x),
    r"\sigma_2(A) - \sigma_{\min}(B)": lambda A, B: svdvals(A)[1] - svdvals(B)[-1],
    r"\lambda_1(S) - 2 \lambda_{\min}(S)": lambda S: eigvalsh(S)[-1] - 2 * eigvalsh(S)[0],
    r"\exp(A)": lambda A: expm(A),
    r"\log(S) + S^{1/2}": lambda S: funm(S, np.log) + sqrtm(S),
    r"\sum_{i < j} A_{ij}": lambda A: np.triu(A, 1).sum(),
    r"\prod_i x_i + \max_i x_i - \min_i |x_i|": lambda x: x.prod() + x.max() - abs(x).min(),
    r"\sum_{i=2}^{1} a + \binom{5}{2} + 4!": lambda a: 34,
    r"\sinh(a) + \cos(a) \operatorname{relu}(a)": lambda a: np.sinh(a) + np.cos(a) * max(a, 0),
    r"\nabla_x (x^\top A x)": lambda x, A: (A + A.T) @ x,
    r"\nabla_S \log \det(S)": lambda S: inv(S).T,
}


def read(term, names, given=()):
    spaces = {name: r" \times ".join(map(str, SHAPES[name])) for name in names}
    declared = [rf"{name} \in \mathbb{{R}}" + f"^{{{size}}}" * bool(size) for name, size in spaces.items()]
    return Statement(f"{term} = 0", [*declared, *given])


def drawn(seed):
    rng = np.random.default_rng(seed)
    case = {name: rng.integers(-3, 4, shape).squeeze() for name, shape in SHAPES.items()}
    return case | {"S": case["S"] @ case["S"].T + np.eye(3, dtype=int)}


def exactly(statement, case):
    return links(statement, values_of(statement, case))[0]


@pytest.mark.parametrize("term", TERMS)
def test_a_term_has_the_value_that_numpy_gives_it(term):
    names = list(inspect.signature(TERMS[term]).parameters)
    statement = read(term, names)
    for seed in range(3):
        case = {name: drawn(seed)[name] for name in names}
        expected, value = TERMS[term](**case), floats(exactly(statement, case).sides[0]).squeeze()
        np.testing.assert_allclose(value, expected, rtol=1e-9, atol=1e-9)
        np.testing.assert_allclose(checks.sides_of(statement, case)[0], expected, rtol=1e-6, atol=1e-6)


@pytest.mark.parametrize(
    ("term", "law", "mean"),
    [
        (r"\mathbb{E}[(z^\top x)^2]", r"z \sim \mathcal{N}(x, S)", lambda x, S: x @ S @ x + (x @ x) ** 2),
        (r"\mathbb{E}[(z^\top x)^4]", r"z \sim \mathcal{N}(0, S)", lambda x, S: 3 * (x @ S @ x) ** 2),
        (
            r"\operatorname{Var}(z^\top S x)",
            r"z_i \sim \operatorname{Bernoulli}(1/4)",
            lambda x, S: 3 / 16 * norm(S @ x) ** 2,
        ),
    ],
)
def test_a_mean_has_its_closed_form(term, law, mean):
    case = {name: drawn(0)[name] for name in "xS"}
    assert floats(exactly(read(term, "xS", [law]), case).sides[0]).item() == pytest.approx(mean(**case))


@pytest.mark.parametrize(
    ("formula", "case", "holds"),
    [
        ("3 a = 0.3", {"a": 0.1}, True),
        ("a + 10^{-40} = a", {"a": 1}, False),
        (r"\exp(a) > 1 + a", {"a": 1e-30}, True),
        (r"\sin(a)^2 + \cos(a)^2 = 1", {"a": 1}, None),
        (r"A \succeq 0", {"A": [[1, 1], [1, 1]]}, True),
        (r"A \succ 0", {"A": [[1, 1], [1, 1]]}, False),
        (r"A \succeq 0", {"A": [[2, 1], [0, 2]]}, False),
    ],
)
def test_a_relation_is_decided_without_rounding_or_not_at_all(formula, case, holds):
    assert exactly(Statement(formula), case).holds is holds


@pytest.mark.parametrize(
    ("formula", "case", "cause"),
    [
        ("A^{-1} = A", {"A": [[1, 2], [2, 4]]}, "singular"),
        (r"\log(a) = 0", {"a": 0}, "logarithm"),
        (r"\sqrt{a} = 0", {"a": -1}, "root of a negative"),
        ("A^{1/2} = A", {"A": [[1, 1], [0, 1]]}, "not symmetric"),
        (r"\lambda_1(A) = 0", {"A": [[0, 1], [-1, 0]]}, "not real"),
        (r"\sigma_3(A) = 0", {"A": [[0, 1], [-1, 0]]}, "out of range"),
        (r"a > 0 \implies a = 1", {"a": 0}, "hypothesis"),
    ],
)
def test_a_case_outside_the_domain_has_no_value(formula, case, cause):
    with pytest.raises(Undefined, match=cause):
        exactly(Statement(formula), case)


@pytest.mark.parametrize("exponent", [0, 10**7, -(10**7)])
def test_eigenvalues_of_intervals_are_enclosed_at_any_scale_and_precision(exponent):
    with ctx.workprec(2 * enclosures.PRECISION):
        scale = arb(3).sqrt() * arb(2) ** exponent
        matrix = enclosures.matrix([[2 * scale, scale], [scale, 2 * scale]])
    with ctx.workprec(enclosures.PRECISION):
        values = [value / scale for value in enclosures.eigenvalues(matrix, symmetric=True)]
    assert [value.contains(true) for value, true in zip(values, (3, 1), strict=True)] == [True, True]
    assert max(value.rad() for value in values) < 1e-100
