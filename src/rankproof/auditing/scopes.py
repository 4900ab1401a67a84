"""The facts of a manuscript, and the nested scopes in which each may be used."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property

from ..manuscripts.tokens import SourcePlace
from . import trees
from .findings import Source
from .kinds import VECTOR, Belief, is_constant, usual
from .letters import Letters
from .meanings import LASTING, STRUCTURED, Meaning
from .randomness import COUNTS
from .ranges import Range
from .trees import Node

REMEMBERED = 60  # facts of one scope, the latest ones. So ten times the text takes ten times as long
CHAPTER = 1  # the level of its heading
SECTION, PASSAGE = "section", "passage"
LOCAL = ("theorem", "proof", "example", "exercise")  # nothing that is said in these holds outside
APART = (*LOCAL, "definition", "assumption")


@dataclass(frozen=True)
class Known:
    formula: Node
    place: SourcePlace
    source: Source
    paragraph: int
    rests_on: frozenset[int] = frozenset()  # the steps that state it
    is_near: bool = True  # it is of this section, or is cited
    is_general: bool = False  # it is meant for all values of its vectors and indices
    is_hunch: bool = False  # its scope has ended, but its author may still have it in mind
    is_opaque: bool = False  # it defines a symbol, and may not hold at other indices or arguments
    is_computed: bool = False  # it is the derivative of a definition, or a bound that was unrolled
    ranges: tuple[Range, ...] = ()  # to which its letters are confined
    needs: tuple[Node, ...] = ()  # the hypotheses under which it was stated, if it has a label

    @cached_property
    def defines(self) -> Node | None:
        return defined_by(self.formula)

    @cached_property
    def subjects(self) -> set[Node]:
        return {x for symbol in trees.symbols(self.formula) for x in (symbol, trees.stem(symbol))}


def defined_by(formula: Node) -> Node | None:
    """The symbol to which a formula gives a value, if it does."""
    if formula.kind != "relation" or formula.text != "=":
        return None
    left, right = formula.parts
    is_new = trees.is_symbol(left) and not is_constant(left) and left not in trees.symbols(right)
    return left if is_new else None


def is_special(formula: Node) -> bool:
    """Whether it gives a letter a number as its value, or the value of another letter."""
    if not defined_by(formula) or formula.parts[0].kind != "name":
        return False
    value = formula.parts[1]
    return not trees.letters(value) - {"I"} or value.kind in ("name", "above", "below")


def is_recurrence(formula: Node) -> bool:
    """As x_{t+1} = x_t − g_t is."""
    symbol = defined_by(formula)
    if symbol is None or symbol.kind not in ("below", "above") or not trees.linear(symbol.parts[1]):
        return False
    own = (x for x in trees.symbols(formula.parts[1]) if x.kind == symbol.kind and trees.linear(x.parts[1]))
    index = trees.letters(symbol.parts[1])
    return bool(index) and any(
        trees.letters(x.parts[1]) == index and x.parts[1] != symbol.parts[1] for x in own
    )


class Span(Enum):
    """How long a passage lasts, if no other case starts before that."""

    SENTENCE = 0
    PARAGRAPH = 1
    CASE = 2
    ABSURD = 3  # up to the contradiction
    CHAIN = 4  # what stands beside a formula, which no words end


@dataclass(eq=False)
class Scope:
    kind: str  # SECTION, PASSAGE, or that of an environment
    level: int = -1  # of a section
    span: Span | None = None  # of a passage
    is_condition: bool = True  # what is derived in the passage holds only there
    is_murky: bool = False  # something is supposed that was not read, or that is meant to be absurd
    labels: tuple[str, ...] = ()
    facts: list[Known] = field(default_factory=list)
    shapes: dict[str, Belief] = field(default_factory=dict)
    renewed: dict[Node, int] = field(default_factory=dict)  # symbols, with the paragraph that says “let”
    confined: set[Node] = field(default_factory=set)  # functions on a part of the space
    ranges: dict[str, Range] = field(default_factory=dict)  # of the letters that were fixed, by letter
    meanings: set[Meaning] = field(default_factory=set)
    retired: set[tuple[SourcePlace, Node]] = field(default_factory=set)  # facts that were taken back
    inherited: int = 0  # how many of a proof's facts are its theorem's
    claims: list[Known] = field(default_factory=list)  # what a theorem concludes, or a proof is to show
    supposed: list[Node] = field(default_factory=list)  # the hypotheses of a theorem that follow an “if”
    is_every_step: bool = False  # a passage that only supposes t ≥ 0. Its recurrences outlast it
    has_concluded: bool = False  # a theorem, once its “then” has come

    def drop_supposed(self) -> None:
        self.facts[:] = [known for known in self.facts if known.formula not in self.supposed]


class Scopes:
    """`open` has the outermost first."""

    def __init__(self) -> None:
        self.open = [Scope(SECTION)]
        self.letters = Letters()
        self.paragraph = 0
        self.far: dict[str, list[Known]] = {}  # the definitions of sections that have ended, by family
        self.standing: dict[Node, Known] = {}  # that a size or a step size is positive
        self.counts: set[Node] = set()  # the facts that only say that a letter counts
        self.hunches: dict[Node, Known] = {}  # by the one symbol that each is about
        self.labelled: dict[str, list[Known]] = {}
        self.theorems: dict[str, Scope] = {}  # by label and by place
        self.last_theorem: Scope | None = None

    @property
    def innermost(self) -> Scope:
        return self.open[-1]

    def within(self, *kinds: str) -> Scope | None:
        return next((scope for scope in reversed(self.open) if scope.kind in kinds), None)

    @property
    def theorem(self) -> Scope | None:
        """The one whose statement this is."""
        scope = self.within(*APART)
        return scope if scope and scope.kind == "theorem" else None

    @property
    def lasting(self) -> Scope:
        """The innermost scope that outlives its sentence."""
        return next(scope for scope in reversed(self.open) if scope.span is not Span.SENTENCE)

    @property
    def is_murky(self) -> bool:
        """A case is so too while nothing is known of its condition."""
        cases = [scope for scope in self.open if scope.span is Span.CASE or scope.kind == "case"]
        inner = self.open[self.open.index(cases[-1]) :] if cases else []
        is_unsaid = bool(inner) and all(known.rests_on for scope in inner for known in scope.facts)
        return is_unsaid or any(scope.is_murky for scope in self.open)

    @property
    def supposed_letters(self) -> set[str]:
        """Those in the conditions of the open cases."""
        cases = (scope for scope in self.open if scope.span not in (None, Span.CHAIN) and scope.is_condition)
        conditions = (
            x for scope in cases for x in scope.facts if x.source is Source.ASSUMPTION and not x.ranges
        )
        return {letter for known in conditions for letter in trees.letters(known.formula)}

    @property
    def is_absurd(self) -> bool:
        return any(scope.span is Span.ABSURD for scope in self.open)

    # Opening and closing

    def push(self, scope: Scope) -> Scope:
        self.open.append(scope)
        self.letters.declared.maps.insert(0, scope.shapes)
        return scope

    def pop(self) -> Scope:
        del self.letters.declared.maps[0]
        scope = self.open.pop()
        if scope.kind == PASSAGE:
            self.innermost.shapes.update(scope.shapes)
        if scope.kind == PASSAGE and scope.is_every_step:
            rules = (known for known in scope.facts if known.source is Source.DEFINITION)
            self.innermost.facts += [known for known in rules if is_recurrence(known.formula)]
        for known in scope.facts:
            own = [x for x in trees.symbols(known.formula) if not is_constant(x)]
            is_short = known.formula.kind == "relation" and (len(own) == 1 or is_special(known.formula))
            is_short = is_short and usual(trees.stem(own[0]).text).kind != VECTOR
            if is_short and not known.rests_on and (scope.kind != "example" or known.formula.text != "="):
                self.hunches[own[0]] = replace(known, is_hunch=True)
        return scope

    def start_passage(self, span: Span, *, is_murky: bool = False) -> Scope:
        return self.push(Scope(PASSAGE, span=span, is_murky=is_murky))

    def end_passages(self, longest: Span = Span.ABSURD) -> None:
        while (span := self.innermost.span) and span.value <= longest.value:
            self.pop()

    def start_section(self, level: int) -> None:
        """A heading inside an environment only parts its cases."""
        self.paragraph += 1
        self.end_passages()
        if self.innermost.kind != SECTION:
            return
        while self.innermost.level >= level:
            for known in self.pop().facts:
                self._keep_far(known)
        if level <= CHAPTER:
            self._forget_sizes()
            self.letters.random.clear()
        self.push(Scope(SECTION, level))
        self.letters.start_section()

    def _forget_sizes(self) -> None:
        """Their letters may mean something else from here on."""
        for fact in [each for each in self.standing if each.parts[1] == trees.UNIT]:
            self.hunches[fact.parts[0]] = replace(self.standing.pop(fact), is_hunch=True)

    def _keep_far(self, known: Known) -> None:
        if known.defines and known.source is Source.DEFINITION:
            earlier = self.far.setdefault(trees.family(known.defines), [])
            others = [each for each in earlier if each.formula != known.formula]
            earlier[:] = [*others[-8:], replace(known, is_near=False)]

    def begin(self, kind: str, labels: tuple[str, ...], theorem: Scope | None) -> None:
        """A proof starts from the hypotheses of its `theorem`."""
        self.paragraph += 1
        if kind in APART:
            self.end_passages(Span.ABSURD if not self.within("proof") else Span.SENTENCE)
        scope = self.push(Scope(kind, labels=labels))
        if kind == "proof" and theorem:
            scope.facts, scope.claims = list(theorem.facts), theorem.claims
            scope.renewed, scope.confined = dict(theorem.renewed), set(theorem.confined)
            scope.shapes.update(theorem.shapes)
            scope.ranges = dict(theorem.ranges)
            scope.meanings, scope.inherited = set(theorem.meanings), len(theorem.facts)
        if kind in LOCAL:
            self.last_theorem = None

    def end(self, *, lists_assumptions: bool) -> None:
        self.paragraph += 1
        self.end_passages()
        scope = self.pop()
        outer = self.innermost
        if scope.kind == "theorem":
            self.last_theorem = scope
            self.theorems |= dict.fromkeys(scope.labels, scope)
            self.labelled |= dict.fromkeys(scope.labels, _general(scope.claims))
        elif scope.kind in ("assumption", "definition", "algorithm", "figure"):
            self.labelled |= dict.fromkeys(scope.labels, _general(scope.facts))
        if scope.kind in ("assumption", "other") or (scope.kind in ("list", "item") and lists_assumptions):
            outer.facts += scope.facts
            outer.shapes.update(scope.shapes)
        elif scope.kind in ("definition", "algorithm", "figure"):
            outer.facts += [known for known in scope.facts if known.source is Source.DEFINITION]

    # Facts

    def renew(self, symbols: Iterable[Node]) -> None:
        """“Let x be …” speaks of a new x."""
        for symbol in symbols:
            self.lasting.renewed[symbol] = self.paragraph
            self.hunches.pop(symbol, None)

    def retire(self, is_meant: Callable[[Known], bool]) -> None:
        """Take some facts back, up to the end of the environment or the section."""
        scope = next(each for each in reversed(self.open) if each.kind in (SECTION, *LOCAL))
        scope.retired |= {(known.place, known.formula) for known in self.visible() if is_meant(known)}

    def retire_about(self, symbols: Iterable[Node]) -> None:
        changed = set(symbols)
        self.retire(lambda known: not changed.isdisjoint(trees.symbols(known.formula)))

    def retire_argument(self) -> None:
        """All that a proof has supposed and derived so far."""
        if proof := self.within("proof"):
            inner = [known for scope in self.open[self.open.index(proof) :] for known in scope.facts]
            own = inner[proof.inherited :]
            self.retire(lambda known: known in own and known.source is not Source.DEFINITION)

    def give_meanings(self, meanings: Iterable[Meaning]) -> None:
        """Outside environments they last for the section, a structure for the chapter. A notation stays."""
        for meaning in meanings:
            outer = self.within(SECTION) if meaning not in LASTING else None
            outer = self._chapter if meaning[0] == STRUCTURED else outer
            (self.within(*LOCAL) or outer or self.open[0]).meanings.add(meaning)

    @property
    def _chapter(self) -> Scope:
        return next(
            scope for scope in reversed(self.open) if scope.kind == SECTION and scope.level <= CHAPTER
        )

    @property
    def meanings(self) -> set[Meaning]:
        return {meaning for scope in self.open for meaning in scope.meanings}

    @property
    def ranges(self) -> tuple[Range, ...]:
        return tuple({x: each for scope in self.open for x, each in scope.ranges.items()}.values())

    def hunches_on(self, formula: Node, definitions: list[Node]) -> list[Known]:
        """Also on the matrices in its definitions. A special value is soon forgotten."""
        matrices = (x for each in definitions for x in trees.symbols(each) if trees.has_capital(x))
        found = filter(None, map(self.hunches.get, dict.fromkeys((*trees.symbols(formula), *matrices))))
        return [
            each for each in found if not is_special(each.formula) or each.paragraph >= self.paragraph - 1
        ]

    def add_standing(self, known: Known) -> None:
        if local := self.within(*LOCAL):
            local.facts.append(known)
        else:
            self.standing[known.formula] = known

    def add(self, known: Known, *, is_passing: bool = False) -> None:
        """Outside all environments, a remark in passing or a special value holds for its paragraph only."""
        theorem, scope = self.theorem, self.innermost
        if theorem and known.source is Source.EARLIER:
            theorem.claims += self.conditioned([known])
            theorem.has_concluded = True
            return
        if known.source is Source.DEFINITION and known.defines and self._is_redefined(known):
            self.retire_about([known.defines])
        is_own_case = is_special(known.formula) and not known.rests_on
        if not self.within(*APART, "algorithm") and (is_own_case or is_passing):
            if scope.kind != PASSAGE or (is_own_case and not scope.is_condition):
                scope = self.push(Scope(PASSAGE, span=Span.PARAGRAPH, is_condition=is_own_case))
        else:
            scope = next(each for each in reversed(self.open) if each.is_condition)
        scope.facts.append(known)

    def _is_redefined(self, new: Known) -> bool:
        earlier = (known for known in self.visible() if known.source is not Source.EARLIER)
        return any(known.defines == new.defines and known.formula != new.formula for known in earlier)

    def conditioned(self, results: Iterable[Known]) -> list[Known]:
        """Each with the hypotheses of the open environments and cases, but for the signs of other letters."""
        local = (known for scope in self.open if scope.kind != SECTION for known in scope.facts[-REMEMBERED:])
        given = [x.formula for x in local if x.source is Source.ASSUMPTION and x.formula.kind != "law"]
        given = [each for each in given if each not in self.counts]
        return [
            replace(known, needs=tuple(x for x in given if _bears_on(x, known.formula)))
            if known.source is Source.EARLIER
            else known
            for known in results
        ]

    def count(self, formula: Node, place: SourcePlace) -> None:
        """In a theorem or a proof, the end of a range counts from 1, and an iterate's index from 0."""
        local = self.within(*LOCAL)
        for part in trees.walk(formula) if local else ():
            if part.kind == "binder" and part.parts[1].kind == "relation":
                least, end = trees.UNIT, part.parts[2]
            elif part.kind == "below" and usual(trees.stem(part).text).kind == VECTOR:
                least, end = trees.ZERO, part.parts[1]
            else:
                continue
            for letter in trees.letters(end) & COUNTS if trees.linear(end) else ():
                is_index = least == trees.UNIT and letter in "kt"  # which may well be 0
                fact = trees.relation(trees.name(letter), r"\ge", trees.ZERO if is_index else least)
                if local and all(known.formula != fact for known in local.facts):
                    self.counts.add(fact)
                    local.facts.append(Known(fact, place, Source.ASSUMPTION, self.paragraph))

    def cited(self, labels: Iterable[str]) -> Iterator[Known]:
        barred = {claim.formula for scope in self.open for claim in scope.claims}
        for known in (known for label in labels for known in self.labelled.get(label, ())):
            if known.formula not in barred:
                yield known if known.source is Source.DEFINITION else replace(known, source=Source.CITED)

    def visible(self) -> Iterator[Known]:
        """The latest first. A definition hides earlier ones, and “let x” what was said of an earlier x."""
        defined: set[Node] = set()
        described: set[Node] = set()  # functions of which only a class is assumed
        renewed: dict[Node, int] = {}
        barred = {claim.formula for scope in self.open if scope.kind == "proof" for claim in scope.claims}
        confined = {function for scope in self.open for function in scope.confined}
        retired = {each for scope in self.open for each in scope.retired}
        is_set_apart = False
        for scope in reversed(self.open):
            renewed = scope.renewed | renewed
            for known in reversed(scope.facts[-REMEMBERED:]):
                formula, symbol = known.formula, known.defines
                if (is_set_apart and known.source is Source.EARLIER and scope.kind != "proof") or (
                    formula in barred or symbol in defined or _is_stale(known, renewed)
                ):
                    continue
                if retired and (known.place, formula) in retired:
                    continue
                if formula.kind == "minimizes" and formula.parts[0] in confined:
                    continue
                if symbol and is_set_apart and symbol.kind == "call" and symbol.parts[0] in described:
                    continue
                if symbol and known.source is not Source.EARLIER:
                    defined.add(symbol)
                if formula.kind == "class":
                    described.add(formula.parts[0])
                yield known
            is_set_apart |= scope.kind in LOCAL
        yield from (known for known in self.standing.values() if not _is_stale(known, renewed))


def _bears_on(hypothesis: Node, result: Node) -> bool:
    is_sign = trees.ZERO in hypothesis.parts or trees.UNIT in hypothesis.parts
    is_sign = is_sign and any(part.kind == "name" for part in hypothesis.parts)
    return not is_sign or not trees.letters(hypothesis).isdisjoint(trees.letters(result))


def _is_stale(known: Known, renewed: dict[Node, int]) -> bool:
    return any(renewed[x] > known.paragraph for x in known.subjects & renewed.keys())


def _general(facts: list[Known]) -> list[Known]:
    return [replace(known, is_general=True) for known in facts]
