"""The translator's test: goals at exact cases, which Coq must decide as Python's evaluator does."""

import itertools
from collections.abc import Iterator, Mapping
from typing import Any

from flint import ctx, fmpq

from ..exact import enclosures as en
from ..exact.cases import links
from ..exact.depths import counted, instance, member_name
from ..exact.evaluation import Exact
from ..notation import Statement
from ..terms import WIDTHS, Distribution, Family, Proposition, Symbol, integer, is_ragged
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
_THIRD = fmpq(1, 3)
_MASK = r"; m_i \sim \operatorname{Bernoulli}(b); m \in \mathbb{R}^n"
_SET = r"; S \subseteq [n]" + _X
# Each row of a table has a weight and a value.
_CORNERS = {r"\mathcal{D}_{u}": [[fmpq(1, 4), p, q] for p in (1, -1) for q in (1, -1)]}
_JOINT = {
    "n": 2,
    r"\mathcal{D}_{u}": [[1, 1, 0], [1, 1, 0], [2, 0, -1]],
    r"\mathcal{D}_{v \mid u}": [[1, 2, 1], [1, 0, 2], [2, 1, 1]],
}
_RAGGED = r"; W_i \in \mathbb{R}^{d_i \times d_{i-1}} \forall i \in [k + 1]"
_MASKS = r"; m_i \in \mathbb{R}^{d_i} \forall i \in [k]; (m_i)_l \sim \operatorname{Bernoulli}(b)"
_NETWORK = {"W_{1}": [[1], [-1]], "W_{2}": [[1, 2]], "W_{3}": [[2]], "b": _THIRD}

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
    r"B \otimes A = Z; A \in \mathbb{R}^{m \times n}, B \in \mathbb{R}^{p \times q}": [{"B": _TALL}],
    r"\operatorname{vec}(A) = z": [{"A": [[1, 2], [3, 4], [5, 6]]}],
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
    r"\begin{cases} a & t < b \\ b & t \le 2 \end{cases} = z": [{}, {"t": 0}, {"t": 3}],
    r"\begin{cases} A & k = 1 \\ B & 0 < t < 3 \\ I & \text{otherwise} \end{cases} = Z": [
        {},
        {"k": 1},
        {"t": 3},
    ],
    r"\mathbb{1}\{a < t\} + 2 \cdot \mathbb{1}\{t \le 2\} = z": [{}, {"t": -3}],
    r"\sum_{i \in S} x_i + 10 |S| = z" + _SET: [{"S": [[0], [1]]}],
    r"\sum_{S \subseteq [n]} \prod_{i \in S} x_i = z" + _X: [{}],
    r"\mathbb{E}[(m^\top x)^3] = z" + _MASK: [{"b": _THIRD}, {"b": 2}],
    r"\mathbb{E}[m x^\top \operatorname{diag}(m)] = Z" + _MASK: [{"b": _THIRD}],
    r"\mathbb{E}[1 / (m^\top y)] = z" + _MASK: [{}, {"b": 1}],
    r"\mathbb{E}[(u^\top y)^2] = z; u \sim \mathcal{D}(x, A)": [_CORNERS | {"A": _SQUARE}],
    r"\mathbb{E}[(u^\top v)^2] = z; u, v \text{ random}": [_JOINT],
    r"(\sum_{i=0}^k i d_i) W_{k+1} \cdots W_1 = Z" + _RAGGED: [_NETWORK],
    r"\|W_k W_{k-1} \cdots W_{j+1}\|_F^2 + d_j \|W_{k+1} \cdots W_1\|_F^2 = z; j \in \mathbb{N}" + _RAGGED: [
        _NETWORK,
        _NETWORK | {"j": 2},
    ],
    r"\mathbb{E}[\|W_{k+1} \prod_{i = k \downarrow 1} (\operatorname{diag}(m_i) W_i)\|_F^2] = z"
    + _RAGGED
    + _MASKS: [_NETWORK],
}


