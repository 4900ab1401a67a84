"""Where a term is defined. The kernel relies on these conditions being both necessary and sufficient."""

from functools import lru_cache

from .terms import Lambda, Operator, Term


def conditions(*terms: Term) -> list[Term]:
    """The formulas that hold exactly when all the terms are defined, those of inner parts first."""
    return list(dict.fromkeys(condition for term in terms for condition in _conditions(term)))


@lru_cache(maxsize=8192)
def _conditions(term: Term) -> tuple[Term, ...]:
    if isinstance(term, Lambda):
        return _conditions(term.body)
    if not isinstance(term, Operator):
        return ()
    found: list[Term] = []
    for arg in term.args:
        found += term.within(list(_conditions(arg))) if isinstance(arg, Lambda) else _conditions(arg)
    found += term.domain()
    return tuple(each for each in dict.fromkeys(found) if not getattr(each, "evident", False))
