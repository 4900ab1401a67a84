"""A recursion for the regularizer, and its extension to the networks that people train."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
import torch

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, right_side
from rankproof.numerics import dropout_regularizer, expected_dropout_loss
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.arguments import fraction_array
from rankproof.numerics.dropout.oracles import (
    enumerated_loss,
    enumerated_regularizer,
    gaussian_regularizer,
    masked_maps,
)
from rankproof.numerics.dropout.sampling import dropout_network
from rankproof.strategies import Case
from rankproof.strategies.networks import networks
from rankproof.theory.dropout import recursion as theory

from .masks import SAMPLED, SMALL, mean_square, sampled_loss, second_moment, small_networks, with_data
from .notation import DATA, LAMBDA, REGULARIZER, of_network

Variance = Callable[[Any], Any]


def diag(matrix: np.ndarray) -> np.ndarray:
    return np.diag(matrix.diagonal())


_STEP = Statement(
    r"\mathbb{E}[h h^\top] = W P W^\top"
    r" + W (N + \lambda \operatorname{diag}(\operatorname{diag}(P + N))) W^\top",
    given=[
        r"W \in \mathbb{R}^{m \times n}, P, N \in \mathbb{R}^{n \times n}, h \in \mathbb{R}^m",
        r"b_j \sim \operatorname{Bernoulli}(\theta), z \sim \mathcal{D}(\mu, \Sigma)",
        r"h = \frac{1}{\theta} W \operatorname{diag}(b) z",
        r"N = \mathbb{E}[z z^\top] - P, \lambda = \frac{1 - \theta}{\theta}",
    ],
)


@claim(
    "dropout.recursion.step",
    title="One dropout layer adds a diagonal to the second moment",
    statement=_STEP,
    origin="extension",
    expect="proved",
    mutants={
        "λ = 1 − θ": {r"\frac{1 - \theta}{\theta}": r"1 - \theta"},
        "masks spare earlier noise": {"(P + N)": "(P)"},
    },
)
def _step(statement: Statement) -> Iterator[checks.Check]:
    r"""A layer's input $z$ has any law $\mathcal{D}$, and is independent of its mask $b$. Its second
    moment is $P$, which it would have without dropout, plus the noise $N$. The next layer's splits likewise.
    """
    yield coq(_step)

    # The input is one of the first layer's columns, each as likely as the others.
    def enumerated(case: Case) -> Any:
        moments = (chance * M @ M.T for chance, M in masked_maps(case.weights, keep=case.keep))
        return sum(moments) / case.weights[0].shape[1]

    def symbols(case: Case) -> dict[str, Any]:
        Z, W = (layer.astype(float) for layer in case.weights)
        mean = Z.mean(axis=1)
        law = {r"\mu": mean, r"\Sigma": np.cov(Z, bias=True), r"\theta": case.keep}
        return {"W": W, "P": np.outer(mean, mean), **law}

    yield checks.equality(
        enumerated,
        right_side(statement, symbols),
        over=networks(max_hidden=1, max_width=3, exact=True),
        examples=20,
        name="Enumeration of the masks",
        sides=("average over all masks", "right side"),
        scope="widths up to 3",
    )


@claim(
    "dropout.recursion",
    title="The regularizer follows a recursion over the layers",
    statement=Statement(
        r"L_\theta - L = R(W) = \operatorname{tr}(N_{k+1})",
        [
            *REGULARIZER,
            *DATA,
            LAMBDA,
            r"P_j, N_j \in \mathbb{R}^{d_j \times d_j} \quad \forall j \in [k + 1]",
            r"P_1 = W_1 C W_1^\top, N_1 = 0",
            r"P_{j+1} = W_{j+1} P_j W_{j+1}^\top \quad \forall j \in [k]",
            r"N_{j+1} = W_{j+1} (N_j + \lambda \operatorname{diag}(\operatorname{diag}(P_j + N_j)))"
            r" W_{j+1}^\top \quad \forall j \in [k]",
        ],
    ),
    origin="extension",
    uses=["dropout.recursion.step"],
    expect="proved",
    mutants={
        "λ = 1 − θ": {r"\frac{1 - \theta}{\theta}": r"1 - \theta", "variance": lambda theta: 1 - theta},
        "masks spare earlier noise": {"(P_j + N_j)": "(P_j)", "compounding": False},
    },
)
def recursion(
    statement: Statement, variance: Variance = lambda theta: (1 - theta) / theta, compounding: bool = True
) -> Iterator[checks.Check]:
    """P is the second moment of a layer without dropout, and N is what dropout has added to it. This gives
    the regularizer in one pass, where the paper's formula has a term for every set of layers."""
    yield coq(recursion)
    yield attack(statement)

    def last_layer(case: Case) -> dict[Any, Any]:
        *below, W = case.weights
        S = sum(chance * A @ case.cov @ A.T for chance, A in masked_maps(below, keep=case.keep))
        M = network_map(below)
        return {theory.W: W, theory.S: S, theory.P: M @ case.cov @ M.T, theory.theta: case.keep}

    def library(case: Case) -> Any:
        return dropout_regularizer(case.weights, case.cov, keep=case.keep)

    def listed(rng: np.random.Generator) -> Iterator[Case]:
        for widths in ([1, 1, 1], [2, 2, 3], [3, 2, 1, 2], [2, 1, 2, 2, 3]):
            weights = [rng.standard_normal((above, below)) for below, above in pairwise(widths)]
            spread = rng.standard_normal((widths[0], 2))
            yield Case(weights=weights, cov=spread @ spread.T, keep=rng.uniform(0.1, 1))

    yield checks.derivation(
        theory.recursion(variance, compounding), bind=last_layer, matches=library, over=small_networks()
    )
    yield checks.equality(
        lambda case: enumerated_regularizer(case.weights, case.cov, keep=case.keep),
        right_side(statement, of_network),
        at=listed,
        name="Enumeration of the masks",
        sides=("average over all masks", "recursion"),
        scope=SMALL,
    )


