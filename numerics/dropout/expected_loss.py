"""The exact expected squared error of a torch model whose layers after the first Dropout are linear."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor, nn
from torch.nn.modules.dropout import _DropoutNd
from torch.nn.utils.parametrize import is_parametrized

from rankproof.numerics.dropout.arguments import _squaring_type
from rankproof.numerics.dropout.randomness import buffers_kept, generator_states, is_random

Layer = tuple[str, nn.Module]  # a module after its name in the model


class LossParts(NamedTuple):
    """The loss with dropout switched off, and what dropout adds to it on average."""

    plain: Tensor
    regularizer: Tensor


def expected_dropout_loss(
    model: nn.Sequential, inputs: Tensor | ArrayLike, targets: Tensor | ArrayLike
) -> Tensor:
    """The mean over rows of E‖y − f(x)‖², the expectation being over all of the model's dropout masks.

    The result is differentiable, on the model's device and in its dtype, or in float32 for a float16 model.
    Dropout counts in `eval()` mode too, and a layer that is random in training is refused in either mode. The
    model is left as it was, so batch normalization's running statistics are not updated.

    Args:
        model: Any deterministic layers, then `Dropout` and `Linear` layers in any order and at any rates.
            Sequentials may be nested.
        inputs: One example in each row, as a tensor or an array.
        targets: Of the shape of the outputs. A vector stands for a single output column.

    >>> model = nn.Sequential(nn.Dropout(0.5), nn.Linear(1, 1, bias=False))
    >>> _ = nn.init.ones_(model[1].weight)
    >>> expected_dropout_loss(model, [[3.0]], [[3.0]]).item()  # the output is 0 or 6
    9.0
    """
    plain, regularizer = dropout_loss_parts(model, inputs, targets)
    return plain + regularizer


def dropout_loss_parts(
    model: nn.Sequential, inputs: Tensor | ArrayLike, targets: Tensor | ArrayLike
) -> LossParts:
    """The two terms of `expected_dropout_loss`, each computed without the other."""
    body, head = split_at_dropout(model)
    rows, wanted = model_data(model, inputs, targets)
    with buffers_kept(model):
        for layer in body:
            rows = _run_deterministic(layer, rows, wanted.device)
        for layer in head:
            _refuse_random_weights(layer, wanted.device)
        if head and rows.ndim < 2:
            raise ValueError(
                f"{_describe(head[0])} is given the shape {tuple(rows.shape)}: "
                "inputs must have one example in each row"
            )
        outputs, variance = _moments(head, rows.to(_squaring_type(rows.dtype)))
    errors = outputs - matched_targets(wanted, outputs)
    return LossParts(errors.square().mean(0).sum(), variance.sum())


def split_at_dropout(model: nn.Sequential) -> tuple[list[Layer], list[Layer]]:
    """The layers before the first Dropout that drops anything, and the Dropout and Linear ones from there."""
    if not _behaves_as(model, nn.Sequential):
        raise ValueError(
            f"model is a {type(model).__name__}: pass a plain torch.nn.Sequential without hooks, "
            "such as nn.Sequential(backbone, nn.Dropout(0.5), nn.Linear(256, 10))"
        )
    body: list[Layer] = []
    head: list[Layer] = []
    for name, module in _leaves(model):
        if _behaves_as(module, nn.Dropout):
            if module.p != 0:
                head.append((name, module))
        elif _behaves_as(module, nn.Identity):
            continue
        elif not head:
            _refuse_hidden_dropout((name, module))
            body.append((name, module))
        elif _behaves_as(module, nn.Linear):
            head.append((name, module))
        elif _behaves_as(module, nn.Flatten) and all(isinstance(m, nn.Dropout) for _, m in head):
            body.append((name, module))  # reshaping commutes with dropout
        else:
            what = "has hooks that may change it" if _has_hooks(module) else "is neither Linear nor Dropout"
            raise ValueError(
                f"{_describe((name, module))} {what}, and follows {_describe(head[0])}: the expected loss "
                "has no closed form then. Move it before the first Dropout, or sample the loss"
            )
    return body, head


def model_data(
    model: nn.Module, inputs: Tensor | ArrayLike, targets: Tensor | ArrayLike
) -> tuple[Tensor, Tensor]:
    """Copies of the data on the model's device and in its dtype. An embedding's indices stay integers."""
    rows, wanted = _tensor(inputs, "inputs"), _tensor(targets, "targets")
    if len(rows) != len(wanted):
        raise ValueError(f"inputs has {len(rows)} rows and targets has {len(wanted)}: they must pair up")
    candidates: list[Tensor] = [*model.parameters(), rows, rows[:0].double()]
    like = next(tensor for tensor in candidates if tensor.is_floating_point())
    embeds = any(isinstance(module, nn.Embedding | nn.EmbeddingBag) for module in model.modules())
    dtype = rows.dtype if embeds and not rows.is_floating_point() else like.dtype
    return rows.to(like.device, dtype, copy=True), wanted.to(like.device, _squaring_type(like.dtype))


def matched_targets(targets: Tensor, outputs: Tensor) -> Tensor:
    """The targets in the outputs' shape. Any shape that would broadcast is refused."""
    if targets.shape == outputs.shape or (*targets.shape, 1) == outputs.shape:
        return targets.reshape(outputs.shape)
    labels = targets.numel() == len(targets)
    raise ValueError(
        f"targets has shape {tuple(targets.shape)} and the model's outputs have {tuple(outputs.shape)}"
        + (": pass class labels as torch.nn.functional.one_hot(labels)" if labels else ": they must be equal")
    )


