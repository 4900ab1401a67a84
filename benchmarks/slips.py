"""How many planted slips the kit catches, and how often it objects to their true versions.

python benchmarks/slips.py [SEEDS]
"""

import sys
from pathlib import Path

from rankproof.engine.catalogue import build_catalogue
from rankproof.engine.runner import verify


def main(seeds: int) -> None:
    catalogue = build_catalogue([str(Path(__file__).with_name("planted_slips.py"))])
    ids = catalogue.select([])
    caught = alarms = unsettled = 0
    for seed in range(seeds):
        for claim in verify(catalogue, ids, seed=seed, jobs=2).claims:
            (evidence,) = claim.evidence
            caught += any(mutant.caught for mutant in claim.mutants)
            alarms += evidence.outcome == "violated"
            unsettled += evidence.outcome not in ("passed", "violated")
            if evidence.outcome != "passed":
                print(
                    f"seed {seed}: {claim.id}: true version {evidence.outcome}: {evidence.detail}", flush=True
                )
            elif claim.survivors:
                print(f"seed {seed}: {claim.id}: missed. {claim.mutants[0].detail}", flush=True)
    runs = len(ids) * seeds
    print(f"{len(ids)} slips, {seeds} seeds: caught {caught} of {runs}")
    print(f"true versions: {alarms} false alarms and {unsettled} without a verdict in {runs}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20)
