"""Which facts bear on a step: those that share its symbols."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from . import instances, ranges, rates, slopes, trees
from .findings import Source
from .kinds import is_constant
from .scopes import Known, is_recurrence
from .trees import Node, family

MAX_DEFINITIONS, MAX_RELATIONS, MAX_BOUNDS = 6, 5, 10
_LOOSE = set("cCKM")  # constants that may change from one line to the next
_ROUNDS = 3  # of definitions within definitions
_RICH = ("norm", "inner", "transpose", "call", "binder", "mean")
Symbols = dict[Node, None]  # a set that keeps its order


def chosen(goal: Node, visible: Sequence[Known], far: Mapping[str, list[Known]]) -> list[Known]:
    """`visible` has the latest first, and `far` the definitions of other sections."""
    latest: dict[Node, Known] = {}
    for known in visible:
        if ranges.covers(known.ranges, known.formula, goal) and (known.formula != goal or known.is_computed):
            latest.setdefault(known.formula, known)
    definitions = _definitions(goal, list(latest.values()), far)
    present = symbols(goal, *(each.formula for each in definitions))
    taken = {each.formula for each in definitions}
    others = [known for formula, known in latest.items() if formula not in taken]
    relations = _relations(goal, [each for each in others if _is_relation(each)], present)
    present |= symbols(*(each.formula for each in relations))
    classes = _classes(goal, others, present)
    present |= symbols(*(part for each in classes for part in each.formula.parts[1:]))
    bounds = _bounds(goal, [each for each in others if is_bound(each.formula)], present)
    laws = [each for each in others if each.formula.kind == "law" and _has_law(goal, each.formula)]
    return [*definitions, *classes, *bounds[:MAX_BOUNDS], *relations, *laws[:3]]


def symbols(*formulas: Node) -> Symbols:
    return {symbol: None for formula in formulas for symbol in _symbols(formula)}


@lru_cache(maxsize=1 << 14)
def _symbols(formula: Node) -> tuple[Node, ...]:
    return tuple(symbol for symbol in trees.symbols(formula) if not is_constant(symbol))


@lru_cache(maxsize=1 << 14)
def is_bound(formula: Node) -> bool:
    """A short condition on letters, such as 0 < η ≤ 1/L, A ⪰ 0 or UᵀU = I."""
    if formula.kind != "relation":
        return False
    own, parts = _symbols(formula), list(trees.walk(formula))
    if len(own) == 1 and len(parts) <= 8:
        return True
    is_plain = formula.text != "=" and not any(part.kind in _RICH for part in parts)
    return is_plain and len(own) <= 4 and any(map(trees.is_symbol, formula.parts))


def is_about(formula: Node, present: Symbols) -> bool:
    own = _symbols(formula)
    return bool(own) and all(symbol in present for symbol in own)


def _bounds(goal: Node, known: list[Known], present: Symbols) -> list[Known]:
    """Also at other indices, and through one further letter, as from η ≤ 1/L and μ ≤ L to ημ ≤ 1."""
    found = [each for each in known if is_about(each.formula, present)]
    for each in (each for each in known if each.is_general and len(_symbols(each.formula)) == 1):
        members = [x for x in present if x.kind == "below" and ranges.includes(each.ranges, x.parts[1], goal)]
        for moved in instances.at_indices(each.formula, members) if _is_rule(each) else ():
            found += [] if any(x.formula == moved for x in found) else [replace(each, formula=moved)]
    through: dict[Node, list[Known]] = {}
    for each in known:
        foreign = [x for x in _symbols(each.formula) if x not in present]
        if len(foreign) == 1 and foreign[0].kind == "name" and each.formula.text != "=":
            through.setdefault(foreign[0], []).append(each)
    for letter, own in through.items():
        is_bridge = len({x for each in own for x in _symbols(each.formula)}) > 2
        found += own if is_bridge and letter.text not in _LOOSE else []
    return found


# Definitions


def _definitions(goal: Node, visible: list[Known], far: Mapping[str, list[Known]]) -> list[Known]:
    by_family: dict[str, list[Known]] = {}
    defining = [known for known in visible if known.defines]
    for known in visible:
        if known.defines and known.formula.parts[1].kind != "raw":
            is_opaque = any(instances.depends_unseen(each.formula, known.formula) for each in defining)
            by_family.setdefault(family(known.defines), []).append(
                replace(known, is_opaque=True) if is_opaque else known
            )
    left, right = map(symbols, goal.parts)
    found: list[Known] = []
    present = left | right
    fresh = list(present)
    for _ in range(_ROUNDS):
        for symbol in fresh:
            is_one_sided = (symbol in left) != (symbol in right)
            own = by_family.get(family(symbol), [])
            has_sibling = any(x.defines in left | right and not is_recurrence(x.formula) for x in own)
            near = _values(own, symbol)
            distant = _values(far.get(family(symbol), [])[::-1] if symbol in left | right else [], symbol)
            fitting = itertools.chain(
                (
                    each
                    for each, is_moved in near
                    if not is_moved or has_sibling or _is_needed(each, present, is_one_sided)
                ),
                _slopes(by_family, symbol, {family(known.formula.parts[0]) for known in defining}),
                _rates(by_family, symbol, present),
                (each for each, _ in distant if _is_spelled_out(each, present, is_one_sided)),
            )
            usable = (
                x for x in fitting if (x.is_computed or x.formula != goal) and not _is_circular(x, found)
            )
            found += itertools.islice(usable, 1 if len(found) < MAX_DEFINITIONS else 0)
        fresh = [x for x in symbols(*(each.formula for each in found)) if x not in present]
        present |= dict.fromkeys(fresh)
    return found


def _values(definitions: Iterable[Known], symbol: Node) -> Iterator[tuple[Known, bool]]:
    """Those that give a symbol its value, each with whether it is taken at another index or argument."""
    for known in definitions:
        if known.defines == symbol:
            yield known, False
        elif _is_rule(known) and (value := instances.value_at(known.formula, symbol)):
            yield replace(known, formula=trees.relation(symbol, "=", value)), True


def _is_rule(known: Known) -> bool:
    """Whether a definition is meant for all values of its indices and arguments."""
    is_definition = known.defines is not None
    variables = (
        instances.variables_of(*known.formula.parts) if is_definition else set(trees.letters(known.formula))
    )
    is_given = known.source is not Source.EARLIER and not known.is_opaque
    return is_given and not ranges.confine(known.ranges, variables, instances.INDICES)


def _slopes(by_family: Mapping[str, list[Known]], symbol: Node, defined: set[str]) -> Iterator[Known]:
    """The gradient of a function that has a definition."""
    if not (found := slopes.differentiated(symbol)):
        return
    function, point = found
    for known in filter(_is_rule, by_family.get(family(function), [])):
        left, right = known.formula.parts
        if left == function and left.kind == "name":
            others = [x for x in trees.symbols(right) if x != point]
            is_shown = point in trees.symbols(right) and slopes.are_apart(others, defined)
            value = right if is_shown else None
        else:
            is_apart = point in left.parts[1:] or point not in trees.walk(right)
            value = instances.value_at(known.formula, function) if is_apart else None
        if value:
            yield replace(
                known, formula=trees.relation(symbol, "=", slopes.gradient(value, point)), is_computed=True
            )


def _rates(by_family: Mapping[str, list[Known]], symbol: Node, present: Symbols) -> Iterator[Known]:
    """Ẇ, for a W that has a definition."""
    time = rates.Time(tuple(rates.dotted(trees.stem(x).text for x in present)))
    for letter in rates.dotted([trees.stem(symbol).text]) if trees.is_symbol(symbol) else ():
        path = trees.with_stem(symbol, trees.name(letter))
        for known in filter(_is_rule, by_family.get(family(path), [])):
            if known.defines == path and (value := time.rate(known.formula.parts[1])):
                yield replace(known, formula=trees.relation(symbol, "=", value), is_computed=True)


def _is_needed(definition: Known, present: Symbols, is_one_sided: bool) -> bool:
    """A recurrence would lead from x_t to x_{t−1}, and so on for ever."""
    symbol, value = definition.formula.parts
    new = [x for x in _symbols(value) if x not in present]
    if symbol.kind == "call" and not any(family(x) == family(symbol) for x in new):
        return True
    return not new or (is_one_sided and 2 * len(new) <= len(_symbols(value)))


def _is_spelled_out(definition: Known, present: Symbols, is_one_sided: bool) -> bool:
    """A letter may mean something else in another section. It hardly does if the step has its value."""
    symbol, value = definition.formula.parts
    own = [x for x in _symbols(value) if x not in symbols(*symbol.parts[1:])]
    share = sum(x in present for x in own) / len(own) if own and not trees.is_symbol(value) else 0
    return share >= (0.75 if is_one_sided else 1)


def _is_circular(definition: Known, taken: list[Known]) -> bool:
    symbol, value = definition.formula.parts
    reached = symbols(value)
    for _ in taken:
        reached |= symbols(*(each.formula for each in taken if each.formula.parts[0] in reached))
    return symbol in reached


# Other facts


def _is_relation(known: Known) -> bool:
    return known.formula.kind == "relation" and not is_bound(known.formula)


def _relations(goal: Node, known: list[Known], present: Symbols) -> list[Known]:
    """Those that speak mostly of the step's symbols. What is cited, and what came last, count for more."""
    own, scored = symbols(goal), []
    moved = [
        replace(each, formula=formula, is_general=not each.ranges)
        for each in known
        if each.is_general
        for formula in itertools.islice(instances.at_points(each.formula, present), 2)
        if (formula != goal or each.source is not Source.EARLIER) and _may_move(each, formula)
    ]
    last_step = max((max(each.rests_on) for each in known if each.rests_on), default=None)
    present = present | {each.defines: None for each in known[:3] if each.defines}  # which was just chosen
    known = [*moved, *known]
    for age, each in enumerate(known):
        theirs = _symbols(each.formula)
        shared = sum(symbol in own for symbol in theirs)
        foreign = sum(symbol not in present for symbol in theirs)
        is_close = each.source is Source.CITED or age < 3 + len(moved) or last_step in each.rests_on
        if shared and foreign <= (len(theirs) / 2 if is_close else 0):
            scored.append((foreign / len(theirs) - shared / len(own) - is_close + age / 50, age))
    return [known[age] for _, age in sorted(scored)[:MAX_RELATIONS]]


