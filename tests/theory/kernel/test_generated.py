"""A slice of the benchmark of random statements."""

import math
import runpy
from collections import Counter
from pathlib import Path

from rankproof.theory.kernel.normal import Normalizer
from rankproof.theory.notation import Statement
from rankproof.theory.operators import Transpose

GENERATED = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "generated.py"))


def test_no_false_statement_is_proved():
    results = [GENERATED["trial"](seed, math.inf) for seed in range(40)]
    assert [result for result in results if result["outcome"] in GENERATED["FAULTS"]] == []
    counts = Counter(result["outcome"] for result in results)
    assert min(counts["proved"], counts["refuted"]) >= len(results) / 10


def test_a_kernel_that_ignores_transposes_is_caught(monkeypatch):
    sound = Normalizer._by_rule

    def unsound(self, term, row, column, bound):
        is_square = term.op is Transpose and term.shape[0] == term.shape[1]
        return sound(self, term, *((column, row) if is_square else (row, column)), bound)

    monkeypatch.setattr(Normalizer, "_by_rule", unsound)
    statement = Statement(r"x^\top A y = x^\top A^\top y")
    assert GENERATED["examined"](statement, 1, math.inf)["outcome"] == "false theorem"
