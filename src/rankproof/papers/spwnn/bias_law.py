"""The error that the penalty leaves in a converged run."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from rankproof import checks, claim
from rankproof.figures import Plot, Series
from rankproof.numerics.spwnn.bias_law import predicted_error
from rankproof.numerics.spwnn.majorization import minimize
from rankproof.numerics.spwnn.penalties import penalize
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.numerics.spwnn.uniqueness import uniqueness_matrix
from rankproof.strategies import Case
from rankproof.theory.spwnn import bias_law as theory

from .runs import in_step

RANK = 2
PROBLEM = make_problem(RANK, size=10, observed=0.85, seed=1)
STRENGTHS = (1e-2, 3e-3, 1e-3)
RUNS = {
    "depth 1, MM loop": (1, Spwnn(0.5)),
    "depth 2, SGD, frozen weights": (2, Spwnn(0.1, frozen=True)),
}


@claim(
    "spwnn.bias-law",
    title="The error of a converged run is set by the penalty's strength, and can be predicted",
    statement=r"z = "
    r"-\frac{\mu|\Omega|}{2}\,K^{-1}\left[U\operatorname{diag}(d)V^\top\right]_{\text{missing}} + O(\mu^2)",
    hypotheses=r"The loss is the mean over the seen entries $\Omega$ of a noiseless "
    r"$\hat M = U\Sigma V^\top$ of rank $r$. $d_i = \partial R/\partial\sigma_i$. Over the missing entries, "
    r"$K_{(a,b),(c,e)} = (I - UU^\top)_{ac}(I - VV^\top)_{be}$ is positive definite. The run has converged "
    r"to a point of rank $r$ near $\hat M$, and $z$ is its error on the missing entries.",
    source="Eq. 2 and Table 2",
    origin="extension",
    expect="supported",
    mutants={"constant 1% too large": {"share": Fraction(101, 200)}, "the other κ": {"other_kappa": True}},
)
def bias_law(share: Fraction = Fraction(1, 2), other_kappa: bool = False) -> Iterator[Any]:
    r"""The depth, the optimizer and the rate do not appear.

    So among runs that meet the hypotheses, a smaller error reflects a weaker pull $\mu d$ and not a better
    recovery.
    """

    def changes(rng: np.random.Generator) -> list[Case]:
        return [
            Case(matrix=rng.standard_normal((3, 4)), change=rng.standard_normal((3, 4)), rank=r)
            for r in (1, 2)
        ]

    def symbols(c: Case) -> dict[Any, Any]:
        u, _, vt = np.linalg.svd(c.matrix)
        return {theory.U: u[:, : c.rank], theory.V: vt[: c.rank].T, theory.hidden: c.change}

    def by_k(c: Case) -> np.ndarray:
        k = uniqueness_matrix(c.matrix, np.zeros(c.matrix.shape, dtype=bool), c.rank)
        return (k @ c.change.ravel()).reshape(c.matrix.shape)

    yield checks.derivation(
        theory.first_order(share),
        partial="the equations of first order, and not the size of the remainder",
        bind=symbols,
        matches=by_k,
        at=changes,
    )

    def predicted(run: str, mu: float) -> np.ndarray:
        penalty = RUNS[run][1]
        slopes = Spwnn(penalty.p, frozen=penalty.frozen != other_kappa).slopes(
            np.linalg.svdvals(PROBLEM.truth)[:RANK]
        )
        return float(2 * share) * predicted_error(PROBLEM.truth, PROBLEM.mask, slopes, mu=mu)

    def rule(_: np.random.Generator) -> checks.Finding:
        norm, mu = np.linalg.norm, STRENGTHS[-1]
        errors = {
            run: [norm(_error(run, m) - predicted(run, m)) / norm(_error(run, m)) for m in STRENGTHS]
            for run in RUNS
        }
        finding = in_step(STRENGTHS, errors, "strength μ")
        points = [
            Series(run, predicted(run, mu).tolist(), _error(run, mu).tolist(), "points") for run in RUNS
        ]
        ends = [min(min(series.x) for series in points), max(max(series.x) for series in points)]
        series = [*points, Series("equal", ends, ends, "dashed")]
        plot = Plot(
            f"The law predicts each missing entry's error (μ = {mu:g})", "predicted", "measured", series
        )
        return checks.Finding(finding.holds, finding.summary, [plot, *finding.figures])

    yield checks.empirical(
        rule,
        name="Converged runs",
        scope="a 10 × 10 matrix of rank 2 with 85% seen, at depths 1 and 2; the runs start at the target, "
        "and the hidden width at depth 2 is the rank",
    )


@cache
def _error(run: str, mu: float) -> np.ndarray:
    """The run's error on the missing entries. Its loss is a sum, so μ is scaled to match the mean."""
    depth, penalty = RUNS[run]
    strength = mu * PROBLEM.mask.sum()
    if depth == 1:
        matrix = minimize(PROBLEM.observed, penalty, mu=strength, start=PROBLEM.truth, tolerance=0).matrix
    else:
        matrix = _two_layers(penalty, strength)
    return (matrix - PROBLEM.truth)[PROBLEM.hidden]


def _two_layers(penalty: Spwnn, strength: float) -> np.ndarray:
    from rankproof.numerics.spwnn.literal import literal_loss
    from rankproof.numerics.spwnn.trajectories import run_optimizer

    u, sigma, vt = np.linalg.svd(PROBLEM.truth)
    root = np.sqrt(sigma[:RANK])
    return run_optimizer(
        [root[:, None] * vt[:RANK], u[:, :RANK] * root],
        lambda matrix, _: literal_loss(matrix, PROBLEM.observed) + strength * penalize(matrix, penalty),
        optimizer="sgd",
        rate=0.5 / sigma[0],  # the loss's curvature is at most 4σ₁
        momentum=0.5,
        steps=100,
    ).matrices[-1]
