"""Read a letter with its scripts: a bound variable, a constant, an entry, a function or a symbol."""

import re
from typing import TYPE_CHECKING

from ..operators import Exp, Gamma, Mul, Pi, eye, ones, zero
from ..terms import ONE, Size, Subset, Term, Unreadable, number
from . import functions, index_sets, sequences
from .syntax import (
    Node,
    Scripts,
    atom_ahead,
    letters_in,
    lone_letter,
    only_factor,
    scripts_of,
    spelled,
    subscript_of,
    without_subscript,
)
from .tokens import letter_of
from .typed import two_readings
from .usage import INDICES, WHOLE, convention, full_name, indices_in, is_label

if TYPE_CHECKING:
    from .reader import Reader

_FUNCTION_LETTERS = {
    *"fghoEFLO",
    *(rf"\{name}" for name in "phi varphi psi Phi ell kappa rho sigma zeta Gamma Theta Omega".split()),  # noqa: SIM905
}
_LAYERS = {"l", r"\ell", "L"}
_TRANSPOSES = (r"\top", "T")
_OF_THE_MATRIX = (*_TRANSPOSES, "-1", r"-\top", "-T", r"\dagger")


def read_name(reader: "Reader", factor: Node, parts: list[Node]) -> Term:
    names, base, scripts = reader.names, factor.parts[0].text, scripts_of(factor)
    (name, rest), below = full_name(factor), subscript_of(factor)
    applied = atom_ahead(parts).text == "("
    if value := index_sets.read_indicator(reader, factor, parts) or index_sets.read_subscripted(
        reader, factor, parts
    ):
        return value
    if isinstance(getattr(reader.scope.get(name) or names.symbols.get(name), "sort", None), Subset):
        raise Unreadable(rf"{name} is a set, and no number. Write |{name}|, x_{name} or \mathbf{{1}}_{name}")
    if below and any(part.kind == "chain" for part in below.parts):
        raise Unreadable(rf"{base} has a relation as its subscript. A sum is \sum, and a product \prod")
    if family := sequences.family_named(reader, base):
        if member := sequences.read_member(reader, family, factor):
            return member
        if name == base and getattr(family.sort, "last", None) and not scripts:
            return family
        if name == base:
            raise Unreadable(f"{base} is a sequence, and stands without its index. Rename one of them")
    _refuse_iterate(reader, name, rest)
    if variable := _bound(reader, factor):
        return _with_entry(reader, variable, scripts) if below else reader.scripted(variable, scripts)
    if base in reader.hidden and base not in reader.definitions:
        raise two_readings(
            f"{base} is bound where a function is used, and is a symbol in its definition. Rename one"
        )
    if base in reader.definitions:
        return functions.read_defined(reader, factor, parts)
    if applied and (value := functions.read_abstract(reader, factor, parts)):
        return value
    if name in names.declared:
        if not _is_named_after_a_vector(reader, factor, rest):
            _refuse_varying(reader, name, factor, rest)
        return _with_brackets(reader, reader.scripted(names.symbols[name], rest), factor, parts)
    has_entries = base in names.declared and not names.symbols[base].scalar
    is_of_matrix = applied and names.kind(lone_letter(atom_ahead(parts).parts[0]) or "x") == "matrix"
    if (
        below
        and applied
        and (is_of_matrix or not has_entries)
        and (spectral := functions.spectral_operator(base))
    ):
        return functions.read_spectral(reader, spectral, factor, parts)
    is_gamma = name == r"\Gamma" and name not in {*names.declared, *names.usage.subjects} and applied
    if is_gamma and (x := reader.arguments(parts[0].parts[0]))[0].scalar and len(x) == 1:
        return functions.read_applied(reader, parts, scripts, lambda each: reader.make(Gamma, each))
    if base in names.usage.widths:
        return sequences.read_width(reader, factor)
    if base not in names.declared and (constant := read_constant(reader, base, factor)):
        return constant
    _refuse_other_meanings(reader, factor, parts)
    if below and name != base and (entry := _indexed(reader, factor, below)):
        return entry
    if below and (family or has_entries) and re.search(r"\(|\\\{", spelled(below)):
        raise Unreadable(f"an index of {base} cannot have a function in it. Give that index a name")
    _refuse_bound(reader, name, factor, rest)
    symbol = names.get(name, base, whole=reader.in_index and names.kind(base) == "scalar")
    return _with_brackets(reader, reader.scripted(symbol, rest), factor, parts)


