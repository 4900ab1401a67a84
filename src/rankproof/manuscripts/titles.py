"""A manuscript's title as plain text."""

from pylatexenc.latex2text import LatexNodes2Text

from .expansion import expanded
from .macros import Macros
from .tokens import Stream, Token, Unread, written

COMMANDS = (r"\title", r"\icmltitle", r"\TITLE")
MAX_LENGTH = 200
_LEFT_OUT = (r"\thanks", r"\footnote", r"\tnoteref", r"\thanksref", r"\vspace", r"\hspace", r"\label")


def take_title(command: Token, stream: Stream, macros: Macros) -> str:
    """Nothing if it cannot be read: the file's name will do then."""
    stream.optional(command)
    if stream.peek() != "{":
        return ""
    title, kept = stream.argument(command), []
    try:
        rest = Stream(expanded(macros, title))
        while token := rest.next():
            if token.text in _LEFT_OUT:
                rest.take("*")
                rest.argument(token)
            else:
                kept.append(token)
        return " ".join(LatexNodes2Text().latex_to_text(written(kept)).split())[:MAX_LENGTH]
    except (Unread, RecursionError, LookupError, TypeError, AttributeError):
        return ""
