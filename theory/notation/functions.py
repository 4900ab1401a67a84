"""Read functions, with the arguments that follow them."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..operators import (
    Add,
    Applied,
    Call,
    Curvature,
    Det,
    Diagonal,
    DiagonalMatrix,
    Div,
    Extremum,
    Law,
    Log,
    Min,
    Mul,
    Named,
    Pow,
    SingularValue,
    Slope,
    Spectral,
    Trace,
)
from ..terms import INTEGER, ONE, Family, Map, Operator, Real, ShapeError, Symbol, Term, Unreadable, number
from ..terms.terms import OPERATORS
from . import derivatives, folds, index_sets, optima
from .clauses import Definition
from .dependence import Averaged, Passed
from .indices import is_big
from .inference import Extent
from .phrases import CASES, GIVEN
from .syntax import (
    Node,
    Scripts,
    atom_ahead,
    letters_in,
    only_factor,
    scripts_of,
    spelled,
    subscript_of,
    without_subscript,
)
from .tokens import MEAN
from .typed import two_readings
from .usage import WHOLE, full_name, is_label, refuse_labels

if TYPE_CHECKING:
    from .reader import Reader

MAX_CALLS = 200
_OF_MATRICES = ("tr", "trace", "det", "rank", "rk", "vec", "diag", "logdet")
_MEANS = ("e", "var", "cov")


class IsSymbol(Exception):
    """An r_i is used outside the range for which it is given, so r is a vector and not a definition."""


def read_word(reader: "Reader", factor: Node, parts: list[Node]) -> Term:
    word, scripts, below = factor.parts[0].text, scripts_of(factor), subscript_of(factor)
    if is_big(factor):
        return folds.read_fold(reader, factor, parts)
    if word == r"\nabla" or (word == r"\partial" and below):
        return derivatives.read_nabla(reader, scripts, parts)
    if word == r"\int":
        return optima.read_integral(reader, scripts, parts)
    if word == CASES:
        return index_sets.read_cases(reader, parts)
    if projection := index_sets.read_subscripted(reader, factor, parts):
        return projection
    name = word.removesuffix("}").rpartition("{")[2].lstrip("\\")
    if (
        name not in reader.functions
        and name.lower() not in (*_MEANS, "logdet")
        and not _operator(name.lower())
    ):
        is_unknown = word.startswith(r"\operatorname")
        raise Unreadable(f"{word} is not in the language" if is_unknown else f"{word} cannot stand here")
    name, scripts = name if name in reader.functions else name.lower(), without_subscript(scripts)
    if below and (name in reader.functions or name not in ("log", "e")):
        raise Unreadable(f"{name} takes no subscript")

    given = _given(reader, parts) if name in _MEANS else []

    def value(*args: Term) -> Term:
        return _value(reader, name, below, list(args), given)

    bracket = atom_ahead(parts)
    is_inside = bracket.text in ("(", r"\{") and _takes_scripts(name, word, parts[0])
    if (
        bracket.text in ("(", "[", r"\{") or (bracket.kind == "braces" and len(parts[0].parts) == 1)
    ) and not is_inside:
        return read_applied(reader, parts, scripts, value)
    _refuse_inverse(scripts)
    return reader.scripted(value(_bare_argument(reader, name, word, parts)), scripts)


def _given(reader: "Reader", parts: list[Node]) -> list[Term]:
    """What stands after the bar in the bracket that follows. It is taken out of that bracket."""
    fence = atom_ahead(parts)
    items = fence.parts[0].parts if fence.kind == "fence" else ()
    for at, item in enumerate(items):
        if item.kind == "chain" and item.parts[1].text == GIVEN:
            given = [
                reader.term(each) for each in (*item.parts[2:], *items[at + 1 :]) if each.kind != "relation"
            ]
            if len(item.parts) > 3 or not all(isinstance(each, Symbol) for each in given):
                raise Unreadable(r"a conditional mean is given symbols, as in \mathbb{E}[y \mid x]")
            inside = Node("list", "", (*items[:at], item.parts[0]))
            parts[0] = Node("factor", "", (Node("fence", fence.text, (inside,)), *parts[0].parts[1:]))
            return given
    return []


def _takes_scripts(name: str, word: str, bracket: Node) -> bool:
    """Whether the power on a function's bracket is a part of the argument, as in 𝔼(x − μ)²."""
    above = dict(scripts_of(bracket)).get("^")
    if above is None or name not in ("e", "tr", "trace"):
        return name == "e" and bool(scripts_of(bracket))
    inside = bracket.parts[0].parts[0]
    is_sum = any(part.kind == "sum" for part in inside.parts)
    if name == "e" and is_sum and bracket.parts[0].text == "(":
        return True
    if name == "e" or is_sum or not (spelled(above).isdigit() or only_factor(inside)):
        raise two_readings(
            f"in {word}(…)^{{{spelled(above)}}}, the power is of the argument or of the value. Add brackets"
        )
    return False


