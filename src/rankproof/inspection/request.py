"""The options of `rankproof inspect`, and the inputs and targets that they name."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rankproof.errors import InputError
from rankproof.io.arrays import read_array
from rankproof.io.weights import WeightsFile
from rankproof.numerics.dropout.arguments import keep_rates

from .layers import Layer


@dataclass(frozen=True)
class Request:
    """None leaves a choice to the files."""

    weights: Path
    keep: float | Sequence[float] | None = None
    input_keep: float | None = None
    inputs: Path | None = None
    targets: Path | None = None
    from_layer: str | None = None
    names: Sequence[str] | None = None
    activations: Sequence[str] | None = None
    transpose: bool | None = None
    loss: str | None = None
    dropout_after: bool = False

    @property
    def name(self) -> str:
        return self.weights.name or self.weights.resolve().name


def read_data(
    layers: list[Layer], file: WeightsFile, request: Request, tokens: bool = False
) -> tuple[np.ndarray | None, np.ndarray | None, list[str]]:
    """The inputs, the targets, and how each file was read. With `tokens`, each token of a batch is a row."""
    sources = [f"{request.name}: {file.format}, {len(file.tensors)} tensors"]
    x = y = None
    if request.inputs is not None:
        x, how = _inputs(request.inputs, layers[0], tokens)
        sources.append(f"{request.inputs.name}: {how}")
        if request.targets is not None:
            y, how = _targets(request.targets, layers[-1], len(x), tokens)
            sources.append(f"{request.targets.name}: {how}")
    return x, y, sources


def checked_rates(option: str, keep: float | Sequence[float], layers: int) -> list[float]:
    try:
        return keep_rates(keep, layers)
    except ValueError as error:
        raise InputError(f"{option}: {error}") from error


def _inputs(path: Path, first: Layer, tokens: bool) -> tuple[np.ndarray, str]:
    values, how = read_array(path, token=first.weight.shape[1] if tokens else None)
    if values.shape[1] != first.weight.shape[1]:
        raise InputError(
            f"{path} has {values.shape[1]} columns ({how}), and {first.tensor!r} takes "
            f"{first.weight.shape[1]}. Give one example in each row; with --from-layer, the features that "
            f"enter that layer"
        )
    return values, how


def _targets(path: Path, last: Layer, rows: int, tokens: bool) -> tuple[np.ndarray, str]:
    """One row for each example. A single column for several outputs holds class labels."""
    values, how = read_array(path, rows=rows, token=len(last.weight) if tokens else None)
    outputs = len(last.weight)
    if len(values) != rows:
        raise InputError(f"{path} has {len(values)} rows ({how}), and the inputs have {rows}")
    if values.shape[1] == outputs:
        return values, how
    if values.shape[1] != 1:
        raise InputError(
            f"{path} has {values.shape[1]} columns ({how}), and {last.tensor!r} has {outputs} outputs. "
            "Give one column for each output, or one column of class labels"
        )
    one_hot = values == np.arange(outputs)
    if (strays := np.flatnonzero(~one_hot.any(axis=1))).size:
        raise InputError(
            f"{path}: row {strays[0] + 1} of the data holds {values[strays[0], 0]:g}. One column for "
            f"{outputs} outputs must hold class labels from 0 to {outputs - 1}"
        )
    return one_hot.astype(float), f"{how}; class labels, made one-hot"
