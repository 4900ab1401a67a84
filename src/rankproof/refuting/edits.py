"""The small edits of a formula, as changes to its text. Nothing here reads the formula or tests an edit."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count, pairwise

from .factor_slips import FactorSlips
from .slips import Change, Role, Site, Slip
from .spans import OPPOSITES, Factor, Span, Sum, chains_in
from .sum_slips import SumSlips
from .vocabulary import BIG, TRANSPOSED, ShapeOf, Vocabulary, is_label

KINDS = (
    "sign",
    "transpose",
    "power",
    "inverse",
    "coefficient",
    "factor",
    "term",
    "function",
    "index",
    "offset",
    "symbol",
    "order",
    "brackets",
    "operation",
    "direction",
)
_FIRST_SIDE = 0.55  # a slip is less likely in what a chain starts from
_DIRECTION = 0.9
_NESTED = 0.9  # for each level of brackets
# What is left of an edit's prior where it is made to two like parts, to more of them, and to two unlike parts
_TWINS, _SEVERAL, _ALIKE = 0.4, 0.25, 0.12
_CARRIED = 0.8  # and where it is made once to each side from there to the end
_MAX_PAIRED = 16  # places, the likeliest first
_MOVABLE = ("sign", "transpose", "power", "inverse")


@dataclass(frozen=True)
class Edit:
    kind: str  # one of KINDS
    how: str  # what is done, such as "drop"
    prior: float  # a rough chance that it is the one, relative to a wrong sign's
    changes: tuple[Change, ...]  # from left to right. Each is a span of the formula, with its new text.
    sides: frozenset[int]  # the sides that it changes, counted from 0. A direction changes none.

    def applied(self, formula: str) -> str:
        return changed(formula, self.changes)


def in_words(changes: Sequence[Change], formula: str, quote: str = "$") -> str:
    """A sentence that shows each change in the least piece that stands only once in the formula."""
    pieces = [piece for chain in chains_in(formula) for piece in _pieces(chain, formula)]
    pieces.append(Span(0, len(formula)))
    chosen = [_around(change, pieces, formula) for change in changes]
    said = {}
    for piece in chosen:
        if not any(other is not piece and other.holds(piece.start, piece.end) for other in chosen):
            inside = [change for change in changes if piece.holds(*change[:2])]
            new = changed(piece.of(formula), inside, piece.start).strip()
            said[piece.start] = f"{quote}{new}{quote} for {quote}{piece.of(formula)}{quote}"
    return f"Write {', and '.join(said.values())}."


def _around(change: Change, pieces: list[Span], formula: str) -> Span:
    """The least piece that has a letter, and that the change leaves something of."""
    holding = sorted(
        (each for each in pieces if each.holds(*change[:2])), key=lambda each: each.end - each.start
    )
    for piece in holding:
        if (
            re.search(r"[^\d\s+-]", piece.of(formula))
            and changed(piece.of(formula), [change], piece.start).strip()
        ):
            return piece
    return holding[-1]


def _pieces(chain: list[Sum], formula: str) -> Iterator[Span]:
    for side in chain:
        sums = [side, *(inner for factor in side.walk() for inner in factor.sums)]
        parts: list[Span] = [part for each in sums for part in (*each.summands, each)]
        yield from (part for part in parts if formula.count(part.of(formula)) == 1)
        yield side
    yield from (side.after for side in chain[1:] if side.after)


def changed(text: str, changes: Iterable[Change], offset: int = 0) -> str:
    """`offset` is where the text starts in the formula."""
    result, position = "", 0
    for start, end, new in changes:
        result = _followed(_followed(result, text[position : start - offset]), new)
        position = end - offset
    return _followed(result, text[position:])


def _followed(text: str, rest: str) -> str:
    runs_on = rest[:1].isalpha() and text[-1:].isalpha() and re.search(r"\\[A-Za-z]+$", text[-20:])
    return f"{text} {rest}" if runs_on else text + rest


def edits(
    formula: str,
    given: Sequence[str] = (),
    *,
    kinds: Collection[str] = KINDS,
    sides: Collection[int] | None = None,
    least: float = 0.0,
    shape_of: ShapeOf | None = None,
) -> list[Edit]:
    r"""Each slip that the formula may have, once or at several places, undone. The likeliest come first.

    Args:
        given: LaTeX whose symbols may be put in. It is not edited.
        sides: Those that may change, counted from 0 through all chains. A repeated edit may go beyond them.
        least: The least prior.
        shape_of: Tells the shape of a piece of the formula, which spares edits that cannot fit.

    >>> formula = r"(AB)^{T} = A^{T} B^{T}"
    >>> edits(formula, kinds=["order"])[0].applied(formula)
    '(AB)^{T} = B^{T} A^{T}'
    """
    chains = chains_in(formula)
    every = _singles(formula, chains, Vocabulary(formula, given, shape_of))
    found = [each for each in every if each.slip.kind in kinds and each.prior >= least]
    found.sort(key=lambda each: -each.prior)
    repeated = _repeated([each for each in found if each.prior * _CARRIED >= least])
    result: dict[tuple[Change, ...], Edit] = {}
    for group, share in (*(([each], 1.0) for each in found), *repeated):
        is_wanted = sides is None or any(each.side in sides for each in group)
        if is_wanted and (edit := _edit(group, share, sum(map(len, chains)))) and edit.prior >= least:
            result.setdefault(edit.changes, edit)
    return sorted(result.values(), key=lambda edit: -edit.prior)


@dataclass(frozen=True)
class _Found:
    slip: Slip
    prior: float  # with its place counted
    side: int


def _singles(formula: str, chains: list[list[Sum]], words: Vocabulary) -> Iterator[_Found]:
    positions = count()
    for chain in chains:
        signs = [side.after for side in chain[1:] if side.after]
        texts = [sign.of(formula) for sign in signs]
        for k, side in enumerate(chain):
            position, text = next(positions), texts[max(k - 1, 0)]
            if k and text in OPPOSITES and texts.count(text) == 1:  # or else the chain would bound nothing
                turned = Change(signs[k - 1].start, signs[k - 1].end, OPPOSITES[text])
                yield _Found(Slip("direction", "turn", "", _DIRECTION, turned), _DIRECTION, position)
            whole = Site(formula, words, side, "side", is_bound=text in OPPOSITES)
            for site, weight in _sites(whole, 1.0 if k else _FIRST_SIDE):
                for slip in (*SumSlips(**vars(site)).slips(), *FactorSlips(**vars(site)).slips()):
                    yield _Found(_braced(slip, site), slip.prior * weight, position)


def _edit(group: Sequence[_Found], share: float, sides: int) -> Edit | None:
    slip, places = group[0].slip, {each.side for each in group}
    changes = tuple(sorted(each.slip.change for each in group))
    if any(b.start < a.end or b.start == a.start for a, b in pairwise(changes)):
        return None
    if slip.kind in ("factor", "symbol") and places > {0}:
        return None  # done to the first side and to others, it gives another formula altogether
    is_carried = len(group) == len(places) > 1 and places == set(range(max(min(places), 1), sides))
    prior = (_CARRIED if is_carried else share) * min(each.prior for each in group)
    return Edit(slip.kind, slip.how, prior, changes, frozenset(() if slip.kind == "direction" else places))


def _sites(site: Site, weight: float) -> Iterator[tuple[Site, float]]:
    yield site, weight
    for factor in site.sum.factors if site.role != "index" else ():
        for inner, role in _inside(factor, site):
            yield from _sites(replace(site, sum=inner, role=role, owner=factor), weight * _NESTED)


def _inside(factor: Factor, site: Site) -> Iterator[tuple[Sum, Role]]:
    for inner in factor.sums:
        is_bracketed = factor.kind in ("brackets", "bars")
        yield inner, "exponent" if site.role == "exponent" else "brackets" if is_bracketed else "argument"
    is_big = site.text(factor.atom) in BIG
    for script in factor.scripts:
        text = site.text(script.inner)
        if script.mark == "_" or is_big:
            binds = is_big and script.mark == "_"
            yield from ((inner, "index") for inner in script.sums[1 if binds else 0 :])
        elif is_label(text):
            yield from ((inner, "index") for each in script.sums for inner in each.factors[0].sums)
        elif not TRANSPOSED.fullmatch(text) and text.replace(" ", "") != "-1":
            yield from ((inner, "exponent") for inner in script.sums)


def _braced(slip: Slip, site: Site) -> Slip:
    """An argument that had no braces gets them when it grows."""
    if not site.sum.bare:
        return slip
    text = changed(site.text(site.sum), [slip.change], site.sum.start)
    return slip._replace(
        change=Change(site.sum.start, site.sum.end, text if len(text) == 1 else f"{{{text}}}")
    )


def _repeated(found: list[_Found]) -> Iterator[tuple[Sequence[_Found], float]]:
    """The slips that come together, each group with what is left of its prior."""
    twins: dict[tuple[str, str, str], list[_Found]] = {}
    alike: dict[tuple[str, str], list[_Found]] = {}
    for each in found:
        if each.slip.kind == "operation":
            continue  # made on both sides, it gives another formula altogether
        twins.setdefault((each.slip.kind, each.slip.how, each.slip.subject), []).append(each)
        alike.setdefault((each.slip.kind, each.slip.how), []).append(each)
    for group in twins.values():
        yield from _pairs(group, _TWINS)
        if len(group) > 2:
            for first in sorted({each.side for each in group}):  # a slip is carried down a chain
                yield [each for each in group if each.side >= first], _SEVERAL
                yield [each for each in group if each.side == first], _SEVERAL
    for (kind, how), group in alike.items():
        old, _, new = how.partition(" to ")
        if old < new:  # two symbols are swapped
            others = alike.get((kind, f"{new} to {old}"), [])[:4]
            yield from (((a, b), _TWINS) for a in group[:4] for b in others if a.side == b.side)
        if kind not in ("term", "brackets", "function"):
            yield from _pairs(group, _ALIKE, same_side=True)
    for (kind, how, subject), dropped in twins.items():  # a factor stands inside or outside something
        if how == "drop":
            put = alike.get((kind, f"scale {subject}"), [])[:_MAX_PAIRED]
            yield from (((a, b), _TWINS) for a in dropped[:4] for b in put if a.side == b.side)
    for kind in _MOVABLE:
        dropped = alike.get((kind, "drop"), [])[:_MAX_PAIRED]
        put = [each for how in ("square", "invert", "transpose") for each in alike.get((kind, how), [])]
        share = _TWINS if kind == "transpose" else _ALIKE
        yield from (((a, b), share) for a in dropped for b in put[:_MAX_PAIRED] if a.side == b.side)


def _pairs(
    group: list[_Found], share: float, *, same_side: bool = False
) -> Iterator[tuple[Sequence[_Found], float]]:
    for a, b in combinations(group[:_MAX_PAIRED], 2):
        if a.side == b.side or not same_side:
            yield (a, b), share
