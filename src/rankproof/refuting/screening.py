"""A few cases of a statement in floating point, at which an edit must hold and still say something."""

import contextlib
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from ..theory.exact.evaluation import Case
from ..theory.operators import Abs, Add, Div, Equal, Neg, Norm, Pow, Relation, Unequal, zero
from ..theory.terms import Proposition, Term, walk
from .floats import Floats, TooLarge
from .hunt import generic_cases
from .margins import is_strict, violation
from .space import Sizes, Space
from .witnesses import floats

CASES = 16  # at each choice of sizes
_UNEVALUATED = (ArithmeticError, AttributeError, LookupError, TypeError)  # an edit may ask what a case lacks
ROUNDING = 1e-6  # a smaller relative violation is put down to it


class Screen:
    """It is the same at every run."""

    @np.errstate(all="ignore")
    def __init__(self, statement: Proposition) -> None:
        self.space, self._counterexamples = Space(statement), list[Floats]()
        self._samples = list(self._drawn(np.random.default_rng(0)))

    def __bool__(self) -> bool:
        return bool(self._samples or self._counterexamples)

    def _drawn(self, rng: np.random.Generator) -> Iterator[Floats]:
        space = self.space
        choices = space.sizes(rng, 3) or space.sizes(rng, 8)
        for sizes in _telling(choices):
            with contextlib.suppress(TooLarge):
                free = generic_cases(space, sizes, rng)
                kept = np.flatnonzero(space.admitted(space.at(sizes, free)))[:CASES]
                at = (
                    space.at(sizes, {term: value[kept] for term, value in free.items()})
                    if len(kept)
                    else None
                )
                if at and np.isfinite(space.worst(at)).any():
                    yield at

    @np.errstate(all="ignore")
    def add(self, case: Case) -> None:
        """A case at which the statement fails, or an edit of it."""
        sizes = {symbol.name: int(value[0, 0]) for symbol, value in case.items() if symbol.whole}
        at = Floats(np, {s: floats(value)[None] for s, value in case.items() if not s.whole}, sizes, 1)
        with contextlib.suppress(TooLarge, KeyError):
            for symbol, recipe in self.space.plan.steps:
                if symbol in self.space.plan.defined and symbol not in at.values:
                    at.values[symbol] = at(recipe)
            self.space.worst(at)
            self._counterexamples.append(at)

    @np.errstate(all="ignore")
    def passes(self, link: Term) -> bool:
        """Whether it fails nowhere, and is defined at a fair share of the cases."""
        defined = []
        try:
            for at in (*self._samples[:1], *self._counterexamples, *self._samples[1:]):
                margins = at.full(violation(at, link))
                if np.mean(margins > ROUNDING) > (0.2 if isinstance(link, Equal) else 0):
                    return False
                defined.append(np.isfinite(margins).mean())
        except _UNEVALUATED:
            return False
        return bool(np.mean(defined) > 0.2)

    @np.errstate(all="ignore")
    def worth(self, link: Term, original: Term | None) -> float:
        """From 0 for a link that says nothing, to 1 for an equation or a bound that is tight."""
        if not isinstance(link, Relation):
            return 1.0
        if link.args[0] is link.args[1] or _cancellations(link) > (
            _cancellations(original) if original else 0
        ):
            return 0.0
        if original and ((original.free and not link.free) or self._only_avoids(link, original)):
            return 0.0
        if not self._samples:
            return 1.0
        left, right = link.args
        others = [side for side in link.args if side.free or self._entries(side).any()]  # than a written 0
        if len(others) == 2 and all(abs(self._entries(side)).max(initial=0) < 1e-9 for side in others):
            return 0.0
        if isinstance(link, Equal | Unequal):
            return 1.0
        if len(others) == 1 and isinstance(others[0], Pow | Abs | Norm):
            return 0.0  # it has a sign by its form
        nothing = zero(left.shape)
        if len(others) == 2 and all(
            map(self.passes, (link.rebuilt(left, nothing), link.rebuilt(nothing, right)))
        ):
            return 0.0  # it holds by the signs of its sides
        margins = np.concatenate(
            [at.full(violation(at, link, wide=len(others) < 2)).ravel() for at in self._samples]
        )
        closeness = 1 + margins[np.isfinite(margins)].clip(-1, 0)
        return float(closeness.max(initial=0) ** 4 * (0.1 + 0.9 * closeness.mean() ** 2))

    @np.errstate(all="ignore")
    def mark(self, link: Term) -> Hashable:
        """It is the same for two links whose sides have the same values."""
        if not (isinstance(link, Relation) and self._samples):
            return link
        return tuple(f"{self._entries(side)[:CASES].sum():.4g}" for side in link.args)

    def _only_avoids(self, link: Term, original: Term) -> bool:
        """Whether the original fails somewhere, and the link is defined at none of those cases."""
        failing = [
            at.full(violation(at, link))[
                at.full(violation(at, original)) >= (0 if is_strict(original) else ROUNDING)
            ]
            for at in (*self._samples, *self._counterexamples)
        ]
        return any(map(len, failing)) and not any(np.isfinite(margins).any() for margins in failing)

    def _entries(self, side: Term) -> np.ndarray:
        values = np.concatenate([at.full(at(side)).ravel() for at in self._samples])
        return values[np.isfinite(values)]


def _telling(choices: Sequence[Sizes]) -> list[Sizes]:
    """Some sizes that differ and are not 1, and then the smallest, where bounds are often tight."""
    ranked = sorted(
        choices,
        key=lambda sizes: (sum(v < 2 for v in sizes.values()), -len(set(sizes.values()))),
    )
    chosen = [*ranked[:1], *ranked[1:4][-1:], *ranked[1:2], *choices[:1]]
    return [sizes for k, sizes in enumerate(chosen) if sizes not in chosen[:k]] * (1 if choices[1:] else 3)


def _cancellations(link: Term) -> int:
    """How many parts have the form t − t or t/t."""
    pairs = [part for part in walk(link) if isinstance(part, Add | Div) and len(part.args) == 2]
    return sum(
        a is b if isinstance(pair, Div) else Neg(a) is b or Neg(b) is a
        for pair in pairs
        for a, b in [pair.args]
    )
