"""The value of the induced regularizer: the envelope with one hidden layer, a geometric program with more."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, right_side
from rankproof.figures import Plot, Series
from rankproof.numerics import equalized_network, induced_regularizer
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.direct_search import ACCURACY, searched_minimum
from rankproof.strategies import Case
from rankproof.theory.dropout import induced_value as theory

from .bounds import HALF, ONE, ONE_PERCENT_MORE, SIZES, hidden, nuclear, regularizer, tight_and_slack
from .notation import INDUCED, LAMBDA, of_map


@claim(
    "dropout.shallow-is-tight",
    title="With one hidden layer, the induced regularizer meets its convex envelope",
    statement=Statement(
        r"\Theta(M) = \frac{\lambda}{d_1} \|M C^{1/2}\|_*^2",
        [*INDUCED, LAMBDA, "k = 1", r"\operatorname{rank}(M) \le d_1"],
    ),
    origin="extension",
    uses=["dropout.lemma-3.1", "dropout.prop-2.1"],
    expect="proved",
    mutants={"a value 1% higher": {r"{\lambda}": r"{1.01 \lambda}", "factor": ONE_PERCENT_MORE}},
)
def shallow_is_tight(statement: Statement, factor: Fraction = ONE) -> Iterator[checks.Check]:
    """Split the singular values evenly between the layers, then rotate the units to equal shares."""
    yield coq(shallow_is_tight)
    yield attack(statement)

    def rebuilt(case: Case) -> float:
        weights = equalized_network(network_map(case.weights), hidden(case), case.cov)
        return float(regularizer(case.replace(weights=weights)))

    cases = tight_and_slack(max_hidden=1, max_width=6, singular=False, max_condition=100)
    yield checks.derivation(
        theory.shallow_network(factor),
        bind=lambda case: {
            theory.lam: (1 - case.keep) / case.keep,
            theory.d: hidden(case)[0],
            theory.N: nuclear(case),
        },
        matches=rebuilt,
        over=cases,
    )
    yield checks.equality(
        rebuilt,
        right_side(statement, of_map),
        over=cases,
        examples=50,
        name="Levelling by Givens rotations",
        sides=("R of the levelled network", "envelope"),
        scope="maps of any rank, through up to 6 units",
    )


@claim(
    "dropout.induced-is-diagonal",
    title="At any depth, a geometric program gives the induced regularizer",
    statement=r"\Theta(M) = \min_{p > 0} \sum_i s_i^2 (g_{k+1,i} - 1), \qquad g_{1,i} = 1, \quad "
    r"g_{j+1,i} = g_{j,i} + \frac{\lambda}{d_j\, p_{j,i}} \sum_m p_{j,m}\, g_{j,m}",
    hypotheses=r"$C \succ 0$, and $s_i$ are the positive singular values of $MC^{1/2}$, at most $\min_j d_j$ "
    "in number.",
    origin="extension",
    uses=["dropout.recursion", "dropout.lemma-a2.spectral"],
    expect="supported",
    mutants={"a value 1% higher": {"factor": ONE_PERCENT_MORE}},
)
def induced_is_diagonal(factor: Fraction = ONE) -> Iterator[Any]:
    r"""This is the upper end of the bracket that `induced_regularizer` returns, and no search has beaten it.

    A sketch, not checked by machine: once each layer's units are rescaled to equal second moments, $R$ is
    at least a positive combination of products of Frobenius norms of partial products. QR decompositions make
    all layers triangular without raising those norms, and dropping the entries off the diagonal keeps the map
    and lowers the norms. Givens rotations turn the diagonal factors back into a network with that $R$.
    """

    def program(matrix: Any, widths: list[int], case: Case) -> float:
        return float(factor * induced_regularizer(matrix, widths, case.cov, keep=case.keep).upper)

    yield checks.inequality(
        lambda case: program(network_map(case.weights), hidden(case), case),
        regularizer,
        over=tight_and_slack(singular=False, max_condition=100),
        examples=50,
        name="No network does better",
        sides=("geometric program", "R of a network with that map"),
        scope=SIZES,
    )
    yield checks.equality(
        lambda case: program(case.matrix, case.widths, case),
        lambda case: searched_minimum(case.matrix, case.widths, keep=case.keep),
        at=[
            Case(matrix=np.diag([2, 1]), widths=[2, 2], cov=None, keep=HALF),
            Case(matrix=np.array([[3, 1], [0, 1]]), widths=[2, 3, 2], cov=None, keep=Fraction(4, 5)),
        ],
        rtol=ACCURACY,
        name="Direct minimization",
        sides=("geometric program", "least R that BFGS finds"),
    )
    yield checks.figure(bracket)


def bracket(rng: np.random.Generator) -> Plot:
    ratios = np.linspace(0, 1, 21) ** 2
    found = [induced_regularizer(np.diag([1, ratio]), [2, 2, 2], keep=0.5) for ratio in ratios]
    x = ratios.tolist()
    return Plot(
        "Three hidden layers of two units: Θ leaves its convex envelope as soon as the rank is two",
        "second singular value s, for the map diag(1, s)",
        "regularizer at θ = ½",
        [
            Series("best network (geometric program)", x, [ends.upper for ends in found]),
            Series("Schatten bound", x, [ends.lower for ends in found], "dashed"),
            Series("convex envelope ν‖M‖*²", x, [ends.envelope for ends in found]),
        ],
    )
