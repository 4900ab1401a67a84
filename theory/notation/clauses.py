"""A formula and its hypotheses, sorted by kind: declarations, laws, defined functions and relations."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise

from ..operators import FunctionClass, SetClass
from ..terms import Region, Subset, Unreadable
from .dependence import Picked
from .descriptions import described
from .drawn import TOGETHER, Drawn, Random, drawn
from .ellipses import RANGE, with_ranges
from .factorizations import with_factors
from .indices import bound_by, free_letters
from .phrases import (
    ARGUMENTS,
    EXISTS,
    SPACE,
    SUCH_THAT,
    declarations,
    is_declaration,
    with_existence,
    with_reals,
)
from .sets import (
    HAS_VALUE,
    ORTHOGONAL,
    is_capital,
    is_description,
    membership,
    noun_of,
    property_of,
    randomness_of,
    stated,
)
from .syntax import Node, letters_in, lone_letter, parse, spelled, subscript_of, term_node
from .tokens import (
    FOR_ALL,
    MEAN,
    RELATIONS,
    SEPARATORS,
    Tokens,
    closing,
    is_name,
    joined,
    split,
    tokens,
)
from .typed import two_readings

Ranges = tuple[Node, ...]  # each as it would stand below a sum
_VERBS = (*RELATIONS, r"\in", r"\notin", r"\subseteq", r"\sim", ":")
_ARGMIN = r"\operatorname{argmin}"
_SURELY = (r"\operatorname{a.s.}", r"\operatorname{a.s}", r"\operatorname{almostsurely}")
_RISING, _FALLING = {"<", r"\le", r"\prec", r"\preceq"}, {">", r"\ge", r"\succ", r"\succeq"}


@dataclass(frozen=True)
class Quantified:
    chain: Node
    ranges: Ranges = ()


@dataclass(frozen=True)
class Declared:
    subject: Node
    sizes: tuple[Node, ...] = ()
    ranges: Ranges = ()


@dataclass(frozen=True)
class Definition:
    subscript: str | None
    parameters: tuple[str, ...]
    body: Node
    latex: str
    ranges: Ranges = ()  # of the subscript, outside which it says nothing

    @property
    def letters(self) -> tuple[str, ...]:
        return (self.subscript, *self.parameters) if self.subscript else self.parameters


@dataclass
class Clauses:
    """All that a statement says, parsed but not yet read."""

    conclusions: list[Node] = field(default_factory=list)
    relations: list[Quantified] = field(default_factory=list)
    shapes: list[Declared] = field(default_factory=list)
    integers: list[tuple[Node, int | None]] = field(default_factory=list)  # and the least value
    laws: list[Drawn] = field(default_factory=list)
    random: list[Random] = field(default_factory=list)
    sets: list[tuple[Node, type[Region | Subset], tuple[Node, ...] | None]] = field(default_factory=list)
    maps: list[tuple[Node, tuple[Node, ...], tuple[Node, ...]]] = field(
        default_factory=list
    )  # and their sizes
    classes: list[tuple[Node, type[FunctionClass | SetClass], tuple[Node, ...]]] = field(default_factory=list)
    minimizers: list[tuple[Node, Node, tuple[Node, ...] | None]] = field(
        default_factory=list
    )  # point, function
    orthogonal: list[Node] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)

    def trees(self) -> Iterator[Node]:
        yield from self.conclusions
        for relation in self.relations:
            yield from (relation.chain, *relation.ranges)
        for _, _, constants in self.classes:
            yield from constants
        yield from (point for point, _, _ in self.minimizers)
        for law in self.laws:
            yield from (law.subject, *law.parameters)
        yield from (each.subject for each in self.random)
        for definition in self.definitions.values():
            yield from (definition.body, *definition.ranges)

    def ranges(self) -> Iterator[Node]:
        for each in (*self.relations, *self.shapes, *self.laws, *self.random, *self.definitions.values()):
            yield from (span for span in each.ranges if span.kind != "every")  # type: ignore[attr-defined]


@dataclass
class _Clause:
    """One thing that a hypothesis says of one subject."""

    line: Tokens
    ranges: list[Tokens] = field(default_factory=list)

    def indexes_with(self, span: Tokens) -> bool:
        """Whether a letter that the range binds stands in one of its subscripts."""
        lowered = (
            self.line[at : closing(self.line, at + 1)] for at, token in enumerate(self.line) if token == "_"
        )
        return any(letter in inside for inside in lowered for letter in _letters(span))


def clauses(formula: str | None, given: list[str], undefined: frozenset[str] = frozenset()) -> Clauses:
    """A name in `undefined` is a symbol, even where an equation looks like its definition."""
    conclusion, premises = _parts_of(formula) if formula is not None else ([], [])
    classes = [each for line in given for each in described(line)[0]]
    lines = [with_ranges(_trimmed(tokens(each))) for line in given for each in described(line)[1]] + premises
    lines = with_factors([_named_witness(line, [*conclusion, *lines]) for line in lines], conclusion)
    _refuse_two_independences(lines)
    _unify_bold([*conclusion, *lines])
    _join_stars([*conclusion, *lines], lines)
    found = Clauses(conclusions=[_chain(item) for item in conclusion])
    for each in classes:
        constants = (term_node(tokens(each.constant)),) if each.constant else ()
        found.classes.append((term_node(tokens(each.function)), each.kind, constants))
    claimed = {letter for chain in found.conclusions for letter in free_letters(chain)}
    given_clauses = _clauses_of(lines, claimed)
    sorter = _Sorter(found, [*conclusion, *lines], [each.line for each in given_clauses], undefined)
    for clause in given_clauses:
        try:
            sorter.sort(clause)
        except Unreadable as error:
            raise Unreadable(f"in the hypothesis “{joined(clause.line)[:80]}”, {error}") from None
    return found


# The formula


def _parts_of(formula: str) -> tuple[list[Tokens], list[Tokens]]:
    """Its chains, and the lines of hypotheses that stand inside it."""
    if re.search(r"\\(mathrm|operatorname|text)\s*\{\s*d\s*\}", formula) and not re.search(
        r"\\int|frac", formula
    ):
        raise Unreadable(r"differentials are not in the language. Write a gradient, as \nabla_x")
    written, premises = _without_laws(with_ranges(_trimmed(tokens(formula))))
    first, *consequences = split(written, (r"\implies",))
    premises[:0] = [first] if consequences else []
    chains: list[Tokens] = []
    for step in consequences or [first]:
        body, *quantifiers = map(_trimmed, split(with_existence(step), FOR_ALL))
        items, ranges = _without_ranges(_items(body))
        premises += [*ranges, *(line for line in quantifiers if _is_restriction(line, body))]
        for item in items:
            stated, defined = _without_definitions(item)
            chains += stated
            premises += defined
        if not items and not quantifiers:
            raise Unreadable("the formula is empty" if not written else "it states no relation between terms")
    if not chains:
        raise Unreadable("it claims nothing. A definition goes among the hypotheses, and ∀ after the formula")
    return chains, premises


def _is_restriction(quantifier: Tokens, body: Tokens) -> bool:
    """A formula is claimed for all values anyway, so a bare ∀x adds nothing."""
    if _has_verb(quantifier):
        return True
    if not all(name and name[0] in body and is_name(name[0]) for name in split(quantifier, SEPARATORS)):
        raise Unreadable(f"“for all {joined(quantifier)[:40]}” names no symbol of the formula")
    return False


def _without_laws(line: Tokens) -> tuple[Tokens, list[Tokens]]:
    """Take out the laws that are written under an 𝔼."""
    laws: list[Tokens] = []
    for at in reversed(range(len(line))):
        if line[at : at + 3] == [MEAN, "_", "{"] and r"\sim" in (
            inside := line[at + 3 : closing(line, at + 2)]
        ):
            drawn = [token for part in split(inside, (",",)) for token in (*split(part, (r"\sim",))[0], ",")]
            laws.insert(0, inside)
            line = [*line[: at + 3], *drawn[:-1], *line[at + 3 + len(inside) :]]
    return line, laws


def _without_definitions(chain: Tokens) -> tuple[list[Tokens], list[Tokens]]:
    """In `s := a + b ≥ 0` and `0 ≤ a + b =: s`, the new symbol's link is a hypothesis."""
    sides, defined = split(chain, RELATIONS), []
    if len(sides) > 1 and chain[len(sides[0])] == ":=" and _is_symbol(sides[0]):
        defined.append([*sides[0], "=", *sides[1]])
        chain, sides = chain[len(sides[0]) + 1 :], sides[1:]
    if len(sides) > 1 and chain[-len(sides[-1]) - 1] in ("=:", ":=") and _is_symbol(sides[-1]):
        defined.append([*sides[-1], "=", *sides[-2]])
        chain, sides = chain[: -len(sides[-1]) - 1], sides[:-1]
    return [chain] if len(sides) > 1 or not defined else [], defined


