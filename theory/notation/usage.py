"""How a statement uses its letters, and what a letter stands for by convention."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from .clauses import Clauses
from .ellipses import RANGE
from .indices import bound_by, free_letters, is_big, is_optimum
from .phrases import EXISTS
from .syntax import Node, Scripts, letters_in, lone_letter, only_factor, scripts_of, spelled, subscript_of
from .tokens import letter_of
from .typed import two_readings

WHOLE = set("ijklmndN")
INDICES = set("ijklmn")
_VECTORS = set("uvwxyz")
_OFTEN_VECTORS = {
    *"abcefghpqrs",
    *(rf"\{name}" for name in ["alpha", "beta", "delta", "epsilon", "varepsilon", "mu", "theta", "xi"]),
}
_OFTEN_SCALARS = set("CDGKLMRT")
RARE = 100  # a departure that costs this much is tried only after all readings without one


def convention(name: str) -> str:
    letter = letter_of(name)
    if letter.lstrip("\\")[0].isupper() and letter != "N":
        return "matrix"
    return "vector" if letter in _VECTORS or name.startswith((r"\mathbf", r"\vec")) else "scalar"


def departures(name: str) -> dict[str, int]:
    """What else a letter may stand for, each with the cost of reading it so."""
    letter, usual = letter_of(name), convention(name)
    is_bold = name.startswith((r"\mathbf", r"\vec"))
    if usual == "vector":
        return {} if is_bold else {"scalar": 2}
    if usual == "scalar":
        return {"vector": 2 if letter in _OFTEN_VECTORS else 7 if letter in WHOLE else 5}
    if is_bold:
        return {"vector": RARE}
    return {"vector": RARE, "scalar": 6 if letter in _OFTEN_SCALARS else RARE + 1}


def full_name(factor: Node) -> tuple[str, Scripts]:
    """A symbol's name with its subscript, primes, star or bracketed superscript; and the scripts left."""
    below, above, rest = "", "", []
    for mark, inside in scripts_of(factor):
        text = spelled(inside) if inside else ""
        if mark == "_" and text != r"\dagger":
            below = f"_{{{text}}}"
        elif mark == "'" or (mark == "^" and (text == r"\star" or is_label(text))):
            above += "'" if mark == "'" else "^*" if text == r"\star" else f"^{{{text}}}"
        else:
            rest.append((mark, inside))
    return factor.parts[0].text + below + above, rest


def is_label(text: str) -> bool:
    return text[:1] == "(" and text[-1] == ")" and text.count("(") == 1 and text != "(T)"


def refuse_labels(name: str, scripts: Scripts) -> None:
    """Of a term that is no symbol of its own, as a member is."""
    for text in (spelled(inside) for mark, inside in scripts if mark == "^" and inside):
        if is_label(text):
            raise two_readings(
                f"^{{{text}}} on {name} is a power, or names another symbol. Leave out the brackets"
            )


def indices_in(subscript: Node, count: int) -> list[Node]:
    """The parts of a subscript. Where `count` is 2, "ij" and "12" are two."""
    (first, *rest), text = subscript.parts, spelled(subscript)
    if rest or count != 2:
        return list(subscript.parts)
    if text.isdigit() and len(text) == 2:
        return [Node("number", digit) for digit in text]
    return list(first.parts) if first.kind == "product" and len(first.parts) == 2 else [first]


