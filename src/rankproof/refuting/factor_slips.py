"""Slips in one factor: in its name, its number, its scripts or the function that it is."""

import re
from collections.abc import Callable, Iterator

from .slips import Change, Site, Slip, at, put, shifted
from .spans import Factor, Span, Sum, Summand
from .vocabulary import TRANSPOSED, is_label, name_of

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


class FactorSlips(Site):
    def slips(self) -> Iterator[Slip]:
        if self.role == "index":
            yield from self._indices()
            return
        for summand in self.sum.summands:
            for position, factor in enumerate(summand.factors):
                yield from self._of_factor(summand, position, factor)

    def _indices(self) -> Iterator[Slip]:
        text, factors, owner = self.text(self.sum), self.sum.factors, self.owner
        if owner and owner.kind == "bars":
            is_matrix = len(owner.sums) != 1 or self.words.may_be_matrix(self.text(owner.sums[0]))
            for norm in (each for each in _NORMS[: None if is_matrix else 3] if each != text):
                yield Slip("symbol", f"{text} to {norm}", text, 0.3, put(self.sum, norm))
            return
        yield from (slip for factor in factors if factor.kind == "word" for slip in self._confusions(factor))
        if any(factor.kind == "word" for factor in factors):
            return
        is_pair = len(self.sum.summands) == 1 and len(factors) == 2 and factors[0].kind == "name"
        if is_pair:
            swapped = _joined(self.text(factors[1]), self.text(factors[0]))
            yield Slip("index", "swap", text, 0.8, put(self.sum, swapped))
        else:
            for offset in (1, -1):
                yield Slip("index", f"{offset:+}", text, 0.6, put(self.sum, shifted(text, offset)))
        for summand in self.sum.summands[1:]:
            flipped = put(summand.signs[0], self._opposite(summand))
            yield Slip("index", "flip", text, 0.4, flipped)
        for factor in factors:
            old = self.text(factor)
            for letter in (each for each in self.words.indices if each != old):
                prior = 0.4 if factor.kind == "name" and not letter.isdecimal() else 0.15
                yield Slip("index", f"{old} to {letter}", old, prior, put(factor, letter))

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
        yield Slip("power", "square", self.text(call), 0.4, put(call, squared))
        inverse = rf"\frac{{1}}{{{self.text(call)}}}"
        yield Slip("inverse", "invert", self.text(call), 0.3, put(call, inverse))
        yield from self._exponents(word)

    def _confusions(self, word: Factor) -> Iterator[Slip]:
        text = self.text(word.atom)
        for other in (each.partition("(#")[0] for each in self.words.applied if "(#" in each):
            if other != text and not self._is_big(word) and self.role != "index":
                yield Slip("function", f"{text} to {other}", text, 0.1, put(word.atom, other))
        for old, new in (each for pair in _CONFUSED for each in (pair, pair[::-1])):
            if re.search(rf"\b{old}\b", text):
                yield Slip("function", f"{old} to {new}", text, 0.8, put(word.atom, text.replace(old, new)))

    def _raised(self, factor: Factor, script: str) -> Change:
        """With a further superscript."""
        is_plain = not any(each.mark in "^'" for each in factor.scripts)
        if is_plain and factor.kind not in ("fraction", "root"):
            return at(factor.end, script)
        return put(factor, self.words.bracketed(self.text(factor)) + script)

    def _transposes(self, factor: Factor) -> Iterator[Slip]:
        text, above = self.text(factor), factor.script("^")
        if self.words.transpose == "'" and (prime := factor.script("'")):
            yield Slip("transpose", "drop", text, 1.0, put(prime, ""))
        elif above and TRANSPOSED.fullmatch(self.text(above.inner)):
            is_inverse = "-" in self.text(above.inner)
            yield Slip("transpose", "drop", text, 1.0, put(above, "^{-1}" if is_inverse else ""))
        elif above and self.text(above.inner) == "-1" and self.words.transpose != "'":
            mark = re.sub(r"^\^\s*(?:\{(.*)\}|(.*))$", r"\1\2", self.words.transpose)
            yield Slip("transpose", "transpose", text, 0.45, put(above, f"^{{-{mark}}}"))
        elif factor.kind != "fraction":
            yield Slip("transpose", "transpose", text, 1.0, self._raised(factor, self.words.transpose))

    def _powers(self, factor: Factor, before: Factor | None) -> Iterator[Slip]:
        text, above, words = self.text(factor), factor.script("^"), self.words
        if above and not is_label(self.text(above.inner)):
            yield from self._exponents(factor)
            return
        if text == "2" and self.role != "exponent":
            yield Slip("power", "root", text, 0.15, put(factor, r"\sqrt{2}"))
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
        root = put(factor, rf"\sqrt{{{text}}}") if is_scalar else self._raised(factor, "^{1/2}")
        yield Slip("power", "root", text, 0.35 * weight, root)
        for count in words.counts if is_scalar else ():
            yield Slip("power", f"to {count}", text, 0.12, self._raised(factor, _script("^", count)))
        if is_scalar and factor.kind in ("name", "brackets"):
            inner = self.text(factor.sums[0]) if len(factor.sums) == 1 and not factor.scripts else text
            yield Slip("function", "|#|", text, 0.15, put(factor, f"|{inner}|"))

    def _exponents(self, factor: Factor) -> Iterator[Slip]:
        """Those that the changes inside an exponent do not give."""
        if not (above := factor.script("^")):
            return
        text, power = self.text(factor), self.text(above.inner).replace(" ", "")
        if TRANSPOSED.fullmatch(power):
            if self.words.may_be_square(text):
                inverse = power[1:] if power[0] == "-" else f"-{power}"
                yield Slip("inverse", "invert", text, 0.4, put(above, f"^{{{inverse}}}"))
                yield Slip("inverse", "for a transpose", text, 0.3, put(above, "^{-1}"))
            return
        if power in ("-1", "⁻¹"):
            yield Slip("inverse", "drop", text, 0.8, put(above, ""))
            yield Slip("power", "root", text, 0.35, put(above, "^{-1/2}"))
            yield Slip("power", "square", text, 0.4, put(above, "^{-2}"))
            if not self._is_scalar(factor):
                yield Slip("inverse", "to a transpose", text, 0.3, put(above, self.words.transpose))
            return
        yield Slip("power", "drop", text, 0.8, put(above, ""))
        if re.fullmatch(r"-?(1/2|\\[a-z]*frac\{?1\}?\{?2\}?)", power):
            yield Slip("power", "for a root", text, 0.4, put(above, "^{-1}" if power[0] == "-" else "^2"))
        elif power in ("2", "²"):
            yield Slip("power", "to a root", text, 0.2, put(above, "^{1/2}"))

    def _of_name(self, factor: Factor) -> Iterator[Slip]:
        span = name_of(factor, self.formula, self.words.transpose)
        old, letter = self.text(span), self.text(factor.atom)
        for new, prior in self.words.stand_ins(old):
            is_raised_twice = "^" in new and any(
                s.mark == "^" and s.start >= span.end for s in factor.scripts
            )
            yield Slip(
                "symbol", f"{old} to {new}", old, prior, put(span, f"({new})" if is_raised_twice else new)
            )
        if old != letter:
            for new, prior in self.words.letters_for(letter, old):
                yield Slip("symbol", f"{letter} to {new}", letter, prior, put(factor.atom, new))
        if self.formula[factor.end :].lstrip().startswith(("(", r"\left(")):
            if self.words.transpose != "'":
                yield Slip("function", "prime", old, 0.4 if "'" in old else 0.15, at(span.end, "'"))
                if prime := factor.script("'"):
                    yield Slip("function", "drop a prime", old, 0.4, put(prime, ""))
            yield Slip("function", r"\nabla #", old, 0.3, at(factor.start, r"\nabla "))
        elif self.words.seems_scalar(old) and not self.words.may_be_count(old):
            complement = f"1 - {old}" if self.text(self.sum) == old else f"(1 - {old})"
            yield Slip("offset", "complement", old, 0.15, put(span, complement))
        elif self.role != "exponent" and self.words.may_be_count(old):
            is_whole = len(self.sum.factors) == 1
            for offset in () if is_whole else (1, -1):
                yield Slip("offset", f"{offset:+}", old, 0.3, put(span, f"({old}{offset:+})"))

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
                yield Slip(kind, f"{text} to {new}", text, prior, put(factor.atom, str(new)))
        for count in self.words.counts:
            yield Slip("symbol", f"{text} to {count}", text, 0.15, put(factor.atom, count))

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
        yield Slip("inverse", "flip", text, 0.5, put(factor.atom, alone(below) if is_unit else flipped))
        if not is_unit:
            kind = "coefficient" if self.text(below).isdecimal() else "factor"
            yield Slip(kind, "drop", self.text(below), 0.5, put(factor.atom, alone(above)))

    def _of_root(self, factor: Factor) -> Iterator[Slip]:
        if len(factor.sums) != 1 or factor.scripts:
            return
        inner, text = factor.sums[0], self.text(factor)
        is_tight = len(inner.summands) == 1 or len(self.sum.factors) == 1
        plain = self.text(inner) if is_tight else f"({self.text(inner)})"
        yield Slip("power", "drop", text, 0.7, put(factor, plain))
        is_atom = len(inner.factors) == 1 and not inner.factors[0].script("^")
        base = self.text(inner) if is_atom else self.words.bracketed(self.text(inner))
        yield Slip("power", "for a root", text, 0.4, put(factor, base + self.words.square))

    def _of_brackets(self, factor: Factor) -> Iterator[Slip]:
        inside = self.text(factor.sums[0]) if len(factor.sums) == 1 else ""
        if rest := re.fullmatch(r"1\s*-\s*([^-+^]+)", inside):
            yield Slip("offset", "complement", inside, 0.3, put(factor.atom, rest[1]))
        if len(factor.sums) == 1 and len(factor.sums[0].factors) > 1:
            yield Slip(
                "brackets", "drop", self.text(factor), 0.15, put(factor.atom, self.text(factor.sums[0]))
            )


def _script(mark: str, text: str) -> str:
    return f"{mark}{text}" if len(text) == 1 else f"{mark}{{{text}}}"


def _is_number(text: str) -> bool:
    return not re.search(r"[^\W\d]", re.sub(r"\\[a-z]*frac", "", text))


def _joined(a: str, b: str) -> str:
    return f"{a} {b}" if a.startswith("\\") else a + b
