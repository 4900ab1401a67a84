"""The little of TeX that the expansion of macros needs."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import eq, gt, lt

from .commands import TABLES, is_known
from .macros import MAX_EXPANSION, MAX_GROUPS, NO_VALUE, UNDEFINED, Macros, Runaway
from .tokens import Stream, Token, Unread, braced, tokens_of, written

# xparse's tests of an argument: the token that each looks for, and whether it is to be there.
_CHOICES = {
    "Boolean": ("*", True),
    "NoValue": (NO_VALUE, True),
    "Value": (NO_VALUE, False),
    "Blank": ("", True),
}
_CHOICE = re.compile(rf"\\If({'|'.join(_CHOICES)})(TF|T|F)")
_COMPARISONS = {"=": eq, "<": lt, ">": gt}
_GLOBAL = re.compile(r"\\(global|(cs)?[gx]def)")
_LOOK_AHEAD = 1000  # tokens in the test of a conditional, or in the head of a loop


def expand(macros: Macros, token: Token, stream: Stream) -> bool:
    """Put what a token stands for in its place. False if it stands for itself."""
    name = token.text
    if not name.startswith("\\"):
        return False
    if not token.final and (macro := macros.defined.get(name)):
        stream.put(macros.called(macro, token, stream))
    elif command := _COMMANDS.get(name):
        found = command(macros, token, stream)
        if found is None:
            return False
        stream.put(found)
    elif _is_conditional(macros, token, stream):
        _branch(macros, token, stream)
    elif choice := _CHOICE.fullmatch(name):
        sign, present = _CHOICES[choice[1]]
        outcome = "T" if (stream.word(token) == sign) == present else "F"
        stream.put({letter: stream.argument(token) for letter in choice[2]}.get(outcome, []))
    else:
        return False
    return True


@contextmanager
def as_formula(macros: Macros) -> Iterator[None]:
    """In a formula, a conditional must be decided: to read both branches would make another formula."""
    before, macros.in_formula, macros.branches = (macros.in_formula, macros.branches), True, []
    try:
        yield
    finally:
        macros.in_formula, macros.branches = before


def expanded(
    macros: Macros, tokens: Sequence[Token], obey: Callable[[Token, Stream], bool] | None = None
) -> list[Token]:
    """`obey` may take a command that stands for itself, such as a definition."""
    stream, found = Stream(tokens), []
    with as_formula(macros):
        while token := stream.next():
            if token.text in (r"\noexpand", r"\unexpanded"):
                found += stream.argument(token)
            elif not expand(macros, token, stream) and not (obey and obey(token, stream)):
                found.append(token)
    return found


def _text(macros: Macros, tokens: Sequence[Token]) -> str:
    return "".join(each.text for each in expanded(macros, tokens)).strip()


def named(macros: Macros, tokens: Sequence[Token], at: Token) -> Token:
    """The command whose name these tokens spell."""
    return Token("\\" + _text(macros, tokens), at.place, False, at.offset)


def _is_conditional(macros: Macros, token: Token, stream: Stream) -> bool:
    r"""``\iff`` is a relation, and ``\ifthenelse`` and its like take arguments and no ``\fi``."""
    name = token.text
    if not name.startswith(r"\if") or name == r"\iff" or name in _COMMANDS:
        return False
    return name in (*_TESTS, *macros.switches) or (name not in macros.defined and stream.peek() != "{")


def _branch(macros: Macros, token: Token, stream: Stream) -> None:
    """Where the outcome is not known, both branches of the text are read."""
    test = _TESTS.get(token.text)
    outcome = test(macros, token, stream) if test else macros.switches.get(token.text)
    if outcome is None and macros.in_formula:
        raise Unread(f"{token.place}: the condition {token.text} is not read")
    if outcome is not False or _skip(macros, token, stream, (r"\else", r"\fi")) == r"\else":
        if len(macros.branches) >= MAX_GROUPS:
            raise Runaway(f"{token.place}: conditionals are nested more than {MAX_GROUPS} deep")
        macros.branches.append(outcome is not None)


def _skip(macros: Macros, start: Token, stream: Stream, endings: tuple[str, ...]) -> str:
    depth, before, here, pending = 0, "", stream.here(), []
    while token := stream.next():
        pending.append(token)
        if not depth and token.text in endings:
            return token.text
        depth += (before != r"\newif" and _is_conditional(macros, token, stream)) - (token.text == r"\fi")
        before = token.text
    stream.rewind(here, pending)
    raise Unread(rf"{start.place}: no \fi ends this {start.text}")


def _end_branch(macros: Macros, token: Token, stream: Stream) -> list[Token]:
    if macros.branches and (token.text == r"\fi" or macros.branches[-1]):
        macros.branches.pop()
        if token.text == r"\else":
            _skip(macros, token, stream, (r"\fi",))
    return []


def _same_meaning(macros: Macros, token: Token, stream: Stream) -> bool | None:
    first, second = ((stream.next() or token).text for _ in range(2))
    one, other = macros.defined.get(first), macros.defined.get(second)
    if first == second or (one and other):
        return first == second or bool(one and other and one.meaning == other.meaning)
    unknown = [
        name
        for name in (first, second)
        if not (name in macros.defined or name in UNDEFINED or is_known(name))
    ]
    is_character = not (first.startswith("\\") and second.startswith("\\"))
    return None if (unknown and not is_character) or {first, second} <= set(UNDEFINED) else False


def _same_character(macros: Macros, token: Token, stream: Stream) -> bool | None:
    r"""Templates choose their version by ``\if0\blind``, and ``\if0`` alone hides what follows."""
    operands: list[str] = []
    while len(operands) < 2 and (each := stream.next()):
        if each.text == r"\detokenize":
            stream.put(tokens_of(written(stream.argument(each)).replace("\\", "/"), each.place))
        elif (macro := macros.defined.get(each.text)) and not macro.problem and not macro.meaning[1:]:
            expand(macros, each, stream)
        elif each.is_mark:
            stream.put([each])
            return False
        else:
            operands.append(each.text)
    commands = [name for name in operands if name.startswith("\\") and name != r"\relax"]
    if commands and (operands[0] != "0" or commands[0] in macros.defined):
        return None
    if commands:
        stream.put([Token(operands[1], token.place, False, token.offset)])
    return len(set(operands)) == 1


def _number(macros: Macros, stream: Stream) -> int | None:
    digits = ""
    stream.peek()
    while len(digits) < 18 and (each := stream.next()):
        macro = macros.defined.get(each.text)
        if macro and not macro.problem and re.fullmatch(r"\s*[0-9]+\s*", written(macro.body)):
            stream.put(macro.body)
        elif each.text in set("0123456789"):
            digits += each.text
        else:
            stream.put([each])
            break
    return int(digits) if digits else None


def _compared(macros: Macros, token: Token, stream: Stream) -> bool | None:
    if (left := _number(macros, stream)) is None or not (compare := _COMPARISONS.get(stream.peek())):
        return None
    stream.next()
    right = _number(macros, stream)
    return None if right is None else bool(compare(left, right))


_TESTS: dict[str, Callable[[Macros, Token, Stream], bool | None]] = {
    r"\ifx": _same_meaning,
    r"\if": _same_character,
    r"\ifnum": _compared,
    r"\ifmmode": lambda macros, token, stream: macros.in_formula,
    r"\ifdefined": lambda macros, token, stream: (stream.next() or token).text in macros.defined or None,
}

Command = Callable[[Macros, Token, Stream], Sequence[Token] | None]


def _choice(count: int, test: Callable[..., bool | None]) -> Command:
    """A command with `count` arguments to test, and two branches. It stands for itself if undecided."""

    def command(macros: Macros, token: Token, stream: Stream) -> Sequence[Token] | None:
        arguments = [stream.argument(token) for _ in range(count)]
        try:
            outcome = test(macros, *arguments)
        except Unread:
            outcome = None
        if outcome is None:
            stream.put([each for argument in arguments for each in braced(argument, token)])
            return None
        return [stream.argument(token), stream.argument(token)][not outcome]

    return command


def _equal(macros: Macros, *pair: Sequence[Token]) -> bool | None:
    found = [expanded(macros, side) for side in pair]
    if not all(is_known(token.text) for side in found for token in side):
        return None
    return written(found[0]).strip() == written(found[1]).strip()


def _holds(macros: Macros, test: Sequence[Token]) -> bool | None:
    r"""A single test of ``\ifthenelse``."""
    stream = Stream(test)
    if (name := stream.peek()) not in (r"\equal", r"\isempty", r"\boolean"):
        return None
    token = stream.pending.pop()
    sides = stream.argument(token), stream.argument(token) if name == r"\equal" else []
    if stream.peek():
        return None
    return _is_set(macros, sides[0]) if name == r"\boolean" else _equal(macros, *sides)


def _is_set(macros: Macros, name: Sequence[Token]) -> bool | None:
    return macros.switches.get(rf"\if{written(name).strip()}")


def _is_defined(macros: Macros, name: Sequence[Token]) -> bool | None:
    """Of any other name, an installed package may know."""
    return "\\" + written(name).strip().removeprefix("\\") in macros.defined or None


def _expand_after(macros: Macros, token: Token, stream: Stream) -> list[Token]:
    first, second = stream.next(), stream.next()
    if second and not expand(macros, second, stream):
        stream.put([second])
    return [first] if first else []


def _if_star(macros: Macros, token: Token, stream: Stream) -> list[Token]:
    starred, plain = stream.argument(token), stream.argument(token)
    return starred if stream.take("*") else plain


def _if_next(macros: Macros, token: Token, stream: Stream) -> list[Token]:
    sign, present, absent = stream.word(token), stream.argument(token), stream.argument(token)
    return present if stream.peek() == sign.replace(r"\bgroup", "{") else absent


def _ensure_math(macros: Macros, token: Token, stream: Stream) -> list[Token]:
    inside, dollar = stream.argument(token), Token("$", token.place, False, token.offset)
    return inside if macros.in_formula or not inside else [dollar, *inside, dollar]


def _own_environment(macros: Macros, token: Token, stream: Stream) -> list[Token] | None:
    """In a formula, the author's environment is its two macros."""
    if not macros.in_formula or stream.peek() != "{":
        return None
    inside = stream.argument(token)
    name = written(inside).strip()
    halves = [macros.defined.get(each) for each in (f"\\{name}", f"\\end{name}")]
    if not all(macro and not macro.is_internal for macro in halves) or TABLES.fullmatch(name):
        stream.put(braced(inside, token))
        return None
    return [token._replace(text=f"\\end{name}" if token.text == r"\end" else f"\\{name}")]


