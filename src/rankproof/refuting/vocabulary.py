"""What an edit may put into a formula: the author's own symbols and spellings."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from ..theory.terms import ONE, SCALAR, Shape
from .spans import Factor, Span, Sum, sums_in

ShapeOf = Callable[[str], Shape | None]  # of a piece of LaTeX, or None if it is not known
BIG = {"∑", "∏", *(rf"\{name}" for name in ("sum", "prod", "int", "max", "min", "sup", "inf"))}
TRANSPOSED = re.compile(r"-?\s*(?:\\[a-z]+\s*)?\{*\s*(?:T|\\top|\\intercal)\s*\}*|ᵀ")
_CONSTANT = re.compile(r"\\math(?:bb|cal)\s*\{?[RNZSCD]\b|.*\{0\}$")
_ARRAY = re.compile(r"\\(?:mathbf|bold|bm|vec)|(\\[a-z]+\{)?\\?[A-Z]")  # by the looks of its name
MAX_NAMES = 24  # that are put in, the most frequent first


def is_label(superscript: str) -> bool:
    return bool(re.fullmatch(r"\*|\\(?:star|ast|prime)|\([^()]*\)", superscript.strip()))


def name_of(factor: Factor, text: str, transpose: str) -> Span:
    """A letter with the scripts that belong to its name, and not its power or transpose."""
    end = factor.atom.end
    for script in factor.scripts:
        is_mark = script.mark == "'" and transpose != "'"
        if not (script.mark == "_" or is_mark or (script.mark == "^" and is_label(script.inner.of(text)))):
            break
        end = script.end
    return Span(factor.start, end)


def _key(text: str) -> str:
    return re.sub(r"[\s{}]", "", text)


class Vocabulary:
    def __init__(self, formula: str, given: Sequence[str], shape_of: ShapeOf | None) -> None:
        self._shape = cache(shape_of or (lambda text: None))
        self._knows_shapes = shape_of is not None
        texts = [formula, *given]
        sums = [(text, each) for text in texts for each in sums_in(text)]
        factors = [(text, factor) for text, each in sums for factor in each.walk()]
        self.transpose = _transposition(factors)
        self.square = "²" if "²" in formula else "^2"
        self._is_sized = r"\left" in formula
        self._spellings: dict[str, str] = {}
        self._own: Counter[str] = Counter()  # how often the formula has each name
        self._given: Counter[str] = Counter()
        self._letters: dict[str, None] = {}
        indices: dict[str, None] = {}
        counts: dict[str, None] = {}
        for text, factor in factors:
            atom = factor.atom.of(text)
            if factor.kind == "name" and not _CONSTANT.match(atom):
                self._count(name_of(factor, text, self.transpose).of(text), text is formula)
                self._letters[atom] = None
            for script in factor.scripts:
                letters = [f.of(text) for each in script.sums for f in each.walk() if f.kind == "name"]
                if script.mark == "_" and factor.kind != "bars":
                    indices |= dict.fromkeys(letters)
                elif script.mark == "^" and (atom in BIG or _CONSTANT.match(atom)):
                    counts |= dict.fromkeys(letters)
                elif script.mark == "^" and not TRANSPOSED.fullmatch(script.inner.of(text)):
                    for letter in letters:
                        self._count(letter, text is formula)
        self.counts = list(counts)[:4]  # the sizes, and the last values of sums
        self.indices = list(dict.fromkeys([*list(indices)[:6], *self.counts, "0", "1"]))
        for count in self.counts:
            self._count(count, is_own=False)
        self.names = [name for name, _ in (self._own + self._own + self._given).most_common(MAX_NAMES)]
        self.identity = next(
            (name for name in self.names if re.fullmatch(r"(\\[a-z]+\{)?I\}?(_.*)?", name)), "I"
        )
        self._raised = _raised_names(factors, self.transpose)
        self._summands = _summands(sums)
        self.applied = _applied(factors)
        self._cross_terms = [
            term for text, factor in factors if text is formula for term in self._crossed(factor, text)
        ]

    def _crossed(self, factor: Factor, text: str) -> Iterator[str]:
        """The middle term of a square of two summands."""
        above = factor.script("^")
        if above and above.inner.of(text) in ("2", "²") and len(factor.sums) == 1:
            parts = [each.body.of(text) for each in factor.sums[0].summands]
            if len(parts) == 2 and factor.kind == "bars":
                yield rf"2 \langle {parts[0]}, {parts[1]} \rangle"
            elif len(parts) == 2:
                a, b = sorted(parts, key=lambda part: not part[0].isdecimal())
                yield rf"2 \cdot {a} {b}" if a[0].isdecimal() else f"2 {a} {b}"

    def _count(self, name: str, is_own: bool) -> None:
        (self._own if is_own else self._given)[self._spellings.setdefault(_key(name), name)] += 1

    # Shapes. Where one is not known, all is allowed.

    def may_be_scalar(self, text: str) -> bool:
        return self._shape(text) in (None, SCALAR)

    def may_be_array(self, text: str) -> bool:
        return self._shape(text) != SCALAR

    def may_be_matrix(self, text: str) -> bool:
        return ONE not in (self._shape(text) or ())

    def may_be_square(self, text: str) -> bool:
        shape = self._shape(text)
        return shape is None or shape[0] == shape[1]

    def may_be_count(self, name: str) -> bool:
        return name in self.indices or name in set("kmnNT")

    def _may_match(self, a: str, b: str) -> bool:
        return self._shape(a) is None or self._shape(b) is None or self._shape(a) == self._shape(b)

    def seems_scalar(self, name: str) -> bool:
        if (shape := self._shape(name)) is not None:
            return shape == SCALAR
        return not _ARRAY.match(name) or name in set("CDGKLMNRT")

    def _seems_array(self, name: str) -> bool:
        if (shape := self._shape(name)) is not None:
            return shape != SCALAR
        return not self._knows_shapes and bool(_ARRAY.match(name))

    def _weight(self, name: str) -> float:
        return 1.0 if name in self._own or name in self.counts else 0.7

    # What is put in, each with its prior

    def bracketed(self, text: str) -> str:
        return (
            rf"\left( {text} \right)" if self._is_sized and re.search("frac|sum|left", text) else f"({text})"
        )

    def scalars(self) -> Iterator[tuple[str, str, float]]:
        """Each with the kind of the edit."""
        yield "coefficient", "2", 0.7
        yield "coefficient", r"\frac{1}{2}", 0.7
        yield "coefficient", "4", 0.1
        yield "coefficient", r"\frac{1}{4}", 0.1
        yield "coefficient", "3", 0.05
        for name in filter(self.seems_scalar, self.names):
            prior = 0.25 * self._weight(name) * (1.4 if name in self.counts else 1)
            yield "factor", name, prior
            yield "factor", rf"\frac{{1}}{{{name}}}", prior
            for power in self._raised.get(name, ()):
                yield "factor", power, 0.8 * prior
                yield "factor", rf"\frac{{1}}{{{power}}}", 0.6 * prior
            if name in self.counts:
                yield "factor", rf"\sqrt{{{name}}}", 0.3 * prior

    def arrays(self, after: str) -> Iterator[tuple[str, float]]:
        """The matrices and vectors that may follow a factor."""
        left = self._shape(after) if after else None
        for name in (name for name in self.names if self._seems_array(name) and name != self.identity):
            shape, written = self._shape(name), self._raised.get(name, {})
            forms = {name: 0.25}
            if "^" not in name:
                forms[name + self.transpose] = 0.12
                forms |= {f"{name}^{{-1}}": 0.12} if self.may_be_square(name) else {}
            forms |= dict.fromkeys(written, 0.24)
            for form, prior in forms.items():
                own = self._shape(form)
                if left is None or own is None or own[0] in (left[1], ONE):
                    is_vector = shape is not None and ONE in shape
                    yield form, prior * self._weight(name) * (0.4 if is_vector else 1)

    def terms(self, beside: str) -> Iterator[tuple[str, float]]:
        """The symbols, and the summands that stand elsewhere, which may be added to a sum."""
        shape = self._shape(beside)
        priors = {name: 0.1 * self._weight(name) for name in self.names if name not in self.indices}
        priors = dict.fromkeys(self._summands, 0.06) | priors | dict.fromkeys(self._cross_terms, 0.15)
        if shape is not None and shape[0] == shape[1] != ONE:
            yield self.identity, 0.1
        for name in self.names:
            if (own := self._shape(name)) and own[0] != ONE == own[1] and "^" not in name:
                priors |= dict.fromkeys(
                    [f"{name} {name}{self.transpose}", f"{name}{self.transpose} {name}"], 0.06
                )
        for term, prior in priors.items():
            if term != self.identity and _key(term) not in _key(beside) and self._may_match(term, beside):
                yield term, prior if shape is not None else prior / 2

    def functions(self, argument: str) -> Iterator[str]:
        """With # for the argument."""
        if self.may_be_scalar(argument):
            yield from (r"\exp(#)", r"\log(#)", "|#|")
        if self.may_be_array(argument):
            yield from (r"\operatorname{tr}(#)", r"\det(#)")

    def stand_ins(self, old: str) -> Iterator[tuple[str, float]]:
        """A name that stands only here is likely a slip, and a like name is likely what was meant."""
        old = self._spellings.get(_key(old), old)
        prior = 0.5 if self._own[old] == 1 and not self._given[old] else 0.25
        for new in self.names:
            if new != old and self._may_match(old, new):
                is_alike = set(_pieces(old)) & set(_pieces(new))
                yield new, prior * self._weight(new) * (1.8 if is_alike else 1)

    def letters_for(self, letter: str, name: str) -> Iterator[tuple[str, float]]:
        """The other letters that may carry a name's index, where the formula does not have that name."""
        for new in list(self._letters)[:MAX_NAMES]:
            renamed = name.replace(letter, new, 1)
            is_new = _key(renamed) not in self._spellings and new not in self.indices
            if is_new and self._may_match(letter, new) and self._may_match(name, renamed):
                yield new, 0.12


