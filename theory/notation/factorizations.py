"""A hypothesis such as “A = UΣVᵀ compact SVD”, as the equations and the order that it stands for.

The factors are any that meet them, so a claim covers every choice where values repeat.
"""

import re

from ..terms import Unreadable
from .tokens import Tokens, closing, is_name, letter_of, split, tokens
from .typed import two_readings

_KINDS = {
    r"compact(svd|singularvaluedecomposition)": "compact",
    r"(thin|economy(-?sized?)?)(svd|singularvaluedecomposition)": "thin",
    r"full(svd|singularvaluedecomposition)": "full",
    r"(reduced)?(svd|singularvaluedecomposition)": "some",
    r"(eigen(value)?|spectral)-?decomposition": "spectral",
}
_TRANSPOSED = (["^", "{", r"\top", "}"], ["^", "{", "T", "}"])


def _kind(line: Tokens) -> str | None:
    word = (
        re.fullmatch(r"\\operatorname\{(?:is|be)?(?:an?|the|its)?(.*)\}", line[-1].lower()) if line else None
    )
    return next((kind for pattern, kind in _KINDS.items() if word and re.fullmatch(pattern, word[1])), None)


def with_factors(lines: list[Tokens], claims: list[Tokens]) -> list[Tokens]:
    """The lines, with each factorization written out."""
    found: list[Tokens] = []
    factors: set[str] = set()
    for line in lines:
        line = [*line[:-3], line[-2]] if line[-3:-2] == ["("] and _kind(line[:-1]) else line
        if kind := _kind(line):
            own = _Factorization(line[:-1], kind, [*claims, *lines], is_first=not factors)
            if shared := factors & {own.left, own.right}:
                raise two_readings(
                    f"two factorizations share {min(shared)}, and the values of both may or may not fall. "
                    r"Write the second as an equation, with \operatorname{diag}"
                )
            found += own.lines()
            factors |= {own.left, own.right}
        else:
            found.append(line)
    return found