def _may_move(known: Known, instance: Node) -> bool:
    """Not in a symbol of which its hypotheses say something."""
    moved = symbols(known.formula).keys() - symbols(instance).keys()
    is_described = ranges.is_unread(known.ranges, (x.text for x in moved if x.kind == "name"))
    return not is_described and moved.isdisjoint(symbols(*known.needs))


def _classes(goal: Node, known: list[Known], present: Symbols) -> list[Known]:
    """Of the functions that the step takes at a point. Only a minimizer bears on an equation."""
    heads = [symbol.parts[0] for symbol in present if symbol.kind == "call" and len(symbol.parts) == 2]
    functions = {head.parts[0] if head.kind == "gradient" else head for head in heads}
    own = [each for each in known if each.formula.kind in ("class", "minimizes")]
    own = [each for each in own if each.formula.parts[0] in functions]
    minimizers = [
        each for each in own if each.formula.kind == "minimizes" and each.formula.parts[1] in present
    ]
    if goal.text == "=" and not minimizers:
        return []
    classes = {(each.formula.text, each.formula.parts[0]): each for each in own[::-1] if each.formula.text}
    for function in functions:
        if ("strongly convex", function) in classes:  # on a whole space, it cannot be Lipschitz too
            classes.pop(("Lipschitz", function), None)
    return [*classes.values(), *minimizers[:1]]


def least_values(goal: Node) -> Iterator[Node]:
    """f(x*) ≤ f(y) and f* ≤ f(y), which a star suggests even where no words that are read say so."""
    calls = [x for x in symbols(goal) if x.kind == "call" and x.parts[0].kind == "name"]
    least = [(x, x.parts[0]) for x in calls if len(x.parts) == 2 and _is_starred(x.parts[1])]
    least += [(x, x.parts[0]) for x in symbols(goal) if _is_starred(x)]
    for value, function in least if goal.text != "=" else ():
        others = (x for x in calls if x.parts[0] == function and len(x.parts) == 2 and x != value)
        yield from (trees.relation(value, r"\le", x) for x in others)


def _is_starred(node: Node) -> bool:
    return node.kind in ("above", "below") and node.parts[1] == Node("raw", "*")


def _has_law(goal: Node, law: Node) -> bool:
    means = (part for part in trees.walk(goal) if part.kind == "mean" or "Cov" in part.text)
    return any(means) and trees.stem(law.parts[0]).text in trees.letters(goal)