def _is_symbol(line: Tokens) -> bool:
    """A letter with at most one script."""
    is_scripted = line[1:2] in (["_"], ["^"]) and closing(line, 2) == len(line) - 1
    is_power = line[1:2] == ["^"] and line[3] != r"\star"
    return bool(line) and is_name(line[0]) and (len(line) == 1 or (is_scripted and not is_power))


# Lines of hypotheses


def _trimmed(line: Tokens) -> Tokens:
    return (
        _trimmed(line[:-1]) if line[-1:] in (["."], [","], [";"]) or set(line[-1:]) & set(_SURELY) else line
    )


def _named_witness(written: Tokens, statement: list[Tokens]) -> Tokens:
    """A real value that is given to exist is a symbol like any other, if its letter is its own."""
    line = with_existence(written)
    if line[:1] != [EXISTS] or SPACE not in (declared := declarations(line[3:-1], [], is_real=False)):
        return line
    others = {token for each in statement if each is not written for token in each}
    for letter in (declared[at - 2] for at, token in enumerate(declared) if token == SPACE):
        if letter in others:
            raise two_readings(f"the {letter} that exists may or may not be the other {letter}. Rename it")
        if r"\sim" in others or any(map(randomness_of, others)):
            raise two_readings(f"the {letter} that exists may be a constant, or random. Declare it instead")
    first, *facts = (part for part in split(line[3:-1], SUCH_THAT) if part)
    return [token for part in ([first] if _has_verb(first) else []) + facts for token in (*part, ",")][:-1]


