"""What each letter of a statement stands for: as declared, or else by the usual conventions."""

import itertools
from collections.abc import Iterator, Mapping

from .clauses import Clauses
from .inference import Unknowns
from .sizes import ONE, SCALAR, Shape, Size
from .syntax import OPENING, Node, letter_of
from .terms import Term, Unreadable, integer, symbol

MAX_READINGS = 400
BIG_OPERATORS = (r"\sum", r"\prod", r"\max", r"\min")
_WHOLE = set("ijklmndN")
_VECTORS = set("uvwxyz")
_SOMETIMES_VECTORS = {
    *"abcefghpqrs",
    *(rf"\{name}" for name in ["alpha", "beta", "delta", "epsilon", "varepsilon", "mu", "theta", "xi"]),
}
_SOMETIMES_SCALARS = set("CDGKLMRT")
_SIZE_LETTERS = "mnpqrsdkabc"

Scripts = list[tuple[str, Node | None]]


def scripts_of(factor: Node) -> Scripts:
    """What follows a factor's atom: "^" and "_" with their contents, and "'" and "!"."""
    parts = factor.parts[1:]
    return [
        (part.text, parts[at + 1] if part.kind == "script" else None)
        for at, part in enumerate(parts)
        if part.kind != "list"
    ]


def spelled(node: Node) -> str:
    if node.kind == "factor":
        scripts = (mark + (f"{{{spelled(inside)}}}" if inside else "") for mark, inside in scripts_of(node))
        return spelled(node.parts[0]) + "".join(scripts)
    inside = [spelled(part) for part in node.parts]
    if node.kind == "pair":
        return node.text + "".join(f"{{{part}}}" for part in inside)
    if node.kind == "fence":
        return f"{node.text}{inside[0]}{OPENING[node.text]}"
    spaced = [text + " " * (text[-1].isalpha() and "\\" in text) for text in inside]
    return node.text + ("," if node.kind == "list" else "").join(spaced).strip()


def full_name(factor: Node) -> tuple[str, Scripts]:
    """A symbol's name with its subscript, primes, star or bracketed superscript; and the scripts left."""
    below, above, rest = "", "", []
    for mark, inside in scripts_of(factor):
        text = spelled(inside) if inside else ""
        if mark == "_" and not below:
            below = f"_{{{text}}}"
        elif mark == "'" or (mark == "^" and (text == r"\star" or _is_label(text))):
            above += "'" if mark == "'" else "^*" if text == r"\star" else f"^{{{text}}}"
        else:
            rest.append((mark, inside))
    return factor.parts[0].text + below + above, rest


def _is_label(text: str) -> bool:
    return text[:1] == "(" and text[-1] == ")" and text.count("(") == 1 and text != "(T)"


def letters_in(node: Node) -> list[str]:
    return [part.text for part in node.walk() if part.kind == "name"]


def only_factor(node: Node) -> Node | None:
    while node.kind in ("list", "product", "sum") and len(node.parts) == 1:
        node = node.parts[0]
    return node if node.kind == "factor" else None


def indices_in(subscript: Node, count: int) -> list[Node]:
    """The parts of a subscript. Where `count` is 2, "ij" and "12" are two."""
    (first, *rest), text = subscript.parts, spelled(subscript)
    if rest or count != 2:
        return list(subscript.parts)
    if text.isdigit() and len(text) == 2:
        return [Node("number", digit) for digit in text]
    return list(first.parts) if first.kind == "product" and len(first.parts) == 2 else [first]


class Usage:
    """How the letters are used, as far as that can be seen before anything is read."""

    def __init__(self, clauses: Clauses) -> None:
        factors = [node for tree in clauses.trees() for node in tree.walk() if node.kind == "factor"]
        self.bound: set[str] = set()  # indices of sums and the like
        self.whole: set[str] = set()  # letters in subscripts and limits
        self.bare: set[str] = set()
        self.families: set[str] = set()  # letters that were found to stand for many vectors
        for factor in factors:
            atom, below = factor.parts[0], dict(scripts_of(factor)).get("_")
            if atom.text in BIG_OPERATORS and below:
                self.whole |= {name for _, limit in scripts_of(factor) if limit for name in letters_in(limit)}
                self.bound |= set(bound_by(below))
            elif atom.kind == "name" and full_name(factor)[0] == atom.text:
                self.bare.add(atom.text)
        self.bound |= {d.subscript for d in clauses.definitions.values() if d.subscript and not d.parameters}
        self.indexed: dict[str, int] = {}  # how many indices a letter takes, if one runs over all values
        trees = [
            *(each.chain for each in clauses.relations),
            *(each.body for each in clauses.definitions.values()),
        ]
        given = {node for tree in trees for node in tree.walk()}
        for factor in factors:
            atom, below = factor.parts[0], dict(scripts_of(factor)).get("_")
            if atom.kind == "name" and below:
                count, letters = len(indices_in(below, 2)), set(letters_in(below))
                is_every = (
                    factor in given
                    and letters & {"i", "j"}
                    and (count == 2 or convention(atom.text) != "matrix")
                )
                if is_every or self.bound & letters:
                    self.indexed.setdefault(atom.text, count)
        self.letters = list(dict.fromkeys(f.parts[0].text for f in factors if f.parts[0].kind == "name"))

    def readings(self, declared: set[str]) -> Iterator[tuple[int, dict[str, str]]]:
        """Ways to depart from the conventions, the least departure first, each with its cost."""
        choices = []
        for name in self.letters:
            letter, usual = letter_of(name), convention(name)
            if name in declared or name in self.whole or name in self.indexed or name.startswith(r"\mathbf"):
                continue
            if usual == "vector" or letter in _SOMETIMES_VECTORS or letter in _SOMETIMES_SCALARS:
                choices.append(
                    (name, "vector" if usual == "scalar" else "scalar", 3 if usual == "matrix" else 1)
                )
        subsets = (
            each for count in range(len(choices) + 1) for each in itertools.combinations(choices, count)
        )
        ranked = [(sum(cost for *_, cost in each), each) for each in itertools.islice(subsets, MAX_READINGS)]
        for cost, subset in sorted(ranked, key=lambda pair: pair[0]):
            yield cost, {name: kind for name, kind, _ in subset}


