"""Notation that may mean something else than it is read as. A step with it is open, or is never suspect."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise

from ..theory.notation.tokens import is_name
from . import cues, trees
from .clauses import subjects
from .goals import is_chance
from .kinds import FIRM, MATRIX, SCALAR, USED, VECTOR, Beliefs, Solver, belief_in, usual
from .letters import Letters, operands
from .randomness import PARAMETERS
from .sentences import Sentence
from .spelling import Tokens
from .termwise import outermost_means
from .trees import Node

# A meaning is one of these with a letter, or with "" if it is that of a notation.
Meaning = tuple[str, str]
FOREIGN = "is no real number, column or matrix"
_SIZES = set("nN")
MAP = "is a function, and stands as a factor or a term"
STRUCTURED = "has a structure that was not read"
UPDATED = "has a plus for its update, and not for its pseudo-inverse"
SPECIAL = "has a property that was not read"
NORM, MATRIX_NORM = ("The text gives ‖·‖ a meaning of its own", ""), ("The text names a norm of matrices", "")
OTHER_NORM = ("The text speaks of other norms than the Euclidean", "")
INNER, LOG = ("The text has an inner product of its own", ""), ("The text has another base of logarithms", "")
DOT = ("The text speaks of vectors, so a dot may be an inner product", "")
EVERYWHERE = ("It is stated for all real values, and may not be defined at all of them", "")
LASTING = (NORM, MATRIX_NORM, INNER, LOG)  # beyond their section

_BARE_NORM = re.compile(
    r"\\(?:\||[lr]?Vert)\s*(?:\\cdot|\\bullet|\.|\w)\s*(?:\\right)?\\(?:\||r?Vert)\s*(?:$|:?=)"
)
_OWN_INNER = re.compile(r"\\langle([^_]*?)\\rangle\s*:?=.*?(?:\\int|\\top|\^\{?T)\}?\s*([A-Z]|\\[A-Z]\w*)")
_ATTRIBUTE = re.compile(r"\b(?:with|of) (?:[\w-]+ ){0,2}$")  # as the μ of “X with mean μ is Gaussian”
_NEXT_CLAUSE = re.compile(r"[,:]| and ⟦| (?:that|which|where|such|so|of|over|learned) ")
_FOREIGN_SPACE = re.compile(
    r"\\in\s*(?:\\mathbb\s*\{?[CFHK]|\\mathbb\s*\{?R\}?\s*\^\s*\{\s*1\s*\\times|(?:\\\w+\s*\{)?(?:GL|S[LOU])\b)"
)
_PREDICATE = re.compile(
    r"((?:⟦\d+⟧(?:,? and |, )?)+) (?=((?:is|be|are|denotes?|follows?|ha(?:s|ve)) [^.;]*))"
)
_LAW = r"^(?!follow)(?:(?! from | with ).)*\b(?:distribution|densit|covariance|variance)"  # it is not random
_IN_TIME = re.compile(r"\{ (?:d|\\partial) t \}")
_DIFFERENTIALS = ("d", r"\operatorname{d}", r"\delta", r"\partial", "E")
_USUAL_COUNTS = set("bdijkmnprstBDHKLMNT")
_MIXED_NUMBER = re.compile(r"(?<![\^_\dc] )\d \\frac (?:\{ )?\d (?:\} \{ )?\d")


def _letters(latex: str) -> set[str]:
    return {trees.stem(each).text for each in subjects(latex) if trees.is_letter(trees.stem(each))}


def _predicates(sentence: Sentence) -> Iterator[tuple[list[Node], str]]:
    """The symbols of “let x be …”, with the words up to the next such clause."""
    formulas = dict(sentence.formulas)
    for found in _PREDICATE.finditer(sentence.text):
        own = (part.latex for at, part in formulas.items() if found.start() <= at < found.end(1))
        symbols = [x for latex in own for x in subjects(latex) if trees.is_letter(trees.stem(x))]
        if not _ATTRIBUTE.search(sentence.text[: found.start()]):
            yield symbols, _PREDICATE.split(found[2])[0]


def given_by(sentence: Sentence) -> set[Meaning]:
    found = _of_notation(sentence)
    for symbols, words in _predicates(sentence):
        letters = {trees.stem(x).text for x in symbols}
        if re.search(cues.FOREIGN, words, re.IGNORECASE):
            found |= {(FOREIGN, x) for x in letters}
        elif re.search(cues.MAP, words, re.IGNORECASE) and not re.search(cues.LINEAR, words, re.IGNORECASE):
            found |= {(MAP, x) for x in letters}
    for at, part in sentence.formulas:
        letters = _letters(part.latex)
        is_raised = any(x.kind in ("power", "above") for x in subjects(part.latex))
        is_indexed = is_raised and re.match(r"⟦\d+⟧ (?:\w+ )?the ⟦\d+⟧-?th", sentence.text[at:])
        if _FOREIGN_SPACE.search(part.latex):
            found |= {(FOREIGN, x) for x in letters}
        if is_indexed:
            found |= {(FOREIGN, x) for x in letters if usual(x).kind != VECTOR}
        if sentence.says("posterior|Kalman") and re.match(r"\s*\\?\w+\s*\^\s*\{?\+", part.latex):
            found |= {(UPDATED, x) for x in _letters(part.latex.partition("^")[0])}
        if re.search("Bern|Rade", part.latex):
            found |= {(SPECIAL, x) for x in letters}
        if r"\perp" in part.latex:
            found |= {(SPECIAL, x) for side in part.latex.split(r"\perp") for x in _letters(side)}
        if sentence.says(cues.PROPERTY):
            spared = _SIZES if sentence.says(cues.RANDOM) else PARAMETERS | set("ij")
            own = letters if sentence.says("indicator|mask|treatment") else letters - spared
            found |= {(SPECIAL, x) for x in own}
        if sentence.says(cues.STRUCTURE):
            found |= {(STRUCTURED, x) for x in letters - PARAMETERS - set("ij")}
        if sentence.says("undirected"):  # the entries of its matrix too
            found |= {(SPECIAL, x.lower()) for x in letters}
    return found


def random_letters(sentence: Sentence) -> set[str]:
    """Those that the words call so, and a minimizer of an empirical risk."""
    found: set[str] = set()
    is_aside = sentence.says(r"\b(?:discuss|refer)\w*\b.*\bcase\b")  # of what is treated elsewhere
    for symbols, words in () if is_aside else _predicates(sentence):
        own_words = _NEXT_CLAUSE.split(words)[0]
        if re.search(r"\bempirical\b", words.partition(",")[0].partition(":")[0]):
            hatted = [x for x in symbols if "hat" in trees.stem(x).text]  # the others are their limits
            found |= {trees.stem(x).text for x in hatted or symbols}
        elif re.search(cues.RANDOM, own_words, re.IGNORECASE) and not re.search(_LAW, own_words):
            found |= {trees.family(x) for x in symbols}
    for at, part in sentence.formulas:
        if re.match(r"⟦\d+⟧ (?:uniformly|at random|randomly)\b", sentence.text[at:]):
            found |= _letters(part.latex) & PARAMETERS
    return found


def non_means(sentence: Sentence) -> set[str]:
    """An E that is a symbol of its own, or a functional."""
    if sentence.says(r"\b(?:expect|mean\b|averag)"):
        return set()
    starts = (each.latex.replace(" ", "") for _, each in sentence.formulas)
    ends = r"(?:$|:?=|\\in|[,.]|\[)" if sentence.says("energy|functional") else r"(?:$|:?=|\\in|[,.])"
    return {found[1] for each in starts if (found := re.match(r"(E|\\mathbf\{E\})" + ends, each))}


def _of_notation(sentence: Sentence) -> set[Meaning]:
    found: set[Meaning] = set()
    formulas = [part.latex for _, part in sentence.formulas]
    names_norm = sentence.says(r"\bnorm\b") and any(map(_BARE_NORM.search, formulas))
    if names_norm and sentence.says("Frobenius|nuclear|trace|Schatten|Schmidt"):
        found.add(MATRIX_NORM)
    elif names_norm and not _is_euclidean(sentence, formulas):
        found.add(OTHER_NORM if sentence.says(r"\b(?:an?|any|some|dual) (?:\w+ )?norm\b") else NORM)
    elif sentence.says(cues.ANY_NORM):
        found.add(OTHER_NORM)
    if any(map(_defines_inner_product, formulas)) or sentence.says(r"(?:weighted|arbitrary) inner product"):
        found |= {INNER, NORM}
    if sentence.says(r"\bbase[- ](?:2|two|10|ten|⟦)|\bin bits\b|binary logarithm"):
        found.add(LOG)
    if sentence.says(r"\bvectors\b(?! ⟦)") and sentence.is_open:
        found.add(DOT)
    if sentence.says(r"\bfor (?:all|any|every) reals?\b") and sentence.is_open:
        found.add(EVERYWHERE)
    return found


def _defines_inner_product(latex: str) -> bool:
    """As ⟨x, y⟩ = xᵀAy does, and ⟨x, Ay⟩ = xᵀAy does not."""
    found = _OWN_INNER.search(latex)
    return found is not None and found[2] not in found[1]


def _is_euclidean(sentence: Sentence, formulas: list[str]) -> bool:
    is_named = sentence.says(r"(?<!non-)Euclidean|spectral|\b2-norm")
    return is_named or any(re.fullmatch(r"\s*(?:(?:\\ell|[lL])\s*[_^]\s*)?\{?2\}?\s*", x) for x in formulas)


def misread(formula: Node, meanings: Collection[Meaning], beliefs: Beliefs) -> str:
    """Why the text may mean something else by a formula, or ""."""
    if not meanings:
        return ""
    own = [(FOREIGN, x) for x in sorted(trees.letters(formula))]
    own += [(MAP, x.text) for x in operands(formula)]
    for part in trees.walk(formula):
        own += _notations(part, beliefs)
    what, letter = next((each for each in own if each in meanings), ("", ""))
    return f"By the text, ${letter}$ {what}." if letter else what and f"{what}."


def _notations(part: Node, beliefs: Beliefs) -> list[Meaning]:
    if part.kind == "norm" and not part.text:
        has_matrix = any(belief_in(x, beliefs).kind == MATRIX for x in trees.atoms(part))
        return [NORM, OTHER_NORM, MATRIX_NORM] if has_matrix else [NORM, OTHER_NORM]
    if part.kind == "product" and part.text:
        are_scalars = all(x.kind == "name" and belief_in(x, beliefs).kind == SCALAR for x in part.parts)
        return [DOT] if are_scalars else []
    if part.kind == "pinv":
        return [(UPDATED, trees.stem(part.parts[0]).text)]
    if part.kind == "inner":
        return [INNER]
    is_root = part.kind == "power" and part.parts[1].kind == "frac"
    if is_root or (part.kind == "frac" and trees.letters(part.parts[1])):
        return [EVERYWHERE]
    return [LOG, EVERYWHERE] if part.text == r"\log" else []


def ambiguous(formula: Node, written: Tokens, definitions: Sequence[Node], known: Letters) -> str:
    """Why a step has another reading whatever the words say, or ""."""
    parts, beliefs, random = list(trees.walk(formula)), known.beliefs, known.random
    folds = [part for part in parts if part.kind in ("binder", "mean")]
    if _has_differentials(written):
        return "A letter in it may be an operator, as in a differential."
    if any(_is_primed(a) and a.parts[0] == b for part in parts for a, b in _neighbours(part)):
        return "A prime in it may be a transpose."
    if any(fold.text == r"\int" and _hides_variable(fold) for fold in folds):
        return "An integrand does not show what depends on the variable."
    if any(_hides_density(fold) for fold in folds):
        return "A letter in it may be a function of the variable of its sum."
    if any(sum(map(_is_endless, trees.walk(side))) > 1 for side in formula.parts):
        return "It rearranges sums that may not converge."
    if _inverts_a_design(parts, beliefs):
        return "It inverts a matrix that may not be square."
    if formula.text in ("<", ">", r"\ne") and any(map(_may_be_empty_or_endless, folds)):
        return "It is strict, and a range in it may be empty or endless."
    if any(_limit_letters(fold) & random for fold in folds):
        return "A range in it may be random."
    if any(_compares_arrays(part.parts[1], beliefs) for part in parts if is_chance(part)):
        return "An event in it compares vectors or matrices."
    if _has_small_matrix(formula, written, beliefs):
        return "A small letter in it is a matrix, and stands where a vector is expected."
    if _IN_TIME.search(" ".join(written)) and any(_moves_unseen(each, formula) for each in definitions):
        return "A symbol in it depends on the time, and does not show that."
    if _leaves_a_mean(formula):
        return "A set or a time over which it sums may be random."
    if folds and any(_depends_unseen(each, fold) for each in definitions for fold in folds):
        return "A symbol in it depends on the variable of a sum or a mean, and does not show that."
    return ""


def _limit_letters(fold: Node) -> frozenset[str]:
    if fold.kind != "binder":
        return frozenset()
    variables, lower, upper, _ = map(trees.letters, fold.parts)
    return upper | (lower - variables if fold.text == r"\sum" else frozenset())


def _compares_arrays(event: Node, beliefs: Beliefs) -> bool:
    """By their declarations."""
    options = (Solver(beliefs).options(side) for side in event.parts if event.kind == "relation")
    return any(SCALAR not in each or each[SCALAR][0] - min(each.values())[0] >= FIRM for each in options)


def _has_small_matrix(formula: Node, written: Tokens, beliefs: Beliefs) -> bool:
    """Derivatives in time, ⊙ and dual norms are read by the case of their letters."""
    own = {x: belief_in(x, beliefs) for x in trees.symbols(formula) if not trees.has_capital(trees.stem(x))}
    small = {trees.stem(x) for x, belief in own.items() if belief.kind == MATRIX and belief.weight >= USED}
    variables = {
        x for part in trees.walk(formula) if part[:2] == ("binder", r"\max") for x in part.parts[0].parts
    }
    return bool(small & variables or (small and (r"\odot" in written or _IN_TIME.search(" ".join(written)))))


def _moves_unseen(definition: Node, formula: Node) -> bool:
    symbol, value = definition.parts
    return "t" in trees.letters(value) - trees.letters(symbol) and symbol in trees.symbols(formula)


def _has_differentials(written: Tokens) -> bool:
    """As in d(xy) = x dy + y dx."""
    pairs = [pair for pair in pairwise(written) if pair[0] in _DIFFERENTIALS]
    applied = {sign for sign, after in pairs if after in ("(", "[")}
    is_calculus = r"\int" in written or any(
        pair == ("{", sign) for pair in pairwise(written) for sign in applied
    )
    return not is_calculus and any(sign in applied and is_name(after) for sign, after in pairs)


def _neighbours(part: Node) -> Iterable[tuple[Node, Node]]:
    return pairwise(part.parts) if part.kind == "product" else ()


def _is_primed(node: Node) -> bool:
    return node.kind == "above" and node.parts[1].text == "'"


def _hides_variable(integral: Node) -> bool:
    inside = trees.letters(integral.parts[-1])
    return bool(inside) and not inside & trees.letters(integral.parts[0])


def _leaves_a_mean(formula: Node) -> bool:
    """Whether a range that is not that of a usual count stands both inside and outside a mean."""
    every = Counter(x.parts[:3] for x in trees.walk(formula) if x.kind == "binder" and x.text == r"\sum")
    means = (mean for side in formula.parts for mean in outermost_means(side))
    inside = Counter(x.parts[:3] for mean in means for x in trees.walk(mean) if x.kind == "binder")
    for variables, lower, upper in (each for each in inside if every[each] > inside[each]):
        if (trees.letters(lower) | trees.letters(upper)) - trees.letters(variables) - _USUAL_COUNTS:
            return True
    return False


def _hides_density(fold: Node) -> bool:
    """As Σ_x p f(x) does."""
    is_over_points = fold.text in (r"\sum", r"\int") and not trees.letters(fold.parts[0]).isdisjoint("xyz")
    return is_over_points and any(x.kind == "name" and x.text in "fgpq" for x in trees.atoms(fold))


def _is_endless(node: Node) -> bool:
    return node[:2] == ("binder", r"\sum") and r"\infty" in trees.latex(node.parts[2])


def _inverts_a_design(parts: list[Node], beliefs: Beliefs) -> bool:
    """X⁻¹ beside (XᵀX)⁻¹, which nobody writes of a square X without saying so."""
    inverted = {x.parts[0] for x in parts if x.kind == "power" and x.parts[1] == trees.negated(trees.UNIT)}
    for x in filter(trees.is_symbol, inverted):
        pair, sizes = (Node("transpose", "", (x,)), x), belief_in(x, beliefs).sizes
        if inverted & {trees.product(pair), trees.product(pair[::-1])} and not (
            sizes and len(set(sizes)) == 1
        ):
            return True
    return False


def _may_be_empty_or_endless(fold: Node) -> bool:
    if fold.kind != "binder" or fold.text not in trees.FOLDS:
        return False
    lower = fold.parts[1]
    return lower.kind != "relation" or lower.parts[1] not in (trees.ZERO, trees.UNIT)


def _depends_unseen(definition: Node, fold: Node) -> bool:
    """As r does on i, after r = y_i − b."""
    symbol, value = definition.parts
    unseen = (trees.letters(value) - trees.letters(symbol)) & trees.letters(fold.parts[0])
    return bool(unseen) and symbol in trees.symbols(fold.parts[-1])


def _runs_backward(fold: Node) -> bool:
    """As Σ_i a_{n−i} does."""
    index = trees.letters(fold.parts[0])
    labels = (trees.linear(x.parts[1]) for x in trees.symbols(fold) if x.kind == "below")
    return any(form[letter] < 0 for form in labels if form for letter in index)


def has_property(formula: Node, meanings: Collection[Meaning]) -> bool:
    return any((kind, x) in meanings for x in trees.letters(formula) for kind in (SPECIAL, STRUCTURED))


def is_excused(formula: Node, written: Tokens) -> bool:
    """Whether a counterexample may only show that something was not read."""
    parts = list(trees.walk(formula))
    return (
        any(trees.is_odd_norm(part) or part[:2] == ("norm", "*") for part in parts)
        or any(_is_primed(a) for part in parts for a, _ in _neighbours(part))
        or any(part.kind == "product" and any(x.text == trees.DOT for x in part.parts) for part in parts)
        or any(part.kind == "power" and part.parts[1] == trees.UNIT for part in parts)  # x¹ has an index
        or trees.has_unrelated_ranges(formula)
        or any(_runs_backward(part) for part in parts if part.kind == "binder")
        or _MIXED_NUMBER.search(" ".join(written)) is not None
    )
