"""Arrange a file's tensors into a chain of linear layers, or say which one does not fit."""

import re
from collections.abc import Iterable, Sequence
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
_LISTED = 12  # names in one error
_CONV1D = re.compile(
    r"(?:.*\.)?(?:c_attn|q_attn|c_proj|c_fc)"
)  # GPT-2's names, which nanoGPT gives to nn.Linear
_CONV1D_MODELS = ("gpt2", "openai-gpt", "imagegpt", "decision_transformer")
_EMBEDDING = re.compile(r"embed|\bw[tp]e$")
_TRANSPOSE = "Each weight must be outputs × inputs; for inputs × outputs, pass --transpose"
_NAME_THEM = "Name the layers from input to output with --layers A,B,C"

Group = dict[str, Any]  # the tensors of one layer, by their names in the file
_Shapes = dict[str, tuple[int, ...] | None]  # each layer's outputs and inputs, if its weight is a matrix


@dataclass(frozen=True)
class Layer:
    """x ↦ weight · x + bias. `tensor` is the weight's name in the file."""

    name: str
    tensor: str
    weight: np.ndarray
    bias: np.ndarray | None
    transposed: bool = False  # the file holds inputs × outputs


def arrange(
    file: WeightsFile,
    *,
    from_layer: str | None = None,
    names: Sequence[str] | None = None,
    transpose: bool | None = None,
) -> tuple[list[Layer], list[str]]:
    """The layers from input to output, and the names of the tensors that the options leave out.

    `transpose` says whether the file holds weights as inputs × outputs. None leaves that to their names.
    """
    groups: dict[str, Group] = {}
    for name, tensor in file.tensors.items():
        groups.setdefault(_role(name)[1], {})[name] = tensor
    flipped = {
        name: _is_transposed(name, groups, file) if transpose is None else transpose for name in groups
    }
    shapes = {name: _shape(group, bool(flipped[name])) for name, group in groups.items()}
    start = None if from_layer is None else _find(from_layer, groups)
    if names:
        order = [_find(name, groups) for name in names]
    else:
        if start is None:
            _require_linear(groups, shapes, file.ordered)
        order = _stored_order(groups) if file.ordered else _order_by_shape(shapes, start)
    if start is not None:
        if start not in order:
            raise InputError(f"--from-layer {from_layer!r} is not among --layers")
        order = order[order.index(start) :]
    layers = [_layer(name, groups[name], flipped[name]) for name in order]
    for below, above in pairwise(layers):
        if above.weight.shape[1] != len(below.weight):
            raise InputError(
                f"{above.tensor!r} of shape {above.weight.shape} does not follow {below.tensor!r} of shape "
                f"{below.weight.shape}. {_TRANSPOSE}. If the order is wrong: {_NAME_THEM}"
            )
    return layers, [tensor for name, group in groups.items() if name not in order for tensor in group]


def _role(tensor: str) -> tuple[str | None, str]:
    """Whether a name is a weight's, a bias's or neither, and the layer that it belongs to."""
    for role, pattern in _ROLES:
        if match := re.fullmatch(pattern, tensor, re.IGNORECASE):
            return role, match["layer"]
    return None, tensor.rpartition(".")[0] or tensor


def _find(wanted: str, groups: dict[str, Group]) -> str:
    """The layer or the tensor of this name, or the first layer in a module of this name.

    The end of a name will do where it is unique, since wrappers put their own names in front.
    """
    exact = [name for name, group in groups.items() if wanted == name or wanted in group]
    inside = sorted((name for name in groups if name.startswith(f"{wanted}.")), key=numbers_in)
    if not exact and not inside:
        if len(ends := [name for name in groups if name.endswith(f".{wanted}")]) == 1:
            return ends[0]
        known = short_list([repr(name) for name in sorted(_stored_order(groups), key=lambda n: n.count("."))])
        raise InputError(f"there is no layer {wanted!r} with weights; the file has {known or 'none'}")
    return (exact or inside)[0]


def short_list(items: Sequence[str]) -> str:
    return ", ".join(items[:_LISTED]) + (f" and {len(items) - _LISTED} more" if len(items) > _LISTED else "")


