"""Twenty results on one step of a first-order method, beside PEPit, which `pip install PEPit` brings.

    python benchmarks/first_order.py [PART_OF_A_NAME ...]

Each says that a measure after the step is at most a rate times a measure before it. rankproof is asked for a
proof with symbolic parameters. At sample parameters, PEPit computes the worst ratio of the two measures,
which should be the rate. rankproof is asked again there with the rate a thousandth lower, which is false.
"""

import sys
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from PEPit import PEP
from PEPit.functions import (
    ConvexFunction,
    ConvexIndicatorFunction,
    SmoothConvexFunction,
    SmoothFunction,
    SmoothStronglyConvexFunction,
    StronglyConvexFunction,
)
from PEPit.primitive_steps import proximal_step

import rankproof
from rankproof.theory.exact import enclosures
from rankproof.theory.exact.evaluation import Exact

CLASSES = {
    "smooth": [r"f \text{ is } L\text{-smooth}", "L > 0"],
    "convex": [r"f \text{ is convex and } L\text{-smooth}", "L > 0"],
    "strong": [r"f \text{ is } L\text{-smooth and } \mu\text{-strongly convex}", r"0 < \mu < L"],
    "rough": [r"f \text{ convex}"],
    "rough and strong": [r"f \text{ is } \mu\text{-strongly convex}", r"\mu > 0"],
}
SAMPLE = {
    "L": Fraction(2),
    r"\mu": Fraction(1, 5),
    "k": Fraction(3),
    r"\epsilon": Fraction(1, 2),
    "a": Fraction(2),
}
L, MU, K, EPSILON, A = map(float, SAMPLE.values())
LEAST, STEP = r"x^* \in \operatorname{argmin} f", r"p = x - \eta \nabla f(x)"
OTHER_STEP = r"q = y - \eta \nabla f(y)"
SHORT, LONG, STABLE = (
    r"0 < \eta \le \frac{2}{L + \mu}",
    r"\frac{2}{L + \mu} \le \eta",
    r"0 < \eta \le \frac{2}{L}",
)
PROXIMAL = r"p \in \operatorname*{argmin}_{u \in \mathbb{R}^n} \{ f(u) + \frac{1}{2 \eta} \|u - x\|^2 \}"


class Model:
    """PEPit's problem for a function of a class, with two points and the gradient step from each."""

    def __init__(self, kind, eta):
        self.problem, self.eta = PEP(), eta
        declared = {
            "smooth": (SmoothFunction, {"L": L}),
            "convex": (SmoothConvexFunction, {"L": L}),
            "strong": (SmoothStronglyConvexFunction, {"L": L, "mu": MU}),
            "rough": (ConvexFunction, {}),
            "rough and strong": (StronglyConvexFunction, {"mu": MU}),
        }[kind]
        self.f = self.problem.declare_function(declared[0], **declared[1])
        self.x, self.y = self.problem.set_initial_point(), self.problem.set_initial_point()
        self.least = self.f.stationary_point()
        self.p, self.q = (point - eta * self.f.gradient(point) for point in (self.x, self.y))

    def gap(self, point):
        return self.f(point) - self.f(self.least)

    def distance(self, point):
        return (point - self.least) ** 2

    def slope(self, point):
        return self.f.gradient(point) ** 2

    def proximal(self):
        return proximal_step(self.x, self.f, self.eta)[0]

    def backward(self, kind):
        """The distance of the two steps, after a proximal step of another function."""
        h = self.problem.declare_function(kind)
        return (proximal_step(self.p, h, self.eta)[0] - proximal_step(self.q, h, self.eta)[0]) ** 2

    def accelerated(self):
        between = (1 - 1 / A) * self.x + self.y / A
        gradient = self.f.gradient(between)
        return A**2 * self.gap(between - gradient / L) + L / 2 * self.distance(self.y - A / L * gradient)

    def inexact(self):
        direction, gradient = self.y, self.f.gradient(self.x)
        self.problem.add_constraint((direction - gradient) ** 2 <= EPSILON**2 * gradient**2)
        return self.f(self.x) - self.f(self.x - direction / L)

    def worst(self, after, before):
        self.problem.set_initial_condition(before <= 1)
        self.problem.set_performance_metric(after)
        return self.problem.solve(verbose=0, solver="CLARABEL")


class Result(NamedTuple):
    kind: str
    after: str
    rate: str
    before: str
    given: list[str]
    eta: Fraction  # at the sample
    measures: Callable