def _refuse_two_independences(lines: list[Tokens]) -> None:
    words = [
        word for line in lines for token in line if r"\sim" not in line and (word := randomness_of(token))
    ]
    if words.count("independent") > 1 or words.count("iid") > 1:
        raise two_readings(
            "independence may hold within each list, or of all. Name all the symbols in one line"
        )


def _has_verb(line: Tokens) -> bool:
    return len(split(line, _VERBS)) > 1 or bool(line and (is_description(line[-1]) or line[0] == EXISTS))


def _letters(span: Tokens) -> list[str]:
    named = split(span, (r"\in",))[0] if RANGE not in span and not _is_in_index_set(span) else span
    return bound_by(parse(named))


def _items(line: Tokens) -> list[Tokens]:
    """What commas part. In `0 < a, b < 1`, they may or may not."""
    items = [item for item in split(line, SEPARATORS) if item]
    stating = [item for item in items if _has_verb(item)]
    for item, following in pairwise(stating):
        sides, others = split(item, RELATIONS), split(following, RELATIONS)
        if len(sides) == len(others) == 2 and _is_symbol(sides[1]) and _is_symbol(others[0]):
            signs = {item[len(sides[0])], following[len(others[0])]}
            is_number = not any(map(is_name, sides[0]))
            if is_number and sides[1] != others[0] and (signs <= _RISING or signs <= _FALLING):
                raise two_readings(
                    f"“{joined(item)}, {joined(following)}” bounds each symbol on one side or on both"
                )
    return items


