"""Chains in the order in which they are read, with numbered rows that later ones refer to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...theory.kernel import Theorem
from ...theory.kernel.certificates import needed
from ...theory.notation import Statement
from ...theory.operators import (
    And,
    AtMost,
    Below,
    Differentiable,
    Equal,
    Exists,
    Law,
    NonIncreasing,
    Or,
    Pow,
    Preceq,
    Relation,
    TwiceDifferentiable,
    Unequal,
)
from ...theory.operators.quantifiers import Chosen, chosen
from ...theory.terms import Symbol, Term, walk
from .chains import Chains, is_given, is_identity, name_of
from .display import Display
from .estimates import grounds, is_sign
from .links import Aside, Ground, Link, Scope, scopes

MAX_QUOTED = 16  # nodes of a fact that stands in a reason, and not on a line of its own


@dataclass(frozen=True)
class Row:
    """Its formula and those that its reason quotes hold throughout its `scopes`."""

    formula: Term
    latex: str  # without its left side, if that is the right side of the row before
    reason: str
    rule: str
    quoted: Sequence[Term]
    scopes: Sequence[Scope]


def rows(statement: Statement, conclusions: Sequence[Theorem], reasons: Mapping[Term, str]) -> list[Row]:
    """`reasons` has an author's words for some formulas."""
    proof = conclusions[0].proof
    written = {known: (goal, words) for goal, words in reasons.items() if (known := proof.theorem(goal))}
    sheet = _Sheet(Display(statement), conclusions, written)
    for theorem, goal in zip(conclusions, statement.conclusions, strict=True):
        sheet.show(theorem, goal)
    return sheet.rows


def is_routine(theorem: Theorem) -> bool:
    """Bounds on whole numbers, and what the normal form settles."""
    formula = theorem.formula
    counts = all(symbol.whole for symbol in formula.free) and formula.op in (AtMost, Below, Or, Unequal)
    is_plain = counts and not any(part.binds or part.op is Pow for part in walk(formula))
    is_defined = formula.op is Or and any(part.op is Unequal for part in formula.args)
    return (
        is_plain
        or is_defined
        or (theorem.rule == "generalize" and all(map(_is_bookkeeping, grounds(theorem))))
        or formula.op in (NonIncreasing, Differentiable, TwiceDifferentiable)
        or theorem.rule == "domain"
        or (theorem.rule == "range" and bool(theorem.proof.range))
        or (theorem.rule == "algebra" and formula.op is not Equal)
        or is_identity(theorem)
        or (theorem.rule == "arithmetic" and formula.op is Unequal and is_sign(formula))
    )


def _is_bookkeeping(theorem: Theorem) -> bool:
    return is_routine(theorem) and not is_identity(theorem)


