"""Walk through a manuscript, and put each step as a question with the facts that may be used there."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ..manuscripts import blocks
from ..manuscripts.blocks import Begin, Chain, End, Equations, Heading, Outline, Prose, Restated
from ..manuscripts.displays import Display
from ..theory.terms import Unreadable
from . import clauses, cues, instances, meanings, ranges, recurrences, selection, trees
from .clauses import Said
from .findings import Source, Status
from .goals import is_chance
from .narration import Lead, Narrator, is_asymptotic
from .parsing import Habits, side
from .questions import Answer, Marked, Premise, Question, Stance
from .randomness import varying_parameters
from .scopes import APART, LOCAL, Known, Scope, Scopes, Span, defined_by, is_recurrence, is_special
from .sentences import Mood
from .spelling import SIGNS, Tokens, tokens
from .trees import Node

MAX_CITED = 4  # labels that count for one step, the latest ones
_SILENCED = Answer(Status.ASSUMED, "A comment says to take it as it is.")
_DEFINITION = Answer(Status.ASSUMED, "It is a definition.")
_LONG = 30  # tokens of an equation that is hardly the condition of its case
_NOT_ASSERTED = (r"\iff", r"\impliedby", "or", "subject to")


@dataclass(frozen=True)
class Posed:
    """A step with a `question` and its facts, or with an `answer` that needs no search."""

    step: blocks.Step
    question: Question | Marked | None = None
    facts: tuple[Known, ...] = ()
    answer: Answer | None = None
    mark: Display | None = None

    def without(self, barred: Sequence[Known]) -> "Posed":
        assert isinstance(self.question, Question)
        kept = [at for at, known in enumerate(self.facts) if known not in barred]
        question = replace(self.question, premises=tuple(self.question.premises[at] for at in kept))
        return replace(self, question=question, facts=tuple(self.facts[at] for at in kept))


def posed(outline: Outline) -> list[Posed]:
    """In the order of the outline's steps."""
    walk = _Walk()
    padded = [None, *outline.blocks, None]
    for before, block, after in zip(padded, outline.blocks, padded[2:], strict=False):
        match block:
            case Heading():
                walk.heading(block)
            case Begin():
                walk.begin(block)
            case End():
                walk.end(block)
            case Restated(blocks=(Begin() as begin, *_)):
                walk.scopes.last_theorem = walk.scopes.theorems.get(str(begin.place))
            case Prose():
                walk.narrator.prose(block, is_new_paragraph=isinstance(before, Prose))
            case Equations():
                walk.display(block, after if isinstance(after, Prose) else None)
    return walk.posed


