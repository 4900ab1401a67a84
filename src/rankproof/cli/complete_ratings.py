"""``rankproof complete ratings``: fit a file of ratings, or load a saved model, and predict."""

import csv
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rankproof.errors import InputError
from rankproof.io.written import writing_own

from .common import stdout
from .completing import (
    DecimalOption,
    SeparatorOption,
    reading_option,
    refuse_overwrite,
    replacement_note,
    requiring_convergence,
    showing_progress,
    speaking_aside,
    warn,
)

if TYPE_CHECKING:
    from rankproof.io.ratings.files import PairFile, RatingFile
    from rankproof.numerics import RatingCompleter

_MOST_SWEEPS = 1000  # far more than a fit takes, since no option raises it


def ratings(
    file: Annotated[
        Path, typer.Argument(help="Rows of user, item and rating, or a model written by --save.")
    ],
    predict: Annotated[Path | None, typer.Option(metavar="PAIRS", help="Rows of user and item.")] = None,
    out: Annotated[Path | None, typer.Option(help="The CSV file to write the predictions to.")] = None,
    holdout: Annotated[
        float | None, typer.Option(metavar="F", help="Test on this share of the ratings, such as 0.1.")
    ] = None,
    save: Annotated[Path | None, typer.Option(metavar="MODEL", help="Save the fitted model.")] = None,
    max_rank: Annotated[int, typer.Option(min=1, max=256, help="A cap on the rank.")] = 32,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seeds the splits and the fit.")] = 0,
    columns: Annotated[
        str | None, reading_option("The columns to read, by name or by number from 1.", "USER,ITEM,RATING")
    ] = None,
    separator: SeparatorOption = None,
    decimal: DecimalOption = None,
    missing: Annotated[
        list[str] | None,
        reading_option("A number that stands for no rating, like 99, or none if all are real.", "MARK"),
    ] = None,
) -> None:
    """Predict ratings. The settings are chosen on a validation part of the file."""
    _check_options(file, predict, out, holdout, save)

    from rankproof.io.ratings.doubts import refuse_foreign_pairs
    from rankproof.io.ratings.models import is_model, load_model, save_model
    from rankproof.numerics import RatingCompleter

    saved = is_model(file)
    if saved and (holdout or save or not predict):
        raise InputError(f"{file} is a saved model: give it --predict and --out, and no --holdout or --save")
    chosen = [name.strip() for name in next(csv.reader([columns or ""]), [])]
    with speaking_aside(out, save):
        if saved:
            model, data = load_model(file), None
            names = tuple(getattr(model, "feature_names_in_", ()))
            known = model.user_ids_, model.item_ids_
            stdout.print(
                f"{file}: a model of {len(model.user_ids_):,} users and {len(model.item_ids_):,} items"
            )
        else:
            model = RatingCompleter(max_rank=max_rank, max_iter=_MOST_SWEEPS, random_state=seed)
            data = _read_ratings(file, separator, chosen, decimal, missing or [])
            names, known = data.names, (data.user_ids, data.item_ids)
        # Before the fit: a fault then costs no time.
        asked = _read_pairs(predict, names, separator, chosen[:2], insist=saved) if predict else None
        if predict and asked and not (saved and chosen):
            refuse_foreign_pairs(predict, asked, *known, names)
        if data and holdout:
            _test(model, data, holdout, seed)
        if data and (predict or save or not holdout):
            _fit(model, data, "Fitted all")
        if save:
            replaced = replacement_note(save)
            with writing_own(save):
                save_model(model, save)
            stdout.print(f"Saved the model to {save}{replaced}")
        if asked and out:
            _predict(model, asked, out)


def _check_options(
    file: Path, predict: Path | None, out: Path | None, holdout: float | None, save: Path | None
) -> None:
    if (predict is None) != (out is None):
        raise InputError("--predict PAIRS and --out FILE go together")
    if holdout is not None and not 0 < holdout < 1:
        raise InputError(f"--holdout {holdout:g} must be a share between 0 and 1, such as 0.1")
    if out and out.suffix.lower() in (".xlsx", ".xls", ".gz", ".zip"):
        raise InputError(f"--out {out}: the predictions are plain CSV, so name a .csv file")
    if out and save and out.resolve() == save.resolve():
        raise InputError(f"--out and --save both name {out}: choose two names")
    inputs = [path for path in (file, predict) if path]
    for path in inputs:
        if not path.exists() or path.is_dir():
            raise InputError(f"{path} is not a file")
    for path in filter(None, (out, save)):
        refuse_overwrite(path, *inputs)


