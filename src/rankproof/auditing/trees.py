"""A formula of a manuscript as a tree. It holds what the language of statements lacks too."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from ..theory.notation.tokens import is_name
from .spelling import tokens


class Node(NamedTuple):
    """Equal trees stand for equal values, however they were spaced, bracketed or spelled.

    The kinds, with their parts:

    - number, name; raw, for anything else, with the letters in it
    - below and above (a symbol, its label), gradient (a name), call (a head, arguments)
    - add, neg, product, frac, power, transpose, pinv, hadamard, inner, abs, norm, function, list
    - binder (variables, lower limit, upper limit, body), mean (subscript, condition, body)
    - derivative (a symbol, what is differentiated in it)
    - relation (two sides), class (a function, constants), minimizes (a function, a point), law (a symbol)
    """

    kind: str
    text: str = ""
    parts: tuple["Node", ...] = ()


DIMENSIONS = frozenset("dmnprND")  # the letters that are taken for sizes
DOT = r"\cdot"  # the text of a product that has one, and so may be an inner product
NOTHING = Node("list")
ZERO, UNIT, TWO = (Node("number", text) for text in "012")
_NORMS = ("", "1", "2", "F", "op", "*", r"\infty")
ATOMS = ("name", "below", "above", "gradient", "call", "raw")  # what no algebra looks into
FOLDS = (r"\sum", r"\int", r"\max", r"\min", r"\forall")  # the binders whose bodies are read


def name(text: str) -> Node:
    return Node("name", text)


def relation(left: Node, sign: str, right: Node) -> Node:
    return Node("relation", sign, (left, right))


def product(factors: Sequence[Node]) -> Node:
    return Node("product", "", tuple(factors)) if len(factors) > 1 else next(iter(factors), UNIT)


def total(terms: Sequence[Node]) -> Node:
    return Node("add", "", tuple(terms)) if len(terms) > 1 else next(iter(terms), ZERO)


def negated(node: Node) -> Node:
    return node.parts[0] if node.kind == "neg" else Node("neg", "", (node,))


def with_body(fold: Node, body: Node) -> Node:
    return fold._replace(parts=(*fold.parts[:-1], body))


def is_atom(node: Node) -> bool:
    return node.kind in ATOMS or (node.kind == "binder" and node.text not in FOLDS)


def is_symbol(node: Node) -> bool:
    """A letter with its labels, or a function's value."""
    return node.kind in ATOMS and node.kind != "raw"


@lru_cache(maxsize=1 << 16)
def walk(node: Node) -> tuple[Node, ...]:
    return node, *chain.from_iterable(map(walk, node.parts))


def operands(node: Node) -> tuple[Node, ...]:
    """The parts that algebra sees."""
    if is_atom(node):
        return ()
    return node.parts[-1:] if node.kind in ("binder", "mean") else node.parts


@lru_cache(maxsize=1 << 16)
def atoms(node: Node) -> tuple[Node, ...]:
    """In the order of the text."""
    if is_atom(node):
        return (node,)
    return tuple(dict.fromkeys(atom for part in operands(node) for atom in atoms(part)))


@lru_cache(maxsize=1 << 16)
def symbols(node: Node) -> tuple[Node, ...]:
    """The atoms, with those in the arguments of functions and in all binders."""
    found: list[Node] = []
    for atom in atoms(node):
        inside = {"call": atom.parts[1:], "binder": atom.parts[-1:]}.get(atom.kind, ())
        found += [atom, *(each for part in inside for each in symbols(part))]
    return tuple(dict.fromkeys(found))


@lru_cache(maxsize=1 << 16)
def letters(node: Node) -> frozenset[str]:
    """Those that nothing in the tree binds."""
    if node.kind == "name":
        return frozenset([node.text])
    found = frozenset().union(*map(letters, node.parts))
    return found - letters(node.parts[0]) if node.kind == "binder" else found


def stem(node: Node) -> Node:
    """The letter under a symbol's labels."""
    while node.kind in ("below", "above", "gradient", "call", "power"):
        node = node.parts[0]
    return node


