"""The Coq files that `make proofs` generates. No proof is loaded where a goal is read."""

from collections.abc import Iterable, Mapping

from .propositions import Goal

EVALUATION = "goals/Evaluation.v"


def module(goal: Goal, *, is_claim: bool) -> str:
    """The papers' claims have modules of their own, so that rewording one compiles little again."""
    return ("Real" if goal.is_real else "") + ("Claims" if is_claim else "Goals")


def goal_files(goals: Mapping[str, tuple[str, Goal]]) -> dict[str, str]:
    """Each goal as a definition of the given name, in the given module."""
    files: dict[str, str] = {}
    for name, (stem, goal) in goals.items():
        file, meanings = f"goals/{stem}.v", "RealMeanings" if goal.is_real else "Meanings"
        files.setdefault(file, f"Require Import RankProof.goals.{meanings}.\n")
        files[file] += f"\nDefinition {name} : Prop :=\n  {goal.text}.\n"
    return files


def case_file(examples: Iterable[str]) -> dict[str, str]:
    text = "Require Import RankProof.goals.Evaluation.\n"
    for number, example in enumerate(examples, 1):
        text += f"\nExample case{number} (R : realType) : {example}.\nProof. evaluate. Qed.\n"
    return {"goals/Cases.v": text}
