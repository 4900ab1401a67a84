"""What varies with what: with a random symbol, or with the variable of a gradient."""

from collections.abc import Mapping

from .ambiguities import two_readings
from .terms import Term, Unreadable, make, rewritten, substitute, walk
from .typeset import latex


def unfolded(
    hypotheses: list[Term], conclusions: list[Term], laws: Mapping[Term, Term]
) -> tuple[tuple[Term, ...], tuple[Term, ...], Mapping[Term, Term]]:
    """Write out a defined symbol where it varies: with a random symbol, or with a gradient's variable."""
    defined: dict[Term, Term] = {}
    for each in hypotheses:
        if each.op == "=" and each.args[0].op == "symbol" and each.args[0] not in (*defined, *laws):
            value = substitute(each.args[1], defined)
            if each.args[0] not in value.free:
                defined = {key: substitute(old, {each.args[0]: value}) for key, old in defined.items()}
                defined[each.args[0]] = value
    random = {key: value for key, value in defined.items() if unaveraged(value, laws)}

    variables = {part.args[0] for part in walk(*hypotheses, *conclusions) if part.op == "gradient"}
    moving = {key: value for key, value in defined.items() if value.free & variables and key not in random}
    laws = {
        x: make("law", x, *(substitute(arg, moving) for arg in law.args[1:]), data=law.data)
        for x, law in laws.items()
    }

    def unfold(term: Term) -> Term:
        if term.op != "gradient":
            return term
        variable, body, point = term.args
        varying = {
            key: value
            for key, value in defined.items()
            if variable in value.free | parameters_in(value, laws)
        }
        term = make("gradient", variable, substitute(body, varying), point)
        _refuse_entry_definitions(term, hypotheses)
        if point is not variable and point.free & parameters_in(term.args[1], laws):
            raise two_readings(f"a law may or may not vary with the argument of {latex(term)}")
        return term

    kept = [each for each in hypotheses if each.op != "=" or random.get(each.args[0]) is None]
    kept += [
        each
        for each in hypotheses
        if each not in kept and substitute(each.args[1], defined) is not random[each.args[0]]
    ]
    both = [[rewritten(substitute(term, random), unfold) for term in terms] for terms in (kept, conclusions)]
    parameters = [parameter for law in laws.values() for parameter in law.args[1:]]
    for term in (*both[0], *both[1]):
        if loose := unaveraged(term, laws):
            raise Unreadable(rf"{loose[0].name} is random, and stands outside any \mathbb{{E}}")
    if any(parameter.free & {*laws, *random} for parameter in parameters):
        raise Unreadable("a law's parameters cannot be random")
    for part in walk(*both[0], *both[1]):
        if part.op == "mean" and part.free.isdisjoint(laws):
            raise Unreadable(
                rf"nothing in {latex(part)} is random. Give a law, as in x \sim \mathcal{{N}}(0, I)"
            )
        if part.op == "gradient" and part.args[0] in laws:
            raise Unreadable("a gradient cannot be taken in a random symbol")
        if part.binds and part.op != "gradient" and part.args[0] in parameters_in(part.args[3], laws):
            raise Unreadable(f"a law's parameters cannot vary with the index {part.args[0]}")
    return tuple(dict.fromkeys(both[0])), tuple(both[1]), laws


def unaveraged(term: Term, laws: Mapping[Term, Term]) -> list[Term]:
    if term.op == "mean" or term.free.isdisjoint(laws):
        return []
    return [term] if term in laws else [loose for arg in term.args for loose in unaveraged(arg, laws)]


def parameters_in(term: Term, laws: Mapping[Term, Term]) -> set[Term]:
    """The symbols on which a term depends through the laws of its random symbols."""
    return {symbol for x in term.free & laws.keys() for symbol in laws[x].free - {x}}


def _refuse_entry_definitions(gradient: Term, hypotheses: list[Term]) -> None:
    variable, body, _ = gradient.args
    for each in hypotheses:
        while each.op == "all":
            each = each.args[3]
        if each.op == "=" and each.args[0].op in ("entry", "row", "column") and variable in each.args[1].free:
            owner = each.args[0].args[0]
            if owner in body.free - {variable}:
                raise two_readings(
                    f"{owner} may or may not vary with {variable} in the gradient. Define it whole"
                )
