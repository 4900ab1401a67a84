"""Phrases that the grammar cannot take as they are written: each becomes tokens that it can.

The variable of an optimum gets its shape, as `u ∈ \\space{rows}{columns}`, with 0 for a size not given.
"""

import re
import string

from ..terms import Unreadable
from .ellipses import RANGE
from .sets import membership, stated
from .tokens import MEAN, OPENING, RELATIONS, Tokens, closing, depths, is_name, joined, split
from .typed import two_readings

SPACE, GIVEN, EXISTS, CASES = r"\space", r"\given", r"\exists", r"\operatorname{cases}"
ARGUMENTS = {r"\operatorname{argmin}": r"\min", r"\operatorname{argmax}": r"\max"}
OPTIMA = (r"\min", r"\max", r"\inf", r"\sup")
SUCH_THAT = (":", *(rf"\operatorname{{{word}}}" for word in ("s.t.", "st", "suchthat", "subjectto", "with")))
_PARTING = (",", ";", r"\operatorname{and}", r"\land", r"\wedge", *SUCH_THAT)
_INDICES = set("ijklmn")
_COUNTS = set("ijklmndNT")
_OUTSIDE = {
    r"\lim": "a limit",
    r"\limsup": "a limit",
    r"\liminf": "a limit",
    r"\Pr": "a probability",
    r"\mathbb{P}": "a probability",
    r"\operatorname{Pr}": "a probability",
    r"\operatorname{Prob}": "a probability",
    r"\lesssim": "a bound up to a constant",
    r"\gtrsim": "a bound up to a constant",
    r"\asymp": "a bound up to a constant",
    r"\approx": "an approximation",
}


def plain(line: Tokens) -> Tokens:
    for at in reversed(range(len(line))):
        token, after = line[at], line[at + 1 : at + 2]
        if token in _OUTSIDE or (token in (r"\mathcal{O}", r"\tilde{O}") and after == ["("]):
            what = _OUTSIDE.get(token, "an order of growth")
            raise Unreadable(f"{what} is not in the language, which has only exact relations")
        if token == r"\cases":
            line = [
                *line[:at],
                *_cases(line[at + 2 : closing(line, at + 1)]),
                *line[closing(line, at + 1) + 1 :],
            ]
        elif token == r"\int":
            line = _with_integrand(line, at)
        elif token == MEAN or token.lower() in (r"\operatorname{var}", r"\operatorname{cov}"):
            line = _with_condition(line, at)
        elif token in (*OPTIMA, *ARGUMENTS, EXISTS):
            line = _with_variables(line, at)
        elif token == "_" and line[at - 1] not in (*OPTIMA, *ARGUMENTS, EXISTS, r"\sum", r"\prod"):
            line = [
                *line[: at + 2],
                *_slices(line[at + 2 : closing(line, at + 1)]),
                *line[closing(line, at + 1) :],
            ]
    return line


def _past_scripts(line: Tokens, at: int) -> int:
    while line[at : at + 1] in (["_"], ["^"]):
        at = closing(line, at + 1) + 1
    return at


def _listed(items: list[Tokens]) -> Tokens:
    return [token for item in items for token in (*item, ",")][:-1]


def _cases(inside: Tokens) -> Tokens:
    """As a function of each value and its conditions, which stand in brackets."""
    rows, items = split(inside, ("\\\\",)), []
    for position, row in enumerate(rows, 1):
        value, *rest = (_bare(cell) for cell in split(row, ("&",)))
        condition = [token for cell in rest for token in cell]
        if condition[:1] and condition[0] in (
            r"\operatorname{if}",
            r"\operatorname{for}",
            r"\operatorname{when}",
        ):
            condition = condition[1:]
        is_rest = condition in (
            [r"\operatorname{otherwise}"],
            [r"\operatorname{else}"],
            [r"\operatorname{otherwise.}"],
        )
        if not condition or (is_rest and position < len(rows)):
            raise Unreadable("each case is a value, an & and its condition. Only the last may be “otherwise”")
        items += [value] if is_rest else [value, ["(", *_listed(split(condition, _PARTING[:5])), ")"]]
    return [CASES, "(", *_listed(items), ")"]


def _bare(cell: Tokens) -> Tokens:
    return cell[:-1] if cell[-1:] in ([","], ["."], [";"]) else cell


