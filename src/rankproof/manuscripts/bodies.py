"""Take a display from the text, up to its end, and expand it if it is marked."""

import re
from functools import partial

from .definitions import define
from .displays import Display, formula_of
from .macros import Macros, TexGroup
from .tokens import Stream, Token, Unread, tokens_of, written

ENVIRONMENTS = (
    "equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "dmath",
)  # fmt: skip
FOREIGN = ("IEEEeqnarray", "empheq", "numcases", "xalignat", "xxalignat")  # displays that are not read
_END = re.compile(rf"\\end\{{({'|'.join(ENVIRONMENTS)})\*?\}}|(?<!\\)\\\]|\$\$")


def take_display(
    start: Token, closer: str, marks: list[Token], stream: Stream, macros: Macros
) -> Display | None:
    """`closer` is an environment's name or a closing sign. A mark may also stand inside the display."""
    body: list[Token] = []
    depth, branches = len(macros.groups), macros.branches
    try:
        _collect(body, start, closer, stream, macros)
        depth, macros.branches = len(macros.groups), []
        if not (marks := marks + [token for token in body if token.is_mark]):
            return None
        if (kind := closer.removesuffix("*")) in FOREIGN:
            raise Unread(f"{start.place}: the environment {kind} is not read. Use align")
        macros.groups.append(TexGroup(""))
        expanded = partial(macros.expanded, obey=partial(define, macros))
        hypotheses = [expanded(tokens_of(mark.text[1:], mark.place)) for mark in marks]
        body = expanded([token for token in body if not token.is_mark])
        return Display(_label(body), start.place, *formula_of(start.place, kind, body, hypotheses))
    except (Unread, RecursionError) as error:
        marked = marks or any(token.is_mark for token in body)
        return Display(_label(body), start.place, problem=cause(error, start)) if marked else None
    finally:
        macros.close_to(depth)
        macros.branches = branches


def cause(error: Exception, token: Token) -> str:
    deep = isinstance(error, RecursionError)
    return f"{token.place}: its macros or braces are nested too deeply" if deep else str(error)


def second_dollar(stream: Stream) -> bool:
    after = stream.next()
    stream.put([after] if after and after.text != "$" else [])
    return bool(after and after.text == "$")


def _label(body: list[Token]) -> str:
    found = re.search(r"\\label\s*(?:\[\w*\])?\{([^{}]*)\}", written(body))
    return found[1] if found else ""


def _collect(body: list[Token], start: Token, closer: str, stream: Stream, macros: Macros) -> None:
    def ends_a_display(name: str) -> bool:
        return name in macros.defined and bool(_END.search(written(macros.defined[name].body)))

    while (token := stream.next()) and token.text != r"\[":
        tokens, name = [token], ""
        if token.text in (r"\begin", r"\end"):
            inside = stream.argument(token)
            tokens += [token._replace(text="{"), *inside, token._replace(text="}")]
            name = written(inside).strip()
        if token.text == closer or (token.text, name) == (r"\end", closer):
            return
        if (token.text, closer) == ("$", "$$") and second_dollar(stream):
            return
        if name.removesuffix("*") in (*ENVIRONMENTS, "document"):
            stream.put(tokens)
            break
        if ends_a_display(token.text + name) and token.text != r"\begin":  # also the author's own environment
            macros.expand(token._replace(text=token.text + name), stream)
            macros.close(name)
        else:
            body += tokens
    stream.put([token] if token and token.text == r"\[" else [])
    while body and (body[-1].is_mark or body[-1].text.isspace()):  # these marks are the next display's
        stream.put([body.pop()])
    raise Unread(f"{start.place}: this display is never closed")
