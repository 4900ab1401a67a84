"""Random values for free symbols: small whole numbers, structured and degenerate matrices, all scales."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..theory.terms import Term

DECADES = 6  # scales run from 10⁻⁶ to 10⁶
Values = dict[Term, np.ndarray]
_SMALL, _ALL = 11, 18  # the first families hold only small whole numbers


def draw(
    free: Mapping[Term, str], sizes: Mapping[str, int], count: int, rng: np.random.Generator, *, small: bool
) -> Values:
    """In half of the cases all symbols share a family, and some repeat an earlier symbol, or nearly."""
    values: Values = {}
    families = _SMALL if small else _ALL
    shared, together = rng.integers(families, size=count), rng.random(count) < 0.5
    scaling, common = rng.integers(4, size=(count, 1, 1)), _scales(rng, count)
    rank, alike = rng.choice([1, 2, 2, 3], (count, 1, 1)), rng.random((count, 1, 1)) < 0.4
    for term, kind in free.items():
        shape = count, term.shape[0].value(sizes), term.shape[1].value(sizes)
        if kind != "real":
            values[term] = _constant(kind, shape, rng)
            if kind in ("mask", "set") and shape[2] == 1:  # often one rank for all
                same = np.arange(shape[1])[:, None] < rank
                values[term] = np.where(alike, same, values[term])
            continue
        chosen = np.where(together, shared, rng.integers(families, size=count))
        value = np.zeros(shape)
        for family in np.unique(chosen):
            value[chosen == family] = _family(int(family), (int((chosen == family).sum()), *shape[1:]), rng)
        if not small:
            value *= np.select([scaling == 2, scaling == 3], [common, _scales(rng, count)], 1)
        if twins := [other for key, other in values.items() if other.shape == shape and free[key] == "real"]:
            twin = twins[rng.integers(len(twins))] * rng.choice([1, 1, -1, 2], (count, 1, 1))
            nudge = 0 if small else rng.choice([0, 0.1, 0.001], (count, 1, 1)) * rng.normal(size=shape)
            value = np.where(rng.random((count, 1, 1)) < 0.1, twin * (1 + nudge), value)
        values[term] = value
    for members in (values[term] for term, kind in free.items() if kind == "set"):
        fitting = [term for term in values if free[term] == "real" and values[term].shape == members.shape]
        values |= {term: _in_two_levels(values[term], members, rng) for term in fitting}
    return values


def _in_two_levels(value: np.ndarray, members: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Some cases have one value on a set, and another off it."""
    count, size = len(value), value[0].size
    level = np.round((size + 1) ** rng.random((count, 1, 1)))
    return np.where(rng.random((count, 1, 1)) < 0.25, 1 + members * (level - 1), value)


def generic(
    free: Mapping[Term, str], sizes: Mapping[str, int], count: int, rng: np.random.Generator
) -> Values:
    """Normal values of moderate size, with no structure and of full rank."""
    values: Values = {}
    for term, kind in free.items():
        shape = count, term.shape[0].value(sizes), term.shape[1].value(sizes)
        if kind == "real":
            values[term] = rng.normal(size=shape) * rng.choice([0.2, 1, 1, 3], (count, 1, 1))
        else:
            values[term] = _constant(kind, shape, rng)
    return values


def with_constants(
    free: Mapping[Term, str], values: Values, constants: Sequence[float], rng: np.random.Generator
) -> Values:
    """Some symbols scaled by a number of the formula, or by one close to it."""
    own = np.array(constants)
    near = np.concatenate(
        [own, own, own + 1, own - 1, own * 1.001, own * 0.999, own * 2, own / 2, own**0.5, 1 / own]
    )
    changed = dict(values)
    for term in (term for term in values if free[term] == "real"):
        count, rows, columns = values[term].shape
        factor = rng.choice(near, (count, 1, 1)) * rng.choice([1, 1, -1], (count, 1, 1))
        pattern = np.where(rng.random((count, 1, 1)) < 0.6, np.eye(rows, columns), np.sign(values[term]))
        changed[term] = np.where(rng.random((count, 1, 1)) < 0.5, factor * pattern, values[term])
    return changed