def _with_integrand(line: Tokens, at: int) -> Tokens:
    """In brackets, up to its differential."""
    start = _past_scripts(line, at + 1)
    for k, depth in enumerate(depths(line[start:]), start):
        if depth < 0 or (not depth and line[k] in RELATIONS):
            break
        if not depth and line[k] == "d" and line[k + 1 : k + 2] and is_name(line[k + 1]):
            after = line[k + 2 : k + 4]
            is_outer = after[:1] == ["d"] and after[1:] != [line[k + 1]]
            if (
                after
                and not is_outer
                and (is_name(after[0]) or after[0] in ("(", r"\frac") or after[0].isdigit())
            ):
                raise two_readings(r"what follows a differential may be inside the integral. Write it before")
            return [
                *line[:at],
                "(",
                *line[at:start],
                "(",
                *(line[start:k] or ["1"]),
                ")",
                line[k + 1],
                ")",
                *line[k + 2 :],
            ]
    raise Unreadable(r"an integral ends with its differential, as in \int_a^b f(t)\,dt")


def _with_condition(line: Tokens, at: int) -> Tokens:
    """In E[|x| | y], the bar that is left over comes before what is given."""
    start = _past_scripts(line, at + 1)
    if line[start : start + 1] not in (["("], ["["], [r"\{"]):
        return line
    inside = line[start + 1 : closing(line, start)]
    bars = [k for k, depth in enumerate(depths(inside)) if not depth and inside[k] == "|"]
    if len(bars) % 2 == 0:
        return line
    return [*line[: start + 1 + bars[-1]], GIVEN, *line[start + 2 + bars[-1] :]]


def _slices(subscript: Tokens) -> Tokens:
    items = []
    for item in split(subscript, (",",)):
        first, *rest = split(item, (":",))
        items.append(
            [RANGE, "{", *first, "}", "{", *rest[0], "}"] if first and len(rest) == 1 and rest[0] else item
        )
    return _listed(items)


def _with_variables(line: Tokens, at: int) -> Tokens:
    if (
        line[at + 1 : at + 2] == [r"\{"]
        and len(parts := split(line[at + 2 : closing(line, at + 1)], (":",))) == 2
    ):
        below = declarations(parts[1], line[:at] + parts[0], is_real=False)  # as in min {g(u) : u ∈ C}
        return [
            *line[: at + 1],
            "_",
            "{",
            *below,
            "}",
            "(",
            *parts[0],
            ")",
            *line[closing(line, at + 1) + 1 :],
        ]
    if line[at + 1 : at + 2] != ["_"]:
        return line
    end = closing(line, at + 2)
    below = declarations(line[at + 3 : end], line[:at] + line[end + 1 :], is_real=line[at] in ARGUMENTS)
    return [*line[: at + 3], *below, *line[end:]]


def is_declaration(space: Tokens) -> bool:
    """Whether a set is written out, as ℝⁿ and [0, 1] are, and is not a name."""
    return bool(space) and (
        space[0] in ("[", "(", r"\{") or space[0].startswith(r"\mathbb") or space[0] == r"\mathbf{R}"
    )


def declarations(below: Tokens, elsewhere: Tokens, *, is_real: bool) -> Tokens:
    """What stands below an optimum, with each real variable in its space. An index is left as it is."""
    items = [item for item in split(below, _PARTING) if item]
    if SPACE in below or not items:
        return below
    if family := _whole_family(items[:3]):
        return _listed([family, *items[3:]])
    spaces: dict[str, Tokens] = {}
    conditions: list[Tokens] = []
    waiting: list[str] = []
    for item in items:
        name, *space = split(item, (r"\in",))
        if len(item) == 1 and is_name(item[0]) and not conditions:
            waiting.append(item[0])
        elif len(name) == 1 and len(space) == 1 and is_declaration(space[0]) and name[0] not in spaces:
            member = membership(name, space[0])
            if member.whole:
                return below
            rows, columns, *_ = *member.sizes, ["1"], ["1"]
            for letter in (*waiting, name[0]):
                spaces[letter] = ["{", *rows, "}", "{", *columns, "}"]
                conditions += [stated(template, [letter]) for template in member.relations]
            waiting = []
        else:
            conditions.append(item)
    is_shared = bool(conditions) and is_name(conditions[0][0]) and set(waiting).isdisjoint(conditions[0])
    if waiting and is_shared and conditions[0][1] in (*RELATIONS, r"\in"):  # as in u, v ∈ C and a, b > 0
        if conditions[0][1] != r"\in" and not _are_alike([*waiting, conditions[0][0]]):
            raise two_readings(f"“{joined(below)}” bounds the last letter, or each. Give each its own set")
        conditions[:0] = [[letter, *conditions[0][1:]] for letter in waiting]
        waiting.append(conditions[len(waiting)][0])
    letters = waiting or ([] if spaces else _variable_of(conditions[0]))
    if not spaces and (RANGE in below or (not is_real and _are_indices(letters, below, elsewhere))):
        return _listed(items)
    if not spaces and not (waiting or _has_one_variable(conditions, letters)):
        raise two_readings(f"“{joined(below)}” does not say which letter varies. Start with u ∈ ℝⁿ")
    spaces |= {letter: ["{", "0", "}", "{", "0", "}"] for letter in letters}
    return _listed([[letter, r"\in", SPACE, *shape] for letter, shape in spaces.items()] + conditions)


