"""What it says of a symbol that it lies in a set, or has a property that is named in words."""

import re
from dataclasses import dataclass, field

from ..terms import Unreadable
from .ellipses import RANGE
from .tokens import Tokens, closing, letter_of, split, tokens
from .typed import two_readings

ORTHOGONAL = r"@^\top @ = I ; @ @^\top = I"
_PROPERTIES = {
    "symmetric": r"@ = @^\top",
    "skew-?symmetric|antisymmetric": r"@^\top = -@",
    "psd|(symmetric)?positivesemi-?definite": r"@ \succeq 0",
    "s?pd|(symmetric)?positivedefinite": r"@ \succ 0",
    "orthogonal": ORTHOGONAL,
    "invertible|non-?singular": r"\det(@) \ne 0",
    "diagonal": r"@ = \operatorname{diag}(\operatorname{diag}(@))",
    "positive": "@ > 0",
    "non-?negative": r"@ \ge 0",
}
_NOUN = "(variable|vector|matrix|matrice|sample)?s?"
_RANDOM = {
    f"(jointly)?random{_NOUN}": "random",
    f"(mutually)?independent(random)?{_NOUN}": "independent",
    f"iid(random)?{_NOUN}": "iid",
}
HAS_VALUE = r"\operatorname{exists}"
_SIGNS = {r"\dagger": r"\ge", r"\ge0": r"\ge", "++": ">", ">0": ">"}
_UNKNOWN = "the set is not one of ℝ, ℝⁿ, ℝ^{m×n}, 𝕊ⁿ, ℕ, ℤ, {0,1}ⁿ, {1,…,n}, an interval, a range or a kernel"


@dataclass
class Membership:
    sizes: list[Tokens] = field(default_factory=list)  # none for a scalar
    relations: list[Tokens] = field(default_factory=list)  # with @ for the member
    whole: bool = False
    least: int | None = None  # of a whole number
    is_shaped: bool = True  # or else its relations give it its shape
    bounds_only: bool = False  # it may be said of any scalar, and not of a symbol alone


def property_of(token: str) -> str | None:
    """The relations that a word states, with @ for its subject and semicolons between them."""
    word = re.fullmatch(r"\\operatorname\{(?:is|are)?(.*)\}", token.lower())
    return next((text for key, text in _PROPERTIES.items() if word and re.fullmatch(key, word[1])), None)


def randomness_of(token: str) -> str | None:
    """ "random", "independent" or "iid", if a word says that."""
    word = re.fullmatch(r"\\operatorname\{(?:is|are)?(?:an?)?(.*)\}", token.lower().replace(".", ""))
    return next((kind for key, kind in _RANDOM.items() if word and re.fullmatch(key, word[1])), None)


def noun_of(token: str) -> str:
    """What a random symbol is said to be: "variable", "vector", "matri" or nothing."""
    return next((noun for noun in ("variable", "vector", "matri") if noun in token.lower()), "")


def is_description(token: str) -> bool:
    return bool(property_of(token) or randomness_of(token)) or token == HAS_VALUE


def stated(template: Tokens, name: Tokens) -> Tokens:
    """A relation of `Membership`, about a subject."""
    is_plain = len(name) == 1 or (name[1:2] == ["_"] and closing(name, 2) == len(name) - 1)
    subject = ["(", *name, ")"] if "^" in template and not is_plain else name
    return [part for token in template for part in (subject if token == "@" else [token])]


def is_capital(name: str) -> bool:
    return letter_of(name).lstrip("\\")[:1].isupper()