DISTANCE, GAP, SLOPE = r"\|%s - x^*\|^2", "(f(%s) - f(x^*))", r"\|\nabla f(%s)\|^2"
P_TO_Q, X_TO_Y = r"\|p - q\|^2", r"\|x - y\|^2"
QUARTER, HALF = Fraction(1, 4), Fraction(1, 2)
RESULTS = {
    "distance, short step": Result(
        "strong",
        DISTANCE % "p",
        r"(1 - \eta \mu)^2",
        DISTANCE % "x",
        [STEP, LEAST, SHORT],
        QUARTER,
        lambda m: (m.distance(m.p), m.distance(m.x)),
    ),
    "distance, long step": Result(
        "strong",
        DISTANCE % "p",
        r"(1 - \eta L)^2",
        DISTANCE % "x",
        [STEP, LEAST, LONG],
        Fraction(19, 20),
        lambda m: (m.distance(m.p), m.distance(m.x)),
    ),
    "contraction, best step": Result(
        "strong",
        P_TO_Q,
        r"\left(\frac{L - \mu}{L + \mu}\right)^2",
        X_TO_Y,
        [STEP, OTHER_STEP, r"\eta = \frac{2}{L + \mu}"],
        Fraction(10, 11),
        lambda m: ((m.p - m.q) ** 2, (m.x - m.y) ** 2),
    ),
    "values, strongly convex": Result(
        "strong",
        GAP % "p",
        r"\left(1 - \frac{\mu}{L}\right)^2",
        GAP % "x",
        [STEP, LEAST, r"\eta = 1/L"],
        HALF,
        lambda m: (m.gap(m.p), m.gap(m.x)),
    ),
    "gradients, strongly convex": Result(
        "strong",
        SLOPE % "p",
        r"(1 - \eta \mu)^2",
        SLOPE % "x",
        [STEP, SHORT],
        QUARTER,
        lambda m: (m.slope(m.p), m.slope(m.x)),
    ),
    "value by distance": Result(
        "convex",
        GAP % "p",
        r"\frac{L}{6}",
        DISTANCE % "x",
        [STEP, LEAST, r"\eta = 1/L"],
        HALF,
        lambda m: (m.gap(m.p), m.distance(m.x)),
    ),
    "value by distance, any short step": Result(
        "convex",
        GAP % "p",
        r"\frac{L}{4 L \eta + 2}",
        DISTANCE % "x",
        [STEP, LEAST, r"0 < \eta \le 1/L"],
        QUARTER,
        lambda m: (m.gap(m.p), m.distance(m.x)),
    ),
    "value by distance, optimized step": Result(
        "convex",
        GAP % "p",
        r"\frac{L}{8}",
        DISTANCE % "x",
        [STEP, LEAST, r"\eta = \frac{3}{2 L}"],
        Fraction(3, 4),
        lambda m: (m.gap(m.p), m.distance(m.x)),
    ),
    "no expansion": Result(
        "convex",
        P_TO_Q,
        "1",
        X_TO_Y,
        [STEP, OTHER_STEP, STABLE],
        HALF,
        lambda m: ((m.p - m.q) ** 2, (m.x - m.y) ** 2),
    ),
    "descent without convexity": Result(
        "smooth",
        SLOPE % "x",
        r"\frac{2}{\eta (2 - L \eta)}",
        "(f(x) - f(p))",
        [STEP, r"0 < \eta < 2/L"],
        QUARTER,
        lambda m: (m.slope(m.x), m.f(m.x) - m.f(m.p)),
    ),
    "gradient by distance": Result(
        "convex",
        SLOPE % "p",
        r"\frac{L^2}{4}",
        DISTANCE % "x",
        [STEP, LEAST, r"\eta = 1/L"],
        HALF,
        lambda m: (m.slope(m.p), m.distance(m.x)),
    ),
    "gradient by value": Result(
        "convex",
        SLOPE % "p",
        r"\frac{2 L}{3}",
        GAP % "x",
        [STEP, LEAST, r"\eta = 1/L"],
        HALF,
        lambda m: (m.slope(m.p), m.gap(m.x)),
    ),
    "gradients do not grow": Result(
        "convex",
        SLOPE % "p",
        "1",
        SLOPE % "x",
        [STEP, STABLE],
        QUARTER,
        lambda m: (m.slope(m.p), m.slope(m.x)),
    ),
    "proximal point, value": Result(
        "rough",
        GAP % "p",
        r"\frac{1}{4 \eta}",
        DISTANCE % "x",
        [PROXIMAL, LEAST, r"\eta > 0"],
        HALF,
        lambda m: (m.gap(m.proximal()), m.distance(m.x)),
    ),
    "proximal point, distance": Result(
        "rough and strong",
        DISTANCE % "p",
        r"\frac{1}{(1 + \eta \mu)^2}",
        DISTANCE % "x",
        [PROXIMAL, LEAST, r"\eta > 0"],
        HALF,
        lambda m: (m.distance(m.proximal()), m.distance(m.x)),
    ),
    "proximal gradient": Result(
        "strong",
        P_TO_Q,
        r"(1 - \eta \mu)^2",
        X_TO_Y,
        [
            rf"{new} \in \operatorname*{{argmin}}_{{u \in \mathbb{{R}}^n}} \{{ h(u) + "
            rf"\frac{{1}}{{2 \eta}} \|u - {old} + \eta \nabla f({old})\|^2 \}}"
            for new, old in ("px", "qy")
        ]
        + [r"h \text{ convex}", SHORT],
        QUARTER,
        lambda m: (m.backward(ConvexFunction), (m.x - m.y) ** 2),
    ),
    "projected gradient": Result(
        "strong",
        P_TO_Q,
        r"(1 - \eta \mu)^2",
        X_TO_Y,
        [
            r"p = \Pi_C(x - \eta \nabla f(x))",
            r"q = \Pi_C(y - \eta \nabla f(y))",
            r"C \text{ is a nonempty closed convex set}",
            SHORT,
        ],
        QUARTER,
        lambda m: (m.backward(ConvexIndicatorFunction), (m.x - m.y) ** 2),
    ),
    "potential of gradient descent": Result(
        "convex",
        rf"(k + 1) {GAP % 'p'} + \frac{{L}}{{2}} {DISTANCE % 'p'}",
        "1",
        rf"\left(k {GAP % 'x'} + \frac{{L}}{{2}} {DISTANCE % 'x'}\right)",
        [STEP, LEAST, r"\eta = 1/L", r"k \in \mathbb{N}_0"],
        HALF,
        lambda m: ((K + 1) * m.gap(m.p) + L / 2 * m.distance(m.p), K * m.gap(m.x) + L / 2 * m.distance(m.x)),
    ),
    "potential of Nesterov's method": Result(
        "convex",
        rf"a^2 {GAP % 'p'} + \frac{{L}}{{2}} {DISTANCE % 'q'}",
        "1",
        rf"\left(a (a - 1) {GAP % 'x'} + \frac{{L}}{{2}} {DISTANCE % 'y'}\right)",
        [
            r"w = (1 - \frac1a) x + \frac1a y",
            r"p = w - \frac1L \nabla f(w)",
            r"q = y - \frac{a}{L} \nabla f(w)",
            LEAST,
            r"a \ge 1",
        ],
        HALF,
        lambda m: (m.accelerated(), A * (A - 1) * m.gap(m.x) + L / 2 * m.distance(m.y)),
    ),
    "inexact gradient": Result(
        "smooth",
        SLOPE % "x",
        r"\frac{2 L}{1 - \epsilon^2}",
        r"(f(x) - f(x - \frac1L v))",
        [r"\|v - \nabla f(x)\| \le \epsilon \|\nabla f(x)\|", r"0 \le \epsilon < 1"],
        HALF,
        lambda m: (m.slope(m.x), m.inexact()),
    ),
}


