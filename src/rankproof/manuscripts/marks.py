"""Which comments are marks, and whether a mark belongs to the display that follows it."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher

_NAME = "rankproof"
_START = re.compile(
    r"(%+)[^\w%\n]*(rank[ _-]?[a-z]{3,6}|[a-z]{8,10})\b[^\S\n]*(?:([:：])|[ ;.,=-]*)(.*)", re.IGNORECASE
)
_SILENCE = re.compile(r"%{1,9}[^\S\n]*rankproof[^\S\n]*:?[^\S\n]*ignore\b", re.IGNORECASE)
_GOES_ON = re.compile(r".*[;,][^\S\n]*\n[^\S\n]*%.*[<>=\\]")
_MATHEMATICS = re.compile(r"[\\$<>=^\u2200-\u22ff]|(?<![\w'’])[A-Zb-z]\b")
_DISPLAY_IN_COMMENT = re.compile(r"^[^\S\n]*%[%\s]*(\\[\[a-z]|\$\$)", re.MULTILINE)
_END_OF_DISPLAY = re.compile(r"(\\\]|\$\$|\\end\{[^{}]*\})[\s.,]*$")
_COMMENT_LINES = re.compile(r"(?:\n[^\S\n]*%.*){0,20}")
_COMMENT = re.compile(r"(?<!\\)%.*(?:\n(?!\n))?")
_COMMAND = re.compile(r"\\[A-Za-z@]+")
_NOT_WORDS = re.compile(r"\\(?:begin|label)\{[^{}]*\}(?:\[[^\]]*\])?|\\[A-Za-z@]+|[{}]")
_BOUNDARY = re.compile(r"\\(?:end|(?:sub)*section|chapter|paragraph|item)\b|\\begin\s*\{document\}")
_SIGN = re.compile(
    r"[=<>≤≥≠⪯⪰≺≻]|\\(?:[lg]eq?|[lg]eqslant|[lg]eqq|[lg]t|neq?|(?:prec|succ)(?:eq|curlyeq)?)(?![A-Za-z])"
)


def hypotheses_of(text: str, start: int) -> str | None:
    """What the comment at `start` assumes, if it is a mark. A mark that is mistyped still counts.

    >>> comments = ("% rankproof: a > 0", "% rank proof:", "% rankproof a > 0", "% rankproof is a tool")
    >>> [hypotheses_of(comment, 0) for comment in comments]
    [' a > 0', '', 'a > 0', None]
    """
    found = _START.match(text, start)
    if not found or _SILENCE.match(text, start):
        return None
    if SequenceMatcher(None, _NAME, found[2].lower()).ratio() < 0.85:
        return None
    signs, _, colon, hypotheses = found.groups()
    if not colon and _is_prose(hypotheses):
        return None
    # An editor comments a mark out by doubling its sign, and then its display is a comment too.
    below = _COMMENT_LINES.match(text, found.end())
    if len(signs) > 1 and below and _DISPLAY_IN_COMMENT.search(below[0]):
        return None
    return hypotheses


def silenced_lines(text: str) -> list[int]:
    r"""The lines, from 0, that “% rankproof: ignore” ends. On a line of its own, it means the next text.

    >>> silenced_lines("a % rankproof: ignore\n% rankproof: ignore, it is a definition\n% Why.\nb\nc")
    [0, 3]
    """
    found, waiting = [], False
    for number, line in enumerate(text.split("\n") if _SILENCE.search(text) else ()):
        comment = _COMMENT.search(line)
        waiting = waiting or bool(comment and _SILENCE.match(comment[0]))
        if waiting and line[: comment.start() if comment else None].strip():
            found.append(number)
            waiting = False
    return found


def has_marks(text: str) -> bool:
    return any(hypotheses_of(text, comment.start()) is not None for comment in _COMMENT.finditer(text))


def problem_of(source: str, mark: int, display: int, expansion: Callable[[str], str]) -> str:
    """Why the mark at one offset cannot be taken for the display at the other, or nothing.

    `expansion` gives all that a command may stand for.
    """
    before, between = source[source.rfind("\n", 0, mark) + 1 : mark], source[mark:display]
    if _GOES_ON.match(between):
        return "this mark seems to go on in a plain comment. Start each of its lines with “% rankproof:”"
    if why := _obstacle(before, between, expansion):
        return f"this mark has no display, as {why}. Only displays are checked: put it directly above one"
    return ""


def _obstacle(before: str, between: str, expansion: Callable[[str], str]) -> str:
    text = _COMMENT.sub("", between)
    words = _NOT_WORDS.sub("", text).strip()
    if _BOUNDARY.search(text) or "\n\n" in words:
        return "its paragraph ends before the next display"
    if words and _DISPLAY_IN_COMMENT.search(between):
        return "the display below it is commented out"
    if words and _END_OF_DISPLAY.search(before):
        return "it stands after one"
    commands = set(_COMMAND.findall(text))
    if _SIGN.search(" ".join([words, *commands, *map(expansion, commands)])):
        return "a formula that is not a display comes first"
    return ""


def _is_prose(text: str) -> bool:
    """A sentence about the program, or a command line."""
    is_command = text.startswith(("verify ", "list ", "fuzz ", "recheck ", "audit "))
    return is_command or (len(text.split()) > 2 and not _MATHEMATICS.search(text))
