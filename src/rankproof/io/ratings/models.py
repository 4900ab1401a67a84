"""Save a fitted `RatingCompleter`, and load it to the same predictions.

The file is a NumPy `.npz` archive without pickles. `header` holds UTF-8 JSON: the format's name and version,
the ids, the parameters and the scalars. The other four arrays are the plain biases and the factors.
"""

import json
from dataclasses import asdict, dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
from sklearn.utils.validation import check_is_fitted

from rankproof.errors import InputError
from rankproof.io.atomic import replacing
from rankproof.model.formats import Format
from rankproof.numerics.completion.ratings.biases import Biases
from rankproof.numerics.completion.ratings.completer import RatingCompleter
from rankproof.numerics.completion.ratings.factors import Predictor, Settings

KIND = "rankproof rating model"
FORMAT = 1
_SIDES = ("user", "item")
_ATTRIBUTES = ("rank_", "validation_rmse_", "n_repeats_", "converged_", "n_iter_", "n_features_in_")


@dataclass
class _Header:
    kind: Literal["rankproof rating model"]
    parameters: dict[str, Any]
    attributes: dict[str, Any]
    settings: Settings
    columns: list[str]
    user_ids: list[str]
    item_ids: list[str]
    mean: float
    bias_ridges: tuple[float, float]
    scale: float
    bounds: tuple[float, float]


_HEADER = Format("a rating model", FORMAT, _Header)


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
            return _rebuild(_HEADER.parse(archive["header"].tobytes(), str(path)), archive)
    except (InputError, FileNotFoundError):
        raise
    except Exception as error:  # zipfile and numpy report damage by a dozen kinds of error
        raise InputError(f"{path} is a damaged rating model: {error}") from error


def is_model(path: Path) -> bool:
    """Whether the file starts as a saved model does: a zip archive whose first member is the header."""
    if not path.is_file():  # reading from a pipe would use up its first bytes
        return False
    with path.open("rb") as file:
        start = file.read(40)
    return start.startswith(b"PK") and start.endswith(b"header.npy")


def _rebuild(header: _Header, archive: Any) -> RatingCompleter:
    model = RatingCompleter(**header.parameters)
    for name in _ATTRIBUTES:
        setattr(model, name, header.attributes[name])
    model.settings_ = header.settings
    model.user_ids_, model.item_ids_ = (
        np.array(ids, dtype=object) for ids in (header.user_ids, header.item_ids)
    )
    if header.columns:
        model.feature_names_in_ = np.array(header.columns, dtype=object)
    if not np.isfinite([header.mean, header.scale, *header.bounds]).all():
        raise ValueError("its mean or its scale is not finite")

    def stored(side: str, name: str, *width: int) -> Any:
        array = archive[f"{side}_{name}"]
        if array.shape != (len(getattr(header, f"{side}_ids")), *width) or not np.isfinite(array).all():
            raise ValueError(f"the {side} {name} are not finite, or do not match the ids")
        return array

    user, item = (stored(side, "biases") for side in _SIDES)
    left, right = (stored(side, "factors", model.rank_ + 1) for side in _SIDES)
    biases = Biases(header.mean, user, item, header.bias_ridges)
    model.predictor_ = Predictor(biases, (left, right), header.scale, header.bounds)
    return model