def _without_ranges(items: list[Tokens]) -> tuple[list[Tokens], list[Tokens]]:
    """The other items, and those such as `i, j = 1, …, n`."""
    others: list[Tokens] = []
    ranges: list[Tokens] = []
    for item in items:
        if item[1:3] not in (["=", RANGE], [r"\in", RANGE]) and not _is_in_index_set(item):
            others.append(item)
            continue
        while others and len(others[-1]) == 1:
            item = [*others.pop(), ",", *item]
        ranges.append(item)
    return others, ranges


def _subjects(items: list[Tokens]) -> Iterator[Tokens]:
    """In "A, B ⪰ 0" each name gets the relation. Vectors that are orthogonal are so to each other."""
    names: list[Tokens] = []
    for item in items:
        if not _has_verb(item):
            if not any(map(is_name, item)):
                raise _no_relation(item)
            names.append(item)
            continue
        if item[0] == EXISTS:
            yield item
            continue
        subject = split(item, _VERBS)[0]
        subject = subject[:-1] if subject == item else subject
        names, rest = [*names, subject], item[len(subject) :]
        if property_of(rest[0]) == ORTHOGONAL and not any(name and is_capital(name[0]) for name in names):
            if len(names) == 1:
                raise two_readings(
                    "a vector is orthogonal to others, and a matrix by itself. Write the equation"
                )
            yield from ([*a, "^", "{", r"\top", "}", *b, "=", "0"] for a, b in combinations(names, 2))
        else:
            yield from (name + rest for name in names)
        names = []
    if names:
        raise _no_relation(names[0])


def _no_relation(item: Tokens) -> Unreadable:
    return Unreadable(f"the hypothesis “{joined(item)[:80]}” states no relation")


def _clauses_of(lines: list[Tokens], claimed: set[str]) -> list[_Clause]:
    """A range quantifies the clauses of its line; on a line by itself, all that have none of their own."""
    found: list[_Clause] = []
    alone: list[Tokens] = []
    for line in lines:
        body, *quantifiers = map(_trimmed, split(line, FOR_ALL))
        items, ranges = _without_ranges(_items(body))
        own = [_Clause(each) for each in _subjects(items)]
        _refuse_partial_definitions(own)
        for span in quantifiers:
            if not (covered := [each for each in own if set(_letters(span)) & set(each.line)]):
                raise Unreadable(f"“for all {joined(span)[:40]}” follows no hypothesis that has that symbol")
            for each in covered:
                each.ranges.append(span)
        for span in ranges:
            covered = [each for each in own if each.indexes_with(span)]
            is_claimed = bool(claimed & set(_letters(span)))
            if not covered and not is_claimed:
                alone.append(span)
            elif is_claimed:
                own += _memberships(span)
            for each in covered if "=" in span or not is_claimed else ():
                each.ranges.append(span)
        found += own
    for span in alone:
        if any(set(_letters(span)) & set(_letters(other)) for other in alone if other != span):
            raise two_readings(f"{_letters(span)[0]} has two ranges. Put each after its hypothesis")
        open_ = (each for each in found if not any(set(_letters(span)) & set(other) for other in each.ranges))
        covered = [each for each in open_ if each.indexes_with(span)]
        if covered and r"\in" in span and not set(_letters(span)) <= {"i", "j"}:
            raise two_readings(
                rf"{_letters(span)[0]} may be one index or every one. Write \forall, or bound it with \le"
            )
        for each in covered:
            each.ranges.append(span)
        found += [] if covered else _memberships(span)
    return found


def _memberships(span: Tokens) -> list[_Clause]:
    if RANGE not in span:
        return [_Clause(span)]
    return [_Clause([letter, r"\in", *span[span.index(RANGE) :]]) for letter in _letters(span)]


