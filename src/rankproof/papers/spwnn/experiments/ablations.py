"""What the SPWNN paper leaves untested: each part of the penalty, every method's μ, the data, and noise."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product

from rankproof.experiments.model import Cell, Experiment, Run, Setting
from rankproof.figures import Figure, Plot, Series, Table
from rankproof.papers.spwnn.experiments.length import at_full_length
from rankproof.papers.spwnn.experiments.published import METHODS
from rankproof.papers.spwnn.experiments.simulated import MU, VARIANTS
from rankproof.papers.spwnn.experiments.table2 import SEEDS, cell, mean, status

DEPTH = 2
PENALIZED = METHODS[:0:-1]
NOISE = 0.1
NOISY_RANK = 20
# The middle of each method's range of μ under noise. The penalties' slopes differ by a factor of hundreds.
NOISY_MU = {"spwnn": 0.024, "nuclear": 6e-5, "weighted": 2e-3, "ratio": 0.016, "schatten": 4e-5}
# The claims are judged on these seeds alone. Their rules were written after seeds 1 to 3 had been seen.
NOISE_SEEDS, PACING_SEEDS = range(4, 16), range(4, 24)
MU_FACTORS = (0.25, 0.5, 1, 2, 4)
# p, noise and μ. Under noise, SPWNN at p = 0.5 collapses to rank one or does not settle, so 0.3 stands in.
PACING_SETTINGS = ((0.5, 0.0, MU), (0.3, NOISE, 0.02), (0.1, 0.0, MU), (0.1, NOISE, 0.024))
# Here the fast runs scatter by a factor of 35 over the seeds, so they have not ended where the objective
# puts them. That was seen only once they had run. The setting is judged at the paper's rate.
SCATTERING = PACING_SETTINGS[0]


def varied(method: str, rank: int, seed: int = SEEDS[0], *, quick: bool = False, **changes: Setting) -> Cell:
    """A cell of Table 2 at depth 2, with some settings changed. Left as it is, it shares the table's run."""
    base = cell(DEPTH, method, rank, "fast", seed)
    changes = {name: value for name, value in changes.items() if (name, value) != ("mu", MU)}
    return replace(base, settings={**base.settings, **changes}, quick=quick)


def _parts() -> Iterator[Cell]:
    for rank in (20, 60):
        yield varied("spwnn", rank, quick=rank == 20)
        for variant in list(VARIANTS)[1:]:
            yield varied("spwnn", rank, variant=variant, quick=rank == 20)


def _pacing() -> Iterator[Cell]:
    # A larger p weakens the penalty, so under noise it gets a larger μ.
    for p, noisy_mu in ((0.1, 0.024), (0.5, 0.05)):
        for (noise, mu), seed, variant in product(
            ((0.0, MU), (NOISE, noisy_mu)), SEEDS, ("paper", "no pacing")
        ):
            yield varied("spwnn", NOISY_RANK, seed, parameter=p, noise=noise, mu=mu, variant=variant)
    for (p, noise, mu), seed, variant in product(PACING_SETTINGS, PACING_SEEDS, ("paper", "no pacing")):
        yield at_full_length(
            varied("spwnn", NOISY_RANK, seed, parameter=p, noise=noise, mu=mu, variant=variant)
        )
    p, noise, mu = SCATTERING
    for seed, variant in product(PACING_SEEDS, ("paper", "no pacing")):
        one = varied(
            "spwnn", NOISY_RANK, seed, protocol="inferred", parameter=p, noise=noise, mu=mu, variant=variant
        )
        yield replace(one, seconds=150.0, optional=True)


def mu_sweep() -> Iterator[Cell]:
    for method, mu in product(PENALIZED, (1e-7, 1e-6, MU, 1e-4, 1e-3, 1e-2)):
        yield varied(method, 20, mu=mu, quick=method in ("spwnn", "nuclear"))


def _noise() -> Iterator[Cell]:
    for seed, method, factor in product((*SEEDS, *NOISE_SEEDS), PENALIZED, MU_FACTORS):
        one = varied(method, NOISY_RANK, seed, noise=NOISE, mu=NOISY_MU[method] * factor, validate=True)
        yield one if seed in SEEDS else at_full_length(one)


def _noise_twins() -> Iterator[Cell]:
    """Does the fast protocol end where the paper's rate does under noise too?"""
    for seed, method in product(NOISE_SEEDS, PENALIZED):
        one = varied(method, NOISY_RANK, seed, noise=NOISE, mu=NOISY_MU[method], validate=True)
        yield at_full_length(one)
        yield replace(one, settings={**one.settings, "protocol": "inferred"}, seconds=150.0, optional=True)


