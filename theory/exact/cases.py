"""A proposition at one case: whether the case meets the hypotheses, and which claims hold there."""

import math
from dataclasses import dataclass

from flint import ctx

from ..operators import Equal, Onward, Relation
from ..operators.functions import OF_REALS
from ..operators.laws import is_standard
from ..operators.regions import is_table
from ..terms import Distribution, Family, Map, Outcomes, Proposition, Region, Symbol, Term, substitute
from . import enclosures as en
from .enclosures import Unclear, Undefined, Value
from .evaluation import Case, Exact
from .flows import can_flow, is_flow
from .roots import enclosed
from .sequences import can_continue


class Unmet(Undefined):
    """A case does not meet the hypothesis that is the second argument."""

    def __str__(self) -> str:
        return "a hypothesis is not met"


@dataclass(frozen=True)
class Link:
    """One claim at a case. `holds` is None where the intervals overlap."""

    position: int  # among the proposition's claims
    relation: Relation
    sides: tuple[Value, ...]
    holds: bool | None
    nearby: bool = False  # all this is of a case that is shown to lie within rounding of the given one


def links(proposition: Proposition, case: Case) -> list[Link]:
    """The claims that are defined at a case. A symbol without a value takes that which a hypothesis gives it.

    Raises `Undefined` unless the case meets the hypotheses and some claim is defined, and `Unclear` if a
    hypothesis cannot be told, or a claim cannot be computed and none fails.
    """
    with ctx.workprec(en.PRECISION):
        at = Exact(case)
        defined, hypotheses = _definitions(proposition, case)
        for symbol in proposition.symbols:
            if symbol not in defined:
                _admit(at, symbol)
        hypotheses = [substitute(each, defined) for each in hypotheses]
        claims = [substitute(each, defined) for each in proposition.claims]
        for value in defined.values():
            at(value)
        if endless := [each for each in hypotheses if isinstance(each, Onward)]:
            if not can_continue(at, endless):
                raise Unclear("its sequences are not shown to go on as the hypotheses ask")
            hypotheses = [each for each in hypotheses if each not in endless]
        if flows := [each for each in hypotheses if is_flow(each)]:
            if not can_flow(at, flows, [*claims, *(each for each in hypotheses if each not in flows)]):
                raise Unclear("its curves are not shown to go on as the hypotheses ask")
            endless += flows  # type: ignore[arg-type]
            hypotheses = [each for each in hypotheses if each not in flows]
        unmet = [each for each in hypotheses if not at.truth(each)]
        balls, solved = enclosed(at, [] if endless else unmet, hypotheses)
        at = at.where(balls)
        for each in (each for each in hypotheses if each not in solved and (balls or each in unmet)):
            if (met := at.truth(each)) is None:
                raise Unclear("intervals cannot show that a hypothesis is met")
            if not met:
                raise Unmet("", each)
        for symbol, value in defined.items():
            if symbol.whole:
                at.whole(value)
            at(value)
        return _links(at, proposition.claims, claims, bool(balls))


def _definitions(proposition: Proposition, case: Case) -> tuple[dict[Symbol, Term], list[Term]]:
    """The value of each symbol that the case lacks, in terms of the rest; and the other hypotheses."""
    defined: dict[Symbol, Term] = {}
    others = list(proposition.hypotheses)
    for _ in range(len(proposition.symbols) - len(case)):
        for equation in [each for each in others if isinstance(each, Equal)]:
            known = {*case, *defined}
            for side, value in (equation.args, equation.args[::-1]):
                if isinstance(side, Symbol) and side not in known and value.free <= known:
                    defined[side] = substitute(value, defined)
                    others.remove(equation)
    return defined, others


def _admit(at: Exact, symbol: Symbol) -> None:
    if isinstance(symbol.sort, Outcomes):
        rows = at(symbol).tolist()
        if len(rows[0]) != 1 + math.prod(at.shape(symbol)) or min(row[0] for row in rows) < 0:
            raise Undefined(f"{symbol.name} is no law of this shape")
        return
    if isinstance(symbol.sort, Distribution):  # a mean that needs one fails without it
        if symbol in at.values and not is_standard(at(symbol), at.shape(symbol)[0]):
            raise Undefined(f"{symbol.name} is not a law with the mean 0 and the covariance I")
        return
    value = at(symbol)
    if isinstance(symbol.sort, Map):
        is_staircase = symbol.scalar and value.ncols() == 2
        if is_staircase and symbol.sort != OF_REALS:
            raise Undefined(f"{symbol.name} is no function of one real")
        if not symbol.scalar and value.nrows() != math.prod(at.shape(symbol)):
            raise Undefined(f"{symbol.name} lacks a value of its shape")
    elif isinstance(symbol.sort, Region):
        if not is_table(value, at.shape(symbol)):
            raise Undefined(f"{symbol.name} is no set of this shape")
    elif isinstance(symbol.sort, Family):
        if value.nrows() % at.shape(symbol)[0] or value.ncols() != at.shape(symbol)[1]:
            raise Undefined(f"{symbol.name} lacks members of its shape")
    elif (value.nrows(), value.ncols()) != at.shape(symbol):
        raise Undefined(f"{symbol.name} lacks a value of its shape")
    if symbol.whole:
        at.whole(symbol)


def _links(at: Exact, stated: tuple[Term, ...], claims: list[Term], nearby: bool) -> list[Link]:
    found: list[Link] = []
    errors: list[ArithmeticError] = []
    for position, (relation, claim) in enumerate(zip(stated, claims, strict=True)):
        assert isinstance(relation, Relation)
        try:
            found.append(Link(position, relation, tuple(map(at, claim.args)), at.truth(claim), nearby))
        except (Undefined, Unclear) as error:
            errors.append(error)
    if all(link.holds is not False for link in found):
        for cause in errors:
            if isinstance(cause, Unclear) or not found:
                raise cause
    return found
