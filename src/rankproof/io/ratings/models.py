"""Save a fitted `RatingCompleter`, and load it to the same predictions.

The file is a NumPy `.npz` archive without pickles. `header` holds UTF-8 JSON: the format's name and version,
the ids, the parameters and the scalars. The other four arrays are the plain biases and the factors.
"""

import json
import zipfile
import zlib
from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from rankproof.errors import InputError
from rankproof.io.atomic import replacing
from rankproof.numerics.completion.ratings.biases import Biases
from rankproof.numerics.completion.ratings.completer import RatingCompleter
from rankproof.numerics.completion.ratings.factors import Predictor, Settings

KIND = "rankproof rating model"
FORMAT = 1
_SIDES = ("user", "item")
_ATTRIBUTES = ("rank_", "validation_rmse_", "n_repeats_", "converged_", "n_iter_", "n_features_in_")
_DAMAGE = (ValueError, KeyError, TypeError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error)


def save_model(model: RatingCompleter, path: str | PathLike[str]) -> None:
    """Write the model atomically, under exactly this name."""
    check_is_fitted(model, "predictor_")
    predictor, parameters = model.predictor_, model.get_params()
    if isinstance(parameters["random_state"], np.random.RandomState):
        parameters["random_state"] = None
    header = {
        "kind": KIND,
        "format": FORMAT,
        "parameters": parameters,
        "attributes": {name: getattr(model, name) for name in _ATTRIBUTES},
        "settings": asdict(model.settings_),
        "columns": getattr(model, "feature_names_in_", []),
        "user_ids": model.user_ids_,
        "item_ids": model.item_ids_,
        "mean": predictor.biases.mean,
        "bias_ridges": predictor.biases.ridges,
        "scale": predictor.scale,
        "bounds": predictor.bounds,
    }
    text = json.dumps(header, default=lambda value: value.tolist())
    with replacing(Path(path)) as temporary, temporary.open("wb") as file:
        np.savez(
            file,
            header=np.frombuffer(text.encode(), dtype=np.uint8),
            user_biases=predictor.biases.user,
            item_biases=predictor.biases.item,
            user_factors=predictor.tables[0],
            item_factors=predictor.tables[1],
        )


def load_model(path: str | PathLike[str]) -> RatingCompleter:
    """Read a model that `save_model` wrote. Any other file, or a newer format, is an `InputError`."""
    if Path(path).exists() and not is_model(Path(path)):
        raise InputError(f"{path} is not a rating model saved by rankproof")
    try:
        with open(path, "rb") as file, np.load(file, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["kind"] != KIND:
                raise ValueError(f"its kind is {header['kind']!r}")
            if header["format"] == FORMAT:
                return _rebuild(header, archive)
    except _DAMAGE as error:
        raise InputError(f"{path} is a damaged rating model: {error}") from error
    raise InputError(
        f"{path} has format {header['format']}, and this release reads {FORMAT}. Upgrade rankproof"
    )


def is_model(path: Path) -> bool:
    """Whether the file starts as a saved model does: a zip archive whose first member is the header."""
    if not path.is_file():  # reading from a pipe would use up its first bytes
        return False
    with path.open("rb") as file:
        start = file.read(40)
    return start.startswith(b"PK") and start.endswith(b"header.npy")


def _rebuild(header: dict[str, Any], archive: Any) -> RatingCompleter:
    model = RatingCompleter(**header["parameters"])
    for name in _ATTRIBUTES:
        setattr(model, name, header["attributes"][name])
    model.settings_ = Settings(**header["settings"])
    model.user_ids_, model.item_ids_ = (np.array(header[f"{side}_ids"], dtype=object) for side in _SIDES)
    if header["columns"]:
        model.feature_names_in_ = np.array(header["columns"], dtype=object)

    def stored(side: str, name: str, *width: int) -> Any:
        array = archive[f"{side}_{name}"]
        if array.shape != (len(header[f"{side}_ids"]), *width) or not np.isfinite(array).all():
            raise ValueError(f"the {side} {name} are not finite, or do not match the ids")
        return array

    user, item = (stored(side, "biases") for side in _SIDES)
    left, right = (stored(side, "factors", model.rank_ + 1) for side in _SIDES)
    biases = Biases(float(header["mean"]), user, item, tuple(header["bias_ridges"]))
    low, high = header["bounds"]
    model.predictor_ = Predictor(biases, (left, right), float(header["scale"]), (float(low), float(high)))
    return model
