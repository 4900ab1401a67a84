"""What the division by ‖M‖_F does and does not achieve."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, left_side, right_side
from rankproof.figures import Plot, Series
from rankproof.numerics.spwnn.penalties import penalty_gradient, spwnn_penalty
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.strategies import Case
from rankproof.theory.spwnn import exact
from rankproof.theory.spwnn import scale_free as theory

from .cases import EXACT_EXPONENTS, EXPONENTS, spectra
from .notation import COST, EXPONENT, MATRIX


def _of_diagonal(case: Case) -> dict[str, Any]:
    return {"M": np.diag(case.sigma), "p": case.p, "t": case.t}


@claim(
    "spwnn.scale-free",
    title="With frozen weights, the penalty's gradient points along that of a scale-free measure of rank",
    statement=Statement(
        r"\Phi(t M) = \Phi(M) \ge 1, \quad \nabla R(M) = \frac{\nabla \Phi(M)}{(1 - p) \|M\|_F^p}",
        [
            MATRIX,
            EXPONENT,
            "t > 0",
            r"\Phi(X) = \sum_{i=1}^{\min(m, n)} (\sigma_i(X) / \|X\|_F)^{1-p}",
            r"R(X) = \sum_{i=1}^{\min(m, n)} \sigma_i(M)^{-p} \sigma_i(X) / \|X\|_F",
        ],
    ),
    source="Section 3, on the normalization",
    origin="extension",
    uses=["spwnn.thm-1"],
    expect="proved",
    mutants={
        "factor F to the p dropped": {r" \|M\|_F^p": "", "power": 0},
        "least value 1.01": {r"\ge 1": r"\ge 1.01"},
    },
)
def scale_free(statement: Statement, power: int = 1) -> Iterator[Any]:
    r"""$\Phi$ depends on the relative sizes alone, and equals 1 just at rank one. $R$ is the penalty with
    its weights frozen at $M$, where every $c_i$ is 1.

    So the paper's intent holds for the direction in which training with frozen weights pushes, though not for
    the penalty's value or for the strength of the push.
    """
    yield coq(scale_free)
    yield attack(statement)

    def phi(sigma: np.ndarray, p: float) -> float:
        return Spwnn(p).value(sigma) * float(np.linalg.norm(sigma)) ** (power * p)

    def from_frozen(c: Case) -> np.ndarray:
        factor = (1 - c.p) * np.linalg.norm(c.matrix) ** (power * c.p)
        return factor * penalty_gradient(c.matrix, Spwnn(c.p, frozen=True))

    yield checks.derivation(
        theory.scale_free(power),
        bind=lambda c: {
            theory.sigma: c.sigma[0],
            theory.p: c.p,
            theory.squares: sum(c.sigma[1:] ** 2),
            theory.others: float(sum(c.sigma[1:].astype(float) ** float(1 - c.p))),
        },
        matches=lambda c: from_frozen(Case(matrix=np.diag(c.sigma.astype(float)), p=float(c.p)))[0, 0],
        over=strategies.cases(sigma=spectra(low=1, exact=True), p=EXACT_EXPONENTS),
    )
    cases = strategies.cases(sigma=spectra(), p=EXPONENTS, t=strategies.scales())
    yield checks.equality(
        lambda c: phi(c.t * c.sigma, c.p),
        right_side(statement, _of_diagonal, link=0),
        over=cases,
        examples=50,
        name="Scale is ignored",
        sides=("Φ(tM), from the library's penalty", "Φ(M)"),
    )
    yield checks.inequality(
        right_side(statement, _of_diagonal, link=1),
        lambda c: phi(c.sigma, c.p),
        over=cases,
        examples=50,
        name="The least value",
        sides=("one", "Φ(M)"),
    )

    def literal(c: Case) -> Any:
        import torch

        return torch.sum((torch.linalg.svdvals(c.matrix) / torch.linalg.matrix_norm(c.matrix)) ** (1 - c.p))

    yield checks.gradient(
        literal,
        from_frozen,
        wrt="matrix",
        over=strategies.cases(matrix=strategies.matrices((2, 4), (2, 4)), p=EXPONENTS),
        given=lambda c: np.linalg.svdvals(c.matrix)[-1] > 1e-2,
        examples=30,
        name="The frozen gradient",
    )


@claim(
    "spwnn.scale-free.printed",
    title="That only relative size matters is true of each value's share of the cost, but not of the cost",
    statement=Statement(
        "r_i(tM) = r_i(M)",
        [MATRIX, r"i \in \mathbb{N}", "t > 0", EXPONENT, COST],
    ),
    source="Section 3, on the normalization",
    origin="rebuilt",
    expect="refuted",
    kind="loose",
    repair="spwnn.scale-free",
    control={r"\|X\|_F": r"\sum_l \sigma_l(X)^{1-p}"},
)
def scale_free_as_printed(statement: Statement) -> Iterator[Any]:
    r"""The paper says that dividing by $\|M\|_F$ makes each direction's importance depend on relative size
    alone.

    If "importance" means the share $r_i / \sum_l r_l$ of the penalty, that is true, as it is of the
    direction in which the penalty pushes. The formula above reads it as the cost $r_i$ itself, which the
    pacing compares with $\lambda$. The weight $w_i$ is not normalized, so $r_i(tM) = t^{-p} r_i(M)$, and a
    change of units changes what is selected.
    """

    def costs(side: Callable[..., Any], c: Case) -> list[Any]:
        cost = side(statement, lambda i: _of_diagonal(c) | {"i": i}, exact=True)
        return [cost(i) for i in range(1, len(c.sigma) + 1)]

    yield checks.equality(
        partial(costs, left_side),
        partial(costs, right_side),
        at=[Case(sigma=[4, 1], p=Fraction(1, 2), t=100)],
        given=lambda c: min(c.sigma) > 0 and c.t > 0 and 0 < c.p < 1,
        name="Scale is ignored",
        sides=("costs of tM", "costs of M"),
    )


@claim(
    "spwnn.minimizer-exists",
    title="The objective can lack a global minimum",
    statement=r"\min_{M \ne 0}\; L(M) + \mu\sum_i \min(r_i, \lambda) \text{ is attained}",
    hypotheses=r"$\mu, \lambda > 0$, $0 < p < 1$, and some entry is hidden.",
    source="Eq. 2",
    origin="extension",
    expect="refuted",
    kind="boundary",
    repair="spwnn.bias-law",
    symbols={"seen": "the seen entries", "other": "the hidden entry of another completion"},
    control={"local": True},
)
def minimizer_exists(local: bool = False) -> Iterator[Any]:
    r"""The penalty vanishes as the matrix grows, so a hidden entry can lower it by running off to infinity.

    Take a $2 \times 2$ matrix with three ones seen, at $p = 1/2$. Every completion has no loss, and the
    penalty tends to 0 as the hidden entry grows. The objective is positive at each $M \ne 0$, so its infimum
    0 is never reached. The paper does not claim otherwise. It means that the method rests on local minima,
    which the bias law describes.
    """

    def rank_one(c: Case) -> Fraction:
        return Fraction(c.seen[1] * c.seen[2], c.seen[0])

    def penalty(c: Case, hidden: Fraction) -> Any:
        """The repair keeps the hidden entry within a tenth of the completion of rank one."""
        hidden = min(hidden, rank_one(c) * Fraction(11, 10)) if local else hidden
        return exact.root_penalty([c.seen[:2], [c.seen[2], hidden]])

    yield checks.inequality(
        0,
        lambda c: penalty(c, 2 * rank_one(c)) if local else exact.root_penalty_at_infinity(c.seen),
        strict=True,
        at=[Case(seen=[1, 1, 1])],
        name="The infimum is positive, as a minimum would be",
        sides=("zero", "limit of the uncapped penalty as the hidden entry grows"),
    )
    yield checks.inequality(
        lambda c: penalty(c, rank_one(c)),
        lambda c: penalty(c, c.other),
        at=[Case(seen=[1, 1, 1], other=100)],
        name="The completion of rank one has the least penalty",
        sides=("penalty at rank one", "penalty at another completion"),
        scope=r"$\lambda = 1$, which caps nothing here",
    )

    def plot(_: np.random.Generator) -> Plot:
        hidden = np.geomspace(0.1, 1000, 81).tolist()
        values = [spwnn_penalty([[1, 1], [1, x]], p=0.5, threshold=1) for x in hidden]
        title = "The completion of rank one, at 1, is only a local minimum"
        return Plot(title, "hidden entry", "penalty", [Series("p = ½", hidden, values)], log_x=True)

    yield checks.figure(plot)