def _moments(head: list[Layer], mean: Tensor) -> tuple[Tensor, Tensor]:
    """Each row's mean output, and each output's variance averaged over the rows.

    The noise's covariance is linear in each row's second moment, so one average serves all rows. It is
    `dense + diag(fresh)`: dropout adds to the diagonal alone, and a wide input never needs its square.
    """
    linears = [index for index, (_, module) in enumerate(head) if isinstance(module, nn.Linear)]
    dense: Tensor | None = None
    fresh = mean.new_zeros(mean.shape[-1])
    for index, (name, module) in enumerate(head):
        if isinstance(module, nn.Dropout) and module.p == 1:  # torch gives zeros, not 0/0
            mean, fresh, dense = mean * 0, fresh * 0, None if dense is None else dense * 0
        elif isinstance(module, nn.Dropout):
            power = mean.square().mean(0).reshape(-1, len(fresh)).sum(0) + fresh
            power = power if dense is None else power + dense.diagonal()
            fresh = fresh + module.p / (1 - module.p) * power
        elif isinstance(module, nn.Linear):
            _check_width((name, module), mean)
            weight = module.weight.to(mean.dtype)
            mean = nn.functional.linear(mean, weight, None if module.bias is None else module.bias.to(weight))
            half = weight * fresh if dense is None else weight * fresh + weight @ dense
            if index == linears[-1]:
                dense, fresh = None, (half * weight).sum(1)
            else:
                dense, fresh = half @ weight.T, mean.new_zeros(len(weight))
    return mean, fresh


def _leaves(sequence: nn.Module, prefix: str = "") -> Iterator[Layer]:
    for name, module in sequence._modules.items():  # named_children() would skip a module's second use
        if module is not None and _behaves_as(module, nn.Sequential):
            yield from _leaves(module, f"{prefix}{name}.")
        elif module is not None:
            yield prefix + name, module


def _behaves_as(module: object, kind: type[nn.Module]) -> bool:
    """A subclass with a forward of its own, such as a residual block, only looks like its parent."""
    return (
        isinstance(module, kind)
        and getattr(module.forward, "__func__", None) is kind.forward
        and not _has_hooks(module)
    )


def _has_hooks(module: nn.Module) -> bool:
    return bool(module._forward_hooks or module._forward_pre_hooks)


def _describe(layer: Layer) -> str:
    return f"layer {layer[0]!r} ({type(layer[1]).__name__})"


def _refuse_hidden_dropout(layer: Layer) -> None:
    for name, module in layer[1].named_modules(prefix=layer[0]):
        if isinstance(module, _DropoutNd) and module.p > 0:
            raise ValueError(
                f"{_describe((name, module))} is dropout that cannot be averaged exactly: only a plain "
                "nn.Dropout without hooks can, in plain Sequentials. Set its p to 0, or sample the loss"
            )


def _run_deterministic(layer: Layer, rows: Tensor, device: torch.device) -> Tensor:
    module = layer[1]
    if _behaves_as(module, nn.Linear):
        _check_width(layer, rows)

    def trial() -> Tensor:  # a layer may work in place, and a recurrent one hands a tuple to the next
        return module(rows.clone() if isinstance(rows, Tensor) else rows)

    if _may_hide_randomness(module) and is_random(module, trial, device):
        raise _random_layer(layer)
    before = generator_states(module, device)
    result = module(rows)
    if generator_states(module, device) != before:
        raise _random_layer(layer)
    return result


def _may_hide_randomness(module: nn.Module) -> bool:
    """Torch's own layers, in training, show theirs in its generator, and so need no trial runs."""
    for part in module.modules():
        is_torchs = type(part).__module__.startswith("torch.nn.modules.") and "forward" not in vars(part)
        if not (is_torchs and part.training) or _has_hooks(part):
            return True
    return False


def _refuse_random_weights(layer: Layer, device: torch.device) -> None:
    module = layer[1]
    if is_parametrized(module) and is_random(module, lambda: (module.weight, module.bias), device):
        raise _random_layer(layer)


def _random_layer(layer: Layer) -> ValueError:
    return ValueError(
        f"{_describe(layer)} draws random numbers in training, and only a plain nn.Dropout can be averaged "
        "exactly. Set its rate to 0, or sample the loss. To leave its noise out, run it yourself in eval() "
        "and pass its outputs to the layers after it"
    )


def _check_width(layer: Layer, rows: Tensor) -> None:
    width = layer[1].in_features
    if width and (rows.ndim < 2 or rows.shape[-1] != width):  # a lazy layer's width is 0 until it has run
        raise ValueError(
            f"{_describe(layer)} takes rows of {width} features and is given the shape {tuple(rows.shape)}: "
            "inputs must have one example in each row"
        )


def _tensor(values: Tensor | ArrayLike, name: str) -> Tensor:
    tensor = values if isinstance(values, Tensor) else torch.from_numpy(np.array(values))
    if tensor.ndim == 0 or len(tensor) == 0 or tensor.is_complex():
        raise ValueError(f"{name} has shape {tuple(tensor.shape)} and type {tensor.dtype}: pass real rows")
    if not tensor.is_meta and not tensor.isfinite().all():
        cell = (~tensor.isfinite()).nonzero()[0].tolist()
        raise ValueError(f"{name}{cell} is {tensor[tuple(cell)].item()}: every entry must be finite")
    return tensor
