"""The penalties by name. The imputer, the commands and the experiments all look them up here."""

from collections.abc import Callable
from typing import NamedTuple

from rankproof.numerics.spwnn.spectrum import Nuclear, Penalty, Ratio, Reweighted, Schatten, Spwnn


class Family(NamedTuple):
    """A penalty in its two uses."""

    trained: Callable[..., Penalty]  # as the paper trains it, from its parameter if it has one
    standardized: Callable[[float, float], Penalty]  # for a table of fixed ‖M‖_F, from p and a typical σ
    exponent: Callable[[float], float]  # from p, the e with which its weights fall like σ^−e
    p: float = 0.9  # the imputer's default


FAMILIES = {
    "spwnn": Family(
        lambda p=0.1: Spwnn(p, frozen=True), lambda p, _: Spwnn(p, normalized=False), lambda p: p
    ),
    "nuclear": Family(Nuclear, lambda p, _: Nuclear(), lambda p: 0.0),
    "schatten": Family(Schatten, lambda p, _: Schatten(p, root=False), lambda p: 1 - p, p=0.5),
    "weighted": Family(Reweighted, lambda p, offset: Reweighted(offset), lambda p: 0.99),
    "ratio": Family(Ratio, lambda p, _: Ratio(), lambda p: 0.0),
}


def penalty_for(method: str, parameter: float | None = None) -> Penalty | None:
    """A method's penalty, or None for "lnn", the plain network.

    `parameter` is SPWNN's or Schatten's p, or the ε of the weights 1/(σ + ε).

    >>> penalty_for("schatten", 0.5)
    Schatten(p=0.5, root=True)
    """
    if (method, parameter) == ("lnn", None):
        return None
    try:
        return FAMILIES[method].trained(*([] if parameter is None else [parameter]))
    except (KeyError, TypeError):
        raise ValueError(f"there is no method {method!r} with the parameter {parameter!r}") from None
