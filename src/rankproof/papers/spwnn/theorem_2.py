"""Theorem 2: the latent penalty lies below each of its tangents."""

from collections.abc import Iterator

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.numerics.spwnn.pacing import Hard
from rankproof.strategies import Case

from .cases import COSTS, THRESHOLDS
from .notation import hard_weight

_THEOREM = Statement(
    r"f(r) \le f(r^*) + c(r^*) (r - r^*)",
    given=[r"c \text{ non-increasing}", r"f(r) = \int_0^r c(s)\,ds", r"r, r^* \ge 0"],
)


@claim(
    "spwnn.thm-2",
    title="The penalty lies below its tangent",
    statement=_THEOREM,
    source="Theorem 2",
    uses=["spwnn.def-1", "spwnn.latent-penalty"],
    expect="proved",
    mutants={"weight taken at r": {"c(r^*)": "c(r)"}, "slope 1% too steep": {"c(r^*)": "1.01 c(r^*)"}},
)
def theorem_2(statement: Statement) -> Iterator[checks.Check]:
    r"""Here $c$ is the weight at a fixed threshold $\lambda$. The paper writes it without its argument,
    and it must be taken at $r^*$.

    Taken at $r$, the hard scheme with $\lambda = 1$, $r^* = 1/2$ and $r = 2$ would give $1 \le 1/2$.
    """
    yield coq(theorem_2)

    def from_the_library(case: Case) -> list[float]:
        penalty, at_anchor = (float(Hard().latent(r, case.threshold)) for r in (case.r, case.anchor))
        return [penalty, at_anchor + Hard().weight(case.anchor, case.threshold) * (case.r - case.anchor)]

    yield checks.equality(
        from_the_library,
        lambda c: checks.sides_of(statement, {"c": hard_weight(c.threshold), "r": c.r, "r^*": c.anchor}),
        over=strategies.cases(r=COSTS, anchor=COSTS, threshold=THRESHOLDS),
        examples=40,
        name="Hard pacing in the library",
        sides=("its penalty and tangent", "the two sides"),
    )
