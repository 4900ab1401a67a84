"""What a search without a counterexample may say. It supports a statement only if it could have failed."""

import math

from ..model.evidence import Evidence, Method, Outcome
from ..refuting import witnesses
from ..refuting.hunt import Hunt
from ..refuting.space import NOISE
from ..theory.exact.flows import is_flow
from ..theory.exact.trials import open_optima
from ..theory.operators import (
    AnyLaw,
    Applied,
    Area,
    Convex,
    Cos,
    Derivative,
    Equal,
    Every,
    Exp,
    Law,
    Mean,
    Minimizes,
    Sin,
    StronglyConvex,
    Subgradient,
    Tan,
    Unequal,
    degree,
)
from ..theory.terms import Map, Proposition, Term, walk

_NO_CASE = "No case was found that meets the hypotheses and at which the formula is defined."


def is_beyond_cases(statement: Proposition) -> bool:
    """Whether a lack of cases may be that of the search, and not of the hypotheses."""
    return bool(open_optima(statement)) or any(map(_is_unlimited, walk(*statement.hypotheses)))


def _is_unlimited(formula: Term) -> bool:
    return isinstance(formula, Every) and not isinstance(formula.ground, Law)


def searched(statement: Proposition, hunts: list[Hunt], attempt: str, *, cut: bool) -> Evidence:
    """The first hunt is of the whole statement. `cut` says that a time limit was not asked for."""
    if not hunts:
        return Evidence(Method.FUZZ, Outcome.UNDECIDED, "", _NO_CASE, random=True)
    evidence = Evidence(Method.FUZZ, Outcome.UNDECIDED, _scope(hunts), random=True)
    evidence.detail = next(filter(None, map(_weakness, hunts)), "")
    if open_optima(statement):
        evidence.detail = (
            "No proof was found, and no case gives the value of an optimum or shows that one exists."
        )
    if not evidence.detail:
        evidence.outcome = Outcome.PASSED
        ran_out = "The time ran out." if cut and any(hunt.tally.timed_out for hunt in hunts) else ""
        evidence.detail = " ".join(
            filter(None, [attempt, "No counterexample was found.", ran_out, _tightest(hunts[0])])
        )
    return evidence


def attacked(statement: Proposition, hunts: list[Hunt]) -> Evidence:
    """Of a short search beside a proof. It does not ask that each trial had cases."""
    if not any(hunt.tally.cases for hunt in hunts):
        return Evidence(Method.FUZZ, Outcome.UNDECIDED, "", _NO_CASE, random=True)
    detail = "A short search found no counterexample."
    if open_optima(statement):
        detail += " No case gives the value of its optima, so it tried their objectives at points."
    return Evidence(Method.FUZZ, Outcome.PASSED, _scope(hunts), detail, random=True)


def _scope(hunts: list[Hunt]) -> str:
    tally = hunts[0].tally
    parts = [f"{sum(hunt.tally.cases for hunt in hunts):,} cases that meet the hypotheses"]
    reach: dict[str, int] = {}
    for name, value in (pair for hunt in hunts for pair in hunt.tally.reach.items()):
        reach[name] = max(value, reach.get(name, value))
    parts += [f"${name}$ up to {value:,}" for name, value in reach.items()]
    if tally.scaled and hunts[0].space.plan.free:
        parts.append("scales from 1e-6 to 1e+6")
    if tally.climbs:
        parts.append(f"{tally.climbs:,} gradient ascents")
    return "; ".join(parts)


def _weakness(hunt: Hunt) -> str:
    tally = hunt.tally
    if not tally.cases:
        return _NO_CASE
    if any(isinstance(link, Unequal) for link in hunt.space.statement.conclusions):
        return "No proof was found, and cases at which two sides differ do not show that they always do."
    if any(map(_may_jump, hunt.space.terms)):
        return "No proof was found, and differences do not show a derivative where its term may jump."
    if any(map(_is_rough_mean, hunt.space.terms)):
        return "No proof was found, and only a polynomial has an exact mean under this law."
    if any(
        isinstance(term, Area) and degree(term.body, term.variable) == math.inf for term in hunt.space.terms
    ):
        return "No proof was found, and only a polynomial has an exact integral."
    if any(map(_is_periodic, walk(*hunt.space.plan.equations))):
        return "No proof was found, and the search meets only some roots of a periodic equation."
    hypotheses = hunt.space.statement.hypotheses
    convex = {each.args[0] for each in hypotheses if isinstance(each, Convex | StronglyConvex)}
    if any(isinstance(each, Minimizes) and each.args[0] not in convex for each in hypotheses):
        return "No proof was found, and the search knows the minimizers of convex functions only."
    if any(isinstance(part, Subgradient) for part in walk(*hypotheses)):
        return "No proof was found, and the search has no function with a kink."
    for each in filter(_is_unlimited, walk(*hypotheses)):
        has_function = any(isinstance(symbol.sort, Map) and symbol not in convex for symbol in each.free)
        if not tally.exact or (has_function and not is_flow(each)):
            return (
                "No proof was found, and few cases or none are shown to meet a hypothesis on all real values."
            )
    if tally.doubt:
        return f"It seems to fail in floating point, but that is not confirmed: {tally.doubt}."
    if tally.timed_out and not tally.scaled:
        return "The time ran out before the search had left the smallest cases."
    if tally.trend:
        return f"No counterexample was found, but as {tally.trend}, its margin heads for zero and beyond."
    if not tally.generic:
        return "Only special cases, with round numbers or a size of 1, were found to meet the hypotheses."
    return ""


def _may_jump(term: Term) -> bool:
    if not isinstance(term, Derivative):
        return False
    return any(
        term.variable in part.free and (part.whole or isinstance(part, Applied)) for part in walk(term.body)
    )


def _is_rough_mean(term: Term) -> bool:
    return isinstance(term, Mean) and not isinstance(term.law, AnyLaw) and not term.is_plain


def _is_periodic(term: Term) -> bool:
    return isinstance(term, Sin | Cos | Tan) or (isinstance(term, Exp) and not term.scalar)


def _tightest(hunt: Hunt) -> str:
    point = hunt.tally.tightest
    if point is None or all(isinstance(link, Equal) for link in hunt.space.statement.conclusions):
        return ""
    at = hunt.space.at(point.sizes, {term: value[None] for term, value in point.free.items()})
    listed = ", ".join(
        f"${s.name}$ = {witnesses.roughly(at(s)[0], s)}" for s in hunt.space.symbols if s.numeric
    )
    if point.violation >= -NOISE:
        return f"The sides are equal, to rounding, at {listed}."
    return f"The tightest case has a relative margin of {-point.violation:.1e}, at {listed}."
