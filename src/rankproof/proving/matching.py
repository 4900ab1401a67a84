"""Instances of lemmas that speak of given terms. A loose match is harmless: the kernel checks each."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

from ..theory.kernel import Refused
from ..theory.kernel.formulas import instantiation
from ..theory.kernel.normal import Normalizer
from ..theory.operators import (
    Abs,
    Add,
    Block,
    Div,
    Equal,
    Exp,
    Eye,
    Fold,
    FrobeniusNorm,
    Log,
    Max,
    Mean,
    Min,
    Mul,
    Neg,
    Norm,
    OneNorm,
    Pow,
    Relation,
    SingularValue,
    SpectralNorm,
    Trace,
    Transpose,
    eye,
    is_euclidean,
    total,
)
from ..theory.terms import (
    FORMULA,
    ONE,
    Proposition,
    Size,
    Symbol,
    Term,
    Unreadable,
    integer,
    number,
    substitute,
    walk,
)
from .forms import (
    closed_parts,
    difference,
    factors,
    is_scalar_relation,
    negated,
    product,
    summands,
    traced,
    transposed,
)

MAX_MATCHES = 40  # of one link
MAX_TARGETS = 14  # of one kind
_ARITHMETIC = (Add, Neg, Mul, Div, Transpose, Abs, Max, Min, Block)
Kind = type[Term] | str  # an operator, or words for one use of it


@lru_cache(maxsize=4096)
def kind(term: Term) -> Kind:
    """What sort of quantity a term is, or "" if the normal form sees through it."""
    op, args = term.op, term.args
    if traced(term) is not None and op is not Pow:
        return Trace
    if op is Pow:
        power = args[1].constant()
        if power is not None and (term.scalar or (power.denominator == 1 and power != -1)):
            return "root" if power.denominator > 1 else ""
        return "power" if term.scalar else "inverse" if power == -1 else "matrix power"
    if is_euclidean(term):
        return FrobeniusNorm
    if op in (Exp, Log) and not term.scalar:
        return "matrix exp" if op is Exp else "matrix log"
    return "" if op in _ARITHMETIC or not args or not term.numeric else op


@dataclass(frozen=True)
class Binding:
    values: Mapping[Term, Term] = field(default_factory=dict)
    sizes: Mapping[str, Size] = field(default_factory=dict)


@dataclass(frozen=True)
class Pattern:
    """One link of a lemma."""

    name: str
    lemma: Proposition
    link: int

    @cached_property
    def formula(self) -> Term:
        return self.lemma.conclusions[self.link]

    @cached_property
    def variables(self) -> frozenset[Term]:
        return frozenset(s for s in self.lemma.symbols if s.name not in self.lemma.size_names)

    @cached_property
    def kinds(self) -> set[Kind]:
        return {kind(part) for part in closed_parts(self.formula)} - {""}

    @cached_property
    def handles(self) -> list[Term]:
        """The parts by which to find an instance: quantities, and hypotheses about matrices."""
        given = [each for each in self.lemma.hypotheses if not is_scalar_relation(each)]
        return _quantities(self.formula, *self.lemma.hypotheses) + [
            each for each in given if isinstance(each, Relation)
        ]

    @cached_property
    def triggers(self) -> list[tuple[Term, ...]]:
        """The smallest sets of handles that hold all the variables, each with one of the conclusion's."""
        own = _quantities(self.formula) or [self.formula]
        for count in (1, 2, 3):
            sets = [each for each in itertools.combinations(self.handles, count) if each[0] in own]
            if found := [each for each in sets if self.variables <= _variables(each)]:
                return found
        return []


def _quantities(*terms: Term) -> list[Term]:
    """The outermost parts that are not plain arithmetic."""
    found = [[term] if kind(term) not in ("", "root") else _quantities(*term.args) for term in terms]
    return list(dict.fromkeys(part for parts in found for part in parts))


def _variables(terms: Iterable[Term]) -> frozenset[Term]:
    return frozenset().union(*(term.free for term in terms))


@cache
def patterns(name: str, lemma: Proposition) -> list[Pattern]:
    has_means = any(isinstance(part, Mean) for part in walk(*lemma.conclusions, *lemma.hypotheses))
    return [] if has_means else [Pattern(name, lemma, link) for link in range(len(lemma.conclusions))]


