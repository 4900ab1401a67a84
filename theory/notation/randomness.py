"""Read the laws of random symbols: those that are named, and those of which nothing is assumed."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

from ..operators import AnyLaw, Arbitrary, Columns, Equal, Law, Marginal, Mul, Normal, zero
from ..terms import (
    ONE,
    SCALAR,
    Distribution,
    Family,
    Lambda,
    Outcomes,
    Real,
    Shape,
    ShapeError,
    Symbol,
    Term,
    Unreadable,
    integer,
    is_ragged,
    number,
    size_term,
    symbol,
    walk,
)
from ..terms.contexts import Page
from . import folds, sequences
from .dependence import Averaged, Listed, Picked
from .drawn import TOGETHER, Drawn, Random
from .indices import bound_by
from .inference import Extent
from .sets import is_capital
from .syntax import Node, letters_in, lone_letter, only_factor, spelled, subscript_of
from .typed import two_readings
from .usage import indices_in

if TYPE_CHECKING:
    from .reader import Reader


def _places(reader: "Reader", subject: Node) -> list[str]:
    """The indices of x_i, X_{ij} or X_{:,i}, if it stands for each entry or each column."""
    factor = only_factor(subject)
    below = subscript_of(factor) if factor and spelled(subject) not in reader.names.declared else None
    places = [lone_letter(place) or spelled(place) for place in indices_in(below, 2)] if below else []
    is_each = set(places) - {":"} and set(places) <= {*"ijkl:", *reader.names.usage.bound}
    return places if is_each and ":" not in places[1:] else []


def _whole(reader: "Reader", subject: Node, places: list[str], ranges: Sequence[Node]) -> Term:
    """The symbol of which the subject is each entry, or each column."""
    names, owner = reader.names, (only_factor(subject) or subject).parts[0]
    if owner.kind == "name" and owner.text not in names.declared:
        names.usage.indexed.setdefault(owner.text, len(places))
    x = reader.term(Node("factor", "", (owner,)))
    places = [":", *places] if owner.text in names.families else places
    axes = {letter: axis for axis, letter in enumerate(places) if letter != ":"}
    is_whole = len(set(places)) == len(places) and (len(places) == 2 or x.shape[1] == ONE)
    if not is_whole or not folds.cover(reader, x, axes, ranges):
        raise Unreadable(f"a law is of all the entries of a symbol, and that of {owner.text} leaves some out")
    return x


def _are_columns(reader: "Reader", x: Term, places: list[str]) -> bool:
    return places[:1] == [":"] or (bool(places) and repr(x) in reader.names.families)


def _subject(reader: "Reader", subject: Node, ranges: Sequence[Node]) -> tuple[Symbol, list[str]]:
    places = _places(reader, subject)
    x = _whole(reader, subject, places, ranges) if places else reader.term(subject)
    if not isinstance(x, Symbol) or (ranges and not places):
        raise Unreadable(f"a law is of a symbol or of all its entries, and “{spelled(subject)}” is neither")
    return x, places


def _columns(reader: "Reader", x: Term, index: Term, law: Term) -> Term:
    return reader.make(Columns, Extent(x.shape[0 if law.scalar else 1]), Lambda(index, law))


def _of_members(reader: "Reader", family: Symbol, drawn: Drawn) -> Term:
    """One law for all entries of all members, as in (b_j)_i ~ Bernoulli(θ)."""
    assert isinstance(family.sort, Family)
    written = re.fullmatch(r"(\()?[^_]+_\{([a-z])\}(?(1)\)_\{([a-z]{1,2})\})", spelled(drawn.subject))
    places = written[2] + (written[3] or "") if written else ""
    own = number(family.sort.first), family.sort.last and size_term(family.sort.last)
    is_whole = all(
        bound_by(span) == [places[:1]] and folds.limits_of(reader, span) == own for span in drawn.ranges
    )
    is_fixed = not any(letter in places for each in drawn.parameters for letter in letters_in(each))
    is_each = len(set(places)) == len(places) > 0 and reader.names.declared.isdisjoint(places)
    if not (is_each and is_whole and is_fixed) or drawn.law in (AnyLaw, Listed, Picked) or drawn.sizes:
        raise Unreadable(f"all entries of all members of {family} have one law, which must have a name")
    return _law(reader, drawn, symbol(family.name), SCALAR)


def named_law(reader: "Reader", drawn: Drawn) -> tuple[Symbol, Term]:
    family = sequences.family_named(reader, letters_in(drawn.subject)[0] if letters_in(drawn.subject) else "")
    if family and is_ragged(family.sort):
        return family, _of_members(reader, family, drawn)
    x, places = _subject(reader, drawn.subject, drawn.ranges)
    if drawn.law is Picked:
        return x, reader.make(Picked, *map(reader.index, drawn.parameters))
    if x.whole:
        raise ShapeError("a law is of a real symbol", [x])
    if drawn.sizes:
        rows, columns, *_ = *map(reader.size, drawn.sizes), ONE
        reader.make(Equal, x, symbol(x.name, (rows, columns)))
    if drawn.law is Listed:
        values = list(map(reader.term, drawn.parameters))
        if len(set(values)) < len(values) or any(value.free for value in values):
            raise two_readings("values in a set may be equal, and then count once or twice. Draw an index")
        reader.make(Equal, x, values[0])
        return x, reader.make(Listed, *values)
    varies = any(letter in places for parameter in drawn.parameters for letter in letters_in(parameter))
    are_columns = _are_columns(reader, x, places)
    if not (are_columns or (len(places) == 1 and (varies or drawn.law is AnyLaw))):
        if varies or (places and drawn.law is AnyLaw):
            raise Unreadable("the entries of a matrix all have one law, which must have a name")
        return x, _law(reader, drawn, x, SCALAR if places else x.shape)
    with reader.binding(index := integer(places[-1])):
        law = _law(reader, drawn, x, (x.shape[0], ONE) if are_columns else SCALAR)
    if are_columns and law.scalar:
        raise ShapeError("the law of a vector has a vector as its mean", [x, *law.args])
    return x, _columns(reader, x, index, law)


def _law(reader: "Reader", drawn: Drawn, x: Symbol, shape: Shape) -> Term:
    """Of one draw, which has this shape."""
    given = list(map(reader.term, drawn.parameters))
    if len(given) != (2 if drawn.law is AnyLaw else drawn.law.arity):
        raise Unreadable(f"the law of “{spelled(drawn.subject)}” has too few or too many parameters")
    if drawn.law not in (Normal, AnyLaw):
        return reader.make(drawn.law, *given)
    one = symbol(x.name, shape)
    if shape[1] != ONE:
        raise ShapeError("a mean and a covariance are of a vector. For entries, write X_{ij}", [x])
    if one.scalar and not x.scalar and not all(parameter.scalar for parameter in given):
        reader.not_scalar(reader.term(drawn.subject))
        raise ShapeError("the law of an entry has scalar parameters", given)
    given[0] = zero(shape) if given[0] is number(0) else given[0]
    reader.make(Equal, one, given[0])
    try:
        reader.make(Equal, given[1], reader.make(Mul, one, one.T))
    except ShapeError:
        raise ShapeError(
            "the covariance of a vector is a matrix of its size, such as σ²I", [x, given[1]]
        ) from None
    standard = [Symbol(rf"\mathcal{{D}}_{{{x.name}}}", Distribution(shape))] if drawn.law is AnyLaw else []
    return reader.make(drawn.law, *given, *standard)


def _table(name: str, shape: Shape) -> Symbol:
    return Symbol(rf"\mathcal{{D}}_{{{name}}}", Outcomes(shape))


def declare(reader: "Reader", random: Random) -> None:
    """A symbol without a shape has that of its noun. A capital may be a number, as in E[X²]."""
    names, factor, new = reader.names, only_factor(random.subject), reader.names.unknowns.new
    name = factor.parts[0].text if factor and factor.parts[0].kind == "name" else None
    if name is None or name in names.declared:
        return
    if not lone_letter(random.subject):
        if places := _places(reader, random.subject):
            names.usage.indexed.setdefault(name, len(places))
        if random.noun == "variable" and is_capital(name):
            names.declare(name, Real((new(), ONE)))
    elif random.noun in ("vector", "matri"):
        names.declare(name, Real((new(), ONE if random.noun == "vector" else new())))
    elif is_capital(name) and random.noun:
        names.declare(name, Real(SCALAR))
    elif is_capital(name):
        raise two_readings(f"{name} may be a random number or a matrix. Say “random variable”, or declare it")


def any_laws(
    reader: "Reader", stated: Sequence[Random], lawful: set[Symbol], terms: Sequence[Term]
) -> list[tuple[Symbol, Term]]:
    """Symbols that are only said to be random may depend on each other. Those in `lawful` have their laws."""
    joint: list[Symbol] = []
    said: dict[str, set[Symbol]] = {"random": set(), "independent": set(), "iid": set(), TOGETHER: set()}
    laws: dict[Symbol, Term] = {}
    shared: Term | None = None  # the law of the symbols that are i.i.d.
    for each in stated:
        x, places = _subject(reader, each.subject, each.ranges)
        said[each.word].add(x)
        if x in lawful:
            continue
        if x.whole or not x.numeric:
            raise ShapeError("a law is of a real symbol", [x])
        if each.word in ("random", TOGETHER):
            joint.append(x)
        elif places:
            laws[x] = _of_family(reader, x, places, is_identical=each.word == "iid")
        elif each.word == "iid":
            laws[x] = shared = shared or Arbitrary(_table(x.name, x.shape))
            reader.make(Equal, x, symbol(x.name, shared.shape))
        else:
            laws[x] = Arbitrary(_table(x.name, x.shape))
    joint = [x for x in dict.fromkeys(joint) if x not in laws]
    has_family = any(isinstance(law, Columns) for law in laws.values())
    if shared and len(said["iid"]) == 1:
        raise Unreadable(r"one symbol is not i.i.d. by itself. List its entries, as in x_1, \dots, x_n")
    if len(said["random"] & lawful - said["independent"]) > 1:
        raise two_readings(
            "symbols with named laws are independent, and “random” lets them depend on each other"
        )
    is_one_list = {*laws, *lawful} <= said["independent"] or not (said["independent"] or lawful)
    is_one_group = set(joint) == said[TOGETHER] and lawful <= said["independent"] and not laws
    is_unsaid = bool(joint and (laws or lawful) and not is_one_group) or bool(laws and not is_one_list)
    if said[TOGETHER] & lawful:
        raise Unreadable("a symbol with a named law is independent of all others, and so is in no group")
    if is_unsaid or (has_family and len(laws) + len(lawful) > 1):
        raise two_readings(
            f"{(joint or list(laws))[-1].name} may or may not be independent of the other random symbols. "
            "Say of all at once that they are, or of none"
        )
    return [*laws.items(), *_chained(joint, terms)]


def _of_family(reader: "Reader", x: Symbol, places: list[str], *, is_identical: bool) -> Term:
    are_columns, index = _are_columns(reader, x, places), integer(places[-1])
    if len(places) == 2 and not are_columns:
        raise Unreadable("the entries of a matrix all have one law, which must have a name")
    if is_identical:
        return _columns(
            reader, x, index, Arbitrary(_table(x.name, (x.shape[0], ONE) if are_columns else SCALAR))
        )
    return _columns(reader, x, index, Marginal(_table(x.name, x.shape), index))


def _chained(symbols: list[Symbol], terms: Sequence[Term]) -> list[tuple[Symbol, Term]]:
    """Each with its law given those before it. What a conditional mean is given comes first."""
    known = {frozenset(part.args[1:]) & set(symbols) for part in walk(*terms) if isinstance(part, Averaged)}
    if not all(a <= b for a, b in pairwise(sorted(known, key=len))):
        raise Unreadable("of two conditional means, one must be given all that the other is")
    laws: list[tuple[Symbol, Term]] = []
    given: list[Term] = []
    for x in sorted(symbols, key=lambda x: -sum(x in each for each in known)):
        earlier = ", ".join(map(repr, given[1::2]))
        table = _table(rf"{x.name} \mid {earlier}" if given else x.name, x.shape)
        laws.append((x, Arbitrary(table, *given)))
        given += [table, x]
    return laws


def stated_laws(laws: dict[Symbol, Term], page: Page) -> list[str]:
    """As hypotheses."""
    single = {x: law for x, law in laws.items() if isinstance(law, Arbitrary)}
    lines = [law.stated(page, x) for x, law in laws.items() if isinstance(law, Law) and x not in single]
    if not single:
        return lines
    is_joint = len(laws) == 1 or any(law.given for law in single.values())
    if is_joint and (named := [repr(x) for x in laws if x not in single]):
        return [*lines, rf"({', '.join(map(repr, single))}), {', '.join(named)} \text{{ independent}}"]
    groups = {"random": list(single)} if is_joint else _independent(laws)
    return lines + [rf"{', '.join(map(repr, names))} \text{{ {word}}}" for word, names in groups.items()]


def _independent(laws: dict[Symbol, Term]) -> dict[str, list[Symbol]]:
    alike = [
        x for x, law in laws.items() if isinstance(law, Arbitrary) and list(laws.values()).count(law) > 1
    ]
    groups = {"i.i.d.": alike} if alike else {}
    return groups if len(alike) == len(laws) else groups | {"independent": list(laws)}
