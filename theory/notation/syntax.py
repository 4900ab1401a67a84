"""From tokens to a tree of what is written. What it means is decided by the reader."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from lark import Lark, Token, UnexpectedInput
from lark.lexer import Lexer

from ..terms import Unreadable
from .phrases import GIVEN, SPACE, plain
from .tokens import MAX_NESTING, MEAN, OPENING, RELATIONS, TIMES, Tokens, is_command, is_letter, letter_of

_GRAMMAR = r"""
list: chain ("," chain)*
?chain: sum (RELATION sum)*
?sum: product | SIGN? product (SIGN SIGN? product)+ | SIGN product
product: factor (TIMES? factor)*
factor: atom (SCRIPT "{" list "}" | MARK)*
?atom: NUMBER -> number
     | NAME -> name
     | WORD -> word
     | OPEN list CLOSE -> fence
     | "{" list "}" -> braces
     | PAIR "{" list "}" "{" list "}" -> pair
     | _ROOT "{" list "}" "{" list "}" -> root
     | _BEGIN line (_BREAK line)* _END -> matrix
line: sum ("&" sum)*
%declare RELATION SIGN TIMES SCRIPT MARK NUMBER NAME WORD OPEN CLOSE PAIR _ROOT _BEGIN _BREAK _END
"""
SET_SIGNS = (r"\cup", r"\cap", r"\setminus")
_KINDS = {
    "RELATION": (*RELATIONS, r"\in", r"\notin", r"\subseteq", r"\downarrow", GIVEN),
    "SIGN": ("+", "-"),
    "TIMES": (*TIMES, *SET_SIGNS),
    "SCRIPT": ("^", "_"),
    "MARK": ("'", "!"),
    "PAIR": (r"\frac", r"\binom", r"\range", SPACE),
    "_ROOT": (r"\sqrt",),
    "_BEGIN": (r"\begin",),
    "_END": (r"\end",),
    "_BREAK": ("\\\\",),
    "LBRACE": ("{",),
    "RBRACE": ("}",),
    "COMMA": (",",),
    "AMPERSAND": ("&",),
    "WORD": (":", r"\star", MEAN),
    "OPEN": tuple(OPENING),
    "CLOSE": tuple(OPENING.values()),
}
_KIND = {text: kind for kind, texts in reversed(_KINDS.items()) for text in texts}
_OPERATORS = ("RELATION", "SIGN", "TIMES", "SCRIPT", "COMMA", "AMPERSAND", "_BREAK")


@dataclass(frozen=True)
class Node:
    """`kind` is a rule of the grammar, or "sign", "script" and so on for a token, whose `text` it keeps."""

    kind: str
    text: str = ""
    parts: tuple["Node", ...] = ()

    def walk(self) -> Iterator["Node"]:
        yield self
        for part in self.parts:
            yield from part.walk()


def _paired(found: Tokens) -> Tokens:
    """Decide which bars open and which close. Of the pairings that fit, the least nested one is taken."""
    pending: list[tuple[int, tuple[str, ...], tuple[str, ...]]] = [(0, (), ())]
    for _ in range(20 * len(found) + 1000):
        if not pending:
            break
        at, open_, done = pending.pop()
        if len(open_) > MAX_NESTING:
            raise Unreadable(f"it is nested more than {MAX_NESTING} levels deep")
        if at == len(found):
            if not open_:
                return list(done)
            continue
        token = found[at]
        after_operand = bool(done) and done[-1] not in OPENING and _KIND.get(done[-1]) not in _OPERATORS
        if token in ("|", r"\|"):
            bars = [(1, "vert")] + [(2, "Vert")] * (found[at : at + 2] == ["|", "|"])
            bars = bars if token == "|" else [(1, "Vert")]
            choices = [(width, rf"\l{bar}") for width, bar in bars]
            choices += [(width, rf"\r{bar}") for width, bar in bars if after_operand]
        else:
            choices = [(1, token)]
        for width, choice in choices:
            if choice in OPENING:
                pending.append((at + width, (*open_, OPENING[choice]), (*done, choice)))
            elif choice not in OPENING.values():
                if after_operand or _KIND.get(choice) not in ("SCRIPT", "TIMES") or not open_:
                    pending.append((at + width, open_, (*done, choice)))
            elif open_[-1:] == (choice,):
                pending.append((at + width, open_[:-1], (*done, choice)))
    raise Unreadable("its brackets or bars do not pair up")


def _classified(token: str) -> Token:
    if token in _KIND:
        return Token(_KIND[token], token)
    if re.fullmatch(r"0[0-9]{2}", token):
        raise Unreadable(f"{token} is no number by itself. Write thousands without a comma")
    if re.fullmatch(r"[0-9]{1,30}(\.[0-9]{1,30})?|\.[0-9]{1,30}", token):
        return Token("NUMBER", token)
    if token.startswith(r"\operatorname{"):
        return Token("WORD", token)
    is_blackboard = token.startswith(r"\mathbb")
    if (is_letter(letter_of(token)) and not is_blackboard) or re.fullmatch(r"\\mathb[bf]\{[01I]\}", token):
        return Token("NAME", token)
    if token.startswith("\\") and is_command(token):
        return Token("WORD", token)
    hint = ": write the sum or the product with its limits" if token == r"\dots" else ""
    raise Unreadable(f"{token[:40]} is not in the language{hint}")


class _Given(Lexer):
    def __init__(self, configuration: Any) -> None:
        pass

    def lex(self, found: Any) -> Iterator[Token]:  # type: ignore[override]
        return map(_classified, found)


def _node(tree: Any) -> Node:
    if isinstance(tree, Token):
        return Node(tree.type.lower(), str(tree))
    parts = [_node(child) for child in tree.children]
    if tree.data in ("number", "name", "word"):
        return parts[0]
    if tree.data in ("fence", "pair"):
        return Node(str(tree.data), parts[0].text, tuple(part for part in parts if part.kind == "list"))
    return Node(str(tree.data), "", tuple(parts))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="list", parser="lalr", lexer=_Given)


def parse(found: Tokens) -> Node:
    """The tree of a list of tokens. Its root is a list, whose parts commas separate."""
    return _parsed(tuple(found))


@lru_cache(maxsize=1024)
def _parsed(written: tuple[str, ...]) -> Node:
    found = plain(list(written))
    for token in found:
        if token not in ("|", r"\|"):
            _classified(token)
    try:
        tree = _parser().parse(_paired(found))
    except UnexpectedInput as error:
        token = getattr(error, "token", "")
        where = f"“{token}” cannot stand where it does" if token else "it ends where a term is due"
        raise Unreadable(where) from None
    return _node(tree)


def term_node(line: Tokens) -> Node:
    tree = parse(line)
    if len(tree.parts) != 1:
        raise Unreadable(f"“{spelled(tree)}” must be one term")
    return tree.parts[0]


Scripts = list[tuple[str, Node | None]]


def scripts_of(factor: Node) -> Scripts:
    """What follows a factor's atom: "^" and "_" with their contents, and "'" and "!"."""
    if not (parts := factor.parts[1:]):
        return []
    scripts = [
        (part.text, parts[at + 1] if part.kind == "script" else None)
        for at, part in enumerate(parts)
        if part.kind != "list"
    ]
    for mark, which in (("^", "superscripts"), ("_", "subscripts")):
        if [each for each, _ in scripts].count(mark) > 1:
            raise Unreadable(f"{spelled(factor.parts[0])[:40]} has two {which}. Use brackets")
    return scripts


