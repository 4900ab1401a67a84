"""From LaTeX to a tree of what is written. What it means is decided in `reading`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

from lark import Lark, Token, UnexpectedInput
from lark.lexer import Lexer

from .terms import Unreadable

MAX_CHARACTERS = 4000
MAX_NESTING = 30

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
_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho "
    "varrho sigma tau upsilon phi varphi chi psi omega ell "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_LETTERS = {"\\" + name for name in _GREEK.split()}
_WORDS = "det log exp max min sin cos sinh cosh tanh sum prod int nabla partial top dagger infty"
_SPELLINGS = {
    r"\le": r"\leq \leqslant \leqq <= ≤",
    r"\ge": r"\geq \geqslant \geqq >= ≥",
    r"\ne": r"\neq ≠",
    r"\preceq": r"\preccurlyeq ⪯",
    r"\succeq": r"\succcurlyeq ⪰",
    "=": r"\coloneqq \triangleq \equiv := =: \eqqcolon",
    "<": r"\lt",
    ">": r"\gt",
    "-": "−",
    "*": r"\ast \star ∗",
    "'": r"\prime",
    ":": r"\colon",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "|": r"\vert",
    r"\|": r"\Vert \parallel ‖",
    r"\top": r"\intercal ⊤",
    r"\dagger": r"\dag †",
    r"\frac": r"\tfrac \dfrac \nicefrac \cfrac \sfrac",
    r"\binom": r"\tbinom \dbinom",
    r"\odot": r"\circ ⊙",
    r"\otimes": "⊗",
    r"\cdot": "·",
    r"\times": "×",
    r"\log": r"\ln",
    r"\in": "∈",
    r"\dots": r"\ldots \cdots \dotsc \dotsb ...",
    r"\implies": r"\Rightarrow \Longrightarrow",
    r"\to": r"\rightarrow",
    r"\bar": r"\overline",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\mathbf": r"\boldsymbol \bm \pmb \textbf \mathbfit",
    r"\mathbb": r"\mathbbm \mathds \Bbb",
    r"\operatorname": r"\operatorname* \mathrm \text \textrm \textup \textnormal \mathsf \textsf"
    r" \mathop \mbox",
}
_CANONICAL = {other: usual for usual, others in _SPELLINGS.items() for other in others.split()}
_IGNORED = re.compile(
    r"\\(?:[,;:! >\n]|q?quad|(?:display|text|script)style|(?:no)?limits|nonumber|notag|mathit|[bB]igg?[lrm]?"
    r"|(?:neg)?thinspace|enspace|middle|allowbreak)|~"
)
_TOKEN = re.compile(
    r"\\(?:label|tag\*?|[hv]space\*?|[hv]?phantom)\s*\{[^{}]*\}|%[^\n]*|\s+|\\(?:left|right)\s*\."
    r"|(\\operatorname\*|\\(?:begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.|<=|>=|:=|=:|\.\.\.|.)",
    re.DOTALL,
)
_FIRST_NUMBERS = re.compile(r"(\\(?:sum|prod|max|min) _ \{) (\S+) \\in \[ ([^,\]]+) \] \}")  # i ∈ [n]
_ACCENTS = (r"\bar", r"\hat", r"\tilde", r"\dot", r"\check", r"\vec", r"\mathcal", r"\mathbb", r"\mathbf")
_ARGUMENTS = dict.fromkeys((*_ACCENTS, "^", "_", r"\operatorname", r"\sqrt"), 1) | {r"\frac": 2, r"\binom": 2}
RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\preceq", r"\succeq", r"\prec", r"\succ")
OPENING = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle", r"\begin": r"\end"}
OPENING |= {r"\lVert": r"\rVert", r"\lvert": r"\rvert"}
_KINDS = {
    "RELATION": RELATIONS,
    "SIGN": ("+", "-"),
    "TIMES": (r"\cdot", r"\times", "*", "/", r"\otimes", r"\odot"),
    "SCRIPT": ("^", "_"),
    "MARK": ("'", "!"),
    "PAIR": (r"\frac", r"\binom"),
    "_ROOT": (r"\sqrt",),
    "_BEGIN": (r"\begin",),
    "_END": (r"\end",),
    "_BREAK": ("\\\\",),
    "LBRACE": ("{",),
    "RBRACE": ("}",),
    "COMMA": (",",),
    "AMPERSAND": ("&",),
    "WORD": (":", r"\star", *("\\" + word for word in _WORDS.split())),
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


def tokens(text: str) -> list[str]:
    """One spelling for each thing, with every argument in braces and every name as one token."""
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"it has {len(text)} characters, and the limit is {MAX_CHARACTERS}")
    found = [_CANONICAL.get(token, token) for token in _TOKEN.findall(text) if token]
    found = _unsized([token for token in found if not _IGNORED.fullmatch(token)])
    stream, result = found[::-1], []
    while stream:
        result += _unit(stream, 0)
    return _FIRST_NUMBERS.sub(r"\1 1 \\le \2 \\le \3 }", " ".join(_joined_numbers(result))).split()


def _unsized(found: list[str]) -> list[str]:
    """Drop \\left and \\right, keeping what they say about a bar, and name the brackets of matrices."""
    result: list[str] = []
    bars = {"|": "vert", r"\|": "Vert", "<": "angle", ">": "angle"}
    for before, token in zip(["", *found], found, strict=False):
        if before in (r"\left", r"\right") and token in bars:
            result.append("\\" + before[1] + bars[token])
        elif environment := re.fullmatch(r"(\\begin|\\end)\s*\{(.*)\}", token, re.DOTALL):
            command, name = environment.groups()
            if not re.fullmatch(r"[pbv]?(small)?matrix|array", name):
                raise Unreadable(f"the environment {name} is not in the language")
            opens = command == r"\begin"
            result = result[:-1] if not opens and result[-1:] == ["\\\\"] else result
            result += [r"\det"] * (opens and name[0] == "v") + [command]
            result += [r"\columns"] * (opens and name == "array")
        elif token not in (r"\left", r"\right"):
            result.append(token)
    return result


def _unit(stream: list[str], depth: int) -> list[str]:
    """Take a token with its arguments, or a group, from the end of `stream`."""
    if depth > MAX_NESTING:
        raise Unreadable(f"it is nested more than {MAX_NESTING} levels deep")
    if not stream:
        raise Unreadable("it ends where an argument or a closing brace is due")

    def until(closing: str) -> list[str]:
        inside: list[str] = []
        while stream[-1:] != [closing]:
            inside += _unit(stream, depth + 1)
        stream.pop()
        return inside

    def argument() -> list[str]:
        inside = _unit(stream, depth + 1)
        return inside[1:-1] if inside[:1] == ["{"] else inside

    token = stream.pop()
    if token == "{":
        inside = until("}")
        return ["{", *inside, "}"] if inside else []
    if token == r"\columns":
        return argument()[:0]
    arguments = []
    if token == r"\sqrt":
        arguments.append(until("]") if stream[-1:] == ["["] and stream.pop() else ["2"])
    arguments += [argument() for _ in range(_ARGUMENTS.get(token, 0))]
    if token == r"\operatorname":
        return _upright(arguments[0])
    if token in _ACCENTS:
        if len(arguments[0]) != 1:
            if token == r"\mathbf" and arguments[0]:
                return ["{", *arguments[0], "}"]
            raise Unreadable(f"{token} must stand on one letter")
        return [f"{token}{{{arguments[0][0]}}}"]
    if token in ("^", "_") and arguments[0] in (["+"], ["*"], ["'"], [r"\cdot"]):
        mark = {"+": r"\dagger", "*": r"\star", r"\cdot": ":"}.get(arguments[0][0])
        return [token, "{", mark, "}"] if mark else ["'"]
    return [token, *(part for inside in arguments for part in ("{", *inside, "}"))]


def _upright(inside: list[str]) -> list[str]:
    word = "".join(token for token in inside if token not in "{}")
    if len(inside) <= 1 or not re.fullmatch(r"[A-Za-z][A-Za-z0-9,.-]+", word):
        return inside
    return ["\\" + word if word in _WORDS.split() else rf"\operatorname{{{word}}}"]


def _joined_numbers(found: list[str]) -> list[str]:
    result: list[str] = []
    for token, after in zip(found, [*found[1:], ""], strict=False):
        numeric = token in set("0123456789") or (token == "." and after.isdigit())
        if numeric and result and re.fullmatch(r"[0-9.]+", result[-1]) and result[-1] + token != "..":
            result[-1] += token
        else:
            result.append(token)
    return result


def _paired(found: list[str]) -> list[str]:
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
    if re.fullmatch(r"[0-9]{1,30}(\.[0-9]{1,30})?|\.[0-9]{1,30}", token):
        return Token("NUMBER", token)
    if token.startswith(r"\operatorname{") or token in (r"\mathbb{E}", r"\mathbf{E}"):
        return Token("WORD", token)
    if is_letter(letter := letter_of(token)) or (letter in ("0", "1") and token != letter):
        return Token("NAME", token)
    hint = ": write the sum or the product with its limits" if token == r"\dots" else ""
    raise Unreadable(f"{token[:40]} is not in the language{hint}")


def letter_of(name: str) -> str:
    """A name without its accents and scripts."""
    return re.split(r"[_^'}]", re.sub(r"^(\\[a-z]+\{)+", "", name))[0]


def is_letter(token: str) -> bool:
    return token in _LETTERS or (len(token) == 1 and token.isascii() and token.isalpha())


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


def parse(found: list[str]) -> Node:
    """The tree of a list of tokens. Its root is a list, whose parts commas separate."""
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


def joined(found: list[str]) -> str:
    """Tokens as LaTeX."""
    return re.sub(r" ?([_^{]) ?| (?=[}),\]'])|(?<=[(\[]) ", r"\1", " ".join(found))