def _listed(tokens: Sequence[Token], at: Token) -> list[list[Token]]:
    """The items between commas. “A,...,Z” is a range of letters."""
    names = [name.strip() for name in written(tokens).split(",")]
    while "..." in names[1:-1] and len(names) < _LOOK_AHEAD:
        gap = names.index("...", 1)
        if len(names[gap - 1] + names[gap + 1]) != 2:
            break
        names[gap : gap + 1] = map(chr, range(ord(names[gap - 1]) + 1, min(ord(names[gap + 1]), 128)))
    return [[each.at(at) for each in tokens_of(name, at.place)] for name in names if name]


def _repeated(macros: Macros, token: Token, rounds: Iterator[Sequence[Token]]) -> list[Token]:
    found: list[Token] = []
    for each in rounds:
        found += each
        macros.produced += len(each)
        if macros.produced > MAX_EXPANSION:
            raise Runaway(f"{token.place}: {token.text} expands to more than {MAX_EXPANSION:,} tokens")
    return found


def _for_list(macros: Macros, token: Token, stream: Stream) -> list[Token]:
    handler = stream.argument(token) if token.text == r"\forcsvlist" else [token._replace(text=r"\do")]
    items = _listed(stream.argument(token), token)
    return _repeated(macros, token, ([*handler, *braced(item, token)] for item in items))


