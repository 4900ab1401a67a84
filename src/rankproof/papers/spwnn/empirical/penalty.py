"""What the paper says that SPWNN's design achieves, decided by the rules of `empirical_rules`."""

from collections.abc import Iterator

from rankproof import checks, claim
from rankproof.experiments.store import published
from rankproof.papers.spwnn.empirical import rules
from rankproof.papers.spwnn.empirical.evidence import STORED, finding, first_order_shift
from rankproof.papers.spwnn.experiments.ablations import error_by_mu, study
from rankproof.papers.spwnn.experiments.figures import restored_spectra


@claim(
    "spwnn.empirical.restores-singular-values",
    empirical=True,
    title="SPWNN restores singular values that other penalties shrink",
    statement=r"\sigma_i(M_{\text{SPWNN}}) \approx \sigma_i(\hat M) \text{ for every } i",
    hypotheses="Depth 2, 90% seen, singular values from 6 to 10, $\\mu = 10^{-5}$.",
    source="Section 3 and Figure 2",
    expect="supported",
    mutants={"nuclear norm": {"champion": "nuclear"}},
)
def restores_singular_values(champion: str = "spwnn") -> Iterator[checks.Check]:
    """No singular value may be off by 1%, and each other penalty must be further off.

    The verdict rests on one seed at 400 × 400, without the ratio penalty, whose run was cut short. At
    100 × 100 our fast SPWNN run did not settle: one singular value ran off, which lowers the penalty. A run
    cut short counts neither way. The plot of Table 2's matrix, where SPWNN is the closest by far, was added
    after the rule was fixed, and so decides nothing.
    """

    def stored(_: object) -> checks.Finding:
        runs = published("figures")
        decision = rules.restores_singular_values(
            [run for run in runs if run.get("kind") == "band"], champion
        )
        return finding(
            decision,
            "The worst singular value",
            *restored_spectra(runs).values(),
            says="SPWNN is precise, or nearer than its rival,",
            among="comparisons",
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
    hypotheses="Our own test: depth 2, rank 20, Gaussian noise of deviation 0.1.",
    source="Sections 2, 3 and 6",
    expect="undecided",
)
def robust_to_noise(champion: str = "spwnn") -> Iterator[checks.Check]:
    """Each penalty gets five values of μ, of which held-out entries choose one.

    The 95% interval of SPWNN's error over each rival's must show a gain of 1%. SPWNN has the lowest error
    on every seed, but its lead over the weighted norm is too small for three seeds to show that much.
    """

    def stored(_: object) -> checks.Finding:
        runs = study("noise", published("ablations"))
        plot = error_by_mu("Test error under noise, by μ", runs)
        return finding(
            rules.more_robust_to_noise(runs, champion),
            "SPWNN against each penalty",
            plot,
            says="SPWNN leads by more than 1%",
            among="comparisons with a rival penalty",
        )

    yield checks.empirical(stored, name="Noisy data", scope=STORED)


@claim(
    "spwnn.empirical.pacing-contributes",
    empirical=True,
    title="Self-pacing improves the completion",
    statement=r"\mathrm{RMSE}(\lambda_t = 1.08^t) < \mathrm{RMSE}(\lambda = \infty)",
    hypotheses="Our own test: depth 2, rank 20, $p = 0.1$ or $0.5$, with and without noise. "
    "We read the threshold as growing at every step.",
    source="Sections 3 and 4",
    expect="undecided",
)
def pacing_contributes() -> Iterator[checks.Check]:
    """The same runs are made with the paper's threshold and with none, on three seeds.

    A gain in any setting shows the statement. It is not reproduced only if the 95% interval excludes a gain
    of 1% in every setting. At the p = 0.1 that matches Table 2, pacing leaves out no singular value, and the
    runs are identical. At p = 0.5 without noise, the seeds differ too much to tell.
    """
    yield checks.empirical(
        lambda _: finding(
            rules.pacing_contributes(study("pacing", published("ablations"))),
            "With pacing over without",
            says="Pacing gains more than 1%",
            among="settings",
        ),
        name="Pacing on and off",
        scope=STORED,
    )
