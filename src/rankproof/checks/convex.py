"""Hold a claimed optimum against the point that cvxpy finds."""

import contextlib
import copy
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ..model.case import Case
from ..model.evidence import Method, Witness
from .base import Check, CheckError
from .casewise import CaseOptions, CasewiseCheck, stored_case
from .rounding import ULPS
from .search import CaseTrial
from .sides import DOUBLE_EPS, FLOATING, Gap

SOLVER_EPS = 1e-9
RTOL = 1000 * SOLVER_EPS  # SCS bounds its residuals, and the objective's error is a multiple of them
_APART = 1e-3  # of two points or two costs, by which they differ beyond doubt
_NOT_CHECKED = {  # by the attributes of a variable
    ("complex", "imag", "hermitian"): "and only real ones are checked: stack the real and imaginary parts",
    ("integer", "boolean"): "so the problem is not convex: compare with every point, by checks.inequality",
    ("diag", "sparsity"): "which is not checked: make its free entries a vector, as in cvxpy.diag(x)",
}

if TYPE_CHECKING:
    import cvxpy

Problem = Callable[[Any], tuple["cvxpy.Problem", "cvxpy.Variable"]]


class OptimumCheck(CasewiseCheck):
    """Points are compared by evaluating the objective. The solver's status and value are not trusted."""

    relation = "≤"
    default_examples = 12
    default_sides = ("cost of the claimed optimum", "cost of the solver's point")
    default_method = Method.CONVEX

    def __init__(self, problem: Problem, candidate: Callable[[Any], ArrayLike], options: CaseOptions) -> None:
        super().__init__("Optimum", options)
        self.problem, self.candidate = problem, candidate

    def trial(self, case: Any) -> CaseTrial | None:
        """If the solver finds no optimum, as when the cost is unbounded, it looks near the claimed point."""
        import cvxpy

        problem, variable = self._build(case)
        claimed = self._claimed(case, variable)
        balanced = _balanced(problem, variable, claimed)
        nearby = cvxpy.abs(variable - claimed) <= _radius(claimed)
        for constraints in (balanced.constraints, [*balanced.constraints, nearby]):
            variable.value = None
            with warnings.catch_warnings(action="ignore"), contextlib.suppress(cvxpy.SolverError):
                cvxpy.Problem(balanced.objective, constraints).solve(
                    solver=cvxpy.SCS, eps=SOLVER_EPS, max_iters=50_000
                )
            if variable.value is not None:
                return self._compare(case, problem, variable, np.array(variable.value))
        return None

    def retrial(self, stored_case: Any) -> CaseTrial | None:
        inputs = stored_case.inputs
        return (
            self._compare(inputs, *self._build(inputs), stored_case.solver_point)
            if self.admits(inputs)
            else None
        )

    def passes_at(self, witness: Witness) -> bool:
        trial = self.attempt(stored_case(witness).inputs)
        return trial is not None and trial.violated is False

    def _build(self, case: Any) -> tuple[Any, Any]:
        problem, variable = self.problem(copy.deepcopy(case))
        if [v.id for v in problem.variables()] != [variable.id]:
            raise CheckError("the problem must have exactly one variable, the one returned beside it")
        for names, advice in _NOT_CHECKED.items():
            if name := next((name for name in names if variable.attributes.get(name)), None):
                raise CheckError(f"the variable has {name}=, {advice}")
        return problem, variable

    def _claimed(self, case: Any, variable: Any) -> np.ndarray:
        given = np.asarray(self.candidate(copy.deepcopy(case)))
        if np.iscomplexobj(given) and given.imag.any():
            raise CheckError("the claimed optimum is complex, and the variable is real")
        claimed = np.asarray(given.real, dtype=float)
        if claimed.shape != variable.shape:
            raise CheckError(
                f"the claimed optimum has the shape {claimed.shape}, and the variable {variable.shape}"
            )
        if not np.isfinite(claimed).all():
            raise CheckError("the claimed optimum is NaN or infinite")
        return claimed

    def _compare(self, case: Any, problem: Any, variable: Any, found: np.ndarray) -> CaseTrial:
        claimed = self._claimed(case, variable)
        (ours, our_breach), (theirs, their_breach) = (_cost(problem, variable, x) for x in (claimed, found))
        reach = max(float(np.abs(claimed).max()), float(np.abs(found).max()))
        # An optimal cost may be zero, so the cost at the origin also counts toward the scale.
        sizes = np.abs([ours, theirs, _cost(problem, variable, 0 * found)[0]])
        size = float(sizes[np.isfinite(sizes)].max(initial=0))
        # A constant in the cost adds to its rounding, but not to what the solver's error is relative to.
        swing = _swing(problem.objective.expr, variable, found).item()
        scale, rounding = min(size, swing), 16 * DOUBLE_EPS * size
        tolerance = RTOL * scale + rounding + (SOLVER_EPS * min(swing, 1) if their_breach else 0)
        blurred = rounding > 100 * RTOL * swing and not problem.objective.expr.is_constant()
        stored = Case(inputs=case, claimed_point=claimed, solver_point=found)
        if our_breach > RTOL * reach + SOLVER_EPS or np.isnan(ours):
            return CaseTrial(stored, np.inf, theirs, Gap(np.inf, scale, FLOATING, None), True, tolerance)
        gap = Gap(ours - theirs, scale, FLOATING, None)
        if gap.excess > 0 and not their_breach and np.abs(claimed - found).max() > _APART * _radius(claimed):
            # A feasible point elsewhere owes nothing to the solver's accuracy, however steep the cost is.
            tolerance = min(tolerance, _APART * abs(ours) + ULPS * DOUBLE_EPS * max(size, swing))
        # A solver that ends outside the constraints, or far above the claim, has shown nothing.
        solved = their_breach <= RTOL * reach + SOLVER_EPS and theirs <= ours + max(
            tolerance, SOLVER_EPS * (not scale)
        )
        solved &= not (blurred and gap.excess <= tolerance)
        return CaseTrial(
            stored, ours, theirs, gap, bool(gap.excess > tolerance) if solved else None, tolerance
        )


