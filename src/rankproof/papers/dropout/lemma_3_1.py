"""Lemma 3.1: the regularizer is at least ν times the squared nuclear norm, and when the two are equal."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, right_side
from rankproof.figures import Plot, Series
from rankproof.numerics import dropout_regularizer, equalized_network
from rankproof.numerics.dropout.oracles import squared_path_terms, subsets
from rankproof.strategies import Case, disturbed_networks, equalized_networks, networks
from rankproof.theory.dropout import lemma_3_1 as theory

from .bounds import (
    ONE,
    ONE_PERCENT_MORE,
    SIZES,
    hidden,
    nu,
    nuclear,
    of_spectrum,
    regularizer,
    set_bounds,
    set_terms,
    tight_and_slack,
)
from .masks import SMALL
from .notation import FALSE_NU, LAMBDA, MAP, NU, PATHS, REGULARIZER, of_map, of_network


def paths(case: Case) -> dict[Any, Any]:
    """The derivation's symbols for the set J of all hidden layers."""
    squares = squared_path_terms(case.weights, case.cov, range(1, len(case.weights))).ravel()
    return {theory.t: np.sqrt(np.abs(squares)), theory.D: squares.size, theory.N: nuclear(case)}


def last_term(case: Case) -> Any:
    return set_terms(case)[-1]


@claim(
    "dropout.lemma-3.1",
    title="The regularizer is at least a multiple of the squared nuclear norm",
    statement=Statement(
        r"R(W) \ge \nu \|M C^{1/2}\|_*^2",
        [*REGULARIZER, MAP, r"0 < \theta \le 1", r"C \succeq 0", LAMBDA, NU],
    ),
    source="Lemma 3.1",
    origin="rebuilt",
    uses=["dropout.lemma-3.1.sets", "dropout.nu-product"],
    expect="proved",
    mutants={"a bound 1% higher": {r"\nu \|": r"1.01 \nu \|"}, "another ν": FALSE_NU},
)
def whole_bound(statement: Statement) -> Iterator[checks.Check]:
    r"""The bound on each $R_J$ is weighted by $\lambda^{|J|}$, and summed over the sets of layers."""
    yield coq(whole_bound)
    yield attack(statement)
    yield checks.inequality(
        right_side(statement, of_map),
        regularizer,
        over=tight_and_slack(max_hidden=5, singular=False, max_condition=100),
        examples=30,
        name="Random networks",
        sides=("bound", "R"),
        scope="up to 5 hidden layers of up to 4 units",
    )
    yield checks.inequality(
        right_side(statement, lambda case: of_spectrum(case) | {r"\theta": case.keep}, exact=True),
        regularizer,
        over=tight_and_slack(exact=True, max_hidden=5),
        examples=30,
        name="Rational networks",
        sides=("bound", "R"),
        scope="up to 5 hidden layers of up to 4 units, with keep rates from 0.001 to $1 - 10^{-12}$",
    )
    yield checks.equality(
        lambda case: checks.sides_of(statement, of_network(case)),
        lambda case: (regularizer(case), nu(case) * nuclear(case) ** 2),
        over=networks(max_hidden=3, max_width=2, singular=False, max_condition=100),
        examples=10,
        name="The library's R and ν",
        sides=("the two sides", "the library's"),
        scope=SMALL,
    )


