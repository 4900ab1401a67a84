"""The Coq files that `make proofs` generates. No proof is loaded where a goal is read."""

from collections.abc import Iterable, Mapping

from .propositions import Goal

EVALUATION = "goals/Evaluation.v"
_MODULES = {"Meanings": "Goals", "RealMeanings": "RealGoals", "Laws": "LawGoals", "Optima": "OptimumGoals"}


def module(goal: Goal) -> str:
    return _MODULES[goal.meanings]


def goal_files(goals: Mapping[str, Goal]) -> dict[str, str]:
    """Each goal as a definition of the given name."""
    files: dict[str, str] = {}
    for name, goal in goals.items():
        file = f"goals/{module(goal)}.v"
        files.setdefault(file, f"Require Import RankProof.goals.{goal.meanings}.\n")
        files[file] += f"\nDefinition {name} : Prop :=\n  {goal.text}.\n"
    return files


def case_file(examples: Iterable[str]) -> dict[str, str]:
    text = "Require Import RankProof.goals.Evaluation.\n"
    for number, example in enumerate(examples, 1):
        text += f"\nExample case{number} (R : realType) : {example}.\nProof. evaluate. Qed.\n"
    return {"goals/Cases.v": text}