def with_stem(symbol: Node, letter: Node) -> Node:
    if symbol.kind == "name":
        return letter
    return symbol._replace(parts=(with_stem(symbol.parts[0], letter), *symbol.parts[1:]))


@lru_cache(maxsize=1 << 14)
def family(atom: Node) -> str:
    """What symbols of one shape share: x_t, x_{t+1} and x_0, or f(x) and f(y)."""
    if atom.kind in ("above", "power"):
        return family(atom.parts[0])
    if atom.kind == "call":
        return family(atom.parts[0]) + "()"
    if atom.kind == "gradient":
        return f"{atom.text} {family(atom.parts[0])}"
    if atom.kind != "below":
        return atom.text if atom.kind == "name" else latex(atom)
    indices = places(atom.parts[1])
    if len(indices) == 2:
        return family(atom.parts[0]) + "_ij"
    return family(atom.parts[0]) + ("_i" if letters(atom.parts[1]) & {"i", "j"} else "_")


def places(subscript: Node) -> tuple[Node, ...]:
    """The indices in a subscript such as ij or i, j."""
    return subscript.parts if subscript.kind in ("list", "product") else (subscript,)


def replaced(node: Node, values: Mapping[Node, Node]) -> Node:
    """With values in place of some symbols. One that a binder would capture is left where it is."""
    if node in values:
        return values[node]
    if node.kind == "binder":
        own = letters(node.parts[0])
        values = {
            old: new
            for old, new in values.items()
            if old not in node.parts[0].parts and not own & (letters(new) - letters(old))
        }
    if node.kind == "raw":  # its text cannot be rewritten, so it records what its letters now stand for
        return node._replace(parts=tuple(replaced(part, values) for part in node.parts))
    parts = [replaced(part, values) for part in node.parts]
    if node.kind in ("below", "above", "call", "gradient"):
        head = node.parts[0] if node.parts[0] in values else parts[0]  # x_t is no value of x
        parts = [head, *map(as_index, parts[1:])]
    return node._replace(parts=tuple(parts))


def renamed(node: Node, names: Mapping[Node, Node]) -> Node:
    """Letters are renamed wherever they stand, as a function's name and in opaque text too."""
    if node.kind == "name":
        return names.get(node, node)
    text = node.text
    if node.kind == "raw" and not names.keys().isdisjoint(node.parts):
        found = tokens(node.text)
        text = " ".join(names[name(token)].text if name(token) in names else token for token in found)
    return Node(node.kind, text, tuple(renamed(part, names) for part in node.parts))


def anonymous(node: Node, depth: int = 0) -> Node:
    """With the variables of binders numbered, so that their names do not matter."""
    if node.kind == "binder":
        node = renamed(node, {each: name(f"##{depth}.{k}") for k, each in enumerate(node.parts[0].parts)})
        depth += 1
    return node._replace(parts=tuple(anonymous(part, depth) for part in node.parts)) if node.parts else node


def linear(node: Node) -> Counter[str] | None:
    """The coefficient of each letter in a sum such as t + 1 − s. That of "" is the constant."""
    if node.kind == "name":
        return Counter({node.text: 1})
    if node.kind == "number":
        return Counter({"": int(node.text)}) if node.text.isdigit() else None
    if node.kind not in ("add", "neg"):
        return None
    total = Counter[str]()
    for part in node.parts:
        if (own := linear(part)) is None:
            return None
        (total.update if node.kind == "add" else total.subtract)(own)
    return total


@lru_cache(maxsize=1 << 12)
def as_index(node: Node) -> Node:
    """A letter plus a constant in one form, so that (t − 1) + 1 is t."""
    form = linear(node) if node.kind == "add" else None
    if form is None:
        return node
    shift, used = form[""], [letter for letter, count in form.items() if letter and count]
    number = Node("number", str(abs(shift)))
    constant = number if shift >= 0 else Node("neg", "", (number,))
    if not used:
        return constant
    if len(used) > 1 or form[used[0]] != 1:
        return node
    return Node("add", "", (name(used[0]), constant)) if shift else name(used[0])


