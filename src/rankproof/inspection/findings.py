"""The report after its opening: the key figures, the caveats, and the tables behind the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rankproof.figures import Plot, Series, Table

from .analysis import Analysis
from .inspection import Inspection
from .wording import CARRIED, Section, directions, layer_name, number, relative_noise, share

LISTED_VALUES = 10
LISTED_NAMES = 4
_PLOTTED_VALUES = 100
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Headline:
    label: str
    value: str
    detail: str


def headlines(analysis: Analysis) -> list[Headline]:
    """The figures that a reader wants first. Without inputs, none is the network's own."""
    found = []
    if analysis.rows and analysis.effect and (size := relative_noise(analysis.effect)):
        found.append(Headline("Noise in the outputs", size, "of their spread across inputs"))
    if analysis.loss and not analysis.logits:
        without = f"{number(analysis.loss.plain)} with it off"
        found.append(Headline("Squared error under dropout", number(analysis.loss.expected), without))
    if classes := analysis.classes:
        without = f"{classes.accuracy:.1%} with it off"
        found.append(Headline("Accuracy under dropout", f"{classes.dropped_accuracy:.1%}", without))
    return found


def caveats(inspection: Inspection) -> list[str]:
    """What the figures rest on, beyond the files and the options."""
    found = list(inspection.notes)
    if inspection.adapter and inspection.scale is None:
        found.append(
            "No adapter_config.json gives lora_alpha, so the scale was taken to be 1: sizes are those of "
            "B · A alone. Percentages and ranks do not depend on it."
        )
    if not inspection.adapter and inspection.left_out:
        found.append("The rest of the model was left out, and so was any dropout in it.")
    if inspection.analysis.logits:
        found.append("The outputs were read as logits, trained on cross-entropy.")
    return found


def sections(inspection: Inspection) -> list[Section]:
    """The tables and the plot of one network. What does not apply is left out."""
    parts = (_losses, _sites, _spectrum, _rates, _regularizer)
    return [*(section for part in parts for section in part(inspection)), _network([inspection])]


def adapter_sections(inspections: Sequence[Inspection]) -> list[Section]:
    measured = inspections[0].analysis.rows is not None
    rows = []
    for each in inspections:
        effect = each.analysis.effect
        assert effect is not None  # an adapter is linear
        used = f"{directions(effect.spectrum or [])} of {len(each.layers[0].weight)}"
        if measured:
            rows.append([str(each.adapter), number(effect.noise), relative_noise(effect) or "–", used])
        else:
            rows.append([str(each.adapter), number(effect.signal**0.5), used])
    if measured:
        header = ["Adapter", "Noise", "Size", "Directions in use"]
        text = (
            "The noise is what dropout adds to the squared error at the adapter's output, and its size is a "
            f"share of that output's spread. The directions in use carry {share(CARRIED)} of that output's "
            "variance."
        )
    else:
        header = ["Adapter", "Norm of the update", "Directions in use"]
        text = f"The norm is Frobenius's, and the directions in use carry {share(CARRIED)} of its square."
    return [Section("Each adapter", [text], Table("", header, rows)), _network(inspections)]


def _losses(inspection: Inspection) -> Iterator[Section]:
    analysis, loss, optimum = inspection.analysis, inspection.analysis.loss, inspection.analysis.optimum
    if loss is None:
        return
    rows, paragraphs = [], [f"All figures are means over the {analysis.rows:,} rows."]
    if not analysis.logits:
        rows.append(["Squared error", number(loss.plain), number(loss.expected)])
        paragraphs[0] += " The squared error is summed over the outputs, and " + (
            "averaged exactly over all masks."
            if optimum
            else f"sampled with a standard error of {loss.error:.1g}."
        )
        if optimum and optimum.attainable:
            rows.append(
                ["The same at the optimum of training", number(optimum.plain or 0), number(optimum.loss)]
            )
        elif optimum:
            rows.append(["A floor for any weights, which may be out of reach", "", number(optimum.loss)])
        if optimum and analysis.head:
            paragraphs.append(
                f"The table's second row leaves the layers before {layer_name(inspection, analysis.head)} "
                "as they are."
            )
    if classes := analysis.classes:
        paragraphs[0] += " The figures on classes are sampled."
        if classes.cross_entropy is not None and classes.dropped_cross_entropy is not None:
            rows.append(
                ["Cross-entropy", f"{classes.cross_entropy:.3g}", f"{classes.dropped_cross_entropy:.3g}"]
            )
        rows.append(["Accuracy", f"{classes.accuracy:.1%}", f"{classes.dropped_accuracy:.1%}"])
    yield Section("Loss", paragraphs, Table("", ["Figure", "Dropout off", "Dropout on"], rows))


def _sites(inspection: Inspection) -> Iterator[Section]:
    analysis, effect = inspection.analysis, inspection.analysis.effect
    if effect and analysis.rows and len(analysis.sites) > 1:
        text = (
            "The noise is the mean squared distance between the outputs with dropout and without it: "
            f"{number(effect.noise)} in all. "
        ) + (
            "Each row was sampled with the other dropout off, so the rows need not add up to that."
            if analysis.head is None
            else "A mask also multiplies the noise of earlier ones, and that part counts as its own."
        )
        rows = [
            [layer_name(inspection, site), f"{rate:g}", number(effect.sites[site])]
            for site, rate in analysis.sites.items()
        ]
        yield Section("Where the noise arises", [text], Table("", ["Dropout before", "Keep", "Noise"], rows))


