"""The four penalties with which the paper compares SPWNN."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rankproof import checks, claim, strategies
from rankproof.numerics.spwnn.named import penalty_for
from rankproof.numerics.spwnn.penalties import penalize, penalty_gradient
from rankproof.strategies import Case

from .cases import EXPONENTS


def _printed(method: str, sigma: Any, parameter: float) -> Any:
    """Table 1, on a tensor of singular values."""
    match method:
        case "nuclear":
            return sigma.sum()
        case "schatten":
            return (sigma**parameter).sum() ** (1 / parameter)
        case "weighted":
            return (sigma / (sigma.detach() + parameter)).sum()
    return sigma.sum() / sigma.square().sum().sqrt()


@claim(
    "spwnn.table-1",
    title="Our experiments train the rival penalties as Table 1 defines them",
    statement=r"\nabla R(M) = U \operatorname{diag}\left(\frac{\partial R}{\partial \sigma_i}\right) "
    r"V^\top, \quad R \in \left\{\sum_i \sigma_i,\ \Big(\sum_i \sigma_i^p\Big)^{1/p},\ "
    r"\sum_i w_i \sigma_i,\ \sum_i \frac{\sigma_i}{\|M\|_F}\right\}",
    hypotheses=r"$M = U \operatorname{diag}(\sigma) V^\top$ has full rank, and $0 < p < 1$. The weights "
    r"$w_i = 1/(\sigma_i + \varepsilon)$ are ours, and are held constant.",
    source="Table 1",
    origin="extension",
    expect="supported",
    mutants={"the opposite sign": {"factor": -1.0}, "one percent too large": {"factor": 1.01}},
)
def rival_penalties(factor: float = 1.0) -> Iterator[Any]:
    """The trainer pushes on each singular value by a slope that we worked out by hand.

    A wrong slope would handicap a rival and flatter SPWNN, so each is set against autograd on the printed
    formula. That comparison is all the evidence. The claims that compare penalties rest on this one.
    """
    for method in ("nuclear", "schatten", "weighted", "ratio"):
        yield from _against_the_table(method, factor)


def _against_the_table(method: str, factor: float) -> Iterator[Any]:
    def printed(c: Case) -> Any:
        import torch

        return _printed(method, torch.linalg.svdvals(torch.as_tensor(c.matrix)), c.parameter)

    def trained(c: Case) -> Any:
        return penalty_for(method, c.parameter if method in ("schatten", "weighted") else None)

    cases: Any = {
        "over": strategies.cases(matrix=strategies.matrices((2, 4), (2, 4)), parameter=EXPONENTS),
        "given": lambda c: np.linalg.svdvals(c.matrix)[-1] > 1e-2,
        "examples": 20,
    }
    yield checks.equality(
        lambda c: factor * penalize(c.matrix, trained(c)),
        lambda c: float(printed(c)),
        name=f"The value of the {method} penalty",
        sides=("ours", "Table 1"),
        **cases,
    )
    yield checks.gradient(
        printed,
        lambda c: factor * penalty_gradient(c.matrix, trained(c)),
        wrt="matrix",
        name=f"The gradient of the {method} penalty",
        **cases,
    )