def _refuse_partial_definitions(line: list[_Clause]) -> None:
    for clause in line:
        parameters = (
            set(match[3].split()[::2])
            if (match := _DEFINITION.match(" ".join(clause.line))) and match[3]
            else set()
        )
        for other in (each for each in line if parameters & set(each.line)):
            is_relation = len(split(other.line, RELATIONS)) > 1 and not _DEFINITION.match(
                " ".join(other.line)
            )
            is_condition = is_relation or (
                len(split(other.line, (r"\in",))) > 1 and not _is_unlimited(other.line)
            )
            if is_condition:
                shared = parameters & set(other.line)
                raise two_readings(
                    f"“{joined(other.line)}” limits the definition of {clause.line[0]}, which the language "
                    f"cannot say, or is about the symbol {min(shared)}. Give it as a hypothesis of its own"
                )


def _unify_bold(lines: list[Tokens]) -> None:
    """A letter is one symbol whether bold or not, unless a line has both, or the plain one is a scalar."""
    apart, bold = set(), set()
    declarations = [
        split(item, (r"\in",)) for line in lines for item in split(line, FOR_ALL)[:1] if r"\in" in item
    ]
    declared = [token for parts in declarations for token in parts[0]]
    for line in [*lines, declared]:
        bare = _without_subscripts(line)
        apart |= {token for token in bare if _plain(token) != token and _plain(token) in bare}
        bold |= {token for token in line if _plain(token) != token and is_name(token)}
    scalars = {
        token for parts in declarations if "^" not in parts[-1] for token in _without_subscripts(parts[0])
    }
    spelling = {_plain(token): token for token in bold - apart if _plain(token) not in scalars}
    for line in lines:
        for at, token in enumerate(line):
            is_transposition = token == "T" and line[at - 2 : at] == ["^", "{"]
            line[at] = token if is_transposition else spelling.get(token, token)


def _join_stars(lines: list[Tokens], given: list[Tokens]) -> None:
    """Where a hypothesis defines f^*(y) or f^{**}(x), the letter with its stars is one name."""
    for stars in (["*", "*"], [r"\star"]):
        tail = ["^", "{", *stars, "}", "("]
        size = len(tail)
        defined = {
            line[0]
            for line in given
            if line[1 : size + 1] == tail and line[closing(line, size) + 1 :][:1] in (["="], [":="])
        }
        for line in lines:
            for at in reversed(range(len(line))):
                if line[at] in defined and line[at + 1 : at + size + 1] == tail:
                    line[at : at + size] = [f"{line[at]}^{{{'*' * len(stars)}}}"]


def _without_subscripts(line: Tokens) -> set[str]:
    return {token for token, after in zip(line, [*line[1:], ""], strict=False) if after != "_"}


def _plain(token: str) -> str:
    return re.sub(r"^\\mathbf\{(.*)\}$", r"\1", token)


def _chain(line: Tokens) -> Node:
    tree = parse(line)
    if line[:1] == [EXISTS]:
        return Node("chain", "", tree.parts)
    if len(tree.parts) != 1 or tree.parts[0].kind != "chain":
        raise Unreadable("it states no relation: a statement needs =, ≤, <, ⪯ or the like")
    return tree.parts[0]


# Each clause

_DEFINITION = re.compile(r"(\S+)(?: _ \{ (\S+) \})?(?: \( (\S+(?: , \S+)*) \))? :?= (.+)")


