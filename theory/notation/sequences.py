"""Read sequences, and families of matrices: their declarations and their members."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..operators import Member, WidthAt
from ..terms import (
    INDEX,
    ONE,
    WIDTHS,
    Family,
    Size,
    Symbol,
    Term,
    Unreadable,
    integer,
    number,
    substitute,
    walk,
)
from . import folds
from .clauses import Clauses, Declared
from .ellipses import RANGE
from .indices import bound_by, is_big
from .inference import Extent
from .syntax import (
    Node,
    letters_in,
    lone_letter,
    only_factor,
    parse,
    scripts_of,
    spelled,
    subscript_of,
    without_subscript,
)
from .tokens import is_name
from .typed import two_readings
from .usage import Usage, convention, full_name, is_label, refuse_labels

if TYPE_CHECKING:
    from .reader import Reader

_KINDS = ("scalar", "vector", "matrix")  # by the number of sizes


def declare(reader: "Reader", declared: Declared) -> bool:
    """False if it is no sequence. Scalars and vectors from 1 to a size are the parts of one matrix."""
    factor = only_factor(declared.subject)
    if (
        not factor
        or len(declared.ranges) != 1
        or len(scripts := scripts_of(factor)) != 1
        or not scripts[0][1]
    ):
        return False
    (mark, index), letters = scripts[0], bound_by(declared.ranges[0])
    if [lone_letter(_unbracketed(index))] != letters:
        return False
    first, last = _numbering(reader, declared.ranges[0])
    has_widths = any(set(letters_in(size)) & reader.names.usage.widths for size in declared.sizes)
    if (
        mark == "_"
        and not has_widths
        and first == 1
        and (last or not folds.is_endless(declared.ranges[0]))
        and len(declared.sizes) < 2
    ):
        return False
    with reader.binding(integer(letters[0])):
        sizes = [reader.size(size).replace({letters[0]: Size.of(INDEX)}) for size in declared.sizes]
    for width in (width for size in sizes for width in size.widths):
        if width.place.names == {INDEX} and width.place.value({INDEX: first}) < 0:
            raise Unreadable(
                f"the widths are numbered from 0, and the first {factor.parts[0].text} needs one before"
            )
    rows, columns, *_ = *sizes, ONE, ONE
    _declare(reader, factor.parts[0].text, mark, Family(first, last, (rows, columns)))
    return True


def refuse_loose_widths(reader: "Reader", found: Clauses) -> None:
    """A size such as d_i would be one size for all i, unless its declaration has the range of i."""
    usage, subjects = reader.names.usage, {spelled(each.subject) for each in found.shapes}
    used = [node for tree in found.trees() for node in tree.walk() if node.kind == "factor"]
    for declared in found.shapes:
        if not (subject := only_factor(declared.subject)):
            continue
        own = set(letters_in(below)) if (below := subscript_of(subject)) else set()
        others = (x for x in used if x.parts[0] == subject.parts[0] and subscript_of(x) not in (None, below))
        has_others = any(full_name(x)[0] not in subjects for x in others)
        for size in (x for each in declared.sizes for x in each.walk() if x.kind == "factor"):
            if size.parts[0].text in usage.widths or not (index := subscript_of(size)):
                continue
            letters, is_shifted = set(letters_in(index)), any(x.kind == "sign" for x in index.walk())
            is_stray = below is not None and is_shifted and not letters & own
            is_running = below is not None and letters & usage.bound
            if is_running or (letters and is_stray) or (letters & own and has_others):
                raise two_readings(
                    f"{spelled(size)} is one size, or varies with its index. Give the range, as in "
                    r"W_j \in \mathbb{R}^{d_j \times d_{j-1}} \quad \forall j \in [N]"
                )


def single_members(usage: Usage, found: Clauses) -> list[Declared]:
    """The declarations such as x_0 ∈ ℝⁿ, of a letter that has an index which runs."""
    running = {
        *usage.indexed,
        *(x for each in found.shapes if each.ranges for x in letters_in(each.subject)[:1]),
    }
    for factor in (node for tree in found.trees() for node in tree.walk() if node.kind == "factor"):
        if (above := dict(scripts_of(factor)).get("^")) and usage.bound & set(letters_in(above)):
            running.add(factor.parts[0].text)
    subjects = ((each, only_factor(each.subject)) for each in found.shapes if not each.ranges)
    return [each for each, x in subjects if x and scripts_of(x) and x.parts[0].text in running]


def refuse_whole_members(reader: "Reader", found: Clauses) -> None:
    for factor in filter(None, (only_factor(node) for node, _ in found.integers)):
        if (family := family_named(reader, factor.parts[0].text)) and read_member(reader, family, factor):
            raise Unreadable(
                f"the members of a sequence are real, so {spelled(factor)} cannot be declared whole"
            )


def declare_member(reader: "Reader", declared: Declared) -> bool:
    """False if it is in no family. Else it must have the shape that its family gives it."""
    factor = only_factor(declared.subject)
    family = family_named(reader, factor.parts[0].text) if factor else None
    if not (factor and family and (member := read_member(reader, family, factor))):
        return False
    sizes = *map(reader.size, declared.sizes), ONE, ONE
    if not all(map(reader.names.unknowns.same, member.shape, sizes)):
        raise Unreadable(
            f"{spelled(factor)} is declared in two ways, alone and in its family. "
            "Write an equation for the size, such as d_N = 1"
        )
    return True


def declare_unsaid(reader: "Reader", found: Clauses) -> None:
    """A letter whose index runs on for ever in a hypothesis is a sequence, of what that letter usually is."""
    names, new = reader.names, reader.names.unknowns.new
    firsts: dict[tuple[str, str], int] = {}
    taken = {*names.declared, *reader.definitions, *names.usage.widths}
    members = [(x, each) for each in single_members(names.usage, found) if (x := only_factor(each.subject))]
    stated = {x.parts[0].text: _KINDS[len(each.sizes)] for x, each in members}
    raised = {x.parts[0].text for x, each in members if each.sizes and spelled(x).endswith("^{0}")}
    for relation in found.relations:
        for span in filter(folds.is_endless, relation.ranges):
            for factor in (
                node
                for node in relation.chain.walk()
                if node.kind == "factor" and node.parts[0].kind == "name"
            ):
                for mark, index in scripts_of(factor):
                    is_index = (
                        index
                        and (mark == "_" or is_label(spelled(index)) or factor.parts[0].text in raised)
                        and set(bound_by(span)) & set(letters_in(index))
                    )
                    if is_index and factor.parts[0].text not in taken:
                        starts_early = "-" in spelled(index or factor) or _numbering(reader, span)[0] < 1
                        key = factor.parts[0].text, mark
                        firsts[key] = min(firsts.get(key, 1), 0 if starts_early else 1)
    for base, first in _past_a_vector(reader, found):
        if any(letters_in(law.subject)[:1] == [base] for law in found.laws):
            raise Unreadable(f"the {base}_i have a law, so their indices must run from 1 to one size")
        firsts[base, "_"] = min(firsts.get((base, "_"), 1), first)
    for base, mark in firsts:
        kind = stated.get(base) or names.departures.get(base) or convention(base)
        shape = ONE if kind == "scalar" else new(), new() if kind == "matrix" else ONE
        _declare(reader, base, mark, Family(min(firsts.values()), None, shape))
        names.bases[base] = base


def _past_a_vector(reader: "Reader", found: Clauses) -> Iterator[tuple[str, int]]:
    """The letters with an index that no vector has, 0 or one past the last. Each comes with its first."""
    usage, factors = (
        reader.names.usage,
        [x for tree in found.trees() for x in tree.walk() if x.kind == "factor"],
    )
    taken = {*reader.names.declared, *reader.definitions, *usage.bare, *usage.widths}
    limits: dict[str, list[tuple[str, str]]] = {}
    for letter, start, end in _limits(factors, found):
        limits.setdefault(letter, []).append((start, end))
    for base in (base for base in usage.indexed if base not in taken):
        own = {spelled(below) for x in factors if x.parts[0].text == base and (below := subscript_of(x))}
        if "0" in own and usage.indexed[base] == 1:
            yield base, 0
        for t, ends in limits.items():
            firsts = {first for first, _ in ends}
            if (t in own and firsts == {"0"}) or (f"{t}-1" in own and firsts == {"1"}):
                yield base, 0
            elif {t, f"{t}+1"} <= own and all(is_name(last) and last.isalpha() for _, last in ends):
                yield base, 1


def _limits(factors: list[Node], found: Clauses) -> Iterator[tuple[str, str, str]]:
    """Each index with the first and the last value of a range, as they are written."""
    for factor in filter(is_big, factors):
        below, above = subscript_of(factor), dict(scripts_of(factor)).get("^")
        if below and above and (start := re.fullmatch(r"(\\?[a-z]+) ?= ?(\d+)", spelled(below))):
            yield start[1], start[2], spelled(above)
    for span in found.ranges():
        for pair in (part for part in span.walk() if part.text == RANGE):
            yield from ((letter, spelled(pair.parts[0]), spelled(pair.parts[1])) for letter in bound_by(span))


def unsaid_ranges(reader: "Reader", found: Clauses, links: list[Term], claimed: set[Symbol]) -> list[Node]:
    """Beside a sum over t, `r_t ≥ 0` is said of every member, unless the sum leaves out the first."""
    starts = _least_places(reader, links)
    factors = [x for tree in found.conclusions for x in tree.walk() if x.kind == "factor"]
    summed = {x for each in factors if is_big(each) and (low := subscript_of(each)) for x in bound_by(low)}
    from_zero = {letter for letter, start, _ in _limits(factors, found) if start == "0"}
    running = {index: first for index, first in starts.items() if index.name in summed}
    for index, first in running.items():
        if index in claimed or not (first or index.name in from_zero):
            raise two_readings(
                f"a hypothesis is of one {index}, or of all from 0 or from 1. "
                rf"Give its range, as \forall {index} \ge 1"
            )
    return [parse([index.name, r"\ge", str(first)]) for index, first in running.items()]


def _least_places(reader: "Reader", links: list[Term]) -> dict[Symbol, int]:
    """For each undeclared free index of an endless sequence, the first value at which its members exist."""
    free = {symbol for link in links for symbol in link.free if symbol.name not in reader.names.declared}
    starts: dict[Symbol, int] = {}
    for member in (part for part in walk(*links) if isinstance(part, Member)):
        family, place = member.args[0].sort, member.args[1]
        for index in (each for each in place.free & free if not reader.ranges.get(each)):
            shift = substitute(place, {index: number(0)}).as_size()
            if isinstance(family, Family) and shift is not None and not shift.names:
                starts[index] = max(family.first - min(shift.value({}), 0), starts.get(index, 0))
    return starts


def _declare(reader: "Reader", base: str, mark: str, family: Family) -> None:
    reader.names.declare(base, family)
    if mark == "^":
        reader.names.raised.add(base)


def _numbering(reader: "Reader", span: Node) -> tuple[int, Size | None]:
    first, last = folds.limits_of(reader, span)
    start, size = first.constant() if first else 1, last.as_size() if last else None
    if start is None or (last and size is None):
        raise Unreadable("a family is numbered from a number on, and perhaps up to a size")
    return int(start), size


def _unbracketed(index: Node | None) -> Node:
    assert index is not None
    factor = only_factor(index)
    return factor.parts[0].parts[0] if factor and is_label(spelled(index)) else index


def read_width(reader: "Reader", factor: Node) -> Term:
    letter, below = factor.parts[0].text, subscript_of(factor)
    if below is None or letter in reader.names.declared:
        raise Unreadable(f"{letter} stands for widths that vary, and so needs its index. Rename one of them")
    widths = reader.names.symbols.setdefault(letter, Symbol(letter, WIDTHS))
    return reader.scripted(
        reader.make(WidthAt, widths, reader.index(below)), without_subscript(scripts_of(factor))
    )


def family_named(reader: "Reader", letter: str) -> Symbol | None:
    """One that is bound, or else one that is declared."""
    is_declared = letter in reader.names.declared and letter not in {*reader.hidden, *reader.definitions}
    symbol = reader.scope.get(letter) or (reader.names.symbols[letter] if is_declared else None)
    return symbol if symbol and isinstance(symbol.sort, Family) else None


def read_member(reader: "Reader", family: Symbol, factor: Node) -> Term | None:
    """None if the letter has no index, as x^* beside x_t has none."""
    base, scripts = factor.parts[0].text, scripts_of(factor)
    mark = "^" if base in reader.names.raised else "_"
    index = dict(scripts).get(mark)
    if index is None or any(part.kind == "word" for part in index.walk()):
        return None
    assert isinstance(family.sort, Family)
    if mark == "^" and not is_label(spelled(index)) and base in reader.names.usage.labelled:
        raise two_readings(f"{base}^{{{spelled(index)}}} is a member or a power. Put an index in brackets")
    if len(index.parts) > 1:
        raise Unreadable(f"{base} takes one index. Write an entry as ({base}_t)_i")
    refuse_labels(spelled(factor).partition("^")[0], [script for script in scripts if script[0] != mark])
    node = _unbracketed(index) if mark == "^" else index
    place = (
        reader.placed(node, Extent(family.sort.last), family.sort.first)
        if family.sort.last
        else reader.index(node)
    )
    reader.indexing |= place.free
    if not family.sort.last:
        reader.endless |= dict.fromkeys(place.free, family.sort.first)
    return reader.scripted(
        reader.make(Member, family, place), [script for script in scripts if script[0] != mark]
    )
