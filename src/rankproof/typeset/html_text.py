"""Prose and formulas as HTML. Text stays text, and a formula that cannot be typeset shows its source."""

import re

from markupsafe import Markup, escape

from rankproof.typeset.latex import BadLatex, split_math, to_breakable_mathml, to_mathml
from rankproof.typeset.values import matrices, number, refined, signs
from rankproof.typeset.wrapping import BREAK

UNBROKEN = 40  # letters of LaTeX: so short a formula stays on one line


def formula(latex: str) -> Markup:
    """In display style. The spans nest, so that a line breaks between clauses first and in a side last."""
    try:
        clauses = to_breakable_mathml(latex, block=True)
    except BadLatex:
        return Markup('<code class="source">{}</code>').format(latex)
    sides = ("".join(f"<span>{BREAK.join(side)}</span>" for side in clause) for clause in clauses)
    return Markup("".join(f"<span>{clause}</span>" for clause in sides))


def prose(text: str) -> Markup:
    """One run of text, with $mathematics$ and `code`."""
    pieces = split_math(text)
    html = []
    for position, (is_math, piece) in enumerate(pieces):
        if not is_math:
            parts = enumerate(re.split(r"`+([^`]+)`+", piece))
            html += [f"<code>{escape(part)}</code>" if i % 2 else _words(part) for i, part in parts]
            continue
        terms = _inline(piece)
        # A browser would break the line between a formula and the punctuation after it.
        following = pieces[position + 1] if position + 1 < len(pieces) else (True, "")
        if not following[0] and (mark := re.match(r"[.,;:)?!]+|-\w+", following[1])):
            pieces[position + 1] = (False, following[1][mark.end() :])
            terms[-1] = f'<span class="tied">{terms[-1]}{escape(mark[0])}</span>'
        html.append(BREAK.join(terms))
    return Markup("".join(html))


def value(shown: str) -> Markup:
    def entry(text: str) -> str:
        return number(_words(signs(text)))

    found = matrices(shown)
    if found is None:
        return Markup(entry(shown))
    tables = (
        "".join(f"<tr><td>{'</td><td>'.join(map(entry, row))}</td></tr>" for row in rows) for rows in found
    )
    return Markup(", ".join(f'<table class="matrix">{table}</table>' for table in tables))


def _words(text: str) -> str:
    return refined(
        str(escape(text)).replace("&#39;", "'"), raised=lambda power: f"<sup>{number(power)}</sup>"
    )


def _inline(latex: str) -> list[str]:
    try:
        if len(latex) <= UNBROKEN:
            return [to_mathml(latex)]
        return [term for clause in to_breakable_mathml(latex) for side in clause for term in side]
    except BadLatex:
        return [f'<code class="source">{escape(latex)}</code>']
