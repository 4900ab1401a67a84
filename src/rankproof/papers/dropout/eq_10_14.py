"""Eqs. 10 to 14: the proof of Proposition 2.1 averages one mask after another."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, right_side
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.arguments import fraction_array
from rankproof.numerics.dropout.oracles import enumerated_energy, enumerated_loss, masked_maps
from rankproof.strategies import Case
from rankproof.theory.dropout import eq_10_14 as theory

from .masks import SMALL, mean_square, second_moment, small_networks, with_data
from .notation import DATA, MASKS, NETWORK, of_network

Power = Callable[[Any], Any]


@dataclass(frozen=True)
class Terms:
    """The quantities in the equations. With `scaled`, a masked product divides each mask by θ."""

    case: Case
    scaled: bool
    power: Power = lambda i: 2 * i - 1

    def energy(self, weights: list[np.ndarray], cov: np.ndarray | None = None) -> Any:
        return enumerated_energy(weights, cov, keep=self.case.keep, scaled=self.scaled)

    def columns(self, i: int) -> np.ndarray:
        """The mean squared norm of each column of the masked product above layer i."""
        outcomes = masked_maps(self.case.weights[i:], keep=self.case.keep, scaled=self.scaled)
        return np.sum([chance * (matrix**2).sum(0) for chance, matrix in outcomes], axis=0)

    def layer_sum(self, i: int) -> Any:
        below = self.case.inputs @ network_map(self.case.weights[:i]).T
        return self.columns(i) @ second_moment(below).diagonal()

    def eq_10(self) -> tuple[Any, Any]:
        W, x, y, theta = self.case.weights, self.case.inputs, self.case.targets, self.case.keep
        cross = (x @ network_map(W).T * y).sum() / len(x)
        masked = self.energy(W, second_moment(x)) / theta ** (2 * len(W) - 2)
        return enumerated_loss(W, x, y, keep=theta), mean_square(y) - 2 * cross + masked

    def eq_11(self) -> tuple[Any, Any]:
        W, C, theta = self.case.weights, second_moment(self.case.inputs), self.case.keep
        merged = self.energy([W[1] @ W[0], *W[2:]], C)
        return self.energy(W, C), theta**2 * merged + (theta - theta**2) * self.layer_sum(1)

    def eq_12(self) -> tuple[Any, Any]:
        W, x, theta, k = self.case.weights, self.case.inputs, self.case.keep, len(self.case.weights) - 1
        noise = (1 - theta) * sum(theta ** self.power(i) * self.layer_sum(i) for i in range(1, k + 1))
        return self.energy(W, second_moment(x)), theta ** (2 * k) * mean_square(x @ network_map(W).T) + noise

    def eq_14(self) -> Iterator[tuple[Any, Any]]:
        W, theta = self.case.weights, self.case.keep
        for i in range(1, len(W) - 1):
            above = self.columns(i + 1)
            for column, left in zip(W[i].T, self.columns(i), strict=True):
                merged = self.energy([W[i + 1] @ column[:, None], *W[i + 2 :]])
                yield left, theta**2 * merged + (theta - theta**2) * (above @ column**2)

    def differences(self) -> list[Any]:
        equations = [self.eq_10(), self.eq_11(), self.eq_12(), *self.eq_14()]
        return [left - right for left, right in equations]


def added_loss(case: Case) -> Any:
    """L_θ − L, by enumeration of the masks."""
    W, x, y = case.weights, case.inputs, case.targets
    return enumerated_loss(W, x, y, keep=case.keep) - mean_square(y - x @ network_map(W).T)


def without_loss(case: Case) -> dict[str, Any]:
    return of_network(case.replace(cov=second_moment(case.inputs))) | {"L": 0}


EQ_13 = Statement(
    r"L_\theta = L + (1 - \theta) \sum_{i=1}^k \sum_{j=1}^{d_i} \theta^{2(i - k) - 1}"
    r" \mathbb{E}[\|(A(i))_{:,j}\|^2] \|(B(i))_{j,:} C^{1/2}\|^2",
    [
        *NETWORK,
        *MASKS,
        *DATA,
        r"A(i) = W_{k+1} \prod_{l = k \downarrow i + 1} (\operatorname{diag}(b_l) W_l)",
        r"B(i) = W_i \cdots W_1",
    ],
)
SCALED = {"A(i) = W": r"A(i) = \theta^{i - k} W"}


@claim(
    "dropout.eq-10-14",
    title="The masks can be averaged one layer at a time",
    statement=EQ_13,
    source="Eqs. 10–14",
    uses=["dropout.lemma-a1"],
    expect="proved",
    mutants={"θ to the power 2i in Eq. 12": {"2(i - k) - 1": "2(i - k)", "power": lambda i: 2 * i}},
)
def equations(statement: Statement, power: Power = lambda i: 2 * i - 1) -> Iterator[checks.Check]:
    """The formula is Eq. 13, at which the others aim. Eqs. 10, 11, 12 and 14 are tested on exact cases.

    Each applies Lemma A.1 to the lowest mask that is left, so the masked product $A$ must be unscaled.
    """
    yield coq(equations)
    yield attack(statement)
    yield checks.derivation(theory.peeling(power), partial="the step of one layer in Eqs. 11 to 13")
    yield checks.equality(
        added_loss,
        right_side(statement, without_loss, exact=True),
        over=small_networks().flatmap(with_data),
        examples=25,
        name="Enumeration of the masks",
        sides=("average over all masks, less L", "right side, less L"),
        scope=SMALL,
    )
    yield checks.equality(
        lambda case: Terms(case, scaled=False, power=power).differences(),
        0,
        over=small_networks().flatmap(with_data),
        examples=25,
        name="Eqs. 10, 11, 12 and 14",
        sides=("left minus right side of each equation", "zero"),
        scope=SMALL,
    )


@claim(
    "dropout.eq-10-14.printed",
    title="Eqs. 11–14 count the rescaling by 1/θ twice",
    statement=EQ_13.replace(SCALED),
    source="Eqs. 11–14",
    expect="refuted",
    kind="misprint",
    repair="dropout.eq-10-14",
    control={new: old for old, new in SCALED.items()} | {"scaled": False},
)
def equations_printed(statement: Statement, scaled: bool = True) -> Iterator[checks.Check]:
    """From Eq. 11 on, the symbol for the scaled product stands for the unscaled one. Read literally, the
    equations count the powers of θ twice. Proposition 2.1, which they lead to, is right."""
    yield attack(statement)

    def ones(depth: int) -> Case:
        one = fraction_array([[1]])
        return Case(weights=[one] * (depth + 1), inputs=one, targets=one, keep=Fraction(1, 2))

    sides = ("average over all masks", "printed formula")
    yield checks.equality(
        lambda case: Terms(case, scaled).eq_12()[0],
        lambda case: Terms(case, scaled).eq_12()[1],
        at=[ones(1)],
        name="Eq. 12",
        sides=sides,
    )
    printed = right_side(statement, without_loss, exact=True)
    yield checks.equality(added_loss, printed, at=[ones(2)], name="Eq. 13's regularizer", sides=sides)
