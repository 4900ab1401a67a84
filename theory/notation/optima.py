"""Read what binds real symbols: optima, their arguments, “there is”, “for all” and integrals."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

from ..operators import (
    Applied,
    Area,
    Every,
    Exists,
    ForSome,
    Infimum,
    Integral,
    Maximum,
    Minimum,
    Optimal,
    Optimum,
    Supremum,
)
from ..operators.quantifiers import bound
from ..terms import ONE, Family, Lambda, Region, Shape, Symbol, Term, Unreadable, integer, is_ragged, symbol
from . import folds
from .indices import declared_in, free_letters, is_optimum
from .phrases import ARGUMENTS
from .syntax import Node, Scripts, atom_ahead, lone_letter, scripts_of, spelled, subscript_of
from .typed import two_readings

if TYPE_CHECKING:
    from .reader import Reader

_OPTIMA: dict[str, type[Optimum]] = {r"\min": Minimum, r"\max": Maximum, r"\inf": Infimum, r"\sup": Supremum}


@contextmanager
def _declared(reader: "Reader", below: Node) -> Iterator[tuple[list[Symbol], list[Term]]]:
    """The variables and their premises, while the variables are bound."""
    spaces = declared_in(below)
    conditions = below.parts[len(spaces) :]
    variables = [_variable(reader, letter, space, conditions) for letter, space in spaces.items()]
    with ExitStack() as stack:
        for variable in variables:
            stack.enter_context(reader.binding(variable))
        free = reader.free
        premises = [link for each in conditions for link in reader.hypothesis(each)]
        reader.free = free
        yield variables, premises


def _variable(reader: "Reader", letter: str, space: Node, conditions: tuple[Node, ...]) -> Symbol:
    """The letter of a family stands for all its members."""
    declared = reader.names.symbols.get(letter)
    rows, columns = map(spelled, space.parts[:2])
    family = declared.sort if declared and isinstance(declared.sort, Family) else None
    if rows != "0" or (columns == "0" and not family):
        return symbol(letter, _shape(reader, letter, space, conditions))
    if not (declared and family and is_ragged(family)):
        raise Unreadable(
            rf"an optimum over all {letter}_j needs their widths, as in \mathbb{{R}}^{{d_j \times d_{{j-1}}}}"
        )
    if columns != "0" and (family.first, family.last) != (1, reader.size(space.parts[1])):
        raise Unreadable(f"an optimum is over all the members of {letter}, and not over some")
    return declared


def _shape(reader: "Reader", letter: str, space: Node, conditions: tuple[Node, ...]) -> Shape:
    """As it is written; or that of the set, or of a symbol of that name; or what the letter usually is."""
    names = reader.names
    if spelled(space.parts[0]) != "0":
        return reader.size(space.parts[0]), reader.size(space.parts[1])
    for condition in (
        each for each in conditions if each.kind == "chain" and lone_letter(each.parts[0]) == letter
    ):
        region = names.symbols.get(spelled(condition.parts[-1]))
        if region and isinstance(region.sort, Region):
            return region.shape
    if letter in names.declared and names.symbols[letter].numeric:
        return names.symbols[letter].shape
    kind, new = names.kind(letter), names.unknowns.new
    return ONE if kind == "scalar" else new(), new() if kind == "matrix" else ONE


def read_optimum(reader: "Reader", factor: Node, parts: list[Node]) -> Term:
    word, below = factor.parts[0].text, subscript_of(factor) or factor
    if word in ARGUMENTS:
        raise Unreadable(
            r"an argmin stands alone on one side, as in w \in \operatorname{argmin}_u g(u). Name it so"
        )
    if len(scripts_of(factor)) > 1 or word not in _OPTIMA:
        raise Unreadable(f"{word} cannot stand here")
    with _declared(reader, below) as (variables, premises):
        shaped = (atom.text for part in parts if (atom := atom_ahead([part])).kind == "name")
        letters = {*declared_in(below), *(each for each in shaped if reader.names.kind(each) != "scalar")}
        others = _taken_apart(parts, set(declared_in(below)))
        body = reader.product(folds.reach(r"\max", letters, parts))
        parts += others
    if body.free.isdisjoint(variables) and len(variables) == 1:
        raise two_readings(
            f"{word} is over {variables[0]}, which its objective lacks. Start with the variable"
        )
    return reader.make(_OPTIMA[word], bound(variables, premises, body))


def _taken_apart(parts: list[Node], letters: set[str]) -> list[Node]:
    """Takes from the end of `parts` another optimum in which these letters do not stand."""
    for at in range(1, len(parts)):
        if is_optimum(parts[at]) and letters.isdisjoint(free_letters(Node("product", "", tuple(parts[at:])))):
            start = at - 1 if parts[at - 1].kind == "times" else at
            others, parts[start:] = parts[start:], []
            return others
    return []


def regrouped(reader: "Reader", node: Node) -> Node:
    """In min_u a(u) + b(u), the optimum reaches as far as its variable, if that has no other meaning."""
    parts = list(node.parts)
    for at, summand in enumerate(parts):
        for factor in filter(is_optimum, summand.parts):
            letters = set(declared_in(subscript_of(factor) or factor))
            later = [k for k in range(at + 1, len(parts)) if letters & set(free_letters(parts[k]))]
            if not later:
                continue
            is_taken = letters & {*reader.scope, *reader.names.declared}
            if is_taken or factor is not summand.parts[0] or (at and parts[at - 1].text == "-"):
                raise two_readings(
                    f"{factor.parts[0].text} may or may not reach over “{spelled(parts[later[0]])[:40]}”. "
                    "Use brackets"
                )
            whole = Node("product", "", (factor, _bracketed(summand, parts[at + 1 : later[-1] + 1])))
            return regrouped(reader, Node("sum", "", (*parts[:at], whole, *parts[later[-1] + 1 :])))
    return node


def _bracketed(first: Node, others: list[Node]) -> Node:
    """What follows the operator in a summand, and the other summands, as one factor."""
    own = [Node("product", "", first.parts[1:])] if first.parts[1:] else []
    inside = Node("list", "", (Node("sum", "", (*own, *others)),))
    return Node("factor", "", (Node("fence", "(", (inside,)),))


def is_argument(side: Node) -> bool:
    first = side.parts[0] if side.kind == "sum" else side
    return first.kind == "product" and first.parts[0].parts[0].text in ARGUMENTS


def read_argument(reader: "Reader", point: Node, side: Node, *, is_unique: bool) -> Term:
    """That a point is an argmin, which reaches to the end of its side."""
    first, *others = side.parts if side.kind == "sum" else [side]
    factor = first.parts[0]
    if not is_optimum(factor) or len(scripts_of(factor)) > 1:
        raise Unreadable("an argmin has its real variable below it")
    with _declared(reader, subscript_of(factor) or factor) as (variables, premises):
        body = reader.term(_bracketed(first, others))
    optimum = reader.make(_OPTIMA[ARGUMENTS[factor.parts[0].text]], bound(variables, premises, body))
    return reader.make(Optimal, reader.term(point), optimum, parameter=is_unique or None)


def read_existence(reader: "Reader", factor: Node) -> Term:
    below = subscript_of(factor) or factor
    if not is_optimum(factor):
        return _for_some_index(reader, below)
    with _declared(reader, below) as (variables, facts):
        if not facts:
            raise Unreadable("nothing is said of what exists")
        return reader.make(Exists, bound(variables, facts[:-1], facts[-1]))


def _for_some_index(reader: "Reader", below: Node) -> Term:
    span, *facts = below.parts
    index = integer(lone_letter(span.parts[0]) or "") if span.kind == "chain" else None
    first, last = folds.limits_of(reader, Node("list", "", (span,)))
    if not (index and index.name and first and last) or len(facts) != 1 or len(facts[0].parts) != 3:
        raise Unreadable(r"of some index, one relation is claimed, as in \exists i \in [n] : x_i \ge 0")
    with reader.binding(index):
        (relation,) = reader.chain(facts[0])
    return reader.make(ForSome, first, last, Lambda(index, relation))


def for_every(reader: "Reader", below: Node, read: Callable[[], list[Term]]) -> list[Term]:
    with _declared(reader, below) as (variables, premises):
        links = read()
    return [reader.make(Every, bound(variables, premises, link)) for link in links]


def read_integral(reader: "Reader", scripts: Scripts, parts: list[Node]) -> Term:
    """`parts` starts with the integrand in brackets, and the variable."""
    limits = dict(scripts)
    first, last = limits.get("_"), limits.get("^")
    if not (first and last) or len(scripts) != 2 or r"\infty" in spelled(first) + spelled(last):
        raise Unreadable("an integral is in the language only between two finite limits")
    ends, integrand, variable = (
        (reader.term(first), reader.term(last)),
        parts.pop(0),
        symbol(spelled(parts.pop(0))),
    )
    with reader.binding(variable):
        body = reader.term(integrand)
    is_call = isinstance(body, Applied) and body.args[1] is variable
    if is_call and isinstance(body.args[0], Symbol) and body.args[0].name in reader.falling:
        return reader.make(Integral, body.args[0], *ends)
    return reader.make(Area, *ends, Lambda(variable, body))
