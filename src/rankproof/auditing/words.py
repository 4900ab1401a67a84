"""What words such as “convex” say of the symbols beside them."""

import contextlib
import itertools
import re
from collections.abc import Iterator

from ..manuscripts.blocks import Inline
from ..theory.terms import Unreadable
from . import trees
from .clauses import Said, read, subjects, symmetric
from .kinds import IDENTITY, MATRIX, SCALAR, USUAL, VECTOR, Belief, usual
from .letters import Letters, space_of
from .operators import raw
from .sentences import Sentence
from .spelling import tokens
from .trees import UNIT, ZERO, Node, is_letter, is_symbol, latex, name, product, relation, stem

_FORMULA = r"⟦(\d+)⟧"
_QUALITY = (
    r"(?:⟦\d+⟧[- ])?(?:strongly[- ]convex|(?:Lipschitz[- ])?smooth|Lipschitz(?:[- ]continuous)?)"
    r"|(?:strictly )?convex|(?:twice[- ])?(?:continuously )?differentiable|continuous|closed|proper"
    r"|(?:skew-|anti-?)?symmetric|positive[- ](?:semi-?)?definite|PSD|orthogonal|orthonormal|invertible"
    r"|non-?singular|(?:strictly )?positive|non-?negative|unit|diagonal|idempotent|projection|projector"
    r"|(?:(?<=\ba )|(?<=\ban ))⟦\d+⟧(?= (?:[\w-]+,? ){0,4}matri)"
    r"|(?:sample |empirical )?covariance|Gram|design|data|weight|real|square"
    r"|fixed|arbitrary|given|constant|random|both|also|some|any|two|an?|the"
)
_STEP_SIZE = r"step[- ]?sizes?|learning rate"
_EXTENT = (
    r"radius|diameter|standard deviation|tolerance|(?:Lipschitz|smoothness) (?:constant|parameter)"
    r"|regulari[sz]ation (?:parameter|strength|coefficient|constant)"
)
_NUMBER = "number|constant|scalar|real|integer|variable|function"
_OF_TWO = re.compile(r" (?:between|of (?!⟦\d+⟧(?! (?:and|with)\b)))")  # which makes a cross-covariance
_COUNT = r"(?:sample|batch) size"
_NOUN = (
    r"functions?|matri(?:x|ces)|vectors?|scalars?|numbers?|reals|constants?|integers?"
    rf"|{_STEP_SIZE}|{_EXTENT}|{_COUNT}|variables?|objective|loss"
)
_WORDS = rf"(?:(?:{_QUALITY})(?![\w-])(?:,? and |, | |))"
_SUBJECTS = r"⟦\d+⟧(?:(?:,? and |, )⟦\d+⟧(?!-))*"
_DESCRIBED = (
    re.compile(
        rf"(?P<who>{_SUBJECTS})(?:,? that|,? which)? (?:is|be|are) (?P<what>{_WORDS}*(?:(?:{_NOUN})\b)?)",
        re.IGNORECASE,
    ),
    re.compile(
        rf"\b(?:with|for) (?P<who>{_SUBJECTS}) (?P<what>{_WORDS}+)(?=[.,;:)]|$|(?<=[,d] ))", re.IGNORECASE
    ),
    re.compile(
        rf"(?<![\w-])(?P<what>{_WORDS}*(?:{_NOUN})|{_WORDS}+),? ?(?P<who>{_SUBJECTS})(?!-)", re.IGNORECASE
    ),
)
_LEAST = r"(?:an?|the|any) (?:unique |global )*(?:minimi[sz]er|optimi[sz]er|minimum point)"
_UNCONSTRAINED = r"(?=$|[.;)]|,? (?:and|then|so|we)\b|,$|, ⟦)"
# Any other word before a quality may change it, as “weakly” and “almost” do.
_PLAIN_START = re.compile(
    r"(?:^|[,;:(] ?|\b(?:for|of|with|to|on|in|by|and|that|is|are|be|all|every|each|consider|fix|take) )⟦⟧"
    r"|⟦⟧(?:an?|the|any|some|two|given) ",
    re.IGNORECASE,
)
_CONFINES = re.compile(
    r",? ?(?:with respect|w\.?r\.?t|relative|in|on|over|near|around|along|under|locally)\b"
)
_DOMAIN = re.compile(r" (?:the|its|a) (?:\w+ ){0,2}domain\b")
_DEPENDS = re.compile(
    rf"{_FORMULA},? (?:which |that )?(?:\w+ )?(?:depends?|depending|var(?:y|ies)) (?:on|with) {_FORMULA}"
)
_EXPLAINED = re.compile(rf"\bwhere {_FORMULA} (?:is the|denotes the|solves) ((?:(?! and )[^.;,])*)")
_VARIABLES = {"w", "x", r"\theta", r"\beta"}  # of which such a symbol is a function, if its words name them
_MINIMIZER = (
    re.compile(rf"{_FORMULA} (?:is|be|denotes?) {_LEAST} of {_FORMULA}{_UNCONSTRAINED}"),
    re.compile(rf"{_FORMULA} minimi[sz]es? {_FORMULA}{_UNCONSTRAINED}"),
)
_LET_FUNCTION = rf"(?i)^\s*(?:let|suppose|assume)(?: that)? (?P<f>⟦\d+⟧) (?:is|be) {_WORDS}+(?:functions? ?)?"
_ITS_MINIMIZER = tuple(
    re.compile(_LET_FUNCTION + r"(?:with ⟦\d+⟧)?,? ?" + ending + _UNCONSTRAINED)
    for ending in (
        r"(?:and )?let (?P<x>⟦\d+⟧) (?:be|denote) its (?:unique |global )*minimi[sz]er",
        r"(?:with|has) (?:an? |the )?(?:unique |global )*minimi[sz]er (?P<x>⟦\d+⟧)",
    )
)
_RELATED = re.compile(
    rf"(?P<who>{_SUBJECTS}) (?P<how>commute\b|(?:are|be) (?:diagonal|(?:mutually )?orthogonal(?! matri)))"
)
_COMPARES = r"\b(?:compar|substitute|instead|alternative|similar|analog|Cholesky)"
_FACTORED = r"singular value decomposition|\bSVD\b|eigen(?:value |-)?decomposition|spectral decomposition"


