"""Which singular values the pacing selects, and when it selects them all."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.checks.statements import left_side
from rankproof.figures import Table
from rankproof.numerics.spwnn.dynamics import end_to_end
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.strategies import Case
from rankproof.theory import Derivation

from .cases import EXPONENTS, spectra

_HARD_PACING = [
    r"M \in \mathbb{R}^{m \times n}, 0 < p < 1",
    r"r_j = \frac{\sigma_j(M)^{1-p}}{\|M\|_F}",
    r"c(t, \lambda) = \max(\operatorname{sign}(\lambda - t), 0)",
]
_ORDER = Statement(
    r"r_l \le r_i, \quad c(r_i, \lambda) \le c(r_l, \Lambda)",
    given=[
        *_HARD_PACING,
        r"i, l \in \mathbb{N}, \lambda, \Lambda \in \mathbb{R}",
        r"\sigma_l(M) \le \sigma_i(M), 0 < \lambda \le \Lambda",
    ],
)
_INACTIVE = Statement(
    r"r_i \le \sigma_1(M)^{-p}, \quad c(r_i, \lambda) = 1",
    given=[*_HARD_PACING, r"i \in \mathbb{N}, \sigma_1(M) > 1, \lambda \ge 1"],
)


@claim(
    "spwnn.selection-order",
    title="Small singular values are penalized first, and a growing threshold brings in the large ones",
    statement=_ORDER,
    source="Section 3",
    origin="extension",
    expect="proved",
    mutants={
        "cost is the weight alone": {"{1-p}": "{-p}"},
        "a threshold that shrinks": {r"\le \Lambda": r"\ge \Lambda"},
    },
)
def selection_order(statement: Statement) -> Iterator[Any]:
    r"""The paper speaks of bringing the smaller singular values into training gradually.

    Here $r_i$ is a value's cost, and the hard weight $c$ is 1 below the threshold and 0 from it on. What
    grows is the set of values that are penalized, and it grows from the small end. The large values are
    fitted freely at first, which agrees with the paper's aim of restoring them first.
    """
    yield coq(selection_order)
    yield checks.equality(
        lambda case: Spwnn(case.p).costs(case.sigma)[[-1, 0]],
        lambda case: checks.sides_of(statement, _of_largest(case) | {"l": len(case.sigma)}, link=0),
        over=strategies.cases(sigma=spectra(), p=EXPONENTS),
        examples=30,
        name="The costs in the library",
        sides=("of the least and the largest value", "$r_l$ and $r_i$"),
    )


@claim(
    "spwnn.pacing-inactive",
    title="At the paper's threshold, self-pacing does nothing once the largest singular value exceeds 1",
    statement=_INACTIVE,
    source="Section 5.1, where λ starts at 1 and grows",
    origin="extension",
    expect="proved",
    mutants={
        "threshold of one half": {r"\lambda \ge 1": r"\lambda \ge 1/2"},
        "bound squared": {"^{-p}": "^{-2p}"},
        "the weight reversed": {r"\lambda - t": r"t - \lambda"},
    },
)
def pacing_inactive(statement: Statement) -> Iterator[Any]:
    r"""From then on every hard weight $c$ is 1, and SPWNN is the plain weighted penalty $\sum_i r_i$.

    The paper does not give the scale of its data. At the one that we infer from its Table 2, the targets have
    $\sigma_1$ far above 1, so pacing can act only early on, while the iterate is still tiny.
    """
    yield coq(pacing_inactive)
    proof = Derivation(goal=statement)
    proof.holds(r"\sigma_i(M)^{1-p} \le \sigma_1(M)^{1-p}", "No cost has a larger numerator than the first.")
    proof.holds(r"\sigma_1(M)^{-p} < 1")
    yield checks.derivation(proof, name="The statement")
    yield checks.equality(
        lambda case: Spwnn(case.p, 1.0).selection(case.sigma)[0],
        left_side(statement, lambda case: _of_largest(case) | {r"\lambda": 1}),
        over=strategies.cases(sigma=spectra(), p=EXPONENTS),
        examples=30,
        name="The weights in the library",
        sides=("of the largest value", "$c(r_1, 1)$"),
    )
    yield checks.figure(_in_table_2)


def _of_largest(case: Case) -> dict[str, Any]:
    return {"M": np.diag(case.sigma), "p": case.p, "i": 1}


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
