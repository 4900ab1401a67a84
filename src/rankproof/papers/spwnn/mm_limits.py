"""Where the MM guarantee ends: Eq. 6 as printed, frozen weights, a growing threshold, and Adam."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.statements import attack
from rankproof.figures import Plot, Series
from rankproof.numerics.spwnn.majorization import objective
from rankproof.numerics.spwnn.scalar import Number, ScalarProblem
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.strategies import Case

from .notation import COST, EXPONENT
from .runs import train

SIDES = ("J after the step", "J before it")
OBJECTIVE = r"$J_\lambda = L + \mu\sum_i \min(r_i, \lambda)$"
DESCENT = r"J_{\lambda_{k+1}}(M^{k+1}) \le J_{\lambda_k}(M^k)"
BOUNDARY: dict[str, Any] = {
    "source": "Eqs. 4–6",
    "origin": "extension",
    "expect": "refuted",
    "kind": "boundary",
    "repair": "spwnn.mm-descent",
}


def _positive(case: Case) -> bool:
    return min(vars(case).values()) > 0


def _objective(case: Case, x: Number, threshold: Number) -> Any:
    return ScalarProblem(case.target, case.mu).objective(x, threshold)


def _descends(name: str, step: Callable[[Case], Number], at: Case, *, grows: bool = False) -> checks.Check:
    """J does not rise along one step on a 1 × 1 matrix, after which the threshold may grow."""
    return checks.inequality(
        lambda c: _objective(c, step(c), c.growth * c.threshold if grows else c.threshold),
        lambda c: _objective(c, c.x, c.threshold),
        at=[at],
        given=_positive,
        name=name,
        sides=SIDES,
    )


def _exact_step(case: Case, *, frozen: bool = False) -> Number:
    return ScalarProblem(case.target, case.mu, frozen=frozen).surrogate_minimizer(case.x, case.threshold)


def _adam_step(case: Case) -> Number:
    return ScalarProblem(case.target, case.mu).adam(case.x, case.rate, [case.threshold])[-1]


@claim(
    "spwnn.mm-descent.printed",
    title="The printed minimization step leaves out the penalty's strength",
    statement=r"M^{k+1} = \arg\min_M L + \sum_i c_i r_i \;\Rightarrow\; J(M^{k+1}) \le J(M^k)",
    hypotheses=r"$J = L + \mu\sum_i f(r_i)$, with $\mu > 0$ and $\lambda$ fixed.",
    source="Eq. 6",
    origin="rebuilt",
    expect="refuted",
    kind="misprint",
    repair="spwnn.mm-descent",
    control={"with_mu": True},
)
def mm_descent_as_printed(with_mu: bool = False) -> Iterator[Any]:
    r"""Eq. 2 has $\mu$ and Eq. 6 does not, so the printed step minimizes another objective unless $\mu = 1$.

    For a $1 \times 1$ matrix at $p = 1/2$, $J = (x-1)^2 + \mu x^{-1/2}$. The printed step goes from 1 to
    1.192 whatever $\mu$ is. With $\mu$ put back, the argument is sound.
    """
    example = Case(target=1, x=1, mu=Fraction(1, 100), threshold=2)
    step = _exact_step if with_mu else lambda c: _exact_step(c.replace(mu=1))
    yield _descends("The printed step descends", step, example)


@claim(
    "spwnn.mm-descent.frozen",
    title="Descent needs the weights to move with the matrix",
    statement=DESCENT,
    hypotheses=rf"{OBJECTIVE} with $\lambda$ fixed. The step minimizes Eq. 6, with $\mu$ kept and $w$ held "
    rf"constant.",
    control={"frozen": False},
    **BOUNDARY,
)
def frozen_weights(frozen: bool = True) -> Iterator[Any]:
    r"""Theorem 1 treats $w$ as a constant. If the step does so too, its surrogate no longer bounds $J$.

    For a $1 \times 1$ matrix at $p = 1/2$, $J = (x-1)^2 + x^{-1/2}$ is least near 1.192. The frozen cost
    $wx/x$ is constant, so the step goes back to 1.
    """
    example = Case(target=1, x=Fraction(149, 125), mu=1, threshold=2)
    yield _descends("A frozen step descends", partial(_exact_step, frozen=frozen), example)


@claim(
    "spwnn.mm-descent.growing",
    title="Descent needs a fixed threshold",
    statement=DESCENT,
    hypotheses=rf"{OBJECTIVE}. The step minimizes Eq. 6 with $\mu$ kept, and then $\lambda$ grows.",
    control={"grows": False},
    **BOUNDARY,
)
def growing_threshold(grows: bool = True) -> Iterator[Any]:
    r"""A larger $\lambda$ is another objective, and a higher one.

    At $p = 1/2$ the target $1/4$ costs $r = 2$, so it is not selected and stays put, while $J$ rises from
    $\mu$ to $1.08\mu$. If the paper's constant $-\mu n\lambda$ is counted, the values do fall as $\lambda$
    grows. They then fall without bound whatever the iterates do, which says nothing about convergence.
    """
    example = Case(target=Fraction(1, 4), x=Fraction(1, 4), mu=1, threshold=1, growth=Fraction(27, 25))
    yield _descends("A step and a rise of the threshold descend", _exact_step, example, grows=grows)


@claim(
    "spwnn.mm-descent.adam",
    title="Descent needs a step that lowers the surrogate, and Adam's may not",
    statement=Statement(
        r"J(Y) - J(M) \le 0",
        [
            r"M, Y \in \mathbb{R}^{m \times n}",
            r"L : \mathbb{R}^{m \times n} \to \mathbb{R}",
            COST,
            r"J(X) = L(X) + \mu \sum_{i=1}^{\min(m, n)} \min(r_i(X), \lambda)",
            r"H(X) = L(X) + \mu \sum_{i=1}^{\min(m, n)} \mathbb{1}\{r_i(M) < \lambda\} r_i(X)",
            r"G = \nabla H(M)",
            r"Y_{a,b} = M_{a,b} - \frac{\eta G_{a,b}}{|G_{a,b}| + 10^{-8}}"
            r" \quad \forall a \in [m] \quad \forall b \in [n]",
            EXPONENT,
            r"\mu, \lambda, \eta > 0",
        ],
    ),
    control={r"\le 0": r"\le H(Y) - H(M)", "adam": False},
    **BOUNDARY,
)
def adam_step(statement: Statement, adam: bool = True) -> Iterator[Any]:
    r"""$H$ is the surrogate of Eq. 6, with $\mu$ kept, and $Y$ is Adam's first step on it at the rate $\eta$.

    That step is as long as its rate, however near the minimum is. For $J = (x-1)^2 + x^{-1/2}$, which is
    least near 1.192, it goes from 1.2 to 1.1 at the rate 0.1.
    """
    rate, slope = Fraction(1, 10), Fraction(1, 100)
    loss = [[2, slope - Fraction(3, 2), 0, 0, 0], [0] * 5]  # the table of x² − 1.49x: H has that slope at 1
    step = {"L": loss, "M": 1, "Y": 1 - rate * slope / (slope + Fraction(1, 10**8)), r"\eta": rate}
    yield attack(statement, at=[step | {"p": Fraction(1, 2), r"\mu": 1, r"\lambda": 2}])
    example = Case(target=1, x=Fraction(6, 5), mu=1, threshold=2, rate=Fraction(1, 10))
    yield _descends("A step of Adam descends", _adam_step if adam else _exact_step, example)


@claim(
    "spwnn.convergence.printed",
    title="The paper says that its algorithm is majorization–minimization, and so converges",
    statement=r"J_{\lambda_k}(M^{k+1}) \le J_{\lambda_k}(M^k)",
    hypotheses=rf"{OBJECTIVE}. The iterates are Adam's at depth 1, with the settings of Section 5.1: a start "
    rf"and a rate "
    r"of $10^{-3}$, $\mu = 10^{-5}$, and $\lambda$ growing from 1 by the factor 1.08, which we apply at each "
    r"step.",
    source="Section 4, below Eq. 6",
    origin="rebuilt",
    expect="refuted",
    kind="unproven",
    repair="spwnn.mm-descent",
    symbols={"x": "$M^0$ the start", "step": "$k + 1$ the step"},
    control={"adam": False},
)
def convergence_as_printed(adam: bool = True) -> Iterator[Any]:
    r"""The paper concludes that its algorithm is equivalent to MM, and so converges reliably.

    It never says that each step of Adam descends: the formula is our rebuilding of what that argument needs.
    We read "its algorithm" as the one of the experiments, with Adam and a growing $\lambda$, and test the
    property that MM guarantees: no step raises the objective. Both ends of a step are measured at the same
    $\lambda$, which favours the claim. Adam's momentum still carries the iterate past the minimum.

    Nor does exact MM give the result: it makes the objective's values fall, but the iterates need not
    converge, and the objective can lack a minimum (spwnn.minimizer-exists). The algorithm may well converge,
    but that is not established.

    The seen entries are small, 0.05, which keeps the runs short. The weights $w$ are differentiated, as MM
    needs.
    """
    small = Fraction(1, 1000)
    scalar = Case(
        target=Fraction(1, 20),
        x=small,
        rate=small,
        mu=small / 100,
        p=Fraction(1, 2),
        growth=Fraction(27, 25),
        step=95,
    )

    def interval_run(c: Case) -> list[Any]:
        problem, thresholds = ScalarProblem(c.target, c.mu, c.p), [c.growth**k for k in range(c.step)]
        before, after = problem.adam(c.x, c.rate, thresholds)[-2:]
        after = after if adam else problem.surrogate_minimizer(before, thresholds[-1])
        return [problem.objective(x, thresholds[-1]) for x in (before, after)]

    yield checks.inequality(
        lambda c: interval_run(c)[1],
        lambda c: interval_run(c)[0],
        at=[scalar],
        given=_positive,
        name="A run on one entry, in interval arithmetic",
        sides=SIDES,
    )

    runs: dict[str, Any] = {}  # both sides of a case come from one run

    def last_step(c: Case) -> tuple[float, float]:
        """The repair takes a short step of gradient descent from where Adam stood."""
        if (key := repr([np.asarray(value).tolist() for value in vars(c).values()])) not in runs:
            runs[key] = _adam_run(c)[-2:]
        (before, after), threshold = runs[key], c.threshold * c.growth ** (c.step - 1)
        if not adam:
            start = c.replace(layers=[before], optimizer="sgd", threshold=threshold)
            after = train(start, rate=1e-3, steps=1).matrices[-1]
        return _objectives(c, c.step - 1, before, after)

    matrix = Case(
        layers=[1e-3 * np.array([[1.0, 0.5], [-0.5, 1.0]])],
        table=np.array([[0.05, 0.05], [0.05, np.nan]]),
        **{"optimizer": "adam", "mu": 1e-5, "p": 0.1, "threshold": 1.0, "growth": 1.08, "frozen": False},
        step=91,
    )
    yield checks.inequality(
        lambda c: last_step(c)[1],
        lambda c: last_step(c)[0],
        at=[matrix],
        name="A run of torch's Adam on a 2 × 2 completion",
        sides=SIDES,
        method="training",
    )

    def plot(_: np.random.Generator) -> Plot:
        path = _adam_run(matrix.replace(step=180))
        steps = [_objectives(matrix, k, *ends) for k, ends in enumerate(pairwise(path))]
        rises = [k for k, (before, after) in enumerate(steps) if after > before]
        series = [
            Series("objective", list(range(71, 181)), [after for _, after in steps[70:]]),
            Series("steps that raise it", [k + 1 for k in rises], [steps[k][1] for k in rises], "points"),
        ]
        return Plot("Adam overshoots on the 2 × 2 completion", "step", "objective J", series)

    yield checks.figure(plot)


def _adam_run(case: Case) -> Any:
    return train(case, rate=1e-3, steps=case.step, momentum=0.9).matrices


def _objectives(case: Case, step: int, before: np.ndarray, after: np.ndarray) -> tuple[float, float]:
    """J before and after a step, at that step's threshold."""
    penalty = Spwnn(case.p, case.threshold * case.growth**step)
    return objective(before, case.table, penalty, mu=case.mu), objective(
        after, case.table, penalty, mu=case.mu
    )
