"""The report's words, marks and colours for verdicts, kinds, outcomes and methods."""

import re
from dataclasses import dataclass

from ..model.claims import Origin, Verdict
from ..model.evidence import Evidence, Method, Outcome, ProofStep, Witness
from ..plurals import counted
from ..results import ClaimResult


@dataclass(frozen=True)
class Standing:
    """A verdict as a reader meets it. A refuted claim goes by its kind, since most kinds fault no result."""

    key: str
    label: str
    mark: str  # so that colour is never the only sign
    emoji: str  # Markdown has no other colour
    ink: str
    tint: str
    gist: str
    guarantee: str


STANDINGS = {
    standing.key: standing
    for standing in (
        Standing(
            "proved", "proved", "✓", "✅", "#17663a", "#d9efe0",
            "checked by machine, for all sizes",
            "A machine checked a proof, for all sizes. Rankproof’s kernel checks the very formula that is "
            "shown as proved, from the hypotheses and the classical theorems listed. The proof assistant Coq "
            "checks a goal that is generated from that formula, or else a theorem in its own language. Such "
            "a theorem was compared with the claim only by reading, and its card says so.",
        ),
        Standing(
            "derived", "derived", "≈", "☑️", "#3d6314", "#e8f2d9",
            "each step closes; the links are prose",
            "Each step of a symbolic derivation closes for all sizes, and so do those of every claim that it "
            "uses. The links between its steps are prose, for you to read. Whatever it takes on trust, "
            "such as induction or a classical theorem, is listed with it.",
        ),
        Standing(
            "supported", "supported", "○", "🟢", "#0f6a6e", "#e2f4f3",
            "passed every check, without a full proof",
            "Exact at the stated sizes, or numerical, and no counterexample was found. Nothing is promised "
            "outside the scope that each check states.",
        ),
        Standing(
            "misprint", "misprint", "¶", "✏️", "#2f56a6", "#e4ecfa",
            "a slip of notation; the result stands",
            "The formula, read to the letter, has a counterexample. It is a slip of notation, and the result "
            "stands.",
        ),
        Standing(
            "loose", "loose wording", "~", "💬", "#46607c", "#e7edf4",
            "it fails to the letter, and has a true reading",
            "The sentence has a counterexample under the reading that is named. It is true under another "
            "natural reading, or where it is used, so no result is lost.",
        ),
        Standing(
            "gap", "gap", "◇", "🔹", "#7a5a00", "#faf0cd",
            "a step of a proof fails; the result stands",
            "One step of a proof has a counterexample. The result stands by another route.",
        ),
        Standing(
            "unproven", "not established", "∴", "🔸", "#8a3f2a", "#f9e6de",
            "the argument fails; the result is neither shown nor disproved",
            "What the argument needs has a counterexample, and no other route to the result is known here. "
            "The result may still be true.",
        ),
        Standing(
            "boundary", "boundary", "⊣", "📐", "#63479c", "#eee9f8",
            "no error; a hypothesis is shown to be needed",
            "No error. A hypothesis is dropped on purpose, and a counterexample shows that it is needed.",
        ),
        Standing(
            "false", "false as printed", "✕", "❌", "#b3261e", "#fce4e1",
            "a counterexample, under the stated reading",
            "The statement has a counterexample under the reading that its hypotheses name.",
        ),
        Standing(
            "refuted", "refuted", "✕", "❌", "#b3261e", "#fce4e1",
            "has a counterexample",
            "A stored counterexample meets the hypotheses and breaks the conclusion.",
        ),
        Standing(
            "not-reproduced", "not reproduced", "≉", "🟠", "#9a4a07", "#fde9d6",
            "the runs do not show it",
            "An empirical statement that the runs do not show. Other settings or data might, so it is not a "
            "refutation.",
        ),
        Standing(
            "undecided", "undecided", "?", "❔", "#565d68", "#eceef1",
            "too little evidence either way",
            "No evidence, too few valid cases, a test without power, or a time limit. It says nothing about "
            "the statement.",
        ),
        Standing(
            "error", "error", "!", "⚠️", "#9c1c6b", "#fbe3f1",
            "a check could not be completed",
            "A display could not be read, a check crashed or gave NaN, or two checks contradict each other. "
            "It says nothing about the statement.",
        ),
    )
}  # fmt: skip