def _refuse_iterate(reader: "Reader", name: str, rest: Scripts) -> None:
    """The α^k of x^{k+1} = x^k − α^k g^k, and the W^l and W^1 of a network."""
    above = dict(rest).get("^")
    is_layer = above and (spelled(above) == "1" or _LAYERS & set(letters_in(above)) - reader.names.declared)
    if is_layer and letter_of(name) == "W" and name not in {*reader.names.declared, *reader.scope}:
        raise two_readings(f"a superscript on {name} is a power or a layer. Write W_l, or declare {name}")
    names = reader.names
    is_base = names.raised <= names.usage.labelled and name in names.declared | names.usage.subjects
    if names.raised and not is_base and above and lone_letter(above) in reader.scope and name != "e":
        raise two_readings(
            f"{name}^{{{spelled(above)}}} is a power or a member. Write ({name})^{{{spelled(above)}}}, "
            "or declare it with its range"
        )


def _bound(reader: "Reader", factor: Node) -> Term | None:
    """The bound variable that a letter is, unless its scripts make it another symbol."""
    base, name = factor.parts[0].text, full_name(factor)[0]
    variable = reader.scope.get(base)
    if variable is None or name == base:
        return variable
    is_part = name.endswith("}") and not (variable.scalar and name.startswith(base + "_"))
    return variable if is_part and name not in reader.names.declared else None


def _with_brackets(reader: "Reader", term: Term, factor: Node, parts: list[Node]) -> Term:
    """x[i] is an entry. Of any other letter, square brackets around one thing may be those of a function."""
    bracket, base = atom_ahead(parts), factor.parts[0].text
    if bracket.text != "[" or full_name(factor)[1] or len(bracket.parts[0].parts) > 2:
        return term
    is_whole = all(letter in reader.scope or letter_of(letter) in WHOLE for letter in letters_in(bracket))
    if is_whole and not term.scalar and not any(part.kind in ("word", "pair") for part in bracket.walk()):
        return reader.scripted(
            reader.subscripted(term, list(bracket.parts[0].parts)), scripts_of(parts.pop(0))
        )
    if base not in reader.names.declared and (
        letter_of(base) in "EPV" or only_factor(bracket.parts[0]) or is_whole
    ):
        raise two_readings(
            rf"{base}[…] is an entry, a mean or a product. Write {base}_i, \mathbb{{E}}[…] or \cdot"
        )
    return term


def _refuse_other_meanings(reader: "Reader", factor: Node, parts: list[Node]) -> None:
    """Of a symbol that is not declared."""
    names, base, (name, rest) = reader.names, factor.parts[0].text, full_name(factor)
    after, kind = atom_ahead(parts), reader.names.kind(base)
    is_increment = base == r"\Delta" or base in names.usage.increments
    if is_increment and base == name and not rest and after.kind == "name":
        raise two_readings(f"{base} {after.text} is one symbol or a product. Rename it, or declare {base}")
    is_row = any(inside and spelled(inside) in _TRANSPOSES for _, inside in rest)
    if after.text == "(" and base not in names.declared and not is_row:
        inside = only_factor(after.parts[0]) if len(parts[0].parts) == 1 else None
        is_lone = inside and inside.parts[0].kind in ("name", "number") and not full_name(inside)[1]
        is_unusual = convention(base) == "matrix" and kind == "scalar"
        if is_lone or is_unusual or letter_of(base) in _FUNCTION_LETTERS:
            raise two_readings(f"{name}(…) is a function or a product. Define it, or declare {name}")
    if base not in names.usage.bare and not (base in names.declared and names.symbols[base].numeric):
        return
    multiplies = bool(after.kind) and not rest and "vector" in (kind, convention(base))
    if name in (f"{base}^*", f"{base}'") and (multiplies or (kind == "matrix" and base in names.usage.bare)):
        raise two_readings(rf"{name} is a transpose or a second symbol. Write ^\top, or declare {name}")
    above = dict(scripts_of(factor)).get("^")
    if above and is_label(spelled(above)) and kind != "vector" and base in names.usage.bare:
        raise two_readings(f"{name} is a power or a second symbol. Leave out the brackets, or declare {name}")


