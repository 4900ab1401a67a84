"""What a reader could take in another way than the language does. It is refused, or said in a note."""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ..operators import (
    Abs,
    Add,
    Area,
    AtPoint,
    Bernoulli,
    Binomial,
    Curvature,
    Derivative,
    Div,
    Entry,
    Equal,
    Exp,
    Eye,
    Factorial,
    Fold,
    Loewner,
    Mean,
    Member,
    Mul,
    Norm,
    Normal,
    Ones,
    Order,
    Pi,
    Pow,
    Rank,
    Relation,
    Restricted,
    SingularValue,
    positive,
)
from ..operators.laws import ByMoments
from ..operators.quantifiers import is_sure
from ..terms import ONE, Map, Number, Size, Subset, Symbol, Term, number, walk
from .inference import Unknowns
from .tokens import letter_of
from .typed import two_readings
from .typeset import latex
from .usage import convention

if TYPE_CHECKING:
    from .readings import Reading

_NOT_NEGATIVE = (Number, Pi, Abs, Norm, SingularValue, Exp, Rank, Factorial, Binomial)


def refuse_guesses(reading: "Reading", hypotheses: Sequence[Term], conclusions: Sequence[Term]) -> None:
    """Of symbols that are not declared, and whose names promise more than the hypotheses say of them."""
    claimed = {symbol for link in conclusions for symbol in link.free}
    given = {symbol for each in (*hypotheses, *reading.laws.values()) for symbol in each.free}
    undeclared = [symbol for symbol in reading.symbols if symbol.name not in reading.names.declared]
    for symbol in undeclared:
        if symbol in claimed - given:
            _refuse_unexplained(symbol, reading, hypotheses)
        elif symbol in given - claimed:
            _refuse_idle(symbol, reading, hypotheses)
    _refuse_sequences([s for s in reading.symbols if s in claimed | given], claimed, given, reading)
    _refuse_powers(reading, claimed)
    _refuse_unsaid_randomness([each for each in undeclared if each in claimed - given], reading)
    _refuse_side_conditions(reading, given)
    _refuse_real_counts(reading, hypotheses)
    _refuse_joint_moments(hypotheses)
    _refuse_single_steps(reading, hypotheses, conclusions)
    _refuse_single_points(hypotheses, conclusions)


def _refuse_unexplained(symbol: Symbol, reading: "Reading", hypotheses: Sequence[Term]) -> None:
    name, letter, usage = symbol.name, letter_of(symbol.name), reading.names.usage
    defined = {each.args[0] for each in hypotheses if isinstance(each, Equal)}
    plain = next((s for s in reading.symbols if s.name in (letter, rf"\mathbf{{{letter}}}")), None)
    has_matrix = any(ONE not in s.shape for s in reading.symbols)
    if name == "i" and symbol not in reading.reader.indexing and "i" not in usage.lowered | usage.whole:
        raise two_readings(
            r"i is a whole number, or is √−1, which is not in the language. Declare i \in \mathbb{N}"
        )
    if name.startswith(r"\bar") and plain and (plain.name in usage.indexed or not plain.numeric):
        raise two_readings(
            f"{name} is the mean of the {plain.name}_i, or a second symbol. Define it, or declare it"
        )
    if plain and isinstance(plain.sort, Map):
        raise two_readings(
            f"{name} may or may not be a value of the function {letter}. Write it out, or declare {name}"
        )
    is_variable = plain and any(
        isinstance(part, Derivative) for chain in reading.conclusions for part in walk(*chain)
    )
    if (name.startswith((r"\dot", r"\ddot")) or name.endswith("'")) and (plain in defined or is_variable):
        raise two_readings(
            rf"{name} is a derivative or a second symbol. Write \frac{{d}}{{dt}}, or declare {name}"
        )
    if re.fullmatch(r".+_\{[ijk]\}", name) and plain and ONE not in plain.shape:
        raise two_readings(
            f"{name} is a row, a column or a second matrix. Write {letter}_{{i,:}}, or declare {name}"
        )
    is_numbered = name in usage.indexed or name.endswith((r"_{\max}", r"_{\min}"))
    if letter in (r"\lambda", r"\sigma") and is_numbered and has_matrix:
        raise two_readings(f"{name} may or may not be of a matrix. Write {letter}_i(A), or declare {name}")


