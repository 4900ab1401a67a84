"""Read derivatives: ∇, ∂/∂x and d/dx, of a term or of a defined function at a point."""

from typing import TYPE_CHECKING

from ..operators import Column, Derivative, Entry, Gradient, Hessian, InMember, Member, Rate, Row, Transpose
from ..terms import Lambda, Symbol, Term, Unreadable
from . import functions, sequences
from .syntax import (
    Node,
    Scripts,
    atom_ahead,
    letters_in,
    lone_letter,
    only_factor,
    scripts_of,
    spelled,
    subscript_of,
)
from .typed import two_readings
from .usage import full_name

if TYPE_CHECKING:
    from .reader import Reader

_AT = r"\at"


def read_nabla(reader: "Reader", scripts: Scripts, parts: list[Node]) -> Term:
    below, above = dict(scripts).get("_"), dict(scripts).get("^")
    if len(scripts) > bool(below) + bool(above) or (above and spelled(above) != "2"):
        raise Unreadable(r"\nabla takes its variable below, and at most a 2 above")
    order = 2 if above else 1
    function = functions.abstract_function(reader, atom_ahead(parts).text)
    if function and atom_ahead(parts[1:]).text == "(" and len(parts[0].parts) == 1:
        given = atom_ahead(parts[1:]).parts[0]
        symbols = {full_name(part)[0] for part in given.walk() if part.kind == "factor"}
        family = sequences.family_named(reader, letters_in(below)[0]) if below and letters_in(below) else None
        is_inside = family is not None and family.name in letters_in(given)
        if below is None or (spelled(below) not in symbols and not is_inside):
            if below is not None and only_factor(given) is None:
                raise two_readings(f"the gradient may be of {function.name} at its argument, or be zero")
            del parts[0]
            return functions.read_applied(
                reader, parts, [], lambda *args: functions.at_point(reader, function, order, args)
            )
    if below is None:
        definition = reader.definitions.get(atom_ahead(parts).text)
        if not definition or len(definition.parameters) != 1:
            raise Unreadable(r"\nabla needs its variable, as in \nabla_x, or a function of one argument")
        if value := _of_function(reader, [definition.parameters[0]] * order, parts, named=False):
            return value
        raise Unreadable(f"{atom_ahead(parts).text} lacks its arguments")
    return _derivative(reader, [below] * order, parts)


def read_fraction(reader: "Reader", fraction: Node, scripts: Scripts, parts: list[Node]) -> Term | None:
    """∂f/∂X, or ∂/∂X before f. None if the fraction is no derivative."""
    sides = [list(side.parts[0].parts) for side in fraction.parts if side.parts[0].kind == "product"]
    if fraction.text != r"\frac" or len(sides) != 2 or any(len(side.parts) > 1 for side in fraction.parts):
        return None
    (sign, *operand), below = sides
    mark = sign.parts[0].text
    is_total = mark == "d" and "d" not in {*reader.names.declared, *reader.scope} and len(below) > 1
    if (
        below[0].parts[0].text != mark
        or not (is_total or mark == r"\partial")
        or (is_total and subscript_of(sign))
    ):
        return None
    variables = _variables(below, mark)
    if spelled(sign) != (mark if len(variables) == 1 else f"{mark}^{{{len(variables)}}}"):
        raise Unreadable(f"the orders above and below in “{spelled(fraction)[:60]}” differ")
    if is_total:
        reader.totals.update(map(spelled, variables))
    if operand and reader.marks.setdefault(tuple(map(spelled, (*operand, *variables))), mark) != mark:
        raise two_readings(
            "d and ∂ of one term differ in what they hold fixed, and the language has one derivative. "
            "Write the partial one of a defined function, at a point"
        )
    if not operand:
        if scripts:
            raise Unreadable("a power of a derivative without its term is not in the language")
        return _derivative(reader, variables, parts)
    if len(operand) == 1 and operand[0].parts[0].text in reader.definitions and atom_ahead(parts).text == "(":
        if not all(only_factor(arg) for arg in atom_ahead(parts).parts[0].parts) or scripts:
            raise two_readings("a bracket after ∂f/∂x holds its point, or is a factor. Write ∇f(…)")
        operand.append(parts.pop(0))
    if atom_ahead(parts).text == _AT:
        operand.append(parts.pop(0))
    value = _derivative(reader, variables, operand, whole=True)
    return reader.scripted(value, scripts)


