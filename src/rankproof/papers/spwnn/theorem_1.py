"""Theorem 1: the trajectory under the penalty, which comes down to the penalty's gradient."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from hypothesis import strategies as st

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack
from rankproof.numerics.spwnn import dynamics
from rankproof.numerics.spwnn.majorization import loss_gradient
from rankproof.numerics.spwnn.penalties import penalty_gradient
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.strategies import Case
from rankproof.theory.spwnn import exact
from rankproof.theory.spwnn import theorem_1 as theory

from . import runs
from .cases import EXPONENTS
from .notation import FLOW, LAYERS, LOSS, MATRIX, PRECONDITIONER, VELOCITY, WEIGHTS

EYE = np.eye(2, dtype=int)
DIAGONAL = {"U": EYE, "V": EYE, r"\sigma": [16, 9], "p": Fraction(1, 2), r"\lambda": 1, r"\mu": 1}
DIAGONAL |= {"c": [1, 1], "w": [Fraction(1, 4), Fraction(1, 3)]}


def gradient(case: Case, *, normalizer: int = 1, drop: int = 1, outer: bool = False) -> np.ndarray:
    """The theorem's ∇R at `case.matrix`. The keywords turn it into one of its near misses."""
    u, sigma, vt = np.linalg.svd(case.matrix, full_matrices=False)
    norm, w = np.linalg.norm(sigma), sigma**-case.p
    c = w * sigma / norm < case.threshold
    kappa = 1 if case.frozen else 1 - drop * case.p
    weights = np.outer(c, w) if outer else np.diag(c * w)
    return u @ (kappa * norm * weights - normalizer * np.diag(sigma) / norm * (c * w @ sigma)) @ vt / norm**2


def law(case: Case, **near_miss: Any) -> np.ndarray:
    """The theorem's velocities of M and σ."""
    matrix = dynamics.end_to_end(case.layers)
    slope = loss_gradient(matrix, case.table) + case.mu * gradient(case.replace(matrix=matrix), **near_miss)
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
        "outer product, as printed": {r"\operatorname{diag}(c \odot w)": r"c w^\top", "outer": True},
    },
)
def theorem_1(statement: Statement, normalizer: int = 1, drop: int = 1, outer: bool = False) -> Iterator[Any]:
    r"""The paper's formula is the case $\kappa = 1$, in which $w_i = \sigma_i^{-p}$ is held constant.

    The case $\kappa = 1 - p$ is ours, and is the true gradient of $R$. Pacing is hard, so the weights $c_i$
    stay as they are near $M$, unless a cost equals $\lambda$. $X'(0)$ is the velocity of $M$, as in Lemma 1.
    """
    yield coq(theorem_1)
    loss = np.zeros((5, 8), dtype=int)  # the table of L = 0
    one_layer = {"W": [np.diag([16, 9])], "S": [EYE], "L": loss, "s": 0}
    yield attack(statement, at=[DIAGONAL | one_layer])
    near_miss: dict[str, Any] = {"normalizer": normalizer, "drop": drop, "outer": outer}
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
        lambda c: gradient(c, **near_miss),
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
        lambda c: law(c, **near_miss),
        at=starts,
        given=lambda c: _smooth(c.replace(matrix=dynamics.end_to_end(c.layers))),
        name="Real steps",
        scope="torch's SGD and Adam, depths 1 to 4, frozen and differentiated",
    )
    yield runs.whole_run(lambda c: law(c, **near_miss), "penalized")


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
    control={r"{\lambda}": r"{\mu}", r"c w^\top F": r"\operatorname{diag}(c \odot w) F", "mended": True},
)
def theorem_1_as_printed(statement: Statement, mended: bool = False) -> Iterator[Any]:
    r"""Two slips of notation. $c w^\top$ is a full matrix, where $\operatorname{diag}(c \odot w)$ is meant,
    and $\lambda$ stands where Eq. 2 has $\mu$.

    With both mended the term is right for frozen weights. This finding is about that term alone: the theorem
    also multiplies it by Lemma 1's $Q$, which needs the repair of that lemma.
    """
    yield attack(statement, at=[DIAGONAL | {"M": np.diag([16, 9])}])

    def printed(c: Case, *, outer: bool) -> sp.Matrix:
        norm, s = exact.frobenius(c.sigma), sp.diag(*c.sigma)
        selected = sp.Matrix(exact.selection(c.sigma, c.p, c.threshold))
        w = sp.Matrix([sp.sympify(value) ** -c.p for value in c.sigma])
        weights = selected * w.T if outer and not mended else sp.diag(*selected.multiply_elementwise(w))
        return (
            (c.mu if mended else c.threshold)
            / norm**2
            * (weights * norm - s / norm * (w * selected.T * s).trace())
        )

    case = Case(sigma=[4, 1], p=Fraction(1, 2), threshold=1, mu=1)
    for outer, at, name, scope in (
        (True, case, "The outer product", r"at $M = \operatorname{diag}(\sigma)$, with $\lambda = \mu$"),
        (False, case.replace(mu=Fraction(1, 100)), "The factor λ", "with the outer product mended"),
    ):
        yield checks.equality(
            partial(printed, outer=outer),
            lambda c: c.mu * exact.gradient_at_diagonal(c.sigma, c.p, c.threshold, frozen=True),
            at=[at],
            given=lambda c: min(c.sigma) > 0 and 0 < c.p < 1 and c.threshold not in exact.costs(c.sigma, c.p),
            name=name,
            sides=("printed term", "μ∇R"),
            scope=scope,
        )
    yield runs.first_step(
        partial(law, outer=not mended),
        at=[runs.PENALIZED],
        name="The outer product, against real steps",
        scope=r"torch's Adam, with $Q$ and $\mu$ mended",
    )
    title = "With the outer product, the law leaves the measured singular values"
    yield checks.figure(lambda _: runs.trajectory_plot(partial(law, outer=True), "penalized", title))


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
