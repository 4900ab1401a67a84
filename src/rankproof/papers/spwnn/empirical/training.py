"""What the paper says that its penalty does to training: a gain of speed, and a low effective rank."""

from collections.abc import Iterator

from rankproof import checks, claim
from rankproof.experiments.store import published
from rankproof.papers.spwnn.empirical import rules
from rankproof.papers.spwnn.empirical.depth import SETTING
from rankproof.papers.spwnn.empirical.evidence import STORED, finding, table2_runs
from rankproof.papers.spwnn.experiments import speed


@claim(
    "spwnn.empirical.converges-faster",
    empirical=True,
    title="With SPWNN, training converges faster than without a penalty",
    statement=r"\mathrm{steps}(\text{SPWNN}) < \mathrm{steps}(\text{no penalty})",
    hypotheses=r"Depth 2 at the paper's rate and $\mu$, both $10^{-5}$, under the settings that we infer. "
    "Figure 4's problem (rank 30, 70% seen) and one of Table 2 (rank 10, 90% seen), nine seeds. The paper "
    "names no measure of speed, so we count the steps until the test error is within 5% of that at which "
    "the plain network ends.",
    source="The abstract, Section 4 and Figure 4",
    origin="rebuilt",
    expect="undecided",
    mutants={"the two in each other's place": {"champion": "lnn", "rival": "spwnn"}},
)
def converges_faster(champion: str = "spwnn", rival: str = "lnn") -> Iterator[checks.Check]:
    """Both networks start from the same weights, on the same matrix and mask. On each problem, the 95%
    interval for the median ratio of their steps must show a gain of 1%.

    On Figure 4's problem the two are level, within 3%. At rank 10 SPWNN takes 0.8% to 7% fewer steps, which
    falls just short of the rule. What the runs do show is that SPWNN goes further: the plain network stops,
    and by step 50,000 SPWNN's error is lower in all 18 pairs. If that is what the paper means, it is right.
    """
    runs = published("speed")
    yield checks.empirical(
        lambda _: finding(
            rules.converges_faster(runs, champion, rival),
            "SPWNN's steps over the plain network's",
            *speed.curves(runs).values(),
            says="SPWNN needs over 1% fewer steps",
            among="problems",
            experiments=["speed"],
        ),
        name="Steps to the plain network's error",
        scope=STORED,
    )


@claim(
    "spwnn.empirical.effective-rank",
    empirical=True,
    title="Depth lowers the plain network's effective rank to SPWNN's, which is low at every depth",
    statement=r"e_1(\text{no penalty}) > e_2(\text{no penalty}) > e_5(\text{no penalty}) \approx "
    r"e_N(\text{SPWNN}) \approx e(\hat M)",
    hypotheses=rf"{SETTING} $e_N$ is the effective rank at the depth $N$ of 1, 2 or 5, and $\hat M$ the true "
    "matrix. The paper does not give the figure's rank. We take 50 and 60, on nine seeds.",
    source="Section 5.2 and Figure 3b",
    origin="rebuilt",
    expect="supported",
    mutants={"no penalty in SPWNN's place": {"champion": "lnn"}},
)
def effective_rank(champion: str = "spwnn") -> Iterator[checks.Check]:
    """Each part is judged by the 95% interval for a median ratio of effective ranks.

    The plain network's must fall by 1% from each depth to the next, and at depth 5 be at most 1% above
    SPWNN's. SPWNN's must be within 1% of the true matrix's at every depth. That comparison
    is all the evidence. The runs at depth 5 take the paper's 400,000 steps. They were made for another claim,
    before this rule was written; all others were made after it.
    """
    yield checks.empirical(
        lambda _: finding(
            rules.effective_rank_by_depth([*table2_runs(), *published("effective-rank")], champion),
            "Ratios of effective ranks",
            says="The effective rank is as the paper says",
            among="comparisons",
            experiments=["effective-rank"],
        ),
        name="Figure 3b",
        scope=STORED,
    )
