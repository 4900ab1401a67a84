"""What a reader could take in another way than the language does. It is refused, or said in a note."""

from collections.abc import Iterator, Sequence

from .clauses import Clauses
from .domains import positive
from .inference import Unknowns
from .names import letters_in, spelled
from .terms import Term, Unreadable, constant, is_whole, walk

_NOT_NEGATIVE = ("number", "pi", "abs", "norm", "sigma", "exp", "rank", "factorial", "binomial", "eye")


def two_readings(text: str) -> Unreadable:
    return Unreadable(f"it has two readings: {text}")


def refuse_hidden_arguments(found: Clauses) -> None:
    """In f(x) = ‖r‖² with r = Ax − y, the symbol r may or may not follow the argument."""
    equations = [each.chain.parts for each in found.relations if each.chain.parts[1].text == "="]
    uses = {
        letters[0]: set(letters_in(parts[-1]))
        for parts in equations
        if _is_symbol(letters := letters_in(parts[0]), spelled(parts[0]))
    }
    for name, definition in found.definitions.items():
        uses[name] = set(letters_in(definition.body)) - {definition.subscript, *definition.parameters}
    for name, definition in found.definitions.items():
        for letter in uses[name] & uses.keys() - {name}:
            reached = list(uses[letter])
            for each in reached:
                reached += uses.get(each, set()) - set(reached)
            if shared := sorted(set(reached) & set(definition.parameters)):
                raise two_readings(
                    f"{letter} may or may not vary with the argument {shared[0]} of {name}. Write it out"
                )


def _is_symbol(letters: list[str], text: str) -> bool:
    return bool(letters) and text.partition("_")[0] == letters[0]


def refuse_idle_indices(hypotheses: Sequence[Term], conclusions: Sequence[Term]) -> None:
    """An index that only the hypotheses have may stand for one value, or for all."""
    claimed = {symbol for link in conclusions for symbol in link.free}
    for each in hypotheses:
        for index in (s for s in each.free - claimed if s.name in ("i", "j") and s.data[1] == "integer"):
            raise two_readings(
                rf"{index.name} may be one index or every one. Write x_i \ge 0 \forall i = 1, \dots, n"
            )


def refuse_loose_constants(terms: Sequence[Term], unknowns: Unknowns) -> None:
    """Two identities whose sizes nothing fixes may or may not have one size."""

    def open_in(*ops: str) -> set[str]:
        sizes = {size for part in walk(*terms) if part.op in ops for size in part.shape}
        return {name for size in sizes for name in unknowns.open_in(size)}

    if len(open_in("eye", "ones") - open_in("symbol")) > 1:
        raise two_readings("its identities or vectors of ones may or may not have one size. Write I_n")


def notes(hypotheses: Sequence[Term], conclusions: Sequence[Term]) -> Iterator[str]:
    equations = [each.args for each in hypotheses if each.op == "="]
    for part in walk(*hypotheses, *conclusions):
        if part.op == "pow" and not is_whole(part.args[1]):
            yield from _power(part.args[0], part.args[1], hypotheses)
        if part.op == "gradient":
            variable, body, _ = part.args
            tied = (
                right
                for left, right in equations
                if variable in left.free and right in body.free - {variable}
            )
            yield from (f"In the gradient in ${variable}$, ${symbol}$ is held fixed." for symbol in tied)


def _power(base: Term, exponent: Term, hypotheses: Sequence[Term]) -> Iterator[str]:
    """A power whose exponent is not whole by its form is defined only for a base that is not negative."""
    value, sign = constant(exponent), positive(base)
    if _is_not_negative(base) or (value is not None and value.denominator % 2 == 0):
        return
    bounds = [part for part in walk(*hypotheses) if part.op in ("<=", "<", "preceq", "prec")]
    if any(part.args == sign.args for part in bounds):
        return
    has_quotient = any(part.op == "div" and part.args[1].free for part in walk(exponent))
    may_be_whole = all(symbol.data[1] == "integer" for symbol in exponent.free) and not has_quotient
    is_fixed = any(each.op == "=" and exponent in each.args for each in hypotheses)
    real = {symbol for symbol in base.free if symbol.data[1] == "real"}
    if (may_be_whole or is_fixed) and real and not any(part.free & real for part in bounds):
        raise two_readings(
            f"{base**exponent} may or may not be meant for a negative base. "
            rf"Give {sign}, or name a whole exponent, as in l \in \mathbb{{N}} and l = 2^k"
        )
    yield f"The power ${base**exponent}$ is taken where ${sign}$."


def _is_not_negative(term: Term) -> bool:
    if term.op in ("add", "mul", "div") and term.scalar and term.args[0].scalar:
        return all(map(_is_not_negative, term.args))
    if term.op in ("sum", "product", "largest", "least") and term.scalar:
        return _is_not_negative(term.args[3])
    if term.op == "pow":
        return not is_whole(term.args[1]) or _is_not_negative(term.args[0])
    is_gram = term.op == "mul" and any(a is b.T for a, b in (term.args, term.args[::-1]))
    return is_gram or (term.op in _NOT_NEGATIVE and (term.scalar or term.op == "eye"))
