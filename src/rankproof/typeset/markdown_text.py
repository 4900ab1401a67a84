"""Prose and formulas as GitHub's Markdown. Text stays text; a formula that would fail shows its source."""

import re
from functools import lru_cache

from rankproof.typeset.latex import BadLatex, split_math, to_mathml
from rankproof.typeset.values import refined

MAX_BYTES = 500_000  # GitHub cuts a README off at 500 KiB
MAX_GROUPS = 2000  # GitHub stops typesetting a page whose formulas and their pairs of braces number more

_FORMULA = re.compile(r"\$`.*?`\$|```math\n.*")
_REFUSED = re.compile(
    r"\\(?:[hv]?phantom|f?colorbox|definecolor|mathchoice|unicode|href|style|def|newcommand)\b|`"
)
_SPELLINGS = {
    r"\\operatorname\*\{([^{}]*)\}": r"\\mathop{\\rm \1}\\limits",
    r"\\operatorname\{([^{}]*)\}": r"\\mathop{\\rm \1}\\nolimits",
    r"\\arg(min|max)\b": r"\\arg\\\1",
    r"\\\\(?=\|)": r"\g<0> ",
    r"\\\|": r"\\Vert ",
    r"\|": r"\\vert ",
    r"<": r"\\lt ",
    r">": r"\\gt ",
    r"(?<![\w}^])\{(\w|\\[a-z]+)\}(?=[_^])": r"\1",
    r"([_^])\{(\w|\\top)\}": r"\1\2 ",
    r"\\(math(?:bb|bf|cal)|bar|dot|hat|tilde)\{(\w)\}": r"\\\1 \2",
}


class Markdown:
    """The template's filters. A value passes through exactly one of them."""

    def text(self, text: object) -> str:
        """On one line, with nothing left that Markdown, HTML or a table would act on."""
        line = re.sub(
            r"[\\`*\[\]<>|~&#]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", re.sub(r"[^\S\xa0]+", " ", str(text))
        )
        line = re.sub(r"^( ?\d*)([-+=]|(?<=\d)[.)])(?= |$|[-=])", r"\1\\\2", line)
        return line.replace("$", "<span>$</span>")  # GitHub pairs dollars even after a backslash

    def code(self, text: object, *, in_table: bool = False) -> str:
        line = " ".join(str(text).split())
        fence = "`" * (_longest_run(line) + 1)
        padded = f" {line} " if "`" in line or not line else line
        return fence + (padded.replace("|", r"\|") if in_table else padded) + fence

    def block(self, text: str, language: str = "text") -> str:
        fence = "`" * max(3, _longest_run(text) + 1)
        return f"{fence}{language}\n{text}\n{fence}"

    def prose(self, text: str) -> str:
        """One run of text, with $mathematics$ and `code`."""
        pieces = []
        for is_math, piece in split_math(text):
            if is_math:
                pieces.append(self.inline(piece))
            else:
                parts = re.split(r"`+([^`|]+)`+", piece)
                pieces += [
                    self.code(part) if i % 2 else self.text(refined(part)) for i, part in enumerate(parts)
                ]
        return "".join(pieces).strip()

    def inline(self, latex: str, style: str = "") -> str:
        spelled = _for_github(latex)
        return self.code(latex, in_table=True) if spelled is None else f"$`{style}{spelled}`$"

    def formula(self, latex: str) -> str:
        spelled = _for_github(latex)
        return self.block(latex, "latex") if spelled is None else self.block(spelled, "math")


def math_groups(markdown: str) -> int:
    return sum(formula.count("{") for formula in _FORMULA.findall(markdown))


def math_cost(markdown: str) -> int:
    return len(_FORMULA.findall(markdown)) + math_groups(markdown)


@lru_cache(maxsize=4096)
def _for_github(latex: str) -> str | None:
    """The formula without what GitHub refuses or would read as a table or a tag, or else None."""
    try:
        to_mathml(latex)
    except BadLatex:
        return None
    parts = re.split(r"(\\text\w*\{[^{}]*\}|\\begin\{array\}\{[^{}]*\})", " ".join(latex.split()))
    for pattern, replacement in _SPELLINGS.items():
        parts[::2] = [re.sub(pattern, replacement, part) for part in parts[::2]]
    spelled = " ".join("".join(parts).split())
    return None if _REFUSED.search(spelled) or re.search(r"[|<>]|\\operatorname", spelled) else spelled


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
