"""One random statement for each seed, as LaTeX with its hypotheses. Nothing here knows whether it is true.

    python benchmarks/random_statements.py FIRST LAST

A statement relates a random term to a rewriting of it, sound or subtly unsound. Or it is an instance of a
classical theorem or of one of `PATTERNS`, at random sizes and terms. Half are then made near misses. Some are
written twice: plainly, and with a definition or a range in another notation, which must not matter. One in
four is a row of `steps.txt`, about optima, sets, laws, factorizations or integrals, with one or two slips.
"""

import contextlib
import random
import sys
from fractions import Fraction
from functools import cache
from pathlib import Path

from rankproof.proving.gradients import gradient_of
from rankproof.refuting.edits import edits
from rankproof.theory.classical import LIBRARY
from rankproof.theory.notation import Statement
from rankproof.theory.notation.typeset import Typesetter
from rankproof.theory.operators import (
    Abs,
    Add,
    All,
    AnyLaw,
    AtMost,
    Below,
    Bernoulli,
    Block,
    Column,
    Cos,
    Derivative,
    Det,
    Diagonal,
    DiagonalMatrix,
    Div,
    Eigenvalue,
    Entry,
    Equal,
    Exp,
    Fold,
    FrobeniusNorm,
    Gradient,
    Hadamard,
    Hessian,
    InfinityNorm,
    InnerProduct,
    Kronecker,
    Largest,
    Least,
    Log,
    Max,
    Mean,
    Min,
    Mul,
    Named,
    Neg,
    Norm,
    Normal,
    NuclearNorm,
    OneNorm,
    Pow,
    Prec,
    Preceq,
    Prod,
    PseudoInverse,
    Rank,
    Relation,
    Row,
    Sign,
    Sin,
    SingularValue,
    Spectral,
    SpectralNorm,
    Sum,
    Tan,
    Tanh,
    Trace,
    Transpose,
    Unequal,
    Vec,
    eye,
    nonzero,
    ones,
    positive,
)
from rankproof.theory.terms import (
    ONE,
    SCALAR,
    Distribution,
    Family,
    Lambda,
    Map,
    Real,
    Region,
    Size,
    Symbol,
    Unreadable,
    integer,
    number,
    rewritten,
    size_term,
    substitute,
    symbol,
    walk,
)
from rankproof.theory.terms.contexts import NoDerivative