def _with_variable(
    macros: Macros, token: Token, name: Sequence[Token], items: list[list[Token]], body: Sequence[Token]
) -> list[Token]:
    define = token._replace(text=r"\def")
    return _repeated(macros, token, ([define, *name, *braced(item, token), *body] for item in items))


def _for(macros: Macros, token: Token, stream: Stream) -> list[Token]:
    name, listed = stream.until([":", "="], token), stream.until([r"\do"], token)
    if token.text == r"\@tfor":
        items = [[each] for each in listed if each.text not in " {}"]
    else:
        items = _listed([each for each in expanded(macros, listed) if each.text not in "{}"], token)
    return _with_variable(macros, token, name, items, stream.argument(token))


def _for_each(macros: Macros, token: Token, stream: Stream) -> list[Token] | None:
    """TikZ's loop is followed only where it defines something that lasts."""
    here, head = stream.here(), list[Token]()
    while len(head) < 8 and (each := stream.next()):
        head.append(each)
        if each.text == "{":
            break
    if not re.fullmatch(r"\s*\\\w+\s*in\s*\{", written(head)):
        stream.rewind(here, head)
        return None
    listed = stream.until(["}"], token)
    body = stream.argument(token) if stream.peek() == "{" else []
    reached = {name for each in body if each.text[:1] == "\\" for name in macros.reached(each.text)}
    if not any(map(_GLOBAL.fullmatch, reached)):
        stream.put(braced(body, token))
        return None
    name = [each for each in head if each.text.startswith("\\")]
    rounds = _with_variable(macros, token, name, _listed(listed, token), body)
    return [token._replace(text=r"\begingroup"), *rounds, token._replace(text=r"\endgroup")]


_COMMANDS: dict[str, Command] = {
    r"\else": _end_branch,
    r"\fi": _end_branch,
    r"\expandafter": _expand_after,
    r"\csname": lambda macros, token, stream: [named(macros, stream.until([r"\endcsname"], token), token)],
    r"\csuse": lambda macros, token, stream: [named(macros, stream.argument(token), token)],
    r"\begin": _own_environment,
    r"\end": _own_environment,
    r"\ensuremath": _ensure_math,
    r"\@ifstar": _if_star,
    r"\@ifnextchar": _if_next,
    r"\@ifpackageloaded": _choice(1, lambda macros, name: written(name).strip() in macros.packages),
    r"\@ifundefined": _choice(1, lambda macros, name: False if _is_defined(macros, name) else None),
    r"\ifdef": _choice(1, _is_defined),
    r"\ifcsdef": _choice(1, _is_defined),
    r"\ifstrempty": _choice(1, lambda macros, text: not text),
    r"\ifblank": _choice(1, lambda macros, text: not written(text).strip()),
    r"\ifstrequal": _choice(2, lambda macros, one, other: written(one) == written(other)),
    r"\ifnumequal": _choice(2, _equal),
    r"\iftoggle": _choice(1, _is_set),
    r"\ifbool": _choice(1, _is_set),
    r"\ifthenelse": _choice(1, _holds),
    r"\forcsvlist": _for_list,
    r"\docsvlist": _for_list,
    r"\@for": _for,
    r"\@tfor": _for,
    r"\foreach": _for_each,
}
