"""Read named tensors from safetensors, npz or torch files, without running anything that they hold."""

import json
import pickle
import re
import zipfile
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.torch
import torch

from rankproof.errors import InputError
from rankproof.io.text import read_text

CHECKPOINT_KEYS = ("state_dict", "model_state_dict", "model", "net")
_SAVED_MODELS = (
    "*model.safetensors",
    "*model.safetensors.index.json",
    "*model.bin",
    "*model-*01-of-*",
)  # as `save_pretrained` names them
_SHARD = re.compile(  # model-00001-of-00002 and part_1_of_2, but not fold_1_of_5
    r"(?P<stem>.*(?:model|weights|shard|part)[-_.]?|(?:.*\D)?(?=\d{5}))(?P<number>\d+)"
    r"(?P<rest>[-_]?of[-_]?(?P<count>\d{1,5})(?!\d).*)"
)


@dataclass(frozen=True)
class WeightsFile:
    """Tensors or arrays by name. `ordered` says whether the format keeps the order of saving.

    `config` and `adapter_config` hold the settings that Hugging Face's libraries save beside the weights.
    """

    tensors: Mapping[str, Any]
    format: str
    ordered: bool
    config: Mapping[str, Any] = field(default_factory=dict)
    adapter_config: Mapping[str, Any] = field(default_factory=dict)


def read_weights(path: Path) -> WeightsFile:
    """Read a whole model, from its file, its folder, any one of its shards or their index."""
    path = _model_in(path) if path.is_dir() else path
    shards = _shards(path)
    tensors: dict[str, Any] = {}
    for shard in shards:
        if shard != path and not shard.exists():
            raise InputError(f"{path} is part of a model in {len(shards)} shards, and {shard} is missing")
        kind, found = _read_file(shard)
        if repeated := sorted(tensors.keys() & found.keys()):
            raise InputError(
                f"{shard} and an earlier shard both hold {repeated[0]!r}: merge them into one file"
            )
        tensors |= found
    config, adapter = {}, path.with_name("adapter_config.json")
    with suppress(InputError, OSError):  # any program may have a file of this name
        config = _read_json(path.with_name("config.json"))
    return WeightsFile(
        tensors,
        kind if len(shards) == 1 else f"{kind} in {len(shards)} shards",
        ordered=kind != "safetensors",
        config=config if config.keys() & {"architectures", "transformers_version"} else {},
        adapter_config=_read_json(adapter) if adapter.exists() else {},
    )


def _model_in(folder: Path) -> Path:
    for pattern in _SAVED_MODELS:
        if len(found := [path for path in folder.glob(pattern) if path.is_file()]) > 1:
            raise InputError(f"{folder} holds both {found[0].name} and {found[1].name}: name one of them")
        if found:
            return found[0]
    raise InputError(f"{folder} is a folder without a model.safetensors: name the file of weights")


def _shards(path: Path) -> list[Path]:
    """The files of the model: those that an index lists with this one, or else those that its name counts."""
    indexes = [path] if path.name.endswith(".index.json") else sorted(path.parent.glob("*.index.json"))
    for index in indexes:
        listed = _read_json(index).get("weight_map")
        names = sorted({Path(str(name)).name for name in listed.values()}) if isinstance(listed, dict) else []
        if names and path.name in (index.name, *names):
            return [path.parent / name for name in names]
    if (shard := _SHARD.fullmatch(path.name)) and int(shard["number"]) <= int(shard["count"]) > 0:
        digits = len(shard["number"]) if shard["number"][0] == "0" else 1

        def named(number: int) -> Path:
            return path.with_name(f"{shard['stem']}{number:0{digits}}{shard['rest']}")

        first = 0 if named(0).exists() else 1
        if path in (shards := [named(first + number) for number in range(int(shard["count"]))]):
            return shards
    return [path]


def _read_json(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(read_text(path).text)
    except json.JSONDecodeError as error:
        raise InputError(f"{path} is not valid JSON: {error}. Mend it, or move it away") from error
    return stored if isinstance(stored, dict) else {}


def _read_file(path: Path) -> tuple[str, dict[str, Any]]:
    """The format, which the content decides whatever the suffix, and the tensors."""
    with path.open("rb") as file:
        start = file.read(9)
    reader: Callable[[Path], dict[str, Any]]
    if start[8:] == b"{":
        kind, reader = "safetensors", safetensors.torch.load_file
    elif start.startswith(b"PK") and _holds_arrays(path):
        kind, reader = "npz", _read_npz
    elif start.startswith((b"PK", pickle.PROTO)):
        kind, reader = "torch", _read_torch
    elif start.startswith(b"version h"):
        raise InputError(f"{path} is a Git LFS pointer: fetch the weights with `git lfs pull`")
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
    return kind, tensors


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
