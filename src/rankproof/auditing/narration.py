"""The prose of a manuscript, sentence by sentence: the facts that it gives, and the cases that it opens."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ..manuscripts.blocks import Inline, Prose
from ..manuscripts.tokens import SourcePlace
from . import clauses, cues, kinds, meanings, ranges, trees, words
from .clauses import Said
from .findings import Source
from .instances import INDICES
from .ranges import Range
from .scopes import (
    APART,
    LOCAL,
    PASSAGE,
    Known,
    Scope,
    Scopes,
    Span,
    defined_by,
    is_recurrence,
    is_special,
)
from .sentences import Mood, Sentence, sentences
from .trees import Node

_ORDERS_OF_GROWTH = {"O", "o", r"\mathcal{O}", r"\Omega", r"\Theta", r"\omega", r"\operatorname{poly}"}
_ORDERS_OF_GROWTH |= {rf"\tilde{{{each}}}" for each in _ORDERS_OF_GROWTH}


@dataclass
class Lead:
    """What the words around a display say of it."""

    mood: Mood = Mood.PLAIN
    is_firm: bool = False  # they leave no doubt that it is given, and not derived
    is_general: bool = False  # they say “for all”
    has_special_reason: bool = False
    is_rejected: bool = False  # they call it wrong
    has_hint: bool = False
    is_rough: bool = False  # it is meant up to a constant or a small term
    cited: list[str] = field(default_factory=list)  # labels, the latest last
    ranges: tuple[Range, ...] = ()


def is_asymptotic(formula: Node) -> bool:
    heads = (part.parts[0] for part in trees.walk(formula) if part.kind == "call")
    is_infinite = r"\infty" in {atom.text for atom in trees.atoms(formula)}
    return is_infinite or any(trees.stem(head).text in _ORDERS_OF_GROWTH for head in heads)


class Narrator:
    def __init__(self, scopes: Scopes) -> None:
        self.scopes = scopes
        self.lead = self._last_lead = Lead()
        self._had_hint = False  # the sentence before
        self._variants: set[str] = set()  # of a method, as “projected”, that the text has named
        self._read_ahead = 0  # the sentences of the next prose that the display before it has taken

    def prose(self, prose: Prose, *, is_new_paragraph: bool) -> None:
        found, self._read_ahead = sentences(prose)[self._read_ahead :], 0
        if is_new_paragraph:
            self.scopes.paragraph += 1
            sums_up = bool(found) and found[0].says(cues.SUMS_UP)
            self.scopes.end_passages(Span.CASE if sums_up else Span.PARAGRAPH)
        if [sentence.text.strip(", ") for sentence in found] == ["and"]:  # one more display of the same kind
            self.lead = self._last_lead
            return
        self.lead, self._had_hint = Lead(), False
        for sentence in found:
            is_announced = self.scopes.is_absurd or sentence.says(cues.ABSURD)
            self._part_cases(sentence)
            self._take_back(sentence)
            self._take_in(sentence, Mood.PLAIN)
            if sentence.says(cues.REFUTES) and not is_announced:
                self.scopes.retire_argument()
            mood = sentence.mood() if sentence.is_open or sentence.says(cues.ANNOUNCES) else Mood.PLAIN
            is_firm = sentence.is_open and mood is not Mood.DERIVED and sentence.says(cues.GIVES)
            cited = [] if sentence.says(r"\bunlike\b") else self.lead.cited[-2:] + sentence.references
            had_hint, self._had_hint = self._had_hint, sentence.says(cues.HINTS)
            self.lead = Lead(mood, is_firm, sentence.says(cues.FOR_ALL), cited=cited)
            self._note_reason(sentence)
            self.lead.is_rejected = sentence.says(cues.REJECTS)
            self.lead.has_hint |= had_hint
            self.lead.ranges = ranges.in_sentence(sentence) if sentence.is_open else ()
            if not sentence.is_open:
                self.scopes.end_passages(Span.SENTENCE)

    def title(self, title: Prose) -> None:
        """Of a case."""
        for sentence in sentences(title):
            self._take_in(replace(sentence, text=re.sub("(?i)case", "", sentence.text)), Mood.ASSUMED)

    def reasons(self, reasons: Iterable[Prose]) -> None:
        """What stands beside a step, or between the rows of its display."""
        for sentence in (each for reason in reasons for each in sentences(reason)):
            self._part_cases(sentence)
            self._take_in(replace(sentence, text=sentence.text.rstrip(".")), Mood.DERIVED)
            self.lead.cited += sentence.references
            self._note_reason(sentence)

    def look_ahead(self, prose: Prose) -> None:
        """Take in what the words after a display say of it, such as “where” and “since”."""
        found = sentences(prose)[:2]
        if found and found[0].says(cues.REFUTES) and not found[0].says(cues.ABSURD):
            self.lead.has_special_reason = True  # it is meant to go against the facts
        for sentence in found:
            if not sentence.continues or (sentence.is_open and not sentence.says(r"^\W*(?:where|with)\b")):
                return
            reason, *conclusion = re.split(cues.CONCLUDES, sentence.text, maxsplit=1)
            self._take_in(replace(sentence, text=reason), Mood.ASSUMED, is_after=True)
            self.lead.cited += sentence.references
            self.lead.ranges += ranges.in_sentence(replace(sentence, text=reason))
            self.lead.is_general |= sentence.says(cues.FOR_ALL)
            self._note_reason(replace(sentence, text=reason))
            if sentence.says(cues.TAKES_BACK):
                self.lead.mood, self.lead.is_rejected = Mood.DOUBTED, True
            if conclusion or sentence.is_open:
                return
            self._read_ahead += 1

    def _note_reason(self, sentence: Sentence) -> None:
        is_special = sentence.says(cues.SPECIAL_REASON) and not words.relates_symbols(sentence)
        self.lead.has_special_reason |= is_special
        self.lead.has_hint |= sentence.says(cues.HINTS)
        self.lead.is_rough |= sentence.says(cues.ROUGH)

    def leave_display(self) -> None:
        self._last_lead, self.lead = self.lead, Lead()
        self.scopes.end_passages(Span.SENTENCE)

    def _take_back(self, sentence: Sentence) -> None:
        scopes = self.scopes
        if sentence.says(cues.TURNS):
            scopes.retire_argument()
        if sentence.says(cues.DROPS):
            scopes.retire(lambda known: known.source is not Source.DEFINITION)
        variant = "".join(re.findall(cues.VARIANT, sentence.text, re.IGNORECASE)[:1]).lower()
        is_another = variant and variant not in self._variants and not sentence.continues
        self._variants.add(variant)
        if (is_another or sentence.says(cues.MOVES_ON)) and not scopes.within(*LOCAL):
            scopes.retire(lambda known: is_recurrence(known.formula))
        for at, formula in sentence.formulas:
            is_updated = re.search(r"\\(?:leftarrow|gets)\b", formula.latex)
            is_widened = re.search(cues.WIDENS, sentence.text[:at], re.IGNORECASE)
            if is_updated or (is_widened and not re.match(r"⟦\d+⟧ case", sentence.text[at:])):
                scopes.retire_about(clauses.subjects(formula.latex))

    def _part_cases(self, sentence: Sentence) -> None:
        """End a case before a sentence that starts another."""
        scopes = self.scopes
        scopes.end_passages(Span.SENTENCE)
        if sentence.says(cues.ABSURD):
            scopes.start_passage(Span.ABSURD, is_murky=True)
        elif sentence.says(cues.REFUTES) and scopes.is_absurd:
            scopes.end_passages(Span.CASE)
            if scopes.innermost.span is Span.ABSURD:
                scopes.innermost.span = Span.SENTENCE
        elif sentence.says(cues.HAND_MADE_THEOREM):
            scopes.end_passages(Span.CASE)
            scopes.start_passage(Span.CASE)
        elif sentence.says(cues.OPENS_CASE):
            scopes.end_passages(Span.CASE)
            scopes.start_passage(Span.CASE if scopes.within("proof") else Span.PARAGRAPH)
        elif sentence.says(cues.ENDS_CASE):
            scopes.end_passages(Span.CASE)
            scopes.hunches = {x: known for x, known in scopes.hunches.items() if known.formula.text != "="}
            if sentence.says(cues.OTHERWISE):
                scopes.start_passage(Span.PARAGRAPH, is_murky=True)
        elif sentence.says(cues.CONDITION):
            scopes.end_passages(Span.PARAGRAPH)

    def _take_in(self, sentence: Sentence, usual: Mood, *, is_after: bool = False) -> None:
        scopes = self.scopes
        scopes.letters.non_means |= meanings.non_means(sentence)
        scopes.letters.has_own_weights |= sentence.says("Mahalanobis")
        said: list[tuple[int, Inline, Said]] = [
            (at, formula, clauses.read(formula.latex, scopes.letters)) for at, formula in sentence.formulas
        ]
        said += words.described(sentence, scopes.letters) if sentence.formulas else []
        scopes.give_meanings(meanings.given_by(sentence))
        scopes.letters.random |= meanings.random_letters(sentence)
        confined = ranges.in_sentence(sentence)
        self._fix_letters(sentence, confined)
        confined += scopes.ranges
        if theorem := scopes.theorem:
            if theorem.has_concluded and not is_after and not sentence.continues:  # a further part
                if sentence.says(cues.ONLY_IF):
                    theorem.drop_supposed()
                scopes.start_passage(Span.PARAGRAPH)
            theorem.has_concluded |= sentence.says(r"^(?:then|there|we have|it holds)\b")
            self._borrow_hypotheses(sentence)
        for at, formula, each in sorted(said, key=lambda item: item[0]):
            mood = usual if sentence.mood(at) is Mood.PLAIN else sentence.mood(at)
            if scopes.within("assumption") and sentence.says(cues.EXAMPLE):
                mood = Mood.DOUBTED
            if mood is Mood.PLAIN and not theorem and _is_named(sentence, at, each):
                mood = Mood.DEFINED
            if theorem and mood is not Mood.DOUBTED and _is_conclusion(sentence, at):
                mood = Mood.DERIVED
            if re.search(cues.RENEWS, sentence.text[:at], re.IGNORECASE):
                scopes.renew(each.subjects)
            if mood is Mood.SUPPOSED:
                self._suppose(each, _span_of(sentence, each, is_after), is_if=sentence.says(cues.ONLY_IF))
                scopes.innermost.is_every_step = not scopes.innermost.facts and _is_every_step(sentence, each)
            self.take(each, mood, formula.place, is_general=sentence.says(cues.FOR_ALL), confined=confined)
        if sentence.says(cues.SYMMETRIC):
            self._guess_symmetry(sentence)
        if theorem and sentence.says(r"\bthen\b"):
            theorem.has_concluded = True
        is_conditional = sentence.says(cues.UNREAD_CONDITION) and (sentence.is_open or is_after)
        if is_conditional and not any(each.relations for _, _, each in said):
            scopes.start_passage(Span.PARAGRAPH if scopes.within("proof") else Span.SENTENCE, is_murky=True)

    def _fix_letters(self, sentence: Sentence, confined: tuple[Range, ...]) -> None:
        """What follows “fix t ≥ 2”, or a theorem's “let x be sparse”, is about such values only."""
        scopes = self.scopes
        if sentence.says(r"^\W*(?:now )?(?:let|fix|take|suppose|assume) ⟦") and not sentence.says(
            cues.FOR_ALL
        ):
            scopes.lasting.ranges |= {each[0]: each for each in confined if each[0] in INDICES}
        if scopes.theorem:
            scopes.lasting.ranges |= {
                each[0]: each for each in ranges.unread(words.unread_subjects(sentence))
            }

    def _guess_symmetry(self, sentence: Sentence) -> None:
        """Of the matrices in a sentence that speaks of a covariance or the like."""
        scopes = self.scopes
        for _, formula in sentence.formulas:
            for x in filter(trees.is_symbol, clauses.subjects(formula.latex)):
                if kinds.belief_in(x, scopes.letters.beliefs).kind == kinds.MATRIX:
                    fact = Known(clauses.symmetric(x), formula.place, Source.ASSUMPTION, scopes.paragraph)
                    scopes.hunches[x] = replace(fact, is_hunch=True)

    def _borrow_hypotheses(self, sentence: Sentence) -> None:
        """As in “under Assumption 2” and “let f be as in Theorem 1”."""
        scopes = self.scopes
        for label in sentence.references if sentence.mood() is not Mood.DOUBTED else ():
            if label in scopes.theorems:
                borrowed = scopes.theorems[label].facts if sentence.says(cues.BORROWS) else []
            else:
                borrowed = [
                    each for each in scopes.labelled.get(label, ()) if each.source is not Source.EARLIER
                ]
            scopes.lasting.facts += [replace(known, paragraph=scopes.paragraph) for known in borrowed]

    def _suppose(self, said: Said, span: Span | None, *, is_if: bool) -> None:
        """A theorem's first condition is a hypothesis, unless a later one shows that it has cases."""
        theorem = self.scopes.theorem
        if theorem and not theorem.claims:
            theorem.supposed += said.relations
            return
        if theorem and said.relations:
            theorem.drop_supposed()
        if span and said.relations:
            self.scopes.start_passage(span)
        if span and is_if and not said.is_whole:
            self.scopes.start_passage(Span.SENTENCE, is_murky=True)

    def take(
        self,
        said: Said,
        mood: Mood,
        place: SourcePlace,
        *,
        is_general: bool = False,
        confined: tuple[Range, ...] = (),
    ) -> None:
        scopes = self.scopes
        for symbol, kind, sizes in said.shapes:
            scopes.letters.declare(symbol, kind, sizes, is_local=scopes.within(*APART) is not None)
        scopes.lasting.confined.update(said.confined)
        if said.has_subspace:
            scopes.push(Scope(PASSAGE, span=Span.PARAGRAPH, is_condition=False, is_murky=True))
        for formula in said.standing:
            scopes.add_standing(Known(formula, place, Source.ASSUMPTION, scopes.paragraph, is_general=True))
        for formula in said.relations if mood is not Mood.DOUBTED else ():
            if not is_asymptotic(formula):
                scopes.letters.notice(formula)
                source = self._source(formula, mood)
                for_all = (is_general and mood is not Mood.SUPPOSED) or formula in said.lasts
                own = (*confined, ranges.up_to(said.lasts[formula])) if formula in said.lasts else confined
                known = Known(formula, place, source, scopes.paragraph, is_general=for_all, ranges=own)
                scopes.add(known, is_passing=mood is Mood.PLAIN or source is Source.EARLIER)
                for order in _orders_of_constants(formula, scopes.visible()):
                    scopes.add(replace(known, formula=order), is_passing=mood is Mood.PLAIN)

    def _source(self, formula: Node, mood: Mood) -> Source:
        if defined_by(formula) and not is_special(formula) and mood in (Mood.DEFINED, Mood.ASSUMED):
            return Source.DEFINITION
        theorem = self.scopes.theorem
        is_hypothesis = not theorem.has_concluded if theorem else self.scopes.within("assumption") is not None
        is_derived = mood is Mood.DERIVED and (theorem or defined_by(formula) or not is_hypothesis)
        if is_derived or (mood is Mood.PLAIN and not is_hypothesis):
            return Source.EARLIER
        return Source.ASSUMPTION


