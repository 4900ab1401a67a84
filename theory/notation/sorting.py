"""Sort each clause of a statement by its kind."""

import re
from collections.abc import Sequence

from ..terms import Region, Subset, Unreadable
from .claimed import parts_of_formula, universal_letters
from .clauses import Clauses, Declared, Definition, Quantified, Ranges
from .dependence import Picked
from .descriptions import described
from .drawn import TOGETHER, Drawn, Random, drawn
from .ellipses import RANGE, with_ranges
from .factorizations import with_factors
from .indices import free_letters
from .items import (
    DEFINITION,
    around_verb,
    as_chain,
    has_verb,
    is_in_index_set,
    is_space,
    is_unlimited,
    letters_of,
    trimmed,
)
from .merging import join_stars, unify_bold
from .phrases import (
    declarations,
    is_declaration,
    with_reals,
)
from .sets import (
    HAS_VALUE,
    ORTHOGONAL,
    membership,
    noun_of,
    property_of,
    randomness_of,
    stated,
)
from .subjects import Clause, clauses_of, named_witness, refuse_two_independences
from .syntax import Node, letters_in, lone_letter, parse, spelled, subscript_of, term_node
from .tokens import (
    Tokens,
    closing,
    is_name,
    joined,
    split,
    tokens,
)
from .typed import two_readings

_ARGMIN = r"\operatorname{argmin}"


def clauses(formula: str | None, given: list[str], undefined: frozenset[str] = frozenset()) -> Clauses:
    """A name in `undefined` is a symbol, even where an equation looks like its definition."""
    conclusion, premises = parts_of_formula(formula) if formula is not None else ([], [])
    classes = [each for line in given for each in described(line)[0]]
    free = {letter for item in conclusion for letter in free_letters(as_chain(_without_stars(item)))}
    lines = [with_ranges(trimmed(tokens(each)), free) for line in given for each in described(line)[1]]
    lines += premises
    lines = with_factors([named_witness(line, [*conclusion, *lines]) for line in lines], conclusion)
    refuse_two_independences(lines)
    unify_bold([*conclusion, *lines])
    join_stars([*conclusion, *lines], lines)
    found = Clauses(conclusions=[as_chain(item) for item in conclusion])
    found.universal = universal_letters(formula or "")
    for each in classes:
        constants = (term_node(tokens(each.constant)),) if each.constant else ()
        found.classes.append((term_node(tokens(each.function)), each.kind, constants))
    claimed = {letter for chain in found.conclusions for letter in free_letters(chain)}
    given_clauses = clauses_of(lines, claimed)
    sorter = _Sorter(found, [*conclusion, *lines], [each.line for each in given_clauses], undefined)
    for clause in given_clauses:
        try:
            sorter.sort(clause)
        except Unreadable as error:
            raise Unreadable(f"in the hypothesis “{joined(clause.line)[:80]}”, {error}") from None
    return found


def _without_stars(line: Tokens) -> Tokens:
    """A double star parses only once it is a part of a name."""
    return " ".join(line).replace("^ { * * }", "").split() if "*" in line else line


class _Sorter:
    def __init__(
        self, found: Clauses, lines: list[Tokens], given: list[Tokens], undefined: frozenset[str]
    ) -> None:
        self.found, self.lines, self.given, self.undefined = found, lines, given, undefined

    def sort(self, clause: Clause) -> None:
        line = clause.line
        if len(parts := split(line, ("=:",))) == 2:
            line = [*parts[1], "=", *parts[0]]
        if self._define(line, clause.ranges):
            return
        ranges = tuple(_index_range(with_reals(span, line)) for span in clause.ranges)
        word = randomness_of(line[-1]) if line else None
        name, verb, rest = around_verb(line[:-1] if word and r"\sim" in line else line)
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
        elif verb == r"\in" and is_space(rest) and not is_in_index_set(line):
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
        self.found.relations.append(Quantified(as_chain(stated(template, name)), ranges))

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
                len(split(space[0], (",", ":"))) > 1 or not is_unlimited([*variable, r"\in", *space[0]])
            ):
                return False
            sizes = tuple(map(term_node, membership(variable, space[0]).sizes)) if space else None
            problem = problem[end + 1 : end + 2]
        defined = (
            match[1] for line in self.given if (match := DEFINITION.fullmatch(" ".join(line))) and match[3]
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
            if not is_unlimited([*name, r"\in", *space]):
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
        if not ranges and is_in_index_set(line):
            self.found.integers += [(term_node([letter]), 1) for letter in letters_of(line)]
        self.found.relations.append(Quantified(as_chain(line), ranges))

    def _define(self, line: Tokens, spans: list[Tokens]) -> bool:
        """``f(x, y) = …`` and ``r_i = …`` define a function, if their name never stands alone."""
        match = DEFINITION.fullmatch(" ".join(line))
        if not match or not is_name(name := match[1]) or name in {*self.found.definitions, *self.undefined}:
            return False
        subscript, parameters, body = match[2], tuple((match[3] or "").split()[::2]), match[4].split()
        letters = [subscript, *parameters] if subscript else parameters
        if not letters or not all(map(is_name, letters)) or len(set(letters)) < len(letters):
            return False
        if has_verb(body) or self._stands_alone(name, "_" if subscript else "(") or self._is_abstract(name):
            return False
        if not parameters and (subscript not in ("i", "j", "l") or subscript not in body):
            return False
        if not spans and not parameters:
            self._refuse_declared_index(name, subscript)
        elif not spans and self._is_at_one_point(line, name, letters, body):
            return False
        limiting = [span for span in spans if not is_unlimited(span)]
        if not parameters and any(
            RANGE not in span and has_verb(span) and r"\le" not in span for span in spans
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
        matches = (DEFINITION.fullmatch(" ".join(each)) for each in others)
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


def _index_range(span: Tokens) -> Node:
    """Real symbols, with their spaces and premises, are a node of the kind "every"."""
    names, verb, space = around_verb(span)
    if RANGE in span or r"\in" not in span or is_in_index_set(span):
        return parse(span)
    if verb == r"\in" and is_space(space) and (member := membership(names, space)).whole:
        if member.least is None:
            raise Unreadable("a hypothesis can hold for all of ℕ or of a range, but not for all of ℤ")
        return parse([*names, r"\ge", str(member.least)])
    return Node("every", "", (parse(declarations(span, [], is_real=True)),))
