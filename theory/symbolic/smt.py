"""Decide polynomial and piecewise statements over the reals with z3. Trusted code."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

import sympy as sp
import z3
from sympy.core.function import AppliedUndef
from sympy.matrices.expressions.matexpr import MatrixElement

from .symbols import ScalarExpectation, Unsupported

WORK_LIMIT = 30_000_000  # z3's own count of steps, so that the answer does not depend on the machine's load

_RELATIONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_CONNECTIVES = {sp.And: z3.And, sp.Or: z3.Or, sp.Not: z3.Not, sp.Implies: z3.Implies, sp.ITE: z3.If}
_SIGNS = {"positive": ">", "nonnegative": ">=", "negative": "<", "nonpositive": "<=", "nonzero": "!="}
_TAKEN_AS_REAL = (sp.Symbol, sp.Indexed, MatrixElement, sp.Trace, ScalarExpectation, AppliedUndef)


@dataclass(frozen=True)
class Validity:
    """If not `valid`, `model` holds rational values that may break the statement."""

    valid: bool
    model: dict[sp.Expr, sp.Rational] = field(default_factory=dict)


def decide(statement: sp.Basic, given: Sequence[sp.Basic] = ()) -> Validity:
    """Does `statement` follow from `given` and the symbols' signs, for all real values?

    A subexpression that z3 cannot express, such as a symbolic power, counts as an unknown with its sign.
    Contradictory hypotheses, from which anything would follow, raise `Unsupported`, as does giving up.
    """
    translate = _Z3Translator()
    hypotheses = [translate(hypothesis) for hypothesis in given]
    translate.radicands.clear()  # a hypothesis about a root presumes that the root is real
    goal = translate(statement)
    if _solve(*translate.facts, *hypotheses) is None:
        raise Unsupported("the hypotheses contradict each other")
    real_roots = [radicand >= 0 for radicand in translate.radicands]
    model = _solve(*translate.facts, *hypotheses, z3.Not(z3.And(goal, *real_roots)))
    if model is None:
        return Validity(True)
    values = {
        atom: model.eval(unknown, model_completion=True) for atom, unknown in translate.unknowns.items()
    }
    rational = {atom: value.as_fraction() for atom, value in values.items() if z3.is_rational_value(value)}
    return Validity(False, {atom: sp.Rational(value) for atom, value in rational.items()})


def _solve(*constraints: z3.BoolRef) -> z3.ModelRef | None:
    solver = z3.SolverFor("QF_NRA")
    solver.set("rlimit", WORK_LIMIT)
    solver.add(*constraints)
    answer = solver.check()
    if answer == z3.unknown:
        raise Unsupported(f"z3 gave up ({solver.reason_unknown()})")
    return solver.model() if answer == z3.sat else None


class _Z3Translator:
    def __init__(self) -> None:
        self.unknowns: dict[sp.Expr, z3.ArithRef] = {}
        self.facts: list[z3.BoolRef] = []
        self.radicands: list[z3.ArithRef] = []

    def __call__(self, e: sp.Basic) -> Any:
        if e is sp.true or e is sp.false:
            return z3.BoolVal(e is sp.true)
        if e.is_Matrix or (isinstance(e, sp.Expr) and not e.is_commutative):
            raise Unsupported(f"{e} is not a real number")
        if isinstance(e, sp.Rational):
            return z3.RealVal(f"{e.p}/{e.q}")
        if isinstance(e, sp.Rel):
            return _RELATIONS[e.rel_op](self(e.lhs), self(e.rhs))
        if type(e) in _CONNECTIVES:
            return _CONNECTIVES[type(e)](*map(self, e.args))
        if isinstance(e, sp.Equivalent):
            return z3.And(*(self(e.args[0]) == self(other) for other in e.args[1:]))
        if isinstance(e, sp.Add | sp.Mul):
            return reduce(operator.add if e.is_Add else operator.mul, map(self, e.args))
        if isinstance(e, sp.Max | sp.Min):
            better = operator.ge if isinstance(e, sp.Max) else operator.le
            return reduce(lambda a, b: z3.If(better(a, b), a, b), map(self, e.args))
        if isinstance(e, sp.Abs) and not _has_complex_symbol(e):
            return z3.Abs(self(e.args[0]))
        if isinstance(e, sp.sign):
            value = self(e.args[0])
            return z3.If(value > 0, z3.RealVal(1), z3.If(value < 0, z3.RealVal(-1), z3.RealVal(0)))
        if isinstance(e, sp.Piecewise):
            undefined = z3.FreshReal()  # where no branch applies
            return reduce(lambda rest, p: z3.If(self(p.cond), self(p.expr), rest), e.args[::-1], undefined)
        if isinstance(e, sp.Pow) and e.exp.is_Rational:
            base = self(e.base) if e.exp.q == 1 else self._root(e.base, e.exp.q)
            return _power(base, e.exp.p) if e.exp > 0 else 1 / _power(base, -e.exp.p)
        return self._unknown(e)

    def _root(self, base: sp.Expr, degree: int) -> z3.ArithRef:
        radicand = self(base)
        root = self.unknowns.setdefault(sp.Pow(base, sp.Rational(1, degree), evaluate=False), z3.FreshReal())
        self.facts.append(z3.Implies(radicand >= 0, z3.And(root >= 0, _power(root, degree) == radicand)))
        self.radicands.append(radicand)
        return root

    def _unknown(self, e: sp.Basic) -> z3.ArithRef:
        if e not in self.unknowns:
            if isinstance(e, sp.Sum):
                self(e.function)  # refuses a term that is not real
            elif not (e.is_real or (isinstance(e, _TAKEN_AS_REAL) and _is_undeclared(e))):
                raise Unsupported(f"{e} is not known to be real")
            unknown = self.unknowns[e] = z3.FreshReal()
            self.facts += [
                _RELATIONS[op](unknown, 0) for sign, op in _SIGNS.items() if getattr(e, f"is_{sign}")
            ]
            if e.is_integer:
                self.facts.append(z3.Or(unknown <= -1, unknown == 0, unknown >= 1))
        return self.unknowns[e]


def _has_complex_symbol(e: sp.Basic) -> bool:
    return any(atom.is_complex and not atom.is_real for atom in e.atoms(sp.Symbol, sp.Indexed, AppliedUndef))


def _is_undeclared(e: sp.Basic) -> bool:
    """Nothing says that it is real, and nothing that it may be complex."""
    return e.is_real is None and not _has_complex_symbol(e) and not e.has(sp.I)


def _power(base: z3.ArithRef, exponent: int) -> z3.ArithRef:
    return reduce(operator.mul, [base] * exponent, z3.RealVal(1))