class _Sorter:
    def __init__(
        self, found: Clauses, lines: list[Tokens], given: list[Tokens], undefined: frozenset[str]
    ) -> None:
        self.found, self.lines, self.given, self.undefined = found, lines, given, undefined

    def sort(self, clause: _Clause) -> None:
        line = clause.line
        if len(parts := split(line, ("=:",))) == 2:
            line = [*parts[1], "=", *parts[0]]
        if self._define(line, clause.ranges):
            return
        ranges = tuple(_index_range(with_reals(span, line)) for span in clause.ranges)
        word = randomness_of(line[-1]) if line else None
        name, verb, rest = _around_verb(line[:-1] if word and r"\sim" in line else line)
        if verb == r"\sim":
            self._draw(drawn(name, rest, ranges))
        elif word == "independent" and line[0] == "(" and closing(line, 0) == len(line) - 2:
            self._group(split(line[1:-2], (",",)), ranges)
        elif word:
            self.found.random.append(Random(term_node(line[:-1]), word, noun_of(line[-1]), ranges))
        elif line[-1:] == [HAS_VALUE]:
            self.found.relations.append(Quantified(Node("chain", "", (term_node(line[:-1]),)), ranges))
        elif line and (meaning := property_of(line[-1])):
            self._describe(line[:-1], meaning, ranges)
        elif verb == ":" and not ranges:
            self._map(name, rest)
        elif verb == r"\in" and _is_space(rest) and not _is_in_index_set(line):
            self._declare(name, rest, ranges)
        elif len(split(line, (r"\ne",))) > 2:
            raise two_readings("a ≠ b ≠ c may or may not say that a ≠ c. Write each pair")
        elif ranges or not self._is_special(name, verb, rest):
            self._relate(line, ranges)

    def _is_special(self, name: Tokens, verb: str, rest: Tokens) -> bool:
        """Whether it declares a set or a function's minimizer. If so, that is noted."""
        if verb == r"\subseteq":
            return self._declare_set(name, rest)
        return verb in (r"\in", "=") and rest[:1] == [_ARGMIN] and self._is_minimizer(name, rest[1:])

    def _draw(self, law: Drawn) -> None:
        if law not in self.found.laws:
            self.found.laws.append(law)
        if law.law is Picked:
            self.found.integers.append((law.subject, None))

    def _group(self, names: list[Tokens], ranges: Ranges) -> None:
        if any(each.word == TOGETHER for each in self.found.random):
            raise Unreadable("only one group of symbols in brackets can be independent of the others")
        self.found.random += [Random(term_node(name), TOGETHER, "", ranges) for name in names]

    def _state(self, template: Tokens, name: Tokens, ranges: Ranges) -> None:
        self.found.relations.append(Quantified(_chain(stated(template, name)), ranges))

    def _describe(self, name: Tokens, meaning: str, ranges: Ranges) -> None:
        if meaning == ORTHOGONAL:
            self.found.orthogonal.append(term_node(name))
        for text in meaning.split(";"):
            self._state(tokens(text), name, ranges)

    def _declare(self, name: Tokens, space: Tokens, ranges: Ranges) -> None:
        subject, member = term_node(name), membership(name, space)
        below = subscript_of(subject.parts[0]) if subject.kind == "product" else None
        is_entry = bool(ranges) or bool(below and set(letters_in(below)) & {"i", "j"})
        if any(span.kind == "every" for span in ranges) and not member.bounds_only:
            raise Unreadable("a declaration cannot hold for all values of a real symbol")
        if member.whole and is_entry:
            raise Unreadable("a vector or a matrix of whole numbers is not in the language")
        if member.whole:
            self.found.integers.append((subject, member.least))
        elif member.is_shaped and (not member.bounds_only or lone_letter(subject)):
            self.found.shapes.append(Declared(subject, tuple(map(term_node, member.sizes)), ranges))
        for template in member.relations:
            if member.sizes and is_entry:  # the entries of the family's member i get another index
                template = [{"i": "l"}.get(token, token) for token in template]
            self._state(template, name, ranges)

    def _map(self, name: Tokens, arrow: Tokens) -> None:
        spaces = [membership(name, space) for space in split(arrow, (r"\to",))]
        if (
            len(spaces) != 2
            or any(space.relations or space.whole for space in spaces)
            or all(s.sizes for s in spaces)
        ):
            raise Unreadable(
                "a function takes ℝⁿ or ℝ^{m×n} to ℝ, or is a curve, which takes ℝ to one of those"
            )
        argument, result = (tuple(map(term_node, space.sizes)) for space in spaces)
        self.found.maps.append((term_node(name), argument, result))

    def _is_minimizer(self, point: Tokens, problem: Tokens) -> bool:
        """Of a function that is not spelled out: `f`, or `f(u)` for a u below that may have its space."""
        sizes = None
        if problem[:1] == ["_"]:
            variable, *space = split(problem[2 : (end := closing(problem, 1))], (r"\in",))
            if len(variable) != 1 or problem[end + 2 :] != ["(", *variable, ")"] or len(space) > 1:
                return False
            if space and (
                len(split(space[0], (",", ":"))) > 1 or not _is_unlimited([*variable, r"\in", *space[0]])
            ):
                return False
            sizes = tuple(map(term_node, membership(variable, space[0]).sizes)) if space else None
            problem = problem[end + 1 : end + 2]
        defined = (
            match[1] for line in self.given if (match := _DEFINITION.fullmatch(" ".join(line))) and match[3]
        )
        if len(problem) != 1 or (problem[0] in defined and not self._is_declared_function(problem[0])):
            return False
        self.found.minimizers.append((term_node(point), term_node(problem), sizes))
        return True

    def _is_declared_function(self, name: str) -> bool:
        is_classed = any(spelled(node) == name for node, _, _ in self.found.classes)
        return is_classed or any(
            name in line[: line.index(":")] for line in self.given if r"\to" in line and ":" in line
        )

    def _declare_set(self, name: Tokens, space: Tokens) -> bool:
        """False if it is said to be a part of another set that has a name."""
        spans = split(space, (r"\times",))
        if all(span[:4] == [RANGE, "{", "1", "}"] and closing(span, 4) == len(span) - 1 for span in spans):
            if len(spans) > 2:
                raise Unreadable("a set holds indices, or pairs of them")
            self.found.sets.append((term_node(name), Subset, tuple(term_node(span[5:-1]) for span in spans)))
        elif is_declaration(space) and space[0] != "(":
            if not _is_unlimited([*name, r"\in", *space]):
                raise Unreadable("a set is declared as a part of ℝⁿ, of [n] or of [m] × [n]")
            self.found.sets.append(
                (term_node(name), Region, tuple(map(term_node, membership(name, space).sizes)))
            )
        else:
            return False
        return True

    def _relate(self, line: Tokens, ranges: Ranges) -> None:
        """A set that is given as a support, and an index in a set, need no declaration of their own."""
        name, sign, rest = line[:1], line[1:2], line[2:]
        if sign in (["="], [":="]) and rest[:1] == [r"\operatorname{supp}"]:
            self.found.sets.append((term_node(name), Subset, None))
        if not ranges and _is_in_index_set(line):
            self.found.integers += [(term_node([letter]), 1) for letter in _letters(line)]
        self.found.relations.append(Quantified(_chain(line), ranges))

    def _define(self, line: Tokens, spans: list[Tokens]) -> bool:
        """``f(x, y) = …`` and ``r_i = …`` define a function, if their name never stands alone."""
        match = _DEFINITION.fullmatch(" ".join(line))
        if not match or not is_name(name := match[1]) or name in {*self.found.definitions, *self.undefined}:
            return False
        subscript, parameters, body = match[2], tuple((match[3] or "").split()[::2]), match[4].split()
        letters = [subscript, *parameters] if subscript else parameters
        if not letters or not all(map(is_name, letters)) or len(set(letters)) < len(letters):
            return False
        if _has_verb(body) or self._stands_alone(name, "_" if subscript else "(") or self._is_abstract(name):
            return False
        if not parameters and (subscript not in ("i", "j", "l") or subscript not in body):
            return False
        if not spans and not parameters:
            self._refuse_declared_index(name, subscript)
        elif not spans and self._is_at_one_point(line, name, letters, body):
            return False
        limiting = [span for span in spans if not _is_unlimited(span)]
        if not parameters and any(
            RANGE not in span and _has_verb(span) and r"\le" not in span for span in spans
        ):
            return False  # a sequence
        if limiting and (parameters or len(limiting) > 1):
            raise Unreadable("a function that is defined for only some arguments is not in the language")
        text = re.sub(r"\) d (\w)$", r")\\,d\1", re.sub(r"(?<=[\w}]) \(", "(", joined(line)))
        for span in limiting:
            text += r" \text{ for all } " + joined(span).replace(" = ", r" \in ")
        ranges = tuple(map(_index_range, limiting))
        self.found.definitions[name] = Definition(subscript, parameters, term_node(body), text, ranges)
        return True

    def _refuse_declared_index(self, name: str, index: str) -> None:
        used = {
            tuple(line[at + 3 : closing(line, at + 2)])
            for line in self.lines
            for at in range(len(line))
            if line[at : at + 2] == [name, "_"]
        }
        if len(used) > 1 and any(each[:2] == [index, r"\in"] for each in self.given):
            raise two_readings(
                f"{name}_{index} is given for the declared {index}, or for every index. Use another letter"
            )

    def _is_at_one_point(self, line: Tokens, name: str, letters: Sequence[str], body: Tokens) -> bool:
        """As f(a) = 0 is, and f(a) = a beside a definition of f."""
        others = [each for each in self.given if each != line]
        reached = [body, *(each for each in others if each[0] in body and each[1:2] == ["="])]
        if not any(set(letters) & set(each) for each in reached):
            return True
        matches = (_DEFINITION.fullmatch(" ".join(each)) for each in others)
        rivals = [set(match[3].split()[::2]) for match in matches if match and match[1] == name and match[3]]
        is_shared = sum(bool(set(letters) & set(each)) for each in self.lines) > 1
        return is_shared and any(all(map(is_name, each)) for each in rivals)

    def _is_abstract(self, name: str) -> bool:
        """Whether it is the derivative of a function that is declared, or has a class."""
        declared = {token for line in self.lines if ":" in line for token in line[: line.index(":")]}
        return name.startswith((r"\dot", r"\ddot")) and name.partition("{")[2][:-1] in declared

    def _stands_alone(self, name: str, usual: str) -> bool:
        for line in self.lines:
            for before, token, after in zip(["", *line], line, [*line[1:], ""], strict=False):
                is_above = after == "}" and before in ("d", "}") and r"\frac" in line  # as in d²f/dt²
                is_derived = after == "'" or before in (r"\nabla", r"\partial") or is_above
                is_function = usual == "(" and (is_derived or (after == "^" and name in "fgh"))
                if token == name and after != usual and not is_function:
                    return True
        return False