def plain(free: Mapping[Term, str], sizes: Mapping[str, int]) -> Values:
    """A few cases that have one form at every size: each pattern for all symbols, and then in turns."""
    values: Values = {}
    for position, (term, kind) in enumerate(free.items()):
        rows, columns = term.shape[0].value(sizes), term.shape[1].value(sizes)
        unit, places = np.eye(rows, columns), np.arange(1.0, rows + 1)[:, None]
        line = np.ones((rows, 1)) if columns == 1 else unit
        patterns = [unit, np.ones_like(unit), line / places, line * places, line * (-1) ** places]
        if kind == "real":
            order = [*range(len(patterns)), *((k + position) % len(patterns) for k in range(len(patterns)))]
            values[term] = np.array([patterns[k] for k in order])
        else:
            fixed = {"mask": np.ones_like(unit), "set": unit, "frame": unit, "corner": unit * (places == 1)}[
                kind
            ]
            values[term] = np.array([fixed] * 2 * len(patterns))
    return values


def _scales(rng: np.random.Generator, count: int) -> np.ndarray:
    decade = np.round(rng.uniform(-DECADES, DECADES, (count, 1, 1)) * rng.random((count, 1, 1)) ** 0.5)
    return 10.0**decade * rng.choice([1, 1, 2, 3, 5], (count, 1, 1))


def _constant(kind: str, shape: tuple[int, int, int], rng: np.random.Generator) -> np.ndarray:
    count, rows, columns = shape
    if kind in ("mask", "set"):  # any number of ones, and often all
        return (rng.random(shape) < rng.uniform(0, 2, (count, 1, 1))) * 1.0
    unit = np.eye(rows, columns) * (np.arange(columns) < (columns if kind == "frame" else 1))
    order = rng.permuted(np.tile(np.arange(rows), (count, 1)), axis=1)
    return unit[order] * rng.choice([1, -1], (count, 1, columns))


def _family(family: int, shape: tuple[int, int, int], rng: np.random.Generator) -> np.ndarray:
    count, rows, columns = shape
    whole, normal, unit = rng.integers(-2, 3, shape), rng.normal(size=shape), np.eye(rows, columns)
    one = rng.choice([1, 1, 1, -1, 2, 0], (count, 1, 1))
    match family:
        case 0 | 1:
            return whole
        case 2:
            return rng.integers(-1, 2, shape) * (rng.random(shape) < 0.6)
        case 3:
            return rng.integers(0, 4, shape)
        case 4:  # zero, a multiple of the identity, or of the matrix of ones
            return one * np.where(rng.random((count, 1, 1)) < 0.5, unit, 1)
        case 5:  # repeated eigenvalues
            return whole * unit
        case 6:  # Jordan blocks
            return np.eye(rows, columns, 1) * (rng.random(shape) < 0.9) + unit * one * (
                rng.random((count, 1, 1)) < 0.4
            )
        case 7:
            return np.where(rng.random((count, 1, 1)) < 0.5, np.triu(whole), np.triu(whole, 1))
        case 8:  # low rank
            inner = rng.integers(1, max(2, min(rows, columns)))
            return rng.integers(-2, 3, (count, rows, inner)) @ rng.integers(-1, 2, (count, inner, columns))
        case 9:  # a signed permutation
            return _constant("frame", shape, rng)
        case 10:
            return whole + one * whole.mT if rows == columns else rng.choice([1, -1], shape)
        case 11 | 12:
            return normal
        case 13:
            return abs(normal)
        case 14:  # graded rows and columns
            spread = rng.uniform(0, 3, (count, 1, 1))
            return normal * np.exp(
                spread * (rng.normal(size=(count, rows, 1)) + rng.normal(size=(count, 1, columns)))
            )
        case 15:  # a sequence that falls or rises as a power, or a spectrum that does
            powers = np.arange(1.0, rows + 1)[:, None] ** rng.uniform(-2, 1, (count, 1, 1))
            return powers * (1 if columns == 1 else unit)
        case 16:  # near a degenerate case
            return _family(int(rng.integers(4, _SMALL)), shape, rng) + normal * 10.0 ** rng.integers(
                -4, 0, (count, 1, 1)
            )
    return rng.integers(-20, 21, shape)
