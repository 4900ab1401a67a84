"""From LaTeX to tokens: one spelling for each thing, every argument in braces, and every name one token."""

import re
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import pairwise

from ..operators import Law
from ..terms import Unreadable
from ..terms.terms import OPERATORS
from .typed import as_latex, two_readings

Tokens = list[str]
MAX_CHARACTERS = 4000
MAX_NESTING = 30

RELATIONS = ("=", ":=", "=:", "<", ">", r"\le", r"\ge", r"\ne", r"\preceq", r"\succeq", r"\prec", r"\succ")
TIMES = (r"\cdot", r"\times", "*", "/", r"\otimes", r"\odot")
FOR_ALL = (
    r"\forall",
    *(rf"\operatorname{{{word}}}" for word in ("for", "forall", "forevery", "foreach", "where")),
)
SEPARATORS = (",", ";", r"\operatorname{and}", r"\land", r"\wedge")
OPENING = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", r"\langle": r"\rangle", r"\begin": r"\end"}
OPENING |= {r"\lVert": r"\rVert", r"\lvert": r"\rvert"}
MEAN = r"\mathbb{E}"
_THIN, _WIDE = " ", "  "
_SPACES = dict.fromkeys((r"\,", r"\:"), _THIN) | dict.fromkeys((r"\;", "\\ ", "~", r"\enspace"), _WIDE)

_GREEK = (
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho "
    "varrho sigma tau upsilon phi varphi chi psi omega ell "
    "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
)
_LETTERS = {"\\" + name for name in _GREEK.split()}
_COMMANDS = "sum prod sup inf int nabla partial top dagger infty exists emptyset at"
_SPELLINGS = {
    r"\le": r"\leq \leqslant \leqq <=",
    r"\ge": r"\geq \geqslant \geqq >=",
    r"\ne": r"\neq",
    r"\preceq": r"\preccurlyeq",
    r"\succeq": r"\succcurlyeq",
    "=": r"\equiv",
    ":=": r"\coloneqq \triangleq \doteq",
    "=:": r"\eqqcolon",
    "<": r"\lt",
    ">": r"\gt",
    "*": r"\ast \star",
    "'": r"\prime",
    ":": r"\colon",
    "[": r"\lbrack",
    "]": r"\rbrack",
    r"\{": r"\lbrace",
    r"\}": r"\rbrace",
    "|": r"\vert \mid",
    r"\|": r"\Vert \parallel",
    r"\top": r"\intercal",
    r"\dagger": r"\dag",
    r"\frac": r"\tfrac \dfrac \nicefrac \cfrac \sfrac",
    r"\binom": r"\tbinom \dbinom",
    r"\odot": r"\circ",
    r"\dots": r"\ldots \cdots \dotsc \dotsb ...",
    r"\implies": r"\Rightarrow \Longrightarrow",
    r"\to": r"\rightarrow",
    r"\subseteq": r"\subset",
    r"\setminus": r"\backslash \smallsetminus",
    r"\emptyset": r"\varnothing",
    r"\quad": r"\qquad",
    r"\bar": r"\overline",
    r"\hat": r"\widehat",
    r"\tilde": r"\widetilde",
    r"\mathbf": r"\boldsymbol \bm \pmb \textbf \mathbfit",
    r"\mathbb": r"\mathbbm \mathds \Bbb",
    r"\mathcal": r"\mathscr",
    r"\operatorname": r"\operatorname* \mathrm \text \textrm \textup \textnormal \mathsf \textsf"
    r" \mathop \mbox",
}
_CANONICAL = {other: usual for usual, others in _SPELLINGS.items() for other in others.split()}
_IGNORED = re.compile(
    r"\\(?:[,;:! >\n]|(?:display|text|script)style|(?:no)?limits|nonumber|notag|mathit|[bB]igg?[lrm]?"
    r"|(?:neg)?thinspace|enspace|middle|allowbreak)|~"
)
_TOKEN = re.compile(
    r"\\(?:label|tag\*?|[hv]space\*?|[hv]?phantom)\s*\{[^{}]*\}|%[^\n]*|\s+|\\(?:left|right)\s*\."
    r"|(\\operatorname\*|\\(?:begin|end)\s*\{[^{}]*\}|\\[A-Za-z]+|\\.|<=|>=|:=|=:|\.\.\.|.)",
    re.DOTALL,
)
ACCENTS = (
    r"\bar",
    r"\hat",
    r"\tilde",
    r"\dot",
    r"\ddot",
    r"\check",
    r"\vec",
    r"\mathcal",
    r"\mathbb",
    r"\mathbf",
)
_ARGUMENTS = dict.fromkeys((*ACCENTS, "^", "_", r"\operatorname", r"\sqrt"), 1) | {r"\frac": 2, r"\binom": 2}
_BETWEEN = (
    *RELATIONS,
    *TIMES,
    *FOR_ALL,
    *SEPARATORS,
    "+",
    "-",
    ".",
    ":",
    r"\to",
    r"\in",
    r"\notin",
    r"\subseteq",
    r"\sim",
    r"\implies",
)