class _Sheet:
    def __init__(
        self, display: Display, conclusions: Sequence[Theorem], written: Mapping[Theorem, tuple[Term, str]]
    ) -> None:
        self.display, self.written, self.rows = display, written, list[Row]()
        self.chains = Chains(conclusions, display, written)
        self._numbers: dict[Theorem | Aside, str] = {}
        self._introduced: dict[Symbol, Scope] = {}
        self._last = ""  # the right side of the latest row, if the next may go on from it
        used = needed(conclusions)
        self._existing = {each.formula: each for each in used if each.formula.op is Exists}
        self._choices: dict[
            Term, str
        ] = {}  # for a formula that says that values exist, the row that takes them
        for variable in {x for each in used for scope in scopes(each.proof) for x in scope.variables}:
            display.reserve(variable)

    def show(self, theorem: Theorem, goal: Term) -> str:
        """Write a theorem's chain, after all that it uses, and give its numbers."""
        if theorem in self._numbers and not is_identity(theorem):
            links = [Link(goal, "algebra", "By", [theorem])]
            return self._write(Aside("", links, scopes(theorem.proof)))
        words = self.written.get(theorem, (goal, ""))[1]
        aside = Aside(words, self.chains.links(theorem, goal), scopes(theorem.proof))
        self._numbers[theorem] = self._write(aside)
        self.chains.apart.add(theorem)
        return self._numbers[theorem]

    def _write(self, aside: Aside, around: Sequence[Scope] = ()) -> str:
        within = list(dict.fromkeys([*around, *aside.scopes]))
        links = [link for link in aside.links if not self._is_idle(link)] or list(aside.links[:1])
        for value in (part for link in links for part in walk(link.formula) if isinstance(part, Chosen)):
            self._choose(value.args[0], within)
        reasons = [self._reason(link, within) for link in links]
        start = len(self.rows) + 1
        preface = [aside.preface, *self._introductions(aside, within)]
        if any(preface) or within:
            self._last = ""
        for link, (reason, quoted) in zip(links, reasons, strict=True):
            formula, reason = self.display.shown(link.formula), " ".join(filter(None, [*preface, reason]))
            self.rows.append(
                Row(formula, self._latex(formula), reason, link.rule, quoted, self._shown(within))
            )
            preface = []
        return f"({start})" if start == len(self.rows) else f"({start})–({len(self.rows)})"

    def _is_idle(self, link: Link) -> bool:
        return (
            link.formula.op in (Equal, AtMost, Preceq) and len(set(map(self.display, link.formula.args))) == 1
        )

    def _choose(self, formula: Term, within: Sequence[Scope]) -> str:
        """Name the values that are known to exist, once, and say what they are known to meet."""
        assert isinstance(formula, Exists)
        if formula not in self._choices:
            self._choices[formula], values = "", chosen(formula)
            facts, known = formula.facts_at(*values), self._existing.get(formula)
            words = f"Choose ${', '.join(map(self.display, values))}$ so" + (", by" if known else "")
            link = Link(And(*facts) if facts[1:] else facts[0], "logic", words, [known] if known else [])
            self._choices[formula] = self._write(Aside("", [link]), within)
            self._last = ""
        return self._choices[formula]

    def _shown(self, within: Sequence[Scope]) -> list[Scope]:
        shown = self.display.shown
        return [Scope(tuple(map(shown, s.variables)), tuple(map(shown, s.premises))) for s in within]  # type: ignore[arg-type]

    def _latex(self, formula: Term) -> str:
        page, before, self._last = self.display.page, self._last, ""
        if not isinstance(formula, Relation):
            return page(formula)
        left, self._last = map(page, formula.written)
        return f"{formula.sign} {self._last}" if left == before else page(formula)

    def _introductions(self, aside: Aside, within: Sequence[Scope]) -> Iterator[str]:
        mentioned = {symbol for link in aside.links for symbol in link.formula.free}
        for scope in within:
            if any(x in mentioned and self._introduced.get(x) != scope for x in scope.variables):
                self._introduced |= dict.fromkeys(scope.variables, scope)
                yield f"Let {self._declared(scope)}."

    def _declared(self, scope: Scope) -> str:
        display, x = self.display, scope.variables[0]
        if x.whole:
            first, last = scope.premises[0].args[0], scope.premises[1].args[1]
            return rf"${display(first)} \le {display(x)} \le {display(last)}$"
        for law in (part for each in scope.premises for part in each.args if isinstance(part, Law)):
            random = next((each for each, own in display.page.laws.items() if own is law), None)
            if random is None or random is x:
                return f"${display(x)}$ be any outcome of its law"
            return f"${display(x)}$ be any outcome of ${display(random)}$"
        spaces = [rf"${display(each)} \in {display.page.space(each.shape)}$" for each in scope.variables]
        premises = [f"${display(each)}$" for each in scope.premises]
        return _series(spaces) + (f" with {_series(premises)}" if premises else "")

    def _reason(self, link: Link, within: Sequence[Scope]) -> tuple[str, list[Term]]:
        quoted: list[Term] = []
        since = [each for each in link.since if not (isinstance(each, Theorem) and is_routine(each))]
        uses, given = ([self._mention(each, within, quoted) for each in own] for own in (link.uses, since))
        words = f"{link.words} {_series(uses)}".strip()
        if given:
            joint = "with" if any(text.startswith("(") for text in given) else "as"
            words += f", {joint} {_series(given)}"
        return f"{words}.", list(map(self.display.shown, quoted))

    def _mention(self, ground: Ground, within: Sequence[Scope], quoted: list[Term]) -> str:
        """Its numbers; or the formula itself, if it is short or the author's."""
        if isinstance(ground, Aside):
            if ground not in self._numbers:
                self._numbers[ground] = self._write(ground, within)
                self._last = ""
            return self._numbers[ground]
        if isinstance(ground, Term):
            quoted.append(ground)
            return f"${self.display(ground)}$"
        if ground.rule == "choose":
            return self._choose(ground.arguments[0], within)
        if ground.rule == "generalize" and ground not in self._numbers:
            inner, formula = ground.arguments
            case = Aside("", self.chains.citing(inner.theorem(formula), formula), scopes(inner))
            self._numbers[ground] = self._mention(case, (), quoted)
        if ground not in self._numbers and not self._is_quoted(ground):
            self._last = ""
            self.show(ground, self.written.get(ground, (ground.formula, ""))[0])
            self._last = ""
        if ground in self._numbers:
            return self._numbers[ground]
        text = self._mention(ground.formula, within, quoted)
        return f"{text} ({_in_a_sentence(name_of(ground))})" if ground.rule == "cite" else text

    def _is_quoted(self, theorem: Theorem) -> bool:
        if theorem in self.written or theorem.rule == "supposition":
            return False
        if is_given(theorem) or is_routine(theorem) or theorem.rule == "peel":
            return True
        is_short = self.display.shown(theorem.formula).nodes <= MAX_QUOTED or is_sign(theorem.formula)
        is_direct = all(is_given(each) or is_routine(each) for each in grounds(theorem))
        return is_short and is_direct and theorem.rule in ("cite", "arithmetic")


def _series(items: list[str]) -> str:
    items = list(dict.fromkeys(items))
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _in_a_sentence(name: str) -> str:
    """A theorem's name, which keeps its capital if it starts with a person's."""
    return name[0].lower() + name[1:] if name.split()[0] in ("The", "A", "An") else name