def has_unstated_range(node: Node) -> bool:
    """As Σ_i has."""
    return node.kind == "binder" and node.parts[1].text == node.parts[0].parts[0].text


def has_unrelated_ranges(formula: Node) -> bool:
    """As Σ_i and Σ_j may have."""
    return len({part.parts[0] for part in walk(formula) if has_unstated_range(part)}) > 1


def is_odd_norm(node: Node) -> bool:
    """One that the language lacks, as ‖·‖_p, ‖·‖_A and the norms of functions."""
    return node.kind == "norm" and node.text.removeprefix(r"\operatorname").strip("{}") not in _NORMS


def has_capital(node: Node) -> bool:
    return any(re.search(r"(?<![a-z\\])\\?[A-Z]", each) for each in letters(node))


def is_letter(node: Node) -> bool:
    return node.kind == "name" and is_name(node.text)


# LaTeX


@lru_cache(maxsize=1 << 16)
def latex(node: Node) -> str:
    kind, text, parts = node
    inside = [latex(part) for part in parts]
    match kind:
        case "below" | "above":
            mark = "_" if kind == "below" else "^"
            return f"{_held(parts[0], ATOMS)}{mark}{{{inside[1]}}}"
        case "gradient":
            return f"{text} {inside[0]}"
        case "call":
            marks = [*(f"{mark} " for mark in text or "," * (len(parts) - 2)), ")"]
            return f"{inside[0]}(" + "".join(map(str.__add__, inside[1:], marks))
        case "add":
            return " + ".join(inside).replace("+ -", "- ")
        case "neg":
            return "-" + _factor(parts[0])
        case "product":
            last = inside[-1] if parts[-1].kind == "binder" else _factor(parts[-1])
            return (f" {text} " if text else " ").join([*map(_factor, parts[:-1]), last])
        case "hadamard":
            return r" \odot ".join(map(_factor, parts))
        case "frac":
            return rf"\frac{{{inside[0]}}}{{{inside[1]}}}"
        case "power" | "transpose" | "pinv":
            raised = {"transpose": r"\top", "pinv": r"\dagger"}.get(kind) or inside[1]
            return f"{_held(parts[0], ('name', 'number', 'below', 'call', 'abs', 'norm'))}^{{{raised}}}"
        case "inner":
            return rf"\langle {', '.join(inside)} \rangle"
        case "abs":
            return f"|{inside[0]}|"
        case "norm":
            return rf"\|{inside[0]}\|" + (f"_{{{text}}}" if text else "")
        case "function":
            return f"{text}({', '.join(inside)})"
        case "list":
            return ", ".join(inside)
        case "binder":
            measure = rf" \, d{inside[0]}" if text == r"\int" else ""
            limits = (f"{mark}{{{limit}}}" for mark, limit in zip("_^", inside[1:3], strict=True) if limit)
            body = inside[3] if parts[3].kind == "binder" else _factor(parts[3])
            return f"{text}{''.join(limits)} {body}{measure}"
        case "mean":
            below, given = (
                f"_{{{inside[0]}}}" if inside[0] else "",
                rf" \mid {inside[1]}" if inside[1] else "",
            )
            return rf"\mathbb{{E}}{below}[{inside[2]}{given}]"
        case "derivative":
            return rf"\nabla_{{{inside[0]}}} ({inside[1]})"
        case "relation":
            return f" {text} ".join(inside)
        case "class":
            constant = rf"\text{{ is }} {inside[1]}\text{{-" if parts[1:] else r"\text{ "
            return f"{inside[0]} {constant}{text}}}"
        case "minimizes":
            return rf"{inside[1]} \in \operatorname{{argmin}} {inside[0]}"
    if kind == "raw" and not all(part.kind == "name" and part.text in text for part in parts):
        return rf"\left. {text} \right|_{{{', '.join(inside)}}}"
    return text


def _held(node: Node, bare: tuple[str, ...]) -> str:
    return latex(node) if node.kind in bare and node.kind != "raw" else f"({latex(node)})"


def _factor(node: Node) -> str:
    return f"({latex(node)})" if node.kind in ("add", "neg", "binder") else latex(node)
