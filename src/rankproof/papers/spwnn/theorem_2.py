"""Theorem 2: the latent penalty lies below each of its tangents."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from rankproof import checks, claim, strategies
from rankproof.checks._coq import coq
from rankproof.numerics.spwnn.pacing import Hard, Pacing
from rankproof.strategies import Case
from rankproof.theory.spwnn import theorem_2 as theory

from ._cases import COSTS, SCHEME, THRESHOLDS, scheme, spectra


@claim(
    "spwnn.thm-2",
    title="The penalty lies below its tangent",
    statement=r"f(r) \le f(r^*) + c(r^*,\lambda)\,(r - r^*)",
    hypotheses=r"$r, r^* \ge 0$, $f(r) = \int_0^r c$, and the weight $c$ does not rise with $r$.",
    source="Theorem 2",
    uses=["spwnn.def-1", "spwnn.latent-penalty"],
    expect="proved",
    mutants={
        "weight taken at r": {"weight_at_anchor": False},
        "slope 1% too steep": {"slope": Fraction(101, 100)},
    },
)
def theorem_2(weight_at_anchor: bool = True, slope: Fraction | int = 1) -> Iterator[Any]:
    r"""The paper writes $c$ without its argument. It must be taken at $r^*$.

    Taken at $r$, the hard scheme with $\lambda = 1$, $r^* = 1/2$ and $r = 2$ would give $1 \le 1/2$.
    """
    yield coq(theorem_2, "theorem_2")

    def tangent(c: Case, kind: Pacing) -> Any:
        weight = kind.weight(c.anchor if weight_at_anchor else c.r, c.threshold)
        return kind.latent(c.anchor, c.threshold) + float(slope) * weight * (c.r - c.anchor)

    cases = strategies.cases(**SCHEME, r=COSTS, anchor=COSTS, threshold=THRESHOLDS)
    yield checks.derivation(
        theory.tangent_bound(weight_at_anchor, slope),
        bind=lambda c: {theory.r: c.r, theory.anchor: c.anchor, theory.lam: c.threshold},
        matches=lambda c: (Hard().latent(c.r, c.threshold), tangent(c, Hard())),
        over=cases,
    )
    yield checks.inequality(
        lambda c: scheme(c).latent(c.r, c.threshold),
        lambda c: tangent(c, scheme(c)),
        over=cases,
        examples=150,
        name="The three schemes",
        sides=("f(r)", "tangent at r*"),
    )

    def stair(c: Case, r: Fraction) -> Fraction:
        return c.stairs[int(r)] if r < len(c.stairs) else Fraction(0)

    def area(c: Case, r: Fraction) -> Fraction:
        return sum(c.stairs[: int(r)]) + stair(c, r) * (r - int(r))

    points = strategies.rationals(0, 6)
    yield checks.inequality(
        lambda c: area(c, c.r),
        lambda c: (
            area(c, c.anchor) + slope * stair(c, c.anchor if weight_at_anchor else c.r) * (c.r - c.anchor)
        ),
        over=strategies.cases(stairs=spectra(high=1, exact=True), r=points, anchor=points),
        examples=100,
        name="Any descending staircase as the weight",
        sides=("f(r)", "tangent at r*"),
    )
