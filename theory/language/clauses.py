"""Hypotheses sorted by kind: declarations, laws, defined functions and relations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from .syntax import OPENING, RELATIONS, Node, is_letter, joined, letter_of, parse, tokens
from .terms import Unreadable

Tokens = list[str]

_FOR_ALL = (r"\forall", r"\operatorname{forall}", r"\operatorname{forevery}", r"\operatorname{foreach}")
_SEPARATORS = (",", ";", r"\operatorname{and}", r"\land", r"\wedge")
_PROPERTIES = {
    "symmetric": r"@ = @^\top",
    "skew-?symmetric|antisymmetric": r"@^\top = -@",
    "psd|(symmetric)?positivesemi-?definite": r"@ \succeq 0",
    "s?pd|(symmetric)?positivedefinite": r"@ \succ 0",
    "orthogonal": r"@^\top @ = I ; @ @^\top = I",
    "invertible|non-?singular": r"\det(@) \ne 0",
    "diagonal": r"@ = \operatorname{diag}(\operatorname{diag}(@))",
    "positive": "@ > 0",
    "non-?negative": r"@ \ge 0",
}
_SIGNS = {r"\dagger": r"\ge", r"\ge0": r"\ge", "++": ">", ">0": ">"}
_RANGE = re.compile(
    r"(?P<before>^|[,;] )(?P<span>(?P<index>[ijklt]) "
    r"(?:= \S+ ,[ 0-9,]* \\dots , [^,;]+?|\\in \\\{ [^{}]*? \\dots , [^,;]+? \\\}|\\in \[ [^,\]]+ \]))"
    r"(?= [,;.]|$)"
)
_LAWS = {
    r"\mathcal{N}": "normal",
    "N": "normal",
    r"\operatorname{Normal}": "normal",
    r"\mathcal{D}": "moments",
}
_LAWS |= {rf"\operatorname{{{name}}}": "bernoulli" for name in ("Bernoulli", "Bern", "Ber")}


@dataclass(frozen=True)
class Quantified:
    """A chain of relations, for all values of some indices. Each range is `i`, or `first ≤ i ≤ last`."""

    chain: Node
    ranges: tuple[Node, ...] = ()


@dataclass(frozen=True)
class Definition:
    subscript: str | None
    parameters: tuple[str, ...]
    body: Node
    latex: str


@dataclass
class Clauses:
    """All that a statement says, parsed but not yet read."""

    conclusions: list[Node] = field(default_factory=list)
    relations: list[Quantified] = field(default_factory=list)
    shapes: list[tuple[Node, list[Node]]] = field(default_factory=list)  # a symbol and its sizes
    integers: list[tuple[Node, int | None]] = field(default_factory=list)  # and the least value
    laws: list[tuple[Node, str, Node]] = field(default_factory=list)
    falling: list[str] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)
    lines: list[Tokens] = field(default_factory=list)

    def trees(self) -> Iterator[Node]:
        yield from self.conclusions
        for relation in self.relations:
            yield from (relation.chain, *relation.ranges)
        for drawn, _, parameters in self.laws:
            yield from (drawn, parameters)
        yield from (definition.body for definition in self.definitions.values())


def clauses(formula: str, given: list[str]) -> Clauses:
    if re.search(r"\\(mathrm|operatorname|text)\s*\{\s*d\s*\}", formula) and not re.search(
        r"\\int|frac", formula
    ):
        raise Unreadable(r"differentials are not in the language. Write a gradient, as \nabla_x")
    written, laws = _without_laws(tokens(formula))
    *premises, conclusion = _split(_trimmed(written), (r"\implies",))
    conclusion, *ranges = _split(conclusion, _FOR_ALL)
    lines = [*map(tokens, given), *premises, *(line for line in ranges if _has_relation(line))]
    lines, every = _without_ranges(lines + [law for law in laws if law not in lines], conclusion)
    found = Clauses(lines=[conclusion, *lines])
    _unify_bold(found.lines)
    for line in lines:
        for clause in _clauses_of(_trimmed(line)):
            spans = [part for index, span in every.items() if index in clause for part in (r"\forall", *span)]
            try:
                _sort(clause if r"\forall" in clause else clause + spans, found)
            except Unreadable as error:
                raise Unreadable(f"in the hypothesis “{joined(clause)[:80]}”, {error}") from None
    found.conclusions = [_chain(part) for part in _split(_trimmed(conclusion), _SEPARATORS) if part]
    if not found.conclusions:
        raise Unreadable("the formula is empty")
    return found


def _without_laws(line: Tokens) -> tuple[Tokens, list[Tokens]]:
    """Take out the laws that are written under an 𝔼."""
    laws: list[Tokens] = []
    for at in reversed(range(len(line))):
        if line[at : at + 3] == [r"\mathbb{E}", "_", "{"]:
            depths = accumulate((token == "{") - (token == "}") for token in line[at + 2 :])
            end = at + 2 + list(depths).index(0)
            if r"\sim" in (inside := line[at + 3 : end]):
                drawn = [
                    token for part in _split(inside, (",",)) for token in (*_split(part, (r"\sim",))[0], ",")
                ]
                laws += [inside] * (inside not in laws)
                line = line[: at + 3] + drawn[:-1] + line[end:]
    return line, laws


def _without_ranges(lines: list[Tokens], conclusion: Tokens) -> tuple[list[Tokens], dict[str, Tokens]]:
    """A clause ``i = 1, …, n`` quantifies the other hypotheses, unless the formula is about one such i."""
    every: dict[str, Tokens] = {}
    bound = re.findall(r"\\(?:sum|prod|max|min) _ \{ (?:1 \\le )?(\w)", " ".join(conclusion))

    def take(match: re.Match[str]) -> str:
        if match["index"] in conclusion and match["index"] not in bound:
            return (
                " ".join([match["before"], *index_range(match["span"].split())])
                if "=" in match[0]
                else match[0]
            )
        every[match["index"]] = match["span"].split()
        return match["before"]

    kept = [line if r"\forall" in line else _RANGE.sub(take, " ".join(line)).split() for line in lines]
    return kept, every


def _unify_bold(lines: list[Tokens]) -> None:
    """A letter is one symbol whether bold or not, unless one line has both without subscripts."""
    apart, bold = set(), set()
    declared = [token for line in lines if r"\in" in line for token in line[: line.index(r"\in")]]
    for line in [*lines, declared]:
        bare = {token for token, after in zip(line, [*line[1:], ""], strict=False) if after != "_"}
        apart |= {token for token in bare if _plain(token) != token and _plain(token) in bare}
        bold |= {token for token in line if _plain(token) != token and is_letter(letter_of(token))}
    spelling = {_plain(token): token for token in bold - apart - {r"\mathbf{E}"}}
    for line in lines:
        for at, token in enumerate(line):
            is_transposition = token == "T" and line[at - 2 : at] == ["^", "{"]
            line[at] = token if is_transposition else spelling.get(token, token)


def _plain(token: str) -> str:
    return re.sub(r"^\\mathbf\{(.*)\}$", r"\1", token)


def _trimmed(line: Tokens) -> Tokens:
    return _trimmed(line[:-1]) if line[-1:] in (["."], [","], [";"]) else line


def _split(line: Tokens, separators: tuple[str, ...]) -> list[Tokens]:
    parts: list[Tokens] = [[]]
    depth = 0
    for token in line:
        depth += (token in OPENING) - (token in OPENING.values())
        if depth == 0 and token in separators:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def _property(token: str) -> str | None:
    word = re.fullmatch(r"\\operatorname\{(?:is|are)?(.*)\}", token.lower())
    patterns = _PROPERTIES | {"non-?increasing": "falling"}
    return next((text for key, text in patterns.items() if word and re.fullmatch(key, word[1])), None)


def _has_relation(line: Tokens) -> bool:
    signs = len(_split(line, (*RELATIONS, r"\in", r"\sim"))) > 1
    return signs or bool(line and _property(line[-1]))


def _clauses_of(line: Tokens) -> Iterator[Tokens]:
    """Split a line into its clauses. In "A, B ⪰ 0" each name gets the relation."""
    if len(_split(line, _FOR_ALL)) > 1:
        yield line
        return
    names: list[Tokens] = []
    for part in filter(None, _split(line, _SEPARATORS)):
        if not _has_relation(part):
            names.append(part)
            continue
        subject = _split(part, (*RELATIONS, r"\in", r"\sim"))[0]
        rest = part[len(subject) :] or part[-1:]
        if [r"\dots"] in names and rest[0] == r"\in":  # x_1, …, x_n
            names = []
        yield from (name + rest for name in names)
        yield part
        names = []
    if names:
        raise Unreadable(f"the hypothesis “{joined(names[0])[:80]}” states no relation")


def _chain(line: Tokens) -> Node:
    tree = parse(line)
    if len(tree.parts) != 1 or tree.parts[0].kind != "chain":
        raise Unreadable("it states no relation: a statement needs =, ≤, <, ⪯ or the like")
    return tree.parts[0]


def _term(line: Tokens) -> Node:
    tree = parse(line)
    if len(tree.parts) != 1:
        raise Unreadable(f"“{joined(line)}” must be one term")
    return tree.parts[0]


def _sort(clause: Tokens, found: Clauses) -> None:
    clause, *ranges = map(_trimmed, _split(clause, _FOR_ALL))
    if meaning := clause and _property(clause[-1]):
        if meaning == "falling":
            found.falling.append(joined(clause[:-1]))
        else:
            _state(meaning, clause[:-1], found)
    elif len(parts := _split(clause, (r"\in",))) == 2:
        _declare(parts[0], parts[1], found)
    elif len(parts := _split(clause, (r"\sim",))) == 2:
        if not parts[1] or parts[1][0] not in _LAWS or parts[1][1:2] != ["("] or parts[1][-1] != ")":
            raise Unreadable(r"the laws are \mathcal{N}(μ, Σ), Bernoulli(θ) and \mathcal{D}(μ, Σ)")
        found.laws.append((_term(parts[0]), _LAWS[parts[1][0]], parse(parts[1][2:-1])))
    elif not _define(clause, found):
        indices = [index for line in ranges for index in parse(index_range(line)).parts]
        found.relations.append(Quantified(_chain(clause), tuple(indices)))


def index_range(line: Tokens) -> Tokens:
    """``i = 1, …, n`` and ``i ∈ [n]`` as ``1 ≤ i ≤ n``."""
    text = " ".join(line)
    patterns = (r"(\S+) (?:=|\\in \\\{) (.+?) ,.* \\dots , (.+?)(?: \\\})?", r"(\S+) \\in ()\[ ([^,]+) \]")
    match = next(filter(None, (re.fullmatch(pattern, text) for pattern in patterns)), None)
    return rf"{match[2] or 1} \le {match[1]} \le {match[3]}".split() if match else line


def _state(template: str, name: Tokens, found: Clauses) -> None:
    for text in template.split(";"):
        line = [part for token in tokens(text) for part in (name if token == "@" else [token])]
        found.relations.append(Quantified(_chain(line)))


def _declare(name: Tokens, space: Tokens, found: Clauses) -> None:
    if (between := index_range([*name, r"\in", *space])) != [*name, r"\in", *space]:
        found.integers.append((_term(name), None))
        found.relations.append(Quantified(_chain(between)))
        return
    if space[:1] in (["["], ["("]) and space[-1] in ")]" and len(ends := _split(space[1:-1], (",",))) == 2:
        low, high = ([r"\le" if bracket in "[]" else "<"] for bracket in (space[0], space[-1]))
        chain = (
            (ends[0] + low) * (r"\infty" not in ends[0])
            + name
            + (high + ends[1]) * (r"\infty" not in ends[1])
        )
        found.shapes += [(_term(name), [])] * (len(name) == 1)
        found.relations += [Quantified(_chain(chain))] if chain != name else []
        return
    binary = space[:5] == [r"\{", "0", ",", "1", r"\}"]
    head, *scripts = _split([r"\mathbb{R}", *space[5:]] if binary else space, ("^", "_"))
    depths = accumulate((token in OPENING) - (token in OPENING.values()) for token in space)
    marks = [token for token, depth in zip(space, depths, strict=True) if token in ("^", "_") and not depth]
    script = {mark: part[1:-1] for mark, part in zip(marks, scripts, strict=False)}
    letter = letter_of(head[0]) if len(head) == 1 and len(marks) == len(script) == len(scripts) else ""
    signs = [_SIGNS[text] for part in script.values() if (text := "".join(part)) in _SIGNS]
    rest = {mark: part for mark, part in script.items() if "".join(part) not in _SIGNS}
    if script.get("^") == [r"\dagger"] and letter in ("R", "Z", "N"):
        signs = [">"]
    sizes = [_term(part) for part in _split(rest.pop("^"), (r"\times",))] if "^" in rest else []
    if letter in ("N", "Z") and not sizes and rest in ({}, {"_": ["0"]}):
        from_zero = rest or "".join(script.get("_", [])) == r"\ge0"
        found.integers.append((_term(name), 0 if from_zero else 1 if letter == "N" or signs else None))
    elif letter == "R" and len(sizes) <= 2 and not rest:
        found.shapes.append((_term(name), sizes))
        entries = ["@", "(@)_i", "(@)_{ij}"][len(sizes)]
        for template in [f"{entries} {sign} 0" for sign in signs] + [r"@ \odot @ = @"] * binary:
            _state(template, name, found)
    elif letter == "S" and len(sizes) == 1 and not rest:
        found.shapes.append((_term(name), sizes * 2))
        _state(
            r"@ = @^\top" if not signs else r"@ \succ 0" if signs == [">"] else r"@ \succeq 0", name, found
        )
    else:
        raise Unreadable(r"the set is not one of ℝ, ℝⁿ, ℝ^{m×n}, 𝕊ⁿ, ℕ, ℤ, {0,1}ⁿ, {1,…,n} or an interval")


def _define(clause: Tokens, found: Clauses) -> bool:
    """``f(x, y) = …`` and ``r_i = …`` define a function, if their name never stands alone."""
    match = re.fullmatch(r"(\S+)(?: _ \{ (\S+) \})?(?: \( (\S+(?: , \S+)*) \))? = (.+)", " ".join(clause))
    if not match or not is_letter(letter_of(name := match[1])) or name in found.definitions:
        return False
    subscript, parameters, body = match[2], (match[3] or "").split()[::2], match[4].split()
    bound = [*filter(None, [subscript]), *parameters]
    following = {after for line in found.lines for token, after in pairwise([*line, ""]) if token == name}
    if (
        not bound
        or following - {"_" if subscript else "("}
        or not all(is_letter(letter_of(letter)) for letter in bound)
        or len(set(bound)) < len(bound)
        or (not parameters and (subscript not in ("i", "j", "l") or subscript not in body))
        or _has_relation(body)
    ):
        return False
    text = re.sub(r"\) d (\w)$", r")\\,d\1", re.sub(r"(?<=[\w}]) \(", "(", joined(clause)))
    found.definitions[name] = Definition(subscript, tuple(parameters), _term(body), text)
    return True
