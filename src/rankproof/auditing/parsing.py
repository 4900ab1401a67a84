"""From tokens to a tree. What is not understood, or has two readings, becomes one opaque part."""

import contextlib
import re
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..theory.notation.tokens import MAX_NESTING, is_name
from ..theory.terms import Unreadable
from . import operators, rates
from .operators import BINDERS, FUNCTIONS, TIMES, is_named, raw
from .spelling import (
    CHANCE,
    CLOSING,
    MEAN,
    OPENING,
    SIGNS,
    Tokens,
    closing,
    joined,
    outside,
    split,
    tokens,
    with_means,
)
from .trees import (
    DIMENSIONS,
    DOT,
    NOTHING,
    TWO,
    UNIT,
    ZERO,
    Node,
    as_index,
    family,
    has_capital,
    is_letter,
    letters,
    name,
    product,
    replaced,
    stem,
    symbols,
    total,
    walk,
)

_NORMS = {r"\|": r"\|", r"\lVert": r"\|", r"\rVert": r"\|", "|": "|", r"\lvert": "|", r"\rvert": "|"}
_LABELS = ("*", "+", "-", "'", r"\perp", r"\circ", r"\sharp", r"\natural")
_CHANCES = (CHANCE, "P", r"\mathbf{P}", r"\operatorname{Pr}", r"\operatorname{Prob}")
_TOO_DEEP = "it is nested too deeply"
_HALF = Node("frac", "", (UNIT, TWO))


class Habits(NamedTuple):
    """What the manuscript shows of its letters, by family."""

    factors: tuple[str, ...] = ()  # before a bracket they multiply it. Any other is a function
    iterates: tuple[str, ...] = ()  # vectors, whose superscripts are no powers
    weights: tuple[str, ...] = ()  # definite matrices, as the A of ‖x‖_A
    non_means: tuple[str, ...] = ()  # an E that is a symbol of its own
    moving: tuple[str, ...] = ()  # those that have a dot nearby, and so depend on the time


def side(text: str, habits: Habits) -> Node:
    """Raises `Unreadable` unless at least its outermost operation is understood."""
    return expression(tokens(text), habits)


@lru_cache(maxsize=1 << 15)
def expression(found: Tokens, habits: Habits) -> Node:
    if max(accumulate((token in OPENING) - (token in CLOSING) for token in found), default=0) > MAX_NESTING:
        raise Unreadable(_TOO_DEEP)
    if outside(found, (r"\dots",)) and not outside(found, (",",)):
        return raw(found)
    parser = Parser(with_means(found, habits.non_means), habits)
    node = parser.sum()
    if _is_deep(node):
        raise Unreadable(_TOO_DEEP)
    if parser.next:
        raise Unreadable(f"“{parser.next}” is not understood where it stands")
    return node


def _is_deep(node: Node) -> bool:
    level, depth = [node], 0
    while level and depth < 2 * MAX_NESTING:
        level, depth = [part for each in level for part in each.parts], depth + 1
    return bool(level)


@lru_cache(maxsize=1 << 15)
def tolerant(found: Tokens, habits: Habits) -> Node:
    """What stands between brackets: a term, a list, or else something opaque."""
    items = split(found, (",", ";"))
    if len(items) > 1:
        return Node("list", "", tuple(tolerant(item, habits) for item in items))
    try:
        return expression(found, habits)
    except Unreadable:
        return raw(found)


def _braced(found: Tokens) -> Tokens:
    return ("{", *found, "}") if found[1:] else found


def _is_number(token: str) -> bool:
    return token.isascii() and token[:1].isdigit()


def _is_coefficient(factor: Node) -> bool:
    """Whether it is no matrix and no row, so that cx ⊙ y has one reading."""
    is_array = has_capital(factor) or any(
        part.kind in ("transpose", "gradient", "raw") for part in walk(factor)
    )
    return factor.kind in ("inner", "norm", "abs") or not is_array


@lru_cache(maxsize=1 << 14)
def _variables(term: Node) -> frozenset[str]:
    """Its free letters. The w of an iterate at which a function is taken, as in f(w_t), is none."""
    points = (x for call in walk(term) if call.kind == "call" for x in call.parts[1:] if x.kind == "below")
    fixed = {x: x.parts[1] for x in points if x.parts[0].kind == "name" and letters(x.parts[1]) & set("tT")}
    return letters(replaced(term, fixed) if fixed else term)


