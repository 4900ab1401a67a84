"""Slips in a sum as a whole and in its summands: in signs, and in what is missing, extra or out of order."""

import re
from collections.abc import Iterator
from itertools import pairwise

from .slips import Change, Site, Slip, at, put, shifted
from .spans import Factor, Span, Summand


class SumSlips(Site):
    def slips(self) -> Iterator[Slip]:
        if self.role == "index":
            return
        yield from self._signs()
        yield from self._of_whole()
        for summand in self.sum.summands:
            yield from self._of_summand(summand)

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
                yield Slip("sign", "flip", body, 1.0, put(signs[0], self._opposite(summand)))
            elif body != "0" and (others or not self.owner or self.owner.kind != "bars"):
                is_whole = self.role == "side" or (
                    self.role != "argument" and len(self.sum.factors) > 1 and not others
                )
                prior = 0.8 if is_whole or self.role == "exponent" else 0.3
                yield Slip("sign", "flip", f"bare {body}", prior, at(summand.start, "-"))
        if len(others) == 1 and not first.signs and self._opposite(others[0]) == "+":
            between = self.formula[first.end : others[0].body.start]
            swapped = self.text(others[0].body) + between + self.text(first)
            yield Slip("sign", "negate", self.text(self.sum), 0.95, put(self.sum, swapped))
        elif others:
            negated = " ".join(f"{self._opposite(each)} {self.text(each.body)}" for each in self.sum.summands)
            yield Slip("sign", "negate", self.text(self.sum), 0.3, put(self.sum, negated.removeprefix("+ ")))

    def _of_whole(self) -> Iterator[Slip]:
        text, words = self.text(self.sum), self.words
        if self.role == "exponent" and text.isdecimal():
            return
        if words.may_be_scalar(text) and not text.isdecimal() and not (self.is_bound and self.role == "side"):
            for offset in (1, -1):
                prior = 0.4 if self.role == "exponent" else 0.15
                yield Slip("offset", f"{offset:+}", text, prior, put(self.sum, shifted(text, offset)))
        if self.role == "exponent":
            return
        for term, prior in words.terms(text):
            for sign in "+-":
                yield Slip("term", f"{sign} {term}", text, prior, at(self.sum.end, f" {sign} {term}"))
        if text != "0":
            yield from self._functions_of_whole(text)
            if len(self.sum.summands) > 1:
                yield from self._multiples_of_whole(text)

    def _functions_of_whole(self, text: str) -> Iterator[Slip]:
        words = self.words
        if self.role == "side" and len(self.sum.factors) > 1:
            yield Slip(
                "power",
                "square",
                text,
                0.1 if self.is_bound else 0.3,
                put(self.sum, f"{words.bracketed(text)}^2"),
            )
            inverse = rf"\frac{{1}}{{{text}}}" if words.may_be_scalar(text) else f"({text})^{{-1}}"
            yield Slip("inverse", "invert", text, 0.4, put(self.sum, inverse))
            if words.may_be_array(text):
                yield Slip("transpose", "transpose", text, 0.2, put(self.sum, f"({text}){words.transpose}"))
        if words.may_be_scalar(text) and len(self.sum.factors) > 1:
            yield Slip("power", "root", text, 0.3, put(self.sum, rf"\sqrt{{{text}}}"))
        if self.role == "side" and not self.is_bound:
            for function in words.functions(text):
                yield Slip("function", function, text, 0.15, put(self.sum, function.replace("#", text)))

    def _multiples_of_whole(self, text: str) -> Iterator[Slip]:
        words = self.words
        if self.role != "side" and not (self.owner is not None and self.owner.kind == "bars"):
            return
        if words.may_be_array(text):
            for array, prior in words.arrays(""):
                for product in (f"{array} {words.bracketed(text)}", f"{words.bracketed(text)} {array}"):
                    yield Slip("factor", product, text, 0.5 * prior, put(self.sum, product))
        for kind, factor, prior in words.scalars():
            scaled = f"{factor} {words.bracketed(text)}"
            yield Slip(kind, f"scale {factor}", text, 0.8 * prior, put(self.sum, scaled))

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
        if len(summands) > 1 and self.words.may_be_matrix(body) and self.words.may_be_square(body):
            yield Slip("function", "trace", body, 0.2, put(summand.body, rf"\operatorname{{tr}}({body})"))
        yield from self._operations(summand, summands[position + 1 :])
        if len(summands) > 1 and len(summand.factors) > 1 and self.words.may_be_scalar(body):
            yield Slip("power", "square", body, 0.15, put(summand.body, f"{self.words.bracketed(body)}^2"))
        for last in summands[position + 1 :][:3]:
            for factor in summand.factors[1:3]:
                span = Span(factor.start, last.end)
                yield Slip("brackets", "put in", body, 0.15, put(span, self.words.bracketed(self.text(span))))

    def _operations(self, summand: Summand, later: list[Summand]) -> Iterator[Slip]:
        """A sum for a product or a quotient, and the reverse."""
        if len(self.sum.summands) == 2 and later:
            a, b = self.text(summand.body), self.text(later[0].body)
            joined = f"{a} {b}" if self._opposite(later[0]) == "-" else rf"\frac{{{a}}}{{{b}}}"
            yield Slip("operation", "multiply", a, 0.2, Change(summand.body.start, later[0].end, joined))
        for before, after in pairwise(summand.factors) if len(self.sum.summands) == 1 else ():
            if before.kind != "word":
                gap = Span(before.end, after.start)
                yield Slip("operation", "add", "", 0.12, put(gap, " + "))
                if not self._is_scalar(before) and not self._is_scalar(after):
                    for sign in (" ", r" \odot ", r" \otimes "):
                        if sign.strip() != self.text(gap).strip():
                            yield Slip(
                                "operation", "multiply", "", 0.2 if after.joint else 0.06, put(gap, sign)
                            )

    def _applications(self, summand: Summand) -> Iterator[Slip]:
        """Of a function or a sum that stands elsewhere, to a product or to all but its first factor."""
        for before, first in zip([None, *summand.factors], summand.factors[:2], strict=False):
            if (before and before.kind == "word") or first.joint or first.kind == "number":
                continue
            span = Span(first.start, summand.end)
            for word in (each for each in self.words.applied if not each.startswith(self.text(first))):
                new = word.replace("#", self.text(span))
                yield Slip("function", word, self.text(span), 0.15, put(span, new))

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
                change = put(first, factor)
            elif has_number and factor.startswith(r"\frac{1}"):
                change = put(first, factor.replace("{1}", f"{{{self.text(first)}}}", 1))
            else:
                change = at(first.end, f" {factor}") if has_number else at(first.start, f"{factor} ")
            yield Slip(kind, f"scale {factor}", body, weight * prior, change)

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
                change = at(before.end, f" {array}") if before else at(factors[0].start, f"{array} ")
                yield Slip("factor", f"put in {array}", left if before else right, prior, change)

    def _orders(self, summand: Summand) -> Iterator[Slip]:
        factors = summand.factors
        arrays = [
            factor
            for before, factor in zip([None, *factors], factors, strict=False)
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
