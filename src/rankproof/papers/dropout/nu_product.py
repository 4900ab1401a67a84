"""The effective regularization parameter ν, which the paper writes as a sum over sets of layers."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from hypothesis import strategies as st

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, right_side
from rankproof.numerics import effective_regularization
from rankproof.numerics.dropout.oracles import subsets
from rankproof.strategies import Case
from rankproof.strategies.networks import keep_rates
from rankproof.theory.dropout import nu_product as theory

from .notation import NU


def terms(widths: list[int], keep: Any) -> list[Any]:
    lam = (1 - keep) / keep
    return [lam ** len(J) / math.prod(widths[j - 1] for j in J) for J in subsets(len(widths))]


@claim(
    "dropout.nu-product",
    title="The constant ν is a product over the layers",
    statement=Statement(
        r"\sum_{J \subseteq [k]} \prod_{j \in J} \frac{\lambda}{d_j} - 1 = \nu",
        [r"d \in \mathbb{R}^k", "d_j > 0", NU],
    ),
    source="The definition of ν in the proof of Lemma 3.1",
    origin="extension",
    expect="proved",
    mutants={"squared widths": {"/ d_j": "/ d_j^2", "factor": lambda lam, d: 1 + lam / d**2}},
)
def nu_product(
    statement: Statement, factor: Callable[[Any, Any], Any] = lambda lam, d: 1 + lam / d
) -> Iterator[checks.Check]:
    """The paper sums over the sets of layers that are not empty, and the empty set gives the 1 on the left.

    So dropout regularizes more in deep networks and in narrow ones.
    """
    yield coq(nu_product)
    yield attack(statement)

    def last_layer(case: Case) -> dict[Any, Any]:
        below = terms(case.widths[:-1], case.keep)
        return {
            theory.terms: below,
            theory.n: len(below),
            theory.lam: 1 / case.keep - 1,
            theory.d: case.widths[-1],
        }

    shapes = strategies.cases(
        widths=st.lists(st.integers(1, 1000), min_size=1, max_size=7), keep=keep_rates(exact=True)
    )
    yield checks.derivation(
        theory.nu_product(factor),
        bind=last_layer,
        matches=lambda case: effective_regularization(case.widths, keep=case.keep),
        over=shapes,
    )
    yield checks.equality(
        lambda case: sum(terms(case.widths, case.keep)),
        right_side(statement, lambda case: {"d": case.widths, r"\lambda": 1 / case.keep - 1}, exact=True),
        over=shapes,
        examples=60,
        name="Enumeration of the sets",
        sides=("sum over sets", "product"),
        scope="up to 7 hidden layers of up to 1,000 units",
    )