@dataclass(frozen=True)
class Instance:
    formula: Term
    premises: tuple[Term, ...]
    arguments: tuple[str, int, dict[str, Term], dict[str, Size]]  # for the kernel's rule `cite`


class Matcher:
    def __init__(self, normal: Normalizer, pattern: Pattern) -> None:
        self.normal, self.pattern = normal, pattern

    def forward(self, bank: Mapping[Kind, list[Term]]) -> Iterator[Instance]:
        """The instances whose triggers are among the terms, which are listed by their kind."""
        for trigger in self.pattern.triggers:
            yield from self._instances(self._all(trigger, bank, Binding()))

    def backward(self, goal: Term, bank: Mapping[Kind, list[Term]]) -> Iterator[Instance]:
        """The instances that conclude a goal. Variables that it leaves open are found among the terms."""
        for found in itertools.islice(self.match(self.pattern.formula, goal, Binding()), MAX_MATCHES):
            handles = [
                each
                for each in self.pattern.handles
                if (each.free & self.pattern.variables) - set(found.values)
            ]
            more = (each for handle in handles for each in self._all([handle], bank, found))
            yield from self._instances(more if handles else [found])

    def _all(
        self, parts: Sequence[Term], bank: Mapping[Kind, list[Term]], found: Binding
    ) -> Iterator[Binding]:
        if not parts:
            yield found
            return
        for target in bank.get(kind(parts[0]) or parts[0].op, [])[:MAX_TARGETS]:
            for more in self.match(parts[0], target, found):
                yield from self._all(parts[1:], bank, more)

    def _instances(self, bindings: Iterable[Binding]) -> Iterator[Instance]:
        lemma = self.pattern.lemma
        for found in itertools.islice(bindings, MAX_MATCHES):
            values, sizes = (
                {s.name: found.values[s] for s in lemma.symbols if s in found.values},
                dict(found.sizes),
            )
            try:
                at = instantiation(lemma, values, sizes)
                premises = tuple(map(at, (*lemma.hypotheses, *lemma.domain)))
                yield Instance(
                    at(self.pattern.formula), premises, (self.pattern.name, self.pattern.link, values, sizes)
                )
            except (Refused, Unreadable):
                continue

    def _closed(self, part: Term, found: Binding) -> Term | None:
        """The part at a binding, if that gives it all its variables and sizes."""
        if any(s not in found.values and s.name not in found.sizes for s in part.free):
            return None
        if any(size.names - set(found.sizes) for each in walk(part) for size in each.shape):
            return None
        try:
            return substitute(part, found.values, found.sizes)
        except Unreadable:
            return None

    def match(self, part: Term, target: Term, found: Binding) -> Iterator[Binding]:
        sizes = dict(found.sizes)
        for ours, theirs in zip(part.shape, target.shape, strict=True):
            name = min(ours.names, default="")
            if name and ours == Size.of(name):
                sizes.setdefault(name, theirs)
            if ours.names <= sizes.keys() and ours.replace(sizes) != theirs:
                return
        found = Binding(found.values, sizes)
        if (part.sort == FORMULA) != (target.sort == FORMULA) or (target.scalar and not part.scalar):
            return
        if part.sort != FORMULA and (closed := self._closed(part, found)) is not None:
            if closed is target or (
                closed.numeric
                and target.numeric
                and closed.shape == target.shape
                and self.normal.key(closed) == self.normal.key(target)
            ):
                yield found
        elif not isinstance(part, Symbol):
            for pairs in self._ways(part, target, found):
                yield from self._each(pairs, found)
        elif part.name in self.pattern.lemma.size_names:
            if size := target.as_size():
                yield Binding(found.values, sizes | {part.name: size})
        elif not part.whole or target.whole:
            yield Binding({**found.values, part: target}, sizes)

    def _each(self, pairs: list[tuple[Term, Term]], found: Binding) -> Iterator[Binding]:
        if not pairs:
            yield found
            return
        for more in self.match(*pairs[0], found):
            yield from self._each(pairs[1:], more)

    def _ways(self, part: Term, target: Term, found: Binding) -> Iterator[list[tuple[Term, Term]]]:
        """Ways to pair the arguments of a part of the lemma with parts of the target."""
        op, args = part.op, part.args
        if op in (Transpose, Neg):
            yield [(args[0], (transposed if op is Transpose else negated)(target))]
        elif kind(part) is Trace:
            square = traced(part) or part
            for turned in _rotations(target, whole=op is not Mul):
                yield from _splits(square, turned) if square.op is Mul else [[(square, turned)]]
                if (
                    OneNorm in self.pattern.kinds and turned.op is Mul and turned.scalar
                ):  # it treats the two unlike
                    yield from _splits(square, Mul(*map(transposed, turned.args[::-1])))
        elif op is Add:
            yield from self._sums(part, target, found)
        elif op is Mul:
            yield from _splits(part, target)
        elif op is SingularValue and kind(target) is SpectralNorm:
            yield [(args[0], target.args[0]), (args[1], number(1))]
        elif kind(part) is SpectralNorm and target.op is SingularValue and target.args[1] is number(1):
            yield [(args[0], target.args[0])]
        elif (
            (op is target.op or isinstance(part, Norm))
            and len(args) == len(target.args)
            and kind(part) == kind(target)
        ):
            pairs = list(zip(args, target.args, strict=True))
            if part.binds:
                yield from self._fold(part, target)
            elif op is not Block or part.head == target.head:
                yield pairs
                yield from (
                    [[(args[0], target.args[1]), (args[1], target.args[0])]]
                    if op in (Equal, Min, Max)
                    else []
                )
        elif op is Div and args[0].constant() == 1:
            yield [(args[1], number(1) / target)]

    def _fold(self, part: Term, target: Term) -> Iterator[list[tuple[Term, Term]]]:
        """The last value is left to the kernel. The index is matched as if it were a variable."""
        if isinstance(part, Fold) and isinstance(target, Fold):
            index = integer("#")
            yield [(part.first, target.first), (part.variable, index), (part.body, target.body_at(index))]

    def _sums(self, part: Term, target: Term, found: Binding) -> Iterator[list[tuple[Term, Term]]]:
        first, rest, parts = part.args[0], total(part.args[1:]), summands(target)
        for known, other in ((first, rest), (rest, first)):
            if (closed := self._closed(known, found)) is not None and closed.shape == target.shape:
                if closed.op is not Eye or closed in parts:
                    yield [(other, difference(target, closed))]
                return
        for k in range(len(parts) * (1 < len(parts) < 6)):
            one, others = parts[k], total(parts[:k] + parts[k + 1 :])
            yield [(first, others), (rest, one)]
            yield from [[(first, one), (rest, others)]] if len(parts) > 2 else []


