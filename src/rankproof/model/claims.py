"""A claim: a statement, what is expected of it, and the function that yields its checks."""

import inspect
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import TYPE_CHECKING, Any, cast

from ..errors import InputError
from .paper import Paper, is_glossary

if TYPE_CHECKING:
    from ..theory.notation import Statement

REGISTRY = "__rankproof_claims__"  # the module global under which a file's claims are listed
DEFAULT_TIMEOUT = 60.0
_SHIPPED = "rankproof.papers."  # reading all their mutants is slow, so each is read when it is tried
_LISTED = re.compile(r"\$((?:[^$]+\$, \$)*[^$]+)\$\.(?: |$)")  # as `Statement.conditions` starts


class Verdict(StrEnum):
    PROVED = "proved"
    DERIVED = "derived"
    SUPPORTED = "supported"
    REFUTED = "refuted"
    NOT_REPRODUCED = "not-reproduced"
    UNDECIDED = "undecided"
    ERROR = "error"


HOLDS = "holds"  # as an expectation: any verdict of HOLDING
HOLDING = (Verdict.PROVED, Verdict.DERIVED, Verdict.SUPPORTED)  # the strongest first
EXPECTATIONS = (HOLDS, *(verdict.value for verdict in Verdict if verdict is not Verdict.ERROR))


class FaultKind(StrEnum):
    """How a refuted statement fails."""

    MISPRINT = "misprint"  # a slip of notation
    LOOSE = "loose"  # a sentence that is true under another reading, or where it is used
    GAP = "gap"  # a step of a proof, whose result stands by another route
    UNPROVEN = "unproven"  # an argument, whose result is neither shown nor disproved
    FALSE = "false"  # the statement itself
    BOUNDARY = "boundary"  # a hypothesis was dropped on purpose


class Origin(StrEnum):
    """Whose wording a claim is."""

    STATED = "stated"  # the paper's
    REBUILT = "rebuilt"  # pieced together from a proof or its context
    EXTENSION = "extension"  # the paper does not say it


@dataclass(frozen=True)
class About:
    """All that a claim says about itself, as plain data."""

    id: str
    statement: str
    title: str = ""
    hypotheses: str = ""
    explanation: str = ""
    source: str = ""
    origin: Origin = Origin.STATED
    uses: tuple[str, ...] = ()
    expected: str = HOLDS
    kind: FaultKind | None = None
    repair: str | None = None
    timeout: float = DEFAULT_TIMEOUT
    file: str = ""
    line: int = 0
    formal: bool = False  # `statement` is typeset from the object that the checks decide
    paper: Paper | None = None
    empirical: bool = False
    symbols: Mapping[str, str] = field(default_factory=dict, hash=False)

    @property
    def location(self) -> str:
        return f"{self.file}:{self.line}"

    def split_hypotheses(self) -> tuple[list[str], str]:
        """The formulas that a Statement was given, and the sentences after them."""
        listed = _LISTED.match(self.hypotheses) if self.formal else None
        if listed is None:
            return [], self.hypotheses
        return listed[1].split("$, $"), self.hypotheses[listed.end() :]


@dataclass(frozen=True)
class Claim:
    """A statement with the function that yields its checks, and near misses that they must reject."""

    about: About
    function: Callable[..., Iterable[Any] | None]
    mutants: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    control: Mapping[str, Any] = field(default_factory=dict)
    statement: "Statement | None" = None  # if `about.statement` is typeset from one

    def changed(self, changes: Mapping[str, Any]) -> tuple["Statement | None", dict[str, Any]]:
        """The statement and the function's arguments under a mutant or a control."""
        parameters = inspect.signature(self.function).parameters
        arguments = {name: value for name, value in changes.items() if name in parameters}
        if self.statement is None:
            return None, arguments
        pieces = {old: new for old, new in changes.items() if old not in parameters}
        statement = self.statement.replace(pieces) if pieces else self.statement
        return statement, arguments | ({"statement": statement} if "statement" in parameters else {})