_X, _S = r"; x, y \in \mathbb{R}^n", r"; A = A^\top; A \in \mathbb{R}^{n \times n}"
_MASK = r"; b_i \sim \operatorname{Bernoulli}(t); b, x \in \mathbb{R}^n"
_NORMAL = r"; x \sim \mathcal{N}(u, S); x, u \in \mathbb{R}^n"
_SMOOTH = r"; f \text{ is } L\text{-smooth}"
_STEPS = (
    r"; x_t, g_t \in \mathbb{R}^n \forall t \ge 0; x_{t+1} = x_t - s g_t \forall t \ge 0; k \in \mathbb{N}"
)
PATTERNS = [  # for the rules that instances of classical theorems seldom need
    r"f(x - s \nabla f(x)) \le f(x); 0 \le s \le 2 / L" + _SMOOTH,
    r"\langle \nabla f(x) - \nabla f(y), x - y \rangle \ge 0; f \text{ convex}",
    r"\|\nabla f(x)\|^2 \le 2 L (f(x) - f(y)); y \in \operatorname{argmin} f; f \text{ convex}" + _SMOOTH,
    r"\nabla_x f(Ax) = A^\top \nabla f(Ax); f \text{ differentiable}; A \in \mathbb{R}^{n \times n}",
    r"x_k = x_0 - s \sum_{i=0}^{k-1} g_i" + _STEPS,
    r"x_{k+1} - x_{k-1} = -s (g_k + g_{k-1})" + _STEPS,
    r"a_k \le s^k a_0; a_{t+1} \le s a_t \forall t \ge 0; s \ge 0; k \in \mathbb{N}",
    r"(A \otimes B) (C \otimes G) = (AC) \otimes (BG)",
    r"\operatorname{vec}(ABC) = (C^\top \otimes A) \operatorname{vec}(B)",
    r"\operatorname{tr}(A \otimes B) = \operatorname{tr}(A) \operatorname{tr}(B)",
    r"(A \otimes B) \otimes C = A \otimes (B \otimes C)",
    r"\begin{pmatrix} A & B \end{pmatrix} \begin{pmatrix} C \\ G \end{pmatrix} = AC + BG;"
    r"A \in \mathbb{R}^{m \times n}; B \in \mathbb{R}^{m \times p}; C \in \mathbb{R}^{n \times q};"
    r"G \in \mathbb{R}^{p \times q}",
    r"e_j^\top A e_k = A_{jk}; j, k \in \mathbb{N}",
    r"(AB)^{-1} = B^{-1} A^{-1}",
    r"A^{-1} - B^{-1} = A^{-1} (B - A) B^{-1}",
    r"(I + AB)^{-1} A = A (I + BA)^{-1}",
    r"A = 0; tA = 0; t > 0",
    r"U U^\top U = U; U^\top U = I",
    r"\operatorname{tr}(CA) = \operatorname{tr}(CB); A = B",
    r"A^\top B + B^\top A \preceq A^\top A + B^\top B",
    r"2 \langle A, B \rangle \le t \|A\|_F^2 + \frac{1}{t} \|B\|_F^2; t > 0",
    r"B^\top A B \preceq B^\top C B; A \preceq C",
    r"2 A \preceq A^2 + I" + _S,
    r"\frac{a}{b} + \frac{b}{a} \ge 2; ab > 0",
    r"\max(a, b) - \min(a, b) = |a - b|",
    r"\sqrt{a^2 + b^2} \le |a| + |b|",
    r"\sqrt{ab} = \sqrt{a} \sqrt{b}",
    r"j + 1 \le k; j < k; j, k \in \mathbb{Z}",
    r"\sum_{i=1}^k i = \frac{k (k + 1)}{2}; k \in \mathbb{N}_0",
    r"\sum_{i=j}^k a = (k - j + 1) a; j \le k + 1; j, k \in \mathbb{Z}",
    r"(1 - a) \sum_{i=0}^{k} a^i = 1 - a^{k+1}; k \in \mathbb{N}_0",
    r"\sum_{i=1}^k \frac{1}{i (i + 1)} \le 1 - \frac{1}{k + 1}; k \in \mathbb{N}_0",
    r"\sum_{i=1}^{n-1} (x_{i+1} - x_i) = x_n - x_1" + _X,
    r"\sum_{i=1}^n x_i \le \sum_{i=1}^n |x_i|" + _X,
    r"\sum_{i=1}^n x_i < \sum_{i=1}^n y_i; x_i < y_i" + _X,
    r"\sum_{i=1}^k i A \succeq 0; A \succeq 0; k \in \mathbb{N}_0",
    r"\sum_{i=1}^{k+1} \sin(i a) = \sum_{i=1}^k \sin(i a) + \sin((k + 1) a); k \in \mathbb{N}_0",
    r"\prod_{i=1}^{k+1} (A + i B) = (\prod_{i=1}^k (A + i B)) (A + (k + 1) B); k \in \mathbb{N}_0",
    r"\sum_{i=j}^k \exp(i a) = 0; k < j; j, k \in \mathbb{Z}",
    r"\min_i x_i \le x_k \le \max_i x_i; k \in \mathbb{N}" + _X,
    r"\max_i (x_i + y_i) \le \max_i x_i + \max_i y_i" + _X,
    r"\min_i x_i \ge t; x_i \ge t" + _X,
    r"\operatorname{tr}(\exp(A)) \ge n + \operatorname{tr}(A)" + _S,
    r"\|I - tA\|_2 \le 1; 0 \preceq A; t \ge 0; t \cdot \lambda_{\max}(A) \le 2" + _S,
    r"\operatorname{tr}(A^2) = \sum_{i=1}^n \lambda_i(A)^2" + _S,
    r"\lambda_{\min}(A^2 + tI) \ge t" + _S,
    r"\mathbb{E}[b b^\top] = t^2 \mathbf{1} \mathbf{1}^\top + t (1 - t) I" + _MASK,
    r"\mathbb{E}[(x^\top b)^2] = t^2 (x^\top \mathbf{1})^2 + t (1 - t) \|x\|^2" + _MASK,
    r"\mathbb{E}[b \odot b \odot b] = \mathbb{E}[b]" + _MASK,
    r"\frac{\partial}{\partial t} \mathbb{E}[x^\top b] = x^\top \mathbf{1}" + _MASK,
    r"\mathbb{E}[x^\top A x] = \operatorname{tr}(AS) + u^\top A u" + _NORMAL,
    r"\operatorname{Var}(Ax) = A S A^\top" + _NORMAL,
    r"\mathbb{E}[x x^\top] = S + u u^\top; x \sim \mathcal{D}(u, S); x, u \in \mathbb{R}^n",
    r"\mathbb{E}[a^4] = 3 s^2; a \sim \mathcal{N}(0, s)",
    r"\mathbb{E}[X A X^\top] = s \operatorname{tr}(A) I; X_{ij} \sim \mathcal{N}(0, s)",
    r"\nabla_x (x^\top A x) = 2 A x" + _S,
    r"\nabla_A \log \det(A) = A^{-1}" + _S,
    r"\nabla_X \operatorname{tr}(A X^{-1}) = -(X^{-1} A X^{-1})^\top",
    r"\nabla_x \|Ax - y\|^2 = 2 A^\top w; w = Ax - y",
    r"\nabla^2_x (x^\top A x) = A + A^\top",
    r"\nabla^2_x \|x\|^4 = 4 \|x\|^2 I + 8 x x^\top",
    r"\frac{d^2}{dt^2} \sin(a t) = -a^2 \sin(a t)",
    r"\nabla_X \operatorname{tr}(X^3) = 3 (X^2)^\top",
    r"\nabla_t \tan(t) = 1 + \tan(t)^2",
    r"\nabla_u \mathbb{E}[x^\top A x] = (A + A^\top) u" + _NORMAL,
    r"\nabla_s \mathbb{E}[a^4] = 6 s; a \sim \mathcal{N}(0, s)",
    r"\nabla_t \mathbb{E}[a^2] = 2 t; a \sim \mathcal{D}(t, s)",
    r"\mathbb{E}[a^4] \ge s^2; a \sim \mathcal{D}(0, s)",
    r"\mathbb{E}[a^2 b] = s t; a \sim \mathcal{D}(0, s); b \sim \operatorname{Bernoulli}(t)",
]
M, N, TWO = Size.of("m"), Size.of("n"), Size.of(2)
SIZES = [N] * 7 + [M] * 3 + [ONE, ONE, TWO, M + N, N + ONE, M * N]
NUMBERS = [number(Fraction(text)) for text in ("0", "1", "2", "2", "3", "-1", "1/2", "-2")]
POWERS = [number(Fraction(text)) for text in ("2", "2", "2", "3", "-1", "-1", "0", "1/2", "-2", "3/2")]
NORMS = (FrobeniusNorm, SpectralNorm, NuclearNorm, OneNorm, InfinityNorm)
FOLDS = (Sum, Prod, Largest, Least)
LOOKALIKES = [
    (Mul, Hadamard, Kronecker, Div),
    (Trace, Det, Rank),
    (Transpose, PseudoInverse, Neg),
    FOLDS,
    NORMS,
    (Max, Min, Add),
    (SingularValue, Eigenvalue),
    (Row, Column),
    (Abs, Sign, Neg, Sin, Cos, Tan, Tanh, Exp, Log),
    (AtMost, Below, Equal, Unequal),
    (Preceq, Prec, Equal),
]
MISFIT = (Unreadable, NoDerivative)
STEPS = [line[6:].split(" ;; ") for line in Path(__file__).with_name("steps.txt").read_text().splitlines()]
OTHER_WORDS = [
    (r"\min", r"\max", r"\inf", r"\sup"),
    ("i.i.d.", "independent", "random"),
    ("convex", "concave", "differentiable", "closed", "finite", "bounded", "nonempty"),
    (r"\cup", r"\cap", r"\setminus"),
    (r"\exists", r"\forall"),
    ("compact SVD", "eigendecomposition"),
    (r"\operatorname{Var}", r"\mathbb{E}"),
]