def membership(name: Tokens, space: Tokens) -> Membership:
    if space[:1] == [RANGE] and closing(space, middle := closing(space, 1) + 1) == len(space) - 1:
        between = [*space[2 : middle - 1], r"\le", "@", r"\le", *space[middle + 1 : -1]]
        return Membership(relations=[between], whole=True)
    if subspace := _subspace(space):
        return subspace
    end = closing(space, 0) + 1 if space[:1] in (["("], ["["], [r"\{"]) else 1
    head, scripts = space[:end], _scripts(space[end:])
    signs = [_SIGNS[text] for part in scripts.values() if (text := "".join(part)) in _SIGNS]
    rest = {mark: part for mark, part in scripts.items() if "".join(part) not in _SIGNS}
    sizes = split(rest.pop("^"), (r"\times",)) if "^" in rest else []
    letter = (
        re.sub(r"^\\math(?:bb|bf)\{(.)\}$|^\\mathcal\{(S)\}$", r"\1\2", head[0]) if end == 1 and head else ""
    )
    if scripts.get("^") == [r"\dagger"] and letter != "S":
        signs = [">"]
    if letter in ("N", "Z") and not sizes and rest in ({}, {"_": ["0"]}):
        from_zero = "".join(scripts.get("_", [])) in ("0", r"\ge0")
        return Membership(whole=True, least=0 if from_zero else 1 if letter == "N" or signs else None)
    if rest or len(sizes) > 2:
        raise Unreadable(_UNKNOWN)
    entry = ["@", "(@)_i", "(@)_{ij}"][len(sizes)]
    if letter == "R":
        return Membership(sizes, [tokens(f"{entry} {sign} 0") for sign in signs])
    if letter == "S" and len(sizes) == 1:
        return _symmetric_or_sphere(name, sizes[0], signs)
    if head == [r"\{", "0", ",", "1", r"\}"] and not signs:
        return Membership(sizes, [tokens(r"@ \odot @ = @")])
    if head[:1] in (["("], ["["]) and not signs:
        return Membership(sizes, _interval(head, tokens(entry)), bounds_only=not sizes)
    raise Unreadable(_UNKNOWN)


def _subspace(space: Tokens) -> Membership | None:
    """The range or the kernel of a matrix."""
    if space[1:2] != ["("] or closing(space, 1) != len(space) - 1:
        return None
    word, matrix = re.sub(r"^\\operatorname\{(.*)\}$|^\\(ker)$", r"\1\2", space[0]).lower(), space[1:]
    if word in ("range", "ran", "im", "col"):
        projected = [*matrix, *matrix, "^", "{", r"\dagger", "}", "(", "@", ")"]
        return Membership(relations=[[*projected, "=", "@"]], is_shaped=False)
    if word in ("ker", "null"):
        return Membership(relations=[[*matrix, "(", "@", ")", "=", "0"]], is_shaped=False)
    return None


def _scripts(line: Tokens) -> dict[str, Tokens]:
    scripts: dict[str, Tokens] = {}
    while line:
        if line[0] not in ("^", "_") or line[0] in scripts:
            raise Unreadable(_UNKNOWN)
        end = closing(line, 1)
        scripts[line[0]], line = line[2:end], line[end + 1 :]
    return scripts


def _symmetric_or_sphere(name: Tokens, size: Tokens, signs: list[str]) -> Membership:
    is_less_one = size[-2:] == ["-", "1"]
    if signs:
        return Membership([size, size], [tokens(r"@ \succ 0" if signs == [">"] else r"@ \succeq 0")])
    if name and not is_capital(name[0]):
        return Membership([size[:-2] if is_less_one else [*size, "+", "1"]], [tokens(r"\|@\| = 1")])
    if is_less_one:
        raise two_readings(r"𝕊^{n−1} is a sphere, or the symmetric matrices. Write \|x\| = 1, or A = A^\top")
    return Membership([size, size], [tokens(r"@ = @^\top")])


def _interval(interval: Tokens, member: Tokens) -> list[Tokens]:
    ends = split(interval[1:-1], (",",))
    if len(ends) != 2 or interval[-1] not in (")", "]"):
        raise Unreadable(_UNKNOWN)
    chain = list(member)
    if ends[0] != ["-", r"\infty"]:
        chain = [*ends[0], r"\le" if interval[0] == "[" else "<", *chain]
    if ends[1] not in ([r"\infty"], ["+", r"\infty"]):
        chain = [*chain, r"\le" if interval[-1] == "]" else "<", *ends[1]]
    return [chain] if chain != member else []
