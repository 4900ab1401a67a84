"""Lemma A.2, part 2: some network attains the induced regularizer. Its proof needs a repair, and C ≻ 0."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.closing import closes
from rankproof.checks.coq import coq
from rankproof.numerics import dropout_regularizer, sub_regularizers
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.arguments import fraction_array, symmetric_sqrt
from rankproof.strategies import Case
from rankproof.theory.dropout import lemma_a2_attained as theory

from .bounds import HALF, ONE, ONE_PERCENT_MORE, SIZES, hidden, regularizer, tight_and_slack
from .notation import FITS, INDUCED


def unit_rows(case: Case) -> list[np.ndarray]:
    """W_1 C^½, W_2, …, W_{k+1}, with the row norms of each layer moved into the next."""
    layers = [case.weights[0] @ symmetric_sqrt(case.cov), *case.weights[1:]]
    for j in range(len(layers) - 1):
        norms = np.linalg.norm(layers[j], axis=1)
        rows = np.where(norms[:, None] > 0, layers[j], 1)
        layers[j], layers[j + 1] = rows / np.linalg.norm(rows, axis=1, keepdims=True), layers[j + 1] * norms
    return layers


@claim(
    "dropout.lemma-a2.attained",
    title="Some network attains the induced regularizer",
    statement=Statement(r"\Theta(M) = \min_{W : W_{k+1} \cdots W_1 = M} R(W)", [*INDUCED, FITS]),
    source="Lemma A.2, part 2",
    uses=["dropout.recursion", "dropout.prop-2.1"],
    expect="proved",
    mutants={"a last layer 1% smaller": {"factor": ONE_PERCENT_MORE}},
)
def attained(factor: Fraction = ONE) -> Iterator[checks.Check]:
    r"""The proof here replaces the paper's compact set, Eq. 15, by one that is large enough.

    Every network can be rescaled, at the same map and the same $R$, until $W_1 C^{1/2}, W_2, \dots, W_k$ have
    unit rows. Then $\lambda^k \|W_{k+1}\|_F^2 \le R$.
    """
    yield coq(attained)

    def last_layer(case: Case) -> float:
        lam = (1 - case.keep) / case.keep
        return float(factor * lam ** len(hidden(case)) * np.sum(unit_rows(case)[-1] ** 2))

    def symbols(case: Case) -> dict[Any, Any]:
        return {
            theory.lam: (1 - case.keep) / case.keep,
            theory.k: len(hidden(case)),
            theory.last: float(np.linalg.norm(unit_rows(case)[-1])),
            theory.R: float(dropout_regularizer(unit_rows(case), keep=case.keep)),
        }

    def meanings(case: Case) -> dict[Any, Any]:
        lower_terms = sub_regularizers(case.weights, case.cov, keep=case.keep)[:-1]
        return symbols(case) | {"R_rest": float(sum(lower_terms))}

    def library(case: Case) -> tuple[float, float]:
        return sub_regularizers(case.weights, case.cov, keep=case.keep)[-1], regularizer(case)

    cases = tight_and_slack(singular=False, max_condition=100)
    yield checks.derivation(
        theory.attainment(factor), bind=symbols, means=meanings, matches=library, over=cases
    )
    yield checks.inequality(
        last_layer,
        regularizer,
        over=cases,
        examples=50,
        name="The last layer is bounded",
        sides=("λᵏ times the squared norm of the last layer, after rescaling", "R before it"),
        scope=SIZES,
    )


@claim(
    "dropout.eq-15.printed",
    title="The paper says that a best factorization lies within the limits of Eq. 15",
    statement=r"\Theta(M) = \inf \{ R : W_{k+1} \cdots W_1 = M,\ \|W_i\|_F \le \|M\|_F \}",
    hypotheses=r"$M$ has a factorization, so $\Theta(M)$ is finite.",
    source="Eq. 15, in the proof of Lemma A.2",
    expect="refuted",
    kind="gap",
    repair="dropout.lemma-a2.attained",
    control={"rescaled": True},
)
def eq_15_printed(rescaled: bool = False) -> Iterator[checks.Check]:
    r"""We read the limit $\|W_i\|_F \le \|M\|_F$ as printed, for every layer.

    Such layers have a product of norm at most $\|M\|_F^{k+1}$, which falls short of $M$ when
    $0 < \|M\|_F < 1$. The set is then empty. The lemma itself stands, with another compact set.
    """

    def largest(case: Case) -> Any:
        """The repair gives unit rows to all layers but the last."""
        limits = [*[1 if rescaled else abs(case.matrix)] * len(case.widths), abs(case.matrix)]
        return network_map([fraction_array([[limit]]) for limit in limits]).item()

    proof = theory.bounded_factors()
    yield checks.derivation(proof, partial="the largest product within the limits")
    yield checks.inequality(
        lambda case: abs(case.matrix),
        largest,
        at=[Case(matrix=HALF, widths=[1])],
        given=lambda case: case.widths == [1] and closes(proof),
        name="The set holds a factorization",
        sides=("the map to be reached", "the largest product within the limits"),
    )


@claim(
    "dropout.lemma-a2.singular",
    title="With a singular second moment, no network need attain the induced regularizer",
    statement=r"\Theta(M) = \min \{ R(W_1, \dots, W_{k+1}) : W_{k+1} \cdots W_1 = M \}",
    hypotheses=r"$C \succeq 0$ may be singular, and $\operatorname{rank} M \le \min_j d_j$.",
    source="Lemma A.2, part 2, without an invertible C",
    origin="extension",
    uses=["dropout.prop-2.1"],
    expect="refuted",
    kind="boundary",
    repair="dropout.lemma-a2.attained",
    control={"on_inputs": True},
)
def singular(on_inputs: bool = False) -> Iterator[checks.Check]:
    r"""This is no error of the paper, which uses $C^{-1/2}$ elsewhere. It shows that $C \succ 0$ is needed.

    For $M = I_2$ and $C = \operatorname{diag}(1, 0)$, networks come arbitrarily near to $R = 1/2$. Every
    network that reaches it, and agrees with $M$ on the inputs that occur, has a silent second output. So it
    does not compute $M$. The counterexample shows one of them.
    """
    proof = theory.unattained_infimum()
    eye, cov = fraction_array(np.eye(2)), fraction_array(np.diag([1, 0]))
    limit = [fraction_array([[HALF, 0], [HALF, 0]]), fraction_array([[1, 1], [0, 0]])]

    def at_the_infimum(case: Case) -> bool:
        return (
            [layer.shape for layer in case.weights] == [(2, 2)] * 2
            and np.array_equal(case.cov, cov)
            and case.keep == HALF
            and np.array_equal(network_map(case.weights) @ cov, cov)
            and regularizer(case) == HALF
            and closes(proof)
        )

    yield checks.derivation(proof, partial="the infimum at the counterexample")
    yield checks.equality(
        lambda case: network_map(case.weights) @ (case.cov if on_inputs else eye),
        lambda case: case.cov if on_inputs else eye,
        at=[Case(weights=limit, cov=cov, keep=HALF)],
        given=at_the_infimum,
        name="A network at the infimum computes M",
        sides=("its map", "M"),
    )