class Parser:
    def __init__(self, found: Tokens, habits: Habits) -> None:
        self.found, self.habits, self.at = found, habits, 0
        self.depth = 0  # of factors within factors, without brackets between
        self.bars: list[str] = []  # those that are open
        self.reaching: Node | None = None  # the last binder whose body no bracket ends

    @property
    def next(self) -> str:
        return self.found[self.at] if self.at < len(self.found) else ""

    def take(self) -> str:
        if not (token := self.next):
            raise Unreadable("it ends where a term is due")
        self.at += 1
        return token

    def bracketed(self) -> Tokens:
        start, end = self.at, closing(self.found, self.at)
        self.at = end + 1
        return self.found[start + 1 : end]

    def argument(self) -> Tokens:
        return self.bracketed() if self.next == "{" else (self.take(),)

    def inner(self, found: Tokens) -> Node:
        node = tolerant(found, self.habits)
        return raw(("(", *found, ")")) if node.kind == "list" else node

    def listed(self, found: Tokens) -> Node:
        return tolerant(found, self.habits)

    def limits(self, below: Tokens, above: Tokens) -> tuple[tuple[Node, ...], Node, Node]:
        return limits(below, above)

    def since(self, start: int) -> Node:
        return raw(self.found[start : self.at])

    # Sums and products

    def sum(self) -> Node:
        terms: list[Node] = []
        reaching: list[Node | None] = []
        while not terms or self.next in ("+", "-"):
            is_negative = False
            while self.next in ("+", "-"):
                is_negative ^= self.take() == "-"
            self.reaching = None
            term = self.product()
            terms.append(Node("neg", "", (term,)) if is_negative else term)
            reaching.append(self.reaching)
        for at, binder in reversed(list(enumerate(reaching))):
            own = letters(binder.parts[0]) if binder else frozenset()
            last = max((k for k in range(at + 1, len(terms)) if own & _variables(terms[k])), default=at)
            if binder and last > at:  # the body reaches as far as its index does
                body = total([binder.parts[3], *terms[at + 1 : last + 1]])
                terms[at : last + 1] = [_with_body(terms[at], binder, body)]
        self.reaching = None
        return total(terms)

    @property
    def ended(self) -> bool:
        token = self.next
        if token in _NORMS and self.bars[-1:] == [_NORMS[token]]:
            return token[:2] != r"\l" or self.found[self.at + 1 : self.at + 2] in ((), ("^",), ("_",))
        return token in ("", "+", "-", ",", r"\quad", *SIGNS, *CLOSING)

    def product(self, stop: tuple[str, ...] = ()) -> Node:
        start, factors = self.at, [self.factor()]
        is_clear = True
        while not self.ended and self.next not in stop:
            if self.next == "/":
                self.take()
                divisor = self.factor()
                factors = [Node("frac", "", (product(factors), divisor))]
                is_number = divisor.kind == "number" and not is_named(self.next)
                is_clear &= self.ended or is_number or self.next in (*TIMES, "/")
            elif self.next in (r"\odot", r"\circ", r"\otimes"):
                is_clear &= self.take() == r"\odot" and all(map(_is_coefficient, factors[:-1]))
                factors[-1] = Node("hadamard", "", (factors[-1], self.factor()))
                is_clear &= self.ended or self.next == r"\odot"
            else:
                is_clear &= self.next != "*" or factors[-1].kind == "number"  # or else a convolution
                self.at += self.next in TIMES
                factors.append(self.signed_factor())
        if not is_clear:
            return self.since(start)
        has_dot = len(factors) > 1 and bool(outside(self.found[start : self.at], (r"\cdot",)))
        return Node("product", DOT, tuple(factors)) if has_dot else product(factors)

    def signed(self) -> Node:
        if self.next != "-":
            return self.product()
        self.take()
        return Node("neg", "", (self.product(),))

    def signed_factor(self) -> Node:
        """As the second of a · −b."""
        if self.next != "-":
            return self.factor()
        self.take()
        return Node("neg", "", (self.factor(),))

    def factor(self) -> Node:
        self.depth += 1
        if self.depth > MAX_NESTING // 3:
            raise Unreadable(_TOO_DEEP)
        node = self.operand()
        self.depth -= 1
        return node

    def operand(self) -> Node:
        token = self.next
        if token in BINDERS:
            return operators.binder(self)
        if token == MEAN:
            return operators.mean(self)
        if token == r"\operatorname{Var}":
            return operators.variance(self)
        if token in FUNCTIONS:
            return operators.function(self)
        if token in (r"\nabla", r"\partial"):
            return operators.gradient(self)
        if token in (r"\int", r"\iint", r"\oint"):
            return operators.integral(self)
        if is_named(token):
            return self.symbol()
        return self.scripted(self.primary())

    def primary(self) -> Node:
        start, token = self.at, self.next
        if _is_number(token):
            while _is_number(self.next):
                self.take()
            digits, size = "".join(self.found[start : self.at]), self.found[self.at : self.at + 2]
            is_ones = digits == "1" and size[:1] == ("_",) and size[-1] in DIMENSIONS
            return name(r"\mathbf{1}") if is_ones else Node("number", digits)
        if token in ("(", "[", "{"):
            return self.inner(self.bracketed())
        if token in OPENING:
            pair = self.listed(self.bracketed())
            self.at += token == r"\begin"  # the environment's name
            if token == r"\{" and pair.kind == "add":  # nobody writes a set of one sum
                return pair
            is_inner = token == r"\langle" and pair.kind == "list" and len(pair.parts) == 2
            return Node("inner", "", pair.parts) if is_inner else self.since(start)
        if token in _NORMS:
            return self.barred()
        self.take()
        if token == r"\frac":
            return self.fraction(start)
        if token == r"\sqrt":
            order = self.inner(self.bracketed()) if self.next == "[" else None
            exponent = Node("frac", "", (UNIT, order)) if order else _HALF
            return Node("power", "", (self.inner(self.argument()), exponent))
        if token in (r"\binom", r"\bar", r"\hat", r"\tilde"):
            for _ in range(2 if token == r"\binom" else 1):
                self.argument()
            return self.since(start)
        raise Unreadable(f"“{token}” is not understood where it stands")

    def fraction(self, start: int) -> Node:
        above, below = self.argument(), self.argument()
        if (
            above[:1] == below[:1]
            and above[:1] in (("d",), (r"\partial",))
            and below[1:2] not in ((), ("+",))
        ):
            is_operator = above[1:2] in ((), ("^",)) and len(above) <= 3 and not self.ended
            first = self.at
            body = self.product() if is_operator else self.inner(above[1:])  # it acts on what follows
            is_fenced = not is_operator or (
                self.found[first] in OPENING and closing(self.found, first) == self.at - 1
            )
            is_partial = above[0] != "d" and any(len(x.parts) > 2 for x in symbols(body))
            is_in_time = below[1:] == ("t",) and above[1:2] != ("^",) and not is_partial
            time = rates.Time(self.habits.moving)
            is_clear = is_in_time and (is_fenced or not time.is_shared(body))
            found = (
                time.rate(body) if is_clear else self.slope(body, below[1:]) if above[1:2] != ("^",) else None
            )
            return found or self.since(start)
        return Node("frac", "", (self.inner(above), self.inner(below)))

    def slope(self, function: Node, below: Tokens) -> Node | None:
        """∂L/∂W is ∇_W L, for a loss and a matrix."""
        variable, head = (
            tolerant(below, self.habits),
            function.parts[0] if function.kind == "call" else function,
        )
        if (
            not rates.is_loss(head)
            or variable.kind not in ("name", "below")
            or not has_capital(stem(variable))
        ):
            return None
        gradient = Node("gradient", joined((r"\nabla", "_", *_braced(below))), (head,))
        return (
            function._replace(parts=(gradient, *function.parts[1:])) if function.kind == "call" else gradient
        )

    def barred(self) -> Node:
        bar = _NORMS[self.take()]
        self.bars.append(bar)
        inside = self.sum()
        if _NORMS.get(self.take()) != self.bars.pop():
            raise Unreadable("its bars do not pair up")
        return Node("norm" if bar == r"\|" else "abs", "", (inside,))

    # Scripts

    def scripts(self) -> tuple[Tokens, list[Tokens]]:
        """The subscript, and all that is raised."""
        below: Tokens = ()
        above: list[Tokens] = []
        while self.next in ("_", "^", "'"):
            mark = self.take()
            if mark == "_" and below:
                raise Unreadable("it has a double subscript")
            if mark == "_":
                below = self.argument()
            else:
                above += _apart(self.argument()) if mark == "^" else [("'",)]
        return below, above

    def scripted(self, base: Node) -> Node:
        start = self.at
        below, above = self.scripts()
        if below and base.kind in ("norm", "inner") and (form := self.weighted(base, below)):
            is_squared = base.kind == "norm" and above[:1] == [("2",)]
            base = form if is_squared or base.kind == "inner" else Node("power", "", (form, _HALF))
            above = above[is_squared:]
        elif below and base.kind == "norm" and not base.text:
            base = base._replace(text="op" if below == ("o", "p") else joined(below))
        elif below:
            base = Node("below", "", (base, _label(below)))
        for each in above:
            base = self.raised(base, each)
        if self.next == "!":
            self.take()
            return Node("call", "", (name(r"\operatorname{factorial}"), base))
        return base if self.at == start else self.scripted(base)

    def weighted(self, base: Node, below: Tokens) -> Node | None:
        """xᵀAy, for ⟨x, y⟩_A and for ‖x‖_A with y = x."""
        weight = tolerant(below, self.habits)
        is_definite = weight.kind in ("name", "below", "power") and stem(weight).text in self.habits.weights
        if base.text or not is_definite or not all(map(rates.is_column, base.parts)):
            return None
        return product([Node("transpose", "", base.parts[:1]), weight, base.parts[-1]])

    def raised(self, base: Node, above: Tokens) -> Node:
        letter = stem(base)
        is_capital = is_letter(letter) and has_capital(letter)
        is_plain = base.kind in ("name", "below", "above") and is_letter(letter)
        if above == (r"\top",) or (above == ("T",) and not self.is_base_of_power(base)):
            return Node("transpose", "", (base,))
        if above == (r"\dagger",) or (above == ("+",) and (base.kind == "product" or is_capital)):
            return Node("pinv", "", (base,))
        if above == (r"\odot", "2"):
            return Node("hadamard", "", (base, base))
        is_label = not above or (len(above) == 1 and (above[0] in _LABELS or above[0][:3] == r"\op"))
        is_label |= is_plain and above == (r"\pi",) and letter.text != "e"  # a policy
        if is_label or (is_plain and above[0] in ("(", "[") and closing(above, 0) == len(above) - 1):
            index = _label(above[1:-1]) if len(above) > 2 else raw(above)
            return Node("above", "", (base, index))
        exponent = self.inner(above)
        if base == name("e"):
            return Node("function", r"\exp", (exponent,))
        is_count = bool(letters(exponent)) or exponent in (ZERO, UNIT)
        is_layer = is_capital and letters(exponent) in ({"l"}, {r"\ell"})
        if is_plain and is_count and (is_layer or letter.text in self.habits.iterates):
            return Node("above", "", (base, as_index(exponent)))
        return Node("power", "", (base, exponent))

    def is_base_of_power(self, base: Node) -> bool:
        """As in (1 − q)^T, where T counts steps."""
        terms = (part.parts[0] if part.kind == "neg" else part for part in base.parts)
        return base.kind == "number" or (base.kind == "add" and UNIT in terms)

    # Symbols and functions

    def symbol(self) -> Node:
        token = self.take()
        if token == r"\Delta" and is_name(self.next) and self.next.lower() == self.next:
            token = f"{token} {self.take()}"
        head = self.scripted(name(token))
        is_word = not is_name(token)
        brackets = ("(", "[", r"\{") if is_word else ("(", "[")
        if self.found[self.at : self.at + 2] == ("{", "("):  # f{(x)}
            return self.scripted(Node("call", "", (head, self.inner(self.bracketed()))))
        is_applicable = stem(head).kind == "name" and (is_word or family(head) not in self.habits.factors)
        if self.next in brackets and is_applicable and not self.holds_a_label(token):
            return self.call(head)
        if token.startswith(r"\operatorname") and not self.ended and self.next not in (*TIMES, "/"):
            return Node("call", "", (head, self.product()))
        return head

    def holds_a_label(self, letter: str) -> bool:
        """Whether the next bracket only keeps two superscripts apart, as that of x^i (x^i)^⊤ does."""
        end = closing(self.found, self.at)
        inside = self.found[self.at + 1 : end]
        is_raised_twice = self.found[end + 1 : end + 2] == ("^",) and bool(outside(inside, ("^",)))
        return is_raised_twice and inside[0] == letter and not outside(inside, (",", "("))

    def call(self, head: Node) -> Node:
        found = self.bracketed()
        if head.text in (*_CHANCES, r"\mathbf{1}") and (event := self.event(found)):
            return self.scripted(Node("call", "", (name(CHANCE) if head.text in _CHANCES else head, event)))
        inside, marks = self.listed(found), "".join(found[at] for at in outside(found, (",", ";")))
        arguments = inside.parts if inside.kind == "list" else (inside,)
        grouping = marks if len(set(marks)) > 1 else ""  # I(X; Y, Z) is not I(X, Y; Z)
        return self.scripted(Node("call", grouping, (head, *map(as_index, arguments))))

    def event(self, found: Tokens) -> Node | None:
        """One relation, without a condition and without words such as “for all”."""
        signs = [found[at] for at in outside(found, SIGNS)]
        has_words = any(
            a.startswith(r"\operatorname") and b not in ("(", "_") for a, b in pairwise((*found, ""))
        )
        if len(signs) != 1 or ":" in signs[0] or has_words:
            return None
        with contextlib.suppress(Unreadable):
            left, right = (expression(each, self.habits) for each in split(found, SIGNS))
            return Node("relation", signs[0], (left, right))
        return None


