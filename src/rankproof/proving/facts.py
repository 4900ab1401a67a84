"""Prove a relation between scalars: gather facts about its terms, and let z3 say which of them it needs."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import z3

from ..theory.kernel import Refused
from ..theory.kernel.polynomials import Poly
from ..theory.operators import (
    All,
    AtMost,
    Below,
    Det,
    Equal,
    Exp,
    FrobeniusNorm,
    Log,
    Min,
    NuclearNorm,
    OneNorm,
    Prec,
    Preceq,
    Rank,
    SingularValue,
    SpectralNorm,
    Sum,
    Trace,
    Unequal,
    eye,
    is_euclidean,
    positive,
)
from ..theory.terms import Term, number, walk
from . import averages, entrywise, functions, sums
from .equations import reduced
from .forms import closed_parts, is_scalar_relation, traced
from .matching import Kind, kind

if TYPE_CHECKING:
    from .prover import Prover

MAX_NEW_FACTS = 90  # in one round
EFFORT = 300_000  # of z3, for one question
_ALWAYS: set[Kind] = {Trace, FrobeniusNorm, "root", "inverse", Sum}
_SAME: dict[Kind, Kind] = {SpectralNorm: SingularValue, SingularValue: SpectralNorm}
_RELATED: dict[Kind, Kind] = _SAME | {
    FrobeniusNorm: SpectralNorm,
    NuclearNorm: SpectralNorm,
    Rank: NuclearNorm,
}
_RELATED |= {Exp: Log, Log: Exp, "matrix exp": Exp, Det: "power"}
Fact = tuple[Term, Callable[[], object]]  # a formula that may hold, and how to try to make it known


class Facts:
    """Facts are believed on the word of the samples, and proved only once z3 has used them."""

    def __init__(self, prover: "Prover", goal: Term, depth: int) -> None:
        self.prover, self.proof, self.goal, self.depth = prover, prover.proof, goal, depth
        self.pool: dict[Term, Callable[[], object]] = {}
        self.bank: dict[Kind, list[Term]] = {}
        self._seen: set[object] = set()
        self._fresh: list[Term] = []
        self._offer(
            (formula, lambda: True)
            for formula in prover.known(stated=not depth)
            if is_scalar_relation(formula)
        )
        self._note(goal, *prover.known(stated=True))
        self.kinds = _ALWAYS | set(self.bank) | {_RELATED[each] for each in self.bank if each in _RELATED}
        self.kinds |= {each for own in self.bank for each in prover.defining(own)}
        if (
            any(part.op is Rank for each in prover.known(stated=True) for part in walk(each))
            or self.kinds & {NuclearNorm}
            or any(part.op is Min for part in closed_parts(goal))
        ):
            self.kinds |= {Rank}

    def _note(self, *terms: Term) -> None:
        for term in closed_parts(*terms):
            is_fact = term.op in (Equal, Preceq, Prec) and not term.args[0].scalar
            if term not in self._seen and (kind(term) or is_fact) and not (is_fact and term is self.goal):
                self._seen.add(term)
                label = kind(term) or term.op
                for each in dict.fromkeys([label, _SAME.get(label, label)]):
                    self.bank.setdefault(each, []).append(term)
                if not is_fact:
                    self._fresh.append(term)
            if (traced(term) is not None or is_euclidean(term)) and ("words", term) not in self._seen:
                self._seen.add(("words", term))
                words = self.prover.words
                letters = {
                    letter for _, own in words.poly(term**2 if is_euclidean(term) else term) for letter in own
                }
                self._note(*(words.terms[letter] for letter in sorted(letters) if letter in words.traces))

    def _offer(self, facts: Iterator[Fact]) -> list[Term]:
        taken = []
        for formula, realize in facts:
            try:
                key = self.proof.key(formula)
                self.proof.solver.formula(formula)
            except Refused:
                continue
            is_trivial = formula.op in (Equal, AtMost) and not self.proof.normal.poly(
                formula.args[1] - formula.args[0]
            )
            if (key, formula) not in self._seen and not is_trivial:
                self._seen.add((key, formula))
                self.pool[formula] = realize
                taken.append(formula)
        return taken

    def grow(self) -> bool:
        """One round of facts about the terms so far. Their terms join those."""
        fresh, self._fresh = self._fresh, []
        cited = [
            (each.formula, partial(self.prover.cite, each, self.depth - 1))
            for each in self.prover.instances(self.bank, self.kinds, is_scalar_relation)
            if ("cited", each.formula, each.premises) not in self._seen
            and not self._seen.add(("cited", each.formula, each.premises))  # type: ignore[func-returns-value]
        ]
        measured = {term.args[0] for terms in self.bank.values() for term in terms if is_euclidean(term)}

        def is_new(part: Term) -> bool:
            is_known_length = is_euclidean(part) and part.args[0] in measured
            return bool(kind(part)) and part not in self._seen and not is_known_length

        cited.sort(key=lambda fact: sum(map(is_new, closed_parts(fact[0]))))
        own = (fact for term in fresh for fact in self._about(term))
        taken = []
        if ("whole", self.goal) not in self._seen:
            self._seen.add(("whole", self.goal))
            self._note(*(taken := self._offer(self._of_the_goal())))
        taken += self._offer(itertools.chain(own, cited[:MAX_NEW_FACTS]))
        self._note(*taken)
        return bool(taken + self._offer(self._congruences()) + self._offer(self._specialized()))

    def _of_the_goal(self) -> Iterator[Fact]:
        prover, goal, depth = self.prover, self.goal, self.depth
        if functions.is_concerned(goal):
            yield from functions.at_points(prover, goal, depth)
        if depth > 1 and averages.averages_in(goal):
            yield from averages.facts(prover, goal, depth - 1)
        if depth > 2 and any(part.op in (Sum, OneNorm) for part in closed_parts(goal)):
            yield from entrywise.facts(prover, goal, depth - 1)

    def _about(self, term: Term) -> Iterator[Fact]:
        prover, depth = self.prover, self.depth - 1
        if is_euclidean(term):
            (x,) = term.args
            square = positive(term**2)
            yield (
                square,
                lambda: (
                    prover.defined(x, depth) and self.proof.squares(square, [(number(1), x, eye(x.shape[0]))])
                ),
            )
        if traced(term) is not None and (simpler := reduced(prover, term)) is not None:
            yield Equal(term, simpler), partial(prover.establish, Equal(term, simpler), depth)
        yield from sums.facts(prover, term, depth)

    def _congruences(self) -> Iterator[Fact]:
        """f(X) = f(Y), where X and Y look equal."""
        key = self.proof.normal.key
        for label, terms in self.bank.items():
            distinct = list(
                {key(term): term for term in terms if kind(term) and term.scalar and not term.binds}.values()
            )
            for a, b in itertools.combinations(distinct[:14] if label is not Trace else [], 2):
                alike = (a.head, [x.shape for x in a.args]) == (b.head, [y.shape for y in b.args])
                if alike and all(
                    self.prover.samples.allow(Equal(*pair))
                    for pair in zip(a.args, b.args, strict=True)
                    if pair[0] is not pair[1]
                ):
                    yield Equal(a, b), partial(self.prover.congruent, a, b, self.depth - 1)

    def _specialized(self) -> Iterator[Fact]:
        places = {
            arg for terms in self.bank.values() for term in terms if not term.binds for arg in term.args[1:]
        }
        for formula in (each for each in self.prover.known() if isinstance(each, All)):
            for place in sorted((place for place in places if place.whole), key=repr):
                yield from sums.specialized(self.prover, formula, place, self.depth - 1)

    def solve(self) -> bool:
        for _ in range(8):
            if (core := self._core()) is None:
                return False
            core = list(map(self._plainest, core))
            failed = next((each for each in core if not self._realized(each)), None)
            if failed is None:
                return bool(self.proof.arithmetic(self.goal, core))
            del self.pool[failed]
        return False

    def _plainest(self, formula: Term) -> Term:
        """Of the facts that say the same, the one that a proof shows best."""
        if self.proof.theorem(formula):
            return formula
        key = self.proof.key(formula)
        return min((each for each in self.pool if (key, each) in self._seen), key=lambda each: each.nodes)

    def _realized(self, formula: Term) -> bool:
        try:
            if not self.prover.defined(formula, self.depth - 1):
                return False
            return bool(self.proof.theorem(formula) or (self.pool[formula]() and self.proof.theorem(formula)))
        except Refused:
            return False

    def _atoms(self, formula: Term) -> frozenset[int]:
        """The atoms of a formula, with those inside them."""
        normal, found = self.proof.normal, set[int]()
        pending = [
            normal.poly(each.args[1] - each.args[0])
            for each in closed_parts(formula)
            if each.op in (Equal, Unequal, AtMost, Below)
        ]
        for poly in pending:
            new = {atom for monomial in poly for atom, _ in monomial} - found
            found |= new
            pending += [part for atom in new for part in normal.atoms[atom].parts]
        return frozenset(found)

    def _is_squared(self, atom: int, formula: Term) -> bool:
        """Whether it has only even powers in a hypothesis, as t has in a ≥ t², so that its sign is known."""
        if formula.op not in (Equal, AtMost, Below) or formula not in self.prover.known(stated=True):
            return False
        poly = self.proof.normal.poly(formula.args[1] - formula.args[0])
        return {power % 2 for monomial in poly for own, power in monomial if own == atom} == {0}

    def _core(self) -> list[Term] | None:
        """Few facts from which the goal follows. A fact with an atom that nothing else has seldom helps."""
        atoms, own = {formula: self._atoms(formula) for formula in self.pool}, self._atoms(self.goal)
        reached = set(own)
        for _ in range(6):
            reached |= {atom for each in atoms.values() if each & reached for atom in each}
        facts = [formula for formula in self.pool if atoms[formula] & reached or not own]
        defined = {number for number, atom in enumerate(self.proof.normal.atoms) if atom.parts}
        for _ in range(4):
            counts = Counter(atom for formula in facts for atom in atoms[formula] - own - defined)
            facts = [
                formula
                for formula in facts
                if all(counts[atom] != 1 or self._is_squared(atom, formula) for atom in atoms[formula])
            ]
        closed = [formula for formula in facts if atoms[formula] - defined <= own]
        model, core = self._ask(facts, complete=False)
        if core is not None or model is not None:
            return core and self._least(core, complete=False)
        # The complete procedure gets one fact at a time: the simplest that its last model breaks.
        closed.sort(key=lambda formula: (len(atoms[formula] - own), formula.nodes))
        chosen = [formula for formula in closed if self.proof.theorem(formula) and atoms[formula] <= own]
        for _ in range(8):
            model, core = self._ask(chosen, complete=True)
            if model is None:
                return core and self._least(core, complete=True)
            if (broken := next((each for each in closed if self._breaks(model, each)), None)) is None:
                break
            chosen.append(broken)
        if len(facts) <= 30 and len(own.union(*map(atoms.__getitem__, facts))) <= 14:
            return (core := self._ask(facts, complete=True)[1]) and self._least(core, complete=True)
        return None

    def _breaks(self, model: Any, formula: Term) -> bool:
        """In floating point, with each root, quotient and extreme computed from its parts."""
        if formula.op not in (Equal, AtMost, Below):
            return False
        try:
            gap = self._value(model, self.proof.normal.poly(formula.args[1] - formula.args[0]))
        except (ArithmeticError, ValueError):
            return True
        return gap < -1e-9 or (formula.op is Equal and gap > 1e-9) or (formula.op is Below and gap <= 0)

    def _value(self, model: Any, poly: Poly) -> float:
        return sum(
            float(c) * math.prod(self._atom(model, a) ** e for a, e in monomial)
            for monomial, c in poly.items()
        )

    def _atom(self, model: Any, number: int) -> float:
        made = self.proof.normal.atoms[number]
        if not (parts := [self._value(model, part) for part in made.parts]):
            found = model.eval(z3.Real(str(number), model.ctx), model_completion=True)
            return float((found.approx(15) if z3.is_algebraic_value(found) else found).as_fraction())
        if made.kind == "inverse":
            return 1 / parts[0]
        if made.kind == "root":
            return math.pow(parts[0], 1 / made.order)
        sign = (parts[0] > 0) - (parts[0] < 0)
        return {"abs": abs(parts[0]), "sign": sign, "max": max(parts), "min": min(parts)}[made.kind]

    def _ask(self, facts: list[Term], complete: bool, effort: int = EFFORT) -> tuple[Any, list[Term] | None]:
        """A model in which the facts hold and the goal fails, or the facts that give the goal, or neither."""
        self.prover.spend()
        arithmetic = self.proof.solver
        solver = arithmetic.solver(effort if self.depth > 1 else effort // 6, complete=complete)
        negation, meanings = arithmetic.formula(self.goal, negated=True)
        solver.add(negation, *meanings.values())
        encoded = [arithmetic.premise(formula) for formula in facts]
        if complete:
            solver.add(*encoded)
        answer = solver.check(*([] if complete else encoded))
        if answer != z3.unsat:
            return solver.model() if answer == z3.sat else None, None
        used = {each.get_id() for each in (encoded if complete else solver.unsat_core())}
        return None, [formula for formula, each in zip(facts, encoded, strict=True) if each.get_id() in used]

    def _least(self, core: list[Term], complete: bool) -> list[Term]:
        if self.prover.is_frugal:  # one such question can take z3 many seconds
            return core
        for formula in sorted(core, key=lambda each: (bool(self.proof.theorem(each)), -each.nodes)):
            if (
                formula in core
                and (fewer := self._ask([e for e in core if e is not formula], complete, EFFORT // 4)[1])
                is not None
            ):
                core = fewer
        return core
