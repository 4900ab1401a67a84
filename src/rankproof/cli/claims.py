"""``rankproof verify``, ``list``, ``show``, ``recheck`` and ``fuzz``."""

import contextlib
import secrets
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .. import __version__
from ..errors import InputError
from ..model.claims import HOLDING, HOLDS, Verdict
from ..plurals import counted
from ..summary import explain, explain_evidence, headline
from .common import DEFAULT_OUT, job_count, progress_bar, stderr, stdout

if TYPE_CHECKING:
    from ..engine.catalogue import Catalogue, CatalogueEntry
    from ..results import ClaimResult, Results

REPORT = ("index.html", "README.md", "results.json")

Targets = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="[ID-or-prefix | FILE.py | FILE.tex ...]",
        help="Claims, claims files or manuscripts. A claims file is code, and is run. A manuscript is not.",
    ),
]
Jobs = Annotated[
    int | None, typer.Option(min=1, help="Claims checked at a time.", show_default="one a core, at most 8")
]


def verify(
    targets: Targets = None,
    out: Annotated[
        Path, typer.Option(help="Folder for index.html, README.md and results.json.")
    ] = DEFAULT_OUT,
    seed: Annotated[int, typer.Option(help="Every random check derives its seed from this one.")] = 0,
    jobs: Jobs = None,
    thorough: Annotated[bool, typer.Option("--thorough", help="Search ten times as many cases.")] = False,
    timeout: Annotated[float | None, typer.Option(min=0.001, help="Seconds allowed to each check.")] = None,
) -> None:
    """Check claims and write the report. Exits with 1 if a verdict is not the expected one."""
    from ..engine import manuscripts
    from ..engine.catalogue import split_targets
    from ..io.outputs import require_writable

    require_writable(out, REPORT)
    files, patterns = split_targets(targets or [])
    if (start := manuscripts.starting_folder(files, out)) != Path.cwd():
        files = [str(manuscripts.located(file)) for file in files]
        stdout.print(f"Paths are relative to {start}.")
    with contextlib.chdir(start):
        catalogue, ids = _selection([*files, *patterns])
        results = _checked(catalogue, ids, seed, job_count(jobs), thorough, timeout)
    _summarize(results, named=ids if targets else [])
    write_report(out, results)
    raise typer.Exit(0 if results.as_expected else 1)


def _checked(
    catalogue: "Catalogue", ids: list[str], seed: int, jobs: int, thorough: bool, timeout: float | None
) -> "Results":
    from ..engine import runner
    from ..verdicts import judge

    with progress_bar() as progress:
        task = progress.add_task("Checking", total=len(catalogue.with_uses(ids)))

        def announce(claim: "ClaimResult", seconds: float) -> None:
            verdict, _ = judge(claim.evidence, has_mutants=bool(claim.mutants))
            # Whether a closed derivation is a proof depends on claims that may still be running.
            state = HOLDS if verdict in HOLDING else verdict
            progress.console.print(f"{state:>14}  {claim.id}  ({seconds:.1f} s)", style="dim")
            progress.advance(task)

        return runner.verify(
            catalogue, ids, seed=seed, jobs=jobs, thorough=thorough, timeout=timeout, on_result=announce
        )


def write_report(out: Path, results: "Results", sources: dict[str, str] | None = None) -> None:
    """Replace the folder's report as a whole. If the pages cannot be made, the results are kept alone."""
    from ..io.outputs import write_outputs
    from ..report import render

    files = (sources or {}) | {"results.json": results.to_json()}
    earlier = (*REPORT, "claims/", "figures/")
    with stderr.status("Writing the report"):
        try:
            pages = render(results)
        except Exception:
            write_outputs(out, files, prune=earlier)
            raise
        write_outputs(out, files | pages, prune=earlier)
    stdout.print(f"Report: {out / 'index.html'}")


def list_claims(targets: Targets = None) -> None:
    """List the claims, and how each marked display is read. Checks nothing."""
    catalogue, ids = _selection(targets, indexed=True)
    width = max(map(len, ids))
    for id in ids:
        stdout.print(f"{id:<{width}}  {_listed(catalogue.entries[id])}".rstrip())


