"""The penalty that remains once the self-paced weights are minimized out."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.integrate import quad

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, right_side
from rankproof.figures import Plot, Series
from rankproof.numerics.spwnn.pacing import PACINGS
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.strategies import Case
from rankproof.theory.spwnn import latent_penalty as theory

from .cases import COSTS, EXPONENTS, SCHEME, THRESHOLDS, scheme, spectra
from .notation import PACING, of_pacing


@claim(
    "spwnn.latent-penalty",
    title="Self-pacing amounts to capping each singular value's cost",
    statement=Statement(
        r"\min_{0 \le u \le 1} (u r + g(u)) = c(r, \lambda) r + g(c(r, \lambda)) = f(r) + g(1)",
        [*PACING, r"f(r) = \int_0^r c(|a|, \lambda) \, da", r"r \ge 0", r"\lambda, \gamma > 0"],
    ),
    source="Section 4, convergence analysis",
    origin="rebuilt",
    uses=["spwnn.def-1"],
    expect="proved",
    mutants={
        "constant dropped": {" + g(1)": "", "offset": 0},
        "threshold 1% too high": {r"a / \ell": r"a / (1.01 \ell)", "reach": Fraction(101, 100)},
    },
)
def latent_penalty(statement: Statement, reach: Fraction | int = 1, offset: int = 1) -> Iterator[Any]:
    r"""The paper analyses $f$ and trains on $R$. This is the link between them, which it uses without
    stating.

    Pacing is hard at $s = 1$, linear at $s = 2$ and the mixture at $s = 3$. With hard pacing,
    $R = \sum_i \min(r_i, \lambda) - n\lambda$.
    """
    yield coq(latent_penalty, "latent_penalty", "hard_latent_penalty")
    yield attack(statement, at=[{"s": 2, "r": 1, r"\lambda": 2, r"\gamma": 1, "u": Fraction(1, 2)}])
    yield checks.derivation(
        theory.latent_penalty(reach, offset),
        bind=lambda c: {
            theory.costs: Spwnn(c.p).costs(c.sigma),
            theory.n: len(c.sigma),
            theory.lam: c.threshold,
        },
        matches=lambda c: Spwnn(c.p, c.threshold).value(c.sigma) - len(c.sigma) * c.threshold,
        over=strategies.cases(sigma=spectra(), p=EXPONENTS, threshold=strategies.reals(0.1, 1)),
    )
    cases = strategies.cases(**SCHEME, r=COSTS, threshold=THRESHOLDS)

    def integral(c: Case) -> float:
        kinks = [c.threshold, c.threshold**2, (1 / c.gamma + 1 / c.threshold) ** -2]
        return float(
            quad(scheme(c).weight, 0, c.r, args=(c.threshold,), points=kinks, epsabs=0, epsrel=1e-10)[0]
        )

    yield checks.equality(
        right_side(statement, of_pacing, link=0),
        lambda c: scheme(c).latent(c.r, c.threshold) + scheme(c).regularizer(1.0, c.threshold),
        over=cases,
        examples=100,
        name="The minimum over the weight",
        sides=("cr + g at the best weight", "the library's f(r) + g(1)"),
    )
    yield checks.equality(
        lambda c: scheme(c).latent(c.r, float(reach) * c.threshold),
        integral,
        rtol=1e-9,
        over=cases,
        examples=40,
        name="The closed form is the integral",
        sides=("closed form", "quadrature, to 1e-10"),
    )
    costs = np.linspace(0, 3, 61)
    curves = [
        Series(name, costs.tolist(), kind.latent(costs, 1.5).tolist()) for name, kind in PACINGS.items()
    ]
    yield checks.figure(
        lambda _: Plot("Each penalty levels off (λ = 1.5, γ = 1)", "cost r", "penalty f", curves)
    )
