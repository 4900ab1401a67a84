"""Arrange a file's tensors into a chain of linear layers, or say which one does not fit."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, permutations
from typing import Any

import numpy as np

from rankproof.errors import InputError
from rankproof.io.weights import WeightsFile
from rankproof.numerics.dropout.arguments import float_matrix

_ROLES = [
    ("weight", r"(?P<layer>.*?)[._/]?(?:weights?|kernel)"),
    ("bias", r"(?P<layer>.*?)[._/]?bias(?:es)?"),
    ("weight", r"(?:w|weights?|layers?|arr)?[._]?(?P<layer>\d+)"),
    ("bias", r"(?:b|bias|biases)[._]?(?P<layer>\d+)"),
]
MAX_ORDERED_FAMILIES = 7  # all their orders are tried
_NAME_THEM = "Name the layers from input to output with --layers A,B,C"

Group = dict[str, Any]  # the tensors of one layer, by their names in the file


@dataclass(frozen=True)
class Layer:
    """x ↦ weight · x + bias. `tensor` is the weight's name in the file."""

    name: str
    tensor: str
    weight: np.ndarray
    bias: np.ndarray | None


def arrange(
    file: WeightsFile, *, from_layer: str | None = None, names: Sequence[str] | None = None
) -> tuple[list[Layer], list[str]]:
    """The layers from input to output, and the names of the tensors that the options leave out."""
    groups: dict[str, Group] = {}
    for name, tensor in file.tensors.items():
        groups.setdefault(_role(name)[1], {})[name] = tensor
    start = None if from_layer is None else _find(from_layer, groups)
    if names:
        order = [_find(name, groups) for name in names]
    else:
        order = _stored_order(groups) if file.ordered else _order_by_shape(groups, start)
    if start is not None:
        if start not in order:
            raise InputError(f"--from-layer {from_layer!r} is not among --layers")
        order = order[order.index(start) :]
    layers = [_layer(name, groups[name]) for name in order]
    for below, above in pairwise(layers):
        if above.weight.shape[1] != len(below.weight):
            raise InputError(
                f"{above.tensor!r} of shape {above.weight.shape} does not follow {below.tensor!r} of shape "
                f"{below.weight.shape}: each weight must be outputs × inputs. If the order is "
                f"wrong: {_NAME_THEM}"
            )
    return layers, [tensor for name, group in groups.items() if name not in order for tensor in group]


def _role(tensor: str) -> tuple[str | None, str]:
    """Whether a name is a weight's, a bias's or neither, and the layer that it belongs to."""
    for role, pattern in _ROLES:
        if match := re.fullmatch(pattern, tensor, re.IGNORECASE):
            return role, match["layer"]
    return None, tensor.rpartition(".")[0] or tensor


def _find(wanted: str, groups: dict[str, Group]) -> str:
    """The layer or the tensor of this name, or the first layer in a module of this name."""
    exact = [name for name, group in groups.items() if wanted == name or wanted in group]
    inside = sorted((name for name in groups if name.startswith(f"{wanted}.")), key=_numbers)
    if not exact and not inside:
        known = ", ".join(map(repr, _stored_order(groups)))
        raise InputError(f"there is no layer {wanted!r} with weights; the file has {known}")
    return (exact or inside)[0]


def _numbers(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", name)]


def _pattern(name: str) -> str:
    return re.sub(r"\d+(?:\.\d+)*", "#", name)


def _families(groups: dict[str, Group]) -> dict[str, list[str]]:
    """Layers whose names differ in numbers alone, such as fc1, fc2, fc10, each family in numeric order."""
    families: dict[str, list[str]] = {}
    for name in sorted(groups, key=_numbers):
        families.setdefault(_pattern(name), []).append(name)
    return families


def _stored_order(groups: dict[str, Group]) -> list[str]:
    """The order of saving, with the places of each family filled in numeric order."""
    remaining = {pattern: iter(family) for pattern, family in _families(groups).items()}
    return [next(remaining[_pattern(name)]) for name in groups]


def _order_by_shape(groups: dict[str, Group], start: str | None) -> list[str]:
    """For a format without an order: the one order of the families in which the shapes chain."""
    families = list(_families(groups).values())
    shapes = {name: _shape(group) for name, group in groups.items()}

    def follows(below: list[str], above: list[str]) -> bool:
        lower, upper = shapes[below[-1]], shapes[above[0]]
        return lower is not None and upper is not None and lower[0] == upper[1]

    if len(families) <= MAX_ORDERED_FAMILIES:
        chains = [order for order in permutations(families) if all(follows(*p) for p in pairwise(order))]
        if len(chains) == 1:
            return list(chain(*chains[0]))
    if start is None:
        for name, group in groups.items():
            _layer(name, group)  # a tensor that has no place at all is the better explanation
    else:
        own = next(family for family in families if start in family)
        if not any(follows(own, family) for family in families if family is not own):
            return own
    listed = ", ".join(f"{name!r} {shapes[name]}" for name in chain(*families) if shapes[name])
    raise InputError(f"neither names nor shapes give one order for the layers {listed}. {_NAME_THEM}")


def _shape(group: Group) -> tuple[int, ...] | None:
    """Outputs and inputs, if the group has a matrix for a weight."""
    for name, tensor in group.items():
        if _role(name)[0] == "weight" and len(shape := tuple(getattr(tensor, "shape", ()))) == 2:
            return shape[::-1] if _is_kernel(name) else shape
    return None


def _is_kernel(tensor: str) -> bool:
    """Keras and Flax store a layer as inputs × outputs under this name."""
    return tensor.lower().endswith("kernel")


def _layer(name: str, group: Group) -> Layer:
    placed: dict[str, str] = {}
    for tensor, values in group.items():
        role, shape = _role(tensor)[0], getattr(values, "shape", None)
        if role is None or role in placed or shape is None or len(shape) != (2 if role == "weight" else 1):
            what = f"a {type(values).__name__}" if shape is None else f"of shape {tuple(shape)}"
            raise InputError(
                f"cannot place {tensor!r}, {what}: a linear layer has one matrix such as '0.weight' and at "
                "most one vector such as '0.bias'. To inspect only a linear head, pass --from-layer NAME"
            )
        placed[role] = tensor
    if "weight" not in placed:
        raise InputError(f"cannot place {placed['bias']!r}: the file has no weight for the layer {name!r}")
    weight = _finite(placed["weight"], group[placed["weight"]])
    weight = weight.T if _is_kernel(placed["weight"]) else weight
    bias = _finite(placed["bias"], group[placed["bias"]][None])[0] if "bias" in placed else None
    if bias is not None and len(bias) != len(weight):
        raise InputError(
            f"cannot place {placed['bias']!r}: it has {len(bias)} entries, and {placed['weight']!r} has "
            f"{len(weight)} rows. Each weight must be outputs × inputs"
        )
    return Layer(name, placed["weight"], weight, bias)


def _finite(name: str, values: Any) -> np.ndarray:
    try:
        return float_matrix(values, repr(name))
    except (ValueError, RuntimeError, TypeError) as error:  # the last two: sparse and quantized tensors
        raise InputError(f"cannot use {name!r}: {error}") from error