def _listed(entry: "CatalogueEntry") -> str:
    about, marked = entry.about, entry.marked
    if marked and marked.problem:
        return f"unreadable  {marked.problem}"
    if marked:
        given = f"  for {about.hypotheses.replace('$', '')}" if about.hypotheses else ""
        return f"unchecked   {about.location}: {about.statement}{given}"
    if about.expected == HOLDS:
        return about.title
    kind = f", {about.kind}" if about.kind else ""
    return f"{about.title} (expected: {about.expected}{kind})".lstrip()


def show(targets: Annotated[list[str], typer.Argument(metavar="[FILE.py | FILE.tex] ID")]) -> None:
    """Show a claim's statement, hypotheses and place in its paper, and its counterexample if it has one."""
    from ..engine.index import counterexamples

    catalogue, ids = _selection(targets, indexed=True)
    for entry in (catalogue.entries[id] for id in ids):
        about = entry.about
        stdout.print(f"{about.id}  {about.title}", style="bold")
        fields = {
            "statement": about.statement,
            "hypotheses": about.hypotheses,
            "source": about.source + ("" if about.origin == "stated" else f" ({about.origin})"),
            "expected": "" if entry.marked else about.expected + (f" ({about.kind})" if about.kind else ""),
            "uses": ", ".join(about.uses),
            "repair": about.repair,
            "file": about.location,
            "problem": entry.marked and entry.marked.problem,
        }
        for name, value in fields.items():
            if value:
                stdout.print(f"  {name:<11} {value.strip()}")
        stdout.print(f"\n{about.explanation}\n" if about.explanation else "")
        if about.expected == Verdict.REFUTED:
            found = counterexamples(catalogue, about.id)
            stdout.print("Why it fails" if found else "No counterexample was found.", style="bold")
            for line in (line for evidence in found for line in explain_evidence(evidence)):
                stdout.print(f"  {line}")
            stdout.print()


