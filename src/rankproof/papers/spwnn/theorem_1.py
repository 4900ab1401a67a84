"""Theorem 1: the trajectory under the penalty, which comes down to the penalty's gradient."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.checks.intervals import enclose
from rankproof.checks.statements import attack, right_side
from rankproof.numerics.spwnn import dynamics
from rankproof.numerics.spwnn.majorization import loss_gradient
from rankproof.numerics.spwnn.penalties import penalty_gradient
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.strategies import Case
from rankproof.theory.spwnn import exact
from rankproof.theory.spwnn import theorem_1 as theory

from . import runs
from .cases import EXPONENTS
from .notation import FLOW, LAYERS, LOSS, MATRIX, PRECONDITIONER, VELOCITY, WEIGHTS, linear_loss

EYE = np.eye(2, dtype=int)
DIAGONAL = {"U": EYE, "V": EYE, r"\sigma": [16, 9], "p": Fraction(1, 2), r"\lambda": 1, r"\mu": 1}
DIAGONAL |= {"c": [1, 1], "w": [Fraction(1, 4), Fraction(1, 3)]}


def of_matrix(case: Case) -> dict[str, Any]:
    """Its SVD, and the library's weights at it."""
    u, sigma, vt = np.linalg.svd(case.matrix, full_matrices=False)
    weights = {"c": Spwnn(case.p, case.threshold).selection(sigma), "w": sigma**-case.p}
    return {"M": case.matrix, "U": u, r"\sigma": sigma, "V": vt.T, "p": case.p, **weights}


def law(pull: Callable[[Case], np.ndarray], case: Case) -> np.ndarray:
    """The velocities of M and σ, where `pull` gives μ∇R at a case's matrix."""
    matrix = dynamics.end_to_end(case.layers)
    slope = loss_gradient(matrix, case.table) + pull(case.replace(matrix=matrix))
    return runs.state_velocity(matrix, dynamics.velocity(case.layers, slope, case.scales))


@claim(
    "spwnn.thm-1",
    title="The penalty adds a pull on each singular value to the trajectory",
    statement=Statement(
        VELOCITY + r" = -Q \operatorname{vec}(\nabla L(M) + \mu D), \quad \nabla R(M) = D",
        [
            *LAYERS,
            LOSS,
            r"M \in \mathbb{R}^{d_N \times d_0}",
            r"M = W_N \cdots W_1",
            r"r = \min(d_N, d_0)",
            *WEIGHTS,
            r"R(Y) = \sum_{i=1}^r c_i \sigma_i^{1 - p - \kappa} \sigma_i(Y)^\kappa / \|Y\|_F",
            r"\kappa = 1 - s p, s \in \{0, 1\}",
            FLOW.replace(r"L(W_N \cdots W_1)", r"(L(W_N \cdots W_1) + \mu R(W_N \cdots W_1))"),
            *PRECONDITIONER,
            r"D = \frac{1}{F^2} U (\kappa F \operatorname{diag}(c \odot w)"
            r" - \frac{\Sigma}{F} \sum_{i=1}^r c_i w_i \sigma_i) V^\top",
        ],
    ),
    source="Theorem 1, repaired",
    origin="rebuilt",
    uses=["spwnn.lemma-1"],
    expect="proved",
    mutants={
        "F treated as a constant": {r"\frac{\Sigma}{F}": r"0 \cdot \Sigma", "normalizer": 0},
        "κ = 1 with w differentiated": {r"(\kappa F": "(F", "drop": 0},
        "outer product, as printed": {r"\operatorname{diag}(c \odot w)": r"c w^\top"},
    },
)
def theorem_1(statement: Statement, normalizer: int = 1, drop: int = 1) -> Iterator[Any]:
    r"""The paper's formula is the case $\kappa = 1$, in which $w_i = \sigma_i^{-p}$ is held constant.

    The case $\kappa = 1 - p$ is ours, and is the true gradient of $R$. Pacing is hard, so the weights $c_i$
    stay as they are near $M$, unless a cost equals $\lambda$. $X'(0)$ is the velocity of $M$, as in Lemma 1.
    """
    yield coq(theorem_1)
    one_layer = {"W": [np.diag([16, 9])], "S": [EYE], "L": linear_loss(0 * EYE), "s": 0}
    yield attack(statement, at=[DIAGONAL | one_layer])
    gradient = right_side(statement, lambda c: of_matrix(c) | {"W": [c.matrix], "s": int(not c.frozen)})
    claimed = partial(law, lambda c: c.mu * gradient(c))
    points = strategies.cases(
        matrix=strategies.matrices(), p=EXPONENTS, threshold=strategies.reals(0.2, 1.5), frozen=st.booleans()
    )
    yield checks.derivation(
        theory.penalty_gradient(normalizer, 1 - drop * theory.p),
        bind=_symbols,
        matches=lambda c: penalty_gradient(c.matrix, Spwnn(c.p, c.threshold, frozen=c.frozen)),
        over=points,
        given=_smooth,
    )
    yield checks.gradient(
        _literal,
        gradient,
        wrt="matrix",
        over=points,
        given=_smooth,
        name="The gradient against autograd",
        scope="sizes 1 to 4, frozen and differentiated",
    )

    def starts(rng: np.random.Generator) -> list[Case]:
        return [
            case.replace(
                mu=5.0, p=rng.uniform(0.1, 0.9), threshold=rng.uniform(0.5, 1.2), frozen=index % 3 == 0
            )
            for index, case in enumerate(runs.starts(rng))
        ]

    yield runs.first_step(
        claimed,
        at=starts,
        given=lambda c: _smooth(c.replace(matrix=dynamics.end_to_end(c.layers))),
        name="Real steps",
        scope="torch's SGD and Adam, depths 1 to 4, frozen and differentiated",
    )
    yield runs.whole_run(claimed, "penalized")


