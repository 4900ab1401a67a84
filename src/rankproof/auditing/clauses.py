"""What a formula in the text says: relations, shapes and laws."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from ..theory.terms import Unreadable
from .kinds import MATRIX, SCALAR
from .letters import Letters, space_of
from .operators import raw
from .parsing import Habits, expression, tolerant
from .spelling import SIGNS, Tokens, joined, outside, split, tokens
from .trees import TWO, UNIT, ZERO, Node, is_symbol, latex, name, relation, stem
from .trees import letters as letters_of

_PARTING = (",", ";", r"\quad", r"\operatorname{and}", r"\forall", r"\operatorname{forall}")
LINKS = (*SIGNS, r"\in", r"\sim", ":")
_LOGIC = {r"\implies", r"\iff", r"\Leftrightarrow", r"\exists", r"\not", r"\operatorname{or}", r"\lor"}
_LOGIC |= {r"\operatorname{if}", r"\Longleftrightarrow"}


@dataclass
class Said:
    relations: list[Node] = field(default_factory=list)
    shapes: list[tuple[Node, str, tuple[str, ...]]] = field(default_factory=list)  # symbol, kind, sizes
    subjects: list[Node] = field(default_factory=list)  # the symbols that it declares or describes
    confined: list[Node] = field(default_factory=list)  # functions whose domain is not a whole space
    standing: list[Node] = field(default_factory=list)  # what a name such as “step size” means everywhere
    has_subspace: bool = False  # it puts a vector into one, which may make any inner product vanish
    lasts: dict[Node, Node] = field(default_factory=dict)  # relations that hold for i = 1, …, n, with that n
    is_whole: bool = True  # nothing in it was passed over


def trimmed(text: str) -> Tokens:
    found = tokens(text)
    while found and found[-1] in (".", ",", ";", r"\quad"):
        found = found[:-1]
    return found


def subjects(text: str) -> list[Node]:
    """The f of f: ℝⁿ → ℝ, and the A and B of A, B ∈ ℝⁿˣⁿ."""
    try:
        found = trimmed(text)
    except Unreadable:
        return []
    listed = split(split(found, (*LINKS, r"\leftarrow", r"\gets"))[0], (",",))
    return [node for each in listed if (node := tolerant(each, Habits())).kind != "raw"]


def read(text: str, letters: Letters) -> Said:
    """A formula that may list several relations and declarations."""
    said = Said()
    try:
        found = trimmed(text)
    except Unreadable:
        return Said(is_whole=False)
    if _LOGIC & set(found):
        return Said(is_whole=False)
    waiting: list[Tokens] = []  # the a and b of a, b, c > 0
    pieces = [piece for piece in split(found, _PARTING) if piece]
    habits = letters.habits([side for piece in pieces for side in split(piece, LINKS) if side])
    for piece in pieces:
        signs = [piece[at] for at in outside(piece, LINKS)]
        if not signs:
            waiting += [piece] if piece != (r"\dots",) else []
            continue
        first, *others = split(piece, LINKS)
        for subject in (*waiting, first) if len(signs) == 1 or signs[0] == ":" else (first,):
            try:
                _clause([subject, *others], signs, habits, letters, said)
            except Unreadable:
                said.is_whole = False
        if (r"\dots",) in pieces and len(signs) == 1 and len(waiting) == 1:
            said.lasts |= _of_every_member(said.relations[-2:])
        waiting = []
    said.relations += said.lasts
    if waiting and said.relations and any("=" in piece for piece in pieces[-len(waiting) - 2 :]):
        said.relations = [each for each in said.relations if not _starts_a_range(each)]
    return said


def _of_every_member(ends: list[Node]) -> dict[Node, Node]:
    """a_i > 0 and n, for a_1 > 0 and a_n > 0."""
    members = [each.parts[0] for each in ends if each.kind == "relation" and each.parts[0].kind == "below"]
    if len(members) < 2 or members[0].parts != (members[1].parts[0], UNIT) or letters_of(ends[0].parts[1]):
        return {}
    member = members[0]._replace(parts=(members[0].parts[0], name("i")))
    return {relation(member, ends[0].text, ends[0].parts[1]): members[1].parts[1]}


def _starts_a_range(formula: Node) -> bool:
    """The i = 1 of i = 1, …, n."""
    return formula.text == "=" and formula.parts[0].kind == "name" and formula.parts[1].kind == "number"


def _clause(sides: list[Tokens], signs: list[str], habits: Habits, letters: Letters, said: Said) -> None:
    subject = expression(sides[0], habits)
    if signs[0] == ":":
        domain, *values = split(sides[1], (r"\to", r"\mapsto"))
        if values:
            letters.declare_function(subject)
            said.subjects.append(subject)
            said.confined += [] if space_of(domain) else [subject]
            if space := space_of(values[-1]):
                said.shapes.append((Node("call", "", (subject, ZERO)), space[0], ()))
        return
    if signs[-1] in (r"\in", r"\sim"):
        _membership(subject, signs[-1], sides[-1], habits, letters, said)
        sides, signs = sides[:-1], signs[:-1]
    if not set(signs) <= set(SIGNS):
        raise Unreadable("it mixes relations and sets")
    terms = [expression(side, habits) for side in sides]
    said.relations += [linked(a, sign, b) for (a, b), sign in zip(pairwise(terms), signs, strict=True)]


def linked(left: Node, sign: str, right: Node) -> Node:
    """A relation with what it defines on its left."""
    if sign == "=:" or (sign == ":=" and is_symbol(right) and not is_symbol(left)):
        left, right = right, left
    return relation(left, sign.replace(":", ""), right)


def _membership(x: Node, sign: str, found: Tokens, habits: Habits, letters: Letters, said: Said) -> None:
    text = " ".join(found)
    ends = split(found[1:-1], (",",))
    if sign == r"\sim":
        letters.random.add(stem(x).text)
        said.relations.append(Node("law", rf"{latex(x)} \sim {joined(found)}", (x, raw(found))))
    elif space := space_of(found):
        said.subjects.append(x)
        said.shapes.append((x, *space))
        said.standing += [relation(name(size), r"\ge", UNIT) for size in space[1] if size]
        said.relations += _of_cone(x, space[0], text)
    elif text.startswith(r"\mathbb{N}"):
        said.relations.append(relation(x, r"\ge", ZERO))
    elif minimum := re.fullmatch(
        r"\\operatorname\{argmin\}(?: _ (?:\w|\{ \w \\in \\mathbb\{R\}(?: \^ \w)? \}))? (\S+)(?: \( \w \))?",
        text,
    ):
        said.relations.append(Node("minimizes", "", (name(minimum[1]), x)))
    elif text in (r"\{ 0 , 1 \}", r"\{ - 1 , 1 \}", r"\{ - 1 , + 1 \}", r"\{ \pm 1 \}"):
        said.relations.append(relation(Node("power", "", (x, TWO)), "=", x if "0" in text else UNIT))
    elif found[:1] in (("(",), ("[",)) and len(ends) == 2 and found[-1] in ")]" and _is_one_bracket(found):
        low, high = (tolerant(end, habits) for end in ends)
        if r"\infty" not in ends[0]:
            said.relations.append(relation(low, "<" if found[0] == "(" else r"\le", x))
        if r"\infty" not in ends[1]:
            said.relations.append(relation(x, "<" if found[-1] == ")" else r"\le", high))
    else:
        said.is_whole = False
        said.has_subspace |= (
            re.search(r"range|ker|null|span|col|row|perp|im\}", text, re.IGNORECASE) is not None
        )


def _is_one_bracket(found: Tokens) -> bool:
    return len(outside(found, ("(", "["))) == 1


def _of_cone(x: Node, kind: str, space: str) -> list[Node]:
    is_strict = "+ +" in space or "> 0" in space
    if kind == SCALAR and re.search(r"[_^] (?:\{ )?(?:\+|(?:>|\\ge) 0)", space):
        return [relation(x, ">" if is_strict else r"\ge", ZERO)]
    if kind == MATRIX and "{S}" in space:
        return [relation(x, r"\succ" if is_strict else r"\succeq", ZERO) if "+" in space else symmetric(x)]
    return []


def symmetric(x: Node) -> Node:
    return relation(x, "=", Node("transpose", "", (x,)))
