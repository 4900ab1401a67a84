"""A counterexample as it is stored and shown: in the statement's own symbols, with exact values."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from ..model.evidence import ArithmeticKind, Evidence, Method, Outcome, RelationSign, Witness
from ..theory.exact import enclosures
from ..theory.exact.cases import Link
from ..theory.exact.enclosures import Value
from ..theory.exact.evaluation import Case
from ..theory.exact.flows import is_flow
from ..theory.notation import Statement
from ..theory.operators import AtMost, Below, Equal, Prec, Preceq, Unequal
from ..theory.operators.specimens import RIDGE_COLUMNS
from ..theory.terms import (
    ONE,
    Distribution,
    Family,
    Map,
    Outcomes,
    Proposition,
    Real,
    Region,
    Subset,
    Symbol,
    Term,
)
from .space import Counterexample

SHOWN_ENTRIES = 144
MAX_LABEL = 160  # characters of a side, beyond which it is called the left or the right one
_SIGNS = {Equal: "=", Unequal: "≠", AtMost: "≤", Below: "<", Preceq: "⪯", Prec: "≺"}
_RIDGE = ", where h(v; δ, ε) is even and 0 at 0, and h″ is 1 up to |v| = δ and falls evenly to 0 at δ + ε"
_METHODS = {"exact": Method.EXACT, "interval": Method.INTERVAL, "floating-point": Method.NUMERIC}


def refutation(statement: Statement, found: Counterexample, places: list[str]) -> Evidence:
    """`places` says where each link was written, if that is known."""
    link, stored = found.link, witness(found)
    detail = f"{_which(statement, link, places)} fails{_how(found)}, in {stored.arithmetic} arithmetic."
    own = {each.name for each in statement.symbols}
    others = (each for each in found.case if not each.whole or not statement.has_widths)
    if points := [f"${each.name}$" for each in others if not own & {each.name, each.name.rpartition("_")[0]}]:
        detail += f" The objective, or what is claimed for all values, is taken at {' and '.join(points)}."
    if any(map(is_flow, statement.hypotheses)):
        detail += (
            " A curve with a differential equation is shown by its tangent, and goes on by that equation."
        )
    if link.nearby:
        detail += (
            " The values are rounded: a case that meets the equations exactly is shown to lie next to them."
        )
    evidence = Evidence(
        _METHODS[stored.arithmetic], Outcome.VIOLATED, "a case that meets the hypotheses", detail
    )
    left, right = map(statement.typeset, link.relation.args)
    if max(len(left), len(right)) <= max(len(statement.latex), MAX_LABEL):  # definitions are written out
        evidence.sides = f"${left}$", f"${right}$"
    evidence.witnesses, evidence.random = [stored], True
    return evidence


def _which(statement: Statement, link: Link, places: list[str]) -> str:
    count = len(statement.conclusions)
    if link.position >= count:
        return "The chain's middle is not defined at this case, and the relation between its two ends"
    if count == 1:
        return "It"
    return f"Link {link.position + 1} of {count}" + (f", at {places[link.position]}," if places else "")


def witness(found: Counterexample) -> Witness:
    sides, relation = found.link.sides, found.link.relation
    kinds = [
        "floating-point" if isinstance(s, np.ndarray) else "exact" if enclosures.is_exact(s) else "interval"
        for s in sides
    ]
    kinds += ["interval"] if found.link.nearby else []
    left, right = map(floats, sides)
    digits = 16 if np.allclose(left, right, rtol=1e-6, atol=0) else 8
    shown = [_shown(side, term, digits) for side, term in zip(sides, relation.args, strict=True)]
    return Witness(
        case={
            symbol.name: [list(map(str, row)) for row in value.tolist()]
            for symbol, value in found.case.items()
        },
        left=shown[0],
        right=shown[1],
        relation=RelationSign(_SIGNS[type(relation)]),
        shown=shown_case(found.case),
        shown_left=shown[0],
        shown_right=shown[1],
        arithmetic=ArithmeticKind(max(kinds, key=["exact", "interval", "floating-point"].index)),
    )


def stored_case(statement: Proposition, stored: Any) -> dict[Symbol, Value]:
    """Raises `ValueError` or `TypeError` unless it is rows of rational numbers."""

    def rational(text: str) -> Fraction:
        numerator, _, denominator = text.partition("/")
        return Fraction(int(numerator), int(denominator or 1))

    symbols = (symbol for symbol in statement.symbols if symbol.name in stored)
    return {s: enclosures.matrix([list(map(rational, row)) for row in stored[s.name]]) for s in symbols}


def shown_case(case: Case) -> dict[str, str]:
    shown: dict[str, str] = {}
    for symbol, value in case.items():
        if isinstance(symbol.sort, Family):
            shown |= _members(symbol, symbol.sort, case)
        elif isinstance(symbol.sort, Region):
            shown[f"${symbol.name}$"] = _region(value, symbol, _wholes(case))
        else:
            shown[f"${symbol.name}$"] = _shown(value, symbol)
    return shown


def _wholes(case: Case) -> dict[str, int]:
    return {symbol.name: int(value[0, 0]) for symbol, value in case.items() if symbol.whole}


def _members(family: Symbol, sort: Family, case: Case) -> dict[str, str]:
    """Up to the one after the largest whole number of the case."""
    wholes = _wholes(case)
    last = max([1, *wholes.values()]) + 1 if sort.last is None else sort.last.value(wholes)
    rows, height, shown = case[family].tolist(), sort.shape[0].value(wholes), {}
    for index, start in zip(range(sort.first, last + 1), range(0, len(rows), height), strict=False):
        member = Symbol(f"{family.name}_{{{index}}}", Real(sort.shape))
        shown[f"${member.name}$"] = _shown(enclosures.matrix(rows[start : start + height]), member)
    return shown


def _function(rows: list[list[str]], function: Term) -> str:
    """From its table, which `operators.specimens` describes."""
    if not function.scalar:
        columns = enumerate(zip(*rows, strict=True))
        terms = [
            _listed(column) + ["", " t", f" t^{k}"][min(k, 2)]
            for k, column in columns
            if set(column) != {"0"}
        ]
        return (
            "t ↦ " + (" + ".join(terms) or "0") + (", column by column" if function.shape[1] != ONE else "")
        )
    if len(rows[0]) == 2:
        drops = ", ".join(f"by {drop} at {place}" for place, drop in rows[1:] if drop != "0")
        return f"{rows[0][0]}, falling {drops}" if drops else rows[0][0]
    d = len(rows[0]) - RIDGE_COLUMNS
    quadratic, linear = [row[:d] for row in rows[:d]], [row[d] for row in rows[:d]]
    terms = (
        [f"½ uᵀ{_listed(list(map(_listed, quadratic)))}u"]
        if any(set(row) != {"0"} for row in quadratic)
        else []
    )
    terms += [f"{_listed(linear)}ᵀu"] if set(linear) != {"0"} else []
    terms += [rows[d][d]] if rows[d][d] != "0" else []
    ridges = [row for row in rows[d + 1 :] if row[d + 1] != "0" and set(row[:d]) != {"0"}]
    terms += [
        f"{row[d + 1]} h({_listed(row[:d])}ᵀu − {row[d]}; {row[d + 2]}, {row[d + 3]})" for row in ridges
    ]
    text = " + ".join(terms).replace("+ -", "− ").replace("− -", "+ ").replace(" − 0;", ";")
    return f"u ↦ {text or 0}" + (_RIDGE if ridges else "")


def _outcomes(table: Value, law: Term) -> str:
    """A law that is given others has the same outcomes as they have."""
    whole = sum(row[0] for row in table.tolist())
    rows = [[_number(x, 8) for x in (row[0] / whole, *row[1:])] for row in table.tolist() if row[0]]
    values = [row[1] if law.scalar else _listed(row[1:]) for row in rows]
    order = "" if law.shape[1] == ONE else ", row by row"
    if r"\mid" in repr(law):
        return f"in the same outcomes{order}, " + "; ".join(values)
    return (
        "; ".join(f"{value} with probability {row[0]}" for value, row in zip(values, rows, strict=True))
        + order
    )


def _region(table: Value, region: Term, sizes: Mapping[str, int]) -> str:
    """From its table, which `operators.regions` describes."""
    rows = [[_number(x, 8) for x in row] for row in table.tolist()]
    if len(rows[0]) == (region.shape[0] * region.shape[1]).value(sizes):
        return "{" + ", ".join(dict.fromkeys(row[0] if region.scalar else _listed(row) for row in rows)) + "}"
    box = " × ".join(_listed(row[-2:]) for row in rows)
    return (
        box
        if region.scalar
        else f"{{Qz : z ∈ {box}}}, where Q = {_listed([_listed(row[:-2]) for row in rows])}"
    )


def _listed(entries: Sequence[str]) -> str:
    return f"[{', '.join(entries)}]"


def roughly(value: np.ndarray, symbol: Term) -> str:
    return _shown(value, symbol, 3) if value.size <= 9 else f"({' × '.join(map(str, value.shape))} array)"


def floats(value: Any) -> np.ndarray:
    return np.array([[_float(x) for x in row] for row in value.tolist()])


def _float(number: Any) -> float:
    return float(enclosures.arb(number)) if not isinstance(number, float) else number


def _how(found: Counterexample) -> str:
    op, (left, right) = found.link.relation.op, map(floats, found.link.sides)
    with np.errstate(all="ignore"):
        gap = right - left
    if op not in (Preceq, Prec) or not np.isfinite(gap).all():
        return ""
    if not (
        np.allclose(left, left.T, rtol=1e-12, atol=0) and np.allclose(right, right.T, rtol=1e-12, atol=0)
    ):
        return ", as a side is not symmetric"
    return f", as the difference has the eigenvalue {np.linalg.eigvalsh(gap)[0]:.3g}"


def _shown(value: Any, term: Term, digits: int = 8) -> str:
    rows = [[_number(x, digits) for x in row] for row in value.tolist()]
    if isinstance(term.sort, Outcomes):
        return _outcomes(value, term)
    if isinstance(term, Symbol) and isinstance(term.sort, Subset):
        pairs = [(i, j) for i, row in enumerate(rows, 1) for j, entry in enumerate(row, 1) if entry != "0"]
        return "{" + ", ".join(str(i) if term.shape[1] == ONE else f"({i}, {j})" for i, j in pairs) + "}"
    if isinstance(term.sort, Distribution):
        outcomes = (
            f"{z[0] if len(z) == 1 else '[' + ', '.join(z) + ']'} with probability {p}" for p, *z in rows
        )
        return "before it is shifted and scaled, " + "; ".join(outcomes)
    if isinstance(term.sort, Map):
        return _function(rows, term)
    if len(rows) * len(rows[0]) > SHOWN_ENTRIES:
        return f"({len(rows)} × {len(rows[0])} array)"
    if term.shape[1] == ONE:
        return rows[0][0] if term.scalar else f"[{', '.join(row[0] for row in rows)}]"
    return "[" + ", ".join(f"[{', '.join(row)}]" for row in rows) + "]"


def _number(x: Any, digits: int) -> str:
    if isinstance(x, float):
        return f"{x:.{digits}g}"
    if enclosures.is_exact(x):
        decimal = Decimal(int(x.p)) / Decimal(int(x.q)) if x.height_bits() < 80 else None
        forms = [str(x)] if x.height_bits() < 45 else []
        forms += [f"{decimal.normalize():g}"] if decimal and Fraction(decimal) == Fraction(str(x)) else []
        if forms:
            return forms[0] if x.q < 10 and len(forms[0]) < 9 else min(forms, key=len).replace("+", "")
    ball = enclosures.arb(x)
    return "0" if ball.contains(0) else f"{ball.mid().str(digits, radius=False)}…"