@cache
def _pattern(text):
    formula, *given = text.split(";")
    return Statement(formula, given)


class Writer:
    def __init__(self, rng):
        self.rng, self.pick = rng, rng.choice
        self.sizes = [self.pick(SIZES), self.pick(SIZES[:-3])]
        self.symbols, self.hypotheses, self.laws, self.indices = [], [], {}, []

    def chance(self, probability):
        return self.rng.random() < probability

    # Terms

    def new(self, shape, *, plain=False):
        letters = "abst" if shape == SCALAR else "uvwxyz" if shape[1] == ONE else "ABCGHMPQRSUVWXYZ"
        free = [letter for letter in letters if letter not in {each.name for each in self.symbols}]
        if not free:
            raise Unreadable("no letter is left")
        self.symbols.append(x := symbol(self.pick(free), shape))
        if not plain and shape[0] == shape[1] and self.chance(0.3):
            kinds = [positive(x), positive(x, strict=True), nonzero(x)]
            self.hypotheses.append(self.pick(kinds + [Equal(x, x.T)] * 2 * (not x.scalar)))
        return x

    def leaf(self, shape):
        rows, columns = shape
        if shape == SCALAR and self.chance(0.4):
            return self.pick([*NUMBERS, size_term(self.sizes[0]), *(i for i, _ in self.indices)])
        if shape != SCALAR and self.chance(0.15) and (rows == columns or columns == ONE):
            return eye(rows) if rows == columns else ones(rows)
        if rows == ONE != columns:
            return self.leaf((columns, rows)).T
        old = [x for x in self.symbols if x.shape == shape and isinstance(x.sort, Real)]
        return self.pick(old) if old and self.chance(0.6 if len(old) < 3 else 1) else self.new(shape)

    def index(self, size):
        if bound := [i for i, last in self.indices if last == size]:
            return self.pick(bound)
        return self.pick([number(1), size_term(size), self.whole()])

    def whole(self):
        if (k := integer("k")) not in self.symbols:
            self.symbols.append(k)
            self.hypotheses += [AtMost(number(self.pick([0, 1, 1])), k)] * self.chance(0.8)
        return k

    def fold(self, op, shape, depth):
        if len(self.indices) == 2:
            return self.leaf(shape)
        i, size = integer("ij"[len(self.indices)]), self.pick(self.sizes)
        first, last = number(1), size_term(size)
        if self.chance(0.25):
            first, last = number(self.pick([0, 1, 2])), self.pick([last, last - 1, self.whole()])
        self.indices.append((i, size))
        body = self.term(shape, depth)
        if size != ONE and self.chance(0.7):
            body = Entry(self.leaf((size, ONE)), i, number(1)) * body
        self.indices.pop()
        return op.over(i, first, last, body)

    def term(self, shape, depth):
        if depth <= 0 or self.chance(0.1):
            return self.leaf(shape)
        (rows, columns), p, q = shape, self.pick(self.sizes), self.pick(self.sizes)

        def t(*own):
            return self.term(own or shape, depth - 1 - self.chance(0.3))

        def s():
            return t(ONE, ONE)

        forms = [
            lambda: t() + t(),
            lambda: t() - t(),
            lambda: s() * t(),
            lambda: t() / s(),
            lambda: self.fold(Sum, shape, depth - 1),
            *[lambda: t(rows, p) * t(p, columns)] * 3,
        ]
        if shape != SCALAR:
            forms += [lambda: t(columns, rows).T, lambda: Hadamard(t(), t())]
            forms += [lambda: self.pick([PseudoInverse, Transpose])(t(columns, rows))]
            forms += self.laid_out(rows, columns, t) * 3
        if rows == columns:
            forms += [lambda: t() ** self.pick(POWERS)] * 2
            forms += [lambda: self.pick([Exp(t()), t() ** self.whole()])]
        if rows == columns != ONE:
            forms += [lambda: DiagonalMatrix(t(rows, ONE))]
        if columns == ONE != rows:
            forms += [lambda: Diagonal(t(rows, rows))]
            forms += [lambda: Column(t(rows, p), self.index(p))] * (p != ONE)
        if shape == SCALAR:
            forms += [
                lambda: self.pick([Abs, Abs, Sign, Log, Sin, Cos, Tan, Tanh])(s()),
                lambda: self.pick([Max, Min])(s(), s()),
                lambda: self.fold(self.pick(FOLDS), shape, depth - 1),
            ]
        if shape == SCALAR and p != ONE:
            forms += [
                lambda: Trace(t(p, p)),
                lambda: InnerProduct(t(p, q), t(p, q)),
                lambda: Entry(t(p, q), self.index(p), self.index(q) if q != ONE else number(1)),
                lambda: self.pick(NORMS)(t(p, q)) ** self.pick([1, 2]),
                lambda: self.pick([Det, Rank])(t(p, p)),
                lambda: self.pick([SingularValue, Eigenvalue])(t(p, p), self.index(p)),
            ]
        return self.pick(forms)()

    def laid_out(self, rows, columns, t):
        """Blocks and Kronecker products, with their parts in either order."""
        sums = {M + N: [M, N], N + ONE: [N, ONE], TWO: [ONE, ONE]}
        heights, widths = (sums.get(size, [size])[:: self.pick([1, -1])] for size in (rows, columns))
        (a, b), (c, d) = (
            ([M, N] if size == M * N else [size, ONE])[:: self.pick([1, -1])] for size in (rows, columns)
        )
        forms = [lambda: Block.of([[t(h, w) for w in widths] for h in heights])]
        forms *= len(heights) * len(widths) > 1
        forms += [lambda: Kronecker(t(a, c), t(b, d))] * (M * N in (rows, columns))
        return forms + [lambda: Vec(t(a, b))] * ((rows, columns) == (M * N, ONE))

    def shape(self):
        return self.pick([*self.sizes, ONE]), self.pick([*self.sizes, ONE])

    # Changes

    def rewritings(self, term):
        """What an author might write for a term. Some are always right, and some only at times."""
        op, args, shape = term.op, term.args, term.shape
        x, y = (term.body, term.body) if term.binds else (args[0], args[-1]) if args else (term, term)

        def same(*parts):
            return term.rebuilt(*parts)

        def with_first(part):
            return with_body(term, part) if term.binds else same(part, *args[1:])

        i, j = integer("l"), integer("j")
        forms = [lambda: same(*args[::-1])] * (len(args) > 1 and not term.binds) * 2
        if args and x.args and not x.binds:  # distribute over the inner operation, or exchange the two
            forms += [lambda: x.rebuilt(*map(with_first, x.args))] * 2
            forms += [lambda: x.rebuilt(*map(with_first, x.args[::-1]))]
            forms += [lambda: x.rebuilt(with_first(x.args[0]), *x.args[1:])] * 2
            forms += [lambda: with_first(x.rebuilt(*x.args[::-1]))]
        if len(args) == 2 and y.args and not y.binds:
            forms += [lambda: y.rebuilt(*(same(x, part) for part in y.args))] * 2
            forms += [lambda: y.rebuilt(same(x, y.args[0]), *y.args[1:])]
        if args and x.binds:
            forms += [lambda: with_body(x, with_first(x.body))] * 3
        if op in (Sum, Prod):
            index, first, last = term.variable, term.first, term.last
            earlier, final = op.over(index, first, last - 1, x), substitute(x, {index: last})
            forms += [lambda: (Add if op is Sum else Mul)(earlier, final)]
            forms += [lambda: op.over(index, first - 1, last - 1, substitute(x, {index: index + 1}))]
            forms += [lambda: (last - first + 1) * final]
        if op is Mul and not x.scalar and not y.scalar:
            inner = size_term(x.shape[1])
            forms += [lambda: (y.T * x.T).T]
            forms += [lambda: Sum.over(i, number(1), inner, Column(x, i) * Row(y, i))]
        if isinstance(term, Trace | Det | Rank | Norm | Spectral):
            forms += [lambda: with_first(x.T), lambda: with_first(-x)]
        match term:
            case Trace():
                forms += [lambda: Sum.over(i, number(1), size_term(x.shape[0]), Entry(x, i, i))]
            case InnerProduct():
                forms += [lambda: Trace(x * y.T), lambda: Vec(x).T * Vec(y)]
            case Entry():
                forms += [lambda: same(x.T, *args[:0:-1]), lambda: same(x, *args[:0:-1])]
            case Norm() | Abs():
                forms += [lambda: InnerProduct(x, x) ** Fraction(1, 2), lambda: x]
            case Pow():
                forms += [lambda: x * x ** (y - 1), lambda: x * x, lambda: (x**-1) ** -y]
            case Hadamard():
                forms += [lambda: DiagonalMatrix(x) * y]
            case Div():
                forms += [lambda: y**-1 * x]
            case DiagonalMatrix():
                forms += [lambda: Hadamard(x * ones(shape[0]).T, eye(shape[0]))]
        if not forms or self.chance(0.15):
            other, factor = self.leaf(shape), self.leaf(SCALAR)
            forms = [lambda: term + other - other, lambda: factor * term / factor, lambda: term.T]
            forms += [lambda: Sum.over(j, number(1), self.whole(), term) / self.whole()]
            forms += [lambda: (term**2) ** Fraction(1, 2), lambda: (term ** Fraction(1, 2)) ** 2]
        return forms

    def slips(self, term):
        kin = [op for group in LOOKALIKES if term.op in group for op in group if op != term.op]
        forms = [lambda: self.pick(kin)(*term.args)] * 2 * bool(kin)
        forms += [lambda: term.rebuilt(*term.args[::-1])] * (len(term.args) > 1)
        if not term.numeric:
            return forms
        forms += [lambda: term + self.pick([1, -1])] * term.scalar
        return [
            *forms,
            lambda: -term,
            lambda: term.T,
            lambda: self.pick([arg for arg in term.args if arg.numeric] or [self.leaf(term.shape)]),
        ]

    def changed(self, term, ways):
        """One occurrence of one subterm, changed in one of its ways."""

        def change(part):
            if isinstance(part, Lambda):
                return Lambda(part.variable, change(part.body))
            inside = [k for k, arg in enumerate(part.args) if not isinstance(arg.sort, Distribution)]
            if inside and self.rng.random() > 2 / (part.nodes + 1):
                (k,) = self.rng.choices(inside, [part.args[k].nodes for k in inside])
                return part.rebuilt(*part.args[:k], change(part.args[k]), *part.args[k + 1 :])
            if (new := self.pick(ways(part) or [lambda: part])()).shape != part.shape:
                raise Unreadable("the shape has changed")
            return new

        for _ in range(8):
            with contextlib.suppress(*MISFIT):
                if (new := change(term)) is not term and new.free <= {*term.free, *self.symbols}:
                    return new
        return term

    def rewrite(self, term):
        for _ in range(self.pick([1, 1, 2, 3])):
            term = self.changed(term, self.rewritings)
        return term

    # Statements

    def identity(self):
        left = self.term(self.shape(), self.pick([2, 2, 3]))
        return Equal(left, self.rewrite(left))

    def sign(self):
        shape = self.shape()
        x, y = self.term(shape, 1), self.term(shape, 1)
        squares = [x.T * x, (x + y).T * (x - y), x.T * x + y.T * y - x.T * y - y.T * x]
        term = self.pick([*squares, x.T * self.leaf((shape[0], shape[0])) * x, self.term(SCALAR, 2)])
        return positive(Trace(term) if not term.scalar and self.chance(0.5) else term)

    def gradient(self):
        variable = self.new(self.pick([SCALAR, (self.sizes[0], ONE), *[tuple(self.sizes)] * 2]))
        body = (
            self.term(SCALAR, 3) if self.chance(0.4) else InnerProduct(variable, self.term(variable.shape, 2))
        )
        if variable not in body.free:
            raise Unreadable("it is constant")
        kind = Hessian if variable.shape[1] == ONE and self.chance(0.25) else Gradient
        gradient = kind.of(variable, body, self.term(variable.shape, 1) if self.chance(0.2) else variable)
        return Equal(gradient, gradient_of(gradient)[0])

    def mean(self):
        shape, rate = (self.pick([N, N, ONE]), self.pick([ONE, ONE, M])), self.new(SCALAR, plain=True)
        self.sizes, x = list(shape), self.new(shape, plain=True)
        centre = self.pick([*NUMBERS, rate, rate])
        laws = [Bernoulli(rate), Normal(centre, self.pick([rate, rate**2, number(1)]))]
        if x.scalar:
            laws.append(AnyLaw(centre, rate, Symbol(rf"\mathcal{{D}}_{{{x.name}}}", Distribution(SCALAR))))
        law = self.laws[x] = self.pick(laws)
        left = Mean.over(x, law, self.pick([Hadamard(x, self.term(shape, 1)), x.T * self.term(shape, 2)]))
        right = left.body_at(law.args[0] * (ones(shape[0]) * ones(shape[1]).T))
        if left.scalar and self.chance(0.4):  # the law follows the variable, or is wrongly held fixed
            gradient, fixed = Gradient.of(rate, left), Gradient.of(rate, self.pick([right, left.body]))
            value = gradient_of(self.pick([gradient, fixed]))[0]
            return Equal(gradient, Mean.over(x, law, value) if x in value.free else value)
        return Equal(left, right if self.chance(0.5) else self.rewrite(left))

    def ranged(self):
        """Signs of some entries, and a sum of some entries."""
        x, k = self.new((N, ONE), plain=True), self.whole()
        i, ends = integer("i"), [number(1), number(2), k, k, size_term(N), size_term(N)]
        entry, sign = Entry(x, i, number(1)), self.pick([positive, lambda a: AtMost(a, number(1))])
        for _ in range(self.pick([1, 2])):
            self.hypotheses.append(
                All.over(i, self.pick([number(1), number(1), number(2)]), self.pick(ends[2:]), sign(entry))
            )
            sign = positive if self.chance(0.5) else sign
        first, last = self.pick(ends[:3] + ends[:1]), self.pick(ends[2:])
        total = Sum.over(i, first, last, entry)
        return self.pick(
            [positive(total), AtMost(total, last), positive(Entry(x, self.pick(ends), number(1)))]
        )

    def instance(self, statement):
        """Symbols that are drawn, or that a gradient varies, stay symbols. Bound ones may be captured."""
        formulas = [self.pick(statement.conclusions), *statement.hypotheses]
        parts = list(walk(*formulas))
        names = sorted({name for part in parts for size in part.shape for name in size.names})
        sizes = {name: self.pick(self.sizes) for name in names}
        formulas = [substitute(each, {}, sizes) for each in formulas if not _bounds_a_size(each, names)]
        free = sorted(frozenset().union(*(each.free for each in formulas)), key=lambda x: x.name)
        free = [x for x in free if x.name not in ("m", "n") and x not in self.symbols]
        if {x.name for x in free} & {x.name for x in self.symbols}:
            raise Unreadable("a letter has two shapes")
        self.symbols += free
        fixed = {part.variable.name for part in parts if isinstance(part, Derivative)}
        fixed |= {x.name for law in statement.laws.values() for x in law.free}
        values = {}
        for x in (x for x in free if isinstance(x.sort, Real) and x.name not in fixed):
            if any(x in each.free for each in formulas[1:]):
                if x.shape[0] == x.shape[1] and self.chance(0.2):
                    g = self.leaf((self.pick(self.sizes), x.shape[0]))
                    values[x] = self.pick([g.T * g, g.T * g + eye(x.shape[0]), x + x.T])
            elif self.chance(0.5):
                values[x] = self.term(x.shape, self.pick([0, 1, 1, 2]))
        link, *rest = (rewritten(each, lambda part: values.get(part, part)) for each in formulas)
        for x, law in statement.laws.items():
            if x.name in {each.name for each in self.symbols}:
                raise Unreadable("a letter has two meanings")
            self.symbols.append(x := x.resized(sizes))
            self.laws[x] = substitute(law, {}, sizes)
        self.hypotheses += rest
        return link

    def known(self):
        theorem = LIBRARY[self.pick(sorted(LIBRARY))]
        if any(isinstance(each.sort, Region) for each in theorem.symbols) or not all(
            isinstance(link, Relation) for link in theorem.conclusions
        ):
            raise Unreadable("the rows of steps.txt stand for it")
        return self.instance(theorem)

    def pattern(self):
        return self.instance(_pattern(self.pick(PATTERNS)))

    def carried(self, link):
        """The same done to both sides, which a relation may or may not survive."""
        shape = link.args[0].shape
        other, factor = self.leaf(shape), self.leaf(SCALAR)
        forms = [lambda x: x + other, lambda x: factor * x, lambda x: other.T * x * other, self.rewrite]
        forms += [lambda x: x**2, lambda x: x**-1, lambda x: Exp(x), lambda x: Trace(x)]
        sides = list(map(self.pick(forms), link.args))
        return ({Preceq: AtMost, Prec: Below}.get(link.op, link.op) if sides[0].scalar else link.op)(*sides)

    def statement(self):
        kinds = {
            self.identity: 6,
            self.known: 5,
            self.pattern: 5,
            self.sign: 1,
            self.gradient: 2,
            self.mean: 2,
            self.ranged: 1,
        }
        link = self.rng.choices(list(kinds), list(kinds.values()))[0]()
        link = self.carried(link) if self.chance(0.2) else link
        if self.chance(0.5):
            if self.hypotheses and self.chance(0.6):
                dropped = self.hypotheses.pop(self.rng.randrange(len(self.hypotheses)))
                self.hypotheses += [self.changed(dropped, self.slips)] * self.chance(0.4)
            else:
                link = self.changed(link, self.slips)
        if link.args[0] is link.args[1] or link.nodes > 90:
            raise Unreadable("it is empty, or too long")
        return link

    # Writing

    def written(self, link):
        page = Typesetter(self.laws)
        free = frozenset().union(
            *(each.free for each in (link, *self.hypotheses, *self.laws.values())), self.laws
        )
        given = [
            f"{x.name}{_kind(x, page)}"
            for x in self.symbols
            if x in free and not isinstance(x.sort, Distribution)
        ]
        return page(link), [
            *given,
            *map(page, self.hypotheses),
            *(law.stated(page, x) for x, law in self.laws.items()),
        ]

    def with_definition(self, link):
        """A part of the link under a name: as a symbol, or as a function of a symbol in it."""
        bound = {part.variable for part in walk(link) if isinstance(part, Fold)}
        parts = [
            p
            for p in walk(link)
            if p.numeric and p.nodes > 2 and p.free and not p.whole and not p.free & bound
        ]
        if not parts or {"f", "L"} & {x.name for x in self.symbols}:
            raise Unreadable("it has no part to name, or no name for it")
        part, page = self.pick(parts), Typesetter(self.laws)
        given = self.written(link)[1]
        arguments = sorted((x for x in part.free if isinstance(x.sort, Real)), key=repr)
        if arguments and self.chance(0.5):
            x = self.pick(arguments)
            line, name = f"f({x.name}) = {page(part)}", Named(part, x, parameter="f")
            is_taken = "p" in {each.name for each in part.free}
            if self.chance(0.5) and not is_taken and not any(x in law.free for law in self.laws.values()):
                line = f"f(p) = {page(substitute(part, {x: symbol('p', x.shape)}))}"
        else:
            line, name = f"L = {page(part)}", Named(part, parameter="L")
            given.insert(0, f"L{_kind(part, page)}")
        return page(rewritten(link, lambda each: name if each is part else each)), [*given, line]

    def with_ranges(self, link):
        """Each range of a hypothesis in one of the ways that authors write it."""
        formula, given = self.written(link)
        page = Typesetter(self.laws)
        for each in (each for each in self.hypotheses if isinstance(each, All)):
            body, i, first, last = map(page, (each.body, each.variable, each.first, each.last))
            spans = [rf"{i} = {first}, \dots, {last}", rf"{i} \in \{{{first}, \dots, {last}\}}"]
            spans += [rf"{i} \in [{last}]"] if first == "1" else []
            given[given.index(page(each))] = (
                body + self.pick([", ", r" \quad \forall ", r"\ \forall "]) + self.pick(spans)
            )
        return formula, given


