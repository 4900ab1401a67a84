"""Numbers, and the places in a network, as the report words them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rankproof.figures import Plot, Table

from ..plurals import counted
from .effect import Effect
from .inspection import Inspection

CARRIED = 0.99  # the share of the outputs' variance that the directions in use carry


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str]
    table: Table | None = None
    plot: Plot | None = None
    listed: bool = False  # the paragraphs are items of a list


def number(value: float) -> str:
    return "∞" if math.isinf(value) else f"{value:.4g}"


def share(ratio: float) -> str:
    """A percentage with two digits, or with all its whole ones."""
    if abs(ratio) >= 0.1:
        return f"{ratio:,.0%}"
    if 0 < abs(ratio) < 1e-4:
        return "under 0.01%"
    return f"{100 * ratio:.2g}%"


def relative_noise(effect: Effect) -> str | None:
    """The root mean square of the noise, as a share of the outputs' standard deviation."""
    return share(math.sqrt(effect.noise / effect.signal)) if effect.signal else None


def directions(spectrum: Sequence[float]) -> int:
    """How many of the strongest directions carry nearly all of the variance."""
    if not any(spectrum):
        return 0
    energy = np.cumsum((np.array(spectrum) / max(spectrum)) ** 2)
    return int(np.searchsorted(energy, CARRIED * energy[-1])) + 1


def layer_name(inspection: Inspection, index: int) -> str:
    return "AB"[index] if inspection.adapter else f"layer '{inspection.layers[index].name or 'weight'}'"


def diagram(inspections: Sequence[Inspection]) -> str:
    """The network as it was understood, such as "4 inputs → layer '0' → dropout (keep 0.5) → …"."""
    inspection, analysis = inspections[0], inspections[0].analysis
    ends = [
        counted(inspection.layers[0].weight.shape[1], "input"),
        counted(len(inspection.layers[-1].weight), "output"),
    ]
    if len(inspections) > 1:
        ends = ["Each adapter: inputs", "outputs"]
    elif inspection.adapter:
        ends[0] = f"{inspection.adapter}: {ends[0]}"
    steps = ends[:1]
    for index, activation in enumerate(["none", *analysis.activations]):
        if activation != "none":
            steps.append(activation)
        if rate := analysis.sites.get(index):
            steps.append(f"dropout (keep {rate:g}, p = {1 - rate:.6g})")
        steps.append(layer_name(inspection, index))
    return " → ".join([*steps, ends[1]])
