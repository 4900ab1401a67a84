"""What the paper says that SPWNN's design achieves, decided by the rules of `rules`."""

from collections.abc import Iterator

from rankproof import checks, claim
from rankproof.experiments.store import published
from rankproof.papers.spwnn.empirical import rules
from rankproof.papers.spwnn.empirical.evidence import (
    STORED,
    by_fast_runs,
    finding,
    first_order_shift,
    table_of,
)
from rankproof.papers.spwnn.experiments.ablations import DEPTH, error_by_mu, study
from rankproof.papers.spwnn.experiments.figures import restored_spectra


@claim(
    "spwnn.empirical.restores-singular-values",
    empirical=True,
    title="SPWNN restores singular values that other penalties shrink",
    statement=r"\sigma_i(M_{\text{SPWNN}}) \approx \sigma_i(\hat M) \text{ for every } i",
    hypotheses="Depth 2, 90% seen, $\\mu = 10^{-5}$, sizes 100 and 400, three seeds. We read the caption as "
    "saying that all nonzero singular values lie between 6 and 10.",
    source="Section 3 and Figure 2",
    origin="rebuilt",
    uses=["spwnn.table-1"],
    expect="not-reproduced",
    mutants={"nuclear norm": {"champion": "nuclear"}},
)
def restores_singular_values(champion: str = "spwnn") -> Iterator[checks.Check]:
    """On every seed, no singular value may be off by 1%, and each other penalty must be further off.

    Only runs at the paper's rate count. At 100 × 100, SPWNN's largest singular value runs off from 10 to
    over 500 on all three seeds. The objective allows that (see spwnn.minimizer-exists): a component that lies
    on hidden entries alone costs no loss, and lowers the penalty by inflating the norm that divides it. At
    400 × 400 we have one fast run, which cannot count, and in which SPWNN does restore every value.

    The paper does not say how it drew these matrices, and the caption may instead mean that the plot shows
    only the values from 6 to 10. Table 2's matrix fits that reading, and there SPWNN does restore every
    singular value. The second table shows those runs, which do not enter the verdict.
    """

    def stored(_: object) -> checks.Finding:
        runs = published("figures")
        band, other = ([run for run in runs if run.get("kind") == kind] for kind in ("band", "uv"))
        return finding(
            rules.restores_singular_values(band, champion),
            "The worst singular value",
            table_of(
                rules.restores_singular_values(other, champion, [100]),
                "The same on Table 2's matrix, which fits the other reading of the caption",
            ),
            *restored_spectra(runs).values(),
            says="SPWNN is precise, or nearer than its rival,",
            among="comparisons",
            experiments=["figures", "figures --protocol large"],
        )

    yield checks.empirical(stored, name="Figure 2", scope=STORED)
    yield checks.empirical(
        lambda _: first_order_shift(champion),
        name="First-order shift",
        scope="100 × 100 at rank 60 with every entry seen, from the penalties' slopes",
        method="numeric",
    )


@claim(
    "spwnn.empirical.robust-to-noise",
    empirical=True,
    title="SPWNN is more robust to noise than the other penalties",
    statement=r"\text{with noise:}\quad \mathrm{RMSE}(\text{SPWNN}) < \mathrm{RMSE}(R)"
    r" \text{ for each other penalty } R",
    hypotheses="Our own test: depth 2, rank 20, Gaussian noise of deviation 0.1, twelve seeds.",
    source="Sections 2, 3 and 6",
    uses=["spwnn.table-1"],
    expect="supported",
    mutants={"nuclear norm": {"champion": "nuclear"}},
)
def robust_to_noise(champion: str = "spwnn") -> Iterator[checks.Check]:
    """Each penalty gets five values of μ, of which held-out entries choose one.

    The 95% interval for the median of SPWNN's error over each rival's must show a gain of 1%, which takes ten
    of the twelve seeds. That comparison is all the evidence: no formula confirms these trainings. They use
    our fast protocol, which ends where the paper's rate does on the noisy cells that were run by both.
    """

    def stored(_: object) -> checks.Finding:
        runs = study("noise", published("ablations"))
        plot = error_by_mu("Test error under noise, by μ", runs)
        found = finding(
            rules.more_robust_to_noise(runs, champion),
            "SPWNN against each penalty",
            plot,
            says="SPWNN leads by more than 1%",
            among="comparisons with a rival penalty",
            experiments=["ablations"],
        )
        return by_fast_runs(found, DEPTH)

    yield checks.empirical(stored, name="Noisy data", scope=STORED)


@claim(
    "spwnn.empirical.pacing-contributes",
    empirical=True,
    title="Self-pacing improves the completion",
    statement=r"\mathrm{RMSE}(\lambda_t = 1.08^t) < \mathrm{RMSE}(\lambda = \infty)",
    hypotheses="Our own test: depth 2, rank 20, twenty seeds; $p = 0.1$ or $0.5$ without noise, and $0.1$ or "
    "$0.3$ with it. "
    "We read the threshold as growing at every step.",
    source="Sections 3 and 4",
    expect="undecided",
    mutants={"no pacing on both sides": {"variant": "no pacing"}},
)
def pacing_contributes(variant: str = "paper") -> Iterator[checks.Check]:
    """The same runs are made with the paper's threshold and with none.

    A gain in any setting shows the statement. It is not reproduced only if, in every setting, the 95%
    interval for the median ratio of errors excludes a gain of 1%. At the p = 0.1 that matches Table 2, pacing
    leaves out no singular value, and the runs are identical. At a larger p it leaves some out for the first
    few steps. At p = 0.5 without noise our fast runs scattered widely and decided nothing, so we then moved
    that setting to the paper's rate. There the interval is 0.986 to 1.013. So pacing gains at most 1.4% in
    any setting, while our rule says no only below 1%.
    """

    def stored(_: object) -> checks.Finding:
        found = finding(
            rules.pacing_contributes(study("pacing", published("ablations")), variant),
            "With pacing over without",
            says="Pacing gains more than 1%",
            among="settings",
            experiments=["ablations"],
        )
        return by_fast_runs(found, DEPTH)

    yield checks.empirical(stored, name="Pacing on and off", scope=STORED)