def with_body(binder, body):
    return binder.rebuilt(*binder.args[:-1], Lambda(binder.variable, body))


def _kind(x, page):
    if isinstance(x.sort, Map):
        return rf" : {page.space(x.sort.argument.shape)} \to {page.space(x.shape)}"
    if isinstance(x.sort, Family):
        return rf"_t \in {page.space(x.shape)} \forall t \ge {x.sort.first}"
    return r" \in \mathbb{Z}" if x.whole else rf" \in {page.space(x.shape)}"


def _bounds_a_size(formula, names):
    return any(formula is AtMost(number(1), integer(name)) for name in names)


def slipped(rng, lines):
    """With one line left out, or with another word or symbol in it."""
    k, lines = rng.randrange(len(lines)) if rng.random() < 0.5 else 0, list(lines)
    words = [(old, rng.choice(group)) for group in OTHER_WORDS for old in group if old in lines[k]]
    if k and rng.random() < 0.5:
        del lines[k]
    elif words and rng.random() < 0.5:
        before, _, after = rng.choice([str.partition, str.rpartition])(
            lines[k], (pair := rng.choice(words))[0]
        )
        lines[k] = before + pair[1] + after
    elif found := edits(lines[k], lines)[:60]:
        lines[k] = rng.choice(found).applied(lines[k])
    return lines


def step(rng):
    lines = rng.choice(STEPS)
    for _ in range(rng.choice([1, 1, 2])):
        lines = slipped(rng, lines)
    Statement(lines[0], lines[1:])
    return lines[0], lines[1:]


def drafts(seed):
    """The first of a seed's drafts that is in the language, each way it is written: the plain one last."""
    rng = random.Random(seed)
    while True:
        with contextlib.suppress(*MISFIT):
            if seed % 8 in (3, 6):
                return [step(rng)]
            writer = Writer(rng)
            link = writer.statement()
            ways = [writer.written(link)]
            if any(isinstance(each, All) for each in writer.hypotheses):
                ways.insert(0, writer.with_ranges(link))
            elif writer.chance(
                0.5 if any(isinstance(part, Derivative | Mean) for part in walk(link)) else 0.15
            ):
                ways.insert(0, writer.with_definition(link))
            for way in ways:
                Statement(*way)
            return ways


def written(seed):
    """A formula and its hypotheses."""
    return drafts(seed)[0]


if __name__ == "__main__":
    for seed in range(*map(int, sys.argv[1:3])):
        formula, given = written(seed)
        print(seed, formula, *given, sep="; ")