def subscript_of(factor: Node) -> Node | None:
    return dict(scripts_of(factor)).get("_")


def without_subscript(scripts: Scripts) -> Scripts:
    return [script for script in scripts if script[0] != "_"]


def spelled(node: Node) -> str:
    if node.kind == "factor":
        scripts = (mark + (f"{{{spelled(inside)}}}" if inside else "") for mark, inside in scripts_of(node))
        return spelled(node.parts[0]) + "".join(scripts)
    inside = [spelled(part) for part in node.parts]
    if node.text == r"\range":
        return rf"\{{{inside[0]}, \dots, {inside[1]}\}}"
    if node.kind == "pair":
        return node.text + "".join(f"{{{part}}}" for part in inside)
    if node.kind == "fence":
        return f"{node.text}{inside[0]}{OPENING[node.text]}"
    spaced = [text + " " if text[-1].isalpha() and "\\" in text else text for text in inside]
    return node.text + ("," if node.kind == "list" else "").join(spaced).strip()


def letters_in(node: Node) -> list[str]:
    return [part.text for part in node.walk() if part.kind == "name"]


def only_factor(node: Node) -> Node | None:
    while node.kind in ("list", "product", "sum") and len(node.parts) == 1:
        node = node.parts[0]
    return node if node.kind == "factor" else None


def lone_letter(node: Node) -> str | None:
    """The letter that a node is, if it is no more."""
    factor = only_factor(node)
    return (
        factor.parts[0].text if factor and len(factor.parts) == 1 and factor.parts[0].kind == "name" else None
    )


def atom_ahead(parts: list[Node]) -> Node:
    """The atom of the next factor. It is of no kind if a sign or nothing follows."""
    return parts[0].parts[0] if parts and parts[0].kind == "factor" else Node("")
