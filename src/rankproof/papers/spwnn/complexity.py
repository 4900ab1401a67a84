"""The cost of a training step, counted and not timed."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from rankproof import checks, claim
from rankproof.figures import Table
from rankproof.strategies import Case
from rankproof.theory.spwnn import complexity as theory

if TYPE_CHECKING:
    from rankproof.numerics.spwnn.operations import Operations

NETWORKS = [Case(size=size, depth=depth) for size in (4, 16, 64) for depth in (1, 2, 5)]


@claim(
    "spwnn.complexity",
    title="A training step takes cubic time at a fixed depth",
    statement=r"\text{one step} = O(hn^3)",
    hypotheses=r"$h$ layers of size $n \times n$. An SVD is taken to cost $O(n^3)$, as in the paper: torch "
    r"cannot "
    "count inside it.",
    source="Section 4, complexity analysis",
    expect="supported",
    mutants={"layers cost hn²": {"power": 2}, "entrywise work linear in n": {"entrywise_power": 1}},
)
def complexity(power: int = 3, entrywise_power: int = 2) -> Iterator[Any]:
    """The paper's conclusion, $O(n^3)$ at a fixed depth, stands, and the penalty does not change that order.

    Its term $hn^2$ for the network is the cost of one input vector. Training forms the whole product, which
    costs $hn^3$.
    """
    yield checks.derivation(
        theory.products(power),
        partial="the matrix products",
        bind=lambda c: {theory.size: c.size, theory.depth: c.depth},
        matches=lambda c: (_step(c.size, c.depth).products, 6 * c.depth * c.size**3),
        at=NETWORKS,
    )

    def counted(c: Case) -> list[int]:
        from rankproof.numerics.spwnn.operations import vector_operations

        step = _step(c.size, c.depth)
        square = step.decompositions.count((c.size, c.size))
        return [step.products, len(step.decompositions), square, vector_operations(c.size, c.depth).products]

    yield checks.equality(
        counted,
        lambda c: [(6 * c.depth - 4) * c.size**power, 1, 1, 2 * c.depth * c.size**2],
        at=NETWORKS,
        name="Operations in products, SVDs, SVDs of full size, and operations for one input vector",
        sides=("counted", "formula"),
        scope="one step of torch's Adam on Eq. 2, sizes 4 to 64, depths 1 to 5",
    )
    yield checks.inequality(
        lambda c: _step(c.size, c.depth).entries,
        lambda c: c.depth * (c.size // 2) ** entrywise_power * _step(2, 1).entries,
        at=NETWORKS,
        name="All other work is $O(hn^2)$",
        sides=("entries processed", "the count for one 2 × 2 layer, scaled up"),
    )

    def table(_: object) -> Table:
        steps = [(c, _step(c.size, c.depth)) for c in NETWORKS]
        rows = [[c.size, c.depth, step.products, step.entries, len(step.decompositions)] for c, step in steps]
        return Table(
            "Operations in one step", ["Size n", "Depth h", "In products", "Entry by entry", "SVDs"], rows
        )

    yield checks.figure(table)


@cache
def _step(size: int, depth: int) -> "Operations":
    from rankproof.numerics.spwnn.operations import step_operations

    return step_operations(size, depth)
