"""Measure `rankproof audit` on public manuscripts.

    python benchmarks/audit.py steps CLONES     the share of steps that follow, and the suspects
    python benchmarks/audit.py slips CLONES     the slips that a later commit mends
    python benchmarks/audit.py planted CLONES   slips that are put into steps that follow

CLONES has a git clone of each repository of manuscripts.jsonl and slips.jsonl, as OWNER+NAME. One that is
missing is named and left out. Only text files are taken from them, and nothing of theirs is run. The method
was tuned on the repositories of `TUNED`, so each figure is given for those and for the others apart.
"""

import argparse
import io
import json
import random
import re
import subprocess
import tarfile
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from rankproof.auditing import Status, Step, audit
from rankproof.manuscripts import blocks
from rankproof.manuscripts.blocks import Equations, Outline
from rankproof.manuscripts.outline import read_outline

TUNED = ("ee227c/", "ryantibs/", "aaronpmishkin/", "jdlafferty/alignment", "tengyuma/")
TEXT = (".tex", ".sty", ".cls", ".def", ".md")
GAP = 4  # steps between two planted slips
# What a slip replaces in the right side of a step. None of it is shared with the search for repairs.
SLIPS = {
    "sign": [(r"(?<=[^_^{(])\+(?![^{}]*\})", "-"), (r"(?<=[^_^{(])-(?![^{}]*\})", "+")],
    "coefficient": [(r"(?<![\d^_+-])(?<![\^_]\{)2(?=[ \\a-zA-Z])", ""), (r"(?<=\}\{)2(?!\d)", "4")],
    "square": [(r"\^\{2\}", "")],
    "transpose": [(r"\^\{(?:\\top|\\intercal|T|\\mathsf\{T\})\}", "")],
    "inverse": [(r"\^\{-1\}", "")],
    "index": [(r"(?<=_\{[kst])\+1(?=\})", ""), (r"(?<=_\{[kst])(?=\})", "+1")],
    "factor": [(r"\\(?:eta|alpha|beta|gamma|lambda|mu) (?=[\\a-zA-Z(])(?!\\r)", "")],
}


def rows(name: str, options: argparse.Namespace) -> list[dict]:
    listed = map(json.loads, Path(__file__).with_name(name).read_text().splitlines())
    return [row for row in listed if options.half in (None, half_of(row)) and options.only in row["repo"]]


def half_of(row: dict) -> str:
    return "tuned" if row["repo"].startswith(TUNED) else "other"


def outline_at(clones: Path, row: dict, commit: str) -> Outline | None:
    clone = clones / row["repo"].replace("/", "+")
    git = ["git", "-C", str(clone / "repo" if (clone / "repo").is_dir() else clone)]
    listing = subprocess.run([*git, "ls-tree", "-rz", "--name-only", commit], capture_output=True, text=True)
    if listing.returncode:
        print(f"{row['repo']} at {commit[:7]} is missing")
        return None
    names = [name for name in listing.stdout.split("\0") if name.endswith(TEXT)]
    archive = subprocess.check_output([*git, "--literal-pathspecs", "archive", commit, "--", *names])
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        return read_outline(Path(folder, row["main"]))


def audited(
    outline: Outline, row: dict, options: argparse.Namespace, only: set[int] | None = None
) -> list[Step]:
    cache = options.cache / f"{row['repo']}/{row['main']}.json".replace("/", "+")
    return audit(outline, only=only, jobs=options.jobs, cache=cache).steps


def steps(options: argparse.Namespace) -> None:
    totals: dict[str, Counter] = defaultdict(Counter)
    following: dict[str, list] = defaultdict(list)
    for row in rows("manuscripts.jsonl", options):
        if outline := outline_at(options.clones, row, row["commit"]):
            start = time.process_time()
            found = audited(outline, row, options)
            counts = Counter(str(step.status) for step in found)
            totals[half_of(row)] += counts
            print(
                f"{row['repo']} {row['main']}: {dict(counts)}, {time.process_time() - start:.0f} s",
                flush=True,
            )
            for step in (step for step in found if step.status is Status.SUSPECT):
                print(f"  {step.file}:{step.line}: {step.formula}\n    write {step.repairs[0]}")
            following[half_of(row)] += [
                (row["repo"], step) for step in found if step.status is Status.FOLLOWS
            ]
    for half, counts in totals.items():
        for repo, step in random.Random(0).sample(following[half], min(options.show, len(following[half]))):
            print(f"{repo} {step.file}:{step.line}: {step.formula}")
            print(
                *(f"    {fact.file}:{fact.line} {fact.source}: {fact.formula}\n" for fact in step.facts),
                end="",
            )
        share = {status: 100 * counts[status] / counts.total() for status in ("follows", "suspect")}
        print(f"{half}: {counts.total()} steps, {dict(counts)}")
        print(f"{half}: {share['follows']:.1f}% follow, {share['suspect']:.2f} suspects in 100")


