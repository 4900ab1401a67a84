"""Refuse a statement that holds a symbol fixed, where its author would let it vary with another."""

from collections.abc import Mapping, Sequence

from ..operators import (
    Abs,
    Area,
    Equal,
    Expected,
    Mean,
    Norm,
    Optimal,
    OverReals,
    Pow,
    Subgradient,
    unquantified,
)
from ..terms import Distribution, Map, Symbol, Term, Unreadable, number, walk
from .typed import two_readings
from .typeset import latex


def refuse_constants_of_outcomes(hypothesis: Term, random: Mapping[Symbol, Term]) -> None:
    """In `x − g = y` with a random g, an author takes y to vary with g, and not g to be constant."""
    formula = unquantified(hypothesis)
    for given in (x for part in walk(formula) if isinstance(part, Expected) for x in part.args[2:]):
        if isinstance(given, Symbol) and given in random and not getattr(random[given], "is_abstract", False):
            raise Unreadable(
                f"{given} has a named law, so it is independent, and no hypothesis can condition on it"
            )
    if formula.free.isdisjoint(random):
        return
    if isinstance(formula, Subgradient | Optimal):
        subjects = [subject_of(formula)]
    elif isinstance(formula, Equal) and not any(map(_is_magnitude, formula.args)):
        has_mean = any(isinstance(part, Mean) for part in walk(formula))
        is_alone = not has_mean and len(formula.free.intersection(random)) == 1
        reals = sorted((each for each in formula.free if not each.whole), key=repr)
        subjects = [*reals] if is_alone else list(formula.args)
    else:
        return
    for subject in (each for each in subjects if each.free.isdisjoint(random)):
        for name in sorted(
            repr(each)
            for each in subject.free
            if (each is subject or not each.whole) and not isinstance(each.sort, Distribution | Map)
        ):
            raise two_readings(
                f"{name} may be a constant, or vary with a random symbol. "
                rf"Write {name} = …, or {name} \text{{ random}}"
            )


def _is_magnitude(term: Term) -> bool:
    """A norm, an even power or a mean of one, which can be constant while what it measures varies."""
    if isinstance(term, Expected | Mean):
        return _is_magnitude(term.body if isinstance(term, Mean) else term.args[0])
    return isinstance(term, Norm | Abs) or (isinstance(term, Pow) and term.args[1] is number(2))


def refuse_bound_letters(hypotheses: Sequence[Term], claims: Sequence[Term]) -> None:
    """A hypothesis on the letter that an optimum or an integral binds would be about another symbol."""
    claimed = {x.name for claim in claims for x in claim.free}
    for hypothesis in hypotheses:
        others = [each for each in hypotheses if each is not hypothesis]
        bound = _bound_letters(claims)
        if not (isinstance(hypothesis, Equal) and isinstance(hypothesis.args[0], Symbol)):
            bound |= _bound_letters(others) - {x.name for each in others for x in each.free}
        for name in sorted(bound & {x.name for x in hypothesis.free} - claimed):
            raise two_readings(
                f"the {name} of “{latex(hypothesis)[:60]}” may or may not be the bound {name}. "
                "Write the condition where it is bound, or rename one"
            )


def _bound_letters(formulas: Sequence[Term]) -> set[str]:
    parts = list(walk(*formulas))
    variables = [x for part in parts if isinstance(part, OverReals) for x in part.variables]
    return {x.name for x in (*variables, *(part.variable for part in parts if isinstance(part, Area)))}


def subject_of(formula: Term) -> Term:
    return formula.args[2 if isinstance(formula, Subgradient) else 0]