def _labels(factor: Node, rest: Scripts) -> list[Node]:
    return [inside for script in scripts_of(factor) if script not in rest and (inside := script[1])]


def _is_named_after_a_vector(reader: "Reader", factor: Node, rest: Scripts) -> bool:
    """As Σ_x is. A β_t or a w_λ is more often a function of its label."""
    letters = (letter for label in _labels(factor, rest) for letter in letters_in(label))
    bound = [reader.scope[letter] for letter in letters if letter in reader.scope]
    return all(convention(each.name) == "vector" and not each.whole for each in bound)


def _refuse_varying(reader: "Reader", name: str, factor: Node, rest: Scripts) -> None:
    if any(letter in reader.scope for label in _labels(factor, rest) for letter in letters_in(label)):
        raise Unreadable(
            rf"{name} varies with an index. A family of vectors is declared as x_i \in \mathbb{{R}}^d, "
            rf"and a sequence or a family of matrices with its range, as \forall t \in \mathbb{{N}}"
        )


def _refuse_bound(reader: "Reader", name: str, factor: Node, rest: Scripts) -> None:
    _refuse_varying(reader, name, factor, rest)
    above = dict(scripts_of(factor)).get("^")
    if (
        above in _labels(factor, rest)
        and above
        and not set(letters_in(above)) <= {*INDICES, "t", "T", "N", "K", "L", r"\ell"}
    ):
        raise two_readings(f"{name} is a power or a symbol. Leave out the brackets, or declare {name}")


# Entries


def _indexed(reader: "Reader", factor: Node, below: Node) -> Term | None:
    """An entry, if the subscript is an index. Otherwise it is part of a name, as in W_1 or x_0."""
    names, base = reader.names, factor.parts[0].text
    at = next(k for k, part in enumerate(factor.parts) if part.text == "_")
    owner, rest = full_name(Node("factor", "", factor.parts[:at] + factor.parts[at + 2 :]))
    leaves = [part for part in below.walk() if part.kind in ("name", "word", "number")]
    if owner in names.families:
        return reader.scripted(reader.subscripted(names.symbols[owner], [Node("word", ":"), below]), rest)
    if any(leaf.kind == "word" and leaf.text != ":" for leaf in leaves) or spelled(below) == "0":
        return None
    known = names.declared | names.usage.bare
    known |= names.usage.unsubscripted if spelled(below) in ("i", "j") else set()  # x_i^* is an entry of x^*
    is_of_capital = owner.upper() in known and (owner not in known or owner.islower())
    if is_of_capital and len(indices_in(below, 2)) == 2 and names.kind(owner.upper()) == "matrix":
        owner = base = owner.upper()
    kind = names.kind(owner if owner in names.declared else base)
    count = 2 if kind == "matrix" or (len(below.parts) == 2 and owner in names.declared) else 1
    if kind == "scalar" or len(indices_in(below, count)) != count:
        return None
    varies = any(leaf.text in reader.scope or leaf.text == ":" for leaf in leaves)
    if not (varies or owner in known or base in names.usage.indexed):
        return None
    if kind == "vector" and owner not in names.declared and convention(base) == "matrix":
        raise two_readings(
            f"{owner}_{{{spelled(below)}}} may be an entry, or one of many matrices, which the language "
            rf"cannot say. For entries, declare {owner} \in \mathbb{{R}}^n"
        )
    _refuse_bound(reader, owner, Node("factor", "", factor.parts[:at] + factor.parts[at + 2 :]), rest)
    in_order = [script for script in scripts_of(factor) if script[0] == "_" or script in rest]
    return _with_entry(reader, names.get(owner, base), in_order)


