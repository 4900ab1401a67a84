"""A display's tokens as a tree, without what only changes its look."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from ..theory.notation.tokens import RELATIONS, tokens
from ..theory.terms import Unreadable
from .tokens import SourcePlace, Stream, Token, Unread, written

TEXTS = re.compile(r"\\(text(rm|it|up|normal|sf|tt|sc)?|[mh]box|emph)")
_WRAPPERS = ("split", "aligned", "alignedat", "gathered", "multlined")
_FONTS = {
    r"\bf": r"\mathbf",
    r"\rm": r"\mathrm",
    r"\cal": r"\mathcal",
    r"\sf": r"\mathsf",
    r"\it": r"\mathit",
}
_DROPPED = re.compile(
    r"\\(nonumber|notag|relax|[bB]igg?[lrm]?|middle|(display|text|(script)?script)style|(no)?limits|tiny"
    r"|(script|footnote|normal)size|small|[lL]arge|allowbreak|hfill|(math)?strut|qed|[,;:!> \n])|~|\n\n"
)
_DROPPED_WITH_ARGUMENT = re.compile(r"\\(label|tag|(short)?intertext|noalign|vspace|vphantom|footnote|color)")
_INDENTS = re.compile(r"\\(q?quad|hspace|h?phantom)")
_UNWRAPPED = re.compile(
    r"\\(boxed|smash|math[clr]lap|math(open|close|bin|rel|ord)|textcolor|(under|over)brace)"
)
_STACKED = (r"\overset", r"\underset", r"\stackrel")
DEFINES, IS_DEFINED = (r"\coloneqq", r"\triangleq", r"\coloneq"), (r"\eqqcolon",)


@dataclass(frozen=True)
class Item:
    """A token, a command with its arguments, a group or a matrix. `head` is its first token."""

    head: str
    text: str
    place: SourcePlace

    @property
    def is_relation(self) -> bool:
        return _is_relation(self.text)


Items = list[Item]


def latex(items: Sequence[Item]) -> str:
    return written(Token(item.text, item.place) for item in items).strip()


def items_of(found: Sequence[Token]) -> list[Item]:
    items: list[Item] = []
    for item in _items(Stream(found)):
        joined = {":=": DEFINES[0], "=:": IS_DEFINED[0], "<=": r"\le", ">=": r"\ge"}
        if sign := items and joined.get(items[-1].text + item.text):
            items[-1] = Item(sign, sign, item.place)
        else:
            items.append(item)
    return items


def _items(stream: Stream) -> Iterator[Item]:
    while stream.peek():
        yield from _item(stream.pending.pop(), stream)


def _item(token: Token, stream: Stream) -> list[Item]:
    text = token.text

    def one(source: str, head: str = text) -> list[Item]:
        return [Item(head, source, token.place)]

    def argument() -> list[Item]:
        if stream.peek().startswith("\\"):  # as in x^\mathsf{T}
            return _item(stream.pending.pop(), stream)
        return items_of(stream.argument(token))

    if _DROPPED.fullmatch(text):
        return []
    if (indents := _INDENTS.fullmatch(text)) or _DROPPED_WITH_ARGUMENT.fullmatch(text):
        if not text.endswith("quad"):
            stream.take("*")
            stream.optional(token)
            stream.argument(token)
        return one(r"\quad", r"\quad") if indents else []
    if text == "\\\\":
        stream.take("*")
        if stream.pending and stream.pending[-1].text == "[":
            inside = stream.optional(token) or []
            if not re.fullmatch(r"\s*-?[\d.]*\s*(pt|e[mx]|[mc]m|in|\\[a-z]+)\s*", written(inside)):
                stream.put([token._replace(text="["), *inside, token._replace(text="]")])
        return one(text + " ")
    if text == "{":
        return _group(token, stream)
    if text == "}":
        raise Unread(f"{token.place}: this }} closes nothing")
    if text == r"\begin":
        return _environment(token, stream)
    if text in _FONTS:
        rest, stream.pending = stream.pending[::-1], []
        return one(f"{_FONTS[text]}{{{latex(items_of(rest))}}}", _FONTS[text])
    if TEXTS.fullmatch(text):
        return one(rf"\text{{{written(stream.argument(token))}}}", r"\text")
    if _UNWRAPPED.fullmatch(text):
        stream.optional(token)
        content = [argument() for _ in range(1 + (text == r"\textcolor"))][-1]
        if text.endswith("brace") and stream.take("_" if "under" in text else "^"):
            argument()
        return content
    if text in _STACKED:
        return _stacked(token, latex(argument()), argument())
    if text == r"\substack":
        return [replace(each, text=",") if each.head == "\\\\" else each for each in argument()]
    if text in (r"\left", r"\right") and stream.peek() in ("<", ">", "."):
        angle = {"<": r"\langle", ">": r"\rangle"}.get(stream.word(token))
        return one(angle, angle) if angle else []
    text += "*" * (text == r"\operatorname" and stream.take("*"))
    text += f"[{written(root)}]" if text == r"\sqrt" and (root := stream.optional(token)) else ""
    return one(text + "".join(f"{{{latex(argument())}}}" for _ in range(_arity(token.text))))


def _group(token: Token, stream: Stream) -> list[Item]:
    """Braces are kept unless they hold one thing, a relation or a change of colour."""
    coloured = stream.peek() == r"\color"
    inside = items_of(stream.until(["}"], token))
    if len(inside) <= 1 or coloured or any(item.is_relation for item in inside):
        return inside
    return [Item("{", f"{{{latex(inside)}}}", token.place)]


def _environment(token: Token, stream: Stream) -> list[Item]:
    name, inside, depth = stream.word(token), [], 1
    while each := stream.next():
        if not (depth := depth + (each.text == r"\begin") - (each.text == r"\end")):
            break
        inside.append(each)
    if not each or stream.word(each) != name:
        raise Unread(rf"{token.place}: no \end{{{name}}} ends this environment")
    inner = Stream(inside)
    if name in _WRAPPERS:
        if [each.text for each in inside[:3:2]] == ["[", "]"] and inside[1].text in "tbc":
            inner.optional(token)
        if name == "alignedat":
            inner.argument(token)
        return items_of(inner.pending[::-1])
    columns = f"{{{inner.word(token)}}}" if name == "array" else ""
    items = items_of(inner.pending[::-1])
    if name == "array" and any(item.is_relation for item in items):
        return [item for item in items if item.text != "&" or "rcl" not in columns]
    return [Item(r"\begin", rf"\begin{{{name}}}{columns} {latex(items)} \end{{{name}}}", token.place)]


def _stacked(token: Token, note: str, base: list[Item]) -> list[Item]:
    """A note on a relation is its reason, unless it makes another relation of it."""
    word = re.sub(r"\\(?:text|math)[a-z]*|[{}\s.]", "", note)
    if len(base) != 1 or not (base[0].is_relation or base[0].text == r"\sim"):
        raise Unread(f"{token.place}: {token.text} is read only on a relation")
    if word in ("d", "D", "law", "!", "p", "P", "whp"):
        raise Unread(f"{token.place}: the relation {base[0].text} with “{word}” on it is not in the language")
    defines = base[0].text == "=" and word.lower() in ("def", r"\triangle", r"\delta")
    return [Item(DEFINES[0], DEFINES[0], token.place)] if defines else base


@cache
def _arity(command: str) -> int:
    """How many arguments the language gives a command."""
    for count in range(3):
        try:
            tokens(command + "{x}" * count)
            return count
        except Unreadable:
            pass
    return 0


@cache
def _is_relation(text: str) -> bool:
    return "{" not in text and (text in DEFINES or any(token in RELATIONS for token in tokens(text[:30])))
