"""A proof as steps that a reader can follow. Routine side conditions are left to the certificate."""

from collections.abc import Iterator, Mapping, Sequence

from ..model.evidence import ProofStep
from ..theory.classical import LIBRARY
from ..theory.kernel import Proof, Proved, Theorem
from ..theory.kernel.certificates import needed
from ..theory.notation import Statement
from ..theory.operators import (
    AtMost,
    Below,
    Differentiable,
    Equal,
    NonIncreasing,
    Or,
    Pow,
    TwiceDifferentiable,
    Unequal,
)
from ..theory.terms import Term, walk

_RULES = {
    "algebra": ("algebra", "Both sides have the same normal form"),
    "rewrite": ("rewriting", "Rewrite one side into the other"),
    "replace": ("rewriting", "Replace equals by equals"),
    "squares": ("a sum of squares", "The difference is a sum of squares, with weights that are not negative"),
    "arithmetic": ("z3", "This is arithmetic of real numbers"),
    "differentiate": ("matrix calculus", "Apply the chain rule"),
    "generalize": ("logic", "The index was any in its range"),
    "specialize": ("logic", "Take one value of the index"),
    "recur": ("induction", "It holds at the start and passes to each next number, so it holds by induction"),
    "supposition": ("induction", "Suppose that it holds for the number before"),
    "induct": ("induction", "Add the terms up, by induction"),
    "peel": ("induction", "Take the last term apart, if there is one"),
    "extreme": ("logic", "Compare an extreme value with each value"),
    "diagonalize": ("diagonalization", "A function of a symmetric matrix acts on each eigenvalue"),
}


def cited(proved: Proved) -> list[str]:
    """The names of the lemmas that a proof rests on."""
    theorems = (
        each for group in (proved.links, *proved.wider.values()) for each in _in_order(group, domains=True)
    )
    return list(dict.fromkeys(each.arguments[0] for each in theorems if each.rule == "cite"))


def known_as(conclusions: Sequence[Theorem]) -> list[str]:
    """The classical theorems from which the links follow at once, or none if any link needs more."""
    names = []
    for theorem in conclusions:
        lemmas = [
            each for each, is_ground in theorem.premises.items() if is_ground and theorem.rule == "arithmetic"
        ]
        theorem = lemmas[0] if len(lemmas) == 1 else theorem
        if theorem.rule != "cite" or theorem.arguments[0] not in LIBRARY:
            return []
        grounds = needed([theorem], domains=False) - {theorem}
        if not all(each.rule == "hypothesis" or _is_routine(each) for each in grounds):
            return []
        names.append(theorem.arguments[0])
    return list(dict.fromkeys(names))


def steps(
    statement: Statement, conclusions: Sequence[Theorem], reasons: Mapping[Term, str]
) -> list[ProofStep]:
    """`reasons` has an author's words for some formulas."""
    proof, found = conclusions[0].proof, list[ProofStep]()
    numbers: dict[Theorem, list[int]] = {}  # the steps that stand for a theorem
    written = {proof.theorem(goal): goal for goal in (*reasons, *statement.conclusions)}
    for theorem in _in_order(conclusions, domains=False):
        grounds = [premise for premise, is_ground in theorem.premises.items() if is_ground]
        earlier = sorted({number for premise in grounds for number in numbers.get(premise, ())})
        if theorem not in written and _is_routine(theorem):
            numbers[theorem] = [] if theorem.rule != "algebra" else earlier
            continue
        formula = written.get(theorem, theorem.formula)
        found.append(_step(statement, theorem, formula, earlier, reasons.get(formula, "")))
        numbers[theorem] = [len(found)]
    return found


def _in_order(conclusions: Sequence[Theorem], *, domains: bool) -> Iterator[Theorem]:
    kept = needed(conclusions, domains=domains)

    def within(proof: Proof) -> Iterator[Theorem]:
        for theorem in filter(kept.__contains__, proof.theorems):
            yield from within(theorem.arguments[0]) if theorem.rule in ("generalize", "recur") else ()
            yield theorem

    return within(conclusions[0].proof)


def _is_routine(theorem: Theorem) -> bool:
    """Bounds on whole numbers, and what is defined or symmetric at sight."""
    formula = theorem.formula
    counts = all(symbol.whole for symbol in formula.free) and formula.op in (
        AtMost,
        Below,
        Or,
        Unequal,
    )
    is_plain = counts and not any(part.binds or part.op is Pow for part in walk(formula))
    at_sight = (
        formula.op is not Equal or formula.args[1] is formula.args[0].T or formula.args[0] is formula.args[1]
    )
    return (
        is_plain
        or formula.op in (NonIncreasing, Differentiable, TwiceDifferentiable)
        or theorem.rule in ("domain", "range")
        or (theorem.rule == "algebra" and at_sight)
    )


def _step(
    statement: Statement, theorem: Theorem, formula: Term, earlier: list[int], reason: str
) -> ProofStep:
    if theorem.rule in ("hypothesis", "domain"):
        return ProofStep("This is given.", statement.typeset(formula), "hypothesis", closed=False)
    if theorem.rule == "cite":
        name = theorem.arguments[0]
        rule, words = ("a classical theorem", name) if name in LIBRARY else ("a claim", f"The claim {name}")
    else:
        rule, words = _RULES[theorem.rule]
    listed = [f"({number})" for number in earlier]
    if listed:
        words += ", with " + (f"{', '.join(listed[:-1])} and {listed[-1]}" if listed[1:] else listed[0])
    if theorem.proof.range and theorem.proof.range[0] in formula.free:
        index, first, last = map(statement.typeset, theorem.proof.range)
        words += rf", for any ${first} \le {index} \le {last}$"
    return ProofStep(f"{reason} {words}.".lstrip(), statement.typeset(formula), rule, closed=True)