def _cost(problem: Any, variable: Any, point: np.ndarray) -> tuple[float, float]:
    """The objective as a cost to be lowered, and about how far the point lies outside the constraints.

    The domain of each function is a constraint too, which cvxpy's `violation` does not see.
    """
    parts = [problem.objective.expr, *(part for c in problem.constraints for part in c.args)]
    constraints = [*problem.constraints, *(condition for part in parts for condition in part.domain)]
    slopes = [_slope(constraint, variable, point) for constraint in constraints]
    variable.value = variable.project(point)  # attributes such as nonneg=True are constraints too
    with np.errstate(all="ignore"):
        breaches = [c.violation() / slope for c, slope in zip(constraints, slopes, strict=True)]
        value = np.asarray(problem.objective.value, dtype=float).item()
    breach = float(np.max([np.max(each) for each in (np.abs(variable.value - point), *breaches)]))
    return (value if problem.objective.NAME == "minimize" else -value), np.inf if np.isnan(breach) else breach


def _radius(point: np.ndarray) -> float:
    return max(1.0, float(np.abs(point).max()))


def _swing(expression: Any, variable: Any, point: np.ndarray) -> np.ndarray:
    """How much each entry of an expression changes within a radius of the point."""
    directions = np.random.default_rng(0).uniform(-1, 1, (3, *point.shape))
    values = []
    for offset in (0 * point, *directions, *-directions, np.abs(directions[0]), np.abs(directions[1])):
        variable.value = variable.project(point + _radius(point) * offset)
        with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
            values.append(np.asarray(expression.value, dtype=float))
    finite = np.ma.masked_invalid(values)
    return np.ma.filled(finite.max(axis=0) - finite.min(axis=0), 0.0)


def _slope(constraint: Any, variable: Any, point: np.ndarray) -> np.ndarray:
    """The order of magnitude of a constraint's slope: for each row, or for a cone as a whole."""
    if _is_plain(constraint):
        return _magnitude(_swing(constraint.expr, variable, point) / _radius(point))
    return _magnitude(max(np.max(_swing(part, variable, point)) for part in constraint.args) / _radius(point))


def _magnitude(size: Any) -> np.ndarray:
    """The nearest power of 10,000, so that what is of ordinary size is left as it is."""
    return 1e4 ** np.round(np.log10(np.where(size > 0, size, 1.0)) / 4)


def _is_plain(constraint: Any) -> bool:
    return type(constraint).__name__ in ("Equality", "Inequality")


def _balanced(problem: Any, variable: Any, point: np.ndarray) -> Any:
    """The same problem, with its cost and each row of its constraints brought to ordinary size."""
    import cvxpy

    constraints = []
    for constraint in problem.constraints:
        if _is_plain(constraint):
            rows = cvxpy.multiply(1 / _slope(constraint, variable, point), constraint.expr)
            constraint = type(constraint)(rows, cvxpy.Constant(0))
        constraints.append(constraint)
    cost = problem.objective.expr / _magnitude(_swing(problem.objective.expr, variable, point)).item()
    return cvxpy.Problem(type(problem.objective)(cost), constraints)


def optimum(problem: Problem, candidate: Callable[[Any], ArrayLike], **options: Unpack[CaseOptions]) -> Check:
    """``candidate(case)`` solves the convex problem ``problem(case)``, a cvxpy problem and its one variable.

    Objectives are compared, so the optimum need not be unique. A claimed point that breaks a constraint,
    or leaves a function's domain, costs infinity. Where the solver fails, the case does not count. A complex,
    integer, diagonal or sparse variable is refused.
    """
    return OptimumCheck(problem, candidate, options)
