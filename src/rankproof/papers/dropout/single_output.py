"""With one output, dropout is exactly a ridge penalty in the metric of the inputs."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.checks.statements import right_side
from rankproof.numerics import effective_regularization, envelope_optimum, induced_regularizer
from rankproof.strategies import Case
from rankproof.theory.dropout import single_output as theory

from .moments import loss
from .notation import INDUCED, LAMBDA, MINIMIZER, NU, of_widths

PROBLEMS = strategies.cases(
    widths=strategies.layer_widths().map(lambda widths: widths[1:-1]),
    keep=strategies.keep_rates(extreme=False),
    cov=strategies.covariances(singular=False, max_condition=100),
    cross_cov=lambda case: strategies.matrices(1, len(case.cov), low=1, high=3),
    rival=lambda case: strategies.matrices(1, len(case.cov)),
)


def nu(case: Case) -> float:
    return float(effective_regularization(case.widths, keep=case.keep))


def objective(row: np.ndarray, case: Case) -> float:
    """L + R − E[y²] at the best network that computes `row`."""
    return float(loss(row, case) + induced_regularizer(row, case.widths, case.cov, keep=case.keep).upper)


def symbols(case: Case) -> dict[str, Any]:
    values = {"M": case.rival, "C": case.cov, "C_{yx}": case.cross_cov, r"\theta": case.keep}
    return values | of_widths([len(case.cov), *case.widths, 1])


@claim(
    "dropout.single-output",
    title="With one output, dropout only rescales the least-squares solution",
    statement=Statement(
        r"\Theta(M) = \nu \operatorname{tr}(M C M^\top), \quad"
        r" \hat{W}_{k+1} \cdots \hat{W}_1 = \frac{C_{yx} C^{-1}}{1 + \nu}",
        [*INDUCED, LAMBDA, NU, *MINIMIZER, "d_{k+1} = 1"],
    ),
    origin="extension",
    uses=["dropout.lemma-3.1", "dropout.lemma-3.1.equality", "dropout.prop-3.3"],
    expect="proved",
    mutants={"twice the shrinkage": {r"1 + \nu": r"1 + 2 \nu", "shrink": lambda nu: 1 / (1 + 2 * nu)}},
)
def single_output(
    statement: Statement, shrink: Callable[[Any], Any] = lambda nu: 1 / (1 + nu)
) -> Iterator[checks.Check]:
    """A map with one row has rank one, so the convex envelope is exact at any depth."""
    yield coq(single_output)
    penalty, optimum = (right_side(statement, symbols, link) for link in (0, 1))
    yield checks.derivation(
        theory.single_output(shrink),
        bind=lambda case: {
            theory.row: case.rival,
            theory.best: optimum(case),
            theory.C: case.cov,
            theory.nu: nu(case),
        },
        matches=lambda case: objective(case.rival, case) - objective(optimum(case), case),
        over=PROBLEMS,
    )
    yield checks.equality(
        lambda case: [*optimum(case)[0], penalty(case)],
        lambda case: [
            *envelope_optimum(case.cov, case.cross_cov, nu=nu(case))[0],
            induced_regularizer(case.rival, case.widths, case.cov, keep=case.keep).upper,
        ],
        over=PROBLEMS,
        examples=50,
        name="Against the general solvers",
        sides=(
            "claimed optimum, and ν mCmᵀ at another map",
            "Lemma A.4's optimum, and R of the best network",
        ),
        scope="up to 3 hidden layers of up to 4 units",
    )