class Usage:
    """All that can be seen before anything is read."""

    def __init__(self, clauses: Clauses) -> None:
        factors = [node for tree in clauses.trees() for node in tree.walk() if node.kind == "factor"]
        named = [factor for factor in factors if factor.parts[0].kind == "name"]
        self.letters = list(dict.fromkeys(factor.parts[0].text for factor in named))
        outer = list(_outside_parameters(clauses))
        self.bare = {factor.parts[0].text for factor in outer if full_name(factor)[0] == factor.parts[0].text}
        self.unsubscripted = {full_name(factor)[0] for factor in named if not subscript_of(factor)}
        self.exponents = {
            x for each in factors if (up := dict(scripts_of(each)).get("^")) for x in letters_in(up)
        }
        self.labelled = {factor.parts[0].text for factor in named if "^{(" in full_name(factor)[0]}
        self.free = {letter for tree in clauses.conclusions for letter in free_letters(tree)}
        self.lowered = {  # the letters in subscripts, but for those below big operators
            letter
            for factor in factors
            if not is_big(factor) and (below := subscript_of(factor))
            for letter in letters_in(below)
        }
        chains = (list(map(lone_letter, each.chain.parts[::2])) for each in clauses.relations)
        self.ends = {b for chain in chains for a, b in pairwise(chain) if a in INDICES}  # the n of i ≤ n
        self.widths = _widths(clauses)
        self.bound = {letter for span in clauses.ranges() for letter in bound_by(span)}
        self.bound |= {d.subscript for d in clauses.definitions.values() if d.subscript and not d.parameters}
        self.whole = {letter for span in clauses.ranges() for letter in _counts(span)}  # and those in limits
        for factor in factors:
            if is_big(factor) and (below := subscript_of(factor)) and not is_optimum(factor):
                is_some = factor.parts[0].text == EXISTS  # after its range come its facts
                below = Node("list", "", below.parts[:1]) if is_some else below
                limits = [below] if is_some else [limit for _, limit in scripts_of(factor) if limit]
                self.whole |= {name for limit in limits for name in letters_in(limit)}
                self.bound |= set(bound_by(below))
        self.indexed = self._indexed(clauses, outer)  # how many indices a letter takes, if one runs over all
        self.subjects = {base for each in clauses.relations for base in _subjects(each.chain)}
        self.increments = set(_increments(clauses, named))
        self.families: set[str] = set()  # letters that were found to stand for many vectors

    def _indexed(self, clauses: Clauses, named: list[Node]) -> dict[str, int]:
        trees = [each.chain for each in clauses.relations] + [
            each.body for each in clauses.definitions.values()
        ]
        given = {node for tree in trees for node in tree.walk()}
        indexed: dict[str, int] = {}
        for factor in named:
            if below := subscript_of(factor):
                base, count, letters = factor.parts[0].text, len(indices_in(below, 2)), set(letters_in(below))
                is_entry = count == 2 or convention(base) != "matrix"
                is_every = factor in given and letters & {"i", "j"} and is_entry
                is_place = count == 2 and letters and letters <= set("ijkl") and convention(base) == "matrix"
                if self.bound & letters or is_every or is_place:
                    indexed.setdefault(base, count)
        return indexed


def _outside_parameters(clauses: Clauses) -> Iterator[Node]:
    """The letters with their scripts, but for the parameters in the body of their function."""
    own = {id(each.body): each.parameters for each in clauses.definitions.values()}
    for tree in clauses.trees():
        factors = (node for node in tree.walk() if node.kind == "factor" and node.parts[0].kind == "name")
        yield from (factor for factor in factors if factor.parts[0].text not in own.get(id(tree), ()))


def _increments(clauses: Clauses, named: list[Node]) -> Iterator[str]:
    """The δ of x + δx and the d of d(ab) = a db + b da, which stand nowhere but before something."""
    nodes = [node for tree in clauses.trees() for node in tree.walk()]
    pairs = [pair for node in nodes if node.kind == "product" for pair in pairwise(node.parts)]
    counts = Counter(factor.parts[0].text for factor in named)
    for mark in (r"\delta", "d"):
        after = [b.parts[0].text for a, b in pairs if spelled(a) == mark and b.kind == "factor"]
        varied = {letter for letter in after if counts[letter] > after.count(letter)}
        if len(after) != counts[mark] or "I" in after or not varied:
            continue
        sums = (spelled(node).replace(" ", "") for node in nodes if node.kind == "sum")
        is_added = any(f"{x}+{mark}{x}" in text for text in sums for x in varied)
        is_applied = len(after) > 1 and not {"(", r"\operatorname{tr}"}.isdisjoint(after)
        if (mark == "d" and is_applied) or (mark != "d" and (is_added or len(varied) > 1 or "(" in after)):
            yield mark


def _widths(clauses: Clauses) -> set[str]:
    """The letters that stand in a declared size with its index, as the d of ℝ^{d_j}."""
    return {
        factor.parts[0].text
        for declared in clauses.shapes
        for size in declared.sizes
        for factor in size.walk()
        if factor.kind == "factor" and (below := subscript_of(factor))
        if any(set(bound_by(span)) & set(letters_in(below)) for span in declared.ranges)
    }


def _counts(span: Node) -> list[str]:
    """The capitals that end a range, as the T of t ∈ [T] and of t ≤ T − 1 does."""
    texts = {part.text for part in span.walk()}
    has_terms = any(part.kind in ("word", "fence", "script") for part in span.walk())
    if has_terms or (r"\in" in texts and RANGE not in texts):
        return []
    return [letter for letter in letters_in(span) if convention(letter) == "matrix"]


def _subjects(chain: Node) -> list[str]:
    """The letter that a hypothesis defines, or bounds by numbers."""
    if len(chain.parts) == 1:
        return []
    sides = chain.parts[::2]
    lettered = [side for side in sides if letters_in(side)]
    is_definition = chain.parts[1].text in ("=", ":=") and not lone_letter(sides[1])
    factor = (
        only_factor(sides[0] if is_definition else lettered[0])
        if is_definition or len(lettered) == 1
        else None
    )
    return (
        [factor.parts[0].text]
        if factor and factor.parts[0].kind == "name" and not full_name(factor)[1]
        else []
    )
