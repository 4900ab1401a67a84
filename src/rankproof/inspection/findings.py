"""An inspection in words, tables and plots, which the page, the Markdown and the terminal all show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rankproof.figures import Plot, Series, Table

from .analysis import Analysis, GapCondition, Optimum
from .inspection import Inspection

ASSUMPTION = (
    "A weights file holds no activations. This report assumes linear layers, with dropout after each hidden "
    "one. If a nonlinearity lies between these layers, the figures do not describe your network: use "
    "--from-layer to take only its linear head."
)
LISTED_VALUES = 10
LISTED_NAMES = 12
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Headline:
    label: str
    value: str
    detail: str


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str]
    table: Table | None = None
    plot: Plot | None = None


def headlines(analysis: Analysis) -> list[Headline]:
    """The figures that a reader wants first."""
    found = [
        Headline("Regularizer R", _number(analysis.regularizer), f"lower bound {_number(analysis.bound)}"),
        Headline("Equalization gap", _number(analysis.equalization_gap), "0 if equalized"),
        Headline("Effective rate ν", _number(analysis.nu), "weight of the squared nuclear norm"),
    ]
    if (loss := analysis.loss) is not None:
        found.append(
            Headline("Expected loss", _number(loss.expected), f"{_number(loss.plain)} without dropout")
        )
    if (condition := analysis.gap_condition) is not None:
        detail = f"σ₁ − σ₂ is {_number(condition.gap)}, needs {_number(condition.needed)}"
        found.append(Headline("Theorem 2.7's condition", "met" if condition.met else "not met", detail))
    return found


def caveats(inspection: Inspection) -> list[str]:
    """Where this network or its data departs from the paper's setting."""
    analysis, found = inspection.analysis, []
    if any(layer.bias is not None for layer in inspection.layers):
        carried = (
            "The expected loss carries them." if analysis.loss else "With targets, the loss carries them."
        )
        found.append(
            f"The network has biases. {carried} R, its bounds, the gap, the spectra and the predicted "
            f"optimum assume no biases, and use the weight matrices alone."
        )
    if analysis.input_keep < 1:
        found.append(f"Dropout on the inputs, at keep {analysis.input_keep:g}, counts in the loss alone.")
    if analysis.rows is None:
        found.append("No --inputs were given, so their second moment C is taken to be the identity.")
    if analysis.loss is None:
        found.append(
            "The loss, the predicted optimum and Theorem 2.7's condition need --inputs and --targets."
        )
    if len(inspection.layers) == 1:
        found.append("One layer has no hidden units, so R is 0. For dropout before it, pass --input-keep.")
    return found


def sections(inspection: Inspection) -> list[Section]:
    """The body of the report."""
    analysis = inspection.analysis
    found = [_regularizer(analysis), _spectrum(analysis)]
    if analysis.optimum and analysis.gap_condition:
        found.append(_condition(analysis.gap_condition, analysis.optimum))
    if analysis.loss and analysis.optimum:
        floor = "Least possible" if analysis.optimum.attainable else "Lower bound"
        rows = [
            ["With dropout switched off", _number(analysis.loss.plain)],
            ["Added by dropout", _number(analysis.loss.added)],
            ["Expected under dropout", _number(analysis.loss.expected)],
            [f"{floor} without biases or input dropout", _number(analysis.optimum.loss)],
        ]
        text = (
            f"The squared error ‖y − f(x)‖², averaged over {analysis.rows:,} rows and exactly over all masks."
        )
        found.append(Section("Loss", [text], Table("", ["Loss", "Value"], rows)))
    return [*found, _network(inspection)]