def _refuse_idle(symbol: Symbol, reading: "Reading", hypotheses: Sequence[Term]) -> None:
    """What only the hypotheses have may stand for one value, or for all."""
    is_size = any(symbol.name in size.names for each in reading.symbols for size in each.shape)
    is_alone = sum(symbol in each.free for each in hypotheses) == 1 and not is_size
    if symbol.name in ("i", "j") or (symbol.whole and symbol in reading.reader.indexing and is_alone):
        raise two_readings(
            rf"{symbol.name} may be one index or every one. Write x_i \ge 0 \forall i = 1, \dots, n"
        )
    for name, definition in reading.found.definitions.items():
        bounds = [each for each in hypotheses if symbol in each.free and not isinstance(each, Equal)]
        if (
            symbol.name in definition.parameters
            and bounds
            and not any(symbol in law.free for law in reading.laws.values())
        ):
            raise two_readings(
                f"what is said of {symbol.name} limits the definition of {name}, which the language "
                "cannot say, or has no bearing on the formula. Say it of the arguments"
            )


def _refuse_sequences(
    symbols: list[Symbol], claimed: set[Symbol], given: set[Symbol], reading: "Reading"
) -> None:
    """x_k and x_{k+1} are two symbols, so what is said of them says nothing of x_0, nor changes with k."""
    labelled: dict[str, dict[Symbol, str]] = {}
    for symbol in symbols:
        if match := re.fullmatch(r"(.+?)(?:_\{|\^\{\()([0-9ijklnNtTK+-]+)\)?\}", symbol.name):
            labelled.setdefault(match[1], {})[symbol] = match[2]
    whole = {symbol.name for symbol in symbols if symbol.whole and symbol in given}
    for base, labels in labelled.items():
        steps = [
            label for symbol, label in labels.items() if symbol in given and re.search("[a-zA-Z][+-]", label)
        ]
        unsaid = [s for s in labels if s not in given and s.name not in reading.names.declared]
        moving = [label for label in labels.values() if whole & set(label)] if len(labels) > 1 else []
        is_declared = all(symbol.name in reading.names.declared for symbol in labels)
        is_each = any(label in ("i", "j", "l") and symbol not in claimed for symbol, label in labels.items())
        if (is_each and unsaid) or (steps and unsaid) or (moving and not is_declared and not steps):
            raise two_readings(
                f"{', '.join(symbol.name for symbol in labels)} are separate symbols, or members of "
                f"a sequence {base}. Declare each, or give the range of the index"
            )


def _refuse_unsaid_randomness(symbols: list[Symbol], reading: "Reading") -> None:
    """The η_i of a random i, and the ε_{t−1} beside a random ε_t, would be constants. A σ_z is one."""
    random = {x.name for x in reading.laws}
    normal = (x.name for x, law in reading.laws.items() if isinstance(law, Normal))
    labels = {name for name in normal if convention(name) == "vector" or name.endswith("epsilon")}
    members = {(found[1], found[2]) for name in random if (found := re.fullmatch(r"(.+)_\{([kt]).*\}", name))}
    for name in (each.name for each in symbols if each not in reading.laws):
        found = re.fullmatch(r"(.+)_\{(\\?[a-zA-Z]+)[^{}]*\}", name)
        is_label = found and found[2] in labels and found[1] not in set("uvxyz")
        if found and not is_label and (found[2] in random or (found[1], found[2]) in members):
            raise two_readings(f"{name} may be a constant, or random. Declare it, or give its law")


def _refuse_powers(reading: "Reading", claimed: set[Symbol]) -> None:
    """(I − ηH)^T, where T is a number and nothing shows that ^T is the author's transpose."""
    count = next((x for x in reading.symbols if x.name == "T" and x.scalar and x.numeric), None)
    if not count or not (raised := reading.reader.raised_to_t):
        return
    shapes = {x: tuple(map(reading.names.unknowns.known, x.shape)) for x in raised}
    squares = [x for x, (rows, columns) in shapes.items() if rows == columns != ONE]
    transposes = {x.T for x in raised}
    is_step = any(part.op is Eye or part in transposes for x in squares if x.args for part in walk(*x.args))
    is_idle = count not in claimed and not any("T" in size.names for x in claimed for size in x.shape)
    is_doubtful = is_idle or (count.whole and len(squares) == len(shapes))
    is_size = any("T" in size.names for shape in shapes.values() for size in shape)
    is_size &= "T" not in reading.names.usage.whole | reading.names.usage.lowered
    is_power = is_step and count.whole and not is_size
    if is_power or (is_doubtful and not _shows_transposes(reading, shapes, count, is_size)):
        raise two_readings(r"^T on a matrix is a transpose or a power. Write ^\top, or (A)^{(T)}")


