"""The arguments that the dropout functions share, checked and brought into one arithmetic.

There are three arithmetics: torch's if any matrix is a tensor, exact fractions if the matrices are rational
and a `Fraction` occurs in them or in the keep rates, and float64 otherwise.
"""

import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from numbers import Integral, Rational, Real
from typing import Any, NamedTuple

import numpy as np

from rankproof.numerics.arrays import is_tensor

# Inside the package one body serves all three arithmetics, which no static type describes.
Matrix = Any  # a numpy array of floats or of Fractions, or a torch tensor
Scalar = Any  # a float, a Fraction, or a tensor without dimensions
Keep = float | Fraction | Sequence[float | Fraction] | np.ndarray


class Network(NamedTuple):
    """Checked weights and second moment (None for the identity), with λ of each hidden layer."""

    weights: list[Matrix]
    cov: Matrix | None
    variances: list[Scalar]


def checked_network(weights: Iterable[Matrix], cov: Matrix | None, keep: Keep) -> Network:
    """Check the three arguments and convert them to their common arithmetic."""
    layers = _layers(weights)
    matrices = layers if cov is None else [*layers, _covariance(cov, layers[0].shape[1])]
    rates = keep_rates(keep, len(layers) - 1)
    if any(map(is_tensor, matrices)):
        matrices, rates = _tensors(matrices), [float(rate) for rate in rates]
    elif _is_exact(matrices, rates):
        matrices, rates = [fraction_array(matrix) for matrix in matrices], [Fraction(rate) for rate in rates]
    else:
        matrices, rates = [_floats(matrix) for matrix in matrices], [float(rate) for rate in rates]
    variances = [(1 - rate) / rate for rate in rates]
    return Network(matrices[: len(layers)], None if cov is None else matrices[-1], variances)


def float_matrix(value: Matrix, name: str) -> np.ndarray:
    """A finite matrix in float64. Errors call it `name`."""
    return _floats(_matrix(value, name))


def float_weights(weights: Iterable[Matrix]) -> list[np.ndarray]:
    """Finite weights whose shapes chain, in float64."""
    return [_floats(layer) for layer in _layers(weights)]


def float_cov(cov: Matrix | None, size: int | None = None) -> np.ndarray:
    """A symmetric positive semi-definite matrix in float64. None is the identity of the given size."""
    if cov is None:
        if size is None:
            raise ValueError("cov is None: pass the second moment E[xxᵀ] of the inputs")
        return np.eye(size)
    matrix = _floats(_covariance(cov, size))
    return (matrix + matrix.T) / 2


def keep_rates(keep: Keep, layers: int) -> list[Scalar]:
    """One keep rate for each of `layers` hidden layers. Fractions stay exact."""
    plain: Any = keep.tolist() if hasattr(keep, "tolist") else keep
    several = isinstance(plain, Sequence) and not isinstance(plain, str)
    rates: list[Any] = list(plain) if several else [plain]
    for rate in rates:
        if not isinstance(rate, Real) or not 0 < float(rate) <= 1:
            raise ValueError(
                f"keep={plain!r} is not a probability in (0, 1]. It is the share of units that are kept: "
                "for torch.nn.Dropout(p), pass keep=1 - p"
            )
    if several and len(rates) != layers:
        raise ValueError(
            f"keep={plain!r} has {len(rates)} rates for {layers} hidden layers: "
            "pass one number, or one for each hidden layer"
        )
    rates = [rate if isinstance(rate, Fraction) else float(rate) for rate in rates]
    return rates if several else rates * layers


def noise_variances(keep: Keep, layers: int) -> list[Scalar]:
    """λ = (1 − θ)/θ for each hidden layer: the variance of a mask that is scaled to mean one."""
    return [(1 - rate) / rate for rate in keep_rates(keep, layers)]


def checked_widths(hidden_widths: Iterable[int]) -> list[int]:
    """The widths of the hidden layers, as positive integers."""
    plain = hidden_widths.tolist() if hasattr(hidden_widths, "tolist") else hidden_widths
    widths = list(plain) if isinstance(plain, Iterable) else None
    if widths is None or not all(isinstance(width, Integral) and int(width) > 0 for width in widths):
        raise ValueError(
            f"hidden_widths={plain!r} must list a positive integer for each hidden layer, such as [8, 8]"
        )
    return [int(width) for width in widths]


def symmetric_sqrt(cov: Matrix) -> np.ndarray:
    """The positive semi-definite C^½. Eigenvalues within rounding of zero count as zero."""
    values, vectors = np.linalg.eigh(float_cov(cov))
    values[values <= len(values) * np.finfo(float).eps * values[-1]] = 0
    return (vectors * np.sqrt(values)) @ vectors.T


def fraction_array(values: Any) -> np.ndarray:
    """An array of Fractions with exactly the given values."""
    array = np.asarray(values)
    entries = [Fraction(int(x) if isinstance(x, Integral) else x) for x in array.ravel().tolist()]
    return np.array(entries, dtype=object).reshape(array.shape)


