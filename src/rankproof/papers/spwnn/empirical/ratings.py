"""What Table 3 says about real ratings, decided on the runs that ship with rankproof."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import sqrt

from rankproof import checks, claim
from rankproof.experiments.model import Run
from rankproof.experiments.store import published
from rankproof.figures import Figure, Table
from rankproof.papers.spwnn.empirical.rules import PENALTIES, Row
from rankproof.papers.spwnn.experiments import table3
from rankproof.papers.spwnn.experiments.ratings.splits import RESPLITS

_PLACE = ("dataset", "observed", "depth")


def spwnn_leads(runs: Sequence[Run], champion: str = "spwnn") -> checks.Finding:
    """The decision rule of `best_on_ratings`."""
    dense = _comparisons(runs, champion, "dense", "Dense runs, by which the statement is judged")
    counts = Counter(outcome for row in dense.rows for outcome in row[len(_PLACE) :])
    holds = True if set(counts) == {"ahead"} else False if counts["behind"] else None
    if set(counts) == {"missing"}:
        summary = "Our runs are capped in rank and far shorter than the paper's, so they count neither way."
    else:
        summary = (
            f"In {counts.total()} comparisons with another penalty, SPWNN is ahead on all three seeds in "
            f"{counts['ahead']} and behind on all three in {counts['behind']}; runs are missing in "
            f"{counts['missing']}. The rest decide nothing."
        )
    figures: list[Figure] = [] if set(counts) == {"missing"} else [dense]
    if thin := [run for run in runs if run["protocol"] == "thin"]:
        title = "SPWNN against each other penalty in our capped runs, which do not enter the verdict"
        figures += [_comparisons(thin, champion, "thin", title), table3.heatmap(thin)]
    return checks.Finding(holds, summary, figures)


def _comparisons(runs: Sequence[Run], champion: str, protocol: str, title: str) -> Table:
    """At each place and against each rival, the outcome on which all seeds agree."""
    known = {
        (*table3.place_of(run), run["method"], run.seed): run for run in runs if run["protocol"] == protocol
    }

    def outcome(place: tuple[str, float, int], rival: str) -> str:
        found = {
            _outcome(known.get((*place, champion, seed)), known.get((*place, rival, seed)))
            for seed in table3.SEEDS
        }
        if "missing" in found:
            return "missing"
        return found.pop() if len(found) == 1 else "mixed"

    rivals = [method for method in PENALTIES if method != champion]
    rows: list[Row] = [(*place, *(outcome(place, rival) for rival in rivals)) for place in table3.PLACES]
    return Table(title, [*_PLACE, *rivals], rows)


def _outcome(ours: Run | None, theirs: Run | None) -> str:
    if ours is None or theirs is None:
        return "missing"
    if ours.ok and theirs.ok:
        return table3.Contest(ours, theirs).outcome
    return "ahead" if ours.ok else "behind" if theirs.ok else "within noise"


@claim(
    "spwnn.empirical.ratings-best",
    empirical=True,
    title="SPWNN is the best penalty on real ratings at every depth",
    statement=r"\mathrm{RMSE}(\text{SPWNN}) < \mathrm{RMSE}(R) \text{ for each other penalty } R",
    hypotheses="MovieLens 100K and FilmTrust, with 70% or 90% of the ratings observed, at depths 1, 2 and 5.",
    source="Section 5.3 and Table 3",
    uses=["spwnn.table-1"],
    expect="undecided",
    mutants={"nuclear norm": {"champion": "nuclear"}},
)
def best_on_ratings(champion: str = "spwnn") -> Iterator[checks.Check]:
    """Each comparison sets SPWNN against another penalty on the same three splits.

    It is ahead or behind when, on every split, the difference exceeds two paired standard errors. The
    statement holds if it is ahead in all comparisons, and is not reproduced if it is behind in one. Only
    runs of the paper's dense network count, and none has been made.

    Our penalized runs are capped at rank 32 and take at most 1,000 steps of the paper's 400,000, and we
    chose the rivals' weights ourselves. Such runs could not support the statement, so they do not count
    against it either. They are shown below.

    The paper's own Table 3 has one cell against the statement, by the least amount that it can print: on
    FilmTrust at 70% and depth 2, the ratio penalty has 1.021 and SPWNN 1.022.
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
