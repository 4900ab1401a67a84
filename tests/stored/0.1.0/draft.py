"""A user's claims, as they were written for release 0.1.0. `stored/report/` holds that release's run."""

from fractions import Fraction

import numpy as np
import sympy as sp

from rankproof import checks, claim, figures, strategies

a, b = sp.symbols("a b")


@claim("draft.square", statement="(a+b)^2 = a^2+2ab+b^2", expect="proved", mutants={"three": {"k": 3}})
def square(k=2):
    yield checks.identity((a + b) ** 2, a**2 + k * a * b + b**2)
    yield checks.figure(
        lambda rng: figures.Plot("A gap", "x", "y", [figures.Series("y", [1, 2], [1, np.nan])])
    )


@claim("draft.cross-term", statement="(a+b)^2 = a^2+b^2", expect="refuted", kind="misprint")
def cross_term():
    yield checks.identity((a + b) ** 2, a**2 + b**2)


@claim("draft.norms", statement=r"\|M\|_* \le \|M\|_F", expect="refuted")
def norms():
    yield checks.inequality(lambda M: np.linalg.norm(M, "nuc"), np.linalg.norm, over=strategies.matrices())


@claim("draft.certified", statement=r"1 \le 2", uses=["draft.square"])
def certified():
    yield checks.inequality(lambda x: x, 2, at=[Fraction(1)], certificate=True)
