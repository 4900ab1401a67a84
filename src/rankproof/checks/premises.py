"""The premises of a derivation that none of its steps shows: find them, and hold them to real cases."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import sympy as sp

from ..model.evidence import Evidence, Outcome
from ..theory import Derivation, evaluate, latex
from ..theory.symbolic.derivation import Step
from .base import CheckError, Context
from .casewise import CaseOptions, CasewiseCheck
from .search import CaseTrial
from .sides import FLOATING, Gap
from .storage import show

Meanings = Callable[[Any], Mapping[Any, Any]]

_RTOL = 1e-7  # a square root of a rounded value keeps half of its digits
_EXAMPLES = 12


def restates(premise: sp.Basic, conclusion: sp.Basic) -> bool:
    """Does `premise` say `conclusion` outright, up to moving terms across and a constant factor?"""
    if isinstance(conclusion, sp.And):
        return all(restates(premise, part) for part in conclusion.args)
    if isinstance(premise, sp.And):
        return any(restates(part, conclusion) for part in premise.args)
    if premise == conclusion or not all(isinstance(side, sp.Rel) for side in (premise, conclusion)):
        return bool(premise == conclusion)
    if any(side.is_Matrix for side in (*premise.args, *conclusion.args)):
        return bool(premise == conclusion.reversed)
    (known, said), (wanted, needed) = _moved(premise), _moved(conclusion)
    if known != wanted and (known, wanted) not in (("<", "<="), ("==", "<=")):
        return False
    return bool(said == needed or (known in ("==", "!=") and said == -needed))


def free_premises(step: Step, earlier: Sequence[Step]) -> list[sp.Basic]:
    shown = [other.claimed for other in earlier if set(other.when) <= set(step.when)]
    premises = (premise for premise in step.given if premise not in step.when and premise is not sp.true)
    return [premise for premise in premises if not any(restates(fact, premise) for fact in shown)]


def is_circular(step: Step, earlier: Sequence[Step]) -> bool:
    assumed = [*step.when, *free_premises(step, earlier)]
    return bool(assumed) and restates(sp.And(*assumed, evaluate=False), step.claimed)


class Premises(CasewiseCheck):
    """Evaluates each free premise at what its symbols mean in a case."""

    default_examples = _EXAMPLES

    def __init__(self, proof: Derivation, means: Meanings, options: CaseOptions) -> None:
        super().__init__("Premises", {**options})
        self.proof, self.means, self._reaches_far = proof, means, False
        self.premises: list[sp.Basic] = []
        self.tested = Counter[sp.Basic]()

    def test(self, evidence: Evidence, context: Context) -> None:
        steps = self.proof.steps
        self.premises = [p for k, step in enumerate(steps) for p in free_premises(step, steps[:k])]
        self.tested.clear()
        tally = self.explore(context)
        evidence.random |= self.searches
        if tally.violation:
            raise CheckError(f"the premise {tally.violation.left} is false at {show(tally.violation.case)}")
        if untested := [premise for premise in self.premises if not self.tested[premise]]:
            evidence.outcome = Outcome.UNDECIDED
            evidence.detail += f" No case gives values to the premise ${latex(untested[0])}$."
        elif self.premises:
            evidence.detail += f" Its premises hold at {len(tally.passed)} cases."

    def trial(self, case: Any) -> CaseTrial | None:
        meanings = {str(symbol): value for symbol, value in self.means(case).items()}
        nothing = Gap(0.0, 0.0, FLOATING, None)
        for premise in self.premises:
            symbols = premise.atoms(sp.IndexedBase, sp.MatrixSymbol)
            symbols |= {
                s
                for s in premise.free_symbols
                if isinstance(s, sp.Symbol) and str(s) not in map(str, symbols)
            }
            if all(str(symbol) in meanings for symbol in symbols):
                self.tested[premise] += 1
                if not _holds(premise, {symbol: meanings[str(symbol)] for symbol in symbols}):
                    return CaseTrial(case, premise, None, nothing, True)
        return CaseTrial(case, None, None, nothing, False)


def _moved(relation: sp.Rel) -> tuple[str, sp.Expr]:
    """The relation as "expression ⋈ 0", without a positive constant factor."""
    flipped = ">" in relation.rel_op
    difference = relation.rhs - relation.lhs if flipped else relation.lhs - relation.rhs
    return relation.rel_op.replace(">", "<"), difference.expand(deep=False).as_content_primitive()[1]


def _holds(premise: sp.Basic, values: Mapping[sp.Basic, Any]) -> bool:
    if not isinstance(premise, sp.Eq | sp.Le | sp.Ge):
        return evaluate(premise, values) is sp.true
    left, right = ([sp.N(evaluate(term, values)) for term in sp.Add.make_args(side)] for side in premise.args)
    excess = sum(left) - sum(right)
    excess = abs(excess) if isinstance(premise, sp.Eq) else excess if isinstance(premise, sp.Le) else -excess
    return bool(excess <= _RTOL * max(map(abs, left + right)) + _RTOL**2)