def _shows_transposes(
    reading: "Reading", shapes: dict[Term, tuple[Size, ...]], count: Symbol, is_size: bool
) -> bool:
    """As ^T does on a vector and in A^T A. Where T is no exponent, so it does on a member or on T × T."""
    names = reading.names
    parts = list(walk(*(each for chain in (*reading.conclusions, *reading.hypotheses) for each in chain)))
    pairs = (x.args for x in parts if isinstance(x, Mul))
    grams = {latex(x) for a, b in pairs for x, y in ((a, b), (b, a)) if y is x.T}
    is_declared = all(each.name in names.declared for x in shapes for each in x.free)
    has_no_power = any(ONE in shape or (is_declared and shape[0] != shape[1]) for shape in shapes.values())
    if has_no_power or grams.issuperset(map(latex, shapes)):
        return True
    is_exponent = any(x.op is Pow and count in x.args[1].free for x in parts)
    return not is_exponent and (is_size or any(x.op is Member for x in shapes))


def _refuse_side_conditions(reading: "Reading", given: set[Symbol]) -> None:
    """In `a + 1/a ≥ 2, a > 0`, the second relation is hardly claimed for all a."""
    for chain in reading.conclusions if len(reading.conclusions) > 1 else ():
        sides = {side for link in chain for side in link.args if side.free}
        (bare, *others) = sides or [number(0)]
        if isinstance(bare, Symbol) and not others and bare not in given and not bare.whole:
            raise two_readings(
                f"“{latex(chain[0])}” is claimed too, or is a condition. Give it as a hypothesis"
            )


def _refuse_real_counts(reading: "Reading", hypotheses: Sequence[Term]) -> None:
    """Nobody says d > 0 or d = ‖x‖ of a whole number, or takes one for the mean of a law."""
    names = reading.names
    sizes = {name for each in names.declared for size in names.symbols[each].shape for name in size.names}
    suspects = {
        mean
        for law in reading.laws.values()
        if isinstance(law, ByMoments | Bernoulli)
        for mean in law.args[:1]
    }
    for each in hypotheses:
        if isinstance(each, Equal) and not all(side.whole for side in each.args):
            suspects.add(each.args[0])
        if isinstance(each, Order) and (least := each.args[0].constant()) is not None and least < 1:
            suspects.add(each.args[1])
    for symbol in reading.symbols:
        is_assumed = symbol.name not in names.declared | names.usage.whole | sizes
        is_assumed &= symbol.name.partition("_")[0] in set("dklm")
        if is_assumed and symbol.whole and symbol in suspects - reading.reader.indexing:
            raise two_readings(f"{symbol.name} may be a whole or a real number. Declare it")


def _refuse_single_steps(reading: "Reading", hypotheses: Sequence[Term], conclusions: Sequence[Term]) -> None:
    """x_{t+1} = x_t / 2 without a range says nothing of x_0."""
    claimed = [part for part in walk(*conclusions) if isinstance(part, Member)]
    for each in hypotheses:
        for member in (part for part in walk(each) if isinstance(part, Member)):
            for index in member.args[1].free & each.free:
                is_elsewhere = any(m.args[0] is member.args[0] and index not in m.free for m in claimed)
                if is_elsewhere and index.name in set("ijklt") - reading.names.declared:
                    raise two_readings(
                        rf"{index.name} may be one index or every one. Declare it, or write \forall"
                    )


def _refuse_single_points(hypotheses: Sequence[Term], conclusions: Sequence[Term]) -> None:
    """f(x) = ‖x‖² and ‖∇f(u)‖ ≤ G, of a function that is not spelled out, may be meant for all points."""
    claimed = {part for part in walk(*conclusions) if isinstance(part, AtPoint)}
    for each in (each for each in hypotheses if isinstance(each, Relation)):
        for own in (part for part in walk(each) if isinstance(part, AtPoint) and part.args[1] in each.free):
            function, point = own.args
            others = {part for part in claimed if part.args[0] is function} - set(walk(each))
            is_law = each.op is Equal and each.args[0] is own and point in each.args[1].free
            if own.is_curve:
                others = {part for part in others if part.args[1] is not point or isinstance(part, Curvature)}
            is_idle = not any(
                point in other.free for other in (*hypotheses, *conclusions) if other is not each
            )
            if others and (is_law or (is_idle and each.op is not Equal)):
                raise two_readings(
                    rf"“{latex(each)}” holds at one point or at all. "
                    rf"Write \forall {latex(point)} \in \mathbb{{R}}^n, or give it another form"
                )


def _refuse_joint_moments(hypotheses: Sequence[Term]) -> None:
    for mean in (part for part in walk(*hypotheses) if isinstance(part, Mean)):
        if isinstance(inner := mean.body, Mean) and isinstance(inner.body, Mul) and not inner.law.is_abstract:
            raise two_readings(
                f"{mean.variable.name} and {inner.variable.name} are independent, as each has its own law, "
                "or are related by a hypothesis. Give the law of one vector that holds both"
            )


