"""The last step of a derivation about R_J, tied to the library at the set J of all hidden layers."""

from typing import Any

from rankproof.numerics import sub_regularizers
from rankproof.strategies import Case
from rankproof.theory.dropout import prop_2_1 as theory


def last_factors(case: Case) -> dict[Any, Any]:
    """The path sums a_J that reach the last hidden layer, and the weights above it."""
    first, *between, last = case.weights
    paths = (first @ case.cov @ first.T).diagonal()
    for layer in between:
        paths = layer**2 @ paths
    return {theory.a: paths, theory.B: last}


def every_layer(case: Case) -> Any:
    """R_J for the set of all layers, which is R_k at λ = 1."""
    return sub_regularizers(case.weights, case.cov, keep=0.5)[-1]
