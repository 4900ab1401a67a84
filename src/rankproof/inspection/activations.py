"""The activations and the dropout between the layers, which a file of weights does not record."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rankproof.errors import InputError
from rankproof.io.weights import WeightsFile
from rankproof.numerics.dropout.chain import ACTIVATIONS, LINEAR, LayerChain, centred

from .effect import are_classes, probability_errors, squares
from .layers import Layer

COMPARED_ROWS = 2000


class KnownHead(NamedTuple):
    """A classification head of transformers: two layers, with an activation and dropout between them."""

    layers: str  # a pattern for their two names
    model_types: tuple[str, ...]  # empty if no other model uses these names
    activation: str
    dropout_first: bool = False  # the same dropout also acts before the first layer


HEADS = (
    KnownHead(r"(.*\.|)pre_classifier \1classifier", (), "relu"),
    KnownHead(r"bert\.pooler\.dense classifier", (), "tanh"),
    KnownHead(
        r"classifier\.dense classifier\.out_proj", ("roberta", "xlm-roberta", "camembert"), "tanh", True
    ),
    KnownHead(r"classifier\.dense classifier\.out_proj", ("electra",), "gelu", True),
    KnownHead(r"classification_head\.dense classification_head\.out_proj", (), "tanh", True),
)


def known_head(layers: Sequence[Layer], file: WeightsFile) -> KnownHead | None:
    names, model_type = " ".join(layer.name for layer in layers), file.config.get("model_type")
    fitting = (head for head in HEADS if not head.model_types or model_type in head.model_types)
    return next((head for head in fitting if re.fullmatch(head.layers, names)), None)


def head_rate(file: WeightsFile) -> tuple[str, float] | None:
    """The setting of config.json that a known head takes its dropout from, and its value."""
    keys = ("seq_classif_dropout", "classifier_dropout", "hidden_dropout_prob")
    return next(((key, p) for key in keys if isinstance(p := file.config.get(key), int | float)), None)


def checked(activations: Sequence[str], hidden: int) -> list[str]:
    """One name for each hidden layer, from one name or as many."""
    spellings = {name.replace("_", ""): name for name in ACTIVATIONS}
    spellings |= {"linear": LINEAR, "identity": LINEAR, "swish": "silu", "gelunew": "gelu_tanh"}
    names = [spellings.get(re.sub("[-_ ]", "", name.lower()), name) for name in activations]
    if unknown := [name for name in names if name not in ACTIVATIONS]:
        raise InputError(
            f"--activation {unknown[0]!r} is none of {', '.join(ACTIVATIONS)}. For any other, take the "
            "layers after it with --from-layer"
        )
    if len(names) not in (1, hidden):
        raise InputError(f"--activation names {len(names)} activations for {hidden} hidden layers")
    return names * hidden if len(names) == 1 else names


def _modules_between(below: str, above: str) -> int | None:
    """By the numbers that nn.Sequential gives its modules. None for other names."""
    places = re.fullmatch(r"(.*\.|)(\d+) \1(\d+)", f"{below} {above}")
    return int(places[3]) - int(places[2]) - 1 if places else None


def spread(rate: float, layers: Sequence[Layer], activations: Sequence[str]) -> tuple[list[float], list[str]]:
    """One keep rate for each hidden layer from a single one, and a note if its places are in doubt.

    Where the layers' numbers leave room for a dropout module in only some places, the others have none.
    """
    gaps = [_modules_between(*pair) for pair in pairwise(layer.name for layer in layers)]
    room = [(gap or 0) > (name != LINEAR) for gap, name in zip(gaps, activations, strict=True)]
    rates = [rate] * len(room)
    if len(room) < 2 or all(room) or rate == 1:
        return rates, []

    def option(keep: Sequence[float]) -> str:
        return "--keep " + ",".join(f"{each:g}" for each in keep)

    if None in gaps or not any(room):
        last = option([*[1] * (len(room) - 1), rate])
        return rates, [f"Dropout was put after every hidden layer. If it follows only the last, pass {last}."]
    placed = [rate if has else 1.0 for has in room]
    return placed, [
        f"The layers' numbers leave room for dropout in only some places, so this was read as "
        f"{option(placed)}. If it follows every hidden layer, pass {option(rates)}."
    ]


def require_any_order(activations: Sequence[str], keep: Sequence[float]) -> None:
    """A mask commutes with an activation only if that is positively homogeneous."""
    for name, rate in zip(activations, keep, strict=True):
        if rate < 1 and name not in (LINEAR, "relu", "leaky_relu"):
            raise InputError(
                f"dropout does not do the same before {name} as after it, and weights do not record the "
                f"order. If yours follows {name}, pass --dropout-after. Dropout before it is not modelled"
            )


def has_room_before(first: Layer, file: WeightsFile) -> bool:
    """Whether an nn.Sequential has a module without weights, such as a dropout, just before this layer."""
    *path, _ = first.tensor.split(".")
    for depth, part in reversed(list(enumerate(path))):
        if part.isdecimal() and int(part) > 0:
            before = ".".join([*path[:depth], str(int(part) - 1), ""])
            return not any(tensor.startswith(before) for tensor in file.tensors)
    return False


class Rival(NamedTuple):
    """The other activations under which the layers fit the targets best, set against the given ones."""

    activations: str
    ratio: float  # of its error to theirs
    clear: bool  # it is better beyond chance, and better than a constant

    def __str__(self) -> str:
        less = f"{1 - self.ratio:.0%}" if self.ratio > 0.01 else "over 99%"
        return f"with {self.activations} between the layers, the error on the targets is {less} smaller"


def rival(
    layers: Sequence[Layer], activations: Sequence[str], inputs: np.ndarray, targets: np.ndarray
) -> Rival:
    chosen = np.random.default_rng(0).permutation(len(inputs))[:COMPARED_ROWS]
    inputs, targets = inputs[chosen], targets[chosen]

    def errors(between: Sequence[str]) -> np.ndarray:
        weights, biases = [layer.weight for layer in layers], [layer.bias for layer in layers]
        outputs = LayerChain(weights, biases, [1] * len(layers), [LINEAR, *between]).outputs(inputs)
        readings = [squares(outputs - targets)]
        return min(
            [*readings, probability_errors(outputs, targets)] if are_classes(targets) else readings,
            key=np.mean,
        )

    own, guess = errors(activations), squares(centred(targets)).mean()
    others = {
        between: errors(between) for between in _readings(len(activations)) if between != tuple(activations)
    }
    between, other = min(others.items(), key=lambda item: item[1].mean())
    gain, ratio = own - other, float(other.mean() / own.mean()) if own.any() else 1.0
    beyond_chance = gain.mean() > 3 * gain.std() / len(gain) ** 0.5 or ratio < 1 / 4
    return Rival(
        between[0] if len(set(between)) == 1 else ",".join(between),
        ratio,
        clear=bool(beyond_chance and other.mean() < 0.9 * min(own.mean(), guess)),
    )


def _readings(hidden: int) -> Iterator[tuple[str, ...]]:
    """One activation throughout, or one of the commonest before a linear head or after a single layer."""
    yield from ((name,) * hidden for name in ACTIVATIONS)
    for name in ("relu", "tanh"):
        for place in range(1, hidden):
            yield (name,) * place + (LINEAR,) * (hidden - place)
            yield (LINEAR,) * place + (name,) + (LINEAR,) * (hidden - place - 1)
