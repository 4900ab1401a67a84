"""The commands that define a macro."""

from collections.abc import Sequence
from dataclasses import replace

from .expansion import expand, expanded, named
from .macros import NO_VALUE, UNDEFINED, Macro, Macros, Parameter
from .tokens import Stream, Token, Unread, braced, tokens_of

_COMMANDS = (
    *(rf"\{verb}{noun}" for verb in ("new", "renew", "provide") for noun in ("command", "robustcmd")),
    r"\DeclareRobustCommand",
)
_XARGS = (*(rf"\{verb}commandx" for verb in ("new", "renew", "provide")), r"\DeclareRobustCommandx")
_VERBS = ("New", "Renew", "Provide", "Declare")
_XPARSE = tuple(rf"\{verb}{kind}DocumentCommand" for verb in _VERBS for kind in ("", "Expandable"))
_BY_NAME = {r"\csdef": r"\def", r"\csgdef": r"\gdef", r"\csedef": r"\edef", r"\csxdef": r"\xdef"}
_BY_NAME |= {r"\@namedef": r"\def", r"\cslet": r"\let"}
_DEFS = (r"\def", r"\gdef", r"\edef", r"\xdef")
_COPIES = (r"\let", r"\LetLtxMacro", *(rf"\{verb}CommandCopy" for verb in _VERBS))
_PAIRS = (r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX", r"\DeclarePairedDelimiterXPP")
_XPARSE_ENVIRONMENTS = tuple(rf"\{verb}DocumentEnvironment" for verb in _VERBS)
_ENVIRONMENTS = (r"\newenvironment", r"\renewenvironment", r"\NewEnviron", *_XPARSE_ENVIRONMENTS)
_PATCHES = (
    r"\patchcmd",
    r"\appto",
    r"\preto",
    r"\apptocmd",
    r"\pretocmd",
    r"\g@addto@macro",
)
_OTHERS = (r"\DeclareMathOperator", r"\newif", r"\global")
DEFINING = frozenset(
    (*_COMMANDS, *_XARGS, *_XPARSE, *_BY_NAME, *_DEFS, *_COPIES, *_PAIRS, *_ENVIRONMENTS, *_PATCHES, *_OTHERS)
)
_ONLY_IF_NEW = (r"\newcommand", r"\providecommand", r"\NewDocumentCommand", r"\ProvideDocumentCommand")
_STAR, _BRACKETS = Parameter("s", "*"), ("[", "]")


def define(
    macros: Macros, command: Token, stream: Stream, *, of_package: bool = False, built_in: bool = False
) -> bool:
    """Read and make the definition that starts with `command`, if one does."""
    if (switch := _switch(macros, command)) or command.text not in DEFINING:
        return switch
    everywhere = command.text == r"\global"
    if everywhere:
        while stream.peek() in (r"\expandafter", r"\long") and (prefix := stream.next()):
            expand(macros, prefix, stream)
        if stream.peek() not in (*_DEFS, r"\let"):
            return True
        command = stream.pending.pop()
    if command.text in _BY_NAME:
        stream.put([named(macros, stream.argument(command), command)])
        command = command._replace(text=_BY_NAME[command.text])
    everywhere = everywhere or command.text in (r"\gdef", r"\xdef")
    stream.take("*")
    for name, macro in _definitions(macros, command, stream):
        old = macros.defined.get(name.text)
        provided = command.text.lower().startswith(r"\provide")
        if old and command.text in _ONLY_IF_NEW and (provided or not (macros.in_doubt or old.built_in)):
            continue
        macro = macro and replace(macro, of_package=of_package, built_in=built_in or macro.built_in)
        macros.define(name, macro, everywhere=everywhere)
    return True


def _switch(macros: Macros, command: Token) -> bool:
    r"""``\drafttrue`` sets ``\ifdraft``. Under a condition that is not read, its value is lost."""
    if not command.text.endswith(("true", "false")):
        return False
    for ending, value in (("true", True), ("false", False)):
        name = rf"\if{command.text[1:].removesuffix(ending)}"
        if command.text.endswith(ending) and name in macros.switches:
            macros.switches[name] = None if macros.in_doubt and macros.switches[name] != value else value
            macros.changed(name, macros.switches[name])
            return True
    return False


def _definitions(macros: Macros, command: Token, stream: Stream) -> list[tuple[Token, Macro | None]]:
    if command.text in _ENVIRONMENTS:
        return _environment(command, stream)
    name = next((token for token in stream.argument(command) if token.text != " "), command)
    if command.text == r"\newif":
        macros.switches[name.text] = False
        macros.changed(name.text, False)
        return []
    if command.text in _PATCHES:
        problem = f"{command.text} changes it at {command.place}, which is not followed"
        old = macros.defined.get(name.text)
        return [(name, replace(old, problem=problem))] if old else []
    if command.text in _COPIES:
        return [(name, _copied(macros, command, stream))]
    if command.text == r"\DeclareMathOperator":
        operator = Token(r"\operatorname", command.place)
        return [(name, Macro([operator, *braced(stream.argument(command), command)]))]
    if command.text in _PAIRS:
        return _paired(name, command, stream)
    if command.text in _XPARSE:
        return [(name, _specified(command, stream.argument(command), stream.argument(command)))]
    if command.text in _XARGS:
        return [(name, _with_defaults(command, stream))]
    if command.text in _COMMANDS:
        parameters = _counted(command, stream)
        return [(name, Macro(stream.argument(command), parameters))]
    parameters, body = _delimited(stream.until(["{"], command)), stream.until(["}"], command)
    if command.text in (r"\edef", r"\xdef"):
        try:
            body = expanded(macros, body)
        except Unread:
            return [(name, Macro((), problem=f"its {command.text} at {command.place} cannot be expanded"))]
    return [(name, Macro(body, parameters))]


def _environment(command: Token, stream: Stream) -> list[tuple[Token, Macro | None]]:
    word = stream.word(command)
    if command.text in _XPARSE_ENVIRONMENTS:
        begin = _specified(command, stream.argument(command), stream.argument(command))
    else:
        parameters = _counted(command, stream)
        begin = Macro(stream.argument(command), parameters)
    if command.text == r"\NewEnviron":  # it takes its content as \BODY
        closing, content = tokens_of(rf"\end{{{word}}}", command.place), f"#{len(begin.parameters) + 1}"
        body = [
            part
            for each in begin.body
            for part in (tokens_of(content, each.place) if each.text == r"\BODY" else [each])
        ]
        taken = Parameter("u", [each.text for each in closing])
        return [(Token(rf"\{word}", command.place), Macro([*body, *closing], [*begin.parameters, taken]))]
    end = Macro(stream.argument(command))
    return [(Token(rf"\{word}", command.place), begin), (Token(rf"\end{word}", command.place), end)]


def _copied(macros: Macros, command: Token, stream: Stream) -> Macro | None:
    stream.take("=")
    if command.text != r"\let" and stream.peek() == "{":
        stream.put(stream.argument(command))
    if not stream.peek() or (other := stream.pending.pop()).text in UNDEFINED:
        return None
    if other.text in macros.defined and not other.final:
        return macros.defined[other.text]
    return Macro([other._replace(final=True)])


def _paired(name: Token, command: Token, stream: Stream) -> list[tuple[Token, Macro | None]]:
    def argument_if(ending: str, default: str = "") -> list[Token]:
        return stream.argument(command) if ending in command.text else tokens_of(default, command.place)

    count = len(_counted(command, stream)) if "X" in command.text else 1
    before, left, right = argument_if("PP"), stream.argument(command), stream.argument(command)
    after, inside = argument_if("PP"), argument_if("X", "#1")
    sizes = [Token(size, command.place) for size in (r"\left", r"\right")]
    body = [*before, sizes[0], *(left or [Token(".", command.place)]), *inside]
    body += [sizes[1], *(right or [Token(".", command.place)]), *after]
    inner = Token(f"{name.text}:paired", command.place)  # it is called without the star or the size
    skipping = Macro([inner], [_STAR, Parameter("o", _BRACKETS)])
    return [(inner, Macro(body, [Parameter("m")] * count)), (name, skipping)]


def _counted(command: Token, stream: Stream) -> list[Parameter]:
    r"""``[2][default]``, as after the name in ``\newcommand``."""
    count = "".join(token.text for token in stream.optional(command) or ()).strip() or "0"
    if count not in set("0123456789"):
        raise Unread(f"{command.place}: {command.text} needs a number of arguments from 0 to 9")
    default = stream.optional(command)
    first = [] if default is None else [Parameter("o", _BRACKETS, default)]
    return first + [Parameter("m")] * (int(count) - len(first))


def _with_defaults(command: Token, stream: Stream) -> Macro:
    r"""``[3][1=a, 3=b]{…}``, as after the name in xargs's ``\newcommandx``."""
    count = "".join(token.text for token in stream.optional(command) or ()).strip() or "0"
    keys, parameters = Stream([*(stream.optional(command) or ()), Token(",", command.place)]), {}
    while keys.peek():
        key, *value = [token for token in keys.until([","], command) if token.text != " "] or [command]
        is_braced = [token.text for token in (*value[1:2], *value[-1:])] == ["{", "}"]
        parameters[key.text] = Parameter("o", _BRACKETS, value[2:-1] if is_braced else value[1:])
    body = stream.argument(command)
    if count not in set("0123456789") or not parameters.keys() <= {*"123456789", command.text}:
        return Macro(body, problem=f"its options at {command.place} are not read")
    return Macro(body, [parameters.get(str(at + 1), Parameter("m")) for at in range(int(count))])


def _delimited(text: Sequence[Token]) -> list[Parameter]:
    r"""``(#1,#2)``, as after the name in ``\def``."""
    pieces: list[list[str]] = [[]]
    tokens = iter(text)
    for token in tokens:
        if token.text == "#" and next(tokens, None):
            pieces.append([])
        elif token.text != " ":
            pieces[-1].append(token.text)
    return [Parameter("t", pieces[0]), *(Parameter("u" if piece else "m", piece) for piece in pieces[1:])]


def _specified(command: Token, specification: Sequence[Token], body: Sequence[Token]) -> Macro:
    """With xparse's letters for its arguments. A capital one is followed by its default."""
    stream, parameters = Stream(specification), []
    no_value = [Token(NO_VALUE, command.place)]
    while letter := stream.peek():
        stream.next()
        kind = letter.lower()
        if letter in ("m", "s"):
            parameters.append(Parameter(kind, "*" if kind == "s" else ()))
        elif letter == "t":
            parameters.append(Parameter("s", [stream.word(command)]))
        elif letter == "e":
            signs = [sign.text for sign in stream.argument(command) if sign.text != " "]
            parameters += [Parameter("e", [sign], no_value) for sign in signs]
        elif kind in ("o", "g", "d", "r"):
            pair = {"o": _BRACKETS, "g": ("{", "}")}.get(kind) or (stream.word(command), stream.word(command))
            default = stream.argument(command) if letter.isupper() else no_value
            parameters.append(Parameter("r" if kind == "r" else "o", pair, default))
        elif letter not in ("+", "!"):
            return Macro(body, problem=f"its argument type {letter} at {command.place} is not read")
    return Macro(body, parameters)