class _Walk:
    def __init__(self) -> None:
        self.posed: list[Posed] = []
        self.scopes = Scopes()
        self.narrator = Narrator(self.scopes)
        self._lists: list[bool] = []  # for each open environment, whether the words before it assume
        self._chained: Known | None = None  # what the present chain has said so far
        self._unproved = 0  # theorems since the last proof or heading

    @property
    def lead(self) -> Lead:
        return self.narrator.lead

    def _theorem_in(self, title: Prose) -> Scope | None:
        return next(filter(None, map(self.scopes.theorems.get, title.references)), None)

    def _names_another(self, title: Prose) -> bool:
        """Whether a proof with this title may be that of another theorem than the last."""
        is_unclear = self._unproved > 1 and re.search(r"\bof\b", title.text)
        return bool(title.references or is_unclear or re.search(r"\d", title.text))

    def heading(self, heading: Heading) -> None:
        scopes = self.scopes
        scopes.start_section(heading.level)
        self._unproved = 0
        if heading.level <= 3 or heading.title.references:
            scopes.last_theorem = self._theorem_in(heading.title)
        if re.search(cues.DROPS, heading.title.text, re.IGNORECASE):
            scopes.retire(lambda known: known.source is not Source.DEFINITION)
        if re.match(r"\W*case\b", heading.title.text, re.IGNORECASE):
            scopes.start_passage(Span.CASE)
            self.narrator.title(heading.title)
        self.narrator.lead = Lead()

    def begin(self, begin: Begin) -> None:
        scopes, title = self.scopes, begin.title
        theorem = self._theorem_in(title) if title and self._names_another(title) else scopes.last_theorem
        self._unproved = 0 if begin.kind == "proof" else self._unproved + (begin.kind == "theorem")
        assumes = self.lead.mood in (Mood.ASSUMED, Mood.DEFINED) or scopes.within("assumption") is not None
        assumes &= self.lead.mood is not Mood.DOUBTED
        self._lists.append(self._lists[-1] if begin.kind == "item" and self._lists else assumes)
        scopes.begin(begin.kind, (*begin.labels, str(begin.place)), theorem)
        if begin.kind in ("case", "item") and title:
            self.narrator.title(title)
        if begin.kind in APART:
            self.narrator.lead = Lead()

    def end(self, end: End) -> None:
        self.scopes.end(lists_assumptions=self._lists.pop())
        if end.kind in APART:
            self.narrator.lead = Lead()

    def display(self, display: Equations, after: Prose | None) -> None:
        scopes = self.scopes
        depth = len(scopes.open)
        if after:
            self.narrator.look_ahead(after)
        habits = scopes.letters.habits([found for step in display.steps for found in _tokens_of(step)])
        stated = [known for chain in display.chains for known in self._chain(chain, habits)]
        if display.mark and display.steps:
            self.posed[-len(display.steps) :] = _marked(display.steps, display.mark)
        if labels := [label for label in display.labels if label not in scopes.labelled]:
            scopes.labelled |= dict.fromkeys(labels, scopes.conditioned(stated))
        while len(scopes.open) > depth and scopes.innermost.is_condition:
            scopes.pop()
        if after:
            self.narrator.leave_display()

    def _chain(self, chain: Chain, habits: Habits) -> list[Known]:
        """Pose its steps, and return what it states."""
        scopes = self.scopes
        for step in chain.steps[:1]:
            self.narrator.reasons(step.reasons)
        beside = scopes.start_passage(Span.CHAIN, is_murky=chain.connective in _NOT_ASSERTED)
        for remark in chain.remarks:
            said = clauses.read(remark.latex, scopes.letters) if remark.latex else Said()
            is_unread = remark.kind == "if" and not said.relations
            beside.is_murky |= is_unread or remark.kind in ("for some", "subject to")
            self.narrator.take(said, Mood.ASSUMED, chain.place)
        for link in chain.links:
            said = clauses.read(link.formula, scopes.letters)
            laws = [each for each in said.relations if each.kind == "law"]
            self.narrator.take(Said(laws, said.shapes), Mood.ASSUMED, link.place)
        is_conditional = beside.is_murky or any(each.kind == "if" for each in chain.remarks)
        is_conditional |= any(is_special(known.formula) for known in beside.facts)
        is_general = self.lead.is_general or any(each.kind == "for all" for each in chain.remarks)
        beside_it = (x for each in chain.remarks for x in ranges.in_formula(each.latex))
        confined = *self.lead.ranges, *scopes.ranges, *beside_it
        stated = [replace(k, is_general=is_general, ranges=confined) for k in self._steps(chain, habits)]
        while scopes.pop() is not beside:
            pass
        if is_conditional or self.lead.mood is Mood.DOUBTED:
            return []
        lasting = [k for k in beside.facts if k.source is Source.DEFINITION or k.formula.kind == "law"]
        for known in (*lasting, *stated):
            scopes.add(known)
        return stated

    def _steps(self, chain: Chain, habits: Habits) -> Iterator[Known]:
        """What later steps may use: the links that say most, and the relation between the chain's ends."""
        scopes = self.scopes
        ends: Known | None = None  # between the first side and the latest
        for number, step in enumerate(chain.steps):
            follows_on = number > 0 and chain.steps[number - 1].right == step.left
            self.narrator.reasons(step.reasons if number else ())
            self._chained = ends
            link = self._link(step, habits, follows_on)
            joined = _joined(ends, link) if ends and link and follows_on else None
            if ends and not joined and len(ends.rests_on) > 1:
                yield ends
            ends = joined or link
            if link is None:
                continue
            for label in step.labels:
                scopes.labelled[label] = scopes.conditioned(filter(None, (joined, link)))
            if link.source is Source.DEFINITION:
                scopes.innermost.facts.append(link)
            if not joined or link.formula.text != "=" or any(map(trees.is_symbol, link.formula.parts)):
                yield link
        if ends and len(ends.rests_on) > 1:
            yield ends

    def _link(self, step: blocks.Step, habits: Habits, follows_on: bool) -> Known | None:
        """Pose one step, and return it as a fact if it can be one."""
        try:
            formula = _formula(step, habits)
        except Unreadable as error:
            self.posed.append(Posed(step, answer=_SILENCED if step.silenced else Answer.unread(error)))
            return None
        self.scopes.letters.notice(formula)
        self.scopes.count(formula, step.place)
        source = self._source(step, formula, follows_on)
        answer = self._evident(step, formula, source)
        self.posed.append(
            Posed(step, answer=answer) if answer else self._asked(step, formula, source, habits, follows_on)
        )
        if is_asymptotic(formula):
            return None
        known = Known(formula, step.place, source, self.scopes.paragraph, frozenset([len(self.posed) - 1]))
        is_found = self.lead.mood is Mood.DERIVED and not is_recurrence(formula)  # perhaps for one index only
        return replace(known, is_opaque=is_found and formula.parts[0].kind in ("below", "above"))

    def _source(self, step: blocks.Step, formula: Node, follows_on: bool) -> Source:
        if ":" in step.sign:
            return Source.DEFINITION
        if follows_on:
            return Source.EARLIER
        scopes, lead = self.scopes, self.lead
        environment = scopes.within(*APART)
        is_setting = environment is not None and environment.kind in ("definition", "assumption")
        if defined_by(formula) and not is_special(formula):
            is_rule = (
                lead.mood is Mood.PLAIN and not scopes.theorem and instances.variables_of(*formula.parts)
            )
            is_given = lead.mood in (Mood.DEFINED, Mood.ASSUMED) and (lead.is_firm or not scopes.theorem)
            is_free = not scopes.within("theorem", "proof") and not is_chance(formula.parts[0])
            is_given |= is_free and self._is_new(formula.parts[0])
            is_method = is_recurrence(formula) and not scopes.within(*LOCAL) and lead.mood is not Mood.DOUBTED
            if is_rule or is_method or is_given or is_setting or scopes.within("algorithm", "figure"):
                return Source.DEFINITION
        is_given = lead.is_firm and lead.mood in (Mood.ASSUMED, Mood.DEFINED, Mood.SUPPOSED)
        has_concluded = scopes.theorem is not None and scopes.theorem.has_concluded
        return Source.ASSUMPTION if is_setting or (is_given and not has_concluded) else Source.EARLIER

    def _is_new(self, symbol: Node) -> bool:
        """Whether no fact speaks of it."""
        is_known = any(symbol in trees.symbols(known.formula) for known in self.scopes.visible())
        return not is_known and trees.family(symbol) not in self.scopes.far

    def _evident(self, step: blocks.Step, formula: Node, source: Source) -> Answer | None:
        if step.silenced:
            return _SILENCED
        if source is Source.ASSUMPTION:
            return Answer(Status.ASSUMED, "It is a hypothesis.")
        if source is Source.DEFINITION and (":" in step.sign or self.lead.is_firm):
            return _DEFINITION
        if is_asymptotic(formula):
            return Answer(Status.OPEN, "It speaks of orders of growth or of infinity.")
        scopes = self.scopes
        doubt = meanings.misread(formula, scopes.meanings, scopes.letters.beliefs)
        if doubt := doubt or meanings.ambiguous(
            formula, _written(step), list(self._definitions()), scopes.letters
        ):
            return _DEFINITION if source is Source.DEFINITION else Answer(Status.OPEN, doubt)
        return None

    def _definitions(self) -> Iterator[Node]:
        return (known.formula for known in self.scopes.visible() if known.defines)

    def _asked(
        self, step: blocks.Step, formula: Node, source: Source, habits: Habits, follows_on: bool
    ) -> Posed:
        scopes = self.scopes
        visible = [*scopes.cited(self.lead.cited[::-1][:MAX_CITED]), *scopes.visible()]
        if any(k.formula == formula and k.source in (Source.DEFINITION, Source.ASSUMPTION) for k in visible):
            return Posed(step, answer=Answer(Status.ASSUMED, "It repeats a definition or a hypothesis."))
        given, beliefs = scopes.meanings, scopes.letters.beliefs
        chained = [self._chained] if self._chained and follows_on else []
        if instances.INDICES.isdisjoint(scopes.supposed_letters):  # or else it may hold at some steps only
            visible[:0] = islice(recurrences.unrolled(formula, [*chained, *visible]), 1)
        facts = selection.chosen(formula, visible, scopes.far)
        facts = [known for known in facts if not meanings.misread(known.formula, given, beliefs)]
        definitions = list(self._definitions())
        facts = [known for known in facts if not _hides_its_index(known, formula, definitions)]
        if self.lead.is_general:
            facts = [known for known in facts if not ranges.is_for_some(known.ranges)]
        random = scopes.letters.random | varying_parameters(definitions)
        facts += scopes.hunches_on(formula, [known.formula for known in facts if known.defines])
        facts += [
            Known(each, step.place, Source.ASSUMPTION, scopes.paragraph, is_hunch=True)
            for each in selection.least_values(formula)
        ]
        formulas = [formula, *(x for known in facts for x in (known.formula, *known.needs))]
        named = {x for each in formulas for x in trees.letters(each)}
        named |= {trees.family(x) for each in formulas for x in trees.symbols(each)}
        at_hand = {known.formula for known in visible}
        computed = [x.defines for x in facts if x.is_computed]
        is_introduced = formula.parts[0] not in computed and self._is_introduced(formula, source, follows_on)
        question = Question(
            step.left,
            step.sign,
            step.right,
            habits,
            Stance.INTRODUCED if is_introduced else self._stance(step, formula, follows_on),
            tuple(_premise(known, at_hand) for known in facts),
            tuple(scopes.letters.about(formulas).items()),
            tuple(sorted(random & named)),
            scopes.letters.strangers(formula),
            self.lead.has_hint,
            follows_on,
        )
        return Posed(step, question, tuple(facts))

    def _is_introduced(self, formula: Node, source: Source, follows_on: bool) -> bool:
        mood = self.lead.mood
        if source is Source.DEFINITION:
            return mood is not Mood.DERIVED or not is_recurrence(formula) or self._is_new(formula.parts[0])
        is_derived = mood is Mood.DERIVED or (mood is Mood.PLAIN and self.scopes.theorem is not None)
        return defined_by(formula) is not None and not follows_on and not is_derived

    def _stance(self, step: blocks.Step, formula: Node, follows_on: bool) -> Stance:
        scopes, lead, written = self.scopes, self.lead, _written(step)
        is_doubted = lead.mood is Mood.DOUBTED
        if meanings.is_excused(formula, written) or (is_doubted and lead.is_rejected) or lead.is_rough:
            return Stance.GUARDED
        own = [formula, *(each for each in self._definitions() if each.parts[0] in trees.symbols(formula))]
        has_reason = lead.has_special_reason or meanings.has_property(trees.total(own), scopes.meanings)
        if is_doubted or has_reason or scopes.is_murky:
            is_algebra = follows_on or (len(written) > _LONG and not is_doubted and not has_reason)
            if is_algebra and step.sign == "=":
                return Stance.CONDITIONAL
            may_be_a_condition = is_doubted or lead.has_special_reason or scopes.is_absurd
            return (
                Stance.GUARDED if may_be_a_condition or (has_reason and step.sign != "=") else Stance.HEDGED
            )
        return Stance.STATED if scopes.theorem else Stance.DERIVED