def _operator(name: str) -> type[Operator] | None:
    functions = (op for op in OPERATORS.values() if not issubclass(op, Law))
    return next((op for op in functions if name in op.spellings or "\\" + name in op.spellings), None)


def _refuse_inverse(scripts: Scripts) -> None:
    above = dict(scripts).get("^")
    if above and (spelled(above) == "-1" or is_label(spelled(above))):
        raise two_readings(
            f"^{{{spelled(above)}}} on a function makes another function, or a power of its value. "
            "Put it after the argument"
        )


def read_applied(
    reader: "Reader", parts: list[Node], scripts: Scripts, function: Callable[..., Term]
) -> Term:
    """A function of the bracket that follows. Powers on the function or the bracket act on the value."""
    _refuse_inverse(scripts)
    bracket = parts.pop(0)
    return reader.scripted(function(*reader.arguments(bracket.parts[0])), scripts + scripts_of(bracket))


def _bare_argument(reader: "Reader", name: str, word: str, parts: list[Node]) -> Term:
    """Without brackets, a function takes the letters and numbers that follow it, and a mean the product."""
    if name in _MEANS:
        return reader.run(parts, lambda node: node.kind == "times" or node.parts[0].text in (word, MEAN))
    first, letters = atom_ahead(parts), [atom_ahead(parts)]

    def ends(node: Node) -> bool:
        letters.append(atom := atom_ahead([node]))
        return atom.kind not in ("name", "number")

    argument = reader.run(parts, ends) if first.kind in ("name", "number") else reader.factor(parts)
    is_long = name not in _OF_MATRICES and sum(a.kind == "name" and a.text != r"\pi" for a in letters) > 1
    is_divided = (
        bool(parts) and parts[0].text == "/" and _operator(name) is not Trace and first.kind != "word"
    )
    is_followed = first.kind != "word" and atom_ahead(parts).kind not in ("", "word")
    if is_long or is_divided or is_followed:
        raise two_readings(
            f"{word} may or may not reach past what follows it first. Put its argument in brackets"
        )
    return argument


def _value(reader: "Reader", name: str, below: Node | None, args: list[Term], given: list[Term]) -> Term:
    if name in reader.functions:
        return reader.make(Call, *args, parameter=reader.functions[name])
    op = _operator(name)
    if op and issubclass(op, Extremum):
        if len(args) < 2:
            raise Unreadable(rf"\{name} needs two arguments, or an index")
        return reader.make(op, *args) if len(set(args)) > 1 else args[0]
    if name == "cov" and len(args) == 2:
        return _covariance(reader, args[0], args[1], given)
    if len(args) != (op.arity if op else 1):
        raise Unreadable(f"{name} does not take {len(args)} arguments")
    x = args[0]
    if name in _OF_MATRICES:
        reader.not_scalar(x)
    if name == "rank":
        reader.not_guessed_vector(x)
    if name == "e":
        return reader.make(Averaged, x, *given, parameter=_averaged_names(below))
    if op is None:
        return reader.make(Log, reader.make(Det, x)) if name == "logdet" else _covariance(reader, x, x, given)
    if below:
        return reader.make(Div, reader.make(Log, x), reader.make(Log, reader.term(below)))
    return reader.make(Diagonal if op is DiagonalMatrix and x.shape[1] != ONE else op, *args)


