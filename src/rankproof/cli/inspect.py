"""``rankproof inspect``: what dropout does to a trained network."""

from pathlib import Path
from typing import Annotated

import typer

from rankproof.errors import InputError

from .common import DEFAULT_OUT, stdout


def inspect(
    weights: Annotated[
        Path, typer.Argument(help="A safetensors or npz file, a torch state dict, or a saved model's folder.")
    ],
    keep: Annotated[
        str | None,
        typer.Option(
            metavar="P",
            help="The share of units kept, 1 − p of nn.Dropout(p), after each hidden layer (or one for each: "
            "0.8,0.5), or before a single layer or a LoRA adapter.",
        ),
    ] = None,
    inputs: Annotated[Path | None, typer.Option(help="One example in each row, as .npy or CSV.")] = None,
    targets: Annotated[
        Path | None, typer.Option(help="One column for each output, or one of class labels from 0.")
    ] = None,
    from_layer: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Take only the head from here, or one adapter; --inputs are its features."
        ),
    ] = None,
    layers: Annotated[
        str | None, typer.Option(metavar="A,B,C", help="The layers in order, if the file does not settle it.")
    ] = None,
    input_keep: Annotated[
        float | None,
        typer.Option(metavar="P", help="The share kept by dropout before the first layer; 1 for none."),
    ] = None,
    out: Annotated[Path, typer.Option(help="The folder for the report.")] = DEFAULT_OUT,
    activation: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="What follows each hidden layer: none, relu, gelu, tanh, … or one for each: relu,none. "
            "Needed for two layers or more.",
        ),
    ] = None,
    transpose: Annotated[
        bool | None,
        typer.Option(
            help="Whether the weights are stored as inputs × outputs. By default, their names decide.",
            show_default=False,
        ),
    ] = None,
    loss: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="What a classifier was trained on, if its fit leaves doubt: squared or cross-entropy.",
        ),
    ] = None,
    dropout_after: Annotated[
        bool,
        typer.Option(
            "--dropout-after", help="Each dropout follows its activation. Needed for tanh, gelu and the like."
        ),
    ] = False,
) -> None:
    """Say what dropout adds to a trained network, what it does to its map, and what one might change."""
    rates = None if keep is None else _numbers(keep)

    from rankproof.inspection.documents import NAMES, PAGE, documents, terminal_summary
    from rankproof.inspection.inspection import inspect_files
    from rankproof.inspection.request import Request
    from rankproof.io.outputs import require_writable, write_outputs

    require_writable(out, NAMES)
    request = Request(
        weights,
        rates,
        input_keep,
        inputs,
        targets,
        from_layer,
        _names(layers),
        _names(activation),
        transpose,
        loss,
        dropout_after,
    )
    inspections = inspect_files(request)
    write_outputs(out, documents(*inspections), prune="inspection.")

    for text, style in terminal_summary(inspections):
        stdout.print(text, style=style)
    stdout.print(f"\nReport: {out / PAGE}", style="bold")


def _names(listed: str | None) -> list[str] | None:
    return None if listed is None else [name.strip() for name in listed.split(",")]


def _numbers(keep: str) -> float | list[float]:
    try:
        return [float(rate) for rate in keep.split(",")] if "," in keep else float(keep)
    except ValueError as error:
        raise InputError(
            f"--keep {keep!r} must be a number such as 0.5, or several such as 0.8,0.5"
        ) from error
