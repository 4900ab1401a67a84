"""How long ``rankproof list`` and ``show`` take, beside ``python -c "import sympy, numpy"``.

    python benchmarks/commands.py [ROUNDS]

The commands alternate, after one round that fills the caches. Processor time includes any workers that were
waited for.
"""

import os
import statistics
import subprocess
import sys
import time

BASELINE = "import sympy, numpy"
COMMANDS = {
    BASELINE: ["-c", BASELINE],
    "list": ["-m", "rankproof", "list"],
    "show, a claim that holds": ["-m", "rankproof", "show", "dropout.thm-2.6"],
    "show, a refuted claim": ["-m", "rankproof", "show", "spwnn.lemma-1.printed"],
}


def timed(arguments: list[str]) -> tuple[float, float]:
    start, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - used


def main(rounds: int) -> None:
    times = [{name: timed(arguments) for name, arguments in COMMANDS.items()} for _ in range(rounds + 1)][1:]
    medians = {
        name: [statistics.median(each[name][i] for each in times) for i in (0, 1)] for name in COMMANDS
    }
    for name, (wall, processor) in medians.items():
        print(
            f"{name:26} wall {wall:5.2f} s ({wall / medians[BASELINE][0]:.2f}×)  "
            f"processor {processor:5.2f} s ({processor / medians[BASELINE][1]:.2f}×)"
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 9)
