"""The translator's test: goals at exact cases, which Coq must decide as Python's evaluator does."""

from collections.abc import Iterator, Mapping
from typing import Any

from flint import ctx, fmpq

from ..exact import enclosures as en
from ..exact.cases import links
from ..exact.evaluation import Exact
from ..notation import Statement
from ..terms import Family, Symbol, integer
from .propositions import goal

_HALF = fmpq(1, 2)
_SINGULAR, _INDEFINITE, _SKEW = [[1, 2], [2, 4]], [[1, 2], [2, 1]], [[1, 2], [-2, 1]]
_UPPER = [[1, 5], [0, 3]]  # not symmetric, with real eigenvalues
_SQUARE = [[5, 4], [4, 5]]  # with the eigenvalues 9 and 1
_RANK_ONE = [[0, 1], [0, 0]]
_TALL = [[0, -3], [4, 0], [0, 0]]
_VALUES: dict[str, Any] = {
    "A": [[1, 2], [3, 5]],
    "B": [[0, -1], [4, 2]],
    "x": [[3], [-4]],
    "y": [[1], [2]],
    "a": -3,
    "b": _HALF,
    "t": 2,
    "j": 1,
    "k": 2,
}
_Z = r"; k \in \mathbb{Z}"
_N0 = r"; k \in \mathbb{N}_0"
_X = r"; x \in \mathbb{R}^n"
_FAMILY = r"; W_i \in \mathbb{R}^{n \times n} \forall i \in [k]"
_LAYERS = {"W": _VALUES["A"] + _VALUES["B"]}

# A formula, and what each of its cases changes in the values above. Z and z are tried at the value of the
# other side and at a wrong one. Outside the domain they are wrong, so the goal must leave such a case out.
FORMULAS: dict[str, list[dict[str, Any]]] = {
    r"a - 2 b t + 0.25 |a| = z": [{}],
    r"\max(a, b, t) - \min(a, b) + \operatorname{sign}(a) = z": [{}],
    r"\operatorname{relu}(a) + \operatorname{relu}(t) = z": [{}],
    r"a / b = z; a \in \mathbb{R}": [{}, {"b": 0}],
    r"t^k = z" + _Z: [{"k": -2}, {"t": 0, "k": 0}, {"t": 0, "k": -1}],
    r"t^{k - 3} + (k - 3) = z" + _N0: [{}],
    r"\sqrt{t} + t^{-1/2} = z": [{"t": 4}, {"t": 0}, {"t": -4}],
    r"t^b = z": [{"t": 4, "b": 3 * _HALF}, {"t": 0, "b": 0}, {"t": 0}, {"t": 0, "b": -1}, {"t": -1, "b": 2}],
    r"\log(t) = z": [{"t": 1}, {"t": 0}],
    r"\exp(t) + 2 \cos(t) + \sin(t) + \tan(t) + \tanh(t) = z": [{"t": 0}],
    r"A B^\top - t A + B / a + 2 I = Z": [{}],
    r"x^\top A y + \langle A, B \rangle + \operatorname{tr}(A) - 3 \det(B) = z": [{}],
    r"(x^\top y) A + x y^\top = Z": [{}],
    r"A \otimes B = Z": [{"B": _TALL}],
    r"A \odot B = Z": [{}],
    r"\operatorname{diag}(x) \mathbf{1}_n + \operatorname{diag}(A) = z; A \in \mathbb{R}^{n \times n}" + _X: [
        {}
    ],
    r"\begin{pmatrix} A & x \\ y^\top & t \end{pmatrix} = Z": [{}],
    r"A^{-1} = Z": [{}, {"A": _SINGULAR}],
    r"A^k = Z" + _Z: [{"k": -2}, {"A": _SINGULAR, "k": 0}, {"A": _SINGULAR, "k": -1}],
    r"A^3 = Z": [{}],
    r"A^{1/2} = Z": [{"A": _SQUARE}, {"A": _INDEFINITE}, {"A": _UPPER}],
    r"A^{-1/2} = Z": [{"A": _SQUARE}, {"A": _SINGULAR}],
    r"\log(A) = Z": [{"A": _SINGULAR}],
    r"A^+ = Z": [{"A": [[1, 0], [0, 1], [0, 1]]}, {"A": _RANK_ONE}],
    r"\operatorname{rank}(A + B) = z": [{"B": [[0, -1], [-3, -5]]}],
    r"\operatorname{rank}(A) - k < 0" + _N0: [{"A": [[1, 1], [0, 1]]}, {"A": _RANK_ONE}],
    r"\|A\|_F + 2 \|A\|_2 + 4 \|A\|_* = z": [{"A": _TALL}],
    r"\|A\|_1 + 10 \|A\|_\infty = z": [{}],
    r"\|x\| + 2 \|x\|_1 + 4 \|x\|_\infty = z": [{}],
    r"\lambda_k(A) = z": [{"A": _INDEFINITE}, {"A": _UPPER, "k": 1}, {"A": _SKEW}, {"A": _SQUARE, "k": 3}],
    r"\lambda_{\max}(A) - 2 \lambda_{\min}(A) = z": [{"A": _INDEFINITE}],
    r"\sigma_k(A) = z": [{"A": _TALL, "k": 1}, {"A": _TALL, "k": 3}, {"A": _TALL, "k": 0}],
    r"\sigma_{k - j}(A) - 2 \sigma_{\min}(A) = z": [{"A": _TALL}, {"A": _TALL, "j": 2}],
    r"A_{jk} = z; j, k \in \mathbb{Z}": [{}, {"j": 0}, {"k": 3}],
    r"A_{k,:} A_{:,j} = z; j, k \in \mathbb{N}": [{}, {"k": 3}],
    r"\sum_{i=j}^{k} i x_i = z; j, k \in \mathbb{N}" + _X: [{}, {"j": 3}, {"k": 3}],
    r"\sum_{i=a}^{k} i + \prod_{i=1}^{k - 3} 5 = z; a \in \mathbb{Z}" + _N0: [{}],
    r"\prod_{i=1}^n x_i + \max_{1 \le i \le n} x_i - 2 \min_{1 \le i \le n} x_i = z" + _X: [{}],
    r"\max_{1 \le i \le k} (-i) = z" + _N0: [{}, {"k": 0}],
    r"\sum_{i=1}^n \frac{1}{x_i} = z" + _X: [{}, {"x": [[1], [0]]}],
    r"\prod_{i=1}^k W_i = Z" + _FAMILY: [_LAYERS],
    r"W_k \cdots W_1 = Z" + _FAMILY: [_LAYERS],
    r"A \succeq 0": [{"A": _SINGULAR}, {"A": _INDEFINITE}, {"A": _UPPER}],
    r"A \succ 0": [{"A": _SQUARE}, {"A": _SINGULAR}],
    r"A \preceq B": [{"A": _INDEFINITE, "B": _SQUARE}, {"A": _SQUARE, "B": _INDEFINITE}, {"B": _VALUES["A"]}],
    r"A \prec B": [{"A": _INDEFINITE, "B": _SQUARE}, {"A": _SQUARE, "B": _SQUARE}],
    r"A \ne B": [{}, {"B": _VALUES["A"]}],
    r"a < b \le t": [{}, {"a": _HALF}, {"t": _HALF}, {"t": 0}],
    r"t \le \sqrt{a} \le b": [{}, {"t": 0}],  # the two ends are compared where the middle has no value
    r"a > 0; x_i > 0" + _X: [{}, {"x": [[1], [2]]}],
    r"a > 0; 1 / t > b": [{"t": 0, "b": -1}, {"t": 1}],
}


