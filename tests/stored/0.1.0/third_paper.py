"""Two results from outside the suite, written against the public kit alone.

Dropout on the inputs of a linear regression is a ridge penalty weighted by diag C (Wager, Wang and Liang
2013; Srivastava et al. 2014). Thresholding singular values is the prox of the nuclear norm (Cai, Candès and
Shen 2010).

    rankproof verify examples/third_paper.py
    pytest examples/third_paper.py
"""

import itertools
import math
from fractions import Fraction

import cvxpy as cp
import numpy as np
import sympy as sp
import torch

from rankproof import checks, claim, figures, strategies
from rankproof.theory import Derivation, Diag, Inner, Mask, SquaredNorm, Symmetric, expectation

n, d = sp.symbols("n d", integer=True, positive=True)
theta, tau = sp.symbols("theta tau", positive=True)
X, y, w = sp.MatrixSymbol("X", n, d), sp.MatrixSymbol("y", n, 1), sp.MatrixSymbol("w", d, 1)


def regressions(exact=False):
    return strategies.cases(
        X=strategies.matrices((1, 4), (1, 3), exact=exact),
        y=lambda c: strategies.vectors(len(c.X), exact=exact),
        w=lambda c: strategies.vectors(c.X.shape[1], exact=exact),
        keep=strategies.rationals(Fraction(1, 10), 1) if exact else strategies.reals(0.1, 0.9),
    )


def averaged_loss(c):
    """The definition: the squared error under every mask, weighted by the mask's probability."""
    return sum(
        math.prod(c.keep if kept else 1 - c.keep for kept in mask)
        * ((c.y - c.X[:, np.flatnonzero(mask)] @ c.w[np.flatnonzero(mask)] / c.keep) ** 2).sum()
        for mask in itertools.product((0, 1), repeat=len(c.w))
    )


def ridge_matrix(c, odds):
    """C + λ diag C, with C = XᵀX."""
    return c.X.T @ c.X + odds(c.keep) * np.diag((c.X**2).sum(axis=0))


def drop_odds(keep):
    return (1 - keep) / keep


@claim(
    "ridge.penalty",
    title="Input dropout is a ridge penalty weighted by diag C",
    statement=r"\mathbb{E}\|y - X \operatorname{diag}(b) w / \theta\|^2"
    r" = \|y - Xw\|^2 + \frac{1-\theta}{\theta}\, w^\top \operatorname{diag}(C)\, w",
    hypotheses=r"The entries of $b$ are independent Bernoulli($\theta$), and $C = X^\top X$.",
    source="Wager, Wang and Liang 2013; Srivastava et al. 2014",
    expect="proved",
    mutants={"1 − θ for (1 − θ)/θ": {"odds": lambda keep: 1 - keep}},
)
def ridge_penalty(odds=drop_odds):
    """Features that are often large are penalized most, which makes the penalty blind to their units."""

    def closed_form(c):
        return c.y @ c.y - 2 * c.y @ c.X @ c.w + c.w @ ridge_matrix(c, odds) @ c.w

    b = Mask("b", d, theta)
    yield checks.identity(
        expectation(SquaredNorm(y - X * Diag(b) * w / theta)),
        SquaredNorm(y - X * w) + odds(theta) * Inner(w, Diag(X.T * X) * w),
    )
    yield checks.equality(averaged_loss, closed_form, over=regressions(exact=True), examples=60)

    c = strategies.Case(
        X=np.array([[1.0, 2, 0], [0, 1, -1]]), y=np.ones(2), w=np.array([1, -0.5, 2]), keep=0.6
    )

    def sample(rng, count):
        masks = rng.random((count, len(c.w))) < c.keep
        return ((c.y - (masks * c.w / c.keep) @ c.X.T) ** 2).sum(axis=1)

    largest = ((abs(c.y) + abs(c.X) @ abs(c.w) / c.keep) ** 2).sum()
    yield checks.sample_mean(sample, closed_form(c), bounds=(0, largest))


@claim(
    "ridge.optimum",
    title="The dropout optimum solves the ridge equations",
    statement=r"w^* = (C + \lambda \operatorname{diag} C)^{-1} X^\top y",
    hypotheses=r"$\lambda = (1-\theta)/\theta > 0$, and no column of $X$ is zero.",
    uses=["ridge.penalty"],
    expect="proved",
    mutants={"half the penalty": {"share": Fraction(1, 2)}},
)
def ridge_optimum(share=1):
    """The loss exceeds its value at a solution of the equations by a sum of squares."""

    def odds(keep):
        return share * drop_odds(keep)

    v, C = sp.MatrixSymbol("v", d, 1), Symmetric("C", d)

    def loss(point):
        return Inner(point, (C + drop_odds(theta) * Diag(C)) * point) - 2 * Inner(point, normal)

    normal = (C + odds(theta) * Diag(C)) * w
    proof = Derivation()
    proof.define(r"(C + \lambda \operatorname{diag} C)\, w = X^\top y", "Let $w$ solve the equations.")
    proof.equal(
        loss(v) - loss(w),
        Inner(v - w, (C + drop_odds(theta) * Diag(C)) * (v - w)),
        "Compare any other $v$ with it.",
    )
    proof.trust("A Gram matrix plus a positive diagonal is positive definite.")
    yield checks.derivation(proof)

    def problem(c):
        point = cp.Variable(len(c.w))
        penalty = cp.sum_squares(cp.multiply(np.linalg.norm(c.X, axis=0), point))
        return cp.Problem(cp.Minimize(cp.sum_squares(c.y - c.X @ point) + drop_odds(c.keep) * penalty)), point

    yield checks.optimum(
        problem,
        lambda c: np.linalg.solve(ridge_matrix(c, lambda keep: float(odds(keep))), c.X.T @ c.y),
        over=regressions(),
        given=lambda c: c.X.any(axis=0).all(),
        examples=25,
    )