def _with_entry(reader: "Reader", whole: Term, scripts: Scripts) -> Term:
    """A^{-1}_{ij} and A_{ij}^⊤ are entries of the inverse and the transpose. A power is of the entry."""
    below, above = dict(scripts)["_"], dict(scripts).get("^")
    subscript_first = sorted(scripts, key=lambda script: script[0] != "_")
    if ONE in whole.shape or above is None or below is None:
        return reader.scripted(whole, subscript_first)
    text, is_before = spelled(above), scripts[0][0] == "^"
    is_line = any(part.text == ":" for part in below.walk())
    if is_before and (is_line or text not in _OF_THE_MATRIX):
        raise two_readings(
            f"a superscript before an index may be of the matrix or of its part. "
            f"Write (A^{{{text}}})_{{ij}} or (A_{{ij}})^{{{text}}}"
        )
    if is_before or (not is_line and text in _OF_THE_MATRIX and text != "-1"):
        return reader.scripted(whole, sorted(scripts, key=lambda script: script[0] != "^"))
    return reader.scripted(whole, subscript_first)


# Constants


def read_constant(reader: "Reader", base: str, factor: Node) -> Term | None:
    scripts, below, letter = scripts_of(factor), subscript_of(factor), letter_of(base)
    others, usage = without_subscript(scripts), reader.names.usage
    if letter in ("I", "1", "0") and base in (letter, rf"\mathbf{{{letter}}}", rf"\mathbb{{{letter}}}"):
        if (
            letter == "I"
            and below
            and len(indices_in(below, 2)) == 2
            and set(letters_in(below)) <= set("ijkl")
        ):
            return _identity_entry(reader, below, others)
        return reader.scripted(_filled(reader, letter, _sizes(reader, below) if below else []), others)
    if base in usage.subjects:
        return None
    if base == r"\pi" and not below:
        return reader.scripted(Pi(), scripts)
    if base == r"\delta" and below and base not in usage.bare:
        places = [lone_letter(place) for place in indices_in(below, 2)]
        if len(places) == 2 and all(place in INDICES or place in reader.scope for place in places):
            reader.notes[r"$\delta_{ij}$ is an entry of the identity."] = None
            return _identity_entry(reader, below, others)
    if letter == "e" and below and base not in usage.bare:
        if not set(letters_in(below)) <= {*INDICES, *reader.scope, *reader.names.least}:
            raise two_readings(f"{full_name(factor)[0]} is a column of the identity or a symbol. Declare it")
        reader.notes["$e_i$ is a column of the identity."] = None
        return reader.scripted(
            reader.subscripted(eye(reader.names.unknowns.new()), [Node("word", ":"), below]), others
        )
    if base == "e" and not below:
        power = scripts[0][1] if scripts and scripts[0][0] == "^" else None
        if power is None:
            return reader.scripted(Exp(number(1)), scripts)
        return reader.scripted(reader.make(Exp, reader.term(power)), scripts[1:])
    return None


def _identity_entry(reader: "Reader", below: Node, scripts: Scripts) -> Term:
    return reader.scripted(
        reader.subscripted(eye(reader.names.unknowns.new()), indices_in(below, 2)), scripts
    )


def _sizes(reader: "Reader", below: Node) -> list[Size]:
    """One size, or those of m × n and of m, n."""
    nodes = list(below.parts)
    signs = [k for k, part in enumerate(nodes[0].parts) if part.text == r"\times"]
    if len(nodes) == 1 and nodes[0].kind == "product" and len(signs) == 1:
        nodes = [
            Node("product", "", side) for side in (nodes[0].parts[: signs[0]], nodes[0].parts[signs[0] + 1 :])
        ]
    if len(nodes) > 2 or r"\times" in [part.text for node in nodes for part in node.walk()]:
        raise Unreadable(f"“{spelled(below)}” is not a shape, such as n or m × n")
    return list(map(reader.size, nodes))


def _filled(reader: "Reader", letter: str, sizes: list[Size]) -> Term:
    new = reader.names.unknowns.new
    if letter == "0":
        return zero((sizes[0], sizes[1] if sizes[1:] else new(elastic=True))) if sizes else number(0)
    first, *more = sizes or [new(elastic=True)]
    if letter == "1":
        return reader.make(Mul, ones(first), ones(more[0]).T) if more else ones(first)
    if more and more != [first]:
        raise Unreadable("an identity that is not square is not in the language")
    return eye(first)