def bound_by(subscript: Node) -> list[str]:
    """The indices that a big operator's subscript binds, in "i", "i,j=1", "i<j" and "1 ≤ i < j ≤ n"."""
    *firsts, last = subscript.parts
    terms = list(last.parts[::2]) if last.kind == "chain" else [last]
    if len(terms) > 2:
        terms = terms[1:-1]
    elif len(terms) == 2 and last.parts[1].text == "=":
        terms = terms[:1]
    names = [spelled(term) for term in (*firsts, *terms)]
    return [name for name in names if name in letters_in(subscript)]


def convention(name: str) -> str:
    letter = letter_of(name)
    if letter.lstrip("\\")[0].isupper() and letter != "N":
        return "matrix"
    return "vector" if letter in _VECTORS or name.startswith((r"\mathbf", r"\vec")) else "scalar"


class Names:
    """The symbols of one reading of a statement."""

    def __init__(self, usage: Usage, departures: Mapping[str, str]) -> None:
        self.usage, self.departures = usage, departures
        self.unknowns = Unknowns()
        self.symbols: dict[str, Term] = {}
        self.declared: set[str] = set()
        self.least: dict[str, int | None] = {}  # of each whole number
        self.families: set[str] = set()  # x_i is column i of x
        self.random: set[str] = set()
        self.counts: set[str] = set()  # letters that count factors or terms, and so need not be a size

    def declare(self, name: str, shape: Shape = SCALAR, kind: str = "real") -> None:
        if self.symbols.setdefault(name, symbol(name, shape, kind)) is not symbol(name, shape, kind):
            raise Unreadable(f"{name} is declared in two ways")
        self.declared.add(name)

    def kind(self, base: str) -> str:
        if base in self.declared:
            shape = self.symbols[base].shape
            return "scalar" if shape == SCALAR else "vector" if shape[1] == ONE else "matrix"
        if base in self.usage.whole:
            return "scalar"
        if base in self.usage.indexed:
            return "vector" if self.usage.indexed[base] == 1 else "matrix"
        return self.departures.get(base) or convention(base)

    def get(self, name: str, base: str, *, whole: bool = False) -> Term:
        """The symbol of this name. A new one takes its kind from `base`, its name without scripts."""
        if name not in self.symbols:
            kind, new = self.kind(base), self.unknowns.new
            if whole or name in self.usage.whole or (kind == "scalar" and letter_of(base) in _WHOLE):
                self.symbols[name], self.least[name] = integer(name), 1
            elif base in self.declared and self.symbols[base].data[1] == "real":
                self.symbols[name] = symbol(name, self.symbols[base].shape)
            else:
                rows = ONE if kind == "scalar" else new()
                self.symbols[name] = symbol(name, (rows, new() if kind == "matrix" else ONE))
        return self.symbols[name]

    def name_sizes(self, shapes: list[Shape]) -> dict[str, Size]:
        """Give each size that is still unknown a letter. An undeclared m, n or d is one of them."""
        unknowns = self.unknowns
        sizes = [unknowns.known(size) for shape in shapes for size in shape]
        still = list(dict.fromkeys(name for size in sizes for name in unknowns.open_in(size)))
        tied = {name for size in sizes for name in size.names}
        loose = [name for name in "mnd" if name in self.least and name not in self.declared | tied]
        if still and loose:
            whole = [tuple(map(unknowns.known, shape)) for shape in shapes]
            order = [pair for pair in (still, still[::-1]) if tuple(map(Size.of, pair)) in whole]
            if len(still) == len(loose) == 1 and not self.counts & set(loose):
                unknowns.solve(still[0], Size.of(loose[0]))
            elif len(order) == 1 and "d" not in loose and not self.counts & set(loose):
                for name, letter in zip(order[0], "mn", strict=True):
                    if letter in loose:
                        unknowns.solve(name, Size.of(letter))
            else:
                raise Unreadable(
                    f"it has two readings, as {loose[0]} may or may not be the size of a vector or a matrix. "
                    rf"Declare the shapes, or {loose[0]} \in \mathbb{{N}}"
                )
        still = [name for name in still if name not in unknowns.solved]
        taken = {*self.symbols, *self.usage.letters, *tied}
        pool = (
            ["n"] * (len(still) == 1) + [*_SIZE_LETTERS] + [f"n_{{{k}}}" for k in range(1, len(still) + 30)]
        )
        for name, letter in zip(still, (letter for letter in pool if letter not in taken), strict=False):
            unknowns.solve(name, Size.of(letter))
        return unknowns.solved


def unresolved(size: Size) -> Term:
    """A size as a term, while it may still hold unknowns."""
    return Term("size", (), size, SCALAR)