def _pieces(name: str) -> list[str]:
    """Its letter and its scripts, without accents."""
    plain = re.sub(r"\\(?:math[a-z]+|boldsymbol|bm|bar|hat|tilde|overline|wide[a-z]+)\b|[\s{}']", "", name)
    return re.split(r"(?=[_^])", plain)


def _transposition(factors: list[tuple[str, Factor]]) -> str:
    """How the author writes it."""
    for text, factor in factors:
        above = factor.script("^")
        inner = above.inner.of(text) if above and factor.atom.of(text) not in BIG else ""
        if above and TRANSPOSED.fullmatch(inner) and "-" not in inner:
            return above.of(text)
    for text, factor in factors:
        is_matrix = factor.kind == "brackets" or re.fullmatch(r"(\\[a-z]+\{)?[A-Z]\}?", factor.atom.of(text))
        if factor.script("'") and is_matrix:
            return "'"
    return r"^\top"


def _raised_names(factors: list[tuple[str, Factor]], transpose: str) -> dict[str, dict[str, None]]:
    """The powers, inverses and transposes of each name that are written."""
    found: dict[str, dict[str, None]] = {}
    for text, factor in factors:
        if factor.kind == "name" and (name := name_of(factor, text, transpose)).end < factor.end:
            found.setdefault(name.of(text), {})[factor.of(text)] = None
    return found


def _applied(factors: list[tuple[str, Factor]]) -> list[str]:
    """The functions and big operators that are written, with # for the argument."""
    found: dict[str, None] = {}
    for text, factor in factors:
        atom, rest = factor.atom.of(text), text[factor.end :].lstrip().removeprefix(r"\left")
        if factor.kind == "word" and atom in BIG:
            found[f"{factor.of(text)} #"] = None
        elif (
            factor.kind == "word" and rest[:1] and not re.search(r"nabla|partial|dots|\\text|mathbb\{R", atom)
        ):
            found[atom + ("[#]" if rest[0] == "[" else "(#)")] = None
    return list(found)[:6]


def _summands(sums: list[tuple[str, Sum]]) -> list[str]:
    """Those of the longer sums at the top of the formula and of its hypotheses."""
    found = (s.body.of(text) for text, each in sums if len(each.summands) > 1 for s in each.summands)
    return list(dict.fromkeys(each for each in found if not each.isdecimal()))[:MAX_NAMES]