def _spectrum(inspection: Inspection) -> Iterator[Section]:
    analysis, optimum = inspection.analysis, inspection.analysis.optimum
    if analysis.effect is None or analysis.effect.spectrum is None or analysis.logits:
        return
    columns = {"This network": analysis.effect.spectrum or [0.0]}
    text = (
        "How far the outputs move along each of their directions: the map's singular values on whitened "
        "inputs."
    )
    if analysis.rows is None:
        text = "The singular values of the product of the weights."
    if optimum and optimum.attainable:
        columns["Optimum with dropout"] = optimum.spectrum
    if optimum:
        columns["Least squares"] = optimum.target_spectrum
    values = list(zip_longest(*columns.values(), fillvalue=0.0))
    plotted = list(zip(*values[:_PLOTTED_VALUES], strict=True))
    series = [
        Series(label, range(1, len(column) + 1), column, "line" if label == "This network" else "dashed")
        for label, column in zip(columns, plotted, strict=True)
    ]
    if len(values) > LISTED_VALUES:
        text += f" The table lists the first {LISTED_VALUES} of {len(values):,}; inspection.json has all."
    rows = [[str(index), *map(number, row)] for index, row in enumerate(values[:LISTED_VALUES], start=1)]
    plot = Plot("The map's strength along each direction", "direction, strongest first", "strength", series)
    yield Section("Directions of the map", [text], Table("", ["Direction", *columns], rows), plot)


def _rates(inspection: Inspection) -> Iterator[Section]:
    if rates := inspection.analysis.rates:
        site, own = max(inspection.analysis.sites.items())
        text = (
            f"For each rate of the dropout before {layer_name(inspection, site)}, the optimum of training "
            "was found on four fifths of the rows, and its squared error taken on the others with dropout "
            "off."
        )
        if inspection.has_earlier_layers:
            text += " Rows on which the earlier layers were trained favour too little dropout."
        rows = [
            [f"{r.keep:g}" + (" (yours)" if r.keep == own else ""), f"{1 - r.keep:.3g}", number(r.held_out)]
            for r in rates
        ]
        yield Section("Other rates", [text], Table("", ["Keep", "Drop", "Held-out error"], rows))


def _regularizer(inspection: Inspection) -> Iterator[Section]:
    """The paper's own figures, which are this network's only without biases and input dropout."""
    analysis = inspection.analysis
    biased = any(layer.bias is not None for layer in inspection.layers)
    if biased or analysis.input_keep < 1 or not (analysis.nu and analysis.regularizer and analysis.bound):
        return
    opening = "The noise is the paper's regularizer R."
    if analysis.rows is None:
        opening = "The paper's regularizer R is given for the weights alone, at C = I."
    paragraphs = [
        f"{opening} It is at least ν = {number(analysis.nu)} times the "
        "squared sum of the map's singular values, and a network that meets this bound is called equalized."
    ]
    parts = [("R", analysis.regularizer, analysis.bound)]
    if len(analysis.sites) > 1:
        orders = analysis.sub_regularizers[: len(analysis.sites)]
        parts = [(f"R{o.order}".translate(_SUBSCRIPTS), o.value, o.bound) for o in orders] + parts
        paragraphs.append(
            "R has one part for each number of masks that act together. With dropout in two layers or "
            f"more, only a map of rank one can be equalized, and this one has rank {len(analysis.spectrum)}."
        )
        if (condition := analysis.gap_condition) and not analysis.logits:
            paragraphs.append(
                "Theorem 2.7 gives the optimum at any depth if the two largest singular values of the "
                f"least-squares fit satisfy σ₁ − σ₂ ≥ σ₂/ν. That is {'so' if condition.met else 'not so'} "
                f"here: the sides are {number(condition.gap)} and {number(condition.needed)}."
            )
    rows = [
        [name, number(value), number(bound), share(max(value / bound - 1, 0)) if bound else "–"]
        for name, value, bound in parts
    ]
    yield Section(
        "In the paper's terms", paragraphs, Table("", ["Part", "Value", "Lower bound", "Excess"], rows)
    )


def _network(inspections: Sequence[Inspection]) -> Section:
    first = inspections[0]
    paragraphs = [f"{source}." for source in first.sources]
    if names := first.left_out:
        more = f" and {len(names) - LISTED_NAMES} more" if len(names) > LISTED_NAMES else ""
        paragraphs.append(f"Left out: {', '.join(names[:LISTED_NAMES])}{more}.")
    if first.adapter:
        rows = [
            [
                str(each.adapter),
                "{1} → {0} → {2}".format(*each.layers[0].weight.shape, len(each.layers[1].weight)),
                number(1 if each.scale is None else each.scale),
            ]
            for each in inspections
        ]
        return Section("What was read", paragraphs, Table("", ["Adapter", "Widths", "Scale"], rows))
    rows = [
        [
            f"{x.tensor} (transposed)" if x.transposed else x.tensor,
            "{1} → {0}".format(*x.weight.shape),
            "no" if x.bias is None else "yes",
        ]
        for x in first.layers
    ]
    return Section("What was read", paragraphs, Table("", ["Weight", "Widths", "Bias"], rows))