@claim(
    "spwnn.thm-1.printed",
    title="The printed penalty term has an outer product for a diagonal, and the threshold for the strength",
    statement=Statement(
        r"\mu \nabla R(M) = \frac{\lambda}{F^2} U"
        r" (c w^\top F - \frac{\Sigma}{F} \operatorname{tr}(w c^\top \Sigma)) V^\top",
        [MATRIX, r"r = \min(m, n)", *WEIGHTS, r"R(Y) = \sum_{i=1}^r c_i w_i \sigma_i(Y) / \|Y\|_F"],
    ),
    source="Theorem 1",
    expect="refuted",
    kind="misprint",
    repair="spwnn.thm-1",
    control={r"{\lambda}": r"{\mu}", r"c w^\top F": r"\operatorname{diag}(c \odot w) F"},
)
def theorem_1_as_printed(statement: Statement) -> Iterator[Any]:
    r"""Two slips of notation. $c w^\top$ is a full matrix, where $\operatorname{diag}(c \odot w)$ is meant,
    and $\lambda$ stands where Eq. 2 has $\mu$.

    With both mended the term is right for frozen weights. This finding is about that term alone: the theorem
    also multiplies it by Lemma 1's $Q$, which needs the repair of that lemma.
    """
    yield attack(statement, at=[DIAGONAL | {"M": np.diag([16, 9])}])

    def symbols(c: Case) -> dict[str, Any]:
        eye = np.eye(len(c.sigma), dtype=int)
        w = [enclose(sp.sympify(value) ** -c.p).real for value in c.sigma]
        weights = {"c": exact.selection(c.sigma, c.p, c.threshold), "w": w}
        return {"U": eye, r"\sigma": c.sigma, "V": eye, r"\lambda": c.threshold, r"\mu": c.mu, **weights}

    def on_the_diagonal(c: Case) -> np.ndarray:
        """There the outer product has the entries that are meant."""
        return np.diag(printed(c).diagonal())

    printed = right_side(statement, symbols, exact=True)
    case = Case(sigma=[4, 1], p=Fraction(1, 2), threshold=1, mu=1)
    for side, at, name, scope in (
        (printed, case, "The outer product", r"at $M = \operatorname{diag}(\sigma)$, with $\lambda = \mu$"),
        (on_the_diagonal, case.replace(mu=Fraction(1, 100)), "The factor λ", "with the outer product mended"),
    ):
        yield checks.equality(
            side,
            lambda c: c.mu * exact.gradient_at_diagonal(c.sigma, c.p, c.threshold, frozen=True),
            at=[at],
            given=lambda c: min(c.sigma) > 0 and 0 < c.p < 1 and c.threshold not in exact.costs(c.sigma, c.p),
            name=name,
            sides=("printed term", "μ∇R"),
            scope=scope,
        )
    claimed = partial(law, right_side(statement, lambda c: of_matrix(c) | {r"\lambda": c.mu, r"\mu": c.mu}))
    yield runs.first_step(
        claimed,
        at=[runs.PENALIZED],
        name="The outer product, against real steps",
        scope=r"torch's Adam, with $Q$ and $\mu$ mended",
    )
    title = "With the outer product, the law leaves the measured singular values"
    yield checks.figure(lambda _: runs.trajectory_plot(claimed, "penalized", title))


def _smooth(case: Case) -> bool:
    """Full rank and no cost at the threshold, each with room for a small step."""
    sigma = np.linalg.svdvals(case.matrix)
    return bool(sigma[-1] > 1e-2 and np.abs(Spwnn(case.p).costs(sigma) - case.threshold).min() > 1e-2)


def _literal(case: Case) -> Any:
    from rankproof.numerics.spwnn.literal import literal_penalty

    return literal_penalty(case.matrix, p=case.p, threshold=case.threshold, frozen=case.frozen)


def _symbols(case: Case) -> dict[Any, Any]:
    u, sigma, vt = np.linalg.svd(case.matrix, full_matrices=False)
    return {
        theory.U: u,
        theory.V: vt.T,
        theory.values: sigma,
        theory.selection: Spwnn(case.p, case.threshold).selection(sigma),
        theory.weights: sigma**-case.p,
        theory.norm: np.linalg.norm(sigma),
        theory.kappa: 1 if case.frozen else 1 - case.p,
    }