def _averaged_names(below: Node | None) -> tuple[tuple[str, str], ...] | None:
    """Each symbol below an 𝔼: its name, and its letter, as b_i stands for b."""
    if below is None:
        return None
    factors = [only_factor(item) for item in below.parts]
    if not all(factor and factor.parts[0].kind == "name" and not full_name(factor)[1] for factor in factors):
        raise Unreadable(rf"below \mathbb{{E}} stand random symbols or their laws, not “{spelled(below)}”")
    return tuple((full_name(factor)[0], factor.parts[0].text) for factor in factors if factor)


def _covariance(reader: "Reader", x: Term, y: Term, given: list[Term]) -> Term:
    first, second = (
        reader.make(Add, *(each.args if each.op is Add else [each]), -reader.make(Averaged, each, *given))
        for each in (x, y)
    )
    if first is second and x.scalar:
        return reader.make(Averaged, reader.make(Pow, first, number(2)), *given)
    return reader.make(Averaged, reader.make(Mul, first, second if y.scalar else second.T), *given)


def spectral_operator(letter: str) -> type[Spectral] | None:
    return next((op for op in OPERATORS.values() if issubclass(op, Spectral) and op.letter == letter), None)


def read_spectral(reader: "Reader", op: type[Spectral], factor: Node, parts: list[Node]) -> Term:
    below = subscript_of(factor) or factor

    def value(*args: Term) -> Term:
        if len(args) != 1 or args[0].scalar:
            raise ShapeError(f"{op.letter} with a subscript is of one matrix", args)
        if op is SingularValue and args[0].shape[1] == ONE and not isinstance(args[0], Symbol):
            raise two_readings(f"{op.letter}(…) of a vector is a singular value or an activation. Define it")
        reader.not_guessed_vector(args[0])
        rows, columns = map(Extent, args[0].shape)
        last = reader.make(Min, rows, columns) if op is SingularValue and rows is not columns else rows
        end = {r"\max": number(1), r"\min": last}.get(spelled(below))
        return reader.make(op, args[0], end or reader.placed(below, last))

    return read_applied(reader, parts, without_subscript(scripts_of(factor)), value)


def abstract_function(reader: "Reader", name: str) -> Symbol | None:
    symbol = reader.names.symbols.get(name)
    return symbol if symbol and isinstance(symbol.sort, Map) and name not in reader.scope else None


def at_point(reader: "Reader", function: Symbol, order: int, args: Sequence[Term]) -> Term:
    if len(args) != 1 or order > 2:
        raise Unreadable(f"{function.name} takes one argument, and has at most two derivatives")
    return reader.make((Applied, Slope, Curvature)[order], function, args[0])


def read_abstract(reader: "Reader", factor: Node, parts: list[Node]) -> Term | None:
    """f(x), f'(t) or ẋ(t), of a function that is not spelled out."""
    name, scripts = factor.parts[0].text, scripts_of(factor)
    dotted = None if name in reader.names.declared else re.fullmatch(r"\\(d?d)ot\{(.*)\}", name)
    if not (function := abstract_function(reader, dotted[2] if dotted else name)):
        return None
    if subscript_of(factor):
        raise Unreadable(f"a family of functions {function.name}_i is not in the language")
    order = len(dotted[1] if dotted else "") + [mark for mark, _ in scripts].count("'")
    others = [script for script in scripts if script[0] != "'"]
    if any(inside and spelled(inside) == r"\star" for _, inside in others):
        raise Unreadable(f"the conjugate of {function.name} is not in the language")
    return read_applied(reader, parts, others, lambda *args: at_point(reader, function, order, args))


# Functions that a hypothesis defines