def described(sentence: Sentence, letters: Letters) -> Iterator[tuple[int, Inline, Said]]:
    """What the words say of symbols, each with the offset and the formula of its subject."""

    def inline(position: str) -> Inline | None:
        part = sentence.parts[int(position)]
        return part if isinstance(part, Inline) else None

    def symbols(position: str) -> list[Node]:
        return subjects(part.latex) if (part := inline(position)) else []

    for found in (each for pattern in _DESCRIBED for each in pattern.finditer(sentence.text)):
        is_part = re.search(r"\b(?:of|in|on|to|from|with|between) $", sentence.text[: found.start()])
        is_of_another = found.start("what") == found.start() and found["what"].endswith("and ")
        if not found["what"] or is_of_another or (is_part and found.start("who") == found.start()):
            continue
        for position in re.findall(_FORMULA, found["who"]):
            said = Said(subjects=symbols(position))
            is_of_two = _OF_TWO.match(sentence.text, found.end())
            phrase = re.sub("covariance|Gram", "", found["what"]) if is_of_two else found["what"]
            for subject in symbols(position):
                for word in re.findall(rf"(?:{_QUALITY}|{_NOUN})(?![\w-])", phrase, re.IGNORECASE):
                    constants = [each for at in re.findall(_FORMULA, word) for each in symbols(at)]
                    if re.fullmatch(_FORMULA, word):
                        said.shapes += _sized(subject, inline(word[1:-1]))
                    else:
                        _describe(subject, word.lower(), constants, phrase, letters, said)
            if part := inline(position):
                if sentence.says(r"\bdomain\b"):
                    said.confined += said.subjects
                said.relations = _unqualified(said.relations, found, sentence)
                if _is_oblong(part, said, letters):
                    said.relations = [each for each in said.relations if IDENTITY not in each.parts]
                yield found.start("who"), part, said
    for found in (each for pattern in _MINIMIZER for each in pattern.finditer(sentence.text)):
        points, functions = symbols(found[1]), symbols(found[2])
        if (part := inline(found[1])) and len(points) == len(functions) == 1:
            yield found.start(), part, Said([Node("minimizes", "", (functions[0], points[0]))])
    for found in (each for pattern in _ITS_MINIMIZER for each in pattern.finditer(sentence.text)):
        pair = *symbols(found["f"][1:-1]), *symbols(found["x"][1:-1])
        if (part := inline(found["x"][1:-1])) and len(pair) == 2 and r"\in" not in tokens(part.latex):
            yield found.start("x"), part, Said([Node("minimizes", "", pair)])
    for found in _DEPENDS.finditer(sentence.text):
        if part := inline(found[1]):
            links = itertools.product(symbols(found[1]), filter(is_letter, symbols(found[2])))
            yield found.start(), part, Said([_depending(*pair) for pair in links if is_letter(pair[0])])
    for found in _EXPLAINED.finditer(sentence.text):
        named = {
            x for at in re.findall(_FORMULA, found[2]) for each in symbols(at) for x in trees.letters(each)
        }
        if (part := inline(found[1])) and not read(part.latex, letters).relations:
            own = [x for x in symbols(found[1]) if x.kind != "call" and stem(x).text not in named]
            yield (
                found.start(),
                part,
                Said([_depending(x, name(y)) for x in own for y in sorted(named & _VARIABLES)]),
            )
    for found in _RELATED.finditer(sentence.text):
        positions = re.findall(_FORMULA, found["who"])
        pairs = itertools.combinations([x for position in positions for x in symbols(position)], 2)
        if part := inline(positions[0]):
            yield (
                found.start(),
                part,
                Said([fact for pair in pairs for fact in _between(*pair, found["how"])]),
            )
    if sentence.says(_FACTORED) and not sentence.says(_COMPARES):
        for at, part in sentence.formulas:
            is_square = sentence.says(r"\b(?:compact|thin|reduced)\b")
            relations = read(part.latex, letters).relations
            yield at, part, Said([fact for each in relations for fact in _factors(each, is_square)])


