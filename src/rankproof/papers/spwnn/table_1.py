"""The four penalties with which the paper compares SPWNN."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.statements import attack, right_side
from rankproof.numerics.spwnn.named import penalty_for
from rankproof.numerics.spwnn.penalties import penalize, penalty_gradient
from rankproof.strategies import Case

from .cases import EXPONENTS
from .notation import EXPONENT, MATRIX

METHODS = ("nuclear", "schatten", "weighted", "ratio")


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
    statement=Statement(
        r"\nabla N(M) = U V^\top, \quad \nabla S(M) = S(M)^{1-p} U \Sigma^{p-1} V^\top,"
        r" \quad \nabla W(M) = U (\Sigma + \varepsilon I)^{-1} V^\top,"
        r" \quad \nabla R(M) = U (I - R(M) \Sigma / \|M\|_F) V^\top / \|M\|_F",
        [
            MATRIX,
            r"N(X) = \sum_{i=1}^r \sigma_i(X)",
            r"S(X) = (\sum_{i=1}^r \sigma_i(X)^p)^{1/p}",
            r"W(X) = \sum_{i=1}^r \sigma_i(X) / (\sigma_i + \varepsilon)",
            r"R(X) = N(X) / \|X\|_F",
            r"M = U \Sigma V^\top \text{ thin SVD}",
            r"r = \min(m, n)",
            r"\sigma_i > 0",
            EXPONENT,
            r"\varepsilon > 0",
        ],
    ),
    source="Table 1",
    origin="extension",
    expect="supported",
    mutants={
        "the opposite sign": {"= U": "= -U", "= S": "= -S", "factor": -1.0},
        "one percent too large": {"= U": "= 1.01 U", "= S": "= 1.01 S", "factor": 1.01},
    },
)
def rival_penalties(statement: Statement, factor: float = 1.0) -> Iterator[Any]:
    r"""$N$ is the nuclear norm, $S$ Schatten's quasi-norm, $W$ the weighted norm and $R$ the ratio. The
    weights $1/(\sigma_i + \varepsilon)$ are ours, and are held constant.

    The trainer pushes on each singular value by a slope that we worked out by hand. A wrong slope would
    handicap a rival and flatter SPWNN, so each is set against the formula above, and that against autograd.
    That testing is all the evidence. The claims that compare penalties rest on this one.
    """
    yield attack(statement)
    for link, method in enumerate(METHODS):
        yield from _against_the_table(method, right_side(statement, _symbols, link), factor)


def _symbols(case: Case) -> dict[str, Any]:
    u, sigma, vt = np.linalg.svd(case.matrix, full_matrices=False)
    return {"U": u, r"\sigma": sigma, "V": vt.T, "p": case.parameter, r"\varepsilon": case.parameter}


def _against_the_table(method: str, stated: Callable[[Case], Any], factor: float) -> Iterator[Any]:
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
        stated,
        wrt="matrix",
        name=f"The gradient of the {method} penalty",
        **cases,
    )
    yield checks.equality(
        lambda c: penalty_gradient(c.matrix, trained(c)),
        stated,
        name=f"The formula for the {method} penalty",
        sides=("our gradient", "the right side"),
        **cases,
    )