@claim(
    "dropout.lemma-3.1.sets",
    title="Each set of layers adds at least a multiple of the squared nuclear norm",
    statement=Statement(r"R_J \ge \frac{\|M C^{1/2}\|_*^2}{\prod_{j \in J} d_j}", PATHS),
    source="Lemma 3.1",
    origin="rebuilt",
    uses=["dropout.prop-2.1"],
    expect="proved",
    mutants={"a bound 1% higher": {r"\ge \frac": r"\ge 1.01 \frac", "factor": ONE_PERCENT_MORE}},
)
def nuclear_bound(statement: Statement, factor: Fraction = ONE) -> Iterator[checks.Check]:
    """The map is a sum of one matrix of rank one for each path through the layers of $J$.

    Their norms add up to at least the nuclear norm, and $R_J$ is the sum of their squares.
    The recursion for $X_j$ gathers that sum one layer at a time.
    """
    yield coq(nuclear_bound)
    yield attack(statement)
    yield checks.derivation(
        theory.nuclear_bound(factor),
        bind=paths,
        means=paths,
        matches=last_term,
        over=tight_and_slack(max_width=3, singular=False, max_condition=100),
    )
    yield checks.inequality(
        partial(set_bounds, statement),
        set_terms,
        over=tight_and_slack(exact=True),
        examples=30,
        name="Each set of layers",
        sides=("bound", "R_J"),
        scope=f"{SIZES}, with ill-conditioned and singular $C$",
    )


@claim(
    "dropout.lemma-3.1.equality",
    title="The bound is met exactly by equalized networks",
    statement=r"R = \nu\, \|MC^{1/2}\|_*^2 \iff |\alpha\beta\cdots\beta\gamma| = "
    r"\frac{\|MC^{1/2}\|_*}{\prod_{j \in J} d_j} \text{ for every } J \text{ and every path}",
    hypotheses=r"$0 < \theta < 1$. A path picks one unit in each layer of $J$. The right side defines "
    "an equalized network.",
    source="Lemma 3.1, the case of equality",
    origin="rebuilt",
    uses=["dropout.lemma-3.1.sets"],
    expect="proved",
    mutants={"a share 1% larger": {"factor": ONE_PERCENT_MORE}, "twice the share": {"factor": Fraction(2)}},
)
def equality_case(factor: Fraction = ONE) -> Iterator[Any]:
    """Dropout costs least when every path carries the same share of the map."""
    yield coq(equality_case, "lemma_3_1_equality")

    def bound(case: Case) -> Fraction:
        return Fraction(nu(case) * (factor * case.nuclear_norm) ** 2)

    def relative_paths(case: Case) -> np.ndarray:
        terms = [squared_path_terms(case.weights, case.cov, J) for J in subsets(len(hidden(case)))]
        return np.concatenate([squares.ravel() * squares.size**2 for squares in terms])

    yield checks.derivation(
        theory.equality_case(factor),
        bind=paths,
        means=paths,
        matches=last_term,
        over=equalized_networks(max_width=3),
    )
    yield checks.equality(
        lambda case: [regularizer(case) / nu(case), *relative_paths(case)],
        lambda case: bound(case) / nu(case),
        over=equalized_networks(exact=True),
        examples=25,
        name="Equalized networks are on the bound",
        sides=("R/ν, then each path times their number, squared", "squared nuclear norm"),
        scope=f"{SIZES}, scrambled by rescalings, signs and permutations",
    )
    yield checks.inequality(
        bound,
        regularizer,
        strict=True,
        over=disturbed_networks(exact=True),
        examples=25,
        name="A disturbed one leaves it",
        sides=("bound", "R"),
        scope=f"{SIZES}, with one unit's outgoing weights off by 1% or more",
    )
    yield checks.figure(turning_the_hidden_layer)


def turning_the_hidden_layer(rng: np.random.Generator) -> Plot:
    first, second = equalized_network(np.diag([3, 1]), [2])
    degrees = np.linspace(-90, 90, 61)
    turns = [np.array([[np.cos(a), -np.sin(a)], [np.sin(a), np.cos(a)]]) for a in np.radians(degrees)]
    values = [float(dropout_regularizer([turn @ first, second @ turn.T], keep=0.5)) for turn in turns]
    network = Case(weights=[first, second], cov=None, keep=0.5)
    bound = nu(network) * nuclear(network) ** 2
    return Plot(
        "Networks with one map, diag(3, 1): only the equalized ones touch the bound",
        "rotation of the two hidden units (degrees)",
        "regularizer at θ = ½",
        [Series("R", degrees.tolist(), values), Series("ν‖M‖*²", [-90, 90], [bound, bound], "dashed")],
    )
