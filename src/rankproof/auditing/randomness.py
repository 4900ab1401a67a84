"""Which symbols a mean leaves alone."""

import re
from collections.abc import Iterable

from . import trees
from .trees import Node, letters

PARAMETERS = {
    *"cdkmnptCKLNT",
    *[r"\alpha", r"\beta", r"\gamma", r"\delta", r"\eta", r"\kappa", r"\lambda", r"\mu", r"\rho", r"\sigma"],
}
_BOUNDS = {*"BDGMR", r"\epsilon", r"\varepsilon"}
_ITERATES = ("x", "w", r"\theta", r"\mathbf{x}", r"\mathbf{w}")
COUNTS = set("kmntKNT")
_MOMENTS = (r"\mu", r"\Sigma")


class Randomness:
    """Of the symbols of a step. `said` has the letters and families that the text calls random."""

    def __init__(self, formulas: list[Node], said: frozenset[str], wholes: set[str]) -> None:
        step = formulas[0]
        self.said, self.wholes = said | averaged_alone(step), wholes
        self.outside = {*outside_means(step), *(x for fact in formulas for x in _values_of_means(fact, step))}
        self.inside = {x for part in trees.walk(step) if part.kind == "mean" for x in trees.symbols(part)}

    def varies(self, node: Node, mean: Node, *, is_scalar: bool) -> bool:
        """All does, but for the usual letters of parameters and for what the mean is conditioned on."""
        over, given, _ = mean.parts
        if node == given or (given.kind == "list" and node in given.parts):
            return False
        if not trees.is_atom(node) or any(trees.family(x) in self.said for x in trees.symbols(node)):
            return True
        if letters(node) & (self.said | (letters(over) - self.wholes - COUNTS)):
            return True
        if is_scalar and node.kind == "name" and node.text in PARAMETERS | self.wholes:
            return node.text.isupper() and node.text not in self.wholes and node not in self.outside
        if node not in self.outside:
            return True
        is_bound = is_scalar and node.text in _BOUNDS and node not in self.inside
        if node.kind == "name" and (is_bound or node.text in _MOMENTS):
            return False
        is_scheduled = is_scalar and node.kind == "below" and trees.stem(node).text in PARAMETERS
        return not (is_scheduled or is_fixed(node) or is_settled(node, mean))


def _values_of_means(fact: Node, step: Node) -> Iterable[Node]:
    """The ∇f(x_k) of E_k[g_k] = ∇f(x_k), if the step has such a mean too."""
    if fact[:2] != ("relation", "=") or fact.parts[0].kind != "mean":
        return ()
    is_alike = any(x.kind == "mean" and x.parts[:2] == fact.parts[0].parts[:2] for x in trees.walk(step))
    return outside_means(fact.parts[1]) if is_alike else ()


def is_fixed(atom: Node) -> bool:
    """A starred symbol, a first iterate, or a function's value at one."""
    if atom.kind == "call":
        return all(map(is_fixed, atom.parts[1:]))
    return atom.kind in ("above", "below") and atom.parts[1].text in ("*", "0")


def is_settled(atom: Node, mean: Node) -> bool:
    """Whether what stands below a mean, or its condition, shows that the mean leaves a symbol alone."""
    over, given, body = mean.parts
    if (letters(over) - COUNTS) & letters(body):  # what depends on the variable shows it
        return True
    if atom.kind == "call":
        return all(is_settled(each, mean) or is_fixed(each) for each in atom.parts[1:])
    if atom in trees.atoms(given):
        return True
    if atom.kind not in ("below", "above") or trees.stem(atom).text not in _ITERATES:
        return False
    if given.kind == "below":
        return atom.parts[1] == given.parts[1]
    return re.fullmatch(rf"(?:\S+_)?\{{?{re.escape(trees.latex(atom.parts[1]))}\}}?", over.text) is not None


def averaged_alone(formula: Node) -> frozenset[str]:
    """Nobody takes the mean of parameters alone, unless they are random."""
    bodies = (letters(part.parts[-1]) for part in trees.walk(formula) if part.kind == "mean")
    return frozenset(letter for own in bodies if own <= PARAMETERS for letter in own)


def varying_parameters(definitions: Iterable[Node]) -> set[str]:
    """The families of parameters that are defined by something else, as η is by 1/‖g‖."""
    return {
        trees.family(symbol)
        for symbol, value in (each.parts for each in definitions)
        if trees.stem(symbol).text in PARAMETERS
        and any(trees.stem(atom).text not in PARAMETERS | _BOUNDS for atom in outside_means(value))
    }


def outside_means(node: Node) -> Iterable[Node]:
    if trees.is_atom(node):
        return [node]
    parts = () if node.kind == "mean" else trees.operands(node)
    return [atom for part in parts for atom in outside_means(part)]