def _around_verb(line: Tokens) -> tuple[Tokens, str, Tokens]:
    """The subject, the verb and the rest. A clause with no verb or with several has none."""
    subject, *rest = split(line, _VERBS)
    return (subject, line[len(subject)], rest[0]) if len(rest) == 1 else (line, "", [])


def _is_space(space: Tokens) -> bool:
    """Whether it is a set that `membership` knows by its form, and not one with a name."""
    if not space or space[0].startswith(r"\mathbb") or space[0] == r"\mathbf{R}":
        return True
    if space[0] in (r"\mathcal{S}", r"\mathbf{S}"):
        return "^" in space and "c" not in space
    return not is_name(space[0]) and space[0] not in (r"\partial", r"\operatorname{supp}", *ARGUMENTS)


def _is_in_index_set(line: Tokens) -> bool:
    """As i ∈ S and (i, j) ∉ Ω are."""
    places, verb, rest = _around_verb(line)
    is_index = bool(places) and set(places) <= {*"ijkl(),"}
    return is_index and (verb == r"\notin" or (verb == r"\in" and not _is_space(rest)))


def _is_unlimited(span: Tokens) -> bool:
    """As `x` and `x ∈ ℝⁿ` are."""
    names, verb, space = _around_verb(span)
    if not verb:
        return not _has_verb(span)
    if verb != r"\in" or not _is_space(space):
        return False
    member = membership(names, space)
    return not member.relations and not member.whole


def _index_range(span: Tokens) -> Node:
    """Real symbols, with their spaces and premises, are a node of the kind "every"."""
    names, verb, space = _around_verb(span)
    if RANGE in span or r"\in" not in span or _is_in_index_set(span):
        return parse(span)
    if verb == r"\in" and _is_space(space) and (member := membership(names, space)).whole:
        if member.least is None:
            raise Unreadable("a hypothesis can hold for all of ℕ or of a range, but not for all of ℤ")
        return parse([*names, r"\ge", str(member.least)])
    return Node("every", "", (parse(declarations(span, [], is_real=True)),))
