"""Migrations of files of runs, each from one format to the next."""

from typing import Any

_NAMES = {
    "dropout_cells:equalization_cell": "dropout/equalization_cell",
    "dropout_cells:sampling_cell": "dropout/sampling_cell",
    "dropout_cells:spectrum_cell": "dropout/spectrum_cell",
    "dropout_cells:width_cell": "dropout/width_cell",
    "rating_training:table3_cell": "spwnn/table3_cell",
    "simulated:train_cell": "spwnn/train_cell",
    "solvers:solve_cell": "spwnn/solve_cell",
    "spwnn_figures:level_set": "spwnn/level_set",
}
# A digest of format 1 → the digest of format 2 of the very same code. These are the digests of release 0.1.0
# under Python 3.11 to 3.13, and of the commits that made its records.
_DIGESTS = {
    "39e44c5629b0f347": "01940a430ce4dec6",
    "73b21721ab639176": "0f199d60b21fb2e3",
    "9370bfa8600357f1": "188093ed26cb3b33",
    "fcef82ff62268173": "25fc6b16caabe226",
    "f9a3282a07503d21": "6461b63c9b0770b4",
    "91b9e94a86d71099": "74adc4d40cb3d7ca",
    "ce9b97644cd950f9": "74adc4d40cb3d7ca",
    "ab894ade281da671": "8a34e722cd0995c4",
    "4079c51193503486": "8a59e1e499cc1a0a",
    "c0612e04ee76dd04": "8c79d158e1730eea",
    "425c16e10ba8f1f7": "91da78ed4506c033",
    "0a62da6abc95a0e2": "c4cb8d3370c86bea",
    "7f05890a52c6ec49": "c530c2999153de23",
    "14e0b3422e4e7add": "d0aae07de2640b88",
    "4fb09235729a7949": "fa0ff1019cb0b44e",
}


def from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 1 named a cell's function by its module, and digested its code in another way."""
    for run in stored["runs"]:
        run["function"] = _NAMES.get(run["function"].removeprefix("rankproof.experiments."), run["function"])
        if "code" in run:
            run["code"] = _DIGESTS.get(run["code"], run["code"])
    return stored


def from_format_2(stored: dict[str, Any]) -> dict[str, Any]:
    """Format 3 only adds a run's `same_start`."""
    return stored