def _read_ratings(
    path: Path, separator: str | None, columns: list[str], decimal: str | None, missing: list[str]
) -> "RatingFile":
    """Say what was read, and keep each pair's last rating, so that no split puts a pair on both sides."""
    from rankproof.io.markers import NO_MARKER
    from rankproof.io.ratings.doubts import refuse_marker, refuse_matrix
    from rankproof.io.ratings.files import read_ratings
    from rankproof.numerics.completion.ratings.data import keep_last

    with showing_progress() as show:
        show("reading ratings")
        data = read_ratings(
            path,
            progress=lambda share: show(f"reading ratings, {share:.0%}"),
            separator=separator,
            columns=columns,
            decimal=decimal,
        )
    stdout.print(data.description)
    data = _tidied(path, data, [mark for mark in missing if mark != NO_MARKER])
    rows = keep_last(data.users, data.items)
    if not columns:
        refuse_matrix(path, data, len(rows))
    if NO_MARKER not in missing:
        refuse_marker(path, data)
    stdout.print(
        f"{data.shape[0]:,} users, {data.shape[1]:,} items, ratings from {data.values.min():g} to "
        f"{data.values.max():g}; repeated pairs: {len(data.values) - len(rows):,} (the last rating counts)"
    )
    remedy = "If these are the wrong columns, name the right ones with --columns"
    if 2 * len(rows) < len(data.values):
        warn(f"most rows repeat a pair. {remedy}")
    elif len(rows) in data.shape and min(data.shape) > 1:
        warn(f"each {'user' if len(rows) == data.shape[0] else 'item'} has only one rating. {remedy}")
    return data.take(rows)


def _tidied(path: Path, data: "RatingFile", marks: list[str]) -> "RatingFile":
    """Without the ratings that are marks of none, and with one code for ids that look the same."""
    import numpy as np

    from rankproof.io.numbers import read_cell
    from rankproof.numerics.completion.ratings.spelling import merge_alike

    for mark in marks:
        if (number := read_cell(mark, ".")) is None:
            raise InputError(f"--missing {mark} must be a number, or none")
        rated = np.flatnonzero(data.values != number)
        if not len(rated):
            raise InputError(f"{path} has no rating but those given to --missing")
        stdout.print(f"Ratings of {mark} left out: {len(data.values) - len(rated):,}")
        data = data.take(rated)
    users, user_ids = merge_alike(data.users, data.user_ids)
    items, item_ids = merge_alike(data.items, data.item_ids)
    return replace(data, users=users, items=items, user_ids=user_ids, item_ids=item_ids)


def _read_pairs(
    path: Path, names: tuple[str, ...], separator: str | None, columns: list[str], *, insist: bool
) -> "PairFile":
    from rankproof.io.ratings.files import read_pairs

    with showing_progress() as show:
        asked = read_pairs(
            path,
            names=names,
            progress=lambda share: show(f"reading pairs, {share:.0%}"),
            separator=separator,
            columns=columns,
            insist=insist,
        )
    stdout.print(asked.description)
    return asked


def _fit(model: "RatingCompleter", data: "RatingFile", lead: str) -> None:
    try:
        with showing_progress() as show, requiring_convergence("Try a lower --max-rank"):
            model.fit(data.pairs, data.values, progress=show)
    except ValueError as error:
        raise InputError(str(error)) from error
    settings, gains = model.settings_, model.contributions_
    weights = f"spectral weights with p = {settings.p:g}" if settings.p else "no spectral weights"
    pattern = "the" if settings.pattern_ridge < float("inf") else "no"
    stdout.print(
        f"{lead} {len(data.values):,} ratings: rank {model.rank_}, {weights}, {pattern} observation pattern"
    )
    if gains:
        stdout.print(
            f"Validation RMSE {model.validation_rmse_['nuclear norm']:#.4g} with the nuclear norm alone; "
            f"spectral weights {-gains['spectral weights']:+.2g}, pattern {-gains['pattern']:+.2g}, "
            f"both {-gains['both']:+.2g}"
        )
    else:
        stdout.print("Too few ratings to validate on, so the settings are not tuned")


def _test(model: "RatingCompleter", data: "RatingFile", share: float, seed: int) -> None:
    import numpy as np

    from rankproof.numerics.rmse import rmse

    total = len(data.values)
    size = round(share * total)
    if not 0 < size < total:
        raise InputError(
            f"--holdout {share:g} of {total:,} ratings leaves none to {'fit' if size else 'test'} on"
        )
    train, test = map(data.take, np.split(np.random.default_rng(seed).permutation(total), [total - size]))
    _fit(model, train, "Fitted the training part,")
    stdout.print(f"Held out {size:,} of {total:,} ratings; {_fallbacks(model, test)}")
    for name, predictions in (
        ("mean", train.values.mean()),
        ("biases", model.predict_biases(test.pairs)),
        ("rankproof", model.predict(test.pairs)),
    ):
        stdout.print(f"  {name:<10} RMSE {rmse(predictions, test.values):#.4g}")


def _predict(model: "RatingCompleter", asked: "PairFile", out: Path) -> None:
    from rankproof.io.ratings.files import write_predictions

    replaced = replacement_note(out)
    with writing_own(out):
        write_predictions(out, asked, model.predict(asked.pairs))
    stdout.print(f"Wrote {len(asked.users):,} predictions to {out}{replaced}; {_fallbacks(model, asked)}")
    if 2 * model.count_fallbacks(asked.pairs) > len(asked.users):
        warn("most pairs have an unseen user or item. Check that both files' columns were read rightly")


def _fallbacks(model: "RatingCompleter", asked: "PairFile") -> str:
    return f"{model.count_fallbacks(asked.pairs):,} fell back to biases for an unseen user or item"