def value_of(rate, sample):
    declared = [rf"{name} \in \mathbb{{R}}" for name in sample]
    statement = rankproof.Statement(rf"{rate} \le t", [*declared, r"t \in \mathbb{R}"])
    case = {s: enclosures.matrix([[sample.get(s.name, 0)]]) for s in statement.symbols}
    return float(Exact(case)(statement.conclusions[0].args[0])[0, 0])


def compared(result):
    """The verdict, the verdict a thousandth lower at the sample, the rate there, and PEPit's."""
    given, sample = [*CLASSES[result.kind], *result.given], SAMPLE | {r"\eta": result.eta}
    stated = rankproof.check(rf"{result.after} \le {result.rate} \cdot {result.before}", given)
    names = {each.name for each in stated.statement.symbols}
    fixed = [f"{name} = {value}" for name, value in sample.items() if name in names]
    fixed = [line for line in fixed if not any(each.startswith(line.split("=")[0] + "=") for each in given)]
    lower = rankproof.check(
        rf"{result.after} \le 0.999 \cdot {result.rate} \cdot {result.before}", given + fixed
    )
    model = Model(result.kind, float(result.eta))
    return (
        str(stated.verdict),
        str(lower.verdict),
        value_of(result.rate, sample),
        model.worst(*result.measures(model)),
    )


def main(parts):
    counts = Counter()
    for name in (name for name in RESULTS if not parts or any(part in name for part in parts)):
        verdict, lower, rate, worst = compared(RESULTS[name])
        counts.update(
            [verdict, f"{lower} when lower", "agrees" if abs(worst / rate - 1) < 1e-4 else "differs"]
        )
        print(f"{name}: {verdict}, and {lower} when lower. Rate {rate:.6f}, PEPit {worst:.6f}", flush=True)
    print(dict(sorted(counts.items())))
    return bool({"refuted", "proved when lower", "differs"} & set(counts))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
