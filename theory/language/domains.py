"""Where a term is defined. The kernel relies on these conditions being both necessary and sufficient."""

from collections.abc import Iterator

from .terms import Term, constant, is_whole, make, number, size_term, substitute, term_size, walk, zero


def conditions(*terms: Term) -> list[Term]:
    """The formulas that hold exactly when all the terms are defined, those of inner parts first."""
    below: dict[Term, list[Term]] = {}
    for term in walk(*terms):
        found = [each for k, arg in enumerate(term.args) for each in _seen_from(term, k, below[arg])]
        below[term] = list(dict.fromkeys([*found, *(each for each in _own(term) if not _is_plain(each))]))
    return list(dict.fromkeys(condition for term in terms for condition in below[term]))


def _seen_from(term: Term, position: int, inner: list[Term]) -> Iterator[Term]:
    if not term.binds or position != term.body:
        yield from inner
    elif term.op == "gradient":
        yield from (substitute(condition, {term.args[0]: term.args[2]}) for condition in inner)
    else:
        index, first, last, body = term.args
        sizes = {size for part in walk(body) for size in part.shape} if inner else set()
        is_filled = first is number(1) and term_size(last) in sizes  # a size is at least 1
        known = (make("<=", first, index), make("<=", index, last))
        for condition in (condition for condition in inner if condition not in known):
            yield (
                condition
                if is_filled and index not in condition.free
                else make("all", index, first, last, condition)
            )


def _is_plain(condition: Term) -> bool:
    """Whether a condition holds by arithmetic on numbers alone."""
    values = [constant(arg) for arg in condition.args] if condition.op in ("<=", "<", "!=") else [None]
    if None in values:
        return False
    gap = values[1] - values[0]  # type: ignore[operator]
    return bool(gap != 0 if condition.op == "!=" else gap > 0 or (gap == 0 and condition.op == "<="))


def nonzero(term: Term) -> Term:
    """That a scalar or a square matrix has an inverse."""
    return make("!=", term if term.scalar else make("det", term), number(0))


def positive(term: Term, *, strict: bool = False) -> Term:
    """That a scalar, or a matrix in the Loewner order, is at least zero."""
    ops = ("<=", "<") if term.scalar else ("preceq", "prec")
    return make(ops[strict], zero(term.shape), term, data="mirrored")


def _within(index: Term, last: Term) -> Iterator[Term]:
    yield make("<=", number(1), index)
    if index is not number(1) and index is not last:
        yield make("<=", index, last)


def _own(term: Term) -> Iterator[Term]:
    match term.op, term.args:
        case "div", (_, divisor):
            yield nonzero(divisor)
        case "pow", (base, exponent):
            value = constant(exponent)
            if not is_whole(exponent):
                yield positive(base, strict=value is not None and value < 0)
            if value is None:
                yield make("or", positive(exponent), nonzero(base))
            elif value < 0 and value.denominator == 1:
                yield nonzero(base)
        case "log", (x,):
            yield positive(x, strict=True)
        case "entry" | "row" | "column", (x, *indices):
            sizes = x.shape[1:] if term.op == "column" else x.shape
            for index, size in zip(indices, sizes, strict=False):
                yield from _within(index, size_term(size))
        case "sigma" | "eigen", (x, index):
            rows, columns = map(size_term, x.shape)
            if term.op == "eigen" and not x.scalar:
                yield make("real", x)
            yield from _within(index, rows if term.op == "eigen" else make("min", rows, columns))
        case "largest" | "least", (_, first, last, _):
            yield make("<=", first, last)
        case "factorial" | "binomial", _:
            yield from map(positive, term.args)
        case "law", (_, *parameters):
            yield positive(parameters[-1])
            if term.data == "bernoulli":
                yield make("<=", parameters[0], number(1))
