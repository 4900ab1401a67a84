"""Whether a claim is defined on so little of what its hypotheses allow that it says less than it seems to."""

import contextlib
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ..theory.notation import latex
from ..theory.notation.ambiguities import may_have_negative_base
from ..theory.operators import AtMost, Loewner, RealSpectrum, positive
from ..theory.terms import Proposition, Symbol, Term, conditions, walk
from .draws import draw
from .floats import Floats, TooLarge
from .hunt import generic_cases, roomy
from .margins import violation
from .space import NOISE, Sizes, Space, met

_LARGEST = 6  # of the sizes that are looked at
_MOST_SIZES = 40


@np.errstate(all="ignore")
def narrowing(claim: Proposition) -> str:
    """The cause, as a clause, or nothing. The proposition has one conclusion."""
    own = [each for each in claim.domain if each not in {*claim.hypotheses, *conditions(*claim.hypotheses)}]
    if not own:
        return ""
    bare = [each for each in own if isinstance(each, Loewner) and isinstance(each.args[1], Symbol)]
    defined, allowed = Space(claim), Space(Proposition((), (*claim.hypotheses, *bare), claim.symbols))
    rng = np.random.default_rng(0)
    return (
        _forced_size(defined, allowed, own, rng)
        or _thin_set(defined, allowed, [each for each in own if each not in bare], rng)
        or _negative_base(claim, rng)
    )


def _negative_base(claim: Proposition, rng: np.random.Generator) -> str:
    """A cube root is not defined for a negative number, though its author may think so."""
    parts = (part for part in walk(*claim.conclusions) if part.free <= set(claim.symbols))
    for power in (part for part in parts if may_have_negative_base(part, claim.hypotheses)):
        sign, space = positive(power.args[0]), Space(Proposition((), claim.hypotheses, claim.symbols))
        for sizes in space.sizes(rng, 3)[-2:]:
            for at, admitted in _cases(space, sizes, rng, small=True):
                if (admitted & (at.full(violation(at, sign))[:, 0, 0] > NOISE)).any():
                    return f"${latex(power)}$ is defined only where ${latex(sign)}$, which is not given"
    return ""


def _cases(
    space: Space, sizes: Sizes, rng: np.random.Generator, *, small: bool
) -> Iterator[tuple[Floats, np.ndarray]]:
    """Generic cases, and perhaps then small ones, each time with those that meet the hypotheses."""
    with contextlib.suppress(TooLarge):
        at = space.at(sizes, generic_cases(space, sizes, rng))
        yield at, space.admitted(at)
        if small:
            at = space.at(sizes, draw(space.plan.free, sizes, 48, rng, small=True))
            yield at, space.admitted(at)


def _freedoms(space: Space, sizes: Sizes) -> set[str]:
    """What these sizes show not to be forced."""
    names = sorted(space.statement.size_names)
    freedoms = {f"${name}$ is 1" for name in names if sizes[name] > 1}
    return freedoms | {
        f"${a}$ and ${b}$ are equal" for a, b in combinations(names, 2) if sizes[a] != sizes[b]
    }


def _shown(space: Space, wanted: set[str], needs: list[Term], rng: np.random.Generator) -> set[str]:
    """Those of the wanted freedoms that some case shows, at which the `needs` are clearly met."""
    choices = space.sizes(rng, 3) + [each for each in space.sizes(rng, _LARGEST) if max(each.values()) > 3]
    choices.sort(key=lambda sizes: (max(sizes.values()) > 3, -len(_freedoms(space, sizes))))
    found: set[str] = set()
    tries = 0
    for sizes in choices:
        if (new := _freedoms(space, sizes) & wanted - found) and (tries := tries + 1) <= _MOST_SIZES:
            with contextlib.suppress(TooLarge):
                if any(
                    (admitted & met(at, needs, 1e-10)).any()
                    for at, admitted in _cases(space, sizes, rng, small=True)
                ):
                    found |= new
    return found if tries <= _MOST_SIZES or not needs else wanted


def _forced_size(defined: Space, allowed: Space, own: list[Term], rng: np.random.Generator) -> str:
    names = defined.statement.size_names
    wanted = _freedoms(defined, {name: 2 + k for k, name in enumerate(names)})
    lacking = wanted - _shown(defined, wanted, own, rng) if wanted else set()
    forced = sorted(_shown(allowed, lacking, [], rng), key=len) if lacking else []
    if not forced:
        return ""
    smallest = defined.sizes(rng, 3)[:_MOST_SIZES]
    is_met = any(
        (admitted & met(at, own)).any()
        for sizes in smallest
        for at, admitted in _cases(defined, sizes, rng, small=True)
    )
    return f"it is defined only where {forced[0]}" if is_met else ""


def _thin_set(defined: Space, allowed: Space, own: list[Term], rng: np.random.Generator) -> str:
    doubtful = [
        each
        for each in own
        if isinstance(each, Loewner | RealSpectrum | AtMost) and not all(s.whole for s in each.free)
    ]
    if not doubtful or not (choices := defined.sizes(rng, 3)):
        return ""
    sizes = roomy(defined, choices)
    with contextlib.suppress(TooLarge):
        for at, admitted in _cases(allowed, sizes, rng, small=False):
            for each in doubtful:
                if isinstance(each, Loewner):
                    skew = at.full(at.asymmetry(at(each.args[1])))[admitted]
                    if (skew > 1e-6).any() and (skew > 1e-6).sum() > (skew <= 1e-6).sum():
                        return (
                            f"it is defined only on the thin set where ${latex(each.args[1])}$ is symmetric"
                        )
                elif _is_thin(defined, each, at, admitted, sizes, rng):
                    return f"it is defined only on a thin set, as it needs ${latex(each)}$"
    return ""


def _is_thin(
    defined: Space, condition: Term, at: Floats, admitted: np.ndarray, sizes: Sizes, rng: np.random.Generator
) -> bool:
    """Whether it fails at some allowed cases, and holds at no generic one with room to spare."""
    if not (admitted & ~met(at, [condition])).any():
        return False
    own = conditions(*defined.statement.conclusions)
    for _ in range(4):
        for inside, valid in _cases(defined, sizes, rng, small=False):
            if (
                valid & met(inside, own) & (inside.full(violation(inside, condition))[:, 0, 0] < -NOISE)
            ).any():
                return False
    cases = _cases(defined, sizes, rng, small=True)
    return any((valid & met(inside, own)).any() for inside, valid in cases)
