"""Read sums, products, extremes and “for all”, each with its range and as far as it reaches."""

from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import TYPE_CHECKING

from ..operators import (
    Add,
    All,
    Fold,
    Largest,
    Layers,
    Least,
    Max,
    Min,
    Mul,
    Onward,
    Prod,
    Sum,
)
from ..terms import Lambda, Operator, Term, Unreadable, integer, number, substitute
from . import index_sets, optima
from .ellipses import RANGE
from .indices import bound_by, free_letters, is_big, is_optimum
from .spans import Limit, Span, spans_of
from .syntax import Node, atom_ahead, letters_in, lone_letter, scripts_of, spelled, subscript_of
from .typed import two_readings
from .usage import INDICES

if TYPE_CHECKING:
    from .reader import Reader

_FOLDS: dict[str, type[Fold]] = {r"\sum": Sum, r"\prod": Prod}
_FOLDS |= {r"\max": Largest, r"\sup": Largest, r"\min": Least, r"\inf": Least}


def read_fold(reader: "Reader", factor: Node, parts: list[Node]) -> Term:
    word, scripts = factor.parts[0].text, dict(scripts_of(factor))
    if is_optimum(factor) or word not in _FOLDS:
        return optima.read_optimum(reader, factor, parts)
    op, below = _FOLDS[word], scripts["_"] or factor
    if scripts.keys() - {"^", "_"}:
        raise Unreadable(f"{word} takes only its limits")

    def bodies(letters: set[str]) -> list[Term]:
        return [reader.product(parts if op is Sum else reach(word, letters, parts))]

    if len(scripts) == 1 and op is Sum and any(part.text == r"\subseteq" for part in below.parts[0].parts):
        return index_sets.over_subsets(reader, below, parts)
    if len(scripts) == 1 and index_sets.is_over_set(reader, below):
        return index_sets.over_set(reader, op, below, bodies)[0]
    if (
        op is Prod
        and [part.text for part in below.parts[0].parts[1::2]] == ["=", r"\downarrow"]
        and len(scripts) == len(below.parts) == 1
    ):
        index, _, last, _, first = below.parts[0].parts
        op, spans = Layers, [Span(lone_letter(index) or "", [(first, 0)], [(last, 0)])]
    else:
        spans = _spans(reader, below.parts, scripts.get("^"))
    return _nested(reader, op, spans, lambda: bodies({span.letter for span in spans}))[0]


def for_all(reader: "Reader", ranges: Sequence[Node], read: Callable[[], list[Term]]) -> list[Term]:
    for span in ranges:
        others = partial(for_all, reader, [each for each in ranges if each is not span], read)
        if span.kind == "every":
            return optima.for_every(reader, span.parts[0], others)
        if index_sets.is_over_set(reader, span):
            return index_sets.over_set(reader, All, span, lambda letters, others=others: others())  # type: ignore[misc]
    spans = [span for each in ranges for span in _spans(reader, each.parts, None, quantifies=True)]
    for letter in (each.letter for each in spans):
        if letter not in {*INDICES, "t", *reader.names.usage.lowered} - set("uvwxyz"):
            raise Unreadable(rf"give the set of {letter}, as in \forall {letter} \in \mathbb{{R}}^n")
    usage = reader.names.usage
    is_listed = any(part.text == RANGE for each in ranges for part in each.walk())
    if not is_listed and "t" in {each.letter for each in spans} - usage.lowered - usage.exponents:
        raise two_readings(r"t runs over whole or over real numbers. Write t \in [T], or t \in [0, T]")
    return _nested(reader, All, spans, read)


def is_endless(span: Node) -> bool:
    """Whether it is t ≥ 0, or the like."""
    last = span.parts[-1]
    return (
        span.kind == "list"
        and len(last.parts) == 3
        and last.parts[1].text in (r"\ge", ">")
        and spelled(last.parts[2]).isdigit()
    )


def limits_of(reader: "Reader", written: Node) -> tuple[Term | None, Term | None]:
    span, *_ = _spans(reader, written.parts, None, quantifies=True)
    if span.excluded:
        raise Unreadable("a family leaves out no index")
    return _tightest(reader, Max, span.lower), _tightest(reader, Min, span.upper)


def surely_bound(reader: "Reader", below: Node) -> list[str]:
    """The first index, and not the j of i < j."""
    first = below.parts[0]
    is_pair = len(first.parts) == 3 and first.kind == "chain"
    return (
        bound_by(below)[:1]
        if is_pair and len(below.parts) == 1
        else [x for x in bound_by(below) if x in "ijkl"]
    )


def _spans(
    reader: "Reader", items: Sequence[Node], above: Node | None, *, quantifies: bool = False
) -> list[Span]:
    def is_new(letter: str) -> bool:
        is_taken = letter in reader.scope or letter in reader.names.declared
        if quantifies:
            return letter in ("i", "j") and not is_taken
        is_index = letter in ("i", "j") or (letter in ("k", "l") and letter in reader.names.usage.lowered)
        return is_index and not is_taken and letter not in reader.names.usage.free | reader.free

    return spans_of(items, above, is_new, quantifies=quantifies)


