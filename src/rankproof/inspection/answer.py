"""The opening of the report: what dropout adds, what it does to the map, and what one might change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..plurals import counted
from .analysis import Analysis, TrainingOptimum
from .effect import Effect
from .inspection import Inspection
from .wording import CARRIED, Section, directions, layer_name, number, relative_noise, share

ADDS, MAP, CHANGE = (
    "What dropout adds",
    "What it does to the map from inputs to outputs",
    "What you might change",
)
WORTH_A_CHANGE = 0.02  # a smaller share of a loss is not worth advice
RUINOUS = 0.3  # the share of a classifier's lead over chance that a very high rate takes away
LORA = (
    "LoRA drops the inputs of the adapter alone, and the frozen layer sees them all. Under squared error, "
    "that is a ridge penalty on the update BA: it pulls the update towards zero, and does not lower its "
    "rank."
)
NEEDS_INPUTS = "How far that moves the outputs depends on the inputs, which a file of weights does not hold."


def answer(inspections: Sequence[Inspection]) -> list[Section]:
    first = inspections[0]
    if not first.analysis.sites:
        return [Section(ADDS, ["Nothing: every keep rate is 1, so no unit is dropped."])]
    if len(inspections) > 1:
        parts = [_adapters_add(inspections), [LORA], list(_adapters_change(inspections))]
    else:
        parts = [list(_adds(first)), list(_map(first)), list(_changes(first))]
    titles = (ADDS, MAP, CHANGE)
    return [
        Section(title, text, listed=title == CHANGE)
        for title, text in zip(titles, parts, strict=True)
        if text
    ]


def _adds(inspection: Inspection) -> Iterator[str]:
    analysis, effect, loss = inspection.analysis, inspection.analysis.effect, inspection.analysis.loss
    if effect is None or (effect.noise and analysis.rows is None):
        places = [
            f"{share(1 - rate)} of the {inspection.layers[site].weight.shape[1]:,} units before "
            f"{layer_name(inspection, site)}"
            for site, rate in analysis.sites.items()
        ]
        yield f"At each training step, dropout zeroes {' and '.join(places)}. {NEEDS_INPUTS}"
        return
    outputs = (
        "the adapter's outputs" if inspection.adapter else "the logits" if analysis.logits else "the outputs"
    )
    if not effect.noise:
        yield f"In training, dropout adds nothing, since the units that it drops do not reach {outputs}."
        return
    size = relative_noise(effect)
    text = f"In training, dropout adds noise to {outputs}" + (
        f" that is {size} as large as their spread from one input to another." if size else "."
    )
    if loss and not analysis.logits:
        margin = f" ± {2 * loss.error:.1g}" if loss.error else ""
        text += f" That takes the squared error from {number(loss.plain)} to {number(loss.expected)}{margin}."
    elif not loss and analysis.head is not None and (not inspection.adapter or inspection.scale):
        text += f" It adds {number(effect.noise)} to the squared error, whatever the targets."
    if (classes := analysis.classes) is not None:
        moves = [_moves("accuracy", f"{classes.accuracy:.1%}", f"{classes.dropped_accuracy:.1%}")]
        if classes.logits:
            moves += [
                _moves(
                    "cross-entropy", f"{classes.cross_entropy:.3g}", f"{classes.dropped_cross_entropy:.3g}"
                )
            ]
        changed = share(classes.changed) if classes.changed else "none"
        text += f" It changes {changed} of the predicted classes: {', and '.join(moves)}."
    yield f"{text} After model.eval(), dropout is off and adds nothing."
    if loss and loss.constant and not analysis.logits and loss.plain > 2 * loss.constant:
        yield (
            "Always predicting the targets' mean would do better, with an error of "
            f"{number(loss.constant)}. So either the network is untrained, or it was not trained with these "
            "layers, inputs and squared error."
        )


def _moves(figure: str, before: str, after: str) -> str:
    return f"the {figure} " + (f"stays at {before}" if before == after else f"goes from {before} to {after}")


def _map(inspection: Inspection) -> Iterator[str]:
    analysis = inspection.analysis
    if (head := analysis.head) is None:
        site = min(analysis.sites)
        yield (
            "Training under this noise favours weights that rely on no single unit. An activation follows "
            f"the dropout before {layer_name(inspection, site)}, so no formula gives the map that training "
            "ends at."
        )
        return
    hidden = sum(site > head for site in analysis.sites)
    if inspection.adapter and not hidden:
        yield LORA
    elif head in analysis.sites:
        rate = analysis.sites[head]
        entry = "weight" if head == len(inspection.layers) - 1 else "entry of the map"
        yield (
            f"Under squared error, dropout before {layer_name(inspection, head)} is a ridge penalty: each "
            f"squared {entry} costs {number((1 - rate) / rate)} times the mean square of its input. It "
            "pulls the weights towards zero and spreads them over correlated inputs, and does not lower "
            "the rank."
        )
    if hidden and len(inspection.layers[-1].weight) == 1:
        yield "Under squared error, dropout between linear layers shrinks a single output as a whole."
    elif hidden:
        penalty = (
            "Under squared error, dropout between linear layers penalizes the sum of the map's singular "
            "values, its strengths along its directions. Training weakens every direction, and may give up "
            "the weakest."
        )
        if hidden > 1:
            penalty += " With dropout in several layers, each direction after the first costs extra."
        yield penalty
    if analysis.logits:
        yield "This network's outputs are logits, and under cross-entropy that holds only roughly."
    elif (optimum := analysis.optimum) and optimum.attainable and optimum.undropped_rank:
        yield _optimum(optimum) + _in_use(analysis)
    elif text := _in_use(analysis):
        yield text.strip()


def _optimum(optimum: TrainingOptimum) -> str:
    lost = 1 - optimum.spectrum[0] / optimum.target_spectrum[0]
    text = f"it makes the map {share(lost)} weaker"
    if (rank := optimum.undropped_rank or 0) > 1:
        kept = f"all {rank}" if optimum.rank >= rank else f"{optimum.rank} of the {rank}"
        text = (
            f"it leaves {kept} directions that training without dropout finds, and makes the strongest "
            f"{share(lost)} weaker"
        )
    return (
        f"On these data, at the optimum of training, {text}. That optimum has a squared error of "
        f"{number(optimum.plain or 0)} in eval(), where one trained without dropout has "
        f"{number(optimum.undropped or 0)}."
    )


def _in_use(analysis: Analysis) -> str:
    spectrum = (analysis.effect.spectrum if analysis.effect else None) or []
    if len(spectrum) < 2 or analysis.rows is None:
        return ""
    return (
        f" As the weights stand, {share(CARRIED)} of the outputs' variance lies in "
        f"{counted(directions(spectrum), 'direction')}."
    )


def _changes(inspection: Inspection) -> Iterator[str]:
    analysis, effect = inspection.analysis, inspection.analysis.effect
    if effect and effect.noise and analysis.rows:
        if sign := _sign_of_excess(inspection, effect):
            yield f"The rate is very high for this network: {sign}. Check that --keep is 1 − p, and not p."
        yield from _training(analysis)
        yield from _rate(inspection, effect)
        yield from _balance(inspection, effect)
    if inspection.adapter:
        yield from _adapters_change([inspection])
    elif analysis.rows is None:
        yield (
            "For figures on your own data, pass --inputs with the rows that enter "
            f"{layer_name(inspection, 0)}, and --targets."
        )
    elif analysis.loss is None:
        yield "Pass --targets to see what this noise costs in loss and accuracy."


def _sign_of_excess(inspection: Inspection, effect: Effect) -> str | None:
    """What shows that dropout drowns the outputs, if it does."""
    if classes := inspection.analysis.classes:
        lead = classes.accuracy - 1 / max(len(inspection.layers[-1].weight), 2)
        if classes.accuracy - classes.dropped_accuracy > max(RUINOUS * lead, 0.1):
            return f"it takes the accuracy from {classes.accuracy:.0%} to {classes.dropped_accuracy:.0%}"
    elif 0 < effect.signal < effect.noise:
        return "the noise is larger than the outputs' spread"
    return None


def _training(analysis: Analysis) -> Iterator[str]:
    loss, optimum = analysis.loss, analysis.optimum
    if not loss or not optimum or analysis.logits:
        return
    layers = "these layers" if analysis.head == 0 else "the layers after the last activation"
    if loss.expected - optimum.loss <= WORTH_A_CHANGE * loss.expected:
        yield (
            f"Training {layers} further gains little: no weights bring the error under dropout below "
            f"{number(optimum.loss)} on these rows."
        )
    elif optimum.attainable:
        yield (
            f"Train {layers} further: on these rows, the error under dropout can fall from "
            f"{number(loss.expected)} to {number(optimum.loss)}."
        )


def _cross_validated_rate(inspection: Inspection) -> str:
    analysis = inspection.analysis
    site = max(analysis.sites)
    own = next(rate for rate in analysis.rates if rate.keep == analysis.sites[site])
    best = min(analysis.rates, key=lambda rate: rate.held_out)
    if own.held_out - best.held_out <= max(2 * best.error, WORTH_A_CHANGE * own.held_out):
        return "In cross-validation on these rows, no other rate is clearly better."
    if best.keep > own.keep and inspection.has_earlier_layers:
        return (
            "Try a lower rate on rows that the network has never seen. Cross-validation on these favours "
            "one, but it also does so wherever the earlier layers were trained on the rows."
        )
    change = "Remove the dropout" if best.keep == 1 else f"Use Dropout({1 - best.keep:.2g})"
    return (
        f"{change} before {layer_name(inspection, site)} and retrain: in cross-validation, the squared "
        f"error falls from {number(own.held_out)} to {number(best.held_out)}."
    )


def _rate(inspection: Inspection, effect: Effect) -> Iterator[str]:
    analysis = inspection.analysis
    if analysis.rates:
        yield _cross_validated_rate(inspection)
        return
    site = max(analysis.sites, key=lambda site: effect.sites[site])
    where, dropped = f"the dropout before {layer_name(inspection, site)}", 1 - analysis.sites[site]
    aim = "To lower the noise" if _sign_of_excess(inspection, effect) else "To regularize less or more"
    if len(analysis.sites) > 1:
        part = share(effect.sites[site] / (sum(effect.sites) or 1))
        yield f"{aim}, begin with {where}: it makes {part} of the noise."
    elif analysis.head is None or not effect.signal:
        yield f"{aim}, change the rate of {where}."
    else:  # the noise of one mask is proportional to its odds
        unit = effect.noise * (1 - dropped) / dropped
        less, more = (
            f"{relative_noise(replace(effect, noise=unit * p / (1 - p)))} at Dropout({p:.3g})"
            for p in (dropped / 2, min(2 * dropped, (1 + dropped) / 2))
        )
        yield (
            f"{aim}, change the rate of {where}: with these weights, the noise would be {less}, and {more}."
        )


def _balance(inspection: Inspection, effect: Effect) -> Iterator[str]:
    if effect.least_noise is None or effect.least_noise > 0.8 * effect.noise:
        return
    saved = share(1 - effect.least_noise / effect.noise)
    if (head := inspection.analysis.head or 0) == len(inspection.layers) - 1:
        yield (
            f"Subtract each input's mean before the dropout of {layer_name(inspection, head)}, and move it "
            f"into the bias. The outputs in eval() stay the same, and the noise's variance falls by {saved}."
        )
    else:
        yield (
            "The hidden units are used unevenly. Other weights give the same outputs in eval() with "
            f"{saved} less variance of noise, and training under dropout moves towards them."
        )


def _adapters_add(inspections: Sequence[Inspection]) -> list[str]:
    first = inspections[0].analysis
    effects = [effect for each in inspections if (effect := each.analysis.effect) and effect.signal]
    text = f"The file holds {len(inspections)} LoRA adapters, each with its own result below. "
    if first.rows is None:
        return [f"{text}At each training step, dropout zeroes some of each one's inputs. {NEEDS_INPUTS}"]
    if not effects:
        return [text + "None has an output that varies with its inputs, as before training."]
    effects.sort(key=lambda effect: effect.noise / effect.signal)
    sizes = " to ".join(dict.fromkeys(str(relative_noise(effect)) for effect in (effects[0], effects[-1])))
    return [
        f"{text}In training, dropout adds noise to an adapter's outputs that is {sizes} as large as their "
        "spread from one input to another. After model.eval(), dropout is off and adds nothing."
    ]


def _adapters_change(inspections: Sequence[Inspection]) -> Iterator[str]:
    used = [directions(each.analysis.effect.spectrum or []) for each in inspections if each.analysis.effect]
    if 0 < max(used) < (rank := max(len(each.layers[0].weight) for each in inspections)):
        subject = "the adapter's" if len(used) == 1 else "each adapter's"
        whole = f"squared norm of {subject} update"
        if inspections[0].analysis.rows:
            whole = f"variance of {subject} outputs on these inputs"
        yield f"A rank of {max(used)} in place of {rank} would carry {share(CARRIED)} of the {whole}."
    if inspections[0].analysis.rows is None:
        yield (
            "For figures on your own data, choose one adapter with --from-layer, and pass the rows that "
            "enter it as --inputs."
        )
