"""Eqs. 4–6: the algorithm as a majorization-minimization (MM) scheme."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack
from rankproof.figures import Plot, Series
from rankproof.numerics.spwnn.majorization import loss, minimize, mm_step, objective, surrogate
from rankproof.numerics.spwnn.pacing import PACINGS
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.strategies import Case
from rankproof.theory.spwnn import mm_descent as theory
from rankproof.theory.spwnn.mm_descent import n

from .cases import table_with_gaps
from .notation import COST, EXPONENT, hard_weight, linear_loss


@claim(
    "spwnn.mm-descent",
    title="A step that lowers the reweighted objective lowers the true one",
    statement=Statement(
        r"J(Y) - J(M) \le H(Y) - H(M)",
        [
            r"M, Y \in \mathbb{R}^{m \times n}",
            r"L : \mathbb{R}^{m \times n} \to \mathbb{R}",
            r"c \text{ non-increasing}",
            COST,
            r"f(a) = \int_0^a c(s) \, ds",
            r"J(X) = L(X) + \mu \sum_{i=1}^{\min(m, n)} f(r_i(X))",
            r"H(X) = L(X) + \mu \sum_{i=1}^{\min(m, n)} c(r_i(M)) r_i(X)",
            EXPONENT,
            r"\mu > 0",
        ],
    ),
    source="Eqs. 4–6, with μ restored",
    origin="rebuilt",
    uses=["spwnn.thm-2"],
    expect="proved",
    mutants={
        "μ a hundred times too large in the step": {
            r"H(X) = L(X) + \mu": r"H(X) = L(X) + 100 \mu",
            "strength": 100,
        },
        "no penalty in the step": {r"H(X) = L(X) + \mu": r"H(X) = L(X) + 0 \cdot \mu", "strength": 0},
    },
)
def mm_descent(statement: Statement, strength: int = 1) -> Iterator[Any]:
    """$J$ is the objective, and $H$ its surrogate at $M$. The weight $c$ is that of any pacing at a fixed λ.

    If no step raises the surrogate, the objective's values never rise. Being bounded below, they converge.

    That is all that follows: the iterates need not converge, nor reach a minimum.
    """
    yield coq(mm_descent)
    yield attack(statement)

    def rise(c: Case) -> float:
        return _objective(c, c.other) - _objective(c, c.matrix)

    def bound(c: Case) -> float:
        return _surrogate_rise(c.replace(mu=strength * c.mu))

    def meanings(c: Case) -> dict[str, float]:
        known = _symbols(c)
        moved = known[theory.weights] * (known[theory.new_costs] - known[theory.old_costs])
        return {
            "mu": c.mu,
            "E": np.sum(known[theory.old_latents] + moved - known[theory.new_latents]).round(12),
            "Delta_J": rise(c),
            "Delta_h": bound(c),
        }

    yield checks.derivation(
        theory.descent(strength),
        bind=_symbols,
        means=meanings,
        matches=rise,
        at=lambda rng: _problems(rng, 6),
    )
    yield checks.inequality(
        rise,
        bound,
        scale=lambda c: _objective(c, c.other) + _objective(c, c.matrix),
        at=lambda rng: _problems(rng, 90),
        name="Any step",
        sides=("change of the objective", "change of the surrogate"),
        scope="sizes 2 to 4, all three schemes",
    )

    def stated(c: Case) -> np.ndarray:
        """The change of the loss is on both sides, and is added outside the statement."""
        symbols = {"M": c.matrix, "Y": c.other, "c": hard_weight(c.threshold), "p": c.p, r"\mu": c.mu}
        penalties = checks.sides_of(statement, symbols | {"L": linear_loss(0 * c.matrix)})
        return np.add(penalties, loss(c.other, c.table) - loss(c.matrix, c.table))

    yield checks.equality(
        lambda c: [rise(c), _surrogate_rise(c)],
        stated,
        at=lambda rng: [c for c in _problems(rng, 30) if c.pacing == "hard"],
        name="Hard pacing in the library",
        sides=("changes of its objective and its surrogate", "the two sides"),
    )
    yield checks.descent(
        lambda c: _objective(c, c.matrix),
        lambda c: c.replace(matrix=mm_step(c.matrix, c.table, _penalty(c), mu=strength * c.mu)),
        steps=10,
        at=lambda rng: _problems(rng, 12),
        name="An MM loop",
        scope="sizes 2 to 4, all three schemes",
        method="training",
    )
    yield checks.figure(_descent_plot)


def _penalty(case: Case) -> Spwnn:
    return Spwnn(case.p, case.threshold, case.pacing)


def _objective(case: Case, matrix: np.ndarray) -> float:
    return objective(matrix, case.table, _penalty(case), mu=case.mu)


def _surrogate_rise(case: Case) -> float:
    value = partial(surrogate, table=case.table, penalty=_penalty(case), mu=case.mu, anchor=case.matrix)
    return value(case.other) - value(case.matrix)


def _problems(rng: np.random.Generator, count: int) -> Iterator[Case]:
    for index in range(count):
        rows, columns = rng.integers(2, 5, size=2)
        matrix, change = rng.standard_normal((2, rows, columns))
        yield Case(
            table=table_with_gaps(rng, rows, columns),
            matrix=matrix,
            other=matrix + 10 ** rng.uniform(-2, 0) * change,
            mu=10 ** rng.uniform(-1, 0.5),
            p=rng.uniform(0.05, 0.95),
            threshold=rng.uniform(0.3, 1),
            pacing=list(PACINGS)[index % 3],
        )


def _symbols(case: Case) -> dict[Any, Any]:
    penalty, kind = _penalty(case), PACINGS[case.pacing]
    old, new = (penalty.costs(np.linalg.svdvals(matrix)) for matrix in (case.matrix, case.other))
    return {
        n: len(old),
        theory.mu: case.mu,
        theory.old_loss: loss(case.matrix, case.table),
        theory.new_loss: loss(case.other, case.table),
        theory.old_costs: old,
        theory.new_costs: new,
        theory.old_latents: kind.latent(old, case.threshold),
        theory.new_latents: kind.latent(new, case.threshold),
        theory.weights: kind.weight(old, case.threshold),
    }


def _descent_plot(rng: np.random.Generator) -> Plot:
    table = make_problem(2, size=10, observed=0.85, seed=int(rng.integers(2**31))).observed
    runs = {name: minimize(table, Spwnn(0.5, 0.5, name), mu=5, max_steps=40).objectives for name in PACINGS}
    series = [Series(name, list(range(len(values))), values.tolist()) for name, values in runs.items()]
    return Plot("The MM loop descends on a 10 × 10 completion", "step", "objective J", series)