def lexed(text: str, own: Mapping[str, str] = {}, *, is_typed: bool = True) -> Tokens:
    """Commands and characters in their usual spellings, or in a reader's `own`, without what only spaces.

    Text that `is_typed` may have Unicode signs, and words for functions.
    """
    if len(text) > MAX_CHARACTERS:
        raise Unreadable(f"it has {len(text)} characters, and the limit is {MAX_CHARACTERS}")
    written = filter(None, _TOKEN.findall(as_latex(text) if is_typed else text))
    found = (own.get(token) or _CANONICAL.get(token, token) for token in written)
    return [token for token in found if not _IGNORED.fullmatch(token)]


def tokens(text: str) -> Tokens:
    if any(space in text for space in (*_SPACES, "quad")):
        _refuse_spaced_rows(lexed(text, _SPACES))
    stream, result = _unsized(lexed(text))[::-1], []
    while stream:
        result += _unit(stream, 0)
    return _evaluation_bars(_without_gaps(_joined_numbers(result)))


@cache
def is_command(token: str) -> bool:
    """Whether it is the backslashed name of an operator."""
    functions = (each for each in OPERATORS.values() if not issubclass(each, Law))
    return token[1:] in _COMMANDS.split() or any(
        {token, token[1:].lower()} & set(each.spellings) for each in functions
    )


@lru_cache(maxsize=1 << 12)
def letter_of(name: str) -> str:
    """A name without its accents and scripts."""
    return re.split(r"[_^'}]", re.sub(r"^(\\[a-z]+\{)+", "", name))[0]


def is_letter(token: str) -> bool:
    return token in _LETTERS or (len(token) == 1 and token.isascii() and token.isalpha())


def is_name(token: str) -> bool:
    return not token.startswith(r"\operatorname") and is_letter(letter_of(token))


def depths(line: Tokens) -> Iterator[int]:
    """How deep in brackets each token stands. A bracket itself is outside."""
    depth = 0
    for token in line:
        depth -= token in OPENING.values()
        yield depth
        depth += token in OPENING


def split(line: Tokens, separators: tuple[str, ...]) -> list[Tokens]:
    if set(separators).isdisjoint(line):
        return [list(line)]
    parts: list[Tokens] = [[]]
    for token, depth in zip(line, depths(line), strict=True):
        if depth == 0 and token in separators:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def closing(line: Tokens, start: int) -> int:
    """The position of the bracket that closes the one at `start`, or else the end."""
    return next((start + k for k, depth in enumerate(depths(line[start:])) if k and depth <= 0), len(line))


def joined(found: Tokens) -> str:
    """Tokens as LaTeX."""
    text = re.sub(r" ?([_^{]) ?| (?=[}),\]'])|(?<=[(\[]) ", r"\1", " ".join(found)).replace(
        r"_{\dagger}", "_+"
    )
    text = re.sub(
        r"\(\\prod_\{(\w) = ([^{}]+) \\downarrow 1\} (\w)_\{\1\}\)", r"(\3_{\2} \\cdots \3_{1})", text
    )
    text = re.sub(r"\((\([^()]*\\cdots[^()]*\))\)", r"\1", text)
    text = re.sub(r"\\sqrt\{((?:[^{}]|\{[^{}]*\})*)\} ?(?=\{)", r"\\sqrt[\1]", text).replace(
        r"\sqrt[2]", r"\sqrt"
    )
    text = re.sub(r"\\cases \\begin(.*?)\\end", r"\\begin{cases}\1\\end{cases}", text)
    return re.sub(r"\\range\{(.*?)\}\{(.*?)\}", r"\\{\1, \\dots, \2\\}", text)