def _data() -> Iterator[Cell]:
    for method in METHODS:
        yield varied(method, 60)
        yield varied(method, 60, kind="ww")


STUDIES: dict[str, Callable[[], Iterator[Cell]]] = {
    "pacing": _pacing,
    "parts": _parts,
    "mu": mu_sweep,
    "data": _data,
    "noise": _noise,
    "noise-twins": _noise_twins,
}


def grid(_protocol: str) -> Iterator[Cell]:
    cells: dict[str, Cell] = {}
    for one in (one for cells_of in STUDIES.values() for one in cells_of()):
        cells.setdefault(one.identity, one)
    yield from cells.values()


def study(name: str, runs: Sequence[Run]) -> list[Run]:
    """The runs that belong to one study, at any seed."""
    return [run for run in runs if frozenset(run.settings.items()) in _settings_of(name)]


@cache
def _settings_of(name: str) -> set[frozenset[tuple[str, Setting]]]:
    return {frozenset(one.settings.items()) for one in STUDIES[name]()}


def views(runs: Sequence[Run]) -> dict[str, Figure]:
    tables = {
        "parts": ("SPWNN with one part changed", ("rank", "variant"), ("withheld",)),
        "pacing": (
            "SPWNN with and without pacing",
            ("parameter", "noise", "mu", "protocol", "variant"),
            ("withheld",),
        ),
        "mu": ("Test RMSE by μ at rank 20", ("method", "mu"), ()),
        "data": ("UVᵀ against WWᵀ data at rank 60", ("method", "kind"), ()),
        "noise": (f"Noise of deviation {NOISE} at rank {NOISY_RANK}", ("method", "mu"), ("validation_rmse",)),
        "noise-twins": ("Noise, by both protocols at the middle μ", ("method", "protocol"), ()),
    }
    figures: dict[str, Figure] = {
        f"ablations-{name}": _table(title, own, by, more)
        for name, (title, by, more) in tables.items()
        if (own := study(name, runs))
    }
    if swept := study("mu", runs):
        figures["ablations-mu-plot"] = error_by_mu("Exact data: test error by μ (depth 2, rank 20)", swept)
    if noisy := study("noise", runs):
        title = f"Noise of deviation {NOISE}: test error by μ (depth 2, rank {NOISY_RANK})"
        figures["ablations-noise-plot"] = error_by_mu(title, noisy)
    return figures


def error_by_mu(title: str, runs: Sequence[Run]) -> Plot:
    """One line for each method, with the range over seeds as a band."""
    series = []
    for (method,), own in _grouped([run for run in runs if run.ok], ("method",)).items():
        errors = {mu: [run["rmse"] for run in group] for (mu,), group in _grouped(own, ("mu",)).items()}
        middle, low, high = ([of(group) for group in errors.values()] for of in (_average, min, max))
        series.append(Series(method, list(errors), middle, low=low, high=high))
    return Plot(title, "μ", "test RMSE", series, log_x=True, log_y=True)


def _average(values: Sequence[float]) -> float:
    return sum(values) / len(values)


def _grouped(runs: Sequence[Run], by: Sequence[str]) -> dict[tuple, list[Run]]:
    defaults = {"variant": "paper", "mu": MU, "kind": "uv"}
    groups = defaultdict(list)
    for run in runs:
        groups[tuple(run.get(name, defaults.get(name)) for name in by)].append(run)
    return dict(sorted(groups.items()))


def _table(title: str, runs: Sequence[Run], by: Sequence[str], more: Sequence[str]) -> Table:
    measures = ("rmse", *more, "effective_rank", "steps")
    rows = [
        (
            *key,
            *(mean(group, name) for name in measures),
            len(group),
            status(group),
            " ".join(sorted({run.commit for run in group})),
        )
        for key, group in _grouped(runs, by).items()
    ]
    return Table(title, (*by, *measures, "seeds", "status", "commit"), rows)


EXPERIMENT = Experiment(
    name="ablations",
    title="SPWNN, ablations that the paper lacks",
    summary="At depth 2: pacing, the weights and the division by ‖M‖_F taken out in turn, μ swept for every "
    "method, UVᵀ against WWᵀ data, and noisy data.",
    grid=grid,
    views=views,
)
