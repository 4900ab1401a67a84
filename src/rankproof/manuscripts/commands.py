"""The commands that LaTeX and its usual packages give a formula. Any other is a macro that was not found."""

import re
from functools import cache

from latex2mathml.symbols_parser import convert_symbol

from ..theory.notation.tokens import is_command


def _commands(names: str) -> tuple[str, ...]:
    return tuple("\\" + name for name in names.split())


REFERENCES = _commands("ref eqref cref Cref autoref Autoref vref labelcref nameref")
CITATIONS = re.compile(r"\\([cC]ite[a-z]*|(paren|text|auto|foot|no)cite)")
TABLES = re.compile(r"[pbBvV]?(small)?matrix\*?|array|[dr]*cases\*?")
OPERATOR_NAMES = _commands(
    "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln "
    "log max min Pr sec sin sinh sup tan tanh argmin argmax"
)
_WITH_ONE = _commands(
    "mathbb mathbbm mathds Bbb mathbf mathbfit mathcal mathscr mathfrak mathit mathrm mathsf mathsfit mathtt "
    "mathpzc mathnormal bm boldsymbol pmb textbf operatorname mathop sqrt bar hat tilde dot ddot dddot check "
    "vec breve acute grave mathring overline underline widehat widetilde widecheck overrightarrow pmod"
)
ARGUMENTS = dict.fromkeys((*_WITH_ONE, "^", "_"), 1) | dict.fromkeys(_commands("frac cfrac sfrac binom"), 2)
_OTHERS = _commands(
    "begin end left right text quad overset underset not mod bmod dots dotsc dotsb dotsm dotsi ldots cdots "
    "colon implies impliedby iff gets lt gt lvert rvert lVert rVert vert Vert lbrace rbrace lbrack rbrack "
    "hline land lor lnot dag ddag emptyset varnothing backslash coloneqq eqqcolon S Box square triangle "
    "bigcirc circ bullet diamond hbar ldotp cdotp smallsetminus varpropto thicksim thickapprox"
)
_LISTED = frozenset((*REFERENCES, *OPERATOR_NAMES, *ARGUMENTS, *_OTHERS))


@cache
def is_known(token: str) -> bool:
    if not (token.startswith("\\") and token[1:].replace("@", "a").isalpha()):
        return True
    return token in _LISTED or bool(convert_symbol(token) or CITATIONS.fullmatch(token)) or is_command(token)
