"""Write an edited formula as its author would: with their macros, and changed only where the edit is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from .expansion import expanded
from .formulas import Formula, latex
from .macros import Macro, Macros, Parameter, Shorthand
from .signs import SIGNS
from .tokens import SourcePlace, Token, Unread, spelled, tokens_of

MAX_TOKENS = 1500
_GAP = "□"
_NOWHERE = SourcePlace("", 1)
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|#\d|\S", re.DOTALL)

Texts = list[str]


@dataclass(frozen=True)
class Respelled:
    """`latex[start:end]` is what changed. If that is nothing, `dropped` has what is gone."""

    latex: str
    start: int = 0
    end: int = 0
    dropped: str = ""


def respelled(edited: str, written: str, shorthands: Sequence[Shorthand]) -> Respelled:
    r"""The text that expands to `edited`, and keeps most of `written`. Failing that, `edited` itself.

    >>> norm = Shorthand(r"\norm", 1, r"\|#1\|")
    >>> respelled(r"\|x\|^{2} \le \frac{1}{2}+a", r"\norm{x} \leq \frac12 + a", [norm]).latex
    '\\norm{x}^{2} \\leq \\frac12 + a'
    """
    try:
        return _Speller(shorthands, edited).respell(written) or Respelled(edited)
    except (Unread, RecursionError):
        return Respelled(edited)


class _Speller:
    def __init__(self, shorthands: Sequence[Shorthand], edited: str) -> None:
        self.macros, self.shorthands = Macros(), shorthands
        self.wanted = _plain(tokens_of(edited, _NOWHERE))
        for each in shorthands:
            body = [token._replace(final=True) for token in tokens_of(each.latex, _NOWHERE)]
            self.macros.defined[each.name] = Macro(body, [Parameter("m")] * each.arguments)
        variants = sorted((each.name for each in shorthands if not each.name[1:].isalpha()), key=len)
        self.token = re.compile("|".join([*map(re.escape, reversed(variants)), _TOKEN.pattern]), re.DOTALL)

    def meaning(self, text: str) -> Texts:
        tokens = [Token(each, _NOWHERE) for each in self.token.findall(text)]
        self.macros.settle()
        try:
            return _plain(expanded(self.macros, tokens))
        except Unread:
            return []

    def filling(self, before: str, after: str) -> Texts | None:
        """What must stand between two texts for the whole to be the edited formula, if anything can."""
        found = self.meaning(f"{before} {_GAP} {after}")
        if found.count(_GAP) != 1:
            return None
        start = found.index(_GAP)
        end = len(self.wanted) - (len(found) - start - 1)
        fits = start <= end and [*self.wanted[:start], _GAP, *self.wanted[end:]] == found
        return self.wanted[start:end] if fits and _is_whole(self.wanted[start:end]) else None

    def respell(self, written: str) -> Respelled | None:
        found = list(self.token.finditer(written))
        if len(found) > MAX_TOKENS or _GAP in written:
            return None
        texts = [each[0] for each in found]
        starts, ends = [*(each.start() for each in found), len(written)], [0, *(each.end() for each in found)]

        def around(window: tuple[int, int]) -> tuple[str, str]:
            first, last = window
            if first == last:
                return written[: ends[first]], written[ends[first] :]
            return written[: starts[first]], written[ends[last] :]

        windows = [(0, len(texts))]
        while narrower := next(
            (w for w in _narrower(texts, *windows[-1]) if self.filling(*around(w)) is not None), None
        ):
            windows.append(narrower)
        for window in reversed(windows[-3:]):
            (before, after), old = around(window), texts[slice(*window)]
            new = self.filling(before, after) or []
            if (
                not old
                and new[:1] not in (["^"], ["_"], ["'"], [")"])
                and re.search(r"[-+=<>,]$|\\[a-z]+$", before)
            ):
                before, after = before + after[: len(after) - len(after.lstrip())], after.lstrip()
            for text in _spellings(self.folded(new, texts), new):
                gap = " " if re.search(r"\\[A-Za-z]+$", before) and text[:1].isalpha() else ""
                text += " " if re.search(r"\\[A-Za-z]+$", text or before) and after[:1].isalpha() else ""
                if self.meaning(whole := before + gap + text + after) == self.wanted:
                    return Respelled(
                        whole, len(before + gap), len(whole) - len(after), "" if new else "".join(old)
                    )
        return None

    def folded(self, texts: Texts, old: Texts) -> Texts:
        """With the macros for symbols, and those with arguments that the `old` text has."""
        usable = [each for each in self.shorthands if not each.arguments or each.name in old]
        patterns = [
            (self.meaning(each.name + "".join(f"{{#{k + 1}}}" for k in range(each.arguments))), each)
            for each in usable
        ]
        for pattern, each in sorted(patterns, key=lambda pair: -len(pair[0])):
            if pattern and pattern[0][0] != "#" and pattern[-1][0] != "#" and each.name not in pattern:
                texts = _folded(texts, pattern, each)
        return texts


def _plain(tokens: Sequence[Token]) -> Texts:
    return [SIGNS.get(text, text) for text in _TOKEN.findall(latex(Formula(tokens).items))]


def _is_whole(texts: Texts) -> bool:
    depths = list(accumulate((text == "{") - (text == "}") for text in texts))
    return not depths or (min(depths) >= 0 and depths[-1] == 0)


def _narrower(texts: Texts, first: int, last: int) -> Iterator[tuple[int, int]]:
    """Windows inside this one that cut no group: without its first or last parts, or inside one group."""
    depths = accumulate((text == "{") - (text == "}") for text in texts[first:last])
    cuts = [first, *(at for at, depth in enumerate(depths, first + 1) if depth == 0)]
    reach = [2**power for power in reversed(range(3, 9))] + list(range(7, 0, -1))
    yield from ((cuts[count], last) for count in reach if count < len(cuts))
    yield from ((first, cuts[-1 - count]) for count in reach if count < len(cuts))
    yield from ((a + 1, b - 1) for a, b in pairwise(cuts) if texts[a] == "{")


def _spellings(*choices: Texts) -> Iterator[str]:
    for texts in choices:
        text = re.sub(r"(?<=[A-Za-z]) (?![A-Za-z])", "", spelled(texts)).strip()
        yield text
        yield f"{{{text}}}"


def _folded(texts: Texts, pattern: Texts, shorthand: Shorthand) -> Texts:
    result: Texts = []
    at = 0
    while at < len(texts):
        if not (match := _matched(texts, at, pattern)):
            result.append(texts[at])
            at += 1
            continue
        at, arguments = match
        result.append(shorthand.name)
        for number in range(1, shorthand.arguments + 1):
            result += ["{", *_folded(arguments.get(f"#{number}", []), pattern, shorthand), "}"]
    return result


def _matched(texts: Texts, at: int, pattern: Texts) -> tuple[int, dict[str, Texts]] | None:
    """Where the pattern ends, with its arguments. Each ends at the first place outside its own brackets."""
    arguments: dict[str, Texts] = {}
    for position, part in enumerate(pattern):
        if part[0] != "#":
            if texts[at : at + 1] != [part]:
                return None
            at += 1
            continue
        start, depth = at, 0
        while at < len(texts) and (depth or at == start or texts[at] != pattern[position + 1]):
            depth += (texts[at] in ("{", "(", r"\left")) - (texts[at] in ("}", ")", r"\right"))
            at += 1
        arguments[part] = texts[start:at]
    return at, arguments
