"""What Table 3 says about real ratings, decided on the runs that ship with rankproof."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import sqrt

from rankproof import checks, claim
from rankproof.experiments.model import Run
from rankproof.experiments.store import published
from rankproof.figures import Table
from rankproof.papers.spwnn.empirical.evidence import _remedy
from rankproof.papers.spwnn.empirical.rules import PENALTIES
from rankproof.papers.spwnn.experiments import table3
from rankproof.papers.spwnn.experiments.comparison import current
from rankproof.papers.spwnn.experiments.ratings.splits import RESPLITS


def spwnn_leads(runs: Sequence[Run], champion: str = "spwnn") -> checks.Finding:
    """The decision rule of `best_on_ratings`."""
    known = {(*table3._place(run), run["protocol"], run["method"], run.seed): run for run in runs}
    rivals = [method for method in PENALTIES if method != champion]
    rows: list[list[str | float]] = []
    lacking = 0
    for place in table3._PLACES:
        outcomes = []
        for rival in rivals:
            for protocol in ("dense", "thin"):  # the paper's own, if it has been run
                pairs = [
                    [known.get((*place, protocol, each, seed)) for each in (champion, rival)]
                    for seed in table3._SEEDS
                ]
                if "missing" not in (by_seed := list({_outcome(*pair) for pair in pairs})):
                    break
            outcomes.append("missing" if "missing" in by_seed else "mixed" if by_seed[1:] else by_seed[0])
        lacking += outcomes.count("missing")
        rows.append([*place, *outcomes])
    counts = Counter(outcome for row in rows for outcome in row[-len(rivals) :])
    holds = True if set(counts) == {"ahead"} else False if counts["behind"] else None
    summary = (
        f"In {counts.total()} comparisons with another penalty, SPWNN is ahead on all three seeds in "
        f"{counts['ahead']} and behind on all three in {counts['behind']}"
        f"{f'; runs are missing in {lacking}' if lacking else ''}. The rest decide nothing."
        f"{_remedy(['table3 --data-dir DIR']) if holds is None and lacking else ''}"
    )
    table = Table("SPWNN against each other penalty", ["dataset", "observed", "depth", *rivals], rows)
    thin = [run for run in current(runs) if run["protocol"] == "thin"]
    return checks.Finding(holds, summary, [table, *([table3.heatmap(thin)] if thin else [])])


def _outcome(ours: Run | None, theirs: Run | None) -> str:
    """One seed's contest. That of two thin runs stands only if it comes out the same at twice the width."""
    if ours is None or theirs is None:
        return "missing"
    thin = ours["protocol"] == "thin"
    if thin and ours["depth"] > 2:
        return "not the paper's network"
    if not (ours.ok and theirs.ok):
        return "ahead" if ours.ok else "behind" if theirs.ok else "within noise"
    outcome = table3.Contest(ours, theirs, 1).outcome
    if not thin:
        return outcome
    wider = [replace(run, result=run["wider"]) for run in (ours, theirs) if run.get("wider")]
    return (
        outcome
        if len(wider) == 2 and table3.Contest(wider[0], wider[1], 1).outcome == outcome
        else "the cap binds"
    )


@claim(
    "spwnn.empirical.ratings-best",
    empirical=True,
    title="SPWNN is the best penalty on real ratings at every depth",
    statement=r"\mathrm{RMSE}(\text{SPWNN}) < \mathrm{RMSE}(R) \text{ for each other penalty } R",
    hypotheses="MovieLens 100K and FilmTrust, with 70% or 90% of the ratings observed, at depths 1, 2 and 5.",
    source="Section 5.3 and Table 3",
    uses=["spwnn.table-1"],
    expect="not-reproduced",
    mutants={"nuclear norm": {"champion": "nuclear"}},
)
def best_on_ratings(champion: str = "spwnn") -> Iterator[checks.Check]:
    """Each comparison sets SPWNN against another penalty on the same three splits.

    It is ahead or behind when, on every split, the difference exceeds two paired standard errors. The
    statement holds if it is ahead in all comparisons, and is not reproduced if it is behind in one. Our runs
    are short and capped in rank. They count, either way, only if twice the cap gives the same outcome, and
    not at depth 5, where we had to change the start and the rate of the middle layers. Dense runs always
    count.
    """
    yield checks.empirical(
        lambda _: spwnn_leads(published("table3"), champion),
        name="Table 3",
        scope="the stored runs of Table 3, on three splits of each rating set; nothing is retrained",
    )


def baseline_is_lower(runs: Sequence[Run], dataset: str, baseline: str) -> checks.Finding:
    """The decision rule of `filmtrust_baselines`, for "training_mean" or "bias_model"."""
    by_share = {run["observed"]: run for run in runs[::-1] if run.ok and run["dataset"] == dataset}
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
    """Predicting one number for everyone does better than any cell.

    The paper's splits are unknown, so the mean's error, averaged over 20 splits, must be lower by three of
    its own standard errors at both shares. That one computation is all the evidence. One split at 90% is
    noisy enough to bring the training mean level with the paper's best cell. An uncentred model predicts
    about 0 for a user or film that training never saw, which may explain the gap.
    """
    yield checks.empirical(
        lambda _: baseline_is_lower(published("table3"), dataset, "training_mean"),
        name="The training mean",
        scope=f"its average over {RESPLITS} random splits, from the stored runs of Table 3",
        method="numeric",
    )