def _squaring_type(dtype: Any) -> Any:
    """A torch type that holds the squares of this one's usual values. In float16, 256² is infinite."""
    torch = sys.modules["torch"]
    return torch.float32 if dtype == torch.float16 else dtype


def _layers(weights: Iterable[Matrix]) -> list[Matrix]:
    listed = list(weights) if isinstance(weights, Iterable) else []
    if not listed:
        raise ValueError(f"weights={weights!r} must be a list of matrices [W_1, …, W_(k+1)], each out × in")
    layers = [_matrix(layer, f"weights[{index}]") for index, layer in enumerate(listed)]
    for index, (below, above) in enumerate(pairwise(layers)):
        if above.shape[1] != below.shape[0]:
            raise ValueError(
                f"weights[{index + 1}] of shape {tuple(above.shape)} does not follow weights[{index}] "
                f"of shape {tuple(below.shape)}: list the layers from input to output, each out × in"
            )
    return layers


def _matrix(value: Matrix, name: str) -> Matrix:
    """A tensor or an array of finite real numbers with two dimensions, in the type that it came in."""
    if is_tensor(value):
        matrix, real = value, not value.is_complex()
    else:
        try:
            matrix = np.asarray(value)
        except ValueError as error:
            raise ValueError(f"{name} is not a matrix: its rows must have one length") from error
        real = matrix.dtype.kind in "biuf" or all(isinstance(entry, Real) for entry in matrix.flat)
    if not real:
        raise ValueError(f"{name} has entries of type {matrix.dtype}: pass real numbers")
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise ValueError(f"{name} has shape {tuple(matrix.shape)}: pass a matrix with rows and columns")
    if is_tensor(matrix) and matrix.is_floating_point() and matrix.element_size() == 1:
        matrix = matrix.float()  # torch stores float8, and hardly computes in it
    finite = matrix.isfinite() if is_tensor(matrix) else np.isfinite(_floats(matrix))
    if not finite.all():
        row, column = np.argwhere(_floats(finite) == 0)[0]
        entry = _floats(matrix)[row, column]
        raise ValueError(f"{name}[{row}, {column}] is {entry}: every entry must be finite")
    return matrix


def _covariance(cov: Matrix, size: int | None) -> Matrix:
    matrix = _matrix(cov, "cov")
    size = matrix.shape[0] if size is None else size
    remedy = "pass the second moment of the inputs, X.T @ X / len(X)"
    if tuple(matrix.shape) != (size, size):
        raise ValueError(f"cov has shape {tuple(matrix.shape)} and must be {size} × {size}: {remedy}")
    values = _floats(matrix)
    # Well above the rounding of a computed XᵀX, whose error is a modest multiple of eps times its norm.
    slack = _epsilon(matrix) ** (2 / 3) * np.linalg.norm(values)
    asymmetry = np.abs(values - values.T)
    if asymmetry.max() > slack:
        i, j = np.unravel_index(asymmetry.argmax(), asymmetry.shape)
        raise ValueError(
            f"cov is not symmetric: cov[{i}, {j}] = {values[i, j]} and cov[{j}, {i}] = {values[j, i]}; "
            + remedy
        )
    smallest = np.linalg.eigvalsh(values)[0]
    if smallest < -slack:
        raise ValueError(f"cov is not positive semi-definite: it has the eigenvalue {smallest:.6g}; {remedy}")
    return matrix


def _epsilon(matrix: Matrix) -> float:
    if is_tensor(matrix):
        if matrix.is_floating_point():
            return sys.modules["torch"].finfo(matrix.dtype).eps
    elif matrix.dtype.kind == "f":
        return float(max(np.finfo(matrix.dtype).eps, np.finfo(float).eps))
    return float(np.finfo(float).eps)


def _floats(matrix: Matrix) -> np.ndarray:
    if is_tensor(matrix):
        return matrix.detach().cpu().double().numpy()
    return np.asarray(matrix, dtype=float)


def _is_exact(matrices: Sequence[np.ndarray], rates: Sequence[Scalar]) -> bool:
    if any(matrix.dtype.kind == "f" for matrix in matrices):
        return False
    objects = [entry for matrix in matrices if matrix.dtype == object for entry in matrix.flat]
    rational = all(isinstance(entry, Rational) for entry in objects)
    return rational and any(isinstance(number, Fraction) for number in [*objects, *rates])


def _tensors(matrices: Sequence[Matrix]) -> list[Matrix]:
    """Tensors on the device of the first one, in the widest floating type among them."""
    torch = sys.modules["torch"]
    given = [matrix for matrix in matrices if is_tensor(matrix)]
    types = [tensor.dtype for tensor in given if tensor.is_floating_point()] or [torch.float64]
    like = {"dtype": _squaring_type(reduce(torch.promote_types, types)), "device": given[0].device}
    return [m.to(**like) if is_tensor(m) else torch.tensor(_floats(m).copy(), **like) for m in matrices]
