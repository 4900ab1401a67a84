"""Lines of hypotheses as clauses, each of which says one thing of one subject over its ranges."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations

from ..terms import Unreadable
from .ellipses import RANGE
from .items import DEFINITION, VERBS, has_verb, is_unlimited, items_of, letters_of, trimmed, without_ranges
from .phrases import (
    EXISTS,
    SPACE,
    SUCH_THAT,
    declarations,
    with_existence,
)
from .sets import (
    ORTHOGONAL,
    is_capital,
    property_of,
    randomness_of,
)
from .tokens import (
    FOR_ALL,
    RELATIONS,
    Tokens,
    closing,
    depths,
    is_name,
    joined,
    split,
)
from .typed import two_readings


@dataclass
class Clause:
    """One thing that a hypothesis says of one subject."""

    line: Tokens
    ranges: list[Tokens] = field(default_factory=list)

    def indexes_with(self, span: Tokens) -> bool:
        """Whether a letter that the range binds stands in a subscript, or above anything but a space."""
        line = self.line
        marks = (at for at, token in enumerate(line) if token in ("_", "^"))
        own = (at for at in marks if line[at] == "_" or not line[at - 1].startswith(r"\mathbb"))
        return any(letter in line[at : closing(line, at + 1)] for at in own for letter in letters_of(span))

    def has_power_of(self, span: Tokens) -> bool:
        """Whether the range's letter stands only as an exponent, or as what may be one."""
        text = " ".join(self.line)
        is_member = any(
            re.search(rf"(?:_ {{|\^ {{ \()[^{{}}]*{re.escape(x)}", text) for x in letters_of(span)
        )
        return not is_member and r"\in" not in self.line


def named_witness(written: Tokens, statement: list[Tokens]) -> Tokens:
    """A real value that is given to exist is a symbol like any other, if its letter is its own."""
    line = with_existence(written)
    if line[:1] != [EXISTS] or SPACE not in (declared := declarations(line[3:-1], [], is_real=False)):
        return line
    others = {token for each in statement if each is not written for token in each}
    for letter in (declared[at - 2] for at, token in enumerate(declared) if token == SPACE):
        if letter in others:
            raise two_readings(f"the {letter} that exists may or may not be the other {letter}. Rename it")
        if r"\sim" in others or any(map(randomness_of, others)):
            raise two_readings(f"the {letter} that exists may be a constant, or random. Declare it instead")
    first, *facts = (part for part in split(line[3:-1], SUCH_THAT) if part)
    return [token for part in ([first] if has_verb(first) else []) + facts for token in (*part, ",")][:-1]


def refuse_two_independences(lines: list[Tokens]) -> None:
    words = [
        word for line in lines for token in line if r"\sim" not in line and (word := randomness_of(token))
    ]
    if words.count("independent") > 1 or words.count("iid") > 1:
        raise two_readings(
            "independence may hold within each list, or of all. Name all the symbols in one line"
        )


def _subjects(items: list[Tokens]) -> Iterator[Tokens]:
    """In "A, B ⪰ 0" each name gets the relation. Vectors that are orthogonal are so to each other."""
    names: list[Tokens] = []
    for item in items:
        if not has_verb(item):
            if not any(map(is_name, item)):
                raise _no_relation(item)
            names.append(item)
            continue
        if item[0] == EXISTS:
            yield item
            continue
        subject = split(item, VERBS)[0]
        subject = subject[:-1] if subject == item else subject
        names, rest = [*names, subject], item[len(subject) :]
        if property_of(rest[0]) == ORTHOGONAL and not any(name and is_capital(name[0]) for name in names):
            if len(names) == 1:
                raise two_readings(
                    "a vector is orthogonal to others, and a matrix by itself. Write the equation"
                )
            yield from ([*a, "^", "{", r"\top", "}", *b, "=", "0"] for a, b in combinations(names, 2))
        else:
            yield from (name + rest for name in names)
        names = []
    if names:
        raise _no_relation(names[0])


def _no_relation(item: Tokens) -> Unreadable:
    return Unreadable(
        f"the hypothesis “{joined(item)[:80]}” states no relation. "
        r"Words go into \text, as in A, B \text{ are symmetric}"
    )


