"""A user's claims, as they were written for release 0.2.0. `report/` holds that release's run."""

import sympy as sp

from rankproof import Statement, checks, claim

a, b = sp.symbols("a b")


@claim("draft.square", statement="(a+b)^2 = a^2+2ab+b^2", mutants={"three": {"k": 3}})
def square(k=2):
    yield checks.identity((a + b) ** 2, a**2 + k * a * b + b**2)


@claim("draft.product", statement=Statement(r"\|AB\|_F \le \|A\|_2 \|B\|_F"), expect="proved")
def product():
    """A proof that cites a classical theorem."""


@claim(
    "draft.noise",
    statement=Statement(
        r"\nabla_w \mathbb{E}[(w^\top x)^2] = 2 (C + \mu \mu^\top) w",
        given=[r"x \sim \mathcal{N}(\mu, C)", r"C \succeq 0"],
    ),
    expect="proved",
)
def noise():
    """A proof with a law and a gradient."""


@claim("draft.commute", statement=Statement("AB = BA"), expect="refuted")
def commute():
    """A counterexample in whole numbers."""
