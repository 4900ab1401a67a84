"""The slips that people make in one sum of a formula, each with the change of text that undoes it.

A prior is a rough chance that this very change is the one, relative to a wrong sign's.
"""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from .spans import Factor, Span, Sum, Summand
from .vocabulary import BIG, TRANSPOSED, Vocabulary, is_label, name_of

Role = Literal["side", "brackets", "argument", "exponent", "index"]
_CONFUSED = [
    ("max", "min"),
    ("sup", "inf"),
    ("sum", "prod"),
    ("sin", "cos"),
    ("sinh", "cosh"),
    ("exp", "log"),
    ("exp", "ln"),
]
_NORMS = ("2", "1", r"\infty", "F", "*")  # the last two of a matrix only


class Change(NamedTuple):
    """The text from `start` to `end` gives way to `text`."""

    start: int
    end: int
    text: str


class Slip(NamedTuple):
    kind: str
    how: str  # what is done, which is the same wherever it is done
    subject: str  # to what
    prior: float
    change: Change


def _put(span: Span, text: str) -> Change:
    return Change(span.start, span.end, text)


def _at(position: int, text: str) -> Change:
    return Change(position, position, text)


def _script(mark: str, text: str) -> str:
    return f"{mark}{text}" if len(text) == 1 else f"{mark}{{{text}}}"