def _regularizer(analysis: Analysis) -> Section:
    paragraphs = [
        "Dropout adds R to the squared error. R is at least ν times the squared nuclear norm of MC^½, where "
        "M is the product of the weights and C the second moment of the inputs. It has one part for each "
        "number of masks that act together, and each part has its own bound. The largest relative excess is "
        "the equalization gap, which is 0 when all paths through the hidden units carry equal weight."
    ]
    if sum(rate < 1 for rate in analysis.keep) > 1 and len(analysis.spectrum) > 1:
        paragraphs.append(
            "With dropout in two layers or more, only a map of rank one can be equalized. This one has rank "
            f"{len(analysis.spectrum)}, so no weights for it have a gap of exactly 0."
        )
    parts = [
        (f"R{o.order}".translate(_SUBSCRIPTS), o.value, o.bound, o.gap) for o in analysis.sub_regularizers
    ]
    excess = analysis.regularizer / analysis.bound - 1 if analysis.bound else analysis.equalization_gap
    parts.append(("R", analysis.regularizer, analysis.bound, excess))
    rows = [[name, _number(value), _number(bound), _percent(gap)] for name, value, bound, gap in parts]
    table = Table("", ["Part", "Value", "Lower bound", "Excess"], rows)
    return Section("The regularizer against its bound", paragraphs, table)


def _spectrum(analysis: Analysis) -> Section:
    columns = {"This network": analysis.spectrum or [0.0]}
    paragraphs = ["The singular values of MC^½: how strongly the network responds along each direction."]
    if (optimum := analysis.optimum) is not None:
        columns |= {"Predicted optimum": optimum.spectrum, "Least squares": optimum.target_spectrum}
        paragraphs.append(
            f"Lemma A.4 predicts the optimum from the least-squares fit: it keeps {optimum.rank} of its "
            f"{len(optimum.target_spectrum)} values and lowers each by {_number(optimum.threshold)}. "
            + (
                "A network of these widths attains it, so it is the optimum of dropout training."
                if optimum.attainable
                else "That is the optimum of the convex envelope. A network this deep cannot attain it at a "
                "rank above one, so the optimum of dropout training may differ."
            )
        )
    values = list(zip_longest(*columns.values(), fillvalue=0.0))
    indices = range(1, len(values) + 1)
    series = [
        Series(label, indices, column, "dashed" if label == "Least squares" else "line")
        for label, column in zip(columns, zip(*values, strict=True), strict=True)
    ]
    if len(values) > LISTED_VALUES:
        paragraphs.append(f"The table lists the first {LISTED_VALUES}; inspection.json has all.")
    rows = [[str(index), *map(_number, row)] for index, row in enumerate(values[:LISTED_VALUES], start=1)]
    plot = Plot("The singular values, largest first", "index", "singular value", series)
    return Section("Spectrum", paragraphs, Table("", ["Index", *columns], rows), plot)


def _condition(condition: GapCondition, optimum: Optimum) -> Section:
    text = (
        "The theorem gives the optimum at any depth if the two largest singular values of the least-squares "
        f"fit satisfy σ₁ − σ₂ ≥ σ₂/ν. Here the left side is {_number(condition.gap)} and the right side is "
        f"{_number(condition.needed)}. "
    )
    if condition.met:
        text += (
            "The condition is met: the optimum without biases has rank at most one and is the predicted one."
        )
    else:
        text += "The condition is not met, so the theorem does not apply."
        text += " The prediction stands all the same for these widths." if optimum.attainable else ""
    return Section("Theorem 2.7's condition", [text])


def _network(inspection: Inspection) -> Section:
    paragraphs = [f"{source}." for source in inspection.sources]
    if names := inspection.left_out:
        more = f" and {len(names) - LISTED_NAMES} more" if len(names) > LISTED_NAMES else ""
        paragraphs.append(f"Left out: {', '.join(names[:LISTED_NAMES])}{more}.")
    rows = [
        [layer.tensor, "{1} → {0}".format(*layer.weight.shape), "no" if layer.bias is None else "yes", keep]
        for layer, keep in zip(inspection.layers, [*map(str, inspection.analysis.keep), "–"], strict=True)
    ]
    return Section("What was read", paragraphs, Table("", ["Layer", "Widths", "Bias", "Keep after"], rows))


def _number(value: float) -> str:
    return "∞" if math.isinf(value) else f"{value:.4g}"


def _percent(ratio: float) -> str:
    return "∞" if math.isinf(ratio) else f"{max(ratio, 0):,.2%}"
