"""Lemma A.1: the mean square of a product with one mask inside it."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import right_side
from rankproof.numerics.dropout.arguments import fraction_array
from rankproof.numerics.dropout.oracles import enumerated_energy
from rankproof.strategies import Case
from rankproof.strategies.networks import networks
from rankproof.theory import Derivation
from rankproof.theory.dropout import lemma_a1 as theory

from .masks import SAMPLED, sampled_loss, second_moment

STATEMENT = (
    r"\mathbb{E}\|U \operatorname{diag}(b) V x\|^2 = \theta^2 \mathbb{E}\|UVx\|^2"
    r" + (\theta - \theta^2) \sum_{j=1}^r \|U_{:,j}\|^2 \|C^{1/2} V_{j,:}^\top\|^2"
)
_LEMMA = Statement(
    STATEMENT,
    given=[
        r"U \in \mathbb{R}^{d_2 \times r}, V \in \mathbb{R}^{r \times d_1}",
        r"b_j \sim \operatorname{Bernoulli}(\theta)",
        r"x \sim \mathcal{D}(\mu, \Sigma)",
        r"C = \mathbb{E}[x x^\top]",
    ],
)


def masked_energy(case: Case) -> Fraction:
    return enumerated_energy(case.weights, case.cov, keep=case.keep, scaled=False)


def of_layers(case: Case) -> dict[str, Any]:
    (V, U), C = case.weights, case.cov
    return {"U": U, "V": V, r"\theta": case.keep, r"\mu": 0 * C[0], r"\Sigma": C, "C": C}


@claim(
    "dropout.lemma-a1",
    title="One dropout layer adds a sum over its units",
    statement=_LEMMA,
    source="Lemma A.1",
    expect="proved",
    mutants={
        "1 − θ for θ − θ²": {r"\theta - \theta^2": r"1 - \theta", "variance": lambda theta: 1 - theta},
        "C^½ dropped": {"C^{1/2}": "", "whitened": False},
    },
)
def lemma_a1(
    statement: Statement,
    variance: Callable[[Any], Any] = lambda theta: theta - theta**2,
    whitened: bool = True,
) -> Iterator[checks.Check]:
    r"""A unit's mask is correlated only with itself, so the noise that dropout adds splits over the units.

    The input has any law $\mathcal{D}$ with a mean and a covariance, and is independent of the mask. The
    shape of $V$ is the one that the paper's proof uses. Its statement prints the transpose.
    """
    proof = Derivation(goal=statement)
    proof.define(r"s = \sum_{j=1}^r \|U_{:,j}\|^2 V_{j,:} C V_{j,:}^\top")
    proof.holds(
        r"\mathbb{E}\|U \operatorname{diag}(b) V x\|^2"
        r" = \theta^2 \mathbb{E}\|UVx\|^2 + (\theta - \theta^2) s",
        r"Two units are both kept with probability $\theta^2$, and one unit with probability $\theta$.",
    )
    proof.holds(
        r"s = \sum_{j=1}^r \|U_{:,j}\|^2 \|C^{1/2} V_{j,:}^\top\|^2", "Each unit's term is a squared length."
    )
    yield checks.derivation(proof, name="The statement")
    yield coq(lemma_a1)

    def symbols_at(case: Case) -> dict[Any, Any]:
        V, U = case.weights
        return {theory.U: U, theory.V: V, theory.C: case.cov, theory.theta: case.keep}

    closed_form = right_side(statement, of_layers)
    shallow = networks(max_hidden=1, max_width=3, exact=True)
    yield checks.derivation(
        theory.lemma_a1(variance, whitened), bind=symbols_at, matches=masked_energy, over=shallow
    )
    yield checks.equality(
        masked_energy,
        closed_form,
        over=shallow,
        examples=20,
        name="Enumeration of the masks",
        sides=("average over all masks", "right side"),
        scope="widths up to 3",
    )
    # nn.Dropout divides its mask by θ, and against zero targets the loss is the squared norm.
    yield sampled_loss(
        SAMPLED.replace(weights=SAMPLED.weights[:2], targets=0 * SAMPLED.targets),
        lambda case: closed_form(case.replace(cov=second_moment(case.inputs))) / case.keep**2,
    )


@claim(
    "dropout.lemma-a1.printed",
    title="Lemma A.1 gives V the transposed shape",
    statement=_LEMMA.replace({r"V_{j,:}^\top": "V_{:,j}", "d_1": "r"}),
    source="Lemma A.1",
    expect="refuted",
    kind="misprint",
    repair="dropout.lemma-a1",
    symbols={"weights": "$V, U$"},
    control={"V_{:,j}": r"V_{j,:}^\top"},
)
def lemma_a1_printed(statement: Statement) -> Iterator[checks.Check]:
    r"""The paper gives $V$ the shape $d_1 \times r$, and sums over its columns.

    With that shape the product exists only for a square $V$, and then its columns give the wrong sum. The
    paper's own proof uses the rows of $V$, so a transpose is missing and nothing else.
    """
    V, U, C = map(fraction_array, ([[0, 1], [0, 0]], [[1, 0]], [[1, 0], [0, 1]]))
    yield checks.equality(
        masked_energy,
        right_side(statement, of_layers, exact=True),
        at=[Case(weights=[V, U], cov=C, keep=Fraction(1, 2))],
        name="Counterexample",
        sides=("average over all masks", "printed formula"),
    )
