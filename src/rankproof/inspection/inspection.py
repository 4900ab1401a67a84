"""Read a network's files, check that they fit together, and analyse it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rankproof.errors import InputError
from rankproof.io.arrays import read_array
from rankproof.io.weights import read_weights
from rankproof.numerics.dropout.arguments import keep_rates

from .analysis import Analysis, analyse
from .layers import Layer, arrange

MAX_WIDTH = 4096  # of the input and of each hidden layer: the analysis factors matrices of that size


@dataclass(frozen=True)
class Inspection:
    """An analysis with what it was made from. `sources` says how each file was read."""

    name: str
    sources: list[str]
    layers: list[Layer]
    left_out: list[str]
    analysis: Analysis


def inspect_files(
    weights: Path,
    *,
    keep: float | Sequence[float],
    input_keep: float = 1.0,
    inputs: Path | None = None,
    targets: Path | None = None,
    from_layer: str | None = None,
    names: Sequence[str] | None = None,
) -> Inspection:
    """The work of `rankproof inspect`, whose options these are. Raises `InputError` for what does not fit."""
    if targets is not None and inputs is None:
        raise InputError("--targets needs --inputs: the loss is taken over pairs of rows")
    if input_keep != 1 and targets is None:
        raise InputError("--input-keep counts in the loss alone, which needs --inputs and --targets")
    file = read_weights(weights)
    try:
        layers, left_out = arrange(file, from_layer=from_layer, names=names)
    except InputError as error:
        raise InputError(f"{weights}: {error}") from error
    for layer in layers:
        if (width := layer.weight.shape[1]) > MAX_WIDTH:
            raise InputError(
                f"{weights}: {layer.tensor!r} has {width} inputs, and the limit is {MAX_WIDTH}. "
                "Start after it with --from-layer"
            )
    rates = _rates("--keep", keep, len(layers) - 1)
    _rates("--input-keep", input_keep, 1)

    sources = [f"{weights.name}: {file.format}, {len(file.tensors)} tensors"]
    x = y = None
    if inputs is not None:
        x, how = _inputs(inputs, layers[0])
        sources.append(f"{inputs.name}: {how}")
        if targets is not None:
            y, how = _targets(targets, layers[-1], len(x))
            sources.append(f"{targets.name}: {how}")
    try:
        with np.errstate(over="raise"):
            analysis = analyse(layers, x, y, keep=rates, input_keep=input_keep)
    except (FloatingPointError, OverflowError) as error:
        raise InputError(f"{weights}: the weights or the data are so large that R overflows") from error
    return Inspection(weights.name, sources, layers, left_out, analysis)


def _rates(option: str, keep: float | Sequence[float], layers: int) -> list[float]:
    try:
        return keep_rates(keep, layers)
    except ValueError as error:
        raise InputError(f"{option}: {error}") from error


def _inputs(path: Path, first: Layer) -> tuple[np.ndarray, str]:
    values, how = read_array(path)
    if values.shape[1] != first.weight.shape[1]:
        raise InputError(
            f"{path} has {values.shape[1]} columns ({how}), and {first.tensor!r} takes "
            f"{first.weight.shape[1]}. Give one example in each row; with --from-layer, the features that "
            f"enter that layer"
        )
    return values, how


def _targets(path: Path, last: Layer, rows: int) -> tuple[np.ndarray, str]:
    """One row for each example. A single column for several outputs holds class labels."""
    values, how = read_array(path, rows=rows)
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
