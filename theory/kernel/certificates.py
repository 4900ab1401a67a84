"""A proof as plain data, and its check by the rules alone, without any search."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

from ..language import Statement, Unreadable
from ..language.sizes import SCALAR, Size
from ..language.terms import Term, eye, make, ones, size_term, symbol, term_size, zero
from .polynomials import Refused
from .proof import RULES, Proof, Theorem

FORMAT = 1


def needed(theorems: Sequence[Theorem], *, domains: bool = True) -> set[Theorem]:
    """These theorems and all on which they rest. `domains` adds what shows their terms to be defined."""
    found, pending = set(), list(theorems)
    while pending:
        if (theorem := pending.pop()) not in found:
            found.add(theorem)
            pending += [premise for premise, is_ground in theorem.premises.items() if is_ground or domains]
    return found


def certificate(proof: Proof, conclusions: Sequence[Theorem]) -> dict[str, Any]:
    """The steps that the conclusions need. Terms are listed once, and steps name them by position."""
    kept, positions, terms = needed(conclusions), dict[Term, int](), list[Any]()

    def term(value: Term) -> int:
        if value not in positions:
            sizes = (
                [term(size_term(size)) for size in value.shape]
                if value.shape != SCALAR and not value.args
                else []
            )
            data = (
                value.data.name
                if value.op == "call"
                else str(value.data)
                if value.op == "number"
                else value.data
            )
            terms.append(
                [value.op, list(data) if isinstance(data, tuple) else data, *map(term, value.args), *sizes]
            )
            positions[value] = len(terms) - 1
        return positions[value]

    def plain(value: Any) -> Any:
        if isinstance(value, Term | Size):
            return {"term": term(value)} if isinstance(value, Term) else {"size": term(size_term(value))}
        if isinstance(value, Proof):
            return {"inner": [*map(term, value.range), steps(value)]}
        if isinstance(value, Mapping):
            return {"names": {name: plain(item) for name, item in value.items()}}
        return [plain(item) for item in value] if isinstance(value, list | tuple) else value

    def steps(within: Proof) -> list[Any]:
        return [
            [each.rule, *plain(each.arguments)]
            for each in within.theorems
            if each in kept and each.rule in RULES
        ]

    return {"format": FORMAT, "steps": steps(proof), "terms": terms}


def replay(statement: Statement, lemmas: Mapping[str, Statement], stored: Any) -> list[Theorem]:
    """The theorem of each link of the statement. Raises `Refused` unless the certificate proves them all."""
    terms: list[Term] = []

    def term(op: str, data: Any, *positions: int) -> Term:
        args = [terms[position] for position in positions]
        if op == "number" and str(data).replace("/", "", 1).isdigit():
            return Term(op, (), Fraction(data), SCALAR)
        if op not in ("symbol", "eye", "ones", "zero", "pi"):
            allowed = op in ("norm", "block") or data in (None, "mirrored")
            return make(
                op, *args, data=statement.functions[data] if op == "call" else data if allowed else None
            )
        rows, columns = (size(arg) for arg in args) if args else SCALAR
        if (
            op == "symbol"
            and "#" not in data[0]
            and (data[1] == "real" or (data[1] == "integer" and not args) or data[1] == "function")
        ):
            return symbol(str(data[0]), (rows, columns), data[1])
        return {
            "eye": eye(rows),
            "ones": ones(rows),
            "zero": zero((rows, columns)),
            "pi": Term("pi", (), None, SCALAR),
        }[op]

    def size(value: Term) -> Size:
        if (found := term_size(value)) is None:
            raise Refused(f"{value} is not a size")
        return found

    def argument(value: Any, proof: Proof) -> Any:
        if not isinstance(value, dict):
            return [argument(item, proof) for item in value] if isinstance(value, list) else value
        ((kind, body),) = value.items()
        if kind == "inner":
            return run(proof.inner(terms[body[1]], terms[body[2]], terms[body[0]].name), body[3])
        if kind == "names":
            return {name: argument(item, proof) for name, item in body.items()}
        return {"term": lambda found: found, "size": size}[kind](terms[body])

    def run(proof: Proof, steps: list[Any]) -> Proof:
        for rule, *arguments in steps:
            RULES[rule](proof, *argument(arguments, proof))
        return proof

    try:
        if stored["format"] != FORMAT:
            raise Refused(f"the certificate has format {stored['format']!r}, and this release reads {FORMAT}")
        for each in stored["terms"]:
            terms.append(term(*each))
        proof = run(Proof(statement, lemmas), stored["steps"])
        return [proof.algebra(link) for link in statement.conclusions]
    except Refused:
        raise
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        Unreadable,
        ValueError,
    ) as error:
        raise Refused(f"the certificate is damaged ({type(error).__name__}: {error})") from None
