"""The values for which a fact is stated, as in “for i ∈ S”. It is not summed or taken beyond them."""

import contextlib
import re
from collections.abc import Iterable, Set

from ..theory.notation.tokens import is_name
from ..theory.terms import Unreadable
from . import cues, trees
from .clauses import subjects, trimmed
from .instances import INDICES
from .letters import space_of
from .parsing import limits
from .sentences import Sentence
from .spelling import MEAN, SIGNS, Tokens
from .trees import NOTHING, UNIT, ZERO, Node

# A letter, with what would stand below and above a sum over its values. MEAN stands for the outcomes.
Range = tuple[str, Node, Node]
_UNREAD = Node("raw", "?")
_ENDLESS = trees.name(r"\infty")


def in_sentence(sentence: Sentence) -> tuple[Range, ...]:
    found: list[Range] = [(MEAN, NOTHING, NOTHING)] if sentence.says(cues.ON_AN_EVENT) else []
    if sentence.says(cues.ON_AVERAGE):
        found.append((MEAN, _UNREAD, NOTHING))
    if sentence.says(cues.AT_TIMES):
        found += unread(INDICES)
    for at, part in sentence.formulas:
        before, after = sentence.text[:at], sentence.text[at:]
        is_picked = re.search(cues.PICKS_BEFORE, before, re.IGNORECASE) or re.match(cues.PICKS_AFTER, after)
        own = in_formula(part.latex)
        if is_picked:
            found += [(x, NOTHING, NOTHING) for x in [each[0] for each in own] or [part.latex.strip()]]
        elif _is_narrowed(before, after):
            found += unread(x for each in subjects(part.latex) for x in trees.letters(each))
        else:
            found += own
    return tuple(found)


def up_to(last: Node) -> Range:
    """i = 1, …, last."""
    return "i", trees.relation(trees.name("i"), "=", UNIT), last


def includes(ranges: tuple[Range, ...], index: Node, goal: Node) -> bool:
    """Whether an index of a step is surely among the values that some ranges of indices allow."""
    own = [(_start(lower), upper) for letter, lower, upper in ranges if letter in INDICES]
    folds = (x for x in trees.walk(goal) if x.kind == "binder" and x.parts[0].parts == (index,))
    if own and all(upper != _ENDLESS for _, upper in own):
        return any(set(own) == {(_start(fold.parts[1]), fold.parts[2])} for fold in folds)
    shift = (trees.linear(index) or {"": -1})[""]
    return shift >= 0 and bool(shift or trees.letters(index) or all(start == ZERO for start, _ in own))


def least_index(ranges: tuple[Range, ...], letter: str) -> int | None:
    """From where a fact holds at every index. None if it holds only at some, or only on an event."""
    own = [each for each in ranges if each[0] in (letter, MEAN)]
    starts = [_start(lower) if upper == _ENDLESS else None for _, lower, upper in own]
    return None if set(starts) - {ZERO, UNIT} else int(UNIT in starts)


def unread(letters: Iterable[str]) -> list[Range]:
    """Ranges that words give, and that no sum is known to stay within."""
    return [(x, _UNREAD, NOTHING) for x in sorted(letters)]


def is_unread(ranges: tuple[Range, ...], letters: Iterable[str]) -> bool:
    return any(each in ranges for each in unread(letters))


def _is_narrowed(before: str, after: str) -> bool:
    """As the x of “for all feasible x”, of “for all x such that” and of “f(x) = … if x is small” is."""
    if re.search(r"⟧,? (?:if|when|whenever) $", before):
        return True
    words = re.search(cues.QUANTIFIES, before, re.IGNORECASE)
    return bool(words and (not re.fullmatch(cues.PLAIN_NOUN, words[1]) or re.match(cues.NARROWS, after)))


def in_formula(latex: str) -> tuple[Range, ...]:
    with contextlib.suppress(Unreadable):
        found = tuple(token for token in trimmed(latex) if token not in (r"\forall", r"\quad"))
        text = " ".join(found)
        if start := re.fullmatch(r"(\S+) (?:\\ge|=) ([01])(?:(?<=e .)|(?: , \d)* , \\dots)", text):
            index = trees.name(start[1])
            return ((start[1], trees.relation(index, "=", Node("number", start[2])), _ENDLESS),)
        is_condition = len(found) > 2 and found[1] in (*SIGNS, r"\in", r"\notin")
        if is_condition and (is_name(found[0]) or found[0].isdigit()) and not _is_whole_space(found[2:]):
            text = re.sub(r"\\in \\\{ (.*\\dots.*) \\\}", r"= \1", text)
            variables, lower, upper = limits(tuple(re.sub(r", \d , \\dots", r", \\dots", text).split()), ())
            return tuple((each.text, lower, upper) for each in variables)
    return ()


def _is_whole_space(found: Tokens) -> bool:
    return found[0] == r"\mathbb{N}" or space_of(found) is not None


def covers(ranges: tuple[Range, ...], fact: Node, goal: Node) -> bool:
    """Whether each sum or mean of a step stays within them."""
    for letter, lower, upper in ranges:
        if (letter, lower) == (MEAN, _UNREAD) and any(part.kind == "mean" for part in trees.walk(fact)):
            continue  # it shows that it holds on average
        for part in trees.walk(goal):
            if letter == MEAN and (part.kind == "mean" or part.text == r"\mathbb{P}"):
                return False
            is_over = part.kind == "binder" and letter in trees.letters(part.parts[0])
            if is_over and part.parts[1:3] != (lower, upper) and not _starts_within(part, lower, upper):
                return False
    return True


def is_for_some(ranges: tuple[Range, ...]) -> bool:
    return any(lower == NOTHING and letter != MEAN for letter, lower, _ in ranges)


def _start(lower: Node) -> Node | None:
    return lower.parts[1] if lower.kind == "relation" else None


def _starts_within(fold: Node, lower: Node, upper: Node) -> bool:
    if fold.text != r"\sum" and fold.parts[1].kind != "relation":  # it need not run over whole numbers
        return False
    return upper in (_ENDLESS, fold.parts[2]) and (_start(lower) == ZERO or lower == fold.parts[1])


def confine(ranges: tuple[Range, ...], variables: Set[str], indices: set[str]) -> bool:
    """Whether a definition is meant for only some values. An index may run from 0 or 1."""
    return any(
        letter in variables and not (letter in indices and _start(lower) in (ZERO, UNIT))
        for letter, lower, _ in ranges
    )