def examples() -> Iterator[str]:
    """Each case as a proposition over R, which is negated if the statement fails there."""
    for text, changes in FORMULAS.items():
        formula, *given = text.split(";")
        statement = Statement(formula, given)
        translated = goal(statement)
        for case in (case for change in changes for case in _cases(statement, _VALUES | change)):
            values = [
                f"let {name} : {kind} := {_literal(symbol, kind, case[symbol], Exact(case))} in"
                for symbol, (name, kind) in zip(statement.symbols, translated.variables.items(), strict=True)
            ]
            yield "\n  ".join(["(" if _holds(statement, case) else "~ (", *values, f"{translated.body})"])


def _cases(statement: Statement, values: Mapping[str, Any]) -> list[dict[Symbol, en.Value]]:
    case: dict[Symbol, en.Value] = {}
    for symbol in (symbol for symbol in statement.symbols if symbol.name in values):
        value = values[symbol.name]
        case[symbol] = matrix = en.matrix(value if isinstance(value, list) else [[value]])
        for size, count in zip(symbol.shape, (matrix.nrows(), matrix.ncols()), strict=True):
            case |= {integer(name): en.matrix([[count]]) for name in size.names}
    if not (unknown := [symbol for symbol in statement.symbols if symbol not in case]):
        return [case]
    (result,), at = unknown, Exact(case)
    rows, columns = at.shape(result)
    error = en.matrix([[fmpq(1, 7)] * columns] * rows)
    try:
        with ctx.workprec(en.PRECISION):
            value = at(statement.conclusions[0].args[0])
    except en.Undefined:
        return [case | {result: error}]
    if not en.is_exact(value):  # its rational value is the middle of a narrow interval
        value = en.matrix([[_rational(entry) for entry in row] for row in value.tolist()])
    return [case | {result: value}, case | {result: value + error}]


def _rational(interval: Any) -> fmpq:
    return fmpq(round(float(interval.mid()) * 720), 720)


def _holds(statement: Statement, case: Mapping[Symbol, en.Value]) -> bool:
    """Narrow intervals that overlap count as equal: Coq then proves that they are."""
    try:
        return all(link.holds is not False for link in links(statement, case))
    except en.Undefined:
        return True


def _literal(symbol: Symbol, kind: str, value: en.Value, at: Exact) -> str:
    if symbol.whole:
        whole = at.whole(symbol)
        return f"{whole}%N" if kind == "nat" else f"Posz {whole}" if whole >= 0 else f"- Posz {-whole}"
    if kind == "R":
        return f"ratr {_fraction(value[0, 0])}"
    height, width = at.shape(symbol)
    rows = [_listed(list(map(_fraction, row))) for row in value.tolist()]
    tops = range(0, len(rows), height)
    members = [f"literal {height} {width} {_listed(rows[top : top + height])}" for top in tops]
    if isinstance(symbol.sort, Family):
        return f"nth 0 {_listed(['0'] * symbol.sort.first + members)}"
    return members[0]


def _fraction(value: fmpq) -> str:
    return f"({'- ' if value < 0 else ''}{abs(value.p)}%:R / {value.q}%:R)"


def _listed(items: list[str]) -> str:
    return f"[:: {'; '.join(items)}]"
