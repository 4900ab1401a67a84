"""The figures of one trained network: dropout's effect, the optimum of training, and the paper's bounds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.chain import LINEAR, LayerChain, centred, narrow
from rankproof.numerics.dropout.equalized import equalization_gaps, order_coefficients
from rankproof.numerics.dropout.optimum import BestMap, best_fit
from rankproof.numerics.dropout.regularizer import effective_regularization, sub_regularizers

from . import effect as effects
from .effect import Classes, Effect, squares
from .layers import Layer
from .rates import Rate, compare_rates

_ROUNDING = 1e-8  # √eps: second moments resolve no direction that is weaker than this share of the strongest


@dataclass(frozen=True)
class SubRegularizer:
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
    error: float = 0.0  # the standard error of `added`, where it was sampled
    constant: float | None = None  # the error of always predicting the targets' mean


@dataclass(frozen=True)
class TrainingOptimum:
    """The least expected squared error of the linear head, over all its weights and biases (Lemma A.4)."""

    target_spectrum: list[float]
    spectrum: list[float]
    threshold: float
    rank: int
    loss: float
    attainable: bool  # some network has this loss; otherwise it is only a lower bound
    plain: float | None = None  # the optimum's error with dropout off
    undropped: float | None = None  # the least error of the same layers, trained without dropout
    undropped_rank: int | None = None
    weights_only: bool = False  # it leaves out biases and input dropout, as in files of format 1


@dataclass(frozen=True)
class GapCondition:
    """Theorem 2.7's hypothesis σ_1 − σ_2 ≥ σ_2/ν, on the singular values of C_yx C^−½."""

    gap: float
    needed: float
    met: bool


@dataclass(frozen=True)
class Analysis:
    """A field is None or empty where it needs data that was not given, or does not apply.

    Those from `nu` to `spectrum` are the paper's, for the weight matrices of a linear network without its
    biases. `head` is the first layer after the last activation, if all dropout lies from there on: the
    figures are then exact, and the optimum is that of those layers.
    """

    keep: list[float]
    input_keep: float
    rows: int | None
    nu: float | None = None
    regularizer: float | None = None
    bound: float | None = None
    equalization_gap: float | None = None
    sub_regularizers: list[SubRegularizer] = field(default_factory=list)
    spectrum: list[float] = field(default_factory=list)
    loss: Loss | None = None
    optimum: TrainingOptimum | None = None
    gap_condition: GapCondition | None = None
    activations: list[str] = field(default_factory=list)
    head: int | None = 0
    effect: Effect | None = None
    classes: Classes | None = None
    rates: list[Rate] = field(default_factory=list)

    @property
    def sites(self) -> dict[int, float]:
        """The keep rate before each layer that has dropout before it."""
        return {index: rate for index, rate in enumerate([self.input_keep, *self.keep]) if rate < 1}

    @property
    def logits(self) -> bool:
        return self.classes is not None and self.classes.logits