def _unsized(found: Tokens) -> Tokens:
    """Drop \\left and \\right, keeping what they say about a bar, and name the brackets of matrices."""
    result: Tokens = []
    bars = {"|": "vert", r"\|": "Vert", "<": "angle", ">": "angle"}
    for before, token in zip(["", *found], found, strict=False):
        if before in (r"\left", r"\right") and token in bars:
            result.append("\\" + before[1] + bars[token])
        elif environment := re.fullmatch(r"(\\begin|\\end)\s*\{(.*)\}", token, re.DOTALL):
            command, name = environment.groups()
            if command == r"\end" and result[-1:] == ["\\\\"]:
                result.pop()
            result += _environment(command, name)
        elif token not in (r"\left", r"\right"):
            result.append(token)
    return result


def _environment(command: str, name: str) -> Tokens:
    if name in ("cases", "dcases"):
        return [r"\cases", command] if command == r"\begin" else [command]
    if not re.fullmatch(r"[pbv]?(small)?matrix|array", name):
        raise Unreadable(f"the environment {name} is not in the language")
    if name.startswith("v"):
        return [r"\det", "(", command] if command == r"\begin" else [command, ")"]
    return [command, r"\columns"] if (command, name) == (r"\begin", "array") else [command]


def _unit(stream: Tokens, depth: int) -> Tokens:
    """Take a token with its arguments, or a group, from the end of `stream`."""
    if depth > MAX_NESTING:
        raise Unreadable(f"it is nested more than {MAX_NESTING} levels deep")
    if not stream:
        raise Unreadable("it ends where an argument or a closing brace is due")
    token = stream.pop()
    if token == "{":
        inside = _until("}", stream, depth)
        return ["{", *inside, "}"] if inside else []
    if token == r"\columns":
        _argument(stream, depth)
        return []
    if token == r"\surd":
        return [r"\sqrt", "{", "2", "}", "{", *_radicand(stream, depth), "}"]
    arguments = []
    if token == r"\sqrt":
        arguments.append(_until("]", stream, depth) if stream[-1:] == ["["] and stream.pop() else ["2"])
    arguments += [_argument(stream, depth) for _ in range(_ARGUMENTS.get(token, 0))]
    if token == r"\operatorname":
        is_label = depth and arguments[0][:1] == ["("] and arguments[0][-1] == ")"  # as in w^{\text{(old)}}
        return ["(", *_upright(arguments[0][1:-1]), ")"] if is_label else _upright(arguments[0])
    if token in ACCENTS:
        return _accented(token, arguments[0])
    if token in ("^", "_") and arguments[0] in (["+"], ["*"], ["'"], [r"\cdot"]):
        mark = {"+": r"\dagger", "*": r"\star", r"\cdot": ":"}.get(arguments[0][0])
        return [token, "{", mark, "}"] if mark else ["'"]
    return [token, *(part for inside in arguments for part in ("{", *inside, "}"))]


def _until(end: str, stream: Tokens, depth: int) -> Tokens:
    inside: Tokens = []
    while stream[-1:] != [end]:
        inside += _unit(stream, depth + 1)
    stream.pop()
    return inside


def _argument(stream: Tokens, depth: int) -> Tokens:
    inside = _unit(stream, depth + 1)
    return inside[1:-1] if inside[:1] == ["{"] else inside


def _radicand(stream: Tokens, depth: int) -> Tokens:
    """What a typed √ stands over: a bracket, a number or a letter."""
    if stream[-1:] == ["("]:
        ahead = stream[::-1]
        end = closing(ahead, 0)
        del stream[-end - 1 :]
        if end == len(ahead):
            raise Unreadable("its brackets or bars do not pair up")
        return _until("}", ["}", *ahead[1:end][::-1]], depth)
    inside = _argument(stream, depth)
    while inside[:1] and inside[0].isdigit() and stream and stream[-1] in "0123456789.":
        inside.append(stream.pop())
    if stream and (is_letter(stream[-1]) or stream[-1] in ("^", "_", "(")):
        raise two_readings("√ may or may not reach past what follows it first. Write √(…)")
    return inside


