"""Expand a formula so that a macro which cannot be used spoils only its own place."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from .definitions import define
from .expansion import as_formula, expand, expanded
from .macros import Macro, Macros, Runaway, Shorthand
from .tokens import Stream, Token, Unread, spelled


@dataclass
class Expanded:
    tokens: list[Token] = field(default_factory=list)
    origins: list[int] = field(default_factory=list)  # of each token, where in the text its macro starts
    failures: dict[int, str] = field(default_factory=dict)  # by the position of the token


def cause(error: Exception, token: Token) -> str:
    deep = isinstance(error, RecursionError)
    return f"{token.place}: its macros or braces are nested too deeply" if deep else str(error)


def expand_formula(macros: Macros, text: Sequence[Token]) -> Expanded:
    found, stream = Expanded(), Stream(text)
    origin, kept, pending = 0, 0, stream.pending
    with as_formula(macros):
        while pending and macros.work <= macros.budget:
            at = len(text) - len(pending)
            if at >= origin and pending[-1] is text[at]:
                origin, kept = at, len(found.tokens)
                macros.settle()
            token = pending.pop()
            try:
                if token.text[0] == "\\" and (expand(macros, token, stream) or define(macros, token, stream)):
                    continue
            except (Unread, RecursionError) as error:
                _give_up(macros, text[origin], error)
                del found.tokens[kept:], found.origins[kept:]
                found.failures[kept] = cause(error, text[origin])
                stream.wasted += len(text) - origin
                pending[:] = text[:origin:-1]
                token = text[origin]
            found.tokens.append(token)
            found.origins.append(origin)
            macros.work, stream.wasted = macros.work + stream.wasted // 10, 0
    macros.settle()
    return found


def _give_up(macros: Macros, call: Token, error: Exception) -> None:
    """A macro that has run away twice is not tried again."""
    macro = macros.defined.get(call.text)
    if macro and isinstance(error, Runaway | RecursionError):
        if call.text in macros.runaways:
            macros.set(call.text, Macro(macro.body, problem="it never ends"))
        macros.runaways.add(call.text)


def shorthands(macros: Macros, text: Sequence[Token]) -> tuple[Shorthand, ...]:
    """The macros in a formula. A star or an option that one is called with is a part of its name."""
    found: dict[str, object] = {}
    for at, token in enumerate(text):
        if macro := macros.defined.get(token.text):
            call = [token, *_variant(macro, text[at + 1 : at + 12])]
            name = "".join(each.text for each in call)
            if (key := ("shorthand", name)) not in macros.known:
                macros.known[key] = _shorthand(macros, name, call)
            found[name] = macros.known[key]
    return tuple(each for each in found.values() if isinstance(each, Shorthand))


def _variant(macro: Macro, after: Sequence[Token]) -> Sequence[Token]:
    kinds, texts = {each.kind for each in macro.parameters}, [token.text for token in after]
    if "o" in kinds and texts[:1] == ["["] and "]" in texts:
        return after[: texts.index("]") + 1]
    return after[:1] if texts[:1] == ["*"] and ("s" in kinds or r"\@ifstar" in macro.names) else ()


def _shorthand(macros: Macros, name: str, call: Sequence[Token]) -> Shorthand | None:
    """Its arguments are as many groups as it takes from those that it is offered."""
    offered = [call[0]._replace(text=text) for number in "1234" for text in ("{", "#" + number, "}")]
    try:
        texts = [token.text for token in expanded(macros, [*call, *offered])]
    except (Unread, RecursionError):
        return None
    finally:
        macros.settle()
    count = 4
    while count and texts[-3:] == ["{", f"#{count}", "}"]:
        count, texts = count - 1, texts[:-3]
    return Shorthand(name, count, spelled(texts).strip())