def reach(word: str, letters: set[str], parts: list[Node]) -> list[Node]:
    """Takes from `parts` the factors that a product or an extreme is of."""
    end = len(parts)
    for at, part in enumerate(parts):
        is_apart = (
            at and is_big(part) and not letters & set(free_letters(Node("product", "", tuple(parts[at:]))))
        )
        if is_apart or part.text in (r"\otimes", r"\odot"):
            end = at - 1 if parts[at - 1].kind == "times" and is_apart else at
            break
    used = [at for at, part in enumerate(parts[:end]) if letters & set(letters_in(part))]
    after = [part for part in parts[used[-1] + 1 : end] if part.kind == "factor"] if used else []
    if (
        after
        and atom_ahead(after).text == "("
        and parts[used[-1] + 1] is after[0]
        and subscript_of(parts[used[-1]])
    ):
        after = after[1:]  # it may be the argument of σ_i, and that letter has no other reading with it
        used.append(used[-1] + 1)
    if after:
        are_sizes = all(
            part.parts[0].text in (r"\lVert", r"\lvert") or part.parts[0].kind == "number" for part in after
        )
        if word == r"\prod" or not are_sizes:
            raise two_readings(f"{word} may or may not reach over “{spelled(after[0])[:40]}”. Use brackets")
        end = used[-1] + 1
    taken = parts[:end]
    del parts[:end]
    return taken


def _nested(
    reader: "Reader", op: type[Fold], spans: list[Span], read: Callable[[], list[Term]]
) -> list[Term]:
    if not spans:
        return read()
    span, index = spans[0], integer(spans[0].letter)
    first = _tightest(reader, Max, span.lower) or number(1)
    last = _tightest(reader, Min, span.upper)
    excluded = list(map(reader.index, span.excluded))
    if last and last.constant() in (0, 1) and first.free and op is not Layers:
        raise two_readings(
            f"an index from {spelled(span.lower[0][0])} to {last} falls, or takes no value. Let it rise"
        )
    outer = dict(reader.spans)
    reader.endless.pop(index, None)
    with reader.binding(index):
        reader.spans[index] = first, last
        bodies = _nested(reader, op, spans[1:], read)
        if last and reader.ranges.get(index):
            reader.limits += [(last, size) for size in reader.ranges[index]]
        elif last:
            reader.names.counts |= {free.name for free in last.free}
        if not last and op in (Largest, Least) and not reader.ranges.get(index):
            raise Unreadable(
                rf"{span.letter} indexes nothing. Give its range, or its space, "
                rf"as in {span.letter} \in \mathbb{{R}}"
            )
        if index in reader.endless and not reader.ranges.get(index):
            first = first if span.lower else number(reader.endless[index])
            if op is All and not last and not excluded:
                return [reader.make(Onward, first, Lambda(index, body)) for body in bodies]
        if not span.lower and reader.ranges.get(index):
            first = number(reader.starts.get(index, 1))
        pieces = [(first, last or reader.last_value(index))]
    if excluded:
        if len(excluded) > 1 or op in (Largest, Least):
            raise Unreadable("only a sum, a product or a “for all” can leave out a value, and only one")
        is_inside = outer.get(excluded[0]) == (first, last) or (not last and not span.lower)
        pieces = _without(reader, *pieces[0], excluded[0], is_inside)
    if reader.names.usage.widths:  # a product must see how the shape of its factors varies
        bodies = [substitute(body, {}, reader.names.unknowns.solved) for body in bodies]
    folds = [[reader.make(op, low, high, Lambda(index, body)) for low, high in pieces] for body in bodies]
    if op is All:
        return [each for parts in folds for each in parts]
    return [reduce(lambda a, b: reader.make(Add if op is Sum else Mul, a, b), parts) for parts in folds]


def _tightest(reader: "Reader", op: type[Operator], limits: list[Limit]) -> Term | None:
    """A limit that follows from another, as n does from i < j ≤ n, is left out."""
    terms = [(reader.index(node), step) for node, step in limits]
    side = 0 if op is Max else 1
    implied = {reader.spans[term][side] for term, _ in terms if term in reader.spans}
    kept = [term + step if step else term for term, step in terms if step or term not in implied]
    if not kept:
        return None
    return kept[0] if len(set(kept)) == 1 else reader.make(op, *kept)


def _without(
    reader: "Reader", first: Term, last: Term, excluded: Term, is_inside: bool
) -> list[tuple[Term, Term]]:
    before, after = excluded - 1, excluded + 1
    if not is_inside:
        before, after = reader.make(Min, last, before), reader.make(Max, first, after)
    return [(first, before), (after, last)]


def runs_over(reader: "Reader", index: Term, written: Node) -> bool:
    """Whether an index is bound, with just the limits that are written."""
    span, *more = _spans(reader, written.parts, None, quantifies=True)
    limits = _tightest(reader, Max, span.lower) or number(1), _tightest(reader, Min, span.upper)
    return (
        not more and not span.excluded and (limits == (number(1), None) or reader.spans.get(index) == limits)
    )


def cover(reader: "Reader", whole: Term, axes: dict[str, int], ranges: Sequence[Node]) -> bool:
    """Whether the ranges leave out no place of a symbol. `axes` has the axis along which each letter runs."""
    for span in (span for each in ranges for span in _spans(reader, each.parts, None, quantifies=True)):
        first, last = _tightest(reader, Max, span.lower), _tightest(reader, Min, span.upper)
        if span.letter not in axes or span.excluded or first not in (None, number(1)):
            return False
        size = last.as_size() if last else whole.shape[axes[span.letter]]
        if (
            size is None
            or size.names & axes.keys()
            or not reader.names.unknowns.same(size, whole.shape[axes[span.letter]])
        ):
            return False
    return True
