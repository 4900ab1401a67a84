"""Take a display from the text, up to its end, and read it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from .blocks import Equations
from .chains import equations_of
from .definitions import define
from .displays import Display, formula_of
from .expanding import cause, expand_formula, shorthands
from .expansion import expand, expanded
from .macros import Macros, TexGroup
from .tokens import PARAGRAPH, SourcePlace, Stream, Token, Unread, tokens_of, written

MAX_TOKENS = 20_000
ENVIRONMENTS = (
    "equation", "align", "alignat", "flalign", "gather", "multline", "eqnarray", "displaymath", "dmath",
)  # fmt: skip
# These are not read under a mark.
FOREIGN = ("IEEEeqnarray", "empheq", "numcases", "subnumcases", "xalignat", "xxalignat")
_WITH_ARGUMENT = ("alignat", *FOREIGN)
_DOLLAR = re.compile(r"\$")
_END = re.compile(rf"\\end\{{?({'|'.join(ENVIRONMENTS + FOREIGN)})\b|(?<!\\)\\\]|\$\$")


class Body:
    """A display's text. `closer` is an environment's name or a closing sign."""

    def __init__(self, start: Token, closer: str, stream: Stream, macros: Macros) -> None:
        self.start, self.kind, self._macros = start, closer.removesuffix("*"), macros
        self.tokens: list[Token] = []
        self.problem, self.end = "", start.place
        try:
            self.end = _collect(self.tokens, start, closer, stream, macros)
        except (Unread, RecursionError) as error:
            self.problem = cause(error, start)
        self.marks = [token for token in self.tokens if token.is_mark]
        self.tokens = [token for token in self.tokens if not token.is_mark]

    def read(self, marks: list[Token], silenced: set[SourcePlace], *, is_scope: bool) -> Equations:
        """What it defines ends with it, if it `is_scope`."""
        mark = self._marked(marks)
        found = self._equations(silenced, is_scope=is_scope)
        chains = (
            " ".join(
                [chain.steps[0].written[0], *(part for step in chain.steps for part in step.written[1:])]
            )
            for chain in found.chains
            if chain.steps
        )
        return replace(
            found, mark=mark and replace(mark, written=", ".join(chains), shorthands=found.shorthands)
        )

    def _marked(self, marks: list[Token]) -> Display | None:
        """As ``verify`` reads it. A mark may also stand inside the display."""
        macros, body, place = self._macros, self.tokens, self.start.place
        if not (marks := marks + self.marks):
            return None
        depth = len(macros.groups)
        try:
            if self.problem or self.kind in FOREIGN:
                raise Unread(self.problem or f"{place}: the environment {self.kind} is not read. Use align")
            macros.groups.append(TexGroup(""))
            expand_all = partial(expanded, macros, obey=partial(define, macros))
            hypotheses = [expand_all(tokens_of(mark.text[1:], mark.place)) for mark in marks]
            body = expand_all(body)
            return Display(_label(body), place, *formula_of(place, self.kind, body, hypotheses))
        except (Unread, RecursionError) as error:
            return Display(_label(body), place, problem=cause(error, self.start))
        finally:
            macros.close_to(depth)
            macros.settle()

    def _equations(self, silenced: set[SourcePlace], *, is_scope: bool) -> Equations:
        macros, place, depth = self._macros, self.start.place, len(self._macros.groups)
        try:
            if self.problem:
                raise Unread(self.problem)
            if is_scope:
                macros.groups.append(TexGroup(""))
            text = self._without_arguments()
            found = expand_formula(macros, text)
            if len(found.tokens) > MAX_TOKENS:
                raise Unread(f"{place}: it has {len(found.tokens):,} tokens, and the limit is {MAX_TOKENS:,}")
            read = equations_of(self.kind, place, text, found, silenced)
            return replace(read, end=self.end, shorthands=shorthands(macros, text))
        except (Unread, RecursionError) as error:
            labels = tuple(filter(None, [_label(self.tokens)]))
            return Equations(place, self.end, (), labels, problem=cause(error, self.start))
        finally:
            macros.close_to(depth)

    def _without_arguments(self) -> Sequence[Token]:
        stream = Stream(self.tokens)
        if self.kind.endswith("numcases"):
            opening, closing = (tokens_of(rf"\{end}{{cases}}", self.start.place) for end in ("begin", "end"))
            return [*stream.argument(self.start), *opening, *stream.pending[::-1], *closing]
        if self.kind in _WITH_ARGUMENT:
            stream.optional(self.start)
            if stream.word(self.start).startswith("alignat") and stream.peek() == "{":
                stream.argument(self.start)
        return stream.pending[::-1]


def second_dollar(stream: Stream) -> bool:
    if stream.source and not stream.pending:
        return bool(stream.source.skip(_DOLLAR))
    after = stream.next()
    stream.put([after] if after and after.text != "$" else [])
    return bool(after and after.text == "$")


def _label(body: list[Token]) -> str:
    found = re.search(r"\\label\s*(?:\[\w*\])?\{([^{}]*)\}", written(body))
    return found[1] if found else ""


def _collect(body: list[Token], start: Token, closer: str, stream: Stream, macros: Macros) -> SourcePlace:
    """Gives the place of its end. A display that is never closed ends with its paragraph."""

    def ends_a_display(name: str) -> bool:
        if name in macros.defined and ("ends", name) not in macros.known:
            macros.known["ends", name] = bool(_END.search(written(macros.defined[name].body)))
        return bool(macros.known.get(("ends", name)))

    closers = closer, r"\end" + closer.removesuffix("*")
    opening = None if r"\[" in macros.defined else r"\["
    while (token := stream.next()) and token.text != opening:
        tokens, name = [token], ""
        if token.text in (r"\begin", r"\end"):
            inside = stream.argument(token)
            tokens += [token._replace(text="{"), *inside, token._replace(text="}")]
            name = written(inside).strip()
        if token.text in closers or (token.text, name) == (r"\end", closer):
            return token.place
        if (token.text, closer) == ("$", "$$") and second_dollar(stream):
            return token.place
        if name.removesuffix("*") in (*ENVIRONMENTS, "document"):
            stream.put(tokens)
            break
        if ends_a_display(token.text + name) and token.text != r"\begin":  # also the author's own environment
            expand(macros, token._replace(text=token.text + name), stream)
            macros.close(name)
        else:
            body += tokens
    stream.put([token] if token and token.text == opening else [])
    end = next((at for at, each in enumerate(body) if each.text == PARAGRAPH), len(body))
    while end and (body[end - 1].is_mark or body[end - 1].text.isspace()):  # these are the next display's
        end -= 1
    stream.put(body[end:])
    stream.wasted += len(body) - end
    del body[end:]
    raise Unread(f"{start.place}: this display is never closed")
