"""What stands beside a formula: a reason, which is not read, or a condition, which is a hypothesis."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .formulas import DEFINES, IS_DEFINED, Items, items_of, latex
from .rows import (
    CLOSING,
    OPENING,
    PUNCTUATION,
    QUAD,
    bare,
    depths,
    sides_of,
    split,
    states,
    trimmed,
    unbracketed,
)
from .tokens import Unread, tokens_of

_AFTER_FOR_ALL = (":", r"\colon", QUAD, "&")
_REFERENCES = (r"\eqref", r"\ref", r"\cref", r"\Cref", r"\cite", r"\because", r"\triangleright")
_CONDITION = re.compile(
    r"\W*(for(?: all| any| every| each)?|if|when(?:ever)?|where|with|provided(?: that)?|given|assuming"
    r"|[as][so] long as)\b",
    re.IGNORECASE,
)
_REASON = re.compile(r"\W*(by|since|because|as|using|from|due to)\b", re.IGNORECASE)
_NEITHER = re.compile(
    r"^\W*(or|at|iff|only|otherwise|unless|for some|s\.\s?t|such that|subject to|w\.?h?\.?p)\b"
    r"|probability|only if"
)
_FURTHER = re.compile(
    r"\W*(and|but|hence|thus|so|therefore|then|also|moreover|while|whereas|whence|which|i\.\s?e|impl\w+)\b",
    re.IGNORECASE,
)
_NAME = r"(?:\\(?:math[a-z]+|bm|boldsymbol|hat|bar|tilde)\{\\?[A-Za-z]+\}|\\[A-Za-z]+|[A-Za-z])"


def without_remark(items: Items, *, own_column: bool) -> tuple[Items, Items]:
    """A row without the words at its end, and the condition that they state, if they do."""
    for at, (item, depth) in enumerate(depths(items)):
        bracketed = depth == 1 and items[at - 1].text in OPENING
        if (depth and not bracketed) or item.head not in (r"\text", r"\forall", *_REFERENCES):
            continue
        start = at - bracketed - (bracketed and at > 1 and items[at - 2].text == r"\left")
        words, after = item.text[6:-1] if item.head == r"\text" else "", trimmed(items[at + 1 :])
        if item.text == r"\forall" or (_CONDITION.match(words) and not _NEITHER.search(words)):
            return items[:start], _condition(unbracketed(items[start:]) if bracketed else items[start:])
        is_word = re.fullmatch(r"\w+", words) and not (_REASON.match(words) or _NEITHER.search(words))
        is_operator = is_word and after and after[0].text not in (*CLOSING, r"\right")  # \text{tr}(A)
        if item.head == r"\text" and (words.strip(" ,") in ("", "and") or is_operator):
            continue
        apart = items[start - 1].text in (QUAD, *PUNCTUATION) if bare(items[:start]) else own_column
        if not (apart or bracketed or re.search(r"\W", words)):
            continue
        is_reason = own_column or _REASON.match(words.split(")")[-1]) or item.text == r"\because"
        is_closed = bracketed and len(unbracketed(items[start:])) < len(trimmed(items[start:]))
        claims = _FURTHER.match(words) and (states(after) or "$" in words)
        if (
            claims
            or _NEITHER.search(words)
            or (after and item.head == r"\text" and not (is_reason or is_closed))
        ):
            raise Unread(
                f"{item.place}: the words “{words.strip()[:60]}” are not read as a reason or a condition"
            )
        if states(after) and not (is_reason or is_closed):
            continue
        return items[:start], []
    return items, []


def _condition(items: Items) -> Items:
    """The mathematics in a remark such as “for all $x > 0$”. Symbols that are only named need none."""
    first, rest, word = items[0], items[1:], "for"
    if found := first.head == r"\text" and _CONDITION.match(first.text[6:]):
        word, words = found[1].lower(), first.text[6 + found.end() : -1].rstrip(" .,")
        words = words.removesuffix(")") if "(" in found[0] else words
        pieces = (p if k % 2 else rf"\text{{{p}}}" * bool(p.strip()) for k, p in enumerate(words.split("$")))
        rest = items_of(tokens_of(" ".join(pieces), first.place)) + rest
    if word.startswith("for"):
        rest = [replace(item, head=",", text=",") if item.text == r"\forall" else item for item in rest]
        for piece in filter(states, [part for part in split(rest, QUAD) if part][1:]):
            if not is_condition(piece, []):
                raise Unread(f"{first.place}: put the condition after “{latex(trimmed(piece))[:60]}”")
    rest = trimmed(rest)
    while rest and not any(re.fullmatch(r"\\[lc]?dots", item.text) for item in rest):
        last = split(rest, ",")[-1]
        if states(last) or not all(re.fullmatch(rf"_.*|{_NAME}", item.text) for item in last):
            break
        rest = trimmed(rest[: -len(last)])
    return rest


def as_hypothesis(condition: Items) -> str:
    return re.sub(r"^(\w)=([^=]*,\\[lc]?dots ?,[^=,]*)$", r"\1 \\in \\{\2\\}", latex(condition))


def without_quantifier(items: Items) -> tuple[Items, Items]:
    """A display without the “∀ x > 0:” at its start, and the condition that this states."""
    if not items or items[0].text != r"\forall":
        return items, []
    ends = (at for at, (item, depth) in enumerate(depths(items)) if item.text in _AFTER_FOR_ALL and not depth)
    if (end := next(ends, None)) is None:
        raise Unread(rf"{items[0].place}: end the \forall with a colon or \quad, or put it after the formula")
    return items[end + 1 :], _condition(items[:end])


def is_condition(clause: Items, given: list[str]) -> bool:
    """Beside a formula, “x > 0” can only be a condition if nothing else is known of x."""
    clause = unbracketed(clause)
    if any(item.text in (r"\in", r"\sim") and not depth for item, depth in depths(clause)):
        return True
    sides = sides_of(clause)
    subject = sides[len(sides) == 3] if len(sides) in (2, 3) else []
    names = [latex(name) for name in split(subject, ",")]
    others = [latex(side) for side in sides if side is not subject]
    return all(_is_new(name, [*given, *others]) for name in names)


def may_be_a_claim(condition: Items, formula: Items) -> bool:
    """No brackets set it apart, and it gives neither a shape, nor a law, nor the range of an index."""
    text = as_hypothesis(condition)
    if unbracketed(condition) != condition or re.search(r"\\sim\b|\\in\s*(\\math|\\\{|\[[^,]*\]$)", text):
        return False
    sides = sides_of(condition)
    subject = latex(sides[1] if len(sides) == 3 else sides[0])
    return not re.search(rf"_(\{{[^{{}}\\]*)?{re.escape(subject)}", latex(formula))


def _is_new(name: str, known: Sequence[str]) -> bool:
    """It is a symbol, of which these formulas give at most the shape."""
    if not (letter := re.fullmatch(rf"({_NAME})(?:_\{{[^{{}}]*\}})?", name)) or name in ("I", "e", r"\pi"):
        return False
    texts = (re.sub(r"^[^=<>]*\\in\s*\\mathbb\{R\}(?!.*_)", "", text) for text in known)
    used = {
        word
        for text in texts
        for word in re.findall(r"\\[A-Za-z]+|.", re.sub(r"\\(text|operatorname)\{.*?\}", "", text))
    }
    return re.findall(r"\\[A-Za-z]+|[A-Za-z]", letter[1])[-1] not in used


def definitions(chain: Items, given: list[str]) -> Iterator[str]:
    """A link with := holds by definition, if it names a new symbol or function."""
    sides, signs = sides_of(chain), [item for item, depth in depths(chain) if item.is_relation and not depth]
    for at, sign in enumerate(signs):
        pair = latex(sides[at]), latex(sides[at + 1])
        orders = [pair] * (sign.text in DEFINES) + [pair[::-1]] * (sign.text in (*DEFINES, *IS_DEFINED))
        for name, value in orders:
            if _is_new(
                re.sub(rf"(\\left ?)?\((?:{_NAME}|[ ,]|\\right)*\)$", "", name).strip(), [*given, value]
            ):
                yield f"{name} = {value}"
                break
