"""The author's macros, and the little of TeX that their expansion needs."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from .tokens import Stream, Token, Unread, written

MAX_EXPANSION = 20_000  # tokens that macros may produce in one display, or from one macro in the text
MAX_GROUPS = 250
NO_VALUE = "-NoValue-"
UNDEFINED = (r"\relax", r"\undefined", r"\@undefined")

# The reader knows these by name, however a package defines them.
_KEPT = re.compile(
    r"\\(begin|end|label|tag|(eq|c|C|auto)?ref|text|(short)?intertext|nonumber|notag|q?quad|left|right|[][\\]"
    r"|input|include|InputIfFileExists|IfFileExists|usepackage|(end)?(equation|align|eqnarray|document))"
)
# xparse's tests of an argument: the token that each looks for, and whether it is to be there.
_CHOICES = {"Boolean": ("*", True), "NoValue": (NO_VALUE, True), "Value": (NO_VALUE, False)}


class Runaway(Unread):
    pass


@dataclass(frozen=True)
class Parameter:
    """As in xparse: "m" is mandatory, "o" optional, "s" a star, "u" runs until `tokens`, and "t" is they."""

    kind: str
    tokens: Sequence[Token] = ()  # of an optional one, its default


@dataclass(frozen=True)
class Macro:
    body: Sequence[Token]
    parameters: Sequence[Parameter] = ()
    problem: str = ""  # why it cannot be used
    of_package: bool = False

    @cached_property
    def names(self) -> set[str]:
        return {token.text[:1] if token.is_mark else token.text for token in self.body}

    @property
    def meaning(self) -> tuple[str, ...]:
        return written(self.body), *(each.kind + written(each.tokens) for each in self.parameters)


@dataclass
class TexGroup:
    """What `closer` ends. Braces after a command may or may not be typeset, so they are `doubtful`."""

    closer: str
    doubtful: bool = False
    hidden: dict[str, Macro | None] | None = field(default_factory=dict)  # None if it is no scope


class Macros:
    def __init__(self) -> None:
        self.defined: dict[str, Macro] = {}
        self.switches: dict[str, bool | None] = {r"\iftrue": True, r"\iffalse": False, r"\ifmmode": True}
        self.groups: list[TexGroup] = []
        self.branches: list[bool] = []  # of each open conditional, whether its outcome is known
        self.produced = 0

    @property
    def in_doubt(self) -> bool:
        return not all(self.branches) or any(group.doubtful for group in self.groups)

    def reached(self, name: str, *, in_packages: bool = True) -> set[str]:
        """The name, and every token that its expansion may hold."""
        reached, pending = {name}, [name]
        while pending:
            if (inner := self.defined.get(pending.pop())) and (in_packages or not inner.of_package):
                pending += inner.names - reached
                reached |= inner.names
        return reached

    def define(self, name: Token, macro: Macro | None, *, everywhere: bool = False) -> None:
        old = self.defined.get(name.text)
        if _KEPT.fullmatch(name.text) or not name.text.startswith("\\"):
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
        self._set(name.text, macro)

    def _set(self, name: str, macro: Macro | None) -> None:
        if macro:
            self.defined[name] = macro
        else:
            self.defined.pop(name, None)

    def open(self, token: Token, group: TexGroup) -> None:
        if len(self.groups) + len(self.branches) >= MAX_GROUPS:
            raise Unread(f"{token.place}: groups and conditionals are nested more than {MAX_GROUPS} deep")
        self.groups.append(group)

    def close(self, closer: str) -> None:
        if depths := [depth for depth, group in enumerate(self.groups) if group.closer == closer]:
            self.close_to(depths[-1])

    def close_to(self, depth: int) -> None:
        while len(self.groups) > depth:
            for name, macro in (self.groups.pop().hidden or {}).items():
                self._set(name, macro)

    def expand(self, token: Token, stream: Stream) -> bool:
        """Put what a token stands for in its place. False if it stands for itself."""
        if not token.text.startswith("\\"):
            return False
        macro = None if token.final else self.defined.get(token.text)
        if macro:
            stream.put(self._called(macro, token, stream))
        elif self._is_conditional(token, stream):
            self._branch(token, stream)
        elif token.text in (r"\else", r"\fi"):
            if self.branches and (token.text == r"\fi" or self.branches[-1]):
                self.branches.pop()
                if token.text == r"\else":
                    self._skip(token, stream, (r"\fi",))
        elif token.text == r"\expandafter":
            first, second = stream.next(), stream.next()
            if second and not self.expand(second, stream):
                stream.put([second])
            stream.put([first] if first else [])
        elif token.text == r"\csname":
            name = "".join(each.text for each in self.expanded(stream.until([r"\endcsname"], token)))
            stream.put([token._replace(text="\\" + name.strip(), final=False)])
        elif token.text == r"\@ifstar":
            starred, plain = stream.argument(token), stream.argument(token)
            stream.put(starred if stream.take("*") else plain)
        elif choice := re.fullmatch(rf"\\If({'|'.join(_CHOICES)})(TF|T|F)", token.text):
            sign, present = _CHOICES[choice[1]]
            outcome = "T" if (stream.word(token) == sign) == present else "F"
            stream.put({letter: stream.argument(token) for letter in choice[2]}.get(outcome, []))
        else:
            return False
        return True

    def expanded(
        self, tokens: Sequence[Token], obey: Callable[[Token, Stream], bool] | None = None
    ) -> list[Token]:
        """`obey` may take a command that stands for itself, such as a definition."""
        stream, found = Stream(tokens), []
        while token := stream.next():
            if not self.expand(token, stream) and not (obey and obey(token, stream)):
                found.append(token)
        return found

    def _called(self, macro: Macro, call: Token, stream: Stream) -> list[Token]:
        if macro.problem:
            raise Unread(f"{call.place}: the macro {call.text} cannot be used, as {macro.problem}")
        values = [_value(parameter, call, stream) for parameter in macro.parameters]
        arguments = [value for value in values if value is not None]
        result: list[Token] = []
        moved = sum(map(len, arguments))
        free = moved - moved // 20  # an argument that is only passed on may be a whole proof
        body = iter(macro.body)
        for token in body:
            after = next(body, token) if token.text == "#" else token
            is_argument = token.text == "#" and after.text in map(str, range(1, len(arguments) + 1))
            result += arguments[int(after.text) - 1] if is_argument else [after.at(call)]
            if self.produced + len(result) - free > MAX_EXPANSION:
                self.produced += MAX_EXPANSION
                stream.put([token for each in arguments for token in each if token.is_mark])
                raise Runaway(
                    f"{call.place}: the macro {call.text} never ends, or expands to more than "
                    f"{MAX_EXPANSION:,} tokens"
                )
        self.produced += max(len(result) - free, len(macro.body), moved // 20)
        return result

    def _is_conditional(self, token: Token, stream: Stream) -> bool:
        r"""``\iff`` is a relation, and ``\ifthenelse`` and its like take arguments and no ``\fi``."""
        name = token.text
        return name in self.switches or (
            name.startswith(r"\if") and name != r"\iff" and name not in self.defined and stream.peek() != "{"
        )

    def _branch(self, token: Token, stream: Stream) -> None:
        """Where the outcome is not known, both branches are read."""
        outcome = self.switches.get(token.text)
        if token.text == r"\if" and stream.take("0"):
            outcome = self._is_zero(stream)
        elif token.text in (r"\ifx", r"\ifdefined"):
            operands = [stream.next() or token for _ in range(1 + (token.text == r"\ifx"))]
            macros = [self.defined.get(each.text) for each in operands]
            known = [
                macro.meaning if macro else each.text for each, macro in zip(operands, macros, strict=True)
            ]
            settled = all(
                macro or each.text in UNDEFINED for each, macro in zip(operands, macros, strict=True)
            )
            if (any(macros) and settled) or len(set(known)) < len(known):
                outcome = len(set(known)) == 1
        if outcome is not False or self._skip(token, stream, (r"\else", r"\fi")) == r"\else":
            if len(self.branches) >= MAX_GROUPS:
                raise Runaway(f"{token.place}: conditionals are nested more than {MAX_GROUPS} deep")
            self.branches.append(outcome is not None)

    def _is_zero(self, stream: Stream) -> bool | None:
        r"""What follows ``\if0``. Templates choose their version by ``\if0\blind``."""
        if macro := self.defined.get(stream.peek()):
            stream.next()
            value = written(macro.body)
            return value == "0" if value.isdigit() and not macro.problem else None
        return stream.take("0")

    def _skip(self, start: Token, stream: Stream, endings: tuple[str, ...]) -> str:
        depth, before = 0, ""
        while token := stream.next():
            if not depth and token.text in endings:
                return token.text
            depth += (before != r"\newif" and self._is_conditional(token, stream)) - (token.text == r"\fi")
            before = token.text
        raise Unread(rf"{start.place}: no \fi ends this {start.text}")


def _value(parameter: Parameter, call: Token, stream: Stream) -> Sequence[Token] | None:
    texts = [token.text for token in parameter.tokens]
    if parameter.kind == "s":
        return [Token("*", call.place)] * stream.take("*")
    if parameter.kind == "o":
        given = stream.optional(call)
        return [token.at(call) for token in parameter.tokens] if given is None else given
    if parameter.kind == "t":
        if not all(map(stream.take, texts)):
            raise Unread(f"{call.place}: {call.text} is not followed by {''.join(texts)}, as it is defined")
        return None
    return stream.until(texts, call) if parameter.kind == "u" else stream.argument(call)
