"""Follow a few plain cases as a size or a scale grows, to where a margin crosses zero or is about to."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..theory.operators import Loewner, Order, Relation
from ..theory.terms import Term
from .draws import Values, plain
from .floats import Floats
from .margins import violation
from .space import Sizes, Space

MAX_SQUARE = 64  # the side of a matrix
MAX_OWN_SQUARE = 200  # where the formula has that number
MAX_LENGTH = 2**14  # of a vector or a sum
_EXPONENTS = [2**k for k in range(7)]  # of 10, for a scale. Its square must be a float.
_FEW = 4  # whole numbers, of which all but one also take the formula's own values together
_SLOW = 0.1  # a margin whose steps shrink faster than this has as good as reached its limit
_CLEAR = 1e-6  # a relative margin, or a change in one, that is no rounding


@dataclass(frozen=True)
class Ray:
    words: str  # what grows
    stops: list[tuple[Sizes, float]]  # with the factor on each symbol in `scaled`
    scaled: tuple[Term, ...] = ()

    def cases(self, space: Space) -> Iterator[tuple[Sizes, Values]]:
        for sizes, factor in self.stops:
            free = plain(space.plan.free, sizes)
            yield sizes, free | {term: free[term] * factor for term in self.scaled}


def rays(space: Space, start: Sizes) -> Iterator[Ray]:
    for names in _alone_and_together(_movable(space)):
        words = f"${names[0]}$ grows" if len(names) == 1 else "the sizes grow"
        limit = MAX_SQUARE if space.square & set(names) else MAX_LENGTH
        yield _sized(space, words, start, names, [2**k for k in range(limit.bit_length())])
        if not space.dimensions & set(names):
            yield _sized(space, words, start, names, [10**k for k in _EXPONENTS])
            yield _sized(space, f"${names[0]}$ falls", start, names, [-(10**k) for k in _EXPONENTS])
    for terms in _alone_and_together([term for term, kind in space.plan.free.items() if kind == "real"]):
        for sign in (1, -1):
            yield Ray("values grow", [(start, sign * 10.0**k) for k in _EXPONENTS], terms)
        yield Ray("values near their bounds", [(start, 10.0**-k) for k in _EXPONENTS], terms)


def at_own_sizes(space: Space, start: Sizes) -> Iterator[Ray]:
    """Each number in the formula, and the next, as the value of a whole number."""
    movable = _movable(space)
    all_but_one = combinations(movable, len(movable) - 1) if 2 < len(movable) <= _FEW else ()
    for names in (*_alone_and_together(movable), *all_but_one):
        limit = MAX_LENGTH if space.dimensions & set(names) else np.inf
        limit = MAX_OWN_SQUARE if space.square & set(names) else limit
        values = {
            int(each) + step
            for value in space.constants
            for each in (value, value**2)
            if each < limit
            for step in (0, 1)
        }
        yield _sized(space, "", start, names, sorted(values))


def _movable(space: Space) -> list[str]:
    return [name for name in space.integers if name not in space.pinned]


def _alone_and_together(items: list) -> list[tuple]:
    return list(dict.fromkeys([tuple(items), *((item,) for item in items)])) if items else []


def _sized(space: Space, words: str, start: Sizes, names: tuple[str, ...], values: list[int]) -> Ray:
    allowed = space.allowed([start | dict.fromkeys(names, value) for value in values])
    return Ray(words, [(sizes, 1.0) for sizes in allowed])


class Trend:
    """The margins of the inequalities along a ray, whose stops double in size or in exponent."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.links = [link for link in space.statement.conclusions if isinstance(link, Order | Loewner)]
        self._measures: list[np.ndarray] = []

    def add(self, at: Floats, valid: np.ndarray) -> None:
        if self.links and valid.any():
            measures = [measure for link in self.links for measure in _measures(at, link)]
            self._measures.append(np.where(valid, np.array(measures), np.nan))

    @property
    def crosses(self) -> bool:
        """Whether some margin, carried on as a geometric series, passes well beyond zero."""
        if len(self._measures) < 4:
            return False
        last = np.array(self._measures[-4:])
        rises = np.diff(last, axis=0)
        is_rising = (last < 0).all(0) & (rises > _CLEAR * abs(last[1:])).all(0)
        rate = np.minimum(rises[1] / rises[0], rises[2] / rises[1])
        to_come = np.where(rate < 1, rises[2] * rate / (1 - rate), np.inf)
        return bool((is_rising & (rate > _SLOW) & (to_come > 2 * -last[-1])).any())


def _measures(at: Floats, link: Relation) -> Iterator[np.ndarray]:
    """The ratio of the sides less 1, and for scalars their difference. NaN where rounding may rule."""
    relative = at.full(violation(at, link, wide=False))[:, 0, 0]
    is_clear = at.full(violation(at, link))[:, 0, 0] < -_CLEAR
    yield np.where(is_clear, 2 * relative / (1 - relative), np.nan)
    if isinstance(link, Order):
        yield np.where(is_clear, at.full(at(link.args[0]) - at(link.args[1]))[:, 0, 0], np.nan)