def _upright(inside: Tokens) -> Tokens:
    word = "".join(token for token in inside if token not in "{}")
    word = word.replace("arg,m", "argm")
    if word == "E":
        return [MEAN]
    if inside[:1] in ([","], [";"]):
        return [",", *_upright(inside[1:])]
    if len(inside) <= 1 or not re.fullmatch(r"[A-Za-z][A-Za-z0-9,.-]+", word):
        if re.fullmatch(r"\d+[a-z]{2}|[a-z]{2,}/[a-z]+", word):  # a label
            return [rf"\operatorname{{{word}}}"]
        if any(is_letter(a) and is_letter(b) and len(a + b) == 2 for a, b in pairwise(inside)):
            raise Unreadable(f"the text “{word[:40]}” is not in the language")
        return inside
    return ["\\" + word if word in ("max", "min", *_COMMANDS.split()[:-3]) else rf"\operatorname{{{word}}}"]


def _accented(accent: str, inside: Tokens) -> Tokens:
    if len(inside) == 1:
        token = f"{accent}{{{inside[0]}}}"
        return [
            {r"\mathbf{E}": MEAN, r"\mathbf{\nabla}": r"\nabla", r"\mathbb{V}": r"\operatorname{Var}"}.get(
                token, token
            )
        ]
    if accent == r"\mathbf" and inside:
        return ["{", *inside, "}"]
    raise Unreadable(f"{accent} must stand on one letter")


def _joined_numbers(found: Tokens) -> Tokens:
    result: Tokens = []
    for token, after in zip(found, [*found[1:], ""], strict=False):
        numeric = token in set("0123456789") or (token == "." and after.isdigit())
        if numeric and result and re.fullmatch(r"[0-9.]+", result[-1]) and result[-1] + token != "..":
            result[-1] += token
        else:
            result.append(token)
    return result


def _refuse_spaced_rows(found: Tokens) -> None:
    """[A B] has two blocks, if its space is wide or a product would need no brackets there."""
    for at in (at for at, token in enumerate(found) if token in ("[", "(")):
        before = "".join(token for token in found[:at] if token not in (r"\left", "{", "}", _THIN, _WIDE))
        gaps = [r"\quad", _WIDE] if before.endswith(("rank", "rank(")) else [r"\quad"]
        if found[at] == "[" and re.search(r"(^|rank|[(=]|\\\||\\lVert)$", before):
            gaps += [_THIN, _WIDE]
        inside = [token for token in found[at + 1 : closing(found, at)] if token != r"\right"]
        signs = () if r"\quad" in inside else ("+", "-")
        cells = [cell for cell in split(inside, tuple(gaps)) if cell]
        is_row = not any(cell[0] in set(_BETWEEN) - {"-"} or cell[-1] in _BETWEEN for cell in cells)
        if len(cells) > 1 and is_row and len(split(inside, (*RELATIONS, ",", r"\in", *signs))) == 1:
            raise two_readings(r"[A \; B] is a row of blocks or a product. Write a pmatrix, or \cdot")


def _without_gaps(found: Tokens) -> Tokens:
    """A \\quad between two terms parts them, as a comma does. Any other is only space."""
    result: Tokens = []
    for at, (token, depth) in enumerate(zip(found, depths(found), strict=True)):
        if token != r"\quad":
            result.append(token)
            continue
        after = next((each for each in found[at:] if each != r"\quad"), ",")
        is_property = after.startswith(r"\operatorname") and after == found[-1]
        if not depth and result and result[-1] not in _BETWEEN and after not in _BETWEEN and not is_property:
            result.append(",")
    return result


def _evaluation_bars(found: Tokens) -> Tokens:
    """A bar with an equation below it says at which point a derivative is taken."""
    result = list(found)
    for at, token in enumerate(found):
        if token in ("|", r"\rvert") and found[at + 1 : at + 3] == ["_", "{"]:
            below = found[at + 3 : closing(found, at + 2)]
            result[at] = r"\at" if len(split(below, ("=",))) > 1 else token
    return result
