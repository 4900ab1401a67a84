"""Sizes that vary with an index, as in W_j ∈ ℝ^{d_j × d_{j−1}}, read as the one size d.

That is right only where padding every matrix with zeros, up to the largest width, changes no value. Then the
claim for equal widths holds just if that for all widths does. This checks that, and that the widths conform.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..operators import (
    Add,
    Div,
    Equal,
    Fold,
    Gradient,
    Hadamard,
    InMember,
    InnerProduct,
    Layers,
    Member,
    Mul,
    Named,
    Neg,
    Norm,
    Onward,
    Pow,
    Preceq,
    Prod,
    PseudoInverse,
    Rank,
    SpectralNorm,
    Sum,
    Trace,
    Transpose,
    Unequal,
    Zero,
)
from ..terms import ONE, Lambda, Size, Symbol, Term, Unreadable, walk
from .typed import Misshapen
from .typeset import latex

INDEX = "#"  # in a family's widths, for the index of the member
Place = Size | None  # the index of a width, or None along an axis that has none


@dataclass(frozen=True)
class _Widths:
    rows: Place
    columns: Place
    is_zero: bool = False  # and so fits any widths
    may_be_unit: bool = False  # an empty product, whose padding would not be zero


class Padding:
    def __init__(self, letter: str, declared: Mapping[str, tuple[Place, Place]]) -> None:
        self.letter, self.declared = letter, declared
        self.natural: set[str] = set()

    def check(self, formulas: Sequence[Term], natural: set[str]) -> None:
        """`natural` has the whole numbers that are at least 1."""
        self.natural = natural
        for formula in formulas:
            self._widths(formula)

    def _refusal(self, term: Term) -> Unreadable:
        return Unreadable(
            "widths that vary are in the language only where padding with zeros changes nothing, "
            f"and it may change {latex(term)[:60]}. Give all layers one width"
        )

    def _same(self, term: Term, *pairs: tuple[Place, Place]) -> None:
        if any(a != b for a, b in pairs):
            raise Misshapen(f"the shapes do not conform: the widths in {latex(term)[:80]} do not fit")

    def _is_padded(self, term: Term) -> bool:
        return any(self.letter in size.names for size in term.shape)

    def _binds_padding(self, term: Term) -> bool:
        """A mean or an optimum would also run over the entries that pad its variable."""
        bound = (part.variable for part in walk(term) if isinstance(part, Lambda))
        return term.binds and not isinstance(term, Gradient) and any(map(self._is_padded, bound))

    def _widths(self, term: Term) -> _Widths:
        if isinstance(term, Named):
            return self._widths(term.args[0])
        if isinstance(term, Symbol | Member):
            return self._declared(term)
        if isinstance(term, Zero):
            return _Widths(None, None, is_zero=True)
        if isinstance(term, Fold | Onward):
            return self._folded(term, self._widths(term.body))
        if isinstance(term, Lambda):
            self._widths(term.body)
            return _Widths(None, None)
        if self._binds_padding(term) or (not term.args and self._is_padded(term)):
            raise self._refusal(term)
        parts = [self._widths(arg) for arg in term.args]
        if not any(map(self._is_padded, (term, *term.args))):
            return _Widths(None, None)
        if isinstance(term, Mul | Div | Neg | Transpose | SpectralNorm):
            return self._of_factors(term, parts)
        if any(part.may_be_unit for part in parts):
            raise self._refusal(term)
        return self._of_padded(term, parts)

    def _declared(self, term: Term) -> _Widths:
        symbol = term.args[0] if term.args else term
        if repr(symbol) == self.letter or (self._is_padded(term) and repr(symbol) not in self.declared):
            raise Unreadable(
                f"declare the shape of {symbol} with its widths, and use {self.letter} in shapes alone"
            )
        places = self.declared.get(repr(symbol), (None, None))
        if not term.args or places == (None, None):
            return _Widths(*places)
        if (index := term.args[1].as_size()) is None:
            raise self._refusal(term)
        rows, columns = (place and place.replace({INDEX: index}) for place in places)
        return _Widths(rows, columns)

    def _folded(self, fold: Fold | Onward, body: _Widths) -> _Widths:
        name = fold.variable.name
        varies = any(place and name in place.names for place in (body.rows, body.columns))
        if not self._is_padded(fold):
            return _Widths(None, None)
        if isinstance(fold, Sum) and not varies and not body.may_be_unit:
            return body
        first, last = (end.as_size() for end in fold.args[:2])
        if (
            not isinstance(fold, Layers | Prod)
            or body.may_be_unit
            or not (body.rows and body.columns and first and last)
        ):
            raise self._refusal(fold)
        upper, lower = (body.rows, body.columns) if isinstance(fold, Layers) else (body.columns, body.rows)
        self._same(fold, (upper, lower.replace({name: Size.of(name) + ONE})))
        top, bottom = upper.replace({name: last}), lower.replace({name: first})
        room = last - first + ONE
        is_filled = all(c > 0 for _, c in room.parts) and bool(room.parts) and room.names <= self.natural
        return _Widths(
            *((top, bottom) if isinstance(fold, Layers) else (bottom, top)), may_be_unit=not is_filled
        )

    def _of_factors(self, term: Term, parts: list[_Widths]) -> _Widths:
        """An identity that is too large does no harm here."""
        first, last = parts[0], parts[-1]
        if isinstance(term, SpectralNorm):
            return _Widths(None, None)
        if isinstance(term, Transpose):
            return replace(first, rows=first.columns, columns=first.rows)
        if not isinstance(term, Mul) or term.args[1].scalar:
            return first
        if term.args[0].scalar:
            return last
        if first.is_zero or last.is_zero:
            return _Widths(None, None, is_zero=True)
        self._same(term, (first.columns, last.rows))
        return _Widths(first.rows, last.columns, may_be_unit=first.may_be_unit and last.may_be_unit)

    def _of_padded(self, term: Term, parts: list[_Widths]) -> _Widths:
        first, *others = [part for part in parts if not part.is_zero] or parts
        if isinstance(term, Add | Hadamard | InnerProduct | Equal | Unequal | Preceq):
            for each in others:
                self._same(term, (first.rows, each.rows), (first.columns, each.columns))
        if isinstance(term, Trace | Preceq | Pow):
            self._same(term, (first.rows, first.columns))
        if isinstance(term, Add | Hadamard) or (isinstance(term, Pow) and (term.args[1].constant() or 0) > 0):
            return first
        if isinstance(term, InnerProduct | Equal | Unequal | Preceq | Trace | Norm | Rank):
            return _Widths(None, None)
        if isinstance(term, PseudoInverse):
            return _Widths(first.columns, first.rows)
        if (
            isinstance(term, InMember | Gradient)
            and parts[0].rows != parts[0].columns
            and not _may_meet(parts[0])
        ):
            return parts[0]
        raise self._refusal(term)


def _may_meet(widths: _Widths) -> bool:
    """Whether the rows and the columns may be of one layer. A gradient's padding need not be zero then."""
    return bool(widths.rows and widths.columns and (widths.rows - widths.columns).names)
