"""Store a case as JSON without loss, and show it to a reader. Decoding evaluates and imports no text."""

import dataclasses
import math
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

from ..model.case import Case
from ..numerics.arrays import is_tensor
from .base import CheckError

SHOWN_ENTRIES = 64


def fields_of(value: Any) -> dict[str, Any] | None:
    """The named parts of a `Case`, a dataclass or a named tuple."""
    if isinstance(value, Case):
        return dict(vars(value))
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return value._asdict() if isinstance(value, tuple) and hasattr(value, "_asdict") else None


def _rebuilt(kind: Any, fields: dict[str, Any]) -> Any:
    if issubclass(kind, Case | tuple):
        return kind(**fields)
    record = object.__new__(kind)
    for field in dataclasses.fields(kind):
        object.__setattr__(record, field.name, fields[field.name])
    return record


def map_leaves(function: Callable[[Any], Any], value: Any) -> Any:
    """A copy of nested containers, with `function` applied to each number or array in them."""
    if (fields := fields_of(value)) is not None:
        return _rebuilt(type(value), map_leaves(function, fields))
    if isinstance(value, dict):
        return {key: map_leaves(function, item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map_leaves(function, item) for item in value)
    return function(value)


def leaves(value: Any) -> list[Any]:
    found: list[Any] = []
    map_leaves(found.append, value)
    return found


def encode(value: Any) -> Any:
    if (fields := fields_of(value)) is not None:
        stored = {name: encode(item) for name, item in fields.items()}
        kind = type(value)
        return {"case": stored} if kind is Case else {"record": [kind.__module__, kind.__qualname__, stored]}
    if is_tensor(value):
        return {"tensor": encode(value.detach().cpu().numpy())}
    if isinstance(value, np.ndarray):
        return {"array": [encode(value.ravel().tolist()), list(value.shape), value.dtype.name]}
    if isinstance(value, np.generic) and not isinstance(value, float | str):
        return {"scalar": encode(np.asarray(value))}
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else {"float": str(value)}
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": encode(list(value))}
    if isinstance(value, dict):
        return {"dict": [encode(list(pair)) for pair in value.items()]}
    if isinstance(value, complex):
        return {"complex": encode([value.real, value.imag])}
    if isinstance(value, Fraction):
        return {"fraction": [value.numerator, value.denominator]}
    if isinstance(value, sp.MatrixBase):
        return {"matrix": encode(value.tolist())}
    if isinstance(value, sp.Expr) and all(part.is_Rational for part in value.as_real_imag()):
        return {"rational": [[part.p, part.q] for part in value.as_real_imag()]}
    raise CheckError(
        f"a case that holds {value!r} cannot be stored as a counterexample. "
        "Draw plain data (numbers, Fractions, arrays) and build other objects inside the check's functions"
    )


def decode(stored: Any) -> Any:
    if isinstance(stored, list):
        return [decode(item) for item in stored]
    if not isinstance(stored, dict):
        return stored
    ((tag, body),) = stored.items()
    return _DECODERS[tag](body)


def _record(body: list[Any]) -> Any:
    module, name, fields = body
    kind: Any = vars(sys.modules[module])[name]  # only a class that the claims file has loaded already
    if not (isinstance(kind, type) and (dataclasses.is_dataclass(kind) or issubclass(kind, tuple))):
        raise TypeError(f"{name} is not a dataclass or a named tuple")
    return _rebuilt(kind, {key: decode(item) for key, item in fields.items()})


def _tensor(body: Any) -> Any:
    import torch

    return torch.from_numpy(decode(body))


_DECODERS: dict[str, Callable[[Any], Any]] = {
    "array": lambda body: np.array(decode(body[0]), dtype=body[2]).reshape(body[1]),
    "case": lambda body: Case(**{name: decode(item) for name, item in body.items()}),
    "complex": lambda body: complex(*decode(body)),
    "dict": lambda body: dict(decode(body)),
    "float": float,
    "fraction": lambda body: Fraction(int(body[0]), int(body[1])),
    "matrix": lambda body: sp.Matrix([[_sympy_number(item) for item in row] for row in body]),
    "rational": lambda body: sp.Rational(*map(int, body[0])) + sp.I * sp.Rational(*map(int, body[1])),
    "record": _record,
    "scalar": lambda body: decode(body)[()],
    "tensor": _tensor,
    "tuple": lambda body: tuple(decode(body)),
}


def _sympy_number(stored: Any) -> sp.Expr:
    return sp.sympify(decode(stored), strict=True)  # strict: text is refused, never parsed


def show(value: Any, digits: int = 8) -> str:
    if is_tensor(value):
        value = value.detach().cpu().numpy()
    if isinstance(value, np.ndarray | sp.MatrixBase):
        if math.prod(value.shape) > SHOWN_ENTRIES:
            return f"({' × '.join(map(str, value.shape))} array)"
        return show(value.tolist(), digits)
    if isinstance(value, dict) and value and all(type(key) is tuple for key in value):  # an indexed array
        entries = (f"{', '.join(map(str, key))}: {show(entry, digits)}" for key, entry in value.items())
        return "{" + "; ".join(entries) + "}"
    if (fields := value if isinstance(value, dict) else fields_of(value)) is not None:
        return "(" + ", ".join(f"{k} = {show(v, digits)}" for k, v in fields.items()) + ")"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(show(item, digits) for item in value) + "]"
    if isinstance(value, Fraction) and max(abs(value.numerator), value.denominator) > 10**9:
        return f"{sp.Rational(value).evalf(digits + 4)}…"
    if isinstance(value, sp.Expr) and value.is_number and value.is_finite and not value.is_Rational:
        return f"{value} ≈ {value.evalf(digits)}" if len(str(value)) < 40 else f"{value.evalf(digits)}…"
    if hasattr(value, "rad"):  # an interval
        return str(value.str(digits + 4))
    return f"{value:.{digits}g}" if isinstance(value, float | np.floating) else str(value)


def show_inputs(case: Any) -> dict[str, str]:
    named = case if isinstance(case, dict) else fields_of(case)
    return {"case": show(case)} if named is None else {str(name): show(item) for name, item in named.items()}
