"""Definition 1 and Eq. 1: what makes a self-paced regularizer."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.checks.intervals import enclose
from rankproof.checks.statements import attack, left_side, right_side
from rankproof.figures import Plot, Series
from rankproof.numerics.spwnn.pacing import PACINGS, Mixture
from rankproof.strategies import Case
from rankproof.theory.spwnn import definition_1 as theory
from rankproof.theory.spwnn import exact

from .cases import COSTS, SCHEME, THRESHOLDS, scheme
from .notation import PACING, of_pacing


@claim(
    "spwnn.def-1",
    title="Hard, linear and mixture pacing all meet the definition",
    statement=Statement(
        r"c(r, \lambda) \in \operatorname{argmin}_{0 \le u \le 1} (u r + g(u)),"
        r" \quad c(\rho, \lambda) \le c(r, \lambda) \le c(r, \Lambda),"
        r" \quad g(t v + (1 - t) w) \le t g(v) + (1 - t) g(w)",
        [
            *PACING,
            r"r, \rho \ge 0",
            r"\lambda, \Lambda, \gamma > 0",
            r"r \le \rho",
            r"\lambda \le \Lambda",
            r"t, v, w \in [0, 1]",
        ],
    ),
    source="Definition 1, Eq. 1",
    expect="proved",
    mutants={
        "threshold 1% too high": {r"a / \ell": r"a / (1.01 \ell)", "reach": Fraction(101, 100)},
        "weight rises with the cost": {r"r \le \rho": r"r \ge \rho", "sign": -1},
    },
)
def definition(statement: Statement, reach: Fraction | int = 1, sign: int = 1) -> Iterator[Any]:
    r"""The weight $c$ minimizes Eq. 1, falls with the cost $r$ and rises with $\lambda$, and $g$ is convex.
    Pacing is hard at $s = 1$, linear at $s = 2$ and the mixture at $s = 3$.

    Falling and rising are meant in the weak sense, as the hard weight requires. The paper writes out the hard
    scheme, with an undefined $l_i$ that we read as $r_i$. It only names the other two, after Jiang et al.
    (2014) and Zhao et al. (2015), and we have written them out in their usual forms.
    """
    yield coq(definition)
    close = {"s": 2, "r": 1, r"\rho": 1, r"\lambda": 2, r"\Lambda": 2, r"\gamma": 1, "t": 0, "v": 0, "w": 0}
    yield attack(statement, at=[close | {"u": Fraction(1, 2)}])
    yield checks.derivation(
        theory.definition(reach),
        bind=lambda c: {theory.r: c.r, theory.lam: c.threshold, theory.gamma: c.gamma},
        matches=lambda c: Mixture(c.gamma).weight(c.r, c.threshold),
        over=strategies.cases(r=strategies.reals(0.1, 3), threshold=THRESHOLDS, gamma=SCHEME["gamma"]),
    )

    def value(c: Case, weight: np.ndarray) -> np.ndarray:
        return weight * c.r + scheme(c).regularizer(weight, c.threshold)

    stated = right_side(statement, of_pacing, link=0)  # the argmin starts with 0 ≤ c(r, λ)
    cases = strategies.cases(**SCHEME, r=COSTS, threshold=THRESHOLDS)
    yield checks.equality(
        lambda c: scheme(c).weight(c.r, c.threshold),
        stated,
        over=cases,
        examples=60,
        name="The library's weight",
        sides=("the library's", "c(r, λ)"),
    )
    yield checks.inequality(
        lambda c: value(c, stated(c)),
        lambda c: value(c, np.linspace(0, 1, 2001)).min(),
        over=cases,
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
    "spwnn.def-1.limits",
    title="All three weights have the limits that the definition asks for",
    statement=r"\lim_{r \to 0} c = 1, \quad \lim_{r \to \infty} c = 0, \quad \lim_{\lambda \to 0} c = 0, "
    r"\quad \lim_{\lambda \to \infty} c \le 1",
    hypotheses=r"$c(r, \lambda)$ is the hard, linear or mixture weight, and $\lambda, \gamma > 0$. As "
    r"$\lambda \to 0$, the cost $r$ is positive.",
    source="Definition 1, conditions 2 and 3",
    expect="proved",
    mutants={"the weight 1 at a large cost": {"last": 1}},
)
def limits(last: int = 0) -> Iterator[Any]:
    """So a cheap value is kept whole, and a costly one is dropped."""
    yield coq(limits, "definition_1_limits")
    yield checks.inequality(
        lambda c: abs(scheme(c).weight(np.array([1e-9, 1e9]), c.threshold) - [1, last]),
        1e-6,
        over=strategies.cases(**SCHEME, threshold=THRESHOLDS),
        examples=20,
        name="Far out",
        sides=("distance from the limit, at the costs 1e-9 and 1e9", "1e-6"),
    )


@claim(
    "spwnn.def-1.printed",
    title="The printed regularizer counts the threshold once for every singular value",
    statement=Statement(
        r"R(c) \le R(u)",
        [
            r"c, r \in \mathbb{R}^n",
            r"u \in [0, 1]^n",
            r"R(v) = \sum_{i=1}^n (v_i r_i - \lambda \sum_{l=1}^n v_l)",
            r"c_i = \mathbb{1}\{r_i < \lambda\}",
            "r_i > 0",
            r"\lambda > 0",
        ],
    ),
    source="Section 3, below Eq. 1",
    origin="rebuilt",
    expect="refuted",
    kind="misprint",
    repair="spwnn.def-1",
    symbols={"other_weights": "$(c_i)$ the other weights"},
    control={r"\sum_{l=1}^n v_l": "v_i"},
)
def definition_as_printed(statement: Statement) -> Iterator[Any]:
    r"""The text gives $g = -\lambda\sum_i c_i$, and $g$ stands inside the sum over $i$ that defines $R$.

    Read that way it is counted $n$ times, which moves the threshold to $n\lambda$. With $g = -\lambda c_i$,
    or with the printed $g$ outside the sum, all is as the paper intends.
    """

    def symbols(c: Case) -> dict[str, Any]:
        costs = [enclose(cost).real for cost in exact.costs(c.sigma, c.p)]
        weights = exact.selection(c.sigma, c.p, c.threshold)
        return {"r": costs, "c": weights, "u": c.other_weights, r"\lambda": c.threshold}

    yield checks.inequality(
        left_side(statement, symbols, exact=True),
        right_side(statement, symbols, exact=True),
        at=[Case(sigma=[4, 1], p=Fraction(1, 2), threshold=Fraction(3, 10), other_weights=[1, 1])],
        given=lambda c: (
            min(c.sigma) > 0 and 0 < c.p < 1 and c.threshold > 0 and set(c.other_weights) <= {0, 1}
        ),
        name="The paper's weights are the best ones",
        sides=("R at the paper's weights", "R at other weights"),
    )
