"""A step as the language of statements reads it, for what is opaque in a tree: derivatives, laws, blocks."""

import contextlib
import re
from collections.abc import Sequence

from ..deciding.repairs import repairs
from ..theory.notation import Statement
from ..theory.notation.tokens import is_name
from ..theory.terms import Unreadable
from . import kinds, trees, trials
from .questions import Answer, Premise, Question, Stance
from .spelling import BOLD_E
from .trees import Node
from .trials import Trial

MAX_FACTS = 6
_EDITS = 0.15  # the share of those that `check` tries
_ONLY_THERE = re.compile(
    r"\\(?:nabla|partial|otimes|begin|int|prod|binom|cosh|sinh|max|min|sup|inf|sum|dots)(?![a-z])"
    r"|\\frac *\{ *d\b"
    r"|\\operatorname\{(?:vec|diag|rank|Cov|sign|sgn|relu|factorial|arg)|\\(?:sigma|lambda)_.*\("
)
_PAIRS = re.compile(r"\\sum_\{[ijk] (?:<|>|\\ne|\\le|\\ge) [ijk]\}")
_SAFE_EDITS = ("sign", "transpose", "power", "inverse", "coefficient", "factor", "order", "offset")


def has_more(formula: Node, question: Question) -> bool:
    """Whether that language may see into some part that the tree does not."""
    if trees.has_unrelated_ranges(formula) or any(map(_is_over_pairs, trees.atoms(formula))):
        return False
    if BOLD_E in trees.letters(formula):  # that language takes it for a mean
        return False
    laws = (each.formula.parts[0] for each in question.premises if each.formula.kind == "law")
    if drawn := {trees.stem(each).text for each in laws}:  # that language takes all else for fixed
        return drawn.issuperset(trees.letters(formula).intersection(question.random))
    opaque = [atom for atom in trees.atoms(formula) if not _is_gradient_at_point(atom)]
    opaque += [part for part in trees.walk(formula) if part.kind == "binder"]
    return any(_ONLY_THERE.search(trees.latex(atom)) for atom in opaque)


def _is_over_pairs(atom: Node) -> bool:
    """A sum over i < j may run over both indices or over one."""
    return atom.kind == "raw" and _PAIRS.search(atom.text) is not None


def _is_gradient_at_point(atom: Node) -> bool:
    return atom.kind == "call" and atom.parts[0].kind == "gradient"


def answer(formula: Node, question: Question) -> Answer | None:
    """None unless the step follows or is suspect in this reading."""
    text = f"{question.left} {question.sign} {question.right}"
    with contextlib.suppress(Unreadable):
        reading = _Reading(text, formula, question)
        trial = Trial(reading.statement(reading.facts))
        if trial.holds:
            return reading.proved()
        is_asserted = question.stance in (Stance.DERIVED, Stance.STATED) and not question.has_hint
        if trial.batch and is_asserted and question.sign == "=":
            return reading.suspect(trial)
    return None


class _Reading:
    def __init__(self, text: str, formula: Node, question: Question) -> None:
        self.text, self.formula, self.question = text, formula, question
        self.shapes = _declarations(formula, question)
        letters = trees.letters(formula)
        near = [
            at
            for at, each in enumerate(question.premises)
            if each.is_near and trees.letters(each.formula) & letters and _may_be_given(each, formula)
        ]
        laws = [at for at in near if question.premises[at].formula.kind == "law"]
        self.facts = laws
        if not laws and not any(atom.kind == "call" for atom in trees.atoms(formula)):
            self.statement([])  # most steps are refused here
        for at in [at for at in near if at not in laws][:MAX_FACTS]:
            with contextlib.suppress(Unreadable):
                self.statement([*self.facts, at])
                self.facts = [*self.facts, at]

    def given(self, positions: Sequence[int]) -> list[str]:
        return [*self.shapes, *(trees.latex(self.question.premises[at].formula) for at in positions)]

    def statement(self, positions: Sequence[int], text: str = "") -> Statement:
        statement = Statement(text or self.text, self.given(positions))
        if len(statement.conclusions) != 1:
            raise Unreadable("it is no single step")
        return statement

    def needed(self, text: str) -> list[int]:
        """The facts without each of which some case fails."""
        kept = list(self.facts)
        for at in self.facts[::-1]:
            with contextlib.suppress(Unreadable):
                if Trial(self.statement(fewer := [each for each in kept if each != at], text)).holds:
                    kept = fewer
        return kept

    def proved(self, text: str = "") -> Answer | None:
        trial = Trial(self.statement(used := self.needed(text), text))
        if not (theorem := trial.proved()):
            return None
        return Answer.follows(used, trials.written(trial.claim, theorem))

    def suspect(self, trial: Trial) -> Answer | None:
        left, right = (trees.letters(side) for side in self.formula.parts)
        explained = {x for at in self.facts for x in trees.letters(self.question.premises[at].formula)}
        if any(map(is_name, (left ^ right) - explained - set("Idmn"))) or not trial.fails_plainly:
            return None
        found = repairs(self.text, self.given(self.facts), proved=True, kinds=_SAFE_EDITS, effort=_EDITS)
        if not found or not (first := self.proved(found[0].formula)) or not (case := trial.counterexample()):
            return None
        return Answer.suspect([each.formula for each in found], first.used, first.proof, case)


def _may_be_given(premise: Premise, formula: Node) -> bool:
    """That language takes a hypothesis about an index for one about all its values."""
    extremes = (x for x in trees.walk(formula) if x.kind == "binder" and x.text != r"\sum")
    is_bound = any(trees.letters(x.parts[0]) & trees.letters(premise.formula) for x in extremes)
    return not premise.is_hunch and not premise.needs and (premise.is_general or not is_bound)


def _declarations(formula: Node, question: Question) -> list[str]:
    """The shapes that the manuscript has declared. Those that are only usual are left to the reader."""
    beliefs, found = dict(question.beliefs), []
    for letter in sorted(trees.letters(formula)):
        belief = beliefs.get(letter)
        if (
            belief
            and belief.weight >= kinds.FIRM
            and (belief.kind == kinds.SCALAR or all(belief.sizes or [""]))
        ):
            above = r" \times ".join(belief.sizes)
            found.append(rf"{letter} \in \mathbb{{R}}" + (f"^{{{above}}}" if above else ""))
    return found
