"""What an operator is handed when it is typeset, computed or differentiated."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from enum import IntEnum
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from .sizes import Shape
    from .terms import Symbol, Term

Array = Any  # of numpy or torch, with the axes case, row and column


class NoDerivative(ValueError):
    """No rule gives the derivative of a term."""


class Tightness(IntEnum):
    """How well the text of a term holds together. An `OPEN` one, such as Σ, takes in the factors after it."""

    SUM = 0
    TENSOR = 1
    OPEN = 2
    PRODUCT = 3
    APPLIED = 4
    ATOM = 5


class Page(Protocol):
    laws: Mapping["Symbol", "Term"]  # those that the hypotheses state, which a mean need not repeat

    def __call__(self, term: "Term") -> str: ...

    def held(self, term: "Term", tightness: Tightness) -> str:
        """In brackets, unless it holds together this well."""

    def fenced(self, text: str, left: str = "(", right: str = ")") -> str: ...

    def space(self, shape: "Shape") -> str: ...

    def indices(self, shape: "Shape") -> str:
        """The set of all indices of such a vector, or of all pairs."""

    def listed(self, terms: Sequence["Term"]) -> str:
        """As the arguments of a function."""


class ExactCase(Protocol):
    """One case. Its methods raise `Undefined` or `Unclear`."""

    def __call__(self, term: "Term") -> Any: ...

    def number(self, term: "Term") -> Any: ...

    def whole(self, term: "Term") -> int: ...

    def shape(self, term: "Term") -> tuple[int, int]: ...

    def truth(self, formula: "Term") -> bool | None: ...

    def symmetric(self, term: "Term") -> bool | None: ...

    def where(self, changes: Mapping["Term", Any]) -> "ExactCase": ...

    def over(self, index: "Term", first: "Term", last: "Term") -> Iterator["ExactCase"]: ...


class FloatCases(Protocol):
    """Many cases, in the array library `xp`. A value that is the same at all of them may have only one."""

    xp: Any
    count: int

    def __call__(self, term: "Term") -> Array: ...

    def shape(self, term: "Term") -> tuple[int, int]: ...

    def afford(self, entries: int) -> None:
        """Raises an arithmetic error if there is no room for this many at each case."""

    def array(self, values: Any) -> Array: ...

    def eye(self, rows: int) -> Array: ...

    def plain(self, value: Array) -> Any:
        """As a numpy array, without its gradient."""

    def full(self, value: Array) -> Array:
        """With an entry for every case."""

    def length(self, value: Array) -> Array:
        """The Frobenius norm, which is never quite zero."""

    def asymmetry(self, value: Array) -> Array: ...

    def unless(self, bad: Array, value: Array) -> Array: ...

    def guarded(self, function: Callable[[Array], Array], value: Array, bad: Array = False) -> Array:
        """A function of each matrix that is finite and not `bad`. Linear algebra raises on the others."""

    def row(self, value: Array, index: Array) -> Array: ...

    def remembered(self, function: Callable[["FloatCases", "Term"], Array], term: "Term") -> Array:
        """A function of a term, computed once."""

    def casewise(self, function: Callable[..., Any], term: "Term") -> Array:
        """A Python function of the term's arguments. Where it raises an arithmetic error, it has no value."""

    def varied(self, variable: "Term", values: Array, body: Callable[["FloatCases"], Array]) -> Array:
        """The body at each of the variable's values, which lie along a second axis, as the results do."""

    def over(
        self, index: "Term", first: "Term", last: "Term", body: Callable[["FloatCases"], Array], empty: Array
    ) -> Array:
        """The body at each value of the index, along a second axis, padded with `empty`."""

    def unknown(self) -> Array:
        """Raises the same error as `afford`, for a value that no rule gives."""

    def violation(self, formula: "Term") -> Array:
        """Above zero where a formula fails."""

    def hermite(self, count: int) -> list[tuple[float, float]]:
        """Nodes and weights of Gauss's rule for the standard normal law."""

    def grid(self, rule: Sequence[tuple[float, float]], shape: tuple[int, int]) -> tuple[Array, Array]:
        """Each matrix whose entries are nodes of the rule, and the product of their weights."""


class Change(Protocol):
    """The differential in one variable and one direction."""

    variable: "Symbol"

    def __call__(self, term: "Term") -> "Term": ...

    def varies(self, *terms: "Term") -> bool: ...

    def need(self, *formulas: "Term") -> None:
        """The rule in use holds only where these do."""

    def apart(self) -> AbstractContextManager[list["Term"]]:
        """Collects what is needed inside, in the list that it gives, and nowhere else."""

    def clear_of(self, function: "Term") -> tuple["Symbol", "Term"]:
        """The variable and the body of a lambda, renamed if the variable is the one that changes."""
