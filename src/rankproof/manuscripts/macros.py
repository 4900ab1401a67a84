"""The author's macros, with the groups and conditionals under which they are defined."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from hashlib import sha256

from .tokens import Lacking, Stream, Token, Unread, braced, written

MAX_EXPANSION = 20_000  # tokens that one use of a macro may produce
MAX_WORK = 1_000_000  # tokens that all macros together produce, and a few more for each byte of the text
MAX_GROUPS = 250
NO_VALUE = "-NoValue-"
UNDEFINED = (r"\relax", r"\undefined", r"\@undefined")

# The reader knows these by name, however a package defines them.
_KEPT = re.compile(
    r"\\(begin|end|label|tag|(eq|c|C|auto)?ref|text|(short)?intertext|nonumber|notag|q?quad|left|right|\\"
    r"|input|include|InputIfFileExists|IfFileExists|usepackage|(end)?(equation|align|eqnarray|document)"
    r"|item|par|cite[pt]?|footnote|newtheorem|ensuremath|[,;:! {}|%&_])"
)
# To define one of these with TeX's boxes and internal commands changes only its look.
_OF_FIXED_MEANING = re.compile(
    r"\\([dt]?frac|binom|sqrt|(over|under)(line|brace|set)|(wide)?(bar|hat|tilde|check)|[lc]?dots|[bB]igg?[lrm]?"
    r"|math[a-z]{2,4}|text[a-z]{2}|bm|boldsymbol|rm|bf|it|cal|sf|tt|emph|operatorname|boxed|cancel|smash|[hv]space"
    r"|[][()$#]|defeq|sum|prod|int|coloneqq|eqqcolon|qed(here)?"
    r"|(script|footnote|normal)size|small|tiny|[lL]arge)"
)
_INTERNAL = re.compile(
    r"\\(.*@.*|[hv]box|vcenter|setbox|sbox|m?kern|[hv]skip|[hv]rule|ooalign|mathchar|mathaccent|over|font"
    r"|catcode|advance|the|futurelet|afterassignment|aftergroup|(begin|end)group|[be]group)"
)


class Runaway(Unread):
    pass


@dataclass(frozen=True)
class Parameter:
    """Much as in xparse: "m" is mandatory, "s" a flag, "u" runs until `signs`, and "t" is they.

    "o" is optional and "r" required, between two `signs`; "e" is what follows a sign, if that is there.
    """

    kind: str
    signs: Sequence[str] = ()
    default: Sequence[Token] = ()


@dataclass(frozen=True)
class Macro:
    body: Sequence[Token]
    parameters: Sequence[Parameter] = ()
    problem: str = ""  # why it cannot be used
    of_package: bool = False
    built_in: bool = False  # it stands in for a command of LaTeX or of an installed package

    @cached_property
    def names(self) -> set[str]:
        return {token.text[:1] if token.is_mark else token.text for token in self.body}

    @cached_property
    def is_internal(self) -> bool:
        return not self.built_in and any(map(_INTERNAL.fullmatch, self.names))

    @property
    def finals(self) -> list[int]:
        return [at for at, token in enumerate(self.body) if token.final]

    @cached_property
    def meaning(self) -> tuple[str, ...]:
        taken = (each.kind + "".join(each.signs) + written(each.default) for each in self.parameters)
        return written(self.body), *filter("t".__ne__, taken)


@dataclass(frozen=True)
class Shorthand:
    """A macro of the author, fully expanded, with #1, #2, … for its arguments."""

    name: str
    arguments: int
    latex: str


@dataclass
class TexGroup:
    """What `closer` ends. Braces after a command may or may not be typeset, so they are `doubtful`."""

    closer: str
    doubtful: bool = False
    hidden: dict[str, Macro | None] | None = field(default_factory=dict)  # None if it is no scope