def claim(
    id: str,
    *,
    statement: "str | Statement",
    title: str = "",
    hypotheses: str = "",
    source: str = "",
    origin: str = "stated",
    uses: Sequence[str] = (),
    expect: str = HOLDS,
    kind: str | None = None,
    repair: str | None = None,
    mutants: Mapping[str, Mapping[str, Any]] | None = None,
    timeout: float = DEFAULT_TIMEOUT,
    paper: Paper | None = None,
    empirical: bool = False,
    symbols: Mapping[str, str] | None = None,
    control: Mapping[str, Any] | None = None,
) -> Callable[[Callable[..., Iterable[Any] | None]], Claim]:
    """Declare the decorated generator of checks as a claim. Its docstring explains it in the report.

    Args:
        id: Letters, digits, dots, colons, hyphens and underscores. A command may name it by a prefix.
        statement: A `Statement`, which is then proved or refuted itself, and passed to the function if that
            has a parameter ``statement``. Or LaTeX without dollars, which is only shown.
        title: The claim in a few plain words.
        hypotheses: Prose, with mathematics between dollars. A `Statement` brings its own.
        source: Where the paper says it, such as "Lemma A.1".
        origin: "stated" by the paper, "rebuilt" from its proof, or an "extension" that it does not state.
        uses: Ids of the claims on which this one rests.
        expect: "holds" (proved, derived or supported), or a verdict.
        kind: How a refuted statement fails: "misprint", "loose", "gap", "unproven", "false" or "boundary".
        repair: Id of the claim that holds in place of a refuted one.
        mutants: Near misses by name. Each replaces pieces of a `Statement`'s LaTeX, as ``{"+": "-"}``, or
            overrides the function's keyword defaults.
        timeout: Seconds allowed to each check.
        paper: The `Paper` that it comes from. Without one, the report groups claims by their file.
        empirical: It is a statement about experiments, which runs can show but nothing can prove.
        symbols: For each input of a counterexample, its symbol between dollars and then any words about
            it, such as ``{"keep": "$p$ the keep rate"}``. A list of matrices gets its symbol numbered.
        control: For a refuted statement, the change, as in a mutant, that repairs it. Each check that
            found a counterexample must then pass on that very case, or the claim is in error.
    """

    def declare(function: Callable[..., Iterable[Any] | None]) -> Claim:
        home, file, line = _declaring_module(inspect.unwrap(function))
        for keyword, value, choices in (("kind", kind, [None, *FaultKind]), ("origin", origin, [*Origin])):
            if value not in choices:
                raise InputError(
                    f"{file}:{line}: claim {id!r}: "
                    f"{keyword}={value!r} is not one of {', '.join(filter(None, choices))}"
                )
        formal = _formal(statement)
        if formal and hypotheses:
            raise InputError(f"{file}:{line}: claim {id!r}: a Statement's hypotheses go in its given=")
        about = About(
            id=id,
            statement=formal.latex if formal else cast(str, statement),
            formal=bool(formal),
            title=str(title or ""),
            hypotheses=formal.conditions if formal else str(hypotheses or ""),
            explanation=inspect.getdoc(function) or "",
            source=str(source or ""),
            origin=Origin(origin),
            uses=(uses,) if isinstance(uses, str) else tuple(uses),
            expected=str(expect),
            kind=FaultKind(kind) if kind else None,
            repair=repair,
            timeout=float(timeout),
            file=file,
            line=line,
            paper=paper,
            empirical=bool(empirical),
            symbols=symbols or {},
        )
        declared = Claim(about, function, dict(mutants or {}), dict(control or {}), formal)
        _validate(declared)
        # A list, not the module's attributes: two functions of one name must not hide each other.
        home.setdefault(REGISTRY, []).append(declared)
        return declared

    return declare


def _formal(statement: object) -> "Statement | None":
    if isinstance(statement, str):
        return None
    from ..theory.notation import Statement

    return statement if isinstance(statement, Statement) else None


def _declaring_module(function: Any) -> tuple[dict[str, Any], str, int]:
    """The globals of the module that is being imported, and the claim's place in it.

    That module need not be the function's own: a helper from elsewhere may make claims for it.
    """
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    imported = frame and frame.f_globals.get("__name__") not in (None, "__main__", "__mp_main__")
    if frame and imported and frame.f_globals is not function.__globals__:
        return frame.f_globals, frame.f_code.co_filename, frame.f_lineno
    return function.__globals__, function.__code__.co_filename, function.__code__.co_firstlineno


def _validate(declared: Claim) -> None:
    about = declared.about

    def require(condition: object, problem: str) -> None:
        if not condition:
            raise InputError(f"{about.location}: claim {about.id!r}: {problem}")

    require(
        isinstance(about.id, str) and re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9.:_-]*", about.id),
        "an id consists of letters, digits, dots, colons, hyphens and underscores",
    )
    require(
        isinstance(about.statement, str) and about.statement.strip(),
        "the statement must be LaTeX text or a Statement",
    )
    require(about.expected in EXPECTATIONS, f"expect={about.expected!r} is not one of {EXPECTATIONS}")
    require(isinstance(about.paper, Paper | None), f"paper={about.paper!r} is not a rankproof.Paper")
    require(is_glossary(about.symbols), f"symbols={about.symbols!r} must map names of inputs to text")
    require(about.timeout > 0, f"timeout={about.timeout!r} must be a positive number of seconds")
    parameters = inspect.signature(declared.function).parameters
    for name, parameter in parameters.items():
        is_given = name == "statement" and about.formal
        require(
            is_given or parameter.default is not parameter.empty, f"the parameter {name!r} needs a default"
        )
    for name, overrides in declared.mutants.items():
        require(overrides and isinstance(overrides, Mapping), f"mutant {name!r} must map keywords to values")
    is_shipped = str(declared.function.__module__).startswith(_SHIPPED)
    variants = {f"mutant {name!r}": changes for name, changes in declared.mutants.items()}
    for name, changes in (variants | {"the control": declared.control}).items():
        unknown = sorted(set(changes) - set(parameters))
        require(about.formal or not unknown, f"{name} overrides {unknown}, which the function does not take")
        if is_shipped:
            continue
        try:
            declared.changed(changes)
        except (TypeError, ValueError) as error:
            require(False, f"{name} cannot be read: {error}")