HOLDING = (Verdict.PROVED, Verdict.DERIVED, Verdict.SUPPORTED)
METHODS = {
    Method.SYMBOLIC: "symbolic",
    Method.EXACT: "exact arithmetic",
    Method.INTERVAL: "interval arithmetic",
    Method.NUMERIC: "floating point",
    Method.MONTE_CARLO: "Monte Carlo",
    Method.CONVEX: "convex solver",
    Method.FUZZ: "random search",
    Method.TRAINING: "training",
    Method.KERNEL: "the kernel",
    Method.COQ: "Coq",
}
OUTCOMES = {
    Outcome.PASSED: "passed",
    Outcome.VIOLATED: "counterexample",
    Outcome.NOT_SHOWN: "not shown",
    Outcome.UNCLOSED: "did not close",
    Outcome.UNDECIDED: "undecided",
    Outcome.ERROR: "error",
}
ORIGINS = {"rebuilt": "rebuilt", "extension": "our extension"}
OWN_ORIGINS = {"rebuilt": "rebuilt", "extension": "extension"}
KIND_NOUNS = {
    "refuted": ("refuted claim", "refuted claims"),
    "false": ("statement false as printed", "statements false as printed"),
    "unproven": ("result not established", "results not established"),
    "gap": ("gap in a proof", "gaps in proofs"),
    "loose": ("loose sentence", "loose sentences"),
    "misprint": ("misprint", "misprints"),
    "boundary": ("boundary case", "boundary cases"),
}
BROKEN = {"=": "≠", "≤": "≰", "<": "≮", "≠": "=", "⪯": "⋠", "≺": "⊀"}


def standing(claim: ClaimResult) -> Standing:
    """The kind is declared and the verdict computed, so a kind counts only once the claim is refuted."""
    refuted = claim.verdict is Verdict.REFUTED
    return STANDINGS[claim.about.kind if refuted and claim.about.kind else claim.verdict]


def statement_heading(claim: ClaimResult) -> str:
    """Whose formula it is. What a paper states is in our notation, and its experiments have no formula."""
    about, kind = claim.about, standing(claim).key
    if kind == "boundary":
        return "Without the hypothesis"
    if kind == "unproven":
        return "What the argument needs"
    if not about.paper:
        return "The step" if kind == "gap" else "Statement"
    if about.origin == Origin.EXTENSION:
        return "Our statement"
    if about.origin == Origin.REBUILT or about.empirical:
        return "Our reading of the paper"
    return f"The paper’s {'step' if kind == 'gap' else 'statement'}, in our notation"


def _title(claim: ClaimResult) -> str:
    """An empirical statement's title may well be untrue, so it says whose it is."""
    about = claim.about
    theirs = about.paper and about.empirical and about.origin != Origin.EXTENSION
    return (
        f"The paper says: {about.title}"
        if theirs and not about.title.startswith("The paper")
        else about.title
    )


def outcome(evidence: Evidence) -> str:
    """With the method, unless the check never came to use it."""
    word = OUTCOMES[evidence.outcome]
    return f"{word}, {METHODS[evidence.method]}" if evidence.scope else word


def relation(evidence: Evidence, witness: Witness) -> str:
    """The sign that truly stands between the two sides."""
    return BROKEN[witness.relation] if evidence.outcome is Outcome.VIOLATED else witness.relation


def conclusion(evidence: Evidence) -> str:
    closed = sum(step.closed for step in evidence.steps)
    which = "What" if closed < 2 else f"The last of {closed} steps that"
    return f"{which} the prover closed" + ("" if evidence.proof else " (part of the claim)")


def rule(step: ProofStep) -> str:
    if step.closed:
        return f"closed by {step.rule}"
    premises = {"trusted": "taken on trust", "definition": "definition", "hypothesis": "hypothesis"}
    return premises.get(step.rule, "not closed")


def is_chain(evidence: Evidence) -> bool:
    """Whether its steps are a proof by the kernel, all of which are closed and have their reasons."""
    return evidence.method is Method.KERNEL and evidence.outcome is Outcome.PASSED


def goes_on(step: ProofStep) -> bool:
    """Whether it starts with a sign, and so has the right side of the step before as its left."""
    return bool(re.match(r"[=<>]|\\(le|ge|ne|prec|succ|preceq|succeq)\b", step.latex))


def steps(evidence: Evidence) -> str:
    """Such as "4 steps closed, 1 rule on trust"."""
    rules = [rule(step) for step in evidence.steps]
    counts = (
        (sum(step.closed for step in evidence.steps), "step closed", "steps closed"),
        (rules.count("not closed"), "step not closed", "steps not closed"),
        (rules.count("taken on trust"), "rule on trust", "rules on trust"),
    )
    return ", ".join(counted(*entry) for entry in counts if entry[0]) or "no steps"


def series(items: list[str]) -> str:
    """Joined by commas and a last "and"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