def _premise(known: Known, at_hand: set[Node]) -> Premise:
    needs = tuple(each for each in known.needs if each not in at_hand)
    return Premise(known.formula, known.source, known.is_near, known.is_hunch, known.is_general, needs)


def _hides_its_index(known: Known, step: Node, definitions: list[Node]) -> bool:
    """Whether a fact that is summed or unrolled has a symbol that is defined by the index, and lacks it."""
    summed = {x for part in trees.walk(step) if part.kind == "binder" for x in trees.letters(part.parts[0])}
    indices = summed | instances.INDICES if known.is_computed and not known.defines else summed
    return not known.defines and any(
        symbol in trees.symbols(known.formula) and indices & (trees.letters(value) - trees.letters(symbol))
        for symbol, value in (each.parts for each in definitions)
    )


def _marked(steps: list[blocks.Step], mark: Display) -> Iterator[Posed]:
    for position, step in enumerate(steps):
        if step.silenced:
            yield Posed(step, answer=_SILENCED)
        elif mark.problem:
            yield Posed(step, answer=Answer.unread(Unreadable(mark.problem)))
        elif ":" in step.sign:
            yield Posed(step, answer=_DEFINITION)
        else:
            yield Posed(step, Marked(mark.formula, mark.given, step.formula, position, len(steps)), mark=mark)