@dataclass
class Site:
    """A sum, of one summand or more, with the part that it plays."""

    formula: str
    words: Vocabulary
    sum: Sum
    role: Role
    owner: Factor | None = None  # in whose brackets or script it stands
    is_bound: bool = False  # it is in an inequality, which anything that makes a side larger would "repair"

    def slips(self) -> Iterator[Slip]:
        if self.role == "index":
            yield from self._indices()
            return
        yield from self._signs()
        yield from self._of_whole()
        for summand in self.sum.summands:
            yield from self._of_summand(summand)
            for position, factor in enumerate(summand.factors):
                yield from self._of_factor(summand, position, factor)

    def text(self, span: Span) -> str:
        return span.of(self.formula)

    # Sums

    def _signs(self) -> Iterator[Slip]:
        first, *others = self.sum.summands
        is_inverse = self.role == "exponent" and self.text(self.sum).replace(" ", "") in ("1", "-1")
        for summand in self.sum.summands if not is_inverse else ():
            body, signs = self.text(summand.body), summand.signs
            if len(signs) > 1:
                yield Slip("sign", "drop", body, 2.0, Change(signs[0].start, signs[1].start, ""))
            elif signs and summand is first and self.text(signs[0]) != "+":
                yield Slip("sign", "flip", body, 1.0, Change(summand.start, summand.body.start, ""))
            elif signs:
                yield Slip("sign", "flip", body, 1.0, _put(signs[0], self._opposite(summand)))
            elif body != "0" and (others or not self.owner or self.owner.kind != "bars"):
                is_whole = self.role == "side" or (
                    self.role != "argument" and len(self.sum.factors) > 1 and not others
                )
                prior = 0.8 if is_whole or self.role == "exponent" else 0.3
                yield Slip("sign", "flip", f"bare {body}", prior, _at(summand.start, "-"))
        if len(others) == 1 and not first.signs and self._opposite(others[0]) == "+":
            between = self.formula[first.end : others[0].body.start]
            swapped = self.text(others[0].body) + between + self.text(first)
            yield Slip("sign", "negate", self.text(self.sum), 0.95, _put(self.sum, swapped))
        elif others:
            negated = " ".join(f"{self._opposite(each)} {self.text(each.body)}" for each in self.sum.summands)
            yield Slip("sign", "negate", self.text(self.sum), 0.3, _put(self.sum, negated.removeprefix("+ ")))

    def _opposite(self, summand: Summand) -> str:
        return "+" if sum(self.text(sign) != "+" for sign in summand.signs) % 2 else "-"

    def _of_whole(self) -> Iterator[Slip]:
        text, words = self.text(self.sum), self.words
        is_single = len(self.sum.summands) == 1
        if self.role == "exponent" and text.isdecimal():
            return
        if words.may_be_scalar(text) and not text.isdecimal() and not (self.is_bound and self.role == "side"):
            for offset in (1, -1):
                prior = 0.4 if self.role == "exponent" else 0.15
                yield Slip("offset", f"{offset:+}", text, prior, _put(self.sum, _shifted(text, offset)))
        if self.role == "exponent":
            return
        for term, prior in words.terms(text):
            for sign in "+-":
                yield Slip("term", f"{sign} {term}", text, prior, _at(self.sum.end, f" {sign} {term}"))
        if text == "0":
            return
        if self.role == "side" and len(self.sum.factors) > 1:
            yield Slip(
                "power",
                "square",
                text,
                0.1 if self.is_bound else 0.3,
                _put(self.sum, f"{words.bracketed(text)}^2"),
            )
            inverse = rf"\frac{{1}}{{{text}}}" if words.may_be_scalar(text) else f"({text})^{{-1}}"
            yield Slip("inverse", "invert", text, 0.4, _put(self.sum, inverse))
            if words.may_be_array(text):
                yield Slip("transpose", "transpose", text, 0.2, _put(self.sum, f"({text}){words.transpose}"))
        if words.may_be_scalar(text) and len(self.sum.factors) > 1:
            yield Slip("power", "root", text, 0.3, _put(self.sum, rf"\sqrt{{{text}}}"))
        if self.role == "side" and not self.is_bound:
            for function in words.functions(text):
                yield Slip("function", function, text, 0.15, _put(self.sum, function.replace("#", text)))
        is_open = self.role == "side" or (self.owner is not None and self.owner.kind == "bars")
        if not is_single and is_open and words.may_be_array(text):
            for array, prior in words.arrays(""):
                for product in (f"{array} {words.bracketed(text)}", f"{words.bracketed(text)} {array}"):
                    yield Slip("factor", product, text, 0.5 * prior, _put(self.sum, product))
        if not is_single and is_open:
            for kind, factor, prior in words.scalars():
                scaled = f"{factor} {words.bracketed(text)}"
                yield Slip(kind, f"scale {factor}", text, 0.8 * prior, _put(self.sum, scaled))

    def _indices(self) -> Iterator[Slip]:
        text, factors, owner = self.text(self.sum), self.sum.factors, self.owner
        if owner and owner.kind == "bars":
            is_matrix = len(owner.sums) != 1 or self.words.may_be_matrix(self.text(owner.sums[0]))
            for norm in (each for each in _NORMS[: None if is_matrix else 3] if each != text):
                yield Slip("symbol", f"{text} to {norm}", text, 0.3, _put(self.sum, norm))
            return
        yield from (slip for factor in factors if factor.kind == "word" for slip in self._confusions(factor))
        if any(factor.kind == "word" for factor in factors):
            return
        is_pair = len(self.sum.summands) == 1 and len(factors) == 2 and factors[0].kind == "name"
        if is_pair:
            swapped = _joined(self.text(factors[1]), self.text(factors[0]))
            yield Slip("index", "swap", text, 0.8, _put(self.sum, swapped))
        else:
            for offset in (1, -1):
                yield Slip("index", f"{offset:+}", text, 0.6, _put(self.sum, _shifted(text, offset)))
        for summand in self.sum.summands[1:]:
            flipped = _put(summand.signs[0], self._opposite(summand))
            yield Slip("index", "flip", text, 0.4, flipped)
        for factor in factors:
            old = self.text(factor)
            for letter in (each for each in self.words.indices if each != old):
                prior = 0.4 if factor.kind == "name" and not letter.isdecimal() else 0.15
                yield Slip("index", f"{old} to {letter}", old, prior, _put(factor, letter))

    # Summands

    def _of_summand(self, summand: Summand) -> Iterator[Slip]:
        body, summands = self.text(summand.body), self.sum.summands
        position = summands.index(summand)
        prior = 0.08 if self.is_bound else 0.25
        if position:
            yield Slip("term", "drop", body, prior, Change(summands[position - 1].end, summand.end, ""))
        elif len(summands) > 1:
            following = summands[1]
            end = following.body.start if self._opposite(following) == "-" else following.start
            yield Slip("term", "drop", body, prior, Change(summand.start, end, ""))
        if body == "0" or (self.role == "exponent" and body.isdecimal()):
            return
        yield from self._scalings(summand)
        if self.role == "exponent":
            return
        yield from self._insertions(summand)
        yield from self._orders(summand)
        yield from self._applications(summand)
        yield from self._operations(summand, summands[position + 1 :])
        if len(summands) > 1 and len(summand.factors) > 1 and self.words.may_be_scalar(body):
            yield Slip("power", "square", body, 0.15, _put(summand.body, f"{self.words.bracketed(body)}^2"))
        for last in summands[position + 1 :][:3]:
            for factor in summand.factors[1:3]:
                span = Span(factor.start, last.end)
                yield Slip(
                    "brackets", "put in", body, 0.15, _put(span, self.words.bracketed(self.text(span)))
                )

    def _operations(self, summand: Summand, later: list[Summand]) -> Iterator[Slip]:
        """A sum for a product or a quotient, and the reverse."""
        if len(self.sum.summands) == 2 and later:
            a, b = self.text(summand.body), self.text(later[0].body)
            joined = f"{a} {b}" if self._opposite(later[0]) == "-" else rf"\frac{{{a}}}{{{b}}}"
            yield Slip("operation", "multiply", a, 0.2, Change(summand.body.start, later[0].end, joined))
        for before, after in pairwise(summand.factors) if len(self.sum.summands) == 1 else ():
            if before.kind != "word":
                gap = Span(before.end, after.start)
                yield Slip("operation", "add", "", 0.12, _put(gap, " + "))
                if not self._is_scalar(before) and not self._is_scalar(after):
                    for sign in (" ", r" \odot ", r" \otimes "):
                        if sign.strip() != self.text(gap).strip():
                            yield Slip(
                                "operation", "multiply", "", 0.2 if after.joint else 0.06, _put(gap, sign)
                            )

    def _applications(self, summand: Summand) -> Iterator[Slip]:
        """Of a function or a sum that the author has elsewhere, to a product or to all but its first factor."""
        for before, first in pairwise([None, *summand.factors[:2]]):
            if (before and before.kind == "word") or first.joint or first.kind == "number":
                continue
            span = Span(first.start, summand.end)
            for word in (each for each in self.words.applied if not each.startswith(self.text(first))):
                new = word.replace("#", self.text(span))
                yield Slip("function", word, self.text(span), 0.15, _put(span, new))

    def _scalings(self, summand: Summand) -> Iterator[Slip]:
        first, body = summand.factors[0], self.text(summand.body)
        if self.owner and self.owner.kind == "fraction":
            scalars = [each for each in self.words.scalars() if not each[1].startswith(r"\frac")]
        else:
            scalars = list(self.words.scalars())
        has_number = first.kind == "number"
        is_fraction = first.kind == "fraction" and not first.scripts and "partial" not in self.text(first)
        weight = 1.0 if self.role == "side" or len(self.sum.summands) == 1 else 0.6
        for kind, factor, prior in scalars:
            if (is_fraction and not re.match(r"\\frac\{d\}", self.text(first))) or (
                has_number and kind == "coefficient"
            ):
                continue  # the number itself is changed, or the fraction's parts
            if any(factor in (own, rf"\frac{{1}}{{{own}}}") for own in map(self.text, summand.factors)):
                continue  # it is squared, or taken out
            if factor.isdecimal() and self._would_cancel(int(factor)):
                continue
            if body == "1":
                change = _put(first, factor)
            elif has_number and factor.startswith(r"\frac{1}"):
                change = _put(first, factor.replace("{1}", f"{{{self.text(first)}}}", 1))
            else:
                change = _at(first.end, f" {factor}") if has_number else _at(first.start, f"{factor} ")
            yield Slip(kind, f"scale {factor}", body, weight * prior, change)

    def _would_cancel(self, number: int) -> bool:
        """Whether the other part of its fraction starts with a number that has a divisor in common with it."""
        parts = self.owner.sums if self.owner and self.owner.kind == "fraction" else []
        others = [
            self.text(part.factors[0]) for part in parts if part is not self.sum and len(part.summands) == 1
        ]
        return len(self.sum.summands) == 1 and any(
            each.isdecimal() and math.gcd(int(each), number) > 1 for each in others
        )

    def _insertions(self, summand: Summand) -> Iterator[Slip]:
        """Of a matrix or a vector, wherever it may stand in a product."""
        factors = summand.factors
        for before, after in pairwise([None, *factors, None]):
            if (before and before.kind == "word" and not self._is_big(before)) or (after and after.joint):
                continue
            left, right = (self.text(each) if each else "" for each in (before, after))
            if (
                after
                and (self._is_scalar(after) or after.kind == "number")
                and (not before or self._is_scalar(before))
            ):
                continue  # it may as well come after the scalars
            for array, prior in self.words.arrays(left if before and not self._is_scalar(before) else ""):
                if any(array == f"{own}^{{-1}}" or own == f"{array}^{{-1}}" for own in (left, right)):
                    continue  # its neighbour is taken out
                change = _at(before.end, f" {array}") if before else _at(factors[0].start, f"{array} ")
                yield Slip("factor", f"put in {array}", left if before else right, prior, change)

    def _orders(self, summand: Summand) -> Iterator[Slip]:
        factors = summand.factors
        arrays = [
            factor
            for before, factor in pairwise([None, *factors])
            if factor.kind != "word" and not self._is_argument(before) and not self._is_scalar(factor)
        ]
        for a, b in pairwise(arrays):
            swapped = self.text(b) + (self.formula[a.end : b.start] or self._gap(b)) + self.text(a)
            if self.text(a) != self.text(b):
                yield Slip("order", "swap", self.text(a), 0.8, Change(a.start, b.end, swapped))
        if len(arrays) > 2:
            a, b = arrays[0], arrays[-1]
            ends = " ".join([self.text(b), self.formula[a.end : b.start].strip(), self.text(a)])
            yield Slip("order", "swap the ends", self.text(a), 0.5, Change(a.start, b.end, ends))
        if len(arrays) > 3 and factors[factors.index(arrays[0]) :] == arrays:
            reverse = " ".join(map(self.text, arrays[::-1]))
            yield Slip("order", "reverse", "", 0.3, Change(arrays[0].start, arrays[-1].end, reverse))

    def _gap(self, before: Factor) -> str:
        return "" if len(self.text(before)) == 1 else " "

    def _is_big(self, factor: Factor) -> bool:
        return self.text(factor.atom) in BIG

    def _is_argument(self, before: Factor | None) -> bool:
        return before is not None and before.kind == "word" and not self._is_big(before)

    def _is_scalar(self, factor: Factor) -> bool:
        return factor.kind == "number" or not self.words.may_be_array(self.text(factor))

    # Factors

    def _of_factor(self, summand: Summand, position: int, factor: Factor) -> Iterator[Slip]:
        before = summand.factors[position - 1] if position else None
        if factor.kind == "word":
            yield from self._of_word(summand, position, factor)
            return
        if not self._is_argument(before):
            yield from self._removals(summand, position, factor)
        if self.role != "exponent" or factor.kind != "number":
            yield from self._powers(factor, before)
        if self.role != "exponent" and not self._is_scalar(factor):
            yield from self._transposes(factor)
        own: dict[str, Callable[[Factor], Iterator[Slip]]] = {
            "name": self._of_name,
            "number": self._of_number,
            "fraction": self._of_fraction,
            "root": self._of_root,
            "brackets": self._of_brackets,
        }
        if factor.kind in own:
            yield from own[factor.kind](factor)

    def _removed(self, summand: Summand, first: int, last: int) -> Change:
        factors = summand.factors
        following = factors[last + 1] if last + 1 < len(factors) else None
        if following and not (following.joint and (first or self.text(following.joint) == "/")):
            return Change(factors[first].start, following.start, "")
        if first:
            return Change(factors[first - 1].end, factors[last].end, "")
        is_array = not following and not self.words.may_be_scalar(self.text(summand.body))
        return Change(factors[first].start, factors[last].end, self.words.identity if is_array else "1")

    def _removals(self, summand: Summand, position: int, factor: Factor) -> Iterator[Slip]:
        text, is_alone = self.text(factor), len(summand.factors) == 1
        if position + 1 == len(summand.factors) > 1 and self._is_big(summand.factors[position - 1]):
            return
        if is_alone and (self.role == "exponent" or text in ("0", "1")):
            return
        kind, prior = ("coefficient", 0.8) if _is_number(text) else ("factor", 0.5)
        removed = self._removed(summand, position, position)
        yield Slip(kind, "drop", text, 0.1 if is_alone else prior, removed)

    def _of_word(self, summand: Summand, position: int, word: Factor) -> Iterator[Slip]:
        factors, text = summand.factors, self.text(word)
        yield from self._confusions(word)
        if position + 1 == len(factors):
            return
        argument = factors[position + 1]
        change = Change(word.start, argument.start, "")
        if argument.kind == "brackets" and not argument.scripts and len(argument.sums) == 1:
            inner = argument.sums[0]
            is_all = len(factors) == 2 and not summand.signs
            if (len(inner.summands) == 1 and not inner.summands[0].signs) or is_all:
                change = Change(word.start, argument.end, self.text(inner))
        yield Slip("function", "drop", text, 0.7, change)
        if self._is_big(word) or self.text(word.atom) == r"\nabla":
            if word.script("^") and not self._is_big(word):
                yield from self._exponents(word)
            return
        call = Span(word.start, argument.end)
        if len(factors) > 2:
            yield Slip("factor", "drop", self.text(call), 0.3, self._removed(summand, position, position + 1))
        squared = f"{self.words.bracketed(self.text(call))}^2"
        yield Slip("power", "square", self.text(call), 0.4, _put(call, squared))
        inverse = rf"\frac{{1}}{{{self.text(call)}}}"
        yield Slip("inverse", "invert", self.text(call), 0.3, _put(call, inverse))
        yield from self._exponents(word)

    def _confusions(self, word: Factor) -> Iterator[Slip]:
        text = self.text(word.atom)
        for other in (each.partition("(#")[0] for each in self.words.applied if "(#" in each):
            if other != text and not self._is_big(word) and self.role != "index":
                yield Slip("function", f"{text} to {other}", text, 0.1, _put(word.atom, other))
        for old, new in (each for pair in _CONFUSED for each in (pair, pair[::-1])):
            if re.search(rf"\b{old}\b", text):
                yield Slip("function", f"{old} to {new}", text, 0.8, _put(word.atom, text.replace(old, new)))

    def _raised(self, factor: Factor, script: str) -> Change:
        """With a further superscript."""
        is_plain = not any(each.mark in "^'" for each in factor.scripts)
        if is_plain and factor.kind not in ("fraction", "root"):
            return _at(factor.end, script)
        return _put(factor, self.words.bracketed(self.text(factor)) + script)

    def _transposes(self, factor: Factor) -> Iterator[Slip]:
        text, above = self.text(factor), factor.script("^")
        if self.words.transpose == "'" and (prime := factor.script("'")):
            yield Slip("transpose", "drop", text, 1.0, _put(prime, ""))
        elif above and TRANSPOSED.fullmatch(self.text(above.inner)):
            is_inverse = "-" in self.text(above.inner)
            yield Slip("transpose", "drop", text, 1.0, _put(above, "^{-1}" if is_inverse else ""))
        elif above and self.text(above.inner) == "-1" and self.words.transpose != "'":
            mark = re.sub(r"^\^\s*(?:\{(.*)\}|(.*))$", r"\1\2", self.words.transpose)
            yield Slip("transpose", "transpose", text, 0.45, _put(above, f"^{{-{mark}}}"))
        elif factor.kind != "fraction":
            yield Slip("transpose", "transpose", text, 1.0, self._raised(factor, self.words.transpose))

    def _powers(self, factor: Factor, before: Factor | None) -> Iterator[Slip]:
        text, above, words = self.text(factor), factor.script("^"), self.words
        if above and not is_label(self.text(above.inner)):
            yield from self._exponents(factor)
            return
        if text == "2" and self.role != "exponent":
            yield Slip("power", "root", text, 0.15, _put(factor, r"\sqrt{2}"))
        if _is_number(text) or factor.kind == "root" or not words.may_be_square(text):
            return
        if self._is_argument(before) and factor.kind == "brackets":
            return  # tr(A)² has two readings
        is_scalar, weight = (
            words.may_be_scalar(text),
            {"fraction": 0.3, "brackets": 0.7}.get(factor.kind, 1.0),
        )
        if not (self.owner and self.owner.kind == "root" and len(self.sum.factors) == 1):
            yield Slip("power", "square", text, 0.8 * weight, self._raised(factor, words.square))
        if self.role != "exponent":
            yield Slip("inverse", "invert", text, 0.6 * weight, self._raised(factor, "^{-1}"))
        root = _put(factor, rf"\sqrt{{{text}}}") if is_scalar else self._raised(factor, "^{1/2}")
        yield Slip("power", "root", text, 0.35 * weight, root)
        for count in words.counts if is_scalar else ():
            yield Slip("power", f"to {count}", text, 0.12, self._raised(factor, _script("^", count)))
        if is_scalar and factor.kind in ("name", "brackets"):
            inner = self.text(factor.sums[0]) if len(factor.sums) == 1 and not factor.scripts else text
            yield Slip("function", "|#|", text, 0.15, _put(factor, f"|{inner}|"))

    def _exponents(self, factor: Factor) -> Iterator[Slip]:
        """Those that the changes inside an exponent do not give."""
        if not (above := factor.script("^")):
            return
        text, power = self.text(factor), self.text(above.inner).replace(" ", "")
        if TRANSPOSED.fullmatch(power):
            if self.words.may_be_square(text):
                inverse = power[1:] if power[0] == "-" else f"-{power}"
                yield Slip("inverse", "invert", text, 0.4, _put(above, f"^{{{inverse}}}"))
                yield Slip("inverse", "for a transpose", text, 0.3, _put(above, "^{-1}"))
            return
        if power in ("-1", "⁻¹"):
            yield Slip("inverse", "drop", text, 0.8, _put(above, ""))
            yield Slip("power", "root", text, 0.35, _put(above, "^{-1/2}"))
            yield Slip("power", "square", text, 0.4, _put(above, "^{-2}"))
            if not self._is_scalar(factor):
                yield Slip("inverse", "to a transpose", text, 0.3, _put(above, self.words.transpose))
            return
        yield Slip("power", "drop", text, 0.8, _put(above, ""))
        if re.fullmatch(r"-?(1/2|\\[a-z]*frac\{?1\}?\{?2\}?)", power):
            yield Slip("power", "for a root", text, 0.4, _put(above, "^{-1}" if power[0] == "-" else "^2"))
        elif power in ("2", "²"):
            yield Slip("power", "to a root", text, 0.2, _put(above, "^{1/2}"))

    def _of_name(self, factor: Factor) -> Iterator[Slip]:
        span = name_of(factor, self.formula, self.words.transpose)
        old, letter = self.text(span), self.text(factor.atom)
        for new, prior in self.words.stand_ins(old):
            is_raised_twice = "^" in new and any(
                s.mark == "^" and s.start >= span.end for s in factor.scripts
            )
            yield Slip(
                "symbol", f"{old} to {new}", old, prior, _put(span, f"({new})" if is_raised_twice else new)
            )
        if old != letter:
            for new, prior in self.words.letters_for(letter, old):
                yield Slip("symbol", f"{letter} to {new}", letter, prior, _put(factor.atom, new))
        if self.formula[factor.end :].lstrip().startswith(("(", r"\left(")):
            if self.words.transpose != "'":
                yield Slip("function", "prime", old, 0.4 if "'" in old else 0.15, _at(span.end, "'"))
                if prime := factor.script("'"):
                    yield Slip("function", "drop a prime", old, 0.4, _put(prime, ""))
            yield Slip("function", r"\nabla #", old, 0.3, _at(factor.start, r"\nabla "))
        elif self.words.seems_scalar(old) and not self.words.may_be_count(old):
            complement = f"1 - {old}" if self.text(self.sum) == old else f"(1 - {old})"
            yield Slip("offset", "complement", old, 0.15, _put(span, complement))
        elif self.role != "exponent" and self.words.may_be_count(old):
            is_whole = len(self.sum.factors) == 1
            for offset in () if is_whole else (1, -1):
                yield Slip("offset", f"{offset:+}", old, 0.3, _put(span, f"({old}{offset:+})"))

    def _of_number(self, factor: Factor) -> Iterator[Slip]:
        text = self.text(factor.atom)
        if not text.isdecimal() or len(text) > 6:
            return
        value, kind = int(text), "power" if self.role == "exponent" else "coefficient"
        priors = dict.fromkeys(range(1, 9), 0.1) | {value + 1: 0.45, value - 1: 0.45, 2 * value: 0.6}
        priors |= {value // 2: 0.6} if value % 2 == 0 else {}
        is_divisor = (
            self.owner is not None and self.owner.kind == "fraction" and self.sum is self.owner.sums[-1]
        )
        is_one_idle = (
            self.role == "exponent"
            or is_divisor
            or any(each.factors[0] is factor and len(each.factors) > 1 for each in self.sum.summands)
        )
        for new, prior in priors.items():
            if new != value and new > (1 if is_one_idle else 0) and not self._would_cancel(new):
                yield Slip(kind, f"{text} to {new}", text, prior, _put(factor.atom, str(new)))
        for count in self.words.counts:
            yield Slip("symbol", f"{text} to {count}", text, 0.15, _put(factor.atom, count))

    def _of_fraction(self, factor: Factor) -> Iterator[Slip]:
        if len(factor.sums) != 2:
            return
        above, below = factor.sums
        text, command = self.text(factor), self.formula[factor.start : above.start].rstrip("{ ")
        is_tight = len(self.sum.factors) == 1 and not factor.scripts

        def alone(part: Sum) -> str:
            is_plain = len(part.summands) == 1 and not part.summands[0].signs and not factor.scripts
            return self.text(part) if is_plain or is_tight else f"({self.text(part)})"

        flipped = f"{command}{{{self.text(below)}}}{{{self.text(above)}}}"
        is_unit = self.text(above) == "1"
        yield Slip("inverse", "flip", text, 0.5, _put(factor.atom, alone(below) if is_unit else flipped))
        if not is_unit:
            kind = "coefficient" if self.text(below).isdecimal() else "factor"
            yield Slip(kind, "drop", self.text(below), 0.5, _put(factor.atom, alone(above)))

    def _of_root(self, factor: Factor) -> Iterator[Slip]:
        if len(factor.sums) != 1 or factor.scripts:
            return
        inner, text = factor.sums[0], self.text(factor)
        is_tight = len(inner.summands) == 1 or len(self.sum.factors) == 1
        plain = self.text(inner) if is_tight else f"({self.text(inner)})"
        yield Slip("power", "drop", text, 0.7, _put(factor, plain))
        is_atom = len(inner.factors) == 1 and not inner.factors[0].script("^")
        base = self.text(inner) if is_atom else self.words.bracketed(self.text(inner))
        yield Slip("power", "for a root", text, 0.4, _put(factor, base + self.words.square))

    def _of_brackets(self, factor: Factor) -> Iterator[Slip]:
        inside = self.text(factor.sums[0]) if len(factor.sums) == 1 else ""
        if rest := re.fullmatch(r"1\s*-\s*([^-+^]+)", inside):
            yield Slip("offset", "complement", inside, 0.3, _put(factor.atom, rest[1]))
        if len(factor.sums) == 1 and len(factor.sums[0].factors) > 1:
            yield Slip(
                "brackets", "drop", self.text(factor), 0.15, _put(factor.atom, self.text(factor.sums[0]))
            )


def _shifted(text: str, offset: int) -> str:
    """An index or an exponent, with its constant changed."""
    if text.isdecimal():
        return str(int(text) + offset)
    match = re.fullmatch(r"(.*?)(\s*)([+-])\s*(\d+)", text, re.DOTALL)
    stem, gap, constant = (match[1], match[2], int(match[3] + match[4])) if match else (text, "", 0)
    total = constant + offset
    if not stem:
        return str(total)
    return f"{stem}{gap}{'+' if total > 0 else '-'}{gap}{abs(total)}" if total else stem


def _is_number(text: str) -> bool:
    return not re.search(r"[^\W\d]", re.sub(r"\\[a-z]*frac", "", text))


def _joined(a: str, b: str) -> str:
    return f"{a} {b}" if a.startswith("\\") else a + b
