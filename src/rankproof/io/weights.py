"""Read named tensors from a safetensors, npz or torch file, without running anything that it holds."""

import pickle
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch

from rankproof.errors import InputError

CHECKPOINT_KEYS = ("state_dict", "model_state_dict", "model", "net")


@dataclass(frozen=True)
class WeightsFile:
    """Tensors or arrays by name. `ordered` says whether the format keeps the order of saving."""

    tensors: Mapping[str, Any]
    format: str
    ordered: bool


def read_weights(path: Path) -> WeightsFile:
    """Read a file by its content, whatever its suffix."""
    with path.open("rb") as file:
        start = file.read(9)
    reader: Callable[[Path], dict[str, Any]]
    if start[8:] == b"{":
        kind, reader = "safetensors", safetensors.torch.load_file
    elif start.startswith(b"PK") and _holds_arrays(path):
        kind, reader = "npz", _read_npz
    elif start.startswith((b"PK", pickle.PROTO)):
        kind, reader = "torch", _read_torch
    else:
        raise InputError(f"{path} is not a safetensors file, an npz file or a torch state dict")
    try:
        tensors = reader(path)
    except InputError:
        raise
    except Exception as error:  # three parsers, each with many ways to fail on a damaged file
        raise InputError(f"{path} cannot be read as {kind}: {error}") from error
    if not tensors:
        raise InputError(f"{path} holds no tensors")
    return WeightsFile(tensors, kind, ordered=kind != "safetensors")


def _holds_arrays(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return all(name.endswith(".npy") for name in archive.namelist())
    except zipfile.BadZipFile as error:
        raise InputError(f"{path} is a damaged or incomplete archive: {error}") from error


def _read_npz(path: Path) -> dict[str, Any]:
    with np.load(path, allow_pickle=False) as archive:
        return dict(archive)


def _read_torch(path: Path) -> dict[str, Any]:
    remedy = "Save the weights with torch.save(model.state_dict(), FILE)"
    try:
        with path.open("rb") as file:  # given a name, torch would choose the format by its suffix
            stored = torch.load(file, map_location="cpu", weights_only=True)
    except pickle.UnpicklingError as error:
        raise InputError(f"{path} holds Python objects, and loading them could run code. {remedy}") from error
    if not isinstance(stored, Mapping):
        raise InputError(f"{path} holds a {type(stored).__name__}, not named tensors. {remedy}")
    inner = [key for key in CHECKPOINT_KEYS if isinstance(stored.get(key), Mapping)]
    return {str(name): value for name, value in (stored[inner[0]] if inner else stored).items()}
