"""Terms as LaTeX that reads back as the same terms."""

from decimal import Decimal, localcontext
from fractions import Fraction

from .sizes import ONE, Shape, Size
from .terms import FOLDS, RELATIONS, Term, constant, make, number, size_term

_SUM, _TENSOR, _OPEN, _PRODUCT, _APPLIED, _ATOM = range(6)  # how tightly a term holds together
_SIGNS = {"=": "=", "!=": r"\ne", "<=": r"\le", "<": "<", "preceq": r"\preceq", "prec": r"\prec"}
_MIRRORED = {"<=": r"\ge", "<": ">", "preceq": r"\succeq", "prec": r"\succ"}
_BIG = {"sum": r"\sum", "product": r"\prod", "largest": r"\max", "least": r"\min"}
_FUNCTIONS = {"trace": r"\operatorname{tr}", "diagonal": r"\operatorname{diag}"}
_FUNCTIONS |= {name: "\\" + name for name in ("det", "exp", "log", "max", "min", "sin", "cos", "tanh")}
_LAWS = {"bernoulli": r"\operatorname{Bernoulli}", "moments": r"\mathcal{D}"}


def latex(term: Term) -> str:
    return _set(term)[0]


def relation_sign(relation: Term) -> str:
    """A relation's sign as its author faced it. One that was written with ≥ or ⪰ has the data "mirrored"."""
    return (_MIRRORED if relation.data else _SIGNS)[relation.op]


def written_sides(relation: Term) -> tuple[Term, ...]:
    return relation.args[::-1] if relation.data else relation.args


def space(shape: Shape) -> str:
    sizes = [_size(size) for size in (shape[:1] if shape[1] == ONE else shape)]
    return r"\mathbb{R}" if shape == (ONE, ONE) else r"\mathbb{R}^{" + r" \times ".join(sizes) + "}"


def _size(size: Size) -> str:
    return _held(size_term(size), _PRODUCT)


def _fenced(text: str, left: str = "(", right: str = ")") -> str:
    tall = any(word in text for word in (r"\frac", r"\sum", r"\prod", r"\begin", r"\int", r"\binom"))
    return rf"\left{left} {text} \right{right}" if tall else f"{left}{text}{right}"


def _held(term: Term, level: int) -> str:
    text, tightness = _set(term)
    return text if tightness >= level else _fenced(text)


def _listed(terms: tuple[Term, ...]) -> str:
    return _fenced(", ".join(map(latex, terms)))


def _decimal(value: Fraction) -> str:
    with localcontext(prec=80):
        return f"{Decimal(value.numerator) / value.denominator:f}"


