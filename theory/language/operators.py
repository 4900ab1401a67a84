"""Read functions and operators, with the arguments that follow them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from . import folds
from .names import (
    BIG_OPERATORS,
    Scripts,
    scripts_of,
    spelled,
    unresolved,
)
from .sizes import ONE
from .syntax import Node
from .terms import (
    ELEMENTARY,
    ShapeError,
    Term,
    Unreadable,
    fresh,
    number,
    symbol,
)

if TYPE_CHECKING:
    from .reading import Reader

_WORDS = {
    name: name for name in (*ELEMENTARY, "det", "exp", "log", "rank", "vec", "diag", "trace", "max", "min")
}
_WORDS |= {"tr": "trace", "rk": "rank", "sgn": "sign", "e": "mean", "var": "variance", "cov": "variance"}
_WORDS |= {name: name for name in ("logdet", "sinh", "cosh", "relu")}


def read_spectral(reader: "Reader", base: str, below: Node, *args: Term) -> Term:
    if len(args) != 1 or args[0].scalar:
        raise ShapeError(f"{base} with a subscript is of one matrix", args)
    sizes = list(map(unresolved, args[0].shape))
    last = reader.make("min", *sizes) if base == r"\sigma" else sizes[0]
    index = {r"\max": number(1), r"\min": last}.get(spelled(below)) or reader.index(below)
    reader.ranges.setdefault(index, []).append(last)
    return reader.make("sigma" if base == r"\sigma" else "eigen", args[0], index)


def read_applied(
    reader: "Reader", parts: list[Node], scripts: Scripts, function: Callable[..., Term]
) -> Term:
    """A function of the bracket that follows. Powers on the function or the bracket act on the value."""
    bracket = parts.pop(0)
    return reader.scripted(function(*reader.arguments(bracket.parts[0])), scripts + scripts_of(bracket))


def read_defined(
    reader: "Reader", name: str, below: Node | None, scripts: Scripts, parts: list[Node], slope: bool = False
) -> Term:
    definition = reader.definitions[name]
    letters = [*filter(None, [definition.subscript]), *definition.parameters]

    def value(*given: Term) -> Term:
        args = [reader.index(below)] * bool(definition.subscript) + list(given) if below else list(given)
        reader.calls += 1
        if len(args) != len(letters) or (slope and len(given) != 1):
            raise Unreadable(f"{name} is used with other arguments than in its definition")
        if name in reader.hidden:
            raise Unreadable(f"{name} is defined in terms of itself")
        if reader.calls > 200:
            raise Unreadable("it uses its definitions more than 200 times")
        point = args[-1]
        variable = fresh(symbol("z'", point.shape), *args)
        saved = reader.scope, reader.hidden
        reader.hidden |= {
            name,
            *(key for key, term in reader.scope.items() if term.op == "symbol" and term.name == key),
        }
        reader.scope = dict(zip(letters, [*args[:-1], variable if slope else point], strict=True))
        body = reader.term(definition.body)
        reader.scope, reader.hidden = saved
        body = reader.make("gradient", variable, body, point) if slope else body
        return reader.make("named", body, *args, data=("\\nabla " * slope + name, bool(definition.subscript)))

    if not definition.parameters:
        return reader.scripted(value(), scripts)
    if not parts or parts[0].kind != "factor" or parts[0].parts[0].text != "(":
        raise Unreadable(f"{name} lacks its arguments")
    return read_applied(reader, parts, scripts, value)


def read_word(reader: "Reader", word: str, scripts: Scripts, parts: list[Node]) -> Term:
    below, name = dict(scripts).get("_"), word.removesuffix("}").rpartition("{")[2].lstrip("\\")
    if word in BIG_OPERATORS and below:
        return folds.read_fold(reader, word, below, dict(scripts).get("^"), parts)
    if word == r"\nabla":
        return _gradient(reader, below, parts)
    if word == r"\int":
        return _integral(reader, dict(scripts), parts)
    if name not in reader.functions and name.lower() not in _WORDS:
        raise Unreadable(
            f"{word} is not in the language"
            if name.isalpha() and word[1] == "o"
            else f"{word} cannot stand here"
        )
    op, scripts = _WORDS.get(name.lower(), ""), [script for script in scripts if script[0] != "_"]

    def value(*args: Term) -> Term:
        if name in reader.functions:
            return reader.make("call", *args, data=reader.functions[name])
        return _function(reader, op, below, list(args))

    if parts and parts[0].kind == "factor" and parts[0].parts[0].text in ("(", "[", r"\{"):
        inside = op in ("mean", "variance") and parts[0].parts[0].text == "(" and len(parts[0].parts) > 1
        if not inside:
            return read_applied(reader, parts, scripts, value)
    simple = ("name", "number")
    if op in ("mean", "variance"):
        argument = reader.run(parts, lambda node: node.kind == "times" or node.parts[0].text == word)
    elif parts and parts[0].kind == "factor" and parts[0].parts[0].kind in simple:
        argument = reader.run(parts, lambda node: node.kind == "times" or node.parts[0].kind not in simple)
    else:
        argument = reader.factor(parts)
    return reader.scripted(value(argument), scripts)


def _function(reader: "Reader", op: str, below: Node | None, args: list[Term]) -> Term:
    if op in ("max", "min"):
        if len(args) < 2:
            raise Unreadable(rf"\{op} needs two arguments, or an index")
        return reader.make(op, *args)
    if len(args) != 1 or (below and op not in ("log", "mean")):
        raise Unreadable(f"{op} takes one argument, and no subscript")
    (x,) = args
    if op == "mean" and below:
        listed = {part.text for part in below.walk()}
        if any(free.name not in listed for free in x.free if free.name in reader.names.random):
            raise Unreadable("an expectation over only some of the random variables is not in the language")
    elif below:
        return reader.make("log", x) / reader.make("log", reader.term(below))
    if op in ("sinh", "cosh", "relu"):
        rectified, rising, falling = (
            reader.make("max", x, number(0)),
            reader.make("exp", x),
            reader.make("exp", -x),
        )
        return rectified if op == "relu" else (rising + falling if op == "cosh" else rising - falling) / 2
    if op == "variance":
        centred = x - reader.make("mean", x)
        return reader.make("mean", centred**2 if x.scalar else reader.make("mul", centred, centred.T))
    if op in ("trace", "det", "rank", "diag", "vec", "logdet"):
        reader.not_scalar(x)
    if op == "logdet":
        return reader.make("log", reader.make("det", x))
    return reader.make("diagonal" if op == "diag" and x.shape[1] != ONE else op, x)


def _gradient(reader: "Reader", below: Node | None, parts: list[Node]) -> Term:
    if parts and parts[0].kind == "factor" and parts[0].parts[0].text in reader.definitions and not below:
        scripts = scripts_of(function := parts.pop(0))
        return read_defined(reader, function.parts[0].text, dict(scripts).get("_"), [], parts, slope=True)
    if below is None:
        raise Unreadable(r"\nabla needs its variable, as in \nabla_x")
    variable = reader.term(below)
    if variable.op != "symbol":
        raise Unreadable(f"a gradient is taken in a symbol, not in “{spelled(below)}”")
    return reader.make("gradient", variable, reader.product(parts), variable)


def read_derivative(reader: "Reader", fraction: Node, parts: list[Node]) -> Term | None:
    """∂f/∂X, or ∂/∂X before f."""
    sides = [list(side.parts[0].parts) for side in fraction.parts if side.parts[0].kind == "product"]
    marks = {spelled(side[0]) for side in sides}
    upright = marks == {"d"} and "d" not in reader.names.declared and len(sides[-1]) == 2
    if len(sides) != 2 or not (marks == {r"\partial"} or upright):
        return None
    return _gradient(reader, Node("product", "", tuple(sides[1][1:])), sides[0][1:] or parts)


def _integral(reader: "Reader", limits: dict[str, Node | None], parts: list[Node]) -> Term:
    texts, first, last = [spelled(part) for part in parts[:4]], limits.get("_"), limits.get("^")
    function = reader.names.symbols.get(texts[0]) if texts else None
    if not (first and last and function and len(texts) == 4 and texts[1:3] == [f"({texts[3]})", "d"]):
        raise Unreadable(r"an integral has the form \int_a^b c(s)\,ds, for c \text{ non-increasing}")
    del parts[:4]
    return reader.make("integral", function, reader.term(first), reader.term(last))
