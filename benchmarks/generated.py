"""Random statements, true and false, to see whether the kernel ever proves a false one.

    python benchmarks/generated.py FIRST LAST [RESULTS.jsonl]

Each seed from FIRST to before LAST gives one statement. The prover tries it, whatever the search says of it,
and for half of the seeds without the numerical cases that steer it from false steps. Each certificate is
replayed, and each theorem is held against the search. One that has a definition or a range is also decided as
it is plainly written, and the two must agree. A false theorem, a misreading or a crash fails. Seeds that
passed in RESULTS.jsonl are not run again. The summary is of that whole file, so `0 0` only summarizes it.
"""

import contextlib
import json
import runpy
import signal
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

import numpy as np

from rankproof.proving import Prover
from rankproof.proving.samples import Samples
from rankproof.refuting.draws import generic
from rankproof.refuting.floats import TooLarge
from rankproof.refuting.hunt import Deadline, Hunt, roomy
from rankproof.refuting.space import Space
from rankproof.theory.classical import LIBRARY
from rankproof.theory.exact.enclosures import Unclear, Undefined
from rankproof.theory.exact.trials import at_minimizers, trials
from rankproof.theory.kernel import Proof, Proved, Refused, certificate, replay
from rankproof.theory.kernel.certificates import needed
from rankproof.theory.kernel.proof import RULES
from rankproof.theory.notation import Statement
from rankproof.theory.operators import Equal
from rankproof.theory.terms import walk

drafts = runpy.run_path(str(Path(__file__).with_name("random_statements.py")))["drafts"]
EFFORT = 0.04  # of the search for a proof
PROVING_SECONDS = 0.5
LIMIT_SECONDS = 20  # of CPU time for one statement
FAULTS = ("false theorem", "misread", "crash")


class OutOfTime(BaseException):
    pass


def proof_of(statement, samples, deadline=None, effort=EFFORT):
    """A certificate as it would be stored, or None."""
    try:
        proof = Proof(statement, LIBRARY)
        prover = Prover(proof, samples, deadline)
        if not all(prover.prove(link, effort) for link in statement.conclusions):
            return None
        theorems = [proof.algebra(link) for link in statement.conclusions]
    except Refused:
        return None
    return json.loads(json.dumps(certificate(Proved(theorems))))


def examined(statement, seed, proving_seconds):
    hunts = [Hunt(each.proposition, seed, shrink=False) for each in trials(statement)]
    for hunt in hunts:
        hunt.small()
    samples = (lambda: Samples([])) if seed % 2 else lambda: Samples.of(Space(at_minimizers(statement)))
    stored = proof_of(statement, samples, Deadline.after(proving_seconds))
    if stored is None:
        return {"outcome": "refuted" if any(hunt.found for hunt in hunts) else "open"}
    rules = {theorem.rule for theorem in needed(replay(statement, LIBRARY, stored).links)}
    operations = {part.op.__name__ for part in walk(*statement.conclusions)}
    for hunt in hunts:
        hunt.wide(0.1)
    outcome = "proved" if any(hunt.tally.cases for hunt in hunts) else "proved without a case"
    if any(hunt.found for hunt in hunts):
        outcome = "false theorem"
    # Exact gradients share the chain rule with the kernel. Those in floating point are differences.
    differs = {"Gradient", "Hessian"} & operations and differs_in_floats(Space(statement), seed)
    if outcome == "proved" and (differs or any(hunt.tally.doubt for hunt in hunts)):
        outcome = "proved but doubted in floating point"
    return {"outcome": outcome, "rules": sorted(rules & RULES.keys()), "operations": sorted(operations)}


@np.errstate(all="ignore")
def differs_in_floats(space, seed):
    """Whether an equation fails by more than differences can err, at many generic cases."""
    rng, link = np.random.default_rng(seed), space.statement.conclusions[0]
    if not isinstance(link, Equal) or not (choices := space.sizes(rng, 3)):
        return False
    with contextlib.suppress(TooLarge):
        at = space.at(sizes := roomy(space, choices), generic(space.plan.free, sizes, 16, rng))
        left, right = (at.full(at(side))[space.admitted(at)] for side in link.args)
        return (at.length(left - right) > 1e-3 * (1 + at.length(right))).sum() > len(left) / 4
    return False


def is_misread(statement, plain, outcome, seed):
    """Whether a theorem fails as it is plainly written, or a counterexample does not."""
    if statement == plain or not outcome.startswith(("proved", "refuted")):
        return False
    hunt = Hunt(plain if outcome.startswith("proved") else statement, seed, shrink=False)
    hunt.small()
    if outcome.startswith("proved"):
        hunt.wide(0.1)
        return hunt.found is not None
    try:
        return Space(plain).confirm({s: v for s, v in hunt.found.case.items() if s in plain.symbols}) is None
    except Unclear:
        return False
    except Undefined:
        return True


def trial(seed, proving_seconds=PROVING_SECONDS):
    result, start = {"seed": seed}, time.process_time()
    try:
        (result["formula"], result["given"]), *plain = drafts(seed)
        statement = Statement(result["formula"], result["given"])
        result |= examined(statement, seed, proving_seconds) | {"reworded": bool(plain)}
        if plain and is_misread(statement, Statement(*plain[0]), result["outcome"], seed):
            result["outcome"] = "misread"
    except OutOfTime:
        result["outcome"] = "out of time"
    except Exception:
        result |= {"outcome": "crash", "error": traceback.format_exc(-3)}
    return result | {"seconds": round(time.process_time() - start, 3)}


def summarize(results):
    for result in results:
        if result["outcome"] in FAULTS:
            print(json.dumps(result))
    distinct = {(result.get("formula"), *result.get("given", ())) for result in results}
    mean = sum(result["seconds"] for result in results) / max(len(results), 1)
    print(f"{len(results):,} statements, {len(distinct):,} distinct, {mean:.3f} s of CPU each")
    print(f"{sum(result.get('reworded', False) for result in results):,} written in two ways")
    for outcome, count in Counter(result["outcome"] for result in results).most_common():
        print(f"{count:8,} {outcome}")
    for field in ("rules", "operations"):
        counts = Counter(name for result in results for name in result.get(field, ()))
        print(f"{field} in theorems:", ", ".join(f"{name} {count:,}" for name, count in counts.most_common()))
    faults = sum(result["outcome"] in FAULTS for result in results)
    print(f"{faults} false theorems, misreadings or crashes")
    return faults


def _interrupt(*_):
    raise OutOfTime


def main(first, last, path=None):
    lines = Path(path).read_text().splitlines() if path and Path(path).exists() else []
    results = {result["seed"]: result for result in map(json.loads, lines)}
    passed = {seed for seed, result in results.items() if result["outcome"] not in FAULTS}
    signal.signal(signal.SIGPROF, _interrupt)
    for seed in sorted(set(range(int(first), int(last))) - passed):
        signal.setitimer(signal.ITIMER_PROF, LIMIT_SECONDS)
        results[seed] = trial(seed)
        signal.setitimer(signal.ITIMER_PROF, 0)
        if path:
            with open(path, "a") as file:
                file.write(json.dumps(results[seed]) + "\n")
    return summarize(list(results.values()))


if __name__ == "__main__":
    sys.exit(bool(main(*sys.argv[1:])) if 3 <= len(sys.argv) <= 4 else __doc__)
