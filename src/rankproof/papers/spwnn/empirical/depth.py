"""What Table 2 says about depth and penalties, decided by the rules of `rules`."""

from collections.abc import Iterator, Sequence
from typing import Any

from rankproof import checks, claim
from rankproof.experiments.store import published
from rankproof.papers.spwnn.empirical import rules
from rankproof.papers.spwnn.empirical.evidence import (
    RETRAINED_RANK,
    STORED,
    finding,
    first_order_errors,
    hidden_entries_stay,
    retrain,
    table2_runs,
)
from rankproof.papers.spwnn.experiments import table2
from rankproof.papers.spwnn.experiments.published import DEPTHS

SETTING = (
    "Noiseless $100 \\times 100$ matrices, 90% seen, $\\mu = 10^{-5}$, under the settings that we infer."
)


BEST: dict[str, Any] = {
    "empirical": True,
    "statement": r"\mathrm{RMSE}(\text{SPWNN}) < \mathrm{RMSE}(R) \text{ for each other penalty } R",
    "source": "Section 5.2 and Table 2",
    "mutants": {"ratio penalty": {"champion": "ratio"}},
}
RIVALS = (
    r"Ranks 5 to 60, three seeds. Schatten's $p$ is 0.9, and the weighted norm has $w = 1/(\sigma + 10)$."
)


def _best_at(depths: Sequence[int], champion: str) -> Iterator[checks.Check]:
    yield checks.empirical(
        lambda _: finding(
            rules.best_at_depths(table2_runs(), depths, champion),
            "SPWNN against each penalty",
            *table2.heatmaps([run for run in published("table2") if run["depth"] in depths]).values(),
            says="At the paper's shared μ, SPWNN wins",
            among="pairings of a depth and a rival penalty",
            experiments=["deep" if DEPTHS[-1] in depths else "table2"],
        ),
        name="Table 2",
        scope=STORED,
    )


@claim(
    "spwnn.empirical.best-at-depths-1-and-2",
    title="SPWNN beats the other penalties at depths 1 and 2",
    hypotheses=f"{SETTING} {RIVALS}",
    uses=["spwnn.table-1"],
    expect="supported",
    **BEST,
)
def best_when_shallow(champion: str = "spwnn") -> Iterator[checks.Check]:
    """At each depth and against each rival, on the same matrices and masks, the 95% interval for the median
    ratio of errors must show a gain of 1%.

    All methods share one μ, as in the paper. Without noise the error is proportional to μ times the penalty's
    slope, so a lead here shows a gentler penalty. The paper does not give its rivals' parameters, and the
    verdict is for those that are named above.
    """
    yield from _best_at(DEPTHS[:-1], champion)
    yield checks.empirical(
        lambda _: first_order_errors(champion),
        name="Bias law",
        scope="the first-order error of a converged run, on 40 × 40 matrices of ranks 2 to 20",
        method="numeric",
    )


@claim(
    "spwnn.empirical.best-at-every-depth",
    title="SPWNN beats the other penalties at every depth, 5 included",
    hypotheses=f"{SETTING} Depths 1, 2 and 5. {RIVALS}",
    uses=["spwnn.table-1", "spwnn.empirical.best-at-depths-1-and-2"],
    expect="undecided",
    **BEST,
)
def best_at_every_depth(champion: str = "spwnn") -> Iterator[checks.Check]:
    """The rule is that of depths 1 and 2, which have a claim of their own.

    At depth 5 our fast protocol does not end where the paper's rate does, so that depth is judged by runs of
    400,000 steps, which the rival penalties lack.
    """
    yield from _best_at(DEPTHS, champion)


@claim(
    "spwnn.empirical.depth-one-needs-penalty",
    empirical=True,
    title="At depth 1, only a penalty completes the matrix",
    statement=r"N = 1:\quad \mathrm{RMSE}(\text{SPWNN}) \ll \mathrm{RMSE}(\text{no penalty})"
    r" \approx \mathrm{RMSE}(0)",
    hypotheses=f"{SETTING} Ranks 5 to 60, three seeds.",
    source="Sections 4 and 5.2, Table 2",
    expect="supported",
    mutants={"depth 2": {"depth": 2}, "no penalty in SPWNN's place": {"method": "lnn"}},
)
def depth_one_needs_a_penalty(depth: int = 1, method: str = "spwnn") -> Iterator[checks.Check]:
    """Without a penalty the error must stay above 90% of that of guessing zero, and with SPWNN fall below 1%.

    One stored cell is trained again, to show that the records are what this code produces.
    """
    yield checks.empirical(
        lambda _: finding(
            rules.depth_needs_a_penalty(table2_runs(), depth),
            "Error against guessing zero",
            says="On every seed SPWNN completes the matrix, or the plain network fails to,",
            among="pairings of a rank and a method",
            experiments=["table2"],
        ),
        name="Table 2",
        scope=STORED,
    )
    yield checks.empirical(
        lambda _: hidden_entries_stay(depth),
        name="Hidden entries never move",
        scope="200 steps of Adam on a 12 × 12 matrix, run now",
        method="numeric",
    )
    yield checks.empirical(
        lambda _: retrain(method),
        name="One cell retrained",
        scope=f"depth 1, rank {RETRAINED_RANK}, trained now; it must come within 10% of its stored run",
    )


@claim(
    "spwnn.empirical.deep-needs-no-penalty",
    empirical=True,
    title="A deep network does not gain from a penalty at high rank",
    statement=r"N = 5:\quad \mathrm{RMSE}(\text{no penalty}) \le \mathrm{RMSE}(R) \text{ for each } R",
    hypotheses=f"{SETTING} Ranks 50 and 60, nine seeds.",
    source="Sections 4, 5.2 and 6, Table 2",
    uses=["spwnn.table-1"],
    expect="undecided",
    mutants={"the nuclear norm in the plain network's place": {"plain": "nuclear"}},
)
def deep_needs_no_penalty(depth: int = 5, plain: str = "lnn") -> Iterator[checks.Check]:
    """At each rank, the 95% interval for the median of each penalty's error over the plain network's must
    exclude a gain of 1%. That takes eight of the nine seeds.

    The plain network is trained at the paper's rate for all 400,000 steps, since its test error goes on
    falling to the end. So are the penalized ones, unless our fast protocol is shown to agree at this depth.

    At rank 60 SPWNN does worse than the plain network on all nine seeds, as the paper says. At rank 50 its
    median gain is at most 2.3%, while our rule asks for at most 1%. The other penalties have no such runs.
    """
    yield checks.empirical(
        lambda _: finding(
            rules.no_gain_from_a_penalty(table2_runs(), depth, plain),
            "Each penalty against none",
            says="The plain network does at least as well",
            among="pairings of a rank and a penalty",
            experiments=["deep"],
        ),
        name="Table 2",
        scope=STORED,
    )