def _label(found: Tokens) -> Node:
    if re.fullmatch(r"[A-Za-z]{3,}", word := "".join(found)) and not set(word) <= set("ijklmn"):
        return name(rf"\operatorname{{{word}}}")
    return as_index(tolerant(found, Habits()))


def limits(below: Tokens, above: Tokens) -> tuple[tuple[Node, ...], Node, Node]:
    """The variables, and what stands below and above. Every range of whole numbers gets one form."""
    text = " ".join(below)
    ranged = (
        re.fullmatch(r"(?P<i>\S+) \\in \[ (?P<last>[^],]+) \]", text)
        or re.fullmatch(r"(?P<i>\S+) = (?P<first>\S+) , \\dots , (?P<last>[^,]+)", text)
        or re.fullmatch(r"(?P<first>\d) \\le (?P<i>\S+) \\le (?P<last>[^,]+)", text)
        or (above and re.fullmatch(r"(?P<i>\S+) = (?P<first>[^,]+)", text))
    )
    if ranged and is_name(ranged["i"]):
        parts = {key: tuple(value.split()) for key, value in ranged.groupdict().items()}
        index, first = name(ranged["i"]), _label(parts.get("first", ("1",)))
        return (index,), Node("relation", "=", (index, first)), _label(parts.get("last", above))
    pieces = split(below, (*SIGNS, r"\in", r"\notin", r"\to", r"\subseteq", r"\subset", r"\sim", ":"))
    first_piece = next((piece for piece in pieces if any(map(is_name, piece))), ())
    own = [next(filter(is_name, item), "") for item in split(first_piece, (",",))]
    if all(is_name(token) or token in ("(", ",", ")") for token in first_piece):  # ij and (i, j)
        own = list(filter(is_name, first_piece))
    return tuple(name(each) for each in own if each), raw(below), raw(above) if above else NOTHING


def _apart(above: Tokens) -> list[Tokens]:
    """Two superscripts in one, as in x^{*⊤} and A^{−⊤}."""
    if above in (("-", r"\top"), ("-", "T")):
        return [("-", "1"), (r"\top",)]
    if len(above) > 1 and above[-1] == r"\top":
        return [above[:-1], (r"\top",)]
    return [("'",)] * len(above) if above and set(above) == {"'"} else [above]


def _with_body(term: Node, binder: Node, body: Node) -> Node:
    """A term that ends in a binder, with another body for that."""
    if term is binder:
        return binder._replace(parts=(*binder.parts[:3], body))
    if term.kind not in ("neg", "product"):
        raise Unreadable("an index stands outside its sum")
    return term._replace(parts=(*term.parts[:-1], _with_body(term.parts[-1], binder, body)))
