"""Read a network's files, check that they fit together, and analyse it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rankproof.errors import InputError
from rankproof.io.weights import WeightsFile, read_weights
from rankproof.numerics.dropout.chain import LINEAR

from . import activations as nonlinear
from .adapters import Adapter, adapter_layers, adapters, require_plain_lora
from .analysis import Analysis, analyse
from .effect import are_classes
from .layers import Layer, arrange, short_list
from .request import Request, checked_rates, read_data

MAX_WIDTH = 4096  # of the input and of each hidden layer: the analysis factors matrices of that size
_LOSSES = {"squared": False, "cross-entropy": True, None: None}  # whether the outputs are logits


@dataclass(frozen=True)
class Inspection:
    """An analysis with what it was made from. `sources` says how each file was read."""

    name: str
    sources: list[str]
    layers: list[Layer]
    left_out: list[str]
    analysis: Analysis
    notes: Sequence[str] = ()  # on how the files and the options were understood
    adapter: str | None = None  # the name of the LoRA adapter that the layers are
    scale: float | None = None  # its scale, if the files give it

    @property
    def has_earlier_layers(self) -> bool:
        """Whether the layers under dropout get features from others, which may know the given rows."""
        return bool(self.analysis.head or self.left_out)


def inspect_files(request: Request) -> list[Inspection]:
    """One for a network, or one for each of a file's adapters."""
    if request.targets is not None and request.inputs is None:
        raise InputError("--targets needs --inputs: the loss is taken over pairs of rows")
    if request.loss not in _LOSSES:
        raise InputError(f"--loss {request.loss!r} must be squared or cross-entropy")
    file = read_weights(request.weights)
    try:
        with np.errstate(over="raise"):
            if chosen := _chosen_adapters(file, request):
                return [_adapter(adapter, file, request, chosen) for adapter in chosen]
            if "peft_type" in file.adapter_config and not (request.from_layer or request.names):
                require_plain_lora(file)
            return [_network(file, request)]
    except (FloatingPointError, OverflowError) as error:
        raise InputError(
            f"{request.weights}: the weights or the data are so large that the loss overflows"
        ) from error


def _network(file: WeightsFile, request: Request) -> Inspection:
    layers, left_out = _layers(file, request)
    _require_narrow(layers, request)
    hidden, head, notes = len(layers) - 1, nonlinear.known_head(layers, file), list[str]()
    keep, input_keep = _keeps(file, request, hidden, head, notes)
    rates = checked_rates("--keep", 1.0 if keep is None else keep, hidden)
    activations = _activations(request, hidden, head, notes)
    if head is not None and head.dropout_first and input_keep is None:
        input_keep = rates[0]
    if input_keep is None and nonlinear.has_room_before(layers[0], file):
        raise InputError(
            f"{request.weights}: a module without weights comes before the layer {layers[0].name!r}. If it "
            "is nn.Dropout(p), pass 1 − p as --input-keep. If it is no dropout, pass --input-keep 1"
        )
    if hidden and np.isscalar(keep):
        rates, placed = nonlinear.spread(rates[0], layers, activations)
        notes += placed
    if head is None and not request.dropout_after:
        nonlinear.require_any_order(activations, rates)

    x, y, sources = read_data(layers, file, request)
    if hidden and request.activations and x is not None and y is not None:
        rival = nonlinear.rival(layers, activations, x, y)
        if rival.clear and rival.ratio < 1 / 2:
            notes.append(f"Check --activation: {rival}.")
    classifier = head is not None or "ForSequenceClassification" in str(file.config.get("architectures"))
    if classifier and request.loss is None and y is not None and y.shape[1] > 1 and are_classes(y):
        request = replace(request, loss="cross-entropy")
    analysis = _analysis(layers, x, y, rates, input_keep, activations, request)
    return Inspection(request.name, sources, layers, left_out, analysis, notes)


def _keeps(
    file: WeightsFile, request: Request, hidden: int, head: nonlinear.KnownHead | None, notes: list[str]
) -> tuple[float | Sequence[float] | None, float | None]:
    """The rates after the hidden layers and before the first, as they were given or found in the file."""
    keep, input_keep = request.keep, request.input_keep
    if not hidden and keep is not None:  # the only place for dropout is before the layer
        (rate,) = checked_rates("--keep", keep, 1)
        if input_keep not in (None, 1, rate) and rate < 1:
            notes.append("One layer has one place for dropout, so --input-keep was used and --keep was not.")
        return 1.0, rate if input_keep in (None, 1) else input_keep
    if keep is not None or input_keep is not None:
        return keep, input_keep
    if head and (setting := nonlinear.head_rate(file)):
        notes.append("The rate is {} = {:g}, from config.json.".format(*setting))
        return round(1 - setting[1], 15), None
    listed = [f"{key} {value}" for key, value in file.config.items() if "drop" in key and value]
    raise InputError(_missing_keep(f" Its config.json has {short_list(listed)}." if listed else ""))


