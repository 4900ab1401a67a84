"""Read sums, products and extremes over an index, with their ranges."""

from typing import TYPE_CHECKING

from .names import (
    BIG_OPERATORS,
    bound_by,
    scripts_of,
    spelled,
)
from .syntax import Node
from .terms import (
    Term,
    Unreadable,
    number,
)

if TYPE_CHECKING:
    from .reading import Reader


def read_fold(reader: "Reader", word: str, below: Node, above: Node | None, parts: list[Node]) -> Term:
    op = {r"\sum": "sum", r"\prod": "product", r"\max": "largest", r"\min": "least"}[word]
    chain = below.parts[-1]
    terms, signs = (
        (chain.parts[::2], [s.text for s in chain.parts[1::2]]) if chain.kind == "chain" else ((), [])
    )
    letters = [
        name
        for name in bound_by(below)
        if len(signs) != 1 or name == spelled(terms[0]) or _is_new(reader, name)
    ]
    if (
        not letters
        or set(signs) - {"=", r"\le", "<", ">", r"\ge", r"\ne"}
        or (len(signs) > 1 and set(signs) - {r"\le", "<"})
    ):
        raise Unreadable(
            f"the range “{spelled(below)}” is not in the language: an index runs over whole numbers"
        )
    if op in ("largest", "least") and any(name not in "ijklmnt" for name in letters):
        raise Unreadable(f"{word} runs over an index, and an optimum over a set is not in the language")
    first = (
        reader.index(terms[0] if len(signs) > 1 else terms[1])
        if signs == ["="] or len(signs) > 1
        else number(1)
    )
    last = reader.index(terms[-1]) if len(signs) > 1 else reader.index(above) if above else None
    if len(signs) > 1:
        first, last = (
            first + 1 if signs[0] == "<" else first,
            last - 1 if last and signs[-1] == "<" else last,
        )
    # Each condition relates an index to a term that is known where the index is bound.
    conditions = {}
    if len(signs) > 2:
        conditions = {
            b: ({"<": ">", r"\le": r"\ge"}[s], a)
            for a, s, b in zip(terms[1:], signs[1:-1], letters[1:], strict=False)
        }
    elif len(signs) == 1 and signs != ["="]:
        letters = letters[::-1]
        conditions = {letters[-1]: (signs[0], terms[1])}
    return _nested(reader, op, letters, first, last, conditions, parts)


def _is_new(reader: "Reader", name: str) -> bool:
    return name in ("i", "j") and name not in reader.scope and name not in reader.names.declared


def _nested(
    reader: "Reader",
    op: str,
    letters: list[str],
    first: Term,
    last: Term | None,
    conditions: dict[str, tuple[str, Node]],
    parts: list[Node],
) -> Term:
    if not letters:
        if op == "sum":
            return reader.product(parts)
        return reader.run(
            parts,
            lambda node: (
                node.kind == "factor"
                and node.parts[0].text in BIG_OPERATORS
                and not _uses_index(reader, node, parts)
            ),
        )
    sign, other = conditions.get(letters[0], ("", None))
    limit = reader.index(other) if other else first
    with reader.binding(letters[0]) as index:
        body = _nested(reader, op, letters[1:], first, last, conditions, parts)
        if last is None and sign not in ("<", r"\le"):
            last = reader.last_value(index)
        elif last is not None and index in reader.ranges:
            reader.limits += [(last, size) for size in reader.ranges[index]]
        elif last is not None:
            reader.names.counts |= {free.name for free in last.free}
    spans: list[tuple[Term, Term | None]] = {
        "": [(first, last)],
        "<": [(first, limit - 1)],
        r"\le": [(first, limit)],
        ">": [(limit + 1, last)],
        r"\ge": [(limit, last)],
        r"\ne": [(first, limit - 1), (limit + 1, last)],
    }[sign]  # type: ignore[assignment]
    if len(spans) > 1 and op not in ("sum", "product"):
        raise Unreadable("a largest or least value over i ≠ j is not in the language")
    folds = [reader.make(op, index, low, high or low, body) for low, high in spans]
    return folds[0] if len(folds) == 1 else reader.make("add" if op == "sum" else "mul", *folds)


def _uses_index(reader: "Reader", operator: Node, parts: list[Node]) -> bool:
    index, below = list(reader.scope)[-1], dict(scripts_of(operator)).get("_")
    rebinds = below is not None and bound_by(below)[:1] == [index]
    return not rebinds and any(node.text == index for part in parts for node in part.walk())