def examples() -> Iterator[str]:
    """Each case as a proposition over R, which is negated if the statement fails there."""
    for text, changes in FORMULAS.items():
        formula, *given = text.split(";")
        statement = Statement(formula, given)
        translated = goal(statement)
        for values in (_VALUES | change for change in changes):
            fixed = _at_one_depth(statement, values)
            for case in _cases(fixed, values):
                lets = [
                    f"let {name} : {kind} := {_literal(symbol, kind, case)} in"
                    for symbol, (name, kind) in zip(
                        statement.symbols, translated.variables.items(), strict=True
                    )
                ]
                yield "\n  ".join(["(" if _holds(fixed, case) else "~ (", *lets, f"{translated.body})"])


def _at_one_depth(statement: Statement, values: Mapping[str, Any]) -> Proposition:
    if not statement.has_widths:
        return statement
    return instance(statement, {each.name: values[each.name] for each in counted(statement)})


def _cases(statement: Proposition, values: Mapping[str, Any]) -> list[dict[Symbol, en.Value]]:
    case: dict[Symbol, en.Value] = {}
    for symbol in (symbol for symbol in statement.symbols if symbol.name in values):
        value = values[symbol.name]
        case[symbol] = matrix = en.matrix(value if isinstance(value, list) else [[value]])
        if isinstance(symbol.sort, Distribution):
            continue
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


def _holds(statement: Proposition, case: Mapping[Symbol, en.Value]) -> bool:
    """Narrow intervals that overlap count as equal: Coq then proves that they are."""
    try:
        return all(link.holds is not False for link in links(statement, case))
    except en.Undefined:
        return True


def _literal(symbol: Symbol, kind: str, case: Mapping[Symbol, en.Value]) -> str:
    named, at = {each.name: value for each, value in case.items()}, Exact(case)
    if symbol.sort == WIDTHS:
        return f"nth 1%N {_listed([f'{width[0, 0]}%N' for width in _members(symbol, 0, named)])}"
    if is_ragged(symbol.sort):
        tables = [_listed(_rows(member)) for member in _members(symbol, 1, named)]
        return f"fun place => literal _ _ (nth [::] {_listed(tables)} place.-1)"
    if isinstance(symbol.sort, Distribution):
        return _law(symbol, named)
    value = named[symbol.name]
    if symbol.whole:
        whole = at.whole(symbol)
        return f"{whole}%N" if kind == "nat" else f"Posz {whole}" if whole >= 0 else f"- Posz {-whole}"
    if kind == "R":
        return f"ratr {_fraction(value[0, 0])}"
    rows = _rows(value)
    if not isinstance(symbol.sort, Family):
        return f"literal {value.nrows()} {value.ncols()} {_listed(rows)}"
    height, width = at.shape(symbol)
    tops = range(0, len(rows), height)
    members = [f"literal {height} {width} {_listed(rows[top : top + height])}" for top in tops]
    return f"nth 0 {_listed(['0'] * symbol.sort.first + members)}"


def _members(family: Symbol, first: int, named: Mapping[str, en.Value]) -> list[en.Value]:
    names = (member_name(family.name, index) for index in itertools.count(first))
    return [named[name] for name in itertools.takewhile(named.__contains__, names)]


def _law(table: Symbol, named: Mapping[str, en.Value]) -> str:
    """The mean under a table of vectors. Given u, only the rows count at which u has the given value."""
    weights, values = _outcomes(named[table.name])
    given = ""
    if r"\mid" in table.name:
        given, points = "given ", _outcomes(named[r"\mathcal{D}_{u}"])[1]
        weights = [f"{w} * (1 - Num.sg (sqnorm (given - {u})))" for w, u in zip(weights, points, strict=True)]
    total = " + ".join(f"{weight} * f ({value})" for weight, value in zip(weights, values, strict=True))
    return f"fun {given}f => ({total}) / ({' + '.join(weights)})"


def _outcomes(table: en.Value) -> tuple[list[str], list[str]]:
    rows = table.tolist()
    columns = [_listed(_rows(en.matrix([[entry] for entry in row[1:]]))) for row in rows]
    return [f"ratr {_fraction(row[0])}" for row in rows], [f"literal _ 1 {column}" for column in columns]


def _rows(matrix: en.Value) -> list[str]:
    return [_listed(list(map(_fraction, row))) for row in matrix.tolist()]


def _fraction(value: fmpq) -> str:
    return f"({'- ' if value < 0 else ''}{abs(value.p)}%:R / {value.q}%:R)"


def _listed(items: list[str]) -> str:
    return f"[:: {'; '.join(items)}]"
