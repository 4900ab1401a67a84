"""Where the parts of a formula stand in its text, so that one can be changed and the rest left as written.

It gives nothing a meaning and refuses nothing: what it does not know is a word.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from ..theory.notation.tokens import MAX_CHARACTERS, MAX_NESTING, is_letter

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱᵀᵏ", "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₙₘₜ"
_TOKEN = re.compile(
    r"\s+|~|%[^\n]*|\\(?:label|tag\*?|[hv]space\*?|[hv]?phantom)\s*\{[^{}]*\}|\\(?:left|right)\s*\."
    r"|\\[,;:! >]|\\(?:(?:display|text|script)style|(?:no)?limits|nonumber|notag)(?![A-Za-z])"
    r"|((?:\\(?:left|right|middle|[bB]igg?[lrm]?)(?![A-Za-z])\s*)?)"
    r"(\\begin\s*\{array\}\s*\{[^{}]*\}|\\(?:begin|end)\s*\{[^{}]*\}|\\operatorname\*|\\[A-Za-z]+|\\."
    rf"|<=|>=|:=|=:|\.\.\.|\|\||[{_RAISED}]+|[{_LOWERED}]+|.)",
    re.DOTALL,
)


def _commands(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


OPPOSITES = {"<": ">", "<=": ">=", "≤": "≥", "⪯": "⪰", "≺": "≻", r"\lt": r"\gt"}
OPPOSITES |= {rf"\l{end}": rf"\g{end}" for end in ("e", "eq", "eqslant", "eqq")}
OPPOSITES |= {rf"\prec{end}": rf"\succ{end}" for end in ("", "eq", "curlyeq")}
OPPOSITES |= {after: before for before, after in OPPOSITES.items()}
_RELATIONS = {*OPPOSITES, "=", ":=", "=:", "≠", *_commands("ne neq equiv coloneqq triangleq doteq eqqcolon")}
_IMPLIES = {"⟹", "⇒", *_commands("implies Rightarrow Longrightarrow")}
_SEPARATORS = {*",;:&∈∀", "\\\\", *_commands("quad qquad in sim mid to forall land wedge")}
_SEPARATORS |= _RELATIONS | _IMPLIES
_CONDITION = re.compile(r"\\forall|∀|\\[a-z]+\s*\{\s*(?:for|where)")
_SIGNS = {"+", "-", "−"}
_TIMES = {*"*/·×⊗⊙", *_commands("cdot times otimes odot circ ast")}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩", r"\{": r"\}", r"\begin": r"\end"}
_CLOSERS |= {
    rf"\l{name}": rf"\r{name}" for name in ("angle", "Vert", "vert", "brack", "brace", "floor", "ceil")
}
_BARS = {"|", "||", "‖", *_commands("| vert Vert")}
_FRACTIONS = _commands("frac tfrac dfrac cfrac nicefrac sfrac")
_ACCENTS = _commands(
    "bar hat tilde dot ddot check vec overline widehat widetilde mathcal mathscr mathbb mathbbm mathds "
    "mathbf boldsymbol bm pmb mathit mathfrak"
)
_UPRIGHT = _commands("operatorname operatorname* mathrm text textrm textup textnormal mathsf mathop mbox")
_MEAN = re.compile(r"\\math(?:bb\s*\{?\s*[EVP]|bf\s*\{?\s*E)\b|.*\\nabla")

Kind = Literal["name", "number", "word", "brackets", "bars", "group", "fraction", "root"]


@dataclass
class Span:
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def holds(self, start: int, end: int) -> bool:
        return self.start <= start and end <= self.end


@dataclass
class Script(Span):
    mark: str  # ^, _, ' or !
    inner: Span
    sums: list["Sum"] = field(default_factory=list)


@dataclass
class Factor(Span):
    """An atom with its scripts. A function's name and its argument are two factors."""

    kind: Kind
    atom: Span
    sums: list["Sum"] = field(default_factory=list)  # inside the atom
    scripts: list[Script] = field(default_factory=list)
    joint: Span | None = None  # the sign of multiplication or division before it

    def script(self, mark: str) -> Script | None:
        return next((script for script in self.scripts if script.mark == mark), None)


@dataclass
class Summand(Span):
    signs: list[Span]
    factors: list[Factor]

    @property
    def body(self) -> Span:
        return Span(self.factors[0].start, self.end)


@dataclass
class Sum(Span):
    summands: list[Summand]
    after: Span | None = None  # the separator that it follows
    bare: bool = False  # it is an argument without braces, as the 2 of x^2

    @property
    def factors(self) -> list[Factor]:
        return [factor for summand in self.summands for factor in summand.factors]

    def walk(self) -> Iterator[Factor]:
        """All factors in it, but for those in scripts."""
        for factor in self.factors:
            yield factor
            for inner in factor.sums:
                yield from inner.walk()


@dataclass
class _Token(Span):
    text: str
    size: str  # such as \left


