"""A formula's tokens as a tree, without what only changes its look."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from ..theory.notation.tokens import RELATIONS, tokens
from .commands import ARGUMENTS, CITATIONS, OPERATOR_NAMES, REFERENCES, TABLES, is_known
from .tokens import SourcePlace, Stream, Token, Unread, braced, spelled, written

TEXTS = re.compile(r"\\(text(rm|it|up|normal|sf|tt|sc|sl)?|[mhf]box|emph|(raise|scale|resize|color|make)box)")
_BEFORE_TEXT = {r"\raisebox": 1, r"\scalebox": 1, r"\resizebox": 2, r"\colorbox": 1}
_WRAPPERS = ("split", "aligned", "alignedat", "gathered", "multlined", "subarray")
_FONTS = {rf"\{name}": rf"\math{name}" for name in ("bf", "rm", "cal", "sf", "it", "tt")}
_DROPPED = re.compile(
    r"\\(relax|[bB]igg?[lrm]?|middle|(display|text|(script)?script)style|(no|display)?limits|tiny"
    r"|(script|footnote|normal)size|small|[lL]arge|nonscript|normalfont|[a-z]{2}family|allowbreak|nobreak|hfill|(math)?strut|qed|(un)?boldmath"
    r"|(neg)?(thin|med|thick)space|enspace|enskip|centering|noindent|par|newline|(begin|end)group"
    r"|[-,;:!/> \n])|~|\n\n"
)
_WIDE_SPACES = ("\\ ", r"\;", "~", r"\enspace", "\\\n")
_SKIPS = (r"\kern", r"\mkern", r"\hskip", r"\mskip")
_LENGTH = re.compile(r"\s*-?\s*[\d.]*\s*(pt|e[mx]|[mc]m|in|mu|\\[a-z]+)\s*")
_OF_THE_ROW = {r"\label": "label", r"\tag": "tag", r"\intertext": "between", r"\shortintertext": "between"}
_UNSEEN = dict.fromkeys((r"\noalign", r"\vspace", r"\vphantom", r"\footnote", r"\color", r"\mspace"), 1)
_UNSEEN |= {r"\nonumber": 0, r"\notag": 0, r"\footnotemark": 0, r"\index": 1, r"\raisetag": 1, r"\rule": 2}
_UNSEEN |= {r"\stepcounter": 1, r"\refstepcounter": 1, r"\addtocounter": 2, r"\setlength": 2}
_INDENTS = re.compile(r"\\(q?quad|hspace|h?phantom)")
_UNWRAPPED = re.compile(
    r"\\(A?boxed|smash|math[clr]lap|math(open|close|bin|rel|ord|punct|inner)|(text|math)color|cramped"
    r"|[bx]?cancel|(under|over)brace|(under|over)bracket)"
)
_STACKED = (r"\overset", r"\underset", r"\stackrel")
_ARROWS = re.compile(r"\\x(left|right|Right|Left|leftright|Leftright)arrow")
_OPERATORS = (
    *OPERATOR_NAMES,
    r"\operatorname",
    r"\mathrm",
    r"\text",
    r"\mathop",
    r"\mathbb",
    r"\sum",
    r"\prod",
)
_JOINED = {":=": r"\coloneqq", r"\colon=": r"\coloneqq", "=:": r"\eqqcolon", r"=\colon": r"\eqqcolon"}
_JOINED |= {"<=": r"\le", ">=": r"\ge", r"\not=": r"\ne", r"\not\in": r"\notin"}
_BETWEEN = {r"\over": r"\frac", r"\choose": r"\binom"}
DEFINES, IS_DEFINED = (r"\coloneqq", r"\triangleq", r"\coloneq"), (r"\eqqcolon",)


@dataclass(slots=True)
class Item:
    """A token, a command with its arguments, a group or a matrix. `head` is its first token.

    It is made of the formula's tokens from `start` up to `end`.
    """

    head: str
    text: str
    place: SourcePlace
    start: int = 0
    end: int = 0
    inside: Sequence["Item"] = ()  # of a group or an environment
    words: Sequence[Token] = ()  # of a text
    spaces: int = 0  # how many tokens before it only make space

    @property
    def is_relation(self) -> bool:
        return _is_relation(self.text)


Items = list[Item]


@dataclass(frozen=True)
class Aside:
    """What the items leave out, from the token at `start` on.

    `kind` is "label", "tag", "between" rows, a "note" on a sign, or the note of a "brace" on `subject`.
    """

    kind: str
    start: int
    tokens: Sequence[Token] = ()
    subject: str = ""


def latex(items: Sequence[Item]) -> str:
    return spelled(item.text for item in items).strip()


def items_of(found: Sequence[Token]) -> Items:
    """For the language of statements, which refuses by itself the commands that it does not know."""
    formula = Formula(found, takes_any_command=True)
    if problem := formula.problem():
        raise Unread(problem)
    return formula.items


@dataclass
class Formula:
    """The items of expanded tokens. A command that is not known stands with the groups after it."""

    tokens: Sequence[Token]
    problems: dict[int, str] = field(default_factory=dict)  # by the position of a token, with their places
    takes_any_command: bool = False
    items: Items = field(init=False)
    asides: list[Aside] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.items = self._all([Token(t.text, t.place, t.final, at) for at, t in enumerate(self.tokens)])
        self._spoiled = sorted(self.problems)

    def problem(self, start: int = 0, end: int | None = None) -> str:
        """The first reason why these of its tokens have no sure reading, or nothing."""
        at = bisect_left(self._spoiled, start)
        is_within = at < len(self._spoiled) and (end is None or self._spoiled[at] < end)
        return self.problems[self._spoiled[at]] if is_within else ""

    def _all(self, found: Sequence[Token]) -> Items:
        stream, items = Stream(found), Items()
        lead, clear = None, found[0].offset if found else 0  # where a bracket's size, and where space, starts
        while stream.peek():
            token = stream.pending.pop()
            made = self._item(token, stream)
            end = stream.pending[-1].offset if stream.pending else found[-1].offset + 1
            if not made:
                lead = token.offset if token.text.lower().startswith((r"\big", r"\left")) else None
                if items and token.text == r"\right":
                    items[-1].end = end
                clear = clear if _DROPPED.fullmatch(token.text) or token.text == r"\left" else end
                continue
            made[0].start, made[-1].end = token.offset if lead is None else lead, end
            made[0].spaces, lead, clear = made[0].start - clear, None, end
            if sign := items and _joined(items[-1].text, made[0].text):
                items[-1] = replace(items[-1], head=sign, text=sign, place=made[0].place, end=made[0].end)
                del made[0]
            items += made
        return items

    def _argument(self, of: Token, stream: Stream) -> Items:
        if stream.peek().startswith("\\"):  # as in x^\mathsf{T}
            return self._item(stream.pending.pop(), stream)
        return _as_one(self._all(stream.argument(of)))

    def _problem(self, token: Token, message: str) -> None:
        self.problems.setdefault(token.offset, f"{token.place}: {message}")

    def _item(self, token: Token, stream: Stream) -> Items:
        text = token.text
        if len(text) == 1 and text not in "{}^_~":
            return _one(token, text)
        if text == "{":
            return self._group(token, stream)
        if text == "}":
            raise Unread(f"{token.place}: this }} closes nothing")
        if (layout := self._layout(token, stream)) is not None:
            return layout
        if text == r"\begin":
            return self._environment(token, stream)
        if text in _FONTS:
            rest, stream.pending = stream.pending[::-1], []
            return _one(token, f"{_FONTS[text]}{{{latex(self._all(rest))}}}", _FONTS[text])
        if TEXTS.fullmatch(text):
            return self._text(token, stream)
        if _UNWRAPPED.fullmatch(text):
            return self._unwrapped(token, stream)
        if text in _STACKED or _ARROWS.fullmatch(text):
            return self._stacked(token, stream)
        if text == r"\substack":
            rows = self._argument(token, stream)
            return [replace(each, text=",") if each.head == "\\\\" else each for each in rows]
        if text in (r"\left", r"\right") and stream.peek() in ("<", ">", "."):
            angle = {"<": r"\langle", ">": r"\rangle"}.get(stream.word(token))
            return _one(token, angle, angle) if angle else []
        if text in REFERENCES or CITATIONS.fullmatch(text):
            stream.take("*")
            stream.optional(token)
            return _one(token, f"{text}{{{stream.word(token)}}}")
        return self._command(token, stream)

    def _command(self, token: Token, stream: Stream) -> Items:
        text = token.text
        if not is_known(text) and text not in _BETWEEN:
            if not self.takes_any_command:
                self._problem(token, f"the command {text} is not known")
            while stream.peek() == "{":
                text += f"{{{latex(self._argument(token, stream))}}}"
            return _one(token, text)
        if text == r"\operatorname" and stream.take("*"):
            text += "*"
        if text == r"\sqrt" and (root := stream.optional(token)):
            text += f"[{latex(self._all(root))}]"
        if text == r"\textbf" and stream.peek() == "{":
            words = stream.argument(token)
            if " " in written(words):
                return [replace(_one(token, rf"\text{{{written(words)}}}", r"\text")[0], words=words)]
            return _one(token, f"{text}{{{latex(self._all(words))}}}")
        arguments = [self._argument(token, stream) for _ in range(ARGUMENTS.get(token.text, 0))]
        if token.text in (r"\operatorname", r"\mathop") and len(arguments[0]) == 1:
            (inner,) = arguments[0]
            if inner.head in (r"\mathrm", r"\text"):
                return _one(token, inner.text.replace(inner.head, r"\operatorname", 1), r"\operatorname")
            if not inner.text.isalpha():
                return [inner]
        return _one(token, text + "".join(f"{{{latex(each)}}}" for each in arguments))

    def _layout(self, token: Token, stream: Stream) -> Items | None:
        """Space, breaks, and what belongs to the row as a whole."""
        text = token.text
        if text in _WIDE_SPACES and stream.peek() in _WIDE_SPACES:
            while stream.peek() in _WIDE_SPACES:
                stream.next()
            return _one(token, r"\quad", r"\quad")
        if _DROPPED.fullmatch(text):
            return []
        if text in (r"\eqno", r"\leqno"):  # the rest is the number
            stream.pending.clear()
            return []
        if text in _SKIPS:
            length: list[Token] = []
            while not _LENGTH.fullmatch(written(length)) and len(length) < 20:
                length += stream.argument(token)
            return []
        if text == "\\\\":
            stream.take("*")
            if stream.pending and stream.pending[-1].text == "[":
                inside = [each.text for each in stream.pending[-2:-22:-1]]
                if "]" in inside and _LENGTH.fullmatch("".join(inside[: inside.index("]")])):
                    stream.optional(token)
            return _one(token, text + " ")
        indents = _INDENTS.fullmatch(text)
        if not (indents or text in _UNSEEN or text in _OF_THE_ROW):
            return None
        for _ in range(0 if text.endswith("quad") else _UNSEEN.get(text, 1)):
            stream.take("*")
            stream.optional(token)
            argument = stream.argument(token)
            if text in _OF_THE_ROW:
                after = stream.pending[-1].offset if stream.pending else len(self.tokens)
                start = after if "intertext" in text else token.offset
                self.asides.append(Aside(_OF_THE_ROW[text], start, argument))
        if "intertext" in text:  # it ends the row
            return _one(token, "\\\\ ", "\\\\")
        is_backwards = text == r"\hspace" and written(argument).strip().startswith("-")
        return _one(token, r"\quad", r"\quad") if indents and not is_backwards else []

    def _text(self, token: Token, stream: Stream) -> Items:
        """A box that holds nothing but mathematics is that."""
        stream.take("*")
        for _ in range(_BEFORE_TEXT.get(token.text, 0)):
            stream.argument(token)
        while token.text.endswith("box") and stream.optional(token) is not None:
            pass
        words = stream.argument(token)
        seen = [each for each in words if each.text != " " and not _DROPPED.fullmatch(each.text)]
        if not seen:
            return _one(token, r"\quad", r"\quad") if len(words) > 1 else []
        signs = [each.text for each in seen]
        if signs in (["."] * 3, [r"\dots"], [r"\ldots"]):
            return _one(token, r"\dots", r"\dots")
        if signs.count("$") == 2 and signs[0] == signs[-1] == "$":
            return self._all([each for each in words if seen[0].offset < each.offset < seen[-1].offset])
        return [replace(_one(token, rf"\text{{{written(words)}}}", r"\text")[0], words=words)]

    def _unwrapped(self, token: Token, stream: Stream) -> Items:
        stream.optional(token)
        if token.text.endswith("color"):
            stream.argument(token)
        content = self._argument(token, stream)
        if "brac" in token.text and stream.take("_" if "under" in token.text else "^"):
            note = self._taken(token, stream)
            self.asides.append(Aside("brace", token.offset, note, latex(content)))
        return content

    def _taken(self, of: Token, stream: Stream) -> list[Token]:
        """An argument that is no part of the formula."""
        is_command = stream.peek().startswith("\\")
        found = stream.argument(of)
        if is_command and (TEXTS.fullmatch(found[0].text) or found[0].text in ARGUMENTS):  # as in _\text{a}
            found += braced(stream.argument(of), found[0])
        return found

    def _group(self, token: Token, stream: Stream) -> Items:
        """Braces are kept unless they hold one thing, a relation or a change of colour."""
        coloured = stream.peek() == r"\color"
        inside = _as_one(self._all(stream.until(["}"], token)))
        if len(inside) <= 1 or coloured or any(item.is_relation for item in inside):
            return inside
        return [replace(_one(token, f"{{{latex(inside)}}}")[0], inside=inside)]

    def _environment(self, token: Token, stream: Stream) -> Items:
        name, inside, depth = stream.word(token), [], 1
        while each := stream.next():
            if not (depth := depth + (each.text == r"\begin") - (each.text == r"\end")):
                break
            inside.append(each)
        if not each or stream.word(each) != name:
            raise Unread(rf"{token.place}: no \end{{{name}}} ends this environment")
        inner = Stream(inside)
        if re.fullmatch(r"\[[tbclr]\]", written(inside[:3])) and (name in _WRAPPERS or "matrix" not in name):
            inner.optional(token)
        columns = f"{{{inner.word(token)}}}" if name in ("array", "alignedat", "subarray") else ""
        items = self._all(inner.pending[::-1])
        if name in _WRAPPERS:
            columns, name = "", "aligned"
        elif not TABLES.fullmatch(name):
            self._problem(token, f"the environment {name} is not read")
        text = rf"\begin{{{name}}}{columns} {latex(items)} \end{{{name}}}"
        if [each.text for each in self.tokens[max(token.offset - 2, 0) : token.offset] if each.text != " "][
            -1:
        ] in ([r"\{"], [r"\lbrace"], ["("], ["["]):
            return [replace(_one(token, text)[0], inside=items)]
        if name == "aligned" or (name == "array" and any(item.is_relation for item in items)):
            return [item for item in items if item.text != "&" or "rcl" not in columns]
        return [replace(_one(token, text)[0], inside=items)]

    def _stacked(self, token: Token, stream: Stream) -> Items:
        """A note on a relation is its reason, unless it makes another relation of it."""
        if token.text not in _STACKED:
            self.asides.append(
                Aside("note", token.offset, (stream.optional(token) or []) + stream.argument(token))
            )
            return _one(token, "\\" + token.text[2:], "\\" + token.text[2:])
        note = self._taken(token, stream)
        base = self._argument(token, stream)
        if len(base) != 1 or not (base[0].is_relation or base[0].text in _NOTED):
            script = latex(self._all(note))
            if token.text == r"\underset" and base and all(item.head in _OPERATORS for item in base):
                return [*base, *_one(token, f"_{{{script}}}", "_")]
            return _one(token, f"{token.text}{{{script}}}{{{latex(base)}}}".replace("stackrel", "overset", 1))
        word = re.sub(r"\\(?![Dd]elta|(?:var)?triangle)[a-z]+|\[\w+\]|[{}\s.]", "", written(note))
        if word == "?" and not self.takes_any_command:
            self._problem(token, "the relation is asked, and not stated")
        if base[0].is_relation and word in ("d", "D", "law", "!", "p", "P", "whp"):
            self._problem(token, f"the relation {base[0].text} with “{word}” on it is not in the language")
        if base[0].text == "=" and word.lower() in ("def", r"\triangle", r"\delta", r"\vartriangle"):
            return _one(token, DEFINES[0], DEFINES[0])
        self.asides.append(Aside("note", token.offset, note))
        return base


_NOTED = re.findall(
    r"\S+",
    r"\sim \approx \lesssim \gtrsim \simeq \asymp \to \rightarrow \longrightarrow \implies \iff \Rightarrow "
    r"\Longrightarrow \Leftrightarrow \Longleftrightarrow \in \subseteq \subset \propto \gets \leftarrow",
)


def _one(token: Token, text: str, head: str = "") -> Items:
    return [Item(head or token.text, text, token.place, token.offset, token.offset + 1)]


def _joined(first: str, second: str) -> str:
    """The one sign that two make."""
    return _JOINED.get(first + second) or (first + second if first == r"\not" else "")


def _as_one(items: Items) -> Items:
    r"""``a \over b`` takes all that is in its group."""
    for at, item in enumerate(items):
        if command := _BETWEEN.get(item.text):
            text = f"{command}{{{latex(items[:at])}}}{{{latex(items[at + 1 :])}}}"
            return [Item(command, text, item.place, items[0].start, items[-1].end)]
    return items


@cache
def _is_relation(text: str) -> bool:
    if len(text) > 30 or "{" in text or text in ARGUMENTS:
        return False
    try:
        return text in DEFINES or any(token in RELATIONS for token in tokens(text))
    except ValueError:
        return False
