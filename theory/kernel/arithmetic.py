"""Relations between scalars, as z3 sees them: polynomials over the reals, with what each atom means."""

from fractions import Fraction
from functools import reduce
from typing import Any

import z3

from ..operators import And, Equal, Or, Relation, Unequal
from ..terms import Term
from .normal import Normalizer
from .polynomials import Poly, Refused

EFFORT = 4_000_000  # in z3's own steps, so that an answer does not depend on the machine or its load
_MILLISECONDS = 20_000  # only ends a computation that counts no steps. Those that do take a hundredth of it.


class Arithmetic:
    def __init__(self, normal: Normalizer) -> None:
        self.normal = normal
        self._context = z3.Context()
        self._atoms: dict[tuple[int, bool], tuple[Any, dict[int, Any]]] = {}
        self._formulas: dict[tuple[Term, bool], tuple[Any, dict[int, Any]]] = {}
        self._premises: dict[Term, Any] = {}

    def solver(self, effort: int, *, complete: bool) -> Any:
        """The complete procedure decides small problems. The other copes with many premises."""
        solver = (
            z3.Tactic("qfnra-nlsat", self._context).solver()
            if complete
            else z3.SimpleSolver(ctx=self._context)
        )
        solver.set("rlimit", effort, "timeout", _MILLISECONDS + effort // 100)
        return solver

    def implies(self, premises: list[Term], goal: Term) -> bool:
        encoded = [self.formula(premise) for premise in premises] + [self.formula(goal, negated=True)]
        for effort, complete in (
            (EFFORT // 40, False),
            (EFFORT // 10, True),
            (EFFORT, False),
            (EFFORT, True),
        ):
            solver = self.solver(effort, complete=complete)
            for formula, meanings in encoded:
                solver.add(formula, *meanings.values())
            if (answer := solver.check()) != z3.unknown:
                return bool(answer == z3.unsat)
        return False

    def formula(self, formula: Term, *, negated: bool = False) -> tuple[Any, dict[int, Any]]:
        """A formula that is defined, and the facts that give its atoms their meaning."""
        if (formula, negated) not in self._formulas:
            meanings: dict[int, Any] = {}
            self._formulas[formula, negated] = self._formula(formula, negated, meanings), meanings
        return self._formulas[formula, negated]

    def premise(self, formula: Term) -> Any:
        """A formula and its atoms' meanings as one term.

        It lives as long as the context. z3 reuses the ids of freed terms and its search follows them, so a
        term that was left to the garbage collector would change the proof from run to run.
        """
        if formula not in self._premises:
            fact, meanings = self.formula(formula)
            self._premises[formula] = z3.And(fact, *meanings.values())
        return self._premises[formula]

    def _formula(self, formula: Term, negated: bool, meanings: dict[int, Any]) -> Any:
        op, args = formula.op, formula.args
        if op in (And, Or):
            return (z3.And if (op is And) != negated else z3.Or)(
                [self._formula(a, negated, meanings) for a in args]
            )
        if not isinstance(formula, Relation) or not args[0].scalar:
            raise Refused("arithmetic speaks only of scalars")
        gap = self._value(self.normal.poly(args[1] - args[0]), meanings)
        if op in (Equal, Unequal):
            return gap == 0 if (op is Equal) != negated else gap != 0
        gap, strict = -gap if negated else gap, formula.strict != negated
        return gap >= 0 if not strict else gap >= 1 if all(arg.whole for arg in args) else gap > 0

    def _value(self, poly: Poly, meanings: dict[int, Any]) -> Any:
        terms = [z3.RealVal(0, self._context)] * (not poly)
        for monomial, coefficient in poly.items():
            factors = [z3.RealVal(coefficient, self._context)] * (coefficient != 1 or not monomial)
            for number, exponent in monomial:
                value, more = self._atom(number, exponent < 0)
                meanings |= more
                factors += [value] * abs(exponent)
            terms.append(reduce(lambda a, b: a * b, factors))
        return reduce(lambda a, b: a + b, terms)

    def _atom(self, number: int, inverted: bool) -> tuple[Any, dict[int, Any]]:
        if (number, inverted) not in self._atoms:
            atom, meanings = self.normal.atoms[number], dict[int, Any]()
            value = z3.Real(f"{'inverse ' * inverted}{number}", self._context)
            alone: Poly = {((number, 1),): Fraction(1)}
            parts = [self._value(part, meanings) for part in ([alone] if inverted else atom.parts)]
            if inverted or atom.kind == "inverse":
                meanings[value.get_id()] = value * parts[0] == 1
            elif atom.kind == "root":
                meanings[value.get_id()] = z3.And(
                    value >= 0, reduce(lambda a, b: a * b, [value] * atom.order) == parts[0]
                )
            elif atom.kind == "sign":
                meanings[value.get_id()] = z3.Or(
                    z3.And(parts[0] > 0, value == 1),
                    z3.And(parts[0] == 0, value == 0),
                    z3.And(parts[0] < 0, value == -1),
                )
            elif parts:
                parts += [-parts[0]] * (atom.kind == "abs")
                bounds = [value <= part if atom.kind == "min" else value >= part for part in parts]
                meanings[value.get_id()] = z3.And(*bounds, z3.Or([value == part for part in parts]))
            self._atoms[number, inverted] = value, meanings
        return self._atoms[number, inverted]
