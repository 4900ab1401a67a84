"""The effective regularization parameter ν, which the paper writes as a sum over sets of layers."""

import math
from collections.abc import Callable, Iterator
from typing import Any

from hypothesis import strategies as st

from rankproof import checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.numerics import effective_regularization
from rankproof.numerics.dropout.oracles import subsets
from rankproof.strategies import Case
from rankproof.strategies.networks import keep_rates
from rankproof.theory.dropout import nu_product as theory


def terms(widths: list[int], keep: Any) -> list[Any]:
    lam = (1 - keep) / keep
    return [lam ** len(J) / math.prod(widths[j - 1] for j in J) for J in subsets(len(widths))]


@claim(
    "dropout.nu-product",
    title="The constant ν is a product over the layers",
    statement=r"\nu = \sum_{\emptyset \neq J \subseteq \{1,\dots,k\}} \frac{\lambda^{|J|}}{\prod_{j \in J} "
    r"d_j} = \prod_{j=1}^k \left(1 + \frac{\lambda}{d_j}\right) - 1",
    hypotheses=r"$d_1, \dots, d_k$ are the hidden widths, and $\lambda = (1-\theta)/\theta$.",
    source="The definition of ν in the proof of Lemma 3.1",
    origin="extension",
    expect="proved",
    mutants={"squared widths": {"factor": lambda lam, d: 1 + lam / d**2}},
)
def nu_product(factor: Callable[[Any, Any], Any] = lambda lam, d: 1 + lam / d) -> Iterator[checks.Check]:
    """So dropout regularizes more in deep networks and in narrow ones."""
    yield coq(nu_product, "nu_product")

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
        lambda case: math.prod(factor(1 / case.keep - 1, d) for d in case.widths) - 1,
        over=shapes,
        examples=60,
        name="Enumeration of the sets",
        sides=("sum over sets", "product"),
        scope="up to 7 hidden layers of up to 1,000 units",
    )
