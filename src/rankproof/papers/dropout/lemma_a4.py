"""Lemma A.4: the optimum of the convex envelope problem shrinks and truncates the spectrum of the model."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, left_side
from rankproof.figures import Plot, Series
from rankproof.numerics import envelope_optimum
from rankproof.numerics.dropout.convex import RESULT_ACCURACY, convex_optimum, whitened_problem
from rankproof.numerics.dropout.envelope import dual_bound, shrink_spectrum, solve_envelope
from rankproof.strategies import Case
from rankproof.theory.dropout import lemma_a4 as theory

from .bounds import HALF, ONE, ONE_PERCENT_MORE
from .moments import cov_power, loss, model, of_model
from .notation import LOSS

DIRECTIONS = r" u_i v_i^\top C^{-1/2}"
IS_OPTIMAL = r" \in \operatorname{argmin}_{M : \operatorname{rank}(M) \le r} (L(M) + \nu \|M C^{1/2}\|_*^2)"
GIVEN = [
    r"\bar{M}, C_{yx} \in \mathbb{R}^{m \times n}",
    r"r \in \mathbb{N}, \rho \in \mathbb{N}_0",
    LOSS,
    r"\alpha(l) = \frac{\nu \sum_{j=1}^l \sigma_j}{1 + l \nu}",
    r"C \succ 0, \nu > 0",
    r"C_{yx} = \bar{M} C^{1/2}",
    r"\bar{M} = U \Sigma V^\top \text{ thin SVD}",
    r"p = \min(m, n)",
    r"\rho \le \min(r, p)",
    r"\sigma_i > \alpha(\rho) \quad \forall i = 1, \dots, \rho",
    r"\sigma_i \le \alpha(i) \quad \forall i = \rho + 1, \dots, \min(r, p)",
]


def diagonal_case(rank: int, rival: Any) -> dict[str, Any]:
    """With the singular values 2 and 1, of which as many as the rank limit allows are kept."""
    eye = np.eye(2, dtype=int)
    factors = {"U": eye, "V": eye, r"\sigma": [2, 1], "C": 4 * eye}
    return factors | {r"\nu": HALF, "r": rank, r"\rho": rank, "M": rival}


def synthetic(rng: np.random.Generator) -> Iterator[Case]:
    """Moments of whole-numbered data with correlated inputs of unequal scales."""
    for inputs, outputs, nu in [
        (2, 2, Fraction(1, 10)),
        (5, 3, Fraction(1, 20)),
        (4, 6, HALF),
        (8, 8, 3 * ONE),
    ]:
        x = np.cumsum(rng.integers(-3, 4, (40, inputs)), axis=1) * np.arange(1, inputs + 1)
        y = x @ rng.integers(-2, 3, (inputs, outputs)) + rng.integers(-20, 21, (40, outputs))
        yield Case(cov=x.T @ x, cross_cov=y.T @ x, nu=nu, rank=None)


@cache
def digits(nu: Fraction) -> Case:
    """Pixels against one-hot labels. Three of the 64 pixels are blank in every image, so C is singular."""
    from sklearn.datasets import load_digits

    x, labels = load_digits(return_X_y=True)
    return Case(cov=x.T @ x / len(x), cross_cov=np.eye(10)[labels].T @ x / len(x), nu=nu, rank=None)


def rank_limited() -> Iterator[Case]:
    """Rational problems with M̄ = diag(spectrum) · axes and C = root², each with its dual multiplier."""
    axes = np.array([[2, -2, 1], [1, 2, 2], [2, 1, -2]]) * Fraction(1, 3)
    for spectrum, nu, rank in [
        ([3 * ONE, 5 * HALF, 2 * ONE], Fraction(1, 10), 1),
        ([3 * ONE, 5 * HALF, 2 * ONE], Fraction(1, 10), 2),
        ([2 * ONE, 2 * ONE, 2 * ONE], ONE, 2),
    ]:
        multiplier = nu * sum(shrink_spectrum(spectrum, nu=nu, rank=rank))
        yield Case(spectrum=spectrum, axes=axes, roots=[1, 2, 5], nu=nu, rank=rank, multiplier=multiplier)


def claimed_optimum(statement: Statement) -> Statement:
    """An equation whose left side is the map that the statement calls optimal."""
    return statement.replace({IS_OPTIMAL: " = 0"})


def with_count(factors: dict[str, Any], nu: Any, rank: int | None = None) -> dict[str, Any]:
    """With the count ρ that the library finds. A wrong one would miss the solver's optimum too."""
    kept = shrink_spectrum(factors[r"\sigma"], nu=nu, rank=rank)
    return factors | {r"\nu": nu, r"\rho": np.count_nonzero(kept)}