class _Factorization:
    def __init__(self, equation: Tokens, kind: str, statement: list[Tokens], *, is_first: bool) -> None:
        self.equation = equation[:-1] if equation[-1:] == [","] else equation
        self.kind, self.statement, self.is_first = kind, statement, is_first
        self.matrix, *sides = split(self.equation, ("=",))
        product = sides[0] if len(sides) == 1 else []
        is_formed = product[3:] in _TRANSPOSED and all(map(is_name, product[:3]))
        if not is_formed or (product[0] == product[2]) != (kind == "spectral") or product[1] in product[:3:2]:
            raise Unreadable(r"a factorization is written A = U \Sigma V^\top, or A = Q \Lambda Q^\top")
        self.left, self.middle, self.right = product[:3]
        self.letters = {token for line in statement for token in line}

    def lines(self) -> list[Tokens]:
        size, lines = self._size()
        values, index = self._values(), "i" if "i" not in self.matrix else "j"
        if any(self._rises(line, values) for line in self.statement):
            raise two_readings(f"the entries of {self.middle} fall here, and a hypothesis has them rise")
        texts = [
            rf"{values} \in \mathbb{{R}}^{{{size}}}",
            rf"{self.middle} = \operatorname{{diag}}({values})",
            *(rf"{factor}^\top {factor} = I_{{{size}}}" for factor in dict.fromkeys([self.left, self.right])),
            rf"{values}_{{{index} + 1}} \le {values}_{index} \forall 1 \le {index} \le {size} - 1",
        ]
        if self.kind != "spectral":
            sign = ">" if self.kind == "compact" else r"\ge"
            texts.append(rf"{values}_{index} {sign} 0 \forall 1 \le {index} \le {size}")
        if self.kind == "compact" and [*self.matrix, r"\ne", "0"] not in self.statement:
            texts.append(rf"{' '.join(self.matrix)} \ne 0")  # or else there would be no factors
        if self.kind in ("spectral", "full"):
            texts += [
                rf"{factor} {factor}^\top = I_{{{size}}}" for factor in dict.fromkeys([self.left, self.right])
            ]
        for factor in dict.fromkeys([self.left, self.right]):
            if self._is_lowered(column := _lower(factor)):
                texts.append(rf"{column}_i = {factor}_{{:,i}}")
        return [*lines, *map(tokens, texts), self.equation]

    @staticmethod
    def _rises(line: Tokens, values: str) -> bool:
        """Whether it says that the values rise, as λ_1 ≤ λ_2 and λ_i ≤ λ_{i+1} do."""
        first, *others = split(line, (r"\le", "<"))
        place = first[3] if first[:3] == [values, "_", "{"] and len(first) == 5 else ""
        later = [values, "_"] if place == "1" else [values, "_", "{", place, "+"]
        return bool(place) and any(side[: len(later)] == later for side in others)

    def _size(self) -> tuple[str, list[Tokens]]:
        """The count of the values, and the lines that give it its meaning."""
        shape, matrix = self._shape(self.matrix), " ".join(self.matrix)
        is_square = bool(shape) and shape[0] == shape[1]
        if self.kind == "some":
            raise two_readings("an SVD is compact, thin or full. Say which, as in “compact SVD”")
        if self.kind == "full" and not is_square:
            raise Unreadable(
                "a full SVD is in the language only of a matrix that is declared square. Take the thin one"
            )
        if self.kind != "compact" and is_square:
            return shape[0], []
        if self.kind == "thin" and not shape:
            raise Unreadable(f"declare the shape of {matrix}, for its thin SVD")
        if self.kind == "spectral":
            return self._unused("nmdp"), []
        count = tokens(
            rf"\min({shape[0]}, {shape[1]})" if self.kind == "thin" else rf"\operatorname{{rank}}({matrix})"
        )
        for line in self.statement:
            name = line[:1] if line[1:] == ["=", *count] else line[-1:] if line[:-1] == [*count, "="] else []
            if name and is_name(name[0]):
                return name[0], []
        declared = self._shape([self.left])
        size = declared[1] if declared else self._unused("rpqs")
        return size, [[*tokens(size), "=", *count]]

    def _unused(self, letters: str) -> str:
        if self.kind != "spectral" and (letters[0] in self.letters or not self.is_first):
            raise two_readings(
                f"{letters[0]} may or may not be the count of the singular values. Declare {self.left}"
            )
        if self.kind == "spectral" and letters[0] in self.letters:
            return letters[0] if self._has_no_size() else self._refuse_size()
        return letters[0]

    def _has_no_size(self) -> bool:
        return not any(r"\mathbb{R}" in line and "^" in line for line in self.statement)

    def _refuse_size(self) -> str:
        raise Unreadable(f"declare the shape of {' '.join(self.matrix)}, for its eigendecomposition")

    def _shape(self, name: Tokens) -> list[str]:
        """The sizes with which a matrix is declared."""
        for line in self.statement:
            names, *space = split(line, (r"\in",))
            if len(space) == 1 and name in split(names, (",",)) and "^" in space[0]:
                start = space[0].index("^") + 1
                sizes = [
                    " ".join(each)
                    for each in split(space[0][start + 1 : closing(space[0], start)], (r"\times",))
                ]
                return sizes if len(sizes) == 2 else sizes * 2 if letter_of(space[0][0]) == "S" else []
        return []

    def _values(self) -> str:
        """The small letter of the middle factor, or else the usual one."""
        usual, own = r"\lambda" if self.kind == "spectral" else r"\sigma", _lower(self.middle)
        name = usual if self.is_first and self._is_lowered(usual) and not self._is_lowered(own) else own
        is_bare = any(
            token == name and after != "_"
            for line in self.statement
            for token, after in zip(line, [*line[1:], ""], strict=True)
        )
        if not is_bare:
            return name
        if self._is_lowered(name):
            raise two_readings(f"{name} stands both alone and for the entries of {self.middle}. Rename one")
        return rf"\tilde{{{name}}}"

    def _is_lowered(self, name: str) -> bool:
        return any(line[at : at + 2] == [name, "_"] for line in self.statement for at in range(len(line)))


def _lower(name: str) -> str:
    letter = letter_of(name)
    return name.replace(f"{{{letter}}}", f"{{{letter.lower()}}}") if name != letter else letter.lower()
