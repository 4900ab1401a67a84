"""Theorem 2.7: under a spectral gap, dropout's global optimum has rank one and a closed form."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.closing import closes
from rankproof.checks.coq import coq
from rankproof.checks.statements import right_side
from rankproof.numerics import effective_regularization, equalized_network
from rankproof.numerics.dropout.arguments import fraction_array
from rankproof.numerics.dropout.envelope import dual_bound, shrink_spectrum, solve_envelope
from rankproof.strategies import Case
from rankproof.theory.dropout import thm_2_7 as theory

from .bounds import HALF, ONE, ONE_PERCENT_MORE, nu
from .moments import dropout_objective, moments, of_model
from .notation import LAMBDA, MINIMIZER, NU, RATE, REGULARIZER, of_widths


@claim(
    "dropout.thm-2.7",
    title="With a large enough spectral gap, dropout's optimum has rank one",
    statement=Statement(
        r"\hat{W}_{k+1} \cdots \hat{W}_1 = \frac{\sigma_1}{1 + \nu} u_1 v_1^\top C^{-1/2}",
        [
            *REGULARIZER,
            *MINIMIZER,
            r"\bar{M} \in \mathbb{R}^{d_{k+1} \times d_0}",
            r"C_{yx} = \bar{M} C^{1/2}",
            r"\bar{M} = U \Sigma V^\top \text{ thin SVD}",
            r"r = \min(d_{k+1}, d_0)",
            r"\sigma_1 - \sigma_i \ge \sigma_i / \nu \quad \forall i = 2, \dots, r",
            r"C \succ 0",
            RATE,
            LAMBDA,
            NU,
        ],
    ),
    source="Theorem 2.7",
    origin="rebuilt",
    uses=["dropout.lemma-3.1", "dropout.lemma-3.1.equality", "dropout.prop-3.3", "dropout.lemma-a4"],
    expect="proved",
    mutants={
        "half the gap": {r"\sigma_i / \nu": r"\sigma_i / (2 \nu)", "factor": HALF},
        "twice the shrinkage": {r"1 + \nu": r"1 + 2 \nu"},
    },
)
def rank_one_optimum(statement: Statement, factor: Fraction = ONE) -> Iterator[checks.Check]:
    r"""The convex problem bounds the dropout problem from below, and at rank one a network meets it.

    $L$ is the squared error less the constant $\mathbb{E}\|y\|^2$. The gap condition is hardest at $i = 2$.
    """
    yield coq(rank_one_optimum)

    def problems(rng: np.random.Generator) -> Iterator[Case]:
        """The second singular value runs up to the largest that the gap condition allows."""
        for widths, keep, share in product([[3], [2, 4], [3, 3, 3]], [0.3, 0.9], [1, 0.6, 0]):
            weight = float(effective_regularization(widths, keep=keep))
            second = share * weight / (weight + factor)
            yield moments(rng, 2 * np.array([1, second, second / 2])).replace(
                widths=widths, keep=keep, nu=weight
            )

    def symbols(case: Case) -> dict[str, Any]:
        widths = [len(case.cov), *case.widths, len(case.cross_cov)]
        return of_model(case) | of_widths(widths) | {r"\theta": case.keep}

    def claimed_network(case: Case) -> float:
        matrix = right_side(statement, symbols)(case)
        return float(dropout_objective(equalized_network(matrix, case.widths, case.cov), case))

    def solution(case: Case) -> Any:
        return solve_envelope(case.cov, case.cross_cov, nu=case.nu)

    def meanings(case: Case) -> dict[str, Any]:
        """The premises about the spectrum at ρ = 2, and those about the three objectives at the optimum."""
        found = solution(case)
        first, second = found.spectrum[:2]
        spectrum = {"sigma_1": first, "sigma_2": second, "rho": 2, "sigma_rho": second, "S": first + second}
        return spectrum | {"L_theta": claimed_network(case), "E": found.objective, "E_*": found.dual_bound}

    yield checks.derivation(
        theory.rank_one_optimum(factor),
        means=meanings,
        bind=lambda case: {theory.first: solution(case).spectrum[0], theory.nu: case.nu},
        matches=lambda case: solution(case).shrunk.sum(),
        at=problems,
    )
    yield checks.equality(
        claimed_network,
        lambda case: solution(case).dual_bound,
        at=problems,
        name="An equalized network meets the dual bound",
        sides=("dropout objective at the claimed map", "bound on all networks"),
        scope="up to 3 hidden layers and anisotropic $C$, up to the edge of the gap condition",
    )


@claim(
    "dropout.thm-2.7.sharp",
    title="The gap condition holds exactly when the convex optimum has rank one",
    statement=r"\sigma_1 - \sigma_2 \ge \frac{\sigma_2}{\nu} \iff \operatorname{rank} M^* = 1",
    hypotheses=r"$M^*$ is an optimum of Lemma A.4's problem at a rank limit $r \ge 2$, and one exists. "
    r"$\sigma_1 > 0$, and $\sigma_2 = 0$ if there is no second. $C \succ 0$ and $0 < \theta < 1$.",
    origin="extension",
    uses=["dropout.lemma-a4"],
    expect="proved",
    mutants={"half the gap": {"factor": HALF}, "a gap 1% larger": {"factor": ONE_PERCENT_MORE}},
)
def gap_is_sharp(factor: Fraction = ONE) -> Iterator[checks.Check]:
    """So the proof of Theorem 2.7 reaches no further than its condition."""
    yield coq(gap_is_sharp, "gap_is_sharp", "convex_optimum_exists")
    yield checks.equality(
        lambda case: int(case.spectrum[0] - case.spectrum[1] >= factor * case.spectrum[1] / case.nu),
        lambda case: int(np.count_nonzero(shrink_spectrum(case.spectrum, nu=case.nu)) == 1),
        at=[
            Case(spectrum=[12 * ONE, second * ONE, second * HALF], nu=weight)
            for second, weight in product(range(13), [Fraction(1, 5), HALF, ONE, 3 * ONE])
        ],
        name="The condition is sharp",
        sides=("the gap condition holds", "the convex optimum has rank one"),
        scope="a grid that includes the edge",
    )


@claim(
    "dropout.thm-2.7.step.printed",
    title="Read to the letter, a sentence in Theorem 2.7's proof needs the theorem's gap condition",
    statement=r"\Theta(M^*) = \Theta^{**}(M^*) \implies \min_M (L + \Theta) "
    r"= \min_{\operatorname{rank} M \le r} (L + \Theta^{**})",
    hypotheses=r"The left side holds for every global optimum $M^*$ of the dropout problem. The "
    "theorem's gap condition is not assumed.",
    source="The first paragraph of the proof of Theorem 2.7, in our paraphrase",
    origin="rebuilt",
    uses=["dropout.schatten-bound", "dropout.prop-3.3"],
    expect="refuted",
    kind="loose",
    repair="dropout.thm-2.7",
    control={"rank": 1},
)
def printed_step(rank: int | None = None) -> Iterator[checks.Check]:
    r"""We read the step as: if all dropout optima can be equalized, the two problems coincide.

    That fails for the $\bar{M}$ below, where every dropout optimum has rank one and scores 81, while the
    convex optimum $\operatorname{diag}(51/14, 9/14)$ scores less. But this $\bar{M}$ is outside the theorem's
    gap condition, under which the sentence is true. The next paragraph of the proof supplies the argument,
    from an equalized optimum of the convex problem. So the sentence is loose, and the proof has no gap.
    """
    proof = theory.deep_optimum()
    weights = [fraction_array(layer) for layer in ([[1, 0], [1, 0]], np.full((2, 2), HALF), [[2, 2], [0, 0]])]
    example = Case(
        weights=weights, cov=fraction_array(np.eye(2)), cross_cov=np.diag([9 * ONE, 6 * ONE]), keep=HALF
    )

    def dropout_minimum(case: Case) -> Fraction:
        return Fraction(np.sum(case.cross_cov**2) + dropout_objective(case.weights, case))

    def convex_minimum(case: Case) -> Fraction:
        """The objective at a feasible map. The hypotheses below check that it meets the dual bound."""
        values = np.array(shrink_spectrum(case.cross_cov.diagonal(), nu=nu(case), rank=rank))
        return Fraction(np.sum((case.cross_cov.diagonal() - values) ** 2) + nu(case) * values.sum() ** 2)

    def both_are_minima(case: Case) -> bool:
        spectrum = example.cross_cov.diagonal()
        threshold = nu(case) * sum(shrink_spectrum(spectrum, nu=nu(case), rank=rank))
        bound = dual_bound(spectrum, threshold, nu=nu(case), rank=rank)
        return (
            all(
                np.array_equal(vars(case)[name], vars(example)[name]) for name in ("cov", "cross_cov", "keep")
            )
            and all(layer.shape == (2, 2) for layer in case.weights)
            and len(case.weights) == len(weights)
            and dropout_minimum(case) == theory.DROPOUT_FLOOR
            and convex_minimum(case) == np.sum(spectrum**2) + bound
            and closes(proof)
        )

    yield checks.derivation(proof, partial="the dropout optimum at the counterexample")
    yield checks.equality(
        dropout_minimum,
        convex_minimum,
        at=[example],
        given=both_are_minima,
        name="Two hidden layers of two units",
        sides=("least dropout objective", "least convex objective"),
    )
