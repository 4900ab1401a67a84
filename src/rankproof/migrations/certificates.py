"""Certificates of format 1, which named operators by words and left a mean's law to the statement."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any

from ..theory.kernel import Proof, Proved, Refused, Theorem, certificate
from ..theory.kernel.certificates import DAMAGE, run
from ..theory.kernel.tables import functions_of, read_term
from ..theory.notation import Statement
from ..theory.operators import Mean, written_out
from ..theory.terms import Lambda, Proposition, Term, walk

_NAMES = {"product": "Prod", "inner": "InnerProduct", "pinv": "PseudoInverse", "kron": "Kronecker"}
_NAMES |= {"diag": "DiagonalMatrix", "sigma": "SingularValue", "eigen": "Eigenvalue", "apply": "Applied"}
_NAMES |= {"=": "Equal", "!=": "Unequal", "<=": "AtMost", "<": "Below", "real": "RealSpectrum"}
_NORMS = {
    "F": "FrobeniusNorm",
    "2": "SpectralNorm",
    "*": "NuclearNorm",
    "1": "OneNorm",
    "inf": "InfinityNorm",
}
_SORTS = {"real": "Real", "integer": "Integer", "function": "Map"}


def upgraded(
    stored: Any,
    statement: Statement,
    lemmas: Mapping[str, Proposition],
    widen: Callable[[], Mapping[int, list[Theorem]] | None],
) -> Any:
    """The certificate in today's format. Raises `Refused` if one of format 1 is no proof.

    Format 1 proved a chain only where all of it is defined, so `widen` must find the rest.
    """
    if not isinstance(stored, dict) or stored.get("format") != 1:
        return stored
    try:
        proof = run(Proof(statement, lemmas), stored["steps"], _terms(stored["terms"], statement))
        links = [proof.algebra(link) for link in statement.conclusions]
    except Refused:
        raise
    except DAMAGE as error:
        raise Refused(f"the certificate is damaged ({type(error).__name__}: {error})") from None
    if (wider := widen()) is None:
        raise Refused("it proves the links only where all of them are defined at once")
    return certificate(Proved(links, wider))


def _terms(rows: list[Any], statement: Statement) -> list[Term]:
    """A term that the statement has, but for its laws, is the statement's. There a law may have moved."""
    parts = walk(*statement.hypotheses, *statement.conclusions)
    own = {_without_laws(part): part for part in parts if any(isinstance(each, Mean) for each in walk(part))}
    terms: list[Term] = []
    for op, data, *positions in rows:
        term = _term(op, data, [terms[position] for position in positions], statement)
        terms.append(own.get(_without_laws(term), term) if own else term)
    return terms


def _term(op: str, data: Any, args: list[Term], statement: Statement) -> Term:
    if op == "mean":
        (body,) = args
        for x in sorted(body.free & statement.laws.keys(), key=repr, reverse=True):
            body = Mean.over(x, written_out(statement.laws[x]), body)
        return body
    if op in ("sum", "product", "largest", "least", "all"):
        args = [args[1], args[2], Lambda(args[0], args[3])]
    elif op == "gradient":
        args = [args[2], Lambda(args[0], args[1])]
    name = _NORMS[data] if op == "norm" else _NAMES.get(op, op.capitalize())
    if op == "symbol":
        return read_term(name, [data[0], _SORTS[data[1]]], args)
    if op == "call":
        return read_term(name, functions_of(statement)[data], args)
    return read_term(name, data if op in ("number", "block") else data == "mirrored" or None, args)


def _without_laws(term: Term) -> Hashable:
    if not isinstance(term, Mean):
        return term.head, *map(_without_laws, term.args)
    return (
        _without_laws(term.body)
        if isinstance(term.body, Mean) and term.variable in term.body.free
        else (Mean, _without_laws(term.body))
    )
