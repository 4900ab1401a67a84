"""A proposition, with its hypotheses and its domain, as one goal."""

import re
import unicodedata
from dataclasses import dataclass

from ..operators import AnyLaw, Arbitrary, AtMost, Fold, HasMean, Mean, OverReals, written_out
from ..terms import Proposition, Symbol, Term, conditions, number, walk
from .rules import Untranslatable
from .terms import Writer

# The names that need the real numbers. Any other goal is over every real closed field, which needs no axiom.
_ANALYTIC = re.compile(
    r"\b(expR|ln|sin|cos|tan|tanh|pi|real_power|exponential|falling_integral|gamma|projection"
    r"|subgradient|gradient|hessian|smooth|is_differentiable|twice_differentiable"
    r"|supremum_of|infimum_of|derivative_at|velocity_at|gradient_at)\b"
)


@dataclass(frozen=True)
class Goal:
    variables: dict[str, str]  # the type of each, in the order of the proposition's symbols
    sorts: dict[str, str]  # what is known of some variables beyond their types
    body: str

    @property
    def is_real(self) -> bool:
        return bool(_ANALYTIC.search(self.body))

    @property
    def field(self) -> str:
        return "realType" if self.is_real else "rcfType"

    @property
    def text(self) -> str:
        binders = "".join(f" ({name} : {kind})" for name, kind in self.variables.items())
        sorts = "".join(f"forall {name}_sort : {fact},\n  " for name, fact in self.sorts.items())
        return f"forall (R : {self.field}){binders},\n  {sorts}{self.body}"


def goal(proposition: Proposition) -> Goal:
    """Each claim holds where the hypotheses do and it is defined. Raises `Untranslatable`."""
    hypotheses = [written_out(each) for each in proposition.hypotheses]
    claims = _claims(proposition)
    shared = [
        each
        for each in conditions(*claims)
        if _is_plain(each) and all(each in domain for domain in claims.values())
    ]
    premises = list(dict.fromkeys([*hypotheses, *conditions(*hypotheses), *shared]))
    _need_few_means([*premises, *claims], proposition.symbols)
    writer = Writer(filter(None, map(_natural, hypotheses)), _given(*premises, *claims))
    variables = {writer.name(symbol): writer.type(symbol) for symbol in proposition.symbols}
    sorts = {
        writer.name(symbol): fact for symbol in proposition.symbols if (fact := writer.sort_fact(symbol))
    }

    links = [
        _link(claim, [each for each in domain if each not in premises], writer)
        for claim, domain in claims.items()
    ]
    lines = [
        f"forall {name} : {writer.formula(premise)}," for name, premise in _named(premises, writer).items()
    ]
    return Goal(variables, sorts, "\n  ".join([*lines, " /\\\n  ".join(links)]))


def _link(claim: Term, domain: list[Term], writer: Writer) -> str:
    """What a claim owes is shown with it, and before any condition on the value of an optimum is assumed."""
    owed = [each for each in domain if each.is_owed]
    granted = [each for each in domain if not each.is_owed]
    if any(each.binds and not _is_plain(each) for each in granted):
        raise Untranslatable("a condition that it assumes may hide one that it owes")

    def assuming(premises: list[Term], conclusion: str) -> str:
        return f"({' -> '.join([*map(writer.formula, premises), conclusion])})" if premises else conclusion

    text = assuming([each for each in granted if not _is_plain(each)], writer.formula(claim))
    if owed:
        text = "(" + " /\\\n  ".join([*map(writer.formula, owed), text]) + ")"
    return assuming([each for each in granted if _is_plain(each)], text)


def _is_plain(condition: Term) -> bool:
    """Whether it may be assumed before any optimum is known to exist."""
    return not condition.is_owed and not any(isinstance(part, OverReals) for part in walk(condition))


def _claims(proposition: Proposition) -> dict[Term, list[Term]]:
    """Each with all its conditions."""
    claims = {claim: conditions(claim) for claim in map(written_out, proposition.claims)}
    if not claims:
        raise Untranslatable("it claims nothing")
    return claims


def _given(*formulas: Term) -> dict[Term, list[Term]]:
    """The tables on whose values each table's law depends."""
    found: dict[Term, list[Term]] = {}
    for law in (part for part in walk(*formulas) if isinstance(part, Arbitrary)):
        tables = [table for table, _ in law.given]
        if found.setdefault(law.args[0], tables) != tables:
            raise Untranslatable(f"the law {law.args[0]} is given different symbols in two places")
    return found


def _need_few_means(formulas: list[Term], symbols: tuple[Symbol, ...]) -> None:
    """Coq's laws are in effect finite, so they stand for all only in finitely many means, law after law."""
    for outer in (part for part in walk(*formulas) if part.binds and not isinstance(part, Fold)):
        function, own = outer.args[-1], _table(outer)
        for inner in walk(function):
            if not (table := _table(inner)):
                continue
            if not isinstance(outer, Mean | HasMean):
                raise Untranslatable(f"it speaks of endlessly many means over the law {table}")
            if own and function.args[0] in inner.free and symbols.index(own) >= symbols.index(table):
                raise Untranslatable(f"a mean over the law {table} varies with an outcome of {own}")


def _table(term: Term) -> Term | None:
    """The symbol of the law, if the term is a mean over any law."""
    if not isinstance(term, Mean) or not isinstance(term.law, Arbitrary | AnyLaw):
        return None
    return term.law.args[0 if isinstance(term.law, Arbitrary) else 2]


def _natural(hypothesis: Term) -> Symbol | None:
    """The whole number of which a hypothesis says that it is at least 0, or at least 1."""
    if hypothesis.op is AtMost:
        least, symbol = hypothesis.args
        if least in (number(0), number(1)) and isinstance(symbol, Symbol) and symbol.whole:
            return symbol
    return None


def _named(premises: list[Term], writer: Writer) -> dict[str, Term]:
    """That n ≥ 1 is `n_from1`, and the premises that are no such range are `h1`, `h2` and so on."""
    ranges, others = {}, []
    for premise in premises:
        if symbol := _natural(premise):
            ranges[f"{writer.name(symbol)}_from{premise.args[0]}"] = premise
        else:
            others.append(premise)
    return ranges | {f"h{place}": premise for place, premise in enumerate(others, 1)}


def identifier(title: str) -> str:
    """The name of a theorem's goal and proof: `the_cauchy_schwarz_inequality`."""
    letters = unicodedata.normalize("NFKD", title.lower().replace("∞", "infinity"))
    return "_".join(re.findall("[a-z0-9]+", re.sub("['\u0300-\u036f]", "", letters)))
