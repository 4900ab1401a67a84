"""What a formula claims, and the hypotheses that stand inside it."""

import re

from ..terms import Unreadable
from .ellipses import with_ranges
from .items import has_verb, is_symbol, items_of, trimmed, without_ranges
from .phrases import (
    with_existence,
)
from .tokens import (
    FOR_ALL,
    MEAN,
    RELATIONS,
    SEPARATORS,
    Tokens,
    closing,
    depths,
    is_name,
    joined,
    split,
    tokens,
)
from .typed import two_readings

_WHERE = r"\operatorname{where}"


def parts_of_formula(formula: str) -> tuple[list[Tokens], list[Tokens]]:
    """Its chains, and the lines of hypotheses that stand inside it."""
    if re.search(r"\\(mathrm|operatorname|text)\s*\{\s*d\s*\}", formula) and not re.search(
        r"\\int|frac", formula
    ):
        raise Unreadable(r"differentials are not in the language. Write a gradient, as \nabla_x")
    written, premises = _without_laws(with_ranges(trimmed(tokens(formula))))
    first, *consequences = split(written, (r"\implies",))
    premises[:0] = [first] if consequences else []
    chains: list[Tokens] = []
    if any(sum(map(has_verb, items_of(step))) > 1 for step in consequences[:-1]):
        raise two_readings("a relation between two ⟹ is claimed, or is the next premise. Check each apart")
    for step in consequences or [first]:
        _refuse_second_claim(step)
        body, *quantifiers = map(trimmed, split(with_existence(step), FOR_ALL))
        items, ranges = without_ranges(items_of(body))
        premises += [*ranges, *(line for line in quantifiers if _is_restriction(line, body))]
        for item in items:
            stated, defined = _without_definitions(item)
            chains += stated
            premises += defined
        if not items and not quantifiers:
            raise Unreadable("the formula is empty" if not written else "it states no relation between terms")
    if not chains:
        raise Unreadable("it claims nothing. A definition goes among the hypotheses, and ∀ after the formula")
    return chains, premises


def _refuse_second_claim(step: Tokens) -> None:
    """What follows a “for” is hardly a hypothesis if it has a “for” of its own, or comes after “, and”."""
    words = [token for token, depth in zip(step, depths(step), strict=True) if not depth and token in FOR_ALL]
    for word, following, line in zip(words, [*words[1:], ""], split(step, FOR_ALL)[1:], strict=False):
        *earlier, last = [item for item in split(trimmed(line), SEPARATORS) if item] or [[]]
        ends = trimmed(line)[: -len(last)][-2:]
        is_apart = (ends == [",", r"\operatorname{and}"] or ends[1:] == [";"]) and word != _WHERE
        is_quantified = following not in ("", _WHERE) and word != _WHERE
        sides = split(last, RELATIONS)
        is_bound = all(is_symbol(side) or not any(map(is_name, side)) for side in sides)
        if earlier and len(sides) > 1 and not is_bound and (is_apart or is_quantified):
            raise two_readings(
                f"“{joined(last)[:40]}” is a second claim, or a hypothesis. Check it apart, or give it as one"
            )


def universal_letters(formula: str) -> set[str]:
    """Those after a ∀ that has no range."""
    _, *quantifiers = split(tokens(formula), FOR_ALL)
    return {token for each in quantifiers if not has_verb(each) for token in each if is_name(token)}


def _is_restriction(quantifier: Tokens, body: Tokens) -> bool:
    """A formula is claimed for all values anyway, so a bare ∀x adds nothing."""
    if has_verb(quantifier):
        return True
    if not all(name and name[0] in body and is_name(name[0]) for name in split(quantifier, SEPARATORS)):
        raise Unreadable(f"“for all {joined(quantifier)[:40]}” names no symbol of the formula")
    return False


def _without_laws(line: Tokens) -> tuple[Tokens, list[Tokens]]:
    """Take out the laws that are written under an 𝔼."""
    laws: list[Tokens] = []
    for at in reversed(range(len(line))):
        if line[at : at + 3] == [MEAN, "_", "{"] and r"\sim" in (
            inside := line[at + 3 : closing(line, at + 2)]
        ):
            drawn = [token for part in split(inside, (",",)) for token in (*split(part, (r"\sim",))[0], ",")]
            laws.insert(0, inside)
            line = [*line[: at + 3], *drawn[:-1], *line[at + 3 + len(inside) :]]
    return line, laws


def _without_definitions(chain: Tokens) -> tuple[list[Tokens], list[Tokens]]:
    """In `s := a + b ≥ 0` and `0 ≤ a + b =: s`, the new symbol's link is a hypothesis."""
    sides, defined = split(chain, RELATIONS), []
    if len(sides) > 1 and chain[len(sides[0])] == ":=" and is_symbol(sides[0]):
        defined.append([*sides[0], "=", *sides[1]])
        chain, sides = chain[len(sides[0]) + 1 :], sides[1:]
    if len(sides) > 1 and chain[-len(sides[-1]) - 1] in ("=:", ":=") and is_symbol(sides[-1]):
        defined.append([*sides[-1], "=", *sides[-2]])
        chain, sides = chain[: -len(sides[-1]) - 1], sides[:-1]
    return [chain] if len(sides) > 1 or not defined else [], defined
