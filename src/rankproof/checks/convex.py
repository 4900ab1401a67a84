"""Hold a claimed optimum against the point that cvxpy finds."""

import copy
import warnings
from collections.abc import Callable
from typing import Any, Unpack

import numpy as np

from ..case import Case
from ..evidence import Method
from .base import Check, CheckError
from .casewise import CaseOptions, CasewiseCheck
from .search import Trial
from .sides import FLOATING, Gap

SOLVER_EPS = 1e-9
RTOL = 1000 * SOLVER_EPS  # SCS bounds its residuals, and the objective's error is a multiple of them

Problem = Callable[[Any], tuple[Any, Any]]


class Optimum(CasewiseCheck):
    """Points are compared by evaluating the objective. The solver's status and value are not trusted."""

    relation = "≤"
    default_examples = 12
    default_sides = ("cost of the claimed optimum", "cost of the solver's point")
    default_method = Method.CONVEX

    def __init__(self, problem: Problem, candidate: Callable[[Any], Any], options: CaseOptions) -> None:
        super().__init__("Optimum", options)
        self.problem, self.candidate = problem, candidate

    def trial(self, case: Any) -> Trial | None:
        import cvxpy

        problem, variable = self._build(case)
        with warnings.catch_warnings(action="ignore"):
            try:
                problem.solve(solver=cvxpy.SCS, eps=SOLVER_EPS, max_iters=50_000)
            except cvxpy.SolverError:
                return None
        if variable.value is None:
            return None
        return self._compare(case, problem, variable, np.array(variable.value))

    def retrial(self, stored_case: Any) -> Trial | None:
        inputs = stored_case.inputs
        return (
            self._compare(inputs, *self._build(inputs), stored_case.solver_point)
            if self.admits(inputs)
            else None
        )

    def _build(self, case: Any) -> tuple[Any, Any]:
        problem, variable = self.problem(copy.deepcopy(case))
        if [v.id for v in problem.variables()] != [variable.id]:
            raise CheckError("the problem must have exactly one variable, the one returned beside it")
        return problem, variable

    def _compare(self, case: Any, problem: Any, variable: Any, found: np.ndarray) -> Trial:
        claimed = np.asarray(self.candidate(copy.deepcopy(case)), dtype=float)
        if claimed.shape != variable.shape:
            raise CheckError(
                f"the claimed optimum has the shape {claimed.shape}, and the variable {variable.shape}"
            )
        if not np.isfinite(claimed).all():
            raise CheckError("the claimed optimum is NaN or infinite")
        (ours, our_breach), (theirs, their_breach) = (_cost(problem, variable, x) for x in (claimed, found))
        reach = max(float(np.abs(claimed).max()), float(np.abs(found).max()))
        # An optimal cost may be zero, so the cost at the origin also counts toward the scale.
        sizes = np.abs([ours, theirs, _cost(problem, variable, 0 * found)[0]])
        scale = float(sizes[np.isfinite(sizes)].max(initial=0))
        tolerance = RTOL * scale + (SOLVER_EPS if their_breach else 0)
        stored = Case(inputs=case, claimed_point=claimed, solver_point=found)
        if our_breach > RTOL * reach + SOLVER_EPS or np.isnan(ours):
            return Trial(stored, np.inf, theirs, Gap(np.inf, scale, FLOATING, None), True, tolerance)
        gap = Gap(ours - theirs, scale, FLOATING, None)
        # A solver that ends outside the constraints, or far above the claim, has shown nothing.
        solved = their_breach <= RTOL * reach + SOLVER_EPS and theirs <= ours + max(
            tolerance, SOLVER_EPS * (not scale)
        )
        return Trial(stored, ours, theirs, gap, bool(gap.excess > tolerance) if solved else None, tolerance)


def _cost(problem: Any, variable: Any, point: np.ndarray) -> tuple[float, float]:
    """The objective as a cost to be lowered, and the largest breach of a constraint."""
    variable.value = variable.project(point)  # attributes such as nonneg=True are constraints too
    breaches = [np.abs(variable.value - point), *(c.violation() for c in problem.constraints)]
    with np.errstate(all="ignore"):
        value = float(problem.objective.value)
    return (value if problem.objective.NAME == "minimize" else -value), max(
        float(np.max(b)) for b in breaches
    )


def optimum(problem: Problem, candidate: Callable[[Any], Any], **options: Unpack[CaseOptions]) -> Check:
    """``candidate(case)`` solves the convex problem ``problem(case)``, a cvxpy problem and its one variable.

    Objectives are compared, so the optimum need not be unique. A claimed point that breaks a constraint costs
    infinity. Keep the data near unit scale: where the solver fails, the case does not count.
    """
    return Optimum(problem, candidate, options)