def of_rational(case: Case) -> dict[str, Any]:
    eye, cov = np.eye(len(case.spectrum), dtype=int), np.diag(case.roots) ** 2
    return with_count({"U": eye, r"\sigma": case.spectrum, "V": case.axes.T, "C": cov}, case.nu, case.rank)


@claim(
    "dropout.lemma-a4",
    title="The convex optimum shrinks the model's singular values and drops the small ones",
    statement=Statement(r"\sum_{i=1}^\rho (\sigma_i - \alpha(\rho))" + DIRECTIONS + IS_OPTIMAL, GIVEN),
    source="Lemma A.4",
    expect="proved",
    symbols={
        "axes": r"$V^\top$ the right singular vectors of $\bar M$",
        "roots": "the diagonal of $C^{1/2}$",
        "rank": "$r$",
        "multiplier": "the dual multiplier",
    },
    mutants={
        "no ρ in the denominator": {r"1 + l \nu": r"1 + \nu", "coefficient": lambda nu, rho: nu / (1 + nu)},
        "a threshold 1% higher": {
            r"{\nu \sum": r"{1.01 \nu \sum",
            "coefficient": lambda nu, rho: ONE_PERCENT_MORE * nu / (1 + rho * nu),
        },
        "not mapped back by C^(−½)": {" C^{-1/2}": ""},
        "a dual bound 1% too strong": {"dual_factor": 1 / ONE_PERCENT_MORE},
    },
)
def optimum(
    statement: Statement,
    coefficient: theory.Coefficient = lambda nu, rho: nu / (1 + rho * nu),
    dual_factor: Fraction = ONE,
) -> Iterator[Any]:
    r"""$L$ is the squared error less the constant $\mathbb{E}\|y\|^2$, and $\rho$ is the largest count with
    $\sigma_\rho > \alpha(\rho)$.

    Where the rank limit splits equal singular values, this is one optimum among several.

    If $C$ is singular, as for the digits, read $C^{-1/2}$ as a pseudo-inverse. The objective then ignores
    what $M$ does to blank pixels, and both the formula and the solver's answer give them the weight zero.
    The rank limit is not convex, so there a dual bound takes the solver's place.
    """
    yield coq(optimum)
    both_kept = diagonal_case(2, np.diag([Fraction(5, 6), Fraction(1, 3)])) | {r"\nu": Fraction(1, 7)}
    yield attack(statement, at=[diagonal_case(1, np.diag([Fraction(2, 3), 0])), both_kept])

    claimed = left_side(claimed_optimum(statement), lambda case: with_count(of_model(case), case.nu))

    def on_digits(case: Case) -> np.ndarray:
        """C is singular, so the lemma is applied to the whitened data."""
        data = digits(case.nu)
        whitened = data.replace(cov=np.eye(len(data.cov)), cross_cov=model(data))
        return claimed(whitened) @ cov_power(data.cov, -0.5)

    def solved(case: Case) -> list[np.ndarray]:
        """By cvxpy without whitening, and by the library."""
        arguments = case.cov, case.cross_cov
        return [
            convex_optimum(*arguments, nu=case.nu, whiten=False),
            envelope_optimum(*arguments, nu=case.nu),
        ]

    def exact_objective(case: Case) -> Fraction:
        matrix = left_side(claimed_optimum(statement), of_rational, exact=True)(case)
        roots = np.array(case.roots)
        nuclear = abs((matrix * roots) @ case.axes.T).sum()  # of a diagonal matrix
        moments = Case(cov=np.diag(roots**2), cross_cov=np.diag(case.spectrum) @ case.axes * roots)
        return Fraction(loss(matrix, moments) + case.nu * nuclear**2)

    def size(case: Case) -> float:
        return float(np.linalg.norm(model(case), 2))

    def first_dropped(case: Case) -> dict[str, Any]:
        found = solve_envelope(case.cov, case.cross_cov, nu=case.nu)
        following = [*found.spectrum, 0.0][found.rank]
        return {
            "nu": case.nu,
            "rho": found.rank,
            "S": found.spectrum[: found.rank].sum(),
            "sigma_next": following,
        }

    def surviving(case: Case) -> dict[Any, Any]:
        found = solve_envelope(case.cov, case.cross_cov, nu=case.nu)
        return {theory.sigma: found.spectrum[: found.rank], theory.nu: case.nu}

    yield checks.derivation(
        theory.shrinkage(coefficient),
        bind=surviving,
        means=first_dropped,
        matches=lambda case: solve_envelope(case.cov, case.cross_cov, nu=case.nu).threshold,
        at=synthetic,
    )
    yield checks.optimum(
        lambda case: whitened_problem(model(case) / size(case), nu=case.nu),
        lambda case: claimed(case) @ cov_power(case.cov, 0.5) / size(case),
        at=synthetic,
        name="cvxpy on the whitened problem",
        scope="anisotropic $C$, up to 8 inputs and outputs",
    )
    yield checks.equality(
        lambda case: [claimed(case)] * 2,
        solved,
        at=synthetic,
        rtol=RESULT_ACCURACY,
        method="convex",
        name="cvxpy on the unwhitened problem",
        sides=("the lemma's map", "the solver's map, and the library's"),
        scope="anisotropic $C$, up to 8 inputs and outputs",
    )
    yield checks.equality(
        lambda case: [on_digits(case)] * 2,
        lambda case: solved(digits(case.nu)),
        at=[Case(nu=HALF)],
        rtol=RESULT_ACCURACY,
        method="convex",
        name="cvxpy on handwritten digits",
        sides=("the lemma's map", "the solver's map, and the library's"),
        scope="scikit-learn's 1,797 digits (Alpaydin and Kaynak, UCI), unwhitened; $C$ has rank 61 of 64",
    )
    yield checks.derivation(
        theory.weak_duality(dual_factor), partial="the validity of the dual bound", name="The dual bound"
    )
    yield checks.equality(
        exact_objective,
        lambda case: dual_bound(case.spectrum, case.multiplier, nu=case.nu, rank=case.rank),
        at=list(rank_limited()),
        given=lambda case: (case.axes @ case.axes.T == np.eye(len(case.axes))).all(),
        certificate=True,
        name="Dual certificates where the rank limit binds",
        sides=("objective at the lemma's map, less E‖y‖²", "dual bound"),
        scope="anisotropic $C$, with and without tied singular values",
    )
    yield checks.figure(shrunk_digits)


def shrunk_digits(rng: np.random.Generator) -> Plot:
    data = digits(HALF)
    found = {nu: solve_envelope(data.cov, data.cross_cov, nu=nu) for nu in (0.05, 0.5, 5)}
    index = list(range(1, len(data.cross_cov) + 1))
    return Plot(
        "Handwritten digits: a larger ν lowers all singular values alike, and removes the small ones",
        "index",
        "singular value",
        [
            Series("least squares", index, found[5].spectrum.tolist(), "dashed"),
            *(Series(f"ν = {nu}, rank {one.rank}", index, one.shrunk.tolist()) for nu, one in found.items()),
        ],
    )
