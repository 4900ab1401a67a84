"""Lemma A.1: the mean square of a product with one mask inside it."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from rankproof import checks, claim
from rankproof.checks._coq import coq
from rankproof.numerics.dropout.arguments import fraction_array
from rankproof.numerics.dropout.oracles import enumerated_energy
from rankproof.strategies import Case
from rankproof.strategies.networks import networks
from rankproof.theory.dropout import lemma_a1 as theory

from ._masks import SAMPLED, sampled_loss, second_moment

STATEMENT = (
    r"\mathbb{E}\|U \operatorname{diag}(b) V x\|^2 = \theta^2\, \mathbb{E}\|UVx\|^2"
    r" + (\theta - \theta^2) \sum_{j=1}^r \|u_j\|^2 \|C^{1/2} v_j\|^2"
)


def masked_energy(case: Case) -> Fraction:
    return enumerated_energy(case.weights, case.cov, keep=case.keep, scaled=False)


def unit_sum(U: np.ndarray, vectors: np.ndarray, cov: np.ndarray) -> Any:
    return sum((u @ u) * (v @ cov @ v) for u, v in zip(U.T, vectors, strict=True))


@claim(
    "dropout.lemma-a1",
    title="One dropout layer adds a sum over its units",
    statement=STATEMENT,
    hypotheses=r"$U$ is $d_2 \times r$ with columns $u_j$, and $V$ is $r \times d_1$ with rows $v_j$. The "
    r"entries of $b$ are Bernoulli($\theta$), independent of each other and of $x$; "
    r"$C = \mathbb{E}[xx^\top]$.",
    source="Lemma A.1",
    expect="proved",
    mutants={
        "1 − θ for θ − θ²": {"variance": lambda theta: 1 - theta},
        "C^½ dropped": {"whitened": False},
    },
)
def lemma_a1(
    variance: Callable[[Any], Any] = lambda theta: theta - theta**2, whitened: bool = True
) -> Iterator[checks.Check]:
    """A unit's mask is correlated only with itself, so the noise that dropout adds splits over the units.

    The shape of $V$ is the one that the paper's proof uses. Its statement prints the transpose.
    """
    yield coq(lemma_a1, "lemma_a1")

    def closed_form(case: Case) -> Any:
        V, U = case.weights
        moment = case.cov if whitened else np.eye(len(case.cov), dtype=int)
        plain = np.trace(U @ V @ case.cov @ V.T @ U.T)
        return case.keep**2 * plain + variance(case.keep) * unit_sum(U, V, moment)

    shallow = networks(max_hidden=1, max_width=4, exact=True)
    yield checks.derivation(
        theory.lemma_a1(variance, whitened),
        bind=lambda c: {
            theory.V: c.weights[0],
            theory.U: c.weights[1],
            theory.C: c.cov,
            theory.theta: c.keep,
        },
        matches=masked_energy,
        over=shallow,
    )
    yield checks.equality(
        masked_energy,
        closed_form,
        over=shallow,
        examples=40,
        name="Enumeration of the masks",
        sides=("average over all masks", "closed form"),
        scope="widths up to 4",
    )
    # nn.Dropout divides its mask by θ, and against zero targets the loss is the squared norm.
    yield sampled_loss(
        SAMPLED.replace(weights=SAMPLED.weights[:2], targets=0 * SAMPLED.targets),
        lambda case: closed_form(case.replace(cov=second_moment(case.inputs))) / case.keep**2,
    )


@claim(
    "dropout.lemma-a1.printed",
    title="Lemma A.1 gives V the transposed shape",
    statement=STATEMENT,
    hypotheses=r"$U$ is $d_2 \times r$ and $V$ is $d_1 \times r$, and $u_j$ and $v_j$ are their columns.",
    source="Lemma A.1",
    expect="refuted",
    kind="misprint",
    repair="dropout.lemma-a1",
    symbols={"weights": "$V, U$"},
    control={"columns": False},
)
def lemma_a1_printed(columns: bool = True) -> Iterator[checks.Check]:
    """With that shape the product exists only for a square V, and then its columns give the wrong sum. The
    paper's own proof uses the rows of V, so a transpose is missing and nothing else."""

    def printed(case: Case) -> Any:
        V, U = case.weights
        plain = np.trace(U @ V @ case.cov @ V.T @ U.T)
        return case.keep**2 * plain + (case.keep - case.keep**2) * unit_sum(
            U, V.T if columns else V, case.cov
        )

    V, U, C = map(fraction_array, ([[0, 1], [0, 0]], [[1, 0]], [[1, 0], [0, 1]]))
    yield checks.equality(
        masked_energy,
        printed,
        at=[Case(weights=[V, U], cov=C, keep=Fraction(1, 2))],
        name="Counterexample",
        sides=("average over all masks", "printed formula"),
    )
