"""Which singular values the pacing selects, and when it selects them all."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from rankproof import checks, claim, strategies
from rankproof.figures import Table
from rankproof.numerics.spwnn.dynamics import end_to_end
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.strategies import Case
from rankproof.theory.spwnn import selection as theory

from ._cases import EXACT_EXPONENTS, EXPONENTS, spectra


@claim(
    "spwnn.selection-order",
    title="Small singular values are penalized first, and a growing threshold brings in the large ones",
    statement=r"\sigma_l \le \sigma_i \;\Rightarrow\; r_l \le r_i \text{ and } c(r_i, \lambda) \le c(r_l, "
    r"\Lambda)",
    hypotheses=r"$M \ne 0$, $0 < p < 1$ and $0 < \lambda \le \Lambda$. The cost is "
    r"$r_i = \sigma_i^{1-p}/\|M\|_F$, and pacing is hard.",
    source="Section 3",
    origin="extension",
    expect="derived",
    mutants={"cost is the weight alone": {"power": 0}, "large values first": {"order": -1}},
)
def selection_order(power: int = 1, order: int = 1) -> Iterator[Any]:
    """The paper speaks of bringing the smaller singular values into training gradually.

    What grows is the set of values that are penalized, and it grows from the small end. The large values are
    fitted freely at first, which agrees with the paper's aim of restoring them first.
    """
    yield checks.derivation(
        theory.selection_order(power - theory.p),
        bind=lambda c: {theory.sigma: c.sigma[0], theory.p: c.p, theory.norm: 1},
        matches=lambda c: (Spwnn(float(c.p), normalized=False).slopes(c.sigma.astype(float))[0], 0),
        over=strategies.cases(sigma=spectra(exact=True), p=EXACT_EXPONENTS),
    )
    cases = strategies.cases(
        sigma=spectra().filter(lambda sigma: len(sigma) > 1),
        p=EXPONENTS,
        threshold=strategies.reals(0.05, 1),
        growth=strategies.reals(1, 1.5),
    )

    def ranks(c: Case, threshold: float) -> np.ndarray:
        """For each value, largest first: its cost, negated, and its weight. Both should rise."""
        penalty = Spwnn(c.p, threshold)
        return np.array([-penalty.costs(c.sigma), penalty.selection(c.sigma)])[:, ::order]

    yield checks.inequality(
        lambda c: ranks(c, c.threshold)[:, :-1],
        lambda c: ranks(c, c.growth * c.threshold)[:, 1:],
        over=cases,
        examples=100,
        name="Neighbouring singular values",
        sides=("−r and c of the larger", "−r and c of the smaller, at a later threshold"),
    )


@claim(
    "spwnn.pacing-inactive",
    title="At the paper's threshold, self-pacing does nothing once the largest singular value exceeds 1",
    statement=r"r_i \le \sigma_1^{-p}, \quad \sigma_1 > 1 \text{ and } \lambda \ge 1 \;\Rightarrow\; c_i = 1",
    hypotheses=r"$M \ne 0$ and $0 < p < 1$. The cost is $r_i = \sigma_i^{1-p}/\|M\|_F$, and pacing is hard.",
    source="Section 5.1, where λ starts at 1 and grows",
    origin="extension",
    expect="derived",
    mutants={"threshold of one half": {"least_threshold": Fraction(1, 2)}, "bound squared": {"power": 2}},
)
def pacing_inactive(least_threshold: Fraction | int = 1, power: int = 1) -> Iterator[Any]:
    r"""From then on SPWNN is the plain weighted penalty $\sum_i r_i$.

    The paper does not give the scale of its data. At the one that we infer from its Table 2, the targets have
    $\sigma_1$ far above 1, so pacing can act only early on, while the iterate is still tiny.
    """
    yield checks.derivation(
        theory.inactive_pacing(least_threshold, -power * theory.p),
        means=lambda c: {
            "sigma": c.sigma[0],
            "sigma_1": c.sigma[0],
            "F": math.hypot(*c.sigma),
            "p": c.p,
            "r_i": Spwnn(float(c.p)).costs(c.sigma.astype(float))[0],
        },
        bind=lambda c: {
            theory.sigma: c.sigma[-1],
            theory.top: c.sigma[0],
            theory.norm: math.hypot(*c.sigma),
            theory.p: c.p,
        },
        matches=lambda c: (
            Spwnn(float(c.p)).costs(c.sigma.astype(float))[-1],
            float(c.sigma[0]) ** -float(c.p),
        ),
        over=strategies.cases(sigma=spectra(low=1, exact=True), p=EXACT_EXPONENTS),
    )
    yield checks.inequality(
        lambda c: Spwnn(c.p).costs(c.sigma),
        lambda c: c.sigma[0] ** (-power * c.p),
        over=strategies.cases(sigma=spectra(), p=EXPONENTS),
        examples=60,
        name="The bound",
        sides=("costs", "bound"),
    )
    yield checks.equality(
        lambda c: Spwnn(c.p, float(least_threshold)).selection(c.top * c.shape / c.shape[0]),
        1.0,
        over=strategies.cases(shape=spectra(), top=strategies.scales(1.001, 100), p=EXPONENTS),
        examples=60,
        name="Every value is selected",
        sides=("weights", "one"),
    )
    yield checks.figure(_in_table_2)


def _in_table_2(rng: np.random.Generator) -> Table:
    from rankproof.numerics.spwnn.network import gaussian_layers

    seed = int(rng.integers(2**31))
    matrices = {
        f"Start, depth {n}": end_to_end(gaussian_layers((100, 100), n, 1e-3, seed)) for n in (1, 2, 5)
    }
    matrices |= {f"Target, rank {rank}": make_problem(rank, seed=seed).truth for rank in (5, 60)}
    rows: list[list[Any]] = []
    for name, matrix in matrices.items():
        sigma = np.linalg.svdvals(matrix)
        rows.append(
            [name, f"{sigma[0]:.2g}", *(int(np.sum(1 - Spwnn(p, 1).selection(sigma))) for p in (0.1, 0.5))]
        )
    header = ["Matrix", "σ₁", "Left out at p = 0.1", "Left out at p = 0.5"]
    return Table(
        "Of 100 singular values, how many λ = 1 leaves out, at the scale inferred for Table 2", header, rows
    )
