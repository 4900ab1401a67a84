"""A sharper bound than Lemma 3.1 for deep networks, and what it means for equalization."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack
from rankproof.numerics import induced_regularizer, sub_regularizers
from rankproof.numerics.dropout.arguments import fraction_array
from rankproof.numerics.dropout.induced import schatten_bounds
from rankproof.strategies import Case, equalized_networks
from rankproof.theory.dropout import schatten_bound as theory

from .bounds import (
    HALF,
    ONE,
    ONE_PERCENT_MORE,
    SIZES,
    hidden,
    nu,
    regularizer,
    set_bounds,
    set_terms,
    singular_values,
    tight_and_slack,
)
from .notation import LAMBDA, MAP, NU, PATHS, RATE, REGULARIZER


@claim(
    "dropout.schatten-bound",
    title="Deep networks pay a Schatten quasi-norm, which exceeds the nuclear norm",
    statement=Statement(
        r"R_J \ge \frac{(\sum_{i=1}^{\min(d_{k+1}, d_0)} \sigma_i(M C^{1/2})^{2/(|J| + 1)})^{|J| + 1}}"
        r"{\prod_{j \in J} d_j}",
        PATHS,
    ),
    origin="extension",
    uses=["dropout.prop-2.1"],
    expect="proved",
    mutants={
        "a bound 1% higher": {r"\ge \frac": r"\ge 1.01 \frac", "factor": ONE_PERCENT_MORE},
        "one more factor": {"|J| + 1": "|J| + 2"},
    },
)
def schatten(statement: Statement, factor: Fraction = ONE) -> Iterator[checks.Check]:
    r"""For one layer this is Lemma 3.1. For more it is larger, unless $MC^{1/2}$ has rank at most one."""
    yield coq(schatten)
    yield attack(statement)

    def flat(depth: int) -> Case:
        eye = fraction_array(np.eye(3))
        return Case(weights=[eye] * (depth + 1), cov=eye)

    def all_layers(case: Case) -> dict[Any, Any]:
        order = len(case.weights)
        quasi_norm = sum(float(value) ** (2 / order) for value in singular_values(case)) ** (order / 2)
        return {theory.h: quasi_norm, theory.D: math.prod(hidden(case)), theory.R_J: set_terms(case)[-1]}

    def library(case: Case) -> tuple[float, Fraction]:
        values = [float(value) for value in singular_values(case)]
        highest = sub_regularizers(case.weights, case.cov, keep=HALF)[-1]
        return schatten_bounds(values, hidden(case), keep=HALF)[-1], highest

    yield checks.derivation(
        theory.schatten_bound(factor),
        bind=all_layers,
        means=lambda case: all_layers(case) | {"F": math.sqrt(set_terms(case)[-1])},
        matches=library,
        over=tight_and_slack(exact=True),
    )
    yield checks.inequality(
        partial(set_bounds, statement),
        set_terms,
        over=tight_and_slack(exact=True),
        examples=40,
        name="Random networks",
        sides=("bound", "R_J"),
        scope=f"{SIZES}, with ill-conditioned and singular $C$",
    )
    yield checks.equality(
        partial(set_bounds, statement),
        set_terms,
        at=[flat(depth) for depth in range(1, 5)],
        name="The bound cannot be raised",
        sides=("bound", "R_J"),
        scope="chains of identity matrices, which meet it",
    )


@claim(
    "dropout.deep-is-rank-one",
    title="With two hidden layers or more, no map of rank above one can be equalized",
    statement=Statement(
        r"\operatorname{rank}(M C^{1/2}) \le 1",
        [*REGULARIZER, MAP, r"k \ge 2", r"\nu \|M C^{1/2}\|_*^2 = R(W)", r"C \succeq 0", RATE, LAMBDA, NU],
    ),
    origin="extension",
    uses=["dropout.schatten-bound", "dropout.lemma-3.1.equality"],
    expect="proved",
    mutants={"one hidden layer is enough": {r"k \ge 2": r"k \ge 1", "depth": 1}},
)
def deep_is_rank_one(depth: int = 2) -> Iterator[checks.Check]:
    """So in a deep network the convex envelope equals the induced regularizer at rank one alone.

    A convex optimum of higher rank costs more under dropout than the convex problem says.
    """
    yield coq(deep_is_rank_one)

    rank_two = [
        Case(matrix=np.diag([1, second]), widths=widths)
        for widths in ([2] * depth, [3] * depth, [4] * depth + [2])
        for second in (1, 0.5, 0.01)
    ]

    def deepened(case: Case) -> Case:
        """An equalized network of one hidden layer, with identity matrices put in its middle."""
        first, last = case.weights
        return case.replace(weights=[first, *[fraction_array(np.eye(len(first)))] * (depth - 1), last])

    def meanings(values: list[float]) -> dict[str, float]:
        roots = np.array(values) ** (1 / (depth + 1))
        return {"t_max": roots[0], "t_next": roots[1], "P": sum(values), "Q": roots @ roots}

    def bracket(case: Case) -> Any:
        return induced_regularizer(case.matrix, case.widths, keep=0.5)

    yield checks.derivation(
        theory.deep_is_rank_one(depth),
        means=meanings,
        bind=lambda values: {theory.P: sum(values), theory.Q: sum(value ** (2 / 3) for value in values)},
        matches=lambda values: tuple(schatten_bounds(values, [1] * k, keep=HALF)[-1] for k in (1, 2)),
        at=[[1.0, 1.0], [3.0, 2.0, 0.5]],
    )
    yield checks.inequality(
        lambda case: nu(case) * case.nuclear_norm**2,
        regularizer,
        strict=True,
        over=equalized_networks(max_hidden=1, min_rank=2, exact=True).map(deepened),
        examples=20,
        name="Equalized networks of higher rank, made deeper",
        sides=("bound", "R"),
        scope="ranks 2 to 4",
    )
    yield checks.inequality(
        lambda case: bracket(case).envelope * (1 + 1e-9),
        lambda case: bracket(case).upper,
        at=rank_two,
        name="The best networks found stay above the bound",
        sides=("bound, plus rounding", "R of the best network found"),
        scope="maps of rank two",
    )
