"""A formula as people type it: with Unicode signs, and with slips that TeX would set as something else."""

import re
import unicodedata
from itertools import groupby

from ..terms import Unreadable

_TEXT_COMMANDS = {"periodcentered": "cdot", "times": "times", "dagger": "dagger", "ellipsis": "dots"}
_TEXT_COMMANDS |= {"rightarrow": "to", "mu": "mu", "div": "div", "pm": "pm"}
_LOOKALIKES = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧ–", "ABEZHIKMNOPTYX-")  # Greek capitals that TeX has no name for
_ESCAPED = re.compile(
    r"[\a\b\f\v]|\t(?:op|imes|heta|au|ext|anh?|ilde|frac|o|r)\b|\n(?:abla|eq?|u|ot)\b|\r(?:ho|ight|angle|Vert|vert)\b"
)
_FUNCTIONS = (
    "tr Tr trace det log ln exp sin cos tan sinh cosh tanh max min sup inf rank diag vec sqrt abs norm "
    "sign sgn relu sum prod mean var Var cov Cov erf inv dot"
)
_WORDS = (
    "trace det log exp sin cos tan sinh cosh tanh max min sup inf rank diag sqrt sum prod mod lim alpha "
    "beta gamma delta eps eta theta lambda sigma tau rho phi psi and for all the where with iff"
)
_LABELS = "max min op opt new old init avg true nuc fro Fro out head model train test"
_NOT_MATHEMATICS = re.compile(
    r"\\(?:operatorname\*?|text[a-z]*|math(?:rm|sf|op|it)|mbox|label|tag\*?|[hv]space\*?|end)\s*\{[^{}]*\}"
    r"|\\begin\s*\{[^{}]*\}(?:\s*\{[^{}]*\})?|\\[A-Za-z]+|\\.|(?<!\d)%[^\n]*\n"
)
_ENCLOSED = re.compile(r"(\s*(?:\$\$?|\\\[|\\\())([^$]*?)((?:\$\$?|\\\]|\\\))\s*)")
_SLIPS = {
    r"%": "% starts a comment, which would drop the rest. Write 50% as 0.5",
    r"(?<![\w.^])[\d.]*\d[eE][+-]?\d": r"1e-3 is a number, or has Euler's e. Write 10^{-3}, or put spaces in",
    r"[\^_]\d\d": "TeX raises or lowers only the first digit of x^12. Write x^{12}",
    r"!=": r"!= is ≠, or a factorial and an equation. Write \ne, or put a space in",
    r"!\s*!": "n!! is a double factorial, which is not in the language, or is (n!)!",
}


class Unfit(Unreadable):
    """No shapes were found with which a formula has a meaning."""


class Misshapen(Unfit):
    """The declared shapes do not fit the formula, which is therefore wrong as it is written."""


def two_readings(text: str) -> Unreadable:
    return Unreadable(f"it has two readings: {text}")


def bare(latex: str) -> str:
    """With spaces for the dollars or brackets that were pasted around it, and its words as text."""
    if found := _ENCLOSED.fullmatch(latex):
        return " " * len(found[1]) + found[2] + " " * len(found[3])
    parts = latex.split("$")  # as in “$f$ is convex”
    are_apart = all(re.fullmatch(r"[^()]*[a-z,;][^()]*", each) for each in parts[2:-1:2])
    if parts[0].strip() or len(parts) % 2 == 0 or not are_apart:
        return latex
    parts[::2] = [rf"\text{{{each}}}" if re.search("[a-z]", each) else each for each in parts[::2]]
    return " ".join(parts)


def as_latex(text: str) -> str:
    if _ESCAPED.search(text):
        raise Unreadable(
            r'it has a control character, as Python makes of "\top". Write a raw string: r"\top"'
        )
    text = text if text.isascii() else _without_unicode(text)
    text = re.sub(rf"_\{{\s*({'|'.join(_LABELS.split())})\s*\}}", r"_{\\text{\1}}", text)
    text = re.sub(r"(?<![a-z])([dn])_\{\s*(in|ff|hid|emb)\s*\}", r"\1_{\\text{\2}}", text)
    text = re.sub(r"\\arg(?:\s|\\[,!])*\\?(min|max)(?![A-Za-z])", r"\\operatorname{arg\1}", text)
    text = re.sub(
        r"\\(?:overset|stackrel)\s*\{(?:\\[a-z]+\s*\{?)?[i.d ]+\}?\}\s*\{?\\sim\}?", r"\\sim ", text
    )
    text = re.sub(r"independent,? (?:and )?identically distributed", "i.i.d.", text)
    mathematics = _NOT_MATHEMATICS.sub(" ", text)
    for pattern, problem in _SLIPS.items():
        if re.search(pattern, mathematics):
            raise two_readings(problem)
    for letters, bracket in re.findall(r"([A-Za-z]{2,})\s*(\(?)", mathematics):
        if _is_word(letters, applied=bool(bracket)):
            raise two_readings(
                f"{letters} is a word or a product of letters. Write a command for it, such as "
                rf"\operatorname{{{letters}}}, or put spaces between the letters"
            )
    return text


def _is_word(letters: str, applied: bool) -> bool:
    if letters in _WORDS.split() or (applied and letters.endswith(tuple(_FUNCTIONS.split()))):
        return True
    return applied and len(letters) > 3 and letters[1:].islower() and list(letters[1:]) != sorted(letters[1:])


def _without_unicode(text: str) -> str:
    from pylatexenc.latexencode import UnicodeToLatexEncoder  # slow to load

    encoder = UnicodeToLatexEncoder(non_ascii_only=True, unknown_char_warning=False)
    result = ""
    for script, run in groupby(text.translate(_LOOKALIKES), key=_script_of):
        written = "".join(run)
        if script:
            written = f"{script}{{{unicodedata.normalize('NFKC', written)}}}"
        result += "".join(
            _character(encoder.unicode_to_latex(c), c) if not c.isascii() else c for c in written
        )
    return result


def _script_of(character: str) -> str:
    kind = unicodedata.decomposition(character).partition(" ")[0]
    return {"<super>": "^", "<sub>": "_"}.get(kind, "")


def _character(converted: str, character: str) -> str:
    """Without the wrappers that serve running text."""
    if character.isspace():
        return " "
    if character == "√":
        return r"\surd "
    if unicodedata.decomposition(character).startswith("<fraction>"):
        above, _, below = unicodedata.normalize("NFKC", character).partition("⁄")
        return rf"\frac{{{above}}}{{{below}}}"
    if inside := re.fullmatch(r"\\ensuremath\{(.*)\}", converted):
        return inside[1] + " "
    command = _TEXT_COMMANDS.get(converted.removeprefix(r"{\text").removesuffix("}"))
    return rf"\{command} " if command else character
