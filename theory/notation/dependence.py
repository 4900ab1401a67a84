"""What varies with what: the last step from the reader's terms to those of a statement.

A mean comes to bind the random symbols in it, each with its law. A defined symbol is written out, under its
name, where it varies with a random symbol or with the variable of a derivative. A defined function takes its
arguments, and a law inside it follows a parameter of the same name.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..operators import (
    Arbitrary,
    AtMost,
    Columns,
    Derivative,
    Equal,
    Every,
    Expected,
    In,
    InMember,
    Law,
    Mean,
    Member,
    Named,
    Sum,
    total,
    unquantified,
    written_out,
)
from ..terms import (
    SCALAR,
    Distribution,
    Family,
    Lambda,
    Operator,
    Real,
    Sort,
    Symbol,
    Term,
    Unreadable,
    number,
    substitute,
    walk,
)
from ..terms.contexts import Page
from ..terms.terms import Fit
from .typed import two_readings
from .typeset import latex

MAX_NODES = 3000


def limited(term: Term) -> Term:
    if term.nodes > MAX_NODES:
        raise Unreadable(f"it has more than {MAX_NODES} operations")
    return term


class Picked(Law, abstract=True):
    """The uniform law on the whole numbers from a first to a last. A mean under it is written as a sum."""

    arity = 2

    def sort_of(self, fit: Fit) -> Sort:
        fit.wholes(*self.args)
        return Distribution(SCALAR)

    def latex(self, page: Page) -> str:
        return rf"\operatorname{{Unif}}(\{{{page(self.args[0])}, \dots, {page(self.args[1])}\}})"

    def domain(self) -> Iterator[Term]:
        yield AtMost(*self.args)

    def mean(self, x: Symbol, body: Term) -> Term:
        first, last = self.args
        return Sum.over(x, first, last, body) / (last if first is number(1) else last - first + 1)


class Listed(Law, abstract=True):
    """The uniform law on a list of values. A mean under it is written as a sum."""

    arity = None

    def sort_of(self, fit: Fit) -> Sort:
        return Distribution(fit.alike(*self.args))

    def latex(self, page: Page) -> str:
        return rf"\operatorname{{Unif}}(\{{{', '.join(map(page, self.args))}\}})"

    def mean(self, x: Symbol, body: Term) -> Term:
        return total([substitute(body, {x: value}) for value in self.args]) / len(self.args)


class Averaged(Operator, abstract=True):
    """A mean before it has its laws, and then the symbols that it is given.

    Its parameter lists the symbols that are written below it, if any.
    """

    arity = None

    def sort_of(self, fit: Fit) -> Sort:
        return Real(fit.alike(self.args[0]))

    def latex(self, page: Page) -> str:
        return r"\mathbb{E}" + page.fenced(page(self.args[0]), "[", "]")


class Passed(Operator, abstract=True):
    """A defined function yet to take its arguments. It has those, then its parameters, then its body."""

    arity = None
    MARK = "§"

    @property
    def arguments(self) -> dict[Symbol, Term]:
        count = len(self.args) // 2
        return dict(zip(self.args[count:-1], self.args[:count], strict=True))  # type: ignore[arg-type]

    def sort_of(self, fit: Fit) -> Sort:
        fit.numeric(*(arg for arg in self.args if not isinstance(arg.sort, Family)), self.args[-1])
        places = {p.name: arg.as_size() for p, arg in self.arguments.items() if p.whole}
        return self.args[-1].sort.resized({name: size for name, size in places.items() if size})

    def _free(self) -> frozenset[Symbol]:
        return (
            self.args[-1]
            .free.difference(self.arguments)
            .union(*(arg.free for arg in self.arguments.values()))
        )


@dataclass(frozen=True)
class _Place:
    """The binders around a term."""

    moving: frozenset[Symbol] = frozenset()  # the variables of derivatives
    bound: frozenset[Symbol] = frozenset()  # indices and parameters
    opened: tuple[Symbol, ...] = ()  # the symbols in whose definitions the term stands

    def named(self, symbol: Symbol) -> Symbol | None:
        return next((each for each in self.bound if each.name.removesuffix(Passed.MARK) == symbol.name), None)


class Dependence:
    def __init__(self, hypotheses: Sequence[Term], laws: Mapping[Symbol, Term]) -> None:
        self.laws = laws
        self.definitions: dict[Symbol, Term] = {}
        for each in hypotheses:
            if isinstance(each, Equal) and isinstance(x := each.args[0], Symbol):
                is_new = x not in self.definitions and x not in laws
                if is_new and x not in self.reached(each.args[1]):
                    self.definitions[x] = each.args[1]
        self.recurrences: dict[Term, frozenset[Symbol]] = {  # the families, with what gives their members
            each.args[0].args[0]: each.args[1].free
            for each in map(unquantified, hypotheses)
            if isinstance(each, Equal) and each.args[0].op is Member
        }
        self._given: set[Term] = set()  # the symbols that some mean is given
        self._fixed: set[frozenset[Term]] = (
            set()
        )  # for each mean, those that it is given and that have no law
        self._done: dict[tuple[Term, _Place], Term] = {}

    def reached(self, term: Term) -> set[Symbol]:
        """The symbols in a term, in their definitions and in their laws."""
        found = list(term.free)
        for each in found:
            found += (self.definitions.get(each) or self.laws.get(each) or each).free - set(found)
        return set(found)

    def is_random(self, symbol: Term) -> bool:
        return not self.resolved(symbol).free.isdisjoint(self.laws)

    def resolved(self, term: Term, place: _Place = _Place()) -> Term:
        if (term, place) not in self._done:
            self._done[term, place] = self._resolved(term, place)
        return self._done[term, place]

    def _resolved(self, term: Term, place: _Place) -> Term:
        if isinstance(term, Symbol):
            return self._symbol(term, place)
        if isinstance(term, Averaged):
            return self._mean(term, place)
        if isinstance(term, Passed):
            body = self.resolved(term.args[-1], replace(place, bound=place.bound.union(term.arguments)))
            return limited(
                substitute(body, {p: self.resolved(arg, place) for p, arg in term.arguments.items()})
            )
        if isinstance(term, Derivative):
            body = self.resolved(term.body, replace(place, moving=place.moving | {term.variable}))
            return term.rebuilt(self.resolved(term.point, place), Lambda(term.variable, body))
        if isinstance(term, InMember):
            body = self.resolved(
                term.args[1], replace(place, moving=place.moving | term.args[0].args[0].free)
            )
            return InMember(term.args[0], body)
        if isinstance(term, Lambda):
            return Lambda(
                term.variable, self.resolved(term.body, replace(place, bound=place.bound | {term.variable}))
            )
        return term.rebuilt(*(self.resolved(arg, place) for arg in term.args))

    def _symbol(self, symbol: Symbol, place: _Place) -> Term:
        if symbol in place.moving | place.bound:
            return symbol
        for each in sorted(self.recurrences.get(symbol, ()), key=repr):
            if isinstance(each.sort, Family) and place.named(each):
                raise two_readings(
                    f"{symbol.name} may or may not vary with the bound {each.name}. Write it out"
                )
        if symbol not in self.definitions:
            return symbol
        if symbol in place.opened:
            raise Unreadable(f"{symbol.name} is defined in terms of itself")
        for each in sorted(self.reached(symbol) - {symbol}, key=repr):
            if place.named(each):
                raise two_readings(
                    f"{symbol.name} may or may not vary with the bound {each.name}. Write it out"
                )
        value = self.resolved(self.definitions[symbol], _Place(place.moving, opened=(*place.opened, symbol)))
        return Named(value, parameter=symbol.name) if value.free & {*place.moving, *self.laws} else symbol

    def _mean(self, term: Averaged, place: _Place) -> Term:
        body = self.resolved(term.args[0], place)
        random = set(body.free & self.laws.keys())
        if shadowed := body.free & self.laws.keys() & place.bound:
            raise two_readings(f"{min(shadowed, key=repr)} is both random and a parameter. Rename one")
        if random & place.moving:
            raise two_readings(
                f"{min(random & place.moving, key=repr)} is both averaged and differentiated in. Rename one"
            )
        if term.parameter:
            random = self._only(random, self._listed(term.parameter))
        if (
            not random
            and not any(isinstance(part, Mean | Expected) for part in walk(body))
            and body.free.isdisjoint(self.laws)
        ):
            raise Unreadable(rf"nothing in {latex(term)} is random. Write x \text{{ random}}, or give a law")
        given, value = term.args[1:], body
        self._given.update(x for x in given if not isinstance(self.laws.get(x), Picked | Listed))  # type: ignore[call-overload]
        if defined := [each for each in given if each not in self.laws and self.is_random(each)]:
            raise Unreadable(
                f"a mean can be given a symbol that is said to be random, and {defined[0]} is defined"
            )
        self._fixed.add(frozenset(given).difference(self.laws))
        if len(self._fixed) > 1:
            name = min(frozenset.union(*self._fixed) - frozenset.intersection(*self._fixed), key=repr)
            raise two_readings(
                rf"{name} is given to one mean, and may be random in another. Say {name} \text{{ random}}"
            )
        for x in self._inner_first(random - set(given), set(given)):
            law = self.law_of(x, place)
            value = law.mean(x, value) if isinstance(law, Picked | Listed) else Mean.over(x, law, value)
        if not given and not any(map(self._is_unnamed, random)):
            return value
        return Expected(value, body, *given, parameter=", ".join(name for name, _ in term.parameter or ()))

    def _is_unnamed(self, x: Symbol) -> bool:
        """Whether a `Mean` would not show the mean over it as it is written."""
        law = self.laws[x]
        return isinstance(law, Picked | Listed | Columns | Arbitrary)

    def _inner_first(self, random: set[Symbol], given: set[Term]) -> list[Symbol]:
        """With those that their laws are given."""
        earlier = {each for x in random for each in self.laws[x].free & self.laws.keys()} - given
        return sorted(
            random | earlier, key=lambda x: (len(self.laws[x].free & self.laws.keys()), repr(x)), reverse=True
        )

    def _only(self, random: set[Symbol], listed: set[Symbol]) -> set[Symbol]:
        chained = {x for x in self.laws if self.laws[x].free & self.laws.keys()}
        chained |= {each for x in chained for each in self.laws[x].free & self.laws.keys()}
        if chained & listed and (left := chained & random - listed):
            raise two_readings(
                f"{min(left, key=repr)} may be given, or be independent. Write a bar, as in E[y | x]"
            )
        return random & listed

    def surely(self, formula: Term) -> Term:
        """A relation between random symbols holds almost surely. Those of a named law stand only in means."""
        random = set(formula.free & self.laws.keys())
        named = [
            x for x in random if not getattr(self.laws[x], "is_abstract", False) and x not in self._given
        ]
        if named:
            raise Unreadable(rf"{min(map(repr, named))} is random, and stands outside any \mathbb{{E}}")
        for x in self._inner_first(random, set()):
            formula = Every.over([x], [In(x, written_out(self.law_of(x)))], formula)
        return formula

    def _listed(self, written: Sequence[tuple[str, str]]) -> set[Symbol]:
        listed = set()
        for name, letter in written:
            matching = [x for x in self.laws if x.name == name] or [x for x in self.laws if x.name == letter]
            if not matching:
                raise Unreadable(rf"{name} stands below an \mathbb{{E}}, and has no law")
            is_member = matching[0].name != name and not matching[0].scalar
            if is_member and (isinstance(self.laws[matching[0]], Columns) or any(map(str.isdigit, name))):
                raise Unreadable(f"a mean is over all of {letter}, and not over {name} alone")
            listed.add(matching[0])
        return listed

    def law_of(self, x: Symbol, place: _Place = _Place()) -> Term:
        law = self.laws[x]
        if isinstance(law, Arbitrary):
            return law
        if self.reached(law) & self.laws.keys():
            raise Unreadable("a law's parameters cannot be random")
        following = {each: bound for each in law.free if (bound := place.named(each))}
        return self.resolved(substitute(law, following), place)
