"""The LoRA adapters in a file. Each adds scale · B · A · dropout(x) to the output of one frozen layer."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

from rankproof.errors import InputError
from rankproof.io.weights import WeightsFile

from .layers import Layer, arrange, numbers_in

# As peft, loralib, diffusers and kohya name them. A state dict of peft has the adapter's own name as well.
_FACTOR = re.compile(
    r"(?:(?P<module>.*)[._])?lora[._](?P<side>a|b|down|up)(?:\.(?!weight$)(?P<adapter>[^.]+))?(?:\.weight)?",
    re.IGNORECASE,
)
_WRAPPER = "base_model.model."
# The settings of peft under which the update stays scale · B · A · dropout(x). Any other must be off.
_PLAIN_SETTINGS = frozenset(
    {"r", "rank_pattern", "lora_alpha", "alpha_pattern", "use_rslora", "lora_dropout", "lora_bias", "bias"}
    | {"target_modules", "exclude_modules", "layers_to_transform", "layers_pattern", "layer_replication"}
    | {"modules_to_save", "trainable_token_indices", "ensure_weight_tying", "fan_in_fan_out", "merge_weights"}
    | {"base_model_name_or_path", "revision", "task_type", "auto_mapping", "peft_version", "inference_mode"}
    | {"loftq_config", "eva_config", "corda_config", "lora_ga_config", "runtime_config"}
    | {"megatron_core", "qalora_group_size"}  # always saved, and used only under another setting
)
_PLAIN_CHOICES = {
    "peft_type": "LORA",
    "init_lora_weights": r"True|gaussian|orthogonal|eva|loftq|olora|corda|lora_ga|pissa(_niter_\d+)?",
}
# What an adapted layer may hold beside its factors: its own weights, the alpha, and the bias of B.
_PLAIN_TENSOR = re.compile(
    r"weight|bias|(base_layer|base|linear|original|weight)\..+|alpha|lora[._](B|b|up)(\.[^.]+)?\.bias"
)
_NOT_PLAIN = "Only plain LoRA is read, whose update is scale · B · A · dropout(x)"


@dataclass(frozen=True)
class Adapter:
    """`down` and `up` are the names of the tensors A and B."""

    module: str
    name: str
    down: str
    up: str

    def is_named(self, wanted: str) -> bool:
        """By its tensor, or by whole parts of its name: `layer.0`, `q_proj`, or the name given to peft."""
        return f".{wanted}." in f".{self.down}." or wanted == self.name


def adapters(file: WeightsFile) -> list[Adapter]:
    """Those on linear layers, in numeric order."""
    pairs: dict[tuple[str, str], dict[str, str]] = {}
    for tensor, values in file.tensors.items():
        if (match := _FACTOR.fullmatch(tensor)) and getattr(values, "ndim", 0) == 2:
            side = "down" if match["side"].lower() in ("a", "down") else "up"
            pairs.setdefault((match["module"] or "", match["adapter"] or ""), {})[side] = tensor
    found = []
    for (module, name), pair in sorted(
        pairs.items(), key=lambda item: (item[0][1], numbers_in(item[0][0]), item[0])
    ):
        if len(pair) == 1:
            raise InputError(
                f"{next(iter(pair.values()))!r} is half of a LoRA adapter, and the other is missing"
            )
        label = module.removeprefix(_WRAPPER) or "lora"
        found.append(Adapter(module, label if name in ("", "default") else f"{label} ({name})", **pair))
    return found


def require_plain_lora(file: WeightsFile) -> None:
    """Refuse any setting that is on, and is not known to leave the update as it is."""
    for name, value in sorted(file.adapter_config.items(), key=lambda item: item[0] != "peft_type"):
        is_plain = name in _PLAIN_CHOICES and re.fullmatch(_PLAIN_CHOICES[name], str(value))
        if value and not is_plain and name not in _PLAIN_SETTINGS:
            raise InputError(f"adapter_config.json sets {name!r} to {value!r:.60}. {_NOT_PLAIN}")


def _refuse_other_tensors(adapter: Adapter, file: WeightsFile) -> None:
    prefix = f"{adapter.module}." if adapter.module else ""
    for tensor in file.tensors:
        own = tensor.removeprefix(prefix)
        if tensor.startswith(prefix) and not (_FACTOR.fullmatch(own) or _PLAIN_TENSOR.fullmatch(own)):
            raise InputError(f"the adapter {adapter.name!r} also has the tensor {tensor!r}. {_NOT_PLAIN}")


def adapter_layers(
    adapter: Adapter, file: WeightsFile, transpose: bool | None
) -> tuple[list[Layer], float | None]:
    """A and B, with the scale in B, and the scale. None is one that the files do not give, taken as 1."""
    require_plain_lora(file)
    _refuse_other_tensors(adapter, file)
    own = {
        "0.weight": adapter.down,
        "1.weight": adapter.up,
        "1.bias": adapter.up.removesuffix("weight") + "bias",
    }
    tensors = {name: file.tensors[tensor] for name, tensor in own.items() if tensor in file.tensors}
    try:
        (down, up), _ = arrange(WeightsFile(tensors, file.format, ordered=True), transpose=transpose)
    except InputError as error:
        raise InputError(f"in the adapter {adapter.name!r}, with A as '0' and B as '1': {error}") from error
    rank, width = down.weight.shape
    if rank > max(width, len(up.weight)) and transpose is None:
        raise InputError(
            f"the adapter {adapter.name!r} would have rank {rank} on {width} inputs, so its factors may be "
            "stored as inputs × outputs. Say so with --transpose, or deny it with --no-transpose"
        )
    stated = file.adapter_config.get("r", rank)
    if stated != rank and not file.adapter_config.get("rank_pattern"):
        raise InputError(
            f"the adapter {adapter.name!r} has rank {rank}, and adapter_config.json sets 'r' to {stated!r}: "
            "they do not belong together"
        )
    scale = _scale(adapter, file, rank)
    factor = 1 if scale is None else scale
    layers = [
        replace(down, name=adapter.down.removesuffix(".weight"), tensor=adapter.down),
        Layer(
            adapter.up.removesuffix(".weight"),
            adapter.up,
            factor * up.weight,
            None if up.bias is None else factor * up.bias,
            up.transposed,
        ),
    ]
    return layers, scale


def _scale(adapter: Adapter, file: WeightsFile, rank: int) -> float | None:
    config = file.adapter_config
    alpha: Any = file.tensors.get(f"{adapter.module}.alpha", config.get("lora_alpha"))
    try:
        for pattern, value in (config.get("alpha_pattern") or {}).items():
            if re.fullmatch(rf"(.*\.)?({pattern})", adapter.module.removeprefix(_WRAPPER)):
                alpha = value
                break
        if alpha is None:
            return None
        if not math.isfinite(alpha := float(alpha)):
            raise ValueError(f"it is {alpha}")
    except (AttributeError, RuntimeError, TypeError, ValueError, re.error) as error:
        raise InputError(f"cannot read the alpha of the adapter {adapter.name!r}: {error}") from error
    return alpha / (math.sqrt(rank) if config.get("use_rslora") else rank)
