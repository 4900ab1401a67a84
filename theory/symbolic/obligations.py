"""What the kernel must prove for a step to hold. Trusted code.

The kernel takes a formula to be defined, and sympy gives more of them a value: the root of a negative number
is complex, a sum that runs backward is negated, and a branch that does not apply is never looked at. So only
what has no value for sympy either is taken for granted. Every other condition is a proposition of its own.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import sympy as sp

from .. import operators as op
from ..terms import Lambda, Operator, Proposition, Symbol, Term, Unreadable, conditions, number
from .derivation import Step
from .numbers import ORDERS
from .rewriting import without_imaginary_unit
from .step_terms import FALSE, StepTranslator
from .to_terms import relation, tidy

MAX_CASES = 64
_UNDEFINED_FOR_BOTH = (op.Div, op.Tan, op.Entry, op.Law)
_GUARDING = (op.Cases, op.Or, op.Area)  # each may have a value where a part has none


@dataclass(frozen=True)
class Case:
    """The step holds in this case if each proposition does. The last one is the step itself."""

    propositions: tuple[Proposition, ...]
    originals: dict[Symbol, Any]  # what each symbol of the terms stands for


def cases(step: Step, *, over_reals: bool = False) -> list[Case]:
    """One for each way through its `Piecewise` expressions. Raises `Unreadable` if the language lacks one."""
    numbers = replace(step.numbers, over_reals=True, continued={}) if over_reals else step.numbers
    found: list[Case] = []
    answers: list[bool] = []
    while len(found) < MAX_CASES:
        translator = StepTranslator(numbers, answers)
        found.append(_case(step, translator))
        answers = list(translator.case.values())
        while answers and not answers[-1]:
            answers.pop()
        if not answers:
            return found
        answers[-1] = False
    raise Unreadable(f"it has more than {MAX_CASES} cases")


def _case(step: Step, translator: StepTranslator) -> Case:
    claimed, running = step.claimed, step.running_indices
    if isinstance(claimed, sp.Eq):  # the one formula that may be about complex numbers
        pairs = without_imaginary_unit(claimed.lhs, claimed.rhs)
        equations = [relation("==", *map(translator.term, pair)) for pair in pairs]
        claim = op.And(*equations) if equations[1:] else equations[0]
    else:
        claim = translator.formula(claimed)
    hypotheses: list[Term] = []
    for hypothesis in (part for each in step.given for part in sp.And.make_args(each)):
        with suppress(Unreadable):  # to do without a hypothesis is safe
            if not hypothesis.free_symbols & running:
                hypotheses += map(translator.formula, [*_real_roots(hypothesis), hypothesis])
    tests = [test if holds else _negated(test) for test, holds in translator.case.items()]
    ledger = _Ledger(translator, [*tests, *hypotheses, claim])
    for test in tests:
        ledger.assume(test, granted=[])
    for hypothesis in hypotheses:
        ledger.assume(hypothesis, _gathered(hypothesis, _granted, _GUARDING))
    claim = FALSE if translator.lacks_value else claim
    # One part of a conjunction may fail where another has no value.
    first, *others = (_gathered(part, _granted, _GUARDING) for part in _conjuncts(claim))
    ledger.define(claim, [each for each in first if all(each in other for other in others)])
    ledger.owe(_conjuncts(claim))
    return Case(tuple(ledger.propositions), translator.symbols)


def _real_roots(hypothesis: sp.Basic) -> Iterator[sp.Basic]:
    """A square root that is a whole side of an inequality is real."""
    for side in hypothesis.args if isinstance(hypothesis, ORDERS) else ():
        if side.is_Pow and side.exp is sp.S.Half:
            yield sp.Ge(side.base, 0, evaluate=False)


class _Ledger:
    """A formula is assumed only once it is known to be defined."""

    def __init__(self, translator: StepTranslator, formulas: list[Term]) -> None:
        self.symbols = tuple(translator.symbols)
        self.propositions: list[Proposition] = []
        self.known = dict.fromkeys(translator.assumed)

        def sign(term: Term) -> list[Term]:
            return [translator.signs[term]] if term in translator.signs else []

        self._signs = [each for formula in formulas for each in _gathered(formula, sign)]
        for formula in formulas[:-1]:
            if not _needed(formula):
                self.known |= dict.fromkeys(_conjuncts(formula))

    def assume(self, formula: Term, granted: list[Term]) -> None:
        self.define(formula, granted)
        self.known |= dict.fromkeys(_conjuncts(formula))

    def define(self, formula: Term, granted: list[Term]) -> None:
        """In rounds, since a condition has conditions of its own."""
        pending = [*granted, *_needed(formula)]
        pending += [condition for each in pending for condition in _needed(each)]
        while pending := [each for each in dict.fromkeys(pending) if not self._is_known(each)]:
            ready = [each for each in pending if self._is_defined(each)]
            if not ready:
                raise Unreadable("it is not clear where it is defined")
            if free := [each for each in ready if each in granted]:
                self.known |= dict.fromkeys(free)
            else:
                self.owe(ready)

    def owe(self, conclusions: list[Term]) -> None:
        signs = filter(self._is_defined, self._signs)
        hypotheses = tuple(dict.fromkeys([*self.known, *conditions(*conclusions), *signs]))
        self.propositions.append(Proposition(tuple(conclusions), hypotheses, self.symbols))
        self.known |= dict.fromkeys(conclusions)

    def _is_defined(self, formula: Term) -> bool:
        return all(map(self._is_known, _needed(formula)))

    def _is_known(self, formula: Term) -> bool:
        """Or that a sum from 1 to a size runs forward, which is not worth a proof."""
        if formula.op is op.AtMost and formula.args[0] is number(0):
            return formula in self.known or op.AtMost(number(1), formula.args[1]) in self.known
        return formula in self.known


def _gathered(term: Term, own: Callable[[Term], Iterable[Term]], apart: tuple[type, ...] = ()) -> list[Term]:
    """The formulas that `own` gives for each part, as they are seen from outside its binders."""
    if isinstance(term, apart) or not isinstance(term, Operator):
        return []
    found: list[Term] = []
    for arg in term.args:
        if not isinstance(arg, Lambda):
            found += _gathered(arg, own, apart)
        elif isinstance(term, op.Mean):
            found += [each for each in _gathered(arg.body, own, apart) if arg.variable not in each.free]
        else:
            found += term.within(_gathered(arg.body, own, apart))
    return [each for each in dict.fromkeys([*found, *own(term)]) if not getattr(each, "evident", False)]


def _granted(term: Term) -> Iterator[Term]:
    """Where these fail, sympy has no value for the term either."""
    if term.op is op.Entry and term.args[0].op is op.Eye:  # it may stand for Kronecker's δ
        return
    if isinstance(term, _UNDEFINED_FOR_BOTH):
        yield from term.domain()
    elif term.op is op.Log:
        yield op.nonzero(term.args[0])
    elif term.op is op.Pow:
        base, exponent = term.args
        power = exponent.constant()
        if power is None:
            yield op.Or(op.positive(exponent), op.nonzero(base))
        elif power < 0:
            yield op.nonzero(base)


@lru_cache(maxsize=1024)
def _needed(formula: Term) -> list[Term]:
    """The conditions under which the kernel and sympy give it one meaning."""
    return [*conditions(formula), *_gathered(formula, _forward)]


def _forward(term: Term) -> Iterator[Term]:
    if isinstance(term, op.Sum | op.Prod):
        yield op.AtMost(tidy(term.first - 1), term.last)


def _conjuncts(formula: Term) -> list[Term]:
    return [part for arg in formula.args for part in _conjuncts(arg)] if formula.op is op.And else [formula]


def _negated(formula: Term) -> Term:
    if isinstance(formula, op.Connective):
        return (op.Or if formula.op is op.And else op.And)(*map(_negated, formula.args))
    opposite = {op.Equal: op.Unequal, op.Unequal: op.Equal, op.AtMost: op.Below, op.Below: op.AtMost}
    return opposite[formula.op](*formula.args[::-1])  # type: ignore[index]
