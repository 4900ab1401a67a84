"""Find a number, such as −999, that stands for a missing value among real ones."""

import re

import numpy as np

NO_MARKER = "none"  # given to --missing, it says that every other number is real
# Runs of nines, the codes beside them such as 997 and 888, and the ends of integer types.
_CODE = re.compile(r"9+[6-9](\.9+)?|9\.99+|7{2,}|8{2,}|6{3,}|1{4,}|3276[78]|65535|214748364[78]|4294967295")
_NINES = re.compile(r"99+(\.9+)?")
_HUGE = 1e20  # the fill values of scientific formats start here
_MOST_CODES = 4  # at one end of a column
_FEW = 8  # numbers, which show little of their column's range
_FAR, _VERY_FAR, _ABSURD = 0.5, 3, 30  # distances from the other numbers, in multiples of their range


def find_marker(numbers: np.ndarray) -> float | None:
    """A number of this column that is likelier a mark of a gap than a measurement, if any is."""
    values, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    if len(values) < 2:
        return None
    # Several codes hide each other, so the column is tried without any few of its outermost values.
    for low in range(_suspects(values, counts) + 1):
        for high in range(min(_suspects(values[::-1], counts[::-1]), len(values) - low - 1) + 1):
            rest = slice(low, len(values) - high)
            for end in (*range(low), *range(rest.stop, len(values))):
                inward = values[end + 1] if end < low else values[end - 1]
                if _stands_apart(values[end], counts[end], inward, values[rest], counts[rest].sum()):
                    return float(values[end])
    if np.mean(counts == 1) > 0.9 and _NINES.fullmatch(_digits(values[counts.argmax()])):
        *_, next_most, most = np.sort(counts)
        if most > max(next_most + 1, 2):  # nines that recur where nothing else does
            return float(values[counts.argmax()])
    return None


def written(marker: float) -> str:
    """As --missing must be given it."""
    return repr(marker).removesuffix(".0")


def _digits(value: float) -> str:
    return f"{abs(value):.12g}"


def _is_code(value: float) -> bool:
    return abs(value) >= _HUGE or bool(_CODE.fullmatch(_digits(value)))


def _is_small_code(value: float) -> bool:
    return -9 <= value <= -1 and value == round(value)


def _suspects(values: np.ndarray, counts: np.ndarray) -> int:
    """How many of the first values could be marks, by their digits or because they recur."""
    most = min(_MOST_CODES, len(values) - 1)
    for place in range(most):
        if not (counts[place] > 2 or _is_code(values[place]) or _is_small_code(values[place])):
            return place
    return most


def _stands_apart(value: float, count: int, inward: float, rest: np.ndarray, others: int) -> bool:
    """`rest` has the distinct values among the `others`, and `inward` is the next value on their side."""
    distance, spread = max(rest[0] - value, value - rest[-1]), rest[-1] - rest[0]
    alone_below_zero = value < 0 <= rest[0]
    if _is_code(value) and alone_below_zero:
        return True
    if len(rest) < 2 or (others < _FEW and abs(value) < 100):
        return False
    step = spread / (len(rest) - 1)
    if _is_code(value):
        are_prices = value > 0 and np.mean([_digits(each).endswith("9") for each in rest[-_FEW:]]) > 0.5
        is_far = distance > _VERY_FAR * spread or (count > 1 and distance > max(_FAR * spread, 5 * step))
        return bool(is_far and not are_prices and abs(rest).max() < _HUGE / 1e5)
    if len(rest) < 4 or others < max(count, _FEW):
        return False
    if _is_small_code(value) and alone_below_zero:
        return bool(inward - value > (1.5 * step if count > 2 else _FAR * spread))
    is_likely = value == 0 or alone_below_zero
    return bool(count > 2 and distance > (_VERY_FAR if is_likely else _ABSURD) * spread)
