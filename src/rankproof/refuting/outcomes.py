"""A statement's hypotheses with a symbol for each outcome of each unnamed law, for the recipes."""

from collections.abc import Callable, Iterator, Sequence

from ..theory.operators import (
    All,
    Arbitrary,
    Block,
    Column,
    Columns,
    Entry,
    Equal,
    Every,
    Law,
    Marginal,
    Mean,
    Sum,
    Vec,
    eye,
    total,
)
from ..theory.terms import ONE, SCALAR, Lambda, Outcomes, Term, number, rewritten, substitute, symbol, walk

MAX_LEVELS = 2  # of conditioning, each of which doubles the outcomes


class FiniteLaws:
    """`new` makes a free symbol of a shape and a kind."""

    def __init__(self, formulas: Sequence[Term], new: Callable[..., Term]) -> None:
        parts = list(walk(*formulas))
        tables = [part for part in parts if not part.args and isinstance(part.sort, Outcomes)]
        chains = {
            law.args[0]: [table for table, _ in law.given] for law in parts if isinstance(law, Arbitrary)
        }
        levels = sorted(_levels(parts))[:MAX_LEVELS]
        self.count = 2 ** (max(len(levels), 1) + 1)
        self.values: dict[Term, list[Term]] = {}
        self.weights: dict[Term, list[Term]] = {}
        for table in sorted(tables, key=lambda each: len(chains.get(each, []))):
            earlier = chains.get(table, [])
            repeats = 2 ** sum(level > len(earlier) for level in levels)
            self.values[table] = [symbol(f"{table!r}@{k // repeats}", table.shape) for k in range(self.count)]
            self.weights[table] = self.weights[earlier[0]] if earlier else self._weights(new)

    def _weights(self, new: Callable[..., Term]) -> list[Term]:
        """Every second one is never zero, so that its value can be solved for."""
        weights = [
            new(SCALAR) ** 2 + 1 if k % 2 else new(SCALAR, "mask") * new(SCALAR) ** 2
            for k in range(self.count - 1)
        ]
        return [*weights, number(1)]

    @property
    def steps(self) -> list[tuple[Term, Term]]:
        """Each table, from the symbols of its outcomes."""
        return [
            (
                table,
                Block.of(
                    [
                        [w, x if x.scalar else Vec(x.T).T]
                        for w, x in zip(self.weights[table], values, strict=True)
                    ]
                ),
            )
            for table, values in self.values.items()
        ]

    def unrolled(self, facts: Sequence[Term]) -> list[Term]:
        """What still speaks of a whole law is left to chance."""
        if not self.values:
            return list(facts)
        found = (each for fact in facts for each in self._instances(fact))
        return [each for each in found if each.free.isdisjoint(self.values)]

    def _instances(self, fact: Term) -> Iterator[Term]:
        if isinstance(fact, Every) and isinstance(fact.ground, Law) and fact.ground.is_abstract:
            for body, _ in self._outcomes(fact.ground, fact.variable, fact.body):
                yield from self._instances(body)
        elif isinstance(fact, All):
            for body in self._instances(fact.body):
                yield (
                    _for_all(fact, body) if body is not fact.body or fact.variable not in body.free else fact
                )
        else:
            yield self._averaged(fact)

    def _averaged(self, term: Term) -> Term:
        if term.free.isdisjoint(self.values) or not term.args:
            return term
        if not (isinstance(term, Mean) and term.law.is_abstract):
            return term.rebuilt(*map(self._averaged, term.args))
        if not (outcomes := self._outcomes(term.law, term.variable, term.body)):
            return term
        if len(outcomes) == 1:
            return self._averaged(outcomes[0][0])
        return total([weight * self._averaged(body) for body, weight in outcomes]) / total(
            [w for _, w in outcomes]
        )

    def _outcomes(self, law: Law, x: Term, body: Term) -> list[tuple[Term, Term]]:
        """The body at each value, with its weight. Of independent columns, it should have only one."""
        each = law.each if isinstance(law, Columns) else law
        table, weights = each.args[0], dict[Term, list[Term]]()
        given = each.given if isinstance(each, Arbitrary) else []
        for k, value in enumerate(self.values[table]):
            if all(self.values[other][k] is known for other, known in given):
                weights.setdefault(value, []).append(self.weights[table][k])

        def at(value: Term) -> Term:
            if each is law or isinstance(each, Marginal):
                return substitute(body, {x: value})
            return rewritten(
                body,
                lambda part: (
                    value if part.op is (Entry if each.scalar else Column) and part.args[0] is x else part
                ),
            )

        bodies = [(at(value), total(own)) for value, own in weights.items()]
        return [] if any(x in each.free for each, _ in bodies) else bodies


def _levels(parts: list[Term]) -> set[int]:
    """How many symbols each conditional mean is given."""
    outer = (arg for part in parts if not isinstance(part, Lambda) for arg in part.args)
    return {
        len(mean.law.given) for mean in outer if isinstance(mean, Mean) and isinstance(mean.law, Arbitrary)
    } - {0}


def _for_all(formula: All, body: Term) -> Term:
    """An equation for each index becomes one equation, with a column for each."""
    index, count = formula.variable, formula.last.as_size()
    if index not in body.free:
        return body
    if body.op is not Equal or formula.first is not number(1) or not count or body.args[0].shape[1] != ONE:
        return All.over(index, formula.first, formula.last, body)
    place = Column(eye(count), index).T
    return Equal(*(Sum.over(index, formula.first, formula.last, side * place) for side in body.args))
