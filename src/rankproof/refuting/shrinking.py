"""Make a counterexample small: fewer rows and terms, then rounder numbers, then more zeros."""

import contextlib
from collections.abc import Iterator

import numpy as np

from .draws import draw
from .floats import TooLarge
from .space import NOISE, Counterexample, Point, Sizes, Space, picked, stacked

_GRIDS = (1, 2, 3, 5, 8, 12, 20, 30, 50, 100, 300, 1000, 10**4, 10**6)


def shrunk(
    space: Space, point: Point, found: Counterexample, rng: np.random.Generator
) -> tuple[Point, Counterexample]:
    def improve(candidates: list[Point]) -> bool:
        """Take the first candidate that is confirmed."""
        nonlocal point, found
        if not candidates:
            return False
        with contextlib.suppress(TooLarge):
            scores = space.scores(candidates[0].sizes, stacked(*candidates))
            for row in np.flatnonzero(scores > NOISE)[:4]:
                with contextlib.suppress(ArithmeticError):
                    if confirmed := space.confirm(space.case(candidates[row])):
                        point, found = candidates[row], confirmed
                        return True
        return False

    for name in point.sizes:
        low = 0  # bisect between a value that was not shown to fail and one that does
        while point.sizes[name] - low > 1:
            middle = (low + point.sizes[name]) // 2
            low = low if improve(_resized(space, point, point.sizes | {name: middle}, rng)) else middle
    real = [term for term, kind in space.plan.free.items() if kind == "real"]
    if any(
        (point.free[term] != np.round(point.free[term])).any() or abs(point.free[term]).max() > 3
        for term in real
    ):
        improve([_changed(point, change) for change in _roundings(point, real)])
    for _ in range(40):
        if not improve(
            [
                _changed(point, change)
                for change, _ in zip(_simplifications(point, real), range(300), strict=False)
            ]
        ):
            break
    return point, found


def _changed(point: Point, change: dict) -> Point:
    return Point(point.sizes, point.free | change)


def _resized(space: Space, point: Point, sizes: Sizes, rng: np.random.Generator) -> list[Point]:
    """The point cut to smaller sizes, from either end, and fresh small cases."""
    shapes = {term: [size.value(sizes) for size in term.shape] for term in point.free}
    if any(
        min(shape) < 1 or (np.array(shape) > point.free[term].shape).any() for term, shape in shapes.items()
    ):
        return []
    cuts = [
        {term: point.free[term][::way, ::way][:rows, :columns] for term, (rows, columns) in shapes.items()}
        for way in (1, -1)
    ]
    fresh = draw(space.plan.free, sizes, 30, rng, small=True)
    return [Point(sizes, cut) for cut in cuts] + [
        picked(sizes, fresh, np.zeros(30), row) for row in range(30 * bool(fresh))
    ]


def _roundings(point: Point, real: list) -> Iterator[dict]:
    """Whole numbers at a new scale, for each symbol or for all together; or decimals at the present one."""
    tops = {term: abs(point.free[term]).max() or 1.0 for term in real}
    for grid in _GRIDS:
        yield {term: np.round(point.free[term] / tops[term] * grid) for term in real}
        yield {term: np.round(point.free[term] / max(tops.values()) * grid) for term in real}
        units = {term: 10.0 ** np.ceil(np.log10(tops[term] / grid / 3)) for term in real}
        yield {term: np.round(point.free[term] / units[term]) * units[term] for term in real}


def _simplifications(point: Point, real: list) -> Iterator[dict]:
    for term in real:
        value = point.free[term]
        for simple in (0 * value, np.sign(value), np.trunc(value / 2) if abs(value).max() > 1 else value):
            if (simple != value).any():
                yield {term: simple + 0.0}
    for term in real:
        for place in zip(*np.nonzero(point.free[term]), strict=True):
            old = point.free[term][place]
            for new in dict.fromkeys([0.0, 1.0, np.sign(old), float(f"{old:.1g}"), float(f"{old:.2g}")]):
                if new == old:
                    break
                value = point.free[term].copy()
                value[place] = new
                yield {term: value}
