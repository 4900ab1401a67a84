"""Eq. 2 for a 1 × 1 matrix x > 0 with hard pacing, in interval arithmetic, for rigorous counterexamples.

Here σ = F = x, so the cost is r = x^−p and J = (x − target)² + μ min(r, λ). Each result is a `flint.arb` ball
that contains the true value.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from flint import arb, ctx, fmpq

Number: TypeAlias = Fraction | int | arb

BITS = 512  # balls widen at every step of Adam; this leaves room for a few hundred
ADAM = (Fraction(9, 10), Fraction(999, 1000), Fraction(1, 10**8))  # torch's default β₁, β₂ and ε


@dataclass(frozen=True)
class ScalarProblem:
    """One seen entry, `target` > 0. With `frozen` weights the cost w·x/x is a constant to the optimizer."""

    target: Fraction
    mu: Fraction
    p: Fraction = Fraction(1, 2)
    frozen: bool = False

    def objective(self, x: Number, threshold: Number) -> arb:
        """J(x)."""
        x = _ball(x)
        error = x - _ball(self.target)  # flint's power of a ball around zero is NaN, so multiply
        return error * error + _ball(self.mu) * self._cost(x).min(_ball(threshold))

    def surrogate_minimizer(self, anchor: Number, threshold: Number) -> arb:
        """Eq. 6 with μ kept: the x > 0 that minimizes (x − target)² + μc·r(x), with c from `anchor`."""
        selected = self._selected(_ball(anchor), threshold)
        low = _ball(self.target)  # the surrogate is convex, and its slope is not positive here
        high = low + 1 + _ball(self.mu)
        for parts in (2, 3) * 30:  # a cut that hits the minimizer decides nothing, so the next one differs
            middle = (low + (high - low) / parts).mid()
            slope = self._slope(middle, selected)
            if slope > 0:
                high = middle
            elif slope < 0:
                low = middle
        return low.union(high)

    def adam(self, start: Number, rate: Number, thresholds: Sequence[Number]) -> list[arb]:
        """`start` and the iterates of Adam on J, one step for each of the `thresholds`."""
        with ctx.workprec(BITS):
            first, second, epsilon = map(_ball, ADAM)
            path, mean, square = [_ball(start)], arb(0), arb(0)
            for step, threshold in enumerate(thresholds, start=1):
                slope = self._slope(path[-1], self._selected(path[-1], threshold))
                mean = first * mean + (1 - first) * slope
                square = second * square + (1 - second) * slope * slope
                spread = (square / (1 - second**step)).sqrt() + epsilon
                path.append(path[-1] - _ball(rate) * mean / (1 - first**step) / spread)
        return path

    def _cost(self, x: arb) -> arb:
        if not x > 0:
            raise ValueError(f"x={x} must be positive")
        return x ** -_ball(self.p)

    def _selected(self, x: arb, threshold: Number) -> bool:
        margin = _ball(threshold) - self._cost(x)
        if not (margin > 0 or margin <= 0):
            raise ValueError(f"the cost at x={x} is too close to threshold={threshold} to decide the weight")
        return bool(margin > 0)

    def _slope(self, x: arb, selected: bool) -> arb:
        slope = 2 * (x - _ball(self.target))
        return slope - _ball(self.mu * self.p) * self._cost(x) / x if selected and not self.frozen else slope


def _ball(number: Number) -> arb:
    return number if isinstance(number, arb) else arb(fmpq(number.numerator, number.denominator))