def _activations(
    request: Request, hidden: int, head: nonlinear.KnownHead | None, notes: list[str]
) -> list[str]:
    if request.activations is not None:
        activations = nonlinear.checked(request.activations, hidden)
        if not hidden and nonlinear.checked(request.activations, 1) != [LINEAR]:
            notes.append("--activation was not used: one layer has no hidden units.")
        return activations
    if head is not None:
        notes.append(
            f"The layers were recognized as a head of transformers, with {head.activation} between them."
        )
        return [head.activation]
    if hidden:
        raise InputError(
            f"{request.weights} has {hidden + 1} layers, and weights do not record what lies between them. "
            "Say what follows each hidden layer with --activation relu, or --activation none if the network "
            "is linear"
        )
    return []


def _layers(file: WeightsFile, request: Request) -> tuple[list[Layer], list[str]]:
    """The chain that the options select, beside any adapters of other layers."""
    adapted = {tensor: adapter.module for adapter in adapters(file) for tensor in (adapter.down, adapter.up)}
    rest = replace(file, tensors={name: t for name, t in file.tensors.items() if name not in adapted})
    try:
        layers, left_out = arrange(
            rest, from_layer=request.from_layer, names=request.names, transpose=request.transpose
        )
    except InputError as error:
        others = (
            f". It also has adapters on {short_list([*dict.fromkeys(adapted.values())])}" if adapted else ""
        )
        raise InputError(f"{request.weights}: {error}{others}") from error
    for layer in layers:
        if layer.name.removesuffix(".base_layer") in adapted.values():
            raise InputError(
                f"{request.weights}: {layer.name!r} has a LoRA adapter. Merge it in first, or choose it "
                "with --from-layer"
            )
    return layers, [*left_out, *adapted]


def _chosen_adapters(file: WeightsFile, request: Request) -> list[Adapter]:
    """Those that the options select. None are if they name other layers, such as a head saved with them."""
    found = adapters(file)
    if request.names:
        named = [name.removesuffix(".weight") for name in request.names]
        return [a for a in found if named == [a.down.removesuffix(".weight"), a.up.removesuffix(".weight")]]
    return [
        adapter for adapter in found if request.from_layer is None or adapter.is_named(request.from_layer)
    ]


def _adapter(adapter: Adapter, file: WeightsFile, request: Request, chosen: list[Adapter]) -> Inspection:
    apart = len({each.module for each in chosen}) > 1
    if (request.inputs and apart) or (request.targets and len(chosen) > 1):
        raise InputError(
            f"{request.weights} holds {len(chosen)} adapters, and each has its own data. Choose one with "
            f"--from-layer, such as {adapter.name!r}"
        )
    if request.activations and nonlinear.checked(request.activations, 1) != [LINEAR]:
        raise InputError(f"{request.weights} holds LoRA adapters, which are linear: leave out --activation")
    layers, scale = adapter_layers(adapter, file, request.transpose)
    if request.inputs:
        _require_narrow(layers, request)
    keep, input_keep, notes = request.keep, request.input_keep, []
    if keep is None and input_keep is None:
        if not isinstance(dropped := file.adapter_config.get("lora_dropout"), int | float):
            raise InputError(_missing_keep(" For LoRA, p is lora_dropout."))
        keep = round(1 - dropped, 15)
        notes.append(f"The rate is lora_dropout = {dropped:g}, from adapter_config.json.")
    if input_keep is None and keep is not None:  # LoRA drops inputs, and nothing between A and B
        input_keep, keep = checked_rates("--keep", keep, 1)[0], None
    x, y, sources = read_data(layers, file, request, tokens=True)
    if y is not None:
        if are_classes(y):
            raise InputError("class labels belong to the whole model, not to an adapter: leave out --targets")
        if scale is None:
            raise InputError(
                f"the loss depends on the scale of {adapter.name!r}, and no adapter_config.json beside it "
                "gives lora_alpha. Put that file there, or leave out --targets"
            )
        notes.append("The targets were taken for what the adapter should add to its frozen layer's output.")
    rates = checked_rates("--keep", 1.0 if keep is None else keep, 1)
    analysis = _analysis(layers, x, y, rates, input_keep, [LINEAR], request)
    used = {tensor for each in chosen for tensor in (each.down, each.up)}
    left_out = [tensor for tensor in file.tensors if tensor not in used]
    return Inspection(request.name, sources, layers, left_out, analysis, notes, adapter.name, scale)


def _analysis(
    layers: list[Layer],
    inputs: np.ndarray | None,
    targets: np.ndarray | None,
    keep: list[float],
    input_keep: float | None,
    activations: list[str],
    request: Request,
) -> Analysis:
    logits = _LOSSES[request.loss]
    if logits and (targets is None or not are_classes(targets)):
        raise InputError("--loss cross-entropy needs --inputs, and --targets that are class labels")
    (first,) = checked_rates("--input-keep", 1.0 if input_keep is None else input_keep, 1)
    return analyse(
        layers, inputs, targets, keep=keep, input_keep=first, activations=activations, logits=logits
    )


def _missing_keep(hint: str) -> str:
    return f"--keep is needed, since weights do not record their dropout: 1 − p for nn.Dropout(p).{hint}"


def _require_narrow(layers: list[Layer], request: Request) -> None:
    for layer in layers:
        if (width := layer.weight.shape[1]) > MAX_WIDTH:
            raise InputError(
                f"{request.weights}: {layer.tensor!r} has {width} inputs, and the limit is {MAX_WIDTH}. "
                "Start after it with --from-layer"
            )
