"""Walking terms, and substitution."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from .sizes import Size
from .sorts import WIDTHS, count_names, indices_of, sizes_of, widths_of
from .terms import Lambda, ShapeError, Symbol, Term, integer, size_term


def walk(*terms: Term) -> Iterator[Term]:
    """Each subterm once, after its arguments."""
    seen: set[Term] = set()

    def visit(term: Term) -> Iterator[Term]:
        if term not in seen:
            seen.add(term)
            for arg in term.args:
                yield from visit(arg)
            yield term

    for term in terms:
        yield from visit(term)


def size_names(*terms: Term) -> set[str]:
    return {name for part in walk(*terms) for size in sizes_of(part.sort) for name in size.names}


def has_widths(*terms: Term) -> bool:
    """Whether some size varies with an index."""
    return any(part.sort == WIDTHS or widths_of(part.sort) for part in walk(*terms))


def fresh(like: Symbol, *terms: Term) -> Symbol:
    """A symbol of the sort of `like`, whose name is in none of the terms."""
    taken = {part.name for part in walk(*terms) if isinstance(part, Symbol)} | size_names(*terms)
    taken |= {name for term in terms for each in term.free for name in count_names(each.sort)}
    name = like.name
    while name in taken:
        name += "'"
    return Symbol(name, like.sort)


def substitute(term: Term, values: Mapping[Any, Term], sizes: Mapping[str, Size] | None = None) -> Term:
    """Replace free symbols by terms, and names of sizes by sizes, all at once and without capture."""
    if term in values:
        return values[term]
    if not sizes and term.free.isdisjoint(values):
        return term
    sizes = sizes or {}
    if not term.args:
        return term.resized(_with_indices(term, values, sizes))
    if not isinstance(term, Lambda):
        return term.rebuilt(*(substitute(arg, values, sizes) for arg in term.args))
    old, body = term.variable, term.body
    inner = {key: value for key, value in values.items() if key is not old and key in body.free}
    new = Symbol(old.name, old.sort.resized(_with_indices(old, values, sizes)))
    incoming = [*inner.values(), *map(size_term, sizes.values())]
    if any(old.name in (free.name, *count_names(free.sort)) for value in incoming for free in value.free):
        new = fresh(new, body, *incoming)
    return Lambda(new, substitute(body, inner | {old: new}, sizes))


def _with_indices(leaf: Term, values: Mapping[Any, Term], sizes: Mapping[str, Size]) -> Mapping[str, Size]:
    """The sizes, and the values of the indices in its widths."""
    if leaf.free <= {leaf}:
        return sizes
    found = dict(sizes)
    for index in values.keys() & set(map(integer, indices_of(leaf.sort))):
        if (size := values[index].as_size()) is None:
            raise ShapeError("the index of a width is a sum of whole numbers", (values[index],))
        found[index.name] = size
    return found


def rewritten(term: Term, rule: Callable[[Term], Term]) -> Term:
    """Apply `rule` to every subterm, from the leaves up."""
    done: dict[Term, Term] = {}
    for part in walk(term):
        done[part] = rule(part.rebuilt(*(done[arg] for arg in part.args)))
    return done[term]
