"""What Table 3 says about real ratings, decided on the runs that ship with rankproof."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt

from rankproof import checks, claim
from rankproof.experiments.model import Run
from rankproof.experiments.store import published
from rankproof.figures import Table
from rankproof.papers.spwnn.experiments import table3
from rankproof.papers.spwnn.experiments.ratings.splits import RESPLITS

RIVALS = 4
PLACES = 12  # two rating sets, two shares and three depths


def spwnn_leads(runs: Sequence[Run]) -> checks.Finding:
    """The decision rule of `best_on_ratings`."""
    contests = [contest for contest in table3.contests(runs) if contest.rivals == RIVALS]
    if not contests:
        return checks.Finding(None, "No stored runs of Table 3 compare all five penalties.")
    counts = Counter(contest.outcome for contest in contests)
    summary = (
        f"In {len(contests)} comparisons with the best other penalty, SPWNN is ahead in {counts['ahead']}, "
        f"within noise in {counts['within noise']} and behind in {counts['behind']}."
    )
    thin = [run for run in runs if run["protocol"] == "thin"]
    figures = table3.heatmap(thin or runs), table3.lead_table(runs)
    if counts["ahead"] == len(contests) >= PLACES:
        return checks.Finding(True, summary, figures)
    if any(contest.outcome == "behind" and not contest.capped for contest in contests):
        return checks.Finding(False, summary, figures)
    return checks.Finding(None, f"{summary} Runs capped in rank cannot count against the paper.", figures)


@claim(
    "spwnn.empirical.ratings-best",
    empirical=True,
    title="SPWNN is the best penalty on real ratings at every depth",
    statement=r"\mathrm{RMSE}(\text{SPWNN}) < \mathrm{RMSE}(R) \text{ for each other penalty } R",
    hypotheses="MovieLens and FilmTrust, with 70% or 90% of the ratings observed, at depths 1, 2 and 5.",
    source="Section 5.3 and Table 3",
    expect="undecided",
)
def best_on_ratings() -> Iterator[checks.Check]:
    """Each comparison sets SPWNN against the best of the four other penalties, on the same split.

    It is ahead or behind when the difference exceeds two paired standard errors. The statement holds if it is
    ahead in all comparisons, and is not reproduced if it is behind in one that was trained densely, as in the
    paper. Anything else leaves it undecided.
    """
    yield checks.empirical(
        lambda _: spwnn_leads(published("table3")),
        name="Table 3",
        scope="the stored runs of Table 3, on one split of each rating set; nothing is retrained",
    )


def baseline_is_lower(runs: Sequence[Run], dataset: str, baseline: str) -> checks.Finding:
    """The decision rule of `filmtrust_baselines`, for "training_mean" or "bias_model"."""
    by_share = {run["observed"]: run for run in runs if run.ok and run["dataset"] == dataset}
    if set(by_share) != set(table3.OBSERVED) or any(run["copy"] != "official" for run in by_share.values()):
        return checks.Finding(None, f"The stored runs do not cover the official {dataset} at both shares.")
    rows: list[list[str | float]] = []
    margins = []
    for observed, run in by_share.items():
        best = min(rmse for place, rmse in table3.TABLE3.items() if place[:2] == (dataset, observed))
        ours, error = run[baseline], run["resplit_deviation"]
        if baseline == "training_mean":
            ours, error = run["resplit_average"], error / sqrt(RESPLITS)
        margins.append((best - ours) / error)
        rows.append(
            [f"{observed:.0%}", best, round(ours, 3), round(error, 4), round(run["resplit_deviation"], 4)]
        )
    header = ["observed", "lowest published", baseline.replace("_", " "), "its error", "spread of one split"]
    summary = " ".join(f"At {row[0]}: {row[2]:.3f} against the paper's lowest, {row[1]:.3f}." for row in rows)
    holds = True if min(margins) > 3 else False if min(margins) < -3 else None
    return checks.Finding(holds, summary, [Table(f"Test RMSE on {dataset}", header, rows)])


@claim(
    "spwnn.empirical.filmtrust-baselines",
    empirical=True,
    title="The training mean beats every published FilmTrust result",
    statement=r"\mathbb{E}\,\mathrm{RMSE}(\text{training mean}) < \min \mathrm{RMSE}(\text{Table 3})",
    hypotheses="The official FilmTrust ratings, split at random with 70% or 90% observed.",
    source="Table 3",
    origin="extension",
    expect="supported",
    mutants={"MovieLens 100K in place of FilmTrust": {"dataset": "ml-100k"}},
)
def filmtrust_baselines(dataset: str = "filmtrust") -> Iterator[checks.Check]:
    """One number for everyone, or that number plus user and film offsets, does better than any cell.

    The paper's splits are unknown, so a baseline must be lower by three of its own standard errors at both
    shares. One split at 90% is noisy enough to bring the training mean level with the paper's best cell.
    An uncentred model predicts about 0 for a user or film that training never saw, which may explain the gap.
    """
    yield checks.empirical(
        lambda _: baseline_is_lower(published("table3"), dataset, "training_mean"),
        name="The training mean",
        scope=f"its average over {RESPLITS} random splits, from the stored runs of Table 3",
        method="numeric",
    )
    yield checks.empirical(
        lambda _: baseline_is_lower(published("table3"), dataset, "bias_model"),
        name="The bias model",
        scope="one split, from the stored runs of Table 3, with the training mean's spread as its error",
    )