def refuse_chosen_indices(links: Sequence[Term], indices: set[Symbol]) -> None:
    """x_i ≥ x_j, with an i that the formula has, may single out that entry."""
    places: dict[Term, set[Term]] = {}
    for part in walk(*links):
        if isinstance(part, Entry) and part.args[0].shape[1] == ONE:
            places.setdefault(part.args[0], set()).add(part.args[1])
    for others in places.values():
        if len(others) > 1 and (chosen := indices & others):
            raise two_readings(
                rf"{min(map(repr, chosen))} may be one index or every one. Declare it, or write \forall"
            )


def refuse_loose_constants(terms: Sequence[Term], unknowns: Unknowns) -> None:
    """Two identities whose sizes nothing fixes may or may not have one size."""

    def open_in(*ops: type[Term]) -> set[str]:
        sizes = {size for part in walk(*terms) if part.op in ops for size in part.shape}
        return {name for size in sizes for name in unknowns.open_in(size)}

    if len(open_in(Eye, Ones) - open_in(Symbol)) > 1:
        raise two_readings("its identities or vectors of ones may or may not have one size. Write I_n")


def notes(reading: "Reading", hypotheses: Sequence[Term], conclusions: Sequence[Term]) -> Iterator[str]:
    for part in walk(*(each for chain in (*reading.hypotheses, *reading.conclusions) for each in chain)):
        if isinstance(part, Restricted):
            yield f"${latex(part)}$ keeps its shape, and has zeros off the set."
    for part in walk(*hypotheses, *conclusions):
        if isinstance(part, Area) or (isinstance(part, Mean) and part.law.is_abstract):
            noun = "integral" if isinstance(part, Area) else "mean"
            yield f"Each {noun} that is written is taken to converge absolutely."
        if is_sure(part):
            yield "A relation between random symbols holds almost surely."
        if isinstance(part, Pow) and not part.args[1].whole:
            yield from _power(part.args[0], part.args[1], hypotheses)


def may_have_negative_base(power: Term, hypotheses: Sequence[Term]) -> bool:
    """Whether its author may mean a negative base too, as for a cube root or the exponent 2^k."""
    if not isinstance(power, Pow) or power.args[1].whole or is_not_negative(power.args[0], hypotheses):
        return False
    base, exponent = power.args
    if (value := exponent.constant()) is not None and value.denominator % 2 == 0:
        return False
    has_quotient = any(isinstance(part, Div) and part.args[1].free for part in walk(exponent))
    may_be_whole = all(symbol.whole for symbol in exponent.free) and not has_quotient
    is_fixed = any(isinstance(each, Equal) and exponent in each.args for each in hypotheses)
    return (may_be_whole or is_fixed) and not all(symbol.whole for symbol in base.free)


def _power(base: Term, exponent: Term, hypotheses: Sequence[Term]) -> Iterator[str]:
    """A power whose exponent is not whole by its form is defined only for a base that is not negative."""
    value, sign = exponent.constant(), positive(base)
    if is_not_negative(base, hypotheses) or (value is not None and value.denominator % 2 == 0):
        return
    bounds = [part for part in walk(*hypotheses) if isinstance(part, Order | Loewner)]
    if any(part.args == sign.args for part in bounds):
        return
    real = {symbol for symbol in base.free if not symbol.whole}
    if may_have_negative_base(base**exponent, hypotheses) and not any(part.free & real for part in bounds):
        raise two_readings(
            f"{latex(base**exponent)} may or may not be meant for a negative base. "
            rf"Give {latex(sign)}, or name a whole exponent, as in l \in \mathbb{{N}} and l = 2^k"
        )
    yield f"The power ${latex(base**exponent)}$ is taken where ${latex(sign)}$."


def is_not_negative(term: Term, hypotheses: Sequence[Term] = ()) -> bool:
    """By its form, and by the hypotheses that put a number below a symbol."""
    bounds = (
        each.args[0].constant() for each in hypotheses if isinstance(each, Order) and each.args[1] is term
    )
    if any(bound is not None and bound >= 0 for bound in bounds):
        return True
    if isinstance(term, Entry) and isinstance(term.args[0].sort, Subset):
        return True
    if isinstance(term, Add | Mul | Div) and term.scalar and term.args[0].scalar:
        return all(is_not_negative(arg, hypotheses) for arg in term.args)
    if isinstance(term, Fold) and term.scalar:
        return is_not_negative(term.body, hypotheses)
    if isinstance(term, Pow):
        power = term.args[1].constant()
        is_square = term.scalar and power is not None and power % 2 == 0
        return is_square or not term.args[1].whole or is_not_negative(term.args[0], hypotheses)
    is_gram = isinstance(term, Mul) and any(a is b.T for a, b in (term.args, term.args[::-1]))
    return is_gram or isinstance(term, Eye) or (isinstance(term, _NOT_NEGATIVE) and term.scalar)