def positions_at(outline: Outline, file: str, first: int, last: int) -> set[int]:
    """Of the steps whose sign or right side stands on these lines."""
    found, position = set(), 0
    for display in outline.displays:
        ends = [step.place.line - 1 for step in display.steps[1:]] + [display.end.line]
        for number, (step, end) in enumerate(zip(display.steps, ends, strict=False)):
            start = step.place.line if number else display.place.line
            if step.place.file == file and start <= last and first <= max(end, step.place.line):
                found.add(position)
            position += 1
    return found


def slips(options: argparse.Namespace) -> None:
    tally: dict[str, Counter] = defaultdict(Counter)
    for row in rows("slips.jsonl", options):
        if outline := outline_at(options.clones, row, row["before"]):
            file = Path(row["file"]).relative_to(Path(row["main"]).parent).as_posix()
            wanted = positions_at(outline, file, *row["lines"])
            there = audit(outline, only=wanted).steps if wanted else []
            is_found = any(step.status is Status.SUSPECT for step in there)
            tally[half_of(row)].update(slips=1, found=is_found, in_a_step=bool(there))
            print(row["repo"], file, row["lines"], row["edit"], *(step.status for step in there), flush=True)
    for half, counts in tally.items():
        print(f"{half}: {counts['found']} of {counts['slips']} found; {counts['in_a_step']} are in a step")


def slipped(right: str, rng: random.Random) -> tuple[str, str] | None:
    """A kind of slip, and the side with it."""
    choices = {
        kind: [
            right[: m.start()] + new + right[m.end() :] for old, new in pairs for m in re.finditer(old, right)
        ]
        for kind, pairs in SLIPS.items()
    }
    kinds = [kind for kind, sides in choices.items() if sides]
    return (kind := rng.choice(kinds), rng.choice(choices[kind])) if kinds else None


def with_sides(outline: Outline, rights: dict[int, str]) -> Outline:
    """With other right sides. In a chain, each is the next step's left side too."""
    positions = iter(range(10**9))

    def changed(steps: tuple[blocks.Step, ...]) -> Iterator[blocks.Step]:
        old = new = ""
        for step in steps:
            left = new if step.left == old else step.left
            old, new = step.right, rights.get(next(positions), step.right)
            yield replace(step, left=left, right=new)

    def edited(display: Equations) -> Equations:
        return replace(
            display, chains=tuple(replace(c, steps=tuple(changed(c.steps))) for c in display.chains)
        )

    return replace(
        outline, blocks=tuple(edited(b) if isinstance(b, Equations) else b for b in outline.blocks)
    )


def restores(repair: str, step: blocks.Step) -> bool:
    """Whether a repair keeps the left side, and has the old right side up to algebra."""
    start = f"{step.left} {step.sign} "
    if not repair.startswith(start) or repair.removeprefix(start) == step.right:
        return repair.startswith(start)
    same = replace(step, left=f"0 + ({repair.removeprefix(start)})", sign="=", reasons=(), labels=())
    display = Equations(step.place, step.place, (blocks.Chain("", step.place, (same,)),))
    return audit(Outline("", (step.place.file,), (display,))).steps[0].status is Status.FOLLOWS


def planted(options: argparse.Namespace) -> None:
    tally: dict[str, Counter] = defaultdict(Counter)
    for row in rows("manuscripts.jsonl", options):
        if not (outline := outline_at(options.clones, row, row["commit"])):
            continue
        rng, written, plan = random.Random(options.seed), list(outline.steps), {}
        for step in audited(outline, row, options):
            is_clear = step.status is Status.FOLLOWS and step.position - max(plan, default=-GAP) >= GAP
            if is_clear and (slip := slipped(written[step.position].right, rng)):
                plan[step.position] = slip
        changed = with_sides(outline, {at: side for at, (_, side) in plan.items()})
        for step in audited(changed, row, options, set(plan)):
            at, kind = step.position, plan[step.position][0]
            is_flagged = step.status is Status.SUSPECT
            is_right = is_flagged and restores(step.repairs[0], written[at])
            if step.status is not Status.FOLLOWS:  # else the edit left it true
                tally[half_of(row)].update(planted=1, flagged=is_flagged, right=is_right)
            if options.show and not is_right:
                print(f"{step.file}:{step.line} {kind} {step.status}: {step.formula}", *step.repairs[:1])
    for half, counts in tally.items():
        shares = (f"{100 * counts[key] / counts['planted']:.0f}%" for key in ("flagged", "right"))
        print(
            "{}: of {} planted slips, {} flagged, {} with the right repair first".format(
                half, counts["planted"], *shares
            )
        )


def main() -> None:
    measures = {each.__name__: each for each in (steps, slips, planted)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("clones", type=Path)
    parser.add_argument("--half", choices=("tuned", "other"))
    parser.add_argument("--only", default="", help="a part of a repository's name")
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--seed", type=int, default=0, help="of the planted slips")
    parser.add_argument("--show", type=int, default=0, help="print so many steps that follow, or the misses")
    parser.add_argument("--cache", type=Path, help="a folder that keeps answers between runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        options.cache = options.cache or Path(folder)
        measures[options.measure](options)


if __name__ == "__main__":
    main()