def _are_alike(letters: list[str]) -> bool:
    """As a, b are, and μ, σ and x, t are not."""
    return "".join(letters) in string.ascii_letters


def _whole_family(items: list[Tokens]) -> Tokens:
    """W_1, …, W_N is W, in a space that has no rows and keeps the N for its columns."""
    found = re.fullmatch(r"(\S+) _ \{ 1 \} , \\dots , \1 _ \{ ([^{}]+) \}", " , ".join(map(" ".join, items)))
    return [found[1], r"\in", SPACE, "{", "0", "}", "{", *found[2].split(), "}"] if found else []


def _variable_of(condition: Tokens) -> list[str]:
    """The x of x ≥ 0, of a ≤ x ≤ b and of ‖x‖ = 1."""
    sides = split(condition, (*RELATIONS, r"\in", r"\notin"))
    side = sides[1] if len(sides) > 2 or (len(sides) == 2 and not any(map(is_name, sides[0]))) else sides[0]
    unscripted = [
        token for at, token in enumerate(side) if side[max(at - 2, 0) : at] not in (["_", "{"], ["^", "{"])
    ]
    letters = list(dict.fromkeys(filter(is_name, unscripted)))
    return letters if len(letters) == 1 or set(letters) <= _INDICES else []


def _has_one_variable(conditions: list[Tokens], letters: list[str]) -> bool:
    """Unlike x ≥ 0, y ≥ 0, and unlike 0 ≤ s ≤ t ≤ 1 and ‖x‖ = ‖y‖ = 1."""
    sides = split(conditions[0], RELATIONS)
    is_chain = len(sides) > 3 or (len(sides) == 3 and "=" in conditions[0])
    return bool(letters) and not is_chain and all(set(letters) & set(each) for each in conditions)


def _are_indices(letters: list[str], below: Tokens, elsewhere: Tokens) -> bool:
    scripts = (
        elsewhere[at : closing(elsewhere, at + 1)]
        for at, token in enumerate(elsewhere)
        if token == "_" and elsewhere[at - 1] not in (*OPTIMA, *ARGUMENTS, r"\nabla", r"\Pi", MEAN)
    )
    lowered = {token for script in scripts for token in script if token not in OPENING}
    if any(letter in _INDICES | lowered for letter in letters):
        return True
    if letters == ["t"] and r"\in" not in below and _COUNTS & set(below):
        raise two_readings(r"t runs over whole or over real numbers. Call it i, or write t \in [a, b]")
    return False


def with_reals(span: Tokens, line: Tokens) -> Tokens:
    """`∀ t ≥ 0` is about real numbers if t is the argument of a curve, and so is `∀ ε > 0`."""
    if len(span) != 3 or span[1] not in (r"\ge", ">") or span[2] != "0" or not is_name(letter := span[0]):
        return span
    scripts = (line[at : closing(line, at + 1)] for at, token in enumerate(line) if token in ("_", "^"))
    is_time = any(
        line[at].startswith((r"\dot", r"\ddot")) and line[at + 1 : at + 4] == ["(", letter, ")"]
        for at in range(len(line))
    )
    if any(letter in script for script in scripts) or not (
        is_time or letter in (r"\epsilon", r"\varepsilon")
    ):
        return span
    return [letter, r"\in", "[" if span[1] == r"\ge" else "(", "0", ",", r"\infty", ")"]


def with_existence(line: Tokens) -> Tokens:
    """`∃ u ∈ C : …` and `… for some u ∈ C`, with all that is said of u below the ∃."""
    if len(parts := split(line, (r"\operatorname{forsome}",))) == 2:
        line = [EXISTS, *parts[1], ":", *_bare(parts[0])]
    if line[:1] in (
        [r"\operatorname{thereexists}"],
        [r"\operatorname{thereis}"],
        [r"\operatorname{thereexist}"],
    ):
        line = [EXISTS, *line[1:]]
    if line[:1] != [EXISTS]:
        return line
    if r"\forall" in line or r"\operatorname{forall}" in line:
        raise two_readings(
            "what exists may be one value for all, or may vary. Only “for all” first is in the language"
        )
    return [EXISTS, "_", "{", *line[1:], "}"]