def numbers_in(name: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", name)]


def _pattern(name: str) -> str:
    return re.sub(r"\d+(?:\.\d+)*", "#", name)


def _families(groups: Iterable[str]) -> dict[str, list[str]]:
    """Layers whose names differ in numbers alone, such as fc1, fc2, fc10, each family in numeric order."""
    families: dict[str, list[str]] = {}
    for name in sorted(groups, key=numbers_in):
        families.setdefault(_pattern(name), []).append(name)
    return families


def _stored_order(groups: dict[str, Group]) -> list[str]:
    """The order of saving, with the places of each family filled in numeric order."""
    remaining = {pattern: iter(family) for pattern, family in _families(groups).items()}
    return [next(remaining[_pattern(name)]) for name in groups]


def _order_by_shape(shapes: _Shapes, start: str | None) -> list[str]:
    """For a format without an order: the one order of the families in which the shapes chain."""
    families = list(_families(shapes).values())

    def follows(below: list[str], above: list[str]) -> bool:
        lower, upper = shapes[below[-1]], shapes[above[0]]
        return lower is not None and upper is not None and lower[0] == upper[1]

    def orders(these: list[list[str]]) -> list[list[str]]:
        tried = permutations(these) if len(these) <= MAX_ORDERED_FAMILIES else ()
        return [list(chain(*order)) for order in tried if all(follows(*pair) for pair in pairwise(order))]

    if len(found := orders(families)) == 1:
        return found[0]
    if start is not None:
        own = next(family for family in families if start in family)
        if not any(follows(own, family) for family in families if family is not own):
            return own
        # A head's layers stand in the module of its first layer or above it, and the body's in others.
        near = [
            f for f in families if f is own or f".{start}".startswith(f".{f[0]}".rpartition(".")[0] + ".")
        ]
        if len(found := orders(near)) == 1 and found[0][-1] != own[-1]:
            return found[0]
    module = (start or "").rpartition(".")[0]
    nearest = sorted(chain(*families), key=lambda name: name.rpartition(".")[0] != module)
    listed = short_list([f"{name!r} {shapes[name]}" for name in nearest if shapes[name]])
    raise InputError(f"neither names nor shapes give one order for the layers {listed}. {_NAME_THEM}")


def _shape(group: Group, transposed: bool) -> tuple[int, ...] | None:
    for name, tensor in group.items():
        if _role(name)[0] == "weight" and len(shape := tuple(getattr(tensor, "shape", ()))) == 2:
            return shape[::-1] if transposed else shape
    return None


def _is_transposed(name: str, groups: dict[str, Group], file: WeightsFile) -> bool | None:
    """Keras and Flax store a `kernel` as inputs × outputs, and so does GPT-2's Conv1D. None if unclear."""
    if any(tensor.lower().endswith("kernel") for tensor in groups[name]):
        return True
    if not _CONV1D.fullmatch(name):
        return False
    for group in (groups[other] for other in groups if _CONV1D.fullmatch(other)):
        shape = _shape(group, transposed=False)
        for bias in (values for tensor, values in group.items() if _role(tensor)[0] == "bias"):
            if shape and shape[0] != shape[1]:
                return np.shape(bias) == shape[1:]
    return file.config["model_type"] in _CONV1D_MODELS if "model_type" in file.config else None


def _require_linear(groups: dict[str, Group], shapes: _Shapes, ordered: bool) -> None:
    """Refuse a file with other layers than linear ones, and give an option that takes its head."""
    for group in groups.values():
        try:
            _placed(group)
        except InputError as error:
            raise InputError(f"{error}{_head_hint(groups, shapes, ordered)}") from error


def _head_hint(groups: dict[str, Group], shapes: _Shapes, ordered: bool) -> str:
    linear = [name for name in _stored_order(groups) if shapes[name] and not _EMBEDDING.search(name)]
    if not linear:
        return ""
    if not ordered:  # a head stands outside the body's modules
        linear.sort(key=lambda name: (-name.count("."), numbers_in(name), -(shapes[name] or (0,))[0]))
        try:
            _order_by_shape(shapes, linear[-1])
        except InputError:
            return f", or name its layers, as in --layers {linear[-1]}"
    return f", as in --from-layer {linear[-1]}"


def _placed(group: Group) -> dict[str, str]:
    """The names of the layer's weight and bias, by their roles."""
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
    return placed


def _layer(name: str, group: Group, transposed: bool | None) -> Layer:
    placed = _placed(group)
    if "weight" not in placed:
        raise InputError(f"cannot place {placed['bias']!r}: the file has no weight for the layer {name!r}")
    if transposed is None:
        raise InputError(
            f"{placed['weight']!r} may be inputs × outputs, as in GPT-2's Conv1D, or outputs × inputs, as in "
            "nn.Linear. Pass --transpose for the first, or --no-transpose for the second"
        )
    weight = _finite(placed["weight"], group[placed["weight"]])
    weight = weight.T if transposed else weight
    bias = _finite(placed["bias"], group[placed["bias"]][None])[0] if "bias" in placed else None
    if bias is not None and len(bias) != len(weight):
        raise InputError(
            f"cannot place {placed['bias']!r}: it has {len(bias)} entries, and {placed['weight']!r} has "
            f"{len(weight)} outputs. {_TRANSPOSE}"
        )
    return Layer(name, placed["weight"], weight, bias, transposed)


def _finite(name: str, values: Any) -> np.ndarray:
    try:
        return float_matrix(values, repr(name))
    except (ValueError, RuntimeError, TypeError) as error:  # the last two: sparse and quantized tensors
        raise InputError(f"cannot use {name!r}: {error}") from error