def read_defined(reader: "Reader", factor: Node, parts: list[Node]) -> Term:
    name, below = factor.parts[0].text, subscript_of(factor)
    scripts = [script for script in without_subscript(scripts_of(factor)) if script[0] != "'"]
    order = [mark for mark, _ in scripts_of(factor)].count("'")
    parameters = reader.definitions[name].parameters
    if order and len(parameters) != 1:
        raise Unreadable(f"{name}' is a derivative only of a function of one argument")
    if not parameters:
        refuse_labels(name, scripts)
        return reader.scripted(defined_value(reader, name, below, []), scripts)
    if atom_ahead(parts).text != "(":
        raise Unreadable(f"{name} lacks its arguments")
    return read_applied(
        reader,
        parts,
        scripts,
        lambda *args: defined_value(reader, name, below, list(args), (parameters[0],) * order, primed=True),
    )


def defined_value(
    reader: "Reader",
    name: str,
    below: Node | None,
    given: list[Term],
    slopes: tuple[str, ...] = (),
    *,
    primed: bool = False,
) -> Term:
    """A defined function at its arguments, after it is differentiated in the parameters `slopes`."""
    definition = reader.definitions[name]
    if bool(below) != bool(definition.subscript) or len(given) != len(definition.parameters):
        raise Unreadable(f"{name} is used with other arguments than in its definition")
    args = [(reader.index if _is_indexed(definition) else reader.term)(below), *given] if below else given
    if definition.ranges and not folds.runs_over(reader, args[0], definition.ranges[0]):
        raise IsSymbol(name)
    if name in reader.hidden:
        raise Unreadable(f"{name} is defined in terms of itself")
    reader.calls += 1
    if reader.calls > MAX_CALLS:
        raise Unreadable(f"it uses its definitions more than {MAX_CALLS} times")
    parameters = [
        _parameter(letter, arg, letter in slopes)
        for letter, arg in zip(definition.letters, args, strict=True)
    ]
    body = _body(reader, name, definition, dict(zip(parameters, args, strict=True)))
    variables = [parameters[definition.letters.index(letter)] for letter in slopes]
    value = reader.make(Passed, *args, *parameters, derivatives.derived(reader, variables, body))
    label = name + ("@" if below else "")
    label = label + "'" * len(slopes) if primed else derivatives.nablas(slopes, len(given) > 1) + label
    return reader.make(Named, value, *args, parameter=label)


def _is_indexed(definition: Definition) -> bool:
    """Whether its subscript counts, as the i of r_i does and the λ of ℓ_λ does not."""
    factors = (part for part in definition.body.walk() if part.kind == "factor")
    scripts = (
        inside for x in factors for mark, inside in scripts_of(x) if inside and (mark == "_" or is_big(x))
    )
    is_index = definition.subscript in {x for inside in scripts for x in letters_in(inside)}
    return is_index or bool(definition.ranges) or definition.subscript in {*WHOLE, "t", "T", "K", r"\ell"}


def _parameter(letter: str, argument: Term, varies: bool) -> Symbol:
    """A whole one gets a name that no size can have."""
    if isinstance(argument.sort, Family):
        return Symbol(letter, argument.sort)
    return (
        Symbol(letter + Passed.MARK, INTEGER)
        if argument.whole and not varies
        else Symbol(letter, Real(argument.shape))
    )


def _body(reader: "Reader", name: str, definition: Definition, passed: dict[Symbol, Term]) -> Term:
    saved = reader.scope, reader.hidden, reader.passed
    outer: dict[Term, list[Term]] = {parameter: reader.ranges.pop(parameter, []) for parameter in passed}
    reader.hidden |= {name, *reader.scope}
    reader.scope = dict(zip(definition.letters, passed, strict=True))
    reader.passed = {key: value for key, value in reader.passed.items() if key not in passed} | {
        parameter: reader.passed.get(argument, argument) for parameter, argument in passed.items()
    }
    body = reader.term(definition.body)
    reader.scope, reader.hidden, reader.passed = saved
    inner = {parameter: reader.ranges.pop(parameter, []) for parameter in passed}
    reader.ranges |= outer
    for parameter, argument in passed.items():
        if inner[parameter]:
            reader.ranges.setdefault(argument, []).extend(inner[parameter])
        if parameter in reader.indexing:
            reader.indexing |= argument.free
        twin = reader.names.symbols.get(parameter.name)
        if twin and twin in reader.of_laws:  # the law follows the parameter, so they have one shape
            reader.make(Add, twin, parameter)
    return body
