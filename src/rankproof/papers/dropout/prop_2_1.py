"""Proposition 2.1: the dropout objective is the loss plus an explicit regularizer."""

from collections.abc import Callable, Iterator
from typing import Any

from rankproof import checks, claim
from rankproof.checks.coq import coq
from rankproof.numerics import dropout_regularizer
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.oracles import enumerated_loss, subset_terms
from rankproof.strategies import Case
from rankproof.strategies.networks import networks
from rankproof.theory.dropout import prop_2_1 as theory

from .masks import SAMPLED, SMALL, mean_square, sampled_loss, second_moment, small_networks, with_data
from .paths import every_layer, last_factors


@claim(
    "dropout.prop-2.1",
    title="Dropout adds an explicit regularizer to the loss",
    statement=r"L_\theta = L + \sum_{\emptyset \neq J \subseteq \{1,\dots,k\}} \lambda^{|J|} R_J, \quad "
    r"R_J = \sum_{i_1, \dots, i_l} (\alpha\, \beta_1 \cdots \beta_{l-1}\, \gamma)^2",
    hypotheses=r"The network has $k$ hidden layers, and $W_{i \to j} = W_i \cdots W_j$. "
    r"$J = \{j_1 < \dots < j_l\}$, and $i_p$ is a unit of layer $j_p$. $\alpha$ is the norm of "
    r"row $i_1$ of $W_{j_1 \to 1} C^{1/2}$, $\beta_p = W_{j_{p+1} \to j_p + 1}(i_{p+1}, i_p)$, and $\gamma$ "
    r"is the norm of column $i_l$ of $W_{k+1 \to j_l + 1}$. $\lambda = (1-\theta)/\theta$, and $C$ "
    r"may be singular.",
    source="Proposition 2.1",
    origin="rebuilt",
    uses=["dropout.recursion"],
    expect="proved",
    mutants={
        "one λ for every set": {"weight": lambda lam, size: lam},
        "C^½ dropped": {"whitened": False},
    },
)
def proposition_2_1(
    weight: Callable[[Any, Any], Any] = lambda lam, size: lam**size, whitened: bool = True
) -> Iterator[checks.Check]:
    """Each set of hidden layers contributes the squared weights of all paths through one unit in each of
    them. The derivation here unrolls the recursion; the paper goes through Eqs. 10 to 14."""
    yield coq(proposition_2_1, "prop_2_1")

    def regularizer(case: Case) -> Any:
        terms = subset_terms(case.weights, case.cov if whitened else None)
        return sum(weight((1 - case.keep) / case.keep, len(J)) * R_J for J, R_J in terms.items())

    def objective(case: Case) -> Any:
        loss = mean_square(case.targets - case.inputs @ network_map(case.weights).T)
        return loss + regularizer(case.replace(cov=second_moment(case.inputs)))

    yield checks.derivation(
        theory.proposition_2_1(weight, whitened),
        bind=last_factors,
        matches=every_layer,
        over=small_networks(),
    )
    yield checks.equality(
        lambda case: enumerated_loss(case.weights, case.inputs, case.targets, keep=case.keep),
        objective,
        over=small_networks().flatmap(with_data),
        examples=40,
        name="Enumeration of the masks",
        sides=("average over all masks", "loss plus regularizer"),
        scope=SMALL,
    )
    yield checks.equality(
        lambda case: dropout_regularizer(case.weights, case.cov, keep=case.keep),
        regularizer,
        over=networks(max_hidden=6, max_width=6),
        examples=40,
        name="The library's recursion",
        sides=("dropout_regularizer", "sum over sets of layers"),
        scope="up to 6 hidden layers of up to 6 units; ill-conditioned and singular C",
    )
    yield sampled_loss(SAMPLED, objective)
