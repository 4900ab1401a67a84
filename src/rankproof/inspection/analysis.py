"""What the dropout paper's results say about one trained network."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from rankproof.numerics.dropout.arguments import network_map
from rankproof.numerics.dropout.envelope import solve_envelope
from rankproof.numerics.dropout.equalized import equalization_gaps, order_coefficients
from rankproof.numerics.dropout.expected_loss import dropout_loss_parts
from rankproof.numerics.dropout.regularizer import effective_regularization, sub_regularizers
from rankproof.numerics.dropout.sampling import dropout_network
from rankproof.numerics.dropout.whitening import whitened_spectrum

from .layers import Layer


@dataclass(frozen=True)
class Order:
    """The sub-regularizer R_l against its lower bound. `gap` is their ratio minus one."""

    order: int
    value: float
    bound: float
    gap: float


@dataclass(frozen=True)
class Loss:
    """Mean squared errors of the whole network, with its biases and any input dropout."""

    plain: float
    added: float
    expected: float


@dataclass(frozen=True)
class Optimum:
    """The minimizer of the convex envelope (Lemma A.4), among networks of these widths without biases."""

    target_spectrum: list[float]
    spectrum: list[float]
    threshold: float
    rank: int
    loss: float
    attainable: bool  # some network has this loss; otherwise it is only a lower bound


@dataclass(frozen=True)
class GapCondition:
    """Theorem 2.7's hypothesis σ_1 − σ_2 ≥ σ_2/ν, on the singular values of C_yx C^−½."""

    gap: float
    needed: float
    met: bool


@dataclass(frozen=True)
class Analysis:
    """The last three fields are None without targets."""

    keep: list[float]
    input_keep: float
    rows: int | None
    nu: float
    regularizer: float
    bound: float
    equalization_gap: float
    sub_regularizers: list[Order]
    spectrum: list[float]
    loss: Loss | None
    optimum: Optimum | None
    gap_condition: GapCondition | None


def analyse(
    layers: Sequence[Layer],
    inputs: np.ndarray | None,
    targets: np.ndarray | None,
    *,
    keep: list[float],
    input_keep: float = 1.0,
) -> Analysis:
    """Everything that the data allows. Without inputs, their second moment is the identity."""
    weights = [layer.weight for layer in layers]
    widths = [len(weight) for weight in weights[:-1]]
    cov = None if inputs is None else inputs.T @ inputs / len(inputs)
    nu = float(effective_regularization(widths, keep=keep))
    spectrum = whitened_spectrum(network_map(weights), cov)
    squared_norm = float(spectrum.sum()) ** 2
    columns = zip(
        sub_regularizers(weights, cov, keep=keep).tolist(),
        [share * squared_norm for share in order_coefficients(widths, keep=keep)],
        equalization_gaps(weights, cov, keep=keep).tolist(),
        strict=True,
    )
    orders = [Order(order, *values) for order, values in enumerate(columns, start=1)]
    loss = optimum = condition = None
    if inputs is not None and targets is not None:
        loss = _loss(layers, inputs, targets, keep, input_keep)
        optimum = _optimum(weights, cov, inputs, targets, keep)
        condition = _gap_condition(optimum.target_spectrum, nu)
    return Analysis(
        keep=keep,
        input_keep=input_keep,
        rows=None if inputs is None else len(inputs),
        nu=nu,
        regularizer=float(sum(order.value for order in orders)),
        bound=nu * squared_norm,
        equalization_gap=max((order.gap for order in orders), default=0.0),
        sub_regularizers=orders,
        spectrum=spectrum.tolist(),
        loss=loss,
        optimum=optimum,
        gap_condition=condition,
    )


def _loss(
    layers: Sequence[Layer], inputs: np.ndarray, targets: np.ndarray, keep: list[float], input_keep: float
) -> Loss:
    network = dropout_network([layer.weight for layer in layers], keep=keep, biases=[x.bias for x in layers])
    with torch.no_grad():
        parts = dropout_loss_parts(nn.Sequential(nn.Dropout(1 - input_keep), network), inputs, targets)
    plain, added = parts.plain.item(), parts.regularizer.item()
    return Loss(plain, added, plain + added)


def _optimum(
    weights: list[np.ndarray],
    cov: np.ndarray | None,
    inputs: np.ndarray,
    targets: np.ndarray,
    keep: list[float],
) -> Optimum:
    nu = effective_regularization([len(weight) for weight in weights[:-1]], keep=keep)
    cross_cov = targets.T @ inputs / len(inputs)
    solution = solve_envelope(cov, cross_cov, nu=nu, rank=min(len(weight) for weight in weights))
    return Optimum(
        target_spectrum=solution.spectrum.tolist(),
        spectrum=solution.shrunk.tolist(),
        threshold=solution.threshold,
        rank=solution.rank,
        loss=max(0.0, float((targets**2).sum()) / len(targets) + solution.objective),
        attainable=sum(rate < 1 for rate in keep) <= 1 or solution.rank <= 1,
    )


def _gap_condition(spectrum: list[float], nu: float) -> GapCondition:
    first, second, *_ = [*spectrum, 0.0, 0.0]
    needed = second / nu if nu else float("inf") if second else 0.0
    return GapCondition(first - second, needed, first - second >= needed)