def _variables(below: list[Node], mark: str) -> list[Node]:
    """Those of ∂x, ∂x², ∂x ∂y and ∂x ∂xᵀ, the one that is taken first at the front."""
    if (
        len(below) % 2
        or any(spelled(sign) != mark for sign in below[::2])
        or any(each.kind != "factor" for each in below)
    ):
        raise Unreadable(rf"below the line, each {mark} is followed by one variable")
    variables: list[Node] = []
    for written in below[1::2]:
        power = dict(scripts_of(written)).get("^")
        text = spelled(power) if power else ""
        at = next((k for k, part in enumerate(written.parts) if part.text == "^"), 0)
        plain = Node("factor", "", written.parts[:at] + written.parts[at + 2 :]) if power else written
        if text in (r"\top", "T") and (plain in variables or plain in below[3:]):
            variables.append(plain)
        else:
            variables += [plain] * int(text) if text in ("2", "3", "4") else [written]
    return variables[::-1]


def _derivative(reader: "Reader", written: list[Node], parts: list[Node], *, whole: bool = False) -> Term:
    """Of what follows in `parts`. If `whole`, that is all of it."""
    letters = [lone_letter(variable) or "" for variable in written]
    if value := _of_function(reader, letters, parts, named=True, whole=whole):
        return value
    end = next((k for k, part in enumerate(parts) if atom_ahead([part]).text == _AT), len(parts))
    operand, variables = parts[:end], list(map(reader.term, written))
    whole |= end < len(parts)
    body = reader.product(operand) if whole else _operand(reader, written, operand)
    parts[:end] = operand
    is_turned = isinstance(body, Transpose) and body.scalar and not whole  # as in ∇ₓ(f)ᵀy
    value = derived(reader, variables, body.args[0] if is_turned else body)
    if atom_ahead(parts).text == _AT:
        value = _at_point(reader, value, parts.pop(0))
    return value.T if is_turned else value


def _of_function(
    reader: "Reader", letters: list[str], parts: list[Node], *, named: bool, whole: bool = False
) -> Term | None:
    """The derivative of a defined function in its own parameters, at the arguments that follow it."""
    name = atom_ahead(parts).text
    if name not in reader.definitions or not set(letters) <= set(
        parameters := reader.definitions[name].parameters
    ):
        return None
    bracket = parts[1] if atom_ahead(parts[1:]).text == "(" else None
    if any(mark != "_" for mark, _ in scripts_of(parts[0])):
        return None
    given = (
        bracket.parts[0].parts[0].parts
        if bracket
        else [Node("factor", "", (Node("name", p),)) for p in parameters]
    )
    is_plain = all(
        lone_letter(arg) == parameter
        or not {spelled(f) for f in arg.walk() if f.kind == "factor"} & set(letters)
        for parameter, arg in zip(parameters, given, strict=False)
    )
    scripts, rest = scripts_of(bracket) if bracket else [], parts[2 if bracket else 1 :]
    is_turned = [spelled(inside) for _, inside in scripts if inside] in ([r"\top"], ["T"])
    if named and not is_plain:
        raise two_readings(
            rf"the derivative of {name} may be taken at its argument, or through it. "
            rf"Write \nabla {name}(…), or put {name}(…) in brackets"
        )
    if named and ((scripts and not is_turned) or (rest and (whole or not is_turned))):
        if any(
            lone_letter(arg) != parameter
            for parameter, arg in zip(parameters, given, strict=False)
            if parameter in letters
        ):
            raise two_readings(f"the derivative may be of {name} alone, or of more. Use brackets")
        if bracket:
            return None
    below = subscript_of(parts[0])
    del parts[: 2 if bracket else 1]
    value = functions.defined_value(reader, name, below, list(map(reader.term, given)), tuple(letters))
    value = reader.scripted(value, scripts)
    if whole and parts:
        raise two_readings(
            f"the derivative may be of {name} alone, or of more. Write {name} with its arguments"
        )
    return value


