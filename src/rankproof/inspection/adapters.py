"""The LoRA adapters in a file. Each adds scale · B · A · dropout(x) to the output of one frozen layer."""

import math
import re
from dataclasses import dataclass, replace
from typing import Any

from rankproof.errors import InputError
from rankproof.io.weights import WeightsFile

from .layers import Layer, _numbers, arrange

# As peft, loralib, diffusers and kohya name them. A state dict of peft has the adapter's own name as well.
_FACTOR = re.compile(
    r"(?:(?P<module>.*)[._])?lora[._](?P<side>a|b|down|up)(?:\.(?!weight$)(?P<adapter>[^.]+))?(?:\.weight)?",
    re.IGNORECASE,
)
_WRAPPER = "base_model.model."
# Settings of peft under which the update is no longer a multiple of B · A · dropout(x).
_VARIANTS = ("use_dora", "use_qalora", "alora_invocation_tokens", "arrow_config", "use_bdlora")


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
        pairs.items(), key=lambda item: (item[0][1], _numbers(item[0][0]), item[0])
    ):
        if len(pair) == 1:
            raise InputError(
                f"{next(iter(pair.values()))!r} is half of a LoRA adapter, and the other is missing"
            )
        label = module.removeprefix(_WRAPPER) or "lora"
        found.append(Adapter(module, label if name in ("", "default") else f"{label} ({name})", **pair))
    return found


def adapter_layers(
    adapter: Adapter, file: WeightsFile, transpose: bool | None
) -> tuple[list[Layer], float | None]:
    """A and B, with the scale in B, and the scale. None is one that the files do not give, taken as 1."""
    variant = [name for name in _VARIANTS if file.adapter_config.get(name)]
    variant += [name for name in file.tensors if name.startswith(f"{adapter.module}.lora_magnitude_vector")]
    if variant:
        raise InputError(f"{variant[0]!r} marks a variant of LoRA whose update A and B alone do not give")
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
    scale = _scale(adapter, file, rank=len(down.weight))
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