def analyse(
    layers: Sequence[Layer],
    inputs: np.ndarray | None,
    targets: np.ndarray | None,
    *,
    keep: list[float],
    input_keep: float = 1.0,
    activations: Sequence[str] | None = None,
    logits: bool | None = None,
) -> Analysis:
    """Everything that the data allows. Without inputs, they are uncorrelated, of mean 0 and variance 1.

    `activations` names the one after each hidden layer, and None is a linear network. `logits` says whether
    a classifier was trained on cross-entropy; None leaves that to its fit.
    """
    between = list(activations or [LINEAR] * len(keep))
    chain = LayerChain(
        [x.weight for x in layers], [x.bias for x in layers], [input_keep, *keep], [LINEAR, *between]
    )
    start = chain.head_start
    exact = all(site >= start for site in chain.sites)
    rows = None if inputs is None else len(inputs)
    found = Analysis(keep, input_keep, rows, activations=between, head=start if exact else None)
    if inputs is None:
        return found if start else _with_regularizer(found, chain, None, effects.exact_effect(chain, None))

    inputs = np.array(inputs, dtype=float, order="C")
    features, head = chain.split(inputs, start)
    effect = effects.exact_effect(head, features) if exact else effects.sampled_effect(chain, inputs)
    if not start:
        found = _with_regularizer(found, chain, inputs.T @ inputs / len(inputs), effect)
    else:
        found = replace(
            found, effect=replace(effect, sites=[0.0] * start + effect.sites) if exact else effect
        )
    if targets is None:
        return found

    if effects.are_classes(targets):
        found = replace(found, classes=effects.classes(chain, inputs, targets, logits))
    errors = squares(targets - head.outputs(features))
    added, error = effect.noise, 0.0
    if not exact:
        ((added, error),) = effects.sampled(chain, inputs, lambda out: [squares(targets - out) - errors])
    plain, constant = float(errors.mean()), float(squares(centred(targets)).mean())
    found = replace(found, loss=Loss(plain, added, plain + added, error, constant))
    if not exact:
        return found

    fit = best_fit(head, features, targets)
    return replace(
        found,
        optimum=_optimum(fit, head, features, targets),
        gap_condition=_gap_condition(fit.solution.spectrum.tolist(), head) if head.keep[1:] else None,
        rates=compare_rates(head, features, targets) if fit.attainable and not found.logits else [],
    )


def _with_regularizer(found: Analysis, chain: LayerChain, cov: np.ndarray | None, effect: Effect) -> Analysis:
    weights, keep = [*chain.weights[:-1], narrow(chain.weights[-1])], found.keep
    if cov is None:
        weights[0] = narrow(weights[0].T).T
    widths = [len(weight) for weight in weights[:-1]]
    nu = float(effective_regularization(widths, keep=keep))
    spectrum = effects.spectrum(network_map(weights), cov)
    columns = zip(
        sub_regularizers(weights, cov, keep=keep).tolist(),
        [share * sum(spectrum) ** 2 for share in order_coefficients(widths, keep=keep)],
        equalization_gaps(weights, cov, keep=keep).tolist(),
        strict=True,
    )
    orders = [SubRegularizer(order, *values) for order, values in enumerate(columns, start=1)]
    return replace(
        found,
        nu=nu,
        regularizer=sum(order.value for order in orders) if nu else effect.noise,
        bound=nu * sum(spectrum) ** 2,
        equalization_gap=max((order.gap for order in orders), default=0.0),
        sub_regularizers=orders,
        spectrum=spectrum,
        effect=effect,
    )


def _optimum(fit: BestMap, head: LayerChain, inputs: np.ndarray, targets: np.ndarray) -> TrainingOptimum:
    undropped = best_fit(replace(head, keep=[1.0] * len(head.keep)), inputs, targets)
    one_layer = LayerChain([fit.matrix], [fit.offset if head.biased else None], [1.0], [LINEAR])
    target = best_fit(one_layer, inputs, targets).solution.spectrum.tolist()
    rank = sum(value > _ROUNDING * target[0] for value in target)
    # Not the solution's own spectrum, whose inputs hold the noise of input dropout.
    rows = narrow(centred(inputs) if head.biased else inputs) / len(inputs) ** 0.5
    values = np.linalg.svdvals(rows @ fit.matrix.T)[: min(fit.solution.rank, rank)].tolist()
    return TrainingOptimum(
        target_spectrum=target,
        spectrum=values + [0.0] * (len(target) - len(values)),
        threshold=fit.solution.threshold,
        rank=len(values),
        loss=fit.plain + fit.added,
        attainable=fit.attainable,
        plain=fit.plain,
        undropped=undropped.plain if undropped.plain > _ROUNDING**2 * fit.plain else 0.0,
        undropped_rank=min(undropped.solution.rank, rank),
    )


def _gap_condition(spectrum: list[float], head: LayerChain) -> GapCondition:
    nu = float(effective_regularization([len(weight) for weight in head.weights[:-1]], keep=head.keep[1:]))
    first, second, *_ = [*spectrum, 0.0, 0.0]
    needed = second / nu if nu else float("inf") if second else 0.0
    return GapCondition(first - second, needed, first - second >= needed)