def _unqualified(facts: list[Node], found: re.Match[str], sentence: Sentence) -> list[Node]:
    """Those that the words before and after a description leave as they are."""
    text, start = sentence.text, found.start()
    if found.start("what") == start and not _PLAIN_START.search(f"{text[:start]}⟦⟧{text[start:]}"):
        return []
    if not (confined := _CONFINES.match(text, found.end())):
        return facts
    if _DOMAIN.match(text, confined.end()):  # the function is taken nowhere else
        return facts
    place = dict(sentence.formulas).get(confined.end() + 1)
    if place and re.fullmatch(r"\s*\\mathbb\s*\{R\}(?:\^\{?\w\}?)?[\s.,]*", place.latex):
        return facts
    return [each for each in facts if each.kind != "class" and each.parts[0].kind != "norm"]


def _sized(x: Node, size: Inline | None) -> list[tuple[Node, str, tuple[str, ...]]]:
    """The shape that “an m × n matrix” gives."""
    with contextlib.suppress(Unreadable):
        space = space_of((r"\mathbb{R}", "^", "{", *tokens(size.latex if size else ""), "}"))
        return [(x, *space)] if space and space[0] == MATRIX else []
    return []


def _is_oblong(formula: Inline, said: Said, letters: Letters) -> bool:
    """Either its rows or its columns may be meant to be orthonormal."""
    sizes = [each for _, _, each in (*said.shapes, *read(formula.latex, letters).shapes) if each]
    sizes += [letters.beliefs[x.text].sizes for x in subjects(formula.latex) if x.text in letters.beliefs]
    return any(len(set(each)) > 1 for each in sizes[:1])


def unread_subjects(sentence: Sentence) -> Iterator[str]:
    """The vectors that “let x be …” describes in other words than those that are read."""
    formulas = dict(sentence.formulas)
    for found in re.finditer(
        rf"(?i)\blet ({_FORMULA}) be (?!{_WORDS}*(?:{_NOUN}|points?)?(?:[.,;]| and|$))", sentence.text
    ):
        own = subjects(formulas[found.start(1)].latex) if found.start(1) in formulas else []
        yield from (x.text for x in own if x.kind == "name" and usual(x.text).kind == VECTOR)


def relates_symbols(sentence: Sentence) -> bool:
    return _RELATED.search(sentence.text) is not None


def _depending(x: Node, variable: Node) -> Node:
    return relation(x, "=", raw((latex(x), "(", variable.text, ")")))


def _between(a: Node, b: Node, how: str) -> list[Node]:
    if "orthogonal" not in how:
        return [relation(product([a, b]), "=", product([b, a]))]
    are_vectors = all(usual(stem(x).text).kind != MATRIX for x in (a, b))
    return [relation(Node("inner", "", (a, b)), "=", ZERO)] if are_vectors else []