@claim(
    "dropout.recursion.general",
    title="The recursion extends to biases, mixed rates, input dropout and Gaussian dropout",
    statement=r"N \leftarrow W_j\,(N + \lambda_j \operatorname{diag}(\mathbb{E}[\mu\mu^\top] + "
    r"N))\,W_j^\top, \quad \mu \leftarrow W_j \mu + c_j, \quad L_\theta = \mathbb{E}\|y - \mu\|^2 + "
    r"\operatorname{tr} N",
    hypotheses=r"Start from $\mu = x$ and $N = 0$. Layer $j$ has the bias $c_j$, and before it a scaled "
    r"Bernoulli or a Gaussian mask of mean 1 and variance $\lambda_j$: $(1-\theta_j)/\theta_j$ for "
    "Bernoulli dropout, and 0 where there is none. All entries of all masks are independent of each other "
    "and of the data.",
    origin="extension",
    expect="proved",
    mutants={"λ = 1 − θ": {"variance": lambda theta: 1 - theta}},
)
def general_recursion(variance: Variance = lambda theta: (1 - theta) / theta) -> Iterator[checks.Check]:
    """Only the mean and the variance of each mask matter. This is what expected_dropout_loss computes."""
    yield coq(general_recursion, "recursion_general", "bernoulli_law", "no_mask_law")

    def loss_parts(case: Case) -> tuple[Any, Any]:
        """The first layer has no mask before it; an identity there gives dropout on the input."""
        mu = case.inputs
        N = 0 * second_moment(mu)
        for W, c, lam in zip(case.weights, case.biases, [0, *map(variance, case.keep)], strict=True):
            N, mu = W @ (N + lam * diag(second_moment(mu) + N)) @ W.T, mu @ W.T + c
        return mean_square(case.targets - mu), np.trace(N)

    def loss(case: Case) -> Any:
        return sum(loss_parts(case))

    def library(case: Case) -> float:
        model = dropout_network(case.weights, keep=case.keep, biases=case.biases)
        with torch.no_grad():
            return expected_dropout_loss(model, case.inputs.astype(float), case.targets.astype(float)).item()

    def first_layer(case: Case) -> dict[Any, Any]:
        (_, W, *_), (_, c, *_), (h, *_), (y, *_) = case.weights, case.biases, case.inputs, case.targets
        return {theory.W: W, theory.c: c, theory.h: h, theory.y: y, theory.theta: case.keep[0]}

    def without_data(case: Case) -> Case:
        zeros = [0] * len(case.weights)
        return case.replace(inputs=np.eye(len(case.cov)), targets=np.zeros(1), biases=zeros)

    biases = [fraction_array(bias) for bias in ([0, 0], [1, 0, -1], [2, 1], [0, -1])]
    rates = [Fraction(4, 5), Fraction(1, 2), Fraction(3, 4)]
    full = SAMPLED.replace(weights=[fraction_array(np.eye(2)), *SAMPLED.weights], biases=biases, keep=rates)
    single = [
        Case(weights=[full.weights[0], full.weights[3]], biases=biases[::3], inputs=x, targets=y, keep=[rate])
        for x, y, rate in zip(full.inputs[:3, None], full.targets[:3, None], rates, strict=True)
    ]
    biased = small_networks(per_layer=True).flatmap(lambda network: with_data(network, biases=True))

    yield checks.derivation(theory.general_recursion(variance), bind=first_layer, matches=library, at=single)
    yield checks.equality(
        lambda c: enumerated_loss(c.weights, c.inputs, c.targets, keep=c.keep, biases=c.biases),
        loss,
        over=biased,
        examples=30,
        name="Enumeration of the masks",
        sides=("average over all masks", "recursion"),
        scope=f"{SMALL}, with biases and a rate for each layer",
    )
    yield checks.equality(
        library,
        loss,
        at=[full, *single],
        name="The library's loss for torch models",
        sides=("expected_dropout_loss", "recursion"),
        scope="biases, input dropout and mixed rates",
    )
    yield checks.equality(
        lambda c: gaussian_regularizer(
            c.weights, np.eye(len(c.cov)) / len(c.cov), [1 / t - 1 for t in c.keep]
        ),
        lambda c: loss_parts(without_data(c))[1],
        over=networks(max_hidden=2, max_width=3, per_layer=True),
        given=lambda c: max(c.keep) < 0.99,
        examples=30,
        name="Gaussian dropout",
        sides=("quadrature over normal masks", "recursion"),
        scope="up to 2 hidden layers of up to 3 units, isotropic inputs",
    )
    yield sampled_loss(full, loss)
