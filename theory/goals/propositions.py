"""A proposition, with its hypotheses and its domain, as one goal."""

import re
import unicodedata
from dataclasses import dataclass

from ..operators import AtMost, written_out
from ..terms import Proposition, Symbol, Term, conditions, number
from .terms import Untranslatable, Writer

# The names that need the real numbers. Any other goal is over every real closed field, which needs no axiom.
_ANALYTIC = re.compile(
    r"\b(expR|ln|sin|cos|tan|tanh|pi|real_power|exponential|falling_integral|gamma|projection"
    r"|subgradient|gradient|hessian|smooth|is_differentiable|twice_differentiable)\b"
)


@dataclass(frozen=True)
class Goal:
    variables: dict[str, str]  # the type of each, in the order of the proposition's symbols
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
        return f"forall (R : {self.field}){binders},\n  {self.body}"


def goal(proposition: Proposition) -> Goal:
    """Each claim holds where the hypotheses do and it is defined. Raises `Untranslatable`."""
    hypotheses = [written_out(each) for each in proposition.hypotheses]
    claims = _claims(proposition)
    shared = [each for each in conditions(*claims) if all(each in domain for domain in claims.values())]
    premises = list(dict.fromkeys([*hypotheses, *conditions(*hypotheses), *shared]))
    writer = Writer(filter(None, map(_natural, hypotheses)))
    variables = {writer.name(symbol): writer.type(symbol) for symbol in proposition.symbols}

    links = []
    for claim, domain in claims.items():
        parts = [writer.formula(each) for each in [*(each for each in domain if each not in premises), claim]]
        links.append(f"({' -> '.join(parts)})" if parts[1:] else parts[0])
    lines = [
        f"forall {name} : {writer.formula(premise)}," for name, premise in _named(premises, writer).items()
    ]
    return Goal(variables, "\n  ".join([*lines, " /\\\n  ".join(links)]))


def _claims(proposition: Proposition) -> dict[Term, list[Term]]:
    """Each with its own domain."""
    claims = {claim: conditions(claim) for claim in map(written_out, proposition.claims)}
    if not claims:
        raise Untranslatable("it claims nothing")
    for claim, domain in claims.items():
        if set(domain) != set(Proposition((claim,), (), proposition.symbols).domain):
            raise Untranslatable("it must show a part of its domain, and cannot assume it")
    return claims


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
