"""The tokens of a statement's reader, grouped more leniently: nothing is refused for being unknown."""

import re
from collections.abc import Collection
from functools import lru_cache

from ..theory.notation.tokens import ACCENTS, MAX_NESTING, lexed
from ..theory.terms import Unreadable

Tokens = tuple[str, ...]
MEAN, CHANCE = r"\mathbb{E}", r"\mathbb{P}"
BOLD_E = r"\mathbf{E}"
SIGNS = ("=", ":=", "=:", "<", ">", r"\le", r"\ge", r"\ne", r"\preceq", r"\succeq", r"\prec", r"\succ")
OPENING = ("(", "[", "{", r"\{", r"\langle", r"\begin", r"\lfloor", r"\lceil")
CLOSING = (")", "]", "}", r"\}", r"\rangle", r"\end", r"\rfloor", r"\rceil")

_AFTER_A_TERM = (*SIGNS, *CLOSING, *"+-,^_/", r"\rVert", r"\in")
_OWN = {token: token for token in (r"\mid", r"\circ", r"\varepsilon", r"\mathscr")}
_OWN |= {r"\ln": r"\log", r"\Pr": r"\mathbb{P}", r"\textit": r"\operatorname", r"\sfrac": r"\frac"}
_IDLE = re.compile(r"\\(?:smash|qedhere|math(?:ord|bin|rel|open|close)|ensuremath)")
_ENVIRONMENT = re.compile(r"(\\begin|\\end)\s*\{(.*)\}", re.DOTALL)
_LONE_BAR = re.compile(r"(?<![\\|])\|(?!\|)")
_BARS = {"|": "vert", r"\|": "Vert", "<": "angle", ">": "angle"}
_ACCENTS = (*ACCENTS, r"\underline", r"\mathfrak", r"\mathscr")
_WORDS = {"E": MEAN, "Tr": r"\operatorname{tr}", "trace": r"\operatorname{tr}", "Trace": r"\operatorname{tr}"}
_WORDS |= {word: "\\" + word for word in ("max", "min", "sup", "inf", "log", "exp", "det")}
_SAME = {r"\mathbf{\nabla}": r"\nabla", r"\mathbb{V}": r"\operatorname{Var}"}
_SAME |= {r"\mathbf{I}": "I", r"\mathbf{0}": "0", r"\mathbb{1}": r"\mathbf{1}"}
_SAME |= {
    r"\vec{1}": r"\mathbf{1}",
    r"\vec{\mathbf{1}}": r"\mathbf{1}",
    r"\vec{0}": "0",
    r"\vec{\mathbf{0}}": "0",
}


@lru_cache(maxsize=1 << 14)
def tokens(text: str) -> Tokens:
    has_doubles = "||" in text and not _LONE_BAR.search(text)  # and not as in |a||b|
    found: list[str] = []
    opened: list[int] = []
    size = ""
    for token in lexed(text, _OWN, is_typed=not text.isascii()):
        if _IDLE.fullmatch(token):
            continue
        if environment := _ENVIRONMENT.fullmatch(token):
            found += environment[1], "".join(environment[2].split())
            continue
        if token in (r"\left", r"\right"):
            size = token[1]
            continue
        if size and token in _BARS:
            token = f"\\{size}{_BARS[token]}"
        elif token == "|" and found[-1:] == ["|"] and has_doubles:
            token = found.pop().replace("|", r"\|")
        size = ""
        if token == "{":
            opened.append(len(found))
            if len(opened) > MAX_NESTING:
                raise Unreadable(f"it is nested more than {MAX_NESTING} levels deep")
        if token == "}" and opened:
            _close(found, opened.pop())
        elif token == "{":
            found.append(token)
        else:
            _add(found, token)
    return tuple(found)


def _add(found: list[str], token: str) -> None:
    """An accent or a font joins its letter, and a decimal point its digits."""
    if token.isdigit() and found[-1:] == ["."] and "".join(found[-2:-1]).isdigit():
        token = found.pop(-2) + found.pop() + token
    while found and found[-1] in (*_ACCENTS, r"\operatorname") and token not in _ACCENTS:
        accent = found.pop()
        token = _WORDS.get(token, token) if accent == r"\operatorname" else f"{accent}{{{token}}}"
        token = _SAME.get(token, token)
    if found[-1:] == [r"\arg"] and token in (r"\min", r"\max", r"\inf", r"\sup"):
        found[-1] = rf"\operatorname{{arg{token[1:]}}}"
    else:
        found.append(token)


def _close(found: list[str], start: int) -> None:
    """End the group that starts at `start`. Braces that only hold a name or a word go."""
    before, inside = found[start - 1] if start else "", found[start + 1 :]
    word = "".join(token for token in inside if token not in "{}")
    if before == r"\operatorname" and len(inside) > 1 and re.fullmatch(r"[A-Za-z][\w,.'-]+", word):
        found[start - 1 :] = [_WORDS.get(word, rf"\operatorname{{{word}}}")]
    elif len(inside) == 1 and not inside[0].isdigit() and inside[0] not in (*OPENING, *CLOSING):
        del found[start:]
        _add(found, inside[0])
    elif before in _ACCENTS and (len(inside) == 1 or inside[1:2] in (["_"], ["^"])):
        del found[start:]
        _add(found, inside[0])
        found += inside[1:]
    elif before == r"\operatorname":
        found[start - 1 :] = inside
    elif inside or before in ("_", "^"):
        found.append("}")
    else:
        del found[start:]


def closing(found: Tokens, start: int) -> int:
    """The position of the bracket that closes the one at `start`."""
    depth = 0
    for at in range(start, len(found)):
        depth += (found[at] in OPENING) - (found[at] in CLOSING)
        if not depth:
            return at
    raise Unreadable("its brackets do not pair up")


def with_means(found: Tokens, symbols: Collection[str]) -> Tokens:
    """An E is a mean before a square bracket, and a bold one before any term, unless it is a symbol."""
    return tuple(
        MEAN if token in ("E", BOLD_E) and _is_mean(token, found[at + 1 :], token in symbols) else token
        for at, token in enumerate(found)
    )


def _is_mean(letter: str, rest: Tokens, is_symbol: bool) -> bool:
    if rest[:1] == ("_",):
        rest = rest[closing(rest, 1) + 1 :] if rest[1:2] == ("{",) else rest[2:]
    if rest[:1] == ("[",):
        is_entry = set(rest[1 : closing(rest, 0)]) <= set("ijklt0123456789,+-")
        return letter == BOLD_E or not (is_symbol or is_entry)
    if rest[:1] in ((r"\|",), ("|",)):  # it may close a norm
        rest = rest[1:]
    return letter == BOLD_E and not is_symbol and bool(rest) and rest[0] not in _AFTER_A_TERM


def outside(found: Tokens, wanted: tuple[str, ...]) -> list[int]:
    """The positions of some tokens, outside all brackets."""
    if set(wanted).isdisjoint(found):
        return []
    depth, positions = 0, []
    for at, token in enumerate(found):
        if not depth and token in wanted:
            positions.append(at)
        depth += (token in OPENING) - (token in CLOSING)
    return positions


def split(found: Tokens, separators: tuple[str, ...]) -> list[Tokens]:
    cuts = outside(found, separators)
    return [found[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(found)], strict=True)]


def joined(found: Tokens) -> str:
    """Tokens as LaTeX."""
    text = re.sub(r"\\(begin|end) (\S+)", r"\\\1{\2}", " ".join(found))
    return re.sub(r" ?([_^]) ?|(?<=[{(\[]) | (?=[}),\]'])", lambda each: each[1] or "", text)
