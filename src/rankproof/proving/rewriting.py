"""Equations as rewriting rules, completed as far as is needed: a truncated Gröbner basis."""

import heapq
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction

from ..theory.kernel import Proof
from ..theory.operators import Equal, total
from ..theory.terms import ONE, SCALAR, Shape, Term
from .forms import TooLong, hole_at, product, trace, transposed
from .words import Monomial, Poly, Word, Words, added, between

MAX_RULES = 120
MAX_STEPS = 1500  # of one reduction


@dataclass(frozen=True)
class Part:
    """coefficient · scalars · left · rule · right. The `view` "T" transposes the rule; "tr" traces it."""

    rule: "Rule"
    coefficient: Fraction
    scalars: Word = ()
    left: Word = ()
    right: Word = ()
    view: str = ""


@dataclass(eq=False)
class Rule:
    """`poly` is zero. That is the known `equation`, or else `poly` is the sum of the `parts`."""

    poly: Poly
    shape: Shape
    equation: Term | None = None
    parts: list[Part] = field(default_factory=list)
    lead: Monomial = ((), ())


class Rewriter:
    """`establish` makes an equation known, and is asked only for those that a proof uses.

    `tick` counts one step, and raises once the effort is spent.
    """

    def __init__(
        self, words: Words, proof: Proof, establish: Callable[[Term], bool], tick: Callable[[], None]
    ) -> None:
        self.words, self.proof, self.establish, self.tick = words, proof, establish, tick
        self.rules: list[Rule] = []
        self._by_start: dict[Word, list[Rule]] = {}
        self._pairs: list[tuple[int, int, Shape, list[Part]]] = []
        self._seen: set[Term] = set()
        self._count = itertools.count()

    def assume(self, equation: Term) -> None:
        if equation not in self._seen:
            self._seen.add(equation)
            left, right = equation.args
            poly = added([(1, self.words.opened(left)), (-1, self.words.opened(right))])
            given = Rule(poly, left.shape, equation)
            self._add(given)
            if left.scalar and any(word for word, _ in poly):
                self._consider([Part(given, Fraction(1), view="tr")], SCALAR)

    def define_traces(self, poly: Poly) -> None:
        """Let a row … column inside a word become the scalar that it is."""
        for letter in {letter for _, scalars in poly for letter in scalars if letter in self.words.traces}:
            word, term = self.words.traces[letter], self.words.terms[letter]
            if self.words.terms[word[0]].shape[0] == ONE and term not in self._seen:
                self._seen.add(term)
                poly = {(word, ()): Fraction(1), ((), (letter,)): Fraction(-1)}
                self._add(Rule(poly, SCALAR, Equal(term, term)))

    def _add(self, rule: Rule) -> None:
        if not rule.poly:
            return
        rule.lead = max(rule.poly, key=self.words.rank)
        if self._step(rule.lead, rule.shape):
            return self._consider([Part(rule, Fraction(1))], rule.shape)
        if not rule.lead[0] and (rule.shape != SCALAR or not rule.lead[1]):
            return
        self.rules.append(rule)
        self._by_start.setdefault(rule.lead[0][:1], []).append(rule)
        for other in self.rules:
            for degree, shape, parts in (*self._overlaps(rule, other), *self._overlaps(other, rule)):
                heapq.heappush(self._pairs, (degree, next(self._count), shape, parts))
        if rule.lead[0]:
            self._consider([Part(rule, Fraction(1), view="T")], rule.shape[::-1])

    def _overlaps(self, a: Rule, b: Rule) -> Iterator[tuple[int, Shape, list[Part]]]:
        (u, s), (v, t) = a.lead, b.lead
        lacks = [tuple((Counter(y) - Counter(x)).elements()) for x, y in ((s, t), (t, s))]
        starts = [
            k for k in range(len(u)) if v and u[k : k + len(v)] == v[: len(u) - k] and (k or a is not b)
        ]
        for k in starts if v else [0] * (len(lacks[0]) < len(t) and a is not b):
            after = v[len(u) - k :]
            first = Part(a, 1 / a.poly[a.lead], lacks[0], (), after)
            second = Part(b, -1 / b.poly[b.lead], lacks[1], u[:k], u[k + len(v) :])
            shape = a.shape[0], (b if after else a).shape[1]
            yield len(u) + len(after) + len(s) + len(lacks[0]), shape, [first, second]

    def _value(self, part: Part) -> Poly:
        poly = self.words.transposed(part.rule.poly) if part.view == "T" else part.rule.poly
        if part.view != "tr":
            return between(part.left, poly, part.right, part.scalars)
        return between(
            part.left, self.words.trace(between((), poly, part.right), part.rule.shape), (), part.scalars
        )

    def _consider(self, parts: list[Part], shape: Shape) -> None:
        poly, more = self.reduced(added((part.coefficient, self._value(part)) for part in parts), shape)
        if poly:
            scale = 1 / poly[max(poly, key=self.words.rank)]
            parts = [_scaled(part, scale) for part in parts] + [_scaled(part, -scale) for part in more]
            self._add(Rule(added([(scale, poly)]), shape, parts=parts))

    def _step(self, monomial: Monomial, shape: Shape) -> Part | None:
        word, scalars = monomial
        for k, rule, rest in self._matches(word, scalars):
            return Part(rule, Fraction(1), rest, word[:k], word[k + len(rule.lead[0]) :])
        for at, letter in enumerate(scalars):
            others = scalars[:at] + scalars[at + 1 :]
            for turned in self.words.rotations(self.words.traces.get(letter, ())):
                for _, rule, rest in self._matches(turned, others, at_start=True):
                    part = Part(rule, Fraction(1), rest, word, turned[len(rule.lead[0]) :], "tr")
                    if max(self._value(part), key=self.words.rank, default=None) == monomial:
                        return part
        return None

    def _matches(self, word: Word, scalars: Word, at_start: bool = False) -> Iterator[tuple[int, Rule, Word]]:
        starts = [(0, word[:1])] if at_start else [*((k, word[k : k + 1]) for k in range(len(word))), (0, ())]
        for k, start in starts:
            for rule in self._by_start.get(start, ()):
                lead, needed = rule.lead
                if word[k : k + len(lead)] == lead and (not needed or Counter(needed) <= Counter(scalars)):
                    yield (
                        k,
                        rule,
                        tuple((Counter(scalars) - Counter(needed)).elements()) if needed else scalars,
                    )

    def reduced(self, poly: Poly, shape: Shape) -> tuple[Poly, list[Part]]:
        """What remains, and the parts that were taken away."""
        pending, rest, parts = dict(poly), Poly(), list[Part]()
        while pending:
            self.tick()
            monomial = max(pending, key=self.words.rank)
            if (part := self._step(monomial, shape)) is None:
                rest[monomial] = pending.pop(monomial)
                continue
            value = self._value(part)
            parts.append(_scaled(part, pending[monomial] / value[monomial]))
            pending = added([(1, pending), (-parts[-1].coefficient, value)])
            if len(parts) > MAX_STEPS:
                raise TooLong
        return rest, parts

    def complete(self, degree: int, pairs: int) -> bool:
        """Resolve overlaps up to a degree until one gives a new rule, and say whether one did."""
        before = len(self.rules)
        for _ in range(pairs):
            if (
                len(self.rules) > before
                or not self._pairs
                or self._pairs[0][0] > degree
                or before > MAX_RULES
            ):
                break
            _, _, shape, parts = heapq.heappop(self._pairs)
            self._consider(parts, shape)
        return len(self.rules) > before

    def prove(self, goal: Term, rules: int) -> bool:
        left, right = goal.args
        poly, parts = self.words.poly(left - right), list[Part]()
        degree = 4 + max((self.words.rank(m)[0] + self.words.rank(m)[2] for m in poly), default=0)
        for _ in range(rules + 1):
            poly, more = self.reduced(poly, left.shape)
            parts += more
            if not poly or not self.complete(degree, 400):
                break
        if poly:  # the rules are not confluent on traces, so the later ones may do better from the start
            poly, parts = self.reduced(self.words.poly(left - right), left.shape)
        return not poly and self._conclude(goal, parts)

    def _conclude(self, goal: Term, parts: list[Part]) -> bool:
        holes: dict[Rule, Term] = {}
        terms = []
        for part in parts:
            if not self._known(part.rule):
                return False
            hole = holes.setdefault(part.rule, hole_at(len(holes), part.rule.shape))
            left, right = ([self.words.terms[letter] for letter in word] for word in (part.left, part.right))
            inside = [transposed(hole) if part.view == "T" else hole, *right]
            matrices = [trace(product(inside)), *left] if part.view == "tr" else [*left, *inside]
            terms.append(self.words.monomial(part.coefficient, part.scalars, matrices, goal.args[0].shape))
        equations = [(hole, rule.equation) for rule, hole in holes.items()]
        return bool(self.proof.rewrite(goal, total(terms, goal.args[0].shape), equations))

    def _known(self, rule: Rule) -> bool:
        if rule.equation is None:
            rest = added([(-1, rule.poly), (1, {rule.lead: rule.poly[rule.lead]})])
            sides = (self.words.term(side, rule.shape) for side in ({rule.lead: rule.poly[rule.lead]}, rest))
            rule.equation = Equal(*sides)
        if not rule.parts:
            return self.establish(rule.equation)
        return bool(self.proof.theorem(rule.equation)) or self._conclude(rule.equation, rule.parts)


def _scaled(part: Part, factor: Fraction) -> Part:
    return Part(part.rule, part.coefficient * factor, part.scalars, part.left, part.right, part.view)
