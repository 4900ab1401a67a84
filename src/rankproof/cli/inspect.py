"""``rankproof inspect``: what dropout does to a trained network."""

from pathlib import Path
from typing import Annotated

import typer

from rankproof.errors import InputError

from .common import DEFAULT_OUT, stdout


def inspect(
    weights: Annotated[Path, typer.Argument(help="A safetensors file, an npz file or a torch state dict.")],
    keep: Annotated[
        str,
        typer.Option(
            metavar="P",
            help="The share of units kept, 1 − p of nn.Dropout(p). For one rate per hidden layer: 0.8,0.5",
        ),
    ],
    inputs: Annotated[Path | None, typer.Option(help="One example in each row, as .npy or CSV.")] = None,
    targets: Annotated[
        Path | None, typer.Option(help="One column for each output, or one of class labels from 0.")
    ] = None,
    from_layer: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Take only the head from here; --inputs are its features."),
    ] = None,
    layers: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="The layers in order, if the file does not settle it.")
    ] = None,
    input_keep: Annotated[
        float, typer.Option(metavar="P", help="The share kept by dropout before the first layer.")
    ] = 1.0,
    out: Annotated[Path, typer.Option(help="The folder for the report.")] = DEFAULT_OUT,
) -> None:
    """Report a linear network's dropout regularizer, its bounds and the predicted optimum."""
    rates = _numbers(keep)

    from rankproof.inspection.documents import NAMES, PAGE, documents
    from rankproof.inspection.findings import ASSUMPTION, caveats, headlines
    from rankproof.inspection.inspection import inspect_files
    from rankproof.io.outputs import require_writable, write_outputs

    require_writable(out, NAMES)
    inspection = inspect_files(
        weights,
        keep=rates[0] if len(rates) == 1 else rates,
        input_keep=input_keep,
        inputs=inputs,
        targets=targets,
        from_layer=from_layer,
        names=None if layers is None else [name.strip() for name in layers.split(",")],
    )
    write_outputs(out, documents(inspection))

    stdout.print(ASSUMPTION, *caveats(inspection), sep="\n", style="yellow")
    stdout.print("", *inspection.sources, sep="\n")
    stdout.print("Layers:", " → ".join(layer.tensor for layer in inspection.layers), end="\n\n")
    for headline in headlines(inspection.analysis):
        stdout.print(f"{headline.label:<24}{headline.value:>10}  ({headline.detail})")
    stdout.print(f"\nReport: {out / PAGE}", style="bold")


def _numbers(keep: str) -> list[float]:
    try:
        return [float(rate) for rate in keep.split(",")]
    except ValueError as error:
        raise InputError(
            f"--keep {keep!r} must be a number such as 0.5, or several such as 0.8,0.5"
        ) from error
