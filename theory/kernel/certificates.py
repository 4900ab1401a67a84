"""A proof as plain data, and its check by the rules alone, without any search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..terms import Lambda, Proposition, Size, Term, size_term
from .polynomials import Refused
from .proof import RULES, Proof, Theorem
from .tables import TermTable, read_terms, size_of, symbol_name

FORMAT = 2
DAMAGE = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


@dataclass(frozen=True)
class Proved:
    """`links` has the theorem of each conclusion where all is defined.

    A claim that may be defined more widely has more in `wider`, from a proof on its own domain: the claim
    itself, or else that all is defined there.
    """

    links: list[Theorem]
    wider: Mapping[int, list[Theorem]] = field(default_factory=dict)


def needed(theorems: Sequence[Theorem], *, domains: bool = True) -> set[Theorem]:
    """These theorems and all on which they rest. `domains` adds what shows their terms to be defined."""
    found, pending = set(), list(theorems)
    while pending:
        if (theorem := pending.pop()) not in found:
            found.add(theorem)
            pending += [premise for premise, is_ground in theorem.premises.items() if is_ground or domains]
    return found


def widened(whole: Proposition, position: int, proof: Proof) -> list[Theorem]:
    """What a proof on one claim's own domain must know. Raises `Refused` if it does not."""
    claim = whole.claims[position]
    if proof.theorem(claim):
        return [proof.algebra(claim)]
    return [proof.algebra(condition) for condition in whole.unassumed(claim)]


def certificate(proved: Proved) -> dict[str, Any]:
    """The steps that the theorems need. Terms are listed once, and steps name them by position."""
    table = TermTable()

    def plain(value: Any, kept: set[Theorem]) -> Any:
        if isinstance(value, Term):
            return {"term": table.position(value)}
        if isinstance(value, Size):
            return {"size": table.position(size_term(value))}
        if isinstance(value, Proof) and value.about:
            return {"supposing": [table.position(value.about), steps(value, kept)]}
        if isinstance(value, Proof):
            supposed = [table.position(value.supposed)] if value.supposed else []
            return {"inner": [*map(table.position, value.range), steps(value, kept), *supposed]}
        if isinstance(value, Mapping):
            return {"names": {name: plain(item, kept) for name, item in value.items()}}
        return [plain(item, kept) for item in value] if isinstance(value, list | tuple) else value

    def steps(proof: Proof, kept: set[Theorem]) -> list[Any]:
        used = (each for each in proof.theorems if each in kept and each.rule in RULES)
        return [[each.rule, *plain(each.arguments, kept)] for each in used]

    def towards(theorems: list[Theorem]) -> list[Any]:
        return steps(theorems[0].proof, needed(theorems))

    wider = {str(position): towards(theorems) for position, theorems in proved.wider.items()}
    return {"format": FORMAT, "steps": towards(proved.links), "wider": wider, "terms": table.rows}


def replay(statement: Proposition, lemmas: Mapping[str, Proposition], stored: Any) -> Proved:
    """Raises `Refused` unless the certificate proves all that the statement claims."""
    try:
        if stored["format"] != FORMAT:
            raise Refused(f"the certificate has format {stored['format']!r}, and this release reads {FORMAT}")
        terms = read_terms(stored["terms"], statement)
        proof = run(Proof(statement, lemmas), stored["steps"], terms)
        wider = {
            position: widened(
                statement, position, run(Proof(part, lemmas), stored["wider"][str(position)], terms)
            )
            for position, part in statement.wider.items()
        }
        return Proved([proof.algebra(link) for link in statement.conclusions], wider)
    except Refused:
        raise
    except DAMAGE as error:
        raise Refused(f"the certificate is damaged ({type(error).__name__}: {error})") from None


def run(proof: Proof, steps: list[Any], terms: Sequence[Term]) -> Proof:
    """Apply stored steps, whose arguments name the terms by position."""

    def argument(value: Any) -> Any:
        if not isinstance(value, dict):
            return list(map(argument, value)) if isinstance(value, list) else value
        ((kind, body),) = value.items()
        if kind == "inner":
            index, first, last = (terms[position] for position in body[:3])
            claim = Lambda(index, terms[body[4]]) if body[4:] else None
            return run(proof.inner(first, last, symbol_name(repr(index)), claim), body[3], terms)
        if kind == "supposing":
            return run(proof.supposing(terms[body[0]]), body[1], terms)
        if kind == "names":
            return {name: argument(item) for name, item in body.items()}
        return size_of(terms[body]) if kind == "size" else terms[body]

    for rule, *arguments in steps:
        RULES[rule](proof, *argument(arguments))
    return proof