def _tokens_of(step: blocks.Step) -> list[Tokens]:
    try:
        return [tokens(step.left), tokens(step.right)]
    except Unreadable:
        return []


def _written(step: blocks.Step) -> Tokens:
    return (*tokens(step.left), "=", *tokens(step.right))


def _formula(step: blocks.Step, habits: Habits) -> Node:
    if step.problem:
        raise Unreadable(step.problem)
    if step.sign not in SIGNS:
        raise Unreadable(f"{step.sign} is not a relation that can be decided")
    if not step.left.strip() or not step.right.strip():
        raise Unreadable("it lacks a side")
    return clauses.linked(side(step.left, habits), step.sign, side(step.right, habits))


def _joined(first: Known, second: Known) -> Known | None:
    """What two links say of their outer sides, if anything."""
    signs = {first.formula.text, second.formula.text} - {"="}
    orders = (("<", r"\le"), (">", r"\ge"), (r"\prec", r"\preceq"), (r"\succ", r"\succeq"))
    strongest = (strict if strict in signs else weak for strict, weak in orders if signs <= {strict, weak})
    sign = next(strongest, "") if signs else "="
    middle, (near, far) = first.formula.parts[1], second.formula.parts
    if not sign or (middle != near and (middle != far or second.formula.text != "=")):
        return None
    formula = trees.relation(first.formula.parts[0], sign, far if middle == near else near)
    return replace(second, formula=formula, source=Source.EARLIER, rests_on=first.rests_on | second.rests_on)
