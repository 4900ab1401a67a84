"""A derivative holds every other symbol fixed. Refuse one whose author may let a symbol vary with it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from ..operators import (
    AtPoint,
    Column,
    Derivative,
    DiagonalMatrix,
    Entry,
    Equal,
    InMember,
    Mean,
    Member,
    Mul,
    Named,
    Optimal,
    Row,
    Subgradient,
    Transpose,
    unquantified,
    written_out,
)
from ..terms import Family, Map, Real, Symbol, Term, walk
from .typed import two_readings
from .typeset import latex
from .variation import subject_of


@dataclass(frozen=True)
class _Moving:
    """A derivative. Its `variable` is a symbol, or the family in a member of which it is taken."""

    term: Term
    variable: Term
    name: str
    body: Term
    constants: frozenset[Term] = frozenset()  # of the defined functions in the body, which stand nowhere else

    @property
    def others(self) -> set[Term]:
        return {each for each in self.body.free - {self.variable} if isinstance(each.sort, Real | Family)}

    @property
    def is_constant(self) -> bool:
        return self.variable not in self.body.free


class Held:
    """`written` has the formulas as they were read, and `totals` the variables that are written with d."""

    def __init__(self, hypotheses: Sequence[Term], written: Sequence[Term], totals: Collection[str]) -> None:
        self.equations = [each for each in map(unquantified, hypotheses) if isinstance(each, Equal)]
        self.solutions = [
            each for each in map(unquantified, written) if isinstance(each, Optimal | Subgradient)
        ]
        self.derivatives, self.totals = list(_derivatives(written)), totals

    def refuse(self) -> None:
        for each in self.derivatives:
            if each.is_constant and any(isinstance(part, AtPoint) for part in walk(each.body)):
                raise two_readings(
                    f"{latex(each.term)} is a derivative at a point, or of a constant. Write f'(a) or ∇f(a)"
                )
            if suspects := self._suspects(each):
                raise two_readings(
                    f"{min(map(repr, suspects))} may or may not vary with {each.name} in the derivative. "
                    "Define it whole, with its name on the left, or write its equation with 0 on one side"
                )

    def notes(self) -> Iterator[str]:
        for each in self.derivatives:
            is_doubtful = each.name in self.totals or each.is_constant
            fixed = each.others if is_doubtful else each.others & self._linked(each.variable)
            fixed |= {x for x in each.others if repr(x).endswith(f"_{{{each.name}}}")}  # as μ_θ
            if names := [f"${symbol!r}$" for symbol in sorted(fixed, key=repr)]:
                listed = f"{', '.join(names[:-1])} and {names[-1]} are" if names[1:] else f"{names[0]} is"
                yield f"In the derivative in ${each.name}$, {listed} held fixed."

    def _suspects(self, each: _Moving) -> set[Term]:
        if self._ties_members(each.variable):
            return {each.variable}
        if laws := self._fixed_by_moments(each):
            return laws
        is_total, linked = each.name in self.totals, each.others & self._linked(each.variable)
        if each.is_constant and (is_total or linked or isinstance(each.body, Symbol)):
            return linked or each.others
        given = self._given_by(each.variable)
        given |= self._factors_of(given) | (self._tied({each.variable}) if is_total else set())
        return ((each.others - each.constants) & given) | (each.body.free & self._flows_with(each.variable))

    def _fixed_by_moments(self, each: _Moving) -> set[Term]:
        """The x of a mean in the body, if a hypothesis such as E[x] = μ ties its law to the variable."""
        sides = (pair for equation in self.equations for pair in (equation.args, equation.args[::-1]))
        tied = (moment for moment, value in sides if each.variable in value.free - moment.free)
        random: set[Term] = {x.variable for moment in tied for x in walk(moment) if isinstance(x, Mean)}
        return random & {x.variable for x in walk(each.body) if isinstance(x, Mean)}

    def _tied(self, symbols: set[Term]) -> set[Term]:
        """The symbols that stand in an equation with one of these."""
        return {
            other for each in self.equations if each.free & symbols for other in each.free if not other.whole
        }

    def _linked(self, variable: Term) -> set[Term]:
        """By any chain of equations."""
        found = {variable}
        while more := self._tied(found) - found:
            found |= more
        return found

    def _given_by(self, variable: Term, without: Term | None = None) -> set[Term]:
        """The symbols that are given, whole or by parts, in terms of a variable or of such symbols.

        An equation gives either side, and a minimizer or a subgradient is given by what it is taken for.
        """
        equations = (each for each in self.equations if each is not without)
        pairs = [pair for each in equations for pair in (each.args, each.args[::-1])]
        pairs += [(subject_of(each), each) for each in self.solutions]
        found = {variable}
        for _ in pairs:
            for side, value in pairs:
                if isinstance(owner := _owner(side), Symbol) and value.free & found:
                    found.add(owner)
        return found

    def _factors_of(self, matrices: set[Term]) -> set[Term]:
        """In A = UΣVᵀ, with the values on Σ's diagonal."""
        found: set[Term] = set()
        for matrix, value in (each.args for each in self.equations):
            is_formed = value.op is Mul and value.args[0].op is Mul and value.args[1].op is Transpose
            if matrix in matrices and is_formed:
                found |= value.free
        diagonals = (each.args for each in self.equations if each.args[1].op is DiagonalMatrix)
        return found | {symbol for matrix, value in diagonals if matrix in found for symbol in value.free}

    def _ties_members(self, family: Term) -> bool:
        """As W_2 = W_1ᵀ does, and W_2 = M with M = W_1ᵀ."""
        for each in self.equations:
            for side, value in (each.args, each.args[::-1]):
                member = side.args[0] if side.op is Transpose else side
                is_member = isinstance(member, Member | Column) and member.args[0] is family
                if is_member and value.free & self._given_by(family, without=each):
                    return True
        return False

    def _flows_with(self, parameter: Term) -> set[Term]:
        """The functions whose equations have it outside their arguments, as ẋ(t) = ax(t) has a."""
        found: set[Term] = set()
        for each in (each for each in self.equations if parameter in each.free):
            calls = [
                x for x in walk(each) if x.args and isinstance(x.args[0].sort, Map) and x.args[0] in x.free
            ]
            found |= {x.args[0] for x in calls} - {x.args[0] for x in calls if parameter in x.free}
        return found


def _owner(side: Term) -> Term:
    return _owner(side.args[0]) if isinstance(side, Entry | Row | Column | Member) else side


def _outside_functions(term: Term) -> frozenset[Symbol]:
    is_call = isinstance(term, Named) and len(term.args) > 1 and "@" not in term.parameter
    if not term.args:
        return term.free
    return frozenset().union(*map(_outside_functions, term.args[1:] if is_call else term.args))


def _derivatives(written: Sequence[Term]) -> Iterator[_Moving]:
    for part in walk(*written):
        if isinstance(part, InMember):
            member, body = part.args
            inside = body.free - _outside_functions(body)
            constants = frozenset(each for each in inside if not isinstance(each.sort, Family))
            yield _Moving(part, member.args[0], latex(member), written_out(body), constants)
        elif isinstance(part, Derivative):
            yield _Moving(part, part.variable, part.variable.name, written_out(part.body))