@claim(
    "ridge.flow",
    title="Gradient descent on the dropout loss follows a linear flow",
    statement=r"\dot w = -\nabla L = 2 X^\top y - 2 (C + \lambda \operatorname{diag} C)\, w",
    uses=["ridge.penalty"],
    mutants={"no penalty": {"odds": lambda keep: 0}},
)
def ridge_flow(odds=drop_odds):
    def velocity(c):
        return 2 * c.X.T @ c.y - 2 * ridge_matrix(c, odds) @ c.w

    def sgd_step(c, rate):
        point = torch.tensor(c.w, requires_grad=True)
        optimizer = torch.optim.SGD([point], lr=rate)
        averaged_loss(c.replace(X=torch.tensor(c.X), y=torch.tensor(c.y), w=point)).backward()
        optimizer.step()
        return point

    yield checks.gradient(averaged_loss, lambda c: -velocity(c), wrt="w", over=regressions())
    yield checks.flow(velocity, sgd_step, over=regressions())


def threshold(matrix, level):
    u, sigma, vt = np.linalg.svd(matrix, full_matrices=False)
    return u * np.maximum(sigma - level, 0) @ vt


@claim(
    "svt.scalar",
    title="Soft thresholding is the prox of the absolute value",
    statement=r"\tfrac12 (t - s)^2 + \tau t \le \tfrac12 (x - s)^2 + \tau |x|, \quad t = \max(s - \tau, 0)",
    hypotheses=r"$s \ge 0$ and $\tau > 0$.",
    expect="proved",
    mutants={"twice the threshold": {"factor": 2}},
)
def soft_threshold(factor=1):
    s, x = sp.Symbol("s", nonnegative=True), sp.Symbol("x", real=True)
    t = sp.Max(s - factor * tau, 0)
    yield checks.bound((t - s) ** 2 / 2 + tau * t, (x - s) ** 2 / 2 + tau * abs(x))


@claim(
    "svt.prox",
    title="Thresholding singular values is the prox of the nuclear norm",
    statement=r"U (\Sigma - \tau I)_+ V^\top = \operatorname{argmin}_Z \tfrac12 \|Z - Y\|_F^2 + \tau \|Z\|_*",
    hypotheses=r"$Y = U \Sigma V^\top$ and $\tau > 0$.",
    source="Cai, Candès and Shen 2010",
    uses=["svt.scalar"],
    mutants={"half the threshold": {"factor": 0.5}},
)
def svt_prox(factor=1.0):
    def problem(c):
        Z = cp.Variable(c.Y.shape)
        return cp.Problem(cp.Minimize(cp.sum_squares(Z - c.Y) / 2 + c.tau * cp.normNuc(Z))), Z

    def cost(c, Z):
        return ((Z - c.Y) ** 2).sum() / 2 + c.tau * np.linalg.norm(Z, "nuc")

    cases = strategies.cases(Y=strategies.matrices(), tau=strategies.reals(0.1, 3))
    yield checks.optimum(problem, lambda c: threshold(c.Y, factor * c.tau), over=cases, examples=25)
    yield checks.inequality(
        lambda c: cost(c, threshold(c.Y, factor * c.tau)),
        lambda c: cost(c, c.share * c.Y),
        over=strategies.cases(
            Y=strategies.matrices(), tau=strategies.reals(0.1, 3), share=strategies.reals(0, 1)
        ),
        name="No multiple of Y does better",
    )

    def spectra(rng):
        Y = rng.normal(size=(8, 8))
        pairs = (("Y", Y), ("thresholded at 2", threshold(Y, 2)))
        series = [figures.Series(label, range(1, 9), np.linalg.svdvals(m), "points") for label, m in pairs]
        return figures.Plot("Every singular value falls by τ, or to zero", "index", "singular value", series)

    yield checks.figure(spectra)


@claim(
    "svt.descent",
    title="Filling in and thresholding never raises the completion objective",
    statement=r"F(Z^+) \le F(Z), \quad F(Z) = \tfrac12 \|P_\Omega(Z - Y)\|_F^2 + \tau \|Z\|_*",
    hypotheses=r"$Z^+$ thresholds $Z - h P_\Omega(Z - Y)$ at $h\tau$, with the step $h = 1$.",
    uses=["svt.prox"],
    mutants={"step 2.5": {"h": 2.5}},
)
def svt_descent(h=1.0):
    yield checks.descent(
        lambda c: (c.seen * (c.Z - c.Y) ** 2).sum() / 2 + c.tau * np.linalg.norm(c.Z, "nuc"),
        lambda c: c.replace(Z=threshold(c.Z - h * c.seen * (c.Z - c.Y), h * c.tau)),
        over=strategies.cases(
            Y=strategies.matrices(),
            Z=lambda c: strategies.matrices(*c.Y.shape),
            seen=lambda c: strategies.matrices(*c.Y.shape).map(lambda m: m > -1),
            tau=strategies.reals(0.1, 3),
        ),
    )