def _operand(reader: "Reader", variables: list[Node], parts: list[Node]) -> Term:
    """The product that follows, unless it starts with a scalar in brackets, which may be meant alone."""
    first = parts[0] if parts else Node("")
    name = atom_ahead(parts).text
    is_call = (name in reader.definitions or functions.abstract_function(reader, name)) and atom_ahead(
        parts[1:]
    ).text == "("
    is_closed = is_call or (atom_ahead(parts).text in ("(", "[", r"\{") and len(first.parts) == 1)
    term = reader.factor(parts)
    if any(_is_derivative(reader, part) for part in parts):
        raise two_readings("a derivative may or may not reach over the next one. Use brackets")
    if term.scalar and isinstance(term, Transpose):
        return term
    if not (parts and term.scalar and is_closed) or (not is_call and atom_ahead(parts).text == "("):
        return reader.product(parts, first=term)
    later = {letter for part in parts for letter in letters_in(part)}
    if later & {
        *reader.definitions,
        *reader.names.usage.subjects,
        *(x for v in variables for x in letters_in(v)),
    }:
        raise two_readings(
            "a derivative may or may not reach past its first bracket. Put brackets around all of it"
        )
    return term


def _is_derivative(reader: "Reader", part: Node) -> bool:
    atom = atom_ahead([part])
    if atom.text != r"\frac":
        return atom.text in (r"\nabla", r"\partial")
    starts = {
        spelled(side).partition(" ")[0][:1] if side.parts[0].kind == "product" else "" for side in atom.parts
    }
    return any(each.text == r"\partial" for each in atom.walk()) or (
        starts == {"d"} and "d" not in reader.names.declared
    )


def derived(reader: "Reader", variables: list[Term] | list[Symbol], body: Term) -> Term:
    """The derivative in each variable in turn. One in an entry is that entry of the gradient."""
    while variables:
        variable = variables[0]
        order = 2 if isinstance(variable, Symbol) and variables[1:2] == [variable] else 1
        if isinstance(variable, Member):
            body, variables = reader.make(InMember, variable, body), variables[1:]
            continue
        order = order if body.scalar else 1
        op = Rate if not body.scalar else Hessian if order == 2 else Gradient
        owner = variable.args[0] if isinstance(variable, Entry | Row | Column) else variable
        if not isinstance(owner, Symbol):
            raise Unreadable("a derivative is taken in a symbol, or in an entry of one")
        body, variables = reader.make(op, owner, Lambda(owner, body)), variables[order:]
        if isinstance(variable, Entry | Row | Column):
            body = reader.make(type(variable), body, *variable.args[1:])
    return body


def nablas(letters: tuple[str, ...], with_variables: bool) -> str:
    """How the derivatives of a defined function are written before its name."""
    if not letters:
        return ""
    if len(set(letters)) > 1 or len(letters) > 2:
        below = " ".join(rf"\partial {letter}" for letter in letters[::-1])
        return rf"\frac{{\partial^{len(letters)}}}{{{below}}} "
    return r"\nabla" + ("^2" if letters[1:] else "") + (f"_{{{letters[0]}}} " if with_variables else " ")


def _at_point(reader: "Reader", derivative: Term, bar: Node) -> Term:
    below = subscript_of(bar)
    equation = below.parts[0] if below and len(below.parts) == 1 and len(scripts_of(bar)) == 1 else Node("")
    if (
        not isinstance(derivative, Derivative)
        or len(equation.parts) != 3
        or reader.term(equation.parts[0]) is not derivative.variable
    ):
        raise Unreadable("the bar after a derivative has its variable and its point, as in |_{x = y}")
    return reader.make(type(derivative), reader.term(equation.parts[2]), derivative.function)