def _set(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if op in RELATIONS:
        return f" {relation_sign(term)} ".join(map(latex, written_sides(term))), _SUM
    if op in FOLDS:
        index, first, last = map(latex, args[:3])
        between = rf"{first} \le {index} \le {last}"
        if op == "all":
            return rf"{latex(args[3])} \text{{ for all }} {between}", _SUM
        limits = f"_{{{index}={first}}}^{{{last}}}" if op in ("sum", "product") else f"_{{{between}}}"
        return f"{_BIG[op]}{limits} {_held(args[3], _OPEN if op == 'sum' else _PRODUCT)}", _OPEN
    match op, args:
        case "number", _:
            return _decimal(term.data), _ATOM
        case "symbol", _:
            return term.name, _APPLIED if "^" in term.name or "'" in term.name else _ATOM
        case "size", _:
            return _set(size_term(term.data))
        case "pi" | "zero", _:
            return r"\pi" if op == "pi" else "0", _ATOM
        case "eye" | "ones", _:
            return ("I" if op == "eye" else r"\mathbf{1}") + f"_{{{latex(size_term(term.shape[0]))}}}", _ATOM
        case "add", (x, *rest):
            later = (
                "- " + _held(t.args[0], _TENSOR) if t.op == "neg" else "+ " + _held(t, _TENSOR) for t in rest
            )
            return " ".join([latex(x) if x.op == "neg" else _held(x, _TENSOR), *later]), _SUM
        case "neg", (x,):
            return "-" + _held(x, _TENSOR), _SUM
        case "mul", (x, y):
            left, right = _held(x, _PRODUCT), _held(y, _OPEN if y.op != "mul" else _ATOM)
            clash = right[0].isdigit() or (
                right.startswith(("(", r"\left(")) and left[-1] == "}" and "_" in left
            )
            return left + (r" \cdot " if clash else " ") + right, _OPEN if _set(y)[1] == _OPEN else _PRODUCT
        case "div" | "binomial", (x, y):
            return ("\\frac" if op == "div" else "\\binom") + f"{{{latex(x)}}}{{{latex(y)}}}", _APPLIED
        case "pow", (x, y) if x.scalar and y is number(Fraction(1, 2)):
            return rf"\sqrt{{{latex(x)}}}", _APPLIED
        case "pow", (x, y):
            simple = y.op == "div" and all(part.op == "number" for part in y.args)
            exponent = "/".join(map(latex, y.args)) if simple else latex(y)
            return f"{_held(x, _ATOM)}^{{{exponent if exponent != 'T' else '(T)'}}}", _APPLIED
        case "transpose" | "pinv", (x,):
            return _held(x, _ATOM) + (r"^\top" if op == "transpose" else r"^\dagger"), _APPLIED
        case "kron" | "hadamard", (x, y):
            sign = r"\otimes" if op == "kron" else r"\odot"
            return f"{_tensor_factor(x)} {sign} {_tensor_factor(y)}", _TENSOR
        case "inner", _:
            return _fenced(", ".join(map(latex, args)), r"\langle ", r" \rangle"), _ATOM
        case "block", _:
            rows = (" & ".join(map(latex, args[k : k + term.data])) for k in range(0, len(args), term.data))
            return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}", _ATOM
        case "entry" | "row" | "column", (x, *indices):
            places = [latex(index) for index in indices]
            places = {"row": [*places, ":"], "column": [":", *places]}.get(op, places)
            places = places[:1] if op == "entry" and x.shape[1] == ONE and places[1] == "1" else places
            bare = x.op == "symbol" and not set("_^'") & set(x.name)
            return f"{latex(x) if bare else _fenced(latex(x))}_{{{','.join(places)}}}", _ATOM
        case "norm", (x,):
            kind = r"\infty" if term.data == "inf" else term.data
            return _bars(x, r"\|", "Vert") + f"_{kind}", _ATOM
        case "abs", (x,):
            return _bars(x, "|", "vert"), _ATOM
        case "factorial", (x,):
            return _held(x, _ATOM) + "!", _APPLIED
        case "sigma" | "eigen", (x, i):
            least = make("min", *map(size_term, x.shape)) if op == "sigma" else size_term(x.shape[0])
            place = r"\max" if constant(i) == 1 else r"\min" if i is least else latex(i)
            return ("\\sigma" if op == "sigma" else "\\lambda") + f"_{{{place}}}{_listed((x,))}", _ATOM
        case "mean", (x,):
            return r"\mathbb{E}" + _fenced(latex(x), "[", "]"), _ATOM
        case "gradient", (variable, body, point):
            text = rf"\nabla_{{{variable.name}}} {_fenced(latex(body))}"
            return text if point is variable else rf"{text} \text{{ at }} {latex(point)}", _OPEN
        case "apply", (function, x):
            return function.name + _listed((x,)), _ATOM
        case "integral", (function, a, b):
            return rf"\int_{{{latex(a)}}}^{{{latex(b)}}} {function.name}(s)\,ds", _OPEN
        case "named", (_, *given):
            name, subscripted = term.data
            name += f"_{{{latex(given.pop(0))}}}" if subscripted else ""
            return name + (_listed(tuple(given)) if given else ""), _ATOM
        case "call", _:
            return rf"\operatorname{{{term.data.name}}}{_listed(args)}", _ATOM
        case "and" | "or", _:
            return rf" \text{{ {op} }} ".join(
                _held(part, _TENSOR * (part.op in ("and", "or"))) for part in args
            ), _SUM
        case "real", (x,):
            return rf"{latex(x)} \text{{ has real eigenvalues}}", _SUM
        case "law", (x, *parameters):
            entries = (
                "" if term.data in ("normal", "moments") or x.scalar else "i" if x.shape[1] == ONE else "ij"
            )
            name = _LAWS.get(term.data, r"\mathcal{N}")
            drawn = (_fenced(x.name) if "_" in x.name else x.name) + f"_{{{entries}}}" if entries else x.name
            return rf"{drawn} \sim {name}{_listed(tuple(parameters))}", _SUM
    return _FUNCTIONS.get(op, rf"\operatorname{{{op}}}") + _listed(args), _ATOM


def _tensor_factor(term: Term) -> str:
    return _held(term, _APPLIED)


def _bars(term: Term, bar: str, name: str) -> str:
    text = latex(term)
    if "|" in text or "ert" in text:
        return _fenced(text, rf"\l{name} ", rf" \r{name}")
    return _fenced(text, bar, bar)
