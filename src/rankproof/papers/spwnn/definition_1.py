"""Definition 1 and Eq. 1: what makes a self-paced regularizer."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from rankproof import checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.figures import Plot, Series
from rankproof.numerics.spwnn.pacing import PACINGS, Mixture
from rankproof.strategies import Case
from rankproof.theory.spwnn import definition_1 as theory
from rankproof.theory.spwnn import exact

from .cases import COSTS, SCHEME, THRESHOLDS, scheme


@claim(
    "spwnn.def-1",
    title="Hard, linear and mixture pacing all meet the definition",
    statement=r"c(r,\lambda) \in \arg\min_{0 \le c \le 1}\; cr + g(c,\lambda), \quad g \text{ is convex in } "
    r"c, \quad c \text{ falls with } r \text{ and rises with } \lambda",
    hypotheses=r"$r \ge 0$ and $\lambda, \gamma > 0$. Hard: $g = -\lambda c$, and $c = 1$ if $r < \lambda$, "
    r"else 0. Linear: $g = \lambda(c^2/2 - c)$ and $c = \max(1 - r/\lambda, 0)$. Mixture: "
    r"$g = \gamma^2/(c + \gamma/\lambda)$, and $c$ is $\gamma(r^{-1/2} - 1/\lambda)$ clipped to $[0, 1]$, "
    r"which is 1 at $r = 0$. The claim includes the definition's limits: $c \to 1$ as $r \to 0$, $c \to 0$ "
    r"as $r \to \infty$ and as $\lambda \to 0$ at $r > 0$, and a limit of at most 1 as $\lambda \to \infty$.",
    source="Definition 1, Eq. 1",
    expect="proved",
    mutants={
        "threshold 1% too high": {"reach": Fraction(101, 100)},
        "weight rises with the cost": {"sign": -1},
    },
)
def definition(reach: Fraction | int = 1, sign: int = 1) -> Iterator[Any]:
    r"""The weight goes from 1 to 0 as the cost $r$ grows, and at any $r > 0$ it tends to 0 with $\lambda$.

    Falling and rising are meant in the weak sense, as the hard weight requires. The paper writes out the hard
    scheme, with an undefined $l_i$ that we read as $r_i$. It only names the other two, after Jiang et al.
    (2014) and Zhao et al. (2015), and we have written them out in their usual forms.
    """
    yield coq(definition, "definition_1", "definition_1_limits")
    yield checks.derivation(
        theory.definition(reach),
        bind=lambda c: {theory.r: c.r, theory.lam: c.threshold, theory.gamma: c.gamma},
        matches=lambda c: Mixture(c.gamma).weight(c.r, c.threshold),
        over=strategies.cases(r=strategies.reals(0.1, 3), threshold=THRESHOLDS, gamma=SCHEME["gamma"]),
    )

    def value(c: Case, weight: np.ndarray) -> np.ndarray:
        return weight * c.r + scheme(c).regularizer(weight, c.threshold)

    yield checks.inequality(
        lambda c: value(c, scheme(c).weight(c.r, float(reach) * c.threshold)),
        lambda c: value(c, np.linspace(0, 1, 2001)).min(),
        over=strategies.cases(**SCHEME, r=COSTS, threshold=THRESHOLDS),
        examples=100,
        name="The weight solves Eq. 1",
        sides=("at the weight", "least of 2,001 other weights"),
    )
    yield checks.inequality(
        lambda c: sign * scheme(c).weight(c.r + c.more, c.threshold),
        lambda c: sign * scheme(c).weight(c.r, c.threshold + c.later),
        over=strategies.cases(**SCHEME, r=COSTS, more=COSTS, threshold=THRESHOLDS, later=COSTS),
        examples=100,
        name="The weight is monotone",
        sides=("at a higher cost", "at a higher threshold"),
    )
    costs = np.linspace(0, 3, 121)
    curves = [
        Series(name, costs.tolist(), kind.weight(costs, 1.5).tolist()) for name, kind in PACINGS.items()
    ]
    yield checks.figure(
        lambda _: Plot("Costly values lose their weight (λ = 1.5, γ = 1)", "cost r", "weight c", curves)
    )


@claim(
    "spwnn.def-1.printed",
    title="The printed regularizer counts the threshold once for every singular value",
    statement=r"\left(\mathbf{1}[r_i < \lambda]\right)_i \in \arg\min_c \sum_{i=1}^n \left(c_i r_i - \lambda "
    r"\sum_{l=1}^n c_l\right)",
    hypotheses=r"$M \ne 0$ has $n$ singular values, $0 < p < 1$ and $\lambda > 0$.",
    source="Section 3, below Eq. 1",
    origin="rebuilt",
    expect="refuted",
    kind="misprint",
    repair="spwnn.def-1",
    symbols={"other_weights": "$(c_i)$ the other weights"},
    control={"summed": False},
)
def definition_as_printed(summed: bool = True) -> Iterator[Any]:
    r"""The text gives $g = -\lambda\sum_i c_i$, and $g$ stands inside the sum over $i$ that defines $R$.

    Read that way it is counted $n$ times, which moves the threshold to $n\lambda$. With $g = -\lambda c_i$,
    or with the printed $g$ outside the sum, all is as the paper intends.
    """

    def printed(c: Case, weights: list[int]) -> Any:
        costs = exact.costs(c.sigma, c.p)
        terms = zip(weights, costs, strict=True)
        return sum(weight * r - c.threshold * (sum(weights) if summed else weight) for weight, r in terms)

    yield checks.inequality(
        lambda c: printed(c, exact.selection(c.sigma, c.p, c.threshold)),
        lambda c: printed(c, c.other_weights),
        at=[Case(sigma=[4, 1], p=Fraction(1, 2), threshold=Fraction(3, 10), other_weights=[1, 1])],
        given=lambda c: (
            min(c.sigma) > 0 and 0 < c.p < 1 and c.threshold > 0 and set(c.other_weights) <= {0, 1}
        ),
        name="The paper's weights are the best ones",
        sides=("R at the paper's weights", "R at other weights"),
    )
