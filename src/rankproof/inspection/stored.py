"""The format of inspection.json."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator

from rankproof.model.formats import Format

from .analysis import Analysis
from .findings import caveats
from .inspection import Inspection

FORMAT = 2
WITHOUT_INPUTS = (
    "No inputs were given. The figures describe the weights alone, with the identity for the inputs' second "
    "moment, and do not tell the noise on real data."
)


@dataclass(frozen=True)
class StoredLayer:
    name: str
    shape: tuple[int, ...]
    bias: bool


@dataclass(frozen=True, kw_only=True)
class StoredResult(Analysis):
    """The figures of one network or adapter, with what they were made from."""

    assumption: str
    caveats: list[str]
    sources: list[str]
    layers: list[StoredLayer]
    left_out: list[str]
    adapter: str | None = None
    scale: float | None = None


def read_inspection(path: Path | str) -> list[StoredResult]:
    """The result in an inspection.json of any release, or the result of each adapter in it."""
    return _STORED.read(Path(path))


def stored_text(inspections: Sequence[Inspection]) -> str:
    """One result stands at the top level, and several in a list."""
    first, *others = records = [_record(inspection) for inspection in inspections]
    stored = {"format": FORMAT, **({"adapters": records} if others else first)}
    return json.dumps(stored, indent=1, ensure_ascii=False, allow_nan=False) + "\n"


def _record(inspection: Inspection) -> dict[str, Any]:
    layers = [StoredLayer(x.name, x.weight.shape, x.bias is not None) for x in inspection.layers]
    return {
        "adapter": inspection.adapter,
        "scale": inspection.scale,
        "assumption": WITHOUT_INPUTS if inspection.analysis.rows is None else "",
        "caveats": caveats(inspection),
        "sources": inspection.sources,
        "layers": [asdict(layer) for layer in layers],
        "left_out": inspection.left_out,
        **asdict(inspection.analysis, dict_factory=_without_infinity),
    }


def _without_infinity(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON has no infinity, so an unbounded ratio is null."""
    return {name: None if value == math.inf else value for name, value in fields}


def _results(stored: dict[str, Any]) -> list[dict[str, Any]]:
    records = stored.get("adapters", [stored])
    for record in records:
        ratios = [(order, "gap") for order in record["sub_regularizers"]]
        if ratios:
            ratios.append((record, "equalization_gap"))
        ratios.append((record["gap_condition"], "needed"))
        for holder, key in ratios:
            if holder is not None and holder[key] is None:
                holder[key] = math.inf
    return records


def _from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """Every network was read as linear, and its optimum left out biases and input dropout."""
    if old["optimum"] is not None:
        old["optimum"]["weights_only"] = old["input_keep"] < 1 or any(x["bias"] for x in old["layers"])
    return {**old, "activations": ["none"] * len(old["keep"])}


_RESULTS: Any = Annotated[list[StoredResult], BeforeValidator(_results)]
_STORED: Format[list[StoredResult]] = Format("an inspection", FORMAT, _RESULTS, {1: _from_format_1})
