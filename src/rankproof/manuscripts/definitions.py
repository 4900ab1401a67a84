"""The commands that define a macro."""

from collections.abc import Sequence
from dataclasses import replace

from .macros import NO_VALUE, UNDEFINED, Macro, Macros, Parameter
from .tokens import Stream, Token, Unread, tokens_of

_COMMANDS = (r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand", r"\newrobustcmd")
_XPARSE = tuple(rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare"))
_DEFS = (r"\def", r"\gdef", r"\edef", r"\xdef")
_PAIRS = (r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX")
_ENVIRONMENTS = (r"\newenvironment", r"\renewenvironment")
_OTHERS = (r"\let", r"\DeclareMathOperator", r"\newif", r"\global")
DEFINING = frozenset((*_COMMANDS, *_XPARSE, *_DEFS, *_PAIRS, *_ENVIRONMENTS, *_OTHERS))
_ONLY_IF_NEW = (r"\newcommand", r"\providecommand", r"\NewDocumentCommand", r"\ProvideDocumentCommand")


def define(macros: Macros, command: Token, stream: Stream, *, of_package: bool = False) -> bool:
    """Read and make the definition that starts with `command`, if one does."""
    if (switch := _switch(macros, command)) or command.text not in DEFINING:
        return switch
    everywhere = command.text in (r"\gdef", r"\xdef", r"\global")
    if command.text == r"\global":
        if stream.peek() not in (*_DEFS, r"\let"):
            return True
        command = stream.pending.pop()
    stream.take("*")
    for name, macro in _definitions(macros, command, stream):
        old = macros.defined.get(name.text)
        provided = command.text.lower().startswith(r"\provide")
        if not (old and command.text in _ONLY_IF_NEW and (provided or not macros.in_doubt)):
            macros.define(name, macro and replace(macro, of_package=of_package), everywhere=everywhere)
    return True


def _switch(macros: Macros, command: Token) -> bool:
    r"""``\drafttrue`` sets ``\ifdraft``. Under a condition that is not read, its value is lost."""
    for ending, value in (("true", True), ("false", False)):
        name = rf"\if{command.text[1:].removesuffix(ending)}"
        if command.text.endswith(ending) and name in macros.switches:
            macros.switches[name] = None if macros.in_doubt and macros.switches[name] != value else value
            return True
    return False


def _definitions(macros: Macros, command: Token, stream: Stream) -> list[tuple[Token, Macro | None]]:
    def latex(text: str) -> list[Token]:
        return tokens_of(text, command.place)

    if command.text in _ENVIRONMENTS:
        word, parameters = stream.word(command), _counted(command, stream)
        begin, end = Macro(stream.argument(command), parameters), Macro(stream.argument(command))
        return [(Token(rf"\{word}", command.place), begin), (Token(rf"\end{word}", command.place), end)]
    name = next((token for token in stream.argument(command) if token.text != " "), command)
    if command.text == r"\newif":
        macros.switches[name.text] = False
        return []
    if command.text == r"\let":
        stream.take("=")
        other = stream.pending.pop() if stream.peek() else name
        own = None if other.text in UNDEFINED else Macro([other._replace(final=True)])
        return [(name, macros.defined.get(other.text, own))]
    if command.text == r"\DeclareMathOperator":
        return [(name, Macro([*latex(r"\operatorname{"), *stream.argument(command), *latex("}")]))]
    if command.text in _PAIRS:
        count = len(_counted(command, stream)) if command.text.endswith("X") else 1
        left, right = stream.argument(command), stream.argument(command)
        body = stream.argument(command) if command.text.endswith("X") else latex("#1")
        body = [*latex(r"\left"), *left, *body, *latex(r"\right"), *right]
        inner = Token(f"{name.text}@paired", command.place)  # it is called without the star or the size
        skipping = Macro([inner], [Parameter("s"), Parameter("o")])
        return [(inner, Macro(body, [Parameter("m")] * count)), (name, skipping)]
    if command.text in _XPARSE:
        return [(name, _specified(command, stream.argument(command), stream.argument(command)))]
    if command.text in _COMMANDS:
        parameters = _counted(command, stream)
        return [(name, Macro(stream.argument(command), parameters))]
    parameters, body = _delimited(stream.until(["{"], command)), stream.until(["}"], command)
    if command.text in (r"\edef", r"\xdef"):
        try:
            body = macros.expanded(body)
        except Unread:
            return [(name, Macro((), problem=f"its {command.text} at {command.place} cannot be expanded"))]
    return [(name, Macro(body, parameters))]


def _counted(command: Token, stream: Stream) -> list[Parameter]:
    r"""``[2][default]``, as after the name in ``\newcommand``."""
    count = "".join(token.text for token in stream.optional(command) or ()).strip() or "0"
    if count not in set("0123456789"):
        raise Unread(f"{command.place}: {command.text} needs a number of arguments from 0 to 9")
    default = stream.optional(command)
    first = [] if default is None else [Parameter("o", default)]
    return first + [Parameter("m")] * (int(count) - len(first))


def _delimited(text: Sequence[Token]) -> list[Parameter]:
    r"""``(#1,#2)``, as after the name in ``\def``."""
    pieces: list[list[Token]] = [[]]
    tokens = iter(text)
    for token in tokens:
        if token.text == "#" and next(tokens, None):
            pieces.append([])
        elif token.text != " ":
            pieces[-1].append(token)
    return [Parameter("t", pieces[0]), *(Parameter("u" if piece else "m", piece) for piece in pieces[1:])]


def _specified(command: Token, specification: Sequence[Token], body: Sequence[Token]) -> Macro:
    stream, parameters = Stream(specification), []
    while kind := stream.peek():
        stream.next()
        if kind not in ("m", "o", "O", "s", "+"):
            return Macro(body, problem=f"its argument type {kind} at {command.place} is not read")
        default = stream.argument(command) if kind == "O" else [Token(NO_VALUE, command.place)]
        parameters += [Parameter(kind.lower(), default)] * (kind != "+")
    return Macro(body, parameters)