def clauses_of(lines: list[Tokens], claimed: set[str]) -> list[Clause]:
    """A range quantifies the clauses of its line; on a line by itself, all that have none of their own."""
    found: list[Clause] = []
    alone: list[Tokens] = []
    for line in lines:
        body, *quantifiers = map(trimmed, split(_with_range_last(line), FOR_ALL))
        items, ranges = without_ranges(items_of(body))
        own = [Clause(each) for each in _subjects(items)]
        _refuse_partial_definitions(own)
        for span in quantifiers:
            if not (covered := [each for each in own if set(letters_of(span)) & set(each.line)]):
                raise Unreadable(f"“for all {joined(span)[:40]}” follows no hypothesis that has that symbol")
            for each in covered:
                each.ranges.append(span)
            _refuse_side_conditions(covered, span)
        for span in ranges:
            covered = [each for each in own if each.indexes_with(span)]
            is_claimed = bool(claimed & set(letters_of(span)))
            if not covered and not is_claimed:
                alone.append(span)
            elif is_claimed:
                own += _memberships(span)
            elif "=" not in span and any(each.has_power_of(span) for each in covered):
                raise _one_or_every(span)
            for each in covered if "=" in span or not is_claimed else ():
                each.ranges.append(span)
        found += own
    for span in alone:
        if any(set(letters_of(span)) & set(letters_of(other)) for other in alone if other != span):
            raise two_readings(f"{letters_of(span)[0]} has two ranges. Put each after its hypothesis")
        open_ = (
            each for each in found if not any(set(letters_of(span)) & set(other) for other in each.ranges)
        )
        covered = [each for each in open_ if each.indexes_with(span)]
        is_usual = set(letters_of(span)) <= {"i", "j"} and not any(x.has_power_of(span) for x in covered)
        if covered and r"\in" in span and not is_usual:
            raise _one_or_every(span)
        for each in covered:
            each.ranges.append(span)
        found += [] if covered else _memberships(span)
    return found


def _one_or_every(span: Tokens) -> Unreadable:
    return two_readings(
        rf"{letters_of(span)[0]} may be one index or every one. Write \forall, or bound it with \le"
    )


def _refuse_side_conditions(clauses: list[Clause], span: Tokens) -> None:
    """The i ≤ j of “A_ij = 0, i ≤ j for all i, j”."""
    if any(each.indexes_with(span) for each in clauses):
        for each in (each for each in clauses if not each.indexes_with(span) and "(" not in each.line):
            raise two_readings(
                f"“{joined(each.line)[:40]}” holds for all indices, or picks some. Put it into the range"
            )


def _with_range_last(line: Tokens) -> Tokens:
    """`∀ t ∈ [T]: …` as `… ∀ t ∈ [T]`."""
    ends = [at for at, depth in enumerate(depths(line)) if not depth and line[at] in (":", ",")]
    end = next((at for at in ends if has_verb(line[1:at])), None)
    if not line or line[0] not in FOR_ALL or end is None or len(split(line, FOR_ALL)) > 2:
        return line
    return [*trimmed(line[end + 1 :]), *line[:end]] if line[end] == ":" or end == ends[-1] else line


def _memberships(span: Tokens) -> list[Clause]:
    if RANGE not in span:
        return [Clause(span)]
    return [Clause([letter, r"\in", *span[span.index(RANGE) :]]) for letter in letters_of(span)]


def _refuse_partial_definitions(line: list[Clause]) -> None:
    for clause in line:
        parameters = (
            set(match[3].split()[::2])
            if (match := DEFINITION.match(" ".join(clause.line))) and match[3]
            else set()
        )
        for other in (each for each in line if parameters & set(each.line)):
            is_relation = len(split(other.line, RELATIONS)) > 1 and not DEFINITION.match(" ".join(other.line))
            is_condition = is_relation or (
                len(split(other.line, (r"\in",))) > 1 and not is_unlimited(other.line)
            )
            if is_condition:
                shared = parameters & set(other.line)
                raise two_readings(
                    f"“{joined(other.line)}” limits the definition of {clause.line[0]}, which the language "
                    f"cannot say, or is about the symbol {min(shared)}. Give it as a hypothesis of its own"
                )