@lru_cache(maxsize=256)
def _rotations(target: Term, *, whole: bool) -> list[Term]:
    if (square := traced(target)) is not None:
        scalars, matrices = factors(square, opened=True)
        turns = range(len(matrices)) if whole else [0]
        return list(dict.fromkeys(product([*scalars, *matrices[k:], *matrices[:k]]) for k in turns))
    return []


@lru_cache(maxsize=1024)
def _splits(part: Term, target: Term) -> list[list[tuple[Term, Term]]]:
    return list(_each_split(part, target))


def _each_split(part: Term, target: Term) -> Iterator[list[tuple[Term, Term]]]:
    left, right = part.args
    scalars, matrices = factors(target, opened=not left.scalar)
    if target.op is Add and not target.scalar:
        scalars, matrices = _factored(target)
    if left.scalar and right.scalar:
        for k in range(len(scalars) * (len(scalars) > 1)):
            yield [(left, scalars[k]), (right, product(scalars[:k] + scalars[k + 1 :]))]
    elif left.scalar:
        if matrices and (scalars or right.op is Eye):
            yield [(right, product(matrices)), (left, product(scalars))]
    elif not right.scalar:
        for k in range(1, len(matrices)):
            yield [(right, product(matrices[k:])), (left, product(scalars + matrices[:k]))]


def _factored(whole: Term) -> tuple[list[Term], list[Term]]:
    """A sum of matrices with the first or last factor that all its terms have taken out."""
    parts = [factors(part) for part in summands(whole)]
    ends: tuple[tuple[int, Callable[[list[Term]], list[Term]]], ...] = (
        (0, lambda m: m[1:]),
        (-1, lambda m: m[:-1]),
    )
    for end, rest in ends:
        if len(shared := {matrices[end] for _, matrices in parts}) == 1:
            (common,) = shared
            unit = eye(common.shape[1 + end])
            inner = total([product([*scalars, *(rest(matrices) or [unit])]) for scalars, matrices in parts])
            if ONE not in unit.shape:
                return [], [inner, common] if end else [common, inner]
    return [], [whole]
