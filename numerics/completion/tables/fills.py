"""Look at the fills column by column: give them the column's form, and say when they cannot be trusted."""

import numpy as np
from scipy.stats import binom, norm

from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.solution import Mask

_FALSE_ALARMS = 1e-3  # the chance that one test warns of a table whose gaps are random
_LEAST_SHIFT = 0.5  # in standard deviations; a smaller one is certain in a long table, and harmless
_WORSE = 1.5
NO_BETTER = 0.98  # a held-out error this near that of column means


def like_columns(filled: Array, table: Array) -> Array:
    """Give a column of two values one of the two, and a column of whole numbers, or of halves, one such."""
    result = filled.copy()
    for column, original in zip(result.T, table.T, strict=True):
        gaps = np.isnan(original)
        if not gaps.any() or gaps.all():
            continue
        seen = original[~gaps]
        low, high = seen.min(), seen.max()
        at_low, at_high = np.count_nonzero(seen == low), np.count_nonzero(seen == high)
        if at_low + at_high == len(seen) and (len(seen) > 7 or (low, high) == (0, 1)):
            column[gaps] = np.where(column[gaps] > low / 2 + high / 2, high, low)
        elif (seen == seen.round()).all():
            column[gaps] = column[gaps].round()
        elif len(seen) > 11 and (seen % 0.5 == 0).all():
            column[gaps] = (2 * column[gaps]).round() / 2
    return result


def find_doubts(table: Array, filled: Array, errors: Array | None, error: float) -> dict[str, list[int]]:
    """For each reason why the held-out `error` says little of the fills, the columns that it concerns.

    Held-out entries are drawn at random from the seen ones, so they speak only for gaps that resemble them.
    `errors` has each column's own held-out error.
    """
    counts = np.isnan(table).sum(axis=0)
    gappy = np.flatnonzero((counts > 0) & (counts < len(table)))
    chance = _FALSE_ALARMS / max(len(gappy), 1)
    doubts: dict[str, list[int]] = {}
    far = norm.isf(chance / 2)
    for column in gappy.tolist():
        gaps = np.isnan(table[:, column])
        values = filled[:, column] / (np.abs(filled[:, column]).max() or 1)
        if _leave_range(values[gaps], values[~gaps], chance):
            reason = "fills leave the range of the observed values"
        elif _differ(values, gaps, far):
            reason = "the rows with gaps differ from the others"
        elif _differ(np.arange(len(gaps), dtype=float), gaps, far) or _chance_of_run(gaps) < chance:
            reason = "the gaps lie together, and not at random"
        else:
            continue
        doubts.setdefault(reason, []).append(column)
    if errors is not None and len(known := gappy[~np.isnan(errors[gappy])]):
        at_gaps = np.sqrt(np.average(errors[known] ** 2, weights=counts[known]))
        if at_gaps > _WORSE * error:
            reason = f"the error is {at_gaps:.2g} where the gaps are, against {error:.2g} over all columns"
            doubts[reason] = known[errors[known] > _WORSE * error].tolist()
        elif len(unrelated := known[errors[known] > NO_BETTER]) and error <= NO_BETTER:
            doubts["the other columns predict no better than the mean there"] = unrelated.tolist()
    return doubts


def _leave_range(fills: Array, seen: Array, chance: float) -> bool:
    """Whether one fill is far outside the observed values, or more are outside than chance allows."""
    beyond = np.maximum(seen.min() - fills, fills - seen.max())
    outside = np.count_nonzero(beyond > 1e-9)
    if outside and len(seen) > 9 and beyond.max() > np.ptp(seen) / 2:
        return True
    return bool(outside > 1 and binom.sf(outside - 1, len(fills), min(4 / (len(seen) + 1), 1)) < chance)


def _differ(values: Array, gaps: Mask, far: float) -> bool:
    """Whether the mean at the gaps is further from the others' than a random choice of rows would be."""
    shift, count = abs(values[gaps].mean() - values[~gaps].mean()), np.count_nonzero(gaps)
    least = max(far * np.sqrt(1 / count + 1 / (len(gaps) - count)), _LEAST_SHIFT)
    return bool(count > 4 and shift > least * values.std() + 1e-9)


def _chance_of_run(gaps: Mask) -> float:
    """A bound on the chance that as many gaps, placed at random, have as long an unbroken run."""
    longest = int(np.ediff1d(np.flatnonzero(np.r_[True, ~gaps, True])).max()) - 1
    steps = np.arange(longest)
    return float((len(gaps) - longest + 1) * np.prod((np.count_nonzero(gaps) - steps) / (len(gaps) - steps)))