class Macros:
    def __init__(self) -> None:
        self.defined: dict[str, Macro] = {}
        self.switches: dict[str, bool | None] = {r"\iftrue": True, r"\iffalse": False}
        self.packages: set[str] = set()
        self.groups: list[TexGroup] = []
        self.branches: list[bool] = []  # of each open conditional, whether its outcome is known
        self.in_formula = False
        self.produced = 0  # tokens, by the outermost macro that is being expanded
        self.work = 0  # tokens, by all before it
        self.budget = MAX_WORK
        self.runaways: set[str] = set()
        self.state = ""  # a digest of all changes so far
        self.known: dict[object, object] = {}  # what was worked out from today's definitions

    @property
    def in_doubt(self) -> bool:
        return not all(self.branches) or any(group.doubtful for group in self.groups)

    def changed(self, name: str, meaning: object) -> None:
        """Of whatever an expansion may depend on."""
        self.known.clear()
        self.state = sha256(f"{self.state}{name}{meaning!r}".encode(errors="surrogatepass")).hexdigest()

    def settle(self) -> None:
        self.work, self.produced = self.work + self.produced, 0

    def reached(self, name: str, *, in_packages: bool = True) -> set[str]:
        """The name, and every token that its expansion may hold."""
        reached, pending = {name}, [name]
        while pending:
            if (inner := self.defined.get(pending.pop())) and (in_packages or not inner.of_package):
                pending += inner.names - reached
                reached |= inner.names
        self.work += len(reached) // 20
        return reached

    def define(self, name: Token, macro: Macro | None, *, everywhere: bool = False) -> None:
        old = self.defined.get(name.text)
        if _KEPT.fullmatch(name.text) or not name.text.startswith("\\"):
            return
        if macro and macro.is_internal and _OF_FIXED_MEANING.fullmatch(name.text):
            return
        if old and self.in_doubt and (not macro or old.problem or old.meaning != macro.meaning):
            problem = f"it is defined anew at {name.place}, under a condition that is not read"
            macro = Macro(macro.body if macro else (), problem=problem)
        scopes = [group.hidden for group in self.groups if group.hidden is not None]
        if everywhere:
            for hidden in scopes:
                hidden.pop(name.text, None)
        elif scopes:
            scopes[-1].setdefault(name.text, old)
        self.set(name.text, macro)

    def set(self, name: str, macro: Macro | None) -> None:
        self.changed(name, macro and (macro.meaning, bool(macro.problem), macro.finals))
        if macro:
            self.defined[name] = macro
        else:
            self.defined.pop(name, None)

    def open(self, token: Token, group: TexGroup) -> None:
        if len(self.groups) + len(self.branches) >= MAX_GROUPS:
            raise TooDeep(f"{token.place}: groups and conditionals are nested more than {MAX_GROUPS} deep")
        self.groups.append(group)

    def close(self, closer: str) -> None:
        if depths := [depth for depth, group in enumerate(self.groups) if group.closer == closer]:
            self.close_to(depths[-1])

    def close_to(self, depth: int) -> None:
        while len(self.groups) > depth:
            for name, macro in (self.groups.pop().hidden or {}).items():
                self.set(name, macro)

    def called(self, macro: Macro, call: Token, stream: Stream) -> list[Token]:
        """Take a macro's arguments from the stream, and give its body with them."""
        if macro.problem:
            raise Unread(f"{call.place}: the macro {call.text} cannot be used, as {macro.problem}")
        arguments = _arguments(macro, call, stream)
        result: list[Token] = []
        moved = sum(map(len, arguments.values()))
        free = moved - moved // 20  # an argument that is only passed on may be a whole proof
        body = iter(macro.body)
        for token in body:
            if token.text != "#":
                result.append(token.at(call))
                continue
            after = next(body, token)
            result += arguments.get(after.text, [after.at(call)])
            if len(result) - free > MAX_EXPANSION:
                break
        self.produced += max(len(result) - free, len(macro.body), moved // 20, 1)
        if self.produced > MAX_EXPANSION:
            stream.put([token for each in arguments.values() for token in each if token.is_mark])
            raise Runaway(
                f"{call.place}: the macro {call.text} never ends, or expands to more than "
                f"{MAX_EXPANSION:,} tokens"
            )
        return result


class TooDeep(Unread):
    pass


def _arguments(macro: Macro, call: Token, stream: Stream) -> dict[str, Sequence[Token]]:
    """By their numbers. If one is lacking, those before it stay in the stream."""
    found: list[Sequence[Token]] = []
    try:
        for parameter in macro.parameters:
            if (value := _value(parameter, call, stream)) is not None:
                found.append(value)
    except Unread:
        stream.put([token for value in found for token in braced(value, call)])
        raise
    return {str(number): value for number, value in enumerate(found, 1)}


def _value(parameter: Parameter, call: Token, stream: Stream) -> Sequence[Token] | None:
    kind, signs = parameter.kind, parameter.signs
    if kind == "m":
        return stream.argument(call)
    if kind == "u":
        return stream.until(signs, call)
    if kind == "s":
        return [Token("*", call.place)] if stream.take(signs[0]) else []
    if kind == "t" and all(map(stream.take, signs)):
        return None
    if kind != "t" and stream.take(signs[0]):
        return stream.argument(call) if kind == "e" else _nested(signs, call, stream)
    if kind in ("t", "r"):
        raise Lacking(f"{call.place}: {call.text} is not followed by {''.join(signs)}, as it is defined")
    return [token.at(call) for token in parameter.default]


def _nested(signs: Sequence[str], call: Token, stream: Stream) -> list[Token]:
    """Up to the closing sign that pairs with the opening one."""
    found: list[Token] = []
    depth = 1
    while True:
        piece = stream.until(signs[1:], call)
        found += piece
        if signs[0] not in ("{", signs[1]):
            depth += _count_outside_braces(signs[0], piece)
        if (depth := depth - 1) <= 0:
            return found
        found.append(Token(signs[1], call.place, False, call.offset))


def _count_outside_braces(sign: str, tokens: Sequence[Token]) -> int:
    count = depth = 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        count += token.text == sign and not depth
    return count