def _describe(x: Node, word: str, constants: list[Node], phrase: str, letters: Letters, said: Said) -> None:
    function = x.parts[0] if x.kind == "call" and len(x.parts) == 2 and x.parts[1].kind == "name" else x
    if re.search("convex|smooth|lipschitz", word):
        if function.kind == "gradient" and "lipschitz" in word and constants:
            said.relations.append(Node("class", "smooth", (function.parts[0], constants[0])))
        elif function.kind in ("name", "below") and not re.search(r"\bsets?\b", phrase):
            said.relations += _classes(function, word, constants)
    elif re.fullmatch("matri(x|ces)", word):
        said.shapes.append((x, MATRIX, ()))
    elif re.fullmatch("vectors?", word):
        said.shapes.append((x, VECTOR, ()))
    elif re.fullmatch("scalars?|numbers?|reals|integers?", word):
        said.shapes.append((x, SCALAR, ()))
    elif re.fullmatch(_STEP_SIZE, word):
        (said.standing if is_symbol(x) else said.relations).append(relation(x, ">", ZERO))
    elif re.fullmatch(_EXTENT, word, re.IGNORECASE):
        said.relations += [relation(x, r"\ge", ZERO)] if is_symbol(x) else []
    elif re.fullmatch(_COUNT, word):
        said.relations += [relation(x, r"\ge", UNIT)] if is_letter(x) else []
    elif re.fullmatch("functions?", word):
        letters.declare_function(function)
    elif word.startswith("random"):
        letters.random.add(x.text)
    else:
        said.relations += (facts := _qualities(x, word, phrase))
        if facts and re.search("symmetric|definite", word) and usual(stem(x).text).kind == MATRIX:
            said.shapes.append((x, MATRIX, ()))


def _classes(function: Node, word: str, constants: list[Node]) -> list[Node]:
    kind = next(each for each in ("strongly", "smooth", "lipschitz", "convex") if each in word)
    facts = [Node("class", "convex", (function,))] if "convex" in word else []
    if constants and kind != "convex":
        words = {"strongly": "strongly convex", "smooth": "smooth", "lipschitz": "Lipschitz"}[kind]
        facts.append(Node("class", words, (function, constants[0])))
        if is_symbol(constants[0]):
            facts.append(relation(constants[0], ">" if kind == "smooth" else r"\ge", ZERO))
    return facts


def _qualities(x: Node, word: str, phrase: str) -> list[Node]:
    if re.fullmatch("(skew-|anti-?)symmetric", word):
        return [relation(_transposed(x), "=", Node("neg", "", (x,)))]
    if word in ("symmetric", "diagonal"):
        return [symmetric(x)] if "matri" in phrase or usual(stem(x).text).kind == MATRIX else []
    if word in ("idempotent", "projection", "projector"):
        facts = [relation(product([x, x]), "=", x), *([symmetric(x)] if "orthogonal" in phrase else [])]
        return facts if is_letter(x) and usual(x.text).kind == MATRIX else []
    if re.search("covariance|gram", word):
        is_matrix = re.search(rf"{word} matri", phrase, re.IGNORECASE) and x.kind == "name"
        return [relation(x, r"\succeq", ZERO)] if is_matrix else []
    if "definite" in word or word == "psd":
        return [relation(x, r"\succeq" if "semi" in word or word == "psd" else r"\succ", ZERO)]
    if word == "orthogonal" and is_letter(x) and usual(x.text).kind == MATRIX and "project" not in phrase:
        return [_orthonormal(x), relation(product([x, _transposed(x)]), "=", IDENTITY)]
    if word == "unit" and "vector" in phrase:
        return [relation(Node("norm", "", (x,)), "=", UNIT)]
    if re.fullmatch("(strictly )?positive|non-?negative", word) and "matri" not in phrase:
        is_array = usual(stem(x).text) == Belief(MATRIX, USUAL) and not re.search(_NUMBER, phrase)
        return [] if is_array else [relation(x, ">" if "positive" in word else r"\ge", ZERO)]
    return []


def _factors(formula: Node, is_square: bool) -> list[Node]:
    """U and V have orthonormal columns in X = UΣVᵀ, whichever form of the decomposition is meant."""
    factors = formula.parts[1].parts
    if formula.text != "=" or formula.parts[1].kind != "product" or len(factors) != 3:
        return []
    left, middle, right = factors
    if right.kind != "transpose" or not is_symbol(left) or stem(left).text == "L":  # LDLᵀ is Cholesky's
        return []
    facts = list(dict.fromkeys([_orthonormal(left), _orthonormal(right.parts[0])]))
    return [*facts, symmetric(middle)] if is_square or right.parts[0] == left else facts


def _transposed(x: Node) -> Node:
    return Node("transpose", "", (x,))


def _orthonormal(x: Node) -> Node:
    return relation(product([_transposed(x), x]), "=", IDENTITY)
