"""Closed forms, sampling, solvers and estimators, independent of ``rankproof.theory``.

Weights are ``[W_1, …, W_{k+1}]``, each out × in. ``keep`` is the keep rate θ, not torch's drop rate.
``cov=None`` is the identity. Each name is imported on first use, so an estimator does not load torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rankproof.numerics.completion.ratings.completer import RatingCompleter
    from rankproof.numerics.completion.tables.imputer import LowRankImputer

    from .dropout.envelope import envelope_optimum
    from .dropout.equalized import equalization_gap, equalized_network
    from .dropout.expected_loss import expected_dropout_loss
    from .dropout.induced import induced_regularizer
    from .dropout.regularizer import dropout_regularizer, effective_regularization, sub_regularizers
    from .spwnn.penalties import spwnn_penalty

_HOMES = {
    "LowRankImputer": ".completion.tables.imputer",
    "RatingCompleter": ".completion.ratings.completer",
    "dropout_regularizer": ".dropout.regularizer",
    "effective_regularization": ".dropout.regularizer",
    "envelope_optimum": ".dropout.envelope",
    "equalization_gap": ".dropout.equalized",
    "equalized_network": ".dropout.equalized",
    "expected_dropout_loss": ".dropout.expected_loss",
    "induced_regularizer": ".dropout.induced",
    "spwnn_penalty": ".spwnn.penalties",
    "sub_regularizers": ".dropout.regularizer",
}

__all__ = [
    "LowRankImputer",
    "RatingCompleter",
    "dropout_regularizer",
    "effective_regularization",
    "envelope_optimum",
    "equalization_gap",
    "equalized_network",
    "expected_dropout_loss",
    "induced_regularizer",
    "spwnn_penalty",
    "sub_regularizers",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
