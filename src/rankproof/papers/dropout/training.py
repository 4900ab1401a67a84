"""Training with dropout reaches the optimum that Lemma A.4 predicts, and equalizes on the way."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from rankproof import checks, claim
from rankproof.figures import Plot, Series
from rankproof.numerics import effective_regularization, envelope_optimum, equalization_gap
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.training import Snapshot, dropout_sgd, exact_descent, orthogonal_start

INPUT_SCALES = np.array([1.2, 1.0, 0.9, 0.8])  # the roots of C's eigenvalues
ROWS = 64
EXACT, SGD = "Descent on the exact objective", "SGD through torch.nn.Dropout"
TOLERANCES = {EXACT: 1e-3, SGD: 5e-2}  # on the map's relative error and on the equalization gap
SCOPES = {
    EXACT: "rate 0.05, until the gradient is below 1e-6 or for 5,000 steps",
    SGD: "1,500 steps on batches of 1,024, at a rate falling from 0.04 to zero",
}


@dataclass(frozen=True)
class Problem:
    """`spectrum` holds the singular values of C_yx C^−½."""

    name: str
    widths: tuple[int, ...]
    spectrum: tuple[float, ...]
    keep: float


SHALLOW = Problem("one hidden layer", (4, 4, 3), (1, 0.9, 0.1), keep=0.5)
DEEP = Problem("two hidden layers", (4, 4, 4, 3), (1, 0.2, 0.1), keep=0.5)
DEEP_WITHOUT_GAP = Problem("two hidden layers", (4, 4, 4, 3), (1, 0.9, 0.1), keep=0.8)


class Run(NamedTuple):
    cov: np.ndarray
    cross_cov: np.ndarray
    history: list[Snapshot]


@cache  # a mutant of the prediction is judged on the same run
def train(problem: Problem, method: str, seed: int) -> Run:
    rng = np.random.default_rng(seed)
    inputs, outputs = problem.widths[0], problem.widths[-1]
    axes, right, left = orthogonal_start((inputs, inputs, outputs, outputs), rng, gain=1)
    white = orthogonal_start((inputs, ROWS), rng, gain=ROWS**0.5)[0]
    x, y = white * INPUT_SCALES @ axes, white @ (left * problem.spectrum @ right).T
    cov, cross_cov = x.T @ x / ROWS, y.T @ x / ROWS
    start = orthogonal_start(problem.widths, rng)
    if method == EXACT:
        history = exact_descent(
            start, cov, cross_cov, keep=problem.keep, steps=5000, rate=0.05, tolerance=1e-6
        )
    else:
        history = dropout_sgd(start, x, y, keep=problem.keep, steps=1500, rate=0.04, batch=1024, rng=rng)
    return Run(cov, cross_cov, history)


@claim(
    "dropout.training",
    title="Dropout training finds the predicted optimum and equalizes",
    statement=r"W_{k+1} \cdots W_1 \to M^*, \qquad R \to \nu \|M^* C^{1/2}\|_*^2",
    hypotheses=r"$M^*$ is the optimum of Lemma A.4. There is one hidden layer, or "
    r"$\sigma_1 - \sigma_2 \geq \sigma_2/\nu$. Training starts from orthogonal weights with gain 0.7 and "
    "uses momentum 0.9.",
    source="Lemma A.4 and Theorem 2.7",
    origin="extension",
    uses=["dropout.lemma-a4", "dropout.thm-2.7"],
    expect="supported",
    mutants={"ν too large by half": {"nu_factor": 1.5}, "no gap condition": {"deep": DEEP_WITHOUT_GAP}},
)
def training(nu_factor: float = 1.0, deep: Problem = DEEP) -> Iterator[checks.Check]:
    """The theorems describe the global optimum and promise nothing about reaching it. In these small
    problems, with anisotropic inputs, both the noiseless objective and real dropout get there."""

    def experiment(method: str, rng: np.random.Generator) -> checks.Finding:
        seed, errors, gaps = int(rng.integers(2**32)), [], []
        for problem in (SHALLOW, deep):
            cov, cross_cov, history = train(problem, method, seed)
            nu = nu_factor * effective_regularization(problem.widths[1:-1], keep=problem.keep)
            optimum = envelope_optimum(cov, cross_cov, nu=nu, rank=min(problem.widths[1:]))
            steps, networks = zip(*history, strict=True)
            distances = [
                float(np.linalg.norm(network_map(w) - optimum) / np.linalg.norm(optimum)) for w in networks
            ]
            errors.append(Series(problem.name, steps, distances))
            gaps.append(
                Series(problem.name, steps, [equalization_gap(w, cov, keep=problem.keep) for w in networks])
            )
        error, gap = (max(series.y[-1] for series in curves) for curves in (errors, gaps))
        return checks.Finding(
            max(error, gap) <= TOLERANCES[method],
            f"Both maps end within {error:.1e} of the prediction, relative to its norm, and the equalization "
            f"gaps are at most {gap:.1e}. The limit on each is {TOLERANCES[method]:g}.",
            [
                Plot(f"{method}: error of the map", "step", "relative error", errors, log_y=True),
                Plot(f"{method}: equalization", "step", "equalization gap", gaps, log_y=True),
            ],
        )

    for method, label in ((EXACT, "numeric"), (SGD, "training")):
        scope = f"widths {SHALLOW.widths} and {deep.widths}; {SCOPES[method]}"
        yield checks.empirical(partial(experiment, method), name=method, scope=scope, method=label)