def recheck(
    results: Annotated[Path, typer.Argument(metavar="RESULTS.json", help="The file, or its folder.")],
    claims: Annotated[
        list[Path] | None,
        typer.Option(help="The claims file of the run, which is run, or a manuscript that has moved."),
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Recompute what a run stored, and repeat its checks. Exits with 1 if its evidence does not stand."""
    from ..engine import manuscripts
    from ..engine import recheck as engine
    from ..engine.catalogue import build_catalogue
    from ..results import read_results

    if results.is_dir():
        results /= "results.json"
    stored = read_results(results)
    files = [str(path) for path in claims or []]
    if not any(map(manuscripts.is_manuscript, files)):
        files += manuscripts.of_results(results, stored.files)
    with stderr.status("Recomputing"):
        catalogue = build_catalogue(files, [claim.id for claim in stored.claims])
        reports = engine.recheck(stored, catalogue, jobs=job_count(jobs))
    if (version := stored.environment.get("rankproof", "of no stated version")) != __version__:
        stdout.print(f"These are results of rankproof {version}, held against the claims of {__version__}.")
    if version == "0.1.0" and (derived := sum(c.verdict is Verdict.DERIVED for c in stored.claims)):
        stdout.print(f"Their verdict proved ({counted(derived, 'claim')}) is what is now called derived.")
    for report in reports:
        for change in report.changes:
            stdout.print(f"changed   {report.id}: {change}")
    for report in reports:
        for problem in report.problems:
            stdout.print(f"rejected  {report.id}: {problem}", style="red")
    confirmed = sum((report.confirmed for report in reports), Counter[str]())
    kinds = ["counterexample", "certificate", "derivation"]
    counts = ", ".join(counted(confirmed[kind], kind) for kind in kinds)
    rejected, changed = (sum(bool(getattr(r, name)) for r in reports) for name in ("problems", "changes"))
    if rejected:
        named = sum(bool(report.problems) for report in reports[: len(stored.claims)])
        ending = f"Rejected {counted(named, 'claim') if named else 'the report'}."
    elif changed:
        ending = f"They stand, but of the {counted(changed, 'claim')} that changed, quote today's report."
    else:
        ending = "All stand."
    stdout.print(f"Confirmed {counts}. {ending}")
    raise typer.Exit(1 if rejected else 0)


def fuzz(
    targets: Targets = None,
    seconds: Annotated[float, typer.Option(min=0.001, help="How long to search, after loading.")] = 60,
    seed: Annotated[int | None, typer.Option(help="The first seed.", show_default="a fresh one")] = None,
    jobs: Jobs = None,
) -> None:
    """Search the claims that should hold for counterexamples, on fresh seeds. Exits with 1 on a find."""
    from ..engine import fuzzing

    catalogue, ids = _selection(targets)
    ids = [id for id in ids if catalogue.entries[id].about.expected in (HOLDS, *HOLDING)]
    seed = secrets.randbelow(10**9) if seed is None else seed
    done = []
    with progress_bar() as progress:
        task = progress.add_task(f"Searching from seed {seed}", total=len(ids))
        for result in fuzzing.fuzz(catalogue, ids, seconds=seconds, seed=seed, jobs=job_count(jobs)):
            done.append(result)
            progress.advance(task)
    if not any(result.searchable or result.failure for result in done):
        raise InputError("none of these claims is expected to hold and draws its cases with over=")
    failures = [(result.id, result.failure) for result in done if result.failure]
    for id, failure in failures:
        stdout.print(id, style="bold red")
        for line in (*explain_evidence(failure), f"replay: {failure.replay}"):
            stdout.print(f"  {line}")
    searched = [result for result in done if result.searches]
    searches = counted(sum(result.searches for result in searched), "search", "searches")
    stdout.print(
        f"{searches} of {counted(len(searched), 'claim')} from seed {seed}: "
        + (f"{counted(len(failures), 'claim')} did not pass." if failures else "no counterexample.")
    )
    if missed := sum(result.searchable and not result.searches for result in done):
        stdout.print(f"The time ran out before {counted(missed, 'claim')}: raise --seconds.", style="yellow")
    raise typer.Exit(1 if failures else 0)


def _selection(targets: list[str] | None, *, indexed: bool = False) -> tuple["Catalogue", list[str]]:
    from ..engine import index
    from ..engine.catalogue import build_catalogue, split_targets

    files, patterns = split_targets(targets or [])
    with stderr.status("Loading the claims"):
        catalogue = (index.catalogue if indexed else build_catalogue)(files, patterns)
    return catalogue, catalogue.select(patterns)


def _summarize(results: "Results", named: list[str]) -> None:
    """Claims that were asked for by name, and all surprises, are told one by one."""
    for claim in results.claims:
        if claim.id in named or not claim.as_expected:
            stdout.print(headline(claim), style="bold" if claim.as_expected else "bold red")
            for line in explain(claim):
                stdout.print(f"  {line}")
    verdicts = Counter(claim.verdict for claim in results.claims)
    kinds = Counter(c.about.kind for c in results.claims if c.verdict is Verdict.REFUTED and c.about.kind)
    by_kind = f" ({', '.join(f'{kind} {n}' for kind, n in kinds.most_common())})" if kinds else ""
    counts = (f"{verdicts[v]} {v}{by_kind if v is Verdict.REFUTED else ''}" for v in Verdict if verdicts[v])
    stdout.print(f"\n{counted(len(results.claims), 'claim')}: {', '.join(counts)}.", style="bold")
    if mutants := [mutant.caught for claim in results.claims for mutant in claim.mutants]:
        stdout.print(f"{sum(mutants)} of {counted(len(mutants), 'mutant')} caught.")
    for paper, stale in results.stale.items():
        stdout.print(
            f"Some shipped runs of {paper} are stale. {stale} See `rankproof reproduce --repeat-older`.",
            style="yellow",
        )
    if surprises := sum(not claim.as_expected for claim in results.claims):
        stdout.print(f"{counted(surprises, 'claim')} did not come out as expected.", style="red")
    else:
        stdout.print("Every verdict is the expected one.", style="green")
