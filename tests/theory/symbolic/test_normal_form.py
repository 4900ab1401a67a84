"""The normal form is trusted code, so it is held against numpy.einsum on true and false identities."""

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from rankproof.theory import (
    Diag,
    GaussianMask,
    Inner,
    Mask,
    Orthonormal,
    Sample,
    SquaredNorm,
    Symmetric,
    Unsupported,
    entry,
    evaluate,
    expectation,
    matrix_of,
    total,
)
from rankproof.theory.symbolic.normal_form import normal_form
from rankproof.theory.symbolic.prover import prove_equal

n, m = sp.symbols("n m", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True)
theta = sp.Symbol("theta", positive=True)
A, B, S, Q = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n), Symmetric("S", n), Orthonormal("Q", n, n)
b, u = Mask("b", n, theta), sp.IndexedBase("u")
INDICES = {name: sp.Symbol(name, integer=True) for name in "wxyz"}

factors = st.tuples(st.sampled_from("ABSQQIbb"), st.sampled_from("wxyz"), st.sampled_from("wxyz"))
products = st.lists(factors, min_size=1, max_size=4)


def symbolic(product):
    make = {"I": sp.KroneckerDelta, "b": lambda row, _: b[row]}
    make |= {str(M): lambda row, column, M=M: M[row, column] for M in (A, B, S, Q)}
    body = sp.Mul(*(make[name](INDICES[row], INDICES[column]) for name, row, column in product))
    return expectation(total(body, *((index, n) for index in INDICES.values())))


def arrays(size):
    rng = np.random.default_rng(size)
    square = rng.integers(-9, 10, (3, size, size))
    turn = np.array([[3, -4, 0], [4, 3, 0], [0, 0, 5]], dtype=object) * sp.Rational(1, 5)
    rotation = turn @ turn[::-1, ::-1] if size == 3 else turn[:2, :2]
    return {A: square[0], B: square[1], S: square[2] + square[2].T, Q: rotation, theta: sp.Rational(1, 3)}


def by_einsum(product, size):
    named = {str(symbol): np.asarray(value, dtype=float) for symbol, value in arrays(size).items()}
    spec = ",".join([row if name == "b" else row + column for name, row, column in product] + list(INDICES))
    mean = 0.0
    for mask in np.ndindex(*[2] * size):
        named |= {"I": np.eye(size), "b": np.array(mask, dtype=float)}
        operands = [named[name] for name, _, _ in product] + [np.ones(size)] * len(INDICES)
        mean += np.einsum(f"{spec}->", *operands) * 2 ** (size - sum(mask)) / 3**size
    return mean


@given(products, st.sampled_from([2, 3]))
def test_the_normal_form_keeps_the_value(product, size):
    value = evaluate(normal_form(symbolic(product)), arrays(size))
    assert float(value) == pytest.approx(by_einsum(product, size), rel=1e-9, abs=1e-8)


@given(products, st.permutations("wxyz"))
def test_renamed_indices_are_proved_equal(product, order):
    names = dict(zip("wxyz", order, strict=True))
    renamed = [(name, names[row], names[column]) for name, row, column in reversed(product)]
    assert prove_equal(symbolic(product), symbolic(renamed))


@settings(max_examples=60)
@given(products, factors)
def test_a_changed_factor_is_proved_equal_only_if_einsum_agrees(product, other):
    changed = [(product[0][0], *other[1:]), *product[1:]]
    agree = all(np.isclose(by_einsum(product, size), by_einsum(changed, size)) for size in (2, 3))
    assert agree or prove_equal(symbolic(product), symbolic(changed)) is None


ones, thin = sp.OneMatrix(n, n), Orthonormal("U", n, m)
TRUE = {
    "cyclic trace": (sp.Trace(A * B * S), sp.Trace(S * A * B)),
    "symmetric": (Inner(S, A), Inner(S, A.T)),
    "all ones": (sp.MatMul(ones, ones), n * ones),
    "orthonormal columns": (sp.MatMul(thin.T, thin), sp.Identity(m)),
    "mask sandwich": (expectation(Diag(b) * A * Diag(b)), theta**2 * A + (theta - theta**2) * Diag(A)),
    "third moment": (expectation(b[0] ** 3), theta),
    "gaussian": (expectation(GaussianMask("g", n, theta)[0] ** 4), 1 + 6 * theta + 3 * theta**2),
    "second moment": (expectation(SquaredNorm(A * Sample("x", n, S))), sp.Trace(A * S * A.T)),
    "shadowed index": (total(u[i] * total(u[i], (i, n)), (i, n)), total(u[j], (j, n)) ** 2),
    "under a root": (sp.sqrt(SquaredNorm(Q * A)), sp.sqrt(sp.Trace(A.T * A))),
    "entrywise": (matrix_of(n, n, lambda r, c: entry(A, r, c) ** 2), sp.HadamardProduct(A, A)),
}
FALSE = {
    "commuting": (A * B, B * A),
    "thin rows": (sp.MatMul(thin, thin.T), sp.Identity(n)),
    "delta across sizes": (total(sp.KroneckerDelta(i, j), (i, n), (j, m)), n),
    "delta at a free index": (total(sp.KroneckerDelta(i, j) * u[i], (i, n)), u[j]),
    "shifted range": (sp.Sum(u[i], (i, 1, n)), total(u[i], (i, n))),
    "triangle": (sp.Sum(u[i, j], (j, 0, i), (i, 0, n)), sp.Sum(u[j, i], (j, 0, i), (i, 0, n))),
    "captured index": (
        total(sp.sqrt(total(u[i, j], (j, n))), (i, n)),
        total(sp.sqrt(total(u[j, i], (j, n))), (i, n)),
    ),
    "mean of a square": (expectation(SquaredNorm(b)), SquaredNorm(expectation(b))),
    "one mask of two": (expectation(Inner(b, Mask("c", n, theta)), b), n * theta**2),
    "derivative of a sum": (sp.Derivative(SquaredNorm(theta * A), theta), sp.S.Zero),
    "shapes": (sp.ZeroMatrix(n, m), sp.ZeroMatrix(m, n)),
}


@pytest.mark.parametrize("name", TRUE)
def test_true_identities_close(name):
    assert prove_equal(*TRUE[name])


@pytest.mark.parametrize("name", FALSE)
def test_false_identities_stay_open(name):
    assert prove_equal(*FALSE[name]) is None


@pytest.mark.parametrize("inside", [sp.sqrt(SquaredNorm(b)), Sample("x", n, S)[0] ** 4])
def test_an_expectation_beyond_the_known_moments_is_refused(inside):
    with pytest.raises(Unsupported):
        normal_form(expectation(inside))