def _orders_of_constants(formula: Node, visible: Iterable[Known]) -> Iterator[Node]:
    """μ ≤ L, once a function is both μ-strongly convex and L-smooth."""
    pair = {"strongly convex", "smooth"}
    for other in (known.formula for known in visible) if formula.text in pair else ():
        if {formula.text, other.text} == pair and other.parts[0] == formula.parts[0]:
            smooth, convex = sorted((formula, other), key=lambda each: each.text)
            yield trees.relation(convex.parts[1], r"\le", smooth.parts[1])
            return


def _is_named(sentence: Sentence, at: int, said: Said) -> bool:
    """As the r of “the residual r = y − Xw” is."""
    is_definition = len(said.relations) == 1 and defined_by(said.relations[0]) is not None
    return is_definition and re.search(cues.NAMES, sentence.text[:at], re.IGNORECASE) is not None


def _is_conclusion(sentence: Sentence, at: int) -> bool:
    """A sentence of a theorem that sets nothing up concludes, after any “for all x,”."""
    if sentence.is_open or sentence.continues or sentence.says(cues.SETS_UP):
        return False
    opening = re.match(r"(?i)for\b.*?,(?! ⟦\d+⟧(?:,| and))", sentence.text)
    return opening is None or at >= opening.end()


def _is_every_step(sentence: Sentence, said: Said) -> bool:
    """As “For t ≥ 0, the method sets” is."""
    ranges_of_steps = ([trees.relation(trees.name(x), r"\ge", trees.ZERO)] for x in "kt")
    is_plain = re.match(
        r"\s*For ⟦\d+⟧(?!,? (?:in|small|large|and|with|such|even|odd|if|suppose)\b)", sentence.text
    )
    return said.relations in ranges_of_steps and is_plain is not None


def _span_of(sentence: Sentence, said: Said, is_after: bool) -> Span | None:
    """How long what a sentence supposes holds. None if it opens no case."""
    has_special = any(map(is_special, said.relations))
    if is_after:
        return Span.SENTENCE if has_special or sentence.says(cues.ONLY_IF) else None
    if sentence.says(cues.CHOOSES):
        return Span.PARAGRAPH if has_special and not sentence.says(cues.OPENS_CASE) else None
    return Span.PARAGRAPH if sentence.is_open and not has_special else Span.SENTENCE