class _Parser:
    def __init__(self, text: str) -> None:
        self.text, self.depth = text, 0
        found = (match for match in _TOKEN.finditer(text.rstrip(" .")) if match[2])
        tokens = [_Token(*match.span(), _plain(match[2], match[1]), match[1].strip()) for match in found]
        self.ahead = tokens[::-1]

    def peek(self) -> str:
        return self.ahead[-1].text if self.ahead else ""

    def sums(self, closer: str = "") -> list[Sum]:
        """Up to the closer, or to any closing bracket, which it leaves."""
        found: list[Sum] = []
        after: Span | None = None
        while True:
            if summands := list(self._summands(closer)):
                found.append(Sum(summands[0].start, summands[-1].end, summands, after))
                after = None
            if not self.ahead or (closer and self.peek() in (closer, *_CLOSERS.values())):
                return found
            token = self.ahead.pop()
            if token.text in _UPRIGHT:  # such as “for”
                self._argument()
            if after is None or token.text not in ("&", "\\\\", r"\quad", r"\qquad"):
                after = token

    def _summands(self, closer: str) -> Iterator[Summand]:
        while True:
            signs: list[Span] = []
            while self.peek() in _SIGNS:
                signs.append(self.ahead.pop())
            if not (factors := self._factors(closer)):
                return
            yield Summand((*signs, *factors)[0].start, factors[-1].end, signs, factors)
            if self.peek() not in _SIGNS:
                return

    def _factors(self, closer: str) -> list[Factor]:
        factors: list[Factor] = []
        while True:
            joint = self.ahead.pop() if factors and self.peek() in _TIMES else None
            if not self._starts_factor(closer if factors and not joint else ""):
                return factors
            factor = self._atom()
            factor.joint = joint
            while script := self._script():
                factor.scripts.append(script)
                factor.end = script.end
            factors.append(factor)

    def _starts_factor(self, closer: str) -> bool:
        token = self.peek()
        if token in _BARS:
            return self.ahead[-1].size == r"\left" or (token != closer and self._is_paired())
        if not token or token in _SEPARATORS or token in _SIGNS or token in _CLOSERS.values():
            return False
        return not _CONDITION.match(self.text, self.ahead[-1].start)

    def _is_paired(self) -> bool:
        """Whether the bar ahead has another in its brackets, unlike that of E[x | y]."""
        depth = 0
        for token in self.ahead[-2::-1]:
            depth += (token.text in _CLOSERS) - (token.text in _CLOSERS.values())
            if depth < 0 or (depth == 0 and token.text == self.peek()):
                return depth == 0 and self.ahead[-1].size != r"\right"
        return False

    def _script(self) -> Script | None:
        text = self.peek()
        if text in ("^", "_"):
            start = self.ahead.pop().start
            sums, whole = self._argument()
            inner = Span(whole.start + 1, whole.end - 1) if whole.of(self.text)[:1] == "{" else whole
            return Script(start, whole.end, text, inner, sums)
        if text and text[0] in f"'!{_RAISED}{_LOWERED}":
            token = self.ahead.pop()
            mark = "^" if text[0] in _RAISED else "_" if text[0] in _LOWERED else text
            return Script(token.start, token.end, mark, token)
        return None

    def _argument(self) -> tuple[list[Sum], Span]:
        if not self.ahead:
            return [], Span(len(self.text), len(self.text))
        is_braced = self.peek() == "{"
        atom = self._atom(one_digit=True)
        if is_braced:
            return atom.sums, atom
        summand = Summand(atom.start, atom.end, [], [atom])
        return [Sum(atom.start, atom.end, [summand], bare=True)], atom

    def _atom(self, *, one_digit: bool = False) -> Factor:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise RecursionError
        token = self.ahead.pop()
        kind, sums, end = self._rest_of(token, one_digit)
        self.depth -= 1
        return Factor(token.start, end, kind, Span(token.start, end), sums)

    def _rest_of(self, token: _Token, one_digit: bool) -> tuple[Kind, list[Sum], int]:
        text, end = token.text, token.end
        if text in _CLOSERS or text in _BARS:
            sums = self.sums(_CLOSERS.get(text, text))
            end = self.ahead.pop().end if self.ahead else len(self.text)
            return "group" if text == "{" else "brackets" if text in "([" else "bars", sums, end
        if text in _FRACTIONS or text.endswith("binom"):
            (above, _), (below, last) = self._argument(), self._argument()
            return "fraction" if text in _FRACTIONS else "bars", above + below, last.end
        if text in (r"\sqrt", "√"):
            degree = self._argument() if self.peek() == "[" else None
            sums, last = self._argument()
            return "bars" if degree else "root", sums, last.end
        if text in _ACCENTS or text in _UPRIGHT:
            end = self._argument()[1].end
            is_word = text in _UPRIGHT or _MEAN.match(self.text[token.start : end])
            return "word" if is_word else "name", [], end
        if text in "0123456789":
            while not one_digit and self.peek() in set("0123456789.") and self.ahead[-1].start == end:
                end = self.ahead.pop().end
            return "number", [], end
        return "name" if is_letter(text) or text.isalpha() else "word", [], end


def _plain(token: str, size: str) -> str:
    if size.strip() in (r"\left", r"\right") and token in ("<", ">"):
        return r"\langle" if token == "<" else r"\rangle"
    return token.partition("{")[0].strip() if token.startswith((r"\begin", r"\end")) else token


def sums_in(text: str) -> list[Sum]:
    """All that relations and commas part. There are none in a text that is past the limits."""
    try:
        return _Parser(text).sums() if len(text) <= MAX_CHARACTERS else []
    except RecursionError:
        return []


def chains_in(formula: str) -> list[list[Sum]]:
    """The sides of each chain that is claimed. What is before ⟹ or after “for” is a hypothesis."""
    chains: list[list[Sum]] = []
    end, has_premise = 0, False
    for side in sums_in(formula):
        between, end = formula[end : side.start], side.end
        if _CONDITION.search(between):
            break
        if not has_premise and any(sign in between for sign in _IMPLIES):
            chains, has_premise = [], True
        if chains and side.after and side.after.of(formula) in _RELATIONS:
            chains[-1].append(side)
        else:
            chains.append([side])
    return [chain for chain in chains if len(chain) > 1]
